"""The least game that has a speed and a reach: three squares a turn, and a jab of one or four."""

from typing import Annotated

from bot.engine import Command, Move, Param, Pass, RoundState, RoundSystem, SeatParam, SeatRef
from bot.engine.actions import Reach
from tests.kit.random_fights import Autoplayer
from tests.kit.rules_table import RulesTable
from tests.released.coin_game import Build, Create, Gambler


class Jab(Move[Gambler, RoundState]):
    kind = "jab"

    target: Annotated[SeatRef, SeatParam("Whom")]
    long: Annotated[bool | None, Param("From four squares")] = None

    def check(self, scene, actor):
        scene.fight.find(self.target)

    def reach(self, scene, actor):
        return Reach(scene.fight.find(self.target), 4 if self.long else 1)

    def needs_approval(self, scene, actor):
        return "a long jab" if self.long else ""

    def perform(self, scene, actor):
        target = scene.fight.find(self.target)
        target.sheet.condition.lost += 1
        scene.report("jab", "{seat} jabs {target}.", seat=actor, target=target)
        scene.system.end_turn(scene, actor)


class Brawl(RoundSystem[Gambler, RoundState]):
    name = "brawl"
    title = "Brawl"
    create_command = "/brawl create"
    help = "Jab."
    actions = (Jab,)
    commands = (Command("brawl create", "Make one", Create), Command("brawl jab", "Jab", Jab))
    sheet_type = Gambler
    state_type = RoundState

    def roll_initiative(self, scene, seat):
        return 0

    def is_out(self, fight, seat):
        return seat.sheet.values()["Coins"] <= 0

    def speed(self, fight, seat):
        return 3

    def moves_against(self, fight, seat, opponents):
        jabs = [Jab(target=foe.id).offer(f"Jab {foe.name}") for foe in opponents]
        return [*jabs, Pass().offer("Pass")]


SYSTEM = Brawl()


def brawler(purse=3):
    return Gambler(build=Build(purse=purse))


class Player(Autoplayer):
    system = SYSTEM

    def new_table(self, rng, seed):
        options = {"npc_tactic": rng.choice(["off", "aggressive"])}
        return RulesTable(SYSTEM, seed=seed, options=options, order=rng.choice(SYSTEM.turn_orders))

    def sheet(self, rng, npc):
        return brawler()
