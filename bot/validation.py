"""Plain data, as people type it, to a model: before-validators, and the wording of any error."""

import json
import re
import unicodedata
from collections.abc import Callable, Iterable
from enum import Enum
from functools import cache, partial
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin

import pydantic
from pydantic import BaseModel, BeforeValidator, Strict

from bot.errors import Refusal
from bot.parsing import Path, refusal, spell_path
from bot.switches import SWITCH
from bot.text import ascii_digits, escape, fold, hint, one_line, quoted

M = TypeVar("M", bound=BaseModel)

# A third decimal would be ambiguous: 1.000 is a thousand in much of the world.
_WHOLE = re.compile(r"([+-]?[0-9]{1,19})(?:\.00?)?")
_DECIMAL = re.compile(r"[+-]?[0-9]{1,12}(?:\.[0-9]{1,12})?")
_WANTED = {
    "int_type": "a whole number",
    "int_parsing": "a whole number",
    "int_from_float": "a whole number",
    "bool_parsing": "true or false",
    "float_type": "a number",
    "bool_type": "true or false",
    "string_type": "text in quotes",
    "list_type": "a list",
    "tuple_type": "a list",
    "dict_type": "a table of names and values",
    "model_type": "a table of fields",
}


class Problem(ValueError):
    """The rest of a sentence that starts with a field, then any key under that field."""


def conform(model: type[BaseModel], data: Any, path: Path = ()) -> dict[str, Any]:
    """The data in the model's own spellings and types. Ranges are left to `validate`."""
    return validated(_forgiving_model(model), data, path).model_dump(exclude_unset=True)


def validate(model: type[M], data: Any, path: Path = ()) -> M:
    made = validated(model, data, path)
    _require_kept(data, made.model_dump(), path)
    return made


@cache
def _forgiving_model(model: type[BaseModel]) -> type[BaseModel]:
    """The same fields with before-validators, so that the stored models can stay strict."""
    fields: Any = {name: (_forgiving(f.annotation), None) for name, f in model.model_fields.items()}
    spelling: Any = pydantic.model_validator(mode="before")(lambda data: _fields(model, data))
    return pydantic.create_model(model.__name__, __validators__={"spelling": spelling}, **fields)


def _forgiving(kind: Any) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _forgiving(parts[0])
    if origin in (Union, UnionType):
        first, *others = (part for part in parts if part is not NoneType)
        given = Annotated[Any, BeforeValidator(_option)] if others else _forgiving(first)
        return given | None if NoneType in parts else given
    if origin in (dict, list, tuple):
        size = len(parts) if origin is tuple and ... not in parts else None
        before = _table if origin is dict else partial(_list, size)
        return Annotated[origin[tuple(map(_forgiving, parts))], BeforeValidator(before)]
    if scalar := {int: whole, float: _decimal, bool: _switch, str: as_text}.get(kind):
        return Annotated[kind, Strict(), BeforeValidator(scalar)]
    if origin is Literal or isinstance(kind, type(Enum)):
        return Annotated[Any, BeforeValidator(partial(_choice, parts or [m.value for m in kind]))]
    return _forgiving_model(kind) if hasattr(kind, "model_fields") else kind


def _fields(model: type[BaseModel], value: Any) -> Any:
    if isinstance(value, str) and "name" in model.model_fields:
        return {"name": value}
    otherwise = " An export shows every field."
    more = " A character's ratings go under `build`." if "build" in model.model_fields else ""
    names = model.model_fields
    return spell_fields(model, value, lambda key: (hint(key[:60], names) or otherwise) + more)


def spell_fields(model: type[BaseModel], value: Any, advice: Callable[[str], str]) -> Any:
    """A table's keys as the model spells them. `advice` is for a key that it lacks."""
    if not isinstance(value, dict):
        return value
    require_distinct(value, field_key)
    known = {field_key(name): name for name in model.model_fields}
    for key in value:
        if field_key(key) not in known:
            raise Problem(f"is not a field that I know.{advice(key)}", key)
    return {known[field_key(key)]: item for key, item in value.items()}


def _table(value: Any) -> Any:
    if isinstance(value, dict):
        require_distinct(value, lambda key: fold(as_text(key)))
    return value


def _list(size: int | None, value: Any) -> Any:
    items = value if isinstance(value, list) or value in (None, "") else [value]
    if size and isinstance(items, list) and len(items) != size:
        raise Problem(f"must be a list of {size} entries, and has {len(items)}.")
    return items


def _choice(choices: Iterable[Any], value: Any) -> Any:
    return {field_key(str(each)): each for each in choices}.get(field_key(str(whole(value))), value)


def _option(value: Any) -> Any:
    if not isinstance(value, int | float | str):
        raise Problem(f"must be a word or a number, not {_shown(value)}.")
    return whole(value) if isinstance(whole(value), int) else as_text(str(value))


def whole(value: Any) -> Any:
    found = _WHOLE.fullmatch(ascii_digits(str(value)))
    return int(found[1]) if found else value


def _decimal(value: Any) -> Any:
    found = _DECIMAL.fullmatch(ascii_digits(str(value)))
    return float(found[0]) if found else value


def _switch(value: Any) -> Any:
    return SWITCH.get(fold(str(whole(value))), value)


def as_text(value: Any) -> Any:
    given = whole(value) if isinstance(value, float) else value
    if type(given) not in (str, int):
        return value
    text = unicodedata.normalize("NFC", one_line(str(given)))
    return text if text.strip("\u200c\u200d ") else ""


def field_key(name: str) -> str:
    return fold(name.replace("-", " "))


def require_distinct(keys: Iterable[str], meaning: Callable[[str], str]) -> None:
    seen: dict[str, str] = {}
    for key in keys:
        if (old := seen.setdefault(meaning(key), key)) != key:
            raise Problem(f"is given twice, as {_shown(old)} and {_shown(key)}. Keep one.", old)


def _require_kept(given: Any, kept: Any, path: Path) -> None:
    """A game may read two spellings as one name, and would then keep only the last."""
    if isinstance(given, dict) and isinstance(kept, dict):
        if len(kept) < len(given):
            raise refusal(path, "has two names that mean the same. Keep one.")
        for key in given.keys() & kept.keys():
            _require_kept(given[key], kept[key], (*path, key))


def validated(model: type[M], data: Any, path: Path, shown: int = 5) -> M:
    try:
        return model.model_validate(data)
    except pydantic.ValidationError as error:
        problems = (_explain(path, dict(each)) for each in error.errors()[:shown])
        raise Refusal("\n".join(problems)) from None


def _explain(path: Path, error: dict[str, Any]) -> str:
    path = (*path, *(part for part in error["loc"] if part != "[key]"))
    where, context = spell_path(path), error.get("ctx", {})
    if isinstance(problem := context.get("error"), Problem):
        return f"{spell_path((*path, *problem.args[1:]))} {problem.args[0]}"
    if wanted := _WANTED.get(error["type"]) or context.get("expected", "").replace("'", "`"):
        return f"{where} must be {wanted}, not {_shown(error['input'])}."
    if error["type"] == "missing":
        return f"{where} is missing."
    cause = re.sub(r"^(Input|String|List|Tuple|Dictionary) should", "must", error["msg"])
    cause = cause.removeprefix("Value error, ").replace(" after validation", "").rstrip(".")
    given = f", not {error['input']}" if error["type"].endswith("than_equal") else ""
    return f"{where}{' ' if cause.startswith('must') else ': '}{escape(cause)}{given}."


def _shown(value: Any) -> str:
    if isinstance(value, dict | list):
        return "a table" if isinstance(value, dict) else "a list"
    return json.dumps(value) if isinstance(value, bool | None) else quoted(str(value), 40)
