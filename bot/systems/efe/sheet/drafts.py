"""Writing, changing and removing Features, Specials, Gear and Thresholds."""

from abc import abstractmethod
from functools import partial
from typing import Annotated, Any, ClassVar, TypeVar

from bot.engine import Edit, EditContext, Param, Seat, Suggestion
from bot.engine.scene import AnyScene
from bot.errors import Refusal
from bot.systems.efe.sheet import abilities, budgets
from bot.systems.efe.sheet.abilities import Ability, Feature, Gear, GearKind, Special, Trigger
from bot.systems.efe.sheet.character import MAX_WRITTEN_OFF
from bot.systems.efe.sheet.edits import validated
from bot.systems.efe.sheet.params import EffectOptions, read_source, read_status
from bot.systems.efe.sheet.sheet import EfeSheet
from bot.systems.efe.sheet.statuses import StatusName
from bot.systems.efe.sheet.tables import Effect, Resource, Threshold
from bot.text import bold, candidates, clean_name, find, fold

AbilityT = TypeVar("AbilityT", bound=Ability)


class Draft(EffectOptions):
    """The options given for something a player writes. Those left out stay as they were."""

    name: str
    text: Annotated[
        str | None, Param("In your own words", label="Description", long=abilities.MAX_TEXT)
    ] = None
    trigger: Annotated[
        Trigger | None, Param("When it works; intention is your turn", label="When")
    ] = None
    theme: Annotated[abilities.Theme | None, Param("Magical is a spell")] = None
    cost: Annotated[int | None, Param("SkP, or SP if magical", range=(0, abilities.MAX_COST))] = (
        None
    )
    sustained: Annotated[bool | None, Param("Cost doubles each use")] = None
    bonus: Annotated[
        int | None, Param("Added to that Rating's rolls", range=(0, abilities.MAX_BONUS))
    ] = None
    momentum: Annotated[
        int | None, Param("Stacks of +5 for you", range=(0, abilities.MAX_MOMENTUM))
    ] = None
    uses: Annotated[int | None, Param("Uses between rests", range=(0, abilities.MAX_USES))] = None
    equipped: Annotated[bool | None, Param("Three at a time")] = None
    kind: Annotated[GearKind | None, Param("Reusable if left out")] = None
    gift: Annotated[bool | None, Param("Judge: give it as an extra")] = None
    reach: Annotated[int | None, Param("Map spaces", range=(0, abilities.MAX_REACH))] = None

    def given(self) -> dict[str, Any]:
        return self.model_dump(exclude_none=True, exclude={"name", "remove"})

    def listed_threshold(self) -> Threshold | None:
        """With options of the player's own, only the whole name means the listed one."""
        found = candidates(self.name.replace("-", " "), Threshold, lambda t: t.replace("-", " "))
        whole = len(found) == 1 and fold(found[0]) == fold(self.name)
        return found[0] if whole or (len(found) == 1 and not self.given()) else None

    def written(self, model: type[AbilityT], earlier: AbilityT | None) -> AbilityT:
        fields = (dict(earlier) if earlier else {}) | self.given()
        fields["name"] = earlier.name if earlier else clean_name(self.name)
        if self.text is not None:
            fields["text"] = clean_name(self.text, "text", abilities.MAX_TEXT)
        if self.source is not None:
            fields["source"] = "" if fold(self.source) == "none" else read_source(self.source)
        if self.status is not None and fold(self.status) == "none":
            fields["status"] = None
        elif self.status is not None:
            fields["status"], source, amount = read_status(self.status)
            fields["amount"], fields["source"] = amount or 1, source or fields.get("source", "")
        for counted in ("rounds", "uses", "reach"):
            fields[counted] = fields.get(counted) or None
        rolls = self.die or (self.status and fields["status"] is StatusName.BURNING)
        if rolls and self.effect is None and fields.get("effect") is not Effect.HEAL:
            fields["effect"] = Effect.DAMAGE
        return validated(model, fields)


def _suggest_names(noun: str, scene: AnyScene, actor: Seat[EfeSheet]) -> list[Suggestion]:
    own = _names_of(actor.sheet, noun)
    unclaimed = [one for one in Threshold if one not in own] if noun == "Threshold" else []
    listed = [Suggestion(one, f"Rating {one.rating}: {one.summary}") for one in unclaimed]
    return [Suggestion(name, "on your sheet") for name in own] + listed


class Write(Draft, Edit[EfeSheet]):
    noun: ClassVar[str]

    remove: Annotated[bool, Param("Remove it")] = False

    @abstractmethod
    def write(self, sheet: EfeSheet, context: EditContext) -> str: ...

    def apply(self, sheet: EfeSheet, context: EditContext) -> str:
        if self.gift and not (self.remove or context.by_gm or context.npc):
            raise Refusal("Only a campaign's Judge gives a `gift`, naming your character in `as`.")
        spent = dict(sheet.condition.used)
        text = self._remove(sheet) if self.remove else self.write(sheet, context)
        if not self.restocks(sheet, context):
            _write_off(sheet, spent)
        return text

    def restocks(self, sheet: EfeSheet, context: EditContext) -> bool:
        """`uses:1` buys another Consumable, between fights or with the Judge's word."""
        gear = same_name(sheet.build.gear, self.name)
        allowed = context.by_gm or context.approved or not context.fighting
        return bool(self.uses and allowed and gear and gear.kind is GearKind.CONSUMABLE)

    def could_help(self, before: EfeSheet, after: EfeSheet) -> bool:
        reworded = set(self.given()) <= {"text"} and same_name(before.abilities(), self.name)
        return before != after and (self.remove or not reworded)

    def _remove(self, sheet: EfeSheet) -> str:
        name = find(self.name, _names_of(sheet, self.noun), f"{self.noun} on this sheet")
        build = sheet.build
        build.thresholds = [threshold for threshold in build.thresholds if threshold != name]
        for kept in (build.features, build.specials, build.gear, sheet.condition.custom_thresholds):
            if gone := [index for index, one in enumerate(kept) if one.name == name]:
                del kept[gone[0]]
        sheet.fit_condition()
        return f"{self.noun} {bold(name)} is removed."


class WriteFeature(Write):
    noun = "Feature"
    name: Annotated[str, Param("Its name", suggest=partial(_suggest_names, noun))]

    def write(self, sheet: EfeSheet, context: EditContext) -> str:
        features = sheet.build.features
        earlier = same_name(features, self.name)
        feature = self.written(Feature, earlier)
        if earlier is None and self.equipped is None and not context.npc:
            feature.equipped = sum(one.equipped for one in features) < budgets.EQUIPPED_FEATURES
        return store(sheet, features, feature, context)


class WriteSpecial(Write):
    noun = "Special"
    name: Annotated[str, Param("Its name", suggest=partial(_suggest_names, noun))]

    def write(self, sheet: EfeSheet, context: EditContext) -> str:
        special = self.written(Special, same_name(sheet.build.specials, self.name))
        return store(sheet, sheet.build.specials, special, context)


class WriteGear(Write):
    noun = "Gear"
    name: Annotated[str, Param("Its name", suggest=partial(_suggest_names, noun))]

    def write(self, sheet: EfeSheet, context: EditContext) -> str:
        earlier = same_name(sheet.build.gear, self.name)
        gear = self.written(Gear, earlier)
        if self.trigger is None and (earlier is None or self.kind not in (None, earlier.kind)):
            # A potion should not fail a roll, and a bomb should.
            gear.trigger = Trigger.INTENTION if gear.harmful else Trigger.FREE
        if gear.kind is GearKind.PASSIVE:
            if self.trigger not in (None, Trigger.PASSIVE):
                raise Refusal("Passive Gear is always on. Leave out `trigger`, or change `kind`.")
            gear.trigger = Trigger.PASSIVE
        if gear.kind is GearKind.CONSUMABLE:
            if self.uses not in (None, 1):
                raise Refusal("A Consumable has one use. For more, make its `kind` Reusable.")
            gear.uses = 1
        elif gear.usual_uses and not _is_unlimited(earlier):
            if self.uses == 0:
                raise Refusal("Gear has limited `uses`, unless its `kind` is Passive.")
            was_consumable = earlier is not None and earlier.kind is GearKind.CONSUMABLE
            gear.uses = self.uses or (None if was_consumable else gear.uses) or gear.usual_uses
        if earlier is None and context.fighting and not context.by_gm:
            _take_over_spent_uses(sheet, gear.name)
        store(sheet, sheet.build.gear, gear, context)
        if self.restocks(sheet, context):
            sheet.condition.used.pop(gear.name, None)
            sheet.condition.written_off.pop(fold(gear.name), None)
        return f"Gear {gear.describe(sheet.used(gear))}"


def _is_unlimited(gear: Gear | None) -> bool:
    """Gear that was stored with no limit keeps none."""
    return gear is not None and gear.usual_uses is not None and gear.uses is None


def _write_off(sheet: EfeSheet, spent: dict[str, int]) -> None:
    """Remember the spent uses that an edit has dropped, so that writing it again restocks none."""
    condition = sheet.condition
    for name, count in spent.items():
        if count > max(condition.used.get(name, 0), condition.written_off.get(fold(name), 0)):
            condition.written_off[fold(name)] = count
    condition.written_off = dict(list(condition.written_off.items())[-MAX_WRITTEN_OFF:])


def _take_over_spent_uses(sheet: EfeSheet, name: str) -> None:
    """In a fight, Gear that replaces something spent is as spent, whatever it is called."""
    written_off, held = sheet.condition.written_off, [fold(a.name) for a in sheet.abilities()]
    if gone := [key for key in written_off if key not in held]:
        written_off[fold(name)] = written_off.pop(max(gone, key=written_off.__getitem__))


class Claim(Write):
    noun = "Threshold"
    name: Annotated[str, Param("Its name", suggest=partial(_suggest_names, noun))]

    def write(self, sheet: EfeSheet, context: EditContext) -> str:
        threshold = self.listed_threshold()
        assert threshold is not None
        if sheet.owns(threshold):
            raise Refusal(f"{threshold} is already claimed.")
        unhurt = sheet.condition.hp == sheet.build.maximum(Resource.HP)
        before = sheet.pools()
        sheet.build.thresholds.append(threshold)
        sheet.grow_from(before)
        if not context.npc:
            budgets.check_abilities(sheet.build, sheet.condition)
        text = f"Threshold **{threshold}**: {threshold.summary}."
        if threshold is Threshold.EVEN_BREATHING:
            if unhurt and not context.fighting:
                sheet.refill(Resource.HP)
            text += f" {sheet.pool(Resource.HP)}."
        return text


def _names_of(sheet: EfeSheet, noun: str) -> list[str]:
    listed = map(str, sheet.build.thresholds if noun == "Threshold" else [])
    return [*listed, *(ability.name for ability in sheet.abilities() if ability.noun == noun)]


def same_name(held: list[AbilityT], name: str) -> AbilityT | None:
    return next((ability for ability in held if fold(ability.name) == fold(name)), None)


def store(sheet: EfeSheet, held: list[AbilityT], new: AbilityT, context: EditContext) -> str:
    """Add it to one of the sheet's lists, or replace the one of that name, within the limits."""
    most = abilities.MAX_ABILITIES
    if earlier := same_name(held, new.name):
        held[held.index(earlier)] = new
    elif len(held) < most:
        held.append(new)
    else:
        raise Refusal(f"A sheet holds at most {most} of these. Remove one first.")
    budgets.check_consistency(sheet.build, sheet.condition)
    if not context.npc:
        budgets.check_abilities(sheet.build, sheet.condition)
    written_off = sheet.condition.written_off.get(fold(new.name), 0)
    sheet.condition.used[new.name] = max(sheet.used(new), written_off)
    sheet.fit_condition()
    return f"{new.noun} {new.describe(sheet.used(new))}"
