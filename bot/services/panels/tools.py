"""The shared commands that menus offer, as tasks."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from bot.engine import TURN, GuestsParam, Param, SeatParam, Suggestion
from bot.engine.lifecycle import MAX_SEATS
from bot.engine.situation import TACTICS
from bot.services import suggestions
from bot.services.call import Call
from bot.services.panels.task import Suggest, Task, Values
from bot.services.play import (
    autopilot,
    away,
    ending,
    gm,
    history,
    leaving,
    lending,
    lobby,
    orders,
    undo,
)
from bot.services.reply import Reply
from bot.services.rolls import roll

AS = "as"


def tool(
    title: str,
    about: str,
    use_case: Callable[..., Awaitable[Reply]],
    /,
    *,
    takes_as: bool = False,
    timely: bool = False,
    **fields: Param | tuple[Param, Suggest],
) -> Task:
    """The keywords name the use case's parameters."""

    async def run(call: Call, values: Values) -> Reply:
        given = {name: values[name] for name in fields if name in values}
        return await use_case(call, **given, **({"as_": values.get(AS)} if takes_as else {}))

    params = {name: each[0] if isinstance(each, tuple) else each for name, each in fields.items()}
    suggest = {name: each[1] for name, each in fields.items() if isinstance(each, tuple)}
    return Task(title, about, run, params, suggest, timely=timely)


def offering(
    source: Callable[..., Awaitable[list[Suggestion]]], *fixed: Any, using: tuple[str, ...] = ()
) -> Suggest:
    """`source` gets the call, then `fixed`, then the values of the fields `using`."""
    return lambda call, values: source(call, *fixed, *map(values.get, using))


def needed(help: str, label: str = "") -> Param:
    return Param(help, label, required=True)


_SEATS = offering(suggestions.seats)
_WHO = SeatParam("Who", required=True)
_SAY = Param("A line of narration, shown and logged")
_TACTIC = Param("How to play", required=True, choices={each: each for each in TACTICS})
_KINDS = offering(orders.suggest_kinds, using=(AS,))

PLAYER_TOOLS = {
    "queue": tool(
        "Queue a move",
        "Leave your next move, to be played when your turn comes",
        orders.queue,
        takes_as=True,
        move=(needed("The move"), offering(orders.suggest_answers, TURN, using=(AS,))),
        say=_SAY,
    ),
    "order": tool(
        "Set an order",
        "Leave a standing answer, private until it is used",
        orders.set_order,
        takes_as=True,
        when=(needed("The prompt that it answers"), _KINDS),
        do=(needed("The answer"), offering(orders.suggest_answers, using=("when", AS))),
        keep=Param("Only while this much of what it spends is left", type=int, range=(0, 9999)),
    ),
    "unorder": tool(
        "Clear orders",
        "Withdraw one order, or all of them and your queued move",
        orders.clear,
        takes_as=True,
        when=(Param("Only the order for this prompt"), _KINDS),
    ),
    "roll": tool(
        "Dice",
        "Roll any dice",
        roll.roll,
        takes_as=True,
        text=needed("Such as 1d20+5, or a macro", "Dice"),
    ),
    "status": tool("Status", "Post the whole roster, with fresh buttons", history.status),
    "away": tool(
        "Away or back",
        "Have your turns take their defaults, with no pings",
        away.away,
        until=Param("How long", suggest=("1d", "3d", "1w", "2w", "back"), required=True),
    ),
    "autopilot": tool(
        "Autopilot", "Have me play your character", autopilot.give, takes_as=True, tactic=_TACTIC
    ),
    "lend": tool(
        "Lend",
        "Let another player play your character in this fight",
        lending.lend_for_fight,
        takes_as=True,
        to=(SeatParam("Whose player", required=True), offering(lending.suggest, using=(AS,))),
    ),
    "join": tool(
        "Seat another",
        "Join with another character, or with one that is lent to you",
        lobby.join,
        as_=(needed("Who joins", "Character"), offering(suggestions.seatable, False)),
    ),
    "leave": tool(
        "Leave", "Take your character out of the fight", leaving.leave, takes_as=True, timely=True
    ),
}

GM_TOOLS = {
    "start": tool(
        "Open an encounter",
        "A lobby in this channel, which players then join",
        lobby.start,
        system_name=(needed("The rules to play by", "Game"), offering(suggestions.systems)),
    ),
    "add": tool(
        "Add NPCs",
        "Seat copies of one of your sheets",
        lobby.add,
        name=(needed("The sheet to copy", "Sheet"), offering(suggestions.seatable, True)),
        count=Param("How many", type=int, range=(1, MAX_SEATS)),
        hidden=Param("Hide its numbers", type=bool),
        side=(Param("Whom it fights for"), offering(suggestions.sides)),
        tactic=replace(_TACTIC, help="How it plays itself", required=False),
    ),
    "option": tool(
        "Rule options",
        "Set a rule for this fight",
        lobby.set_option,
        name=(needed("The option", "Option"), offering(suggestions.option_names, False)),
        value=(needed("Its value"), offering(suggestions.option_values, False, using=("name",))),
    ),
    "skip": tool(
        "Skip",
        "Take the default for whoever is awaited",
        gm.skip,
        timely=True,
        character=(SeatParam("Only this one"), _SEATS),
    ),
    "turn": tool(
        "Give the turn",
        "Say who acts now",
        gm.give_turn,
        timely=True,
        names=(GuestsParam("Who acts", "Who", required=True), _SEATS),
    ),
    "set": tool(
        "Set a value",
        "Change a value on a seat",
        gm.override,
        character=(replace(_WHO, help="Whose"), _SEATS),
        field=(needed("What to change"), offering(suggestions.seat_fields, using=("character",))),
        value=needed("Its new value"),
    ),
    "remove": tool("Remove", "Take someone out of the fight", gm.remove, character=(_WHO, _SEATS)),
    "tactics": tool(
        "Give a tactic",
        "Have me play every NPC, or those that you choose",
        autopilot.give_as_gm,
        tactic=_TACTIC,
        names=(GuestsParam("Every NPC, if you choose nobody", "Who"), _SEATS),
    ),
    "takeover": tool("Take over", "Play every NPC yourself", autopilot.take_over),
    "undo": tool("Undo", "Take back the last action", undo.undo, timely=True),
    "pause": tool("Pause", "Stop moves and deadlines", gm.pause),
    "end": tool(
        "End the fight", "End it, and write wounds back to the sheets", ending.end, timely=True
    ),
}
