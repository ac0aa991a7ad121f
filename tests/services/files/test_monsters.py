"""Stat blocks, all invented, read into sheets."""

import pytest

from bot.engine import EditContext, flow
from bot.errors import Refusal
from bot.services.files.monsters import formats
from bot.services.files.monsters import sheet as monsters
from bot.systems.rulefile import BUILT_IN
from bot.systems.rulefile.moves.using import Use
from tests.kit.rules_table import RulesTable

GAME = BUILT_IN[0]
HIT = "Melee Weapon Attack: +6 to hit, reach 10 ft., one target. Hit: 9 (2d6 + 2) piercing damage"
SHOT = "Ranged Weapon Attack: +3 to hit, range 40/90 ft., one target. Hit: 3 (1d6) acid damage."
BRINE = (
    "The newt sprays brine in a 30-foot cone. Each creature in that area must make a DC 13 "
    "Dexterity saving throw, taking 7 (2d6) cold damage on a failed save, or half as much damage "
    "on a successful one."
)


def newt(actions=(), **more):
    listed = [{"Name": name, "Content": text} for name, text in dict(actions).items()]
    numbers = {"HP": {"Value": 40}, "AC": {"Value": 14}, "Abilities": {"Str": 15, "Dex": 14}}
    return {"Name": "Bog Newt", **numbers, "Actions": listed, **more}


def made(item):
    return monsters.make(GAME, formats.read(item), EditContext({}, npc=True))


def facing(item):
    table = RulesTable(GAME, order="sides")
    table.join("Kira", made(newt()).sheet)
    table.join("Newt", made(item).sheet, npc=True)
    table.begin()
    return table


def test_extra_damage_is_doubled_by_a_critical_and_a_riders_is_not():
    rider = (
        " plus 2 (1d4) fire damage. The target must succeed on a DC 12 Constitution saving throw "
        "or take 4 (1d8) poison damage and become poisoned for 1 minute."
    )
    table = facing(newt({"Barb": HIT + rider}))
    table.press("Kira", "Pass")
    table.act("Newt", Use(action="Barb"), dice=[20, 1, 2, 3, 4, 1, 2, 11, 5])
    assert table.sheet("Kira").live()["hp"] == 40 - (10 + 2) - 3 - 5
    assert table.sheet("Kira").conditions() == ["poisoned"]


def test_the_text_outranks_the_fields():
    breath = {"name": "Brine", "desc": BRINE, "dc": {"dc_value": 9, "success_type": "none"}}
    breath["usage"] = {"type": "recharge on roll", "min_value": 5}
    scores = ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"]
    item = dict.fromkeys(scores, 12) | {"index": "n", "name": "N", "hit_points": 9}
    item |= {"armor_class": [{"value": 11}, {"type": "spell", "value": 14}], "actions": [breath]}
    item |= {"proficiencies": [{"value": 5, "proficiency": {"name": "Saving Throw: WIS"}}]}
    sheet = made(item | {"challenge_rating": 9, "speed": {"walk": "0 ft.", "swim": "25 ft."}}).sheet
    assert sheet.build.actions["Brine"] == {
        **{"save": "dex_save", "against": "13", "damage": "2d6", "type": "cold", "half": True},
        **{"uses": 1, "recharge": "1d6 >= 5", "most": 3, "area": True},
        **{"range": "30", "spread": "15"},
    }
    live = sheet.live()
    assert [live[key] for key in ("ac", "wis_save", "prof", "speed")] == [11, 5, 4, 25]
    assert [str(pool) for pool in sheet.pools()] == ["HP 9/9"]


def test_an_armor_class_that_is_listed_twice_counts_once():
    scores = ("strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma")
    item = {"index": "newt", "name": "Newt", "hit_points": 9, **dict.fromkeys(scores, 10)}
    item["armor_class"] = [{"type": "spell", "value": 14}] * 2
    assert made(item).sheet.live()["ac"] == 14


@pytest.mark.parametrize(
    ("section", "name", "text"),
    [
        ("Reactions", "Parry", "The newt adds {} to its AC against one melee attack."),
        ("Traits", "Spellcasting", "A 1st-level spellcaster: ability is Wisdom (spell save DC {})"),
        ("Traits", "Spellcasting", "A {}th-level spellcaster: ability is Wisdom (spell save DC 9)"),
    ],
)
def test_a_number_of_thousands_of_digits_is_left_to_the_gm(section, name, text):
    entry = {"Name": name, "Content": text.format("9" * 5000)}
    assert made(newt(**{section: [entry]})).outcomes[0].grade == monsters.NOT


def area(where):
    return BRINE.replace("in a 30-foot cone. Each creature in that area", where)


@pytest.mark.parametrize(
    ("text", "lengths"),
    [
        (HIT, [("10", None)]),
        (HIT.replace("reach 10", "reach 0"), [("5", None)]),
        (HIT.replace("10 ft.", "10 ft. or range 20/60 ft."), [("10", None), ("20", None)]),
        (SHOT, [("40", None)]),
        (SHOT.replace("range 40", "reach 40"), [("40", None)]),
        (BRINE.replace("30-", "1 5-"), [("15", "10")]),
        (BRINE.replace("cone", "line"), [("30", "5")]),
        (area("about. Each creature within 20 feet of it"), [("20", "40")]),
        (area("in a 10-foot radius. Each creature there"), [("10", "20")]),
        (area("at a spot within 60 feet. Each creature within 10 feet of it"), [("60", "10")]),
    ],
)
def test_range_and_spread(text, lengths):
    own = made(newt({"It": text})).sheet.build.actions.values()
    assert [(each["range"], each.get("spread")) for each in own] == lengths


def crowd(item, *names):
    table = RulesTable(GAME, order="sides")
    for name in names:
        table.join(name, made(newt()).sheet)
    table.join("Newt", made(item).sheet, npc=True)
    return table


def breathe(table, names, move):
    table.begin()
    for name in names:
        table.press(name, "Pass")
    table.act("Newt", move)
    return "".join(name for name in names if table.sheet(name).live()["hp"] < 40)


def test_an_area_takes_more_than_its_usual_count_if_they_are_named_or_stand_in_it():
    item = newt({"Brine": BRINE})
    assert len(breathe(crowd(item, *"VWXYZ"), "VWXYZ", Use(action="Brine"))) == 3
    table = crowd(item, *"VWXYZ")
    named = Use(action="Brine", seats=[table.fight.find(name).id for name in "VWXY"])
    assert breathe(table, "VWXYZ", named) == "VWXY"
    table = crowd(item, *"VWXYZ")
    table.lay_map("12x8", Newt="A4", V="C4", W="D3", X="E5", Y="F4", Z="J4")
    assert breathe(table, "VWXYZ", Use(action="Brine")) == "VWXY"


def test_a_grapple_ends_with_the_fight():
    table = facing(newt({"Coil": HIT + ", and the target is grappled (escape DC 12)."}))
    table.press("Kira", "Pass")
    table.act("Newt", Use(action="Coil"), dice=[15, 1, 1])
    sheet = table.sheet("Kira")
    assert sheet.conditions() == ["grappled"]
    GAME.release(sheet)
    assert sheet.conditions() == []


def test_a_healing_touch_is_for_others():
    touch = "The newt touches another creature. The target regains 4 (1d8) hit points."
    table = facing(newt({"Balm": touch}))
    table.press("Kira", "Pass")
    with pytest.raises(Refusal, match="someone other than"):
        table.act("Newt", Use(action="Balm", target="Newt"))


@pytest.mark.parametrize(
    ("speeds", "speed"),
    [(["10 ft.", "fly 60 ft."], 10), (["0 ft., fly 50 ft."], 50), (["burrow 5", "swim 40"], 40)],
)
def test_speed(speeds, speed):
    assert made(newt(Speed=speeds)).sheet.live()["speed"] == speed


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("The newt makes three barb attacks.", [["3barb"]]),
        ("The newt makes two melee attacks or two ranged attacks.", [["2barb"], ["2spit"]]),
        (
            "The newt makes three attacks: two with its barbs and one with its spit or barb.",
            [["2barb", "1spit"], ["2barb", "1barb"]],
        ),
        ("The newt makes four attacks: two with its barbs and one with its spit.", []),
        ("The newt makes two tail attacks.", []),
        ("The newt makes two barb attacks. It can't aim both at one foe.", []),
    ],
)
def test_multiattack(text, options):
    own = made(newt({"Multiattack": text, "Barb": HIT, "Spit": SHOT})).sheet.build.actions
    steps = [table["then"] for name, table in own.items() if "Multi" in name and "then" in table]
    assert [[s.get("times", "1") + s["use"] for s in each] for each in steps] == options


def test_what_depends_on_the_unknown_is_left_to_the_gm():
    rider = (
        ". If the target is a gnome, it must succeed on a DC 9 Wisdom saving throw or be stunned."
    )
    split = ["cold", "bludgeoning", "piercing", "and slashing from wooden weapons"]
    monster = made(newt({"Barb": HIT + rider, "Sulk": "It hides."}, DamageResistances=split))
    assert monster.sheet.build.resist == ["cold"]
    assert monster.sheet.build.actions["Barb"]["then"] == [{"ruling": rider[2:]}]
    assert [each.grade for each in monster.outcomes] == [
        monsters.NOT,
        monsters.PARTLY,
        monsters.NOT,
    ]
    assert "gnome" in monster.notes and "bludgeoning, piercing, and slashing" in monster.notes


@pytest.mark.parametrize("who", ["a creature other than a gnome or ooze", "Large or smaller"])
def test_a_rider_for_a_size_or_kind_is_applied_and_says_so(who):
    rider = (
        f". If the target is {who}, it must succeed on a DC 9 Wisdom saving throw or be stunned."
    )
    table = facing(newt({"Barb": HIT + rider}))
    table.press("Kira", "Pass")
    table.act("Newt", Use(action="Barb"), dice=[15, 1, 1, 8])
    assert table.sheet("Kira").conditions() == ["stunned"] and f"target is {who}." in table.text


@pytest.mark.parametrize(("save", "told"), [(8, True), (9, False)])
def test_what_follows_a_failed_save_is_told_only_then(save, told):
    rider = ". The target must succeed on a DC 9 Wisdom saving throw or grow gills."
    table = facing(newt({"Barb": HIT + rider}))
    table.press("Kira", "Pass")
    table.act("Newt", Use(action="Barb"), dice=[15, 1, 1, save])
    assert ("grow gills" in table.text) == told


@pytest.mark.parametrize(
    ("tactic", "hidden", "hp"), [(None, False, 40), ("aggressive", True, 40), (None, False, 1)]
)
def test_the_rest_reaches_the_gm(tactic, hidden, hp):
    barb = HIT.replace("+6", "+30") + ". Moss grows on the target."
    table = RulesTable(GAME, order="sides")
    table.join("Kira", made(newt()).sheet)
    beast = newt({"Multiattack": "The newt makes two barb attacks.", "Barb": barb})
    table.join("Newt", made(beast).sheet, npc=True, hidden=hidden)
    table.begin()
    table.press("Kira", "Pass")
    table.fight.find("Newt").tactic = tactic
    table.sheet("Kira").condition.pools["hp"] = hp
    with table.step([9, 1, 1] * (2 if hp > 1 else 1), by_gm=True) as scene:
        flow.act(scene, Use(action="Multiattack"), scene.fight.find("Newt"))
    assert "ruling" in table.kinds and table.gm_text.count("Moss grows") == 1
    assert ("For the GM" in table.text) != hidden
    assert scene.to_ping == ([None] if tactic else [])


def test_thrown_and_two_handed_uses():
    text = (
        "Melee or Ranged Weapon Attack: +2 to hit, reach 5 ft. or range 15/45 ft., one target. "
        "Hit: 2 (1d4) piercing damage, or 5 (1d10) piercing damage if used with two hands."
    )
    own = made(newt({"Gig": text})).sheet.build.actions
    assert {name: (each["attack"], each["damage"]) for name, each in own.items()} == {
        "Gig": ("attack", "1d4"),
        "Gig (two hands)": ("attack", "1d10"),
        "Gig (ranged)": ("ranged", "1d4"),
    }


@pytest.mark.parametrize(("bonus", "key"), [(2, "until"), (3, "cancel")])
def test_parry_turns_a_near_hit(bonus, key):
    text = f"The newt adds {bonus} to its AC against one melee attack."
    table = facing(newt(Reactions=[{"Name": "Parry", "Content": text}]))
    assert key in table.sheet("Newt").build.actions["Parry"]
    table.act("Kira", Use(action="unarmed_strike"), dice=[9 + bonus])  # With +4, against 14.
    table.press("Newt", "Parry")
    assert [table.sheet("Newt").live()[each] for each in ("hp", "ac")] == [40, 14]


def test_a_bad_field_is_named():
    with pytest.raises(Refusal, match=r"`HP\.Value` cannot be read"):
        made(newt(HP={"Value": "lots"}))
