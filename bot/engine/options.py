"""Rule options: the switches a table sets for a campaign or for one fight."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from bot.switches import SWITCH
from bot.text import find, find_value, whole_number

OptionValue = bool | int | str
Options = Mapping[str, OptionValue]


@dataclass(frozen=True)
class Option:
    """The default's type decides the kind: a switch, a number within `limits`, or a choice."""

    name: str
    default: OptionValue
    help: str
    choices: tuple[str, ...] = ()
    limits: tuple[int, int] = (0, 0)

    def read(self, text: str) -> OptionValue:
        if isinstance(self.default, bool):
            return find_value(text, SWITCH, f"value of {self.name}")
        if isinstance(self.default, int):
            return whole_number(text, f"`{self.name}`", *self.limits)
        return find(text, self.choices, f"value of {self.name}")

    def values(self) -> list[str]:
        if isinstance(self.default, bool):
            return ["on", "off"]
        if isinstance(self.default, int):
            return [str(number) for number in range(self.limits[0], self.limits[1] + 1)]
        return list(self.choices)


def spell(value: OptionValue) -> str:
    return ("on" if value else "off") if isinstance(value, bool) else str(value)


def in_force(declared: Iterable[Option], chosen: Options) -> dict[str, OptionValue]:
    return {option.name: chosen.get(option.name, option.default) for option in declared}


APPROVALS = Option(
    "approvals",
    False,
    "With `on`, what a player gives themselves during a fight waits for the GM's Approve.",
)
