"""Which button a script's `[Label]` means."""

import re
from dataclasses import replace
from typing import NamedTuple

from discord import ComponentType
from simcord.backend.models import Message

from bot.sandbox.posts import controls
from bot.services.reply import Button, Reply, Select
from bot.text import fold

_DECORATION = re.compile(r"^\W+")
_CHOICES = ("tk:choose:", "tk:menu:")


class Control(NamedTuple):
    label: str
    custom_id: str
    value: str | None
    """Of a select menu's option."""
    message: Message


class SentReplies:
    """What a message does not show: whose each button is, and the choices behind More…."""

    def __init__(self) -> None:
        self._by_buttons: dict[tuple[str, ...], Reply] = {}

    def note(self, reply: Reply) -> None:
        if shown := _shown(reply):
            self._by_buttons[tuple(button.custom_id for button in shown)] = reply

    def reply_of(self, message: Message) -> Reply:
        ids = tuple(custom_id for _, custom_id, _ in controls(message))
        chosen = tuple(custom_id for custom_id in ids if custom_id.startswith(_CHOICES))
        return self._by_buttons.get(chosen) or Reply()

    def controls_of(self, message: Message, user_id: int) -> list[Control]:
        """The user's own come first."""
        reply = self.reply_of(message)
        found = [Control(*control, message) for control in controls(message)]
        for button in reply.unshown:
            part = {"type": ComponentType.button.value, "style": 2, "custom_id": button.custom_id}
            row = {"type": ComponentType.action_row.value, "components": [part | {"label": "…"}]}
            showing = replace(message, components=[row])
            found.append(Control(button.label, button.custom_id, None, showing))
        own = {b.custom_id for b in [*_shown(reply), *reply.unshown] if user_id in b.owners}
        return sorted(found, key=lambda each: (each.custom_id not in own, _is_more(each.custom_id)))


def best_fit(label: str, offered: list[Control]) -> Control | None:
    """An exact label, else the first that begins so."""
    wanted = fold(label)
    exact = (each for each in offered if fold(each.label) == wanted)
    begun = (
        each
        for each in offered
        for key in [fold(each.label)]
        if key.startswith(wanted) or _DECORATION.sub("", key).startswith(wanted)
    )
    return next(exact, None) or next(begun, None)


def _shown(reply: Reply) -> list[Button]:
    buttons = [button for row in reply.rows if not isinstance(row, Select) for button in row]
    return [button for button in buttons + reply.buttons if button.custom_id.startswith(_CHOICES)]


def _is_more(custom_id: str) -> bool:
    return not custom_id.startswith(_CHOICES[0])
