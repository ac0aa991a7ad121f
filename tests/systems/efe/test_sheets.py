import pytest
from pydantic import ValidationError

from bot.dice.names import PlainPool
from bot.dice.source import ScriptedDice
from bot.engine import EditContext
from bot.errors import Refusal
from bot.systems.efe.sheet.abilities import MAX_ABILITIES, MAX_TEXT
from bot.systems.efe.sheet.drafts import Claim, WriteFeature, WriteGear, WriteSpecial
from bot.systems.efe.sheet.edits import Create, LevelUp, Rest
from bot.systems.efe.sheet.sheet import EfeSheet
from bot.systems.efe.sheet.statuses import StatusName, new_status
from bot.systems.efe.sheet.tables import rating_points
from tests.systems.efe.cast import NPC, PLAYER, feature, gear, sheet

KIRA = {"power": 6, "speed": 3, "health": 4, "defense": 1, "will": 2, "magic": 2}


def made(**changes):
    return Create(**KIRA | changes).make(PLAYER)


def write(edit, onto, name, context=PLAYER, **fields):
    return edit(name=name, **fields).apply(onto, context)


def pools(of):
    return [str(pool) for pool in of.pools()]


def test_rating_points_follow_the_table():
    assert [rating_points(n) for n in (1, 5, 10, 15, 20, 25)] == [18, 26, 36, 46, 56, 71]


@pytest.mark.parametrize(("rating", "bonus"), [(0, 0), (1, 1), (5, 1), (6, 2), (20, 4), (21, 5)])
def test_a_bonus_is_a_fifth_rounded_up(rating, bonus):
    assert sheet(power=rating).values()["Power"] == bonus


@pytest.mark.parametrize(
    ("garments", "hp", "shield", "movement"),
    [
        ("Casual", 8, 2, 5),
        ("Light", 12, 2, 4),
        ("Medium", 16, 4, 4),
        ("Heavy", 20, 6, 3),
        ("Heavy+", 24, 8, 2),
    ],
)
def test_garments(garments, hp, shield, movement):
    kira = made(power=1, defense=6, garments=garments)
    assert pools(kira) == [
        f"HP {hp}/{hp}",
        f"Shield {shield}/{shield}",
        "SkP 2/2",
        "SP 2/2",
        "Special 0/1",
    ]
    assert kira.movement == movement


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"power": 7, "speed": 2}, "no Rating may be above 6"),
        ({"speed": 4}, "Level 1 has 18 Rating points, and those Ratings add up to 19"),
        ({"health": 0}, "Health needs at least 1"),
        ({"magic": -1}, "`magic` is out of range"),
        ({"level": 26}, "`level` is out of range"),
        ({"level": 2, "power": 9}, "Level 2 has 20 Rating points"),
    ],
)
def test_creation_names_the_broken_limit(changes, reason):
    with pytest.raises(Refusal, match=reason):
        made(**changes)


def test_the_cap_holds_at_level_one_only():
    assert made(level=2, power=8).build.power == 8


def test_levelling_spends_points_and_heals_nothing():
    kira = made()
    kira.condition.hp, kira.condition.fresh = 5, False
    assert "Health 4 → 6" in LevelUp(health=2).apply(kira, PLAYER)
    assert pools(kira)[0] == "HP 5/12"
    with pytest.raises(Refusal, match="Level 3 has 22"):
        LevelUp(power=3).apply(kira, PLAYER)
    with pytest.raises(Refusal, match="Level 25 is the last"):
        LevelUp().apply(made(level=25), PLAYER)


@pytest.mark.parametrize(
    ("edit", "level", "allowed"),
    [
        *(
            (WriteFeature, *case)
            for case in [(1, 1), (4, 1), (5, 2), (14, 2), (15, 3), (20, 4), (25, 4)]
        ),
        *((WriteSpecial, *case) for case in [(9, 0), (10, 1), (25, 1)]),
        *((WriteGear, *case) for case in [(1, 1), (24, 1), (25, 2)]),
    ],
)
def test_unlocks(edit, level, allowed):
    kira = made(level=level)
    for number in range(allowed):
        write(edit, kira, f"Thing {number}")
    with pytest.raises(Refusal, match=f"Level {level} allows {allowed} "):
        write(edit, kira, "One more")


def test_four_features_are_earned_and_three_equipped():
    kira = made(level=20)
    for name in "ABCD":
        write(WriteFeature, kira, name)
    assert [one.equipped for one in kira.build.features] == [True, True, True, False]
    with pytest.raises(Refusal, match="At most 3 Features are equipped"):
        write(WriteFeature, kira.model_copy(deep=True), "D", equipped=True)
    write(WriteFeature, kira, "a", equipped=False)
    write(WriteFeature, kira, "D", equipped=True)
    assert [one.name for one in kira.equipped()] == ["B", "C", "D"]


@pytest.mark.parametrize(("level", "slots"), [(9, 0), (10, 1), (15, 2), (20, 3), (25, 3)])
def test_threshold_slots(level, slots):
    kira = made(level=level, power=10)
    names = ["Survivor", "Resilience", "Liberal Mobility", "Double Intention"]
    for name in names[:slots]:
        Claim(name=name).apply(kira, PLAYER)
    with pytest.raises(Refusal, match=f"allows {slots} Threshold"):
        Claim(name=names[slots]).apply(kira, PLAYER)


@pytest.mark.parametrize(("name", "needed"), [("Survivor", 10), ("Poise", 15), ("Gamble", 20)])
def test_a_list_opens_with_any_one_rating(name, needed):
    Claim(name=name).apply(made(level=10, magic=needed), PLAYER)
    with pytest.raises(Refusal, match=f"needs a Rating of {needed}"):
        Claim(name=name).apply(made(level=10, magic=needed - 1), PLAYER)


def test_only_the_judge_gives_gear_beyond_the_allowance():
    kira = made()
    write(WriteGear, kira, "Sword")
    with pytest.raises(Refusal, match="Only a campaign's Judge"):
        write(WriteGear, kira, "Shield", gift=True)
    assert "from the Judge" in write(
        WriteGear, kira, "Cloak", EditContext({}, by_gm=True), gift=True
    )
    kira.check_limits(PLAYER)


def test_rewriting_keeps_what_is_left_out_and_removing_frees_the_slot():
    kira = made()
    write(WriteFeature, kira, "Bolt", theme="magical", die=8, status="Dazed")
    assert "2 SP · d8 damage · Dazed" in write(WriteFeature, kira, "bolt", cost=2)
    assert "Dazed" not in write(WriteFeature, kira, "bolt", status="none")
    WriteFeature(name="bo", remove=True).apply(kira, PLAYER)
    write(WriteFeature, kira, "Other")
    assert [one.name for one in kira.abilities()] == ["Other"]


@pytest.mark.parametrize(
    ("fields", "reason"),
    [
        ({"name": "Gamble"}, "already the name"),
        ({"name": "X", "bonus": 2}, "which `rating`"),
        ({"name": "X", "cost": 21}, "`cost` must be a whole number from 0 to 20"),
        ({"name": "X", "die": 20}, "4, 6, 8, 10 or 12"),
        ({"name": "X", "status": "Sleepy"}, "no status called"),
        ({"name": "X", "text": "x" * 201}, "the limit is 200"),
    ],
)
def test_a_feature_that_makes_no_sense_is_refused(fields, reason):
    with pytest.raises(Refusal, match=reason):
        write(WriteFeature, made(), **fields)


def test_a_rest_refills_all_but_consumables_and_the_special_point():
    kira = gear(gear(sheet(defense=5), "Potion", kind="Consumable"), "Wand", uses=2)
    kira.condition = kira.condition.model_copy(
        update={"hp": 0, "shield": 0, "skp": 0, "sp": 0, "used": {"Potion": 1, "Wand": 2}}
    )
    kira.condition.statuses = [new_status(StatusName.BLINDED), new_status(StatusName.FLYING)]
    with pytest.raises(Refusal, match="Nobody rests in a fight"):
        Rest().apply(kira, EditContext({}, fighting=True))
    assert "Still Flying:" in Rest().apply(kira, PLAYER)
    assert pools(kira) == ["HP 40/40", "Shield 1/1", "SkP 5/5", "SP 5/5", "Special 0/1"]
    assert kira.condition.used == {"Potion": 1}


def test_setting_fields():
    kira = made()
    assert kira.set_field("hp", "3", PLAYER) == "HP 8 → HP 3/8"
    assert kira.set_field("hp", "+99", PLAYER) == "HP 3 → HP 8/8"
    assert kira.set_field("garments", "heavy", PLAYER) == "Garments Casual → Heavy"
    assert kira.set_field("health", "1", PLAYER) == "Health 4 → 1"
    assert pools(kira)[0] == "HP 5/5"
    with pytest.raises(Refusal, match="from 0 to 2"):
        kira.set_field("SkP", "3", PLAYER)
    with pytest.raises(Refusal, match="above 6"):
        kira.set_field("power", "7", PLAYER)


def test_a_hand_typed_sheet_starts_rested():
    build = KIRA | {"garments": "light", "features": [{"name": "Jab", "status": "dazed"}]}
    kira = EfeSheet.model_validate({"build": build, "condition": {}})
    kira.fit_condition()
    kira.check_limits(PLAYER)
    assert pools(kira) == ["HP 12/12", "Shield 1/1", "SkP 2/2", "SP 2/2", "Special 0/1"]


def test_an_import_is_held_to_the_budgets():
    cheat = EfeSheet.model_validate({"build": KIRA | {"thresholds": ["Poise"]}, "condition": {}})
    cheat.check_limits(NPC)
    with pytest.raises(Refusal, match="allows 0 Thresholds"):
        cheat.check_limits(PLAYER)
    with pytest.raises(ValidationError):
        EfeSheet.model_validate({"build": KIRA, "condition": {"special": 2}})


def test_a_sheet_holds_a_limited_number_even_for_an_npc():
    boss = sheet()
    for number in range(MAX_ABILITIES):
        feature(boss, f"F{number}", text="x" * MAX_TEXT)
    with pytest.raises(Refusal, match="at most 6"):
        feature(boss, "More")


@pytest.mark.parametrize(
    ("faces", "success", "word"),
    [
        ([10, 12], True, "Success"),
        ([10, 13], False, "Tie"),
        ([17, 2], True, "Critical"),
        ([2, 9], False, "Failure"),
    ],
)
def test_a_roll_versus_a_rating_is_a_challenge_against_the_judge(faces, success, word):
    check = made().check(PlainPool(1, 20, 1), "power to lift it", {})
    result = check.roll(ScriptedDice(faces))
    assert (result.total, result.success, check.comment) == (faces[0] + 3, success, "to lift it")
    assert word in result.text


def test_only_a_d20_versus_a_rating_is_a_challenge():
    for pool in (PlainPool(2, 6), None):
        with pytest.raises(Refusal, match="one d20"):
            made().check(pool, "Power", {})
    assert made().check(None, "Level", {}) is None
