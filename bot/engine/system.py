"""What a game provides. The engine owns seats, phases and prompts; the game owns the rest."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar

from bot.engine.actions import Action, AnyAction, Move, Pass, Ruling, descendants, kinds_under
from bot.engine.checks import OwnCheck, Wanted
from bot.engine.commands import Archetype, Command
from bot.engine.fight import Fight, Phase, Seat, StateT
from bot.engine.movement import Movement
from bot.engine.options import APPROVALS, Option, Options, OptionValue
from bot.engine.phrases import Phrase, read_phrase
from bot.engine.prompts import (
    APPROVAL_ORDER,
    ASKED,
    ASKED_ORDER,
    TURN,
    Ask,
    Choice,
    OrderKind,
    Prompt,
    StoredAction,
)
from bot.engine.scene import Scene
from bot.engine.sheet import Edit, Pool, SheetT
from bot.engine.situation import NPC_TACTIC, TACTIC_ORDER, Situation
from bot.errors import Refusal
from bot.text import bold, find, one_line, quoted

MAX_BUTTON_TARGETS = 4
_ENGINE = "bot.engine."


@dataclass(frozen=True)
class Standing:
    """One seat's line in the status. All Markdown."""

    pools: list[Pool] = field(default_factory=list)
    values: list[str] = field(default_factory=list)
    """As in `Defense 5`. Like the pools, withheld from players when the seat is hidden."""
    notes: list[str] = field(default_factory=list)
    """What anyone watching could see, as in `attacking Ogre` or `Frozen`."""


@dataclass(frozen=True)
class Outcome:
    """How a decided fight stands."""

    winner: str | None
    """A side, or None if nobody is left."""
    standing: list[int]


class System(Movement[SheetT, StateT], ABC):
    name: ClassVar[str]
    title: ClassVar[str]
    summary: ClassVar[str] = ""
    """Describes its group of commands, if the title will not do."""
    create_command: ClassVar[str]
    """As in `/freeform create`, for refusals to point at."""
    help: ClassVar[str]
    """The `/help` topic: Markdown, at most 4,000 characters."""
    options: ClassVar[tuple[Option, ...]] = ()
    actions: ClassVar[tuple[type[Action], ...]] = ()
    """For reading stored ones back. By default, each in the game's package that has a `kind`."""
    commands: ClassVar[tuple[Command, ...]] = ()
    archetypes: ClassVar[tuple[Archetype, ...]] = ()
    """What `/sheet create` offers, the default first."""
    recommended_options: ClassVar[Options] = {}
    """What `/setup` chooses, where that is not the default."""
    working_events: ClassVar[Collection[str]] = ()
    """The kinds of event that posts show in small text, and that a summary leaves out."""
    harm_events: ClassVar[Collection[str]] = ()
    """The kinds that tell of a loss, the latest of which a summary keeps."""
    phrases: ClassVar[tuple[Phrase, ...]] = ()
    """The moves that can be typed into `/orders`. With none, a button's label is typed."""
    phrase_help: ClassVar[str] = ""
    """Examples of them, for a refusal."""
    order_kinds: ClassVar[tuple[OrderKind, ...]] = ()
    check_dice: ClassVar[str] = ""
    """What `Sheet.check` takes before `vs`. If that declines, `/ask` adds a bare value to them."""
    check_totals: ClassVar[range | None] = None
    """The results that `Sheet.check` can be asked to reach, if they are few."""
    check_examples: ClassVar[Sequence[str]] = ()
    """What `/ask` suggests. By default, the values on the players' sheets."""
    rest_names: ClassVar[Sequence[str]] = ()
    """The kinds of rest that it has in place of a number of days."""
    turn_orders: ClassVar[tuple[str, ...]] = ()
    """The values `order` may take, the default first. Empty if the game takes no rounds."""
    has_attacks: ClassVar[bool] = True
    """Whether tactics can play it."""
    has_map: ClassVar[bool] = True
    """Whether a GM may lay one out."""
    presses_on: ClassVar[bool] = False
    """Its turns are so short that the recommended button plays several, by the cautious tactic."""
    time_unit: ClassVar[str] = "round"
    """What `elapsed` counts."""
    keeps_table: ClassVar[bool] = False
    """Whether `fight.table` lasts from fight to fight, per campaign or else per channel."""
    trades: ClassVar[bool] = False
    """Whether its moves read `Seat.held` and call `Scene.trade`."""
    adults_only: ClassVar[bool] = False
    """Off until a manager turns it on, and then only in age-restricted channels."""
    players_act_alone: ClassVar[bool] = False
    """Nobody, the GM included, seats or acts for another player's character."""
    needs_no_gm: ClassVar[bool] = False
    """A starter who also fights may only set the fight up; undo needs every player."""

    sheet_type: type[SheetT]
    state_type: type[StateT]
    """Must be constructible with no arguments."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        """Adds the options and orders that the engine gives to every game that they fit."""
        super().__init_subclass__(**kwargs)
        cls.options = tuple(each for each in cls.options if each not in (APPROVALS, NPC_TACTIC))
        shared = (ASKED_ORDER, APPROVAL_ORDER, TACTIC_ORDER)
        cls.order_kinds = tuple(kind for kind in cls.order_kinds if kind not in shared)
        if all(kind.when != ASKED for kind in cls.order_kinds):
            cls.order_kinds += (ASKED_ORDER,)
        if not cls.needs_no_gm:
            cls.options += (APPROVALS,)
            cls.order_kinds += (APPROVAL_ORDER,)
        if cls.has_attacks:
            cls.options += (NPC_TACTIC,)
            cls.order_kinds += (TACTIC_ORDER,)

    # The course of a fight. Only `waiting_on` and `advance_aside` run in an aside.

    @abstractmethod
    def begin(self, scene: Scene[SheetT, StateT]) -> None: ...

    @abstractmethod
    def advance(self, scene: Scene[SheetT, StateT]) -> None:
        """Play on until someone is awaited. Runs after every change, so it must be idempotent."""

    @abstractmethod
    def waiting_on(self, fight: Fight[SheetT, StateT]) -> list[Ask]:
        """Who is awaited and what each owes, from the state alone."""

    @abstractmethod
    def joined(self, scene: Scene[SheetT, StateT], seat: Seat[SheetT]) -> None:
        """A latecomer has taken a seat in a fight that has begun."""

    @abstractmethod
    def leaving(self, scene: Scene[SheetT, StateT], seat: Seat[SheetT]) -> None:
        """The seat is about to go from a fight that has begun: drop every reference to it."""

    @abstractmethod
    def pass_turn(self, scene: Scene[SheetT, StateT], seat: Seat[SheetT]) -> None:
        """`/encounter pass`."""

    @abstractmethod
    def give_turn(self, scene: Scene[SheetT, StateT], seats: list[Seat[SheetT]]) -> None:
        """`/encounter turn`, with one seat or several."""

    @abstractmethod
    def is_out(self, fight: Fight[SheetT, StateT], seat: Seat[SheetT]) -> bool: ...

    def is_beaten(self, fight: Fight[SheetT, StateT], seat: Seat[SheetT]) -> bool:
        """No longer counts for their side, though they may still take turns."""
        return self.is_out(fight, seat)

    def is_dead(self, fight: Fight[SheetT, StateT], seat: Seat[SheetT]) -> bool:
        """Out for good. The engine takes back any default that would do this to a player."""
        return self.is_out(fight, seat)

    def set_aside(self, fight: Fight[SheetT, StateT], seat: Seat[SheetT]) -> dict[str, Any]:
        """Whatever `leaving` is about to drop that a player must find again, as JSON data."""
        return {}

    def returned(
        self, scene: Scene[SheetT, StateT], seat: Seat[SheetT], kept: dict[str, Any]
    ) -> None:
        """A player is back, with their old id and sheet, in a fight that has moved on since.

        Seats that `kept` names may have left or fallen.
        """
        self.joined(scene, seat)

    def outcome(self, fight: Fight[SheetT, StateT]) -> Outcome | None:
        """None until one side is left or, if there never was another side, one character."""
        standing = [seat for seat in fight.seats if not self.is_beaten(fight, seat)]
        if fight.most_sides > 1 or len({seat.side for seat in fight.seats}) > 1:
            decided = len({seat.side for seat in standing}) <= 1
        else:
            decided = len(standing) <= 1 and len(standing) < len(fight.seats)
        if not decided:
            return None
        return Outcome(standing[0].side if standing else None, [seat.id for seat in standing])

    def admit(self, scene: Scene[SheetT, StateT], seat: Seat[SheetT]) -> None:
        """Ready a new seat's copy of its sheet, in the lobby or later, or refuse it."""

    def overridden(self, scene: Scene[SheetT, StateT], seat: Seat[SheetT]) -> None:
        """The seat's sheet was changed from outside the rules, in a fight that has begun."""

    def reorder(self, scene: Scene[SheetT, StateT], seat: Seat[SheetT]) -> None:
        """The GM has changed `seat.initiative` in a fight that has begun."""
        raise Refusal("This fight does not go by initiative. `/encounter turn` gives the turn.")

    def renamed(self, fight: Fight[SheetT, StateT], names: Mapping[str, str]) -> None:
        """Seats have new names, given by their old ones: for names that a sheet has to hold."""

    def advance_aside(self, scene: Scene[SheetT, StateT]) -> None:
        """As `advance`, for an aside."""

    def forget(self, fight: Fight[SheetT, StateT], name: str) -> None:
        """Drop what is kept about someone who has left, because their player's data is erased."""

    def release(self, sheet: SheetT) -> None:
        """Clear from a condition, before it is written back, what means nothing outside a fight."""

    def withhold(self, sheet: SheetT, stored: SheetT) -> str:
        """Take from a condition what a campaign's character may not earn elsewhere, and name it."""
        return ""

    def after_end(self, fight: Fight[SheetT, StateT]) -> list[Ask]:
        """What the GM may still settle once the fight is over and its characters are free.

        The answers reach the stored sheets while those are unchanged and unseated.
        An answer that names nobody must pass over `fight.lapsed`.
        """
        return []

    def left_to_settle(self, fight: Fight[SheetT, StateT]) -> list[Ask]:
        """`after_end`, as if the lapsed seats had never been there."""
        if fight.lapsed:
            seats = [seat for seat in fight.seats if seat.id not in fight.lapsed]
            leavers = [each for each in fight.departures if each.seat.id not in fight.lapsed]
            fight = fight.model_copy(update={"seats": seats, "departures": leavers})
        return self.after_end(fight)

    def finish(self, scene: Scene[SheetT, StateT]) -> None:
        scene.fight.phase = Phase.ENDED
        scene.report("ended", "🏁 The encounter has ended.")

    # Checks that the GM asks for, in a game that has rules of its own for them.

    def own_check(self, scene: Scene[SheetT, StateT], wanted: Wanted) -> OwnCheck | None:
        """With None, the engine rolls it as dice. If `fight.secret`, ask nothing after the dice."""
        return None

    def open_rolls(self, fight: Fight[SheetT, StateT]) -> Collection[int]:
        """The ids of those that have yet to be made, or to stand."""
        return ()

    def close_rolls(self, scene: Scene[SheetT, StateT]) -> None:
        """In an aside: dice that have fallen stand, and the other rolls are called off."""

    # Sides and sheets.

    def default_side(self, name: str, npc: bool) -> str:
        return "foes" if npc else "party"

    def opponents(self, fight: Fight[SheetT, StateT], seat: Seat[SheetT]) -> list[Seat[SheetT]]:
        """Those standing on other sides or, if there never was another, everyone else standing.

        Any that a map does not show yet come last.
        """
        one_side = fight.most_sides <= 1 and all(other.side == seat.side for other in fight.seats)
        side = None if one_side else seat.side
        others = [other for other in fight.seats if other.side != side and other.id != seat.id]
        standing = [other for other in others if not self.is_out(fight, other)]
        return sorted(standing, key=lambda other: other.is_unseen) if fight.board else standing

    def players_standing(self, fight: Fight[SheetT, StateT]) -> list[Seat[SheetT]]:
        return [seat for seat in fight.seats if not seat.npc and not self.is_out(fight, seat)]

    def side_standing(self, fight: Fight[SheetT, StateT], side: str) -> list[Seat[SheetT]]:
        """Whom a side's name stands for in a list of names. Empty if it names no side."""
        members = fight.side_named(side)
        standing = [seat for seat in members if not self.is_out(fight, seat)]
        if members and not standing:
            raise Refusal(f"Nobody of {bold(members[0].side)} is standing. Name who you mean.")
        return standing

    def rest(self, days: int) -> Edit[SheetT]:
        """`/rest`, outside a fight. A game that does not count days ignores them."""
        raise Refusal(f"{self.title} has no rule for resting.")

    def named_rest(self, name: str) -> Edit[SheetT] | None:
        """The rest that `length` names among `rest_names`, if it is no number of days."""
        return None

    def blank_sheet(self) -> SheetT:
        """For someone with no character in a `sheetless` move."""
        raise Refusal(f"You need a character for that: make one with `{self.create_command}`.")

    # What players see and leave behind.

    @abstractmethod
    def headline(self, fight: Fight[SheetT, StateT]) -> str:
        """Where a fight that has begun stands, as in `Round 2`."""

    def lineup(self, fight: Fight[SheetT, StateT]) -> list[Seat[SheetT]]:
        """The seats of a fight that has begun, in the order the status lists them."""
        return fight.seats

    def standing(self, fight: Fight[SheetT, StateT], seat: Seat[SheetT]) -> Standing:
        """Also asked in the lobby."""
        return Standing(seat.sheet.pools())

    def live_sheet(self, fight: Fight[SheetT, StateT], seat: Seat[SheetT]) -> SheetT:
        """The sheet with whatever the fight adds to or takes from its values. Only read it."""
        return seat.sheet

    def footnotes(self, fight: Fight[SheetT, StateT]) -> list[str]:
        """Public lines under the seats, once the fight has begun."""
        return []

    def moves(self, fight: Fight[SheetT, StateT], seat: Seat[SheetT]) -> list[Choice]:
        """The buttons of the seat's turn, whether or not it is their turn now."""
        return self.moves_against(fight, seat, self.opponents(fight, seat)[:MAX_BUTTON_TARGETS])

    def moves_against(
        self, fight: Fight[SheetT, StateT], seat: Seat[SheetT], opponents: list[Seat[SheetT]]
    ) -> list[Choice]:
        """The usual moves of a turn, aimed at these opponents."""
        return [Pass().offer("Pass")]

    def all_moves(self, fight: Fight[SheetT, StateT], seat: Seat[SheetT]) -> Iterable[Choice]:
        """Each move that the seat might make, in turn or out of it. `legal_moves` checks them."""
        return self.moves_against(fight, seat, self.opponents(fight, seat))

    def standing_defence(self, fight: Fight[SheetT, StateT]) -> OrderKind | None:
        """The order that is offered to whoever joins."""
        shared = (ASKED_ORDER, TACTIC_ORDER)
        own = (kind for kind in self.order_kinds if not kind.for_gm and kind not in shared)
        return next(own, None)

    def read_move(
        self, fight: Fight[SheetT, StateT], seat: Seat[SheetT], text: str
    ) -> Move[SheetT, StateT]:
        """A move typed into `/orders`. Whether it is legal is judged when the turn comes."""
        if self.phrases:
            if typed := read_phrase(fight, seat, self.phrases, one_line(text)):
                return typed
            raise Refusal(f"{quoted(text)} is not a move. {self.phrase_help}")
        choice = find(text, self.moves(fight, seat), "move", lambda move: move.label)
        move = self.action(choice.action)
        assert isinstance(move, Move)
        return move

    # Tactics and simulations. None of this may read what its seat could not know.

    def tactics(self, situation: Situation[SheetT, StateT], prompt: Prompt) -> Iterable[Choice]:
        """Answers to a seat's prompt, the best first. The first that is legal is played."""
        if prompt.kind != TURN:
            return [] if prompt.optional else prompt.choices
        foes = [situation.target] if situation.target else []
        aimed = self.moves_against(situation.fight, situation.seat, foes)
        named = [c for foe in foes for c in prompt.choices if foe.name in c.action.data.values()]
        moves = [*aimed, *named, *prompt.choices]
        return sorted(moves, key=lambda move: move.action.kind == Pass.kind)

    def bare_prompts(self, fight: Fight[SheetT, StateT]) -> Sequence[Prompt]:
        """Speeds a simulation up: what `waiting_on` owes, in order, with only a kind and a seat.

        The first of `tactics` is then played unchecked, and turns that are owed together are all
        played before `advance`. Give none where that would not do.
        """
        return ()

    def tactics_for_gm(self, fight: Fight[SheetT, StateT], prompt: Prompt) -> Iterable[Choice]:
        """For a game whose NPCs act through the GM's prompts, once all of them have a tactic."""
        return []

    def health(self, fight: Fight[SheetT, StateT], seat: Seat[SheetT]) -> float:
        """How far from falling, from 0 to 1. By default, by its first pool."""
        pools = seat.sheet.pools()
        return max(0, pools[0].current) / pools[0].maximum if pools and pools[0].maximum else 1.0

    def elapsed(self, fight: Fight[SheetT, StateT]) -> int:
        return 0

    def reroll_secrets(self, scene: Scene[SheetT, StateT]) -> None:
        """For a simulation: roll afresh whatever has been rolled and not yet shown."""

    def hint(self, fight: Fight[SheetT, StateT], prompt: Prompt) -> str:
        """For someone practising: a sentence on the rule behind this prompt, or on what pays."""
        return ""

    # Plumbing that games leave alone.

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker makes its own, since what is cached here does not pickle."""
        return type(self), ()

    @cached_property
    def fight_type(self) -> type[Fight[SheetT, StateT]]:
        return Fight[self.sheet_type, self.state_type]  # type: ignore[name-defined]

    @cached_property
    def seat_type(self) -> type[Seat[SheetT]]:
        return Seat[self.sheet_type]  # type: ignore[name-defined]

    @cached_property
    def _action_types(self) -> Mapping[str, type[Action]]:
        known = kinds_under(Action)
        shared = [action for action in known if action.__module__.startswith(_ENGINE)]
        own = self.actions or [a for a in known if a.__module__.startswith(self._package)]
        return {action.kind: action for action in [*shared, *own]}

    @property
    def _package(self) -> str:
        return type(self).__module__.rpartition(".")[0] + "."

    def edit(self, stored: StoredAction) -> Edit[SheetT]:
        """An edit that waits for approval is stored under the name of its class."""
        for kind in descendants(Edit):  # type: ignore[type-abstract]
            ours = kind.__module__.startswith((self._package, _ENGINE))
            if ours and kind.__name__ == stored.kind:
                return kind.model_validate(stored.data)
        raise Refusal("That kind of edit no longer exists.")

    def action(self, stored: StoredAction) -> AnyAction:
        action = self._action_types[stored.kind].model_validate(stored.data)
        assert isinstance(action, Move | Ruling)
        return action

    def copy(self, fight: Fight[SheetT, StateT]) -> Fight[SheetT, StateT]:
        return self.fight_type.model_validate(fight.model_dump(mode="json"))

    def option(self, fight: Fight[SheetT, StateT], name: str) -> OptionValue:
        declared = next(option for option in self.options if option.name == name)
        return fight.options.get(name, declared.default)

    def require_attacks(self) -> None:
        if not self.has_attacks:
            raise Refusal(
                f"{self.title} has no attacks, so there is nothing for a tactic to play. "
                "A game from a rule file can have them: `/game list` shows those, and "
                "`/game install` adds your own."
            )

    def require_map(self) -> None:
        if not self.has_map:
            raise Refusal(f"{self.title} is played without a map.")

    def find_option(self, name: str) -> Option:
        if name == NPC_TACTIC.name:
            self.require_attacks()
        if not self.options:
            raise Refusal(f"{self.title} has no rule options.")
        return find(name, self.options, "rule option", lambda option: option.name)


AnySystem = System[Any, Any]
