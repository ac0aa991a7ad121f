"""Discord's gateway and REST API on 127.0.0.1, for testing `turnkeeper run` over real sockets.

    async with Loopback() as discord, discord.bot(tmp_path) as bot:
        await discord.ready()
        answer = await discord.command("ana", "/roll 1d20")     # .post, .seconds
        await discord.press("bo", "Dodge", answer.post)
        assert await bot.stop() == 0

Calls may overlap. SimCord's backend holds the state and answers REST, so `discord.world` and
`discord.backend` work as in the sandbox: `command(..., channel="x")` makes channels on first use,
and `world.server_name` chooses the server. For faults there are `fail`, `latency`, `drop`,
`gateway_outage`, `expire`, `redeliver`, `refuse_with` and `without_bot`; `requests` and
`identifies` record what the bot did, and `posts()` what it posted. Nonces, rate-limit buckets and
attachment downloads are not simulated.
"""

import asyncio
import io
import json
import os
import signal
import sys
import time
from collections import defaultdict
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from types import SimpleNamespace

import discord
from aiohttp import WSMsgType, web
from simcord import BackendError, interactions
from simcord.backend import serializers
from simcord.http import router

from bot.sandbox.options import read_call, read_values
from bot.sandbox.posts import Post, controls, read_post
from bot.sandbox.simulator import Simulator
from bot.sandbox.world import World

TOKEN = "stand-in.token.5f1c9e"
PATIENCE = 60

DISPATCH, HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, HEARTBEAT_ACK = 0, 1, 2, 6, 9, 10, 11
# What the guilds intent delivers.
EVENTS = ("INTERACTION_", "GUILD_CREATE", "GUILD_DELETE", "GUILD_ROLE_", "CHANNEL_", "THREAD_")


@dataclass
class Answer:
    """The first response to an interaction. `post` is None if that made no message."""

    post: Post | None
    seconds: float
    interaction: dict


@dataclass
class Session:
    shard: int
    count: int
    socket: web.WebSocketResponse
    events: list = field(default_factory=list)
    delivered: int = 0
    sending: asyncio.Lock = field(default_factory=asyncio.Lock)

    def owns(self, guild_id):
        return (int(guild_id or 0) >> 22) % self.count == self.shard

    def queue(self, event, data):
        frame = {"op": DISPATCH, "t": event, "s": len(self.events) + 1, "d": data}
        self.events.append(json.dumps(frame))

    async def flush(self):
        async with self.sending:
            with suppress(ConnectionError):
                while self.delivered < len(self.events) and not self.socket.closed:
                    self.delivered += 1
                    await self.socket.send_str(self.events[self.delivered - 1])


class BotProcess:
    def __init__(self, process, log):
        self.process = process
        self._log = log

    @property
    def output(self):
        return self._log.read_text(encoding="utf-8")

    @property
    def complaints(self):
        # A heartbeat can be answered here before discord.py has noted sending it.
        harmless = (" INFO ", "Can't keep up")
        lines = self.output.splitlines()
        return [line for line in lines if not any(mark in line for mark in harmless)]

    async def wait(self):
        return await asyncio.wait_for(self.process.wait(), PATIENCE)

    async def stop(self, number=signal.SIGTERM):
        self.process.send_signal(number)
        return await self.wait()


class Loopback:
    def __init__(self, shards=1):
        env = Simulator(
            discord.AutoShardedClient(intents=discord.Intents.none()), datetime.now(UTC)
        )
        self.world, self.backend = World(env), env.backend
        self.shards = shards
        self.latency = 0.0
        self.refuse_with = None  # A close code with which to answer each identify.
        self.without_bot = set()  # Ids of servers that have installed the commands alone.
        self.identifies = []
        self.unanswered = {}
        self.fail = env.inject_error  # fail("POST", "/channels/*/messages", status=403, code=50013)
        self._began = time.monotonic()
        self._sessions = {}
        self._answered = defaultdict(asyncio.Event)
        self._connected = asyncio.Semaphore(0)
        self._flushes = set()
        self._gateway_up = asyncio.Event()
        self._gateway_up.set()
        self.world.channel("table")
        self.backend.subscribers.append(self._publish)

    async def __aenter__(self):
        app = web.Application(client_max_size=32 << 20)
        app.router.add_get("/gateway", self._gateway)
        app.router.add_route("*", "/api/v10{path:.*}", self._rest)
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0).start()
        port = self._runner.addresses[0][1]
        self.api_url = f"http://127.0.0.1:{port}/api/v10"
        self.gateway_url = f"ws://127.0.0.1:{port}/gateway"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    @property
    def environment(self):
        """For a process that is to talk to this server and to nothing else."""
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("TURNKEEPER_")}
        return inherited | {
            "DISCORD_TOKEN": TOKEN,
            "TURNKEEPER_DISCORD__API_URL": self.api_url,
            "TURNKEEPER_DISCORD__GATEWAY_URL": self.gateway_url,
        }

    @asynccontextmanager
    async def bot(self, folder: Path, *arguments, program=("-m", "bot", "run"), **environment):
        """`turnkeeper run` as a process aimed at this server. Its database is in `folder`."""
        log = folder / f"bot-{time.monotonic_ns()}.log"
        with log.open("wb") as output:
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, *program, *arguments),
                cwd=folder,
                env=self.environment | environment,
                stdout=output,
                stderr=output,
            )
        try:
            yield BotProcess(process, log)
        finally:
            if process.returncode is None:
                process.kill()
                await process.wait()

    @property
    def requests(self):
        return [(request.method, request.path) for request in self.backend.http_requests]

    def posts(self):
        messages = self.backend.messages
        return [
            read_post(self.world, messages[arrived.channel_id][arrived.id], arrived)
            for arrived in self.backend.posted
            if arrived.id in messages.get(arrived.channel_id, {}) and not arrived.system_metadata
        ]

    async def ready(self, shards=None):
        """Wait for that many more identifies or resumes; by default, one for each shard."""
        for _ in range(shards or self.shards):
            await asyncio.wait_for(self._connected.acquire(), PATIENCE)

    async def drop(self, code=4000):
        """Close every connection. Events are kept for the bot to resume."""
        for session in list(self._sessions.values()):
            await session.socket.close(code=code)

    @asynccontextmanager
    async def gateway_outage(self):
        """REST still works, but no command reaches the bot."""
        self._gateway_up.clear()
        await self.drop()
        try:
            yield
        finally:
            self._gateway_up.set()

    def add_bot(self, guild_id):
        self.without_bot.remove(guild_id)
        guild = self.backend.guilds[guild_id]
        joined = dict(serializers.guild_create_payload(self.backend, guild))
        joined.pop("unavailable", None)
        self._publish("GUILD_CREATE", joined)

    async def expire(self):
        """Close every connection for good, so that the bot must identify again."""
        sessions, self._sessions = self._sessions, {}
        for session in sessions.values():
            await session.socket.close(code=4000)

    def redeliver(self, answer):
        self._publish("INTERACTION_CREATE", answer.interaction)

    def redeliver_unanswered(self):
        while self.unanswered:
            self._publish("INTERACTION_CREATE", self.unanswered.popitem()[1])

    async def command(self, user, text, channel="table"):
        data = self.command_data(user, text, channel)
        kind = discord.InteractionType.application_command
        return await self._interact(kind, user, self.world.channel(channel).id, data)

    def command_data(self, user, text, channel):
        synced = self.backend.commands[None]
        call = read_call(text.removeprefix("/"), [c for c in synced.values() if c["type"] == 1])
        name, *path = call.name.split()
        root, member, place = synced[name, 1], self.world.member(user), self.world.channel(channel)
        leaf, nesting = interactions.walk_to_subcommand(root, path)
        values = read_values(call, self.world, Path())
        options, resolved = interactions.build_options(
            member, call.name, leaf, values, channel_id=place.id
        )
        data = {"id": root["id"], "name": name, "type": 1, "resolved": resolved}
        data["options"] = interactions.nest_options(root, nesting, options)
        return data

    async def press(self, user, label, post):
        custom_id = next(id_ for text, id_, _ in controls(post.message) if text.startswith(label))
        data = {"custom_id": custom_id, "component_type": discord.ComponentType.button.value}
        kind = discord.InteractionType.component
        return await self._interact(kind, user, post.message.channel_id, data, post.message)

    async def _interact(self, kind, user, channel_id, data, message=None):
        began = time.monotonic()
        self.backend.clock.elapsed = max(self.backend.clock.elapsed, began - self._began)
        record, payload = interactions.base_payload(
            self.backend,
            type=kind.value,
            channel_id=channel_id,
            guild_id=self.backend.channels[channel_id].guild_id,
            user_id=self.world.user(user).id,
            data=data,
        )
        record.initial_response_deadline = None  # Callers judge `Answer.seconds` themselves.
        if message:
            record.source_message_id = message.id
            payload["message"] = serializers.message_payload(self.backend, message)
        self.unanswered[record.id] = payload
        self._publish("INTERACTION_CREATE", payload)
        async with asyncio.timeout(PATIENCE):  # `wait_for` can swallow a cancellation.
            await self._answered[record.id].wait()
        del self._answered[record.id]
        reply = self.backend.messages[channel_id].get(record.message_id)
        post = reply and read_post(self.world, reply, reply)
        return Answer(post, time.monotonic() - began, payload)

    def _publish(self, event, data):
        if not event.startswith(EVENTS):
            return
        guild_id = int(data["id"] if event in EVENTS[1:3] else data.get("guild_id", 0))
        if guild_id in self.without_bot and event != "INTERACTION_CREATE":
            return
        for session in self._sessions.values():
            if session.owns(guild_id):
                session.queue(event, data)
                flush = asyncio.create_task(session.flush())
                self._flushes.add(flush)
                flush.add_done_callback(self._flushes.discard)

    async def _gateway(self, request):
        await self._gateway_up.wait()
        socket = web.WebSocketResponse(max_msg_size=0)
        await socket.prepare(request)
        await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41250}})
        async for frame in socket:
            message = frame.json() if frame.type is WSMsgType.TEXT else {}
            if message.get("op") == HEARTBEAT:
                await socket.send_json({"op": HEARTBEAT_ACK})
            elif message.get("op") == IDENTIFY:
                await self._identify(socket, message["d"])
            elif message.get("op") == RESUME:
                await self._resume(socket, message["d"])
        return socket

    async def _identify(self, socket, data):
        self.identifies.append(data)
        if code := (self.refuse_with if data["token"] == TOKEN else 4004):
            await socket.close(code=code)
            return
        session = Session(*data.get("shard", (0, 1)), socket)
        self._sessions[str(session.shard)] = session
        guilds = [guild for guild in self.backend.guilds.values() if session.owns(guild.id)]
        guilds = [guild for guild in guilds if guild.id not in self.without_bot]
        ready = {
            "v": 10,
            "user": serializers.user_payload(self.backend.bot_user),
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
            "session_id": str(session.shard),
            "resume_gateway_url": self.gateway_url,
            "shard": [session.shard, session.count],
            "application": {"id": str(self.backend.application_id), "flags": 0},
        }
        session.queue("READY", ready)
        for guild in guilds:
            payload = serializers.guild_create_payload(self.backend, guild)
            session.queue("GUILD_CREATE", payload | {"unavailable": False})
        await session.flush()
        self._connected.release()

    async def _resume(self, socket, data):
        session = self._sessions.get(data["session_id"])
        if session is None:
            await socket.send_json({"op": INVALID_SESSION, "d": False})
            return
        session.socket, session.delivered = socket, data["seq"]
        session.queue("RESUMED", {})
        await session.flush()
        self._connected.release()

    async def _rest(self, request):
        path = request.match_info["path"]
        body, files = await _read_body(request)
        await asyncio.sleep(self.latency)
        by_interaction_token = path.startswith(("/interactions/", "/webhooks/"))
        if not by_interaction_token and request.headers.get("Authorization") != f"Bot {TOKEN}":
            return _json({"code": 0, "message": "401: Unauthorized"}, 401)
        if path == "/gateway/bot":
            limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
            return _json(
                {"url": self.gateway_url, "shards": self.shards, "session_start_limit": limit}
            )
        if path == "/users/@me":
            return _json(serializers.user_payload(self.backend.bot_user))
        if self._lacks_bot(path):
            return _json({"code": 50001, "message": "Missing Access"}, 403)
        try:
            result = router.dispatch(
                self.backend,
                request.method,
                path,
                json=body,
                params=dict(request.query),
                files=files,
            )
        except BackendError as error:
            refusal = {"code": error.code, "message": error.message, "retry_after": 0.05}
            return _json(refusal, error.status)
        if path.endswith("/callback"):
            self._answered[int(path.split("/")[2])].set()
            self.unanswered.pop(int(path.split("/")[2]), None)
        return web.Response(status=204) if result is None else _json(result)

    def _lacks_bot(self, path):
        _, kind, id_, *_ = f"{path}/".split("/")
        if kind == "channels" and int(id_) in self.backend.channels:
            return self.backend.channels[int(id_)].guild_id in self.without_bot
        return kind == "guilds" and int(id_) in self.without_bot


async def _read_body(request):
    if not request.content_type.startswith("multipart/"):
        return (await request.json() if request.can_read_body else None), []
    form = dict(await request.post())
    body = json.loads(form.pop("payload_json"))
    return body, [
        SimpleNamespace(filename=part.filename, fp=io.BytesIO(part.file.read()), description=None)
        for part in form.values()
    ]


def _json(data, status=200):
    # discord.py wants this content type exactly, and takes a 429 without Via for a ban.
    headers = {"Content-Type": "application/json", "Via": "1.1 loopback"}
    return web.Response(body=json.dumps(data).encode(), status=status, headers=headers)
