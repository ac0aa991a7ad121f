"""Draws buttons, menus and forms. They reach `bot.ui.buttons` by their ids, after any restart."""

from typing import Any

import discord
from discord import ButtonStyle, ui

from bot.services.reply import MAX_ROWS, ROW_WIDTH, Blank, Button, Dialog, Pick, Reply, Select
from bot.text import clip


def view_of(reply: Reply) -> ui.View | None:
    buttons = reply.buttons[: MAX_ROWS * ROW_WIDTH]
    last = [buttons[start : start + ROW_WIDTH] for start in range(0, len(buttons), ROW_WIDTH)]
    rows = [*reply.rows[: MAX_ROWS - len(last)], *last]
    if not rows:
        return None
    view = ui.View(timeout=None)
    for number, row in enumerate(rows):
        for item in [_select(row)] if isinstance(row, Select) else map(_button, row):
            item.row = number
            view.add_item(item)
    view.stop()  # Or discord.py would keep one in memory for every message ever sent.
    return view


def modal_of(dialog: Dialog) -> ui.Modal:
    modal = ui.Modal(title=clip(dialog.title, 45), custom_id=f"tk:{dialog.verb}:{dialog.argument}")
    for blank in dialog.blanks:
        text, description = clip(blank.label, 45), clip(blank.help, 100) or None
        modal.add_item(ui.Label(text=text, description=description, component=_input(blank)))
    modal.stop()
    return modal


def submitted(data: Any) -> dict[str, str]:
    """A form's values by key. A ticked checkbox is `true`, and whatever is empty is left out."""
    values = {}
    for label in data.get("components", []):
        if field := label.get("component"):
            value = field.get("value") or ",".join(field.get("values") or [])
            values[field["custom_id"]] = "true" if value is True else value.strip()
    return {key: value for key, value in values.items() if value}


def _button(button: Button) -> ui.Button[Any]:
    style = ButtonStyle.primary if button.primary else ButtonStyle.secondary
    return ui.Button(
        label=clip(button.label, 80),
        style=ButtonStyle.danger if button.danger else style,
        custom_id=button.custom_id,
        disabled=button.disabled,
    )


def _select(select: Select) -> ui.Select[Any]:
    return ui.Select(
        custom_id=f"tk:{select.verb}:{select.argument}",
        placeholder=clip(select.placeholder, 100),
        options=[*map(_option, select.picks)],
        min_values=select.least,
        max_values=select.most,
    )


def _option(pick: Pick) -> discord.SelectOption:
    label, note = clip(pick.label, 100), clip(pick.note, 100) or None
    return discord.SelectOption(
        label=label, value=pick.value, description=note, default=pick.chosen
    )


def _input(blank: Blank) -> ui.Item[Any]:
    if blank.upload:
        return ui.FileUpload(custom_id=blank.key, required=blank.required)
    if blank.checkbox:
        return ui.Checkbox(custom_id=blank.key, default=bool(blank.value))
    if blank.picks:
        options, least = [*map(_option, blank.picks)], int(blank.required)
        return ui.Select(
            custom_id=blank.key, options=options, required=blank.required, min_values=least
        )
    return ui.TextInput(
        custom_id=blank.key,
        style=discord.TextStyle.paragraph if blank.long else discord.TextStyle.short,
        default=blank.value[: blank.limit] or None,
        required=blank.required,
        max_length=blank.limit,
    )
