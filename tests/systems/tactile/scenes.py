"""Ready-made scenes on the bare engine."""

from bot.engine import GiveTurn
from bot.systems.tactile import SYSTEM
from bot.systems.tactile.calls import AskForRoll, Threaten
from bot.systems.tactile.sheet import Build, TactileSheet
from tests.kit.rules_table import RulesTable

REFEREE_NEXT = [(None, "next")]


def sheet(tokens=3, chits=3):
    return TactileSheet(build=Build(tokens=tokens, chits=chits))


def scene(
    *names, mode="normal", pool=0, ogre=None, hidden=False, aside=False, approvals=False, **chits
):
    """`scene("Kira", "Bo", Kira=1)` leaves Kira one chit; `ogre=2` adds an NPC with two."""
    table = RulesTable(SYSTEM, options={"mode": mode, "approvals": approvals}, aside=aside)
    table.fight.table["referee tokens"] = pool
    for name in names:
        fresh = sheet()
        fresh.chits = chits.get(name, 3)
        table.join(name, fresh)
    if ogre:
        table.join("Ogre", sheet(0, ogre), npc=True, hidden=hidden)
    if not aside:
        table.begin()
    return table


def threaten(table, who, count=1, difficulty="medium", dice=None, **more):
    table.act(None, Threaten(characters=who, dice=count, difficulty=difficulty, **more), dice)


def ask(table, who, count=1, difficulty="medium", dice=None, **more):
    table.act(None, AskForRoll(characters=who, dice=count, difficulty=difficulty, **more), dice)


def give_turn(table, *names, dice=None):
    table.act(None, GiveTurn(seats=[table.fight.find(name).id for name in names]), dice)


def wound(table, name):
    threaten(table, name)
    table.press(name, "Roll", dice=[1])


def pool(table):
    return table.fight.table["referee tokens"]


def chits(table):
    return [seat.sheet.chits for seat in table.fight.seats]
