"""One running bot on the simulated Discord, driven a script line at a time."""

import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast
from urllib.parse import quote

import discord
from simcord import BackendError, ChannelHandle, InteractionResult, ResponseMessage, SetupError
from simcord.backend.models import Message

from bot.app import Turnkeeper, create_bot
from bot.config import DatabaseSettings, Settings
from bot.dice.source import DiceSource, ScriptedDice
from bot.errors import Refusal
from bot.sandbox import script
from bot.sandbox.forms import labels_of, read_form
from bot.sandbox.memory import Memory, recall, remember
from bot.sandbox.options import TypedCommand, read_call, read_values
from bot.sandbox.posts import Post, read_post
from bot.sandbox.pressing import Control, SentReplies, best_fit
from bot.sandbox.simulator import Simulator
from bot.sandbox.world import MANAGER, World
from bot.services.call import Services
from bot.text import escape, find, hint, quoted

_WATCHED_LOGGERS = ("bot", "cogs", "discord", "asyncio")
_START = script.Place("table")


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
        self, new_bot: Callable[[], Turnkeeper], env: Simulator, dice: ScriptedDice
    ) -> None:
        self.env = env
        self.world = World(env)
        self.dice = dice
        self.user = MANAGER
        self.place = _START
        self.folder = Path()  # Where attachments are looked for after the current directory.
        self.database: Path | None = None  # Set if it outlives this run.
        self.log = _ErrorLog()
        self.sent = SentReplies()
        self._new_bot = new_bot
        self._memory = Memory(clock=env.now())
        self._errors_taken = 0
        self._popups: list[Post] = []
        self._forms: dict[str, InteractionResult] = {}

    @property
    def channel(self) -> ChannelHandle:
        if self.place.channel == script.DIRECT:
            return self.world.user(self.user).dm_channel
        return self.world.channel(self.place.channel, self.place.thread)

    @property
    def services(self) -> Services:
        return cast("Turnkeeper", self.env.bot).services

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
            case "form":
                await self._submit(step.argument)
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
                await self.env.restart_bot(self.watched(self._new_bot()))
        self.save()
        await self.env.settle()

    def watched(self, bot: Turnkeeper) -> Turnkeeper:
        bot.services.on_reply = self.sent.note
        return bot

    def take_posts(self) -> list[Post]:
        """What the bot has posted since the last call, as it now stands."""
        backend = self.env.backend
        arrivals, backend.posted = backend.posted, []
        posts, self._popups = self._popups, []
        for arrived in arrivals:
            message = backend.messages.get(arrived.channel_id, {}).get(arrived.id)
            if message and message.author_id == backend.bot_user.id and not message.system_metadata:
                offers = self.sent.reply_of(message).offers
                named = {self.world.name_of(user): labels for user, labels in offers.items()}
                posts.append(replace(read_post(self.world, message, arrived), offers=named))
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
        actor, backend = self._actor(), self.env.backend
        if among is None:
            here = backend.messages[self.channel.id].values()
            among = [message for message in here if message.visible_to(actor.id)]
            among.sort(key=lambda message: backend.touched.get(message.id, message.id))
        labels: dict[str, None] = {}
        for message in reversed(among):
            offered = self.sent.controls_of(message, actor.id)
            labels |= dict.fromkeys(control.label for control in offered)
            if control := best_fit(label, offered):
                return await self._use(control)
        raise Refusal(
            f"{escape(self.user)} sees no button {quoted(label)} here.{hint(label, labels)}"
        )

    async def complete(self, command: str, option: str, typed: str, **filled: Any) -> list[Any]:
        request = self._actor().autocomplete(*self._where(), command, option, typed, **filled)
        return list(await self._send(request))

    async def _submit(self, text: str) -> None:
        if (shown := self._forms.get(self.user)) is None or shown.modal is None:
            raise Refusal(f"{escape(self.user)} has no form open.")
        values = read_form(shown.modal, self.world.with_mentions(text), self.folder)
        await self._send(self._actor().submit_modal(shown, values))

    async def _use(self, control: Control) -> None:
        _, custom_id, value, message = control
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
        self._popups.append(Post(self.place_name, text, private=True, reader=self.user))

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
            self._forms.pop(self.user, None)
            if modal := result.modal:
                self._forms[self.user] = result
                title, fields = escape(modal["title"]), labels_of(modal)
                self._popups.append(Post(self.place_name, title, True, self.user, form=fields))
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
        sandbox.watched(bot)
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
