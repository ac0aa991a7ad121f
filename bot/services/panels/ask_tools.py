"""`/ask` as a task."""

from bot.engine import GuestsParam, Param
from bot.services.panels.tools import needed, offering, tool
from bot.services.play import asking

ASK_TOOLS = {
    "ask": tool(
        "Ask for a check",
        "Everyone gets a Roll button, and I sum up the results",
        asking.ask,
        check=(
            needed("A skill, a value, a macro, or dice: 1d20 Perception"),
            offering(asking.suggest_checks),
        ),
        who=(GuestsParam("Everyone, if you choose nobody"), offering(asking.suggest_names, True)),
        against=(Param("A number to reach, or a character"), offering(asking.suggest_names, False)),
        secret=Param("Only the GMs see the results", type=bool),
    )
}
