"""How good each action looks, for buttons and tactics. It reads no hidden seat's numbers."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice, zip_longest
from typing import NamedTuple

from bot.dice import DiceError
from bot.engine.moving import is_unseen
from bot.engine.rounds import SIDES
from bot.systems.rulefile.format.book import MAX, Known
from bot.systems.rulefile.format.formulas import AverageDice, Scope, formula, holds, is_fixed, throw
from bot.systems.rulefile.format.steps import FREE, MAX_TIMES, Step
from bot.systems.rulefile.play import allowance, harm
from bot.systems.rulefile.play.stages import terms_of
from bot.systems.rulefile.sheet.chances import quick_chance
from bot.systems.rulefile.state import RuledFight, RuledSeat

MAX_PLANS = 150
"""Every action is weighed on one target before any is on a second. `/use` reaches the rest."""
_MOST_TOGETHER = 200
_PAIRS_A_STEP = 3
_MOST_PARTS = 12
_MOST_ODDS = 8
_LANDS = 0.6
"""The share of rolls assumed to succeed, where the true chance is hidden or slow to count."""
_EFFECT = 0.3
"""A condition, in points of damage. Low, since its worth is unknown."""
_RELIEF = 1000.0
"""Taking a condition off oneself, which goes before all else."""
_RESCUE = 100.0
"""Healing someone who is badly hurt."""


class Plan(NamedTuple):
    worth: float
    known: Known
    target: RuledSeat | None
    """None for oneself, or for as many as it can take."""


def _average(text: str, scope: Scope) -> int:
    return _average_of(text, tuple((name, scope[name]) for name in formula(text).names))


@lru_cache(maxsize=4096)
def _average_of(text: str, values: tuple[tuple[str, int], ...]) -> int:
    with suppress(DiceError):
        return max(0, throw(text, dict(values), AverageDice()).total)
    return 0


def _is_seen(actor: RuledSeat, other: RuledSeat) -> bool:
    return other is actor or not other.hidden


def _scope(actor: RuledSeat, target: RuledSeat) -> Scope:
    return Scope(actor.sheet.live(), target.sheet.live() if _is_seen(actor, target) else None)


def _may_happen(step: Step, scope: Scope) -> bool:
    return holds((test for test in step.when if is_fixed(test, True)), scope)


def _effort(seat: RuledSeat) -> int:
    """The work of weighing all its actions, in steps."""
    return sum(each.effort for each in seat.sheet.actions().values()) + seat.sheet.book.stage_cost


def is_too_slow(fight: RuledFight, seat: RuledSeat) -> bool:
    """Whether weighing all who are up with it, after each one's move, would hold up the bot."""
    together = len(fight.state.rounds.up)
    if fight.order == SIDES:  # All of them, so that its buttons stay as they are while others act.
        together = sum(each.side == seat.side for each in fight.seats)
    return together > 1 and together * _effort(seat) > _MOST_TOGETHER


def effort_of_buttons(fight: RuledFight) -> int:
    """Everyone who is up looks at every seat."""
    up = [fight.seat(each) for each in fight.state.rounds.up]
    return len(up) * len(fight.seats) // _PAIRS_A_STEP + max(map(_effort, up), default=0)


def health(seat: RuledSeat) -> float:
    sheet, pool = seat.sheet, seat.sheet.book.damage_pool
    if sheet.down or not pool:
        return float(not sheet.down)
    live = sheet.live()
    return sheet.room(pool, live) / max(1, live[pool + MAX])


def seen_health(seat: RuledSeat) -> float:
    """As the table sees it."""
    return 1.0 if seat.hidden else health(seat)


def blows(actor: RuledSeat, known: Known) -> int:
    """How many attacks it makes, which may be shared among targets."""
    scope = Scope(actor.sheet.live())

    def count(step: Step, may_use: bool) -> int:
        times = min(MAX_TIMES, _average(step.times, scope)) if step.times else 1
        if step.attack or step.save:
            return times * bool(step.attack)
        used = actor.sheet.used_by(step) if may_use else None
        own = count(used.step, False) if used else 0
        return times * (own + sum(count(each, may_use) for each in step.then))

    return count(known.step, True)


def _lacks(seat: RuledSeat, pool: str) -> int:
    live = seat.sheet.live()
    return live[pool + MAX] - seat.sheet.room(pool, live)


def may_aim(known: Known, actor: RuledSeat, target: RuledSeat) -> bool:
    return not (known.action.others_only and target.id == actor.id)


def is_futile(known: Known, actor: RuledSeat, target: RuledSeat) -> bool:
    """Anyone can see that it would do nothing: its `when` fails, or it has nothing to mend.

    A free action is not worth its cost just to renew a condition.
    """
    if not _is_seen(actor, target):
        return False
    if known.step.when and not _may_happen(known.step, _scope(actor, target)):
        return True
    book, mends = actor.sheet.book, False
    for step in known.steps:
        subject, pool = actor if step.on == "self" else target, step.pool or book.damage_pool
        renews = known.takes == FREE and step.effect in subject.sheet.conditions()
        if step.damage or (step.effect and not renews) or step.use or step.say or step.table:
            return False
        if step.ruling and not step.heal:
            return False
        if (
            (step.heal and (pool in book.layers or _lacks(subject, pool)))
            or (step.move and actor.token and not step.remove)
            or (step.stabilise and harm.is_dying(subject))
            or not set(step.remove).isdisjoint(subject.sheet.conditions())
            or (step.on == "self" and step is not known.action)
        ):
            return False
        mends |= bool(renews or step.heal or step.stabilise or step.remove or step.move)
    return mends


class _Scorer:
    """Weighs one seat's actions as harm to a foe, or help to a friend, in points."""

    def __init__(self, actor: RuledSeat) -> None:
        self._actor = actor
        self._odds: dict[int, float] = {}
        self._scopes: dict[int, Scope] = {}

    def worth(self, known: Known, target: RuledSeat) -> float:
        if (scope := self._scopes.get(target.id)) is None:
            scope = self._scopes[target.id] = _scope(self._actor, target)
        return sum(islice(self._parts(known.step, target, scope, 1.0), _MOST_PARTS))

    def _parts(self, step: Step, target: RuledSeat, scope: Scope, share: float) -> Iterator[float]:
        if step.when and not _may_happen(step, scope):
            yield 0.0
            return
        subject = self._actor if step.on == "self" else target
        share *= min(MAX_TIMES, _average(step.times, scope)) if step.times else 1
        lands = self._lands(step, subject) if step.attack or step.save else 1.0
        hurts = self._harm(step, subject, scope) * (lands + step.half * (1 - lands) / 2)
        yield share * (hurts + self._help(step, subject, scope) * lands)
        used = self._actor.sheet.used_by(step)
        for each in (used.step, *step.then) if used else step.then:
            yield from self._parts(each, subject, scope, share * lands)

    def _lands(self, step: Step, target: RuledSeat) -> float:
        """Counted on the first target alone: enough to tell one action from another."""
        if id(step) not in self._odds and len(self._odds) < _MOST_ODDS:
            terms = terms_of(step, self._actor, target, None)
            made = quick_chance(terms) if terms and _is_seen(self._actor, target) else None
            lands = _LANDS if made is None else made if step.attack else 1 - made
            self._odds[id(step)] = max(lands, 0.01)
        return self._odds.get(id(step), _LANDS)

    def _harm(self, step: Step, subject: RuledSeat, scope: Scope) -> float:
        if not step.damage or subject is self._actor:
            return 0.0
        damage, sheet = _average(step.damage, scope), subject.sheet
        if not subject.hidden:
            pool, stopped = step.pool or sheet.book.damage_pool, 0
            if armour := harm.armour(sheet, pool):
                stopped = max(0, _average(armour, Scope(sheet.live())) - harm.pierced(step, scope))
            damage, _ = harm.taken(sheet, damage, step.type, pool, stopped)
        return max(damage, _EFFECT)

    def _help(self, step: Step, subject: RuledSeat, scope: Scope) -> float:
        sheet, total = subject.sheet, 0.0
        if step.heal and _is_seen(self._actor, subject):
            if (pool := step.pool or sheet.book.damage_pool) in sheet.book.rules.pools:
                total += min(_average(step.heal, scope), _lacks(subject, pool))
            elif not sheet.condition.pools.get(pool):
                total += _EFFECT
        if step.effect and step.effect not in sheet.conditions():
            total += _EFFECT
        is_friend = subject.side == self._actor.side
        if step.remove and is_friend and not set(step.remove).isdisjoint(sheet.conditions()):
            total += _RELIEF if subject is self._actor else _EFFECT
        return total + (_EFFECT if step.stabilise and harm.is_dying(subject) else 0)


def hurts_others(actor: RuledSeat, step: Step) -> bool:
    if step.on == "self":
        return False
    used = actor.sheet.used_by(step)
    below = [each for _, each in step.branches()] + ([used.step] if used else [])
    return bool(step.damage) or any(hurts_others(actor, each) for each in below)


def friends(fight: RuledFight, seat: RuledSeat) -> list[RuledSeat]:
    """Itself first."""
    others = [each for each in fight.seats if each.side == seat.side and each.id != seat.id]
    return [each for each in (seat, *others) if not harm.is_past_help(each)]


class _Planner:
    def __init__(
        self, fight: RuledFight, seat: RuledSeat, foes: list[RuledSeat], crowd: int, below: float
    ) -> None:
        self._seat, self._foes, self._crowd, self._below = seat, foes, crowd, below
        self._scorer = _Scorer(seat)
        self._health = {
            each.id: health(each) if _is_seen(seat, each) else 1.0 for each in friends(fight, seat)
        }
        self._friends = sorted(friends(fight, seat), key=lambda each: self._health[each.id])

    def plans_for(self, known: Known) -> Iterator[Plan | None]:
        """None stands for a target that it would do nothing for."""
        most, aim = known.action.most, known.targets
        if aim == "self":
            yield self._plan(known, self._seat, None)
        elif most > 1:
            allies = [each for each in self._friends if may_aim(known, self._seat, each)]
            crowd = allies if aim == "ally" else self._foes
            count = min(most, len(crowd) if aim == "ally" else self._crowd)
            yield self._plan(known, crowd[0], None, count) if crowd else None
        else:
            for foe in [] if aim == "ally" else self._foes:
                yield self._plan(known, foe, foe, not known.heals_only)
            for friend in [] if aim == "foe" else self._friends:
                yield self._plan(known, friend, friend, aim == "ally" or known.heals_only)

    def _plan(
        self, known: Known, weighed: RuledSeat, target: RuledSeat | None, count: int = 1
    ) -> Plan | None:
        if is_futile(known, self._seat, weighed) or not may_aim(known, self._seat, weighed):
            return None
        if self._seat.sheet.is_felled_by(known.action.cost):
            return Plan(0.0, known, target)
        worth = count * self._scorer.worth(known, weighed)
        if known.heals_only and worth > _EFFECT:
            left = self._health.get(weighed.id, 1.0)
            worth = worth + _RESCUE * (2 - left) if left < self._below else 0.0
        least = 1 if known.action.cost or known.action.uses else _RESCUE
        if known.takes == FREE and worth < least:
            worth = 0.0
        return Plan(worth, known, target)


def plans(
    fight: RuledFight,
    seat: RuledSeat,
    foes: list[RuledSeat],
    crowd: int,
    heal_below: float,
) -> list[Plan]:
    """Actions on fitting targets, in the order to try them. `crowd` is how many foes stand.

    Healing counts only for someone below that share of their health, and then comes first.
    What takes a lesser part of the turn goes before the main action, which may end it.
    """
    planner, main = _Planner(fight, seat, foes, crowd, heal_below), seat.sheet.book.main
    rows = zip_longest(*map(planner.plans_for, allowance.usable(fight, seat)))
    found = islice((plan for row in rows for plan in row if plan), MAX_PLANS)
    return sorted(found, key=lambda p: (not p.worth, _is_lost(p), p.known.takes == main, -p.worth))


def _is_lost(plan: Plan) -> bool:
    """Its target is not on the map yet."""
    return plan.target is not None and is_unseen(plan.target)
