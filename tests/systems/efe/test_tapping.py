"""Buttons, menus and archetypes: the game for someone who types nothing."""

import pytest

from bot.engine.legal import chance_of, legal_moves
from bot.errors import Refusal
from bot.systems.efe import SYSTEM
from bot.systems.efe.moves.intentions import Intend
from bot.systems.efe.moves.responses import Respond
from bot.systems.efe.sheet.edits import Create
from tests.kit.tapping import play_by_offers
from tests.systems.efe.cast import (
    PLAYER,
    attack,
    duel,
    feature,
    gear,
    give,
    hp,
    sheet,
    special,
    strike,
    totals,
)
from tests.systems.efe.matches import made


def chances(table, name):
    fight, seat = table.fight, table.fight.find(name)
    choices = [move.choice for move in legal_moves(SYSTEM, fight, seat)]
    return {c.label: chance_of(SYSTEM, fight, seat, SYSTEM.action(c.action)) for c in choices}


def line(table, name):
    standing = SYSTEM.standing(table.fight, table.fight.find(name))
    return [*map(str, standing.pools), *standing.values]


@pytest.mark.parametrize(
    ("index", "first"),
    list(enumerate(["Cleave", "Ember", "Knives", "Magic", "Bash"])),
)
def test_an_archetype_spends_its_budget_and_leads_with_its_best_blow(index, first):
    archetype = SYSTEM.archetypes[index]
    one = made(archetype)
    one.check_limits(PLAYER)
    assert one.sections()[-1].title == "Nothing left to spend" and len(archetype.about) <= 100
    assert duel(one).buttons("Kira")[0] == f"Fight Ogre with {first}"


def test_the_budget_says_what_is_left():
    assert Create(power=6, health=4).make(PLAYER).sections()[-1].text.split("\n") == [
        "**8 Rating points, 1 Feature and 1 Gear**",
        "10 of 18 Rating points are spent, at most 6 in one.",
        "Level 5 brings 1 Feature.",
    ]


def test_a_row_mixes_kinds_of_move_and_every_turn_label_can_be_queued():
    kira = gear(feature(sheet(magic=20), "Bolt", theme="magical", die=10), "Tonic", effect="heal")
    table = duel(kira, ally=sheet())
    for number in range(5):
        table.join(f"Rat {number}", sheet(), npc=True, initiative=0)
    table.set("Bo", "HP", 0)
    table.set("Kira", "HP", 20)
    assert table.buttons("Kira")[:4] == [
        "Fight Ogre with Bolt",
        "Use Bolt on Ogre",
        "Heal Bo",
        "Use Tonic",
    ]
    fight, seat = table.fight, table.fight.find("Kira")
    blows = SYSTEM.moves_against(fight, seat, SYSTEM.opponents(fight, seat))
    blows = [choice for choice in blows if choice.action.kind == "intend"]
    assert len(blows) == 4 * 6 + 1
    for choice in blows:
        read = SYSTEM.read_move(fight, seat, choice.label)
        assert read.model_copy(update={"any_foe": False}).stored() == choice.action
    labels = table.legal("Kira")
    assert len(labels) == len(set(labels)) and "Attack Bo" not in labels
    table.press("Kira", "Use Tonic", dice=[3])
    assert hp(table, "Kira") == 24 and table.awaited() == [("Kira", "turn")]


def test_a_blow_that_the_foe_is_immune_to_is_not_recommended():
    table = duel(feature(sheet(), "Torch", die=12, source="fire", cost=0))
    assert table.buttons("Kira")[0] == "Fight Ogre with Torch"
    give(table, "Ogre", "Immune fire")
    assert table.buttons("Kira")[0] == "Fight Ogre"


def test_chances():
    # Of 400 pairs of faces, a lead of 0 wins 190, of 1 wins 210, of 2 wins 229, and of -1 wins 171.
    table = duel(ogre=sheet(speed=10))
    assert chances(table, "Kira")["Attack Ogre"] == "52.5% to hit, 42.8% against a Response"
    assert chances(table, "Kira")["Will Challenge"] == "52.5% to win"
    table.press("Kira", "Attack Ogre")
    assert chances(table, "Ogre")["Respond"] == "52.5% to win · 1 SkP"
    assert chances(table, "Ogre")["No response"] == "52.5% that it succeeds"
    table.press("Ogre", "Respond", dice=[6, 5])
    assert chances(table, "Kira")["Pay"] == "42.8% to win the reroll"


def test_a_chance_counts_what_the_ability_starts():
    kira = special(sheet(), "Rage", rating="Power", bonus=3, momentum=1, die=8)
    kira.condition.special = 1
    table = duel(kira)
    # At +9 the Judge wins or ties only with 9 to 19 more: 11 + 10 + … + 1 = 66 pairs.
    assert chances(table, "Kira")["Use Rage"].startswith("83.5% to hit")
    table.press("Kira", "Use Rage")
    table.press("Ogre", "No response", dice=[2, 19])
    assert totals(table) == [11, 19]


def test_no_chance_follows_a_hidden_npcs_numbers():
    def seen(ogre):
        table = duel(ogre=ogre, hidden=True)
        before = chances(table, "Kira")
        table.press("Kira", "Pass")
        table.press("Ogre", "Attack Kira")
        return before, chances(table, "Kira")

    assert seen(sheet()) == seen(sheet(power=30, speed=30, will=0))


def test_a_hidden_npcs_button_does_the_nearest_legal_thing():
    table = duel(ogre=sheet("Plot Armor", "Surge", will=0, magic=1), hidden=True)
    table.act("Kira", attack())
    with pytest.raises(Refusal, match="SkP 0/0"):
        table.act("Ogre", Respond())
    table.press("Ogre", "Respond", dice=[2, 10])
    assert table.text.startswith("Ogre makes no Response") and "SkP 0/0" in table.gm_text
    table.act("Ogre", attack(rating="Magic"))
    table.press("Kira", "Respond", dice=[15, 2, 1])
    assert table.buttons("Ogre") == ["Continue", "Threshold 2"]
    for label in table.buttons("Ogre"):
        table.press("Ogre", label)
        assert table.text == "Ogre holds back."


def test_a_hidden_npcs_thresholds_are_named_in_the_judges_menu_alone():
    table = duel(ogre=sheet("Plot Armor", "Liberal Mobility"), hidden=True)
    table.act("Kira", attack())
    assert table.buttons("Ogre") == ["Respond", "Threshold 2", "No response"]
    assert chances(table, "Ogre")["Threshold 2"].startswith("Liberal Mobility")
    table.press("Ogre", "Respond", dice=[15, 2])
    assert table.buttons("Ogre") == ["Threshold 1", "Let it stand"]
    table.order("Ogre", "after roll", "Plot Armor")
    assert "Ogre wins" in table.text


def test_a_seats_line_has_only_what_changes():
    table = duel(ogre=sheet(magic=0))
    assert line(table, "Ogre") == ["HP 40/40", "SkP 5/5"]
    strike(table, [15, 1, 1], answer="Respond", status="Knocked Down")
    assert line(table, "Ogre") == ["HP 38/40", "SkP 4/5", "Special 1/1", "MS 2", "Responses 0/1"]


def test_only_the_suggested_attack_brings_its_own_effect():
    assert Intend(action="Attack").effect is None
    assert Intend(action="Spell (damage)", die=8) == Intend(effect="damage", rating="Magic", die=8)


async def test_an_action_from_the_menu(table):
    out = await table.run("""
        ana: /efe create name:Kira power:6 health:6
        gm: /efe create name:Rat health:9 npc:True
        gm: /encounter start system:efe
        ana: /encounter join initiative:9
        gm: /encounter add character:Rat initiative:1
        gm: /encounter begin
        ana: [More]
        ana: [Any action]
        ana: [Attack (damage)]
        ana: [d8]
        dice 10 2 5
        ana: [Do it]
    """)
    assert "57.2% to hit" in out.private and "HP 11/18" in out.last.public


def _commands(user, name, archetype):
    values = " ".join(f"{key}:{value}" for key, value in archetype.values.items())
    yield f"{user}: /efe create name:{name} {values}"
    for edit in archetype.edits:
        given = " ".join(f"{k}:{'d' * (k == 'die')}{v}" for k, v in edit.given().items())
        yield f"{user}: /efe {edit.noun.lower()} name:{edit.name} {given} as:{name}"


@pytest.mark.parametrize(("seed", "hidden"), [(None, False), (1, False), (2, True)])
async def test_four_against_six_by_offered_buttons(table, seed, hidden):
    await table.run(
        "gm: /efe create name:Rat power:1 speed:1 health:2 will:1 npc:True",
        "gm: /efe create name:Boss power:15 speed:1 health:5 will:2 npc:True",
        "gm: /efe threshold name:Plot Armor as:Boss",
        "gm: /encounter start system:efe",
        "gm: /encounter add character:Rat count:5",
        f"gm: /encounter add character:Boss hidden:{hidden}",
    )
    for user, one in zip(("ana", "bo", "cy", "di"), SYSTEM.archetypes, strict=False):
        await table.run(*_commands(user, one.name, one), f"{user}: /encounter join")
    opening = await table.run("gm: /encounter begin")
    assert "Round 1" in opening.text
    assert await play_by_offers(table, opening, seed) <= 12
