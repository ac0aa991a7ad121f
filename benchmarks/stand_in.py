"""The tests' loopback Discord with the busy routes cut short.

SimCord validates and keeps every message, which takes longer than an echo bot does to answer. That
would hold the yardstick back and flatter every ratio.
"""

import asyncio
import itertools
import json
import time
from collections import Counter
from dataclasses import dataclass, field
from functools import cache

import discord
from aiohttp import web
from simcord import interactions
from simcord.backend import serializers

from bot.ui.trackers import HEADING
from tests.kit.loopback import PATIENCE, Loopback

COMMAND, COMPONENT = 2, 3
REPLY = discord.InteractionResponseType.channel_message.value
EPHEMERAL = discord.MessageFlags.ephemeral.flag
MANAGER = str(discord.Permissions(manage_guild=True, manage_channels=True).value)


@dataclass
class Room:
    """The one channel of a server."""

    id: int
    interaction: dict
    prompt: dict = field(default_factory=dict)
    """The newest message with buttons."""
    posts: list[dict] = field(default_factory=list)
    """Messages that answer no interaction, trackers aside."""


@dataclass
class Exchange:
    room: Room
    began: float
    done: asyncio.Future
    seconds: float = 0.0
    """Until it was acknowledged."""
    deferred: bool = False


class StandIn(Loopback):
    def __init__(self, rooms):
        super().__init__()
        self.rooms = [self._room(number) for number in range(rooms)]
        self.calls = Counter()
        self._by_id = {room.id: room for room in self.rooms}
        self._ids = itertools.count(discord.utils.time_snowflake(discord.utils.utcnow()))
        self._open = {}
        self._data = cache(lambda text: self.command_data("gm", text, "table"))
        self._message = {
            "type": 0,
            "author": serializers.user_payload(self.backend.bot_user),
            "timestamp": self.backend.now_iso(),
            "edited_timestamp": None,
            "content": "",
            **dict.fromkeys(("tts", "pinned", "mention_everyone"), False),
            **dict.fromkeys(("mentions", "mention_roles", "attachments", "embeds"), ()),
        }

    def _room(self, number):
        self.world.server_name = f"server {number}"
        channel, guild, user = self.world.channel("table"), self.world.server, self.world.user("gm")
        _, payload = interactions.base_payload(
            self.backend, type=0, channel_id=channel.id, guild_id=guild.id, user_id=user.id, data={}
        )
        return Room(channel.id, payload)

    async def type(self, room, user_id, text, manager=False):
        return await self._ask(room, user_id, manager, type=COMMAND, data=self._data(text))

    async def click(self, room, user_id, button):
        data = {"custom_id": button["custom_id"], "component_type": button["type"]}
        return await self._ask(room, user_id, False, type=COMPONENT, data=data, message=room.prompt)

    async def _ask(self, room, user_id, manager, **fields):
        """Gives the reply and its `Exchange`."""
        id_, member = str(next(self._ids)), room.interaction["member"]
        user = member["user"] | {"id": str(user_id)}
        member = member | {"user": user, "roles": [], "permissions": MANAGER if manager else "0"}
        done = asyncio.get_running_loop().create_future()
        exchange = self._open[id_] = Exchange(room, time.monotonic(), done)
        payload = room.interaction | fields | {"id": id_, "token": id_, "member": member}
        self._publish("INTERACTION_CREATE", payload)
        try:
            async with asyncio.timeout(PATIENCE):
                return await done, exchange
        finally:
            del self._open[id_]

    async def _rest(self, request):
        route = request.method, *request.match_info["path"].split("/")[1:]
        if route[0] == "GET":
            return await super()._rest(request)
        if self.latency:
            await asyncio.sleep(self.latency)
        match route:
            case "POST", "interactions", id_, _, "callback":
                return _json(self._acknowledge(id_, await _body(request)))
            case ("POST", "webhooks", _, id_) | ("PATCH", "webhooks", _, id_, "messages", _):
                message = self._store(self.rooms[0], await _body(request))
                if (exchange := self._open.get(id_)) and not exchange.done.done():
                    late = message["content"] == "Done."
                    exchange.done.set_result(exchange.room.posts[-1] if late else message)
                return _json(message)
            case "POST", "channels", id_, "messages":
                room = self._by_id[int(id_)]
                message = self._store(room, await _body(request))
                if message["content"] != HEADING:
                    room.posts.append(message)
                return _json(message)
            case "PATCH", "channels", id_, "messages", _:
                self.calls["tracker edits"] += 1
                return _json(self._store(self._by_id[int(id_)], await _body(request)))
            case "PUT" | "DELETE", "channels", *_:
                return web.Response(status=204)
        return await super()._rest(request)

    def _acknowledge(self, id_, body):
        exchange = self._open[id_]
        exchange.seconds = time.monotonic() - exchange.began
        exchange.deferred = body["type"] != REPLY
        answer = {"interaction": {"id": id_, "type": COMMAND}}
        if not exchange.deferred:
            message = self._store(exchange.room, body["data"])
            exchange.done.set_result(message)
            answer["resource"] = {"type": REPLY, "message": message}
        return answer

    def _store(self, room, body):
        shown = {key: value for key, value in body.items() if value and key != "attachments"}
        message = self._message | shown | {"id": str(next(self._ids)), "channel_id": str(room.id)}
        if shown.get("components") and not is_private(message):
            room.prompt = message
        return message


def is_private(message):
    return bool(message.get("flags", 0) & EPHEMERAL)


async def _body(request):
    if request.content_type.startswith("multipart/"):
        return json.loads((await request.post())["payload_json"])
    return json.loads(await request.read())


def _json(data):
    return web.Response(body=json.dumps(data).encode(), content_type="application/json")
