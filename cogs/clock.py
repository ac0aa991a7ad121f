"""`/clock`."""

from discord.app_commands import Group, Range

from bot.services import progress_clocks
from bot.services.progress_clocks import MAX_SEGMENTS, MIN_SEGMENTS
from bot.ui.autocomplete import completer
from cogs.slash import Option, Slash

CLOCK = Option("The clock", completer(progress_clocks.suggest))

GROUP = Group(name="clock", description="The campaign's progress clocks")
Slash("set", "GM: make a clock, or resize one", GROUP).writes(
    progress_clocks.set_clock,
    name=CLOCK,
    segments=Option("How many it has", type=Range[int, MIN_SEGMENTS, MAX_SEGMENTS]),
    secret="For the GMs' eyes only. False reveals it",
)
Slash("tick", "GM: fill segments of a clock, or clear them", GROUP).writes(
    progress_clocks.tick, name=CLOCK, amount="1 by default. -1 clears one"
)
Slash("undo", "GM: take back a tick", GROUP).writes(
    progress_clocks.undo, name=Option("Which, if not the last one ticked", CLOCK.complete)
)
Slash("reveal", "GM: show a secret clock to everyone", GROUP).writes(
    progress_clocks.reveal, name=CLOCK
)
Slash("list", "List the campaign's clocks", GROUP).reads(progress_clocks.list_clocks)
Slash("remove", "GM: remove a clock", GROUP).writes(progress_clocks.remove, name=CLOCK)
