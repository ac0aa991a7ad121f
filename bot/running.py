"""`turnkeeper run`: start the bot, keep it connected, and stop it cleanly."""

import asyncio
import logging
import signal
from contextlib import AsyncExitStack

from bot import discord_internals
from bot.app import Turnkeeper, create_bot
from bot.config import Settings
from bot.operating import connection, logs, pacing
from bot.ui import tree

log = logging.getLogger(__name__)

_STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_CANCEL_AGAIN_SECONDS = 2


def run_bot(settings: Settings, *, sync: bool = False) -> None:
    """Run until a signal asks to stop."""
    token = connection.require_token(settings)
    logs.start(settings.log.format, token)
    discord_internals.silence_voice_warnings()
    asyncio.run(_run_until_stopped(settings, token, sync))


async def _run_until_stopped(settings: Settings, token: str, sync: bool) -> None:
    loop = asyncio.get_running_loop()
    async with create_bot(settings) as bot:

        def cancel() -> None:
            # Python 3.11's `wait_for` can swallow a cancellation, and discord.py connects in one.
            if serving.cancel():
                loop.call_later(_CANCEL_AGAIN_SECONDS, cancel)

        def stop(*_: object) -> None:
            for number in _STOP_SIGNALS:
                signal.signal(number, signal.SIG_DFL)  # A second signal ends it at once.
            loop.call_soon_threadsafe(cancel)

        serving = asyncio.create_task(_serve(bot, settings, token, sync))
        for number in _STOP_SIGNALS:
            signal.signal(number, stop)
        await asyncio.wait([serving])
        if not serving.cancelled():
            serving.result()
        await connection.shutdown(bot)
    log.info("Stopped.")


async def _serve(bot: Turnkeeper, settings: Settings, token: str, sync: bool) -> None:
    async with AsyncExitStack() as stack:
        await bot.services.database.prepare()
        if sync:
            await tree.forget_last_sync(bot)
        if settings.monitoring.port is not None:
            from bot.operating.monitoring import monitored

            await stack.enter_async_context(monitored(bot, settings.monitoring))
        with connection.reaching_discord(settings.discord):
            await bot.login(token)
            allowance = await connection.find_gateway(bot, settings.discord)
            async with pacing.paced_start(bot, allowance):
                await connection.stay_connected(bot)
