"""The options that EFE's commands share.

Discord allows 8,000 characters under `/efe` in all, which is why the descriptions are so short.
"""

import inspect
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from discord import app_commands
from discord.app_commands import Choice, Transform

from bot.engine import Model
from bot.services import suggestions as shared
from bot.systems.efe import SYSTEM, abilities, suggestions, tables
from bot.systems.efe.options import TIE_COST
from bot.ui.autocomplete import Completer, completer
from bot.ui.client import Interaction
from cogs.game import GameCog, from_list, from_rules, targets

ModelT = TypeVar("ModelT", bound=Model)
CallbackT = TypeVar("CallbackT", bound=Callable[..., Any])

GROUP = app_commands.Group(name="efe", description="EFE: opposed d20s before a Judge")


class EfeCog(GameCog):
    system = SYSTEM


class OneOf(app_commands.Transformer[Any]):
    """Fixed choices, each shown as the rules spell it."""

    def __init__(self, words: Iterable[str]) -> None:
        self._choices: list[Choice[Any]] = [Choice(name=str(w), value=str(w)) for w in words]

    @property
    def choices(self) -> list[Choice[Any]]:
        return self._choices

    async def transform(self, interaction: Interaction, value: str, /) -> str:
        return value


ODD_OR_EVEN = "Odd or Even"

Rating = Transform[str, OneOf(tables.Rating)]
RatingOrFate = Transform[str, OneOf([*tables.Rating, ODD_OR_EVEN])]
Effect = Transform[str, OneOf(tables.Effect)]
Call = Transform[str, OneOf(tables.Call)]
Garments = Transform[str, OneOf(tables.Garments)]
Theme = Transform[str, OneOf(abilities.Theme)]
GearKind = Transform[str, OneOf(abilities.GearKind)]
TieCost = Transform[str, OneOf(TIE_COST.choices)]
Trigger = Transform[str, OneOf(abilities.Trigger)]

DESCRIPTIONS = {
    "action": "What you do",
    "amount": "Stacks, or damage each turn",
    "as_": "Which character",
    "bonus": "Added to that Rating's rolls",
    "call": "Your call",
    "cost": "SkP, or SP if magical",
    "die": "The effect die",
    "effect": "Damage, if a die is named",
    "gift": "Judge: give it as an extra",
    "judge": "The Judge's modifier",
    "modifier": "Added to the roller's d20",
    "momentum": "Stacks it gives you",
    "name": "Its name",
    "rating": "The Rating rolled",
    "remove": "Remove it",
    "rounds": "How long it lasts",
    "say": "Narration",
    "source": "Such as fire or air",
    "status": "A status to inflict",
    "sustained": "Cost doubles each use",
    "target": "On whom",
    "text": "In your own words",
    "theme": "Magical is a spell",
    "tie": "Judge: what rerolls a tie",
    "trigger": "When it works",
    "uses": "Uses between rests",
    "using": "A Feature, Special or Gear",
}
STATUSES = from_list(SYSTEM, *suggestions.STATUSES)
SEVERAL = targets(SYSTEM, commas=True)
COMPLETERS = {
    "as_": completer(shared.actors, SYSTEM.name),
    "source": from_rules(SYSTEM, suggestions.sources),
    "status": STATUSES,
    "target": targets(SYSTEM),
}
DICE = [Choice(name=f"d{sides}", value=sides) for sides in tables.EFFECT_DICE]


def options(
    complete: Mapping[str, Completer] | None = None, **own: str
) -> Callable[[CallbackT], CallbackT]:
    """Describe and complete each parameter as usual, unless told otherwise here."""

    def decorate(callback: CallbackT) -> CallbackT:
        names = inspect.signature(callback).parameters

        def present(table: Mapping[str, Any]) -> dict[str, Any]:
            return {name: value for name, value in table.items() if name in names}

        app_commands.describe(**present(DESCRIPTIONS | own))(callback)
        app_commands.autocomplete(**present({**COMPLETERS, **(complete or {})}))(callback)
        app_commands.choices(**present({"die": DICE}))(callback)
        app_commands.rename(**present({"as_": "as"}))(callback)
        return callback

    return decorate


def filled(model: type[ModelT], given: Mapping[str, Any], **more: Any) -> ModelT:
    """A model from the command's options of the same names. Those left out keep its defaults."""
    fields = {name: value for name, value in given.items() if name in model.model_fields} | more
    return model.model_validate({name: v for name, v in fields.items() if v is not None})
