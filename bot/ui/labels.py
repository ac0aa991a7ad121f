"""Discord's clients sometimes submit a suggestion's label, `Ogre · foes`, in place of its value."""

from typing import Any, cast

from discord import app_commands

from bot.discord_internals import completers_of
from bot.ui.autocomplete import BEFORE_NOTE, Completer
from bot.ui.client import Interaction

MAX_LABELS = 8
"""In one option. Each costs a look-up."""


async def replace_labels(interaction: Interaction) -> None:
    options = cast("dict[str, Any]", interaction.data).get("options", [])
    while options and "value" not in options[0]:  # A group or a subcommand.
        options = options[0].get("options", [])
    labelled = {each["name"]: each for each in options if BEFORE_NOTE in str(each["value"])}
    if not labelled or not isinstance(interaction.command, app_commands.Command):
        return
    completers = completers_of(interaction.command)
    # Suggestions depend on `as`, and on the options declared before their own.
    for name in sorted(completers, key=lambda name: name != "as"):
        if option := labelled.get(name):
            option["value"] = await _value(interaction, name, completers[name], option["value"])
            setattr(interaction.namespace, name, option["value"])


async def _value(interaction: Interaction, option: str, complete: Completer, text: str) -> str:
    """Drops only a note that would be suggested, and never a part of a name."""
    end = 0
    for _ in range(MAX_LABELS):
        if (end := text.find(BEFORE_NOTE, end + 1)) < 0:
            break
        setattr(interaction.namespace, option, text[:end])
        choices = await complete(interaction, text[:end])
        if any(len(each.value) > end and text.startswith(each.value) for each in choices):
            continue
        for each in choices:
            if each.value == text[:end] and text.startswith(each.name):
                text = each.value + text.removeprefix(each.name)
                break
    return text
