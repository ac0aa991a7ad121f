"""Leaving a fight, and finding everything as it was on coming back."""

from bot.engine import Model
from bot.systems.efe.rules import charms, costs, rolling
from bot.systems.efe.sheet.statuses import BY_CHARACTER
from bot.systems.efe.state import (
    Contest,
    EfeFight,
    EfeScene,
    EfeSeat,
    FollowUp,
    Proposal,
    SeatState,
)


class Belongings(Model):
    record: SeatState
    round: int
    lapses: int
    contests: list[Contest]
    """The rolls that leaving calls off."""
    proposals: list[Proposal]
    pursuers: dict[int, FollowUp]
    """Other seats' follow-ups that are aimed at this one."""
    sources: dict[int, int]
    """The seat behind each Charmed or Frightened, by its place among the statuses."""


def pack(fight: EfeFight, seat: EfeSeat) -> Belongings:
    state = fight.state
    record = state.of(seat).model_copy(update={"absent_sources": {}})
    record.lingering = [one for one in record.lingering if one.name not in BY_CHARACTER]
    return Belongings(
        record=record,
        round=state.rounds.number,
        lapses=state.lapses,
        contests=[contest for contest in state.contests if _needs(contest, seat)],
        proposals=[one for one in state.proposals if one.seat == seat.id],
        pursuers=_pursuers(fight, seat),
        sources={
            place: source
            for place, status in enumerate(seat.sheet.condition.statuses)
            for source in charms.source_ids(fight, seat, [status])
        },
    )


def _needs(contest: Contest, seat: EfeSeat) -> bool:
    """Whether the roll cannot go on without them."""
    if seat.id in (contest.sides[0].seat, contest.deed.target):
        return True
    return not contest.is_action and len(contest.sides) == 2 and seat.id in contest.seat_ids()


def _pursuers(fight: EfeFight, seat: EfeSeat) -> dict[int, FollowUp]:
    return {
        other_id: other.follow_up
        for other_id, other in fight.state.fighters.items()
        if other_id != seat.id and other.follow_up and other.follow_up.deed.target == seat.id
    }


def _lose_target(follow_up: FollowUp) -> None:
    follow_up.deed.target, follow_up.may_surge = None, False


def leave(scene: EfeScene, seat: EfeSeat) -> None:
    state = scene.state
    for contest in list(state.contests):
        if _needs(contest, seat):
            rolling.call_off(scene, contest)
            rolling.return_intention(scene, contest)
        elif (side := contest.side_of(seat.id)) and contest.is_action:
            side.seat = None  # They stepped in for an ally, and their roll stands as the Judge's.
        elif side:
            contest.sides.remove(side)
    for absent, status in charms.naming(scene.fight, seat.name):
        absent.setdefault(status.title, seat.id)
    for follow_up in _pursuers(scene.fight, seat).values():
        _lose_target(follow_up)
    state.fighters.pop(seat.id, None)
    state.proposals = [one for one in state.proposals if one.seat != seat.id]


def unpack(scene: EfeScene, seat: EfeSeat, kept: Belongings) -> None:
    fight, state = scene.fight, scene.state
    record = state.fighters[seat.id] = kept.record
    same_round = kept.round == state.rounds.number
    if not same_round:
        record.start_round()
    state.proposals += kept.proposals
    charms.reunite(fight, seat, kept.sources)
    if kept.lapses == state.lapses:
        _restore_follow_ups(fight, seat, kept)
    else:
        record.follow_up = None
    for contest in kept.contests:
        own = contest.sides[0].seat == seat.id
        if own and same_round:
            rolling.return_intention(scene, contest)
        if all(map(fight.has_seat, contest.seat_ids())):
            _reopen(scene, contest, same_round)


def _restore_follow_ups(fight: EfeFight, seat: EfeSeat, kept: Belongings) -> None:
    own = kept.record.follow_up
    if own and own.deed.target is not None and not fight.has_seat(own.deed.target):
        _lose_target(own)
    for other_id, was in kept.pursuers.items():
        other, left_with = fight.state.fighters.get(other_id), was.model_copy(deep=True)
        _lose_target(left_with)
        if other and other.follow_up == left_with:
            other.follow_up = was


def _reopen(scene: EfeScene, contest: Contest, same_round: bool) -> None:
    """Its actor gives up again what calling it off gave back, as far as they still have it."""
    actor = rolling.roller(scene.fight, contest.sides[0])
    if contest.is_action and not isinstance(actor, str) and actor.sheet.down:
        return
    rolling.open_contest(scene, contest)
    scene.report("reopened", "↪️ {seat}'s {act} is on again.", seat=actor, act=contest.deed.act)
    if isinstance(actor, str):
        return
    record = scene.state.edit(actor)
    if contest.takes_intention and same_round and record.intentions:
        record.intentions -= 1
    if contest.rolls:
        return
    for resource, amount in contest.paid.items():
        scene.report_shortfall(actor, actor.sheet.pool(resource), amount)
        contest.paid[resource] = min(amount, actor.sheet.current(resource))
    costs.pay(scene, actor, +costs.Price(contest.paid))
    for ability in actor.sheet.abilities():
        if ability.name == contest.deed.using and ability.uses:
            used = min(actor.sheet.used(ability) + 1, ability.uses)
            actor.sheet.condition.used[ability.name] = used
