"""A stat block to a sheet, with an account of all that is left to the GM."""

import math
import re
import textwrap
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from bot.engine import AnySystem, EditContext
from bot.errors import Refusal
from bot.services.bestiary.browsing import MAX_NOTES
from bot.services.files.monsters import multiattack, prose
from bot.services.files.monsters.formats import (
    ABILITIES,
    ACTION,
    BONUS,
    LEGENDARY,
    REACTION,
    TRAIT,
    Block,
    Entry,
)
from bot.services.files.monsters.prose import Reading, Table
from bot.systems.rulefile import RuledGame
from bot.systems.rulefile.edits.own_actions import add_action
from bot.systems.rulefile.format.action_faults import choices
from bot.systems.rulefile.format.formulas import number
from bot.systems.rulefile.format.parts import LIMIT, MAX_ABOUT, MAX_LABEL, key_of
from bot.systems.rulefile.format.steps import FREE
from bot.systems.rulefile.sheet import stats
from bot.systems.rulefile.sheet.describing import SHORT_ABOUT
from bot.systems.rulefile.sheet.sheet import RuledSheet
from bot.text import clip, one_line

FULLY, PARTLY, NOT = "automated", "partly automated", "not automated"
DEFENCE = "defence"
_KEYS = {*ABILITIES, *(f"{each}_save" for each in ABILITIES), "ac", "hp"}
_SHARED = "Its uses are shared with the other choices of {}."


class Outcome(NamedTuple):
    kind: str
    name: str
    grade: str
    left: str = ""
    labels: tuple[str, ...] = ()
    """The sheet's actions that were made from it."""


@dataclass
class Monster:
    sheet: RuledSheet
    notes: str = ""
    outcomes: list[Outcome] = field(default_factory=list)


def fits(system: AnySystem) -> bool:
    if not isinstance(system, RuledGame):
        return False
    return system.book.declared.keys() >= _KEYS and "attack" in system.book.rules.checks


def make(system: AnySystem, block: Block, context: EditContext) -> Monster:
    maker = _Maker(system.sheet_type(), block)
    maker.values()
    maker.defences()
    maker.entries()
    maker.sheet.check_limits(context)
    maker.sheet.fit_condition()
    return Monster(maker.sheet, maker.notes(), maker.outcomes)


class _Maker:
    def __init__(self, sheet: RuledSheet, block: Block) -> None:
        self.sheet, self.block, self.book = sheet, block, sheet.book
        self.outcomes: list[Outcome] = []
        self.lines = [each for each in map(one_line, block.facts) if each]
        self.attacks: dict[str, list[str]] = {"melee": [], "ranged": [], "limited": []}

    def _give(self, values: dict[str, int]) -> None:
        known = {key: n for key, n in values.items() if key in self.book.declared}
        if wild := [key for key, n in known.items() if abs(n) > LIMIT]:
            raise Refusal(f"`{wild[0]}` is over {LIMIT:,}, the limit.")
        self.sheet.build.values |= known

    def _length(self, feet: int) -> int:
        """In the unit of the game's map."""
        return math.ceil(feet * self.book.rules.map.square / prose.SQUARE)

    def values(self) -> None:
        block = self.block
        walks = (re.match(r"(?:walk )?(\d{1,3})\b", each.strip()) for each in block.speeds)
        walk = next((int(found[1]) for found in walks if found), 0)
        speeds = [int(feet) for feet in re.findall(r"\b\d{1,3}\b", " ".join(block.speeds))]
        # One who cannot walk still moves, and a speed of 0 would keep it prone.
        values = {"speed": walk or max(speeds)} if speeds else {}
        if values and self.book.rules.map.speed:
            values["speed"] = self._length(values["speed"])
        if re.fullmatch(r"\d\d?(\.\d+|/[1-9])?", block.challenge):
            rating = Fraction(block.challenge)
            values["prof"] = 2 + max(0, math.ceil(rating) - 1) // 4
            self.lines.insert(1, f"Challenge {rating}")
        self._give(values | block.values | {"hit_dice": 0})
        if len(block.speeds) > 1 or not re.match(r"walk|\d|$", "".join(block.speeds)):
            self.lines.append(f"Speed: {', '.join(block.speeds)}")
        for key in sorted(block.values.keys() - self.book.declared.keys()):
            self._leave("value", key, str(block.values[key]))

    def defences(self) -> None:
        for kind, items in self.block.defences.items():
            known, held = choices(self.book, kind)[1], getattr(self.sheet.build, kind)
            for phrase in _phrases(items):
                keys = [key_of(word) for word in re.split(r",? and |, ?", phrase)]
                if all(key in known for key in keys):
                    held += keys
                else:
                    self._leave(DEFENCE, kind.capitalize(), phrase)

    def _leave(self, kind: str, name: str, text: str) -> None:
        self.lines.append(f"{name}: {one_line(text)}")
        self.outcomes.append(Outcome(kind, name, NOT, text if kind in (DEFENCE, "value") else ""))

    def entries(self) -> None:
        entries = [
            Entry(e.kind, prose.tidy(e.name), prose.tidy(e.text)) for e in self.block.entries
        ]
        routines = [e for e in entries if e.name.lower().startswith("multiattack")]
        for entry in entries:
            if entry.kind == TRAIT and entry not in routines:
                self._trait(entry)
            elif entry.kind == LEGENDARY:
                self._leave(LEGENDARY, f"Legendary: {entry.name}", entry.text)
            elif entry not in routines:
                self._action(entry)
        for entry in routines:
            self._multiattack(entry)

    def _trait(self, entry: Entry) -> None:
        if readings := prose.read_regeneration(entry.text):
            self._add(entry, readings)
            return
        self._leave(TRAIT, entry.name, entry.text)
        if entry.name == "Spellcasting" and (spells := self._spells(entry.text)):
            left = f"Spells other than {', '.join(spells)}."
            self.outcomes[-1] = Outcome(TRAIT, entry.name, PARTLY, left, tuple(spells))

    def _spells(self, text: str) -> list[str]:
        """Gives it its slots, and those of its spells that the game has."""
        ability = re.search(r"ability is (int|wis|cha)\w+ \(spell save DC (\d\d?)\b", text, re.I)
        level = re.search(r"\b(\d\d?)[a-z]{2}-level spellcaster", text)
        if not (ability and level):
            return []
        values = self.sheet.build.values
        modifier = (values.get(ability[1].lower(), 10) - 10) // 2
        to_hit = re.search(r"\+(\d{1,9}) to hit", text)
        same_bonus = not to_hit or int(to_hit[1]) == modifier + values.get("prof", 2)
        self._give({"spell_dc": int(ability[2]), "spell_mod": modifier})
        self._give({"cantrip_dice": min(4, 1 + (int(level[1]) + 1) // 6)})
        listing = r"(?:Cantrips \(at will\)|(\d)\w\w level \((\d) slots?\)): ?(.*)"
        labels = []
        for rank, slots, names in re.findall(listing, text):
            self._give({f"slots{rank}": int(slots)} if rank else {})
            for known in filter(None, (self.book.actions.get(key_of(n)) for n in names.split(","))):
                if known.action.learned and (same_bonus or not known.action.attack):
                    self.sheet.build.learned.append(known.key)
                    labels.append(known.label)
        return labels

    def _action(self, entry: Entry) -> None:
        first, *choices = entry.text.split("\n")
        if "one of the following" in first and choices and all(". " in c[:40] for c in choices):
            name, brackets = prose.limits(entry.name)[0], re.findall(r"\([^()]*\)", entry.name)
            for own, _, text in (choice.partition(". ") for choice in choices):
                readings = prose.read(text)
                for reading in readings if brackets else ():
                    reading.left.append(_SHARED.format(name))
                self._add(Entry(entry.kind, " ".join([own, *brackets]), text), readings)
        elif entry.kind == REACTION:
            self._add(entry, prose.read_reaction(entry.text, self._guard()))
        else:
            self._add(entry, prose.read(entry.text))

    def _guard(self) -> int | None:
        parrying = self.book.rules.conditions.get("parrying")
        bonus = parrying and parrying.values.get("ac")
        return int(number(bonus, self.sheet.live())) if bonus else None

    def _multiattack(self, entry: Entry) -> None:
        routine = multiattack.Reader(**self.attacks).read(one_line(entry.text))
        readings = []
        for place, blows in enumerate(routine.options):
            steps = [{"use": label} | ({} if n == "1" else {"times": n}) for label, n in blows]
            novel = [label for label, n in blows if (label, n) not in routine.options[0]]
            variant = re.sub(r"[()]", "", ", ".join(novel or ["less"]).lower()) if place else ""
            readings.append(Reading({"then": steps}, routine.left, variant=variant))
        own = self.sheet.build.actions
        before = list(own)
        self._add(entry._replace(kind=ACTION), readings)
        for label in before:
            if readings and label in routine.besides:
                own[label]["takes"] = FREE
            own[label] = own.pop(label)  # Multiattack is listed first.

    def _add(self, entry: Entry, readings: list[Reading]) -> None:
        """What the game's rules refuse is kept in words instead."""
        name, terms, left = prose.limits(entry.name)
        if entry.kind in (BONUS, REACTION) and key_of(entry.kind) in self.book.turn:
            terms["takes"] = key_of(entry.kind)
        stored = []
        for each in readings:
            lengths = {key: self._length(feet) for key, feet in each.distance.lengths().items()}
            stored.append(self._store(name, each.variant, each.table | terms | lengths))
        labels = tuple(filter(None, stored))
        if not labels:
            about = one_line(" ".join([*left, entry.text])) or name
            kept = entry.kind != REACTION and self._store(
                name, "", terms | {"about": clip(about, MAX_ABOUT), "targets": "anyone"}
            )
            self.lines += [] if kept and len(about) <= SHORT_ABOUT else [f"{entry.name}: {about}"]
            self.outcomes.append(Outcome(entry.kind, name, NOT))
            return
        for label, reading in zip(stored, readings, strict=True):
            if label and entry.kind == ACTION and "uses" not in terms:
                self._count_attack(label, reading)
        left = [*left, *readings[0].left, *([] if all(stored) else [entry.text])]
        rest = one_line(" ".join(left))
        self.lines += [f"{name}, for the GM: {rest}"] if rest else []
        self.outcomes.append(Outcome(entry.kind, name, PARTLY if rest else FULLY, rest, labels))

    def _count_attack(self, label: str, reading: Reading) -> None:
        table = reading.table
        if "attack" in table and reading.variant != "two hands":
            self.attacks["ranged" if table["attack"] == "ranged" else "melee"].append(label)
        elif any("attack" in step for step in table.get("then", ())):
            self.attacks["limited"].append(label)

    def _store(self, name: str, variant: str, table: Table) -> str | None:
        wanted = clip(f"{name or 'Action'} ({variant})" if variant else name or "Action", MAX_LABEL)
        taken = set(map(key_of, self.sheet.build.actions))
        labels = (f"{wanted[: MAX_LABEL - 3]} {n}" if n > 1 else wanted for n in count(1))
        label = next(each for each in labels if key_of(each) not in taken)
        try:
            return add_action(self.sheet, label, table)
        except Refusal:
            return None

    def notes(self) -> str:
        """The bestiary's notes. What they have no room for goes on the sheet."""
        kept, room = [], MAX_NOTES
        spare: list[str] = []
        for line in self.lines:
            if len(line) < room:
                kept.append(line)
                room -= len(line) + 1
            else:
                spare += textwrap.wrap(line, MAX_ABOUT)
        space = stats.MAX_NOTES
        self.sheet.build.notes = spare[:space]
        if len(spare) > space:
            self.outcomes.append(Outcome("note", "Notes", NOT, "The last of them did not fit."))
        return "\n".join(kept)


def _phrases(items: list[str]) -> list[str]:
    """Some files cut `a, b, and c from silver` at its commas, which would make a and b absolute."""
    phrases: list[str] = []
    for item in (part.strip().lower() for each in items for part in each.split(";")):
        if item.startswith("and ") or re.match(r"(piercing and )?slashing (damage )?from", item):
            while phrases and phrases[-1].endswith(("bludgeoning", "piercing")):
                item = f"{phrases.pop()}, {item}"
        phrases += [item] if item else []
    return phrases
