"""A player's action and defence rolls."""

from bot.dice.outcomes import percent
from bot.engine import TURN, Ask, Choice, Outside
from bot.errors import Refusal
from bot.systems.tactile import chits, outcomes, tokens
from bot.systems.tactile.sheet import within
from bot.systems.tactile.state import (
    ASKED,
    THREATENED,
    Character,
    Request,
    TactileFight,
    TactileMove,
    TactileScene,
    Throw,
    require_player,
)
from bot.systems.tactile.terms import MAX_DICE, Difficulty, Terms, terms_of
from bot.text import plural

MOST_SPEND_BUTTONS = 5


class Roll(TactileMove):
    kind = "roll"
    answers = (ASKED, THREATENED, TURN)
    anytime = True
    outside = Outside.ASIDE

    dice: int | None = None
    difficulty: Difficulty | None = None
    needed: int | None = None
    tokens: int = 0
    target: str | None = None

    def guests(self) -> list[str]:
        return [] if self.target is None else [self.target]

    def perform(self, scene: TactileScene, actor: Character) -> None:
        require_player(actor)
        if scene.prompt is not None and scene.prompt.kind != TURN:
            request = _take_request(scene, actor)
            self._require_agreement(request)
        else:
            request = self._own_action(scene, actor)
        if self.target is not None:
            _aim(scene, actor, request, scene.guests[0])
        request.terms.require_possible()
        _require_tokens(actor, request.terms, self.tokens)
        _throw(scene, actor, request, self.tokens)

    def _own_action(self, scene: TactileScene, actor: Character) -> Request:
        if scene.prompt is None and not scene.fight.aside:
            raise Refusal(
                f"It is not {actor}'s turn: the referee says who acts. "
                f"{scene.fight.waiting_sentence()} `/orders queue` leaves a move for when it comes."
            )
        if self.dice is None or self.difficulty is None:
            raise Refusal(
                "The referee has asked for no roll, so give `dice` and `difficulty`, "
                "as in `/tactile roll dice:3 difficulty:hard`."
            )
        scene.state.end_turn(actor.id)
        terms = terms_of(self.dice, self.difficulty, self.needed)
        return Request(id=scene.state.new_id(), seat=actor.id, terms=terms)

    def _require_agreement(self, request: Request) -> None:
        terms = request.terms
        given = (self.dice, self.difficulty, self.needed)
        asked = (terms.dice, terms.difficulty, terms.needed)
        if any(mine not in (None, theirs) for mine, theirs in zip(given, asked, strict=True)):
            raise Refusal(
                f"This roll is set at {terms}. Leave out `dice`, `difficulty` and `needed`, "
                "or press **Roll**."
            )


class Decline(TactileMove):
    kind = "decline"
    answers = (ASKED, THREATENED)

    def perform(self, scene: TactileScene, actor: Character) -> None:
        request = _take_request(scene, actor)
        if not request.defence:
            scene.tell("declined", f"{actor} does not attempt it.")
            return
        why = "" if request.terms.possible else f": {request.terms.hopeless()}"
        scene.tell("declined", f"🛡️ {actor} makes no defence{why}.")
        chits.close_old_losses(scene, actor)
        outcomes.pay_for_failure(scene, actor, request)


def _aim(scene: TactileScene, actor: Character, request: Request, target: Character) -> None:
    if not request.is_plain_action:
        raise Refusal("The roll that is asked for is no attack. Leave out `target`.")
    if request.target is not None and request.target != target.id:
        named = scene.fight.seat(request.target)
        raise Refusal(f"The referee set this roll against {named}. Leave out `target`.")
    request.target = attacked(scene, actor, target)


def attacked(scene: TactileScene, attacker: Character, target: Character) -> int:
    if target.id == attacker.id:
        raise Refusal(f"{attacker} cannot be their own target. Name another, or leave it out.")
    if target.sheet.dead:
        raise Refusal(f"{target} is already dead. Name another `target`, or leave it out.")
    if scene.fight.aside and target.sheet.chits == 1:
        raise Refusal(
            f"That could kill {target}, so their allies and the referee must have a say. "
            "Open a scene with `/encounter start`."
        )
    return target.id


def _take_request(scene: TactileScene, actor: Character) -> Request:
    if _is_untouchable(scene.fight, actor):
        raise Refusal(f"Outside a scene, only {actor}'s own player answers for them.")
    request = scene.state.first_request(actor.id)
    assert request is not None
    scene.state.requests.remove(request)
    return request


def _require_tokens(actor: Character, terms: Terms, count: int) -> None:
    within(count, "tokens", 0, MAX_DICE)
    if count > actor.sheet.tokens:
        raise Refusal(
            f"{actor} cannot spend {plural(count, 'token')}: {actor.sheet.token_pool()}. "
            "Tokens come back when the referee starts a session."
        )
    if count > terms.dice:
        raise Refusal(f"A token replaces a die and never adds one: spend at most {terms.dice}.")


def _throw(scene: TactileScene, actor: Character, request: Request, spent: int) -> None:
    fight, state = scene.fight, scene.state
    state.idle = False
    if request.is_plain_action:
        state.last_actions[actor.id] = Request(terms=request.terms, target=request.target)
    chits.close_old_losses(scene, actor)
    tokens.spend(fight, actor, spent)
    throw = Throw(request=request, faces=request.terms.throw(scene.dice, spent), tokens=spent)
    verb = f"🛡️ {actor} defends" if request.defence else f"🎲 {actor} rolls"
    lines = [f"{verb}{outcomes.purpose(fight, request)}: {request.terms}"]
    lines += outcomes.shown_dice(throw)
    if spent:
        lines.append(actor.sheet.shown_tokens())
    if spent and tokens.referee_spoils(fight):
        lines.append(tokens.shown_pool(fight))
    scene.tell("roll", "\n".join(lines))
    if tokens.can_spoil(fight, throw):
        state.throws.append(throw)
    else:
        outcomes.conclude(scene, throw)


def asks(fight: TactileFight) -> list[Ask]:
    """Each character answers their requests one at a time, oldest first."""
    state = fight.state
    ready = [seat for seat in fight.seats if not state.is_unsettled(seat.id)]
    owed = [(seat, state.first_request(seat.id)) for seat in ready]
    return [_ask(fight, seat, request) for seat, request in owed if request is not None]


def _ask(fight: TactileFight, seat: Character, request: Request) -> Ask:
    choices = _rolling_choices(seat, request.terms) if request.terms.possible else []
    choices.append(Decline().offer("No defence" if request.defence else "Decline"))
    verb = "defend" if request.defence else "roll"
    chance = f"{percent(request.terms.chance())} chance"
    return Ask(
        kind=THREATENED if request.defence else ASKED,
        seat=seat.id,
        text=f"{verb}{outcomes.purpose(fight, request)}: {request.terms} ({chance})",
        choices=choices,
        default=None if _must_wait(fight, seat, request) else choices[0],
        key=str(request.id),
    )


def _must_wait(fight: TactileFight, seat: Character, request: Request) -> bool:
    """No timer kills: not someone whom no ally could save, nor a rescuer and so their ally too."""
    fatal = chits.is_beyond_help(fight, seat) or chits.holds_a_life(fight, seat)
    return _is_untouchable(fight, seat) or (request.defence and fatal)


def _is_untouchable(fight: TactileFight, seat: Character) -> bool:
    """Outside a scene no failure reaches a sheet until its player answers, so nothing is rolled."""
    return fight.aside and seat.guest


def _rolling_choices(seat: Character, terms: Terms) -> list[Choice]:
    held = seat.sheet.tokens
    spends = range(1, min(held, terms.dice, MOST_SPEND_BUTTONS) + 1)
    spending = [Roll(tokens=count).offer(f"Spend {count}", left=held - count) for count in spends]
    return [Roll().offer("Roll"), *spending]


def chances(terms: Terms, most_tokens: int) -> str:
    """The bare chance, and what each token that could matter makes of it."""
    useful = range(1, min(most_tokens, terms.needed, terms.dice, MOST_SPEND_BUTTONS) + 1)
    bought = [f"{percent(terms.chance(n))} with {plural(n, 'token')}" for n in useful]
    return " · ".join([f"Chance {percent(terms.chance())}", *bought])
