"""`/orders`, `/away` and `/waiting`: the commands that save a table from waiting."""

from discord.app_commands import Group, Range

from bot.services.play import away, history, orders
from bot.ui.autocomplete import completer
from cogs.slash import AS, SAY, Option, Slash

KINDS = completer(orders.suggest_kinds, using=("as",))
ANSWERS = completer(orders.suggest_answers, using=("when", "as"), commas=True)
MOVES = completer(orders.suggest_answers, None, using=("as",))

GROUP = Group(name="orders", description="Answers and moves left ahead of time")
Slash("set", "Leave a standing answer, private until it is used", GROUP).writes(
    orders.set_order,
    when=Option("The prompt it answers", KINDS),
    do=Option("The answer; list fallbacks with commas", ANSWERS),
    keep=Option("Only while this much of what it spends would be left", type=Range[int, 0, 9999]),
    as_=AS,
)
Slash("show", "Your standing orders and queued move", GROUP).reads(orders.show, as_=AS)
Slash("clear", "Withdraw your orders and queued move", GROUP).writes(
    orders.clear,
    when=Option("Only the order for this prompt, or queue for the queued move", KINDS),
    as_=AS,
)
Slash("queue", "Leave your next move, to be played when your turn comes", GROUP).writes(
    orders.queue, move=Option("Such as pass, or attack Ogre", MOVES), as_=AS, say=SAY
)

AWAY = Slash("away", "Have your turns take their defaults, with no pings").writes(
    away.away, until="A date (YYYY-MM-DD), a span (3d), or back"
)
WAITING = Slash("waiting", "Every fight in this server that awaits you").reads(history.waiting)

COMMANDS = (GROUP, AWAY, WAITING)
