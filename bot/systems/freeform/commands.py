"""`/freeform`."""

from typing import Annotated

from bot.engine import Command, Form, GuestsParam, filled
from bot.systems.freeform.moves import Adjust, Affect, Change
from bot.systems.freeform.sheet import NewCharacter, Note

Who = Annotated[str | None, GuestsParam("Who, if not yourself; several with commas")]


class ChangeForm(Change, Form):
    target: Who = None

    def request(self) -> Adjust:
        return Adjust(what=filled(Change, dict(self)), target=self.target)


class EffectForm(Affect, Form):
    target: Who = None

    def request(self) -> Adjust:
        return Adjust(what=filled(Affect, dict(self)), target=self.target)


_ORDER = "name target rounds turns remove"
COMMANDS = (
    Command("freeform create", "Make a character from named numbers and pools", NewCharacter),
    Command("freeform change", "Change a number or pool, by an amount or by dice", ChangeForm),
    Command("freeform effect", "Put an effect on someone, or take it off", EffectForm, _ORDER),
    Command("freeform note", "Add a note to your sheet, or remove one", Note),
)
