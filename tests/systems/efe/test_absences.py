"""Leaving, and coming back after the fight has moved on."""

from bot.engine import lifecycle
from bot.systems.efe import SYSTEM
from bot.systems.efe.moves.by_hand import DealDamage
from bot.systems.efe.moves.using import Use
from tests.systems.efe.cast import (
    attack,
    condition,
    duel,
    feature,
    give,
    hp,
    passes,
    record,
    sheet,
    statuses,
    strike,
)


def test_nothing_is_refreshed():
    kira = sheet("Conviction", "Masterful Influence", defense=5)
    table = duel(kira, ally=sheet(), dice=[1, 2, 3, 4, 5])
    table.set("Kira", "Shield", 0)
    table.act("Kira", Use(name="Conviction"))
    give(table, "Kira", "Knocked Down")
    table.leave("Kira")
    passes(table, "Ogre")
    table.come_back("Kira")
    kept = record(table, "Kira")
    assert (kept.conviction_spent, kept.influence, kept.intentions) == (1, [1, 2, 3, 4, 5], 1)
    assert condition(table, "Kira").shield == 0 and statuses(table, "Kira") == ["Knocked Down"]


def test_responses_come_back_only_with_a_new_round():
    table = duel(ally=sheet())
    strike(table, [2, 10], on="Bo", answer="Respond")
    for step, made in (
        (lambda: give(table, "Ogre", "Flying"), 1),
        (lambda: passes(table, "Ogre"), 0),
    ):
        table.leave("Bo")
        step()
        table.come_back("Bo")
        assert record(table, "Bo").responses == made


def attacked():
    table = duel(ogre=feature(sheet(), "Maul", cost=2, uses=2, die=8), ally=sheet())
    passes(table, "Kira")
    table.act("Ogre", attack(target="Kira", using="Maul"))
    table.leave("Kira")
    return table


def test_an_attack_is_not_escaped():
    table = attacked()
    passes(table, "Ogre")
    table.come_back("Kira")
    assert table.awaited() == [("Kira", "attacked")]
    table.press("Kira", "No response", dice=[10, 2, 4])
    assert hp(table, "Kira") == 40 - 5 and table.awaited() == [("Bo", "turn")]
    assert (condition(table, "Ogre").skp, condition(table, "Ogre").used) == (3, {"Maul": 1})


def test_an_attacker_who_has_not_used_the_intention_again_gains_no_second():
    table = attacked()
    table.set("Ogre", "SkP", 1)
    table.come_back("Kira")
    assert table.facts("short")["short"] == 1
    table.press("Kira", "No response", dice=[2, 10])
    assert table.awaited() == [("Bo", "turn")]


def test_the_attack_of_someone_who_has_fallen_since_lapses():
    table = attacked()
    table.act(None, DealDamage(amount=40, target="Ogre"))
    table.come_back("Kira")
    assert not table.fight.state.contests


def test_dice_that_have_fallen_stand():
    table = duel(sheet("Gamble"), ally=sheet())
    strike(table, [2, 10])
    table.leave("Kira")
    give(table, "Bo", "Flying")
    table.come_back("Kira")
    table.press("Kira", "Let it stand")
    assert not table.facts("outcome")["success"] and record(table, "Kira").intentions == 0


def test_an_ally_who_stepped_in_and_lost_does_not_cancel_the_blow_by_leaving():
    table = duel(ally=sheet("Gamble"))
    passes(table, "Kira")
    table.act("Ogre", attack(target="Kira"))
    table.press("Bo", "Step in", dice=[10, 2])
    table.leave("Bo")
    assert hp(table, "Kira") < 40


def test_a_late_continuation_still_has_its_target():
    table = duel(ally=sheet())
    passes(table, "Kira")
    strike(table, [10, 2, 1], by="Ogre", on="Kira")
    table.leave("Kira")
    give(table, "Bo", "Flying")
    table.come_back("Kira")
    table.press("Ogre", "Continue")
    assert table.awaited() == [("Kira", "attacked")]


def test_a_charm_follows_a_charmer_who_was_renamed_meanwhile():
    table = duel(ally=sheet())
    give(table, "Kira", "Charmed", source="Ogre")
    table.leave("Kira")
    with table.step() as scene:
        lifecycle.rename(scene, scene.fight.find("Ogre"), "Boss")
    table.come_back("Kira")
    assert [status.source for status in condition(table, "Kira").statuses] == ["Boss"]


def test_a_stored_fight_that_names_a_leaver_opens_and_forgets_them():
    stored = duel().fight.model_dump(mode="json")
    stored["state"]["departed"] = {"Bo": {"fighter": {"responses": 1}, "shield": 0, "statuses": []}}
    fight = SYSTEM.fight_type.model_validate(stored)
    SYSTEM.forget(fight, "Bo")
    assert '"Bo"' not in fight.model_dump_json()
