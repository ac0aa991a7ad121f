import pytest

from bot.engine import Pass, lifecycle
from bot.engine.prompts import QueuedMove, StandingOrder
from bot.errors import Refusal
from bot.systems.enferia import SYSTEM
from bot.systems.enferia.moves import Damage, Escape, Exhaust, Finisher, Grapple, Strip
from tests.systems.enferia.duellists import duel, mira, sophie, worn

SOPHIE = 2


def read(text, table=None):
    fight = (table or duel()).fight
    return SYSTEM.read_move(fight, fight.find("Mira"), text)


@pytest.mark.parametrize(
    ("text", "move"),
    [
        ("strip", Strip()),
        ("Strip the hat", Strip(garment="hat")),
        ("strip sophie", Strip(target=SOPHIE)),
        ("strip robe+3", Strip(garment="robe", boost=3)),
        ("strip Sophie’s hat with Magic", Strip(garment="hat", target=SOPHIE, stat="magic")),
        ("/strip garment:hat target:Soph boost:2", Strip(garment="hat", target=SOPHIE, boost=2)),
        ("grapple soph boost 1 with body", Grapple(target=SOPHIE, stat="body", boost=1)),
        ("exhaust with boost 2", Exhaust(boost=2)),
        ("escape +1 no counter", Escape(boost=1, counter=False)),
        ("/enferia damage robe part 2", Damage(garment="robe", part=2)),
        ("finisher anyway", Finisher(anyway=True)),
        ("pass", Pass()),
        ("p the turn", Pass()),
        ("exhaust +1 +2", Exhaust(boost=2)),
        ("exhaust with body +3 with magic boost 1", Exhaust(stat="magic", boost=1)),
        ("exh+2", Exhaust(boost=2)),
        (
            "gr target: Sophie stat: magic anyway:True",
            Grapple(target=SOPHIE, stat="magic", anyway=True),
        ),
        ("str hat on soph using cunning", Strip(garment="hat", target=SOPHIE, stat="cunning")),
        ("escape counter:False boost: +1", Escape(boost=1, counter=False)),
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
        ("exhaust no counter", "no character here called “no counter”"),
        ("escape Sophie", "not a move"),
        ("grapple robe target:Sophie", "no character here"),
        ("passage", "not a move"),
        ("e", "more than one move"),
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
    assert table.facts("escaped") == {"seat": "Sophie"}
    assert table.awaited() == [("Mira", "turn")]


def test_a_queued_move_that_has_become_hopeless_gives_the_turn_back():
    table = duel()
    table.queue("Sophie", "strip stockings")
    table.act("Mira", Grapple(), dice=[6])
    assert "cannot succeed" in table.facts("queued")["reason"]
    assert table.awaited() == [("Sophie", "turn")]


def queued(text):
    return lambda table: table.queue("Vera", text)


def ordered(text):
    return lambda table: table.order("Vera", "turn", text)


def queued_by_the_last_release(move):
    def leave(table):
        table.fight.find("Vera").queued = QueuedMove(text="typed", action=move.stored())

    return leave


def ordered_by_the_last_release(table):
    table.fight.find("Vera").orders = [StandingOrder(when="turn", answers=["strip Rat's hat"])]


TYPED = ["exhaust Rat", "strip Rat", "strip hat from Rat", "strip Rat's hat", "damage robe of Rat"]
OLD = [Exhaust(target="Rat"), Strip(garment="hat", target="Rat"), Strip(garment="hat from Rat")]
AIMED_AT_RAT = [
    *map(queued, TYPED),
    *map(ordered, TYPED),
    *map(queued_by_the_last_release, OLD),
    ordered_by_the_last_release,
]


def rats():
    """Mira is up, then Vera."""
    table = duel(damaging=True)
    table.leave("Sophie")
    for name, initiative in [("Vera", 3), ("Rat", 2), ("Rat Queen", 1)]:
        table.join(name, mira("hat, robe"), initiative=initiative)
    return table


def rename(table, name, to):
    with table.step() as scene:
        lifecycle.rename(scene, scene.fight.find(name), to)


@pytest.mark.parametrize("leave_move", AIMED_AT_RAT)
def test_a_move_left_for_someone_who_has_gone_is_handed_back(leave_move):
    table = rats()
    leave_move(table)
    table.leave("Rat")
    table.act("Mira", Pass())
    assert "roll" not in table.kinds
    assert table.awaited() == [("Vera", "turn")]


@pytest.mark.parametrize("leave_move", AIMED_AT_RAT)
def test_a_move_left_for_someone_follows_them_through_a_rename(leave_move):
    table = rats()
    leave_move(table)
    rename(table, "Rat", "Mouse")
    table.act("Mira", Pass(), dice=[6])
    assert table.sheet("Mouse") != mira("hat, robe") == table.sheet("Rat Queen")


@pytest.mark.parametrize("move", OLD)
def test_a_stored_name_never_falls_on_a_longer_one(move):
    table = rats()
    table.leave("Rat")
    queued_by_the_last_release(move)(table)
    table.act("Mira", Pass())
    assert "no longer in the encounter" in table.facts("queued")["reason"]


def test_a_button_holds_its_targets_id_and_an_old_one_still_plays():
    table = rats()
    (prompt,) = table.prompts("Mira")
    (button,) = [choice for choice in prompt.choices if choice.label == "Strip hat from Rat"]
    assert button.action.data["target"] == table.fight.find("Rat").id
    table.choose(prompt, Strip(garment="hat", target="Rat").offer(button.label), dice=[6])
    assert table.facts("removed")["seat"] == "Rat"
