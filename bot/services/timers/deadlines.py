"""What the timer does for one encounter: remind at half time, then tell the GM, pass or cover."""

from bot.engine import AnyScene, Phase, Prompt, flow
from bot.services.call import Call
from bot.services.encounter import model as fights
from bot.services.encounter.clocks import Clocks, Stage
from bot.services.encounter.commit import commit
from bot.services.encounter.log_entry import PILOTING, REMINDER
from bot.services.encounter.missed_posts import restart_clocks
from bot.services.encounter.model import Encounter
from bot.services.play import asides
from bot.services.timers import cover
from bot.storage import encounters, log
from bot.text import listing

RETRY = 3600
RETRY_IN_OUTAGE = 300


async def tick(call: Call, encounter_id: int, serving_since: int) -> None:
    row = await encounters.by_id(call.tx, call.guild_id, encounter_id)
    if row is None or row.next_due is None or row.next_due > call.now:
        return  # Someone answered, or another process came first.
    if not call.allows(row.system):
        await postpone(call, encounter_id)
        return
    encounter = await fights.load(call, row)
    await asides.catch_up(encounter)
    back = _welcome_back(encounter)
    encounter.follow_clocks()
    await restart_clocks(encounter, await log.unposted(call.tx, row))
    scene = encounter.scene
    scene.timed_out = True
    if scene.fight.phase is Phase.RUNNING and scene.away:
        flow.reconsider(scene, scene.away)
    remind, overdue = _advance_clocks(encounter, serving_since)
    silent = cover.count_misses(encounter, overdue)
    cover.hand_over(encounter, silent, overdue)
    expired = [prompt for prompt in _still_open(scene, overdue) if prompt.default]
    if expired and encounter.clocks.passes:
        flow.time_out(scene, expired)
    cover.pause_if_deserted(scene)
    played = any(event.kind != PILOTING for event in scene.events)
    remind, overdue = _still_open(scene, remind), _still_open(scene, overdue)
    remind = [prompt for prompt in remind if not encounter.is_away(prompt.seat)]
    if back := _still_open(scene, back):
        _remind(scene, "👋 Welcome back. This still waits for {who}.", back)
    if remind:
        _remind(scene, "⏰ Reminder for {who}: half the time is gone.", remind)
    if again := cover.restart_clocks(encounter, overdue):
        overdue = [prompt for prompt in overdue if prompt not in again]
        _remind(scene, "⌛ The deadline has passed for {who}, who gets one more.", again)
    if overdue:
        advice = _gm_options(scene, overdue)
        _remind(scene, "⌛ The deadline has passed for {who}. " + advice, overdue)
    cover.ask_gm(encounter, silent)
    if not scene.events:
        clocks = encounter.clocks
        values = {"clocks": clocks.model_dump_json(), "next_due": clocks.next_due()}
        await encounters.note(call.tx, call.guild_id, row.id, **values)
        return
    await asides.write_back(encounter)
    gm_needed = bool(overdue) or (played and scene.fight.phase is Phase.PAUSED)
    pinged, gm = [prompt.id for prompt in remind + back + again], [None] if gm_needed else []
    await commit(encounter, undoable=played, ping_prompts=pinged, ping_seats=gm)


async def postpone(call: Call, encounter_id: int) -> None:
    """Nobody can answer where the bot cannot play, so the clocks start afresh once it can."""
    row = await encounters.by_id(call.tx, call.guild_id, encounter_id)
    again = call.now + RETRY if row is not None and row.awaiting else None
    await encounters.note(call.tx, call.guild_id, encounter_id, clocks="{}", next_due=again)


async def suspend(call: Call, encounter_id: int) -> None:
    """Nobody can be told now. Whatever falls due meanwhile becomes a reminder, once they can."""
    row = await encounters.by_id(call.tx, call.guild_id, encounter_id)
    if row is None or row.next_due is None or row.next_due > call.now:
        return
    clocks = Clocks.model_validate_json(row.clocks)
    clocks.suspended = True
    again = call.now + (RETRY if row.trouble else RETRY_IN_OUTAGE)
    values = {"clocks": clocks.model_dump_json(), "next_due": again if row.awaiting else None}
    await encounters.note(call.tx, call.guild_id, row.id, **values)


def _welcome_back(encounter: Encounter) -> list[Prompt]:
    """The prompts whose players' absence has just run out. Their clocks start afresh."""
    clocks, now = encounter.clocks, encounter.call.now
    over = {prompt_id for prompt_id, at in clocks.returns.items() if at <= now}
    back = [p for p in encounter.fight.awaited() if p.id in over and not encounter.is_away(p.seat)]
    for prompt in back:
        clocks.prompts.pop(prompt.id, None)
    return back


def _advance_clocks(encounter: Encounter, serving_since: int) -> tuple[list[Prompt], list[Prompt]]:
    """The prompts that have just reached half time, and those that have reached the deadline."""
    clocks, now = encounter.clocks, encounter.call.now
    remind, overdue = [], []
    for prompt in encounter.fight.awaited():
        clock = clocks.prompts.get(prompt.id)
        due = clocks.due(clock) if clock else None
        if clock is None or due is None or due > now:
            continue
        missed = clocks.suspended or due < serving_since
        if clock.stage is Stage.REMINDED and not missed:
            clock.stage = Stage.OVERDUE
            overdue.append(prompt)
            continue
        if missed or clock.since + clocks.allowed <= now:
            clock.since = now - clocks.allowed // 2  # Cut off till now: give half the time again.
        clock.stage = Stage.REMINDED
        remind.append(prompt)
    clocks.suspended = False
    return remind, overdue


def _still_open(scene: AnyScene, prompts: list[Prompt]) -> list[Prompt]:
    if scene.fight.phase is not Phase.RUNNING:
        return []
    ids = {prompt.id for prompt in prompts}
    return [prompt for prompt in scene.fight.awaited() if prompt.id in ids]


def _gm_options(scene: AnyScene, overdue: list[Prompt]) -> str:
    if scene.fight.aside:
        return "It stays open."
    if any(prompt.default for prompt in overdue):
        return "The GM can wait on, or take the default with `/encounter skip`."
    return "There is no fair default, so it keeps waiting."


def _remind(scene: AnyScene, wording: str, prompts: list[Prompt]) -> None:
    who = listing(dict.fromkeys(map(scene.fight.addressee, prompts)))
    seats = [scene.fight.seat(prompt.seat) for prompt in prompts if prompt.seat is not None]
    scene.report(REMINDER, wording, who=who, seats=seats)
