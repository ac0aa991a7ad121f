"""A command as a panel offers it: its fields, and what it runs."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from bot.engine import Param, Suggestion
from bot.services.call import Call
from bot.services.reply import Pick, Reply

Values = Mapping[str, Any]
"""By field. `as` names the character that the panel was opened for, if any."""
Suggest = Callable[[Call, Values], Awaitable[list[Suggestion]]]


async def _no_preview(call: Call, values: Values) -> str:
    return ""


@dataclass(frozen=True)
class Task:
    title: str
    about: str
    run: Callable[[Call, Values], Awaitable[Reply]]
    params: Mapping[str, Param] = field(default_factory=dict)
    suggestions: Mapping[str, Suggest] = field(default_factory=dict)
    preview: Callable[[Call, Values], Awaitable[str]] = _no_preview
    """A line such as its chance. A refusal keeps the task from being sent."""
    instead: Callable[[Call], Awaitable[Reply | None]] | None = None
    """May give a reply that takes the place of its panel."""
    edits: bool = False
    """It changes a sheet, and leads back to that sheet's panel."""
    timely: bool = False
    """It acts on the fight as it stands, so a panel asks again if the fight has moved on."""

    @property
    def is_instant(self) -> bool:
        """It has nothing to ask and nothing to confirm, so it needs no panel."""
        return not (self.params or self.timely or self.instead)

    def pick(self, key: str) -> Pick:
        return Pick(self.title + ("" if self.is_instant else "…"), key, self.about)
