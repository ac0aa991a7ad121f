"""A task's parameters as select menus and form fields, and their values read back."""

from dataclasses import dataclass
from typing import Any

from bot.engine import Param, SeatParam, Suggestion
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.panels.task import Task, Values
from bot.services.reply import MAX_PICKS, Blank, Pick
from bot.text import MAX_NOTE, clip, whole_number

TYPE_IT = "…"
"""The value of the pick that opens a form, for something that is not listed."""
LONGEST_VALUE = 100
_YES_OR_NO = {"Yes": True, "No": False}
_MOST = 999_999_999
_LABELS = {"say": "Narration", "npc": "NPC", "hp": "HP", "ml": "Millilitres"}


@dataclass(frozen=True)
class Field:
    key: str
    param: Param
    listed: list[Suggestion]
    """What its menu lists. With nothing, it is typed into a form."""

    @property
    def label(self) -> str:
        words = self.param.label.strip("`") or (self.param.option or self.key).replace("_", " ")
        return _LABELS.get(self.key) or words[0].upper() + words[1:]

    @property
    def takes_several(self) -> bool:
        return self.param.commas

    def holds(self, text: str | None, value: str) -> bool:
        return f",{value}," in f",{text or ''}," if self.takes_several else value == text

    def picks(self, text: str | None) -> list[Pick]:
        shown = self.listed[: MAX_PICKS - 1]
        picks = [Pick(s.value, s.value, s.note, self.holds(text, s.value)) for s in shown]
        for index in [index for index, pick in enumerate(picks) if pick.chosen][:1]:
            # A closed menu shows its picks in place of its name.
            picks[index] = picks[index]._replace(label=f"{self.label}: {picks[index].label}")
        closed = self.param.choices or self.param.type is bool or isinstance(self.param, SeatParam)
        every_number = self.param.range and len(shown) > self.param.range[1] - self.param.range[0]
        if shown != self.listed or not (closed or every_number):
            picks.append(Pick("Something else…", TYPE_IT, f"{self.label}: type it yourself"))
        return picks

    def blank(self, text: str | None) -> Blank:
        param = self.param
        limit, long = param.long or MAX_NOTE, bool(param.long) or self.key == "say"
        return Blank(self.key, self.label, param.help, text or "", param.required, limit, long)


async def fields_of(call: Call, task: Task, values: Values) -> list[Field]:
    """Those that are needed come first."""
    fields = [
        Field(key, param, await _listed(call, task, key, values))
        for key, param in task.params.items()
    ]
    return sorted(fields, key=lambda field: not field.param.required)


async def _listed(call: Call, task: Task, key: str, values: Values) -> list[Suggestion]:
    param = task.params[key]
    if param.choices or param.type is bool:
        return [Suggestion(label) for label in param.choices or _YES_OR_NO]
    found = []
    if key in task.suggestions:
        others = {name: value for name, value in values.items() if name != key}
        try:
            found = await task.suggestions[key](call, others)
        except Refusal:  # It depends on a field that is not filled in yet.
            return []
    elif not callable(param.suggest):
        found = [Suggestion(each) if isinstance(each, str) else each for each in param.suggest]
    if not found and param.range:
        low, high = param.range
        start = max(low, min(-(MAX_PICKS // 2 - 1), high - MAX_PICKS + 2))
        found = [Suggestion(str(n)) for n in range(start, high + 1)[: MAX_PICKS - 1]]
    unique = {each.value: each for each in reversed(found)}
    return [s for s in found if unique[s.value] is s and 0 < len(s.value) <= LONGEST_VALUE]


def read_values(task: Task, texts: dict[str, str]) -> dict[str, Any]:
    values: dict[str, Any] = dict(texts)
    for key, param in task.params.items():
        text, choices = texts.get(key), param.choices or (param.type is bool and _YES_OR_NO)
        if text is not None and choices:
            if text not in choices:
                raise Refusal(f"`{key}` no longer takes {clip(text, 40)}.")
            values[key] = choices[text]
        elif text is not None and param.type is int:
            label = Field(key, param, []).label
            values[key] = whole_number(text, label, *param.range or (-_MOST, _MOST))
    return values
