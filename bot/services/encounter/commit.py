"""The one way a fight changes: store the new state, and log the step."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from bot.engine import Action, AnySeat, Phase, Viewer
from bot.engine.events import PUBLIC, Audience
from bot.engine.moving import MOVED
from bot.engine.reporting import make_event
from bot.engine.summing_up import SUMMED_UP
from bot.services.encounter import invitations, missed_posts, trades, write_back
from bot.services.encounter.log_entry import PILOTING, Entry, read
from bot.services.encounter.model import Encounter, Outline
from bot.storage import campaigns, encounters, log, rolls, story
from bot.storage.campaigns import TableState
from bot.storage.log import LogRow


@dataclass
class Step:
    """What a commit did. `views.turn_card` renders it."""

    encounter: Encounter
    entry: Entry
    moved_on: bool
    """The phase, the seats or the prompts changed."""
    public: bool
    """There is something to post."""
    versions: list[int] = field(default_factory=list)
    """The log rows that its post announces."""
    missed: list[LogRow] = field(default_factory=list)
    """Earlier rows whose own post never got through."""
    warning: str | None = None


async def commit(
    encounter: Encounter,
    *,
    action: Action | None = None,
    actor: AnySeat | None = None,
    undoable: bool = True,
    keep_outcome: bool = True,
    ping_prompts: Sequence[int] = (),
    ping_seats: Sequence[int | None] = (),
    quiet_seats: Collection[int] = (),
    posted_by_caller: bool = True,
) -> Step:
    """The caller posts the step if they are in its channel. Otherwise the timer does."""
    await invitations.seat_newcomers(encounter)
    call, row, before, scene = encounter.call, encounter.row, encounter.outline, encounter.scene
    fight = encounter.fight = scene.fight
    if not row.aside:
        row.live = fight.phase is not Phase.ENDED
        await write_back.store_edits(encounter)
        await write_back.follow(encounter, scene.departed, keep_outcome=keep_outcome)
    await trades.store(encounter)
    del encounter.scene
    after = encounter.outline = Outline.of(fight)
    fresh = [p for p in fight.awaited() if p.id not in before.pinged and p.seat not in quiet_seats]
    entry = Entry(
        events=scene.events,
        action=action.stored() if action else None,
        seat=actor.id if actor else None,
        drawn=scene.dice.drawn,
        ping_prompts=[*ping_prompts, *(prompt.id for prompt in fresh)],
        ping_seats=[*ping_seats, *scene.to_ping],
        changed_table=after.table if after.table != before.table else None,
    )
    told = any(event.audience is Audience.EVERYONE for event in scene.events)
    step = Step(encounter, entry, after != before, told or after != before)
    if fight.board and not step.moved_on:
        # A walk leaves the turn open, under buttons that the post has pushed out of sight.
        walkers = {
            seat for e in scene.events if e.kind == MOVED for seat in e.seats.get("seat", ())
        }
        step.moved_on = any(prompt.seat in walkers for prompt in fight.prompts)
    if encounter.uncovered:
        back = "👋 The cover for {seats} ends, since their player is back."
        entry.events = [
            make_event(PILOTING, (back,), {"seats": encounter.uncovered}),
            *scene.events,
        ]
        step.public, encounter.uncovered = True, []
    await _store_table(encounter)
    if row.aside:
        await _record_roll(encounter, entry)
        await _record_summing_up(encounter, entry)
        if not (row.id or fight.prompts or fight.secret):
            return Step(encounter, entry, step.moved_on, public=True)
        undoable = False
    else:
        undoable = undoable and (action is not None or (told and row.id > 0))
        undoable = undoable and not any(made.rebuilt for made in scene.edits)
        if not row.id or (fight.begun and before.phase in (Phase.LOBBY, Phase.ENDED)):
            step.warning = call.caller.posting_warning
    if undoable:
        fight.undo_votes = []
    snapshot = row.state if undoable else None
    await _store_state(encounter)
    direct = posted_by_caller and encounter.is_here and call.caller.user_id is not None
    await _log(step, snapshot, direct)
    return step


async def _log(step: Step, snapshot: str | None, direct: bool) -> None:
    encounter = step.encounter
    call, row = encounter.call, encounter.row
    logged = LogRow(row.version, call.caller.user_id, call.now, step.entry.model_dump_json())
    if step.public:
        logged.post_after = call.now + missed_posts.POSTING_TIME if direct else call.now
        if not direct:
            call.wake(call.now)
        elif row.trouble:
            step.missed, step.warning = await missed_posts.take_over(encounter)
        step.versions = [each.version for each in (*step.missed, logged)]
    await log.append(call.tx, row, logged, snapshot)


async def _store_state(encounter: Encounter) -> None:
    call, row = encounter.call, encounter.row
    encounter.dump()
    encounter.follow_clocks()
    row.awaiting = bool(encounter.fight.prompts)
    row.clocks, row.next_due = encounter.clocks.model_dump_json(), encounter.clocks.next_due()
    await encounters.save(call.tx, row)
    while encounter.unsaved_seats:
        await encounters.save_seat(call.tx, row, encounter.seats[encounter.unsaved_seats.pop()])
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


async def _record_summing_up(aside: Encounter, entry: Entry) -> None:
    """A secret one has no author, who could read it: the caller is whoever rolled last."""
    call, secret = aside.call, aside.fight.secret
    lines = read((e for e in entry.events if e.kind == SUMMED_UP), Viewer(gm=secret))
    if lines and aside.campaign is not None:
        passage = call.new_passage(story.CHECK, "\n".join(lines), system=aside.system.name)
        if secret:
            passage.user_id, passage.readers = None, []
        await story.save(call.tx, passage)


async def _record_roll(aside: Encounter, entry: Entry) -> None:
    """A game's roll outside a fight enters the roll history, in the words that the table read."""
    text = "\n".join(read(entry.events, PUBLIC))
    if text and (entry.drawn or any("faces" in event.data for event in entry.events)):
        roll = aside.call.new_roll(text, rolls.OPEN)
        roll.channel_id, roll.system = aside.row.channel_id, aside.system.name
        await rolls.add(aside.call.tx, roll)
