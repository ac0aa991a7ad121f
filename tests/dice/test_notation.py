"""Every spelling, with totals worked out by hand from the faces given."""

import pytest

from bot.dice import DiceError, roll
from bot.dice.source import ScriptedDice, SeededDice
from bot.text import plain


class NoMoreDice:
    def roll(self, sides):
        raise AssertionError(f"an unexpected d{sides} was rolled")


def rolled(text, faces):
    source = ScriptedDice(faces, then=NoMoreDice())
    result = roll(text, source)
    assert not source.faces, "some faces were never rolled"
    return result


TOTALS = [
    ("3d6", [2, 6, 1], 9),
    ("d20", [20], 20),
    ("d%", [100], 100),
    ("4dF", [1, 2, 3, 3], 1),
    ("dF", [1], -1),
    ("0d6", [], 0),
    ("1d1000000", [1_000_000], 1_000_000),
    ("2+3*1d6", [4], 14),
    ("(2+3)*1d6", [4], 20),
    ("10-1d6-2", [4], 4),
    ("1d6 + -1", [4], 3),
    ("1d6--+1", [4], 5),
    ("-1d6", [4], -4),
    ("1d6/2*2", [5], 4),
    ("1d6//2", [5], 2),
    ("-1d6/2", [5], -3),
    ("0-1d6/2", [5], -2),
    ("( 1d6 + 1 ) * 2", [5], 12),
    *((f"4d6{drop}", [1, 3, 4, 5], 12) for drop in ("kh3", "k3", "dl1", "d1", "pl1", "dl", "d")),
    *((f"4d6{drop}", [1, 3, 4, 5], 8) for drop in ("kl3", "dh1", "ph1", "dh", "ph")),
    ("4d6kl1", [3, 1, 4, 5], 1),
    ("4d6kh", [3, 1, 5, 4], 5),
    ("4d6 kh3", [1, 3, 4, 5], 12),
    ("4d6 d1 + 2", [1, 3, 4, 5], 14),
    ("2d6kh5", [1, 3], 4),
    ("2d6dl5", [1, 3], 0),
    ("4d6kh3kl2", [1, 3, 4, 5], 7),
    ("2d6!", [6, 2, 6, 1], 15),
    ("2d6!>=5", [5, 2, 6, 1], 14),
    ("2d6 ! >= 5", [5, 2, 6, 1], 14),
    ("2d6e5", [5, 6, 5, 1], 17),
    ("2d6!5", [5, 6, 5, 1], 17),
    ("2d6e>4", [5, 4, 6, 1], 16),
    ("1d6ie6", [6, 6, 1], 13),
    ("1d6ie5", [6, 5, 1], 12),
    ("1d6!!", [6, 6, 1], 13),
    ("2d6!k1", [6, 2, 4], 6),
    ("2d6!!k1", [6, 2, 4], 10),
    ("2d6k1!", [6, 2, 4], 10),
    ("2d6kl1!", [6, 2], 2),
    ("2d6ro1", [1, 4, 1], 5),
    ("2d6ro<3", [2, 3, 1], 4),
    ("2d6rr1", [1, 4, 1, 1, 2], 6),
    ("2d6ro1kh1", [1, 4, 6], 6),
    ("2d6kh1ro1", [1, 4], 4),
    ("3d6mi2", [1, 2, 6], 10),
    ("3d6min2", [1, 2, 6], 10),
    ("3d6ma5", [1, 2, 6], 8),
    ("3d6max5min2", [1, 2, 6], 9),
    ("3d10cs>=7", [6, 7, 10], 2),
    ("3d10cs>7", [6, 7, 10], 1),
    ("3d10cs<7", [6, 7, 10], 1),
    ("3d10cs7", [6, 7, 10], 1),
    ("3d10t7", [6, 7, 10], 2),
    ("3d10 t7 f1", [1, 1, 10], -1),
    ("3d10t7f2", [1, 2, 3], -2),
    ("2d6cs>=6", [6, 6], 2),
    ("5d10>=7", [1, 6, 7, 8, 10], 3),
    ("5d10 ≥ 7", [1, 6, 7, 8, 10], 3),
    ("5d10>7", [1, 6, 7, 8, 10], 2),
    ("5d10<7", [1, 6, 7, 8, 10], 2),
    ("5d10=7", [1, 6, 7, 8, 10], 1),
    ("5d10>=7f1", [1, 6, 7, 8, 10], 2),
    ("5d10>7!", [1, 6, 7, 8, 10, 9], 3),
    ("3d10t7kh1", [7, 8, 9], 1),
    ("(3d10>=7)+2", [7, 8, 1], 4),
    ("1d20+5 adv", [3, 15], 20),
    ("1d20+5 dis", [3, 15], 8),
    ("1d20adv+5", [3, 15], 20),
    ("1d20dis", [3, 15], 3),
    ("1d4+d20 Advantage", [2, 3, 15], 17),
    ("1d8 disadvantage", [3, 8], 3),
    ("1d6[fire]+1d4 [cold]", [3, 2], 5),
    ("1D20+4 perception", [10], 14),
    ("4D6KH3", [1, 3, 4, 5], 12),
    ("1d20−2", [10], 8),
    ("1d20 – 2", [10], 8),
    ("1d6×2", [4], 8),
    ("１Ｄ２０\u3000＋\u3000４", [10], 14),
    ("1d20\u200b+4", [10], 14),
    ("(4-2)d10", [3, 9], 12),
    ("(1-2)d10", [], 0),
    ("2d(2*6)kh1", [12, 3], 12),
    ("1d(2+2)!", [4, 1], 5),
    ("(1d4)d6", [2, 5, 6], 11),
    ("max(1,2)d6t5", [5, 4], 1),
    ("max(1, 1d4-2)", [1], 1),
    ("ceil(1d6/2)", [5], 3),
    ("floor(1d6/2+1d6/2)", [3, 3], 3),
    ("if(2d6>=6, 1d4, 1d8)", [3, 3, 2], 2),
    ("if(1d6>=6, 1d4, 1d8)", [3, 8], 8),
    ("max(1d20, 10) adv", [3, 15], 15),
    ("{1d8!,1d6!}kh1", [7, 6, 2], 8),
    ("(1d8, 1d6)kl1+1", [7, 2], 3),
    ("{1d8,1d6,4}d1", [7, 2], 11),
    ("{1d8,1d6}", [7, 2], 9),
    ("3d10 t7ds10", [6, 7, 10], 3),
    ("3d10tl6", [6, 7, 1], 2),
    ("3d10tl6ds2", [6, 7, 1], 3),
    ("5d10 km3", [9, 1, 4, 10, 2], 15),
    ("4d10km1", [9, 1, 4, 10], 4),
    ("2d6 ir2", [2, 3, 1, 4], 7),
    ("2d6 rg5", [6, 3, 5], 8),
    ("2d6 irg5", [6, 3, 5, 1], 4),
    ("dd66", [3, 5], 35),
    ("DD468", [4, 1, 8], 418),
    ("2d6!p", [6, 1, 6, 4], 15),
    ("2d6!!pkh1", [6, 1, 6, 4], 14),
    ("2d6!pl1", [6, 1, 4], 10),
    ("2d6!o", [6, 1, 6], 13),
    ("3d6u", [3, 3, 1, 2], 8),
    ("3d3ukh2", [2, 2, 2, 1, 1], 5),
    ("2d6 ! Fire damage", [6, 1], 7),
    ("2d6+1 ! Fire", [6, 1], 8),
    ("2d6 ! kh1", [6, 1, 2], 6),
    ("2d6 ! vs 7", [6, 1, 2], 9),
    ("2d6! Fire", [6, 1, 2], 9),
]


@pytest.mark.parametrize(("text", "faces", "total"), TOTALS)
def test_total(text, faces, total):
    assert rolled(text, faces).totals == [total]


@pytest.mark.parametrize(
    ("text", "faces", "total", "success"),
    [
        ("1d20+5 vs 15", [10], 15, True),
        ("1d20+5 vs 15", [9], 14, False),
        ("1d20+5vs15", [10], 15, True),
        ("1d20+5 VS. DC 15", [9], 14, False),
        ("1d20+5 vs 15 adv", [2, 10], 15, True),
        ("1d20+5 dis vs 15", [2, 10], 7, False),
        ("3d6 under 12", [4, 4, 4], 12, True),
        ("3d6 under 12", [4, 4, 5], 13, False),
        ("3d6 vs 5", [1, 2, 2], 5, True),
        ("2d6>=7", [3, 4], 7, True),
        ("2d6>7", [3, 4], 7, False),
        ("2d6<7", [3, 4], 7, False),
        ("2d6=7", [3, 4], 7, True),
        ("2d6!=7", [3, 4], 7, False),
        ("3d6>=10", [3, 4, 3], 10, True),
        ("3d6+1>=5", [1, 1, 2], 5, True),
        ("1+3d6>=5", [1, 1, 2], 5, True),
        ("(3d6)>=5", [1, 1, 2], 4, False),
        ("1d20>=15", [15], 15, True),
        ("2d20kh1>=15", [15, 2], 15, True),
        ("3d6>=2d6", [1, 1, 1, 2, 2], 3, False),
        ("1d20 vs 1d20+2", [10, 9], 10, False),
        ("3d10>=7 vs 2", [7, 8, 1], 2, True),
    ],
)
def test_a_test_leaves_the_total_alone(text, faces, total, success):
    result = rolled(text, faces)
    assert result.totals == [total]
    assert ("Success" in str(result), "Failure" in str(result)) == (success, not success)


@pytest.mark.parametrize("text", ["2x 2d6kh1", "2 2d6kh1", "2x2d6kh1", "2 X 2d6k", "2d6k; 2d6k;"])
def test_several(text):
    assert rolled(text, [1, 2, 4, 3]).totals == [2, 4]


@pytest.mark.parametrize(
    "comment",
    [
        *("please work", "dex", "deed", "de feu", "kick", "eek!", "d'Artagnan", "2nd try", "min"),
        *("room #3", "<:axe:12> chop", "<a:axe:12>", "<#12>", "<@12> duck"),
        *(
            "disarm",
            "adventure",
            "understand",
            "I attack",
            "u",
            "u ok?",
            "c you",
            "CPR on Bob",
            "p2",
            "(at night)",
            "Überfall",
            "🎲",
            "t",
        ),
    ],
)
def test_a_comment_is_kept_whole(comment):
    assert plain(str(rolled(f"1d20 {comment}", [7]))) == f"1d20 (7) = 7 · “{comment}”"


def test_semicolons_in_comments():
    assert rolled("1d20 hit; 1d8 harm", [7, 3]).totals == [7, 3]
    assert rolled("1d20 # hit; 1d8 # harm", [7, 3]).totals == [7, 3]
    assert "hit; then run kh3" in str(rolled("1d20#hit; then run kh3", [7]))


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("", ["nothing to roll"]),
        ("# just words", ["Dice or a number"]),
        ("1d0", ["sides"]),
        ("4d6r1", ["`ro1`", "`rr1`"]),
        ("4d6 r<3", ["`ro<3`", "`rr<3`"]),
        ("2d6>=6", ["`2d6cs>=6`", "`2d6 vs 6`"]),
        ("2d6<3", ["`2d6cs<3`", "`vs`"]),
        ("5d10>=7+2", ["cs>=7", "vs 7"]),
        ("5d10>7f2", ["`f<=2`", "`f=2`"]),
        ("5d10f1", ["successes"]),
        ("5d10t7t8", ["once"]),
        ("3d6!=5", ["`3d6e5`", "`(3d6)!=5`"]),
        ("3d6!>=10", ["`(3d6!)>=10`"]),
        ("3d6!!!", ["`!!`"]),
        ("1d20dex", ["“dex”", "space"]),
        ("1d20please", ["“please”"]),
        ("1d20+5fire", ["“fire”"]),
        ("4d6kh3x", ["“kh3x”"]),
        ("1d6²", ["not dice notation"]),
        ("1d20 d6", ["`1d20+d6`"]),
        ("8d6 d4", ["`8d6+d4`", "`8d6dl4`"]),
        ("1d20 pl", ["drop all"]),
        ("1d20 2d6", ["`+`", "`;`"]),
        ("1d20 5", ["`+`"]),
        ("1d20 —2", ["not arithmetic"]),
        ("4d6+2 kh3", ["straight after dice"]),
        ("3 d6", ["`3d6`", "`3x d6`"]),
        ("1d6x2", ["`*2`"]),
        ("1d6 x 2", ["`*2`"]),
        ("1d6*1.5", ["whole number"]),
        ("2(1d6)", ["`*`"]),
        ("1d6+", ["after “1d6+”"]),
        ("(1d6", ["never closed"]),
        ("1d6)", ["never opened"]),
        ("1d6[fire", ["`]`"]),
        ("1d20 vs 5 vs 6", ["takes one"]),
        ("(1d20 vs 5)+1", ["outside any parentheses"]),
        ("3d6 adv", ["`4d6kh3`"]),
        ("1d20+1d20 adv", ["one d20"]),
        ("1d20 adv dis", ["both"]),
        ("1d6/0", ["zero"]),
        ("1d1e1", ["never end"]),
        ("1d6!>0", ["never end"]),
        ("1d6rr<7", ["for ever"]),
        ("1d6" + " " * 498, ["500"]),
        ("(" * 21 + "1" + ")" * 21, ["20 levels"]),
        ("31x 1d6", ["30 rolls"]),
        ("0x 1d6", ["30 rolls"]),
        ("1;" * 31, ["30 rolls"]),
        ("10001d6", ["10,000 dice"]),
        ("21 500d100", ["10,000 dice"]),
        ("10000d6!", ["10,000 dice"]),
        ("10000d6ro1", ["10,000 dice"]),
        ("1d1000000!!>1", ["10,000 dice"]),
        ("1d1000001", ["1,000,000 sides"]),
        ("9999999d999999999", ["1,000,000 sides"]),
        ("1d6+1000000000000", ["12 digits"]),
        ("999999999999*999999999999", ["12 digits"]),
        ("10000d6" + "mi2" * 100, ["steps"]),
        ("1d6 adv1 + 4", ["`3d6kh2`"]),
        *(
            (f"4d6 {rule}", ["another bot", "`#`"])
            for rule in ("i", "i1 + 2", "t4 b", "t4f1c", "ra1", "cpr + 5", "fitd", "gb ! ow")
        ),
        ("(1+2)d10>=7", ["`cs>=7`", "`vs`"]),
        ("{1d8,1d6}>4", ["cannot be counted"]),
        ("{4d6}kh3", ["commas"]),
        ("(1,2,3)k2", ["`kh`"]),
        ("{1d8,1d6} d6", ["Sub-rolls"]),
        ("{1d8,1d6", ["`}`"]),
        ("7d6u", ["different face"]),
        ("(1d1+6)d6u", ["different face"]),
        ("3d6u!", ["`u` goes first"]),
        ("5d10ds10", ["t7ds10"]),
        ("1d(1-1)", ["sides"]),
        ("(1d1*99999)d6", ["10,000 dice"]),
        ("floor(1/999999999/999999998)", ["12 digits"]),
    ],
)
def test_a_refusal_says_what_to_do(text, advice):
    with pytest.raises(DiceError) as refusal:
        roll(text, SeededDice(1))
    assert all(words in str(refusal.value) for words in advice), refusal.value


@pytest.mark.parametrize(
    ("text", "totals"),
    [
        ("1d1" + " " * 497, [1]),
        ("(" * 20 + "1" + ")" * 20, [1]),
        ("30x 1d1", [1] * 30),
        ("10000d1", [10_000]),
        ("999999999999", [999_999_999_999]),
        ("1" + "+1" * 249, [250]),
        ("-" * 499 + "1", [-1]),
        ("1000d1kh999", [999]),
        ("10000d1" + "d1" * 240, [9_760]),
    ],
)
def test_the_limits_themselves_are_allowed(text, totals):
    assert roll(text).totals == totals
