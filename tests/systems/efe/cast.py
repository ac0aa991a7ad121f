"""Sheets and small fights for the tests. Every Rating is 5 (Bonus 1) and Defense 0 unless told."""

from bot.engine import EditContext
from bot.systems.efe import SYSTEM
from bot.systems.efe.moves.by_hand import GiveStatus
from bot.systems.efe.moves.intentions import Intend
from bot.systems.efe.sheet.drafts import WriteFeature, WriteGear, WriteSpecial
from bot.systems.efe.sheet.edits import Create
from bot.systems.efe.sheet.tables import Threshold
from tests.kit.rules_table import RulesTable

PLAYER = EditContext({})
NPC = EditContext({}, npc=True)
PLAIN = {"power": 5, "speed": 5, "health": 20, "defense": 0, "will": 5, "magic": 5}


def sheet(*thresholds, **ratings):
    """HP 40, SkP 5, SP 5, MS 5 and one Response a round."""
    made = Create(**PLAIN | ratings).make(NPC)
    made.build.thresholds = [Threshold(name) for name in thresholds]
    return made


def _writer(edit):
    def write(onto, name, **fields):
        edit(name=name, **fields).apply(onto, NPC)
        return onto

    return write


feature, special, gear = map(_writer, (WriteFeature, WriteSpecial, WriteGear))


def duel(kira=None, ogre=None, ally=None, hidden=False, dice=None, order=None, **options):
    """Kira acts first, then Ogre, then Kira's ally Bo if there is one."""
    table = RulesTable(SYSTEM, options=options, order=order)
    table.join("Kira", kira or sheet(), initiative=30)
    table.join("Ogre", ogre or sheet(), npc=True, hidden=hidden, initiative=20)
    if ally:
        table.join("Bo", ally, initiative=10)
    table.begin(dice)
    return table


def aside(kira=None, bo=None, **options):
    table = RulesTable(SYSTEM, options=options, aside=True)
    table.join("Kira", kira or sheet())
    table.join("Bo", bo or sheet())
    return table


def attack(**fields):
    return Intend(**{"action": "Slash", "rating": "Power", "die": 6} | fields)


def strike(table, dice, by="Kira", on="Ogre", answer="No response", **fields):
    """An attack and the target's answer, with the dice that then fall."""
    table.act(by, attack(target=on, **fields))
    table.press(on, answer, dice=dice)


def give(table, who, name, **fields):
    table.act(None, GiveStatus(target=who, name=name, **fields))


def passes(table, *names):
    for name in names:
        table.press(name, "Pass")


def condition(table, name):
    return table.sheet(name).condition


def statuses(table, name):
    return [str(status.name) for status in condition(table, name).statuses]


def hp(table, name):
    return condition(table, name).hp


def winners(table):
    """Of each roll that stood in the last step. None is a tie, or a lone call."""
    return [outcome.get("winner") for outcome in table.all_facts("outcome")]


def outcome(table):
    """How the last roll went for whoever began it."""
    facts = table.all_facts("outcome")[-1]
    if facts.get("tie"):
        return "tie"
    if not facts["success"]:
        return "failure"
    return "critical" if facts.get("critical") else "success"


def totals(table):
    """Of the last step's d20s, in the order that they were shown."""
    return [roll["total"] for roll in table.all_facts("roll")]


def amounts(table):
    """Of the last step's effect dice, before the target's statuses and Shields."""
    return [effect["amount"] for effect in table.all_facts("effect")]


def record(table, name):
    return table.fight.state.of(table.fight.find(name))
