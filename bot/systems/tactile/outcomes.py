"""Dice on the table: showing them, the referee's chance to spoil them, and what follows."""

from collections import Counter

from bot.engine import Ask
from bot.errors import Refusal
from bot.systems.tactile import chits, possessions, things, tokens
from bot.systems.tactile.state import (
    SPOIL,
    Character,
    Request,
    TactileFight,
    TactileRuling,
    TactileScene,
    Throw,
)
from bot.systems.tactile.terms import SPOILED_FACE
from bot.text import bold, escape, plural


class Spoil(TactileRuling):
    kind = "spoil"
    answers = (SPOIL,)
    anytime = False

    def perform(self, scene: TactileScene) -> None:
        fight, throw = scene.fight, scene.state.throws.pop(0)
        if not tokens.can_spoil(fight, throw):
            raise Refusal("Your tokens have gone since this was asked. Press **Let it stand**.")
        player, price = fight.seat(throw.request.seat), tokens.price_to_spoil(throw)
        tokens.use_against(fight, player, price)
        hits = [place for place, face in enumerate(throw.faces) if throw.request.terms.is_hit(face)]
        for place in hits[-price:]:
            throw.faces[place] = SPOILED_FACE
        turned = "a die into a 1" if price == 1 else f"{price} dice into 1s"
        lines = [f"😈 The referee spoils {player}'s roll, turning {turned}.", *shown_dice(throw)]
        lines.append(tokens.shown_pool(fight))
        if tokens.mode(fight) == tokens.NARRATIVE:
            lines.append(f"{player} gets {plural(price, 'token')}: {player.sheet.shown_tokens()}")
        scene.tell("spoiled", "\n".join(lines))
        conclude(scene, throw)


class LetItStand(TactileRuling):
    kind = "let it stand"
    answers = (SPOIL,)
    anytime = False

    def perform(self, scene: TactileScene) -> None:
        scene.tell("stands", "The referee lets the roll stand.")
        conclude(scene, scene.state.throws.pop(0))


def shown_dice(throw: Throw) -> list[str]:
    terms, rolled = throw.request.terms, len(throw.faces) - throw.tokens
    pieces, numbers = [], []
    for place, face in enumerate(throw.faces):
        is_token = place >= rolled and face != SPOILED_FACE
        pieces.append(things.TOKEN if is_token else things.die(face))
        number = f"**{face}**" if terms.is_hit(face) else str(face)
        numbers.append(f"{number} (token)" if is_token else number)
    return [
        f"{' '.join(pieces)} → {', '.join(numbers)}",
        f"{plural(terms.hits(throw.faces), 'hit')}, {terms.needed} needed",
    ]


def purpose(fight: TactileFight, request: Request) -> str:
    """What the roll is for, as words to follow a verb."""
    if request.target is not None:
        return f" to attack {fight.seat(request.target)}"
    if request.gain and request.give:
        return f" to trade {possessions.spelt(request.give)} for {possessions.spelt(request.gain)}"
    if request.gain:
        return f" to get {possessions.spelt(request.gain)}"
    if request.give:
        return f" to trade away {possessions.spelt(request.give)}"
    return f" against {bold(request.against)}" if request.against else ""


def conclude(scene: TactileScene, throw: Throw) -> None:
    request = throw.request
    seat = scene.fight.seat(request.seat)
    if request.terms.hits(throw.faces) < request.terms.needed:
        scene.tell("failure", f"❌ **Failure**: {seat}{_outcome(request, 'fails')}.")
        pay_for_failure(scene, seat, request)
        return
    scene.tell("success", f"✅ **Success**: {seat}{_outcome(request, 'succeeds')}.")
    if request.target is not None:
        _land_attack(scene, seat, request, scene.fight.seat(request.target))
    if Counter(request.give) <= Counter(seat.sheet.condition.possessions):
        possessions.lose(scene, seat, request.give)
        possessions.gain(scene, seat, request.gain)
    else:
        scene.tell("item", f"🎒 No deal: {seat} no longer has {possessions.spelt(request.give)}.")


def _outcome(request: Request, verb: str) -> str:
    if request.defence:
        return f"'s defence {verb}"
    return f"'s attack {verb}" if request.target is not None else f" {verb}"


def pay_for_failure(scene: TactileScene, seat: Character, request: Request) -> None:
    if request.cost:
        scene.tell("cost", f"The cost: {escape(request.cost)}")
    elif request.defence:
        chits.lose_chit(scene, seat)


def _land_attack(scene: TactileScene, by: Character, attack: Request, target: Character) -> None:
    if target.npc:
        chits.lose_chit(scene, target)
        return
    state = scene.state
    state.requests.append(
        Request(
            id=state.new_id(), seat=target.id, terms=attack.terms, defence=True, against=by.name
        )
    )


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
