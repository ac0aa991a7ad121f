"""Each key of an action, with forced dice."""

import pytest

from bot.engine import EditContext, Pass
from bot.errors import Refusal
from bot.systems.rulefile.edits.own_actions import OwnAction
from bot.systems.rulefile.edits.resting import TakeRest
from bot.systems.rulefile.moves.rolling import Roll
from bot.systems.rulefile.moves.using import Use
from bot.systems.rulefile.sheet.working_out import worked
from tests.kit.rules_table import RulesTable
from tests.systems.rulefile.autoplay import GAMES, SAMPLER, fight, sheet, variant

FIFTH = GAMES["5e"]
GAME = variant(SAMPLER, ", each_round = true", "")


def use(table, action, target=None, dice=None, who="Kira", **more):
    table.act(who, Use(action=action, target=target, **more), dice)


def left(table, name="Ogre", pool="life"):
    return table.sheet(name).live()[pool]


# Might 1 against guard 5, with 20 life.
@pytest.mark.parametrize(
    ("action", "dice", "life"),
    [
        ("swing", [3], 20),
        ("swing", [4, 5], 15),
        ("swing", [8, 5], 15),
        ("swing", [9, 5, 2, 1], 12),
        ("graze", [3, 5], 18),
        ("graze", [1, 5], 18),
    ],
)
def test_bands_criticals_and_half(action, dice, life):
    table = fight(GAME)
    use(table, action, dice=dice)
    assert left(table) == life and table.awaited() == [("Ogre", "turn")]
    assert ("Off balance" in table.text) == (action == "graze")


def test_a_hit_is_two_lines_and_a_miss_is_one():
    table = fight(GAME, Bram="")
    use(table, "swing", dice=[4, 5])
    assert table.text.split("\n") == [
        "🎲 Kira, Swing on Ogre: 1d10 (4) + might (1) = 5 against 5 · ✅ Hit",
        "💥 Ogre takes 5 damage → Life 15/20 · 1d6 (5) = 5",
    ]
    use(table, "swing", "Kira", [2], who="Ogre")
    assert table.kinds == ["check"]


@pytest.mark.parametrize(
    ("modifier", "dice"), [("+2", [2, 1]), ("adv", [1, 4, 1]), ("1d4 dis", [3, 9, 2, 1])]
)
def test_a_modifier_counts_although_the_check_names_no_bonus(modifier, dice):
    table = fight(GAME)
    use(table, "swing", dice=dice, modifier=modifier)
    assert left(table) == 19


def test_a_bonus_helps_where_low_is_good():
    table = fight(GAME)
    table.act("Kira", Roll(name="nerve", modifier="+2"), [7])
    assert table.facts("check")["band"] == "Success"


@pytest.mark.parametrize(
    ("ogre", "life"),
    [
        ("hide=1", 17),
        ("hide=9", 20),
        ("resist=frost", 18),
        ("hide=1 resist=frost", 19),
        ("vulnerable=frost", 12),
        ("immune=frost", 20),
        ("resist=fire", 16),
    ],
)
def test_reduction_and_kinds_of_damage(ogre, life):
    table = fight(GAME, "life=1/20 actions=drain", ogre)
    use(table, "drain")
    assert left(table) == life and left(table, "Kira") == 1 + (20 - life) // 2
    assert left(table, "Kira", "strain") == 1


def test_layers_take_damage_in_order_and_do_not_add_up():
    table = fight(GAME, "plate=2 haste=1 actions=shelter")
    use(table, "shelter", dice=[3])
    use(table, "shelter", dice=[2])
    assert left(table, "Kira", "ward") == 3
    use(table, "swing", dice=[4, 6], who="Ogre")
    assert [left(table, "Kira", pool) for pool in ("ward", "plate", "life")] == [0, 0, 19]


def test_a_filling_pool_puts_its_owner_out_and_a_full_one_cannot_pay():
    table = fight(GAME, "strain=3 actions=drain", Bram="")
    use(table, "drain")
    assert table.sheet("Kira").down and "Kira is down, and dying" in table.text
    with pytest.raises(Refusal, match=r"costs 2, and .*Kira.* has Stress 8/9"):
        use(fight(GAMES["fitd"], "stress=8"), "push yourself")


def test_a_turn_lasts_while_something_worth_doing_is_left():
    table = fight(GAME, "haste=1 actions=mark")
    use(table, "swing", dice=[2])
    use(table, "swing", dice=[2])
    assert table.buttons("Kira")[0] == "Mark: Ogre" and "End turn" in table.buttons("Kira")
    with pytest.raises(Refusal, match="no move left"):
        use(table, "swing")
    use(table, "mark")
    assert table.awaited() == [("Ogre", "turn")]
    with pytest.raises(Refusal, match="Ogre"):
        use(table, "swing")


def test_one_roll_of_damage_serves_every_target_and_a_recharge_brings_it_back():
    table = fight(GAME, "actions=breath", Imp="", Imp2="", Imp3="")
    with pytest.raises(Refusal, match="at most 3 targets"):
        use(table, "breath", seats=[2, 3, 4, 5])
    use(table, "breath", dice=[6, 4, 5, 5, 10])
    assert [left(table, name) for name in ("Ogre", "Imp", "Imp2", "Imp3")] == [11, 16, 11, 20]
    for face, is_back in ((4, False), (5, True)):
        for name in ("Ogre", "Imp", "Imp2", "Imp3"):
            table.act(name, Pass(), [face] * (name == "Imp3"))
        assert ("Breath" in table.legal("Kira")) == is_back
        table.act("Kira", Pass())


def test_an_area_takes_as_many_as_are_named():
    table = fight(FIFTH, "slots1=1 actions=burning_hands", Imp="", Imp2="")
    use(table, "burning hands", seats=[2, 3, 4], dice=[9, 1, 2, 2, 10, 1])
    assert [left(table, name, "hp") for name in ("Ogre", "Imp", "Imp2")] == [3, 6, 3]


def test_a_multiattack_uses_other_actions_and_moves_on_from_the_fallen():
    table = fight(GAME, "actions=flurry", "life=3", Imp="")
    use(table, "flurry", "Ogre", [4, 3, 4, 2])
    assert (left(table), left(table, "Imp")) == (0, 18)


def test_attacks_are_shared_among_no_more_targets_than_there_are_attacks():
    table = fight(FIFTH, "attacks=2 actions=mace", Imp="", Imp2="")
    with pytest.raises(Refusal, match="at most 2 targets"):
        use(table, "mace", seats=[2, 3, 4])
    use(table, "mace", seats=[4, 2], dice=[8, 3, 8, 5])
    assert [left(table, name, "hp") for name in ("Ogre", "Imp", "Imp2")] == [3, 8, 5]


@pytest.mark.parametrize(
    ("name", "dice", "row"),
    [("omen", [2], "Smoke"), ("loot", [3, 3], "Coins"), ("loot", [6, 6], "A crown")],
)
def test_tables(name, dice, row):
    table = fight(GAME, "wit=1")
    table.act("Kira", Roll(name=name), dice)
    assert table.facts("table")["row"] == row and table.awaited() == [("Kira", "turn")]


def test_a_reaction_before_the_roll_cancels_one_attack_a_round():
    table = fight(GAME, "haste=1", "actions=duck")
    use(table, "swing")
    assert table.awaited() == [("Ogre", "reaction")]
    table.press("Ogre", "Duck")
    assert "Ogre avoids Kira's attack" in table.text and left(table, pool="strain") == 1
    use(table, "swing", dice=[4, 6])
    assert left(table) == 14


@pytest.mark.parametrize(("faces", "answer"), [((1, 1), None), ((1, 2), 1), ((6, 3), 7)])
def test_a_reaction_to_damage_comes_once_and_reads_all_that_was_dealt(faces, answer):
    table = fight(GAME, "actions=flurry", "actions=riposte")
    use(table, "flurry", dice=[4, faces[0], 4, faces[1], 1])
    assert table.awaited() == [("Ogre", "reaction" if answer else "turn")]
    if answer:
        table.press("Ogre", "Riposte")
        assert left(table, "Kira") == 20 - answer


@pytest.mark.parametrize(("face", "offered"), [(7, False), (8, True), (12, True), (13, False)])
def test_shield_is_offered_only_where_it_turns_the_hit(face, offered):
    table = fight(FIFTH, "", "slots1=1 actions=shield")
    use(table, "unarmed strike", dice=[face])
    assert (table.awaited() == [("Ogre", "reaction")]) == offered
    if offered:
        table.press("Ogre", "Shield")
        assert left(table, pool="hp") == 8


def test_uncanny_dodge_halves_one_blow_of_several():
    table = fight(FIFTH, "attacks=2 actions=mace", "hp=20 actions=uncanny_dodge")
    use(table, "mace", dice=[10])
    table.press("Ogre", "Uncanny dodge", [5, 10, 5])
    assert left(table, pool="hp") == 20 - 2 - 5


@pytest.mark.parametrize(("dice", "stress"), [([4, 1], 5), ([6, 1], 3), ([6, 6], 2)])
def test_resisting_costs_stress_and_leaves_the_attacker_their_consequence(dice, stress):
    table = fight(GAMES["fitd"], "skirmish=1", "stress=3 prowl=1 wreck=3 actions=resist")
    use(table, "fight", dice=[4])
    table.press("Ogre", "Resist", dice)
    assert left(table, pool="stress") == stress
    assert (left(table, pool="harm"), left(table, "Kira", "harm")) == (0, 1)


@pytest.mark.parametrize(("dice", "harm"), [([5, 5], (0, 1)), ([3, 4], (2, 1)), ([3, 3], (2, 0))])
def test_steps_by_band(dice, harm):
    table = fight(GAMES["pbta"], "", "armor=1")
    use(table, "fight", dice=dice)
    assert (left(table, "Kira", "harm"), left(table, pool="harm")) == harm


def test_nobody_assists_themselves():
    table = fight(GAMES["fitd"], Bram="")
    assert [move for move in table.legal("Kira") if "Assist" in move] == ["Assist: Bram"]
    with pytest.raises(Refusal, match="someone other than"):
        use(table, "assist", "Kira")
    use(table, "assist")
    assert table.sheet("Bram").conditions() == ["assisted"]


def test_orders_answer_reactions_and_a_timeout_declines():
    table = fight(GAME, "", "actions=duck")
    use(table, "swing")
    table.time_out([4, 6])
    assert left(table) == 14
    table.order("Ogre", "reaction", "react")
    table.queue("Kira", "swing at Ogre")
    table.act("Ogre", Pass())
    assert "reacts with Duck" in table.text and table.awaited() == [("Ogre", "turn")]


def test_whoever_leaves_during_a_reaction_meets_the_blow_on_return():
    table = fight(GAME, "actions=duck", Bram="")
    table.act("Kira", Pass())
    use(table, "swing", "Kira", who="Ogre")
    table.leave("Kira")
    table.come_back("Kira")
    table.press("Kira", "No reaction", [4, 6])
    assert left(table, "Kira") == 14


def test_what_would_do_nothing_is_neither_offered_nor_paid_for():
    table = fight(FIFTH, sheet(FIFTH, archetype="cleric"), Bram="hp=7/8")
    assert "Cure wounds: Bram" in table.legal("Kira")
    assert not {"Cure wounds: Kira", "Stabilise: Kira", "Stabilise: Bram"} & {*table.legal("Kira")}
    with pytest.raises(Refusal, match="would do nothing for"):
        use(table, "cure wounds")
    table.set("Bram", "hp", 1)
    assert table.buttons("Kira")[0] == "Healing word: Bram"


def test_the_first_button_weighs_the_chance_to_hit():
    kira = sheet(FIFTH, "str=10 dex=14 actions=greataxe,shortsword")
    # Against AC 20: 15% of 6.5 for the axe, and 25% of 5.5 for the sword.
    assert fight(FIFTH, kira, "ac=20").buttons("Kira")[0] == "Shortsword: Ogre"


def test_between_fights_an_attack_needs_no_target_and_a_hit_die_can_be_spent():
    table = RulesTable(FIFTH, aside=True)
    table.join("Kira", sheet(FIFTH, "hp=2/12", "fighter"))
    use(table, "longsword", dice=[10, 4])
    assert "= 15" in table.text and "Kira deals 7 slashing" in table.text
    use(table, "spend hit die", dice=[3])
    assert (left(table, "Kira", "hp"), left(table, "Kira", "hit_dice")) == (7, 0)
    with pytest.raises(Refusal, match="between fights"):
        use(fight(FIFTH, "hp=1/8"), "spend hit die")


@pytest.mark.parametrize(
    ("rest", "after"),
    [
        ({"days": 0}, (5, 1, 2, ["burning", "marked"], ["grow"])),
        ({"days": 3}, (8, 0, 0, ["marked"], [])),
        ({"rest": "holiday"}, (20, 3, 2, [], [])),
    ],
)
def test_rests(rest, after):
    kira = sheet(GAME, "life=5/20 strain=3 ward=2 conditions=burning,marked actions=grow,breath")
    kira.condition.used = {"grow": 1, "breath": 1}
    TakeRest(**rest).apply(kira, EditContext({}))
    live = kira.live()
    assert (
        live["life"],
        live["strain"],
        live["ward"],
        kira.conditions(),
        [*kira.condition.used],
    ) == after


def test_an_action_of_ones_own():
    kira = sheet(FIFTH, "slots2=1 int=18")
    spell = {"save": "con", "against": "spell_dc", "damage": "3d8", "type": "Cold", "half": True}
    told = OwnAction(name="Frost", cost="2nd slots", **spell).apply(kira, EditContext({}))
    assert told == "**Frost**: Con save against 14, 3d8 cold (or half) · costs 1 of 2nd slots"
    table = fight(FIFTH, kira)
    use(table, "frost", dice=[14, 1, 2, 4])
    assert left(table, pool="hp") == 5 and left(table, "Kira", "slots2") == 0
    with pytest.raises(Refusal, match="at most 200 dice"):
        OwnAction(name="Doom", damage="201d6").apply(kira, EditContext({}))


def test_changing_part_of_an_action_keeps_the_rest():
    told = OwnAction(name="Longsword", damage="1d10").apply(sheet(FIFTH), EditContext({}))
    assert told == "**Longsword**: +2 to hit, 1d10 slashing"


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("1d8 + a + b", "1d8+2"),
        ("(a)d10", "3d10"),
        ("1d(a * 2) - a", "1d6-3"),
        ("a * -2 + 6", "0"),
        ("max(a, b) + 2d6 + target.some_value", "2d6+their some value+3"),
        ("2 + critical", "critical+2"),
    ],
)
def test_formulas_are_shown_in_numbers(text, shown):
    assert worked(text, {"a": 3, "b": -1}) == shown


@pytest.mark.parametrize("target", ["Ogre", None])
def test_attack_is_the_best_attack(target):
    table = fight(FIFTH, "str=16 actions=dagger,greataxe", "hp=30")
    use(table, "attack", target, [15, 12])
    assert left(table, pool="hp") == 30 - 12 - 3


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize(("dice", "hp"), [([20, 25], 10), ([20, 26, 3], 7)])
def test_an_unasked_reaction_holds_nobody_up(hidden, dice, hp):
    table = fight(GAMES["d100"], hidden=hidden)
    use(table, "brawl", dice=dice)
    assert left(table, pool="hp") == hp and table.awaited() == [("Ogre", "turn")]
