"""The options that several commands share.

Discord allows 8,000 characters under `/efe` in all, which is why the descriptions are so short.
"""

from typing import Annotated

from bot.engine import Model, Param, Suggestion
from bot.engine.fight import AnySeat
from bot.engine.scene import AnyScene
from bot.systems.efe.sheet.statuses import BY_SOURCE, MEANINGS
from bot.systems.efe.sheet.tables import EFFECT_DICE, Effect, Rating

COMMON_SOURCES = ("fire", "air", "ice", "poison")
STATUSES = [Suggestion(name, meaning) for name, meaning in MEANINGS.items()]


def _sources(scene: AnyScene, actor: AnySeat) -> list[Suggestion]:
    held = [status for seat in scene.fight.seats for status in seat.sheet.condition.statuses]
    words = [w.strip() for one in held if one.name in BY_SOURCE for w in one.source.split(",")]
    return [Suggestion(word) for word in dict.fromkeys([*words, *COMMON_SOURCES]) if word]


RatingOption = Annotated[Rating | None, Param("The Rating rolled")]
DieOption = Annotated[
    int | None, Param("The effect die", choices={f"d{n}": n for n in EFFECT_DICE})
]
SourceOption = Annotated[str | None, Param("Such as fire or air", suggest=_sources)]
StatusOption = Annotated[str | None, Param("A status to inflict", suggest=STATUSES)]


class EffectOptions(Model):
    """What an action, or an ability, does on a win."""

    rating: RatingOption = None
    die: DieOption = None
    effect: Annotated[Effect | None, Param("Damage, if a die is named")] = None
    source: SourceOption = None
    status: StatusOption = None
    rounds: Annotated[int | None, Param("How long it lasts")] = None
