"""The chance of each band of a check."""

from collections import Counter, defaultdict
from collections.abc import Hashable
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import product
from math import comb, prod

from bot.engine.scene import RecordedDice
from bot.errors import Refusal
from bot.systems.rulefile.format.bands import FAILED, band_of, bands_of, facts_of, roll_of
from bot.systems.rulefile.format.formulas import RESERVED, AverageDice, formula
from bot.systems.rulefile.format.rules import Band, Check
from bot.systems.rulefile.sheet.checks import Terms

_MOST_BONUSES = 24
_QUICK_WAYS = 900
"""Enough for a d20 with advantage and a d4."""
_MOST_KEPT = 2048
_QUICK: dict[Hashable, float | None] = {}


def quick_chance(terms: Terms) -> float | None:
    """Of success. None if there is no number to reach, or it would take long to count."""
    scope, facts = terms.scope_and_facts()
    names = _names_in(terms.checked.check, *(each for _, each in terms.added))
    key: tuple[Hashable, ...] = (
        terms.checked.check,
        *terms.changes,
        *facts.items(),
        *[scope[n] for n in names],
    )
    if terms.opposed:
        text, theirs = terms.opposed
        key += (text, *[theirs[name] for name in formula(text).names])
    if key not in _QUICK:
        if len(_QUICK) >= _MOST_KEPT:
            _QUICK.clear()
        _QUICK[key] = _count_success(terms)
    return _QUICK[key]


def _count_success(terms: Terms) -> float | None:
    try:
        replace(terms).roll(trial := RecordedDice(AverageDice()))
        pools = Counter(sides for sides, _ in trial.drawn).items()
        if prod(comb(sides + count - 1, count) for sides, count in pools) > _QUICK_WAYS:
            return None
        odds = chances(terms)
    except Refusal:
        return None
    made = sum(float(chance) for band, chance in odds.items() if band and band.success)
    return None if None in odds else made


def chances(terms: Terms) -> dict[Band | None, Fraction]:
    """Raises a `DiceError` where there are too many ways to count."""
    if terms.fails:
        return {FAILED: Fraction(1)}
    check, (scope, facts) = terms.checked.check, terms.scope_and_facts()
    bonuses, found = {terms.bonus: Fraction(1)}, defaultdict[Band | None, Fraction](Fraction)
    for _, each in terms.added:
        sums, odds = defaultdict[int, Fraction](Fraction), formula(each).odds(scope).outcomes
        for (so_far, chance), (total, own) in product(bonuses.items(), odds.items()):
            sums[so_far + total] += chance * own
        if len(bonuses := sums) > _MOST_BONUSES:
            break
    numbers = [(dict[str, int](), Fraction(1))]
    if terms.opposed:
        odds = formula(terms.opposed[0]).odds(terms.opposed[1]).outcomes
        numbers = [({"against": total}, chance) for total, chance in odds.items()]
    if len(bonuses) * len(numbers) > _MOST_BONUSES:
        raise Refusal("That has too many ways to fall to count them here.")
    values = tuple((name, scope[name]) for name in _names_in(check))
    for (bonus, chance), (against, share) in product(bonuses.items(), numbers):
        known = tuple((facts | against | {"bonus": bonus}).items())
        for band, own in _chances(check, values + known, terms.keeps).items():
            found[band] += chance * share * own
    return dict(found)


@lru_cache(maxsize=1024)
def _names_in(check: Check, *added: str) -> list[str]:
    """The sheets' values that decide it."""
    tests = [formula(test, True) for band in bands_of(check) for test in band.when]
    read = [*map(formula, (check.roll, *added)), *tests]
    return sorted({name for each in read for name in each.names} - RESERVED)


@lru_cache(maxsize=_MOST_KEPT)
def _chances(
    check: Check, known: tuple[tuple[str, int], ...], advantage: int
) -> dict[Band | None, Fraction]:
    values, found = dict(known), dict[Band | None, Fraction]()
    for thrown, chance in formula(roll_of(check)).every_throw(values, advantage=advantage):
        facts = values | facts_of(thrown)
        band = band_of(check, facts, facts)
        found[band] = found.get(band, Fraction(0)) + chance
    return found
