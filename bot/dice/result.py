"""Rolled dice to Discord Markdown. What does not fit loses detail, never a total."""

import re
from collections.abc import Iterator
from operator import attrgetter

from bot.dice.names import Check
from bot.dice.roller import Branches, Dice, Outcome, Rolled
from bot.dice.spelling import spell, spell_keeps, spell_pool, spell_target
from bot.dice.tree import FUDGE_FACES, Branching, If, Node, Number, Pool, Roll, RolledCount, Target
from bot.text import bold, clip, escape

MESSAGE_LIMIT = 1_800
_BRIEF_LIMIT = 120
_BRIEF_NOTES = 2
_EVERY = 10**6
_DETAIL = (  # (dice shown per pool, characters per comment)
    (_EVERY, _EVERY),
    *((dice, _EVERY) for dice in (300, 150, 80, 40, 20, 12)),
    (6, 100),
    (3, 60),
    (0, 40),
)
_VERDICTS = {True: " · ✅ **Success**", False: " · ❌ **Failure**", None: ""}
_MARKS = {True: " ✅", False: " ❌", None: ""}
_NATURALS = {20: " · natural 20", 1: " · natural 1"}
_SCORES = {2: "✓✓", 1: "✓", 0: "", -1: "✗"}
_STRUCK = re.compile(r"(?<!\\)~~")
_TOTAL = attrgetter("total")
_SLOT = "\0"  # Users' text has lost its control characters by now.


class Result:
    """Everything that one request rolled."""

    __slots__ = ("_outcomes", "totals", "used_names")

    def __init__(self, outcomes: list[Outcome], used_names: bool) -> None:
        self._outcomes = outcomes
        self.totals: list[int] = [*map(_TOTAL, outcomes)]
        self.used_names = used_names
        """Whether a sheet value or a game's check took part."""

    def __repr__(self) -> str:
        return f"<Result {self.totals}>"

    def text(self, limit: int = MESSAGE_LIMIT) -> str:
        """The fullest account that fits in `limit` characters."""
        if len(self._outcomes) == 1:  # A fast path for nearly every roll.
            outcome = self._outcomes[0]
            wording = outcome.roll.wording or _word(outcome.roll)
            text = wording["macro"] + _line(outcome, wording, _EVERY) + wording["ending"]
            if len(text) <= limit:
                return text
        sizes = [size for outcome in self._outcomes for size in _sizes(outcome.pools)]
        for dice_shown, comment_limit in _DETAIL:
            if sum(min(size, dice_shown) for size in sizes) * len("1, ") > limit:
                continue
            text = self._lines(dice_shown, comment_limit)
            if len(text) <= limit:
                return text
        for notes in (self.notes, self.notes[:1], []):
            text = "\n-# ".join([self._totals(), *notes])
            if len(text) <= limit:
                return text
        return clip(", ".join(map(str, self.totals)), limit) if limit > 0 else ""

    __str__ = text

    def brief(self) -> str:
        """One short line, to stand inside a sentence, and any notes."""
        notes = f" *({' '.join(self.notes[:_BRIEF_NOTES])})*" if self.notes else ""
        for dice_shown in (8, 0):
            text = "; ".join(_inline(outcome, dice_shown) for outcome in self._outcomes)
            if len(text) <= _BRIEF_LIMIT:
                return text + notes
        return self._totals() + notes

    @property
    def notes(self) -> list[str]:
        """How text that has another meaning elsewhere was read."""
        return [*dict.fromkeys(note for each in self._outcomes for note in each.roll.notes)]

    def _totals(self) -> str:
        return ", ".join(f"**{each.total}**{_MARKS[each.success]}" for each in self._outcomes)

    def _lines(self, dice_shown: int, comment_limit: int) -> str:
        lines = []
        left = 0
        said: set[str] = set()
        for outcome in self._outcomes:
            roll = outcome.roll
            wording = roll.wording or _word(roll)
            line = _line(outcome, wording, dice_shown)
            if not left:
                left = roll.times
                comment = _comment(roll, comment_limit)
                if left == 1:
                    line = wording["macro"] + line + comment
                else:
                    lines.append(f"{wording['macro']}{left} rolls{comment}")
            left -= 1
            note = "" if left or wording["note"] in said else wording["note"]
            said.add(note)
            lines.append(line + note)
        return "\n".join(lines)


def _comment(roll: Roll, limit: int) -> str:
    return f" · “{escape(clip(roll.comment, limit))}”" if roll.comment else ""


def bare_working(outcome: Outcome, limit: int) -> str:
    """The fullest working that fits, ending in the total."""
    wording, total = outcome.roll.wording or _word(outcome.roll), f"= **{outcome.total}**"
    for dice_shown in (limit, 20, 12, 6, 3, 0):
        shown = tuple(_faces(rolled, dice_shown) for rolled in outcome.pools)
        if len(text := f"{wording['working'] % shown} {total}") <= limit:
            return text
    return f"… {total}"


def _slot(node: Pool | Branching) -> str:
    return spell_pool(node) + _SLOT if isinstance(node, Pool) else _SLOT


def _template(text: str) -> str:
    return text.replace("%", "%%").replace(_SLOT, "%s")


def _word(roll: Roll) -> dict[str, str]:
    working, target = spell(roll.node, _slot), ""
    if isinstance(roll.test, Target):
        target = " " + spell_target(roll.test, _slot)
    if roll.advantage:
        working += f" with {roll.advantage}"
    note = "".join(f"\n-# {note}" for note in roll.notes)
    counts = isinstance(roll.node, Pool) and roll.node.success
    roll.wording.update(
        one=" success" if counts else "",
        many=" successes" if counts else "",
        working=_template(working),
        target=_template(target),
        macro=f"{bold(roll.macro)}: " if roll.macro else "",
        note=note,
        ending=_comment(roll, _EVERY) + note,
    )
    return roll.wording


def _line(outcome: Outcome, wording: dict[str, str], dice_shown: int) -> str:
    if outcome.working:
        return outcome.working
    pools = outcome.pools
    if len(pools) == 1:
        shown: tuple[str, ...] = (_faces(pools[0], dice_shown),)
    else:
        shown = tuple(_faces(rolled, dice_shown) for rolled in pools)
    unit = wording["one" if outcome.total == 1 else "many"]
    d20 = outcome.roll.lone_d20
    natural = "" if d20 is None else _natural(pools[d20])
    if outcome.success is None:
        return f"{wording['working'] % shown} = **{outcome.total}**{unit}{natural}"
    working, target = _sides(outcome, shown)
    return f"{working} = **{outcome.total}**{unit}{target}{_VERDICTS[outcome.success]}{natural}"


def _natural(rolled: Rolled) -> str:
    """The mark for a d20, if one die of it is kept and shows its own face."""
    if type(rolled) is list:
        return _NATURALS.get(rolled[0], "") if len(rolled) == 1 else ""
    if not isinstance(rolled, Dice) or len(rolled.kept) != 1 or rolled.pool.success:
        return ""
    [die] = rolled.kept
    return "" if die in rolled.stories else _NATURALS.get(rolled.values[die], "")


def _sides(outcome: Outcome, shown: tuple[str, ...]) -> tuple[str, str]:
    """The working of the total, and of what it is tested against."""
    roll = outcome.roll
    wording = roll.wording or _word(roll)
    own = len(roll.slots)
    target = wording["target"] % shown[own:]
    if isinstance(roll.test, Target) and not isinstance(roll.test.node, Number):
        target += f" = {outcome.target}"
    return wording["working"] % shown[:own], target


def _inline(outcome: Outcome, dice_shown: int) -> str:
    test = outcome.roll.test
    if isinstance(test, Check):
        working = escape(test.title)
    else:
        shown = tuple(_faces(dice, dice_shown) for dice in outcome.pools)
        working = "".join(_sides(outcome, shown))
        if outcome.roll.wording["many"]:
            working += ", successes"
        if (d20 := outcome.roll.lone_d20) is not None:
            working += _natural(outcome.pools[d20])
    # Bare brackets would make a link of any parenthesis that follows in the sentence.
    return f"**{outcome.total}**{_MARKS[outcome.success]} \\[{working}\\]"


def _sizes(pools: list[Rolled]) -> Iterator[int]:
    for rolled in pools:
        if isinstance(rolled, Branches):
            for _, inner in rolled.parts:
                yield from _sizes(inner)
        else:
            yield len(rolled.values if isinstance(rolled, Dice) else rolled)


def _part(node: Node, pools: list[Rolled], limit: int) -> str:
    return _template(spell(node, _slot)) % tuple(_faces(rolled, limit) for rolled in pools)


def _branches(branches: Branches, limit: int) -> str:
    node, texts = branches.node, [_part(*part, limit) for part in branches.parts]
    if isinstance(node, If):
        return f"({texts[0]}? → {texts[1]})"
    if isinstance(node, RolledCount):
        return f"({texts[0]} dice → {texts[1]})"
    for place in branches.dropped:
        texts[place] = f"~~{_STRUCK.sub('', texts[place])}~~"
    return "{" + ", ".join(texts) + "}" + spell_keeps(node)


def _faces(rolled: Rolled, limit: int) -> str:
    if type(rolled) is list and len(rolled) <= limit and rolled:
        return f" ({rolled[0]})" if len(rolled) == 1 else f" ({repr(rolled)[1:-1]})"
    if isinstance(rolled, Branches):
        return _branches(rolled, limit)
    values = rolled.values if isinstance(rolled, Dice) else rolled
    if not limit or not values:
        return ""
    texts = _marked(rolled, limit) if isinstance(rolled, Dice) else map(str, values[:limit])
    if len(values) > limit:
        return f" ({', '.join(texts)}, … {len(values) - limit:,} more)"
    return f" ({', '.join(texts)})"


def _marked(dice: Dice, limit: int) -> list[str]:
    pool, kept = dice.pool, set(dice.kept)
    fudge = pool.faces == FUDGE_FACES
    texts = []
    for die, value in enumerate(dice.values[:limit]):
        text = dice.stories.get(die) or ("+1" if fudge and value == 1 else str(value))
        if die in dice.exploded:
            text += "!"
        if die not in kept:
            text = f"~~{text}~~"
        elif pool.success:
            text += _SCORES[pool.score(value)]
        texts.append(text)
    return texts
