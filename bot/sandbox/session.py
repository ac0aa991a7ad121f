"""One running bot on the simulated Discord, driven a script line at a time."""

import logging
import re
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, assert_never, cast
from urllib.parse import quote

import discord
from simcord import BackendError, ChannelHandle, InteractionResult, ResponseMessage, SetupError
from simcord.backend.models import Message

from bot.app import create_bot
from bot.config import DatabaseSettings, Settings
from bot.dice.source import DiceSource, ScriptedDice
from bot.sandbox import script
from bot.sandbox.memory import Memory, recall, remember
from bot.sandbox.options import Call, read_call, read_values
from bot.sandbox.posts import Post, controls, read_post
from bot.sandbox.script import BadLine, quoted
from bot.sandbox.simulator import Simulator
from bot.sandbox.world import MANAGER, Key, World
from bot.text import escape, find, fold, hint

_WATCHED_LOGGERS = ("bot", "cogs", "discord", "asyncio")
_DECORATION = re.compile(r"^\W+")


class _ErrorLog(logging.Handler):
    """The bot catches its own errors and apologises; its log is where they show."""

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
        self.place = script.Go("table")
        self.folder = Path()  # Where attachments are sought after the current directory.
        self.database: Path | None = None  # Set if it outlives this run.
        self.log = _ErrorLog()
        self._new_bot = new_bot
        self._memory = Memory(clock=env.now())
        self._errors_taken = 0
        self._shown: list[Post] = []

    @property
    def channel(self) -> ChannelHandle:
        if self.place.channel == script.DIRECT:
            return self.world.user(self.user).dm_channel
        return self.world.channel(self.place.channel, self.place.thread)

    async def perform(self, step: script.Step) -> None:
        match step:
            case script.Act():
                self.user = step.user or self.user
                await self._act(step)
            case script.Go():
                self.place = step
                if step.adult is not None:
                    self.world.restrict(step.channel, step.adult)
            case script.Server():
                self.world.server_name, self.place = step.name, script.Go("table")
            case script.Dice():
                self.dice.force(step.faces)
            case script.Wait():
                self.save(ahead=step.seconds)
                await self.env.skip_time(step.seconds)
            case script.Restart():
                await self.env.close_bot()
                await self.env.restart_bot(self._new_bot())
            case _:
                assert_never(step)
        self.save()
        await self.env.settle()

    def take_posts(self) -> list[Post]:
        """What the bot has posted since the last call, as it now stands."""
        backend = self.env.backend
        arrivals, backend.posted = backend.posted, []
        posts, self._shown = self._shown, []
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
        """Called before the bot acts, so that not even a killed run leaves the memory behind."""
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
        raise BadLine(
            f"{escape(self.user)} sees no button {quoted(label)} here.{hint(label, labels)}"
        )

    async def complete(self, command: str, option: str, typed: str, **filled: Any) -> list[Any]:
        with self._client():
            arguments = (*self._where(), command, option, typed)
            return cast("list[Any]", await self._actor().autocomplete(*arguments, **filled))

    async def _act(self, act: script.Act) -> None:
        match act.deed:
            case script.Command(text):
                call = self._read(text)
                values = read_values(call, self.world, self.folder)
                with self._client():
                    self._expect_answer(
                        await self._actor().slash(*self._where(), call.name, **values)
                    )
            case script.Complete(text):
                await self._suggest(self._read(text))
            case script.Press(label):
                await self.press(label)
            case script.Chat(text):
                actor, text = self._actor(), self.world.with_mentions(text)
                with self._client():
                    await (actor.send(self.channel, text) if self._where() else actor.send_dm(text))
            case script.Menu(name):
                await self._open_menu(name)
            case _:
                assert_never(act.deed)

    async def _use(self, message: Message, control: tuple[str, str, str | None]) -> None:
        _, custom_id, value = control
        actor, target = self._actor(), ResponseMessage(self.env, message)
        with self._client(), self.env.showing(message):
            if value is None:
                self._expect_answer(await actor.click(target, custom_id=custom_id))
            else:
                self._expect_answer(await actor.select(target, [value], custom_id=custom_id))

    async def _suggest(self, call: Call) -> None:
        if not call.typed:
            raise BadLine("End the line with the option to complete, like this: target:Go")
        option, typed = call.typed.popitem()
        filled = read_values(call, self.world, self.folder)
        choices = await self.complete(call.name, option, typed, **filled)
        text = "\n".join(escape(choice["name"]) for choice in choices)
        place = self.world.place_name(self.channel.id)
        self._shown.append(Post(place, text, private=True, reader=self.user))

    async def _open_menu(self, name: str) -> None:
        backend = self.env.backend
        here = backend.messages[self.channel.id].values()
        chat = [m for m in here if m.author_id != backend.bot_user.id and not m.system_metadata]
        if not chat or not self._where():
            raise BadLine(
                'A menu opens on the newest message in a channel. Write "a message" first.'
            )
        menus = [spec["name"] for spec in self._commands(discord.AppCommandType.message)]
        name, target = find(name, menus, "menu command"), ResponseMessage(self.env, chat[-1])
        with self._client():
            self._expect_answer(await self._actor().context_menu(self.channel, name, target))

    def _read(self, text: str) -> Call:
        return read_call(text, self._commands(discord.AppCommandType.chat_input))

    def _commands(self, kind: discord.AppCommandType) -> list[dict[str, Any]]:
        synced = self.env.backend.commands.get(None, {}).values()
        return [spec for spec in synced if spec["type"] == kind.value]

    def _actor(self) -> Any:
        """A member, or in a direct message a user, whose methods take no channel."""
        return self.world.member(self.user) if self._where() else self.world.user(self.user)

    def _where(self) -> tuple[ChannelHandle, ...]:
        return () if self.place.channel == script.DIRECT else (self.channel,)

    @contextmanager
    def _client(self) -> Iterator[None]:
        """Around one action, turning what Discord's client would not send into a bad line."""
        self.world.user(self.user)
        self.save()
        try:
            yield
        except (SetupError, BackendError) as error:
            raise BadLine(escape(str(error)) + ".") from None

    def _expect_answer(self, result: InteractionResult) -> None:
        thinking = result.response is not None and result.response.flags.loading
        if thinking or not result.acknowledged:
            self.log.errors.append(RuntimeError("The bot left an interaction unanswered."))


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

        def new_bot() -> Any:
            return create_bot(chosen, dice=forced, sandbox=True)

        bot = new_bot()
        await bot.services.database.prepare()
        start = start or datetime.now(UTC).replace(microsecond=0)
        memory = recall(path) or Memory(clock=start)
        sandbox = Sandbox(new_bot, Simulator(bot, max(start, memory.clock)), forced)
        sandbox.database = database
        sandbox.world.rebuild(cast("list[Key]", memory.made), memory.adult)
        sandbox.save()
        for name in _WATCHED_LOGGERS:
            logging.getLogger(name).addHandler(sandbox.log)
            stack.callback(logging.getLogger(name).removeHandler, sandbox.log)
        stack.push_async_callback(sandbox.env.shutdown)
        stack.push_async_callback(sandbox.env.close_bot)
        await sandbox.env.start()
        yield sandbox
