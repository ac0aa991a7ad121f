"""Events as data: one record gives the table's words, the GM's, and the facts."""

import pytest

from bot.engine import Pool, secret
from bot.engine.events import PUBLIC, Viewer
from bot.systems.freeform import SYSTEM
from tests.kit.rules_table import RulesTable
from tests.systems.freeform.autoplay import sheet

WORDINGS = "{a} takes {n}: {hp}", "{a} takes {n}.", "{a} is hurt."


@pytest.mark.parametrize(
    ("hide_n", "hide_hp", "wordings", "public"),
    [
        (False, False, WORDINGS, "**{n}** takes 3: HP 4/7"),
        (False, True, WORDINGS, "**{n}** takes 3."),
        (True, False, WORDINGS, "**{n}** is hurt."),
        (True, True, WORDINGS[:2], None),
    ],
)
def test_the_table_reads_the_first_wording_that_needs_no_secret(hide_n, hide_hp, wordings, public):
    table = RulesTable(SYSTEM)
    table.join("{n}", sheet(""))
    table.join("Shade", sheet(""), npc=True, hidden=True)
    with table.step() as scene:
        seen, hidden = scene.fight.seats
        n, hp = (
            secret(3, hidden if hide_n else seen),
            secret(Pool("HP", 4, 7), (hide_hp and hidden) or None),
        )
        event = scene.report("wound", *wordings, a=seen, n=n, hp=hp)
    assert event.read_by(PUBLIC) == public
    assert event.read_by(Viewer(gm=True)) == "**{n}** takes 3: HP 4/7"
    assert (event.seats, event.data) == ({"a": [1]}, {"n": 3, "hp": [4, 7]})
    assert ("n" in event.secret, "hp" in event.secret) == (hide_n, hide_hp)


@pytest.mark.parametrize("placeholder", ["{n:>3}", "{n!s}", "{n[0]}"])
def test_a_secret_stays_secret_however_it_is_formatted(placeholder):
    table = RulesTable(SYSTEM)
    table.join("Shade", sheet(""), npc=True, hidden=True)
    with table.step() as scene:
        event = scene.report("wound", placeholder, "Hurt.", n=secret(7, scene.fight.seats[0]))
    assert event.read_by(PUBLIC) == "Hurt." and "7" in event.read_by(Viewer(gm=True))
