"""`/sheet action`: learning an action, or writing one of its own."""

import re
from collections.abc import Callable, Iterable
from typing import Annotated, Any

from bot.engine import Edit, EditContext, Param, Suggestion
from bot.errors import Refusal
from bot.systems.rulefile.format.book import Book, Known
from bot.systems.rulefile.format.parts import MAX_LABEL, key_of, label_of
from bot.systems.rulefile.format.steps import FREE, REACTION
from bot.systems.rulefile.sheet import describing, faults
from bot.systems.rulefile.sheet.names import find_action, find_check
from bot.systems.rulefile.sheet.sheet import RuledSheet
from bot.systems.rulefile.sheet.stats import MAX_OWN_ACTIONS
from bot.systems.rulefile.state import RuledScene, RuledSeat
from bot.text import bold, clean_name, escape, find


def _to_learn(scene: RuledScene, actor: RuledSeat) -> list[Suggestion]:
    """Then those that it has of its own, which may be changed or removed."""
    sheet, had = actor.sheet, actor.sheet.actions()
    new = [each for key, each in sheet.book.actions.items() if key not in had]
    own = [k for k in had.values() if k.action.learned or k.label in sheet.build.actions]
    return [Suggestion(each.label, describing.action(sheet, each)) for each in (*new, *own)]


def _among(keys: Callable[[Book], Iterable[str]]) -> Callable[..., list[Suggestion]]:
    return lambda scene, actor: [Suggestion(label_of(key)) for key in keys(actor.sheet.book)]


_TYPES = _among(lambda book: book.rules.damage.types)
_CONDITIONS = _among(lambda book: book.rules.conditions)
_ALLOWANCES = _among(lambda book: (*(key for key in book.turn if key != REACTION), FREE))


class OwnAction(Edit[RuledSheet]):
    """With a name alone, it learns one of the game's actions."""

    name: Annotated[
        str, Param("Such as Longsword, or one of the game's to learn", suggest=_to_learn)
    ]
    attack: Annotated[str | None, Param("Its bonus to hit, or the value that it rolls")] = None
    damage: Annotated[str | None, Param("Such as 1d8+3")] = None
    type: Annotated[str | None, Param("The kind of damage", suggest=_TYPES)] = None
    save: Annotated[str | None, Param("The check that its target rolls")] = None
    against: Annotated[str | None, Param("The number that the roll must reach")] = None
    half: Annotated[bool | None, Param("A made save, or a miss, takes half damage")] = None
    heal: Annotated[str | None, Param("Such as 1d8+3")] = None
    effect: Annotated[str | None, Param("A condition that it puts on", suggest=_CONDITIONS)] = None
    turns: Annotated[int | None, Param("How many turns that lasts", range=(1, 999))] = None
    most: Annotated[int | None, Param("How many targets, if several", range=(1, 40))] = None
    range: Annotated[str | None, Param("On a map, how far it reaches")] = None
    takes: Annotated[
        str | None, Param("Which part of a turn it uses, or free", suggest=_ALLOWANCES)
    ] = None
    cost: Annotated[str | None, Param("What it spends, such as 2 mana")] = None
    uses: Annotated[int | None, Param("How often between rests", range=(1, 999))] = None
    about: Annotated[str | None, Param("What it does, in words", long=300)] = None
    remove: Annotated[bool | None, Param("Take the action off the sheet")] = None

    def apply(self, sheet: RuledSheet, context: EditContext) -> str:
        book, build = sheet.book, sheet.build
        if self.remove:
            known = find_action(sheet, self.name)
            if build.actions.pop(known.label, None) is None:
                if known.key not in build.learned:
                    raise Refusal(f"Everyone in {book.title} has {bold(known.label)}.")
                build.learned.remove(known.key)
            return f"{escape(known.label)} is removed"
        if table := self._table(sheet):
            if self.attack is None and self.save is None:
                table = self._as_it_is(sheet) | table
            known = find_action(sheet, add_action(sheet, self.name, table))
        else:
            known = self._learn(sheet)
        return f"{bold(known.label)}: {escape(describing.action(sheet, known))}"

    def _as_it_is(self, sheet: RuledSheet) -> dict[str, Any]:
        """So that new damage for a Longsword does not lose its roll to hit."""
        known = {**sheet.book.actions, **sheet.actions()}.get(key_of(self.name))
        table = known.action.as_table() if known else {}
        return {key: value for key, value in table.items() if key not in ("learned", "label")}

    def _learn(self, sheet: RuledSheet) -> Known:
        try:
            known = find(self.name, sheet.book.actions.values(), "action", lambda a: a.label)
        except Refusal as refusal:
            advice = "For one of your own, also give `attack`, `damage` or the like."
            raise Refusal(f"{refusal} {advice}") from None
        if known.action.learned and known.key not in sheet.build.learned:
            sheet.build.learned.append(known.key)
        return known

    def _table(self, sheet: RuledSheet) -> dict[str, Any]:
        table = self.model_dump(exclude_none=True, exclude={"name", "remove", "attack", "cost"})
        if self.attack is not None:
            table |= _attack_of(sheet, self.attack)
        if self.range is not None:
            table["range"] = normal_range(self.range)
        if self.save is not None:
            table["save"] = _save_named(sheet, self.save)
        if self.cost is not None:
            counted = re.fullmatch(r"(\d+) +(.*)", self.cost.strip(), re.S)
            amount, pool = counted.groups() if counted else ("1", self.cost.strip())
            key = find(pool, sheet.book.rules.pools, "pool", sheet.book.label)
            table["cost"] = {key: amount}
        return table


def normal_range(typed: str) -> str:
    """`20/60 ft.` is a normal and a long range, which a formula would divide."""
    found = re.fullmatch(r"(\d+)(?: *[a-z.]*/ *\d+)? *(?:ft|feet|m)?\.?", typed.strip(), re.I)
    return found[1] if found else typed


def _save_named(sheet: RuledSheet, typed: str) -> str:
    """`dex` is `dex_save`, in a game that has both."""
    is_short = key_of(f"{typed} save") in sheet.book.declared
    checked = find_check(sheet, f"{typed} save" if is_short else typed)
    return checked.value or checked.key


def _attack_of(sheet: RuledSheet, typed: str) -> dict[str, str]:
    """A check or a value that is checked, or else a bonus to the game's usual attack."""
    book, key = sheet.book, key_of(typed)
    if (
        key in book.rules.checks
        or key in sheet.extra_keys()
        or (key in book.declared and not book.attack_check)
    ):
        return {"attack": key}
    check, sign, bonus = [*re.split(r"([+-])", typed, maxsplit=1), "", ""][:3]
    if key_of(check) in book.rules.checks:
        return {"attack": key_of(check), "bonus": (sign + bonus).removeprefix("+")}
    usual = book.attack_check or next(iter(book.rules.checks), "attack")
    stat = book.rules.stats.get(key)
    return {"attack": usual, "bonus": (stat and stat.rolls_as) or typed.strip().removeprefix("+")}


def add_action(sheet: RuledSheet, name: str, table: dict[str, Any]) -> str:
    """Replaces one of the same name. Returns the name as it is stored."""
    label, actions = clean_name(name, "action's name", MAX_LABEL), sheet.build.actions
    stored = faults.read_action(sheet, label, table)
    for old in [each for each in actions if key_of(each) == key_of(label)]:
        del actions[old]
    if len(actions) >= MAX_OWN_ACTIONS:
        raise Refusal(f"A sheet holds at most {MAX_OWN_ACTIONS} actions of its own.")
    actions[label] = stored
    return label
