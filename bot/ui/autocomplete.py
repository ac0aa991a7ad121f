"""Turns a use case that lists suggestions into an autocomplete callback."""

from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import replace
from inspect import signature
from typing import Any

from discord import app_commands

from bot.engine.actions import Suggestion
from bot.errors import Refusal
from bot.text import clip, narrow
from bot.ui.client import Interaction
from bot.ui.places import caller_of

Completer = Callable[[Interaction, str], Coroutine[Any, Any, list[app_commands.Choice[str]]]]

MAX_CHOICES = 25
MAX_LENGTH = 100
BEFORE_NOTE = " · "


def completer(
    source: Callable[..., Awaitable[list[Suggestion]]],
    *fixed: object,
    using: tuple[str, ...] = (),
    commas: bool = False,
) -> Completer:
    """`source` gets the call, then `fixed`, then what is typed so far in the options `using`.

    With `commas`, the option is a list and its last item is completed.
    """
    signature(source).bind("the call", *fixed, *using)  # A wrong number of them fails at import.

    async def complete(interaction: Interaction, current: str) -> list[app_commands.Choice[str]]:
        typed = [getattr(interaction.namespace, option) for option in using]
        head, comma, last = current.rpartition(",") if commas else ("", "", current)
        read, caller = interaction.client.services.read, replace(caller_of(interaction), typed=last)
        try:
            found = await read(caller, lambda call: source(call, *fixed, *typed))
        except Refusal:
            return []
        return _choices(found, last, f"{head}, " if comma else "")

    return complete


def _choices(found: list[Suggestion], typed: str, head: str) -> list[app_commands.Choice[str]]:
    first = {suggestion.value: suggestion for suggestion in reversed(found)}
    unique = [suggestion for suggestion in found if first[suggestion.value] is suggestion]
    return [
        app_commands.Choice(name=_label(head + value, note), value=head + value)
        for value, note in narrow(typed, unique, lambda suggestion: suggestion.value)
        if len(head + value) <= MAX_LENGTH
    ][:MAX_CHOICES]


def _label(value: str, note: str) -> str:
    """The value stays whole, so that `bot.ui.labels` can read it back."""
    has_room = len(value + BEFORE_NOTE) < MAX_LENGTH - 1
    return clip(value + BEFORE_NOTE + note, MAX_LENGTH) if note and has_room else value
