"""A sentence for each kind of prompt, for someone who is practising."""

from bot.engine import ASKED, TURN
from bot.engine.prompts import NEXT
from bot.systems.tactile.cards import PICK
from bot.systems.tactile.outcomes import SPOIL
from bot.systems.tactile.rolls import THREATENED
from bot.systems.tactile.sacrifice import COVER, DYING, RESCUE

HINTS = {
    TURN: "A hit takes a chit from an NPC, and a miss costs you nothing.",
    THREATENED: "Failing costs a chit; a token turns one die into a 6, so keep one for your last.",
    ASKED: "A failed action costs no chit, so save your tokens unless this one matters.",
    DYING: "Your last chit stays while an ally could still give one in its place.",
    RESCUE: "Give a chit and your ally lives, if the referee approves.",
    COVER: "You may take an ally's lost chit on yourself, until they roll again.",
    PICK: "Red cards are good for you and black ones bad, and higher is greater.",
    SPOIL: "Each token turns one hit into a 1, so a narrow success is the cheapest to spoil.",
    NEXT: "There are no rounds: the referee says who acts, and the first button alternates sides.",
}
