"""`/away`: until someone is back, their prompts take the default at once and ping nobody."""

import re
from datetime import UTC, datetime

from bot.engine import Phase, flow
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import model as fights
from bot.services.encounter.commit import commit
from bot.services.reply import Reply, mention, timestamp
from bot.services.views.turn_card import render
from bot.storage import encounters, servers
from bot.text import quoted

MAX_DAYS = 366

_UNITS = {"h": 3600, "d": 86400, "w": 604800}
_SPAN = re.compile(r"(\d{1,4}) ?(h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)")
_BACK = ("back", "off", "now", "no", "clear")


async def away(call: Call, until: str | None = None) -> Reply:
    """With no `until` it switches: away for as long as it takes, or back."""
    who = mention(call.user_id)
    absent = call.user_id in await servers.away(call.tx, call.guild_id, call.now)
    if (until is None and absent) or (until or "").strip().lower() in _BACK:
        await servers.mark_back(call.tx, call.guild_id, call.user_id)
        return Reply(f"👋 {who} is back. `/waiting` lists what awaits you.")
    back = None if until is None else read_time(until, call.now)
    await servers.mark_away(call.tx, call.guild_id, call.user_id, back)
    when = f"until {timestamp(back, 'f')}" if back else "until they use `/away` again"
    text = f"💤 {who} is away {when}. Their turns and prompts take the default, with no pings."
    reply = Reply(text)
    if (here := await fights.here_if_open(call)) is not None:
        here.attending = False
        scene = here.scene
        scene.timed_out = True
        flow.reconsider(scene, scene.away)
        if scene.events:
            gm_needed = scene.fight.phase is Phase.PAUSED
            reply = render(await commit(here, ping_seats=[None] if gm_needed else []))
            reply.text = f"{text}\n{reply.text}"
        still_owed = any(prompt.seat in here.viewer.seats for prompt in here.fight.awaited())
        if still_owed and here.fight.phase is Phase.RUNNING:
            reply.text += f"\n⚠️ This cannot be answered for you. {here.fight.waiting_sentence()}"
    # Other channels are left to the timer, which checks the gate where each fight is.
    await encounters.make_due(call.tx, call.guild_id, call.now)
    call.wake(call.now)
    return reply


def read_time(text: str, now: int) -> int:
    typed = " ".join(text.lower().split())
    if span := _SPAN.fullmatch(typed):
        at = now + int(span[1]) * _UNITS[span[2][0]]
    else:
        try:
            moment = datetime.fromisoformat(typed.upper())
        except ValueError:
            raise Refusal(
                f"{quoted(text, 40)} is not a time I can read. Give a date as "
                "`YYYY-MM-DD` (UTC), a span such as `3d`, `12h` or `2w`, or `back`."
            ) from None
        at = int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp())
    if not now < at <= now + MAX_DAYS * 86400:
        raise Refusal(f"`until` must lie in the future, and within {MAX_DAYS} days.")
    return at
