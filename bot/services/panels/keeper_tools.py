"""The bestiary, clocks and games as tasks. Menus list one of each, whose panel has the rest."""

from dataclasses import replace

from bot.engine import Param
from bot.services import progress_clocks
from bot.services.bestiary import browsing, keeping
from bot.services.call import UseCase
from bot.services.games.browsing import list_games
from bot.services.panels.task import Task
from bot.services.panels.tools import needed, offering, tool
from bot.services.progress_clocks import MAX_SEGMENTS, MIN_SEGMENTS
from bot.services.reply import Reply


def _opens(title: str, about: str, use_case: UseCase[Reply]) -> Task:
    return replace(tool(title, about, use_case), instead=use_case)


KEEPER_TOOLS = {
    "bestiary": _opens("Bestiary", "The NPCs that the GMs share", browsing.list_beasts),
    "beast-add": tool(
        "Add to the bestiary",
        "Move one of your sheets there, for all the campaign's GMs",
        keeping.add,
        character=(needed("One of your sheets", "Sheet"), offering(keeping.suggest_own)),
        name=Param("Another name for it"),
    ),
    "beast-restore": tool(
        "Restore",
        "Bring a removed NPC back to the bestiary",
        keeping.restore,
        name=(needed("Which", "NPC"), offering(keeping.suggest_removed)),
    ),
    "games": _opens("Games", "Rule files: see, export or install a game", list_games),
    "clocks": _opens("Clocks", "The campaign's progress clocks", progress_clocks.list_clocks),
    "clock-set": tool(
        "Set a clock",
        "Make a progress clock, or resize one",
        progress_clocks.set_clock,
        name=(needed("What it counts towards"), offering(progress_clocks.suggest)),
        segments=Param("How many", type=int, range=(MIN_SEGMENTS, MAX_SEGMENTS), required=True),
        secret=Param("For the GMs' eyes only", type=bool),
    ),
}
