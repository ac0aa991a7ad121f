"""`/orders`, `/away` and `/waiting`: the commands that spare a table its waits."""

from discord import app_commands
from discord.app_commands import Range
from discord.ext import commands

from bot.services.play import away, history, orders
from bot.ui.autocomplete import completer
from bot.ui.client import Interaction
from bot.ui.responding import run_read, run_write
from cogs.game import takes_as, takes_as_and_say

KINDS = completer(orders.suggest_kinds, using=("as",))


class Orders(commands.Cog):
    group = app_commands.Group(name="orders", description="Answers and moves left ahead of time")

    @group.command(name="set", description="Leave a standing answer, private until it is used")
    @app_commands.describe(
        when="The prompt it answers",
        do="The answer; list fallbacks with commas",
        keep="Only while this much of what it spends would be left",
    )
    @app_commands.autocomplete(
        when=KINDS, do=completer(orders.suggest_answers, using=("when", "as"), commas=True)
    )
    @takes_as()
    async def set_order(
        self,
        interaction: Interaction,
        when: str,
        do: str,
        keep: Range[int, 0, 9999] | None = None,
        as_: str | None = None,
    ) -> None:
        await run_write(interaction, orders.set_order, when, do, keep, as_)

    @group.command(description="Your standing orders and queued move")
    @takes_as()
    async def show(self, interaction: Interaction, as_: str | None = None) -> None:
        await run_read(interaction, orders.show, as_)

    @group.command(description="Withdraw your orders and queued move")
    @app_commands.describe(when="Only the order for this prompt, or queue for the queued move")
    @app_commands.autocomplete(when=KINDS)
    @takes_as()
    async def clear(
        self, interaction: Interaction, when: str | None = None, as_: str | None = None
    ) -> None:
        await run_write(interaction, orders.clear, when, as_)

    @group.command(description="Leave your next move, to be played when your turn comes")
    @app_commands.describe(move="Such as pass, or attack Ogre")
    @app_commands.autocomplete(move=completer(orders.suggest_answers, None, using=("as",)))
    @takes_as_and_say()
    async def queue(
        self, interaction: Interaction, move: str, as_: str | None = None, say: str | None = None
    ) -> None:
        await run_write(interaction, orders.queue, move, as_, say)

    @app_commands.command(description="Have your turns take their defaults, with no pings")
    @app_commands.describe(until="A date (YYYY-MM-DD), a span (3d), or back")
    async def away(self, interaction: Interaction, until: str | None = None) -> None:
        await run_write(interaction, away.away, until)

    @app_commands.command(description="Every fight in this server that awaits you")
    async def waiting(self, interaction: Interaction) -> None:
        await run_read(interaction, history.waiting)
