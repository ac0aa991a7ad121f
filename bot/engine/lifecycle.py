"""Opening a fight, seating and unseating, pausing, and putting an earlier state back."""

from typing import Any

from bot.engine import approvals, flow, placing
from bot.engine.asking import refresh
from bot.engine.automatic import follow_namesake, pin_waiting_moves
from bot.engine.editing import SetField as SetField
from bot.engine.editing import edit_seat as edit_seat
from bot.engine.editing import request_initiative
from bot.engine.fight import AnyFight, AnySeat, Departure, Phase, Rewind
from bot.engine.options import Options, spell
from bot.engine.reporting import secret
from bot.engine.scene import AnyScene
from bot.engine.sheet import Sheet
from bot.engine.situation import NPC_TACTIC
from bot.engine.system import AnySystem
from bot.errors import Refusal
from bot.text import MAX_NAME, bold, clean_name, escape, find, fold, whole_number

MAX_SEATS = 40
SIDE, INITIATIVE = "side", "initiative"
_REWOUND = {"format", "state", "seats", "decided", "playing_on", "unattended", "requests", "checks"}


def open_fight(
    system: AnySystem, options: Options, order: str | None = None, exhibition: bool = False
) -> AnyFight:
    if order is not None and not system.turn_orders:
        raise Refusal(f"{system.title} has its own order of play. Leave out `order`.")
    chosen = find(order, system.turn_orders, "turn order") if order else None
    return system.fight_type(
        state=system.state_type(),
        options=dict(options),
        order=chosen or next(iter(system.turn_orders), ""),
        exhibition=exhibition,
    )


def open_aside(system: AnySystem, options: Options) -> AnyFight:
    fight = open_fight(system, options)
    fight.aside, fight.phase, fight.order = True, Phase.RUNNING, ""
    return fight


def take_seat(
    scene: AnyScene,
    name: str,
    sheet: Sheet[Any, Any],
    *,
    side: str | None = None,
    npc: bool = False,
    hidden: bool = False,
    guest: bool = False,
    initiative: int | None = None,
    seat_id: int | None = None,
) -> AnySeat:
    """Seat a copy of the sheet. Call `flow.settle` once everyone is in."""
    fight, system = scene.fight, scene.system
    _require_room(fight)
    name = _unused_name(fight, name)
    seat = system.seat_type(
        id=seat_id or fight.next_seat,
        name=name,
        side=_known_side(fight, side or system.default_side(name, npc)),
        sheet=sheet.model_copy(deep=True),
        npc=npc,
        hidden=hidden,
        guest=guest,
        initiative=initiative,
    )
    fight.next_seat = max(fight.next_seat, seat.id + 1)
    fight.seats.append(seat)
    if fight.aside:
        return seat
    system.admit(scene, seat)
    placing.enter(scene, seat)
    follow_namesake(system, fight, seat)
    line = "➕ {seat} is invited" if guest else "➕ {seat} joins"
    line += "." if seat.side == name else " ({side})."
    scene.report("joined", line, seat=seat, names=[name], side=escape(seat.side))
    if initiative is not None and scene.is_refereed(seat):
        seat.initiative = None
        system.joined(scene, seat)
        request_initiative(scene, seat, initiative)
    elif fight.begun:
        system.joined(scene, seat)
    return seat


def _require_room(fight: AnyFight) -> None:
    if len(fight.seats) >= MAX_SEATS:
        raise Refusal(f"An encounter holds at most {MAX_SEATS} combatants. Remove one first.")


def _unused_name(fight: AnyFight, name: str) -> str:
    taken = {fold(seat.name) for seat in fight.seats}
    candidate, number = name, 1
    while fold(candidate) in taken:
        number += 1
        candidate = f"{name[: MAX_NAME - 3].rstrip()} {number}"
    return candidate


def _known_side(fight: AnyFight, side: str) -> str:
    side = clean_name(side, "side")
    return next((seat.side for seat in fight.seats if fold(seat.side) == fold(side)), side)


def vacate(scene: AnyScene, seat: AnySeat, line: str) -> None:
    fight = scene.fight
    pin_waiting_moves(scene.system, fight, {seat.id})
    scene.report("left", "{line}", line=line, seat=seat)
    before, table = fight.model_dump(mode="json", include=_REWOUND), dict(fight.table)
    traded = dict(fight.traded)
    for request in [each for each in fight.requests if seat.id in (each.seat, *each.targets)]:
        why = "they have left" if request.seat == seat.id else "its target has left"
        approvals.lapse(scene, request, why)
    may_return = fight.begun and not (seat.npc or fight.aside)
    scene.timed_out = True  # Nobody else's death follows from a departure.
    kept = scene.system.set_aside(fight, seat) if may_return else {}
    if fight.begun:
        scene.system.leaving(scene, seat)
    if may_return:
        departure = Departure[scene.system.sheet_type](seat=seat, kept=kept)  # type: ignore[name-defined]
        fight.departures = [*fight.departures[1 - MAX_SEATS :], departure]
    for newcomer in fight.newcomers:
        newcomer.voters = [voter for voter in newcomer.voters if voter != seat.id]
    scene.departed[seat.id] = seat
    fight.seats = [other for other in fight.seats if other.id != seat.id]
    fight.prompts = [prompt for prompt in fight.prompts if prompt.seat != seat.id]
    flow.settle(scene)
    # Going back past dice that everyone has seen would be a second try at them.
    lasting = scene.edits or fight.table != table or fight.traded != traded
    if may_return and not scene.dice.drawn and not lasting:
        fight.rewind = Rewind(seat=seat.id, fight=before)


def return_to_seat(scene: AnyScene, seat_id: int, name: str) -> AnySeat:
    """A player has their seat back as they left it. Call `flow.settle` afterwards."""
    fight, system = scene.fight, scene.system
    departure, rewind = fight.departure(seat_id), fight.rewind
    assert departure is not None
    _require_room(fight)
    name = _unused_name(fight, name)
    fight.departures.remove(departure)
    line = "➕ {seat} is back, just as they left."
    if rewound := rewind is not None and rewind.seat == seat_id:
        earlier = system.fight_type.model_validate(rewind.fight)
        for other in earlier.seats:
            other.goods = fight.seat(other.id).goods if fight.has_seat(other.id) else None
        for field in _REWOUND - {"format"}:
            setattr(fight, field, getattr(earlier, field))
        line += " Play goes back to where it stood."
    else:
        fight.seats = sorted([*fight.seats, departure.seat], key=lambda seat: seat.id)
    seat = fight.seat(seat_id)
    was, seat.name, seat.guest = seat.name, name, False
    seat.misses, seat.covered = 0, False
    scene.report("joined", line, seat=seat, names=[was, name], returned=True)
    if not rewound:
        placing.enter(scene, seat)
        system.returned(scene, seat, departure.kept)
    if was != name:
        system.renamed(fight, {was: name})
    return seat


def rename(scene: AnyScene, seat: AnySeat, name: str) -> None:
    pin_waiting_moves(scene.system, scene.fight, {seat.id})
    before, seat.name = seat.name, name
    scene.system.renamed(scene.fight, {before: name})
    line = "✏️ {was} is now called {seat}."
    scene.report("renamed", line, seat=seat, was=bold(before), names=[before, name])
    flow.settle(scene)


def set_option(scene: AnyScene, name: str, value: str) -> None:
    if scene.fight.phase is not Phase.LOBBY:
        raise Refusal("Rule options are set in the lobby, before `/encounter begin`.")
    option = scene.system.find_option(name)
    chosen = scene.fight.options[option.name] = option.read(value)
    line = "⚙️ `{option}` is now **{value}**. {help}"
    scene.report("option", line, option=option.name, value=spell(chosen), help=option.help)


def begin(scene: AnyScene, *, empty: bool = False) -> None:
    fight = scene.fight
    if fight.phase is not Phase.LOBBY:
        raise Refusal(f"The encounter has already begun. {fight.waiting_sentence()}")
    if not fight.seats and not empty:
        raise Refusal("Nobody is seated. Press **Join**, or **Add NPCs**.")
    fight.phase = Phase.RUNNING
    scene.report("begun", "⚔️ The encounter begins.")
    scene.system.begin(scene)
    flow.settle(scene)


def pause(scene: AnyScene) -> None:
    scene.fight.require(Phase.RUNNING)
    scene.fight.phase = Phase.PAUSED
    scene.report("paused", "⏸️ The GM pauses the encounter. Moves and deadlines wait.")


def resume(scene: AnyScene) -> None:
    fight = scene.fight
    fight.require(Phase.PAUSED)
    fight.phase, fight.unattended = Phase.RUNNING, []
    scene.report("resumed", "▶️ The encounter resumes.")
    flow.reconsider(scene, {prompt.seat for prompt in fight.prompts})


def override(scene: AnyScene, seat: AnySeat, field: str, value: str) -> None:
    """The GM sets a seat's side, its place in the order, or a field of its sheet."""
    if fold(field) == SIDE:
        seat.side = _known_side(scene.fight, value)
        line = "✏️ The GM moves {seat} to the side {side}."
        scene.report("edited", line, seat=seat, side=bold(seat.side))
    elif fold(field) == INITIATIVE:
        seat.initiative = whole_number(value, "Initiative", -999, 999)
        line = "✏️ The GM changes the initiative of {seat}"
        total = secret(seat.initiative, seat)
        scene.report("edited", line + " to {total}.", line + ".", seat=seat, total=total)
        if scene.fight.begun:
            scene.system.reorder(scene, seat)
    else:
        edit_seat(scene, seat, SetField(field=field, value=value), "The GM")
    flow.settle(scene)


def restore(scene: AnyScene, earlier: AnyFight) -> None:
    """Go back to `earlier`, keeping what undo must not touch: ids, names, builds and orders."""
    now = scene.fight
    fight = scene.fight = scene.system.copy(earlier)
    fight.next_seat, fight.next_prompt = now.next_seat, now.next_prompt
    fight.gm_orders, fight.undo_votes = now.gm_orders, []
    fight.next_request, fight.fatal_prompts, fight.rewind = now.next_request, [], None
    requests = list(fight.requests)
    keeps_tactics = now.phase is not Phase.LOBBY
    if keeps_tactics and NPC_TACTIC.name in now.options:
        fight.options[NPC_TACTIC.name] = now.options[NPC_TACTIC.name]
    names = {seat.name: now.seat(seat.id).name for seat in fight.seats if now.has_seat(seat.id)}
    if renamed := {old: new for old, new in names.items() if old != new}:
        pin_waiting_moves(scene.system, fight, set())
        scene.system.renamed(fight, renamed)
    for seat in fight.seats:
        if now.has_seat(seat.id):
            current = now.seat(seat.id)
            seat.name, seat.orders = current.name, current.orders
            seat.pinned_orders = current.pinned_orders
            seat.covered, seat.misses = current.covered, current.misses
            seat.tactic = current.tactic if keeps_tactics else seat.tactic
            if current.build_edits != seat.build_edits:
                seat.sheet.build, seat.build_edits = current.sheet.build, current.build_edits
                seat.sheet.fit_condition()
                # The build keeps what was approved, which must not be asked for and granted twice.
                fight.requests = [
                    r for r in fight.requests if r.seat != seat.id or r in now.requests
                ]
            if current.queue_edits != seat.queue_edits:
                seat.queued, seat.queue_edits = current.queued, current.queue_edits
    for prompt in fight.prompts:
        prompt.id = fight.next_prompt
        fight.next_prompt += 1
    if renamed or fight.requests != requests:
        refresh(scene)
