"""Text to tree. Whatever has two meanings is refused, with the spelling for each."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache

from bot.dice import limits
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
from bot.dice.limits import DiceError
from bot.dice.names import Check, Names
from bot.dice.pool_parser import OPERATORS, read_pool
from bot.dice.rewriting import as_plain_pool, with_advantage
from bot.dice.tree import Chain, Group, Negative, Node, Number, Request, Roll, Target
from bot.dice.vocabulary import Macro, Vocabulary
from bot.text import bold

_NAME_START = rf"(?!{DICE})[^0-9{PUNCTUATION}]"
_NAME = re.compile(_NAME_START)
_TIMES = re.compile(
    rf"([0-9]+)(?:x ?| x(?:(?!{LETTER})|(?={DICE})) ?| (?=[0-9(]|{DICE}|(?!{KEYWORD}){LETTER}))"
)
_SPLIT_DICE = re.compile(rf"([0-9]+) (?=d)({DICE})")
_SUM = re.compile(r" ?([-+])")
_PRODUCT = re.compile(r" ?([*/])(?:(?<=/)/)?")
_SIGNS = re.compile(r"[-+ ]*")
_NUMBER = re.compile(r"[0-9]+")
_OPEN = re.compile(r"\(")
_CLOSE = re.compile(r" ?\)")
_LABEL = re.compile(r" ?\[([^\[\]]*)\]")
_TERM_END = re.compile(TERM_END)
_ADVANTAGE = re.compile(rf" ?(adv|dis)(?:antage|advantage)?{TERM_END}")
_VERSUS = re.compile(rf" ?vs(?!{LETTER})\.? ?(?:(?:dc|ac|tn) ?(?=[0-9]))?")
_COMPARISON = re.compile(rf" ?({SIGN}|!=|≠|under(?!{LETTER}))")
_WORDS = re.compile(r"([^;#]*)")
# After `#`, a semicolon is punctuation unless dice follow it.
_COMMENT = re.compile(rf"([^;#]*(?:#(?:(?!; ?(?:[0-9]+ ?x? ?)?[-(]*{DICE}).)*)?)")
_NOTATION = re.compile(rf"{KEYWORD}|{DICE}|{OPERATORS}|(?:[-+*/]|{SIGN}) ?[0-9]")
_SEPARATORS = re.compile(r"[; ]*")
_END = re.compile(r" ?(?:$|[;#])")

_NOT_COMMENTS = [
    (re.compile(pattern), advice)
    for pattern, advice in [
        (r" ?\)", "closes a parenthesis that was never opened."),
        (r" ?\[", "starts a label. Close it with `]`, as in `1d6[fire]`."),
        (r" ?x ?[0-9]", "has several meanings. `*2` multiplies, `2x 1d6` repeats, `!` explodes."),
        (rf", ?{DICE}", "follows a comma. Put `;` between rolls, as in `1d20; 1d8`."),
        (r"[.,][0-9]", "is not a whole number. Divide instead, as in `3d6*3/2`."),
        (
            rf" ?(?:{SIGN}|!=|≠|(?:vs|under)(?!{LETTER}))",
            "starts a test. A roll takes one, at its end, outside any parentheses.",
        ),
        (
            rf" ?\(*(?:{DICE}|[0-9]+{TERM_END})",
            "needs `+`, `-`, `*` or `/` before it, or `;` for another roll, or `#` for a comment.",
        ),
        (rf" ?{OPERATORS}", "must come straight after dice, as in `4d6kh3+2`."),
        (r" ?[—―±^%&|\\·•⋅⁺⁻] ?[0-9]", "is not arithmetic. Use `+`, `-`, `*` or `/`."),
        (
            r"[^ ]",
            "is not dice notation. Operators look like `kh3`, `!`, `ro1`, `min2` or `cs>=7`; "
            "a comment needs a space or `#` before it.",
        ),
    ]
]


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


class _Context:
    """What the parsers of one request and of its macros share: names and budget."""

    def __init__(self, vocabulary: Vocabulary | None) -> None:
        self._vocabulary = vocabulary
        self.expanding: list[str] = []
        self.depth = 0
        self.characters = 0
        self.terms = 0
        self._expansions: dict[tuple[object, ...], tuple[list[_Draft], int]] = {}
        self.used_names = False

    @property
    def vocabulary(self) -> Vocabulary:
        if self._vocabulary is None:
            raise _NamesNeeded
        return self._vocabulary

    @contextmanager
    def nested(self) -> Iterator[None]:
        self.depth += 1
        if self.depth > limits.MAX_NESTING:
            raise DiceError(
                f"Parentheses and macros are limited to {limits.MAX_NESTING} levels of nesting. "
                "Use fewer."
            )
        yield
        self.depth -= 1

    def count_term(self) -> None:
        self.terms += 1
        if self.terms > limits.MAX_TERMS:
            raise DiceError(
                f"Those macros hold more than {limits.MAX_TERMS} terms, the limit. Use fewer."
            )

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


class _Parser:
    def __init__(self, text: str, context: _Context) -> None:
        self.cursor = Cursor(text)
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
        times = self._times()
        self.advantage = ""
        first, *others = self._leading_name() or [_Draft(self._sum(leads=True))]
        first.test = self._test() or first.test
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
        if not self.cursor.peek(_NAME):
            return []
        entry = self._name(leads=True)
        if isinstance(entry, Number):
            return [_Draft(self._sum(self._suffixes(entry)))]
        first, *others = self.context.expand(entry)
        self.advantage = first.advantage
        body = first.node
        self._advantage()
        if isinstance(body, Chain) and (self.cursor.peek(_PRODUCT) or self.cursor.peek(_LABEL)):
            body = Group(body)
        return [replace(first, node=self._sum(self._suffixes(body)), macro=entry.name), *others]

    def _sum(self, first: Node | None = None, *, leads: bool = False) -> Node:
        return self._chain(self._product(first or self._term(leads=leads)), _SUM, self._product)

    def _product(self, first: Node | None = None) -> Node:
        return self._chain(first or self._term(), _PRODUCT, self._term)

    def _chain(self, first: Node, signs: re.Pattern[str], operand: Callable[[], Node]) -> Node:
        rest = []
        while found := self.cursor.take(signs):
            rest.append((found[1], operand()))
        return Chain(first, tuple(rest)) if rest else first

    def _term(self, *, leads: bool = False) -> Node:
        signs = self.cursor.take(_SIGNS)
        negations = signs[0].count("-") if signs else 0
        node = self._suffixes(self._atom(leads=leads and not negations))
        return Negative(node) if negations % 2 else node

    def _atom(self, *, leads: bool) -> Node:
        cursor = self.cursor
        if pool := read_pool(cursor, leads=leads):
            return pool
        if found := cursor.take(_NUMBER):
            return Number(read_number(found[0]))
        if cursor.take(_OPEN):
            with self.context.nested():
                inner = self._sum(leads=True)
            if not cursor.take(_CLOSE):
                self._refuse_notation()
                raise DiceError("A parenthesis is never closed. Add `)` before any comment.")
            return Group(inner)
        if cursor.peek(_NAME):
            entry = self._name(leads=False)
            return entry if isinstance(entry, Number) else self._macro_term(entry)
        before = cursor.typed[: cursor.position].strip()
        place = f"after {quote(before[-30:])}" if before else f"before {cursor.next_word()}"
        raise DiceError(f"Dice or a number must come {place}, as in `1d20+5`.")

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
        return Group(with_advantage(first.node, first.advantage), macro=macro.name)

    def _suffixes(self, node: Node) -> Node:
        self.context.count_term()
        if not self.cursor.peek(_TERM_END):
            self._refuse_notation()
        labels = []
        while self.cursor.peek(_LABEL):
            labels.append(self.cursor.take_typed(_LABEL))
        self._advantage()
        label = ", ".join(filter(None, labels))
        return Group(node, label=label) if label else node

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
            if self.cursor.peek(_NAME):
                return self.cursor.take_typed(_WORDS)
            return Target(">=", self._sum())
        if found := self.cursor.take(_COMPARISON):
            return Target("<=" if found[1] == "under" else read_sign(found[1]), self._sum())
        return None

    def _comment(self) -> str:
        self._refuse_notation()
        return self.cursor.take_typed(_COMMENT).lstrip("#＃ ")

    def _refuse_notation(self) -> None:
        """What is left unread may only be a comment."""
        if self.cursor.peek(_END):
            return
        for pattern, advice in _NOT_COMMENTS:
            if self.cursor.peek(pattern):
                raise DiceError(f"{self.cursor.next_word()} {advice}")

    def named_target(self, draft: _Draft) -> _Draft:
        """Reads words after `vs` that the game did not claim."""
        self.advantage = draft.advantage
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
    node = with_advantage(draft.node, draft.advantage)
    comment = draft.comment
    if isinstance(test, str):
        check = context.vocabulary.check(as_plain_pool(node), test)
        if check is None:
            return _finish(_Parser(test, context).named_target(draft), context)
        _refuse_ignored_notation(check, draft)
        context.used_names = True
        test, comment = check, _join(check.comment, comment)
    return Roll(node, test, draft.times, draft.advantage, draft.macro, comment)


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
