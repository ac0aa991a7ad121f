"""The referee calls for rolls: actions, defences and trades."""

from bot.engine import Choice, Outside
from bot.errors import Refusal
from bot.systems.tactile import chits, outcomes, possessions, rolls, tokens
from bot.systems.tactile.state import (
    NEXT,
    Character,
    Request,
    TactileFight,
    TactileRuling,
    TactileScene,
    distinct,
    names_in,
    require_player,
)
from bot.systems.tactile.terms import Difficulty, Terms, terms_of
from bot.text import clean_name, escape, listing

MAX_OWED = 10
COST_LENGTH = 100


class Call(TactileRuling):
    answers = (NEXT,)
    outside = Outside.OPEN

    characters: str
    dice: int
    difficulty: Difficulty
    needed: int | None = None
    cost: str | None = None

    def guests(self) -> list[str]:
        return names_in(self.characters)

    def _request(self) -> Request:
        cost = "" if self.cost is None else clean_name(self.cost, "cost", COST_LENGTH)
        return Request(terms=terms_of(self.dice, self.difficulty, self.needed), cost=cost)


class AskForRoll(Call):
    kind = "ask"

    target: str | None = None

    def perform(self, scene: TactileScene) -> None:
        request, seats = self._request(), distinct(scene.guests)
        if self.target is not None:
            for seat in seats:
                request.target = rolls.attacked(scene, seat, scene.fight.find(self.target))
        _remember(scene, _call(scene, seats, request))


class Threaten(Call):
    kind = "threaten"

    def perform(self, scene: TactileScene) -> None:
        request = self._request()
        acting = [seat for seat in map(scene.fight.seat, scene.state.up) if seat.npc]
        request.defence, request.against = True, acting[0].name if len(acting) == 1 else ""
        _remember(scene, _call(scene, distinct(scene.guests), request))


class Trade(Call):
    kind = "trade"

    gain: str | None = None
    give: str | None = None

    def guests(self) -> list[str]:
        return [self.characters]

    def perform(self, scene: TactileScene) -> None:
        request, seat = self._request(), only(scene.guests)
        if self.give is not None:
            request.give = possessions.held(seat, possessions.read_possessions(self.give))
        if self.gain is not None:
            request.gain = possessions.read_possessions(self.gain)
            possessions.require_room(seat, len(request.gain) - len(request.give))
        _call(scene, [seat], request)


class CallAgain(TactileRuling):
    kind = "call again"
    answers = (NEXT,)

    defence: bool

    def perform(self, scene: TactileScene) -> None:
        calls = [call for call in scene.state.last_calls if call.defence == self.defence]
        _call(scene, [scene.fight.seat(call.seat) for call in calls], calls[0])


class Withdraw(TactileRuling):
    kind = "withdraw"

    characters: str

    def guests(self) -> list[str]:
        return names_in(self.characters)

    def perform(self, scene: TactileScene) -> None:
        state = scene.state
        owing = {request.seat for request in state.requests} | {hand.seat for hand in state.hands}
        seats = [seat for seat in distinct(scene.guests) if seat.id in owing]
        if not seats:
            raise Refusal(f"They owe no roll or card. {scene.fight.waiting_sentence()}")
        for seat in seats:
            state.drop_requests(seat.id)
        names = listing(map(str, seats))
        scene.tell("withdrawn", f"↩️ The referee withdraws what was asked of {names}.")


def only(guests: list[Character]) -> Character:
    seats = distinct(guests)
    if len(seats) > 1:
        raise Refusal("That is for one character at a time. Name one.")
    return seats[0]


def end_npc_turns(scene: TactileScene) -> None:
    """What the referee calls for is how an NPC acts."""
    scene.state.up = [seat for seat in scene.state.up if not scene.fight.seat(seat).npc]


def require_room(seat: Character, owed: int) -> None:
    if owed >= MAX_OWED:
        raise Refusal(
            f"{seat} already owes {MAX_OWED} answers. Wait for some, or use `/tactile withdraw`."
        )


def _call(scene: TactileScene, seats: list[Character], model: Request) -> list[Request]:
    state, made = scene.state, []
    if not model.defence:
        model.terms.require_possible()
    for seat in seats:
        require_player(seat)
        require_room(seat, sum(request.seat == seat.id for request in state.requests))
        made.append(model.model_copy(deep=True, update={"id": state.new_id(), "seat": seat.id}))
        if not model.defence:
            # The player has said what they do, and this is the roll for it.
            state.end_turn(seat.id)
    state.requests += made
    end_npc_turns(scene)
    scene.tell("called", _announcement(scene.fight, seats, model))
    return made


def _remember(scene: TactileScene, calls: list[Request]) -> None:
    kept = [call for call in scene.state.last_calls if call.defence != calls[0].defence]
    scene.state.last_calls = kept + [call.model_copy(deep=True) for call in calls]


def _announcement(fight: TactileFight, seats: list[Character], request: Request) -> str:
    names, purpose = listing(map(str, seats)), outcomes.purpose(fight, request)
    if request.defence:
        lines = [f"⚠️ {names} must defend{purpose}: {request.terms}"]
    else:
        lines = [f"🎯 The referee asks {names} to roll{purpose}: {request.terms}"]
    if request.terms.possible:
        lines.append(rolls.chances(request.terms, max(seat.sheet.tokens for seat in seats)))
        if tokens.referee_spoils(fight):
            lines[-1] += " (unless spoiled)"
    if request.cost:
        lines.append(f"Failure costs no chit, but: {escape(request.cost)}")
    elif request.defence:
        lines.append("Failure costs a chit.")
        lines += [
            f"🕯️ It is {seat}'s last, and no ally is in the scene to give one (`/encounter join`)."
            for seat in seats
            if chits.is_beyond_help(fight, seat)
        ]
    return "\n".join(lines)


def short(terms: Terms) -> str:
    return f"{terms.dice}d6, {terms.goal}"


def again_choices(fight: TactileFight) -> list[Choice]:
    latest = {call.defence: call.terms for call in fight.state.last_calls}
    return [
        CallAgain(defence=defence).offer(
            f"{'Threaten' if defence else 'Ask'} again: {short(terms)}"
        )
        for defence, terms in sorted(latest.items())
    ]
