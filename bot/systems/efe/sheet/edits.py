"""Making a character, gaining a level, and resting."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import ValidationError

from bot.engine import Creation, Edit, EditContext, Model, Param
from bot.engine.commands import ModelT
from bot.errors import Refusal
from bot.systems.efe.sheet import budgets
from bot.systems.efe.sheet.abilities import GearKind
from bot.systems.efe.sheet.character import Build, Condition
from bot.systems.efe.sheet.sheet import EfeSheet
from bot.systems.efe.sheet.tables import MAX_LEVEL, MAX_RATING, Garments, Rating, Resource
from bot.text import listing, whole_number


class RatingPoints(Model):
    power: Annotated[int, Param("Strength")] = 0
    speed: Annotated[int, Param("Responses and movement")] = 0
    health: Annotated[int, Param("HP")] = 0
    defense: Annotated[int, Param("Shields")] = 0
    will: Annotated[int, Param("SkP, for Responses")] = 0
    magic: Annotated[int, Param("SP, for spells")] = 0


class Create(RatingPoints, Creation[EfeSheet]):
    health: Annotated[int, Param("HP; at least 1")] = 1
    garments: Annotated[Garments, Param("Casual if left out")] = Garments.CASUAL
    level: Annotated[int, Param("1 to 25; more levels, more points")] = 1

    def make(self, context: EditContext) -> EfeSheet:
        if self.health < 1:
            raise Refusal("Health needs at least 1 point, or the character would have no HP.")
        sheet = EfeSheet(build=validated(Build, dict(self)), condition=Condition(fresh=True))
        sheet.check_limits(context)
        sheet.fit_condition()
        return sheet


class LevelUp(RatingPoints, Edit[EfeSheet]):
    def apply(self, sheet: EfeSheet, context: EditContext) -> str:
        build, pools = sheet.build, sheet.pools()
        if build.level == MAX_LEVEL:
            raise Refusal(f"Level {MAX_LEVEL} is the last. Spend any points left on the sheet.")
        build.level += 1
        changes = [f"Level {build.level - 1} → {build.level}"]
        for rating in Rating:
            before, points = build.rating(rating), getattr(self, rating.lower())
            whole_number(str(points), f"The points added to {rating}", 0, MAX_RATING - before)
            if points:
                setattr(build, rating.lower(), before + points)
                changes.append(f"{rating} {before} → {before + points}")
        sheet.grow_from(pools)
        text = f"{', '.join(changes)}. {sheet.pool(Resource.HP)}."
        if context.npc:
            return text
        budgets.check_ratings(build)
        left = budgets.still_to_choose(build, sheet.condition)
        return f"{text}\nStill to choose: {listing(left)}." if left else text


class Rest(Edit[EfeSheet]):
    def apply(self, sheet: EfeSheet, context: EditContext) -> str:
        if context.fighting and not (context.by_gm or context.approved):
            raise Refusal("Nobody rests in a fight. Wait until it ends, or ask the Judge.")
        condition = sheet.condition
        refilled = [resource for resource in Resource if resource is not Resource.SPECIAL]
        for resource in refilled:
            sheet.refill(resource)
        gone = [gear.name for gear in sheet.build.gear if gear.kind is GearKind.CONSUMABLE]
        condition.used = {name: count for name, count in condition.used.items() if name in gone}
        condition.written_off = {}
        condition.statuses = [status for status in condition.statuses if not status.timed]
        text = "rested. " + " · ".join(str(sheet.pool(resource)) for resource in refilled)
        if condition.statuses:
            still = listing(status.shown() for status in condition.statuses)
            text += f"\nStill {still}: `/efe status` with `remove:True` ends one."
        return text


def validated(model: type[ModelT], fields: Mapping[str, Any]) -> ModelT:
    try:
        return model.model_validate(fields)
    except ValidationError as error:
        fault = error.errors()[0]
        reason = fault["msg"].replace("Input", "it").removeprefix("Value error, ")
        raise Refusal(f"`{fault['loc'][0]}` is out of range: {reason}.") from None
