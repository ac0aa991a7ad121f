"""What the rules work on: the fight, the dice, and the events so far."""

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any, Generic, NamedTuple

from bot.dice.budget import BudgetedDice
from bot.dice.names import Names
from bot.dice.source import DiceSource
from bot.engine.budget import Budget
from bot.engine.events import Audience, Event
from bot.engine.fight import Fight, Seat, SeatRef, StateT
from bot.engine.goods import added
from bot.engine.options import APPROVALS, OptionValue, in_force
from bot.engine.prompts import TURN, Prompt
from bot.engine.reporting import make_event, secret
from bot.engine.sheet import Edit, EditContext, Pool, Sheet, SheetT
from bot.errors import Refusal
from bot.text import listing

if TYPE_CHECKING:
    from bot.engine.system import System


class RecordedDice(BudgetedDice):
    """Keeps what was drawn, as (sides, face) pairs, for the log."""

    def __init__(self, source: DiceSource, budget: Budget | None = None) -> None:
        super().__init__(source, budget or Budget())
        self.drawn: list[tuple[int, int]] = []

    def roll(self, sides: int) -> int:
        face = self._source.roll(sides)
        self.drawn.append((sides, face))
        return face

    def pick(self, count: int) -> int:
        index = self._source.pick(count)
        self.drawn.append((count, index + 1))
        return index


class SeatEdit(NamedTuple):
    seat: int
    edit: Edit[Any]
    context: EditContext
    before: Sheet[Any, Any]
    rebuilt: bool


class Scene(Generic[SheetT, StateT]):
    """Rules change it freely: a refusal throws its fight away, so it costs nothing.

    Without `copy` it changes the fight that it is given, which a refusal then leaves unusable.
    """

    silent = False
    """Nobody will read its events, so costly wording may be skipped."""

    def __init__(
        self,
        system: "System[SheetT, StateT]",
        fight: Fight[SheetT, StateT],
        dice: DiceSource,
        away: Iterable[int | None] = (),
        budget: Budget | None = None,
        *,
        copy: bool = True,
    ) -> None:
        self.budget = budget or Budget()
        self.system = system
        self.fight = system.copy(fight) if copy else fight
        self.dice = RecordedDice(dice, self.budget)
        self.events: list[Event] = []
        self.away = set(away)
        """Seats whose players are away; None for the GM."""
        self.prompt: Prompt | None = None
        """The prompt that the action in hand answers, if any."""
        self.guests: list[Seat[SheetT]] = []
        """The seats that the action's `guests()` named."""
        self.departed: dict[int, Seat[SheetT]] = {}
        """Those who left in this step, as they left, by seat id."""
        self.by_gm = False
        """Whether the person acting or asking has a GM's powers here."""
        self.timed_out = False
        """Whether a deadline, an absence or a default set off what is happening now.

        A game stops for the GM before any roll that could then kill a player's character.
        """
        self.to_ping: list[int | None] = []
        """Seats that must hear of this step although it asks them nothing; None for the GM."""
        self.piloted: set[int | None] = set()
        """The seats whose autopilot this step has announced."""
        self.by_order = False
        """Whether a standing order or a queued move gave the action in hand."""
        self.memo: dict[Hashable, Any] = {}
        """For tactics: sums that depend on the builds and the options alone."""
        self.approved = False
        """Whether the GM has approved the action in hand."""
        self.edits: list[SeatEdit] = []
        """Those of this step that must also reach the stored builds."""
        self.names: dict[int, Names] = {}
        """For a check that was asked for: what words mean to each seat now, macros included."""
        self.untried: set[int] = set()
        """Prompts that automatic play has yet to look at."""

    @property
    def state(self) -> StateT:
        return self.fight.state

    def option(self, name: str) -> OptionValue:
        return self.system.option(self.fight, name)

    def report(self, kind: str, /, *wordings: str, **facts: object) -> Event:
        """Record what happened: `report("hit", "{foe} has {hp}.", "{foe} is hurt.", foe=…, hp=…)`.

        A fact is a seat, several seats, a number, a pool, or Markdown; `secret` may wrap any.
        The GM reads the first wording, and the table the first that needs no secret, if any.
        Wordings are literals: users' text goes in facts.
        """
        event = make_event(kind, wordings, facts)
        self.budget.logged += len(event.unveiled or event.text)
        self.events.append(event)
        return event

    def drop_if_last(self, kind: str) -> None:
        """Takes back a heading under which nothing has been told."""
        told = next((event for event in reversed(self.events) if event.text), None)
        if told and told.kind == kind:
            self.events[:] = [event for event in self.events if event is not told]

    def happened(self, kind: str) -> bool:
        return any(event.kind == kind for event in self.events)

    def tell(
        self, kind: str, text: str, *, veiled: str | None = None, about: Iterable[Seat[SheetT]] = ()
    ) -> None:
        """An event with no facts. If a seat in `about` is hidden, players read `veiled`, if any."""
        self.budget.logged += len(text)
        if not any(seat.hidden for seat in about):
            self.events.append(Event(kind=kind, text=text))
        elif veiled:
            self.events.append(Event(kind=kind, text=veiled, unveiled=text))
        else:
            self.tell_gm(kind, text)

    def tell_owner(self, seat: Seat[SheetT], kind: str, text: str) -> None:
        self.events.append(Event(kind=kind, text=text, audience=Audience.OWNER, seat=seat.id))

    def tell_gm(self, kind: str, text: str) -> None:
        self.events.append(Event(kind=kind, text=text, audience=Audience.GM))

    def target(self, actor: Seat[SheetT], name: SeatRef | None) -> Seat[SheetT]:
        """The seat named, or the only opponent when no name is given."""
        if name is not None:
            return self.fight.find(name)
        opponents = self.system.opponents(self.fight, actor)
        if len(opponents) == 1:
            return opponents[0]
        if not opponents:
            raise Refusal(f"{actor} has no opponent standing. Name a `target`.")
        raise Refusal(f"Name a `target`: {listing(map(str, opponents), 'or')}.")

    def require_turn(self, actor: Seat[SheetT]) -> None:
        """For a free action that needs the turn without ending it."""
        if self.fight.prompt_for(actor.id, [TURN]) is None:
            raise Refusal(f"It is not {actor}'s turn. {self.fight.waiting_sentence()}")

    def edit_context(self, seat: Seat[SheetT]) -> EditContext:
        options = in_force(self.system.options, self.fight.options)
        fighting = self.fight.begun and not self.fight.aside
        return EditContext(options, seat.npc, self.by_gm, fighting, self.approved)

    def is_refereed(self, seat: Seat[SheetT]) -> bool:
        """Whether what the seat now gives itself needs the GM's approval."""
        fight = self.fight
        exempt = self.by_gm or self.approved or seat.npc or fight.aside or not fight.begun
        return bool(fight.options.get(APPROVALS.name)) and not exempt

    def report_shortfall(self, seat: Seat[SheetT], pool: Pool, taken: int) -> None:
        """Call it with the pool as it was, whenever something is taken that stops at 0."""
        if taken > pool.current >= 0:
            facts = {"pool": pool.label, "held": pool.current, "short": taken - pool.current}
            line = "⚠️ {seat} had only {held} {pool}, so that fell short by {short}."
            self.report("short", line, seat=seat, **{k: secret(v, seat) for k, v in facts.items()})

    def trade(self, seat: Seat[SheetT], name: str, amount: int) -> None:
        """The seat gains or loses goods. The rules have checked that it can."""
        seat.goods, traded = added(seat.held, name, amount), self.fight.traded
        if self.fight.aside or not seat.guest:
            traded[seat.id] = added(traded.get(seat.id, {}), name, amount)
        elif not self.happened("not kept"):
            line = "-# {seat} is only invited, so their own possessions stay as they were."
            self.report("not kept", line, seat=seat)

    def result(self) -> Fight[SheetT, StateT]:
        """The new state, validated, since assignments are not."""
        return self.system.copy(self.fight)


AnyScene = Scene[Any, Any]
