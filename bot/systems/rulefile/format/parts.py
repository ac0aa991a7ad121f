"""The kinds of value that a rule file is made of, read as people type them."""

import re
from collections.abc import Callable, Collection
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, ConfigDict, Field, model_validator

from bot.engine import Model
from bot.text import bold, fold, listing, mistyped
from bot.validation import Problem, as_text, field_key, require_distinct, spell_fields

T = TypeVar("T")

LIMIT = 999_999
MAX_LABEL = 40
MAX_FORMULA = 200
MAX_ABOUT = 600
MAX_LIST = 30


class Part(Model):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)

    @model_validator(mode="before")
    @classmethod
    def _spelt(cls, data: Any) -> Any:
        return spell_fields(cls, _joined(data), lambda key: cls._advice(key, data))

    @classmethod
    def _advice(cls, key: str, data: dict[str, Any]) -> str:
        """The key may be an entry that has lost its heading, or a field of such an entry."""
        given = {*map(field_key, data[key] if isinstance(data[key], dict) else data)}
        headings = [
            f"`[{heading}]`"
            for heading, kind in _HEADINGS.items()
            if given and given <= {*map(field_key, kind.model_fields)} and not issubclass(kind, cls)
        ]
        if "stats" in cls.model_fields and not isinstance(data[key], dict):
            headings = ["`[stats]`", "`[derived]`", "`[pools]`"]
        advice = did_you_mean(re.sub(r".*(armou?r|pierc).*", "pierce", key[:60]), cls.model_fields)
        if headings:
            advice += f" Is the heading {listing(headings, 'or')} missing above it?"
        return advice or " The reference for rule files lists them."


P = TypeVar("P", bound=type[Part])
_HEADINGS: dict[str, type[Part]] = {}


def under(heading: str) -> Callable[[P], P]:
    """Marks the entries of one of the file's sections."""

    def mark(kind: P) -> P:
        _HEADINGS[heading] = kind
        return kind

    return mark


def _joined(data: Any) -> Any:
    """To TOML, `[Actions.flare]` and `[actions]` are two tables."""
    if not isinstance(data, dict):
        return data
    made, first = dict[str, Any](), dict[str, str]()
    for key, value in data.items():
        earlier = made.get(spelt := first.setdefault(field_key(key), key))
        if isinstance(earlier, dict) and isinstance(value, dict) and not earlier.keys() & value:
            made[spelt] = earlier | value
        else:
            made[key] = value
    return made


def within_limit(value: int) -> int:
    return max(-LIMIT, min(LIMIT, value))


def did_you_mean(typed: str, names: Collection[str]) -> str:
    """Names that are a slip away, or that are one of its words."""
    words = key_of(typed).split("_")
    near = mistyped(typed, names) or [name for name in names if name in words]
    return f" Did you mean {listing(map(bold, near[:3]), 'or')}?" if near else ""


def key_of(name: str) -> str:
    """How formulas and stored sheets spell a name: `Spot Hidden` is `spot_hidden`."""
    return re.sub(r"[\s_-]+", "_", str(as_text(name)).lower())


def label_of(key: str) -> str:
    return key[:1].upper() + key[1:].replace("_", " ")


def _keyed(table: Any) -> Any:
    if not isinstance(table, dict):
        return table
    require_distinct(table, lambda key: fold(key_of(key)))
    return {key_of(key): value for key, value in table.items()}


def _formula(value: Any) -> Any:
    if isinstance(value, bool | float | list | dict):
        raise Problem('must be a whole number, or a formula in quotes such as "1d6 + 2".')
    return as_text(value)


def _given(text: str) -> str:
    if not text:
        raise Problem('is empty. Give a number, or a formula such as "level + 2".')
    return text


def _listed(value: Any) -> Any:
    return value if isinstance(value, list | tuple) else [value]


def _key(value: Any) -> Any:
    return key_of(value) if type(value) in (str, int) else value


def word(value: Any) -> Any:
    """For a choice among fixed words."""
    return key_of(value).replace("_", " ") if isinstance(value, str) else value


def short_for(field: str, kind: Any, *types: type) -> BeforeValidator:
    """A bare value stands for a table with that one field."""

    def expand(value: Any) -> Any:
        return {field: value} if isinstance(value, types) else value

    return BeforeValidator(expand, json_schema_input_type=kind)


def one_or_more(kind: Any) -> BeforeValidator:
    return BeforeValidator(_listed, json_schema_input_type=kind | list[kind])


Number = Annotated[int, Field(ge=-LIMIT, le=LIMIT)]
Count = Annotated[int, Field(ge=1, le=999)]
Key = Annotated[str, Field(min_length=1, max_length=MAX_LABEL), BeforeValidator(_key)]
Label = Annotated[str, Field(max_length=MAX_LABEL), BeforeValidator(as_text)]
About = Annotated[str, Field(max_length=MAX_ABOUT), BeforeValidator(as_text)]
FormulaText = Annotated[
    str, Field(max_length=MAX_FORMULA), BeforeValidator(_formula, json_schema_input_type=str | int)
]
GivenFormula = Annotated[FormulaText, AfterValidator(_given)]
Keys = Annotated[tuple[Key, ...], Field(max_length=MAX_LIST), one_or_more(str)]
Tests = Annotated[tuple[GivenFormula, ...], Field(max_length=5), one_or_more(str)]
"""All of them must hold."""
Keyed = Annotated[dict[Key, T], BeforeValidator(_keyed)]
