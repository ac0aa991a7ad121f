"""The story's commands, as tasks."""

from bot.services.panels.tools import needed, tool
from bot.services.story import scenes

STORY_TOOLS = {
    "scene": tool(
        "New scene",
        "Post a heading, which the recap and the story's page keep",
        scenes.mark,
        title=needed("Its heading"),
    ),
}
