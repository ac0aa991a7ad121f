"""`/tactile`: The Tactile and Generic TTRPG."""

from collections.abc import Callable
from typing import TypeVar

from discord import app_commands
from discord.app_commands import Choice

from bot.engine import EVERYONE, Suggestion
from bot.services import suggestions as shared
from bot.services.call import Call
from bot.systems.tactile import SYSTEM, calls, sessions, suggestions
from bot.systems.tactile.cards import Draw
from bot.systems.tactile.odds import Odds
from bot.systems.tactile.possessions import Item
from bot.systems.tactile.rolls import Roll
from bot.systems.tactile.sacrifice import Sacrifice
from bot.systems.tactile.sheet import NewCharacter
from bot.systems.tactile.terms import LOWEST_HIT
from bot.ui.autocomplete import completer
from bot.ui.client import Interaction
from cogs.game import NPC, SAY, GameCog, from_list, from_rules, takes_as, takes_as_and_say, targets

T = TypeVar("T")

WHO = "Names, separated by commas, or all"
WHICH = "Which character"
TARGET = "Makes it an attack on them"
COST = "What failure costs, in place of any chit"


async def _characters(call: Call) -> list[Suggestion]:
    everyone = Suggestion(EVERYONE, "every player character")
    return [everyone, *await shared.targets(call, SYSTEM.name)]


CHARACTERS = completer(_characters, commas=True)


def takes_terms() -> Callable[[T], T]:
    def decorate(command: T) -> T:
        difficulties = [Choice(name=level.value, value=level.value) for level in LOWEST_HIT]
        command = app_commands.choices(difficulty=difficulties)(command)
        return app_commands.describe(
            dice="How many d6",
            difficulty=", ".join(f"{level} {face}+" for level, face in LOWEST_HIT.items()),
            needed="How many dice must hit: 2 or more if it is complicated",
        )(command)

    return decorate


class Commands(GameCog):
    system = SYSTEM
    group = app_commands.Group(name="tactile", description=SYSTEM.title)

    @group.command(name="create", description="Make a character")
    @app_commands.describe(
        name="The name",
        tokens="Tokens for each session; 3 if left out",
        chits="Life chits; 3 if left out",
        description="Who they are",
        npc=NPC,
    )
    async def create_character(
        self,
        interaction: Interaction,
        name: str,
        tokens: int | None = None,
        chits: int | None = None,
        description: str | None = None,
        npc: bool = False,
    ) -> None:
        creation = NewCharacter(tokens=tokens, chits=chits, description=description)
        await self.create(interaction, name, creation, npc)

    @group.command(description="Make the roll the referee asked for, or act on your turn")
    @app_commands.describe(tokens="Each stands in for one die, as a 6", target=TARGET)
    @app_commands.autocomplete(target=targets(SYSTEM))
    @takes_terms()
    @takes_as_and_say(SYSTEM)
    async def roll(
        self,
        interaction: Interaction,
        dice: int | None = None,
        difficulty: str | None = None,
        needed: int | None = None,
        tokens: int = 0,
        target: str | None = None,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        roll = Roll(dice=dice, difficulty=difficulty, needed=needed, tokens=tokens, target=target)
        await self.act(interaction, roll, as_, say)

    @group.command(description="Offer one of your chits in place of another player's")
    @app_commands.describe(target="For whom, if several have just lost one")
    @app_commands.autocomplete(target=from_rules(SYSTEM, suggestions.losers))
    @takes_as_and_say(SYSTEM)
    async def sacrifice(
        self,
        interaction: Interaction,
        target: str | None = None,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        await self.act(interaction, Sacrifice(target=target), as_, say)

    @group.command(description="Ask the referee to confirm possessions, or drop them")
    @app_commands.describe(name="One or more, with commas", remove="Drop them")
    @app_commands.autocomplete(name=from_rules(SYSTEM, suggestions.possessions, commas=True))
    @takes_as_and_say(SYSTEM)
    async def item(
        self,
        interaction: Interaction,
        name: str,
        remove: bool = False,
        as_: str | None = None,
        say: str | None = None,
    ) -> None:
        await self.act(interaction, Item(names=name, remove=remove), as_, say)

    @group.command(description="The chance of a roll; with no options, of the one you owe")
    @app_commands.describe(tokens="How many you would spend")
    @takes_terms()
    @takes_as(SYSTEM)
    async def odds(
        self,
        interaction: Interaction,
        dice: int | None = None,
        difficulty: str | None = None,
        needed: int | None = None,
        tokens: int | None = None,
        as_: str | None = None,
    ) -> None:
        odds = Odds(dice=dice, difficulty=difficulty, needed=needed, tokens=tokens)
        await self.ask(interaction, odds, as_)

    @group.command(name="ask", description="Referee: call for an action roll")
    @app_commands.describe(characters=WHO, target=TARGET, cost="What failure costs", say=SAY)
    @app_commands.autocomplete(characters=CHARACTERS, target=targets(SYSTEM))
    @takes_terms()
    async def ask_for_roll(
        self,
        interaction: Interaction,
        characters: str,
        dice: int,
        difficulty: str,
        needed: int | None = None,
        target: str | None = None,
        cost: str | None = None,
        say: str | None = None,
    ) -> None:
        terms = {"dice": dice, "difficulty": difficulty, "needed": needed}
        call = calls.AskForRoll(characters=characters, target=target, cost=cost, **terms)
        await self.act(interaction, call, say=say)

    @group.command(description="Referee: call for a defence roll, with a life chit at stake")
    @app_commands.describe(characters=WHO, cost=COST, say=SAY)
    @app_commands.autocomplete(characters=CHARACTERS)
    @takes_terms()
    async def threaten(
        self,
        interaction: Interaction,
        characters: str,
        dice: int,
        difficulty: str,
        needed: int | None = None,
        cost: str | None = None,
        say: str | None = None,
    ) -> None:
        terms = {"dice": dice, "difficulty": difficulty, "needed": needed}
        call = calls.Threaten(characters=characters, cost=cost, **terms)
        await self.act(interaction, call, say=say)

    @group.command(description="Referee: call for a roll to buy or sell, with no chit at stake")
    @app_commands.describe(
        character=WHICH,
        gain="Possessions they get on a success, with commas",
        give="Possessions they hand over on a success, with commas",
        cost="What failure costs",
        say=SAY,
    )
    @app_commands.autocomplete(character=targets(SYSTEM))
    @takes_terms()
    async def trade(
        self,
        interaction: Interaction,
        character: str,
        dice: int,
        difficulty: str,
        needed: int | None = None,
        gain: str | None = None,
        give: str | None = None,
        cost: str | None = None,
        say: str | None = None,
    ) -> None:
        terms = {"dice": dice, "difficulty": difficulty, "needed": needed}
        call = calls.Trade(characters=character, gain=gain, give=give, cost=cost, **terms)
        await self.act(interaction, call, say=say)

    @group.command(description="Referee: call off the rolls and card picks that are still owed")
    @app_commands.describe(characters=WHO, say=SAY)
    @app_commands.autocomplete(characters=CHARACTERS)
    async def withdraw(
        self, interaction: Interaction, characters: str, say: str | None = None
    ) -> None:
        await self.act(interaction, calls.Withdraw(characters=characters), say=say)

    @group.command(description="Referee: deal cards, of which the player picks what happens next")
    @app_commands.describe(
        character=WHICH, cards="How many: more for a character more in control", say=SAY
    )
    @app_commands.autocomplete(character=targets(SYSTEM))
    async def draw(
        self, interaction: Interaction, character: str, cards: int, say: str | None = None
    ) -> None:
        await self.act(interaction, Draw(character=character, cards=cards), say=say)

    @group.command(description="Referee: give or take life chits")
    @app_commands.describe(
        characters=WHO, amount="+1, -1, a new count, or full (if left out)", say=SAY
    )
    @app_commands.autocomplete(
        characters=CHARACTERS, amount=from_list(SYSTEM, sessions.FULL, "+1", "-1")
    )
    async def chits(
        self,
        interaction: Interaction,
        characters: str,
        amount: str = sessions.FULL,
        say: str | None = None,
    ) -> None:
        ruling = sessions.SetChits(characters=characters, amount=amount)
        await self.act(interaction, ruling, say=say)

    @group.command(description="Referee: start a game session, giving everyone their tokens back")
    @app_commands.describe(
        tokens="Everyone gets this many, in place of their allowance",
        chits="Every survivor gets this many; otherwise chits carry over",
        say=SAY,
    )
    async def session(
        self,
        interaction: Interaction,
        tokens: int | None = None,
        chits: int | None = None,
        say: str | None = None,
    ) -> None:
        await self.act(interaction, sessions.Session(tokens=tokens, chits=chits), say=say)

    @group.command(description="Referee: note what a survivor is now better at")
    @app_commands.describe(
        character=WHICH, note="The note, or the start of one to strike", remove="Strike it", say=SAY
    )
    @app_commands.autocomplete(character=targets(SYSTEM))
    async def advance(
        self,
        interaction: Interaction,
        character: str,
        note: str,
        remove: bool = False,
        say: str | None = None,
    ) -> None:
        ruling = sessions.Advance(character=character, note=note, remove=remove)
        await self.act(interaction, ruling, say=say)
