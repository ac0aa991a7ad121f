"""Two fights that differ only in a hidden NPC's numbers must read the same to the players."""

import pytest

from bot.engine.events import PUBLIC
from bot.systems.efe import SYSTEM
from bot.systems.efe.moves.challenges import Challenge
from bot.systems.efe.moves.using import Use
from bot.systems.efe.odds import Odds
from tests.systems.efe.cast import attack, duel, feature, give, sheet, strike


def seen(table):
    fight = table.fight
    prompts = [(p.kind, p.text, [choice.label for choice in p.choices]) for p in fight.prompts]
    events = [event.read_by(PUBLIC) for event in table.events]
    notes = SYSTEM.standing(fight, fight.find("Ogre")).notes
    return list(filter(None, events)), prompts, notes


def play(ogre, bonus):
    """Ogre's faces make up for its Bonus, so the outcomes stay the same."""
    kira = sheet("Gamble", "Conviction")
    table = duel(kira, feature(ogre, "Smash", cost=3), hidden=True, dice=[bonus + 2] * 5)
    log = [seen(table), table.ask("Kira", Odds(rating="Power", target="Ogre"))]
    steps = [
        lambda: give(table, "Ogre", "Frightened"),
        lambda: table.act("Kira", attack()),
        lambda: table.press("Ogre", "Respond", dice=[15, 5]),
        lambda: table.press("Ogre", "Let it stand", dice=[6]),
        lambda: table.press("Kira", "Continue"),
        lambda: table.press("Ogre", "No response", dice=[15, 5]),
        lambda: table.press("Ogre", "Let it stand", dice=[2]),
        lambda: table.press("Ogre", "Attack Kira"),
        lambda: table.press("Kira", "Respond", dice=[14, 2]),
        lambda: table.press("Kira", "Let it stand"),
        lambda: table.press("Ogre", "Let it stand", dice=[6 - bonus]),
        lambda: table.act("Kira", Challenge(rating="Power", target="Ogre"), dice=[9, 10 - bonus]),
        lambda: table.press("Kira", "Let it stand"),
        lambda: table.press("Ogre", "Let it stand"),
    ]
    for step in steps:
        step()
        log.append(seen(table))
    return log


def test_nothing_public_depends_on_a_hidden_npcs_numbers():
    owned = ("Masterful Influence", "Plot Armor", "Surge")
    weak = sheet(*owned, power=5, speed=5, magic=0, health=6, will=1)
    strong = sheet(*owned, power=20, speed=20, magic=9, health=50, will=30)
    assert play(weak, 1) == play(strong, 4)


def test_the_judge_reads_the_numbers():
    table = duel(hidden=True)
    strike(table, [15, 5, 6], answer="Respond")
    assert "HP 33/40" in table.gm_text and "d20 (5)" in table.gm_text
    assert "HP" not in table.text and "d20 (5)" not in table.text and "takes 7" in table.text


def test_a_hidden_npcs_order_passes_over_what_it_cannot_pay():
    table = duel(ogre=sheet(will=0), hidden=True)
    table.order("Ogre", "attacked", "respond, no response")
    table.act("Kira", attack(), dice=[15, 5, 6])
    assert "Ogre makes no Response" in table.text and "SkP" not in table.text
    assert "Respond" not in table.text


@pytest.mark.parametrize("hp", [5, 40])
def test_a_hidden_survivor_does_not_show_that_it_is_hurt(hp):
    ogre = sheet("Survivor", "Resilience")
    ogre.condition.hp = hp
    table = duel(ogre=ogre, hidden=True)
    table.press("Kira", "Pass")
    assert table.text == "Kira passes."
    give(table, "Ogre", "Frozen")
    table.act("Ogre", Use(name="Resilience"), dice=[3])
    assert "SkP" not in table.text
