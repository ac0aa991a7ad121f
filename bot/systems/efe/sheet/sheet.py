"""An EFE character: what its numbers come to, and how it is shown and set."""

from collections.abc import Iterable

from bot.dice.names import Check, CheckResult, PlainPool
from bot.dice.source import DiceSource
from bot.engine import EditContext, NumberField, Options, Pool, PoolField, Section, Sheet, TextField
from bot.errors import Refusal
from bot.systems.efe.sheet import budgets, tables
from bot.systems.efe.sheet.abilities import Ability, Feature, Trigger
from bot.systems.efe.sheet.character import Build, Condition
from bot.systems.efe.sheet.dice import Modifier, modifier, total, verdict, working
from bot.systems.efe.sheet.statuses import SLOWING, Status, StatusName, new_status
from bot.systems.efe.sheet.tables import STACK, Garments, Rating, Resource, Threshold
from bot.text import candidates, escape, find, whole_number

_VERDICTS = {
    "Critical": "🌟 **Critical** success.",
    "win": "✅ **Success**.",
    "tie": "🟰 **Tie**: nothing happens. `/efe challenge` offers a paid reroll on a tie.",
    "lose": "❌ **Failure**: the Judge wins.",
}

_UNTIMED = {"name", "source", "amount"}


class SignedPoolField(PoolField):
    """It also takes a change, as in `+3`."""

    def set(self, text: str) -> str:
        before, short = self.value, 0
        if text.strip().startswith(("+", "-", "−")):
            change = whole_number(text, self.name, -tables.MAX_AMOUNT, tables.MAX_AMOUNT)
            text, short = str(max(0, min(before + change, self.high))), -(before + change)
        super().set(text)
        return f"{self.name} {before} → {self.pool()}" + (
            f". ⚠️ That fell short by {short}." if short > 0 else ""
        )


class EfeSheet(Sheet[Build, Condition]):
    def current(self, resource: Resource) -> int:
        return int(getattr(self.condition, resource.lower()))

    def pool(self, resource: Resource) -> Pool:
        return Pool(resource.value, self.current(resource), self.build.maximum(resource))

    def change(self, resource: Resource, by: int) -> None:
        value = max(0, min(self.current(resource) + by, self.build.maximum(resource)))
        setattr(self.condition, resource.lower(), value)

    def refill(self, resource: Resource) -> None:
        self.change(resource, tables.MAX_AMOUNT)

    def grow_from(self, before: list[Pool]) -> None:
        """Until the first fight, a pool rises with its maximum."""
        if self.condition.fresh:
            for resource, was in zip(Resource, before, strict=True):
                self.change(resource, max(0, self.build.maximum(resource) - was.maximum))

    @property
    def down(self) -> bool:
        return self.condition.hp == 0

    def owns(self, threshold: Threshold) -> bool:
        return threshold in self.build.thresholds

    def abilities(self) -> list[Ability]:
        return list(self.condition.abilities_of(self.build))

    def find_ability(self, name: str) -> Ability:
        for ability in self.condition.abilities_of(self.build):
            if ability.name == name:
                return ability
        what = "Feature, Special or Gear on this sheet"
        return find(name, self.abilities(), what, lambda ability: ability.name)

    def equipped(self, *triggers: Trigger) -> list[Ability]:
        """Those with one of these triggers, if any are given."""
        return [
            one
            for one in self.condition.abilities_of(self.build)
            if (not triggers or one.trigger in triggers)
            and (type(one) is not Feature or one.equipped)
        ]

    def used(self, ability: Ability) -> int:
        return self.condition.used.get(ability.name, 0)

    def kept_up(self) -> list[Status]:
        """The statuses that something passive gives."""
        return [
            Status(**new_status(one.status, one.source, one.amount).model_dump(include=_UNTIMED))
            for one in self.equipped(Trigger.PASSIVE)
            if one.status
        ]

    def statuses(self, name: StatusName) -> list[Status]:
        """Those at work, whether inflicted or kept up."""
        held = self.condition.statuses
        # Asked at every step, and few sheets keep anything up.
        for ability in self.condition.abilities_of(self.build):
            if ability.status is name and ability.trigger is Trigger.PASSIVE:
                held = held + self.kept_up()
                break
        return [one for one in held if one.name is name and not self.is_suspended(one)]

    def is_suspended(self, status: Status) -> bool:
        return status.name is StatusName.IMMUNE and status.title in self.condition.suspended

    def shown(self, status: Status) -> str:
        return status.shown()

    def counters(self) -> list[str]:
        return [f"MS {self.movement}", f"Responses {self.responses}"]

    def has(self, name: StatusName, source: str | None = None) -> bool:
        held = self.statuses(name)
        return bool(held) and (source is None or any(status.covers(source) for status in held))

    def stacks(self, name: StatusName) -> int:
        return sum(status.amount for status in self.statuses(name))

    @property
    def movement(self) -> int:
        spaces = self.build.movement
        for halving in SLOWING:
            if self.has(halving):
                spaces //= 2
        return 0 if self.has(StatusName.ENSNARED) else spaces

    @property
    def responses(self) -> int:
        return self.build.bonus(Rating.SPEED) + self.owns(Threshold.EVEN_BREATHING)

    def bonuses(self, rating: Rating) -> list[Modifier]:
        """What a Rating adds to a d20 or to an effect die."""
        active = [status.source for status in self.statuses(StatusName.ACTIVE)]
        modifiers = [Modifier(label=rating, amount=self.build.bonus(rating))]
        for ability in self.equipped():
            if ability.rating is rating and (not ability.boosts or ability.name in active):
                modifiers += modifier(escape(ability.name), ability.bonus)
        return modifiers

    def modifiers(self, rating: Rating) -> list[Modifier]:
        """What is added to any d20 rolled with this Rating."""
        modifiers = self.bonuses(rating)
        for ability in self.equipped(Trigger.PASSIVE):
            if ability.rating in (None, rating):
                label = f"Momentum ({escape(ability.name)})"
                modifiers += modifier(label, STACK * ability.momentum)
        modifiers += modifier("Momentum", STACK * self.stacks(StatusName.MOMENTUM))
        modifiers += modifier("Confliction", -STACK * self.stacks(StatusName.CONFLICTION))
        if self.owns(Threshold.PRESENCE):
            modifiers += modifier("Presence", STACK * self.condition.special)
        return modifiers

    def best(self, ratings: Iterable[Rating]) -> Rating:
        """The first of those that add the most."""
        return max(ratings, key=lambda rating: total(0, self.bonuses(rating)))

    def sections(self) -> list[Section]:
        build = self.build
        ratings = [f"{one} {build.rating(one)} (+{build.bonus(one)})" for one in Rating]
        lines = [
            " · ".join(ratings[:3]),
            " · ".join(ratings[3:]),
            " · ".join(self.counters()),
        ]
        if build.garments.surcharge:
            lines.append(f"Each spell costs {build.garments.surcharge} SP more.")
        thresholds = [f"{n}. **{one}**: {one.summary}" for n, one in enumerate(build.thresholds, 1)]
        return [
            Section(f"Level {build.level} · {build.garments} Garments", "\n".join(lines)),
            Section(
                "Statuses", ", ".join(map(self.shown, self.condition.statuses + self.kept_up()))
            ),
            Section("Features", self._described(build.features)),
            Section("Specials", self._described(build.specials)),
            Section("Gear", self._described(build.gear)),
            Section("Thresholds", "\n".join(thresholds)),
            Section("Custom Thresholds", self._described(self.condition.custom_thresholds)),
            budgets.section(build, self.condition),
        ]

    def _described(self, abilities: Iterable[Ability]) -> str:
        return "\n".join(ability.describe(self.used(ability)) for ability in abilities)

    def values(self) -> dict[str, int]:
        bonuses = {rating.value: total(0, self.bonuses(rating)) for rating in Rating}
        return bonuses | {"Level": self.build.level, "MS": self.movement}

    def pool_fields(self) -> list[PoolField]:
        now, maximum = self.condition, self.build.maximum
        return [SignedPoolField(one.value, now, one.lower(), 0, maximum(one)) for one in Resource]

    def fields(self) -> list[NumberField | TextField]:
        ratings = [
            NumberField(one, self.build, one.lower(), int(one is Rating.HEALTH), tables.MAX_RATING)
            for one in Rating
        ]
        level = NumberField("Level", self.build, "level", 1, tables.MAX_LEVEL)
        return [*self.pool_fields(), *ratings, level, TextField("Garments", self._set_garments)]

    def set_field(self, field: str, value: str, context: EditContext) -> str:
        before = self.pools()
        change = super().set_field(field, value, context)
        self.grow_from(before)
        budgeted = find(field, self.field_names(), "field") in (*Rating, "Level")
        if budgeted and not (context.by_gm and context.fighting):
            self.check_limits(context)
        self.fit_condition()
        return change

    def _set_garments(self, text: str) -> str:
        before, self.build.garments = self.build.garments, find(text, Garments, "kind of Garments")
        return f"Garments {before} → {self.build.garments}"

    def check(self, pool: PlainPool | None, words: str, options: Options) -> Check | None:
        word, _, comment = words.strip().partition(" ")
        found = candidates(word, Rating)
        if len(found) != 1:
            return None
        if pool is None or (pool.count, pool.sides) != (1, 20):
            raise Refusal(
                "A Challenge is one d20, and adds the Bonus itself. "
                f"Try `1d20 vs {found[0]}` or `1d20+2 vs {found[0]}`."
            )
        own = self.modifiers(found[0]) + modifier("modifier", pool.modifier)
        judge = modifier("modifier", int(options.get("judge_modifier", 0)))
        return Check(f"{found[0]} Challenge", lambda dice: _challenge(dice, own, judge), comment)

    def fit_condition(self) -> None:
        for resource in Resource:
            self.change(resource, 0)
        self.condition.used = {
            ability.name: min(self.used(ability), ability.uses)
            for ability in self.abilities()
            if ability.uses and self.used(ability)
        }

    def check_limits(self, context: EditContext) -> None:
        budgets.check_consistency(self.build, self.condition)
        if not context.npc:
            budgets.check_ratings(self.build)
            budgets.check_abilities(self.build, self.condition)


def _challenge(dice: DiceSource, own: list[Modifier], judge: list[Modifier]) -> CheckResult:
    face, opposing = dice.roll(20), dice.roll(20)
    result, to_beat = total(face, own), total(opposing, judge)
    text = f"{working(20, face, own)}\nThe Judge: {working(20, opposing, judge)}\n"
    return CheckResult(result, result > to_beat, text + _VERDICTS[verdict(result, to_beat)])
