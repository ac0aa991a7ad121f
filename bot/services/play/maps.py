"""`/map`: the GM's changes. Each is one step, announced with the picture."""

from collections.abc import Awaitable, Callable
from dataclasses import replace

from bot.engine import EVERYONE, AnyFight, AnyScene, AnySeat, Suggestion, flow, mapping
from bot.engine.fight import seats_named
from bot.engine.grid import name_of, read_square
from bot.engine.placing import board_of
from bot.errors import Refusal
from bot.services.call import Call, Caller, Services
from bot.services.characters import pictures
from bot.services.encounter import model as fights
from bot.services.encounter.commit import commit
from bot.services.encounter.model import Encounter
from bot.services.reply import Reply
from bot.services.views import map_words
from bot.services.views.map_view import map_view
from bot.services.views.turn_card import render
from bot.storage import backgrounds
from bot.text import fold

ENDS, OFF = "ends", "off"
_SIZES = ("8x8", "12x8", "16x12", "20x20", "30x20", "40x40")


async def set_up(
    call: Call,
    size: str,
    enforce: bool | None = None,
    remove_image: bool = False,
    image: bytes | None = None,
) -> Reply:
    """`image` is as `pictures.background` gives it."""
    encounter, scene = await _open(call)
    board, wanted = scene.fight.board, mapping.read_size(size)
    only_size = enforce is None and not remove_image and image is None
    if board is None or only_size or wanted != (board.width, board.height):
        board = mapping.lay_out(scene, *wanted)
    if image is not None:
        board.image = await backgrounds.add(call.tx, encounter.row, call.user_id, image)
        scene.report(mapping.MAPPED, "🗺️ The GM gives the map a background.")
    elif remove_image:
        if board.image is None:
            raise Refusal("The map has no background to remove.")
        board.image = None
        scene.report(mapping.MAPPED, "🗺️ The GM removes the background.")
    if enforce is not None:
        mapping.enforce(scene, enforce)
    return await _announce(encounter)


async def upload(
    services: Services,
    caller: Caller,
    size: str,
    enforce: bool | None,
    file_size: int,
    download: Callable[[], Awaitable[bytes]],
) -> Reply:
    async def rehearse(call: Call) -> None:
        await _open(call)
        mapping.read_size(size)

    pictures.require_size(file_size)
    await services.read(caller, rehearse)
    image = await services.workers.run(pictures.background, await download())
    return await services.write(caller, lambda call: set_up(call, size, enforce, image=image))


async def place(call: Call, names: str, at: str) -> Reply:
    encounter, scene = await _open(call)
    seats = _seats(scene.fight, names)
    if fold(at) in (ENDS, "end"):
        mapping.line_up(scene, seats)
    elif fold(at) == OFF:
        mapping.conceal(scene, seats)
    else:
        mapping.place(scene, seats, read_square(at))
    return await _announce(encounter)


async def block(call: Call, squares: str, remove: bool = False) -> Reply:
    encounter, scene = await _open(call)
    board = board_of(scene.fight)
    every = remove and fold(squares) == EVERYONE
    named = board.blocked if every else mapping.read_squares(board, squares)
    changed = named & board.blocked if remove else named - board.blocked
    if not changed:
        raise Refusal("Nothing there is blocked." if remove else "That is blocked already.")
    mapping.block(scene, changed, blocked=not remove)
    return await _announce(encounter)


async def allow(call: Call, names: str) -> Reply:
    encounter, scene = await _open(call)
    mapping.excuse(scene, _seats(scene.fight, names))
    return await _announce(encounter)


async def clear(call: Call) -> Reply:
    encounter, scene = await _open(call)
    mapping.clear(scene)
    return await _announce(encounter)


def may_change(encounter: Encounter) -> bool:
    """For menus."""
    return encounter.system.has_map and encounter.row.live and encounter.viewer.gm


async def _open(call: Call) -> tuple[Encounter, AnyScene]:
    encounter = await fights.here(call)
    encounter.system.require_map()
    return encounter, encounter.gm_scene()


async def _announce(encounter: Encounter) -> Reply:
    flow.settle(encounter.scene)
    # The same prompts may now have other choices, so their buttons are posted again.
    reply = render(replace(await commit(encounter), moved_on=True))
    reply.map = map_view(encounter)
    if reply.map and encounter.fight.begun:  # A lobby's roster is the key.
        reply.card = map_words.key_card(reply.map, brief=True)
    return reply


def _seats(fight: AnyFight, names: str) -> list[AnySeat]:
    """A name, a side, several of either with commas, or all. The fallen count too."""
    board_of(fight)
    if not fight.seats:
        raise Refusal("Nobody is seated yet.")
    exact = [seat for seat in seats_named(names, fight.seats) if fold(seat.name) == fold(names)]
    if not exact and fold(names) == EVERYONE:
        return list(fight.seats)
    parts = [names] if exact else [part for part in names.split(",") if part.strip()] or [names]
    found = (seat for part in parts for seat in fight.side_named(part) or [fight.find(part)])
    return list({seat.id: seat for seat in found}.values())


async def suggest_sizes(call: Call) -> list[Suggestion]:
    board = (await fights.here(call)).fight.board
    current = [Suggestion(f"{board.width}x{board.height}", "as it is")] if board else []
    return [*current, *map(Suggestion, _SIZES)]


async def suggest_who(call: Call) -> list[Suggestion]:
    seats = (await fights.here(call)).fight.seats
    sides = dict.fromkeys(seat.side for seat in seats if seat.side != seat.name)
    groups = [Suggestion(EVERYONE, "everyone"), *(Suggestion(side, "the side") for side in sides)]
    return [*groups, *(Suggestion(seat.name, seat.side) for seat in seats)]


async def suggest_places(call: Call) -> list[Suggestion]:
    """Squares are listed once something is typed, since a menu has no room for them."""
    fight = (await fights.here(call)).fight
    board = board_of(fight)
    found = [Suggestion(ENDS, "at their side's end")]
    if any(seat.hidden for seat in fight.seats):
        found.append(Suggestion(OFF, "off the picture, for a hidden NPC"))
    squares = sorted(set(board.squares()) - board.blocked) if call.caller.typed else []
    return found + [Suggestion(name_of(square)) for square in squares]


async def suggest_blocked(call: Call, remove: bool | None) -> list[Suggestion]:
    blocked = board_of((await fights.here(call)).fight).blocked
    if not (remove and blocked):
        return []
    return [*map(Suggestion, [EVERYONE, *map_words.areas(tuple(blocked))])]
