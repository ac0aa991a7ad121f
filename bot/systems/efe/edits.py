"""Making a character, and the changes to it that need no dice."""

from collections.abc import Mapping
from typing import Any, TypeVar

from pydantic import ValidationError

from bot.engine import Creation, Edit, EditContext, Model
from bot.errors import Refusal
from bot.systems.efe import budgets
from bot.systems.efe.abilities import (
    MAX_ABILITIES,
    MAX_TEXT,
    Ability,
    Feature,
    Gear,
    GearKind,
    Special,
    Theme,
    Trigger,
)
from bot.systems.efe.character import Build, Condition
from bot.systems.efe.sheet import EfeSheet
from bot.systems.efe.statuses import StatusName, read_source, read_status
from bot.systems.efe.tables import (
    EQUIPPED_FEATURES,
    MAX_AMOUNT,
    MAX_LEVEL,
    MAX_RATING,
    THRESHOLDS,
    Effect,
    Garments,
    Rating,
    Resource,
    Threshold,
)
from bot.text import bold, candidates, clean_name, find, fold, listing, whole_number

AbilityT = TypeVar("AbilityT", bound=Ability)
ModelT = TypeVar("ModelT", bound=Model)


class Create(Creation[EfeSheet]):
    power: int = 0
    speed: int = 0
    health: int = 1
    defense: int = 0
    will: int = 0
    magic: int = 0
    garments: Garments = Garments.CASUAL
    level: int = 1

    def make(self, context: EditContext) -> EfeSheet:
        if self.health < 1:
            raise Refusal("Health needs at least 1 point, or the character would have no HP.")
        sheet = EfeSheet(build=_validated(Build, dict(self)), condition=Condition())
        sheet.check_limits(context)
        sheet.fit_condition()
        return sheet


class LevelUp(Edit[EfeSheet]):
    points: dict[Rating, int] = {}

    def apply(self, sheet: EfeSheet, context: EditContext) -> str:
        build = sheet.build
        if build.level == MAX_LEVEL:
            raise Refusal(f"Level {MAX_LEVEL} is the last. Spend any points with `/sheet set`.")
        build.level += 1
        changes = [f"Level {build.level - 1} → {build.level}"]
        for rating, points in self.points.items():
            before = build.rating(rating)
            whole_number(str(points), f"The points added to {rating}", 0, MAX_RATING - before)
            if points:
                setattr(build, rating.lower(), before + points)
                changes.append(f"{rating} {before} → {before + points}")
        text = f"{', '.join(changes)}. {sheet.pool(Resource.HP)}."
        if context.npc:
            return text
        budgets.check_ratings(build)
        left = budgets.still_to_choose(build, sheet.condition)
        return f"{text}\nStill to choose: {listing(left)}." if left else text


class Rest(Edit[EfeSheet]):
    def apply(self, sheet: EfeSheet, context: EditContext) -> str:
        if context.fighting and not context.by_gm:
            raise Refusal("Nobody rests in a fight. Wait until it ends, or ask the Judge.")
        condition = sheet.condition
        refilled = [resource for resource in Resource if resource is not Resource.SPECIAL]
        for resource in refilled:
            sheet.change(resource, MAX_AMOUNT)
        gone = [gear.name for gear in sheet.build.gear if gear.kind is GearKind.CONSUMABLE]
        condition.used = {name: count for name, count in condition.used.items() if name in gone}
        condition.statuses = [status for status in condition.statuses if not status.timed]
        text = "rested. " + " · ".join(str(sheet.pool(resource)) for resource in refilled)
        if condition.statuses:
            still = listing(map(str, condition.statuses))
            text += f"\nStill {still}: `/efe status` with `remove:True` ends one."
        return text


class Draft(Model):
    """The options given for something a player writes. Those left out stay as they were."""

    name: str
    text: str | None = None
    trigger: Trigger | None = None
    theme: Theme | None = None
    cost: int | None = None
    sustained: bool | None = None
    rating: Rating | None = None
    bonus: int | None = None
    momentum: int | None = None
    die: int | None = None
    effect: Effect | None = None
    source: str | None = None
    status: str | None = None
    rounds: int | None = None
    uses: int | None = None
    equipped: bool | None = None
    kind: GearKind | None = None
    gift: bool | None = None

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True, exclude={"name"})

    def listed_threshold(self) -> Threshold | None:
        """With options of the player's own, only the whole name means the listed one."""
        found = candidates(self.name.replace("-", " "), Threshold, lambda t: t.replace("-", " "))
        whole = len(found) == 1 and fold(found[0]) == fold(self.name)
        return found[0] if whole or (len(found) == 1 and not self.given()) else None

    def written(self, model: type[AbilityT], earlier: AbilityT | None) -> AbilityT:
        fields = (dict(earlier) if earlier else {}) | self.given()
        fields["name"] = earlier.name if earlier else clean_name(self.name)
        if self.text is not None:
            fields["text"] = clean_name(self.text, "text", MAX_TEXT)
        if self.source is not None:
            fields["source"] = "" if fold(self.source) == "none" else read_source(self.source)
        if self.status is not None and fold(self.status) == "none":
            fields["status"] = None
        elif self.status is not None:
            fields["status"], source, amount = read_status(self.status)
            fields["amount"], fields["source"] = amount or 1, source or fields.get("source", "")
        for counted in ("rounds", "uses"):
            fields[counted] = fields.get(counted) or None
        rolls = self.die or (self.status and fields["status"] is StatusName.BURNING)
        if rolls and self.effect is None and fields.get("effect") is not Effect.HEAL:
            fields["effect"] = Effect.DAMAGE
        return _validated(model, fields)


class WriteFeature(Edit[EfeSheet]):
    draft: Draft

    def apply(self, sheet: EfeSheet, context: EditContext) -> str:
        features = sheet.build.features
        earlier = same_name(features, self.draft.name)
        feature = self.draft.written(Feature, earlier)
        if earlier is None and self.draft.equipped is None and not context.npc:
            feature.equipped = sum(one.equipped for one in features) < EQUIPPED_FEATURES
        return put(sheet, features, feature, context)


class WriteSpecial(Edit[EfeSheet]):
    draft: Draft

    def apply(self, sheet: EfeSheet, context: EditContext) -> str:
        _check_gift(self.draft, context)
        specials = sheet.build.specials
        special = self.draft.written(Special, same_name(specials, self.draft.name))
        return put(sheet, specials, special, context)


class WriteGear(Edit[EfeSheet]):
    draft: Draft

    def apply(self, sheet: EfeSheet, context: EditContext) -> str:
        draft = self.draft
        _check_gift(draft, context)
        earlier = same_name(sheet.build.gear, draft.name)
        gear = draft.written(Gear, earlier)
        if draft.trigger is None and (earlier is None or draft.kind not in (None, earlier.kind)):
            # A potion should not fail a roll, and a bomb should.
            gear.trigger = Trigger.INTENTION if gear.harmful else Trigger.FREE
        if gear.kind is GearKind.PASSIVE:
            if draft.trigger not in (None, Trigger.PASSIVE):
                raise Refusal("Passive Gear is always on. Leave out `trigger`, or change `kind`.")
            gear.trigger = Trigger.PASSIVE
        if gear.kind is GearKind.CONSUMABLE:
            if draft.uses not in (None, 1):
                raise Refusal("A Consumable has one use. For more, make its `kind` Reusable.")
            gear.uses = 1
            if draft.uses and (context.by_gm or not context.fighting):
                sheet.condition.used.pop(gear.name, None)
        return put(sheet, sheet.build.gear, gear, context)


class Claim(Edit[EfeSheet]):
    threshold: Threshold

    def apply(self, sheet: EfeSheet, context: EditContext) -> str:
        if sheet.owns(self.threshold):
            raise Refusal(f"{self.threshold} is already claimed. Play it with `/efe use`.")
        unhurt = sheet.condition.hp == sheet.build.maximum(Resource.HP)
        sheet.build.thresholds.append(self.threshold)
        if not context.npc:
            budgets.check_abilities(sheet.build, sheet.condition)
        text = f"Threshold **{self.threshold}**: {THRESHOLDS[self.threshold].summary}."
        if self.threshold is Threshold.EVEN_BREATHING:
            if unhurt and not context.fighting:
                sheet.change(Resource.HP, MAX_AMOUNT)
            text += f" {sheet.pool(Resource.HP)}."
        return text


class Remove(Edit[EfeSheet]):
    noun: str
    name: str

    def apply(self, sheet: EfeSheet, context: EditContext) -> str:
        name = find(self.name, names_of(sheet, self.noun), f"{self.noun} on this sheet")
        build = sheet.build
        build.thresholds = [threshold for threshold in build.thresholds if threshold != name]
        for kept in (build.features, build.specials, build.gear, sheet.condition.custom_thresholds):
            if gone := [index for index, one in enumerate(kept) if one.name == name]:
                del kept[gone[0]]
        sheet.fit_condition()
        return f"{self.noun} {bold(name)} is removed."


def names_of(sheet: EfeSheet, noun: str) -> list[str]:
    listed = map(str, sheet.build.thresholds if noun == "Threshold" else [])
    return [*listed, *(ability.name for ability in sheet.abilities() if ability.noun == noun)]


def same_name(abilities: list[AbilityT], name: str) -> AbilityT | None:
    return next((ability for ability in abilities if fold(ability.name) == fold(name)), None)


def put(sheet: EfeSheet, abilities: list[AbilityT], new: AbilityT, context: EditContext) -> str:
    """Add it to one of the sheet's lists, or replace the one of that name, within the limits."""
    if earlier := same_name(abilities, new.name):
        abilities[abilities.index(earlier)] = new
    elif len(abilities) < MAX_ABILITIES:
        abilities.append(new)
    else:
        raise Refusal(f"A sheet holds at most {MAX_ABILITIES} of these. Remove one first.")
    budgets.check_sense(sheet.build, sheet.condition)
    if not context.npc:
        budgets.check_abilities(sheet.build, sheet.condition)
    sheet.fit_condition()
    return f"{new.noun} {new.describe(sheet.used(new))}"


def _check_gift(draft: Draft, context: EditContext) -> None:
    if draft.gift and not (context.by_gm or context.npc):
        raise Refusal("Only a campaign's Judge gives a `gift`, naming your character in `as`.")


def _validated(model: type[ModelT], fields: Mapping[str, Any]) -> ModelT:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        reason = fault["msg"].replace("Input", "it").removeprefix("Value error, ")
        raise Refusal(f"`{fault['loc'][0]}` is out of range: {reason}.") from None
