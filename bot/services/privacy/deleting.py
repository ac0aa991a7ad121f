"""`/privacy delete`: one transaction over every server, whatever the gate says."""

from bot.engine import lifecycle
from bot.engine.fight import AnyFight, AnySeat, Phase
from bot.engine.scene import AnyScene
from bot.errors import Refusal
from bot.services import encounter as fights
from bot.services import lobby
from bot.services.call import Call, Caller, Place
from bot.services.commit import commit
from bot.services.encounter import Encounter
from bot.services.privacy.redaction import SOMEONE, Traces, redact
from bot.services.reply import Button, Reply, private
from bot.storage import characters, encounters, erasure, servers
from bot.text import bold

ERASE = "erase"
CONFIRM_WITHIN = 15 * 60

_WARNING = """\
⚠️ This erases all that I store about you, **in every server, for good**: your sheets and NPCs, \
macros, rolls, orders, and your moves and narration in encounter logs.
Your characters leave their fights, and you stop being a GM. `/privacy export` saves a copy first.
-# Press the button, or use `/privacy delete confirm:True`."""
_DONE = """\
🗑️ All that I stored about you is erased, in every server.
-# Messages already posted stay on Discord, where a moderator can delete them. \
The host's backups hold your data until they are replaced."""
_NOTHING = "I store nothing about you."
_LEFT = "➖ A combatant leaves, because their player's data was deleted."
_NO_GM = "🛡️ The GM's data was deleted. A server manager can run this encounter, or end it."
_CALLED_OFF = "➖ An open roll is called off, because a player's data was deleted."


async def delete(call: Call, confirm: bool = False) -> Reply:
    guilds = await erasure.guilds_of(call.tx, call.user_id)
    if not guilds:
        return private(_NOTHING)
    if not confirm:
        button = Button("Delete my data", ERASE, f"{call.user_id}:{call.now}")
        return Reply(_WARNING, private=True, buttons=[button])
    for guild_id in guilds:
        await call.tx.lock(guild_id)
    owned = (await erasure.rows_of(call.tx, call.user_id))["characters"]
    names = {(each["guild_id"], each["name"]) for each in owned}
    for guild_id, encounter_id in await erasure.encounters_of(call.tx, call.user_id):
        names |= {(guild_id, name) for name in await _erase_from(call, guild_id, encounter_id)}
    await erasure.forget_user(call.tx, call.user_id)
    for guild_id, name in names:
        await erasure.forget_name(call.tx, guild_id, name, bold(name), SOMEONE)
    return private(_DONE)


async def press(call: Call, argument: str) -> Reply:
    user_id, asked_at = map(int, argument.split(":"))
    if user_id != call.user_id or call.now - asked_at > CONFIRM_WITHIN:
        raise Refusal("That button is out of date, and nothing was deleted. Use `/privacy delete`.")
    return await delete(call, confirm=True)


async def _erase_from(call: Call, guild_id: int, encounter_id: int) -> set[str]:
    """Gives the names that their seats bore.

    The bot acts in its own name, and leaves the posting to the timer, which minds the gate.
    """
    tx, user_id = call.tx, call.user_id
    row = await encounters.by_id(tx, guild_id, encounter_id)
    assert row is not None
    server = await servers.load(tx, guild_id)
    bot = Call(call.services, tx, Caller(Place(guild_id, 0, 0)), call.now, server, None)
    encounter = await fights.load(bot, row, leaving=True)
    traces = Traces(
        user_id, {id for id, seat in encounter.seats.items() if seat.user_id == user_id}
    )
    traces.names = {seat.name for seat in _theirs(encounter.fight, traces)}
    for seat_id in traces.seats:
        if character := await characters.by_id(tx, guild_id, encounter.seats[seat_id].character_id):
            traces.names.add(character.name)
    if row.live or row.awaiting:
        await _withdraw(encounter, traces)
        call.wake(bot.wake_at)
    others = {seat.name for seat in encounter.fight.seats if seat.id not in traces.seats}
    await redact(tx, row, traces, others)
    _strip(encounter, traces)
    await encounters.note(tx, guild_id, row.id, state=encounter.fight.model_dump_json())
    return traces.names


def _theirs(fight: AnyFight, traces: Traces) -> list[AnySeat]:
    return [seat for seat in fight.seats if seat.id in traces.seats]


async def _withdraw(encounter: Encounter, traces: Traces) -> None:
    """Take their seats out by the game's own rules, so that play goes on for the rest."""
    scene = encounter.scene()
    ungoverned = encounter.row.live and encounter.gm_ids in ([traces.user_id], [])
    if scene.fight.aside and _theirs(scene.fight, traces):
        scene.fight.phase, scene.fight.prompts = Phase.ENDED, []
        scene.tell("left", _CALLED_OFF)
    else:
        while seats := _theirs(scene.fight, traces):
            _vacate(scene, seats[0])
    if ungoverned and encounter.gm_ids and not encounter.has_no_gm:
        scene.tell("stand-in", _NO_GM)
    if scene.events:
        # The snapshot that this takes shows `redact` how far undo must be cut off.
        seated = bool(_theirs(encounter.fight, traces))
        await commit(encounter, scene, undoable=seated)
    deserted = all(seat.npc for seat in encounter.fight.seats)
    if encounter.row.live and deserted and (ungoverned or encounter.has_no_gm):
        await lobby.close(encounter)


def _vacate(scene: AnyScene, seat: AnySeat) -> None:
    if scene.fight.phase is Phase.ENDED:
        scene.system.leaving(scene, seat)  # What the GM has yet to settle may refer to it.
    lifecycle.vacate(scene, seat, _LEFT)


def _strip(encounter: Encounter, traces: Traces) -> None:
    """What is left of them in the stored state, once no rule needs it."""
    fight, system = encounter.fight, encounter.system
    if not (encounter.row.live or encounter.row.awaiting) and traces.seats:
        fight.seats = [seat for seat in fight.seats if seat.id not in traces.seats]
        fight.state, fight.phase = system.state_type(), Phase.ENDED
        for seat in fight.seats:
            seat.orders, seat.queued = [], None
    for name in traces.names:
        system.forget(fight, name)
    stock = {system.default_side("", npc) for npc in (False, True)}
    for seat in fight.seats:
        if seat.side in traces.names - stock:
            seat.side = SOMEONE
