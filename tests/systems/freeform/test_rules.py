"""Values, changes, effects and notes."""

import pytest

from bot.engine import EditContext, Pass, Pool
from bot.errors import Refusal
from bot.systems.freeform import SYSTEM
from bot.systems.freeform.effect import Effect
from bot.systems.freeform.moves import Adjust, Affect, Change
from bot.systems.freeform.sheet import Note
from tests.kit.properties import check_properties
from tests.kit.random_fights import check_random_fight
from tests.kit.rules_table import RulesTable
from tests.systems.freeform.autoplay import Player, sheet


@pytest.fixture
def duel():
    table = RulesTable(SYSTEM)
    table.join("Kira", sheet("hp=10/12 ac=15 str=3 init=2"))
    table.join("Ogre", sheet("HP=30/30 Initiative=-1"), npc=True)
    table.begin(dice=[9, 11])
    return table


def effects(table, name):
    return table.sheet(name).condition.effects


def play_round(table):
    table.act("Kira", Pass())
    table.act("Ogre", Pass())


@pytest.mark.parametrize(
    ("typed", "values"),
    [
        ("", {}),
        ("hp=12/12 ac=15 init=2", {"hp": 12, "ac": 15, "init": 2}),
        ("HP: 7 / 12, Spell Slots = 2/3; init=−1,", {"HP": 7, "Spell Slots": 2, "init": -1}),
        ("Stärke=+4 力=２", {"Stärke": 4, "力": 2}),
    ],
)
def test_values_as_people_write_them(typed, values):
    assert sheet(typed).values() == values


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("hp 12", "name=number"),
        ("hp=12x", "hp=12x"),
        ("damage=1d8", "name=number"),
        ("hp=13/12", "0 to 12"),
        ("hp=1 HP=2", "twice"),
        ("hp=1000000", "999999"),
        (f"{'x' * 25}=1", "24"),
        (" ".join(f"v{n}=1" for n in range(41)), "40"),
    ],
)
def test_values_that_cannot_be_read_are_refused(typed, words):
    with pytest.raises(Refusal, match=words):
        sheet(typed)


def test_setting_adds_converts_and_removes_values():
    kira = sheet("hp=10/12 ac=15")
    for field, value in (("HP", "4"), ("mana", "2/5"), ("ac", "none"), ("hp", "20/25")):
        kira.set_field(field, value, EditContext({}))
    assert kira.pools() == [Pool("hp", 20, 25), Pool("mana", 2, 5)] and not kira.numbers()


def test_initiative_is_a_d20_plus_init_highest_first(duel):
    assert [facts["total"] for facts in duel.all_facts("initiative")] == [9 + 2, 11 - 1]
    assert duel.awaited() == [("Kira", "turn")]
    assert duel.fight.state.rounds.initiative == {1: 9 + 2, 2: 11 - 1}


def test_the_status_words_effects_and_shows_the_rolled_initiative_in_place_of_the_bonus(duel):
    duel.act("Kira", Adjust(what=Affect(name="Blessed", rounds=3), target="Ogre"))
    duel.act("Kira", Adjust(what=Affect(name="Dazed", turns=1), target="Ogre"))
    duel.act("Kira", Adjust(what=Affect(name="Cursed"), target="Ogre"))
    standing = SYSTEM.standing(duel.fight, duel.fight.find("Ogre"))
    assert standing.values == ["Initiative 10"]
    assert standing.notes == ["Blessed (3 rounds)", "Dazed (1 turn)", "Cursed"]


@pytest.mark.parametrize(
    ("value", "amount", "dice", "result"),
    [
        ("hp", "-3", [], 7),
        ("hp", "− 3", [], 7),
        ("hp", "-99", [], 0),
        ("hp", "+99", [], 12),
        ("hp", "=4", [], 4),
        ("hp", "-2d6+3", [1, 2], 4),
        ("hp", "-1d4+str", [2], 5),
        ("hp", "-1d4-3", [1], 10),
        ("hp", "+1d4-3", [1], 10),
        ("ac", "-20", [], -5),
        ("ac", "=-2", [], -2),
    ],
)
def test_changes(duel, value, amount, dice, result):
    duel.act("Kira", Adjust(what=Change(value=value, amount=amount)), dice)
    assert duel.sheet("Kira").values()[value] == duel.facts("changed")["result"] == result
    assert duel.buttons("Kira") == ["Pass"]


@pytest.mark.parametrize(
    ("actor", "value", "amount", "target", "words"),
    [
        ("Kira", "hp", "5", None, "which way"),
        ("Kira", "hp", "-", None, "."),
        ("Kira", "ac", "-1d6", "Kira, Ogre", "Ogre"),
        ("Ogre", "hp", "-1", "Kira", "not .*Ogre.* turn"),
    ],
)
def test_changes_that_are_refused(duel, actor, value, amount, target, words):
    with pytest.raises(Refusal, match=words):
        duel.act(actor, Adjust(what=Change(value=value, amount=amount), target=target))


def test_one_roll_serves_several_targets_and_a_fall_is_told_once(duel):
    blast = Adjust(what=Change(value="hp", amount="-2d6"), target="Kira, Ogre")
    duel.act("Kira", blast, dice=[6, 5])
    assert duel.facts("rolled")["faces"] == [6, 5]
    assert duel.facts("down") == {"target": "Kira", "down": True}
    assert duel.sheet("Ogre").values()["HP"] == 30 - 11
    duel.act("Kira", blast, dice=[1, 1])
    assert "down" not in duel.kinds
    duel.act("Kira", Adjust(what=Change(value="hp", amount="+1")))
    assert duel.facts("down") == {"target": "Kira", "down": False}


@pytest.mark.parametrize(("amount", "result"), [("-4", 5), ("=4", 4)])
def test_a_hidden_npcs_value_is_secret_before_and_after_a_change(duel, amount, result):
    duel.join("Imp", sheet("hp=9/9"), npc=True, hidden=True, initiative=1)
    duel.act("Kira", Adjust(what=Change(value="hp", amount=amount), target="Imp"))
    assert (duel.facts("changed")["was"], duel.facts("changed")["result"]) == (9, result)
    assert duel.events[-1].secret.keys() == {"value", "was", "result", "now"}


def test_a_typed_move_is_a_pass_or_a_change(duel):
    kira, ogre = duel.fight.seats
    assert SYSTEM.read_move(duel.fight, kira, "PA") == Pass()
    move = SYSTEM.read_move(duel.fight, kira, "Ogre hp -1d8")
    assert (move.target, move.what) == (ogre.id, Change(value="hp", amount="-1d8"))
    with pytest.raises(Refusal, match="A move is"):
        SYSTEM.read_move(duel.fight, kira, "pass the salt")


def test_an_effect_in_rounds_ends_with_its_last_round(duel):
    duel.act("Kira", Adjust(what=Affect(name="Blessed", rounds=2)))
    duel.act("Kira", Adjust(what=Affect(name="Cursed")))
    play_round(duel)
    assert effects(duel, "Kira") == [Effect(name="Blessed", rounds=1), Effect(name="Cursed")]
    play_round(duel)
    assert effects(duel, "Kira") == [Effect(name="Cursed")]
    assert duel.facts("effect") == {"target": "Kira", "effect": "Blessed", "ended": True}
    duel.act("Kira", Adjust(what=Affect(name="cur", remove=True)))
    assert effects(duel, "Kira") == []


def test_an_effect_in_turns_lasts_through_its_bearers_next_whole_turn(duel):
    dazed = [Effect(name="Dazed", turns=1)]
    duel.act("Kira", Adjust(what=Affect(name="Dazed", turns=1), target="Kira, Ogre"))
    duel.act("Kira", Pass())
    assert effects(duel, "Kira") == effects(duel, "Ogre") == dazed
    duel.act("Ogre", Pass())
    assert (effects(duel, "Kira"), effects(duel, "Ogre")) == (dazed, [])
    duel.act("Kira", Pass())
    assert effects(duel, "Kira") == []


def test_an_effect_given_again_is_replaced(duel):
    duel.act("Kira", Adjust(what=Affect(name="Blessed", rounds=1)))
    duel.act("Kira", Adjust(what=Affect(name="BLESSED", rounds=3)))
    assert effects(duel, "Kira") == [Effect(name="BLESSED", rounds=3)]
    with pytest.raises(Refusal, match="not both"):
        duel.act("Kira", Adjust(what=Affect(name="Odd", rounds=1, turns=1)))


def test_notes(duel):
    for text in ("Owes the miller", "Owns a mule"):
        duel.edit("Kira", Note(text=text))
    duel.edit("Kira", Note(text="owes", remove=True))
    assert duel.sheet("Kira").build.notes == ["Owns a mule"]


@pytest.mark.parametrize("seed", range(15))
def test_random_fights(seed):
    check_random_fight(Player(), seed, upheaval=0.15)


@pytest.mark.parametrize("seed", range(8))
def test_the_engines_promises_hold(seed):
    check_properties(Player(), seed)


@pytest.mark.parametrize("seed", range(3))
def test_the_engines_promises_hold_on_a_map(seed):
    check_random_fight(Player(), seed, steps=50, upheaval=0.15, mapped=True)
    check_properties(Player(), seed, steps=20, mapped=True)
