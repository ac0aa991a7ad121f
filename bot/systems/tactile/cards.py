"""What happens next: a hand of playing cards, of which the player picks one."""

from typing import Annotated, NamedTuple

from bot.dice.source import DiceSource
from bot.engine import Ask, Outside, Param
from bot.engine.prompts import NEXT
from bot.systems.tactile import calls
from bot.systems.tactile.actions import ForCharacter, TactileMove, only_guest
from bot.systems.tactile.state import Hand, TactileFight, TactileScene, TactileSeat

PICK = "pick"
MAX_CARDS = 10

_SUITS = {"hearts": "♥️", "diamonds": "♦️", "clubs": "♣️", "spades": "♠️"}
_NAMED_RANKS = {1: "Ace", 11: "Jack", 12: "Queen", 13: "King"}
_HIGHEST_NUMBER, _KING = 10, 13
_SIZES = {"minor": (1, 2, 3, 11), "notable": (4, 5, 6, 7, 12), "great": (8, 9, 10, 13)}


class Card(NamedTuple):
    rank: int
    suit: str

    def __str__(self) -> str:
        return f"{_NAMED_RANKS.get(self.rank, self.rank)} of {self.suit} {_SUITS[self.suit]}"

    @property
    def red(self) -> bool:
        return self.suit in ("hearts", "diamonds")

    def meaning(self) -> str:
        size = next(word for word, ranks in _SIZES.items() if self.rank in ranks)
        if self.rank <= _HIGHEST_NUMBER:
            what = f"a {size} event ({self.rank} of {_HIGHEST_NUMBER})"
        else:
            what = f"a {size} object or entity"
        return f"{'good' if self.red else 'bad'}, {what}"


# Hands are stored as places in this deck, so its order is fixed.
DECK = tuple(Card(rank, suit) for suit in _SUITS for rank in range(1, _KING + 1))


def deal(source: DiceSource, count: int) -> list[int]:
    deck = list(range(len(DECK)))
    return [deck.pop(source.pick(len(deck))) for _ in range(count)]


class Draw(ForCharacter):
    kind = "draw"
    answers = (NEXT,)
    outside = Outside.OPEN

    cards: Annotated[
        int, Param("How many: more for a character more in control", range=(1, MAX_CARDS))
    ]

    def check(self, scene: TactileScene) -> None:
        calls.require_can_owe(only_guest(scene), [hand.seat for hand in scene.state.hands])

    def perform(self, scene: TactileScene) -> None:
        state, seat, hand = scene.state, only_guest(scene), deal(scene.dice, self.cards)
        calls.end_npc_turns(scene)
        if len(hand) == 1:
            _report_card(scene, "🃏 {seat} draws", seat, DECK[hand[0]])
            return
        state.hands.append(Hand(id=state.new_id(), seat=seat.id, cards=hand))
        cards = [DECK[card] for card in hand]
        meanings = "\n".join(f"**{card}**: {card.meaning()}" for card in cards)
        line = "🃏 {seat} draws {count} cards.\n{meanings}"
        scene.report("drawn", line, seat=seat, count=len(cards), cards=cards, meanings=meanings)


class Pick(TactileMove):
    kind = "pick"
    answers = (PICK,)

    card: int

    def perform(self, scene: TactileScene, actor: TactileSeat) -> None:
        hands = scene.state.hands
        hands.remove(next(hand for hand in hands if hand.seat == actor.id))
        _report_card(scene, "🃏 {seat} picks", actor, DECK[self.card])


def _report_card(scene: TactileScene, opening: str, seat: TactileSeat, card: Card) -> None:
    line = opening + " the **{card}**\nWhat happens next is {meaning}."
    scene.report("card", line, seat=seat, card=str(card), good=card.red, meaning=card.meaning())


def asks(fight: TactileFight) -> list[Ask]:
    oldest: dict[int, Hand] = {}
    for hand in fight.state.hands:
        oldest.setdefault(hand.seat, hand)
    return [
        Ask(
            kind=PICK,
            seat=hand.seat,
            text="pick the card that applies",
            choices=[Pick(card=card).offer(str(DECK[card])) for card in hand.cards],
            key=str(hand.id),
        )
        for hand in oldest.values()
    ]
