"""Renames the keys that a sheet's own action refers to."""

import re
from collections.abc import Mapping
from typing import Any

WORD = re.compile(r"[^\W\d]\w*")
_FORMULAS = (
    *("when", "times", "bonus", "against", "damage", "heal", "move", "pierce", "reduce"),
    *("recharge", "requires", "range", "spread"),
)
_KEYS = ("attack", "save", "pool", "effect", "remove")


def respelt(step: dict[str, Any], renamed: Mapping[str, str]) -> dict[str, Any]:
    def spelt(text: Any) -> Any:
        if isinstance(text, list):
            return [*map(spelt, text)]
        return WORD.sub(lambda word: renamed.get(word[0].lower()) or word[0], text)

    made = dict(step)
    for name, value in step.items():
        if name in _FORMULAS or name in _KEYS:
            made[name] = spelt(value)
        elif name == "cost":
            made[name] = {spelt(pool): spelt(amount) for pool, amount in value.items()}
        elif name in ("then", "otherwise"):
            made[name] = [respelt(each, renamed) for each in value]
        elif name == "bands":
            made[name] = {k: [respelt(each, renamed) for each in v] for k, v in value.items()}
    return made
