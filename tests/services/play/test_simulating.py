import io
import sqlite3
from contextlib import closing

import pytest
from PIL import Image

from bot.engine import EditContext
from bot.engine.simulation import Result
from bot.errors import Refusal
from bot.services.characters.creation import build
from bot.services.play import simulating
from bot.services.play.forecast import Forecast, wilson
from bot.services.play.simulating import Job
from bot.systems import efe
from bot.ui import forecast_chart
from bot.ui.simulating import answer
from tests.kit.rules_table import RulesTable
from tests.kit.setups import campaign, refused
from tests.released.coin_game import SYSTEM as COINS
from tests.released.coin_game import Gambler

LOBBY = """
    ana: /ennea create name:Kira hp:4
    dm: /ennea create name:Ogre hp:4 npc:True
    dm: /encounter start system:enneazatton
    ana: /encounter join
"""


def job_at(rules, count):
    return Job(rules.system, rules.fight.model_dump_json(), range(count), None)


def coin_duel():
    rules = RulesTable(COINS)
    rules.join("First", Gambler(), side="first", initiative=2)
    rules.join("Second", Gambler(), side="second", initiative=1)
    return rules


def stored(table):
    with closing(sqlite3.connect(table.database)) as database:
        return list(database.iterdump())


@pytest.mark.parametrize(
    ("wins", "fights", "low", "high"),
    # Newcombe (1998), "Two-sided confidence intervals for the single proportion", table I.
    [(81, 263, 0.2553, 0.3662), (15, 148, 0.0624, 0.1605), (0, 20, 0, 0.1611), (20, 20, 0.8389, 1)],
)
def test_the_interval_is_wilsons(wins, fights, low, high):
    assert wilson(wins, fights) == pytest.approx((low, high), abs=5e-5)


def test_an_exact_answer_falls_inside_the_interval():
    # A toss takes 1 or 2 of 3 coins, so one needs two tosses, or three with a chance of 1/4.
    # Whoever goes first loses only by needing three against two: 1/4 * 3/4.
    job = job_at(coin_duel(), 500)
    forecast = job.forecast(job.play(job.seeds))
    low, high = wilson(forecast.wins["first"], 500)
    assert low < 13 / 16 < high
    assert forecast.unfinished == 0
    assert forecast.characters[1].falls == forecast.wins["first"]
    # A third round is played only if both need three tosses.
    assert forecast.length.mean == pytest.approx(2 + 1 / 16, abs=0.04)


def test_a_mirror_match_comes_out_even():
    rules = RulesTable(efe.SYSTEM)
    for side in ("red", "blue"):
        rules.join(side, build(efe.SYSTEM, None, "", EditContext({}), False), side=side)
    job = job_at(rules, 200)
    wins = job.forecast(job.play(job.seeds)).wins
    low, high = wilson(wins["red"], wins["red"] + wins["blue"])
    assert low < 0.5 < high and high - low < 0.15


def test_results_add_up_and_a_draw_is_unfinished():
    results = [Result("first", (2,), (2,), 2, 3)] * 2 + [Result(None, (1, 2), (), 5, 6)] * 2
    forecast = Forecast.of(COINS, coin_duel().fight, results, 48)
    figures, text = forecast.as_json(), "\n".join(forecast.lines())
    assert (figures["wins"], figures["unfinished"]) == ({"first": 2, "second": 0}, 2)
    assert "**Second** falls 100%, dies 50%" in text and "**First** falls 50%, dies 0%" in text
    assert "3.5 rounds (mostly 2 to 5)" in text and "about 9 days" in text


def test_it_stops_itself_and_says_how_many_fitted(monkeypatch):
    monkeypatch.setattr(simulating, "SECONDS", -1)
    assert "1 of the 5,000 fights" in answer(job_at(coin_duel(), 5000)).text


def test_a_crowd_with_any_names_fits_the_chart():
    rules = RulesTable(COINS)
    for number in range(40):
        rules.join(f"{'竜' if number % 2 else 'W' * 25} {number}", Gambler(), side=f"é{number}")
    forecast = Forecast.of(COINS, rules.fight, [Result("é39", (1,), (), 1, 1)], None)
    width, height = Image.open(io.BytesIO(forecast_chart.chart(forecast))).size
    assert height < 1.5 * width and len(forecast_chart.alt_text(forecast)) <= 1024


async def test_only_the_gm_simulates_and_nothing_changes(table):
    await campaign(table, "hours:12", "enneazatton")
    await table.run(LOBBY)
    await refused(table, "dm: /encounter simulate", "two sides")
    await table.run("dm: /encounter add character:Ogre hidden:True\ndm: /encounter begin\ndice 6 6")
    before = stored(table)
    for other in ("ana", "gm"):
        await refused(table, f"{other}: /encounter simulate", "Only this encounter's GM")
    with pytest.raises(Refusal):
        await table.run("dm: /encounter simulate fights:10001")
    out = await table.run("dm: /encounter simulate fights:10")
    assert not out.public and out.files["forecast.png"].startswith(b"\x89PNG")
    for words in ("played 10 fights", "Tactics played", "Ogre falls", "deadline of 12 hours"):
        assert words in out.plain
    assert stored(table) == before and list(table.sandbox.dice.faces) == [6, 6]


async def test_duellists_simulate_from_the_menu_without_each_others_orders(table, monkeypatch):
    jobs = []

    async def run(work, job):
        jobs.append(job)
        return work(job)

    monkeypatch.setattr(table.bot.services.workers, "run", run)
    monkeypatch.setattr(simulating, "SECONDS", -1)
    await table.run("""
        in arena adult
        gm: /settings system name:enferia enabled:true
        ana: /enferia create name:Mira body:4 adult:true outfit:hat, boots
        bo: /enferia create name:Sable magic:4 adult:true outfit:hat, boots
        ana: /encounter start system:enferia
        ana: /encounter join
        bo: /encounter join
        ana: /orders set when:turn do:exhaust
    """)
    await refused(table, "gm: /encounter simulate", "Only those in this fight")
    out = await table.run("bo: /menu\nbo: [Simulate]")
    assert "Mira falls" in out.plain and "no deadline" in out.plain and not out.public
    assert '"answers"' not in jobs[0].state
