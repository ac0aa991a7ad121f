"""Every move of every game can be reached by tapping, whenever it was added."""

import importlib
import sqlite3
from contextlib import closing
from types import SimpleNamespace
from typing import get_args, get_type_hints

import pytest

from bot.engine import Creation, Edit, Move, Viewer
from bot.engine.legal import legal_moves
from bot.services.panels.composer import MENUS_A_PAGE
from bot.services.panels.fields import Field
from bot.services.panels.game_tasks import key_of, task_of
from bot.services.panels.menu_picks import closed_commands
from bot.services.panels.move_list import move_select, pages_of_moves
from bot.services.reply import MAX_PICKS
from cogs.registry import GAMES
from tests.kit.random_fights import random_fight

SYSTEMS = [pytest.param(game.system, id=game.system.name) for game in GAMES]

TO_CREATE = {"enferia": "adult:true body:4 outfit:robe, boots"}

_BY_USE = "`/efe use` becomes it, by the ability that is named"
_RARE = "it is the button of a prompt that these fights seldom open"
EXEMPT = {
    "efe": {
        "resilience": _BY_USE,
        "ready conviction": _BY_USE,
        "use ability": _BY_USE,
        "stride": "`/move` makes it, on a map",
        "ask for calls": "`/efe ask` becomes it, for odd or even",
        **dict.fromkeys(["roll", "pay", "concede", "done"], _RARE),
        "set off": "a Critical makes it, so that it can wait for approval",
        "keep immunities": "the rules make it, so that it can wait for approval",
    },
    "enneazatton": {"let land": _RARE},
    "tactile": dict.fromkeys(["rule on defence", "settle leaver"], _RARE),
    "freeform": {"change and pass": "it is a queued change; in turn it is Change and then Pass"},
}
"""The kinds that neither a command declares nor the fights below offer, and why that is right."""


def autoplayer(system):
    return importlib.import_module(f"tests.systems.{system.name}.autoplay").Player()


def is_on_the_sheet(command):
    return all(issubclass(kind, Creation | Edit) for kind in command.requests())


def parts(out):
    return [part for row in out.messages[-1].message.components for part in row["components"]]


async def make_sheets(table, system):
    """Kira is ana's, and the Ogre dm's."""
    create = next(c for c in system.commands if issubclass(c.form, Creation))
    needed = TO_CREATE.get(system.name, "")
    await table.run("in arena adult")
    if system.adults_only:
        await table.run(f"gm: /settings system name:{system.name} enabled:true")
    await table.run(f"ana: /{create.name} name:Kira {needed}")
    await table.run(f"dm: /{create.name} name:Ogre npc:true {needed}")


async def begin(table, system):
    out = await table.run(f"""
        dm: /encounter start system:{system.name}
        ana: /encounter join
        dm: /encounter add character:Ogre
        dm: /encounter begin
    """)
    assert out.last.pings, out


async def settable(table, user, out):
    """The labels of a panel's select menus and form fields, on all its pages."""
    if out.form:
        return set(out.form)
    found = set()
    for label in [part.get("label", "") for part in parts(out)]:
        if label.endswith("…"):
            found |= set((await table.press(user, label, on=out)).form)
    pages = [label for label in out.buttons if label.startswith("Other options")]
    for _ in range(int(pages[0].rpartition("/")[2]) if pages else 1):
        selects = [part for part in parts(out) if "options" in part]
        assert len(selects) <= MENUS_A_PAGE
        found |= {select["placeholder"].partition(":")[0] for select in selects}
        out = await table.press(user, "Other options", on=out) if pages else out
    return found


def moment_for(system, command):
    """The first state of a random fight in which a player may give it, and their seat's id."""
    found = []

    def watch(table):
        encounter = SimpleNamespace(system=system, fight=table.fight, is_gm=False)
        for seat in [] if found or not table.fight.begun else table.fight.seats:
            if not seat.npc and command not in closed_commands(encounter, seat):
                found.append((system.copy(table.fight), seat.id))

    for seed in range(30):
        random_fight(autoplayer(system), seed, steps=40, watch=watch)
        if found:
            return found[0]
    raise AssertionError(f"No menu ever offers /{command.name}.")


def stage(table, fight, seat_id):
    """Puts that state in place of the stored one, with ana in that seat and dm in the others."""
    with closing(sqlite3.connect(table.database)) as database, database:
        (row,) = database.execute("SELECT guild_id, id FROM encounters")
        database.execute("UPDATE encounters SET state = ?", [fight.model_dump_json()])
        database.execute("DELETE FROM seats")
        for seat in [*fight.seats, *(departure.seat for departure in fight.departures)]:
            user = table.user_id("ana" if seat.id == seat_id else "dm")
            database.execute(
                "INSERT INTO seats (guild_id, encounter_id, seat_id, user_id, npc, live) "
                "VALUES (?, ?, ?, ?, ?, 1)",
                [*row, seat.id, user, seat.npc],
            )


def on_menu(menu):
    return {o["value"]: o["label"] for part in parts(menu) for o in part.get("options", [])}


@pytest.mark.parametrize("system", SYSTEMS)
async def test_every_command_is_on_a_menu_and_every_parameter_on_its_panel(table, system):
    left = {key_of(system, each): each for each in system.commands if not is_on_the_sheet(each)}

    async def open_all(user, menu):
        for key, label in on_menu(menu).items():
            if command := left.pop(key, None):
                panel = await table.press(user, label, on=menu)
                params = task_of(system, command).params
                wanted = [Field(name, param, []).label for name, param in params.items()]
                assert sorted(await settable(table, user, panel)) == sorted(wanted), key

    await make_sheets(table, system)
    await open_all("ana", await table.run("ana: /menu"))
    await begin(table, system)
    await open_all("ana", await table.run("ana: /menu"))
    await open_all("dm", (await table.run("dm: /menu", "dm: [As the GM]")).last)
    # A menu leaves out what could only be refused, so the rest each need their moment.
    while left:
        key, command = next(iter(left.items()))
        stage(table, *moment_for(system, command))
        await open_all("ana", await table.run("ana: /menu"))
        assert key not in left


def commanded(system):
    """What its commands lead to, for a player or for a GM with no character."""
    for command in system.commands:
        for kind in command.requests():
            yield kind
            if issubclass(kind, Move) and kind.as_ruling is not Move.as_ruling:
                made = get_type_hints(kind.as_ruling)["return"]
                yield from get_args(made) or [made]


def listed_moves(system, fight, seat):
    """The ids of the choices on all pages of a seat's move list."""
    viewer = Viewer(frozenset(), True)
    row = SimpleNamespace(id=1)
    encounter = SimpleNamespace(system=system, fight=fight, row=row, viewer=viewer)
    encounter.is_gm, encounter.has_no_gm = True, False
    pages = range(len(pages_of_moves(encounter, seat)))
    selects = [move_select(encounter, seat, page) for page in pages]
    assert all(len(select.picks) <= MAX_PICKS for select in selects)
    return {pick.value.partition("-")[2] for select in selects for pick in select.picks}


@pytest.mark.parametrize("system", SYSTEMS)
def test_every_legal_move_is_listed_and_every_kind_of_action_has_a_way_in(system):
    reached = {kind.kind for kind in commanded(system) if "kind" in vars(kind)}
    steps = []

    def watch(table):
        fight = table.fight
        reached.update(choice.action.kind for p in fight.prompts for choice in p.choices)
        steps.append(None)
        if len(steps) % 10 == 1:
            for seat in fight.seats:
                reached.update(choice.action.kind for choice in system.all_moves(fight, seat))
        if len(steps) % 40 == 1:
            for seat in [None, *(fight.seat(p.seat) for p in fight.prompts[:2] if p.seat)]:
                legal = {move.choice.id for move in legal_moves(system, fight, seat)}
                assert legal <= listed_moves(system, fight, seat)

    for seed in range(6):
        random_fight(autoplayer(system), seed, steps=60, watch=watch)
    package = type(system).__module__.rpartition(".")[0]
    own = {k for k, made in system._action_types.items() if made.__module__.startswith(package)}
    assert own - reached <= set(EXEMPT.get(system.name, ()))
