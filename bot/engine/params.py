"""Parameters, declared once on a field: `boost: Annotated[int, Param("Energy to spend")] = 0`.

Slash options, autocomplete and typed moves are all made from them.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import lru_cache
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel, GetCoreSchemaHandler, ValidationInfo
from pydantic_core import CoreSchema, core_schema

from bot.text import whole_number


class Suggestion(NamedTuple):
    """One line of autocomplete, in plain text."""

    value: str
    note: str = ""


@dataclass(frozen=True, eq=False)
class Param:
    help: str = ""
    label: str = ""
    """What refusals call it, if not its name."""
    option: str = ""
    """The slash option's name, if not the field's."""
    range: tuple[int, int] | None = None
    """A number outside it is refused when the model is made."""
    in_picker: bool = False
    """Discord's own picker enforces the range too."""
    choices: Mapping[str, Any] = field(default_factory=dict)
    """Values by their labels. An enum or a Literal gives its own."""
    suggest: Callable[..., list[Suggestion]] | Sequence[str | Suggestion] = ()
    """A function gets the scene, the actor's seat, and what is typed in the options `using`."""
    using: tuple[str, ...] = ()
    commas: bool = False
    """The value is a list, of which the last item is completed."""
    words: str = ""
    """A pattern for the clause that gives it at the end of a typed move: `with (.+)`."""
    means: object = True
    """The value of a clause that captures nothing."""
    read: Callable[..., object] | None = None
    """Gets the fight, the seat and typed text, where the type alone cannot make the value."""
    long: int = field(default=0, kw_only=True)
    """How many characters a form allows, if it is a text of several lines."""

    # `parameters` fills these in from the field.
    type: type = str
    required: bool = False

    def __get_pydantic_core_schema__(self, source: Any, make: GetCoreSchemaHandler) -> CoreSchema:
        if self.range is None:
            return make(source)
        return core_schema.with_info_after_validator_function(self._within_range, make(source))

    def _within_range(self, value: int | None, info: ValidationInfo) -> int | None:
        if value is not None and self.range and not self.range[0] <= value <= self.range[1]:
            whole_number(str(value), self.label or f"`{info.field_name}`", *self.range)
        return value


@dataclass(frozen=True, eq=False)
class SeatParam(Param):
    """Names one character. The field is a `SeatRef`, and seats are suggested by default."""

    guest: bool = False
    """They may have no seat yet, and arrive in `scene.guests`."""


@dataclass(frozen=True, eq=False)
class GuestsParam(SeatParam):
    """Names several characters, with commas between. The field is a `SeatRef`."""

    guest: bool = True
    commas: bool = True
    suggest_all: bool = False


@lru_cache(maxsize=1024)
def parameters(model: type[BaseModel]) -> Mapping[str, Param]:
    """The fields that declare a `Param`, in order."""
    found = {}
    for name, info in model.model_fields.items():
        for param in info.metadata:
            if isinstance(param, Param):
                choices = param.choices or {str(one): one for one in _choices(info.annotation)}
                kinds = get_args(info.annotation) or (info.annotation,)
                kind = next((each for each in (str, bool, int) if each in kinds), str)
                required = info.is_required()
                found[name] = replace(param, choices=choices, type=kind, required=required)
    return found


def _choices(annotation: Any) -> list[Any]:
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    if isinstance(annotation, type) and issubclass(annotation, Enum):
        return [member.value for member in annotation]
    return [value for inner in get_args(annotation) for value in _choices(inner)]
