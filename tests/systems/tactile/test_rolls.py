from fractions import Fraction
from itertools import permutations

import pytest

from bot.dice.outcomes import chance_of
from bot.engine import Pass, Scene, flow
from bot.errors import Refusal
from bot.systems.tactile import SYSTEM
from bot.systems.tactile.calls import Withdraw
from bot.systems.tactile.cards import Draw
from bot.systems.tactile.odds import Odds
from bot.systems.tactile.rolls import Roll
from bot.systems.tactile.sessions import Session, SetChits
from bot.systems.tactile.terms import Difficulty, Terms
from tests.systems.tactile.scenes import REFEREE_NEXT, ask, chits, give_turn, scene, threaten


def played_chance(roll):
    fight = scene("Kira", aside=True).fight

    def succeeds(dice):
        played = Scene(SYSTEM, fight, dice)
        flow.act(played, roll, played.fight.seats[0])
        return any(event.kind == "success" for event in played.events)

    return chance_of(succeeds)


@pytest.mark.parametrize(
    ("dice", "difficulty", "needed", "tokens", "expected"),
    [
        (3, "hard", 2, 0, "7/27"),
        (3, "hard", 2, 1, "5/9"),
        (2, "easy", 1, 0, "8/9"),
        (2, "medium", 1, 0, "3/4"),
        (2, "hard", 1, 0, "5/9"),
        (2, "very hard", 1, 0, "11/36"),
        (3, "very hard", 3, 2, "1/6"),
        (2, "very hard", 1, 2, "1"),
    ],
)
def test_exact_chances(dice, difficulty, needed, tokens, expected):
    terms = {"dice": dice, "difficulty": difficulty, "needed": needed}
    assert played_chance(Roll(**terms, tokens=tokens)) == Fraction(expected)
    assert Terms(**terms).chance(tokens) == Fraction(expected)


@pytest.mark.parametrize("difficulty", Difficulty)
@pytest.mark.parametrize(("needed", "tokens", "spoiled"), [(1, 0, 1), (2, 1, 1), (3, 0, 2)])
def test_the_formula_agrees_with_counting_every_throw(difficulty, needed, tokens, spoiled):
    terms = Terms(dice=4, difficulty=difficulty, needed=needed)
    counted = chance_of(lambda dice: terms.hits(terms.throw(dice, tokens)) - spoiled >= needed)
    assert terms.chance(tokens, spoiled) == counted


def test_a_request_shows_its_chance_and_a_roll_its_working():
    table = scene("Kira")
    threaten(table, "Kira", 3, "hard", needed=2)
    assert "Chance 25.9% · 55.6% with 1 token · 100% with 2 tokens" in table.text
    assert table.buttons("Kira") == ["Roll", "Spend 1", "Spend 2", "No defence", "Spend 3"]
    table.press("Kira", "Spend 1", dice=[2, 5])
    roll = table.facts("roll")
    assert (roll["seat"], roll["faces"], roll["spent"], roll["hits"]) == ("Kira", [2, 5], 1, 2)
    assert table.text.splitlines() == [
        "🛡️ Kira defends: 3d6, hard, needing 2 x 5+",
        "⚁ ⚄ 🪙 → 2, 5, 6 (token) · 2 hits, 2 needed",
        "Tokens 2/3 🪙🪙",
        "✅ Success: Kira's defence succeeds.",
    ]


def test_four_defenders_answer_in_every_order_and_the_scene_moves_on_once():
    answers = {
        "Ash": ("Roll", [1, 5]),
        "Bo": ("Roll", [2, 3]),
        "Cy": ("Spend 1", [1]),
        "Di": ("No defence", []),
    }
    for order in permutations(answers):
        table = scene(*answers)
        threaten(table, "all", 2)
        first_asked = {prompt.seat: prompt.id for prompt in table.fight.awaited()}
        for answered, name in enumerate(order):
            assert sorted(table.awaited()) == [(n, "threatened") for n in sorted(order[answered:])]
            assert all(first_asked[prompt.seat] == prompt.id for prompt in table.fight.awaited())
            table.press(name, *answers[name])
        assert table.awaited() == REFEREE_NEXT
        assert chits(table) == [3, 2, 3, 2]
        assert [seat.sheet.tokens for seat in table.fight.seats] == [3, 3, 2, 3]


def test_only_a_failed_defence_with_no_other_cost_takes_a_chit():
    table = scene("Kira")
    ask(table, "Kira")
    table.press("Kira", "Roll", dice=[3])
    assert table.facts("failure") == {"seat": "Kira", "defence": False}
    threaten(table, "Kira", cost="her *good* name")
    table.press("Kira", "Roll", dice=[3])
    assert "The cost: her *good* name" in table.text
    assert chits(table) == [3]


def test_a_pool_too_small_cannot_succeed_and_takes_no_token():
    table = scene("Kira")
    give_turn(table, "Kira")
    with pytest.raises(Refusal, match="cannot succeed"):
        table.act("Kira", Roll(dice=1, difficulty="easy", needed=2, tokens=1))
    with pytest.raises(Refusal, match="cannot succeed"):
        ask(table, "Kira", 1, needed=2)
    threaten(table, "Kira", 1, needed=2)
    assert table.facts("declined")["defence"] and "roll" not in table.kinds
    assert "1 die cannot succeed" in table.text
    assert (table.sheet("Kira").tokens, chits(table)) == (3, [2])
    assert table.awaited() == [("Kira", "turn")]


@pytest.mark.parametrize(
    ("roll", "reason"),
    [
        (Roll(tokens=3), "never adds one"),
        (Roll(tokens=4), "Tokens 3/3"),
        (Roll(dice=9), "set at 2d6, medium"),
        (Roll(difficulty="easy"), "set at 2d6, medium"),
        (Roll(target="Ogre"), "no attack"),
    ],
)
def test_an_answer_keeps_to_the_referees_terms(roll, reason):
    table = scene("Kira", ogre=2)
    threaten(table, "Kira", 2)
    with pytest.raises(Refusal, match=reason):
        table.act("Kira", roll)
    table.act("Kira", Roll(dice=2, difficulty="medium"), dice=[4, 1])
    assert table.awaited() == REFEREE_NEXT


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: Roll(tokens=-1), "`tokens` must be a whole number from 0 to 20"),
        (lambda: Roll(dice=21), "`dice` must be a whole number from 0 to 20"),
        (lambda: Odds(needed=0), "`needed` must be a whole number from 1 to 20"),
        (lambda: Draw(character="Kira", cards=11), "`cards` must be a whole number from 1 to 10"),
        (lambda: Session(chits=0), "`chits` must be a whole number from 1 to 99"),
    ],
)
def test_a_number_out_of_range_is_refused(make, reason):
    with pytest.raises(Refusal, match=reason):
        make()


def test_a_roll_made_wholly_of_tokens_still_has_faces():
    table = scene("Kira")
    threaten(table, "Kira", 2)
    table.press("Kira", "Spend 2")
    roll = table.facts("roll")
    assert (roll["faces"], roll["spent"], roll["hits"], roll["tokens"]) == ([], 2, 2, [1, 3])


def test_the_referee_says_who_acts():
    table = scene("Kira", "Bo", "Cy")
    roll = Roll(dice=1, difficulty="easy")
    with pytest.raises(Refusal, match="referee says who acts"):
        table.act("Kira", roll)
    table.press(None, "Cy")
    give_turn(table, "Kira", "Bo")
    assert table.facts("turn") == {"seats": "Kira, Bo", "replaced": "Cy"}
    table.act("Bo", roll, dice=[3])
    for name in ("Bo", "Cy"):
        with pytest.raises(Refusal, match="referee says who acts"):
            table.act(name, roll)
    table.act("Kira", Pass())
    assert table.awaited() == REFEREE_NEXT


def test_a_threat_puts_a_turn_off_and_an_action_request_is_the_turn():
    table = scene("Kira")
    give_turn(table, "Kira")
    threaten(table, "Kira")
    assert table.awaited() == [("Kira", "threatened")]
    table.press("Kira", "Roll", dice=[6])
    assert table.awaited() == [("Kira", "turn")]
    ask(table, "Kira")
    table.press("Kira", "Decline")
    assert table.awaited() == REFEREE_NEXT


def test_requests_are_answered_oldest_first_and_can_be_withdrawn():
    table = scene("Kira")
    threaten(table, "Kira, kira")
    ask(table, "Kira")
    table.time_out(dice=[1])
    assert (table.sheet("Kira").tokens, chits(table)) == (3, [2])
    assert table.awaited() == [("Kira", "asked")]
    table.act(None, Withdraw(characters="all"))
    assert table.awaited() == REFEREE_NEXT


def test_attacks_take_an_npcs_chits_and_give_a_player_a_defence():
    table = scene("Kira", "Bo", ogre=2)
    give_turn(table, "Kira")
    table.act("Kira", Roll(dice=2, difficulty="hard", target="ogre"), dice=[5, 6])
    assert chits(table) == [3, 3, 1]
    give_turn(table, "Kira")
    table.press("Kira", "Again: 2d6, 5+ at Ogre", dice=[1, 5])
    assert table.facts("died") == {"seat": "Ogre"} and table.fight.decided
    ask(table, "Kira", 2, "hard", target="Bo")
    table.press("Kira", "Roll", dice=[5, 1])
    assert table.awaited() == [("Bo", "threatened"), (None, "finish")]
    table.press("Bo", "Roll", dice=[4, 4])
    assert chits(table) == [3, 2, 0]


def test_an_npc_never_rolls_and_acts_through_the_referees_threat():
    table = scene("Kira", ogre=2)
    give_turn(table, "Ogre")
    with pytest.raises(Refusal, match="NPCs never roll"):
        table.act("Ogre", Roll(dice=1, difficulty="easy"))
    with pytest.raises(Refusal, match="NPCs never roll"):
        threaten(table, "Ogre")
    threaten(table, "all", 2, "hard")
    assert table.facts("called")["against"] == "Ogre"
    table.press("Kira", "Roll", dice=[6, 6])
    table.press(None, "Threaten again: 2d6, 5+")
    assert table.awaited() == [("Kira", "threatened")]


def test_a_hidden_npcs_chits_stay_hidden():
    def story(count):
        table = scene("Kira", ogre=count, hidden=True)
        give_turn(table, "Kira")
        table.act("Kira", Roll(dice=1, difficulty="easy", target="Ogre"), dice=[3])
        assert f"Chits {count - 1}/{count}" in table.gm_text
        assert [event.secret for event in table.events if event.secret] == [{"chits": [2]}]
        table.act(None, SetChits(characters="Ogre", amount="+2"))
        table.events = table.history
        return (
            table.text,
            table.fight.prompts,
            SYSTEM.standing(table.fight, table.fight.seats[1]).notes,
        )

    assert story(2) == story(17)


def test_standing_orders_defend_and_keep_a_reserve():
    table = scene("Kira")
    table.order("Kira", "threatened", "spend 1, roll", keep=2)
    threaten(table, "Kira", 2, dice=[1])
    threaten(table, "Kira", 2, dice=[1, 1])
    assert (table.sheet("Kira").tokens, chits(table)) == (2, [2])
    assert table.awaited() == REFEREE_NEXT


def test_the_referees_order_hands_out_turns_until_a_round_of_passes():
    table = scene("Kira", "Bo", ogre=3)
    table.order(None, "next", "all")
    table.act("Kira", Roll(dice=1, difficulty="easy"), dice=[1])
    table.act("Bo", Pass())
    assert table.awaited() == [("Kira", "turn"), ("Bo", "turn")]
    table.time_out()
    assert table.awaited() == REFEREE_NEXT


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("roll 3 hard", (3, "hard", 1, 0, None)),
        ("3d6 Very Hard at og", (3, "very hard", 1, 0, 2)),
        ("attack ogre 2 with 2d6 easy", (2, "easy", 1, 0, 2)),
        ("attack ogre 2 4 dice medium, needing 2, with 1 token", (4, "medium", 2, 1, 2)),
        ("attack Ogre with 3 hard with 1", (3, "hard", 1, 1, 2)),
        ("roll dice:3 difficulty:hard needed:2 tokens:1 target:Ogre", (3, "hard", 2, 1, 2)),
    ],
)
def test_typed_moves(text, expected):
    table = scene("Kira", "Ogre 2")
    move = SYSTEM.read_move(table.fight, table.fight.seats[0], text)
    assert (move.dice, move.difficulty, move.needed, move.tokens, move.target) == expected


def test_a_queued_move_is_played_when_the_turn_comes():
    table = scene("Kira", ogre=2)
    with pytest.raises(Refusal, match="Write a move like"):
        table.queue("Kira", "smite it")
    table.queue("Kira", "attack ogre with 2d6 hard")
    give_turn(table, "Kira", dice=[5, 1])
    assert chits(table) == [3, 1] and table.awaited() == REFEREE_NEXT


def test_odds_read_the_open_request_and_allow_for_the_referee():
    table = scene("Kira", mode="hard", pool=1)
    with pytest.raises(Refusal, match="Give both"):
        table.ask("Kira", Odds())
    threaten(table, "Kira", 2)
    assert table.ask("Kira", Odds()).splitlines()[1:3] == [
        "No token: 75% (3/4); too good to spoil 25%",
        "1 token: 100%; too good to spoil 0%",
    ]
