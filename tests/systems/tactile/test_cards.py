from fractions import Fraction

import pytest

from bot.dice.outcomes import chance_of
from bot.dice.source import SeededDice
from bot.systems.tactile.cards import DECK, Card, Draw, deal
from tests.systems.tactile.scenes import REFEREE_NEXT, scene


def test_a_red_card_among_three():
    chance = chance_of(lambda dice: any(DECK[card].red for card in deal(dice, 3)))
    assert chance == Fraction(15, 17)


def test_a_deck_is_52_different_cards():
    assert len({str(DECK[card]) for card in deal(SeededDice(1), 52)}) == 52


@pytest.mark.parametrize(
    ("card", "meaning"),
    [
        (Card(1, "hearts"), "good, a minor event (1 of 10)"),
        (Card(10, "spades"), "bad, a great event (10 of 10)"),
        (Card(11, "clubs"), "bad, a minor object or entity"),
        (Card(12, "diamonds"), "good, a notable object or entity"),
        (Card(13, "hearts"), "good, a great object or entity"),
    ],
)
def test_meanings(card, meaning):
    assert card.meaning() == meaning


def test_a_hand_waits_for_exactly_one_pick():
    table = scene("Kira")
    table.act(None, Draw(character="Kira", cards=3))
    cards = table.buttons("Kira")
    assert len(cards) == 3 and table.facts("drawn")["cards"] == cards
    assert all(card in table.text for card in cards)
    table.time_out()
    assert table.awaited() == [("Kira", "pick")]
    table.press("Kira", cards[1])
    assert table.facts("card")["card"] == cards[1] and table.awaited() == REFEREE_NEXT


def test_one_card_needs_no_pick():
    table = scene("Kira")
    table.act(None, Draw(character="Kira", cards=1))
    assert table.facts("card")["seat"] == "Kira" and table.awaited() == REFEREE_NEXT
