"""The Fight button, and seats that play themselves."""

import random

import pytest

from bot.engine import Scene
from bot.engine.situation import AGGRESSIVE, CAUTIOUS
from bot.engine.tactics import choose
from bot.systems.efe import SYSTEM
from bot.systems.efe.help import HINTS
from tests.kit.rules_table import RulesTable
from tests.systems.efe.autoplay import Player
from tests.systems.efe.cast import attack, condition, duel, feature, gear, hp, record, sheet
from tests.systems.efe.matches import beats_random, mirror

BOTH = pytest.mark.parametrize("tactic", [AGGRESSIVE, CAUTIOUS])
HIT = [12, 2, 4]


def chosen(table, name, tactic):
    scene = Scene(SYSTEM, table.fight, table.dice)
    action = choose(scene, table.prompts(name)[-1], tactic)
    return action and (action.kind, getattr(action, "using", None))


def cleaver(**ratings):
    return feature(sheet(**ratings), "Cleave", rating="Power", die=10)


@pytest.mark.parametrize(("approvals", "die"), [(False, 10), (True, 6)])
def test_fight_continues_before_a_tactic_acts_and_never_needs_the_judge(approvals, die):
    table = duel(cleaver(), sheet(will=0), npc_tactic=AGGRESSIVE, approvals=approvals)
    table.press("Kira", "Fight", dice=HIT * 2)
    assert [each["die"] for each in table.all_facts("declared")] == [10, die, 6]
    assert hp(table, "Ogre") == 30 and table.awaited() == [("Kira", "attacked")]


def test_fight_goes_on_to_the_next_foe_and_drops_a_spell_that_it_cannot_pay_for():
    table = duel(sheet(magic=20), sheet(will=0, health=1))
    table.join("Rat", sheet(will=0), npc=True, initiative=0)
    table.set("Kira", "SP", 1)
    table.press("Kira", "Fight Ogre with Magic", dice=HIT * 2)
    assert (hp(table, "Ogre"), hp(table, "Rat")) == (0, 40 - 5)


def test_a_tactic_waits_for_a_follow_up_of_someone_who_is_there():
    table = duel(ogre=sheet(will=0), npc_tactic=AGGRESSIVE)
    queued, late = table.fork(), table.fork()
    table.press("Kira", "Attack Ogre", dice=HIT)
    assert table.buttons("Kira") == ["Continue", "Done"] and not table.prompts("Ogre")
    table.press("Kira", "Continue", dice=HIT)
    assert hp(table, "Ogre") == 30 and table.awaited() == [("Kira", "attacked")]
    late.press("Kira", "Attack Ogre", dice=HIT)
    late.time_out()
    queued.order("Kira", "turn", "attack ogre", dice=HIT)
    assert late.awaited() == queued.awaited() == [("Kira", "attacked")]


def test_aggressive_spends_on_blows_what_cautious_keeps_to_respond():
    table = duel(cleaver(will=2))
    assert chosen(table, "Kira", AGGRESSIVE) == ("intend", "Cleave")
    assert chosen(table, "Kira", CAUTIOUS) == ("intend", None)
    table.press("Kira", "Pass")
    table.act("Ogre", attack())
    assert chosen(table, "Kira", AGGRESSIVE) == ("no response", None)
    assert chosen(table, "Kira", CAUTIOUS) == ("respond", None)


def test_cautious_heals_sooner():
    table = duel(gear(sheet(), "Tonic", effect="heal"))
    table.set("Kira", "HP", 19)
    assert chosen(table, "Kira", AGGRESSIVE) == ("intend", None)
    assert chosen(table, "Kira", CAUTIOUS) == ("use ability", "Tonic")


@BOTH
def test_a_healer_raises_the_fallen(tactic):
    table = duel(feature(sheet(), "Mend", theme="magical", effect="heal"), ally=sheet())
    table.set("Bo", "HP", 0)
    assert chosen(table, "Kira", tactic) == ("intend", "Mend")


@BOTH
def test_only_the_attacker_pays_for_a_tie(tactic):
    table = duel()
    table.act("Kira", attack())
    table.press("Ogre", "Respond", dice=[7, 7])
    assert [chosen(table, name, tactic)[0] for name in ("Kira", "Ogre")] == ["pay", "concede"]


@BOTH
@pytest.mark.parametrize(("approvals", "using"), [(False, "Venom"), (True, None)])
def test_an_autopilot_leaves_out_what_needs_the_judge(tactic, approvals, using):
    kira = feature(sheet(), "Venom", die=12, status="Poisoned 20")
    table = duel(
        feature(kira, "Spit", trigger="response", status="Poisoned 20"), approvals=approvals
    )
    assert chosen(table, "Kira", tactic) == ("intend", using)
    table.press("Kira", "Pass")
    table.act("Ogre", attack())
    assert (chosen(table, "Kira", tactic) == ("respond", "Spit")) is not approvals


@BOTH
def test_no_choice_follows_a_hidden_npcs_numbers_or_dice(tactic):
    def seen(ogre, face):
        table = duel(feature(sheet("Gamble", "Conviction"), "Cleave", die=10), ogre, hidden=True)
        picks = [chosen(table, "Kira", tactic)]
        table.press("Kira", "Pass")
        table.act("Ogre", attack())
        picks.append(chosen(table, "Kira", tactic))
        table.press("Kira", "Respond", dice=[face, 5])
        return [*picks, chosen(table, "Kira", tactic)]

    strong = feature(sheet(power=90, defense=20), "Ward", trigger="passive", status="Immune")
    assert seen(sheet(health=1), 6) == seen(strong, 19)


def test_a_hidden_threshold_keeps_its_name_as_its_order_even_when_it_cannot_be_paid():
    table = duel(ogre=sheet("Gamble", "Plot Armor", "Conviction", will=1), hidden=True)
    table.act("Kira", attack())
    table.press("Ogre", "Respond", dice=[6, 6 - 1])
    orders = [choice.order for choice in table.prompts("Ogre")[0].choices if choice.order]
    assert orders == ["Conviction", "Gamble", "Plot Armor"] and not condition(table, "Ogre").skp
    table.order("Ogre", "after roll", "Plot Armor, Gamble, Conviction")
    assert record(table, "Ogre").conviction_spent == 1


def test_secrets_are_rolled_afresh_and_the_loser_is_still_losing():
    table = duel(sheet("Gamble"), sheet("Masterful Influence"), hidden=True, dice=[1] * 5)
    table.act("Kira", attack())
    table.press("Ogre", "Respond", dice=[15, 20])
    faces = set()
    for _ in range(60):
        with table.step() as scene:
            SYSTEM.reroll_secrets(scene)
        faces.add(tuple(side.natural for side in table.fight.state.contests[0].sides))
    assert faces == {(15, face) for face in range(16, 21)}
    assert record(table, "Ogre").influence != [1] * 5


def test_every_prompt_with_a_standing_order_has_a_hint():
    assert {kind.when for kind in SYSTEM.order_kinds} - set(HINTS) == {
        "approval",
        "asked",
        "tactic",
    }


@BOTH
def test_a_mirror_match_is_even_and_ends(tactic):
    winners = [result.winner for result in mirror(SYSTEM.archetypes[:1], tactic, range(40))]
    assert None not in winners and 12 <= winners.count("party") <= 28
    assert all(result.winner for result in mirror(SYSTEM.archetypes[:4], tactic, range(2)))


@BOTH
def test_a_tactic_beats_random_play(tactic):
    assert sum(beats_random([SYSTEM.archetypes[n % 4]], tactic, n) for n in range(16)) >= 12


def played_by_tactics(seed):
    rng = random.Random(seed)
    table = RulesTable(SYSTEM, options={"approvals": seed % 2 == 0}, seed=seed)
    for number in range(4):
        npc = number > 1
        table.join(f"S{number}", Player().sheet(rng, npc), npc=npc, hidden=number == 3)
    for seat in table.fight.seats:
        seat.tactic = rng.choice([AGGRESSIVE, CAUTIOUS])
    table.begin()
    return table


@pytest.mark.parametrize("seed", range(4))
def test_any_sheets_fight_to_the_end_with_nobody_there(seed):
    assert played_by_tactics(seed).fight.decided
