"""The commands about the party that menus offer, as tasks."""

from dataclasses import replace

from bot.engine import EVERYONE, GuestsParam, Param, Suggestion
from bot.services.call import Call
from bot.services.panels.task import Task, Values
from bot.services.panels.tools import AS, needed, offering, tool
from bot.services.party import dealing, members, overview, resting
from bot.services.reply import Reply


async def _things(call: Call, values: Values) -> list[Suggestion]:
    return await dealing.suggest_things(call, values.get("source") or values.get(AS))


_GIVE = tool(
    "Give",
    "Give, spend or drop something, or take it from the stash",
    dealing.give,
    what=(needed("Item or money", "Thing"), _things),
    to=(
        needed("Yourself takes from the stash", "Receiver"),
        offering(members.suggest, members.STASH, dealing.NOBODY),
    ),
    amount=Param("1 if left out", type=int),
    source=(Param("If not your character", "From"), offering(dealing.suggest_givers)),
)


async def _give(call: Call, values: Values) -> Reply:
    """The character that the panel was opened for gives, or takes from the stash."""
    if AS in values:
        values = {"source": members.STASH if values["to"] == values[AS] else values[AS], **values}
    return await _GIVE.run(call, values)


def _view(task: Task) -> Task:
    return replace(task, instead=lambda call: task.run(call, {}))


PARTY_TOOLS = {
    "party": _view(tool("Party", "Everyone's pools and sheets, and the stash", overview.show)),
    "inventory": _view(tool("Inventory", "Items, money and experience", overview.inventory)),
    "give": replace(_GIVE, run=_give),
    "award": tool(
        "Award",
        "Give or take items, money or experience",
        dealing.award,
        what=(needed("Item or money", "Thing"), offering(dealing.suggest_awards)),
        amount=Param("For each. Negative takes away", type=int, required=True),
        who=(
            GuestsParam("Everyone, if you choose nobody"),
            offering(members.suggest, members.STASH),
        ),
    ),
    "rest": tool(
        "Rest",
        "Recover by the game's rules",
        resting.rest,
        who=(GuestsParam("Yours, or for a GM everyone"), offering(members.suggest, EVERYONE)),
        length=(Param("Which rest, or how many days"), offering(resting.suggest_lengths)),
    ),
}
