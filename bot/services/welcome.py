"""The one message that the bot posts when it is added to a server."""

from bot.services.call import Call
from bot.services.command_mentions import tappable
from bot.services.reply import Button, Reply
from bot.services.timers.outbox import REQUESTS_KEPT
from bot.services.views import verbs
from bot.storage import housekeeping

_TEXT = """\
👋 I am Turnkeeper. I roll dice, keep sheets, and ping whoever is up in a fight.
**GM:** use `/setup` in the channel where you will play.
**Players:** make a character with `/sheet create`."""


async def claim(call: Call, joined_at: int) -> Reply | None:
    """None if it is old news, or has been said.

    Joining counts as a request under the server's id, and is old before that is forgotten.
    """
    if call.now - joined_at > REQUESTS_KEPT // 2:
        return None
    if not await housekeeping.claim_request(call.tx, call.guild_id, call.now):
        return None
    buttons = [
        Button("Set up a campaign here", verbs.SETUP, "", primary=True),
        Button("Make a character", verbs.NEW, "pc"),
        Button("Help", verbs.HELP, ""),
    ]
    return Reply(tappable(call, _TEXT), buttons=buttons)
