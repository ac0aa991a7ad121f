"""`/freeform`."""

from typing import Annotated

from bot.engine import Archetype, Command, Form, GuestsParam, filled
from bot.systems.freeform.affecting import Affect
from bot.systems.freeform.changing import Change
from bot.systems.freeform.moves import Adjust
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


def _archetype(name: str, about: str, hp: int, ac: int, init: int, damage: int) -> Archetype:
    values = f"hp={hp}/{hp} ac={ac} init={init} damage={damage}"
    about += f": hp {hp}, ac {ac}, init {init}, damage {damage}"
    return Archetype(name, about, {"values": values})


ARCHETYPES = (
    _archetype("Warrior", "Good at everything", 20, 16, 1, 5),
    _archetype("Scout", "Acts first", 16, 14, 4, 6),
    _archetype("Mage", "Frail, and hits hard", 12, 12, 2, 8),
    _archetype("Guardian", "Slow and tough", 26, 18, 0, 4),
    _archetype("Minion", "A weak foe, to add by the handful", 7, 12, 1, 3),
)

_ORDER = "name target rounds turns remove changes until"
COMMANDS = (
    Command("freeform create", "Make a character from named numbers and pools", NewCharacter),
    Command("freeform change", "Change a number or pool, by an amount or by dice", ChangeForm),
    Command("freeform effect", "Put an effect on someone, or take it off", EffectForm, _ORDER),
    Command("freeform note", "Add a note to your sheet, or remove one", Note),
)
