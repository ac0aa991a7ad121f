"""Once a roll stands: who won, Special Points, effects, and what may follow."""

from contextlib import suppress

from bot.engine import checks
from bot.engine.performing import request_approval
from bot.errors import Refusal
from bot.systems.efe.moves.base import FreeMove
from bot.systems.efe.rules import costs, deeds, reach, refereeing, rolling, turns
from bot.systems.efe.rules.effects import take_effect
from bot.systems.efe.sheet.abilities import Ability, Trigger
from bot.systems.efe.sheet.dice import total
from bot.systems.efe.sheet.tables import Threshold
from bot.systems.efe.state import Act, Contest, Deed, EfeScene, EfeSeat, FollowUp, Plan, Side
from bot.text import bold, escape, listing


def resolve(scene: EfeScene, contest: Contest) -> None:
    fight = scene.fight
    scene.state.contests.remove(contest)
    winner = {1: contest.sides[0], -1: contest.sides[-1], 0: None}[contest.verdict()]
    if winner is None:
        scene.report("outcome", "Nothing comes of it.", tie=True)
    elif contest.is_odd_or_even:
        _report_calls(scene, contest)
    elif contest.sides[0].natural:
        _report_winner(scene, contest, winner)
    for side in contest.sides:
        if contest.earns and side.seat is not None:
            rolling.earn_point(scene, fight.seat(side.seat), side.natural)
    if not contest.is_action:
        own = contest.sides[0]
        result = None if contest.is_odd_or_even else total(own.natural, own.modifiers)
        return checks.record(scene, contest.id, contest.verdict(), result)
    if winner is not None and winner.seat is not None:
        seat = fight.seat(winner.seat)
        target = fight.seat(winner.deed.target or seat.id)
        held = list(target.sheet.condition.statuses)
        take_effect(scene, seat, winner.deed, contest.critical(winner))
        if contest.critical(winner):
            _on_critical(scene, contest, winner, seat)
        if winner.deed.act in costs.TURN_ACTS and seat.id not in fight.state.rounds.started:
            now = target.sheet.condition.statuses
            turns.catch_up(scene, seat, target, [s for s in now if all(s is not h for h in held)])
    if not fight.aside:
        _open_follow_ups(scene, contest, winner)


def _report_calls(scene: EfeScene, contest: Contest) -> None:
    fight, first = scene.fight, contest.sides[0]
    if len(contest.sides) == 1:
        line = "✅ {seat} succeeds." if first.succeeds else "❌ {seat} fails."
        scene.report("outcome", line, seat=rolling.roller(fight, first), success=first.succeeds)
        return
    right = [side for side in contest.sides if side.succeeds]
    names = listing(str(rolling.roller(fight, side, rolling.JUDGE)) for side in right)
    line, seats = "✅ The win goes to {names}.", rolling.seats_of(fight, *right)
    scene.report("outcome", line, names=names, winner=seats, success=first.succeeds)


def _report_winner(scene: EfeScene, contest: Contest, winner: Side) -> None:
    success, critical = winner is contest.sides[0], contest.critical(winner)
    mark = "❌" if not success else "🌟" if critical else "✅"
    what = " {winner}'s {act} succeeds" if contest.is_action and success else " {winner} wins"
    how = " with a **Critical**" if critical else ""
    end = ": the {act} fails." if contest.is_action and not success else "."
    line, seat, act = mark + what + how + end, rolling.roller(scene.fight, winner), contest.deed.act
    scene.report("outcome", line, winner=seat, act=act, success=success, critical=critical)


def _on_critical(scene: EfeScene, contest: Contest, winner: Side, seat: EfeSeat) -> None:
    """House rule: these fire unasked when they can be paid for, so that nobody waits."""
    fight, foe = scene.fight, contest.sides[0].seat
    if winner is contest.sides[0]:
        aimed = winner.deed.harmful or not winner.deed.has_effect
        foe = winner.deed.target if aimed else None
    for ability in seat.sheet.equipped(Trigger.CRITICAL):
        target = foe if ability.harmful else seat.id
        if ability.harmful and foe in (None, seat.id):
            continue
        rating = ability.rating or winner.deed.rating
        move = SetOff(using=ability.name, rating=rating, target=target)
        # It does not fire if it cannot be paid for, or its target is down or out of reach.
        with suppress(Refusal):
            move.check(scene, seat)
            if refereeing.needs_judge(fight, seat, ability):
                request_approval(scene, seat, move, f"{bold(ability.name)}: {ability.summary()}")
            else:
                move.perform(scene, seat)


class SetOff(Plan, FreeMove):
    """What a Critical triggers. It is a move so that it can wait for the Judge."""

    kind = "set off"

    def check(self, scene: EfeScene, actor: EfeSeat) -> None:
        self._read(scene, actor)

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        ability, deed, price = self._read(scene, actor)
        line = "⚡ The Critical sets off **{name}**."
        scene.report("critical", line, seat=actor, name=escape(ability.name))
        costs.pay(scene, actor, price)
        deeds.activate(scene, actor, ability, rolled=False)
        take_effect(scene, actor, deed, critical=False)

    def _read(self, scene: EfeScene, actor: EfeSeat) -> tuple[Ability, Deed, costs.Price]:
        ability = actor.sheet.find_ability(self.using or "")
        price = costs.ability_price(scene.fight, actor, ability, Act.FREE)
        deed = deeds.aim(scene, actor, deeds.fill(actor, Act.FREE, self, ability), self.target)
        reach.require(scene, actor, deed)
        return ability, deed, costs.affordable(actor, price, bold(ability.name))


def _open_follow_ups(scene: EfeScene, contest: Contest, winner: Side | None) -> None:
    for side in contest.sides:
        won, deed = side is winner, side.deed
        for seat in rolling.seats_of(scene.fight, side):
            may_surge = seat.sheet.owns(Threshold.SURGE) and not (side.surged or deed.ends)
            worth_repeating = deed.act is Act.RESPONSE and won and deed.has_effect and may_surge
            if deed.act in costs.TURN_ACTS or worth_repeating:
                may_continue = deed.act is Act.INTENTION and (won or contest.may_continue)
                then = contest.then if may_continue else None
                scene.state.edit(seat).follow_up = FollowUp(
                    deed=deed, won=won, may_continue=may_continue, may_surge=may_surge, then=then
                )
