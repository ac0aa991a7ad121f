"""`/menu` and More…: all that the caller can do here now."""

from bot.engine import (
    AnySeat,
    AnySystem,
    Command,
    Model,
    Move,
    Outside,
    Phase,
    Question,
    Ruling,
    authority,
)
from bot.engine.legal import legal_moves
from bot.engine.tactics import tactic_of
from bot.engine.views import view
from bot.services import campaigns
from bot.services.call import Call
from bot.services.encounter import model as fights
from bot.services.encounter import roster
from bot.services.encounter.model import Encounter
from bot.services.panels import keeper_tools, party_tools
from bot.services.panels.catalogue import TOOLS
from bot.services.panels.game_tasks import key_of, leads_to, pick_of
from bot.services.panels.move_list import move_select
from bot.services.play import simulating
from bot.services.play.answers import is_own
from bot.services.reply import MAX_PICKS, Button, Card, Pick, Reply, Row, Select, panel
from bot.services.views import piloting, verbs
from bot.services.views.status_card import brief_line
from bot.services.views.verbs import AS_GM
from bot.storage import encounters

_GM_TOOLS_BY_PHASE = {
    Phase.LOBBY: "add npc option set remove undo end",
    Phase.RUNNING: "undo skip turn add npc set remove pause end",
    Phase.PAUSED: "undo add npc set remove end",
    Phase.ENDED: "start undo",
}


async def show(call: Call, note: str = "") -> Reply:
    """For the fight or the open roll that awaits the caller, else for this channel's fight."""
    rows = await encounters.awaiting(call.tx, call.guild_id, call.place.channel_id)
    for row in sorted(rows, key=lambda row: not row.live):
        if call.allows(row.system):
            encounter = await fights.load(call, row)
            if any(is_own(encounter, prompt) for prompt in encounter.fight.awaited()):
                return _in_encounter(encounter, "", 0, note)
    if row_here := await fights.live_row(call):
        return _in_encounter(await fights.load(call, row_here), "", 0, note)
    return await _between_fights(call, note)


async def press(call: Call, argument: str) -> Reply:
    """`ENCOUNTER:SEAT:PAGE:TAG`, where any part may be empty. A menu adds the seat picked."""
    encounter_id, seat, page, _, *picked = argument.split(":")
    if encounter_id:
        encounter = await fights.of_button(call, int(encounter_id))
        if encounter.row.live or encounter.fight.prompts:
            # A post's More… has no page. Anyone may press it, so its seat counts for its owner.
            own = [str(each.id) for each in authority.own_seats(encounter.fight, encounter.viewer)]
            wanted = picked[0] if picked else seat if page or seat in [*own, AS_GM] else ""
            return _in_encounter(encounter, wanted, int(page or 0), "")
    return await show(call)


def _in_encounter(encounter: Encounter, wanted: str, page: int, note: str) -> Reply:
    fight, system, id = encounter.fight, encounter.system, encounter.row.id
    seat, is_gm = _acting_seat(encounter, wanted), encounter.viewer.gm
    who = f"s{id}.{seat.id}" if seat else ""
    seen = view(system, fight, encounter.viewer)
    lines = [brief_line(encounter, each) for each in seen.seats if seat and each.id == seat.id]
    owed = [p.text for p in fight.awaited() if p.seat == (seat and seat.id) and (seat or is_gm)]
    running = fight.phase is not Phase.PAUSED
    lines += [f"⏳ {text}" for text in owed if running] or [fight.waiting_sentence()]
    rows: list[Row | None] = [move_select(encounter, seat, page)]
    fighting = fight.begun and not fight.aside
    picks = _commands(system, seat is not None, is_gm, fighting) if not fight.aside else []
    if seat is not None and fighting:
        closed = {key_of(system, each) for each in _closed_commands(encounter, seat)}
        picks = [pick for pick in picks if pick.value not in closed]
    if seat is not None and not fight.aside:
        picks += _tools("unorder roll status away use new" + ("" if seat.npc else " leave"))
        picks += _tools(_piloting_tools(encounter, seat))
    elif not fight.aside:
        picks += _tools("roll status away use new")
    if not (fight.aside or fight.practice):
        picks += _tools(party_tools.keys_here(encounter.call, fighting))
    picks += [] if fight.aside else _tools(keeper_tools.offered(encounter.call))
    picks += [] if fight.aside else _tools("speak")
    rows.append(_task_select("Other moves and commands", who, picks))
    if is_gm and fight.practice:
        rows.append(_task_select("The fight", AS_GM, _tools("undo end") + _simulation(encounter)))
    elif is_gm and not fight.aside:
        tools = _tools(f"{_GM_TOOLS_BY_PHASE[fight.phase]} {_piloting_tools(encounter, None)}")
        tools += _tools("ask")
        rows.append(_task_select("GM's tools", AS_GM, tools + _simulation(encounter)))
    elif encounter.has_no_gm and encounter.is_player:
        tools = _tools("undo" if fight.begun else "option end")
        rows.append(_task_select("The fight", AS_GM, tools + _simulation(encounter)))
    rows.append(_seat_select(encounter, seat))
    title = seat.name if seat else "GM" if is_gm else system.title
    buttons = piloting.take_back_buttons(encounter) + _buttons(encounter, seat, who)
    return panel(note, Card(title, lines), [row for row in rows if row], buttons)


def _piloting_tools(encounter: Encounter, seat: AnySeat | None) -> str:
    fight, system, viewer = encounter.fight, encounter.system, encounter.viewer
    if seat is None:
        piloted = any(each.npc and tactic_of(fight, each) for each in fight.seats)
        offered = {"takeover": piloted, "tactics": system.has_attacks}
    else:
        owned = not seat.npc and seat.id in viewer.seats - viewer.on_loan
        lends = owned and not system.players_act_alone
        offered = {"autopilot": system.has_attacks, "lend": lends, "join": not seat.npc}
    return " ".join(key for key in offered if offered[key] and encounter.row.live)


def _acting_seat(encounter: Encounter, wanted: str) -> AnySeat | None:
    """None is the GM, or an onlooker."""
    fight, viewer = encounter.fight, encounter.viewer
    for seat in fight.seats:
        if str(seat.id) == wanted and authority.may_act_for(encounter.system, seat, viewer):
            return seat
    if wanted == AS_GM and viewer.gm:
        return None
    for prompt in sorted(fight.prompts, key=lambda prompt: prompt.optional):
        if is_own(encounter, prompt) and (prompt.seat or viewer.gm):
            return fight.seat(prompt.seat) if prompt.seat else None
    return next((s for s in fight.seats if s.id in viewer.seats and not s.npc), None)


def _seat_select(encounter: Encounter, acting: AnySeat | None) -> Select | None:
    fight, viewer = encounter.fight, encounter.viewer
    seats = [seat for seat in fight.seats if authority.may_act_for(encounter.system, seat, viewer)]
    awaited = {prompt.seat for prompt in fight.awaited()}
    seats.sort(key=lambda seat: (seat.id not in awaited, encounter.system.is_out(fight, seat)))
    picks = [Pick("As the GM", AS_GM, chosen=acting is None)] if viewer.gm else []
    for seat in seats:
        note = "awaited" if seat.id in awaited else ""
        picks.append(Pick(f"As {seat.name}", str(seat.id), note, seat is acting))
    if len(picks) < 2:
        return None
    return Select("Act as", verbs.MENU, f"{encounter.row.id}::0:as", picks[:MAX_PICKS])


def _buttons(encounter: Encounter, seat: AnySeat | None, who: str) -> list[Button]:
    fight, id = encounter.fight, str(encounter.row.id)
    if fight.aside:
        return []
    buttons = [Button("Narrate", verbs.OPEN, f"{who}:say")]
    if encounter.viewer.gm and fight.phase is Phase.LOBBY and fight.seats:
        buttons.insert(0, Button("Begin", verbs.BEGIN, id, primary=True))
    elif encounter.viewer.gm and fight.phase is Phase.PAUSED:
        buttons.insert(0, Button("Resume", verbs.RESUME, id, primary=True))
    if seat is None and fight.phase is not Phase.ENDED and not fight.practice:
        buttons.append(Button("Join", verbs.JOIN, id, primary=not encounter.viewer.gm))
    if seat is None and fight.phase is Phase.LOBBY and encounter.viewer.gm:
        buttons.append(Button("New NPC", verbs.NEW, "npc"))
    lent = seat is not None and seat.id in encounter.viewer.on_loan
    if seat is not None and not lent:
        buttons.append(Button("Queue a move", verbs.OPEN, f"{who}:queue"))
    if (seat is not None or encounter.viewer.gm) and not lent:
        buttons.append(Button("Orders", verbs.OPEN, f"{who}:order"))
    if seat is not None:
        buttons.append(Button("Sheet", verbs.SHEET, who))
    return [*buttons, Button("Recap", verbs.RECAP, id)]


async def _between_fights(call: Call, note: str) -> Reply:
    who = await roster.speaker(call, None, npcs=False)
    character = who.character if who else None
    playing = call.campaign.system if call.campaign and call.allows(call.campaign.system) else None
    system = who.system if who else call.system(playing) if playing else None
    key = f"c{character.id}" if character else ""
    picks = _commands(system, who is not None, call.runs_campaign, False) if system else []
    picks += _tools("roll order unorder away use" if who else "roll away")
    picks += _tools("ask") if call.runs_campaign else []
    picks += _tools(party_tools.keys_here(call, False)) if who or playing else []
    picks += _tools("start") if call.campaign is None else []
    picks += _tools("scene") if playing and call.runs_campaign else []
    picks += _tools(keeper_tools.offered(call))
    picks += _tools("speak")
    opens = call.campaign is not None and call.runs_campaign
    buttons = [Button("Open an encounter", verbs.START, "", primary=True)] if opens else []
    buttons.append(Button("Narrate", verbs.OPEN, f"{key}:say"))
    buttons += [Button("Recap", verbs.STORY, "")] if playing else []
    buttons += [Button("Sheet", verbs.SHEET, key)] if who else []
    buttons += campaigns.setup_button(call)
    buttons.append(Button("New character", verbs.NEW, "pc", primary=who is None and not opens))
    if call.campaign is None or call.runs_campaign:
        buttons.append(Button("New NPC", verbs.NEW, "npc"))
    buttons.append(Button("Practice", verbs.PRACTICE, ""))
    card = Card(who.name if who else "Turnkeeper", ["There is no encounter in this channel."])
    return panel(note, card, [Select("What to do", verbs.OPEN, key, picks[:MAX_PICKS])], buttons)


def _commands(system: AnySystem, has_character: bool, is_gm: bool, fighting: bool) -> list[Pick]:
    return [
        pick_of(system, command)
        for command in system.commands
        if _is_offered(command, has_character, is_gm, fighting)
    ]


def _is_offered(command: Command, has_character: bool, is_gm: bool, fighting: bool) -> bool:
    """Edits are on the sheet's own panel."""
    if leads_to(command, Question) and has_character:
        return True
    for kind in command.requests():
        if issubclass(kind, Move | Ruling) and (fighting or kind.outside is not Outside.REFUSE):
            as_gm = issubclass(kind, Ruling) or kind.as_ruling is not Move.as_ruling
            if (is_gm and as_gm) or (has_character and issubclass(kind, Move)):
                return True
    return False


def _closed_commands(encounter: Encounter, seat: AnySeat) -> list[Command]:
    """Those that the seat could only be refused now, whatever their options."""
    fight, system = encounter.fight, encounter.system
    legal = {move.choice.action.kind for move in legal_moves(system, fight, seat)}
    ruled_out = {choice.action.kind for choice in system.all_moves(fight, seat)} - legal

    def is_closed(kind: type[Model]) -> bool:
        if not issubclass(kind, Move) or (encounter.is_gm and kind.as_ruling is not Move.as_ruling):
            return False
        awaited = kind.anytime or fight.prompt_for(seat.id, kind.answers)
        return not awaited or getattr(kind, "kind", None) in ruled_out

    return [command for command in system.commands if all(map(is_closed, command.requests()))]


def _tools(keys: str) -> list[Pick]:
    return [TOOLS[key].pick(key) for key in keys.split()]


def _simulation(encounter: Encounter) -> list[Pick]:
    fight = encounter.fight
    ready = encounter.system.has_attacks and len({seat.side for seat in fight.seats}) > 1
    if (
        ready
        and encounter.row.live
        and not fight.decided
        and simulating.is_open_to_caller(encounter)
    ):
        return [Pick("Simulate", simulating.KEY, "See privately how this fight is likely to go")]
    return []


def _task_select(placeholder: str, who: str, picks: list[Pick]) -> Select | None:
    return Select(placeholder, verbs.OPEN, who, picks[:MAX_PICKS]) if picks else None
