"""Carries out a game's declared command, from the values of its options."""

from collections.abc import Mapping
from typing import Any

from bot.engine.actions import Move, Question
from bot.engine.commands import Command, request_from
from bot.engine.sheet import Creation, Edit
from bot.services.call import Call
from bot.services.characters import sheets
from bot.services.play import moves
from bot.services.reply import Reply


async def run(call: Call, system_name: str, command: Command, values: Mapping[str, Any]) -> Reply:
    call.system(system_name)  # The gate comes before any complaint about the options.
    request, as_ = request_from(command.form, values), values.get("as")
    if isinstance(request, Creation):
        npc = values.get("npc", False)
        return await sheets.create(call, system_name, values["name"], request, npc)
    if isinstance(request, Edit):
        return await sheets.edit(call, system_name, request, as_)
    if isinstance(request, Question):
        return await moves.ask(call, system_name, request, as_)
    ruling = request.as_ruling() if isinstance(request, Move) else None
    return await moves.act(call, system_name, request, as_, values.get("say"), ruling)
