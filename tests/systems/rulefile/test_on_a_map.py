"""Speed and range. In 5e a square is 5 ft, and a walk of 30 ft is six of them."""

import pytest

from bot.engine.simulation import simulate
from bot.errors import Refusal
from bot.systems.rulefile.edits.own_actions import OwnAction
from bot.systems.rulefile.moves.using import Use
from tests.kit.properties import check_properties
from tests.kit.random_fights import check_random_fight
from tests.systems.rulefile.autoplay import GAMES, Player, fight, variant

FIFTH = GAMES["5e"]
SWORD, OGRE = "str=16 actions=longsword", "hp=40 ac=10"


def mapped(kira=SWORD, there="H1", *, game=FIFTH, ogre=OGRE, blocked="", hidden=False, **imps):
    table = fight(game, kira, ogre, hidden=hidden, **dict.fromkeys(imps, OGRE))
    table.lay_map("30x8", blocked, Kira="A1", Ogre=there, **imps)
    return table


def hp(table, name):
    return table.sheet(name).values()["hp"]


def test_speed_is_spent_over_the_turn():
    table = mapped(there="Z8")
    table.move("Kira", "E5")
    with pytest.raises(Refusal, match=r"is 15 ft, and .*Kira.* has 10 ft left"):
        table.move("Kira", "H5")
    table.move("Kira", "G5")
    assert table.square("Kira") == "G5" and table.awaited() == [("Kira", "turn")]


def test_a_diagonal_may_cost_two():
    table = mapped(there="Z8", game=variant(FIFTH, 'unit = "ft"', 'unit = "ft", diagonal = 2'))
    with pytest.raises(Refusal, match="is 40 ft"):
        table.move("Kira", "E5")


def test_a_sword_is_refused_from_afar_and_one_button_closes_in():
    table = mapped()
    with pytest.raises(Refusal, match=r"is 35 ft from .*, and that reaches 5 ft"):
        table.act("Kira", Use(action="longsword", target="Ogre"))
    table.press("Kira", "Close in and attack Ogre", dice=[15, 4])
    assert table.square("Kira") == "G1" and hp(table, "Ogre") == 40 - (4 + 3)


def test_closing_in_dashes_and_strikes_next_turn_unasked():
    table = mapped(there="P1")
    table.press("Kira", "Close in and attack Ogre")
    assert table.square("Kira") == "M1"
    table.press("Ogre", "Pass", dice=[15, 4])
    assert table.square("Kira") == "O1" and hp(table, "Ogre") == 33


def test_a_dash_leaves_the_turn_open_and_needs_a_map():
    table = mapped(there="Z8")
    table.act("Kira", Use(action="dash"))
    table.move("Kira", "M1")
    assert table.awaited() == [("Kira", "turn")]
    with pytest.raises(Refusal, match="would do nothing"):
        fight(FIFTH).act("Kira", Use(action="dash"))


@pytest.mark.parametrize(("there", "hits"), [("Q1", True), ("R1", False)])
def test_a_shortbow_reaches_sixteen_squares(there, hits):
    table = mapped("actions=shortbow", there)
    assert ("Shortbow: Ogre" in table.buttons("Kira")) is hits


def test_a_wall_stops_an_arrow():
    with pytest.raises(Refusal, match="behind a blocked square"):
        mapped("actions=shortbow", blocked="D1").act("Kira", Use(action="shortbow", target="Ogre"))


def test_conditions_take_movement():
    table = mapped(there="Z8")
    table.set("Kira", "conditions", "prone")
    table.act("Kira", Use(action="stand_up"))
    with pytest.raises(Refusal, match="has 15 ft left"):
        table.move("Kira", "E1")
    table.set("Kira", "conditions", "grappled")
    with pytest.raises(Refusal, match="no movement left"):
        table.move("Kira", "B1")


def test_an_area_takes_the_largest_group():
    table = mapped("slots3=1 actions=fireball", "K1", Imp="P1", Imp2="T1")
    table.act("Kira", Use(action="fireball"), dice=[1, *[2] * 8, 1])
    assert [hp(table, name) for name in ("Ogre", "Imp", "Imp2")] == [40, 24, 24]


@pytest.mark.parametrize("typed", ["20", "20 ft.", "20/60", "20 / 60 ft"])
def test_a_sheets_own_range_is_read_as_books_print_it(typed):
    table = mapped(there="F1")
    table.edit("Kira", OwnAction(name="Dart", attack="ranged+4", damage="1d4", range=typed))
    with pytest.raises(Refusal, match="that reaches 20 ft"):
        table.act("Kira", Use(action="dart", target="Ogre"))


@pytest.mark.parametrize(("square", "dice", "left"), [("B2", [15, 4], 33), ("C3", [], 40)])
def test_a_spare_attack_goes_only_to_a_foe_within_reach(square, dice, left):
    table = mapped(f"{SWORD} attacks=2", "B1", ogre="hp=1 ac=10", Imp=square)
    table.act("Kira", Use(action="longsword", target="Ogre"), dice=[15, 4, *dice])
    assert hp(table, "Imp") == left


def test_a_hidden_npc_shoots_when_its_better_weapon_cannot_get_there():
    table = mapped(there="P1", ogre="hp=9 str=18 actions=greataxe,shortbow", hidden=True)
    table.press("Kira", "Pass")
    table.press("Ogre", "Attack Kira", dice=[19, 3])
    assert table.square("Ogre") == "P1" and hp(table, "Kira") == 8 - 3


def test_a_game_with_no_speed_moves_freely():
    table = mapped("", game=GAMES["pbta"], ogre="")
    table.move("Kira", "AD8")
    assert table.square("Kira") == "AD8"


def test_tactics_find_each_other_round_a_wall():
    table = mapped(ogre="hp=9 actions=mace", there="Z1", blocked="M1-M7")
    assert all(each.winner for each in simulate(FIFTH, table.fight.model_dump_json(), range(5)))


@pytest.mark.parametrize("seed", [1, 2])
def test_the_engines_properties_hold(seed):
    check_properties(Player(FIFTH), seed, steps=25, mapped=True)
    assert check_random_fight(Player(FIFTH), seed, steps=40, mapped=True).history


@pytest.mark.parametrize("unseen_at", [(1, 0), (28, 7)])
def test_the_buttons_of_an_unseen_npc_do_not_tell_who_is_nearer(unseen_at):
    table = fight(FIFTH, SWORD, OGRE, hidden=True, Bram=SWORD)
    table.lay_map("30x8", Kira="A1", Bram="AD8")
    ogre = table.fight.find("Ogre")
    ogre.token.at = unseen_at
    assert not ogre.token.seen
    assert [each.label for each in FIFTH.moves(table.fight, ogre)][:2] == [
        "Attack Kira",
        "Attack Bram",
    ]
