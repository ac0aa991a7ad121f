"""Reading what players leave behind: standing orders and queued moves."""

from bot.engine import flow
from bot.engine.automatic import fallen_targets, pin_orders, read_move
from bot.engine.closing import closing_in
from bot.engine.fight import AnySeat, Phase
from bot.engine.performing import seat_guests
from bot.engine.prompts import TURN, OrderKind, QueuedMove, StandingOrder
from bot.engine.scene import AnyScene
from bot.engine.situation import TACTIC_ORDER
from bot.engine.system import AnySystem
from bot.errors import Refusal
from bot.text import MAX_NOTE, clean_name, escape, find

MAX_ANSWERS = 5
EVERY_TURN = OrderKind(TURN, (), "A move to make on every turn, while it is legal")


def order_kinds(system: AnySystem) -> list[OrderKind]:
    return [*system.order_kinds, EVERY_TURN]


def find_kind(system: AnySystem, when: str) -> OrderKind:
    if when == TACTIC_ORDER.when:
        system.require_attacks()
    return find(when, order_kinds(system), f"{system.title} prompt", lambda kind: kind.when)


def read_order(kind: OrderKind, do: str, keep: int | None) -> StandingOrder:
    """`do` may list fallbacks with commas: `parry, take it`."""
    if keep is not None and not kind.reserve:
        raise Refusal(f"An order for `{kind.when}` has no reserve. Leave out `keep`.")
    answers = [part.strip() for part in clean_name(do, "order", 200).split(",") if part.strip()]
    if not 1 <= len(answers) <= MAX_ANSWERS:
        raise Refusal(f"An order lists from 1 to {MAX_ANSWERS} answers, with commas between.")
    if kind.answers:
        answers = [find(answer, kind.answers, "answer") for answer in answers]
    return StandingOrder(when=kind.when, answers=answers, keep=keep)


def with_order(orders: list[StandingOrder], order: StandingOrder) -> list[StandingOrder]:
    return [*(other for other in orders if other.when != order.when), order]


def give(scene: AnyScene, seat: AnySeat, order: StandingOrder) -> None:
    """Names in a new turn order mean the seats that bear them now."""
    seat.orders = with_order(seat.orders, order)
    if order.when == TURN:
        seat.pinned_orders = {}
        pin_orders(scene.system, scene.fight, seat, {each.id for each in scene.fight.seats})


def describe(system: AnySystem, order: StandingOrder) -> str:
    text = f"`{order.when}`: {', or else '.join(map(escape, order.answers))}"
    if order.keep is not None:
        text += f", keeping {order.keep} {find_kind(system, order.when).reserve}"
    return text


def queue(scene: AnyScene, seat: AnySeat, text: str, say: str | None = None) -> None:
    """If the turn is already here, the move is played at once and a refusal reaches its owner."""
    text = clean_name(text, "move", 200)
    move = read_move(scene.system, scene.fight, seat, text).pinned(scene.fight)
    if scene.fight.phase is Phase.RUNNING and scene.fight.prompt_for(seat.id, [TURN]):
        seat_guests(scene, move)
        flow.act(scene, closing_in(scene, seat, move, persists=True), seat, say=say)
        return
    words = None if say is None else clean_name(say, "narration", MAX_NOTE)
    fallen = fallen_targets(scene, seat, move)
    seat.queued = QueuedMove(text=text, action=move.stored(), say=words, fallen=fallen)
    seat.queue_edits += 1
    scene.fight.rewind = None  # Going back would lose the move.
