"""What happens next: a hand of playing cards, of which the player picks one."""

from typing import NamedTuple

from bot.dice.source import DiceSource
from bot.engine import Ask, Outside
from bot.systems.tactile import calls
from bot.systems.tactile.sheet import within
from bot.systems.tactile.state import (
    NEXT,
    PICK,
    Character,
    Hand,
    TactileFight,
    TactileMove,
    TactileRuling,
    TactileScene,
    require_player,
)
from bot.text import plural

MAX_CARDS = 10

_SUITS = {"hearts": "♥️", "diamonds": "♦️", "clubs": "♣️", "spades": "♠️"}
_RED = ("hearts", "diamonds")
_NAMED_RANKS = {1: "Ace", 11: "Jack", 12: "Queen", 13: "King"}
_HIGHEST_NUMBER, _KING = 10, 13
_GREATNESS = {
    "minor": (1, 2, 3, 11),
    "notable": (4, 5, 6, 7, 12),
    "great": (8, 9, 10, 13),
}


class Card(NamedTuple):
    rank: int
    suit: str

    def __str__(self) -> str:
        return f"{_NAMED_RANKS.get(self.rank, self.rank)} of {self.suit} {_SUITS[self.suit]}"

    @property
    def red(self) -> bool:
        return self.suit in _RED

    def meaning(self) -> str:
        size = next(word for word, ranks in _GREATNESS.items() if self.rank in ranks)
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


class Draw(TactileRuling):
    kind = "draw"
    answers = (NEXT,)
    outside = Outside.OPEN

    character: str
    cards: int

    def guests(self) -> list[str]:
        return [self.character]

    def perform(self, scene: TactileScene) -> None:
        state, seat = scene.state, calls.only(scene.guests)
        require_player(seat)
        calls.require_room(seat, sum(hand.seat == seat.id for hand in state.hands))
        cards = deal(scene.dice, within(self.cards, "cards", 1, MAX_CARDS))
        calls.end_npc_turns(scene)
        if len(cards) == 1:
            _apply(scene, f"{seat} draws", DECK[cards[0]])
            return
        lines = [f"**{DECK[card]}**: {DECK[card].meaning()}" for card in cards]
        scene.tell("drawn", "\n".join([f"🃏 {seat} draws {plural(len(cards), 'card')}.", *lines]))
        state.hands.append(Hand(id=state.new_id(), seat=seat.id, cards=cards))


class Pick(TactileMove):
    kind = "pick"
    answers = (PICK,)

    card: int

    def perform(self, scene: TactileScene, actor: Character) -> None:
        hands = scene.state.hands
        hands.remove(next(hand for hand in hands if hand.seat == actor.id))
        _apply(scene, f"{actor} picks", DECK[self.card])


def _apply(scene: TactileScene, who: str, card: Card) -> None:
    scene.tell("card", f"🃏 {who} the **{card}**\nWhat happens next is {card.meaning()}.")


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
