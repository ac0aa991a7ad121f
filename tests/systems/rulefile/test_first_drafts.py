"""Games as someone who has read only the manual would write them."""

import re

import pytest

from bot.engine import EditContext, Pass
from bot.errors import Refusal
from bot.systems.rulefile import read
from bot.systems.rulefile.format.respelling import respelt
from bot.systems.rulefile.format.tables import row_for
from bot.systems.rulefile.moves.rolling import Odds, Roll
from bot.systems.rulefile.moves.using import Use
from bot.systems.rulefile.play.stages import terms_of
from bot.systems.rulefile.sheet import describing
from bot.systems.rulefile.sheet.chances import quick_chance
from tests.kit.random_fights import random_fight
from tests.systems.rulefile.autoplay import GAMES, Player, fight, sheet, variant

DIVE = read(b"""
name = "dive"
[stats]
STR = 2
dodge = 1
plate = 0
[pools]
Blood = 20
Air = 2
[checks.strike]
roll = "1d10 + STR"
against = "target.dodge + 4"
bands = [{ name = "Hit", when = "total >= against", success = true }, { name = "Miss" }]
[checks]
duel = { roll = "1d6", against = "1d6 + target.dodge" }
under = { roll = "1d20", values = "STR", against = "value", low_is_good = true }
pool = { roll = "(value)d6cs>=5", values = "dodge", against = 1 }
[tables.scars]
roll = "2d6"
rows = { "4-" = "Bruise", "5-8" = "Limp", "9+" = "Lost eye" }
[damage]
reduce = "(plate)d4"
[conditions]
nimble = { values = { dodge = 2 } }
netted = {}
fled = {}
timid.each_turn = { when = "Blood * 2 <= Blood_max", save = "STR", effect = "fled" }
[actions]
knife = { attack = "strike", damage = 4 }
lunge = { attack = "duel", damage = 3 }
harpoon = { learned = true, cost = { Air = 1 }, attack = "strike", damage = 9 }
spike = { learned = true, damage = 5, pierce = 1 }
bolt = { learned = true, damage = 5, pierce = true }
flurry = { learned = true, times = 2, attack = "strike", damage = 4 }
net = { learned = true, save = "dodge", against = 2, effect = "netted", save_ends = true }
"Kick Away" = { learned = true, reaction = "hit", cost = { Air = 2 }, cancel = true }
weave = { learned = true, reaction = "hit", effect = "nimble", until = "end of attack" }
soak = { learned = true, reaction = "hit", reduce = "1d6" }
[Actions.Limber]
takes = "free"
cost = { Blood = 1 }
effect = "nimble"
[out]
when = ["Blood <= 0", "Air <= 0", "fled"]
then = { table = "scars" }
[rests.nap]
restore = { Blood = "1d6 + STR" }
[archetypes]
Diver = { values = { plate = 1 }, actions = ["harpoon", "Kick Away", "soak", "net"] }
Eel = { values = { Blood = 6 }, actions = ["weave", "spike", "flurry"] }
""")


def use(table, action, dice=None, who="Kira"):
    table.act(who, Use(action=action), dice)


def blood(table, name="Ogre"):
    return table.sheet(name).live()["blood"]


def test_it_plays_at_random():
    assert all(random_fight(Player(DIVE), seed, steps=25).history for seed in range(4))


@pytest.mark.parametrize(("air", "first"), [(2, "Harpoon: Ogre"), (1, "Knife: Ogre")])
def test_the_first_button_keeps_the_last_of_a_vital_pool(air, first):
    table = fight(DIVE, f"actions=harpoon air={air}/2")
    assert table.buttons("Kira")[0] == first
    words = describing.action(table.sheet("Kira"), DIVE.book.actions["harpoon"])
    assert ("puts you out" in words) == (air == 1)


def test_a_reaction_that_would_fell_its_owner_comes_last():
    table = fight(DIVE, "", "actions=kick_away")
    use(table, "knife", [9])
    assert table.buttons("Ogre") == ["No reaction", "Kick Away (puts you out)"]


def test_a_hidden_seat_does_not_fell_itself():
    table = fight(DIVE, "", "actions=kick_away,harpoon", hidden=True)
    use(table, "knife", [9])
    table.press("Ogre", "React")
    table.set("Ogre", "air", 1)
    table.press("Ogre", "Attack Kira", [9])
    assert (blood(table), blood(table, "Kira")) == (16, 16) and not table.sheet("Ogre").down


def test_a_sheet_shows_real_rolls_and_the_authors_capitals():
    shown = {each.title: each.text for each in sheet(DIVE, "actions=kick_away").sections()}
    assert shown["Values"].startswith("STR 2 · Dodge 1")
    assert "**Knife**: 1d10+2 to hit, 4 damage" in shown["Actions"]
    assert "**Kick Away**" in shown["Actions"]


@pytest.mark.parametrize(
    ("old", "new", "cure"),
    [
        (", success = true", "", "bands[1]` is a good roll that fails. Add `success = true`"),
        ("damage = 3", "damage = 1d6", "in quotes"),
        ('values = "STR"', "values = [STR]", "in quotes"),
        ("pierce = true", "pierce = True", "lower case"),
        ('"duel", ', '"duel",\n', "must close on the line"),
        ("plate = 0", "plate: 0", "Put `=`"),
        ("plate = 0", "plate = 0\nplate = 1", "Write each field once"),
        ("[stats]\n", "", "Is the heading `[stats]`"),
        ("[actions]\n", "", "Is the heading `[actions]`"),
        ("[archetypes]\n", "", "Is the heading `[archetypes]`"),
        ("[pools]\n", "", "under the heading `[pools]`"),
        ("pierce = 1", "ignore_armour = true", "Did you mean **pierce**?"),
        ("pierce = 1", "overall_weight = 1", "that I know. The reference"),
        ("pierce = 1", 'pool = "STR"', "under the heading `[pools]`"),
        ("pierce = 1", "reduce = 1", "can `reduce` only as a reaction"),
        ("Blood = 20", 'Blood = "1d8"', "`/sheet set`"),
        ('roll = "2d6"\nrows = { "4-"', 'rows = { "1-4"', "needs a `roll`"),
        ('save = "STR"', 'save = "under"', "Name the value instead"),
        ("[Actions.Limber]", "[Actions.knife]", "given twice"),
    ],
)
def test_a_slip_is_told_its_own_cure(old, new, cure):
    with pytest.raises(Refusal, match=re.escape(cure)):
        variant(DIVE, old, new)


def test_rolling_under_a_value():
    table = fight(DIVE, "str=12")
    table.act("Kira", Roll(name="str"), [12])
    assert table.text == "🎲 Kira, STR: 1d20 (12) = 12 against 12 · ✅ Success"
    assert "Success: 60%" in table.ask("Kira", Odds(name="str"))


@pytest.mark.parametrize("roll", ["(value)d6cs>=5", "(value)d6t5", "1d6cs>=5 + value - 1"])
def test_a_bonus_adds_dice_to_a_pool_that_counts(roll):
    table = fight(variant(DIVE, "(value)d6cs>=5", roll))
    table.act("Kira", Roll(name="dodge", modifier="+2"), [1, 5, 2])
    assert table.facts("check")["total"] == 1


@pytest.mark.parametrize(("dice", "left"), [([4, 3], 17), ([4, 4], 20)])
def test_an_opposed_roll(dice, left):
    table = fight(DIVE)
    use(table, "lunge", dice)
    assert blood(table) == left
    assert f"1d6 (4) = 4 against 1d6 ({dice[1]}) + their dodge (1) = {dice[1] + 1}" in table.text


def test_an_opposed_roll_has_exact_chances_and_keeps_secrets():
    table = fight(DIVE, hidden=True)
    terms = terms_of(DIVE.book.actions["lunge"].step, *table.fight.seats, None)
    assert quick_chance(terms) == pytest.approx(15 / 36)
    use(table, "lunge", [4, 3])
    assert "against" not in table.text and "their dodge (1)" in table.gm_text


@pytest.mark.parametrize(("own", "left"), [(6, 17), (5, 20)])
def test_a_reaction_changes_the_opposing_values_but_not_the_dice(own, left):
    table = fight(DIVE, "", "actions=weave")
    use(table, "lunge", [own, 3])
    table.press("Ogre", "Weave")
    assert blood(table) == left and "1d6 (3) + their dodge (3) = 6" in table.text


@pytest.mark.parametrize(
    ("action", "dice", "left"), [("knife", [9, 3], 19), ("spike", [3], 17), ("bolt", [], 15)]
)
def test_rolled_armour_and_piercing(action, dice, left):
    table = fight(DIVE, "actions=spike,bolt", "plate=1")
    use(table, action, dice)
    assert blood(table) == left


@pytest.mark.parametrize(("soaked", "left"), [(3, 15), (6, 16)])
def test_a_reaction_reduces_one_attack_alone(soaked, left):
    table = fight(DIVE, "actions=flurry", "actions=soak")
    use(table, "flurry", [9])
    table.press("Ogre", "Soak", [soaked, 9])
    assert blood(table) == left


def test_falling_rolls_once_on_a_table_with_open_ends():
    table = fight(DIVE, "blood=4/20", Bram="")
    table.act("Kira", Pass())
    table.act("Bram", Pass())
    table.act("Ogre", Use(action="knife", target="Kira"), [9, 6, 6])
    assert "Kira, Scars: Lost eye" in table.text
    table.act("Bram", Pass())
    assert [event.kind for event in table.history].count("table") == 1
    scars = DIVE.book.rules.tables["scars"]
    assert [row_for(scars, n) for n in (2, 4, 5, 9)] == ["Bruise", "Bruise", "Limp", "Lost eye"]


def test_steps_on_falling_cannot_set_themselves_off():
    game = variant(DIVE, '{ table = "scars" }', "[{ heal = 1 }, { damage = 1 }]")
    table = fight(game, "blood=4/20", Bram="")
    table.act("Kira", Use(action="limber"))
    table.act("Kira", Pass())
    table.act("Bram", Pass())
    table.act("Ogre", Use(action="knife", target="Kira"), [9])
    assert table.kinds.count("healed") == 1


def test_the_recipe_for_morale():
    table = fight(DIVE, "", "blood=9/20 conditions=timid")
    table.act("Kira", Pass(), [3])
    assert table.sheet("Ogre").down


def test_a_free_action_is_not_paid_for_again_to_renew_its_condition():
    table = fight(DIVE)
    use(table, "limber")
    with pytest.raises(Refusal, match="would do nothing"):
        use(table, "limber")
    assert blood(table, "Kira") == 19


@pytest.mark.parametrize("hidden", [False, True])
def test_a_repeated_save_shows_its_number_unless_that_is_secret(hidden):
    table = fight(DIVE, "", "actions=net", hidden=hidden)
    table.act("Kira", Pass())
    use(table, "net", [1], who="Ogre")
    table.act("Kira", Pass(), [1])
    assert "Kira, Dodge" in table.text and ("against 2" in table.text) != hidden


def test_a_sides_initiative_is_the_sides():
    table = fight(variant(DIVE, "[stats]", 'initiative = { roll = "1d6", by = "side" }\n[stats]'))
    assert "Initiative for party: 1d6" in table.text and "Initiative for foes" in table.text


def test_a_renamed_value_is_followed_into_pierce_and_reduce():
    assert respelt({"pierce": "a", "reduce": "1d4 + a"}, {"a": "b"}) == {
        "pierce": "b",
        "reduce": "1d4 + b",
    }


async def test_a_rest_rolls_once_and_a_refused_file_is_not_installed(table):
    bad, good = table.attach("bad.toml", b"name = dive"), table.attach("a.toml", DIVE.text.encode())
    assert "Nothing was installed" in (await table.run(f"gm: /game install file:{bad}")).private
    await table.run(
        f"gm: /game install file:{good}",
        "ana: /sheet create name:Kira system:dive values:blood=5/20",
        "gm: /encounter start system:dive",
        "ana: /encounter join",
    )
    assert (
        "Blood 11/20 · Air 2/2 · 🎲 Blood: 1d6 (4)"
        in (await table.run("dice 4", "ana: /rest")).plain
    )
    assert "Blood 11/20" in (await table.run("ana: /sheet show")).plain


@pytest.mark.parametrize("section", ["stats", "conditions"])
def test_a_former_key_that_is_still_in_use_is_named_with_its_section(section):
    text = f'name = "x"\n[derived]\nold = 1\n[{section}.new]\nwas = "old"'
    with pytest.raises(Refusal, match=rf"^`{section}\.new\.was` lists `old`"):
        read(text.encode())


def test_setting_a_sheets_actions_answers_with_the_fields_own_name():
    told = GAMES["5e"].sheet_type().set_field("actions", "mace", EditContext({}))
    assert told == "actions: Mace"
