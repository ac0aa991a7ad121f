"""A Multiattack's text to the sets of attacks that it allows."""

import re
from dataclasses import dataclass, field
from itertools import combinations, islice, product

from bot.systems.rulefile.format.parts import key_of
from bot.systems.rulefile.format.steps import MAX_TIMES

Blows = list[tuple[str, str]]
"""Each attack's label, and how often it is made."""

MOST_OPTIONS = 6
_NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_COUNT = rf"({'|'.join(_NUMBERS)}|\d+d\d+|\d)"
_BESIDES = (
    r"can use its ([A-Z][\w ]+?)(?: if it can)?(?:\. It then| and) (?=makes)",
    r" and, if it can, uses its ([A-Z][\w ]+)",
    r", uses ([A-Z][\w ]+)(?=,)",
)
_MIXING = "Mixing different attacks."


@dataclass
class Routine:
    options: list[Blows] = field(default_factory=list)
    besides: list[str] = field(default_factory=list)
    """Other actions that may be used in the same turn."""
    left: list[str] = field(default_factory=list)


def _stem(name: str) -> str:
    return key_of(name).replace("hooves", "hoof").removesuffix("s")


class Reader:
    def __init__(self, melee: list[str], ranged: list[str], limited: list[str]) -> None:
        """Labels of attacks. A `limited` one needs a condition, so it is used only by name."""
        self.kinds = {"melee": melee, "ranged": ranged}
        self.named = {_stem(label): label for label in [*limited, *ranged, *melee]}
        self.routine = Routine()

    def read(self, text: str) -> Routine:
        routine = self.routine
        for pattern in _BESIDES:
            if found := re.search(pattern, text):
                routine.besides.append(found[1])
                routine.left.append(f"Use {found[1]} first. It takes no action.")
                text = text.replace(found[0], "")
        text = text.replace(", each of which it can replace", ". It can replace each")
        for sentence in re.split(r"(?<=\.)\s+", text):
            if re.search(r"can't|cannot", sentence):
                return Routine()
            if options := self._sentence(sentence.rstrip(".")):
                routine.options += [each for each in options if each not in routine.options]
            else:
                routine.left.append(sentence)
        if len(routine.options) > MOST_OPTIONS or re.search(r"\bform\b", text):
            routine.left = [text]
        del routine.options[MOST_OPTIONS:]
        routine.left = list(dict.fromkeys(routine.left))
        return routine

    def _sentence(self, sentence: str) -> list[Blows]:
        sentence = re.sub(r" \(\w+ form\)|^In [\w ]+ form, ", "", sentence).lower()
        earlier = self.routine.options
        extra = re.fullmatch(r"if it has a ([\w ]+) drawn, it can also make a \1 attack", sentence)
        if extra and earlier and (label := self.named.get(_stem(extra[1]))):
            return [[*earlier[0], (label, "1")]]
        opening = (
            r"(?:alternatively, |or )?(?!if |while |when )[\w' -]+? (?:makes?|can (?=use)|(?=uses))"
        )
        if not (found := re.match(opening + r" ?(?:either )?", sentence)):
            return []
        body = sentence[found.end() :]
        if free := self._free_choice(body):
            return free
        total = re.match(rf"{_COUNT} (?:melee |ranged )?attacks(?::| ?-+) ?", body)
        body = body[total.end() if total else 0 :]
        choices = re.split(rf"(?:,? | ?-+ ?)or (?=uses? |{_COUNT.replace('(', '(?:')} )", body)
        read = [self._choice(each) for each in choices]
        if not all(read):
            return []
        counts = [count for _, count in read[0][0]]
        if (
            total
            and all(map(str.isdigit, counts))
            and str(sum(map(int, counts))) != _as_digits(total[1])
        ):
            return []
        return [option for options in read for option in options]

    def _free_choice(self, body: str) -> list[Blows]:
        melee, ranged = self.kinds["melee"], self.kinds["ranged"]
        if body == "two melee attacks, each one with a different weapon":
            pairs = islice(combinations(melee, 2), MOST_OPTIONS + 1)
            return [[(one, "1"), (other, "1")] for one, other in pairs]
        if found := re.fullmatch(rf"{_COUNT} attacks, either with its (.+) or its (.+)", body):
            return self._choice(f"{found[1]} with its {found[2]} or {found[3]}")
        if once := re.fullmatch(
            r"two attacks, only one of which can be (?:a|with its) (\w+)(?: attack)?", body
        ):
            label = self.named.get(_stem(once[1]))
            others = [each for each in melee if each != label] if label else []
            return [[(each, "2")] for each in others] + [
                [(each, "1"), (label or "", "1")] for each in others
            ]
        if (bare := re.fullmatch(rf"{_COUNT} attacks", body)) and len(melee + ranged) == 1:
            return [[((melee + ranged)[0], _as_digits(bare[1]))]]
        return []

    def _choice(self, text: str) -> list[Blows]:
        parts = [self._part(each) for each in re.split(r",? and |, ", text)]
        return [list(each) for each in islice(product(*parts), MOST_OPTIONS + 1)]

    def _part(self, text: str) -> Blows:
        """Any one of these."""
        text = re.sub(r"^uses? (?:its )?(.+) twice$", r"two with its \1", text)
        if not (found := re.fullmatch(rf"(?:makes )?{_COUNT} (?:(melee|ranged) )?(.+)", text)):
            return []
        count, kind, what = _as_digits(found[1]), found[2], found[3]
        if count.isdigit() and not 0 < int(count) <= MAX_TIMES:
            return []
        if kind and re.fullmatch(r"(weapon )?attacks?", what):
            self.routine.left += [_MIXING] if len(self.kinds[kind]) > 1 else []
            return [(label, count) for label in self.kinds[kind]]
        names = re.sub(r"^(attacks? )?(with (its|his|her|their)|to) | attacks?$", "", what)
        wanted = [_stem(name.removeprefix("its ")) for name in names.split(" or ")]
        thrown = "_(ranged)" if kind == "ranged" else ""
        labels = [self.named.get(stem + thrown) or self._find(stem) for stem in wanted]
        return [(label, count) for label in labels if label] if all(labels) else []

    def _find(self, stem: str) -> str | None:
        """`stinger` may stand for Tail Stinger."""
        ending = [label for name, label in self.named.items() if name.endswith(f"_{stem}")]
        return self.named.get(stem) or (ending[0] if len(ending) == 1 else None)


def _as_digits(count: str) -> str:
    return str(_NUMBERS.index(count) + 1) if count in _NUMBERS else count
