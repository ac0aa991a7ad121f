import pytest

from bot.engine import Pass
from bot.errors import Refusal
from bot.systems.enferia import SYSTEM
from bot.systems.enferia.moves import Damage, Escape, Exhaust, Finisher, Grapple, Strip
from tests.enferia.duellists import duel, mira, sophie, worn


def read(text, table=None):
    fight = (table or duel()).fight
    return SYSTEM.read_move(fight, fight.find("Mira"), text)


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("strip", Strip()),
        ("Strip the hat", Strip(garment="hat")),
        ("strip sophie", Strip(target="Sophie")),
        ("strip robe+3", Strip(garment="robe", boost=3)),
        ("strip Sophie’s hat with Magic", Strip(garment="hat", target="Sophie", stat="magic")),
        ("/strip garment:hat target:Soph boost:2", Strip(garment="hat", target="Sophie", boost=2)),
        ("grapple soph boost 1 with body", Grapple(target="Sophie", stat="body", boost=1)),
        ("exhaust with boost 2", Exhaust(boost=2)),
        ("escape +1 no counter", Escape(boost=1, counter=False)),
        ("/enferia damage robe part 2", Damage(garment="robe", part=2)),
        ("finisher anyway", Finisher(anyway=True)),
        ("pass", Pass()),
    ],
)
def test_typed_moves(text, move):
    assert read(text) == move


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("dance", "not a move"),
        ("strip hta", "no opponent's garment"),
        ("grapple Nobody", "no character here"),
        ("exhaust +4", "from 0 to 3"),
        ("exhaust no counter", "takes no `counter`"),
        ("escape Sophie", "names nobody"),
    ],
)
def test_a_mistyped_move_is_caught_when_it_is_left(text, why):
    with pytest.raises(Refusal, match=why):
        read(text)


def test_every_buttons_label_can_be_typed():
    table = duel(second=sophie(energy=0), third=mira(), finisher=True)
    (prompt,) = table.prompts("Mira")
    assert len(prompt.choices) == 7
    assert [read(c.label, table).stored() for c in prompt.choices] == [
        choice.action for choice in prompt.choices
    ]


def test_a_standing_turn_order_falls_back_and_takes_the_easiest_garment():
    table = duel()
    table.order("Sophie", "turn", "escape, strip")
    table.act("Mira", Pass(), dice=[6])
    assert "sandals" not in worn(table, "Mira")
    table.act("Mira", Grapple(), dice=[2, 1, 1])
    assert "Sophie breaks free" in table.text
    assert table.awaited() == [("Mira", "turn")]


def test_a_queued_move_that_has_become_hopeless_gives_the_turn_back():
    table = duel()
    table.queue("Sophie", "strip stockings")
    table.act("Mira", Grapple(), dice=[6])
    assert "cannot succeed" in table.text
    assert table.awaited() == [("Sophie", "turn")]
