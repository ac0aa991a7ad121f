"""Plain data, as people type it, to a model. The model's own types say how to read each value."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError

from bot.engine.model import Versioned
from bot.errors import Refusal
from bot.services.documents import Path, refusal, spell_path
from bot.text import clip, escape, fold, hint, listing, one_line

M = TypeVar("M", bound=BaseModel)

_SWITCH = {"true": True, "yes": True, "on": True, "1": True}
_SWITCH |= {"false": False, "no": False, "off": False, "0": False}
# A third decimal would be ambiguous: 1.000 is a thousand in much of the world.
_WHOLE = re.compile(r"([+-]?[0-9]{1,19})(?:\.00?)?")
_DECIMAL = re.compile(r"[+-]?[0-9]{1,12}(?:\.[0-9]{1,12})?")
_ERRORS_SHOWN = 5


def read(model: type[M], data: Any, path: Path = ()) -> M:
    return validate(model, conform(model, data, path), path)


def validate(model: type[M], data: Any, path: Path = ()) -> M:
    try:
        made = model.model_validate(data)
    except ValidationError as error:
        problems = (_explain(path, dict(each)) for each in error.errors()[:_ERRORS_SHOWN])
        raise Refusal("\n".join(problems)) from None
    _require_kept(data, made.model_dump(), path)
    return made


def conform(kind: Any, value: Any, path: Path) -> Any:
    """The value in the spelling and type that `kind` has. Ranges are left to the model."""
    origin, arguments = get_origin(kind), get_args(kind)
    if kind is Any:
        return value
    if origin is Annotated:
        return conform(arguments[0], value, path)
    if origin in (Union, UnionType):
        return _either(arguments, value, path)
    if origin is Literal:
        return _choice(arguments, value, path)
    if origin is dict:
        return _mapping(*arguments, value=value, path=path)
    if origin in (list, tuple):
        return _sequence(origin, arguments, value, path)
    if kind in _SCALARS:
        return _SCALARS[kind](value, path)
    if issubclass(kind, Enum):
        return _choice([member.value for member in kind], value, path)
    return _fields(kind, value, path)


def field_key(name: str) -> str:
    return fold(name.replace("-", " "))


def _either(kinds: tuple[Any, ...], value: Any, path: Path) -> Any:
    if value is None and NoneType in kinds:
        return None
    kinds = tuple(kind for kind in kinds if kind is not NoneType)
    return conform(type(value) if type(value) in kinds else kinds[-1], value, path)


def _choice(choices: Iterable[Any], value: Any, path: Path) -> Any:
    named = {field_key(str(choice)): choice for choice in choices}
    if isinstance(value, str | int) and field_key(str(value)) in named:
        return named[field_key(str(value))]
    raise _wrong(path, listing((f"`{choice}`" for choice in named.values()), "or"), value)


def _mapping(key_kind: Any, value_kind: Any, *, value: Any, path: Path) -> dict[Any, Any]:
    if not isinstance(value, dict):
        raise _wrong(path, "a table of names and values", value)
    if value_kind is Any:  # Read later, once it is known what it holds.
        return value
    named = {key: conform(key_kind, key, (*path, key)) for key in value}
    _require_distinct(value, lambda key: fold(str(named[key])), path)
    return {named[key]: conform(value_kind, item, (*path, key)) for key, item in value.items()}


def _sequence(origin: type, kinds: tuple[Any, ...], value: Any, path: Path) -> list[Any]:
    if value is None or value == "":
        raise _wrong(path, "a list", value)
    items = value if isinstance(value, list) else [value]
    if origin is list or Ellipsis in kinds:
        kinds = (kinds[0],) * len(items)
    if len(items) != len(kinds):
        raise refusal(path, f"must be a list of {len(kinds)} entries, and has {len(items)}.")
    return [conform(kinds[index], item, (*path, index)) for index, item in enumerate(items)]


def _fields(model: type[BaseModel], value: Any, path: Path) -> Any:
    if isinstance(value, str) and "name" in model.model_fields:
        value = {"name": value}
    if not isinstance(value, dict):
        raise _wrong(path, "a table of fields", value)
    _require_distinct(value, field_key, path)
    if issubclass(model, Versioned):
        value = _upgraded(model, value, path)
    known = {field_key(name): name for name in model.model_fields}
    fields = {}
    for key, item in value.items():
        name = known.get(field_key(key))
        if name is None:
            advice = hint(key[:60], known.values()) or " An export shows every field."
            advice += " A character's ratings go under `build`." * ("build" in known)
            raise refusal((*path, key), f"is not a field that I know.{advice}")
        fields[name] = conform(model.model_fields[name].annotation, item, (*path, name))
    return fields


def _upgraded(model: type[Versioned], data: dict[str, Any], path: Path) -> dict[str, Any]:
    """First, since an older or newer format has other fields."""
    current = len(model.upgrades) + 1
    key = next((key for key in data if field_key(key) == "format"), "format")
    found = require_format(data.get(key, current), current, (*path, "format"))
    data = {name: value for name, value in data.items() if name != key}
    for upgrade in model.upgrades[found - 1 :]:
        data = upgrade(data)
    return data


def require_format(value: Any, current: int, path: Path) -> int:
    found = _whole(value, path)
    if found > current:
        raise refusal(path, f"is {found}, from a newer Turnkeeper: this one reads up to {current}.")
    if found < 1:
        raise _wrong(path, "1 or more", value)
    return found


def _require_distinct(keys: Iterable[str], meaning: Callable[[str], str], path: Path) -> None:
    seen: dict[str, str] = {}
    for key in keys:
        if (first := seen.setdefault(meaning(key), key)) != key:
            both = f"“{escape(clip(first, 40))}” and “{escape(clip(key, 40))}”"
            raise refusal((*path, first), f"is given twice, as {both}. Keep one.")


def _require_kept(given: Any, kept: Any, path: Path) -> None:
    """A game may read two spellings as one name, and would then keep only the last."""
    if isinstance(given, dict) and isinstance(kept, dict):
        if len(kept) < len(given):
            raise refusal(path, "has two names that mean the same. Keep one.")
        for key in given.keys() & kept.keys():
            _require_kept(given[key], kept[key], (*path, key))


def _digits(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return ""
    return unicodedata.normalize("NFKC", str(value)).replace("−", "-").replace("–", "-").strip()


def _whole(value: Any, path: Path) -> int:
    if found := _WHOLE.fullmatch(_digits(value)):
        return int(found[1])
    raise _wrong(path, "a whole number", value)


def _decimal(value: Any, path: Path) -> float:
    if isinstance(value, float) or _DECIMAL.fullmatch(_digits(value)):
        return float(_digits(value))
    raise _wrong(path, "a number", value)


def _switch(value: Any, path: Path) -> bool:
    if isinstance(value, int | str) and fold(str(value)) in _SWITCH:
        return _SWITCH[fold(str(value))]
    raise _wrong(path, "true or false", value)


def _text(value: Any, path: Path) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise _wrong(path, "text in quotes", value)
    text = unicodedata.normalize("NFC", one_line(str(value)))
    return text if text.strip("\u200c\u200d ") else ""


_SCALARS: dict[Any, Callable[[Any, Path], Any]] = {
    int: _whole,
    float: _decimal,
    bool: _switch,
    str: _text,
}


def _wrong(path: Path, wanted: str, value: Any) -> Refusal:
    return refusal(path, f"must be {wanted}, not {_shown(value)}.")


def _shown(value: Any) -> str:
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    if value is None or isinstance(value, bool):
        return {None: "null", True: "true", False: "false"}[value]
    return f"“{escape(clip(str(value), 40))}”"


def _explain(path: Path, error: dict[str, Any]) -> str:
    where = spell_path((*path, *(part for part in error["loc"] if part != "[key]")))
    if error["type"] == "missing":
        return f"{where} is missing."
    cause = re.sub(r"^(Input|String|List|Dictionary) should", "must", error["msg"])
    cause = cause.removeprefix("Value error, ").replace(" after validation", "").rstrip(".")
    given = f", not {error['input']}" if error["type"].endswith("than_equal") else ""
    return f"{where}{' ' if cause.startswith('must') else ': '}{escape(cause)}{given}."
