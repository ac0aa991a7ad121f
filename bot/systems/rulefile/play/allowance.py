"""What a seat can afford to do now, and paying for it."""

from collections.abc import Iterator, Mapping

from bot.engine import secret
from bot.systems.rulefile.format.book import Known
from bot.systems.rulefile.format.formulas import Scope, holds, number
from bot.systems.rulefile.format.steps import FREE, MAX_ALLOWED
from bot.systems.rulefile.play import ranges
from bot.systems.rulefile.state import RuledFight, RuledScene, RuledSeat, Task
from bot.text import bold, escape, quoted


def has_left(fight: RuledFight, seat: RuledSeat, kind: str) -> bool:
    if fight.aside:
        return True
    sheet, spent = seat.sheet, fight.state.spent.get(seat.id, {}).get(kind, 0)
    allowed = MAX_ALLOWED if kind == FREE else number(sheet.book.turn.get(kind, "0"), sheet.live())
    return spent < min(MAX_ALLOWED, allowed)


def obstacle(
    fight: RuledFight, seat: RuledSeat, known: Known, facts: Mapping[str, int] | None = None
) -> str:
    """Why the seat cannot use it, whoever the target is. Empty if it can."""
    sheet, action = seat.sheet, known.action
    if not (action.in_fights or fight.aside):
        return f"{bold(known.label)} is for between fights."
    if not has_left(fight, seat, known.takes):
        kind = "free action" if known.takes == FREE else known.takes.replace("_", " ")
        return f"{seat} has no {escape(kind)} left this turn."
    if action.uses and sheet.condition.used.get(known.key, 0) >= action.uses:
        back = "it recharges" if action.recharge else "a rest"
        return f"{bold(known.label)} is used up until {back}."
    if not (action.cost or action.requires):
        return ""
    live = sheet.live()
    for pool, text in action.cost.items():
        if (cost := number(text, live)) > sheet.room(pool, live):
            return f"{bold(known.label)} costs {cost}, and {seat} has {sheet.pool(pool)}."
    for test in action.requires:
        if not holds([test], Scope(live, facts=facts)):
            return f"{bold(known.label)} needs {quoted(test)}, which is not so for {seat}."
    return ""


def usable(fight: RuledFight, seat: RuledSeat) -> Iterator[Known]:
    """The actions that it can take on its turn."""
    actions = () if seat.sheet.helpless else seat.sheet.actions().values()
    return (each for each in actions if not (each.action.reaction or obstacle(fight, seat, each)))


def reactions(fight: RuledFight, task: Task, *, on_trust: bool = False) -> list[Known]:
    """With `on_trust`, a hidden seat's include those that its numbers rule out."""
    if task.asks is None or task.target is None or (seat := fight.seat(task.target)).sheet.helpless:
        return []
    own = [each for each in seat.sheet.actions().values() if each.action.reaction == task.asks]
    attacker = fight.seat(task.actor)
    own = [k for k in own if k.targets != "foe" or ranges.is_in_range(fight, seat, k, attacker)]
    spent, trusted = fight.state.spent.get(seat.id, ()), on_trust and seat.hidden
    return [
        each
        for each in own
        if (trusted and each.takes not in spent) or not obstacle(fight, seat, each, task.facts)
    ]


def usual_reaction(fight: RuledFight, task: Task) -> Known | None:
    """For a seat that does not choose: the first whose cost leaves it standing."""
    assert task.target is not None
    sheet = fight.seat(task.target).sheet
    return next((k for k in reactions(fight, task) if not sheet.is_felled_by(k.action.cost)), None)


def pay(scene: RuledScene, seat: RuledSeat, known: Known) -> object:
    """Returns what is left of the pools that it drew on, as a fact for an event."""
    sheet, action = seat.sheet, known.action
    if not scene.fight.aside:
        spent = scene.state.spent.setdefault(seat.id, {})
        spent[known.takes] = spent.get(known.takes, 0) + 1
    if action.uses:
        sheet.condition.used[known.key] = sheet.condition.used.get(known.key, 0) + 1
    sheet.pay(action.cost)
    left = ", ".join(str(sheet.pool(pool)) for pool in action.cost)
    return secret(left and f" ({left})", seat)
