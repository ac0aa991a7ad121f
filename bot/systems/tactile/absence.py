"""What a player leaves behind in a scene, and finds again on coming back."""

from typing import Any

from bot.engine import Ask, Model
from bot.errors import Refusal
from bot.systems.tactile import chits
from bot.systems.tactile.actions import TactileRuling
from bot.systems.tactile.state import (
    Claim,
    Hand,
    Loss,
    Request,
    TactileFight,
    TactileScene,
    TactileSeat,
    Throw,
)

LEFT_DYING = "left dying"


class Kept(Model):
    serial: int
    turn: int | None
    """The handout that gave them a turn which they have yet to take."""
    requests: list[Request]
    throws: list[Throw]
    """Like `requests`, their own and the attacks on them."""
    losses: list[Loss]
    offers: list[int]
    """The losses for which they offered a chit."""
    hands: list[Hand]
    claims: list[Claim]
    last_action: Request | None
    last_calls: list[Request]


def set_aside(fight: TactileFight, seat: TactileSeat) -> dict[str, Any]:
    state = fight.state
    kept = Kept(
        serial=state.serial,
        turn=state.handouts if seat.id in state.up else None,
        requests=[request for request in state.requests if seat.id in _parties(request)],
        throws=[throw for throw in state.throws if seat.id in _parties(throw.request)],
        losses=[loss for loss in state.losses if loss.seat == seat.id],
        offers=[loss.id for loss in state.losses if loss.donor == seat.id],
        hands=[hand for hand in state.hands if hand.seat == seat.id],
        claims=[claim for claim in state.claims if claim.seat == seat.id],
        last_action=state.last_actions.get(seat.id),
        last_calls=[call for call in state.last_calls if call.seat == seat.id],
    ).model_copy(deep=True)
    ids = {each.name: each.id for each in fight.seats}
    for request in [*kept.requests, *(throw.request for throw in kept.throws), *kept.last_calls]:
        if isinstance(request.against, str):
            request.against = ids.get(request.against, "")
    return kept.model_dump(mode="json")


def leave(scene: TactileScene, seat: TactileSeat) -> None:
    state = scene.state
    if not seat.npc:
        state.throws = [throw for throw in state.throws if throw.request.target != seat.id]
    if state.is_dying(seat.id):
        line = "🕯️ {seat}'s last chit is still at stake."
        scene.report("held", line, seat=seat)
    chits.forget(scene, seat)


def come_back(scene: TactileScene, seat: TactileSeat, data: dict[str, Any]) -> None:
    fight, state, kept = scene.fight, scene.state, Kept.model_validate(data)
    if kept.turn == state.handouts:
        state.up.append(seat.id)
    state.requests += [r for r in kept.requests if _goes_on(fight, r, "requests", r)]
    state.throws += [t for t in kept.throws if _goes_on(fight, t.request, "throws", t)]
    state.hands += kept.hands
    state.claims += kept.claims
    for loss in kept.losses:
        loss.held = loss.lethal
        if not _stands(fight, loss.donor):
            loss.donor = None
    for loss in state.losses:
        if loss.id in kept.offers and loss.donor is None:
            loss.donor = seat.id
    state.losses += kept.losses
    replaced = {call.defence for call in state.last_calls if call.id > kept.serial}
    calls = [call for call in kept.last_calls if call.defence not in replaced]
    state.last_calls += [call for call in calls if _all_stand(fight, call)]
    if last := kept.last_action:
        last.target = last.target if _stands(fight, last.target) else None
        state.last_actions[seat.id] = last


class SettleLeaver(TactileRuling):
    kind = "settle leaver"
    answers = (LEFT_DYING,)
    anytime = False

    seat: int
    take: bool

    def perform(self, scene: TactileScene) -> None:
        if (departure := scene.fight.departure(self.seat)) is None:
            raise Refusal("That character is gone.")
        departure.kept["losses"] = []
        if self.take:
            chits.take_chit(scene, departure.seat)
        else:
            scene.report("reprieved", "🕯️ The referee lets {seat} live.", seat=departure.seat)


def leaver_asks(fight: TactileFight) -> list[Ask]:
    """After the end, one at a time, so that each button can only mean one character."""
    for departure in fight.departures:
        seat, losses = departure.seat, Kept.model_validate(departure.kept).losses
        if any(loss.lethal for loss in losses) and not (seat.guest or seat.id in fight.lapsed):
            answers = {"Take the chit": True, "Let them live": False}
            choices = [SettleLeaver(seat=seat.id, take=v).offer(k) for k, v in answers.items()]
            text = f"{seat} left with their last chit at stake. Take it?"
            ask = Ask(kind=LEFT_DYING, seat=None, text=text, choices=choices, key=str(seat.id))
            return [ask.as_offer() if fight.exhibition else ask]
    return []


def _parties(request: Request) -> list[int]:
    return [request.seat] if request.target is None else [request.seat, request.target]


def _stands(fight: TactileFight, seat: int | None) -> bool:
    return any(each.id == seat and not each.sheet.dead for each in fight.seats)


def _all_stand(fight: TactileFight, request: Request) -> bool:
    return all(_stands(fight, party) for party in _parties(request))


def _goes_on(fight: TactileFight, request: Request, field: str, owed: Model) -> bool:
    """An attack lapses if either party has fallen, and waits for one who is away."""
    for party in _parties(request):
        if departure := fight.departure(party):
            departure.kept[field].append(owed.model_dump(mode="json"))
    return _all_stand(fight, request)
