"""The typed things a person can ask of the rules."""

from abc import abstractmethod
from enum import Enum, auto
from typing import Any, ClassVar, Generic, NamedTuple

from bot.engine.fight import Seat, StateT
from bot.engine.model import Model
from bot.engine.prompts import NEXT, TURN, Choice, StoredAction
from bot.engine.scene import AnyScene, Scene
from bot.engine.sheet import Edit, SheetT

EVERYONE = "all"


class Outside(Enum):
    """What becomes of an action when its actor is in no running fight here."""

    REFUSE = auto()
    ASIDE = auto()
    """It runs in an aside, on the stored sheets, and may leave prompts open."""
    OPEN = auto()
    """It opens and begins an encounter, and brings its guests in."""


class Action(Model):
    kind: ClassVar[str]
    """Its name in stored prompts and logs. Like its fields, it never changes once released."""
    answers: ClassVar[tuple[str, ...]] = ()
    """The kinds of prompt it answers. The first that is open for the actor is used up."""
    anytime: ClassVar[bool] = False
    """Also legal with no such prompt open."""
    outside: ClassVar[Outside] = Outside.REFUSE

    def guests(self) -> list[str]:
        """Other characters it involves: names, `all`, or user mentions when `sheetless`.

        They arrive as `scene.guests`. Outside a fight this is how they come to have seats.
        """
        return []

    def stored(self) -> StoredAction:
        return StoredAction(kind=self.kind, data=self.model_dump(mode="json", exclude_none=True))

    def offer(self, label: str, *, order: str = "", left: int | None = None) -> Choice:
        return Choice(label=label, action=self.stored(), order=order, left=left)


class Move(Action, Generic[SheetT, StateT]):
    """Done by a seat. By default it needs, and uses up, that seat's turn prompt."""

    answers: ClassVar[tuple[str, ...]] = (TURN,)
    sheetless: ClassVar[bool] = False
    """In an aside, people with no character may take part, on `System.blank_sheet`."""

    @abstractmethod
    def perform(self, scene: Scene[SheetT, StateT], actor: Seat[SheetT]) -> None:
        """Refuse before rolling, so that a refusal never shows or spends a die."""


class Ruling(Action, Generic[SheetT, StateT]):
    """Done by the GM, who has no seat."""

    anytime: ClassVar[bool] = True

    @abstractmethod
    def perform(self, scene: Scene[SheetT, StateT]) -> None: ...

    def for_the_absent(self) -> Edit[SheetT] | None:
        """What it also does to the campaign's characters that have no seat in this scene."""
        return None


class Question(Model, Generic[SheetT, StateT]):
    """Answered privately, changing nothing: the chance of a move, say.

    Unless `scene.by_gm`, the answer must not depend on a hidden seat's numbers.
    """

    sheetless: ClassVar[bool] = False
    """Someone with no character may ask it too, as a seat with `System.blank_sheet`."""

    def guests(self) -> list[str]:
        return []

    @abstractmethod
    def answer(self, scene: Scene[SheetT, StateT], actor: Seat[SheetT]) -> str: ...


class Suggestion(NamedTuple):
    """One line of autocomplete, in plain text."""

    value: str
    note: str = ""


class Pass(Move[Any, Any]):
    kind = "pass"

    def perform(self, scene: AnyScene, actor: Seat[Any]) -> None:
        scene.system.pass_turn(scene, actor)


class GiveTurn(Ruling[Any, Any]):
    kind = "give turn"
    answers = (NEXT,)

    seats: list[int]

    def perform(self, scene: AnyScene) -> None:
        scene.system.give_turn(scene, [scene.fight.seat(seat) for seat in self.seats])


class Finish(Ruling[Any, Any]):
    kind = "finish"

    def perform(self, scene: AnyScene) -> None:
        scene.system.finish(scene)


AnyAction = Move[Any, Any] | Ruling[Any, Any]
