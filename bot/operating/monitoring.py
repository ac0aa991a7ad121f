"""`/health` and `/metrics`, over plain HTTP. Neither tells anything of a user or a game."""

import asyncio
import logging
import math
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from aiohttp import web
from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector
from prometheus_client.exposition import CONTENT_TYPE_LATEST, generate_latest

from bot.config import MonitoringSettings
from bot.errors import Refusal
from bot.storage import housekeeping
from bot.text import escape
from bot.ui.client import Client, Interaction

DATABASE_SECONDS = 3


class _Metrics(logging.Handler):
    def __init__(self, bot: Client) -> None:
        super().__init__(logging.WARNING)
        self.registry = CollectorRegistry()
        ours: dict[str, Any] = {"namespace": "turnkeeper", "registry": self.registry}
        database = bot.services.database
        ProcessCollector(registry=self.registry)
        gauges = {
            "servers": ("Servers that this process serves.", lambda: len(bot.guilds)),
            "shards_connected": ("Shards with an open connection.", lambda: _open_shards(bot)),
            "gateway_latency_seconds": ("Heartbeat time, or NaN.", lambda: _latency(bot)),
            "database_under_way": ("Transactions waiting or running.", lambda: database.under_way),
        }
        for name, (meaning, read) in gauges.items():
            Gauge(name, meaning, **ours).set_function(read)
        self._interactions = Counter("interactions", "Interactions received.", ["type"], **ours)
        self._logged = Counter("log_lines", "Warnings and errors logged.", ["level"], **ours)
        self._took = Histogram("database_seconds", "Transactions, with queueing.", ["kind"], **ours)
        for level in ("warning", "error"):
            self._logged.labels(level)  # An alert on a rate needs the series to start at zero.

    def emit(self, record: logging.LogRecord) -> None:
        self._logged.labels("error" if record.levelno >= logging.ERROR else "warning").inc()

    async def on_interaction(self, interaction: Interaction) -> None:
        self._interactions.labels(interaction.type.name).inc()

    def on_timed(self, kind: str, seconds: float) -> None:
        self._took.labels(kind).observe(seconds)


def _open_shards(bot: Client) -> int:
    return sum(not shard.is_closed() for shard in bot.shards.values())


def _latency(bot: Client) -> float:
    return bot.latency if math.isfinite(bot.latency) else math.nan


async def _database_answers(bot: Client) -> bool:
    try:
        async with asyncio.timeout(DATABASE_SECONDS):
            await bot.services.database.read(lambda tx: housekeeping.recall(tx, "commands"))
    except (Refusal, TimeoutError):
        return False
    return True


@asynccontextmanager
async def monitored(bot: Client, settings: MonitoringSettings) -> AsyncIterator[None]:
    metrics = _Metrics(bot)

    async def health(_: web.Request) -> web.Response:
        parts = {
            "discord": bot.is_ready() and _open_shards(bot) == len(bot.shards),
            "database": await _database_answers(bot),
        }
        return web.json_response(parts, status=200 if all(parts.values()) else 503)

    async def scrape(_: web.Request) -> web.Response:
        body = generate_latest(metrics.registry)
        return web.Response(body=body, headers={"Content-Type": CONTENT_TYPE_LATEST})

    app = web.Application()
    app.add_routes([web.get("/health", health), web.get("/metrics", scrape)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
    await runner.setup()
    bot.add_listener(metrics.on_interaction)
    bot.services.database.on_timed = metrics.on_timed
    logging.getLogger().addHandler(metrics)
    try:
        await _listen(runner, settings)
        yield
    finally:
        logging.getLogger().removeHandler(metrics)
        await runner.cleanup()


async def _listen(runner: web.AppRunner, settings: MonitoringSettings) -> None:
    try:
        await web.TCPSite(runner, settings.host, settings.port).start()
    except OSError as error:
        raise Refusal(
            f"Cannot listen on {escape(settings.host)}:{settings.port} "
            f"({escape(str(error.strerror))}): change monitoring.host or monitoring.port."
        ) from None
