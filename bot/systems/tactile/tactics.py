"""Play with nobody there: a character's rolls and tokens, and the referee's side of a fight."""

from bot.engine import ASKED, TURN, Choice, GiveTurn, Prompt, Situation
from bot.engine.approvals import REFUSED
from bot.engine.prompts import NEXT
from bot.engine.situation import AGGRESSIVE
from bot.engine.tactics import tactic_of
from bot.systems.tactile import cards, foes, tokens
from bot.systems.tactile.outcomes import SPOIL, LetItStand, Spoil
from bot.systems.tactile.rolls import THREATENED, Roll, terms_to_hit
from bot.systems.tactile.sheet import TactileSheet
from bot.systems.tactile.state import Request, TactileFight, TactileSeat, TactileState
from bot.systems.tactile.terms import HOUSE_TERMS

TactileSituation = Situation[TactileSheet, TactileState]

SAFE_ENOUGH = 0.85
"""A roll with this chance gets no token, unless a last chit is at stake."""
MOST_LULLS = 2


def for_seat(situation: TactileSituation, prompt: Prompt) -> list[Choice]:
    if prompt.kind == TURN:
        return _turn(situation)
    if prompt.kind == cards.PICK:
        return sorted(prompt.choices, key=lambda choice: -_worth(choice))
    request = situation.fight.state.first_request(situation.seat.id)
    # A roll with no default is one that only a person may make.
    if prompt.kind in (ASKED, THREATENED) and prompt.default and request:
        return [Roll(tokens=_spend(situation, request)).offer("Roll"), prompt.default]
    return []


def _turn(situation: TactileSituation) -> list[Choice]:
    seat, foe = situation.seat, situation.target
    if foe is None or foe.side == seat.side:
        return []
    if seat.npc:
        return [foes.Menace(target=foe.id).offer("Threaten"), *foes.threats(situation.fight, seat)]
    if any(e.kind == REFUSED and e.seats.get("seat") == [seat.id] for e in situation.scene.events):
        return []  # It would only ask the referee again.
    terms = HOUSE_TERMS if foe.hidden else terms_to_hit(foe) or HOUSE_TERMS
    spent = _spend(situation, Request(terms=terms, target=foe.id))
    return [Roll(target=foe.id, tokens=spent).offer("Attack")]


def _spend(situation: TactileSituation, request: Request) -> int:
    """Aggressive spends on attacks; cautious on defences, keeping one for a last chit."""
    fight, sheet, terms = situation.fight, situation.seat.sheet, request.terms
    if request.risks_a_chit and sheet.chits == 1:
        return min(sheet.tokens, terms.needed)
    wanted = request.risks_a_chit if situation.cautious else request.target is not None
    spent = min(sheet.tokens - situation.cautious, terms.needed)
    # A token that the referee keeps buys one hit at most, and pays for spoiling one.
    if not wanted or tokens.referee_spoils(fight) or terms.chance() >= SAFE_ENOUGH:
        return 0
    return max(0, spent)


def _worth(choice: Choice) -> int:
    card = cards.DECK[int(choice.action.data["card"])]
    return card.rank if card.red else -card.rank


def for_referee(fight: TactileFight, prompt: Prompt, players: list[TactileSeat]) -> list[Choice]:
    if prompt.kind == SPOIL:
        spoil = [Spoil().offer("Spoil")] if _worth_spoiling(fight) else []
        return [*spoil, LetItStand().offer("Let it stand")]
    state = fight.state
    if prompt.kind != NEXT or state.lulls >= MOST_LULLS:
        return []
    attackers, rivals = foes.attackers(fight), len({seat.side for seat in players}) > 1
    if attackers and state.foes_next:
        return [foes.FoesAttack().offer("Foes attack")]
    # Whoever is named first strikes first in a simulation, so rivals take that in turns.
    named = players[::-1] if rivals and state.handouts % 2 else players
    everyone = GiveTurn(seats=[seat.id for seat in named]).offer("Everyone")
    return [everyone] if attackers or rivals else []


def _worth_spoiling(fight: TactileFight) -> bool:
    """Only to save a foe's chit or take a player's, and never a player's last."""
    throw = fight.state.throws[0]
    request, roller = throw.request, fight.seat(throw.request.seat)
    if request.risks_a_chit and roller.sheet.chits == 1:
        return False
    other = request.against if request.risks_a_chit else request.target
    npc = next((seat for seat in fight.seats if seat.npc and seat.id == other), None)
    if npc is None:
        return False
    saves_a_life = not request.defence and npc.sheet.chits == 1
    return saves_a_life or tokens.price_to_spoil(throw) == 1 or tactic_of(fight, npc) == AGGRESSIVE
