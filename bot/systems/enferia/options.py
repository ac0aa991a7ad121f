"""The four variants, and the stat budget."""

from bot.engine import Option, Options
from bot.engine.fight import AnyFight
from bot.errors import Refusal
from bot.text import listing

ROCK_PAPER_SCISSORS = Option(
    "rock_paper_scissors", False, "Even stats add 1 Defense; a lone best stat has a weakness."
)
FINISHER = Option("finisher", False, "One attack can defeat a target who is at 0 Energy.")
LAST_DITCH = Option(
    "last_ditch", False, "A defender may spend Energy to keep a zone from being exposed."
)
DAMAGING = Option("damaging", False, "An attack can split a garment into two cheaper parts.")
VARIANTS = (ROCK_PAPER_SCISSORS, FINISHER, LAST_DITCH, DAMAGING)

STAT_POINTS = Option(
    "stat_points", 4, "The points a player shares between Body, Magic and Cunning.", limits=(1, 18)
)


def is_on(variant: Option, fight: AnyFight) -> bool:
    return bool(fight.options.get(variant.name, variant.default))


def require(variant: Option, fight: AnyFight) -> None:
    if not is_on(variant, fight):
        raise Refusal(
            f"The `{variant.name}` variant is off in this duel. It is turned on in the lobby, "
            f"with `/encounter option name:{variant.name} value:on`."
        )


def stat_points(options: Options) -> int:
    return int(options.get(STAT_POINTS.name, STAT_POINTS.default))


def variants_in_force(fight: AnyFight) -> str:
    names = [f"`{variant.name}`" for variant in VARIANTS if is_on(variant, fight)]
    return listing(names) or "none"
