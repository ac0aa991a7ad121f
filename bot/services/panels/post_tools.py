"""The menu's Narrate."""

from bot.engine import Param
from bot.services.panels.task import Task
from bot.services.posts import prose, saying

POST_TOOLS = {
    "say": Task(
        "Narrate",
        "Post in character",
        lambda call, values: saying.say(call, values["text"], values.get("as"), values.get("to")),
        {
            "text": Param(
                "Dice go in double brackets: [[1d20+3]]", required=True, long=prose.MAX_TEXT
            ),
            "as": Param("Who speaks, if not your usual character. A GM may give any name"),
            "to": Param("To whisper: characters or GM, with commas between them"),
        },
    )
}
