"""The map's panel: its picture and key and, for the GM, the tools that change it."""

from dataclasses import replace
from functools import partial

from bot.engine import PUBLIC, TURN, AnySeat, GuestsParam, Param, authority
from bot.engine.grid import distance, name_of
from bot.engine.moving import is_unseen
from bot.engine.placing import board_of
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import model as fights
from bot.services.encounter.model import Encounter
from bot.services.panels.menu_layout import Spot
from bot.services.panels.tools import needed, offering, tool
from bot.services.panels.walk_list import walk_section
from bot.services.play import maps
from bot.services.reply import MAX_PICKS, Button, Figure, MapView, Pick, Reply, Select
from bot.services.views import distances, verbs
from bot.services.views.map_view import CLOSE_SIDE, WHOLE, map_view
from bot.services.views.map_words import key_card

_WHO = GuestsParam("Characters, a side or all", "Who", required=True), offering(maps.suggest_who)
_SQUARES = needed("Such as B4, C2-C6. A span is the rectangle between two corners")
_SIZE = needed("Columns and rows, such as 12x8"), offering(maps.suggest_sizes)

_CHANGES = {
    "map-place": tool(
        "Place",
        "Put characters on a square, or at their side's end",
        maps.place,
        names=_WHO,
        at=(needed("A square such as B4", "Square"), offering(maps.suggest_places)),
    ),
    "map-block": tool("Block squares", "Make walls", maps.block, squares=_SQUARES),
    "map-unblock": tool(
        "Unblock squares",
        "Take walls away",
        partial(maps.block, remove=True),
        squares=(_SQUARES, offering(maps.suggest_blocked, True)),
    ),
    "map-allow": tool(
        "Allow a move", "Let someone's next move ignore distance", maps.allow, names=_WHO
    ),
    "map-set": tool(
        "Size and rules",
        "Resize the map, or stop enforcing it. /map set also takes a background",
        maps.set_up,
        size=_SIZE,
        enforce=Param("Whether speed and reach apply", type=bool),
        remove_image=Param("Take the background away", type=bool),
    ),
    "map-clear": tool("Put the map away", "Play on without one", maps.clear, timely=True),
}


async def show(call: Call, public: bool = False) -> Reply:
    return _panel(await fights.here(call), "", public)


async def press(call: Call, argument: str) -> Reply:
    """`ENCOUNTER:PART`."""
    encounter_id, part = argument.split(":")
    return _panel(await fights.of_button(call, int(encounter_id)), part)


async def _if_laid_out(call: Call) -> Reply | None:
    encounter = await fights.here(call)
    return _panel(encounter, "") if encounter.fight.board else None


def _panel(encounter: Encounter, part: str, public: bool = False) -> Reply:
    encounter.system.require_map()
    board_of(encounter.fight)
    view = map_view(encounter, PUBLIC if public else encounter.viewer, part)
    if view is None:
        raise Refusal("That encounter is over.")
    id, seat = encounter.row.id, None if public else _own_seat(encounter)
    far = distances.from_seat(encounter, seat) if seat else None
    reply = Reply(private=not public, card=key_card(view, far=far), map=view)
    if seat and (walks := walk_section(encounter, seat, f"s{id}.{seat.id}", 0)):
        moving = replace(walks, title=f"Move {seat.name}")
        reply.rows.append(moving.select(Spot(str(id), str(seat.id), tag=walks.name)))
    if not view.is_whole:
        reply.buttons.append(Button("Whole map", verbs.MAP, f"{id}:{WHOLE}"))
    if max(view.width, view.height) > CLOSE_SIDE and view.figures:
        reply.rows.append(Select("Close-up", verbs.MAP, str(id), _close_ups(view)))
    if maps.may_change(encounter) and not public:
        picks = [task.pick(key) for key, task in _CHANGES.items()]
        reply.rows.append(Select("Change the map", verbs.OPEN, verbs.AS_GM, picks))
    return reply


def _own_seat(encounter: Encounter) -> AnySeat | None:
    """The one that `/move` would move."""
    try:
        seat = authority.choose_actor(
            encounter.system, encounter.fight, encounter.viewer, None, [TURN]
        )
    except Refusal:
        return None
    return None if is_unseen(seat) and not encounter.viewer.gm else seat


def _close_ups(view: MapView) -> list[Pick]:
    """One for each cluster of combatants."""
    centres: list[Figure] = []
    for figure in sorted(view.figures, key=lambda each: not each.up):
        if all(distance(figure.at, other.at) >= CLOSE_SIDE // 2 for other in centres):
            centres.append(figure)
    return [Pick(f"Around {each.name}", name_of(each.at)) for each in centres[:MAX_PICKS]]


_LAY_OUT = tool("Map", "Lay out a grid, or see and change it", maps.set_up, size=_SIZE)
MAP_TOOLS = {"map": replace(_LAY_OUT, instead=_if_laid_out), **_CHANGES}
