"""`/tactile`."""

from bot.engine import Command
from bot.systems.tactile.calls import AskForRoll, Threaten, Trade, Withdraw
from bot.systems.tactile.cards import Draw
from bot.systems.tactile.odds import Odds
from bot.systems.tactile.possessions import Item
from bot.systems.tactile.rolls import Roll
from bot.systems.tactile.sacrifice import Sacrifice
from bot.systems.tactile.sessions import Advance, Session, SetChits
from bot.systems.tactile.sheet import NewCharacter

COMMANDS = (
    Command("tactile create", "Make a character", NewCharacter),
    Command(
        "tactile roll",
        "Make the roll the referee asked for, or act on your turn",
        Roll,
        options="dice difficulty target tokens needed",
        label="Roll or attack",
    ),
    Command(
        "tactile sacrifice",
        "Offer one of your chits in place of another player's",
        Sacrifice,
        label="Give a chit for an ally",
    ),
    Command(
        "tactile item",
        "Ask the referee to confirm possessions, or drop them",
        Item,
        label="Possessions",
    ),
    Command("tactile odds", "The chance of a roll; with no options, of the one you owe", Odds),
    Command(
        "tactile ask",
        "Referee: call for an action roll",
        AskForRoll,
        options="characters dice difficulty needed target cost",
        label="Ask for a roll",
    ),
    Command(
        "tactile threaten",
        "Referee: call for a defence roll, with a life chit at stake",
        Threaten,
        options="characters dice difficulty needed cost by",
        help={"cost": "What failure costs, in place of any chit"},
    ),
    Command(
        "tactile trade",
        "Referee: call for a roll to buy or sell, with no chit at stake",
        Trade,
        options="characters dice difficulty needed gain give cost",
        required="dice difficulty",
    ),
    Command(
        "tactile withdraw",
        "Referee: call off the rolls and card picks that are still owed",
        Withdraw,
        label="Call off a roll",
    ),
    Command(
        "tactile draw",
        "Referee: deal cards, of which the player picks what happens next",
        Draw,
        label="Deal cards",
    ),
    Command("tactile chits", "Referee: give or take life chits", SetChits, label="Heal or harm"),
    Command(
        "tactile session",
        "Referee: start a game session, giving everyone their tokens back",
        Session,
        label="New session",
        help={
            "tokens": "Everyone gets this many, in place of their allowance",
            "chits": "Every survivor gets this many; otherwise chits carry over",
        },
    ),
    Command(
        "tactile advance",
        "Referee: note what a survivor is now better at",
        Advance,
        label="Advancement",
    ),
)
