"""Answers given with nobody there: queued moves, standing orders and defaults."""

from contextlib import suppress
from typing import Any

from bot.engine.actions import AnyAction, Move
from bot.engine.checkpoint import Checkpoint
from bot.engine.closing import CloseIn, closing_in, require_a_way
from bot.engine.events import Audience
from bot.engine.fight import AnyFight, AnySeat, Phase
from bot.engine.legal import why_not
from bot.engine.moving import read_goal
from bot.engine.performing import perform, seat_guests, take
from bot.engine.prompts import NEXT, TURN, Prompt, StandingOrder
from bot.engine.reporting import secret
from bot.engine.scene import AnyScene
from bot.engine.system import AnySystem
from bot.engine.tactics import play_tactic, tactic_of, was_refused
from bot.errors import Refusal
from bot.text import escape, fold


def take_default(scene: AnyScene, prompt: Prompt, line: str, unattended: bool) -> None:
    assert prompt.default is not None
    scene.timed_out = True
    scene.report("default", line, who=scene.fight.who(prompt), choice=escape(prompt.default.label))
    take(scene, prompt, prompt.default)
    if unattended and prompt.kind == TURN:
        _note_unattended(scene, prompt)
        fight = scene.fight
        standing = {seat.id for seat in fight.seats if not scene.system.is_out(fight, seat)}
        if standing <= set(fight.unattended):
            fight.phase = Phase.PAUSED
            scene.report(
                "paused",
                "⏸️ A whole round went by with nobody here, so the encounter is paused. "
                "**Resume** goes on.",
            )


def _note_unattended(scene: AnyScene, prompt: Prompt) -> None:
    if prompt.seat is not None and prompt.seat not in scene.fight.unattended:
        scene.fight.unattended.append(prompt.seat)


def is_left_ahead(scene: AnyScene, prompt: Prompt) -> bool:
    """Whether anything might answer it. Most prompts simply wait for a person."""
    if prompt.seat is None or prompt.seat in scene.away:
        return True
    seat = scene.fight.seat(prompt.seat)
    return bool(seat.orders or seat.queued or seat.focus or tactic_of(scene.fight, seat))


def play_automatically(scene: AnyScene, prompt: Prompt) -> bool:
    """A seat's own orders come first, then its tactic, then an absent player's default."""
    if prompt.kind == TURN:
        ordered = _play_queued_move(scene, prompt) or _play_turn_order(scene, prompt)
    else:
        ordered = _play_standing_order(scene, prompt)
    if not ordered:
        if play_tactic(scene, prompt):
            scene.budget.tactics += 1
            return True
        if prompt.seat not in scene.away or prompt.default is None or prompt.optional:
            return False
        take_default(scene, prompt, "💤 Away, so the default for {who}: {choice}.", unattended=True)
    scene.budget.played += 1
    return True


def _order_for(scene: AnyScene, prompt: Prompt) -> StandingOrder | None:
    fight = scene.fight
    orders = fight.gm_orders if prompt.seat is None else fight.seat(prompt.seat).orders
    order = next((order for order in orders if order.when in (prompt.kind, prompt.order)), None)
    return None if order is None or was_refused(scene, prompt.seat) else order


def _play_standing_order(scene: AnyScene, prompt: Prompt) -> bool:
    order = _order_for(scene, prompt)
    if order is None or (prompt.kind == NEXT and prompt.optional):
        return False
    line = "📜 Standing order of {who}" + ("." if prompt.secret else ": {answer}.")
    for wanted in order.answers:
        for choice in prompt.choices:
            affordable = order.keep is None or choice.left is None or choice.left >= order.keep
            if affordable and fold(choice.order or choice.label) == fold(wanted):
                action, answer = scene.system.action(choice.action), choice.label
                if _attempt(scene, prompt, action, line, None if prompt.secret else answer) is None:
                    return True
    return False


def _play_turn_order(scene: AnyScene, prompt: Prompt) -> bool:
    order = _order_for(scene, prompt)
    if order is None or prompt.seat is None or scene.fight.decided:
        return False
    for text in order.answers:
        seat = scene.fight.seat(prompt.seat)
        try:
            move = _ordered_move(scene.system, scene.fight, seat, text)
            _require_standing_targets(scene, seat, move, prompt, fallen=[])
            move = closing_in(scene, seat, move, persists=False)
            require_a_way(scene, seat, move)
            reason = _attempt(scene, prompt, move, "📜 Standing order of {who}: {answer}.", text)
        except Refusal as refusal:
            scene.budget.attempts += 1
            reason = refusal
        if reason is None:
            _note_unattended(scene, prompt)
            return True
    line = "📜 {seat}'s order for the turn cannot be followed: {reason}"
    scene.report("order", line, seat=seat, reason=reason).keep_for(Audience.OWNER, seat.id)
    return False


def _play_queued_move(scene: AnyScene, prompt: Prompt) -> bool:
    assert prompt.seat is not None
    seat = scene.fight.seat(prompt.seat)
    queued, seat.queued = seat.queued, None
    if queued is None:
        return False
    try:
        move = scene.system.action(queued.action).pinned(scene.fight, exact=True)
        _require_standing_targets(scene, seat, move, prompt, queued.fallen)
        line = "" if isinstance(move, CloseIn) else "📨 {who} left a queued move."
        move = closing_in(scene, seat, move, persists=True)
        require_a_way(scene, seat, move)
        reason = _attempt(scene, prompt, move, line, say=queued.say)
    except Refusal as refusal:
        reason = refusal
    if reason is not None:
        scene.report(
            "queued",
            "⚠️ {seat}'s queued move cannot be played: {reason}",
            "⚠️ {seat}'s queued move cannot be played. The GM has the reason in `/encounter recap`.",
            seat=seat,
            reason=secret(reason, seat),
        )
    return reason is None


def fallen_targets(scene: AnyScene, seat: AnySeat, move: AnyAction) -> list[int]:
    fight, targets = scene.fight, move.targets()
    aimed = [other for other in fight.seats if other.id in targets and other.side != seat.side]
    return [other.id for other in aimed if scene.system.is_beaten(fight, other)]


def _require_standing_targets(
    scene: AnyScene, seat: AnySeat, move: AnyAction, prompt: Prompt, fallen: list[int]
) -> None:
    """A move left for an opponent who was standing lapses once they fall."""
    if lapsed := [each for each in fallen_targets(scene, seat, move) if each not in fallen]:
        reason = why_not(scene.system, scene.fight, seat, move, prompt)
        raise reason or Refusal(f"{scene.fight.seat(lapsed[0])} is already down.")


def _attempt(
    scene: AnyScene,
    prompt: Prompt,
    action: AnyAction,
    line: str,
    answer: str | None = None,
    say: str | None = None,
) -> Refusal | None:
    """Perform a stored action, or put everything back and say why not."""
    if scene.budget.exhausted:
        return Refusal("One command has set off as much automatic play as it may.")
    checkpoint, by_gm = Checkpoint(scene), scene.by_gm
    scene.budget.attempts += 1
    actor = None if prompt.seat is None else scene.fight.seat(prompt.seat)
    # The move is its owner's, so it gains nothing from whoever set it off.
    scene.by_gm, scene.by_order = actor is None or actor.npc, True
    try:
        scene.report("order", line, who=scene.fight.who(prompt), answer=answer and escape(answer))
        seat_guests(scene, action)
        perform(scene, action, actor, say, prompt)
    except Refusal as refusal:
        checkpoint.restore()
        return refusal
    finally:
        scene.by_gm, scene.by_order = by_gm, False
    return None


def read_move(system: AnySystem, fight: AnyFight, seat: AnySeat, text: str) -> Move[Any, Any]:
    """On a map, every game also takes `move B4`, `move toward Ogre` and `move away from Ogre`."""
    verb, _, where = text.partition(" ")
    if fight.board is not None and fold(verb) in ("move", "go"):
        try:
            return system.walk(fight, seat, read_goal(fight, where))
        except Refusal:
            with suppress(Refusal):
                return system.read_move(fight, seat, text)
            raise
    move: Move[Any, Any] = system.read_move(fight, seat, text)
    return move


def _ordered_move(system: AnySystem, fight: AnyFight, seat: AnySeat, text: str) -> AnyAction:
    """One answer of a turn order. Its names are read once a fight, and then stand for seats."""
    if text in seat.pinned_orders:
        return system.action(seat.pinned_orders[text])
    move = read_move(system, fight, seat, text).pinned(fight)
    if move.targets():
        seat.pinned_orders[text] = move.stored()
    return move


def pin_orders(system: AnySystem, fight: AnyFight, seat: AnySeat, targets: set[int]) -> None:
    """Pin the answers of its turn order that now mean one of those seats."""
    for text in (text for order in seat.orders if order.when == TURN for text in order.answers):
        with suppress(Refusal):
            move = read_move(system, fight, seat, text).pinned(fight)
            if move.targets() & targets:
                seat.pinned_orders.setdefault(text, move.stored())


def pin_waiting_moves(system: AnySystem, fight: AnyFight, targets: set[int]) -> None:
    """Call it before those seats go or are renamed: sheets' orders, and old queues, hold names."""
    for seat in fight.seats:
        pin_orders(system, fight, seat, targets)
        if seat.queued is not None:
            with suppress(Refusal):
                move = system.action(seat.queued.action)
                seat.queued.action = move.pinned(fight, exact=True).stored()


def follow_namesake(system: AnySystem, fight: AnyFight, newcomer: AnySeat) -> None:
    """An order whose target has left goes on against a newcomer whom it names in full."""
    seated = {seat.id for seat in fight.seats}
    for seat in fight.seats:
        for text, stored in list(seat.pinned_orders.items()):
            if fold(newcomer.name) in fold(text) and system.action(stored).targets() - seated:
                del seat.pinned_orders[text]
                pin_orders(system, fight, seat, {newcomer.id})
                seat.pinned_orders.setdefault(text, stored)
