"""The options that several commands share, and how a typed status is read.

Discord allows 8,000 characters under `/efe` in all, which is why the descriptions are so short.
"""

import re
from typing import Annotated

from bot.engine import Model, Param, Suggestion
from bot.engine.fight import AnySeat
from bot.engine.scene import AnyScene
from bot.systems.efe.sheet.statuses import BY_SOURCE, COUNTED, INFLICTABLE, WITH_SOURCE, StatusName
from bot.systems.efe.sheet.tables import EFFECT_DICE, MAX_AMOUNT, MAX_ROUNDS, Effect, Rating
from bot.text import candidates, clean_name, find, one_line, whole_number

COMMON_SOURCES = ("fire", "air", "ice", "poison")
DICE = {f"d{sides}": sides for sides in EFFECT_DICE}
STATUSES = [Suggestion(name, name.meaning) for name in INFLICTABLE]


def _sources(scene: AnyScene, actor: AnySeat) -> list[Suggestion]:
    held = [status for seat in scene.fight.seats for status in seat.sheet.condition.statuses]
    words = [w.strip() for one in held if one.name in BY_SOURCE for w in one.source.split(",")]
    return [Suggestion(word) for word in dict.fromkeys([*words, *COMMON_SOURCES]) if word]


RatingOption = Annotated[Rating | None, Param("The Rating rolled")]
DieOption = Annotated[int | None, Param("For damage or healing", choices=DICE)]
SourceOption = Annotated[str | None, Param("Such as fire or air", suggest=_sources)]
StatusOption = Annotated[str | None, Param("A status to inflict", suggest=STATUSES)]


class EffectOptions(Model):
    """What an action, or an ability, does on a win."""

    rating: RatingOption = None
    die: DieOption = None
    effect: Annotated[Effect | None, Param("Damage, if a die is named")] = None
    source: SourceOption = None
    status: StatusOption = None
    rounds: Annotated[int | None, Param("How long it lasts", range=(0, MAX_ROUNDS))] = None


def read_source(text: str | None) -> str:
    return clean_name(text, "source") if text and text.strip() else ""


def read_status(text: str) -> tuple[StatusName, str, int | None]:
    """The name, source and amount in `Frozen`, `Resistant to fire` or `Poisoned 2`."""
    words = re.sub(r"[():]", " ", one_line(text)).split()
    length = 2 if len(words) > 1 and candidates(" ".join(words[:2]), INFLICTABLE) else 1
    name = find(" ".join(words[:length]), INFLICTABLE, "status")
    rest = re.sub(r"^(to|by|of) ", "", " ".join(words[length:]))
    if rest and name not in WITH_SOURCE:
        if name not in COUNTED:
            find(text, INFLICTABLE, "status")
        return name, "", whole_number(rest.lstrip("x×"), f"The amount of {name}", 1, MAX_AMOUNT)
    return name, read_source(rest), None
