"""Actions as players type them into plans and orders: `breathe x2, attack Ogre with Axe`."""

import re
from typing import Annotated

from bot.engine import Param, Phrase, Suggestion
from bot.engine.phrases import read_phrase
from bot.engine.prompts import QueuedMove
from bot.engine.system import MAX_BUTTON_TARGETS
from bot.errors import Refusal
from bot.systems.enneazatton.attacks import ANY_WEAPON, Attack
from bot.systems.enneazatton.going import WHERE, Go, suggest_goals
from bot.systems.enneazatton.state import EnneaFight, EnneaScene, EnneaSeat
from bot.systems.enneazatton.steps import Breathe, Drink, Drop, Handle, Place, Travel
from bot.text import MAX_NOTE, candidates, clean_name, fold, quoted, whole_number

MAX_STEPS = 20
EXAMPLE = "breathe, breathe, attack Ogre"

_BEFORE = ("", "rest and ", "breathe to full then ")
_BETWEEN_STEPS = re.compile(
    r"[,;]\s*(?:(?:and )?then\b|and\b)?|\s(?:and )?then\s"
    r"|(?<!\brest)(?<!\bclose in) and (?=(?:attack|breathe)\b)",
    re.I,
)
# In `jog to X2`, that is a square.
_REPEATED = re.compile(r"(?P<step>.+)(?<! to) [x×] ?(?P<times>\d+)", re.I)
_REPEATED_FIRST = re.compile(r"(?P<times>\d+) ?[x×] (?P<step>.+)", re.I)


class _Retrieve(Handle):
    place: Annotated[Place, Param(words="from (?:the |my )?(belt|container|ground)")] = "belt"


class _GoTo(Go):
    to: Annotated[str, WHERE]


# Where one verb begins another, the longer comes first.
PHRASES = (
    Phrase("rest and attack", Attack, "target", {"rest_first": True}),
    Phrase("two weapons on", Attack, "target", {"secondary": ANY_WEAPON}),
    Phrase("(?:primary |close in and )?attack|hit|strike", Attack, "target"),
    Phrase("(?:breathe|breath|rest|pass|wait)(?: deep)?", Breathe, "until"),
    Phrase("(?:move )?walk", _GoTo, "metres", {"pace": "walk"}),
    Phrase("(?:move )?jog", _GoTo, "metres", {"pace": "jog"}),
    Phrase("(?:move )?sprint|run", _GoTo, "metres", {"pace": "sprint"}),
    Phrase("move|go", _GoTo, "metres"),
    Phrase("(?:move )?walk", Travel, "metres", {"pace": "walk"}),
    Phrase("(?:move )?jog", Travel, "metres", {"pace": "jog"}),
    Phrase("(?:move )?sprint|run", Travel, "metres", {"pace": "sprint"}),
    Phrase("draw|(?:item )?belt", Handle, "item", {"place": "belt"}),
    Phrase("dig out|(?:item )?container", Handle, "item", {"place": "container"}),
    Phrase("pick up|(?:item )?ground", Handle, "item", {"place": "ground"}),
    Phrase("put away|(?:item )?store", Handle, "item", {"place": "store"}),
    Phrase("drink|quaff", Drink, "ml"),
    # Without its subject, it is refused in words that say what is missing.
    Phrase("(?:item )?drop", Drop, "item", {"item": ""}),
    Phrase("retrieve|item", _Retrieve, "item"),
)


def read_plan(fight: EnneaFight, text: str, exact: bool) -> list[QueuedMove]:
    """Targets become seat ids. Weapons stay as typed, for `with_weapons`."""
    plan: list[QueuedMove] = []
    for part in _BETWEEN_STEPS.split(clean_name(text, "plan", MAX_NOTE).removesuffix(".")):
        phrase, times = part.strip(), 1
        if found := _REPEATED.fullmatch(phrase) or _REPEATED_FIRST.fullmatch(phrase):
            phrase, times = found["step"], whole_number(found["times"], "A repeat", 1, MAX_STEPS)
        if step := read_phrase(fight, None, PHRASES, phrase):
            action = step.pinned(fight, exact=exact).stored()
            plan += [QueuedMove(text=phrase, action=action) for _ in range(times)]
        elif phrase:
            raise Refusal(
                f"{quoted(phrase)} is not an action. Begin with `attack`, "
                "`rest and attack`, `breathe`, `walk`, `jog`, `sprint`, `drink 30`, `draw`, "
                f"`dig out`, `pick up`, `put away` or `drop`, as in `{EXAMPLE}`."
            )
    if not 1 <= len(plan) <= MAX_STEPS:
        raise Refusal(f"A plan has from 1 to {MAX_STEPS} steps, as in `{EXAMPLE}`.")
    return plan


def with_weapons(step: QueuedMove, seat: EnneaSeat) -> QueuedMove:
    """`with axe and knife` names two of the seat's weapons, unless one weapon is called that."""
    if (typed := step.action.data.get("weapon")) is None:
        return step
    step = step.model_copy(deep=True)
    if fold(typed) == "both":
        step.action.data |= {"weapon": None, "secondary": ANY_WEAPON}
        return step
    whole = candidates(typed, seat.sheet.build.weapons, lambda weapon: weapon.name)
    parts = [typed] if whole else re.split(" and ", typed, maxsplit=1, flags=re.I)
    for field, name in zip(("weapon", "secondary"), parts, strict=False):
        step.action.data[field] = seat.sheet.find_weapon(name).name
    return step


def suggest_steps(scene: EnneaScene, actor: EnneaSeat) -> list[Suggestion]:
    foes = [foe.name for foe in scene.system.opponents(scene.fight, actor)[:MAX_BUTTON_TARGETS]]
    attacks = [f"{rest}attack {foe}" for foe in [*foes, "anyone"] for rest in _BEFORE]
    moves = ["walk", "jog", "sprint"]
    if scene.fight.board:
        moves = [f"jog {goal.value}" for goal in suggest_goals(scene, actor)]
    others = "breathe to full", *moves, "draw", "dig out", "pick up", "drink 30"
    return [Suggestion(step) for step in ("breathe", *attacks, *others)]
