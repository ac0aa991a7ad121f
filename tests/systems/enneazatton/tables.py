"""Characters and begun fights for the Enneazatton tests."""

from itertools import combinations

from bot.engine import EditContext
from bot.systems.enneazatton import SYSTEM
from bot.systems.enneazatton.attacks import Attack
from bot.systems.enneazatton.character import Weapon
from bot.systems.enneazatton.edits import Create
from bot.systems.enneazatton.steps import Drink
from tests.kit.rules_table import RulesTable

CONTEXT = EditContext({}, npc=True)
HIT, STRONG_HIT, MISS = [2, 3, 4], [2, 3, 3], [4, 4, 5]


def character(weapons=None, shield=0, training=None, **ratings):
    sheet = Create(**ratings).make(CONTEXT)
    if weapons:
        sheet.build.weapons = [
            weapon if isinstance(weapon, Weapon) else Weapon(name=weapon[0], damage=weapon[1])
            for weapon in weapons
        ]
    sheet.build.shield, sheet.build.training = shield, training or {}
    return sheet


def quality(faces, ratings, points):
    """From the rules alone, by trying every choice of dice to spend the training on."""
    if faces.count(1) >= 2 or faces.count(6) >= 2:
        return 3 if faces.count(1) >= 2 else 0
    costs = [
        max(0, face - min(5, max(1, rating))) for face, rating in zip(faces, ratings, strict=True)
    ]
    return max(n for n in range(4) for dice in combinations(costs, n) if sum(dice) <= points)


def duel(kira=None, ogre=None, starts=(1, 6), hidden=False, **options):
    table = RulesTable(SYSTEM, options=options)
    table.join("Kira", kira or character())
    table.join("Ogre", ogre or character(), npc=True, hidden=hidden)
    table.begin(dice=list(starts))
    return table


def swing(faces, kira=None, ogre=None, **how):
    """Kira's attack, announced in second 1, has reached an Ogre whose first turn is second 6."""
    table = duel(kira, ogre, **how)
    table.act("Kira", Attack(), dice=faces)
    return table


def idle(table, name, seconds, dice=None):
    table.act(name, Drink(ml=30 * seconds), dice=dice)


def hp(table, name):
    return table.sheet(name).hp.current


def stamina(table, name):
    return table.sheet(name).stamina.current


def second(table):
    return table.fight.state.second


def status(table):
    """All that a player is shown, apart from events."""
    fight = table.fight
    lines = [SYSTEM.headline(fight)]
    for seat in SYSTEM.lineup(fight):
        standing = SYSTEM.standing(fight, seat)
        numbers = [] if seat.hidden else [*map(str, standing.pools), *standing.values]
        lines.append(" · ".join([seat.name, *numbers, *standing.notes]))
    for prompt in fight.prompts:
        lines.append(f"{prompt.seat} {prompt.text} {[choice.label for choice in prompt.choices]}")
    return "\n".join(lines)
