"""A player's action and defence rolls."""

from functools import lru_cache
from typing import Annotated

from bot.dice.outcomes import percent
from bot.engine import ASKED, TURN, Ask, Choice, Outside, Param, Phase, SeatParam, SeatRef
from bot.engine.approvals import RuleOnRequest
from bot.engine.tactics import tactic_of
from bot.errors import Refusal
from bot.systems.tactile import chits, outcomes, tokens
from bot.systems.tactile.actions import TactileMove, require_player
from bot.systems.tactile.state import Request, TactileFight, TactileScene, TactileSeat, Throw
from bot.systems.tactile.terms import HOUSE_TERMS, MAX_DICE, GivenTerms, Terms
from bot.text import plural

THREATENED = "threatened"
MOST_SPEND_BUTTONS = 5
TARGET = "Makes it an attack on them"


class Roll(TactileMove, GivenTerms):
    kind = "roll"
    answers = (ASKED, THREATENED, TURN)
    anytime = True
    outside = Outside.ASIDE

    tokens: Annotated[int, Param("Each stands in for one die, as a 6", range=(0, MAX_DICE))] = 0
    target: Annotated[SeatRef | None, SeatParam(TARGET, guest=True)] = None

    def check(self, scene: TactileScene, actor: TactileSeat) -> None:
        require_player(actor)
        request = self._request(scene, actor)
        if target := self._target(scene):
            if not request.is_plain_action:
                raise Refusal("The roll that is asked for is no attack. Leave out `target`.")
            if request.target is not None and request.target != target.id:
                named = scene.fight.seat(request.target)
                raise Refusal(f"The referee set this roll against {named}. Leave out `target`.")
            require_attackable(scene, actor, target)
        request.terms.require_possible()
        if self.tokens > actor.sheet.tokens:
            raise Refusal(
                f"{actor} cannot spend {plural(self.tokens, 'token')}: {actor.sheet.token_pool()}. "
                "Tokens come back when the referee starts a session."
            )
        # A refusal would give away the dice that a hidden NPC's terms allow.
        if self.tokens > (dice := request.terms.dice) and not self._on_unseen_terms(scene):
            raise Refusal(f"A token replaces a die and never adds one: spend at most {dice}.")
        _require_a_person(scene, actor, request)

    def chance(self, scene: TactileScene, actor: TactileSeat) -> str:
        if self._on_unseen_terms(scene) and not scene.by_gm:
            return ""
        terms = self._request(scene, actor).terms
        chance = percent(terms.chance(min(self.tokens, terms.dice)))
        spoilable = tokens.referee_spoils(scene.fight)
        return f"{chance} to succeed" + (", unless spoiled" if spoilable else "")

    def needs_approval(self, scene: TactileScene, actor: TactileSeat) -> str:
        request, target = self._request(scene, actor), self._target(scene)
        if target is None or request.target == target.id:
            return ""
        if request.terms == HOUSE_TERMS and self.is_accepted(scene.fight, target):
            return ""
        # A right guess at a hidden NPC's terms goes to the referee like a wrong one.
        attack = Request(terms=request.terms, target=target.id)
        known = not target.hidden or scene.state.last_actions.get(actor.id) == attack
        if known and request.terms == terms_to_hit(target):
            return ""
        spending = f", spending {plural(self.tokens, 'token')}" if self.tokens else ""
        # The target is told apart, since a name in a request's words could never be erased.
        scene.report("aim", "🎯 {seat} aims at {target}.", seat=actor, target=target)
        return f"an attack with {request.terms}{spending}"

    def perform(self, scene: TactileScene, actor: TactileSeat) -> None:
        state, request = scene.state, self._request(scene, actor)
        if _answers_request(scene):
            state.requests.remove(request)
        else:
            state.end_turn(actor.id)
            request.id = state.new_id()
        if target := self._target(scene):
            request.target = target.id
            house = request.terms == HOUSE_TERMS and _has_no_terms(target)
            allowed = house and (scene.approved or self.is_accepted(scene.fight, target))
            if allowed and target.id not in state.on_house_terms:
                state.on_house_terms.append(target.id)
        _throw(scene, actor, request, min(self.tokens, request.terms.dice))

    def is_accepted(self, fight: TactileFight, target: TactileSeat) -> bool:
        """On the House terms, at an NPC for which an approval of them stands or a tactic plays."""
        if not _has_no_terms(target) or not (self.left_out or self.whole_terms() == HOUSE_TERMS):
            return False
        if target.id in fight.state.on_house_terms:
            return True
        return bool(tactic_of(fight, target)) and (self.left_out or not target.hidden)

    def _target(self, scene: TactileScene) -> TactileSeat | None:
        if self.target is None:
            return None
        return scene.guests[0] if scene.guests else scene.fight.find(self.target)

    def _on_unseen_terms(self, scene: TactileScene) -> bool:
        target = self._target(scene)
        return bool(target and target.hidden and self.left_out and not _answers_request(scene))

    def _request(self, scene: TactileScene, actor: TactileSeat) -> Request:
        """The roll that is owed, or else a new one, on the actor's, target's or House's terms."""
        if _answers_request(scene):
            request = _owed_request(scene.fight, actor)
            if any(getattr(self, name) not in (None, asked) for name, asked in request.terms):
                raise Refusal(
                    f"This roll is set at {request.terms}. "
                    "Leave out `dice`, `difficulty` and `needed`, or press **Roll**."
                )
            return request
        if scene.prompt is None and not scene.fight.aside:
            raise Refusal(
                f"It is not {actor}'s turn: the referee says who acts. "
                f"{scene.fight.waiting_sentence()} **More…** can queue a move for when it comes."
            )
        target = self._target(scene)
        if self.left_out and target and (stored := terms_to_hit(target)):
            return Request(seat=actor.id, terms=stored, target=target.id)
        if self.left_out and target and takes_house_terms(scene.fight, actor, target):
            return Request(seat=actor.id, terms=HOUSE_TERMS)
        if (terms := self.whole_terms()) is None:
            raise Refusal(
                "The referee has asked for no roll, so give `dice` and `difficulty`"
                + ("." if scene.fight.aside else ", or only a foe as `target`.")
            )
        return Request(seat=actor.id, terms=terms)


class Decline(TactileMove):
    kind = "decline"
    answers = (ASKED, THREATENED)

    def check(self, scene: TactileScene, actor: TactileSeat) -> None:
        _require_a_person(scene, actor, _owed_request(scene.fight, actor))

    def finality(self, scene: TactileScene, actor: TactileSeat) -> str:
        request = scene.state.first_request(actor.id)
        fatal = request and request.risks_a_chit and chits.would_die_at_once(scene.fight, actor)
        return f"{actor} dies" if fatal else ""

    def perform(self, scene: TactileScene, actor: TactileSeat) -> None:
        request = _owed_request(scene.fight, actor)
        scene.state.requests.remove(request)
        if not request.defence:
            scene.report("declined", "{seat} does not attempt it.", seat=actor, defence=False)
            return
        why = None if request.terms.possible else request.terms.why_impossible()
        line = "🛡️ {seat} makes no defence" + (": {why}." if why else ".")
        scene.report("declined", line, seat=actor, defence=True, why=why)
        scene.state.close_losses(actor.id)
        outcomes.pay_for_failure(scene, actor, request)


_NO_DEFENCE, _DECLINE = Decline().offer("No defence"), Decline().offer("Decline")


def terms_to_hit(target: TactileSeat) -> Terms | None:
    return target.sheet.build.hit if target.npc else None


def _has_no_terms(target: TactileSeat) -> bool:
    return target.npc and target.sheet.build.hit is None


def release_attacks(scene: TactileScene) -> None:
    """Those that wait for the referee go ahead, once their target has accepted the House terms."""
    fight, state = scene.fight, scene.state
    for waiting in list(fight.requests) if fight.phase is Phase.RUNNING else []:
        seat = waiting.seat
        on_turn = waiting.answers == (TURN, seat, "") and seat in state.up
        if on_turn and not (state.is_unsettled(seat) or state.first_request(seat)):
            move = scene.system.action(waiting.action)
            targets = [other for other in fight.seats if other.id in waiting.targets]
            if isinstance(move, Roll) and any(move.is_accepted(fight, t) for t in targets):
                RuleOnRequest(request=waiting.id, approve=True).perform(scene)


def takes_house_terms(fight: TactileFight, attacker: TactileSeat, target: TactileSeat) -> bool:
    """If it has none stored. Outside a scene there is no referee to approve them."""
    return not fight.aside and (target.npc or target.side != attacker.side)


def _require_a_person(scene: TactileScene, actor: TactileSeat, request: Request) -> None:
    """Stops a standing order that a timer set off. A defence that allows no roll has no choice."""
    automatic = scene.timed_out and request.terms.possible
    if automatic and chits.needs_a_person(scene.fight, actor, request):
        raise Refusal(f"{actor}'s last chit is at stake, so a person must answer.")


def require_attackable(scene: TactileScene, attacker: TactileSeat, target: TactileSeat) -> None:
    if target.id == attacker.id:
        raise Refusal(f"{attacker} cannot be their own target. Name another, or leave it out.")
    if target.sheet.dead:
        raise Refusal(f"{target} is already dead. Name another `target`, or leave it out.")
    if scene.fight.aside and target.sheet.chits == 1:
        raise Refusal(
            f"That could kill {target}, so their allies and the referee must have a say. "
            "Open a scene with `/encounter start`."
        )


def _answers_request(scene: TactileScene) -> bool:
    return scene.prompt is not None and scene.prompt.kind != TURN


def _owed_request(fight: TactileFight, actor: TactileSeat) -> Request:
    if _needs_own_player(fight, actor):
        raise Refusal(f"Outside a scene, only {actor}'s own player answers for them.")
    request = fight.state.first_request(actor.id)
    assert request is not None
    return request


def _needs_own_player(fight: TactileFight, seat: TactileSeat) -> bool:
    """Outside a scene no failure reaches a sheet until its player answers, so nothing is rolled."""
    return fight.aside and seat.guest


def _throw(scene: TactileScene, actor: TactileSeat, request: Request, spent: int) -> None:
    fight, state = scene.fight, scene.state
    state.idle = False
    if not request.defence:
        state.lulls = 0
    if request.is_plain_action:
        state.last_actions[actor.id] = Request(terms=request.terms, target=request.target)
    state.close_losses(actor.id)
    throw = Throw(request=request, faces=request.terms.throw(scene.dice, spent), tokens=spent)
    line = "🛡️ {seat} defends" if request.defence else "🎲 {seat} rolls"
    line += "{purpose}: {terms}\n-# {working}"
    if spent:
        actor.sheet.tokens -= spent
        line += "\n-# {tokens}"
    if tokens.referee_spoils(fight):
        fight.table[tokens.POOL] = tokens.referee_tokens(fight) + spent
        line += " · {referee_pool}" if spent else ""
    facts = outcomes.request_facts(fight, request) | outcomes.throw_facts(fight, throw)
    scene.report("roll", line, **facts)
    if tokens.can_spoil(fight, throw):
        state.throws.append(throw)
    else:
        outcomes.conclude(scene, throw)


def asks(fight: TactileFight) -> list[Ask]:
    """Each character answers their requests one at a time, oldest first."""
    state = fight.state
    owed = [(seat, request) for seat in fight.seats if (request := state.first_request(seat.id))]
    return [_ask(fight, seat, request) for seat, request in owed if not state.is_unsettled(seat.id)]


def _ask(fight: TactileFight, seat: TactileSeat, request: Request) -> Ask:
    terms, defence = request.terms, request.defence
    rolling = _rolling_choices(seat.sheet.tokens, terms.dice) if terms.possible else ()
    # Tokens beyond the hits that are needed only guard against spoiling.
    useful, rest = rolling[: terms.needed + 1], rolling[terms.needed + 1 :]
    choices = [*useful, _NO_DEFENCE if defence else _DECLINE, *rest]
    default = choices[0]
    if request.risks_a_chit and seat.sheet.chits == 1 and len(useful) > 1:
        choices.insert(1, choices.pop(0))
    waits = _needs_own_player(fight, seat) or chits.needs_a_person(fight, seat, request)
    what = ("defend" if defence else "roll") + outcomes.purpose(fight, request)
    return Ask(
        kind=THREATENED if defence else ASKED,
        seat=seat.id,
        text=f"{what}: {terms} ({percent(terms.chance())} chance)",
        choices=choices,
        default=None if waits else default,
        key=str(request.id),
    )


@lru_cache(maxsize=256)
def _rolling_choices(held: int, dice: int) -> tuple[Choice, ...]:
    spends = range(1, min(held, dice, MOST_SPEND_BUTTONS) + 1)
    spending = [Roll(tokens=count).offer(f"Spend {count}", left=held - count) for count in spends]
    return Roll().offer("Roll"), *spending
