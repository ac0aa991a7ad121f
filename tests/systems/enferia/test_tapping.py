"""The recommended button, chances, archetypes, and whole duels by buttons alone."""

import pytest

from bot.dice.source import SeededDice
from bot.engine import driver
from bot.engine.legal import LegalMove, chance_of
from bot.errors import Refusal
from bot.systems.enferia import SYSTEM
from bot.systems.enferia.dressing import Create
from bot.systems.enferia.moves import Exhaust, Finisher, Strip
from tests.kit.tapping import play_by_offers
from tests.systems.enferia.duellists import PLAYER, duel, duellist, mira, sophie, worn


@pytest.mark.parametrize(
    ("other", "buttons"),
    [
        # Body 4 and a 6 give a margin of 5 over Defense 5, and the robe costs 6.
        (sophie("robe"), ["Exhaust", "Strip robe with boost 3", "Grapple", "Pass"]),
        (sophie("robe", energy=0), ["Finisher", "Strip robe", "Grapple", "Pass"]),
        (sophie("trousers"), ["Strip trousers", "Exhaust", "Grapple", "Pass"]),
        # Defense 10 is out of reach with no boost.
        (duellist("robe", body=6, magic=6, cunning=2), ["Exhaust with boost 3", "Pass"]),
    ],
)
def test_the_first_button_carries_the_duel_forward(other, buttons):
    assert duel(second=other, finisher=True).buttons("Mira") == buttons


def test_a_boost_keeps_the_last_energy_if_it_can():
    golem = duellist("robe", body=6, magic=6, cunning=2)
    assert duel(mira(energy=3), golem).buttons("Mira")[0] == "Exhaust with boost 2"
    assert duel(mira(energy=1), golem).buttons("Mira")[0] == "Exhaust with boost 1"


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize("stats", [(1, 0, 0), (4, 0, 0), (2, 1, 1), (6, 6, 6)])
def test_the_first_button_alone_decides_a_duel_between_equals(stats, hidden):
    sheets = [duellist("robe" if sum(stats) > 1 else "trousers", *stats) for _ in range(2)]
    table = duel(*sheets, hidden=hidden, last_ditch=True)
    played = driver.play_out(
        SYSTEM, table.fight, SeededDice(1), lambda _, prompt: LegalMove(prompt.choices[0], prompt)
    )
    assert played.outcome.winner in ("Mira", "Sophie")


def test_a_hidden_npcs_hopeless_button_adds_a_boost():
    table = duel(mira("robe"), sophie("hat"), hidden=True)
    table.press("Mira", "Pass")
    table.press("Sophie", "Strip robe", dice=[4])
    assert worn(table, "Mira") == {} and "Boost 3" in table.gm_text
    assert "boost" not in table.text.lower()


def test_a_hidden_npcs_button_that_no_boost_helps_makes_the_recommended_move():
    table = duel(mira("robe"), duellist("hat", body=1), hidden=True)
    table.press("Mira", "Pass")
    table.press("Sophie", "Strip robe", dice=[6])
    assert table.sheet("Mira").energy == 14 - (6 + 1 - 5)


@pytest.mark.parametrize(
    ("move", "hidden", "chance"),
    [
        (Strip(garment="boots"), False, "66.7% to succeed"),
        (Strip(garment="robe", boost=3), False, "50% to succeed"),
        (Exhaust(), False, "83.3% to succeed"),
        (Exhaust(), True, ""),
        (Finisher(), True, ""),
    ],
)
def test_a_moves_chance(move, hidden, chance):
    fight = duel(hidden=hidden, finisher=True).fight
    assert chance_of(SYSTEM, fight, fight.find("Mira"), move) == chance


@pytest.mark.parametrize("archetype", SYSTEM.archetypes, ids=lambda each: each.name)
def test_an_archetype_is_dressed_and_leaves_adult_to_its_maker(archetype):
    with pytest.raises(Refusal, match="adult"):
        Create(**archetype.values).make(PLAYER)
    sheet = Create(**archetype.values, adult=True).make(PLAYER)
    assert sheet.points == 4 and len(sheet.at_stake) >= 3
    assert f"Energy {sheet.energy}," in archetype.about


@pytest.mark.parametrize(("seed", "hidden"), [(None, False), (1, False), (2, True)])
async def test_four_against_six_by_buttons_alone(table, seed, hidden):
    await table.run(
        f"""
        in arena adult
        gm: /settings system name:enferia enabled:true
        gm: /enferia create name:Guard body:3 adult:true outfit:top npc:true
        gm: /encounter start system:enferia
        gm: /encounter option name:last_ditch value:{"on" if hidden else "off"}
        gm: /encounter add character:Guard count:6 side:foes hidden:{hidden}
        """,
        *(
            f"{user}: /enferia create name:{user.title()} magic:4 adult:true outfit:hat, skirt\n"
            f"{user}: /encounter join side:party"
            for user in ("ana", "bo", "cy", "di")
        ),
    )
    assert await play_by_offers(table, await table.run("gm: [Begin]"), seed) <= 10
