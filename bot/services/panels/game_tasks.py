"""A game's declared commands, as tasks."""

from functools import partial
from typing import Any

from bot.engine import (
    AnySystem,
    Command,
    Edit,
    Form,
    GuestsParam,
    Move,
    Param,
    Ruling,
    SeatParam,
    Suggestion,
    authority,
    filled,
)
from bot.engine.legal import chance_of, why_not
from bot.engine.moving import OutOfReach
from bot.services import suggestions
from bot.services.call import Call
from bot.services.encounter import model as fights
from bot.services.panels.task import Task, Values
from bot.services.play import answers, moves
from bot.services.reply import Pick, Reply
from bot.text import escape


def key_of(system: AnySystem, command: Command) -> str:
    return f"{system.name}/{command.name}"


def leads_to(command: Command, kind: type[Any]) -> bool:
    return any(issubclass(request, kind) for request in command.requests())


def pick_of(system: AnySystem, command: Command) -> Pick:
    return task_of(system, command).pick(key_of(system, command))


def task_of(system: AnySystem, command: Command) -> Task:
    async def run(call: Call, values: Values) -> Reply:
        return await moves.run(call, system.name, command, values)

    params = {name: param for name, param in command.params().items() if name != "as"}
    suggest = {name: partial(_suggest, system, command, param) for name, param in params.items()}
    preview = partial(_preview, system, command)
    timely, edits = leads_to(command, Move) or leads_to(command, Ruling), leads_to(command, Edit)
    words = command.title, command.description
    return Task(*words, run, params, suggest, preview, edits=edits, timely=timely)


async def _suggest(
    system: AnySystem, command: Command, param: Param, call: Call, values: Values
) -> list[Suggestion]:
    typed = [values.get(name) for name in param.using]
    if callable(param.suggest) and issubclass(command.form, Ruling):
        return await moves.suggest_to_gm(call, system.name, param.suggest, *typed)
    if callable(param.suggest):
        return await moves.suggest(call, system.name, param.suggest, values.get("as"), *typed)
    if isinstance(param, SeatParam) and not param.suggest:
        with_all = isinstance(param, GuestsParam) and param.suggest_all
        return await suggestions.targets(call, system.name, with_all)
    return [Suggestion(each) if isinstance(each, str) else each for each in param.suggest]


async def _preview(system: AnySystem, command: Command, call: Call, values: Values) -> str:
    """Only a seat's move in this channel's fight can be judged ahead."""
    made = filled(command.form, values)
    move = made.request() if isinstance(made, Form) else made
    here = await fights.here_if_open(call)
    if not (isinstance(move, Move) and here and here.system.name == system.name):
        return ""
    if not here.fight.begun:
        return ""
    system = here.system
    seat = next((each for each in here.fight.seats if each.name == values.get("as")), None)
    if seat is None or not authority.may_act_for(system, seat, here.viewer):
        return ""
    refusal = why_not(system, here.fight, seat, move)
    if isinstance(refusal, OutOfReach):  # Sending it brings the button that closes in.
        return f"⚠️ {refusal}"
    if refusal:
        raise refusal
    if not answers.is_own_seat(here, seat) and (final := move.finality(here.scene, seat)):
        return answers.final_warning(seat, command.title, final)
    chance = chance_of(system, here.fight, seat, move)
    return f"🎲 {escape(chance)}" if chance else ""
