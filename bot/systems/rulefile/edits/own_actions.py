"""`/sheet action`: learning an action, or writing one of its own."""

import re
from collections.abc import Callable, Iterable
from typing import Annotated, Any

from bot.engine import Edit, EditContext, Param, Suggestion
from bot.errors import Refusal
from bot.systems.rulefile.format.book import Book, Known
from bot.systems.rulefile.format.formulas import number
from bot.systems.rulefile.format.parts import MAX_LABEL, key_of, label_of
from bot.systems.rulefile.format.respelling import WORD
from bot.systems.rulefile.format.steps import FREE, MAX_TIMES, REACTION
from bot.systems.rulefile.sheet import describing, faults
from bot.systems.rulefile.sheet.names import find_action, find_check
from bot.systems.rulefile.sheet.sheet import RuledSheet
from bot.systems.rulefile.sheet.stats import MAX_OWN_ACTIONS
from bot.systems.rulefile.state import RuledScene, RuledSeat
from bot.text import bold, clean_name, escape, find, find_value, fold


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
_ROLLS = ("attack", "save")
_REPLACES = {
    "attack": ("save", "save_ends"),
    "save": ("attack",),
    "damage": ("heal",),
    "heal": ("damage", "type", "pierce", "half"),
    "turns": ("rounds",),
}
_ALWAYS_HITS = "\n-# It always hits. Give `attack` or `save` for a roll, or `on_hit` for a smite."


class OwnAction(Edit[RuledSheet]):
    """With a name alone, it learns one of the game's actions."""

    name: Annotated[
        str, Param("Such as Longsword, or one of the game's to learn", suggest=_to_learn)
    ]
    attack: Annotated[str | None, Param("Its bonus to hit, or the value that it rolls")] = None
    damage: Annotated[str | None, Param("Such as 1d8+3")] = None
    type: Annotated[str | None, Param("The kind of damage", suggest=_TYPES)] = None
    times: Annotated[
        int | None, Param("How many attacks, if not your usual number", range=(1, MAX_TIMES))
    ] = None
    on_hit: Annotated[bool | None, Param("Offered when an attack of yours hits, as a smite is")] = (
        None
    )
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
        if not self.model_dump(exclude_none=True, exclude={"name", "remove"}):
            known, advice = self._learn(sheet), ""
        else:
            table = self._table(sheet, context.npc)
            known = find_action(sheet, add_action(sheet, self.name, table))
            advice = _ALWAYS_HITS if self.damage and _always_hits(table) else ""
        return f"{bold(known.label)}: {escape(describing.action(sheet, known))}{advice}"

    def _learn(self, sheet: RuledSheet) -> Known:
        try:
            known = find(self.name, sheet.book.actions.values(), "action", lambda a: a.label)
        except Refusal as refusal:
            advice = "For one of your own, also give `attack`, `damage` or the like."
            raise Refusal(f"{refusal} {advice}") from None
        if known.action.learned and known.key not in sheet.build.learned:
            sheet.build.learned.append(known.key)
        return known

    def _table(self, sheet: RuledSheet, npc: bool) -> dict[str, Any]:
        """What was typed, over the action as it is, over what the game assumes."""
        book, usual = sheet.book, sheet.book.rules.own_actions
        known = {**book.actions, **sheet.actions()}.get(key_of(self.name))
        was = known.action.as_table() if known else {}
        typed, lost = self._typed(sheet, was.get("attack")), {"learned", "label"}
        if (self.damage or self.heal) and known in book.actions.values():
            lost.add("about")  # The game's words would give the old amount.
        for key, others in _REPLACES.items():
            if key in typed and others[0] in was:
                lost.update(others, ("bonus", "against", "times") if key in _ROLLS else ())
        table = {key: value for key, value in was.items() if key not in lost} | typed
        checked = book.checked(table.get("save", ""))
        if checked and not checked.check.against and usual.against:
            table.setdefault("against", usual.against)
        # An NPC's attacks are as its stat block has them, unless its sheet gives it several.
        repeats = usual.times and not (npc and number(usual.times, sheet.live()) <= 1)
        if repeats and "attack" not in was and _is_weapon(book, table):
            table.setdefault("times", usual.times)
        if self.on_hit is False and table.get("reaction") == "hits":
            del table["reaction"]
        elif self.on_hit or (
            self.on_hit is None and typed.get("takes") == FREE and _always_hits(table)
        ):
            table["reaction"] = "hits"
        return table

    def _typed(self, sheet: RuledSheet, check: str | None) -> dict[str, Any]:
        book = sheet.book
        table = self.model_dump(exclude_none=True, exclude={"name", "remove", "on_hit"})
        table |= {key: _as_rolled(book, table[key]) for key in ("damage", "heal") if key in table}
        if self.attack is not None:
            table |= _attack_of(sheet, self.attack, check)
        if self.range is not None:
            table["range"] = normal_range(self.range)
        if self.save is not None:
            table["save"] = _save_named(sheet, self.save)
        if self.takes is not None:
            table["takes"] = key_of(self.takes)
        if self.effect is not None:
            table["effect"] = _condition_named(book, self.effect)
        if self.cost is not None:
            counted = re.fullmatch(r"(\d+) +(.*)", self.cost.strip(), re.S)
            amount, pool = counted.groups() if counted else ("1", self.cost.strip())
            table["cost"] = {_key_named(book, pool, book.rules.pools, "pool"): amount}
        return table


def _always_hits(table: dict[str, Any]) -> bool:
    return "damage" in table and table.keys().isdisjoint((*_ROLLS, "reaction"))


def _is_weapon(book: Book, table: dict[str, Any]) -> bool:
    """An attack that could take the place of any of the usual number."""
    texts = (str(table.get(key, "")) for key in ("attack", "bonus", "damage", "type"))
    words = {*WORD.findall(" ".join(texts).lower()), key_of(table.get("type", ""))}
    return (
        table.keys() >= {"attack", "damage"}
        and table.keys().isdisjoint(("cost", "uses", "most"))
        and table.get("takes", book.main) == book.main
        and words.isdisjoint(book.rules.own_actions.once)
    )


def _as_rolled(book: Book, text: str) -> str:
    """As in `/roll`: `1d8+str` adds the modifier, in a game that has one, and not the score."""
    named = {
        name.lower(): stat.rolls_as
        for key, stat in book.rules.stats.items()
        for name in book.spellings(key)
    }
    return WORD.sub(lambda word: named.get(word[0].lower()) or word[0], text)


def _key_named(book: Book, typed: str, keys: Iterable[str], what: str) -> str:
    spelt = {fold(name): (name, key) for key in keys for name in reversed(book.spellings(key))}
    return find_value(typed, dict(spelt.values()), what)


def _condition_named(book: Book, typed: str) -> str:
    try:
        return _key_named(book, typed, book.rules.conditions, "condition")
    except Refusal as refusal:
        advice = "For another effect, describe it in `about`, and the GM applies it."
        raise Refusal(f"{refusal} {advice}") from None


def normal_range(typed: str) -> str:
    """`20/60 ft.` is a normal and a long range, which a formula would divide."""
    found = re.fullmatch(r"(\d+)(?: *[a-z.]*/ *\d+)? *(?:ft|feet|m)?\.?", typed.strip(), re.I)
    return found[1] if found else typed


def _save_named(sheet: RuledSheet, typed: str) -> str:
    """`dex` is `dex_save`, in a game that has both."""
    is_short = key_of(f"{typed} save") in sheet.book.declared
    checked = find_check(sheet, f"{typed} save" if is_short else typed)
    return checked.value or checked.key


def _attack_of(sheet: RuledSheet, typed: str, current: str | None) -> dict[str, str]:
    """A check or a value that is checked, or else a bonus to its `current` or the usual attack."""
    book, key = sheet.book, key_of(typed)
    if (
        key in book.rules.checks
        or key in sheet.extra_keys()
        or (key in book.declared and not book.attack_check)
    ):
        return {"attack": key}
    check, sign, bonus = [*re.split(r"([+-])", typed, maxsplit=1), "", ""][:3]
    if key_of(check) not in book.rules.checks:
        usual = book.attack_check or next(iter(book.rules.checks), "attack")
        check, sign, bonus = str(current) if current in book.rules.checks else usual, "", typed
    bonus = _as_rolled(book, (sign + bonus).strip().removeprefix("+").strip())
    if key_of(bonus) in book.declared and (added := book.rules.own_actions.bonus):
        bonus += f" + {added}" * (key_of(bonus) != added)
    return {"attack": key_of(check), "bonus": bonus}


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
