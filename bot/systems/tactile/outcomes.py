"""Dice on the table: showing them, the referee's chance to spoil them, and what follows."""

from bot.engine import Ask, checks
from bot.engine.options import APPROVALS
from bot.errors import Refusal
from bot.systems.tactile import chits, possessions, tokens
from bot.systems.tactile.actions import TactileRuling
from bot.systems.tactile.pieces import DIE_FACES, TOKEN
from bot.systems.tactile.possessions import listed
from bot.systems.tactile.state import Request, TactileFight, TactileScene, TactileSeat, Throw
from bot.systems.tactile.terms import SPOILED_FACE
from bot.text import escape, plural

SPOIL = "spoil"


class Spoil(TactileRuling):
    kind = "spoil"
    answers = (SPOIL,)
    anytime = False

    def check(self, scene: TactileScene) -> None:
        if not tokens.can_spoil(scene.fight, scene.state.throws[0]):
            raise Refusal("Your tokens have gone since this was asked. Press **Let it stand**.")

    def perform(self, scene: TactileScene) -> None:
        fight, throw = scene.fight, scene.state.throws.pop(0)
        seat, price = fight.seat(throw.request.seat), tokens.price_to_spoil(throw)
        fight.table[tokens.POOL] -= price
        hits = [place for place, face in enumerate(throw.faces) if throw.request.terms.is_hit(face)]
        for place in hits[-price:]:
            throw.faces[place] = SPOILED_FACE
        line = "😈 The referee spoils {seat}'s roll, turning "
        line += "a die into a 1." if price == 1 else "{price} dice into 1s."
        line += "\n-# {working}\n-# {referee_pool}"
        if tokens.mode(fight) == tokens.NARRATIVE:
            seat.sheet.tokens += price
            line += "\n{seat} gets {price} " + ("token" if price == 1 else "tokens") + ": {tokens}"
        scene.report("spoiled", line, price=price, **throw_facts(fight, throw))
        conclude(scene, throw)


class LetItStand(TactileRuling):
    kind = "let it stand"
    answers = (SPOIL,)
    anytime = False

    def perform(self, scene: TactileScene) -> None:
        scene.report("stands", "The referee lets the roll stand.")
        conclude(scene, scene.state.throws.pop(0))


def throw_facts(fight: TactileFight, throw: Throw) -> dict[str, object]:
    seat, terms = fight.seat(throw.request.seat), throw.request.terms
    rolled, hits = len(throw.faces) - throw.tokens, terms.hits(throw.faces)
    pieces, numbers = [], []
    for place, face in enumerate(throw.faces):
        is_token = place >= rolled and face != SPOILED_FACE
        pieces.append(TOKEN if is_token else DIE_FACES[face - 1])
        number = f"**{face}**" if terms.is_hit(face) else str(face)
        numbers.append(f"{number} (token)" if is_token else number)
    count = f"{plural(hits, 'hit')}, {terms.needed} needed"
    return tokens.pool_facts(fight) | {
        "seat": seat,
        "faces": throw.faces[:rolled],
        "spent": throw.tokens,
        "hits": hits,
        "working": f"{' '.join(pieces)} → {', '.join(numbers)} · {count}",
        "tokens": seat.sheet.drawn_tokens(),
    }


def request_facts(fight: TactileFight, request: Request) -> dict[str, object]:
    return dict(request.terms) | {
        "terms": str(request.terms),
        "defence": request.defence,
        "purpose": purpose(fight, request),
        "target": request.target and fight.seat(request.target),
        "against": _attacker(fight, request),
    }


def _attacker(fight: TactileFight, request: Request) -> TactileSeat | None:
    return next((seat for seat in fight.seats if request.against in (seat.id, seat.name)), None)


def purpose(fight: TactileFight, request: Request) -> str:
    """What the roll is for, as words to follow a verb."""
    if request.target is not None:
        return f" to attack {fight.seat(request.target)}"
    if request.gain and request.give:
        return f" to trade {listed(request.give)} for {listed(request.gain)}"
    if request.gain:
        return f" to get {listed(request.gain)}"
    if request.give:
        return f" to trade away {listed(request.give)}"
    attacker = _attacker(fight, request)
    return f" against {attacker}" if attacker else ""


def conclude(scene: TactileScene, throw: Throw) -> None:
    state, request = scene.state, throw.request
    seat, terms = scene.fight.seat(request.seat), request.terms
    target = None if request.target is None else scene.fight.seat(request.target)
    whose = "{seat}'s defence" if request.defence else "{seat}'s attack" if target else "{seat}"
    facts = {"seat": seat, "target": target, "defence": request.defence}
    hits = terms.hits(throw.faces)
    checks.record(scene, request.id, 1 if hits >= terms.needed else -1, hits)
    if hits < terms.needed:
        scene.report("failure", "❌ **Failure**: " + whose + " fails.", **facts)
        pay_for_failure(scene, seat, request)
        return
    scene.report("success", "✅ **Success**: " + whose + " succeeds.", **facts)
    if target and target.npc:
        chits.lose_chit(scene, target)
    elif target:
        unset = bool(scene.option(APPROVALS.name)) and not scene.fight.aside
        owed = Request(seat=target.id, terms=terms, defence=True, against=seat.id, unset=unset)
        owed.id = state.new_id()
        state.requests.append(owed)
    if possessions.owns(seat, request.give):
        possessions.lose(scene, seat, request.give)
        possessions.gain(scene, seat, request.gain)
    else:
        line = "🎒 No deal: {seat} no longer has {missing}."
        scene.report("item", line, seat=seat, missing=listed(request.give))


def pay_for_failure(scene: TactileScene, seat: TactileSeat, request: Request) -> None:
    if request.cost:
        scene.report("cost", "The cost: {cost}", seat=seat, cost=escape(request.cost))
    elif request.defence:
        chits.lose_chit(scene, seat)


def settle_throws(scene: TactileScene) -> None:
    """A throw stands as soon as the referee cannot afford to spoil it."""
    state = scene.state
    while safe := [throw for throw in state.throws if not tokens.can_spoil(scene.fight, throw)]:
        state.throws.remove(safe[0])
        conclude(scene, safe[0])


def asks(fight: TactileFight) -> list[Ask]:
    """One throw at a time, since what the referee pays for one decides if the next is in reach."""
    if not fight.state.throws:
        return []
    throw, *behind = fight.state.throws
    price, held = tokens.price_to_spoil(throw), tokens.referee_tokens(fight)
    roll = f"{fight.seat(throw.request.seat)}'s {'defence' if throw.request.defence else 'roll'}"
    more = f" ({len(behind)} more to judge)" if behind else ""
    stand = LetItStand().offer("Let it stand")
    ask = Ask(
        kind=SPOIL,
        seat=None,
        text=f"spoil {roll} for {price} of your {plural(held, 'token')}?{more}",
        choices=[Spoil().offer("Spoil", left=held - price), stand],
        default=stand,
        key=str(throw.request.id),
    )
    return [ask]
