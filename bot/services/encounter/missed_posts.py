"""Log rows whose post has not got through, and what that means for the clocks."""

from bot.services.encounter.log_entry import Entry
from bot.services.encounter.model import Encounter
from bot.storage import encounters, log
from bot.storage.log import LogRow

POSTING_TIME = 60
"""Seconds that a reply has to get through before the timer posts it instead."""
CANNOT_POST, FORBIDDEN = "unreachable", "forbidden"

_REFUSED = (
    "⚠️ Discord refused a post of mine here, and deadlines wait while it does. I need "
    "**View Channel**, **Send Messages** and, in a private thread, a mention to add me."
)


async def take_over(encounter: Encounter) -> tuple[list[LogRow], str | None]:
    """A reply needs no permission, so it carries the held rows, and each complaint once."""
    call, row = encounter.call, encounter.row
    missed = await log.unposted(call.tx, row)
    versions = [each.version for each in missed]
    await log.schedule_post(call.tx, row.guild_id, row.id, versions, call.now + POSTING_TIME)
    await restart_clocks(encounter, missed)
    warning = call.caller.posting_warning or (None if row.trouble == CANNOT_POST else _REFUSED)
    if warning in row.troubles_named:
        warning = None
    elif warning:
        row.troubles_named.append(warning)
    row.trouble = None
    values = {"trouble": None, "troubles_named": row.troubles_named}
    await encounters.note(call.tx, row.guild_id, row.id, **values)
    return missed, warning


async def restart_clocks(encounter: Encounter, unposted: list[LogRow]) -> None:
    """Nobody runs out of time on a prompt, or after a reminder, that they were never told of."""
    call, row, clocks = encounter.call, encounter.row, encounter.clocks
    before = clocks.model_dump_json()
    clocks.restart((id for each in unposted for id in Entry.of(each).ping_prompts), call.now)
    if clocks.model_dump_json() != before:
        # `next_due` stays: it is now early, and the timer then corrects it.
        await encounters.note(call.tx, row.guild_id, row.id, clocks=clocks.model_dump_json())
