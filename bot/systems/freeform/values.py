"""What a sheet stores, and what its numbers and pools come to with its effects."""

from typing import Annotated

from pydantic import Field

from bot.engine import Model, PoolField, Sheet
from bot.systems.freeform import notation
from bot.systems.freeform.effect import Effect
from bot.systems.freeform.notation import LIMIT, Label, MaximumOrDice, Number, NumberOrDice
from bot.text import fold

HP = "hp"
DAMAGE = ("damage", "dmg")
INIT = ("init", "initiative")
MAX_VALUES = 40
MAX_EFFECTS = 20
MAX_NOTES = 10
MAX_NOTE = 200


def within_pool_limits(name: str, rolled: int) -> int:
    """Dice never make a character who is down from the start."""
    return max(int(fold(name) == HP), min(LIMIT, rolled))


class Build(Model):
    numbers: dict[Label, NumberOrDice] = Field(default={}, max_length=MAX_VALUES)
    """Only initiative may be dice."""
    pools: dict[Label, MaximumOrDice] = Field({}, max_length=MAX_VALUES)
    """Each pool's maximum."""
    notes: list[Annotated[str, Field(max_length=MAX_NOTE)]] = Field([], max_length=MAX_NOTES)

    def plain_numbers(self) -> dict[str, int]:
        return {name: base for name, base in self.numbers.items() if isinstance(base, int)}


class Condition(Model):
    pools: dict[Label, Number] = Field(default={}, max_length=MAX_VALUES)
    shifts: dict[Label, Annotated[int, Field(ge=-2 * LIMIT, le=2 * LIMIT)]] = {}
    """How far play has moved each number from its built value."""
    effects: list[Effect] = Field(default=[], max_length=MAX_EFFECTS)


class Values(Sheet[Build, Condition]):
    build: Build = Build()
    condition: Condition = Condition()

    def pool_fields(self) -> list[PoolField]:
        current = self.condition.pools
        return [PoolField(name, current, name, 0, self.maximum(name)) for name in self.build.pools]

    def _changes_to(self, name: str) -> list[int]:
        changes = (each for effect in self.condition.effects for each in effect.changes.items())
        return [by for changed, by in changes if fold(changed) == fold(name)]

    def bonus(self, name: str) -> int:
        return sum(self._changes_to(name))

    def _raised(self, name: str) -> int:
        return sum(by for by in self._changes_to(name) if by > 0)

    def maximum(self, name: str) -> int:
        most = self.build.pools[name]
        if isinstance(most, str):
            most = within_pool_limits(name, notation.average(most, self.build.plain_numbers()))
        return max(0, min(LIMIT, most + self.bonus(name)))

    def unaffected(self, name: str) -> int:
        """What is left in a pool, or a number without its effects."""
        return self.values()[name] - (0 if name in self.build.pools else self.bonus(name))

    def numbers(self) -> dict[str, int]:
        shifts, numbers = self.condition.shifts, self.build.plain_numbers().items()
        return {name: base + shifts.get(name, 0) + self.bonus(name) for name, base in numbers}

    def pool_dice(self) -> dict[str, str]:
        return {name: most for name, most in self.build.pools.items() if isinstance(most, str)}

    @property
    def initiative_dice(self) -> str | None:
        return next((each for each in self.build.numbers.values() if isinstance(each, str)), None)

    def values(self) -> dict[str, int]:
        return self.condition.pools | self.numbers()

    def named(self, wanted: str) -> int | None:
        return next((n for name, n in self.values().items() if fold(name) == wanted), None)

    @property
    def down(self) -> bool:
        hit_points = self.named(HP)
        return hit_points is not None and hit_points <= 0

    @property
    def damage(self) -> int | None:
        """Never a pool, which by that name would count wounds taken."""
        numbers = {fold(name): number for name, number in self.numbers().items()}
        return next((max(0, numbers[name]) for name in DAMAGE if name in numbers), None)

    def move_to(self, name: str, value: int) -> None:
        """A change in play. A pool stays between 0 and its maximum."""
        if name in self.build.pools:
            self.condition.pools[name] = value
        else:
            base = self.build.plain_numbers()[name]
            self.condition.shifts[name] = max(-LIMIT, min(LIMIT, value)) - base
        self.fit_condition()

    def set_effects(self, effects: list[Effect]) -> None:
        """What an effect adds to a pool's maximum comes filled. What it gives back does not."""
        before = {name: self._raised(name) for name in self.build.pools}
        self.condition.effects = effects
        for name, raised in before.items():
            self.condition.pools[name] += max(0, self._raised(name) - raised)
        self.fit_condition()

    def fit_condition(self) -> None:
        now, numbers = self.condition, self.build.plain_numbers()
        pools = [(name, self.maximum(name)) for name in self.build.pools]
        now.pools = {name: max(0, min(most, now.pools.get(name, most))) for name, most in pools}
        now.shifts = {name: by for name, by in now.shifts.items() if by and name in numbers}
