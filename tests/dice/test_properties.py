from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.dice import DiceError, check_macro, needs_names, roll
from bot.dice.names import Names
from bot.dice.source import SeededDice

PIECES = [
    *"1d20 4d6 d% 3dF 9999d2 d1 0 1 2 7 999999999999 + - * / ( ) ; # [ ] [a] x . % ! !!".split(),  # noqa: SIM905
    *"k kh3 dl1 d e ie6 ro1 rr<3 r mi2 ma5 cs t7 f1 >= < = != vs under adv dis Power axe é".split(),  # noqa: SIM905
    *"{ } , , max( floor( if( )d6 d( dd66 u !p !o km2 ds9 tl3 i cpr".split(),  # noqa: SIM905
    *"     ",
]
NOTATION = st.builds(
    lambda start, rest: start + "".join(rest),
    st.sampled_from(["", "1d20", "5d6", "3x 4d6", "axe"]),
    st.lists(st.sampled_from(PIECES), max_size=8),
)
NAMES = Names({"Power": 3}, {"axe": "1d12+Power vs 9; 1d4"})
seeded = settings(derandomize=True, database=None, deadline=None, max_examples=400)


class CountingDice(SeededDice):
    rolled = 0

    def roll(self, sides):
        self.rolled += 1
        return super().roll(sides)


@seeded
@given(st.text() | NOTATION)
def test_any_text_gives_a_bounded_result_or_a_refusal(text):
    source = CountingDice(0)
    try:
        result = roll(text, source, NAMES)
    except DiceError as refusal:
        assert 0 < len(str(refusal)) <= 1_800
    else:
        assert 1 <= len(result.totals) <= 30
        assert len(str(result)) <= 1_800
        assert "\n" not in result.brief()
        assert needs_names(text) or not result.used_names
    assert source.rolled <= 10_000
    with suppress(DiceError):
        check_macro("bow", text, NAMES.macros)


def totals(text):
    with suppress(DiceError):
        return roll(text, SeededDice(0), NAMES).totals


@seeded
@given(NOTATION)
def test_case_and_width_change_nothing(text):
    wide = "".join(chr(ord(char) + 0xFEE0) if "!" <= char <= "~" else char for char in text)
    assert totals(text) == totals(text.upper()) == totals(wide)


@seeded
@given(NOTATION, st.text().filter(lambda words: ";" not in words and "；" not in words))
def test_a_comment_changes_no_total(text, words):
    if (before := totals(text)) and not text.strip().endswith(";"):
        assert totals(f"{text} # {words}") == before
