"""Enneazatton on a map: paces, reach, dodging and closing in."""

import pytest

from benchmarks.fights import lobby, team
from bot.dice.source import SeededDice
from bot.engine import Scene, flow, mapping
from bot.engine.simulation import simulate
from bot.errors import Refusal
from bot.systems.enneazatton import SYSTEM
from bot.systems.enneazatton.attacks import Attack
from bot.systems.enneazatton.character import Weapon
from bot.systems.enneazatton.commands import MoveForm
from bot.systems.enneazatton.edits import SetWeapon
from bot.systems.enneazatton.plans import Plan
from tests.kit.properties import check_properties
from tests.kit.random_fights import check_random_fight
from tests.kit.rules_table import RulesTable
from tests.systems.enneazatton.autoplay import Player
from tests.systems.enneazatton.tables import CONTEXT, HIT, character, hp, idle, second, stamina
from tests.systems.enneazatton.tables import status as tracker

SPEAR, BOW, KNIFE = Weapon(name="Spear", reach=2), Weapon(name="Bow", reach=30), ("Knife", 1)


def field(at="A1", ogre_at="T8", blocked="", *, kira=None, ogre=None, due=60, **how):
    """Kira is up in second 1, and the Ogre in second `due`."""
    table = RulesTable(SYSTEM)
    table.join("Kira", kira or character(), initiative=1)
    table.join(
        "Ogre", ogre or character(), npc=True, initiative=due, hidden=how.get("hidden", False)
    )
    table.lay_map(how.get("size", "24x8"), blocked, Kira=at, Ogre=ogre_at)
    table.begin()
    return table


def go(table, name, pace, to, metres=None, dice=None):
    table.act(name, MoveForm(pace=pace, to=to, metres=metres).request(), dice=dice)


def gm(table, change, *arguments):
    with table.step(by_gm=True) as scene:
        named = [[scene.fight.find(a)] if isinstance(a, str) else a for a in arguments]
        change(scene, *named)
        flow.settle(scene)


@pytest.mark.parametrize(
    ("pace", "dice", "seconds", "left"),
    [("walk", [], 5, 6), ("jog", [], 3, 3), ("sprint", [1, 2], 2, 1), ("sprint", [6], 1, 2)],
)
def test_nine_metres_at_each_pace(pace, dice, seconds, left):
    table = field()
    go(table, "Kira", pace, "J1", dice=dice)
    assert (table.square("Kira"), second(table), stamina(table, "Kira")) == (
        "J1",
        1 + seconds,
        left,
    )
    assert table.awaited() == [("Kira", "turn")] and table.facts("moved")["cost"] == 9


def test_a_sprinter_out_of_stamina_jogs_on():
    table = field(kira=character(agility=1))
    go(table, "Kira", "sprint", "K1", dice=[1])
    assert (table.square("Kira"), second(table), stamina(table, "Kira")) == ("K1", 4, 0)
    assert "Kira sprints and jogs 10 m, A1 → K1." in table.text
    with pytest.raises(Refusal, match="Sprinting costs 1 stamina"):
        go(table, "Kira", "sprint", "A1")


def test_the_default_pace_jogs_round_a_wall_and_walks_the_end():
    table = field(blocked="B1-B7")
    table.move("Kira", "C1")  # 7 m down to B8, and 7 m up again.
    assert (table.facts("moved")["cost"], second(table), stamina(table, "Kira")) == (14, 5, 4)


@pytest.mark.parametrize(
    ("words", "square", "seconds"),
    [
        ("jog to X2", "X2", 5),
        ("walk B4", "B4", 1),
        ("move to A1", "A1", 1),
        ("jog toward Ogre", "K4", 2),
        ("jog 6 m toward Ogre", "J4", 2),
        ("walk toward Ogre 3 m", "G4", 2),
        ("walk away from Ogre", "B4", 1),
        ("jog to H4 then walk to H2", "H2", 2),
    ],
)
def test_typed_moves(words, square, seconds):
    table = field("D4", "L4")
    table.queue("Kira", words)
    assert table.square("Kira")[0] == square[0] and second(table) == 1 + seconds
    assert "away" in words or table.square("Kira") == square


@pytest.mark.parametrize(
    ("to", "cause"),
    [
        (None, "On a map, say where"),
        ("A1", "on A1 already"),
        ("T8", "Ogre\\W* stands on T8"),
        ("W2", "is blocked"),
        ("X1", "no way through"),
        ("Z9", "off the map"),
    ],
)
def test_a_move_that_leads_nowhere_is_refused(to, cause):
    with pytest.raises(Refusal, match=cause):
        go(field(blocked="W1-W2, X2"), "Kira", "jog", to)


def test_the_second_to_want_a_square_stops_beside_it():
    table = field("A1", "I1", due=1)
    table.move("Kira", "E1")
    table.move("Ogre", "E1")
    table.press("Kira", "Breathe Deep")
    assert (table.square("Kira"), table.square("Ogre")) == ("E1", "F1")
    assert "Kira stands on E1" in table.text and table.awaited() == [("Ogre", "turn")]


@pytest.mark.parametrize(("wall", "square"), [(7, "M1"), (8, "F1")])
def test_a_way_that_closes_is_gone_round_or_given_up(wall, square):
    table = field(due=2)
    table.move("Kira", "M1")
    assert table.square("Kira") == "E1" and "jogging to M1 until second 3" in tracker(table)
    gm(table, mapping.block, frozenset((6, row) for row in range(wall)))
    idle(table, "Ogre", 60)
    assert table.square("Kira") == square and ("no way through" in table.text) == (wall == 8)


def test_toward_follows_a_target_that_moves():
    table = field("A1", "M1", due=1)
    table.move("Kira", "toward Ogre")
    table.act("Ogre", Plan(steps="jog to M8, drink 900"))
    assert table.square("Kira") in ("L7", "L8", "M7") and table.awaited() == [("Kira", "turn")]


def test_a_chase_that_gains_nothing_is_given_up():
    table = field("A1", "E1", due=1, size="40x2")
    go(table, "Kira", "walk", "toward Ogre")  # 3 m is 2 seconds: twice that, and 3 more.
    table.act("Ogre", Plan(steps="jog to AN1"))
    assert (second(table), table.square("Kira")) == (8, "O1") and "gives it up" in table.text


@pytest.mark.parametrize("upset", [lambda t: t.leave("Ogre"), lambda t: gm(t, mapping.clear)])
def test_a_way_ends_when_its_target_or_its_map_goes(upset):
    table = field(due=2)
    table.join("Rat", character(), npc=True, initiative=60)
    table.move("Kira", "toward Ogre")
    upset(table)
    if table.fight.board is None:
        idle(table, "Ogre", 60)
    assert (second(table), table.awaited()) == (3, [("Kira", "turn")])


@pytest.mark.parametrize("how", ["move", "button"])
def test_a_wound_stops_the_way(how):
    table = field("A1", "X8", ogre=character([BOW]), due=1)
    table.join("Rat", character(), npc=True, initiative=60)
    gm(table, mapping.place, "Rat", (23, 0))
    table.order("Kira", "attacked", "take it")
    if how == "move":
        table.move("Kira", "W1")
    else:
        table.press("Kira", "Close in and attack Rat")
    table.act("Ogre", Attack(), dice=HIT)
    idle(table, "Ogre", 60)
    assert (hp(table, "Kira"), second(table), table.square("Kira")) == (7, 5, "Q1")
    assert table.awaited() == [("Kira", "turn")]


def test_reach_is_checked_on_announcing():
    table = field("A1", "C3", kira=character([SPEAR, KNIFE], agility=4))
    for attack in (Attack(weapon="Knife"), Attack(secondary="yes")):
        with pytest.raises(Refusal, match=r"is 2 m from .*reaches 1 m"):
            table.act("Kira", attack)
    table.act("Kira", Attack(), dice=HIT)
    table.press("Ogre", "Take it")
    assert hp(table, "Ogre") == 7
    with pytest.raises(Refusal, match="behind a blocked square"):
        field("A1", "J1", "E1", kira=character([BOW])).act("Kira", Attack())


def test_an_added_weapon_must_reach_too():
    table = field("A1", "C1", kira=character([SPEAR, KNIFE], agility=4), due=2)
    table.act("Kira", Attack(), dice=HIT)
    with pytest.raises(Refusal, match="reaches 1 m"):
        table.act("Kira", Attack(secondary="yes"))


@pytest.mark.parametrize(
    ("to", "ruling", "lands"),
    [
        ("C1", None, True),
        ("D1", None, False),
        ("D1", (mapping.excuse, "Kira"), True),
        ("D1", (mapping.enforce, False), True),
    ],
)
def test_a_blow_misses_a_target_that_has_got_away(to, ruling, lands):
    table = field("A1", "B1", kira=character([SPEAR]), due=2)
    table.order("Ogre", "attacked", "take it")
    table.act("Kira", Attack(), dice=HIT)
    table.move("Ogre", to)
    if ruling:
        gm(table, *ruling)
    idle(table, "Ogre", 60)
    assert hp(table, "Ogre") == (7 if lands else 10) and ("out of reach" in table.text) != lands
    assert not table.fight.find("Kira").token.excused


@pytest.mark.parametrize("agility", [3, 1])
def test_an_excuse_covers_one_attack_to_its_landing(agility):
    table = field(kira=character(agility=agility))
    gm(table, mapping.excuse, "Kira")
    table.act("Kira", Attack(rest_first=True), dice=[2, 2, 2])
    table.press("Ogre", "Take it")
    assert (hp(table, "Ogre"), table.square("Kira")) == (7, "A1")
    with pytest.raises(Refusal, match="is 19 m from"):
        table.act("Kira", Attack(rest_first=True))


@pytest.mark.parametrize("how", ["plan", "queue", "order", "button"])
def test_an_attack_from_afar_closes_in_to_its_reach(how):
    table, words = field("A1", "M1", kira=character([SPEAR])), "close in and attack Ogre"
    {
        "plan": lambda: table.act("Kira", Plan(steps=words), dice=HIT),
        "queue": lambda: table.queue("Kira", words, dice=HIT),
        "order": lambda: table.order("Kira", "turn", "attack Ogre", dice=HIT),
        "button": lambda: table.press("Kira", "Close in and attack Ogre", dice=HIT),
    }[how]()
    # 10 m takes 3 seconds, and the blow 3 more.
    assert (table.square("Kira"), second(table)) == ("K1", 7)
    assert table.awaited() == [("Ogre", "attacked")] and table.facts("moved")["cost"] == 10


@pytest.mark.parametrize(
    ("dodge", "blocked", "square", "words"),
    [
        ([1, 4, 4], "", "D2", "dodges 1 m"),
        ([1, 1, 4], "", "E2", "dodges 2 m"),
        ([1, 4, 4], "B1-D1, B3-D3, D2", "C2", "no free square"),
    ],
)
def test_each_1_of_a_dodge_moves_a_metre(dodge, blocked, square, words):
    table = field("B2", "C2", blocked)
    table.act("Kira", Attack(), dice=HIT)
    table.press("Ogre", "Dodge", dice=dodge)
    assert table.square("Ogre") == square and words in table.text


def test_a_dodge_escapes_the_second_weapon():
    table = field("B2", "C2", kira=character([("Axe", 3), KNIFE], agility=4))
    table.act("Kira", Attack(secondary="yes"), dice=[*HIT, 2])
    table.press("Ogre", "Dodge", dice=[1, 4, 4])
    assert hp(table, "Ogre") == 7 and "Knife misses" in table.text


@pytest.mark.parametrize(("blocked", "squares"), [("", "B1 C1 B3 C3"), ("A1-D1, A3-D3", "C2")])
def test_a_dodge_keeps_its_own_attack_in_reach(blocked, squares):
    table = field("B2", "C2", blocked, ogre=character(agility=6), due=2)
    table.act("Kira", Attack(), dice=HIT)
    table.act("Ogre", Attack(), dice=HIT)
    table.press("Ogre", "Dodge", dice=[1, 4, 4])
    assert table.square("Ogre") in squares.split()


def test_a_tactic_shoots_with_the_weapon_that_reaches():
    table = field(kira=character([KNIFE, BOW], agility=4))
    table.order("Kira", "tactic", "aggressive", dice=HIT)
    assert table.square("Kira") == "A1" and "attacks Ogre with Bow" in table.text


def test_keep_attacking_stops_at_a_wall():
    table = field("A1", "M1", "G1-G8")
    table.press("Kira", "Close in and attack Ogre")
    assert table.square("Kira") == "F1" and "has no way to Ogre" in table.text
    assert table.awaited() == [("Kira", "turn")] and second(table) < 6


def test_a_hidden_sprinter_shows_only_its_squares():
    table = field("A1", "T8", hidden=True, due=1)
    idle(table, "Kira", 60)
    go(table, "Ogre", "sprint", "K8", dice=[1, 2])
    assert "Ogre moves, T8 → K8." in table.text and "🎲 1, 2" in table.gm_text
    assert "Stamina" not in table.text and "🎲" not in table.text


def test_hidden_buttons_do_not_tell_a_reach():
    def buttons(weapon):
        table = field("A1", "C1", ogre=character([weapon]), hidden=True, due=1)
        idle(table, "Kira", 60)
        return table.prompts("Ogre")[0].choices

    assert buttons(SPEAR) == buttons(Weapon(name="Spear"))


def test_the_revived_stand_on_a_square_of_their_own():
    table = field("A1", "C1")
    table.join("Rat", character(), npc=True, initiative=60)
    table.set("Ogre", "HP", 0)
    table.move("Kira", "C1")
    table.set("Ogre", "HP", 5)
    assert table.square("Kira") == "C1" != table.square("Ogre")


def test_a_reach_of_1_is_not_stored():
    sheet = character([("Spear", 3)])
    before = sheet.model_dump_json()
    assert "reach 2 m" in SetWeapon(name="Spear", damage=3, reach=2).apply(sheet, CONTEXT)
    assert "reach 2 m" in SetWeapon(name="Spear", damage=3).apply(sheet, CONTEXT)
    assert type(sheet).model_validate_json(sheet.model_dump_json()).build.weapons[0].reach == 2
    SetWeapon(name="Spear", damage=3, reach=1).apply(sheet, CONTEXT)
    assert sheet.model_dump_json() == before and "reach" not in before


def test_eight_approach_in_two_lines_each():
    table = RulesTable(SYSTEM, options={"npc_tactic": "aggressive"})
    for number in range(8):
        table.join(f"Seat {number}", character(), npc=True, side="ab"[number % 2], initiative=1)
    table.lay_map("40x8")
    table.begin()
    approach = table.text.partition("Second 1")[2].partition(" attacks ")[0]
    assert "Second 6" in approach and approach.count("👣") <= 16
    assert len([line for line in approach.splitlines() if line]) <= 22


def mean_waits(size, seeds, blocked=""):
    scene = Scene(SYSTEM, lobby(SYSTEM, team(SYSTEM, archetypes=False)), SeededDice(0))
    if size:
        board = mapping.lay_out(scene, *mapping.read_size(size))
        if blocked:
            mapping.block(scene, mapping.read_squares(board, blocked))
    results = simulate(SYSTEM, scene.result().model_dump_json(), range(seeds))
    assert all(result.winner for result in results)
    return sum(result.waits for result in results) / seeds


@pytest.mark.parametrize(("size", "blocked"), [("24x16", ""), ("12x8", "E1-H3, E5-H8")])
def test_simulations_finish_with_few_more_waits(size, blocked):
    assert mean_waits(size, 10, blocked) <= 1.2 * mean_waits(None, 60)


@pytest.mark.parametrize("seed", range(4))
def test_random_fights_on_a_map(seed):
    check_random_fight(Player(), seed, steps=50, mapped=True)
    check_properties(Player(), seed, steps=15, mapped=True)
