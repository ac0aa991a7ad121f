"""`/sheet action`, as a Fifth Edition player types it."""

import pytest

from bot.engine import EditContext
from bot.errors import Refusal
from bot.systems.rulefile.edits.own_actions import OwnAction
from bot.systems.rulefile.moves.using import Use
from bot.text import plain
from tests.systems.rulefile.autoplay import GAMES, fight, sheet

FIFTH = GAMES["5e"]
PALADIN = "attacks=2 str=16 cha=14 slots1=2 actions=longsword"


def told(name, made=None, **options):
    words = OwnAction(name=name, **options).apply(made or sheet(FIFTH, PALADIN), EditContext({}))
    return plain(words).partition(": ")[2]


# Strength +3, Charisma +2, proficiency 2, so a spell DC of 12.
@pytest.mark.parametrize(
    ("name", "options", "words"),
    [
        ("Longsword +1", {"attack": "7", "damage": "1d8+4"}, "2× +7 to hit, 1d8+4 damage"),
        ("Longsword", {"attack": "7", "damage": "1d8+4"}, "2× +7 to hit, 1d8+4 slashing"),
        ("Longsword", {"times": 1}, "+5 to hit, 1d8+3 slashing"),
        ("Longsword", {"save": "dex"}, "Dex save against 12, 1d8+3 slashing"),
        ("Flail", {"attack": "str", "damage": "1d8+Str"}, "2× +5 to hit, 1d8+3 damage"),
        ("Flail", {"attack": "strength+prof+1", "damage": "1"}, "2× +6 to hit, 1 damage"),
        ("Sling", {"attack": "ranged+str", "damage": "1d4"}, "2× +5 to hit, 1d4 damage"),
        ("Ray", {"attack": "cha", "damage": "1d10"}, "+4 to hit, 1d10 damage"),
        ("Ray", {"attack": "4", "damage": "1d10", "type": "Cold"}, "+4 to hit, 1d10 cold"),
        ("Rays", {"attack": "cha", "damage": "2d6", "times": 3}, "3× +4 to hit, 2d6 damage"),
        ("Fire bolt", {"attack": "6"}, "+6 to hit, 1d10 fire · range 120 ft"),
        ("Sacred flame", {"attack": "6"}, "+6 to hit, 1d8 radiant · range 60 ft"),
        ("Scare", {"save": "wis", "effect": "fright"}, "Wis save against 12, Frightened"),
        (
            "Jab",
            {"attack": "5", "damage": "1d4", "takes": "Bonus action"},
            "+5 to hit, 1d4 damage · bonus action",
        ),
        (
            "Bolt",
            {"attack": "4", "damage": "4d6", "cost": "slots1"},
            "+4 to hit, 4d6 damage · costs 1 of 1st slots",
        ),
    ],
)
def test_what_is_not_typed_is_kept_or_assumed(name, options, words):
    assert told(name, **options) == words


def test_a_bow_with_another_bonus_is_still_ranged():
    made = sheet(FIFTH)
    told("Longbow", made, attack="9")
    assert made.build.actions["Longbow"]["attack"] == "ranged"


def test_the_games_words_do_not_hide_another_amount():
    assert "1d10" in told("Sanity loss", sheet(GAMES["d100"]), damage="1d10")


def test_a_player_is_shown_the_way_on():
    assert "always hits" in told("Smite", damage="2d8")
    with pytest.raises(Refusal, match=r"mean \*\*Shielded\*\*\? .* describe it in `about`"):
        told("Ward", effect="Shield of faith")


def test_a_smite_is_offered_after_each_hit_and_shares_its_critical():
    kira = sheet(FIFTH, PALADIN)
    assert "when you hit" in told("Smite", kira, damage="2d8", cost="slots1", takes="Free")
    table = fight(FIFTH, kira, "hp=100")
    assert not any("Smite" in label for label in table.legal("Kira"))
    with pytest.raises(Refusal, match=r"when .*Kira.* hits"):
        table.act("Kira", Use(action="Smite"))
    table.act("Kira", Use(action="Longsword"), [10, 1])
    assert table.buttons("Kira")[:2] == ["Smite", "No reaction"]
    table.press("Kira", "Smite", [2, 3, 20, 1, 1])
    table.press("Kira", "Smite", [1, 2, 3, 4])
    assert table.sheet("Ogre").live()["hp"] == 100 - 4 - 5 - 5 - 10
    assert table.sheet("Kira").live()["slots1"] == 0 and table.awaited() == [("Ogre", "turn")]


@pytest.mark.parametrize("dice", [[1, 1], [10, 8]])
def test_no_smite_is_offered_for_a_miss_or_on_the_fallen(dice):
    table = fight(FIFTH, PALADIN + ",divine_smite", "hp=5")
    table.act("Kira", Use(action="Longsword"), dice)
    assert ("Kira", "reaction") not in table.awaited()
