"""The one path from a command or button to its use case and back, errors included."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from typing import Concatenate, ParamSpec

from bot.errors import Refusal
from bot.services.call import Call, Caller, Repeated
from bot.services.reply import Reply, private
from bot.ui import maps, posting
from bot.ui.client import Interaction
from bot.ui.places import caller_of

P = ParamSpec("P")
UseCase = Callable[Concatenate[Call, P], Awaitable[Reply]]

log = logging.getLogger(__name__)


async def run_write(
    interaction: Interaction, use_case: UseCase[P], *args: P.args, **kwargs: P.kwargs
) -> None:
    """Run a use case that may change something, in one transaction."""
    write = interaction.client.services.write
    await handle(interaction, lambda caller: write(caller, lambda c: use_case(c, *args, **kwargs)))


async def run_read(
    interaction: Interaction, use_case: UseCase[P], *args: P.args, **kwargs: P.kwargs
) -> None:
    """Run a use case that only reads, without queueing behind the writers."""
    read = interaction.client.services.read
    await handle(interaction, lambda caller: read(caller, lambda c: use_case(c, *args, **kwargs)))


async def handle(interaction: Interaction, work: Callable[[Caller], Awaitable[Reply]]) -> None:
    """Run the work and send its reply. Called directly for work that is not one transaction."""
    client, caller = interaction.client, caller_of(interaction)
    if current := asyncio.current_task():
        client.answering.add(current)
        current.add_done_callback(client.answering.discard)
    task = asyncio.create_task(_outcome(interaction, caller, work))
    done, _ = await asyncio.wait([task], timeout=client.defer_after)
    if not done:
        await posting.defer(interaction)
    reply = await task
    if reply is None:
        return
    try:
        await posting.deliver(client.services, interaction, caller, reply)
        if not reply.private:
            await client.trackers.update((reply.then or reply).receipt)
        await client.presence.tell_once(interaction, caller, reply)
    except Exception:
        log.exception("A reply failed after its action was stored")
        client.services.on_wake(client.services.clock() + 1)


async def _outcome(
    interaction: Interaction, caller: Caller, work: Callable[[Caller], Awaitable[Reply]]
) -> Reply | None:
    try:
        interaction.client.throttle.admit(interaction.user.id)
        reply = await work(caller)
    except Refusal as refusal:
        reply = private(f"⛔ {refusal}")
    except Repeated:
        return None
    except Exception as error:
        return apology(error)
    reply = await maps.added_to(reply, interaction.client.services, interaction)
    return await interaction.client.names.added_to(reply, interaction)


def apology(error: BaseException) -> Reply:
    reference = secrets.token_hex(4)
    log.error("Unexpected error, reference %s", reference, exc_info=error)
    return private(
        f"Sorry, something went wrong on my side, and nothing was changed. Reference: `{reference}`"
    )
