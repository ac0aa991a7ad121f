"""What every game's character sheet offers the rest of the bot."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Self, TypeVar

from bot.dice.names import Check, PlainPool
from bot.dice.source import DiceSource
from bot.engine.fields import Pool as Pool
from bot.engine.fields import PoolField, SheetField
from bot.engine.model import Model, Versioned
from bot.engine.options import Options
from bot.text import find_value

BuildT = TypeVar("BuildT", bound=Model)
ConditionT = TypeVar("ConditionT", bound=Model)


class Section(NamedTuple):
    title: str
    text: str
    budget: bool = False
    """About a player's budget, so not shown for an NPC."""


@dataclass(frozen=True)
class EditContext:
    options: Options
    npc: bool = False
    """NPC sheets are free of player budgets."""
    by_gm: bool = False
    fighting: bool = False
    """Seated in a fight that has begun."""
    approved: bool = False
    """The owner's edit takes effect only with the GM's approval."""


class Sheet(Versioned, Generic[BuildT, ConditionT]):
    """A build (ratings, gear) and a condition (pools, wounds).

    A fight writes back the condition alone, so whatever an action changes for good belongs there.
    Every string returned here is Markdown, with users' text escaped.
    """

    build: BuildT
    condition: ConditionT

    def pool_fields(self) -> Sequence[PoolField]:
        return []

    def fields(self) -> Sequence[SheetField]:
        """All that `/sheet set` and `/encounter set` can change, the pools included."""
        return self.pool_fields()

    def pools(self) -> list[Pool]:
        return [field.pool() for field in self.pool_fields()]

    @abstractmethod
    def sections(self) -> list[Section]:
        """The rest of `/sheet show`, under the pools."""

    @abstractmethod
    def values(self) -> dict[str, int]:
        """What names are worth in `/roll 1d20+Name`."""

    def listed_goods(self) -> list[str]:
        """What an archetype or a file has put on it, which a new character starts with."""
        return []

    def field_names(self) -> list[str]:
        return [field.name for field in self.fields()]

    def set_field(self, field: str, value: str, context: EditContext) -> str:
        """Set one field from typed text and describe the change, as in `HP 7 → 3`."""
        return find_value(field, self.named_fields(), "field").set(value)

    def named_fields(self) -> dict[str, SheetField]:
        return {name: each for each in self.fields() for name in (each.name, *each.aliases)}

    def is_no_help(self, field: str, after: Self) -> bool:
        """Whether setting that field, with this result, only drew a pool down."""
        changes = [a.current - b.current for a, b in zip(after.pools(), self.pools(), strict=False)]
        return self.build == after.build and max(changes, default=0) <= 0 < -min(changes, default=0)

    def check(self, pool: PlainPool | None, words: str, options: Options) -> Check | None:
        """The game's meaning for `POOL vs WORDS`, if it has one."""
        return None

    def fit_condition(self) -> None:
        """Bring the condition within a build that may have changed since it was copied."""

    def check_limits(self, context: EditContext) -> None:
        """Refuse an imported sheet that play could not have produced, naming the field."""


SheetT = TypeVar("SheetT", bound=Sheet)  # type: ignore[type-arg]


class Edit(Model, Generic[SheetT]):
    """A change to one sheet that needs no dice and no turn.

    For a seated character it is applied twice, to the fight's copy and to the stored build.
    """

    @abstractmethod
    def apply(self, sheet: SheetT, context: EditContext) -> str:
        """Change the sheet and describe the change. The caller adds the character's name."""

    def with_dice(self, sheet: SheetT, dice: DiceSource) -> Self:
        """A rest rolls here, once, and carries the results to `apply`."""
        return self

    def could_help(self, before: SheetT, after: SheetT) -> bool:
        """With `approvals` on, such an edit waits for the GM during a fight."""
        return before != after


AnySheet = Sheet[Any, Any]


class Creation(Model, Generic[SheetT]):
    """The options of a game's `create` command."""

    @abstractmethod
    def make(self, context: EditContext) -> SheetT: ...
