"""Hidden values, overspending, approvals, and returning."""

import pytest

from bot.engine import PUBLIC, Pass
from bot.errors import Refusal
from bot.systems.freeform import SYSTEM
from bot.systems.freeform.moves import Adjust, Affect, Change, GmAdjust
from bot.systems.freeform.sheet import Note
from tests.kit.rules_table import RulesTable
from tests.systems.freeform.autoplay import sheet


def fight(ogre="hp=70/70 ac=42 Weakness=3 wards=2/2", **options):
    table = RulesTable(SYSTEM, options=options)
    table.join("Kira", sheet("hp=10/12 slots=1/2 ac=15"), initiative=20)
    table.join("Bram", sheet("hp=5/9"), initiative=10)
    table.join("Ogre", sheet(ogre), npc=True, hidden=True, initiative=1)
    table.begin()
    return table


def change(value, amount, target=None):
    return Adjust(what=Change(value=value, amount=amount), target=target)


@pytest.mark.parametrize("approvals", [False, True])
@pytest.mark.parametrize("amount", ["+0", "-5", "=1"])
@pytest.mark.parametrize("value", ["w", "wea", "weakness", "wards"])
def test_a_guess_reads_the_same_whether_or_not_a_hidden_npc_has_it(value, amount, approvals):
    tables = fight(approvals=approvals), fight("hp=70/70", approvals=approvals)
    for table in tables:
        table.act("Kira", change(value, amount, "Ogre"))
        table.queue("Bram", f"Ogre {value} -1")
        table.act("Kira", Pass())
    has, lacks = ([text for e in t.history if (text := e.read_by(PUBLIC))] for t in tables)
    assert has == lacks and any(f"{value} −1" in line for line in has)


def test_damage_reaches_a_hidden_npc_and_the_gm_reads_of_a_slip():
    table = fight()
    table.act("Kira", change("hp", "-5", "Ogre"))
    assert table.text.endswith("Ogre: hp −5") and table.sheet("Ogre").values()["hp"] == 65
    table.act("Kira", change("hpp", "-5", "Ogre"))
    assert "if it has such a value" in table.text and "no such value" in table.gm_text


@pytest.mark.parametrize(
    ("value", "told"), [("weakness", "Ogre: a value changes"), ("hp", "Ogre: hp −1")]
)
def test_the_gms_change_names_no_hidden_value_but_hp(value, told):
    table = fight()
    table.act(None, GmAdjust(what=Change(value=value, amount="-1"), target="Ogre"))
    assert table.text == told


@pytest.mark.parametrize(
    ("value", "amounts", "short"),
    [
        ("slots", ["-1"], []),
        ("slots", ["-1", "-1"], [1]),
        ("slots", ["-3"], [2]),
        ("hp", ["-99"], []),
        ("ac", ["-99"], []),
    ],
)
def test_overspending_a_pool_is_said(value, amounts, short):
    table = fight()
    for amount in amounts:
        table.act("Kira", change(value, amount))
    assert [facts["short"] for facts in table.all_facts("short")] == short


@pytest.mark.parametrize(
    ("move", "waits"),
    [
        (change("hp", "+1"), True),
        (change("ac", "=30"), True),
        (change("hp", "+1", "Kira, Bram"), True),
        (change("ac", "=0", "Ogre"), True),
        (Adjust(what=Affect(name="Blessed")), True),
        (Adjust(what=Affect(name="Blessed"), target="Ogre, Bram"), True),
        (Adjust(what=Affect(name="Cursed", remove=True)), True),
        (change("slots", "-1"), False),
        (change("hp", "-5", "Ogre"), False),
        (Adjust(what=Affect(name="Dazed"), target="Ogre"), False),
    ],
)
def test_what_could_help_waits_for_the_gm_and_then_does_the_same(move, waits):
    refereed, trusted = tables = fight(approvals=True), fight()
    for table in tables:
        table.act(None, GmAdjust(what=Affect(name="Cursed"), target="Kira"))
        table.act("Kira", move)
        table.act("Kira", Pass())

    def sheets(table):
        return [seat.sheet for seat in table.fight.seats]

    assert (sheets(refereed) != sheets(trusted)) == waits
    if waits:
        refereed.press(None, "Approve")
    assert sheets(refereed) == sheets(trusted) and refereed.awaited() == [("Bram", "turn")]


def test_a_note_needs_no_approval():
    table = fight(approvals=True)
    table.own_edit("Kira", Note(text="Owns a mule"))
    assert table.sheet("Kira").build.notes == ["Owns a mule"]


@pytest.mark.parametrize(
    "move",
    [change("mana", "+1"), change("hp", "+1d"), Adjust(what=Affect(name="Odd", remove=True))],
)
def test_a_slip_is_refused_and_not_put_to_the_gm(move):
    with pytest.raises(Refusal):
        fight(approvals=True).act("Kira", move)


def test_a_request_lapses_when_its_target_has_left():
    table = fight(approvals=True)
    table.act("Kira", change("hp", "+1", "Kira, Bram"))
    table.leave("Bram")
    assert "request lapses" in table.text and table.awaited() == [("Kira", "turn")]
    assert table.sheet("Kira").values()["hp"] == 10


def test_a_queued_heal_waits_too_and_is_rolled_once_approved():
    table = fight(approvals=True)
    table.queue("Bram", "Bram hp +1d4")
    table.act("Kira", Pass())
    assert "rolled" not in table.kinds
    table.press(None, "Approve", dice=[3])
    assert table.sheet("Bram").values()["hp"] == 5 + 3 and table.awaited() == [("Ogre", "turn")]


def test_an_effect_gained_in_an_open_turn_still_skips_it_after_a_return():
    table = fight()
    table.act("Kira", Adjust(what=Affect(name="Dazed", turns=1)))
    table.leave("Kira")
    table.act("Bram", Pass())
    table.come_back("Kira")
    table.act("Ogre", Pass())
    table.act("Kira", Pass())
    assert [effect.name for effect in table.sheet("Kira").condition.effects] == ["Dazed"]
