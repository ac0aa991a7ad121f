"""Every task, by the key that buttons and drafts hold. A released key keeps its meaning."""

from bot.errors import Refusal
from bot.services.call import Call
from bot.services.panels import game_tasks
from bot.services.panels.ask_tools import ASK_TOOLS
from bot.services.panels.keeper_tools import KEEPER_TOOLS
from bot.services.panels.map_tools import MAP_TOOLS
from bot.services.panels.party_tools import PARTY_TOOLS
from bot.services.panels.post_tools import POST_TOOLS
from bot.services.panels.sheet_tools import SHEET_TOOLS
from bot.services.panels.story_tools import STORY_TOOLS
from bot.services.panels.task import Task
from bot.services.panels.tools import GM_TOOLS, PLAYER_TOOLS
from bot.services.panels.walk_list import WALK_TOOLS
from bot.systems.rulefile.system import CHECK, CONDITION, RuledGame

TOOLS = PLAYER_TOOLS | WALK_TOOLS | GM_TOOLS | SHEET_TOOLS | POST_TOOLS
TOOLS |= PARTY_TOOLS | ASK_TOOLS | STORY_TOOLS | KEEPER_TOOLS | MAP_TOOLS


def find_task(call: Call, key: str) -> Task:
    if key in TOOLS:
        return TOOLS[key]
    system = call.system(key.partition("/")[0])
    # A fight may play an earlier version of the rule file, which had these.
    earlier = (CHECK, CONDITION) if isinstance(system, RuledGame) else ()
    for command in (*system.commands, *earlier):
        if game_tasks.key_of(system, command) == key:
            return game_tasks.task_of(system, command)
    raise Refusal("That command no longer exists. `/menu` shows those that do.")
