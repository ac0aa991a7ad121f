"""One running bot on the simulated Discord, driven a script line at a time."""

import logging
import re
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from urllib.parse import quote

import discord
from simcord import BackendError, ChannelHandle, InteractionResult, ResponseMessage, SetupError
from simcord.backend.models import Message

from bot.app import create_bot
from bot.config import DatabaseSettings, Settings
from bot.dice.source import DiceSource, ScriptedDice
from bot.errors import Refusal
from bot.sandbox import script
from bot.sandbox.memory import Memory, recall, remember
from bot.sandbox.options import TypedCommand, read_call, read_values
from bot.sandbox.posts import Post, controls, read_post
from bot.sandbox.simulator import Simulator
from bot.sandbox.world import MANAGER, World
from bot.text import escape, find, fold, hint, quoted

_WATCHED_LOGGERS = ("bot", "cogs", "discord", "asyncio")
_START = script.Place("table")
_DECORATION = re.compile(r"^\W+")


class _ErrorLog(logging.Handler):
    """The bot catches its own errors, so they show only in its log."""

    def __init__(self) -> None:
        super().__init__(logging.ERROR)
        self.errors: list[BaseException] = []

    def emit(self, record: logging.LogRecord) -> None:
        error = record.exc_info[1] if record.exc_info else None
        self.errors.append(error or RuntimeError(record.getMessage()))


class Sandbox:
    def __init__(
        self, new_bot: Callable[[], discord.Client], env: Simulator, dice: ScriptedDice
    ) -> None:
        self.env = env
        self.world = World(env)
        self.dice = dice
        self.user = MANAGER
        self.place = _START
        self.folder = Path()  # Where attachments are looked for after the current directory.
        self.database: Path | None = None  # Set if it outlives this run.
        self.log = _ErrorLog()
        self._new_bot = new_bot
        self._memory = Memory(clock=env.now())
        self._errors_taken = 0
        self._suggestions: list[Post] = []

    @property
    def channel(self) -> ChannelHandle:
        if self.place.channel == script.DIRECT:
            return self.world.user(self.user).dm_channel
        return self.world.channel(self.place.channel, self.place.thread)

    @property
    def place_name(self) -> str:
        return self.world.place_name(self.channel.id)

    async def perform(self, step: script.Step) -> None:
        self.user = step.user or self.user
        match step.kind:
            case "command":
                call = self._read(step.argument)
                values = read_values(call, self.world, self.folder)
                await self._send(self._actor().slash(*self._where(), call.name, **values))
            case "complete":
                await self._suggest(self._read(step.argument))
            case "press":
                await self.press(step.argument.strip())
            case "chat":
                send = self._actor().send if self._where() else self._actor().send_dm
                text = self.world.with_mentions(step.argument)
                await self._send(send(*self._where(), text))
            case "menu":
                await self._open_menu(step.argument)
            case "in":
                self.place = script.parse_place(step.argument)
                if self.place.adult is not None:
                    self.world.restrict(self.place.channel, self.place.adult)
            case "server":
                self.world.server_name, self.place = step.argument, _START
            case "dice":
                self.dice.force(script.parse_faces(step.argument))
            case "wait":
                seconds = script.parse_seconds(step.argument)
                self.save(ahead=seconds)
                await self.env.skip_time(seconds)
            case "restart":
                await self.env.close_bot()
                await self.env.restart_bot(self._new_bot())
        self.save()
        await self.env.settle()

    def take_posts(self) -> list[Post]:
        """What the bot has posted since the last call, as it now stands."""
        backend = self.env.backend
        arrivals, backend.posted = backend.posted, []
        posts, self._suggestions = self._suggestions, []
        for arrived in arrivals:
            message = backend.messages.get(arrived.channel_id, {}).get(arrived.id)
            if message and message.author_id == backend.bot_user.id and not message.system_metadata:
                posts.append(read_post(self.world, message, arrived))
        return posts

    def take_errors(self) -> list[BaseException]:
        """What the bot has raised since the last call."""
        caught = [*self.env.errors_since(self._errors_taken), *self.log.errors]
        self._errors_taken, self.log.errors = self.env.error_cursor, []
        return list({id(error): error for error in caught}.values())

    def save(self, ahead: float = 0) -> None:
        """Called before the bot acts, so that the memory is current even if the run is killed."""
        _ = self.channel  # Naming a channel makes it.
        later = self.env.now() + timedelta(seconds=ahead + 2)
        memory = Memory(
            clock=later.replace(microsecond=0),
            made=list(self.world.made),
            adult=sorted(self.env.backend.adult_channels),
        )
        if self.database and memory != self._memory:
            remember(self.database, memory)
        self._memory = memory

    async def press(self, label: str, among: list[Message] | None = None) -> None:
        """Press the newest button that the user sees, or one on the given messages."""
        actor, wanted = self._actor(), fold(label)
        if among is None:
            here = self.env.backend.messages[self.channel.id].values()
            among = [message for message in here if message.visible_to(actor.id)]
        labels: dict[str, None] = {}
        for message in reversed(among):
            offered = {fold(control[0]): control for control in reversed([*controls(message)])}
            labels |= {control[0]: None for control in controls(message)}
            fitting = [
                control
                for key, control in reversed(offered.items())
                if key.startswith(wanted) or _DECORATION.sub("", key).startswith(wanted)
            ]
            if fitting:
                return await self._use(message, offered.get(wanted) or fitting[0])
        raise Refusal(
            f"{escape(self.user)} sees no button {quoted(label)} here.{hint(label, labels)}"
        )

    async def complete(self, command: str, option: str, typed: str, **filled: Any) -> list[Any]:
        request = self._actor().autocomplete(*self._where(), command, option, typed, **filled)
        return list(await self._send(request))

    async def _use(self, message: Message, control: tuple[str, str, str | None]) -> None:
        _, custom_id, value = control
        actor, target = self._actor(), ResponseMessage(self.env, message)
        with self.env.showing(message):
            if value is None:
                await self._send(actor.click(target, custom_id=custom_id))
            else:
                await self._send(actor.select(target, [value], custom_id=custom_id))

    async def _suggest(self, call: TypedCommand) -> None:
        if not call.typed:
            raise Refusal("End the line with the option to complete, like this: target:Go")
        option, typed = call.typed.popitem()
        filled = read_values(call, self.world, self.folder)
        choices = await self.complete(call.name, option, typed, **filled)
        text = "\n".join(escape(choice["name"]) for choice in choices)
        self._suggestions.append(Post(self.place_name, text, private=True, reader=self.user))

    async def _open_menu(self, name: str) -> None:
        backend = self.env.backend
        here = backend.messages[self.channel.id].values()
        chat = [m for m in here if m.author_id != backend.bot_user.id and not m.system_metadata]
        if not chat or not self._where():
            raise Refusal(
                'A menu opens on the newest message in a channel. Write "a message" first.'
            )
        menus = [spec["name"] for spec in self._commands(discord.AppCommandType.message)]
        name, target = find(name, menus, "menu command"), ResponseMessage(self.env, chat[-1])
        await self._send(self._actor().context_menu(self.channel, name, target))

    def _read(self, text: str) -> TypedCommand:
        return read_call(text, self._commands(discord.AppCommandType.chat_input))

    def _commands(self, kind: discord.AppCommandType) -> list[dict[str, Any]]:
        synced = self.env.backend.commands.get(None, {}).values()
        return [spec for spec in synced if spec["type"] == kind.value]

    def _actor(self) -> Any:
        """A member, or in a direct message a user, whose methods take no channel."""
        return self.world.member(self.user) if self._where() else self.world.user(self.user)

    def _where(self) -> tuple[ChannelHandle, ...]:
        return () if self.place.channel == script.DIRECT else (self.channel,)

    async def _send(self, action: Awaitable[Any]) -> Any:
        """Refuses what Discord's client would not send, and notes an unanswered interaction."""
        self.save()
        try:
            result = await action
        except (SetupError, BackendError) as error:
            raise Refusal(escape(str(error)) + ".") from None
        if isinstance(result, InteractionResult):
            thinking = result.response is not None and result.response.flags.loading
            if thinking or not result.acknowledged:
                self.log.errors.append(RuntimeError("The bot left an interaction unanswered."))
        return result


@asynccontextmanager
async def open_sandbox(
    database: Path | None = None,
    *,
    settings: Settings | None = None,
    start: datetime | None = None,
    dice: DiceSource | None = None,
) -> AsyncIterator[Sandbox]:
    """Start the bot on `database`, or on a throwaway one. `dice` follows any forced faces."""
    async with AsyncExitStack() as stack:
        path = database or Path(stack.enter_context(TemporaryDirectory())) / "sandbox.db"
        stored = DatabaseSettings(url=f"sqlite:///{quote(str(path.absolute()))}")
        chosen = (settings or Settings()).model_copy(update={"database": stored})
        forced = ScriptedDice(then=dice)
        new_bot = partial(create_bot, chosen, dice=forced, sandbox=True)
        bot = new_bot()
        await bot.services.database.prepare()
        start = start or datetime.now(UTC).replace(microsecond=0)
        memory = recall(path) or Memory(clock=start)
        sandbox = Sandbox(new_bot, Simulator(bot, max(start, memory.clock)), forced)
        sandbox.database = database
        sandbox.world.rebuild(memory.made, memory.adult)
        sandbox.save()
        for name in _WATCHED_LOGGERS:
            logging.getLogger(name).addHandler(sandbox.log)
            stack.callback(logging.getLogger(name).removeHandler, sandbox.log)
        stack.push_async_callback(sandbox.env.shutdown)
        stack.push_async_callback(sandbox.env.close_bot)
        await sandbox.env.start()
        yield sandbox
