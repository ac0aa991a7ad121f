"""`/privacy delete`: in every server, whatever the gate says."""

from functools import partial

from bot.engine import AnyFight, AnySeat, Phase, flow, lifecycle
from bot.errors import Refusal
from bot.services.call import Call, Caller, Place, Services
from bot.services.encounter import model as fights
from bot.services.encounter.commit import commit
from bot.services.encounter.model import Encounter
from bot.services.play import asides, ending
from bot.services.privacy.redaction import SOMEONE, Redaction, Traces
from bot.services.reply import Button, Reply, private
from bot.storage import characters, encounters, erasure, story
from bot.storage.outages import Outage
from bot.text import bold

ERASE = "erase"
CONFIRM_WITHIN = 15 * 60

_WARNING = """\
⚠️ This erases all that I store about you, **in every server, for good**: your sheets and NPCs, \
macros, rolls, posts, orders, map backgrounds, and your moves and narration in encounter logs.
Your characters leave their fights, and you stop being a GM. `/privacy export` saves a copy first.
NPCs and notes in a campaign's bestiary, and its clocks, are the campaign's and stay.
-# Press the button, or use `/privacy delete confirm:True`."""
_DONE = """\
🗑️ All that I stored about you is erased, in every server.
-# Messages already posted stay on Discord, where a moderator can delete them. \
The host's backups hold your data until they are replaced."""
_NOTHING = "I store nothing about you."
_LEFT = "➖ A combatant leaves, because their player's data was deleted."
_SEVERAL_LEFT = "➖ Combatants leave, because their player's data was deleted."
_NO_GM = "🛡️ The GM's data was deleted. A server manager can run this encounter, or end it."


async def ask(call: Call) -> Reply:
    if not await erasure.guilds_of(call.tx, call.user_id):
        return private(_NOTHING)
    button = Button("Delete my data", ERASE, f"{call.user_id}:{call.now}")
    return Reply(_WARNING, private=True, buttons=[button])


async def press(services: Services, argument: str, caller: Caller) -> Reply:
    user_id, asked_at = map(int, argument.split(":"))
    if user_id != caller.user_id or services.clock() - asked_at > CONFIRM_WITHIN:
        raise Refusal("That button is out of date, and nothing was deleted. Use `/privacy delete`.")
    return await erase(services, caller)


async def erase(services: Services, caller: Caller) -> Reply:
    """In many short transactions, so that no table waits. Asked again, it goes on from there."""
    user_id, read = caller.user_id, services.database.read
    assert user_id is not None
    with services.workers.place_for(user_id):
        if not await read(lambda tx: erasure.guilds_of(tx, user_id)):
            return private(_NOTHING)
        forgotten: set[tuple[int, str]] = set()
        try:
            while True:
                for guild_id, id in await read(lambda tx: erasure.encounters_of(tx, user_id)):
                    await _erase_from(services, guild_id, id, user_id, forgotten)
                if await services.write(caller, _forget_user):
                    services.parsed.clear()  # Earlier states that name them may be among these.
                    return private(_DONE)
        except Outage as outage:
            raise Refusal(f"{outage.cause}, so I did not finish. Ask again in a minute.") from None


async def _forget_user(call: Call) -> bool:
    """False if they have entered another encounter meanwhile."""
    guild_ids = await erasure.guilds_of(call.tx, call.user_id)
    for guild_id in guild_ids:
        await call.tx.lock(guild_id)
    if await erasure.encounters_of(call.tx, call.user_id):
        return False
    names = await erasure.character_names(call.tx, call.user_id)
    await erasure.forget_user(call.tx, call.user_id)
    await story.forget_user(call.tx, guild_ids, call.user_id, SOMEONE)
    for guild_id, name in names:
        await erasure.forget_name(call.tx, guild_id, name, bold(name), SOMEONE)
    return True


async def _erase_from(
    services: Services, guild_id: int, id: int, user_id: int, forgotten: set[tuple[int, str]]
) -> None:
    """The bot acts in its own name, and leaves the posting to the timer, which checks the gate."""
    bot = Caller(Place(guild_id, 0, 0))
    traces = Traces(user_id, set())
    encounter = await services.read(bot, lambda call: _load(call, id, traces))
    redaction = Redaction(encounter.row, traces, _others(encounter.fight, traces))
    while await services.database.write(guild_id, redaction.advance):
        pass
    await services.write(bot, partial(_finish, redaction, forgotten))


async def _load(call: Call, id: int, traces: Traces) -> Encounter:
    """Also adds their seats, and the names that those bear now, to the traces."""
    encounter = await fights.by_id(call, id, leaving=True)
    for seat in encounter.seats.values():
        if seat.user_id == traces.user_id:
            traces.seats.add(seat.seat_id)
            if character := await characters.by_id(call.tx, call.guild_id, seat.character_id):
                traces.names.add(character.name)
    fight = encounter.fight
    traces.names |= {seat.name for seat in _theirs(fight, traces)}
    traces.names |= {each.seat.name for each in fight.departures if each.seat.id in traces.seats}
    traces.names |= {each.name for each in fight.newcomers if each.seat in traces.seats}
    return encounter


async def _finish(redaction: Redaction, forgotten: set[tuple[int, str]], call: Call) -> None:
    tx, traces = call.tx, redaction.traces
    encounter = await _load(call, redaction.row.id, traces)
    row = encounter.row
    if row.live or row.awaiting:
        await _withdraw(encounter, traces)
    redaction.others = _others(encounter.fight, traces)
    while await redaction.advance(tx):
        pass
    traces.names = redaction.names
    _strip(encounter, traces)
    encounter.dump()
    await encounters.note(tx, row.guild_id, row.id, state=row.state)
    await erasure.forget_in(tx, row, traces.user_id)
    for name in [] if row.practice else traces.names:  # A ready character's name is nobody's.
        if (row.guild_id, name) not in forgotten:
            await erasure.forget_name(tx, row.guild_id, name, bold(name), SOMEONE)
            forgotten.add((row.guild_id, name))


def _others(fight: AnyFight, traces: Traces) -> set[str]:
    return {seat.name for seat in fight.seats if seat.id not in traces.seats}


def _theirs(fight: AnyFight, traces: Traces) -> list[AnySeat]:
    return [seat for seat in fight.seats if seat.id in traces.seats]


async def _withdraw(encounter: Encounter, traces: Traces) -> None:
    """Take their seats out by the game's own rules, so that play goes on for the rest."""
    scene, seated = encounter.scene, bool(_theirs(encounter.fight, traces))
    ungoverned = encounter.row.live and encounter.gm_ids in ([traces.user_id], [])
    if scene.fight.aside and seated:
        asides.call_off(scene, "a player's data was deleted")
    else:
        line = _LEFT if len(_theirs(scene.fight, traces)) == 1 else _SEVERAL_LEFT
        while seats := _theirs(scene.fight, traces):
            if scene.fight.phase is Phase.ENDED:
                scene.system.leaving(scene, seats[0])  # What is left to settle may refer to it.
            lifecycle.vacate(scene, seats[0], line)
        repeats = [id(event) for event in scene.events if event.kind == "left"][1:]
        scene.events = [event for event in scene.events if id(event) not in repeats]
    if absent := _forget_absent(scene.fight, traces):
        flow.settle(scene)
    if ungoverned and encounter.gm_ids and not encounter.has_no_gm:
        scene.report("stand-in", _NO_GM)
    if scene.events or absent:
        # The snapshot that this takes shows the redaction how far undo must be cut off.
        await commit(encounter, undoable=seated)
    deserted = all(seat.npc for seat in encounter.fight.seats)
    if encounter.row.live and deserted and (ungoverned or encounter.has_no_gm):
        await ending.close(encounter)


def _forget_absent(fight: AnyFight, traces: Traces) -> bool:
    """Whether a prompt may have been about them: one who asked to join, or left owing something."""
    staying = [each for each in fight.departures if each.seat.id not in traces.seats]
    asking = [each for each in fight.newcomers if each.seat not in traces.seats]
    found = (staying, asking) != (fight.departures, fight.newcomers)
    fight.departures, fight.newcomers, fight.rewind = staying, asking, None
    return found


def _strip(encounter: Encounter, traces: Traces) -> None:
    """What is left of them in the stored state, once no rule needs it."""
    fight, system = encounter.fight, encounter.system
    _forget_absent(fight, traces)
    if not (encounter.row.live or encounter.row.awaiting) and traces.seats:
        fight.seats = [seat for seat in fight.seats if seat.id not in traces.seats]
        fight.departures = []
        fight.state, fight.phase = system.state_type(), Phase.ENDED
        for seat in fight.seats:
            seat.orders, seat.pinned_orders, seat.queued = [], {}, None
    fight.traded = {id: sums for id, sums in fight.traded.items() if id not in traces.seats}
    for name in traces.names:
        system.forget(fight, name)
    stock = {system.default_side("", npc) for npc in (False, True)}
    for seat in [*fight.seats, *(each.seat for each in fight.departures)]:
        if seat.side in traces.names - stock:
            seat.side = SOMEONE
