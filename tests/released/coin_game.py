"""A game written against the first release's interfaces alone. Never bring it up to date."""

from discord import app_commands

from bot.engine import (
    Creation,
    Model,
    Move,
    Pass,
    Pool,
    RoundState,
    RoundSystem,
    Section,
    Sheet,
    Suggestion,
)
from bot.text import whole_number
from bot.ui.client import Interaction
from cogs.game import NPC, GameCog, from_rules, takes_as_and_say, targets


class Build(Model):
    purse: int = 3


class Condition(Model):
    lost: int = 0


class Gambler(Sheet[Build, Condition]):
    build: Build = Build()
    condition: Condition = Condition()

    def pools(self):
        return [Pool("Coins", self.build.purse - self.condition.lost, self.build.purse)]

    def sections(self):
        return [Section("Purse", str(self.build.purse))]

    def values(self):
        return {"Coins": self.pools()[0].current}

    def field_names(self):
        return ["purse"]

    def set_field(self, field, value, context):
        self.build.purse = whole_number(value, "Purse", 1, 9)
        return f"Purse {self.build.purse}"


class Create(Creation[Gambler]):
    def make(self, context):
        return Gambler()


class Toss(Move[Gambler, RoundState]):
    kind = "toss"

    target: str | None = None

    def perform(self, scene, actor):
        target = scene.target(actor, self.target)
        target.sheet.condition.lost += scene.dice.roll(2)
        line = f"{actor} tosses {{a coin}} at {target}"
        scene.tell("toss", f"{line}: {target.sheet.pools()[0]}", veiled=line, about=[target])
        scene.system.end_turn(scene, actor)


class Coins(RoundSystem[Gambler, RoundState]):
    name = "coins"
    title = "Coins"
    create_command = "/coins create"
    help = "Toss coins."
    actions = (Toss,)
    sheet_type = Gambler
    state_type = RoundState

    def roll_initiative(self, scene, seat):
        return 0

    def is_out(self, fight, seat):
        return seat.sheet.values()["Coins"] <= 0

    def moves(self, fight, seat):
        foes = self.opponents(fight, seat)
        return [
            *(Toss(target=f.name).offer(f"Toss at {f.name}") for f in foes),
            Pass().offer("Pass"),
        ]


SYSTEM = Coins()


class Commands(GameCog):
    system = SYSTEM
    group = app_commands.Group(name="coins", description="Toss coins")

    @group.command(name="create", description="Make a gambler")
    @app_commands.describe(name="The name", npc=NPC)
    @app_commands.autocomplete(name=from_rules(SYSTEM, lambda scene, actor: [Suggestion("Ace")]))
    async def create_character(self, interaction: Interaction, name: str, npc: bool = False):
        await self.create(interaction, name, Create(), npc)

    @group.command(description="Toss a coin")
    @app_commands.describe(target="At whom")
    @app_commands.autocomplete(target=targets(SYSTEM))
    @takes_as_and_say(SYSTEM)
    async def toss(
        self,
        interaction: Interaction,
        target: str | None = None,
        as_: str | None = None,
        say: str | None = None,
    ):
        await self.act(interaction, Toss(target=target), as_, say)
