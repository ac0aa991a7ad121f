"""Initiative, conditions and their durations, and dying."""

import pytest

from bot.engine import Pass
from bot.engine.actions import Finish
from bot.errors import Refusal
from bot.systems.rulefile.moves.affecting import Affect, GmAffect
from bot.systems.rulefile.moves.rolling import Roll
from bot.systems.rulefile.moves.using import Use
from tests.kit.rules_table import RulesTable
from tests.systems.rulefile.autoplay import GAMES, SAMPLER, fight, sheet, variant

FIFTH = GAMES["5e"]
GAME = variant(SAMPLER, ", each_round = true", "")


def up(table):
    return [name for name, _ in table.awaited()]


def pass_turn(table, dice=None):
    table.act(up(table)[0], Pass(), dice)


def lobby(game):
    table = RulesTable(game)
    table.join("Kira", sheet(game, "wit=2"))
    for name in ("Imp", "Imp 2"):
        table.join(name, sheet(game), npc=True)
        table.fight.seats[-1].copy_of = 7
    return table


def order(table):
    return [seat.name for seat in table.system.lineup(table.fight)]


def test_initiative_by_seat_each_round():
    table = lobby(SAMPLER)
    table.begin([1, 2, 4])
    assert order(table) == ["Imp 2", "Kira", "Imp"]
    pass_turn(table), pass_turn(table), pass_turn(table, [1, 6, 2])
    assert order(table) == ["Imp", "Kira", "Imp 2"] and up(table) == ["Imp"]


def test_a_group_rolls_once_and_afresh_although_one_of_it_has_fallen():
    table = lobby(variant(SAMPLER, "each_round", 'by = "group", each_round'))
    table.begin([1, 4])
    assert order(table) == ["Imp", "Imp 2", "Kira"]
    table.set("Imp", "life", 0)
    pass_turn(table), pass_turn(table, [1, 1])
    assert up(table) == ["Kira"]


def test_a_side_rolls_once_and_acts_together():
    table = lobby(variant(SAMPLER, "each_round", 'by = "side", each_round'))
    table.begin([1, 4])
    assert up(table) == ["Imp", "Imp 2"]
    pass_turn(table), pass_turn(table), pass_turn(table, [3, 4])
    assert up(table) == ["Kira"]


# Kira marks someone on her turn. Turns go Kira, Ogre, Bram; how many end before the mark does?
@pytest.mark.parametrize(
    ("target", "lasts", "turns"),
    [
        ("Bram", {"rounds": 1}, 3),
        ("Bram", {"rounds": 2}, 6),
        ("Ogre", {"turns": 2}, 5),
        ("Kira", {"turns": 1}, 4),
        ("Bram", {"until": "start of their turn"}, 2),
        ("Ogre", {"until": "end of their turn"}, 2),
        ("Ogre", {"until": "start of my turn"}, 3),
        ("Ogre", {"until": "end of my turn"}, 4),
        ("Ogre", {"until": "start of my turn", "turns": 2}, 6),
    ],
)
def test_durations(target, lasts, turns):
    table = fight(GAME, Bram="")
    table.act("Kira", Affect(name="marked", target=target, **lasts))
    for _ in range(turns):
        assert table.sheet(target).conditions() == ["marked"]
        pass_turn(table)
    assert not table.sheet(target).conditions()


@pytest.mark.parametrize("leaves", [False, True])
def test_a_duration_counted_by_someone_who_is_gone_ends_with_the_round(leaves):
    table = fight(GAME, Imp="", Bram="")
    pass_turn(table)
    table.act("Ogre", Affect(name="marked", target="Kira", until="start of my turn"))
    table.leave("Ogre") if leaves else table.set("Ogre", "life", 0)
    pass_turn(table)
    assert table.sheet("Kira").conditions() == ["marked"]
    pass_turn(table)
    assert not table.sheet("Kira").conditions()


def test_a_condition_changes_values_and_what_rests_on_them():
    table = fight(GAME, "actions=grow")
    table.act("Kira", Use(action="grow"))
    assert str(table.sheet("Kira").pool("life")) == "Life 20/24"
    table.act("Kira", Use(action="swing"), [2, 1])
    assert table.sheet("Ogre").live()["life"] == 19 and up(table) == ["Kira"]


def test_a_condition_acts_each_turn_and_has_no_hold_on_the_immune():
    table = fight(GAME, "actions=ignite", Imp="immune=burning")
    table.act("Kira", Use(action="ignite", target="Ogre"), [6, 3])
    pass_turn(table), pass_turn(table)
    table.act("Kira", Use(action="ignite", target="Imp"), [6, 4])
    pass_turn(table)
    assert table.sheet("Ogre").live()["life"] == 13
    assert not table.sheet("Ogre").conditions() + table.sheet("Imp").conditions()


def test_turns_are_skipped_until_the_save_is_made():
    table = fight(GAME, "actions=stare")
    table.act("Kira", Use(action="stare"), [6, 6])
    assert "loses the turn" in table.text and up(table) == ["Kira"]
    pass_turn(table, [5])
    assert "Dazed ends" in table.text and up(table) == ["Kira"]
    pass_turn(table)
    assert up(table) == ["Ogre"]


def test_someone_is_asked_even_if_nobody_can_ever_act():
    table = fight(GAME, "conditions=dazed", "conditions=dazed")
    assert table.buttons(up(table)[0]) == ["Pass"]


def test_a_condition_for_one_roll_is_spent_by_it():
    table = fight(GAMES["fitd"], "prowl=1")
    table.act("Kira", Use(action="push yourself"))
    table.act("Kira", Roll(name="prowl"), [6, 6])
    assert table.facts("check")["band"] == "Critical"
    table.act("Kira", Roll(name="prowl"), [6])
    assert table.facts("check")["band"] == "Success" and table.sheet("Kira").live()["stress"] == 2


@pytest.mark.parametrize(
    ("kira", "ogre", "action", "dice", "band"),
    [
        ("conditions=poisoned", "", "mace", [19, 7], "Miss"),
        ("conditions=poisoned", "conditions=prone", "mace", [7], "Miss"),
        ("", "conditions=prone", "shortbow", [19, 7], "Miss"),
        ("", "conditions=prone", "mace", [2, 8, 1], "Hit"),
        ("conditions=blessed", "", "shortbow", [4, 4, 1], "Hit"),
        ("", "conditions=paralyzed", "mace", [2, 8, 1, 1], "Critical on the helpless"),
        ("", "conditions=stunned", "sacred_flame", [1], "Fails at once"),
    ],
)
def test_conditions_change_rolls(kira, ogre, action, dice, band):
    table = fight(FIFTH, f"{kira} actions={action}", ogre)
    table.act("Kira", Use(action=action), dice)
    assert table.facts("check")["band"] == band


def test_a_refereed_condition_waits_for_the_gm_who_needs_no_character():
    table = fight(GAME, options={"approvals": True})
    table.act("Kira", Affect(name="giant"))
    assert not table.sheet("Kira").conditions()
    table.press(None, "Approve")
    assert table.sheet("Kira").conditions() == ["giant"]
    table.act(None, GmAffect(name="giant", target="Kira", remove=True))
    with pytest.raises(Refusal, match="does not have Giant"):
        table.act(None, GmAffect(name="giant", target="Kira", remove=True))


def dying():
    """Kira has just fallen, and Bram is up."""
    table = fight(FIFTH, "hp=1/8", "actions=mace", Bram="slots1=1 actions=cure_wounds")
    pass_turn(table)
    table.act("Ogre", Use(action="mace", target="Kira"), [10, 1])
    return table


def fate(table):
    now = table.sheet("Kira").condition
    return now.fate, now.successes, now.failures


@pytest.mark.parametrize(
    ("face", "after"),
    [(10, (None, 1, 0)), (9, (None, 0, 1)), (1, (None, 0, 2)), (20, (None, 0, 0))],
)
def test_a_first_death_save_rolls_itself(face, after):
    table = dying()
    pass_turn(table, [face])
    assert fate(table) == after and up(table) == ["Kira" if face == 20 else "Ogre"]


def test_a_roll_that_could_kill_is_the_players_and_an_absence_leaves_it_to_the_gm():
    table = dying()
    pass_turn(table, [1]), pass_turn(table), pass_turn(table)
    assert table.awaited() == [("Kira", "last chance")]
    absent = table.fork()
    table.press("Kira", "Roll", [9])
    assert fate(table)[0] == "dead"
    absent.time_out([9])
    assert fate(absent)[0] == "doomed" and (None, "fate") in absent.awaited()
    absent.press(None, "Kira is stable")
    assert fate(absent) == ("stable", 0, 0)


def test_a_blow_on_the_dying_costs_two_and_healing_clears_them():
    table = dying()
    pass_turn(table, [10])
    table.act("Ogre", Use(action="mace", target="Kira"), [2, 10, 1, 1])
    assert fate(table) == (None, 1, 2)
    table.act("Bram", Use(action="cure wounds", target="Kira"), [3])
    assert fate(table) == (None, 0, 0) and table.sheet("Kira").live()["hp"] == 3


def test_stabilising():
    table = dying()
    table.act("Bram", Use(action="stabilise", target="Kira"), [10])
    assert fate(table)[0] == "stable" and up(table) == ["Ogre"]


@pytest.mark.parametrize(
    ("game", "kira", "weapon", "dice", "dies"),
    [
        ("5e", "hp=1/5", "mace", [10, 5], False),
        ("5e", "hp=1/5", "mace", [10, 6], True),
        ("d100", "hp=1/5", "club", [20, 90, 5], False),
        ("d100", "hp=5/5", "club", [20, 90, 6], True),
    ],
)
def test_a_great_blow_kills_outright(game, kira, weapon, dice, dies):
    table = fight(GAMES[game], kira, f"actions={weapon}", Bram="")
    pass_turn(table)
    table.order("Kira", "reaction", "no reaction")
    table.act("Ogre", Use(action=weapon, target="Kira"), dice)
    assert table.sheet("Kira").down and (fate(table)[0] == "dead") == dies


def test_after_the_end_the_gm_settles_the_dying_and_timed_conditions_go():
    table = dying()
    table.act("Bram", Use(action="dodge"), [10])
    table.act(None, Finish())
    table.press(None, "Roll for Kira", [2, 12, 15])
    assert fate(table)[0] == "stable"
    FIFTH.release(bram := table.sheet("Bram"))
    assert not bram.conditions()


def test_a_hidden_npc_gives_no_number_away():
    ogre = "hp=777 ac=23 str=29 int=27 slots1=4 resist=bludgeoning actions=mace,burning_hands"
    table = fight(FIFTH, "hp=500 actions=mace", ogre, hidden=True)
    menu = Use(action="mace", target=2)
    with table.step() as scene:
        scene.guests = [scene.fight.seat(2)]
        assert "%" not in menu.chance(scene, scene.fight.seat(1))
    table.act("Kira", menu, [20, 2, 2])
    told = table.text
    assert table.buttons("Ogre") == ["Attack Kira", "Pass"] and "775/777" in table.gm_text
    table.act("Ogre", Use(action="mace"), [3, 1])
    told += table.text
    pass_turn(table)
    table.act("Ogre", Use(action="burning hands"), [1, 1, 1, 1])
    told += table.text
    assert not any(word in told for word in ("77", "23", "(11)", "(9)", "18", "3/4", "resisted"))
