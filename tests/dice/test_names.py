from fractions import Fraction

import pytest

from bot.dice import DiceError, check_macro, needs_names, odds, odds_within_limits, roll
from bot.dice.names import Check, CheckResult, Names, PlainPool
from bot.dice.source import ScriptedDice
from bot.errors import Refusal

VALUES = {
    **{"Power": 3, "dex": 2, "Defense": 12, "fire": 4, "kick": 5, "Ärger": -1, "力": 7},
    **{"Spell Attack": 6, "Spell Save": 14, "Two-Handed": 8, "Agi": 9, "Agility": 9, "dfoo": 1},
}
MACROS = {
    "sword": "1d20+Power vs 15 # swing",
    "full attack": "sword; 1d8+Power",
    "bless": "1d4",
    "axe": "1d12+2",
    "xbow": "1d10",
    "lucky": "1d20 adv",
    "stats": "2x 1d6",
    "kick": "1d4+kick",
    "dodge": "3d6 vs Agi",
    "ping": "1+pong",
    "pong": "1+ping",
}


def roll_under_agility(pool, words):
    if not words.startswith("Agi"):
        return None
    if pool is None:
        raise Refusal("Roll plain dice.")

    def play(source):
        total = sum(source.roll(pool.sides) for _ in range(pool.count)) + pool.modifier
        return CheckResult(total, total <= 9, f"rolled {total} under 9")

    return Check("Agility check", play, words.partition(" ")[2])


NAMES = Names(VALUES, MACROS, roll_under_agility)


def rolled(text, *faces):
    return roll(text, ScriptedDice(faces), NAMES)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *VALUES.items(),
        *{"POWER": 3, "pow": 3, "arger": -1, "spellattack": 6, "spell_save": 14}.items(),
        *{"spell att": 6, "ag": 9, "Ｐｏｗｅｒ": 3, "Power-dex": 1, "(Spell Attack)*2": 12}.items(),
    ],
)
def test_sheet_values(name, value):
    result = rolled(f"1d20+{name} with feeling", 10)
    assert (result.totals, result.used_names) == ([10 + value], True)
    assert str(result).endswith("· “with feeling”")


def test_a_value_is_shown_by_its_name():
    assert str(rolled("1d20+pow", 10)) == "1d20 (10) + Power (3) = **13**"


@pytest.mark.parametrize(
    ("text", "faces", "totals"),
    [
        ("sword", [12], [15]),
        ("SWO+2", [12], [17]),
        ("sword adv", [2, 12], [15]),
        ("full attack", [12, 5], [15, 8]),
        ("full attack+1 dis", [12, 2, 5], [6, 8]),
        ("2x full attack", [12, 5, 1, 1], [15, 8, 4, 4]),
        ("2 xbow", [3, 4], [3, 4]),
        ("2x stats", [1, 2, 3, 4], [1, 2, 3, 4]),
        ("axe*2", [5], [14]),
        ("20-axe", [5], [13]),
        ("1d20+bless; axe", [10, 3, 5], [13, 7]),
        ("1+lucky", [4, 9], [10]),
        ("kick", [2], [7]),
    ],
)
def test_macros(text, faces, totals):
    assert rolled(text, *faces).totals == totals


def test_a_macro_keeps_its_test_unless_given_another():
    assert "Success" in str(rolled("sword", 12))
    assert "Failure" in str(rolled("sword vs 16", 12))


def test_only_sheets_count_as_used_names():
    assert [rolled(text).used_names for text in ("axe", "sword", "dodge", "1d6 Power")] == [
        *(False, True, True, False)
    ]


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("1d20+Pwer", r"Did you mean \*\*Power"),
        ("1d20+spell", "Spell Attack.* or .*Spell Save"),
        ("1d20 vs nobody", "no sheet value or macro"),
        ("ping", r"ping.* → .*pong.* → .*ping"),
        ("1+sword", "start of the roll"),
        ("1+stats", "start of the roll"),
        ("16x stats", "30 rolls"),
        ("lucky dis", "both"),
        ("3d6 vs Agi adv", "“adv” does not apply"),
        ("3d6 vs Agi +2", "“.2” does not apply"),
    ],
)
def test_refusals(text, advice):
    with pytest.raises(DiceError, match=advice):
        rolled(text)


@pytest.mark.parametrize("text", ["1d20+Power", "Power+1d20", "(prowl)d6", "3d6 vs Agi"])
def test_without_names_a_character_is_needed(text):
    with pytest.raises(DiceError, match="needs a character"):
        roll(text)


@pytest.mark.parametrize("macros", [{}, MACROS])
@pytest.mark.parametrize("text", ["sw8", "cpr + 5", "3 ex5", "1d6+sqrt(4)", "(Hit) 1d20", "nr 3d6"])
def test_unknown_notation_asks_for_no_character(text, macros):
    with pytest.raises(DiceError, match="1d20") as refusal:
        roll(text, names=Names(macros=macros))
    assert "character" not in str(refusal.value)


@pytest.mark.parametrize(
    "name", ["max hp", "round", "minimum", "max", "if", "floor bonus", "dd66", "Sword, long"]
)
def test_a_name_may_begin_like_notation(name):
    text = f"{name}+max({name}, 1)+({name})d1"
    assert roll(text, names=Names({name: 2})).totals == [6]
    assert roll(text, names=Names(macros={name: "2"})).totals == [6]


@pytest.mark.parametrize("text", ["1d(size-1)!", "(10/(x-1))d6", "max(a, b)", "{a,b}kh1"])
def test_a_macro_is_not_refused_for_values_that_are_not_known_yet(text):
    check_macro("strike", text, {})
    assert roll("strike", names=Names({"size": 7, "x": 3, "a": 1, "b": 2}, {"strike": text})).totals


def test_one_budget_bounds_expansion():
    doubling = {f"m{n}": f"m{n + 1}+m{n + 1}" for n in range(18)} | {"m18": "1"}
    with pytest.raises(DiceError, match="5,000 characters"):
        roll("m0", names=Names(macros=doubling))
    chain = {f"m{n}": f"m{n + 1}" for n in range(200)}
    with pytest.raises(DiceError, match="20 levels"):
        roll("m0", names=Names(macros=chain))


@pytest.mark.parametrize(
    ("text", "pool", "words"),
    [
        ("3d6 vs Agi", PlainPool(3, 6), "Agi"),
        ("2+3d6-Power vs Agi +2 Leap; 1d4", PlainPool(3, 6, -1), "Agi +2 Leap"),
        ("dodge+1", PlainPool(3, 6, 1), "Agi"),
        ("4d6kh3 vs Agi # note", None, "Agi"),
        ("2-3d6 vs Agi", None, "Agi"),
        ("4dF vs Agi", None, "Agi"),
    ],
)
def test_what_the_game_is_asked(text, pool, words):
    asked = []

    def check(*question):
        asked.append(question)
        return Check("", lambda source: CheckResult(0, True, "done"))

    roll(text, names=Names(VALUES, MACROS, check))
    assert asked == [(pool, words)]


def test_a_check_repeats_and_shows_the_games_working():
    result = rolled("2x 3d6 vs Agi leap", 1, 2, 3, 4, 5, 6)
    assert result.totals == [6, 15]
    assert str(result) == "2 rolls · “leap”\nrolled 6 under 9\nrolled 15 under 9"


def test_words_that_the_game_leaves_are_a_value():
    assert str(rolled("1d20 vs Def+1 adv parry", 2, 13)).endswith(
        "**13** vs Defense (12) + 1 = 13 · ✅ **Success** · “parry”"
    )


def test_advantage_is_not_lost_in_a_check():
    anything = Check("Luck", lambda source: CheckResult(0, True, "done"))
    with pytest.raises(DiceError, match="“dis” does not apply"):
        roll("1d20 dis vs Luck", names=Names(check=lambda *_: anything))


def test_a_game_may_refuse():
    with pytest.raises(Refusal, match="Roll plain dice"):
        rolled("4d6kh3 vs Agi")


def test_a_check_spends_from_the_budget():
    def greedy(source):
        return CheckResult(sum(source.roll(6) for _ in range(400)), True, "many")

    with pytest.raises(DiceError, match="10,000 dice"):
        roll("30x 1d6 vs x", names=Names(check=lambda *_: Check("", greedy)))


@pytest.mark.parametrize("function", [odds, odds_within_limits])
def test_odds_with_names(function):
    assert function("dodge", NAMES).chance == Fraction(81, 216)
    assert function("sword", NAMES).chance == Fraction(9, 20)
    assert function("200d6+Power; dodge", NAMES).mean == 703
    with pytest.raises(DiceError, match="too large"):
        function("20d6 vs Agi", NAMES)


@pytest.mark.parametrize("text", ["sword", "1d20+dex", "3d6 vs Agi", "1d6; 2x axe", "1d6<Power"])
def test_needs_names(text):
    assert needs_names(text)


@pytest.mark.parametrize("text", ["1d20 dex", "1d20 vs 15", "1d6[Power] adv", "", "((", "x" * 999])
def test_needs_no_names(text):
    assert not needs_names(text)


@pytest.mark.parametrize(
    "name", ["d20", "2d6", "5", "3x", "dF", "d6 fire", "kh3", "adv", "vs", "a+b", "a;b", "#a", "-a"]
)
def test_a_macro_is_not_named_like_notation(name):
    with pytest.raises(DiceError, match="reads as dice notation"):
        check_macro(name, "1d6", {})


@pytest.mark.parametrize(
    "name", ["dex", "d", "deed", "Two-Handed", "Kira's bow", "épée", "🔥", "attack 2", "dis arm"]
)
def test_a_macro_that_is_saved_can_be_rolled(name):
    check_macro(name, "7d1", {})
    assert roll(f"{name}+{name}", names=Names(macros={name: "7d1"})).totals == [14]


@pytest.mark.parametrize(
    "text", ["1d20+str", "(1d20+Spell Attack)*2 adv", "3d6 vs Agi", "axe; axe"]
)
def test_unknown_values_may_be_saved(text):
    check_macro("strike", text, MACROS)
    with pytest.raises(DiceError):
        check_macro("strike", f"({text}", MACROS)


def test_a_cycle_is_refused_when_saved():
    with pytest.raises(DiceError, match="uses itself"):
        check_macro("loop", "1d6+LOOP", {})
    with pytest.raises(DiceError, match=r"B.* → .*a.* → .*B"):
        check_macro("B", "a+1", {"a": "b+1", "b": "1d6"})


@pytest.mark.parametrize(
    ("name", "text", "faces", "total"),
    [("Agi", "3d6 vs Agi", [1, 2, 3], 6), ("Power", "1d20+Power", [10], 13)],
)
def test_a_macro_may_be_named_after_the_value_it_uses(name, text, faces, total):
    check_macro(name, text, {}, ["Power"])
    names = Names(VALUES, {name: text}, roll_under_agility)
    assert roll(name, ScriptedDice(faces), names).totals == [total]


@pytest.mark.parametrize(
    ("text", "total"), [("1+spell-attack", 7), ("Spell-Attack-dex", 4), ("spell-save-1d1", 13)]
)
def test_a_hyphen_may_stand_for_the_space_in_a_name(text, total):
    assert list(roll(text, names=Names(VALUES)).totals) == [total]


def test_a_hyphen_after_a_whole_name_subtracts():
    names = Names({"hp": 9, "max": 2, "hp max": 20})
    assert list(roll("hp-max", names=names).totals) == [7]


@pytest.mark.parametrize("comment", ["b-team", "I-beam", "I, Claudius", "i run", "round 2", "u"])
def test_words_that_only_begin_like_an_operator_are_a_comment(comment):
    assert list(roll(f"2d6 {comment}", ScriptedDice([3, 4])).totals) == [7]
