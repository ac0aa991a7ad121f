"""Pending attacks and hidden NPCs give nothing away."""

import pytest

from bot.engine.events import PUBLIC
from bot.systems.enneazatton.attacks import Attack
from bot.systems.enneazatton.odds import Odds, RollSkill
from bot.systems.enneazatton.steps import Breathe, Handle, Travel
from tests.systems.enneazatton.tables import HIT, MISS, character, duel, idle, status, swing


def seen(table):
    facts = [
        {name: fact for name, fact in event.data.items() if name not in event.secret}
        for event in table.events
        if event.read_by(PUBLIC)
    ]
    return table.text, facts, status(table), table.ask("Kira", Odds())


def test_a_pending_attack_reads_the_same_whatever_was_rolled():
    views = []
    for faces in (HIT, MISS, [1, 1, 1], [6, 6, 6], [4, 1, 1]):
        table = duel(character([("Axe", 3), ("Knife", 1)], agility=6), starts=(1, 2))
        table.act("Kira", Attack(), dice=faces)
        views.append((*seen(table), table.events, table.ask("Ogre", Odds(), by_gm=True)))
    assert all(view == views[0] for view in views)


def test_a_defence_is_chosen_blind():
    hit, miss = swing(HIT), swing(MISS)
    assert (seen(hit), hit.fight.prompts) == (seen(miss), miss.fight.prompts)


def test_two_hidden_npcs_with_the_same_outcomes_read_the_same():
    weak = character([("Club", 3)], hp=9, shield=1, agility=3, dexterity=1, willpower=5)
    strong = character(
        [("Club", 3)], hp=40, shield=7, agility=9, strength=5, dexterity=2, fortitude=9,
        training={"Weapons": 1},
    )  # fmt: skip
    views = []
    for ogre in (weak, strong):
        table, view = swing(HIT, character(hp=30), ogre, hidden=True), []
        for play in (
            lambda t: t.press("Ogre", "Block", dice=[1, 2, 2]),
            lambda t: t.act("Kira", Attack(rest_first=True), dice=HIT),
            lambda t: t.act("Ogre", Breathe()),
            lambda t: t.act("Ogre", Breathe()),
            lambda t: t.act("Ogre", RollSkill(name="Law"), dice=HIT),
            lambda t: t.set("Ogre", "stamina", 5),
            lambda t: t.act("Ogre", Travel(pace="sprint"), dice=[3]),
            lambda t: t.press("Ogre", "Take it"),
            lambda t: idle(t, "Kira", 4),
            lambda t: t.act("Ogre", Attack(), dice=[1, 2, 2]),
            lambda t: t.act("Ogre", Handle(place="container")),
        ):
            play(table)
            view.append(seen(table))
        views.append(view)
    assert views[0] == views[1]


def test_a_hidden_npc_is_asked_even_with_no_stamina():
    table = swing(HIT, ogre=character(agility=1), hidden=True)
    assert table.buttons("Ogre") == ["Dodge", "Parry", "Block", "Take it"]
    table.press("Ogre", "Dodge")
    assert table.facts("wound")["hp"] == [7, 10]
    assert "HP 7/10" in table.gm_text
    assert "7" not in table.text


@pytest.mark.parametrize("number", [1, 40])
def test_a_default_tells_nothing_of_hidden_hp_or_damage(number):
    target = swing(HIT, ogre=character(hp=number), hidden=True)
    attacker = duel(ogre=character([("Club", number)]), starts=(6, 1), hidden=True)
    attacker.act("Ogre", Attack(), dice=HIT)
    for table in (target, attacker):
        assert [prompt.default.label for prompt in table.fight.awaited()] == ["Take it"]
    target.time_out()
    assert target.sheet("Ogre").hp_left == number - 3


@pytest.mark.parametrize(("left", "has_default"), [(2, False), (3, True)])
def test_there_is_no_default_where_the_weakest_weapon_could_drop_a_player(left, has_default):
    table = duel(character(hp=left), starts=(6, 1), hidden=True)
    table.act("Ogre", Attack(), dice=HIT)
    assert bool(table.prompts("Kira")[0].default) == has_default


@pytest.mark.parametrize("hidden", [False, True])
def test_a_block_that_overdraws_stamina_says_so_unless_that_tells_hidden_damage(hidden):
    table = duel(character(shield=2, agility=4), character([("Club", 7)]), (6, 1), hidden)
    table.act("Ogre", Attack(), dice=HIT)
    table.press("Kira", "Block", dice=[2, 2, 2])
    assert (table.facts("short")["short"], "fell short" in table.text) == (7 - 2 - 1, not hidden)


def test_a_hidden_npc_falls_without_a_count_of_its_death_dice():
    views = []
    for left in (3, 1):
        table = swing(HIT, ogre=character(hp=left), hidden=True)
        table.press("Ogre", "Take it")
        views.append(seen(table))
    assert views[0] == views[1]
