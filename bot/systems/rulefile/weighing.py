"""How good each action looks, for buttons and tactics. It reads no hidden seat's numbers."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import cycle
from typing import NamedTuple

from bot.dice import DiceError
from bot.systems.rulefile import allowance, harm
from bot.systems.rulefile.book import MAX, Known
from bot.systems.rulefile.formulas import Scope, formula, holds
from bot.systems.rulefile.running import MAX_TIMES
from bot.systems.rulefile.state import RuledFight, RuledSeat
from bot.systems.rulefile.steps import FREE, Step

LANDS = 0.6
"""The share of rolls that are taken to land. The true chance would need the target's numbers."""
_EFFECT = 0.3
"""A condition, in points of damage. Low, since its worth is unknown."""
_RELIEF = 1000.0
_RESCUE = 100.0


class Plan(NamedTuple):
    worth: float
    known: Known
    target: RuledSeat | None
    """None for oneself, or for as many as it can take."""


class _Middling:
    """Faces that average a die's mean."""

    def __init__(self) -> None:
        self._nudges = cycle((0, 1))

    def roll(self, sides: int) -> int:
        return (sides + 1 + next(self._nudges)) // 2

    def pick(self, count: int) -> int:
        return 0


def _usual(text: str, scope: Scope) -> int:
    with suppress(DiceError):
        return max(0, formula(text).roll(scope, _Middling()).total)
    return 0


def health(seat: RuledSeat) -> float:
    sheet, pool = seat.sheet, seat.sheet.book.damage_pool
    if sheet.down or not pool:
        return float(not sheet.down)
    live = sheet.live()
    return sheet.room(pool, live) / max(1, live[pool + MAX])


def worth(step: Step, actor: RuledSeat, target: RuledSeat, nested: bool = False) -> float:
    """Harm to a foe, or help to a friend, in points."""
    sheet, subject = actor.sheet, actor if step.on == "self" else target
    seen = subject.sheet if subject is actor or not subject.hidden else None
    scope = Scope(sheet.live(), None if target.hidden else target.sheet.live())
    if not holds([test for test in step.when if not formula(test, True).has_dice], scope):
        return 0.0
    total = sum(worth(each, actor, subject, nested) for each in step.then)
    if step.use and not nested:
        used = sheet.actions().get(step.use) or sheet.book.actions.get(step.use)
        total += worth(used.step, actor, subject, nested=True) if used else 0
    pool, held = step.pool or sheet.book.damage_pool, subject.sheet.conditions()
    if step.damage and subject is not actor:
        damage = _usual(step.damage, scope)
        damage = harm.taken(seen, damage, step.type, pool)[0] if seen else damage
        total += max(damage, _EFFECT) * (1 + step.half / 3)
    if step.heal and seen and pool in seen.book.rules.pools:
        live = seen.live()
        total += min(_usual(step.heal, scope), live[pool + MAX] - seen.room(pool, live))
    elif step.heal and seen and not seen.condition.pools.get(pool):
        total += _EFFECT
    if step.effect and step.effect not in held:
        total += _EFFECT
    if subject.side == actor.side and any(name in held for name in step.remove):
        total += _RELIEF if subject is actor else _EFFECT
    if step.stabilise and harm.is_dying(subject):
        total += _EFFECT
    times = min(MAX_TIMES, _usual(step.times, scope)) if step.times else 1
    return total * times * (LANDS if step.attack or step.save else 1)


def friends(fight: RuledFight, seat: RuledSeat) -> list[RuledSeat]:
    """Itself first."""
    others = [each for each in fight.seats if each.side == seat.side and each.id != seat.id]
    return [each for each in (seat, *others) if not harm.is_past_help(each)]


def _plans(fight: RuledFight, seat: RuledSeat, foes: list[RuledSeat], crowd: int) -> Iterator[Plan]:
    for known in allowance.usable(fight, seat):
        step, most = known.step, known.action.most
        if known.targets == "self":
            yield Plan(worth(step, seat, seat), known, None)
        elif most > 1:
            aimed = friends(fight, seat) if known.targets == "ally" else foes[:1] * crowd
            if aimed:
                yield Plan(sum(worth(step, seat, each) for each in aimed[:most]), known, None)
        else:
            aimed = [] if known.targets == "foe" else friends(fight, seat)
            for each in aimed if known.targets == "ally" else [*foes, *aimed]:
                harms = known.targets == "anyone" and (each in aimed) != known.heals_only
                yield Plan(0.0 if harms else worth(step, seat, each), known, each)


def plans(
    fight: RuledFight, seat: RuledSeat, foes: list[RuledSeat], crowd: int, heal_below: float
) -> list[Plan]:
    """Every action on every fitting target, the best first. `crowd` is how many foes stand.

    Healing counts only for someone below that share of their health, and then comes first.
    """
    found = []
    for plan in _plans(fight, seat, foes, crowd):
        known, score = plan.known, plan.worth
        if known.heals_only and score >= 1:
            group = friends(fight, seat) if known.action.most > 1 else [plan.target or seat]
            worst = min(health(each) if each is seat or not each.hidden else 1 for each in group)
            score = score + _RESCUE * (2 - worst) if worst < heal_below else 0.0
        endless = known.takes == FREE and not (known.action.cost or known.action.uses)
        found.append(plan._replace(worth=0.0 if endless and score < _RELIEF else score))
    return sorted(found, key=lambda plan: -plan.worth)
