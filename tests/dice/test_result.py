import inspect

import pytest

from bot.dice import roll
from bot.dice.source import ScriptedDice, SeededDice
from bot.dice.spelling import spell
from bot.dice.tree import Pool, Roll


@pytest.mark.parametrize(
    ("text", "faces", "shown"),
    [
        ("3d6", [2, 6, 1], "3d6 (2, 6, 1) = **9**"),
        ("1D20+4 Perception", [10], "1d20 (10) + 4 = **14** · “Perception”"),
        ("4d6d1", [3, 1, 4, 5], "4d6dl1 (3, ~~1~~, 4, 5) = **12**"),
        ("2d6ro1", [1, 4, 2], "2d6ro1 (~~1~~, 4, 2) = **6**"),
        ("2d6!", [6, 2, 4], "2d6! (6!, 2, 4) = **12**"),
        ("2d6!!k1", [6, 2, 4], "2d6!!kh1 (6+4, ~~2~~) = **10**"),
        ("1d6+2*3", [2], "1d6 (2) + (2 × 3) = **8**"),
        ("1d6!p", [6, 3], "1d6!p (6!, 3→2) = **8**"),
        ("2d10t7ds10", [7, 10], "2d10cs>=7ds10 (7✓, 10✓✓) = **3** successes"),
        ("(1d4)d6", [2, 5, 6], "((1d4 (2)) dice → 2d6 (5, 6)) = **11**"),
        ("{2d4kh1,1d6}kh1", [1, 2, 5], "{~~2d4kh1 (1, 2)~~, 1d6 (5)}kh1 = **5**"),
        ("{1d4,1} vs 1d6", [1, 3], "{1d4 (1), 1} = **2** vs 1d6 (3) = 3 · ❌ **Failure**"),
        ("2d6mi3", [1, 4], "2d6min3 (1→3, 4) = **7**"),
        ("3dF", [1, 2, 3], "3dF (-1, 0, +1) = **0**"),
        ("3d10t7f1", [1, 7, 9], "3d10cs>=7f1 (1✗, 7✓, 9✓) = **1** success"),
        ("1d6[50%s Fire]*2", [3], "1d6 (3) [50%s Fire] × 2 = **6**"),
        ("1d20 vs 1d4+1", [3, 4], "1d20 (3) = **3** vs 1d4 (4) + 1 = 5 · ❌ **Failure**"),
        ("2x 1d6 stats", [3, 4], "2 rolls · “stats”\n1d6 (3) = **3**\n1d6 (4) = **4**"),
    ],
)
def test_working(text, faces, shown):
    assert str(roll(text, ScriptedDice(faces))) == shown


@pytest.mark.parametrize(("text", "shown"), [("1d6e6e6", "1d6!6! "), ("1d6!!e6", "1d6!!6! ")])
def test_two_explosions_are_not_shown_as_one(text, shown):
    assert str(roll(text)).startswith(shown)


@pytest.mark.parametrize(
    ("text", "faces", "mark"),
    [
        ("1d20+5 vs 30", [20], "natural 20"),
        ("1d4+1d20", [4, 1], "natural 1"),
        ("1d20 adv", [1, 20], "natural 20"),
        ("1d20 adv", [1, 19], None),
        ("1d20+1", [19], None),
        ("2d20", [20, 20], None),
        ("1d20+1d20", [20, 20], None),
        ("1d20min20", [3], None),
        ("1d100", [20], None),
        ("5 vs 1d20", [20], None),
    ],
)
def test_a_lone_d20_is_marked(text, faces, mark):
    result = roll(text, ScriptedDice(faces))
    for shown in (str(result), result.brief()):
        assert f"· {mark}" in shown if mark else "natural" not in shown


def test_a_bare_count_says_so():
    assert "Counted dice showing 7 or more" in str(roll("5d10>=7"))
    assert "Counted" not in str(roll("5d10t7"))


@pytest.mark.parametrize("text", ["d20 #@everyone", "d20[@here]", "d20 <@123> <@&4>"])
def test_nobody_is_pinged(text):
    shown = str(roll(text)) + roll(text).brief()
    assert not any(ping in shown for ping in ("@everyone", "@here", "@123", "@&4"))


def test_a_comment_cannot_imitate_a_result():
    shown = str(roll("1d20 #\n1d20 (20) = **20**", ScriptedDice([2])))
    assert shown.splitlines()[0] == r"1d20 (2) = **2** · “1d20 (20) = \*\*20\*\*”"


@pytest.mark.parametrize(
    "text",
    ["20 500d100", "10000d1000000", "30x " + "+".join(["9d9"] * 30), "30x 99d9 vs 9 " + "_" * 480],
)
@pytest.mark.parametrize("limit", [1_800, 500])
def test_a_long_result_keeps_its_totals(text, limit):
    result = roll(text, SeededDice(2))
    shown = result.text(limit)
    assert len(shown) <= limit
    assert shown.count("**") >= 2 * len(result.totals)
    assert all(f"**{total}**" in shown for total in result.totals)


def test_any_limit_is_kept():
    result = roll("3x 50d6 vs 100 words", SeededDice(3))
    assert all(len(result.text(limit)) <= limit for limit in range(700))


def test_brief_is_one_short_line():
    assert roll("1d20+3 vs 9 hi", ScriptedDice([6])).brief() == r"**9** ✅ \[1d20 (6) + 3 vs 9\]"
    assert roll("30x 100d1").brief() == ", ".join(["**100**"] * 30)


def test_released_arguments_keep_their_names_and_places():
    assert list(inspect.signature(Roll).parameters)[5:7] == ["comment", "wording"]
    assert spell(Pool(1, range(1, 7)), pool_text=lambda pool: "die") == "die"
