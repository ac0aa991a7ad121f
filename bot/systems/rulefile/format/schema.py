"""The JSON Schema of a rule file, for editors."""

import json
from typing import Any

from bot.systems.rulefile.format.rules import Rules

_STEP = {"$ref": "#/$defs/Step"}


def json_schema() -> str:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    schema |= _mended(Rules.model_json_schema()) | {"title": "Turnkeeper rule file"}
    return json.dumps(schema, indent=1, ensure_ascii=False) + "\n"


def _mended(node: Any) -> Any:
    """Pydantic words a limit on a converted table or list as if it were one on text."""
    if isinstance(node, list):
        return [*map(_mended, node)]
    if not isinstance(node, dict):
        return node
    made = {key: _mended(value) for key, value in node.items()}
    if isinstance(made.get("title"), str):
        del made["title"]
    kinds = [each.get("type") for each in made.get("anyOf", [made])]
    counted = "Properties" if "object" in kinds else "Items" if "array" in kinds else "Length"
    for end in ("min", "max"):
        if f"{end}Length" in made:
            made[end + counted] = made.pop(f"{end}Length")
    if made.get("items") == _STEP:  # One step may stand for a list of them.
        listed = {key: made.pop(key) for key in ("type", "items", "maxItems") if key in made}
        made["anyOf"] = [_STEP, listed]
    return made
