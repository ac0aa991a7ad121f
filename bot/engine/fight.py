"""The whole state of one encounter. It names seats, never users."""

from collections.abc import Iterable
from enum import StrEnum
from functools import lru_cache
from typing import Any, Generic, TypeVar

from bot.engine.goods import Goods, counted
from bot.engine.grid import Board, Square
from bot.engine.groups import Group
from bot.engine.model import Model, Versioned
from bot.engine.options import OptionValue
from bot.engine.prompts import TURN, Prompt, QueuedMove, StandingOrder, StoredAction
from bot.engine.sheet import SheetT
from bot.errors import Refusal
from bot.text import bold, candidates, find, first_copy, fold, listing

StateT = TypeVar("StateT", bound=Versioned)

SeatRef = int | str
"""A seat's id, or a name as it was typed. Whatever is stored holds the id."""

_bold_name = lru_cache(maxsize=1024)(bold)


class Phase(StrEnum):
    LOBBY = "lobby"
    RUNNING = "running"
    PAUSED = "paused"
    ENDED = "ended"


class Focus(Model):
    """A player's word to keep attacking, until there is something new to decide."""

    tactic: str
    health: float
    """Their own, when they gave it."""
    company: tuple[int, int] = (0, 0)
    """How many of their side stood then, and how many had ever joined the fight."""


class Token(Model):
    """A seat on the map."""

    at: Square
    seen: bool = True
    end: int = 0
    """The edge where it came on. 0 faces 1, and 2 faces 3."""
    moved: int = 0
    """Squares of movement used since its turn began."""
    turn_over: bool = False
    """Its turn has ended and nobody has acted since, so it may use what movement is left."""
    afterwards: StoredAction | None = None
    """A walk for when its turn ends."""
    excused: bool = False
    """The GM lets its next move ignore distance."""


class Seat(Model, Generic[SheetT]):
    id: int
    name: str
    side: str
    sheet: SheetT
    npc: bool = False
    hidden: bool = False
    guest: bool = False
    """Named by someone else. Nothing reaches the stored sheet until its owner takes part."""
    initiative: int | None = None
    """A number given on joining, in place of the roll."""
    orders: list[StandingOrder] = []
    pinned_orders: dict[str, StoredAction] = {}
    """The answers of its turn order that name a seat, as they were first read in this fight."""
    queued: QueuedMove | None = None
    queue_edits: int = 0
    """Lets undo tell a queued move that was played from one its owner withdrew."""
    build_edits: int = 0
    """Lets undo keep a change of build that was also made to the stored sheet."""
    tactic: str | None = None
    """Given in this fight. It comes before the sheet's own, and the fight's for all NPCs."""
    aim: int | None = None
    """The opponent that it is fighting."""
    focus: Focus | None = None
    misses: int = 0
    """Deadlines that its player has missed since they last acted."""
    covered: bool = False
    """The cautious tactic plays it, until its player next acts."""
    copy_of: int | None = None
    """The id of the stored sheet that an NPC was copied from."""
    stands_for: tuple[int, int] | None = None
    """In an aside: the encounter and the seat of the NPC that it borrows."""
    goods: Goods | None = None
    """In a game that `trades`: a copy to read. A character's is read afresh at every step."""
    token: Token | None = None

    @property
    def held(self) -> Goods:
        return counted(self.sheet.listed_goods()) if self.goods is None else self.goods

    @property
    def is_unseen(self) -> bool:
        """Nothing that a player reads may then depend on its square."""
        return self.token is not None and not self.token.seen

    def __str__(self) -> str:
        """The name as it goes into an event: bold and inert."""
        return _bold_name(self.name)


def seats_named(typed: str, seats: list[Seat[SheetT]]) -> list[Seat[SheetT]]:
    """As `candidates`. A copy answers to `Goblin 1` even when it is the only one."""
    found = candidates(typed, seats, lambda seat: seat.name)
    return found or [seat for seat in seats if seat.npc and fold(seat.name) == first_copy(typed)]


class Departure(Model, Generic[SheetT]):
    """A player's seat as it was when they left, kept in case they return."""

    seat: Seat[SheetT]
    kept: dict[str, Any] = {}
    """What `System.set_aside` gave."""


class Rewind(Model):
    """The fight just before a seat left. It is dropped as soon as anything else happens."""

    seat: int
    fight: dict[str, Any]


class ApprovalRequest(Model):
    """A player's move or edit that waits for the GM's word."""

    id: int
    seat: int
    action: StoredAction
    what: str
    """Public Markdown."""
    targets: list[int] = []
    answers: tuple[str, int | None, str] | None = None
    """The identity of the prompt that it would use up."""


class Newcomer(Model):
    """Someone who asks to join, under a seat id that is reserved for them."""

    seat: int
    name: str
    side: str | None = None
    initiative: int | None = None
    voters: list[int]
    """The seats that have yet to agree."""


class Fight(Versioned, Generic[SheetT, StateT]):
    state: StateT
    """The game's own."""
    phase: Phase = Phase.LOBBY
    aside: bool = False
    """A roll or question outside any fight: no turns, and over once nobody is awaited."""
    asked: bool = False
    """An aside that `/ask` opened, for one check."""
    secret: bool = False
    """Such an aside, whose results only the GM may read."""
    checks: list[Group] = []
    exhibition: bool = False
    practice: bool = False
    """An exhibition of one learner's own."""
    order: str = ""
    options: dict[str, OptionValue] = {}
    seats: list[Seat[SheetT]] = []
    """In joining order."""
    table: dict[str, int] = {}
    """Numbers that outlast the fight, for games that declare `keeps_table`."""
    traded: dict[int, Goods] = {}
    """By seat, the sum of the goods that moves have gained and lost."""
    prompts: list[Prompt] = []
    gm_orders: list[StandingOrder] = []
    next_seat: int = 1
    next_prompt: int = 1
    most_sides: int = 0
    decided: bool = False
    """One side is left."""
    playing_on: bool = False
    """The GM chose to go on with a decided fight."""
    unattended: list[int] = []
    """Seats whose turns went by with nobody there, since a person last acted."""
    undo_votes: list[int] = []
    departures: list[Departure[SheetT]] = []
    rewind: Rewind | None = None
    requests: list[ApprovalRequest] = []
    newcomers: list[Newcomer] = []
    next_request: int = 1
    fatal_prompts: list[int] = []
    """Prompts that have lost their default, because taking it would kill a player's character."""
    board: Board | None = None
    lapsed: list[int] = []
    """After the end: seats whose stored sheets have moved on, so that nothing is asked of them."""

    @property
    def begun(self) -> bool:
        return self.phase in (Phase.RUNNING, Phase.PAUSED)

    def seat(self, seat_id: int) -> Seat[SheetT]:
        seats = self.seats
        # Until someone leaves, a seat's id is its place in the list.
        if 0 < seat_id <= len(seats) and (seat := seats[seat_id - 1]).id == seat_id:
            return seat
        for seat in seats:
            if seat.id == seat_id:
                return seat
        raise LookupError(f"no seat {seat_id}")

    def has_seat(self, seat_id: int | None) -> bool:
        return any(seat.id == seat_id for seat in self.seats)

    def seats_and_leavers(self) -> list[Seat[SheetT]]:
        return [*self.seats, *(each.seat for each in self.departures)]

    def departure(self, seat_id: int | None) -> Departure[SheetT] | None:
        return next((each for each in self.departures if each.seat.id == seat_id), None)

    def find(self, name: SeatRef) -> Seat[SheetT]:
        if isinstance(name, str):
            if len(found := seats_named(name, self.seats)) == 1:
                return found[0]
            return find(name, self.seats, "character here", lambda seat: seat.name)
        try:
            return self.seat(name)
        except LookupError:
            raise Refusal("The target has left the fight. Choose another.") from None

    def side_named(self, name: str) -> list[Seat[SheetT]]:
        """Its members. A character of that very name comes before a side."""
        if any(fold(seat.name) == fold(name) for seat in self.seats):
            return []
        return [seat for seat in self.seats if fold(seat.side) == fold(name)]

    def awaited(self) -> list[Prompt]:
        return [prompt for prompt in self.prompts if not prompt.optional]

    def prompt_for(self, seat_id: int | None, kinds: Iterable[str]) -> Prompt | None:
        wanted = tuple(kinds)
        for prompt in self.prompts:
            if prompt.seat == seat_id and prompt.kind in wanted:
                return prompt
        return None

    def who(self, prompt: Prompt) -> Seat[SheetT] | str:
        return "the GM" if prompt.seat is None else self.seat(prompt.seat)

    def addressee(self, prompt: Prompt) -> str:
        return str(self.who(prompt))

    def waiting_sentence(self) -> str:
        """What a refusal says is awaited instead."""
        if self.phase is Phase.LOBBY:
            return "The encounter has not begun: its GM presses **Begin**."
        if self.phase is Phase.PAUSED:
            return "The encounter is paused: its GM presses **Resume**."
        owed = [
            f"{self.addressee(prompt)} ({'their turn' if prompt.kind == TURN else prompt.text})"
            for prompt in self.awaited()
        ]
        if not owed:
            return "Nobody is awaited: that is over."
        if len(owed) > 5:
            owed[4:] = [f"{len(owed) - 4} others"]
        return f"Waiting for {listing(owed)}."

    def require(self, *phases: Phase) -> None:
        if self.phase not in phases:
            if self.phase is Phase.RUNNING:
                raise Refusal(f"The encounter is under way. {self.waiting_sentence()}")
            raise Refusal(self.waiting_sentence())


AnySeat = Seat[Any]
AnyFight = Fight[Any, Any]
