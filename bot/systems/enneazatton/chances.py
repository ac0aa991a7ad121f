"""Exact chances, cached, since prompts and menus ask for the same ones again and again."""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import product

from bot.systems.enneazatton.clash import Blow, Defence, Outcome, decide
from bot.systems.enneazatton.rolls import Result, Roll, Skill
from bot.systems.enneazatton.skills import Trio

Spread = tuple[tuple[Result, int], ...]
"""Each result, and how many equally likely rolls give it."""

_FACES = range(1, 7)


def of_roll(skill: Skill, needed: int) -> Spread:
    return _spread(skill.attributes, skill.targets, skill.points, needed, attack=False)


def of_attack(skill: Skill, needed: int) -> Spread:
    return _spread(skill.attributes, skill.targets, skill.points, needed, attack=True)


def of_secondary(blow: Blow) -> Spread:
    """Only once the primary has shown the two dice that it keeps."""
    roll = blow.roll
    dice = [_FACES if die == blow.rerolled else [roll.faces[die]] for die in range(3)]
    rolls = [Roll(roll.skill, (a, b, c), roll.needed) for a, b, c in product(*dice)]
    return tuple(Counter(Blow(each, 1, blow.rerolled).result for each in rolls).items())


@lru_cache(maxsize=1024)
def _spread(
    attributes: Trio, targets: tuple[int, int, int], points: int, needed: int, attack: bool
) -> Spread:
    skill = Skill("", attributes, targets, points)
    rolls = [Roll(skill, (a, b, c), needed) for a, b, c in product(_FACES, repeat=3)]
    return tuple(Counter(Blow(roll, 1).result if attack else roll.result for roll in rolls).items())


def successes(spread: Spread) -> Spread:
    return tuple((result, ways) for result, ways in spread if result.success)


def share(part: Spread, whole: Spread) -> Fraction:
    return Fraction(_ways(part), _ways(whole))


@lru_cache(maxsize=4096)
def wound(blows: Spread, how: Defence, answers: Spread = (), even: bool = False) -> Fraction:
    hits = sum(
        ways * answered
        for attack, ways in blows
        for defence, answered in answers or [(None, 1)]
        if decide(attack, how, defence, even) is Outcome.HIT
    )
    return Fraction(hits, _ways(blows) * (_ways(answers) or 1))


def _ways(spread: Spread) -> int:
    return sum(ways for _, ways in spread)
