"""One use case's context: who calls, from where, and the games that are open to them there."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterable, Mapping
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar
from weakref import WeakValueDictionary

from bot.dice.budget import BudgetedDice
from bot.dice.source import DiceSource
from bot.engine import AnyFight, AnySystem
from bot.engine.budget import Budget
from bot.engine.options import Options, in_force
from bot.errors import Refusal
from bot.services.reply import Reply
from bot.storage import campaigns, housekeeping, log, rule_files, servers
from bot.storage.campaigns import Campaign
from bot.storage.database import Database, Transaction
from bot.storage.encounters import EncounterRow
from bot.storage.rolls import Roll
from bot.storage.rule_texts import RuleTexts
from bot.storage.servers import Server
from bot.storage.story import Passage
from bot.systems.rulefile import RuledGame, load
from bot.text import bold, candidates, fold, listing, mistyped, quoted
from bot.workers import Workers

T = TypeVar("T")

NO_SERVER = 0
BURST_PAUSE = 0.02
"""Seconds left to others between two requests that a user sent at once."""
_ALSO_CALLED = dict.fromkeys(map(fold, ("dnd", "d&d", "dnd 5e", "d&d 5e")), "5e")


def likely_meant(typed: str, names: Collection[str]) -> list[str]:
    """Among games' names and titles, for something that is none of them."""
    known = _ALSO_CALLED.get(fold(typed), "")
    return [known] if known in names else mistyped(typed, names)


class Repeated(Exception):
    """Discord delivered a request that has been carried out already."""


class Registered(NamedTuple):
    """A slash command as Discord knows it."""

    id: int
    adult: bool


@dataclass(frozen=True)
class Place:
    guild_id: int
    """NO_SERVER in a DM, or in a server that has not installed the bot."""
    channel_id: int
    root_id: int
    """The channel itself, or the thread's parent."""
    adult: bool = False
    """Known to be age-restricted."""


@dataclass(frozen=True)
class Caller:
    place: Place
    user_id: int | None = None
    """None for the bot's own timer."""
    name: str = ""
    request_id: int | None = None
    manages_server: bool = False
    manages_channels: bool = False
    role_ids: Collection[int] = ()
    posting_warning: str | None = None
    """What is wrong and how to fix it, if the bot cannot post here by itself."""
    typed: str = ""
    """For autocomplete: the name as far as it is typed."""
    message_id: int | None = None
    """The message whose button was pressed."""


@dataclass
class Call:
    services: "Services"
    tx: Transaction
    caller: Caller
    now: int
    server: Server
    campaign: Campaign | None
    texts: dict[str, str] = field(default_factory=dict)
    """The rule files of the server's own games, by name. Each is loaded when first asked for."""
    _loaded: dict[str, RuledGame] = field(default_factory=dict, init=False)
    wake_at: int | None = field(default=None, init=False)
    budget: Budget = field(default_factory=Budget, init=False)

    @property
    def dice(self) -> DiceSource:
        return BudgetedDice(self.services.dice, self.budget)

    @property
    def place(self) -> Place:
        return self.caller.place

    @property
    def guild_id(self) -> int:
        return self.caller.place.guild_id

    @property
    def user_id(self) -> int:
        assert self.caller.user_id is not None
        return self.caller.user_id

    @property
    def scope(self) -> str:
        return campaigns.scope_of(self.campaign, self.place.root_id)

    @property
    def runs_campaign(self) -> bool:
        """A GM of this channel's campaign, or a server manager standing in."""
        if self.campaign is None:
            return False
        return self.caller.user_id in self.campaign.gm_ids or self.caller.manages_server

    def options(self, system: AnySystem) -> Options:
        plays = self.campaign is not None and self.campaign.system == system.name
        return in_force(system.options, self.campaign.options if self.campaign and plays else {})

    def new_roll(self, text: str, secrecy: str) -> Roll:
        place, campaign_id = self.place, self.campaign.id if self.campaign else None
        made = place.guild_id, place.channel_id, self.caller.user_id, self.now, text, secrecy
        return Roll(*made, None, None, place.adult, campaign_id, None)

    def new_passage(self, kind: str, text: str, **more: Any) -> Passage:
        """For the story of this channel's campaign. Store it with `story.save`."""
        place, campaign = self.place, self.campaign
        where = place.guild_id, campaign.id if campaign else None, place.channel_id
        more = {"system": campaign.system if campaign else None, "adult": place.adult} | more
        return Passage(*where, self.now, self.caller.user_id, kind, text, **more)

    def with_warning(self, text: str) -> str:
        """For the start of anything that relies on the bot's own posts."""
        return f"{text}\n{self.caller.posting_warning}" if self.caller.posting_warning else text

    def wake(self, at: int | None) -> None:
        """Have the timer run at that time, if this call commits."""
        if at is not None:
            self.wake_at = at if self.wake_at is None else min(at, self.wake_at)

    # The gate. Services get a game from here alone, so no path plays or shows one it is shut to.

    def barrier(self, name: str) -> str | None:
        """Why that game is shut here, without naming it."""
        if not self.offers(name):
            if name in self.server.games:
                return "That game was removed from this server. `/game install` brings it back."
            return "That game is not available on this bot."
        if self.is_for_adults(name) and not self.place.adult:
            return "That is only available in age-restricted channels and their threads."
        if not self.is_switched_on(name):
            return "That game is off in this server. A manager turns it on in `/settings system`."
        return None

    def offers(self, name: str) -> bool:
        built_in = name in self.services.systems and name not in self.services.disabled
        return built_in or name in self.texts

    def is_for_adults(self, name: str) -> bool:
        return name in self.services.systems and self.services.systems[name].adults_only

    def is_switched_on(self, name: str) -> bool:
        return self.server.systems.get(name, not self.is_for_adults(name))

    def allows(self, name: str) -> bool:
        return self.barrier(name) is None

    def system(self, name: str) -> AnySystem:
        if (barrier := self.barrier(name)) is not None:
            raise Refusal(barrier)
        return self._system(name)

    def _system(self, name: str) -> AnySystem:
        return self._load(self.texts[name]) if name in self.texts else self.services.systems[name]

    def _load(self, text: str) -> RuledGame:
        """The same object for the whole call, whatever the shared cache drops meanwhile."""
        if text not in self._loaded:
            self._loaded[text] = load(text)
        return self._loaded[text]

    async def system_of(self, row: EncounterRow, *, leaving: bool = False) -> AnySystem:
        """By the rules that it opened with.

        `leaving` passes the gate, for leaving and deleting, which always work. Show nothing of it.
        """
        if not leaving:
            self.system(row.system)
        if row.rules is None:
            return self.services.systems[row.system]
        if (row.guild_id, row.rules) == (self.guild_id, self.server.games.get(row.system)):
            return self._system(row.system)
        [file] = await rule_files.by_digests(self.tx, row.guild_id, [row.rules])
        if file.renamed is None:
            return self._load(file.text)
        latest = await rule_files.latest(self.tx, row.guild_id, row.system)
        assert latest is not None
        return self._load(file.text).superseded(self._load(latest.text), file.renamed)

    def adopt(self, game: RuledGame) -> None:
        """Makes it one of the server's own, for this call or until the server is saved."""
        self.server.games[game.name], self.texts[game.name] = game.digest, game.text

    def require_games(self, seen: Mapping[str, str]) -> None:
        """For a writer, given `server.installed` as the worker that checked its sheets saw it."""
        if not seen.items() <= self.server.installed.items():
            raise Refusal("This server's games changed while I read the file. Send it again.")

    def _names(self) -> list[str]:
        return [*filter(self.offers, dict.fromkeys([*self.services.systems, *sorted(self.texts)]))]

    def all_systems(self) -> list[AnySystem]:
        """Past the gate, for the managers' switches. Those that the host disabled are left out."""
        return [*map(self._system, self._names())]

    def open_names(self) -> list[str]:
        return [*filter(self.allows, self._names())]

    def open_systems(self) -> list[AnySystem]:
        return [*map(self._system, self.open_names())]

    def is_game(self, name: str) -> bool:
        """Open or not."""
        return name in self.services.systems or name in self.texts

    def find_system(self, typed: str) -> AnySystem:
        if self.is_game(typed.strip().lower()):
            return self.system(typed.strip().lower())
        return self.system_among(typed, self.open_systems())

    def system_among(self, typed: str, systems: list[AnySystem]) -> AnySystem:
        """By name or title. A refusal points to the nearest of these, and names no other."""
        named = {spelt: system for system in systems for spelt in (system.name, system.title)}
        found = {named[key].name: named[key] for key in candidates(typed, named)}
        if len(found) == 1:
            return found.popitem()[1]
        if found:
            names = listing(map(bold, found), "or")
            raise Refusal(f"{quoted(typed)} fits more than one game: {names}. Which do you mean?")
        unknown = f"There is no game called {quoted(typed)}."
        if near := dict.fromkeys(named[key].name for key in likely_meant(typed, named)):
            raise Refusal(f"{unknown} Did you mean {listing(map(bold, near), 'or')}?")
        others = [bold(each.name) for each in systems if each.name != self.services.any_game]
        known = f" I know the rules of {listing(others)}." if others else ""
        raise Refusal(unknown + known + self.other_game_hint(systems))

    def other_game_hint(self, systems: list[AnySystem]) -> str:
        """A sentence, with its leading space, for someone whose game the bot does not know."""
        name = self.services.any_game
        own = " `/game install` adds a game from a rule file."
        if all(system.name != name for system in systems):
            return own
        return f" For any other game, use `{name}`: you apply the rules, and I keep track.{own}"


UseCase = Callable[[Call], Awaitable[T]]


class Services:
    def __init__(
        self,
        database: Database,
        systems: Iterable[AnySystem],
        dice: DiceSource,
        clock: Callable[[], int],
        disabled: Collection[str] = (),
        any_game: str | None = None,
    ) -> None:
        self.database = database
        self.systems = {system.name: system for system in systems}
        self.dice = dice
        self.clock = clock
        self.disabled = disabled
        self.any_game = any_game
        """The one that will do for a game whose rules the bot does not know."""
        self.commands: dict[str, Registered] = {}
        """By full name, as in `sheet show`."""
        self.workers = Workers()
        self.on_wake: Callable[[int], None] = lambda at: None
        self.on_reply: Callable[[Reply], None] = lambda reply: None
        """Told of each public reply before it is sent."""
        self.posted: list[log.Key] = []
        """Log rows that have been posted, and wait to be marked so."""
        self.parsed: dict[str, AnyFight] = {}
        """Fights by the text that was just stored for them, each to be taken by one load."""
        self._rule_texts = RuleTexts()
        self._turns: WeakValueDictionary[tuple[int, str], asyncio.Lock] = WeakValueDictionary()

    async def close(self) -> None:
        await self.workers.close()
        await self.database.close()

    async def read(self, caller: Caller, use_case: UseCase[T]) -> T:
        async def work(tx: Transaction) -> T:
            return await use_case(await self._call(tx, caller))

        async with self._turn_of(caller, "read"):
            return await self.database.read(work)

    async def write(self, caller: Caller, use_case: UseCase[T]) -> T:
        async def work(tx: Transaction) -> tuple[T, int | None]:
            call = await self._call(tx, caller)
            request = caller.request_id
            try:
                result = await use_case(call)
            except Refusal:
                # A request delivered twice finds its own work done, which is nothing to report.
                if request and await housekeeping.was_claimed(tx, request):
                    raise Repeated from None
                raise
            if tx.wrote and request and not await housekeeping.claim_request(tx, request, call.now):
                raise Repeated
            return result, call.wake_at

        async with self._turn_of(caller, "write"):
            result, wake_at = await self.database.write(caller.place.guild_id, work)
        if wake_at is not None:
            self.on_wake(wake_at)
        return result

    @asynccontextmanager
    async def _turn_of(self, caller: Caller, kind: str) -> AsyncIterator[None]:
        """A user's reads, and their writes, go one at a time, so a burst delays only them."""
        turn = asyncio.Lock()
        if caller.user_id is not None:
            turn = self._turns.setdefault((caller.user_id, kind), turn)
        queued = turn.locked()
        async with turn:
            if queued:
                await asyncio.sleep(BURST_PAUSE)
            yield

    async def _call(self, tx: Transaction, caller: Caller) -> Call:
        place = caller.place
        server, campaign = await servers.with_campaign(tx, place.guild_id, place.root_id)
        texts = await self._rule_texts.installed_in(tx, server) if server.games else {}
        return Call(self, tx, caller, self.clock(), server, campaign, texts)
