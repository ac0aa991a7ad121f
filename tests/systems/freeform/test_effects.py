"""Effects that change values, and effects that wait for someone's turn."""

import pytest

from bot.engine import PUBLIC, Pass, Pool, lifecycle
from bot.engine.changes import ChangeField
from bot.engine.views import view
from bot.errors import Refusal
from bot.systems.freeform import SYSTEM
from bot.systems.freeform.moves import Adjust, Affect, Change, GmAdjust
from tests.kit.rules_table import RulesTable
from tests.systems.freeform.autoplay import sheet


def fight(ogre="hp=30/30 ac=11", hidden=False, order=None, **options):
    """Kira, Bram and Ogre act in that order."""
    table = RulesTable(SYSTEM, options=options, order=order)
    table.join("Kira", sheet("hp=10/12 ac=15 damage=4"), initiative=20)
    table.join("Bram", sheet("hp=9/9 ac=10"), initiative=10)
    table.join("Ogre", sheet(ogre), npc=True, hidden=hidden, initiative=5)
    table.join("Rat", sheet("hp=3/3"), npc=True, initiative=1)
    table.begin()
    return table


def cast(table, target=None, name="Ward", by="Kira", **how):
    table.act(by, Adjust(what=Affect(name=name, **how), target=target))


def passes_until_gone(table, bearer):
    """Who passes before the bearer has no effect."""
    passed = ""
    while table.sheet(bearer).condition.effects and len(passed) < 12:
        name = table.awaited()[0][0]
        table.act(name, Pass())
        passed += name[0]
    return passed


def test_changes_add_up_reach_a_hit_and_go_with_their_effect():
    table = fight()
    cast(table, changes="AC+5, dam+2", until="start")
    cast(table, name="Hex", changes="ac−1")
    assert table.sheet("Kira").values() == {"hp": 10, "ac": 19, "damage": 6}
    assert "ac 19" in SYSTEM.standing(table.fight, table.fight.find("Kira")).values
    cast(table, name="Hex", remove=True)
    table.press("Kira", "Hit Ogre")
    assert table.sheet("Ogre").values()["hp"] == 30 - 6
    assert passes_until_gone(table, "Kira") == "BOR"
    assert table.sheet("Kira").values() == {"hp": 10, "ac": 15, "damage": 4}


@pytest.mark.parametrize(
    ("change", "after"),
    [
        (lambda table: table.act("Kira", Adjust(what=Change(value="ac", amount="+1"))), 16),
        (lambda table: table.act("Kira", Adjust(what=Change(value="ac", amount="=9"))), 9),
        (lambda table: table.own_edit("Kira", ChangeField(field="ac", amount=1)), 16),
        (lambda table: table.set("Kira", "ac", 9), 9),
        (lambda table: cast(table, changes="ac+5", turns=2), 15),
    ],
)
def test_nothing_makes_an_effects_change_permanent(change, after):
    table = fight()
    cast(table, changes="ac+5", rounds=3)
    change(table)
    kira = table.sheet("Kira")
    assert kira.values()["ac"] == after + 5
    SYSTEM.release(kira)
    assert kira.values()["ac"] == after


@pytest.mark.parametrize(
    ("changes", "during", "after"), [("hp+5", (15, 17), 12), ("hp-5", (7, 7), 7)]
)
def test_a_change_to_a_pool_moves_its_maximum(changes, during, after):
    table = fight()
    for _ in range(2):
        cast(table, changes=changes)
        assert table.sheet("Kira").pools() == [Pool("hp", *during)]
    cast(table, remove=True)
    assert table.sheet("Kira").pools() == [Pool("hp", after, 12)]


def test_an_effect_that_fells_or_raises_says_so():
    table = fight("hp=3")
    cast(table, "Ogre", changes="hp-3")
    assert table.facts("down")["down"]
    cast(table, "Ogre", remove=True)
    assert not table.facts("down")["down"]


@pytest.mark.parametrize(
    ("how", "words"),
    [
        ({"changes": "ac 5"}, "a sign"),
        ({"changes": "ac+1d4"}, "whole number"),
        ({"changes": "luck+1"}, "luck"),
        ({"changes": "ac+1 AC+2"}, "twice"),
        ({"changes": "ac+1000000"}, "999999"),
        ({"changes": "a+1 b+1 c+1 d+1 e+1 f+1 g+1"}, "at most 6"),
        ({"until": "dawn"}, "Nobody here"),
        ({"until": "start", "rounds": 1}, "not both"),
    ],
)
@pytest.mark.parametrize("approvals", [False, True])
def test_slips_are_refused(how, words, approvals):
    with pytest.raises(Refusal, match=words):
        cast(fight(approvals=approvals), **how)


@pytest.mark.parametrize("approvals", [False, True])
def test_an_effect_tells_nothing_of_a_hidden_npcs_values(approvals):
    def seen(ogre):
        table = fight(ogre, hidden=True, approvals=approvals)
        cast(table, "Ogre", changes="we-2 hp-1", until="end")
        shown = view(SYSTEM, table.fight, PUBLIC)
        passes_until_gone(table, "Ogre")
        return shown, [text for event in table.history if (text := event.read_by(PUBLIC))]

    assert seen("hp=70/70 Weakness=3") == seen("hp=50/50")


def test_the_gms_effect_on_a_hidden_npc_names_no_value():
    table = fight(hidden=True)
    table.act(None, GmAdjust(what=Affect(name="Rage", changes="ac+3"), target="Ogre"))
    assert table.text == "✨ Ogre gains Rage." and "ac 14" in table.gm_text


@pytest.mark.parametrize(
    ("target", "changes", "waits"),
    [("Kira", "ac+5", True), ("Ogre", "ac-1 hp+1", True), ("Ogre", "ac-1", False)],
)
def test_an_effect_that_adds_waits_for_the_gm(target, changes, waits):
    table = fight(approvals=True)
    cast(table, target, changes=changes)
    assert bool(table.sheet(target).condition.effects) != waits
    assert changes.split()[0] in table.text


def test_a_request_follows_its_seat_through_a_rename_and_fails_if_it_leaves():
    table = fight(approvals=True)
    cast(table, until="end Bram")
    cast(table, name="Other", until="end Rat")
    with table.step() as scene:
        lifecycle.rename(scene, scene.fight.find("Bram"), "Zed")
    table.leave("Rat")
    table.press(None, "Approve")
    assert "until Zed's next turn ends" in table.text
    table.press(None, "Approve")
    assert "can no longer" in table.text and passes_until_gone(table, "Kira") == "KZ"


@pytest.mark.parametrize(
    ("until", "passed"),
    [
        ("start", "KBOR"),
        ("end", "KBORK"),
        ("the start of my next turn", "KBOR"),
        ("start of their next turn", "K"),
        ("end their", "KB"),
        ("end of my own turn", "KBORK"),
        ("start of their own next turn", "K"),
        ("Ogre", "KB"),
        ("END of ogre’s next turn", "KBO"),
        ("Ogre's turn ends", "KBO"),
    ],
)
def test_an_effect_ends_at_the_moment_named(until, passed):
    table = fight()
    cast(table, "Bram", until=until)
    assert passes_until_gone(table, "Bram") == passed


def test_the_gms_effect_counts_each_bearers_turn_and_an_extra_turn_counts():
    table = fight()
    table.act(None, GmAdjust(what=Affect(name="Ward", until="start"), target="Kira, Ogre"))
    assert passes_until_gone(table, "Ogre") == "KB" and table.sheet("Kira").condition.effects
    with table.step() as scene:
        SYSTEM.give_turn(scene, [scene.fight.find("Kira")])
    assert not table.sheet("Kira").condition.effects


def test_under_sides_the_turn_under_way_is_not_the_next():
    table = fight(order="sides")
    cast(table, until="end Bram")
    assert passes_until_gone(table, "Kira") == "KBORKB"


@pytest.mark.parametrize("how", ["falls", "leaves"])
@pytest.mark.parametrize(("first", "passed"), [("", "KBR"), ("KBO", "RKBR")])
def test_a_turn_that_never_comes_ends_it_with_the_round_it_was_due_in(how, first, passed):
    table = fight()
    for _ in first:
        table.act(table.awaited()[0][0], Pass())
    cast(table, until="start Ogre")
    table.set("Ogre", "hp", 0) if how == "falls" else table.leave("Ogre")
    assert passes_until_gone(table, "Kira") == passed


def test_a_seat_that_returns_too_late_for_its_turn_does_not_prolong_it():
    table = fight()
    cast(table, "Ogre", until="start")
    table.leave("Kira")
    table.act("Bram", Pass())
    table.act("Ogre", Pass())
    table.act("Rat", Pass())
    table.come_back("Kira")
    assert table.sheet("Ogre").condition.effects
    assert passes_until_gone(table, "Ogre") == "BOR"


@pytest.mark.parametrize(
    ("until", "away", "kept"),
    [("start Ogre", 1, False), ("end Ogre", 1, True), ("end Ogre", 2, False), ("Rat", 3, False)],
)
def test_a_bearer_who_was_away_loses_what_ran_out_meanwhile(until, away, kept):
    table = fight()
    cast(table, "Bram", until=until, changes="ac+5")
    table.leave("Bram")
    for _ in range(away):
        table.act(table.awaited()[0][0], Pass())
    table.come_back("Bram")
    assert table.sheet("Bram").values()["ac"] == (15 if kept else 10)
    assert passes_until_gone(table, "Bram") == ("O" if kept else "")


async def test_an_effect_by_tapping_and_one_from_before_the_fight(table):
    await table.run(
        "ana: /freeform create name:Kira values:hp=9/9 ac=15",
        "gm: /freeform create name:Ogre values:hp=2d6+3 npc:true",
        "ana: /freeform effect name:Ready changes:ac+1 until:end",
        "gm: /encounter start system:freeform",
        "ana: /encounter join initiative:20",
        "dice 6 6",
        "gm: /encounter add character:Ogre initiative:5",
        "gm: [Begin]",
    )
    taps = ["More…", "Effect…", "Blessed", "Other options", "ac+2", "end of Ogre's next turn"]
    await table.run(*(f"ana: [{tap}]" for tap in [*taps, "Do it"]))
    shown = (await table.run("ana: /sheet show")).text
    assert "ac 18" in shown and "Blessed (ac+2, until Ogre's next turn ends)" in shown
    await table.run("ana: [Pass]")
    assert "ac (17)" in (await table.run("ana: /roll 1d20+ac")).public
    await table.run("gm: /encounter end")
    assert "ac 15" in (await table.run("ana: /sheet show")).text
    assert "hp 10/10" in (await table.run("gm: /sheet show character:Ogre")).text


def test_a_seat_that_returns_in_time_ends_it_as_usual():
    table = fight()
    cast(table, until="end Bram")
    table.leave("Bram")
    cast(table, "Rat")
    table.come_back("Bram")
    assert passes_until_gone(table, "Kira") == "KB"
