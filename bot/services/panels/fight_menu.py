"""The menu of an encounter: its moves first, then the GM's tools, then the campaign's."""

from bot.engine import AnySeat, Phase, authority
from bot.engine.tactics import tactic_of
from bot.engine.views import view
from bot.services.encounter.model import Encounter
from bot.services.panels.game_tasks import key_of
from bot.services.panels.menu_layout import Section, Spot, lay_out, page_of
from bot.services.panels.menu_picks import campaign_section, closed_commands, commands, tools
from bot.services.panels.move_list import move_select
from bot.services.panels.walk_list import walk_section
from bot.services.play import maps, simulating
from bot.services.play.answers import is_own
from bot.services.reply import Button, Card, Pick, Reply, Select
from bot.services.views import piloting, verbs
from bot.services.views.status_card import brief_line
from bot.services.views.verbs import AS_GM

_GM_TOOLS_BY_PHASE = {
    Phase.LOBBY: "add npc option set remove undo end",
    Phase.RUNNING: "undo skip turn add npc set remove pause end",
    Phase.PAUSED: "undo add npc set remove end",
    Phase.ENDED: "start undo",
}


def show(encounter: Encounter, wanted: str, page: int, tag: str, note: str) -> Reply:
    fight, system, id = encounter.fight, encounter.system, encounter.row.id
    seat, is_gm = _acting_seat(encounter, wanted), encounter.viewer.gm
    who = f"s{id}.{seat.id}" if seat else ""
    seen = view(system, fight, encounter.viewer)
    lines = [brief_line(encounter, each) for each in seen.seats if seat and each.id == seat.id]
    owed = [p.text for p in fight.awaited() if p.seat == (seat and seat.id) and (seat or is_gm)]
    running = fight.phase is not Phase.PAUSED
    lines += [f"⏳ {text}" for text in owed if running] or [fight.waiting_sentence()]
    card = Card(seat.name if seat else "GM" if is_gm else system.title, lines)
    spot = Spot(str(id), str(seat.id) if seat else AS_GM, page, tag)
    sections = [] if fight.aside else _sections(encounter, seat, who)
    if seat and (walks := walk_section(encounter, seat, who, page)):
        sections.insert(1, walks)
    buttons = piloting.take_back_buttons(encounter) + _buttons(encounter, seat, who)
    moves, seats = move_select(encounter, seat, page), _seat_select(encounter, seat, spot)
    return lay_out(note, card, spot, sections, buttons, above=moves, below=seats)


def _sections(encounter: Encounter, seat: AnySeat | None, who: str) -> list[Section]:
    own = Section("own", "Other moves and commands", who, _own_picks(encounter, seat))
    running = _running_section(encounter)
    sections = [running, own] if seat is None and encounter.viewer.gm else [own, running]
    if not encounter.fight.practice:
        plays = any(not s.npc for s in authority.own_seats(encounter.fight, encounter.viewer))
        sections.append(campaign_section(encounter.call, encounter.system, plays, encounter))
    return sections


def _own_picks(encounter: Encounter, seat: AnySeat | None) -> list[Pick]:
    system, fighting = encounter.system, encounter.fight.begun
    picks = commands(system, seat is not None, encounter.viewer.gm, fighting)
    if seat is None:
        return picks + tools("roll status away use new")
    if fighting:
        closed = {key_of(system, each) for each in closed_commands(encounter, seat)}
        picks = [pick for pick in picks if pick.value not in closed]
    picks += tools(f"roll status unorder away {_piloting_tools(encounter, seat)} use new")
    return picks + tools("" if seat.npc else "leave")


def _running_section(encounter: Encounter) -> Section:
    fight, is_gm = encounter.fight, encounter.viewer.gm
    if is_gm and fight.practice:
        keys = "undo end"
    elif is_gm:
        keys = f"{_GM_TOOLS_BY_PHASE[fight.phase]} {_piloting_tools(encounter, None)} ask"
    elif encounter.has_no_gm and encounter.is_player:
        keys = "undo" if fight.begun else "option end"
    else:
        keys = ""
    keys += " map" if maps.may_change(encounter) and not fight.practice else ""
    title = "GM's tools" if is_gm and not fight.practice else "The fight"
    return Section("gm", title, AS_GM, tools(keys) + _simulation(encounter) if keys else [])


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


def _seat_select(encounter: Encounter, acting: AnySeat | None, spot: Spot) -> Select | None:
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
    return Select("Act as", verbs.MENU, f"{encounter.row.id}::0:as", page_of(picks, spot))


def _buttons(encounter: Encounter, seat: AnySeat | None, who: str) -> list[Button]:
    fight, id = encounter.fight, str(encounter.row.id)
    if fight.aside:
        return [Button("Everything else", verbs.MENU, verbs.MENU_HERE)]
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
