"""Servers, channels, users and roles, each made when it is first named."""

import hashlib
import re
from collections.abc import Iterable

import discord
from simcord import ChannelHandle, GuildHandle, MemberActor, RoleHandle, UserHandle

from bot.sandbox.simulator import Simulator

HOME = "home"
MANAGER = "gm"

Key = tuple[str, ...]
"""A kind (user, server, channel, thread or role), then its names from the server down."""

_MANAGING = discord.Permissions(
    manage_guild=True, manage_channels=True, manage_messages=True, manage_threads=True
)
_TYPED_MENTION = re.compile(r"(?<![\w<@])@(?!everyone\b|here\b)([a-z]\w{0,31})\b")
_MENTION = re.compile(r"<(@[!&]?|#)(\d{1,20})>")
_COMMAND_MENTION = re.compile(r"<(/[\w -]+):\d+>")


def stable_id(key: Key) -> int:
    """An 18-digit id that depends on the name alone, so that a reopened database still fits."""
    digest = hashlib.sha256("\0".join(key).encode(errors="replace")).digest()
    return 10**17 + int.from_bytes(digest[:8]) % (9 * 10**17)


class World:
    def __init__(self, env: Simulator) -> None:
        self.env = env
        self.backend = env.backend
        self.server_name = HOME
        self.made: dict[Key, int] = {}

    def rebuild(self, keys: Iterable[Key], adult: Iterable[int]) -> None:
        self.backend.adult_channels.update(adult)
        for key in keys:
            self._id(key)

    @property
    def server(self) -> GuildHandle:
        return GuildHandle(self.env, self.backend.guilds[self._id(("server", self.server_name))])

    def user(self, name: str) -> UserHandle:
        return UserHandle(self.env, self.backend.users[self._id(("user", name.lower()))])

    def member(self, name: str) -> MemberActor:
        return MemberActor(self.env, self.server, self.user(name))

    def channel(self, name: str, thread: str | None = None) -> ChannelHandle:
        names = (self.server_name, name)
        key = ("thread", *names, thread) if thread else ("channel", *names)
        return ChannelHandle(self.env, self.server, self.backend.channels[self._id(key)])

    def role(self, name: str) -> RoleHandle:
        if name.lower() == "everyone":
            return self.server.default_role
        role_id = self._id(("role", self.server_name, name))
        return RoleHandle(self.env, self.server, self.backend.get_role(self.server.id, role_id))

    def restrict(self, name: str, adult: bool) -> None:
        channel_id, restricted = self.channel(name).id, self.backend.adult_channels
        (restricted.add if adult else restricted.discard)(channel_id)
        self.backend.announce_channel_update(channel_id)

    def forbid_pinning(self) -> None:
        roles = [r for r in self.backend.guilds[self.server.id].roles.values() if r.managed]
        for role in roles:
            role.permissions &= ~discord.Permissions.pin_messages.flag
        self.backend.announce_role_updates(self.server.id, roles)

    def place_name(self, channel_id: int) -> str:
        channel = self.backend.channels.get(channel_id)
        if channel is None:
            return "deleted-channel"
        if channel.guild_id is None:
            return "@" + self.backend.users[channel.recipient_ids[0]].name
        if channel.is_thread and channel.parent_id:
            return f"{self.place_name(channel.parent_id)}/{channel.name}"
        return str(channel.name)

    def name_of(self, user_or_role: int) -> str:
        roles = (guild.roles.get(user_or_role) for guild in self.backend.guilds.values())
        found = self.backend.users.get(user_or_role) or next(filter(None, roles), None)
        return found.name.removeprefix("@") if found else "unknown"

    def with_mentions(self, text: str) -> str:
        """`@bo` as Discord's client sends it."""
        return _TYPED_MENTION.sub(lambda found: self.user(found[1]).mention, text)

    def with_names(self, text: str) -> str:
        """Mentions as Discord's client shows them."""

        def shown(found: re.Match[str]) -> str:
            name = self.place_name if found[1] == "#" else self.name_of
            return found[1][0] + name(int(found[2]))

        return _MENTION.sub(shown, _COMMAND_MENTION.sub(r"\1", text))

    def _id(self, key: Key) -> int:
        if key not in self.made:
            self._make(key, stable_id(key))
            self.made[key] = stable_id(key)
        return self.made[key]

    def _make(self, key: Key, new_id: int) -> None:
        kind, *names = key
        if kind == "user":
            self.backend.next_id = new_id
            self.backend.make_user(names[0])
            for guild_id in self.backend.guilds:
                self.backend.add_member(guild_id, new_id)
        elif kind == "server":
            self._make_server(names[0], new_id)
        elif kind == "thread":
            parent, owner = self._id(("channel", *names[:2])), self.user(MANAGER).id
            self.backend.next_id = new_id
            self.backend.create_thread(parent, names[2], owner)
        else:
            guild_id = self._id(("server", names[0]))
            create = self.backend.create_role if kind == "role" else self.backend.create_channel
            self.backend.next_id = new_id
            create(guild_id, names[1])

    def _make_server(self, name: str, guild_id: int) -> None:
        manager = self.user(MANAGER).id
        self.env.create_guild(name, id=guild_id)
        for (kind, *_), user_id in self.made.items():
            if kind == "user":
                self.backend.add_member(guild_id, user_id)
        role = self.backend.create_role(guild_id, "Managers", permissions=_MANAGING.value)
        self.backend.add_member_role(guild_id, manager, role.id)
