"""Making characters, changing them, draining and resting."""

import pytest

from bot.engine import EditContext, Pool
from bot.errors import Refusal
from bot.systems.enneazatton.edits import Create, Recover, SetShield, SetWeapon, Train
from bot.systems.enneazatton.sheet import EnneaSheet
from tests.systems.enneazatton.tables import CONTEXT, character


def edited(sheet, *edits):
    for edit in edits:
        if isinstance(edit, tuple):
            sheet.set_field(*map(str, edit), CONTEXT)
        else:
            edit.apply(sheet, CONTEXT)
        sheet.fit_condition()
    return EnneaSheet.model_validate_json(sheet.model_dump_json())


def test_a_new_character():
    sheet = Create(agility=5, fortitude=1, willpower=2).make(EditContext({}))
    assert sheet.pools() == [Pool("HP", 10, 10), Pool("Stamina", 3, 3)]
    assert [weapon.damage for weapon in sheet.build.weapons] == [3]
    assert (sheet.build.shield, sheet.values()["Log"]) == (0, 3)


@pytest.mark.parametrize("options", [{"strength": 7}, {"logic": 0}, {"hp": 0}])
def test_creation_limits(options):
    with pytest.raises(Refusal):
        Create(**options).make(EditContext({}))


def test_an_import_with_no_condition_is_fresh():
    build = {"hp": 14, "training": {"ettiquette": 2}}
    sheet = EnneaSheet.model_validate({"build": build, "condition": {}})
    sheet.fit_condition()
    sheet.check_limits(CONTEXT)
    assert (sheet.hp, sheet.skill("Etiquette").points) == (Pool("HP", 14, 14), 2)


@pytest.mark.parametrize(
    "build",
    [
        {"training": {"Combat": 1}},
        {"training": {"Cooking": 1}},
        {"skills": {"Law": ["Str", "Str", "Str"]}},
        {"weapons": [{"name": "Axe"}, {"name": "AXE"}]},
    ],
)
def test_impossible_imports_name_the_field(build):
    with pytest.raises(Refusal, match=next(iter(build))):
        EnneaSheet.model_validate({"build": build, "condition": {}}).check_limits(CONTEXT)


@pytest.mark.parametrize(
    "edit",
    [
        *(Train(skill=name, points=1) for name in ("Physical", "Social", "Mental", "Combat")),
        Train(skill="Cooking", points=1),
        Train(skill="Law", points=1, attributes="Str"),
        SetWeapon(name="Axe", damage=3, attributes="Str/Agi"),
        SetWeapon(name="Basic weapon", damage=0),
        ("Law", -1),
        ("Combat", 1),
        ("HP", 11),
        ("Stamina", 7),
        ("Death dice", 2),
    ],
)
def test_refused_edits(edit):
    with pytest.raises(Refusal):
        edited(character(), edit)


@pytest.mark.parametrize(
    ("edit", "options"),
    [
        (Train, {"skill": "Law", "points": -1}),
        (SetWeapon, {"name": "Axe", "damage": 100}),
        (SetShield, {"value": -1}),
        (Recover, {"days": 0}),
    ],
)
def test_numbers_out_of_range(edit, options):
    with pytest.raises(Refusal, match="whole number"):
        edit(**options)


def test_tables_add_skills_and_edit_the_fighting_ones():
    sheet = edited(
        character(dexterity=5),
        Train(skill="Cooking", points=2, attributes="dex, log, emp"),
        Train(skill="weapons", points=1, attributes="Dex"),
        SetWeapon(name="Rapier", damage=2),
        SetWeapon(name="Club", damage=4, attributes="Str/Str/For"),
        Train(skill="club", points=3),
    )
    assert (sheet.skill("Cooking").ratings, sheet.skill("Cooking").points) == ((5, 3, 3), 2)
    rapier, club = map(sheet.weapon_skill, sheet.build.weapons)
    assert (rapier.name, rapier.ratings, rapier.points) == ("Rapier", (5, 5, 5), 1)
    assert (club.attributes, club.points) == (("Str", "Str", "For"), 3)
    sheet = edited(
        sheet, Train(skill="Cooking", points=0, attributes="none"), ("main weapon", "club")
    )
    assert not sheet.has_skill("Cooking")
    assert sheet.build.weapons[0].name == "Club"


def test_the_fullest_sheet_fits_an_embed_field():
    sheet = character()
    for number in range(8):
        sheet = edited(sheet, SetWeapon(name=f"{number}".ljust(40, "_"), damage=99))
    for number in range(15):
        sheet = edited(sheet, Train(skill=f"s{number}".ljust(40, "*"), points=15, attributes="Str"))
    sheet = edited(sheet, *((name, 15) for name in sheet.field_names()[23:]))
    assert max(len(section.text) for section in sheet.sections()) <= 1024


@pytest.mark.parametrize(("days", "strength"), [(1, -1), (2, 0), (3, 1), (4, 1), (5, 2), (8, 3)])
def test_regaining_point_n_takes_n_days(days, strength):
    sheet = edited(character(), ("Str", -2))
    assert sheet.values()["Str"] == 0
    assert edited(sheet.model_copy(deep=True), Recover(days=days)).current("Str") == strength
    assert edited(sheet, *[Recover(days=1)] * days).current("Str") == strength


def test_rest_heals_fortitude_a_day_and_stops_at_the_maximum():
    sheet = edited(character(fortitude=2), ("HP", 3), Recover(days=2))
    assert sheet.hp.current == 7
    assert edited(sheet, Recover(days=3650)).hp.current == 10


def test_a_base_attribute_changes_for_good():
    sheet = edited(character(), ("base str", 2), ("agility", 5), Recover(days=30))
    assert (sheet.current("Str"), sheet.base("Agi")) == (2, 5)


@pytest.mark.parametrize(("base", "now"), [(1, 1), (2, 2), (4, 2), (6, 3)])
def test_a_new_base_takes_in_a_drain(base, now):
    assert edited(character(agility=5), ("Agi", 2), ("Base Agi", base)).current("Agi") == now


def test_a_drain_shrinks_stamina():
    assert edited(character(), ("Stamina", 6), ("Wil", -1)).stamina == Pool("Stamina", 3, 3)


def test_ways_on_for_the_dying_and_the_dead():
    sheet = edited(character(), ("HP", -4))
    with pytest.raises(Refusal, match="death dice"):
        edited(sheet, Recover(days=1))
    sheet = edited(sheet, ("Death dice", "stable"), Recover(days=1))
    assert (sheet.hp.current, sheet.health) == (-1, "stable")
    assert edited(sheet, Recover(days=1)).health == "standing"
    dead = edited(character(), ("HP", -6))
    with pytest.raises(Refusal, match="dead"):
        edited(dead, Recover(days=9))
    assert edited(dead, ("HP", 1)).health == "standing"


def test_no_rest_in_a_fight():
    with pytest.raises(Refusal):
        Recover(days=1).apply(character(), EditContext({}, fighting=True))
