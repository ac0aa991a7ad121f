"""The referee calls for rolls: actions, defences and trades."""

from abc import abstractmethod
from typing import Annotated, ClassVar

from bot.dice.outcomes import percent
from bot.engine import Ask, Outside, Param, SeatParam, SeatRef, checks, filled
from bot.engine.prompts import NEXT
from bot.errors import Refusal
from bot.systems.tactile import chits, outcomes, possessions, rolls, tokens
from bot.systems.tactile.actions import (
    ForCharacters,
    TactileRuling,
    only_guest,
    require_alive,
    require_player,
)
from bot.systems.tactile.state import Request, TactileFight, TactileScene, TactileSeat
from bot.systems.tactile.terms import GivenTerms, Terms
from bot.text import bold, clean_name, escape, plural

DEFENCE = "defence"
MAX_OWED = 10
COST_LENGTH = 100
_GAIN = Param("Possessions they get on a success, with commas", label="they get")
_GIVE = Param("Possessions they hand over on a success, with commas", label="they give")


class CallForRolls(TactileRuling):
    answers = (NEXT,)
    repeatable: ClassVar[bool] = True

    @abstractmethod
    def seats(self, scene: TactileScene) -> list[TactileSeat]: ...

    @abstractmethod
    def request(self, scene: TactileScene) -> Request:
        """What each of those seats is asked for."""

    def check(self, scene: TactileScene) -> None:
        request = self.request(scene)
        if not request.defence:
            request.terms.require_possible()
        for seat in self.seats(scene):
            require_can_owe(seat, [owed.seat for owed in scene.state.requests])

    def perform(self, scene: TactileScene) -> None:
        state, seats, request = scene.state, self.seats(scene), self.request(scene)
        made = [owe(scene, seat, request) for seat in seats]
        state.foes_next = not request.defence
        if self.repeatable:
            kept = [call for call in state.last_calls if call.defence != request.defence]
            state.last_calls = kept + [call.model_copy() for call in made]
        if not request.defence:
            # The player has said what they do, and this is the roll for it.
            for seat in seats:
                state.end_turn(seat.id)
            checks.gather(scene, bold(str(request.terms)), {each.seat: each.id for each in made})
        end_npc_turns(scene)
        announce(scene, seats, request)


class NewCallForRolls(GivenTerms, ForCharacters, CallForRolls):
    outside = Outside.OPEN

    cost: Annotated[str | None, Param("What failure costs", label="cost of failure")] = None

    def request(self, scene: TactileScene) -> Request:
        cost = "" if self.cost is None else clean_name(self.cost, "cost", COST_LENGTH)
        return Request(terms=self.whole_terms() or self._on_stored_terms(scene), cost=cost)

    def stored_terms(self, scene: TactileScene) -> Terms | None:
        """An NPC's, which stand in for those that are left out."""
        return None

    def _on_stored_terms(self, scene: TactileScene) -> Terms:
        if (stored := self.stored_terms(scene)) is None:
            raise Refusal(
                "Give `dice` and `difficulty`, as in `dice:3 difficulty:hard`. Or name an NPC "
                "with stored terms: its `hit` serves for `target`, and its `threat` for `by`."
            )
        return filled(Terms, dict(stored) | self.model_dump(exclude_none=True))


class AskForRoll(NewCallForRolls):
    kind = "ask"

    target: Annotated[SeatRef | None, SeatParam(rolls.TARGET)] = None

    def stored_terms(self, scene: TactileScene) -> Terms | None:
        return None if self.target is None else rolls.terms_to_hit(scene.fight.find(self.target))

    def request(self, scene: TactileScene) -> Request:
        request = super().request(scene)
        if self.target is not None:
            target = scene.fight.find(self.target)
            for seat in self.seats(scene):
                rolls.require_attackable(scene, seat, target)
            request.target = target.id
        return request


class Threaten(NewCallForRolls):
    kind = "threaten"

    by: Annotated[
        SeatRef | None, SeatParam("Which NPC, if not the one whose turn it is", label="attacker")
    ] = None

    def stored_terms(self, scene: TactileScene) -> Terms | None:
        npc = self._npc(scene)
        return npc.sheet.build.threat if npc else None

    def request(self, scene: TactileScene) -> Request:
        request, npc = super().request(scene), self._npc(scene)
        request.defence, request.against = True, npc.id if npc else ""
        if unset := self._sets(scene):
            request.against = unset.against
        return request

    def perform(self, scene: TactileScene) -> None:
        if unset := self._sets(scene):
            _set_defence(scene, unset, self.request(scene))
        else:
            super().perform(scene)

    def _sets(self, scene: TactileScene) -> Request | None:
        """The defence against a player that this gives its terms, if any."""
        seat, *others = self.seats(scene)
        plain = not others and self.by is None and self.whole_terms()
        return scene.state.unset_defence(seat.id) if plain else None

    def _npc(self, scene: TactileScene) -> TactileSeat | None:
        if self.by is not None:
            npc = scene.fight.find(self.by)
            if not npc.npc:
                raise Refusal(f"`by` names an NPC, and {npc} is a player's character.")
            require_alive(npc)
            return npc
        npcs = [seat for seat in scene.fight.seats if seat.npc and not seat.sheet.dead]
        acting = [seat for seat in npcs if seat.id in scene.state.up]
        if not acting and self.whole_terms() is None:
            acting = npcs
        return acting[0] if len(acting) == 1 else None


class RuleOnDefence(TactileRuling):
    kind = "rule on defence"
    answers = (DEFENCE,)
    anytime = False

    same_terms: bool

    def perform(self, scene: TactileScene) -> None:
        unset = scene.state.unset_defence()
        assert unset is not None
        if self.same_terms:
            _set_defence(scene, unset, unset)
        else:
            scene.state.requests.remove(unset)
            line = "↩️ The referee calls off the attack on {seats}."
            scene.report("withdrawn", line, seats=[scene.fight.seat(unset.seat)])


def _set_defence(scene: TactileScene, unset: Request, to: Request) -> None:
    unset.terms, unset.cost, unset.unset = to.terms, to.cost, False
    # Behind any roll that the defender is already looking at.
    scene.state.requests.remove(unset)
    unset.id = scene.state.new_id()
    scene.state.requests.append(unset)
    announce(scene, [scene.fight.seat(unset.seat)], unset)


def asks(fight: TactileFight) -> list[Ask]:
    if (unset := fight.state.unset_defence()) is None:
        return []
    whose = f"{fight.seat(unset.seat)}'s defence{outcomes.purpose(fight, unset)}"
    choices = [
        RuleOnDefence(same_terms=True).offer(f"Same terms: {unset.terms.short}"),
        RuleOnDefence(same_terms=False).offer("Call it off"),
    ]
    text = f"set {whose}"
    return [Ask(kind=DEFENCE, seat=None, text=text, choices=choices, key=str(unset.id))]


class Trade(NewCallForRolls):
    kind = "trade"
    repeatable: ClassVar[bool] = False

    characters: Annotated[SeatRef, SeatParam("Which character", option="character", guest=True)]
    gain: Annotated[str | None, _GAIN] = None
    give: Annotated[str | None, _GIVE] = None

    def request(self, scene: TactileScene) -> Request:
        request, seat = super().request(scene), only_guest(scene)
        if self.give is not None:
            request.give = possessions.find_owned(seat, self.give)
        if self.gain is not None:
            request.gain = possessions.read_names(self.gain)
            possessions.require_room(seat, request.gain, request.give)
        return request


class CallAgain(CallForRolls):
    kind = "call again"

    defence: bool

    def seats(self, scene: TactileScene) -> list[TactileSeat]:
        calls = scene.state.last_calls
        return [scene.fight.seat(call.seat) for call in calls if call.defence == self.defence]

    def request(self, scene: TactileScene) -> Request:
        return next(call for call in scene.state.last_calls if call.defence == self.defence)


class Withdraw(ForCharacters):
    kind = "withdraw"

    def check(self, scene: TactileScene) -> None:
        if not self._owing(scene):
            raise Refusal(f"They owe no roll or card. {scene.fight.waiting_sentence()}")

    def perform(self, scene: TactileScene) -> None:
        seats = self._owing(scene)
        for seat in seats:
            scene.state.drop_requests(seat.id)
        scene.report("withdrawn", "↩️ The referee withdraws what was asked of {seats}.", seats=seats)

    def _owing(self, scene: TactileScene) -> list[TactileSeat]:
        state = scene.state
        owing = {request.seat for request in state.requests} | {hand.seat for hand in state.hands}
        return [seat for seat in self.seats(scene) if seat.id in owing]


def owe(scene: TactileScene, seat: TactileSeat, request: Request) -> Request:
    owed = request.model_copy(update={"id": scene.state.new_id(), "seat": seat.id})
    scene.state.requests.append(owed)
    return owed


def end_npc_turns(scene: TactileScene) -> None:
    """An NPC never rolls, so the referee's call for a roll or a card is its turn."""
    scene.state.up = [seat for seat in scene.state.up if not scene.fight.seat(seat).npc]


def require_can_owe(seat: TactileSeat, owing: list[int]) -> None:
    """`owing` has a seat's id once for each answer of this kind that it owes already."""
    require_player(seat)
    if owing.count(seat.id) >= MAX_OWED:
        raise Refusal(
            f"{seat} already owes {MAX_OWED} answers. Wait for some, or use `/tactile withdraw`."
        )


def announce(scene: TactileScene, seats: list[TactileSeat], request: Request) -> None:
    fight, terms = scene.fight, request.terms
    facts = outcomes.request_facts(fight, request)
    line = "⚠️ {seats} must defend" if request.defence else "🎯 The referee asks {seats} to roll"
    line += "{purpose}: {terms}"
    if terms.possible:
        facts["chances"] = _chances(terms, max(seat.sheet.tokens for seat in seats))
        line += "\n-# {chances}" + (" (unless spoiled)" if tokens.referee_spoils(fight) else "")
    if request.cost:
        facts["cost"] = escape(request.cost)
        line += "\nFailure costs no chit, but: {cost}"
    elif request.defence:
        facts |= risk_facts(fight, seats)
        line += "\nFailure costs a chit.{warnings}"
    scene.report("called", line, seats=seats, **facts)


def risk_facts(fight: TactileFight, seats: list[TactileSeat]) -> dict[str, object]:
    at_risk = [seat for seat in seats if chits.would_die_at_once(fight, seat)]
    lines = [
        f"\n🕯️ It is {seat}'s last, and no ally is in the scene to give one." for seat in at_risk
    ]
    return {"at_risk": at_risk, "warnings": "".join(lines)}


def _chances(terms: Terms, most_tokens: int) -> str:
    """The bare chance, and what each token that could matter makes of it."""
    useful = range(1, min(most_tokens, terms.needed, rolls.MOST_SPEND_BUTTONS) + 1)
    bought = [f"{percent(terms.chance(n))} with {plural(n, 'token')}" for n in useful]
    return " · ".join([f"Chance {percent(terms.chance())}", *bought])
