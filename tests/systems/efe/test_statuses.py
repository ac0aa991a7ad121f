import pytest

from bot.errors import Refusal
from bot.systems.efe.moves.by_hand import DealDamage
from bot.systems.efe.moves.challenges import Challenge
from bot.systems.efe.moves.follow_ups import Continue
from bot.systems.efe.moves.intentions import Intend
from bot.systems.efe.moves.using import Use
from bot.systems.efe.state import Plan
from tests.systems.efe.cast import (
    attack,
    condition,
    duel,
    feature,
    give,
    passes,
    sheet,
    special,
    statuses,
    strike,
    totals,
)


def loss(table, amount, source=None):
    before = condition(table, "Ogre").hp
    table.act(None, DealDamage(amount=amount, target="Ogre", source=source))
    return before - condition(table, "Ogre").hp


def gifted():
    kira = feature(special(sheet(), "Finale"), "Spark", theme="magical")
    kira.condition.special = 1
    return kira


def test_resistant():
    table = duel()
    give(table, "Ogre", "Resistant to fire")
    assert [loss(table, 7, "Fire"), loss(table, 7, "ice"), loss(table, 7)] == [3, 7, 7]


def test_vulnerable():
    table = duel()
    give(table, "Ogre", "Vulnerable", source="fire")
    strike(table, [19, 2, 3], source="fire")
    assert condition(table, "Ogre").hp == 40 - (3 + 1) * 2 * 2
    give(table, "Ogre", "Resistant fire")
    assert loss(table, 7, "fire") == 7


def test_immune():
    table = duel(ogre=sheet(defense=5))
    give(table, "Ogre", "Immune", source="fire, poison, Charmed")
    strike(table, [10, 2, 6], source="fire", status="Dazed")
    for name in ("Burning", "Poisoned", "Charmed"):
        give(table, "Ogre", name)
    ogre = condition(table, "Ogre")
    assert (ogre.hp, ogre.shield, statuses(table, "Ogre")) == (40, 1, ["Immune"])


def test_frozen():
    table = duel()
    give(table, "Ogre", "Burning")
    give(table, "Ogre", "Frozen")
    assert statuses(table, "Ogre") == ["Frozen"] and table.sheet("Ogre").movement == 2
    table.act("Kira", attack(), dice=[10, 2, 1])
    assert "Frozen" in table.facts("no response")["reason"] and table.facts("reminder")["ms"] == 2
    passes(table, "Ogre", "Kira")
    assert statuses(table, "Ogre") == ["Frozen"]
    give(table, "Ogre", "Frozen", remove=True)
    assert not statuses(table, "Ogre")


def test_knocked_down():
    table = duel()
    strike(table, [10, 2], die=None, status="knocked down")
    passes(table, "Ogre", "Kira")
    assert table.sheet("Ogre").movement == 2
    table.press("Ogre", "Stand up")
    assert table.sheet("Ogre").movement == 5 and table.awaited() == [("Kira", "turn")]


def test_flying():
    table = duel()
    give(table, "Ogre", "Flying")
    assert [loss(table, 4, "Air"), loss(table, 4, "fire")] == [8, 4]
    give(table, "Ogre", "Resistant air")
    assert loss(table, 4, "air") == 4


def test_ensnared():
    table = duel()
    strike(table, [10, 2], die=None, status="Ensnared")
    assert "cannot move" in table.facts("reminder")["notes"] and table.facts("reminder")["ms"] == 0
    passes(table, "Ogre")
    assert table.sheet("Ogre").movement == 5
    give(table, "Kira", "Ensnared", rounds=3)
    table.act("Kira", Intend(action="Break free!", rating="Power"))
    assert not statuses(table, "Kira") and table.awaited() == [("Ogre", "turn")]


def test_charmed():
    table = duel(ally=sheet())
    strike(table, [10, 2], die=None, status="Charmed")
    assert "Ogre must move toward Kira" in table.text
    passes(table, "Ogre")
    strike(table, [2, 10], by="Bo", answer="Respond")
    table.act("Kira", attack(), dice=[10, 2, 1])
    assert "Charmed" in table.facts("no response")["reason"] and not statuses(table, "Ogre")


def test_a_shielded_hit_does_not_break_a_charm():
    table = duel(ogre=sheet(defense=5))
    give(table, "Ogre", "Charmed")
    assert loss(table, 5) == 0 and statuses(table, "Ogre") == ["Charmed"]


def test_frightened():
    table = duel()
    strike(table, [10, 2], die=None, status="Frightened")
    assert "Ogre must move away from Kira. MS 5" in table.text
    passes(table, "Ogre", "Kira")
    assert table.facts("reminder")["sources"] == "Kira"


def test_blinded():
    table = duel()
    table.act("Kira", attack(die=None, target="Ogre", status="Blinded", then=Plan(die=4)))
    table.press("Ogre", "No response", dice=[10, 2])
    table.press("Ogre", "Respond", dice=[2, 10])
    assert totals(table)[1] == 10 + 1 - 5
    table.act("Ogre", Challenge(rating="Power"), dice=[10, 2])
    assert totals(table)[0] == 10 + 1
    strike(table, [10, 2, 1], by="Ogre", on="Kira")
    assert totals(table)[0] == 10 + 1 - 5 and not statuses(table, "Ogre")
    table.press("Ogre", "Continue")
    table.press("Kira", "No response", dice=[10, 2, 1])
    assert totals(table)[0] == 10 + 1 - 5, "the Continuation belongs to the blinded turn"


@pytest.mark.parametrize(("face", "tick"), [(1, 1), (5, 1), (6, 2), (11, 3)])
def test_burning(face, tick):
    table = duel(sheet(power=20))
    give(table, "Ogre", "Frozen")
    table.act("Kira", attack(die=12, status="Burning"), dice=[10, 2, face])
    assert condition(table, "Ogre").hp == 40 - (face + 4) - tick and not statuses(table, "Ogre")
    passes(table, "Ogre", "Kira")
    assert condition(table, "Ogre").hp == 40 - (face + 4) - tick


def test_dazed():
    table = duel(gifted(), sheet(will=0))
    give(table, "Kira", "Dazed")
    with pytest.raises(Refusal, match="Dazed, and can use no Special"):
        table.act("Kira", Use(name="Finale"))
    table.act("Kira", attack(then=Plan(action="Kick")), dice=[10, 2, 1])
    assert "Dazed" in table.facts("then")["reason"] and not table.buttons("Kira")
    passes(table, "Ogre")
    assert not statuses(table, "Kira")


def test_dazed_on_the_rounds_last_turn_still_bars_the_continuation():
    table = duel(sheet(will=0))
    give(table, "Ogre", "Dazed")
    passes(table, "Kira")
    table.act("Ogre", attack(), dice=[10, 2, 1])
    with pytest.raises(Refusal, match="Dazed"):
        table.act("Ogre", Continue())


def test_silenced():
    table = duel(gifted())
    give(table, "Kira", "Silenced")
    for move in (Use(name="Finale"), Use(name="Spark"), attack(rating="Magic")):
        with pytest.raises(Refusal, match="Silenced"):
            table.act("Kira", move)
    passes(table, "Kira", "Ogre")
    table.act("Kira", Use(name="Spark"), dice=[10, 2])
    assert condition(table, "Kira").sp == 4


@pytest.mark.parametrize(("typed", "each"), [("Poisoned", 1), ("Poisoned 3", 3)])
def test_poisoned(typed, each):
    table = duel(ogre=sheet(defense=5))
    strike(table, [10, 2], die=None, status=typed)
    passes(table, "Ogre", "Kira")
    assert (condition(table, "Ogre").hp, condition(table, "Ogre").shield) == (40 - 2 * each, 1)


def test_poison_can_take_the_turn_it_opens():
    table = duel(ogre=sheet(health=1), ally=sheet())
    give(table, "Ogre", "Poisoned", amount=2)
    passes(table, "Kira")
    assert table.sheet("Ogre").down and "Pass" in table.buttons("Bo")


def test_rounds_count_the_bearers_turns_and_a_critical_doubles_them():
    table = duel()
    strike(table, [19, 2], die=None, status="Poisoned", rounds=1)
    passes(table, "Ogre", "Kira", "Ogre", "Kira")
    assert condition(table, "Ogre").hp == 38 and not statuses(table, "Ogre")


def test_a_helpful_status_goes_to_the_actor():
    table = duel()
    table.act("Kira", Intend(action="Take off", status="Flying"), dice=[10, 2])
    assert statuses(table, "Kira") == ["Flying"]


@pytest.mark.parametrize("typed", ["Sleepy", "Frozen solid", "Poisoned lots", "Active", " "])
def test_an_unknown_status_is_refused(typed):
    with pytest.raises(Refusal):
        give(duel(), "Kira", typed)
