"""A duellist: three stats, an outfit, and what duels have taken from them since the last rest."""

import re
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from bot.engine import EditContext, Model, NumberField, Pool, PoolField, Section, Sheet, TextField
from bot.errors import Refusal
from bot.systems.enferia import options
from bot.systems.enferia.garments import MAX_COST, MAX_GARMENT_NAME, MAX_GARMENTS, Garment, exposed
from bot.text import clean_name, find, fold, listing

MAX_STAT = 6
ENERGY_PER_POINT = 5
BASE_DEFENSE = 3


def defense_for(points: int) -> int:
    return points // 2 + BASE_DEFENSE


class Stat(StrEnum):
    BODY = "body"
    MAGIC = "magic"
    CUNNING = "cunning"


_STATS = tuple(Stat)
Rating = Annotated[int, Field(ge=0, le=MAX_STAT)]
Parts = Annotated[list[Garment], Field(max_length=MAX_COST)]


class Build(Model):
    adult: bool = True
    """Creating and importing both ask for confirmation, and a file that denies it is refused."""
    body: Rating = 0
    magic: Rating = 0
    cunning: Rating = 0
    outfit: list[Garment] = Field(default=[], max_length=MAX_GARMENTS)


class Condition(Model):
    energy_spent: int = Field(default=0, ge=0, le=ENERGY_PER_POINT * MAX_STAT * len(Stat))
    remains: dict[str, Parts] = Field(default={}, max_length=MAX_GARMENTS)
    """What is left of each garment of the outfit that is no longer whole: nothing, if lost."""


class EnferiaSheet(Sheet[Build, Condition]):
    condition: Condition = Condition()

    def stat(self, stat: Stat) -> int:
        return int(getattr(self.build, stat))

    @property
    def best_stats(self) -> list[Stat]:
        highest = max(self.build.body, self.build.magic, self.build.cunning)
        return [stat for stat in _STATS if self.stat(stat) == highest]

    @property
    def points(self) -> int:
        return self.build.body + self.build.magic + self.build.cunning

    @property
    def defense(self) -> int:
        """Before variants and holds."""
        return defense_for(self.points) if self.energy else 0

    @property
    def outfit_price(self) -> int:
        return sum(garment.price for garment in self.build.outfit)

    @property
    def max_energy(self) -> int:
        return ENERGY_PER_POINT * self.points - self.outfit_price

    @property
    def energy(self) -> int:
        return max(0, self.max_energy - self.condition.energy_spent)

    @energy.setter
    def energy(self, value: int) -> None:
        self.condition.energy_spent = max(0, self.max_energy - max(0, value))

    @property
    def energy_pool(self) -> Pool:
        return Pool("Energy", self.energy, self.max_energy)

    def parts_of(self, garment: Garment) -> list[Garment]:
        return self.condition.remains.get(garment.name, [garment])

    @property
    def worn(self) -> list[Garment]:
        remains = self.condition.remains
        return [part for whole in self.build.outfit for part in remains.get(whole.name, (whole,))]

    @property
    def at_stake(self) -> list[Garment]:
        return [garment for garment in self.worn if garment.counts]

    @property
    def lost(self) -> list[Garment]:
        return [garment for garment in self.build.outfit if not self.parts_of(garment)]

    @property
    def defeated(self) -> bool:
        # The engine asks this of every seat at every step, so it builds no list.
        remains = self.condition.remains
        for whole in self.build.outfit:
            for part in remains.get(whole.name, (whole,)):
                if part.counts:
                    return False
        return True

    def replace(self, old: Garment, new: list[Garment]) -> None:
        """Swap a worn garment for what an attack leaves of it. The outfit is untouched."""
        whole = next(garment for garment in self.build.outfit if old in self.parts_of(garment))
        parts = list(self.parts_of(whole))
        place = parts.index(old)
        parts[place : place + 1] = new
        self.condition.remains[whole.name] = parts

    def stat_line(self) -> str:
        return " · ".join(f"{stat.title()} {self.stat(stat)}" for stat in Stat)

    def sections(self) -> list[Section]:
        wearing = [f"{garment} ({garment.details()})" for garment in self.worn]
        if self.defeated:
            mend = "`/enferia rest`" if self.lost else "`/enferia wear`"
            wearing.append(f"A duel takes a garment of cost 1 or more: use {mend}.")
        elif zones := exposed(self.worn):
            wearing.append(f"Exposed: {listing(zones)}")
        return [
            Section("Stats", f"{self.stat_line()}\nDefense {self.defense}"),
            Section("Wearing", "\n".join(wearing)),
            Section("Lost until the next rest", ", ".join(map(str, self.lost))),
        ]

    def values(self) -> dict[str, int]:
        stats = {stat.title(): self.stat(stat) for stat in Stat}
        return {**stats, "Defense": self.defense, "Energy": self.energy}

    def pool_fields(self) -> list[PoolField]:
        return [PoolField("Energy", self, "energy", 0, self.max_energy)]

    def fields(self) -> list[NumberField | TextField]:
        stats = [NumberField(stat.title(), self.build, stat, 0, MAX_STAT) for stat in Stat]

        def set_all(text: str) -> str:
            numbers = re.split(r"[\s,/]+", text.strip())
            if len(numbers) != len(stats):
                raise Refusal("Give Body, Magic and Cunning in that order, as in `2 1 1`.")
            return ", ".join(map(NumberField.set, stats, numbers))

        return [*stats, TextField("Stats", set_all), *self.pool_fields()]

    def set_field(self, field: str, value: str, context: EditContext) -> str:
        if fold(field) in ("defense", "defence"):
            raise Refusal("Defense follows from the stats. Set Body, Magic or Cunning instead.")
        field, points_before = find(field, self.field_names(), "field"), self.points
        if context.fighting and not context.by_gm:
            raise Refusal(f"Only a GM sets {field} during a duel. Finish or leave it first.")
        change = super().set_field(field, value, context)
        if field == "Energy":
            return change
        if self.points > points_before and not (context.npc or context.by_gm):
            self.require_budget(context, " `/sheet set field:Stats value:2 1 1` sets all three.")
        self.require_affordable("Take something off first, with `/enferia unwear`.")
        if context.fighting:  # Only the duel knows of holds, so it gives the Defense.
            return f"{change}. {self.energy_pool}"
        varied = " before variants" if context.options.get(options.ROCK_PAPER_SCISSORS.name) else ""
        return f"{change}. Defense {self.defense}{varied}, {self.energy_pool}"

    def fit_condition(self) -> None:
        condition, names = self.condition, {garment.name for garment in self.build.outfit}
        condition.energy_spent = max(0, min(condition.energy_spent, self.max_energy))
        condition.remains = {
            name: left for name, left in condition.remains.items() if name in names
        }

    def require_budget(self, context: EditContext, advice: str = "") -> None:
        allowed = options.stat_points(context.options)
        if self.points > allowed:
            raise Refusal(
                f"Body, Magic and Cunning add up to {self.points}, and the limit is {allowed} "
                f"(the `stat_points` option). Lower one of them.{advice}"
            )

    def require_affordable(self, advice: str) -> None:
        if self.max_energy < 0:
            raise Refusal(
                f"The outfit would cost {self.outfit_price} Energy, and these stats give "
                f"{ENERGY_PER_POINT * self.points}. {advice}"
            )

    def check_limits(self, context: EditContext) -> None:
        if not self.build.adult:
            raise Refusal(
                "`adult` is false in this file, and this game takes only adult characters."
            )
        if not (context.npc or context.by_gm):
            self.require_budget(context)
        self.require_affordable("Shorten `outfit`.")
        check_garments(self.build.outfit, "outfit")
        check_garments(self.worn, "remains")
        for garment in self.build.outfit:
            if not _could_remain(self.parts_of(garment), garment):
                raise Refusal(f"`remains` holds more of “{garment}” than `outfit` does. Remove it.")


def check_garments(garments: list[Garment], field: str) -> None:
    seen = set()
    for garment in garments:
        if clean_name(garment.name, "garment's name", MAX_GARMENT_NAME) != garment.name:
            raise Refusal(f"“{garment}” has stray spaces or invisible characters. Retype the name.")
        if "," in garment.name:
            raise Refusal(f"“{garment}” has a comma, which separates garments. Rename it.")
        if garment.security and not garment.counts:
            raise Refusal(f"“{garment}” costs 0 and cannot be targeted, so it takes no `security`.")
        if fold(garment.name) in seen:
            raise Refusal(f"`{field}` has “{garment}” twice. Rename one.")
        seen.add(fold(garment.name))


def _could_remain(parts: list[Garment], whole: Garment) -> bool:
    return (
        sum(part.cost for part in parts) <= whole.cost
        and sum(part.security for part in parts) <= whole.security
        and all(set(part.covers) <= set(whole.covers) for part in parts)
        and all(part.layer is whole.layer for part in parts)
    )
