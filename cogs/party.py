"""`/party`, `/rest`, `/award`, `/give` and `/inventory`."""

from bot.engine import EVERYONE
from bot.services.party import dealing, members, overview, resting
from bot.ui.autocomplete import completer
from cogs.slash import Option, Slash

COMMANDS = (
    Slash("party", "This campaign's characters, their pools and the stash").reads(overview.show),
    Slash("rest", "Rest characters by their game's rules").writes(
        resting.rest,
        who=Option(
            "Names with commas, or all. By default yours, or for a GM all",
            completer(members.suggest, EVERYONE, commas=True),
        ),
        length=Option("Which rest, or days: short, 3, 2 weeks", completer(resting.suggest_lengths)),
    ),
    Slash("award", "GM: give or take items, money or experience").writes(
        dealing.award,
        what=Option("Such as gold, XP or rope", completer(dealing.suggest_awards)),
        amount="How many for each. A negative amount takes away",
        who=Option(
            "Names with commas, or stash. All by default",
            completer(members.suggest, EVERYONE, members.STASH, commas=True),
        ),
    ),
    Slash("give", "Give, spend or drop something, or take it from the stash").writes(
        dealing.give,
        what=Option("The thing", completer(dealing.suggest_things, using=("from",))),
        to=Option(
            "A character or stash. Your own takes from the stash; nobody spends or drops",
            completer(members.suggest, members.STASH, dealing.NOBODY),
        ),
        amount="How many; 1 by default",
        source=Option(
            "Another character of yours, or stash", completer(dealing.suggest_givers), "from"
        ),
    ),
    Slash("inventory", "Items, money and experience, and the stash").reads(
        overview.inventory,
        name=Option("Whose, or stash", completer(overview.suggest_readable), "character"),
    ),
)
