import pytest

from bot.dice import odds, roll
from bot.dice.names import Names


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("d20+5 with advantage", "`1d20+5 adv`"),
        ("d20 stealth dis", "`1d20+5 dis`"),
        ("1d100 adv under 60", "write `dis`"),
        ("1d100 dis <= 60", "write `adv`"),
        ("+d20+5", "`d20 adv`"),
        ("-d20", "`d20 dis`"),
        ("-d%", "`d% adv`"),
        ("1d20 fire + 5", "“+ 5” is in the comment"),
        ("1d20 # then 2d6", "“2d6” is in the comment"),
        ("1d10 wit", "only a comment"),
        ("2d6 ! Fire damage", "`2d6!`"),
        ("3d6 e6", "`!o`"),
        ("3d6e5", "`!>=5`"),
        ("1d6!2", "on 2 alone"),
        ("5d20cs>=16", "counts dice"),
        ("4d10cs>7+2", "counts dice"),
        ("4d4kh2!", "`!kh2`"),
        ("2d6rr1rr2", "`ro<3`"),
        ("4d6k>3", "keeps the highest"),
        ("4d6cs>=4f=6", "counts 0"),
        ("d66", "`dd66`"),
        ("5d10>=7", "Counted dice"),
        ("1d6/2*2", "`floor("),
        ("1d6/2-2", "`floor("),
    ],
)
def test_a_note_reaches_every_form_of_the_result(text, advice):
    result = roll(text)
    assert all(advice in shown for shown in (str(result), result.brief(), str(odds(text))))


@pytest.mark.parametrize(
    "text",
    [
        *("1d20+5 adv", "2d20kh1 with advantage", "1d20+d4", "-1d20", "1d20 vs 9 adv", "3d6!"),
        *("1d20 disarm", "1d20 goblin-2", "1d20 2nd try", "1d20 <@12>", "4d6!kh3", "5d10cs>=7"),
        *("3d6/2", "3d6*3/2+1", "floor(1d6/2*2)", "4d6dh1dl1", "dd66", "1d20 dfend", "1d6ie6"),
    ],
)
def test_plain_rolls_have_none(text):
    assert roll(text).notes == []


@pytest.mark.parametrize("text", ["table", "1+table", "3x table", "table; table", "30x 50d66"])
def test_a_note_is_said_once(text):
    assert roll(text, names=Names(macros={"table": "d66"})).text(400).count("`dd66`") == 1
