"""`/orders`: answers and moves left ahead. They stay private until they are used."""

from bot.engine import TURN, AnySystem, OrderKind, StandingOrder, Suggestion, flow, orders
from bot.engine.automatic import read_move
from bot.engine.moving import goals_for
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import invitations, roster
from bot.services.encounter import model as fights
from bot.services.encounter.commit import commit
from bot.services.encounter.model import Encounter
from bot.services.encounter.roster import LiveCharacter
from bot.services.play import asides
from bot.services.reply import Reply, private
from bot.services.views.turn_card import render
from bot.storage import characters
from bot.text import candidates, escape

Holder = LiveCharacter | Encounter
"""A character, or an encounter for the orders of its GM."""

QUEUE = "queue"


async def set_order(
    call: Call, when: str, do: str, keep: int | None = None, as_: str | None = None
) -> Reply:
    holder = await _holder(call, when, as_)
    kind = orders.find_kind(holder.system, when)
    if kind.for_gm and isinstance(holder, LiveCharacter):
        raise Refusal(
            f"`{kind.when}` is asked of the GM, so only a GM sets it, without `as`, "
            "where their encounter is."
        )
    order = orders.read_order(kind, do, keep)
    who = holder if isinstance(holder, LiveCharacter) else "the GM"
    text = f"📜 Standing order for {who}: {orders.describe(holder.system, order)}."
    text += "\n-# When it cannot be followed, you are asked as usual."
    if kind.when == TURN and isinstance(holder, LiveCharacter):
        if holder.encounter and holder.seat:
            for move in order.answers:
                read_move(holder.system, holder.encounter.fight, holder.seat, move)
        else:
            text += " Its words are not checked until a fight."
    reply = await _change(call, holder, text, order.when, order)
    await asides.follow_orders(call)
    return reply


async def clear(call: Call, when: str | None = None, as_: str | None = None) -> Reply:
    holder = await _holder(call, when, as_)
    if when is None:
        if isinstance(holder, LiveCharacter) and (table := await _gm_table(call, as_)):
            await _change(call, table, "")
            holder = await _holder(call, when, as_)
        text = f"📜 {holder if isinstance(holder, LiveCharacter) else 'The GM'} has no orders now."
        return await _change(call, holder, text)
    whose = f"\n-# For {holder}" if isinstance(holder, LiveCharacter) else ""
    if when.strip().lower() in (QUEUE, "queued"):
        return await _change(call, holder, f"📨 No move is queued now.{whose}", QUEUE)
    kind = orders.find_kind(holder.system, when).when
    return await _change(call, holder, f"📜 The order for `{kind}` is cleared.{whose}", kind)


async def show(call: Call, as_: str | None = None) -> Reply:
    lines = []
    if who := await roster.speaker(call, as_, as_gm=False):
        lines = [f"📜 Orders of {who}", *_described(who.system, who.orders)]
        if who.seat and who.seat.queued:
            lines.append(f"📨 Queued: {escape(who.seat.queued.text)}")
    if table := await _gm_table(call, as_):
        lines += ["📜 Orders of the GM", *_described(table.system, table.fight.gm_orders)]
    return private("\n".join(lines) or await roster.none_yet(call, None))


async def queue(call: Call, move: str, as_: str | None = None, say: str | None = None) -> Reply:
    who = await roster.speaker(call, as_, as_gm=False, moving=True)
    if not who or not who.seat or not who.encounter or not who.encounter.is_here:
        await fights.here(call)  # Having no encounter is the plainer reason.
        raise Refusal("Only a character of yours that is seated here can queue a move.")
    encounter, scene, seat = who.encounter, who.encounter.scene, who.seat
    await invitations.accept(encounter, seat)
    instead = f" It replaces {escape(seat.queued.text)}." if seat.queued else ""
    orders.queue(scene, seat, move, say)
    reply = render(await commit(encounter, actor=seat))
    if scene.events:
        return reply
    return private(
        f"📨 Queued for {seat}'s next turn: {escape(move)}.{instead}\n"
        "-# If it is not legal by then, you are pinged with the reason."
    )


async def suggest_kinds(call: Call, as_: str | None) -> list[Suggestion]:
    kinds: list[OrderKind] = []
    if who := await roster.speaker(call, as_, as_gm=False):
        kinds = [kind for kind in orders.order_kinds(who.system) if not kind.for_gm]
    if table := await _gm_table(call, as_):
        kinds += _gm_kinds(table.system)
    return [Suggestion(kind.when, kind.help) for kind in kinds]


async def suggest_answers(call: Call, when: str | None, as_: str | None) -> list[Suggestion]:
    holder = await _holder(call, when, as_)
    kind = orders.find_kind(holder.system, when or TURN)
    if kind.when == TURN and isinstance(holder, LiveCharacter) and holder.encounter and holder.seat:
        system, fight, seat = holder.system, holder.encounter.fight, holder.seat
        usual = system.moves_against(fight, seat, system.opponents(fight, seat))
        labels = [move.label for move in [*system.moves(fight, seat), *usual]]
        labels += [f"Move {goal.words(fight)}" for goal in goals_for(fight, seat)]
        return [Suggestion(label) for label in labels]
    return [Suggestion(answer) for answer in kind.answers]


def _described(system: AnySystem, held: list[StandingOrder]) -> list[str]:
    return [f"• {orders.describe(system, order)}" for order in held] or ["None: see `/orders set`."]


def _gm_kinds(system: AnySystem) -> list[OrderKind]:
    return [kind for kind in system.order_kinds if kind.for_gm]


async def _gm_table(call: Call, as_: str | None) -> Encounter | None:
    """Where the caller's orders as GM are kept: this encounter, or the table between fights."""
    if as_ is not None:
        return None
    if here := await fights.here_if_open(call):
        return here if here.viewer.gm and _gm_kinds(here.system) else None
    for system in call.open_systems():
        played = call.campaign is None or call.campaign.system == system.name
        if played and system.keeps_table and _gm_kinds(system):
            table = await asides.open_aside(call, system, None)
            return table if table.powers.gm else None
    return None


async def _holder(call: Call, when: str | None, as_: str | None) -> Holder:
    moving = when is not None and when.strip().lower() in (QUEUE, "queued")
    who = await roster.speaker(call, as_, as_gm=False, moving=moving)
    table = await _gm_table(call, as_)
    if table is not None:
        meant = when and candidates(when, _gm_kinds(table.system), lambda kind: kind.when)
        if meant or (who is None and when is None):
            return table
    if who is None:
        raise Refusal(await roster.none_yet(call, None))
    return who


async def _change(
    call: Call, holder: Holder, text: str, drop: str | None = None, new: StandingOrder | None = None
) -> Reply:
    """`drop` is a kind of prompt, the queue, or None for everything."""

    def changed(held: list[StandingOrder]) -> list[StandingOrder]:
        return [order for order in held if drop not in (None, order.when)] + ([new] if new else [])

    if isinstance(holder, Encounter):
        encounter, scene = holder, holder.scene
        scene.fight.gm_orders = changed(scene.fight.gm_orders)
        flow.reconsider(scene, {None})
    else:
        if holder.character is not None:
            holder.character.orders = [order.model_dump() for order in changed(holder.orders)]
            await characters.save(call.tx, holder.character)
        if holder.encounter is None or holder.seat is None:
            return private(text)
        encounter, scene, seat = holder.encounter, holder.encounter.scene, holder.seat
        await invitations.accept(encounter, seat)
        seat.orders = changed(seat.orders)
        if drop in (None, TURN):
            seat.pinned_orders = {}
        if new is not None:
            orders.give(scene, seat, new)
        if drop in (None, QUEUE):
            seat.queued, seat.queue_edits = None, seat.queue_edits + 1
        flow.reconsider(scene, {seat.id})
    reply = render(await commit(encounter))
    if reply.receipt is None or not encounter.is_here:
        return private(text)
    reply.whisper = private(f"{text}\n{reply.whisper.text}" if reply.whisper else text)
    return reply
