"""The one post that ends a group's check: who made it, the best and the worst."""

from bot.engine.fight import AnySeat
from bot.engine.groups import Group, Score
from bot.engine.prompts import ASKED
from bot.engine.reporting import secret
from bot.engine.scene import AnyScene

SUMMED_UP = "summed up"
_LISTS = {"made": (1, "\n✅ {made}"), "tied": (0, "\n🟰 {tied}"), "failed": (-1, "\n❌ {failed}")}


def sum_up(scene: AnyScene, group: Group) -> None:
    fight = scene.fight
    parts = [(fight.seat(p.seat), p.score) for p in group.parts if fight.has_seat(p.seat)]
    rolled = [(seat, score) for seat, score in parts if score]
    if not (rolled or fight.asked):
        return
    against = fight.seat(group.opponent) if group.opponent else group.number
    facts: dict[str, object] = {"title": group.title, "against": against, "rolled": len(rolled)}
    line = "📋 {title}" + ("" if against is None else " against {against}")
    if any(score.verdict is not None for _, score in rolled):
        facts["count"] = sum(score.verdict == 1 for _, score in rolled)
        line += ": {count} of {rolled} made it."
    else:
        line += ": {rolled} rolled."
    for name, (verdict, wording) in _LISTS.items():
        if seats := [seat for seat, score in rolled if score.verdict == verdict]:
            facts[name], line = seats, line + wording
    absent = [seat for seat, score in parts if not score]
    ending = "\n-# Did not roll: {absent}" if absent else ""
    ranking, ranks = _ranking(rolled)
    facts |= ranks | {"absent": absent, "seats": [seat for seat, _ in parts]}
    scene.report(SUMMED_UP, line + ranking + ending, line + ending, **facts)
    if fight.secret:
        scene.report(ASKED, "📋 {title} is over. The results are the GM's.", title=group.title)
    if not scene.by_gm:
        scene.to_ping.append(None)


def _ranking(rolled: list[tuple[AnySeat, Score]]) -> tuple[str, dict[str, object]]:
    """Even its order would tell of a hidden seat's total."""
    totals = [(seat, score.total) for seat, score in rolled if score.total is not None]
    if not totals:
        return "", {}
    ordered = sorted((total for _, total in totals), reverse=not rolled[0][1].under)
    facts: dict[str, object] = {}
    for name, total in (("best", ordered[0]), ("worst", ordered[-1])):
        facts[name] = [seat for seat, own in totals if own == total]
        facts[f"{name}_total"] = total
    line = "\nBest: {best} ({best_total}) · Worst: {worst} ({worst_total})"
    if ordered[0] == ordered[-1]:
        line = "\nResult: {best} ({best_total})"
    return line, {name: secret(value, *(s for s, _ in totals)) for name, value in facts.items()}
