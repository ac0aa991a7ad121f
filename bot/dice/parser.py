"""Text to tree. Whatever has two meanings is refused, with the spelling for each."""

import re
from dataclasses import dataclass, replace
from functools import lru_cache

from bot.dice import limits, notes
from bot.dice.cursor import (
    DICE,
    KEYWORD,
    LETTER,
    PUNCTUATION,
    SIGN,
    TERM_END,
    Cursor,
    quote,
    read_number,
    read_sign,
)
from bot.dice.expressions import LABEL, PRODUCT, Allowance, ExpressionParser
from bot.dice.limits import DiceError
from bot.dice.names import Check, Names
from bot.dice.operators import OPERATORS
from bot.dice.pool_parser import DIGIT_DICE
from bot.dice.rewriting import as_plain_pool, with_advantage
from bot.dice.settling import settle
from bot.dice.tree import Chain, Group, Node, Number, Request, Roll, Target
from bot.dice.vocabulary import AnySheet, Macro, Vocabulary
from bot.text import bold

_NAME = re.compile(rf"(?!{DICE})[^0-9,}}{PUNCTUATION}]")
_DIGIT_DICE = re.compile(DIGIT_DICE)
_TIMES = re.compile(
    rf"([0-9]+)(?:x ?| x(?:(?!{LETTER})|(?={DICE})) ?| (?=[0-9({{]|{DICE}|(?!{KEYWORD}){LETTER}))"
)
_SPLIT_DICE = re.compile(rf"([0-9]+) (?=d)({DICE})")
_ADVANTAGE = re.compile(rf" ?(adv|dis)(?:antage|advantage)?{TERM_END}")
_VERSUS = re.compile(rf" ?vs(?!{LETTER})\.? ?(?:(?:dc|ac|tn) ?(?=[0-9]))?")
_COMPARISON = re.compile(rf" ?({SIGN}|!=|≠|under(?!{LETTER}))")
_WORDS = re.compile(r"([^;#]*)")
# After `#`, a semicolon is punctuation unless dice follow it.
_COMMENT = re.compile(rf"([^;#]*(?:#(?:(?!; ?(?:[0-9]+ ?x? ?)?[-(]*{DICE}).)*)?)")
_NOTATION = re.compile(rf"{KEYWORD}|{DICE}|{OPERATORS}|(?:[-+*/]|{SIGN}) ?[0-9]")
_COMMENT_MARK = re.compile(r" ! ")
_SEPARATORS = re.compile(r"[; ]*")
_MOST_NOTES = 3


class _NamesNeeded(Exception):
    pass


@dataclass
class _Draft:
    """A roll that text after a macro's name may still add to."""

    node: Node
    test: Target | str | None = None
    """Words after `vs` stay unread until the dice that they test are settled."""
    times: int = 1
    advantage: str = ""
    macro: str = ""
    comment: str = ""
    notes: tuple[str, ...] = ()


class _Context(Allowance):
    """What the parsers of one request and of its macros share: names and budget."""

    def __init__(self, vocabulary: Vocabulary | None) -> None:
        super().__init__()
        self._vocabulary = vocabulary
        self.expanding: list[str] = []
        self.characters = 0
        self._expansions: dict[tuple[object, ...], tuple[list[_Draft], int]] = {}
        self.used_names = False

    @property
    def vocabulary(self) -> Vocabulary:
        if self._vocabulary is None:
            raise _NamesNeeded
        return self._vocabulary

    def settled(self, node: Node, advantage: str = "") -> Node:
        guessing = isinstance(self._vocabulary, AnySheet)
        return with_advantage(settle(node, guessing=guessing), advantage)

    def expand(self, macro: Macro) -> list[_Draft]:
        if macro.name in self.expanding:
            cycle = [*self.expanding[self.expanding.index(macro.name) :], macro.name]
            raise DiceError(
                f"The macro {bold(macro.name)} uses itself, in a cycle: "
                f"{' → '.join(map(bold, cycle))}. Change or rename it."
            )
        # What a name means, and how deep it may nest, depends on the macros around it.
        place = (self.depth, *self.expanding, macro.name)
        if place in self._expansions:
            drafts, characters = self._expansions[place]
            self._count_characters(characters)
            return drafts
        before = self.characters
        self._count_characters(len(macro.text))
        self.expanding.append(macro.name)
        with self.nested():
            drafts = _Parser(macro.text, self).drafts()
        self.expanding.pop()
        self._expansions[place] = drafts, self.characters - before
        return drafts

    def _count_characters(self, count: int) -> None:
        self.characters += count
        if self.characters > limits.MAX_EXPANDED:
            raise DiceError(limits.TOO_MANY_MACROS)


class _Parser(ExpressionParser):
    def __init__(self, text: str, context: _Context) -> None:
        super().__init__(text, context)
        self.context = context
        self.advantage = ""

    def drafts(self) -> list[_Draft]:
        drafts: list[_Draft] = []
        while self.cursor.take(_SEPARATORS) and self.cursor.position < len(self.cursor.text):
            drafts += self._statement()
            _check_rolls(sum(draft.times for draft in drafts))
        if not drafts:
            raise DiceError("There is nothing to roll. Type dice such as `1d20+5`.")
        return drafts

    def _statement(self) -> list[_Draft]:
        cursor = self.cursor
        start, cursor.notes, cursor.follows_dice = cursor.position, [], False
        times = self._times()
        self.advantage = ""
        first, *others = self._leading_name() or [_Draft(self._sum(leads=True))]
        first.test = self._test() or first.test
        cursor.notes += notes.on_notation(cursor.text[start : cursor.position], first.node)
        first.notes += tuple(cursor.notes)
        first.comment = _join(first.comment, self._comment())
        first.advantage = self.advantage
        if not others:
            return [replace(first, times=first.times * times)]
        return [first, *others] * times

    def _times(self) -> int:
        if split := self.cursor.peek(_SPLIT_DICE):
            count, dice = read_number(split[1]), split[2]
            raise DiceError(
                f"Write `{count}{dice}` for one total, or `{count}x {dice}` for separate rolls."
            )
        found = self.cursor.take(_TIMES)
        return _check_rolls(read_number(found[1])) if found else 1

    def _leading_name(self) -> list[_Draft]:
        """Whatever follows a macro's name here is added to its first roll."""
        if not self._at_name():
            return []
        entry = self._name(leads=True)
        if isinstance(entry, Number):
            return [_Draft(self._sum(self._suffixes(entry)))]
        first, *others = self.context.expand(entry)
        self.advantage = first.advantage
        body = first.node
        self._advantage()
        if isinstance(body, Chain) and (self.cursor.peek(PRODUCT) or self.cursor.peek(LABEL)):
            body = Group(body)
        return [replace(first, node=self._sum(self._suffixes(body)), macro=entry.name), *others]

    def _at_name(self) -> bool:
        if not self.cursor.peek(_NAME) or self._at_bracket():
            return False
        # A macro may have been saved under such a name.
        digits = self.cursor.peek(_DIGIT_DICE)
        return not digits or self.context.vocabulary.has(digits[0])

    def _named_term(self) -> Node | None:
        if not self._at_name():
            return None
        entry = self._name(leads=False)
        return entry if isinstance(entry, Number) else self._macro_term(entry)

    def _name(self, *, leads: bool) -> Number | Macro:
        entry = self.context.vocabulary.read(self.cursor, self.context.expanding, leads=leads)
        self.context.used_names |= isinstance(entry, Number)
        return entry

    def _macro_term(self, macro: Macro) -> Node:
        first, *others = self.context.expand(macro)
        if others or first.times > 1 or first.test:
            raise DiceError(
                f"The macro {bold(macro.name)} holds several rolls or a test, so it cannot be "
                "part of a sum. Put it at the start of the roll."
            )
        self.cursor.notes += first.notes
        return Group(self.context.settled(first.node, first.advantage), macro=macro.name)

    def _suffixes(self, node: Node) -> Node:
        node = super()._suffixes(node)
        self._advantage()
        return node

    def _advantage(self) -> None:
        while found := self.cursor.take(_ADVANTAGE):
            word = "advantage" if found[1] == "adv" else "disadvantage"
            if self.advantage and self.advantage != word:
                raise DiceError(
                    "That has both `adv` and `dis`. Use one, or neither if they cancel."
                )
            self.advantage = word

    def _test(self) -> Target | str | None:
        if self.cursor.take(_VERSUS):
            if self._at_name():
                return self.cursor.take_typed(_WORDS)
            return Target(">=", self._sum())
        if found := self.cursor.take(_COMPARISON):
            return Target("<=" if found[1] == "under" else read_sign(found[1]), self._sum())
        return None

    def _comment(self) -> str:
        self._refuse_leftover()
        self.cursor.take(_COMMENT_MARK)
        return self.cursor.take_typed(_COMMENT).lstrip("#＃ ")

    def named_target(self, draft: _Draft) -> _Draft:
        """Reads words after `vs` that the game did not claim."""
        self.advantage = draft.advantage
        self.cursor.follows_dice = True
        test = Target(">=", self._sum())
        comment = _join(self._comment(), draft.comment)
        return replace(draft, test=test, advantage=self.advantage, comment=comment)


def _join(*comments: str) -> str:
    return " · ".join(filter(None, comments))


def _check_rolls(count: int) -> int:
    if not 1 <= count <= limits.MAX_ROLLS:
        raise DiceError(
            f"That asks for {count:,} rolls; the limit is 1 to {limits.MAX_ROLLS} rolls."
        )
    return count


def _finish(draft: _Draft, context: _Context) -> Roll:
    test: Target | Check | str | None = draft.test
    node = context.settled(draft.node, draft.advantage)
    if isinstance(test, Target):
        test = Target(test.sign, context.settled(test.node))
    comment = draft.comment
    if isinstance(test, str):
        check = context.vocabulary.check(as_plain_pool(node), test)
        if check is None:
            return _finish(_Parser(test, context).named_target(draft), context)
        _refuse_ignored_notation(check, draft)
        context.used_names = True
        test, comment = check, _join(check.comment, comment)
    roll = Roll(node, test, draft.times, draft.advantage, draft.macro, comment)
    said = (*draft.notes, *notes.on_roll(roll))
    return replace(roll, notes=tuple(dict.fromkeys(said))[:_MOST_NOTES]) if said else roll


def _refuse_ignored_notation(check: Check, draft: _Draft) -> None:
    """A game rolls its check in its own way, so notation that it would ignore is refused."""
    leftover = Cursor(check.comment)
    if draft.advantage or leftover.peek(_NOTATION):
        word = quote(draft.advantage[:3]) if draft.advantage else leftover.next_word()
        raise DiceError(
            f"{word} does not apply to {bold(check.title)}, which follows the game's own rules. "
            "Leave it out, or put `#` before a comment."
        )


def parse_with(text: str, vocabulary: Vocabulary | None, saved_as: str | None = None) -> Request:
    context = _Context(vocabulary)
    if saved_as is None:
        drafts = _Parser(text, context).drafts()
    else:
        drafts = context.expand(Macro(saved_as, text))
    rolls = tuple(_finish(draft, context) for draft in drafts)
    if sum(roll.times * pool.count for roll in rolls for pool in roll.pools()) > limits.MAX_DICE:
        raise DiceError(limits.TOO_MANY_DICE)
    return Request(rolls, context.characters, context.used_names)


@lru_cache(maxsize=512)
def _parse_nameless(text: str) -> Request | None:
    """Text with no name in it means the same for everyone, so its tree can be kept."""
    try:
        return parse_with(text, None)
    except _NamesNeeded:
        return None


def parse(text: str, names: Names | None = None) -> Request:
    return _parse_nameless(text) or parse_with(text, Vocabulary(names or Names()))


def needs_names(text: str) -> bool:
    """Whether the text may refer to a sheet value, a check or a macro."""
    try:
        return _parse_nameless(text) is None
    except DiceError:
        return False
