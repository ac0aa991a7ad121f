"""The menu's ways to post in character."""

from bot.engine import Param
from bot.services.call import Call
from bot.services.panels.task import Task, Values
from bot.services.posts import prose, saying
from bot.services.reply import Reply

_TEXT = Param("Dice go in double brackets: [[1d20+3]]", required=True, long=prose.MAX_TEXT)


async def _say(call: Call, values: Values) -> Reply:
    return await saying.say(call, values["text"], values.get("as"), values.get("to"))


POST_TOOLS = {
    "say": Task("Narrate", "Post in character", _say, {"text": _TEXT}),
    "speak": Task(
        "Speak or whisper",
        "Post under another name, or for a few to read",
        _say,
        {
            "text": _TEXT,
            "as": Param("Who speaks, if not your usual character. A GM may give any name"),
            "to": Param("To whisper: characters or GM, with commas between them"),
        },
    ),
}
