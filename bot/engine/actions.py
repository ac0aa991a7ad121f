"""The typed things a person can ask of the rules."""

from abc import abstractmethod
from enum import Enum, auto
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar

from bot.engine.fight import AnyFight, Seat, SeatRef, StateT
from bot.engine.model import Model
from bot.engine.params import GuestsParam, SeatParam, parameters
from bot.engine.params import Suggestion as Suggestion
from bot.engine.prompts import NEXT, TURN, Choice, StoredAction
from bot.engine.scene import AnyScene, Scene
from bot.engine.sheet import Edit, SheetT
from bot.errors import Refusal
from bot.text import bold

T = TypeVar("T")

EVERYONE = "all"


class Outside(Enum):
    """What becomes of an action when its actor is in no running fight here."""

    REFUSE = auto()
    ASIDE = auto()
    """It runs in an aside, on the stored sheets, and may leave prompts open."""
    OPEN = auto()
    """It opens and begins an encounter, and brings its guests in."""


class Reach(NamedTuple):
    """How near a move's target must be, with no blocked square between."""

    target: Seat[Any]
    squares: int
    advice: str = ""
    """Ends the refusal of a target that is too far."""
    plain: bool = True
    """False where a button must name it, as for a spell that uses something up."""
    best: int | None = None
    """Closing in goes this near if it can, as for an area that then takes in others."""


class Aimed(Model):
    """Anything whose parameters may name characters."""

    def guests(self) -> list[str]:
        """Characters to bring in: names, `all`, or user mentions when `sheetless`.

        They arrive as `scene.guests`. Outside a fight this is how they come to have seats.
        """
        names = []
        for _, param, ref in self.references():
            if param.guest and isinstance(ref, str):
                names += ref.split(",") if isinstance(param, GuestsParam) else [ref]
        return [name for name in names if name.strip()]

    def takes_sides(self) -> bool:
        """Whether a side may stand for its members: not where one character is wanted."""
        return all(isinstance(p, GuestsParam) for _, p, _ in self.references() if p.guest)

    def references(self) -> list[tuple[str, SeatParam, SeatRef]]:
        return [
            (name, param, ref)
            for name, param in parameters(type(self)).items()
            if isinstance(param, SeatParam) and (ref := getattr(self, name)) is not None
        ]

    def targets(self) -> set[SeatRef]:
        own = {ref for _, _, ref in self.references()}
        return own.union(*(part.targets() for part in self._parts().values()))

    def pinned(self, fight: AnyFight, *, exact: bool = False) -> Self:
        """A copy for storing, with each name replaced by its seat's id.

        `exact` is for a name that was stored whole, which must not fall on one that it begins.
        """
        changes: dict[str, object] = {}
        for name, _, ref in self.references():
            if exact and isinstance(ref, str) and all(seat.name != ref for seat in fight.seats):
                raise Refusal(f"{bold(ref)} is no longer in the encounter.")
            changes[name] = fight.find(ref).id if isinstance(ref, str) else ref
        changes |= {name: part.pinned(fight, exact=exact) for name, part in self._parts().items()}
        return self.model_copy(update=changes)

    def _parts(self) -> dict[str, "Aimed"]:
        return {name: value for name, value in self if isinstance(value, Aimed)}


class Action(Aimed):
    kind: ClassVar[str]
    """Its name in stored prompts and logs. Like its fields, it never changes once released."""
    answers: ClassVar[tuple[str, ...]] = ()
    """The kinds of prompt it answers. The first that is open for the actor is used up."""
    anytime: ClassVar[bool] = False
    """Also legal with no such prompt open."""
    outside: ClassVar[Outside] = Outside.REFUSE
    narrated: ClassVar[bool] = True
    """Whether its command takes `say`."""

    def stored(self) -> StoredAction:
        return StoredAction(kind=self.kind, data=self.model_dump(mode="json", exclude_none=True))

    def offer(self, label: str, *, order: str = "", left: int | None = None) -> Choice:
        return Choice(label=label, action=self.stored(), order=order, left=left)


class Move(Action, Generic[SheetT, StateT]):
    """Done by a seat. By default it needs, and uses up, that seat's turn prompt."""

    answers: ClassVar[tuple[str, ...]] = (TURN,)
    sheetless: ClassVar[bool] = False
    """In an aside, people with no character may take part, on `System.blank_sheet`."""

    def as_ruling(self) -> "Ruling[SheetT, StateT] | None":
        """The same command as a GM with no character gives it."""
        return None

    def check(self, scene: Scene[SheetT, StateT], actor: Seat[SheetT]) -> None:
        """Refuse it if it is not legal, changing and rolling nothing. It runs before `perform`."""

    def reach(self, scene: Scene[SheetT, StateT], actor: Seat[SheetT]) -> Reach | None:
        """Asked only on a map. The engine refuses it from farther off, or closes in first."""
        return None

    def chance(self, scene: Scene[SheetT, StateT], actor: Seat[SheetT]) -> str:
        """For menus, in a few plain words, as in `42% to hit`. It is asked after `check`.

        Unless `scene.by_gm`, it must not depend on a hidden seat's numbers.
        """
        return ""

    def finality(self, scene: Scene[SheetT, StateT], actor: Seat[SheetT]) -> str:
        """What it settles for good, as in `Brom dies`. A GM who stands in must confirm that."""
        return ""

    def is_a_kindness(self, scene: Scene[SheetT, StateT], actor: Seat[SheetT]) -> bool:
        """It only helps those it names, so outside a fight it may change a table-mate's sheet."""
        return False

    def needs_approval(self, scene: Scene[SheetT, StateT], actor: Seat[SheetT]) -> str:
        """What the GM must approve first, in public Markdown, if anything.

        It is asked after `check`, and only while `scene.is_refereed(actor)`.
        """
        return ""

    @abstractmethod
    def perform(self, scene: Scene[SheetT, StateT], actor: Seat[SheetT]) -> None: ...


class Ruling(Action, Generic[SheetT, StateT]):
    """Done by the GM, who has no seat."""

    anytime: ClassVar[bool] = True

    def check(self, scene: Scene[SheetT, StateT]) -> None:
        """As `Move.check`."""

    @abstractmethod
    def perform(self, scene: Scene[SheetT, StateT]) -> None: ...

    def for_the_absent(self) -> Edit[SheetT] | None:
        """What it also does to the campaign's characters that have no seat in this scene."""
        return None


class Question(Aimed, Generic[SheetT, StateT]):
    """Answered privately, changing nothing: the chance of a move, say.

    Unless `scene.by_gm`, the answer must not depend on a hidden seat's numbers.
    """

    sheetless: ClassVar[bool] = False
    """Someone with no character may ask it too, as a seat with `System.blank_sheet`."""

    @abstractmethod
    def answer(self, scene: Scene[SheetT, StateT], actor: Seat[SheetT]) -> str: ...


class Pass(Move[Any, Any]):
    kind = "pass"

    def perform(self, scene: AnyScene, actor: Seat[Any]) -> None:
        scene.system.pass_turn(scene, actor)


class GiveTurn(Ruling[Any, Any]):
    kind = "give turn"
    answers = (NEXT,)

    seats: list[int]

    def perform(self, scene: AnyScene) -> None:
        scene.fight.playing_on = scene.fight.decided
        scene.system.give_turn(scene, [scene.fight.seat(seat) for seat in self.seats])


class Finish(Ruling[Any, Any]):
    kind = "finish"

    def perform(self, scene: AnyScene) -> None:
        scene.system.finish(scene)


class PlayOn(Ruling[Any, Any]):
    kind = "play on"

    def perform(self, scene: AnyScene) -> None:
        scene.fight.playing_on = True
        scene.report("play on", "▶️ The GM plays on.")


def descendants(parent: type[T]) -> set[type[T]]:
    """Among the modules imported so far."""
    children = parent.__subclasses__()
    return set(children).union(*(descendants(child) for child in children))


def kinds_under(parent: type[Action]) -> set[type[Action]]:
    return {child for child in descendants(parent) if "kind" in vars(child)}


AnyAction = Move[Any, Any] | Ruling[Any, Any]
