"""What a player character's level allows. Each refusal names the budget that was broken."""

from bot.engine import Section
from bot.errors import Refusal
from bot.systems.efe.sheet.abilities import Ability, Trigger
from bot.systems.efe.sheet.character import Build, Condition
from bot.systems.efe.sheet.statuses import StatusName
from bot.systems.efe.sheet.tables import Rating, Threshold, rating_points
from bot.text import bold, clean_name, fold, listing, plural

FIRST_LEVEL_CAP = 6
EQUIPPED_FEATURES = 3
UNLOCKS = {"Feature": (1, 5, 15, 20), "Special": (10,), "Gear": (1, 25), "Threshold": (10, 15, 20)}
"""The levels at which one more of each is earned."""


def check_ratings(build: Build) -> None:
    for rating in Rating:
        if build.level == 1 and build.rating(rating) > FIRST_LEVEL_CAP:
            raise Refusal(
                f"At level 1 no Rating may be above {FIRST_LEVEL_CAP}, "
                f"and {rating} would be {build.rating(rating)}."
            )
    if build.unspent < 0:
        budget = rating_points(build.level)
        raise Refusal(
            f"Level {build.level} has {budget} Rating points, and those Ratings add up to "
            f"{budget - build.unspent}. Take off {-build.unspent}."
        )


def check_abilities(build: Build, condition: Condition) -> None:
    for noun, count in taken(build, condition).items():
        _check_allowance(noun, count, build.level)
    if sum(feature.equipped for feature in build.features) > EQUIPPED_FEATURES:
        raise Refusal(
            f"At most {EQUIPPED_FEATURES} Features are equipped at a time. "
            "Put one away first, by turning its `equipped` off."
        )
    highest = max(map(build.rating, Rating))
    for threshold in build.thresholds:
        if highest < (needed := threshold.rating):
            raise Refusal(f"{threshold} needs a Rating of {needed}, and the highest is {highest}.")


def taken(build: Build, condition: Condition) -> dict[str, int]:
    return {
        "Feature": len(build.features),
        "Special": sum(not special.gift for special in build.specials),
        "Gear": sum(not gear.gift for gear in build.gear),
        "Threshold": len(build.thresholds) + len(condition.custom_thresholds),
    }


def still_to_choose(build: Build, condition: Condition) -> list[str]:
    left = [plural(build.unspent, "Rating point")] if build.unspent > 0 else []
    for noun, count in taken(build, condition).items():
        if (free := _earned(noun, build.level) - count) > 0:
            left.append(_counted(free, noun))
    return left


def section(build: Build, condition: Condition) -> Section:
    left, points = still_to_choose(build, condition), rating_points(build.level)
    cap = f", at most {FIRST_LEVEL_CAP} in one" if build.level == 1 else ""
    lines = [f"**{listing(left)}**"] if left else []
    lines.append(f"{points - build.unspent} of {points} Rating points are spent{cap}.")
    if later := [level for levels in UNLOCKS.values() for level in levels if level > build.level]:
        gains = [_counted(1, noun) for noun, levels in UNLOCKS.items() if min(later) in levels]
        lines.append(f"Level {min(later)} brings {listing(gains)}.")
    return Section("Still to choose" if left else "Nothing left to spend", "\n".join(lines), True)


def check_consistency(build: Build, condition: Condition) -> None:
    """What holds for NPCs too."""
    names = [fold(threshold) for threshold in Threshold]
    for ability in condition.abilities_of(build):
        if fold(clean_name(ability.name)) in names:
            raise Refusal(
                f"{bold(ability.name)} is already the name of a Threshold, or of something else "
                "on this sheet. Choose another."
            )
        names.append(fold(ability.name))
        _check_ability(ability)
    if len(set(build.thresholds)) < len(build.thresholds):
        raise Refusal("`thresholds` lists one Threshold twice.")


def _check_ability(ability: Ability) -> None:
    name = bold(ability.name)
    if ability.bonus and ability.rating is None:
        raise Refusal(f"Say which `rating` the bonus of {name} goes to.")
    if ability.status is StatusName.ACTIVE:
        raise Refusal(f"The `status` of {name} is not one that can be inflicted.")
    if ability.boosts and ability.trigger is Trigger.PASSIVE:
        raise Refusal(f"{name} is spent when it is used, so its `trigger` cannot be passive.")


def _earned(noun: str, level: int) -> int:
    return sum(level >= needed for needed in UNLOCKS[noun])


def _counted(count: int, noun: str) -> str:
    return plural(count, noun, "Gear" if noun == "Gear" else None)


def _check_allowance(noun: str, count: int, level: int) -> None:
    allowed = _earned(noun, level)
    if count <= allowed:
        return
    text = f"Level {level} allows {_counted(allowed, noun)}, and that would make {count}."
    if later := [needed for needed in UNLOCKS[noun] if needed > level]:
        text += f" The {'next' if allowed else 'first'} comes at level {later[0]}."
    if allowed:
        text += " Change one by giving its name, or `remove` it first."
    if noun in ("Special", "Gear"):
        text += " The Judge may give more, as a `gift`."
    raise Refusal(text)
