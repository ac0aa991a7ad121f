"""The one way a fight changes: store the new state, log the step, and prepare its post."""

from collections.abc import Collection, Sequence

from bot.engine.actions import Action
from bot.engine.events import Audience
from bot.engine.fight import AnyFight, AnySeat, Phase
from bot.engine.scene import AnyScene
from bot.services.encounter.log_entry import Entry
from bot.services.encounter.model import Encounter
from bot.services.encounter.write_back import follow
from bot.services.reply import Reply
from bot.services.rolls import history as roll_history
from bot.services.views import turn_card
from bot.storage import campaigns, encounters, log
from bot.storage.campaigns import TableState
from bot.storage.log import LogRow

POSTING_TIME = 60
"""Seconds that a reply has to get through before the timer posts it instead."""
CANNOT_POST, FORBIDDEN = "unreachable", "forbidden"

_REFUSED = (
    "⚠️ Discord refused a post of mine here, and deadlines wait while it does. I need "
    "**View Channel**, **Send Messages** and, in a private thread, a mention to add me."
)


async def commit(
    encounter: Encounter,
    scene: AnyScene,
    *,
    action: Action | None = None,
    actor: AnySeat | None = None,
    undoable: bool = True,
    write_back: bool = True,
    ping_prompts: Sequence[int] = (),
    ping_seats: Sequence[int | None] = (),
    quiet_seats: Collection[int] = (),
    posted_by_caller: bool = True,
) -> Reply:
    """The Reply is for the encounter's channel. From anywhere else, the timer posts it."""
    call, row = encounter.call, encounter.row
    before, after = encounter.fight, scene.result()
    public = any(event.audience is Audience.EVERYONE for event in scene.events)
    undoable = undoable and not after.aside and (action is not None or (public and row.id > 0))
    if undoable:
        after.undo_votes = []
    encounter.fight = after
    entry = Entry(
        events=scene.events,
        action=action.stored() if action else None,
        seat=actor.id if actor else None,
        drawn=scene.dice.drawn,
        ping_prompts=[*ping_prompts, *_newly_awaited(before, after, quiet_seats)],
        ping_seats=list(ping_seats),
        changed_table=after.table if after.table != before.table else None,
    )
    await _store_table(encounter)
    if after.aside:
        await roll_history.record_aside(encounter, entry)
    moved = _outline(before) != _outline(after)
    board = moved or after.phase is Phase.LOBBY
    if after.aside and not row.id and not after.prompts:
        return _reply(encounter, [entry], [], board)

    starts = not after.aside and (not row.id or (after.begun and not before.begun))
    snapshot = before.model_dump_json() if undoable else None
    await _store_state(encounter)
    await follow(encounter, before, scene.departed, write_back=write_back)
    direct = posted_by_caller and encounter.is_here and call.caller.user_id is not None
    post_after = (call.now + POSTING_TIME if direct else call.now) if public or moved else None
    missed = await _take_missed(encounter) if direct and post_after and row.trouble else []
    logged = LogRow(row.version, call.caller.user_id, call.now, entry.model_dump_json())
    logged.post_after = post_after
    await log.append(call.tx, row, logged, snapshot)
    if not direct:
        call.wake(post_after)
    if post_after is None:
        return turn_card.secrets(encounter, entry) or Reply("Done.", private=True)
    versions = [earlier.version for earlier in missed] + [row.version]
    reply = _reply(encounter, [*map(Entry.of, missed), entry], versions, board)
    if direct and row.trouble:
        await name_trouble(encounter, reply)
    elif direct and starts:
        reply.text = call.with_warning(reply.text)
    return reply


async def name_trouble(encounter: Encounter, reply: Reply) -> None:
    """A reply to a command gets through without permissions, so it carries the complaint, once."""
    call, row = encounter.call, encounter.row
    warning = call.caller.hindrance or (None if row.trouble == CANNOT_POST else _REFUSED)
    if warning and warning not in row.troubles_named:
        row.troubles_named.append(warning)
        reply.text += f"\n{warning}"
    await restart_clocks(encounter, await log.unposted(call.tx, row))
    row.trouble = None
    values = {"trouble": None, "troubles_named": row.troubles_named}
    await encounters.note(call.tx, row.guild_id, row.id, **values)


async def restart_clocks(encounter: Encounter, unposted: list[LogRow]) -> None:
    """Nobody runs out of time on a prompt, or after a reminder, that they were never told of."""
    call, row, clocks = encounter.call, encounter.row, encounter.clocks
    before = clocks.model_dump_json()
    clocks.restart((id for each in unposted for id in Entry.of(each).ping_prompts), call.now)
    if clocks.model_dump_json() != before:
        # `next_due` stays: it is now early, and the timer then corrects it.
        await encounters.note(call.tx, row.guild_id, row.id, clocks=clocks.model_dump_json())


async def _take_missed(encounter: Encounter) -> list[LogRow]:
    call, row = encounter.call, encounter.row
    missed = await log.unposted(call.tx, row)
    versions = [earlier.version for earlier in missed]
    await log.schedule_post(call.tx, row.guild_id, row.id, versions, call.now + POSTING_TIME)
    await restart_clocks(encounter, missed)
    return missed


def _reply(encounter: Encounter, entries: list[Entry], versions: list[int], board: bool) -> Reply:
    reply = turn_card.announcement(encounter, entries, versions, board=board)
    reply.whisper = turn_card.secrets(encounter, entries[-1])
    if reply.whisper and not (reply.text or reply.closing or versions):
        return reply.whisper
    return reply


def _outline(fight: AnyFight) -> object:
    return fight.phase, [seat.id for seat in fight.seats], [prompt.id for prompt in fight.prompts]


def _newly_awaited(before: AnyFight, after: AnyFight, quiet_seats: Collection[int]) -> list[int]:
    known = set() if before.phase is Phase.PAUSED else {prompt.id for prompt in before.awaited()}
    fresh = [prompt for prompt in after.awaited() if prompt.id not in known]
    return [prompt.id for prompt in fresh if prompt.seat not in quiet_seats]


async def _store_state(encounter: Encounter) -> None:
    call, row, fight = encounter.call, encounter.row, encounter.fight
    encounter.clocks.follow(encounter)
    row.state = fight.model_dump_json()
    row.live = not fight.aside and fight.phase is not Phase.ENDED
    row.awaiting = bool(fight.prompts)
    row.clocks, row.next_due = encounter.clocks.model_dump_json(), encounter.clocks.next_due()
    await encounters.save(call.tx, row)
    call.wake(row.next_due)


async def _store_table(encounter: Encounter) -> None:
    call, fight = encounter.call, encounter.fight
    if encounter.table is None:
        return
    table = TableState(dict(fight.table), [order.model_dump() for order in fight.gm_orders])
    if table != encounter.table:
        name = encounter.system.name
        await campaigns.save_table_state(call.tx, call.guild_id, encounter.scope, name, table)
        encounter.table = table
