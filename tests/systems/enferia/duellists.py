"""The two characters of the rules' examples, and a duel between them."""

from bot.engine import EditContext
from bot.systems.enferia import SYSTEM
from bot.systems.enferia.dressing import Create
from tests.kit.rules_table import RulesTable

PLAYER = EditContext({})
NPC = EditContext({}, npc=True)


def duellist(outfit="hat", body=0, magic=0, cunning=0, energy=None):
    creation = Create(body=body, magic=magic, cunning=cunning, adult=True, outfit=outfit)
    sheet = creation.make(NPC)
    if energy is not None:
        sheet.set_field("energy", str(energy), NPC)
    return sheet


def mira(outfit="loincloth+1, gloves, stockings, sandals", energy=None):
    return duellist(outfit, body=4, energy=energy)


def sophie(outfit="bra, panties, boots, hat, robe", energy=None):
    return duellist(outfit, magic=4, energy=energy)


def duel(first=None, second=None, third=None, hidden=False, **options):
    """Mira is up, then Sophie, then Vera if there is a third."""
    table = RulesTable(SYSTEM, options=options)
    table.join("Mira", first or mira())
    table.join("Sophie", second or sophie(), npc=hidden, hidden=hidden)
    if third:
        table.join("Vera", third)
    table.begin(dice=[6, 4, 2] if third else [6, 4])
    return table


def worn(table, name):
    return {garment.name: garment.cost for garment in table.sheet(name).worn}


def defense(table, name, against=None):
    return SYSTEM.live_sheet(table.fight, table.fight.find(name)).defense_against(against).value


def penalty(table, name):
    return table.fight.state.penalty(table.fight.find(name))
