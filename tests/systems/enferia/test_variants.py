import random
from itertools import product

import pytest

from bot.dice.source import SeededDice
from bot.engine import Scene, driver
from bot.engine.events import PUBLIC
from bot.engine.legal import legal_moves
from bot.errors import Refusal
from bot.systems.enferia import SYSTEM, options
from bot.systems.enferia.aiming import suggest_garments
from bot.systems.enferia.moves import Damage, Escape, Exhaust, Finisher, Grapple, Strip
from bot.systems.enferia.odds import Odds
from bot.systems.enferia.sheet import Stat
from tests.kit.properties import check_properties
from tests.kit.random_fights import check_random_fight
from tests.systems.enferia.autoplay import Player
from tests.systems.enferia.duellists import defense, duel, duellist, mira, penalty, sophie, worn


@pytest.mark.parametrize(
    ("stats", "energy", "against_each_stat"),
    [
        ((2, 2, 2), None, [7, 7, 7]),
        ((2, 2, 0), None, [5, 5, 5]),
        ((2, 1, 1), None, [5, 5, 4]),
        ((0, 4, 0), None, [4, 5, 5]),
        ((1, 0, 3), None, [5, 4, 5]),
        ((2, 2, 2), 0, [0, 0, 0]),
        ((4, 0, 0), 0, [0, 0, 0]),
    ],
)
def test_rock_paper_scissors(stats, energy, against_each_stat):
    table = duel(duellist("hat", *stats, energy=energy), rock_paper_scissors=True)
    assert [defense(table, "Mira", stat) for stat in Stat] == against_each_stat


def test_a_tie_for_best_stat_goes_to_the_targets_weakness():
    table = duel(duellist("hat", 2, 0, 2), mira(), rock_paper_scissors=True)
    table.act("Mira", Exhaust(), dice=[3])
    assert table.facts("roll")["margin"] == 3 + 2 - (5 - 1)


@pytest.mark.parametrize("move", [Finisher(), Damage(garment="robe")])
def test_variants_are_off_by_default(move):
    with pytest.raises(Refusal, match="variant is off"):
        duel(second=sophie(energy=0)).act("Mira", move)


@pytest.mark.parametrize(("face", "left"), [(5, 6), (6, 1)])
def test_a_finisher_on_five_garments_needs_10_whatever_protects_them(face, left):
    target = sophie("bra, panties, boots, hat, robe+1, gloves", energy=0)
    table = duel(mira(energy=5), target, finisher=True, last_ditch=True)
    table.press("Mira", "Finisher", dice=[face])
    assert len(worn(table, "Sophie")) == left
    assert table.sheet("Mira").energy == (8 if left == 1 else 5)


def test_a_finisher_needs_no_energy_left_and_gains_by_a_hold():
    with pytest.raises(Refusal, match="at 0 Energy"):
        duel(second=sophie(energy=1), finisher=True).act("Mira", Finisher())
    table = duel(second=sophie(energy=0), finisher=True)
    table.act("Mira", Grapple(), dice=[1])
    table.press("Sophie", "Pass")
    table.act("Mira", Finisher(), dice=[1])
    assert table.sheet("Sophie").defeated


def threatened(outfit="loincloth, hat", energy=10, **how):
    table = duel(mira(energy=5), sophie(outfit, energy), last_ditch=True, **how)
    table.act("Mira", Strip(target="Sophie", garment=outfit.split(",")[0].strip("+1")), dice=[6])
    return table


@pytest.mark.parametrize(
    ("answer", "cost", "defender", "attacker"),
    [("Cancel", 2, 6, 5), ("Downgrade", 1, 8, 6), ("Allow", None, 10, 8)],
)
def test_last_ditch_answers(answer, cost, defender, attacker):
    table = threatened()
    assert table.awaited() == [("Sophie", "last ditch")]
    table.press("Sophie", answer)
    assert worn(table, "Sophie").get("loincloth") == cost
    assert (table.sheet("Sophie").energy, table.sheet("Mira").energy) == (defender, attacker)
    assert table.awaited() == [("Sophie", "turn")]


@pytest.mark.parametrize(
    ("outfit", "energy", "buttons"),
    [
        ("loincloth, hat", 4, ["Cancel", "Downgrade", "Allow"]),
        ("loincloth, hat", 3, ["Downgrade", "Allow"]),
        ("light bra, hat", 2, ["Cancel", "Allow"]),
        ("loincloth, hat", 1, None),
        ("light bra, hat", 1, None),
        ("skirt, loincloth", 10, None),
        ("hat, loincloth", 10, None),
        ("loincloth+1, hat", 10, None),
    ],
)
def test_last_ditch_is_offered_only_on_exposure_and_when_it_can_be_paid(outfit, energy, buttons):
    table = threatened(outfit, energy)
    assert table.awaited() == [("Sophie", "last ditch" if buttons else "turn")]
    assert buttons in (None, table.buttons("Sophie"))


def test_last_ditch_has_no_default():
    table = threatened()
    table.time_out()
    assert table.awaited() == [("Sophie", "last ditch")]


@pytest.mark.parametrize(("keep", "energy"), [(6, 6), (7, 8), (9, 10)])
def test_a_standing_order_answers_last_ditch_and_keeps_its_reserve(keep, energy):
    table = duel(second=sophie("loincloth, hat", 10), last_ditch=True)
    table.order("Sophie", "last ditch", "cancel, downgrade, allow", keep)
    table.act("Mira", Strip(garment="loincloth"), dice=[6])
    assert (table.sheet("Sophie").energy, table.awaited()) == (energy, [("Sophie", "turn")])


def test_an_override_that_leaves_one_answer_takes_it():
    table = threatened()
    table.set("Sophie", "energy", 1)
    assert (worn(table, "Sophie"), table.awaited()) == ({"hat": 1}, [("Sophie", "turn")])


@pytest.mark.parametrize(("leaver", "up"), [("Mira", "Sophie"), ("Sophie", "Vera")])
def test_leaving_during_last_ditch_loses_and_repeats_no_turn(leaver, up):
    table = threatened(third=mira())
    table.leave(leaver)
    assert table.awaited() == [(up, "turn")]
    assert not any(seat.sheet.lost for seat in table.fight.seats)


@pytest.mark.parametrize(
    ("garment", "part", "parts"),
    [
        ("dress", None, [("dress upper", 3, ["upper"]), ("dress lower", 3, ["lower"])]),
        ("skirt", None, [("skirt", 2, ["lower"]), ("skirt scrap", 1, [])]),
        ("trousers", 1, [("trousers lower", 3, ["lower"]), ("trousers legs", 1, ["legs"])]),
        ("dress+1", None, [("dress", 6, ["upper", "lower"])]),
    ],
)
def test_damage_splits_a_garment_on_any_hit_and_pays_nothing(garment, part, parts):
    table = duel(mira(energy=5), sophie(garment), damaging=True)
    table.act("Mira", Damage(garment=garment.strip("+1"), part=part), dice=[2])
    left = table.sheet("Sophie").worn
    assert [(g.name, g.cost, g.covers) for g in left] == parts
    assert (left[0].security, table.sheet("Mira").energy) == (0, 5)


def test_parts_split_down_to_cost_1_under_names_of_their_own():
    table = duel(second=sophie("dress"), damaging=True)
    for _ in range(5):
        table.press("Mira", "Damage", dice=[6])
        table.press("Sophie", "Pass")
    assert list(worn(table, "Sophie").values()) == [1] * 6
    with pytest.raises(Refusal, match="too little to split"):
        table.act("Mira", Damage(garment="dress upper"))
    with pytest.raises(Refusal, match="cost 2, `part` must be a whole number from 1 to 1"):
        duel(damaging=True).act("Mira", Damage(garment="boots", part=2))
    with pytest.raises(Refusal, match="from 1 to 5"):
        duel(damaging=True).act("Mira", Damage(garment="robe", part=6))


def public_facts(event):
    return {name: fact for name, fact in event.data.items() if name not in event.secret}


def test_a_hidden_npcs_numbers_reach_no_player():
    def seen(npc):
        table, views = duel(mira("hat, robe"), npc, hidden=True, **ALL_ON), []
        script = [
            ("Mira", Strip(garment="robe", stat="cunning"), [1]),
            ("Sophie", Strip(garment="hat", boost=1), [6]),
            ("Mira", Finisher(), [1]),
            ("Sophie", Damage(garment="robe"), [6]),
            ("Mira", Grapple(), [6]),
            ("Sophie", Escape(counter=False), [6]),
            ("Mira", Exhaust(), [6]),
            ("Sophie", Exhaust(stat="cunning", anyway=True), [1]),
            ("Mira", Strip(garment="cloak"), [6]),
        ]
        for name, move, dice in script:
            views.append(table.text)
            table.act(name, move, dice=dice)
            scene = Scene(SYSTEM, table.fight, table.dice)
            views += [
                [public_facts(event) for event in table.events if event.read_by(PUBLIC)],
                [(p.text, [choice.label for choice in p.choices]) for p in table.fight.prompts],
                [SYSTEM.standing(table.fight, seat).notes for seat in table.fight.seats],
                suggest_garments(scene, scene.fight.seats[0], None, None, None),
                table.ask("Mira", Odds()),
            ]
        assert table.awaited() == [("Sophie", "last ditch")]
        return [*views, table.text]

    weak = duellist("cloak, robe", body=3, energy=1)
    strong = duellist("cloak, robe", body=2, magic=6)
    for sheet in (weak, strong):
        sheet.build.outfit[1].covers = []
    assert seen(weak) == seen(strong)


@pytest.mark.parametrize(
    ("energy", "result"), [(4, "cancelled"), (3, "downgraded"), (1, "removed")]
)
def test_a_hidden_npcs_cancel_becomes_the_nearest_answer_that_it_can_pay(energy, result):
    table = threatened(energy=energy, hidden=True)
    table.press("Sophie", "Cancel")
    assert result in table.kinds


def test_a_hidden_npcs_order_keeps_its_own_fallbacks():
    table = threatened(energy=3, hidden=True)
    table.order("Sophie", "last ditch", "cancel, allow")
    assert "removed" in table.kinds and "downgraded" not in table.kinds


def test_the_gm_reads_a_hidden_npcs_working():
    table = duel(hidden=True)
    table.act("Mira", Grapple(), dice=[4])
    assert "Defense 5" in table.gm_text
    assert "Defense" not in table.text
    assert penalty(table, "Sophie") == 3


NAMES = [variant.name for variant in options.VARIANTS]
ALL_ON = dict.fromkeys(NAMES, True)


@pytest.mark.parametrize(("seed", "switches"), list(enumerate(product([False, True], repeat=4))))
def test_random_duels_under_every_combination_of_variants(seed, switches):
    player = Player(dict(zip(NAMES, switches, strict=True)))
    table = check_random_fight(player, seed, steps=70)
    assert any(event.kind == "roll" for event in table.history)


@pytest.mark.parametrize("seed", range(8))
def test_the_engines_promises_hold(seed):
    check_properties(Player(), seed, steps=20)


def test_the_legal_moves_reach_every_target_and_what_needs_a_boost():
    table = duel(second=sophie("bra, robe"), damaging=True)
    for number in range(4):
        table.join(f"Guard {number}", mira("hat"), initiative=1)
    legal = table.legal("Mira")
    assert {"Strip robe from Sophie with boost 1", "Damage robe from Sophie"} <= set(legal)
    assert "Grapple Guard 3" in legal and "Grapple Guard 3" not in table.buttons("Mira")
    assert "Strip robe from Sophie" not in legal
    assert not [label for label in legal if label.startswith(("Strip bra", "Escape", "Finisher"))]
    assert table.legal("Sophie") == []


@pytest.mark.parametrize("seed", range(3))
def test_legal_moves_alone_decide_a_duel(seed):
    rng = random.Random(seed)

    def any_legal_move(fight, prompt):
        return rng.choice(legal_moves(SYSTEM, fight, fight.seat(prompt.seat)))

    played = driver.play_out(SYSTEM, duel(**ALL_ON).fight, SeededDice(seed), any_legal_move)
    (winner,) = [seat for seat in played.fight.seats if seat.sheet.at_stake]
    assert played.outcome.winner == winner.name
