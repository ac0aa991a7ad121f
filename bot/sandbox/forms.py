"""The `form` line of a script: `form Name:Kira Text:One\\n\\nTwo`."""

import re
from itertools import pairwise
from pathlib import Path
from typing import Any

from discord import ComponentType

from bot.errors import Refusal
from bot.sandbox.options import attachment
from bot.switches import SWITCH
from bot.text import bold, candidates, find, find_value, listing, quoted

Spec = dict[str, Any]

_COLON = re.compile(r":(?!//)")
_WORD = re.compile(r"(?<!\S)\S")


def labels_of(modal: Spec) -> tuple[str, ...]:
    return tuple(label["label"] for label in modal["components"])


def read_form(modal: Spec, text: str, folder: Path = Path()) -> dict[str, Any]:
    """What SimCord submits. A field that is not named keeps what the form opened with."""
    fields = {label["label"]: label["component"] for label in modal["components"]}
    marks: list[tuple[int, int, str]] = []
    for colon in _COLON.finditer(text):
        since = marks[-1][1] if marks else 0
        for word in _WORD.finditer(text, since, colon.start()):
            fitting = candidates(text[word.start() : colon.start()], fields)
            if unused := [label for label in fitting if all(label != m[2] for m in marks)]:
                marks.append((word.start(), colon.end(), unused[0]))
                break
    if stray := text[: marks[0][0] if marks else len(text)].strip():
        known = listing(map(bold, fields))
        raise Refusal(f"{quoted(stray)} fills no field. Write Label:value; the form has {known}.")
    typed = {
        label: text[start:end].strip().replace("\\n", "\n")
        for (_, start, label), (end, _, _) in pairwise([*marks, (len(text), 0, "")])
    }
    return {
        each["custom_id"]: _value(label, each, typed.get(label), folder)
        for label, each in fields.items()
    }


def _value(label: str, field: Spec, text: str | None, folder: Path) -> Any:
    if field["type"] == ComponentType.file_upload.value:
        return [attachment(text, folder)] if text else []
    if options := field.get("options"):
        if text is None:
            return [option["value"] for option in options if option.get("default")]
        named = {option[key]: option["value"] for key in ("value", "label") for option in options}
        return [find_value(text, named, f"choice of {label}")]
    if field["type"] == ComponentType.checkbox.value:
        ticked = field.get("default", False)
        return ticked if text is None else SWITCH[find(text, SWITCH, f"value of {label}")]
    return field.get("value") or "" if text is None else text
