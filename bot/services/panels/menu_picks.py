"""Which of a game's commands, and which of the campaign's tools, a menu lists."""

from bot.engine import AnySeat, AnySystem, Command, Model, Move, Outside, Question, Ruling
from bot.engine.closing import CloseIn
from bot.engine.legal import legal_moves
from bot.services.call import Call
from bot.services.encounter import beasts
from bot.services.encounter.model import Encounter
from bot.services.panels.catalogue import TOOLS
from bot.services.panels.game_tasks import leads_to, pick_of
from bot.services.panels.menu_layout import Section
from bot.services.party import resting
from bot.services.reply import Pick


def tools(keys: str) -> list[Pick]:
    return [TOOLS[key].pick(key) for key in keys.split()]


def campaign_section(
    call: Call, system: AnySystem | None, has_character: bool, encounter: Encounter | None
) -> Section:
    """In an encounter, asking is among the GM's tools."""
    playing = call.campaign is not None and call.allows(call.campaign.system)
    is_gm = playing and call.runs_campaign
    deals = has_character or is_gm
    offered = {
        "ask": is_gm and encounter is None,
        "speak": True,
        "scene": is_gm,
        "party": playing,
        "inventory": deals,
        "award": is_gm,
        "give": deals,
        "rest": deals
        and system
        and resting.has_rule(system)
        and not (encounter and encounter.fight.begun),
        "clocks": playing,
        "bestiary": beasts.shelf(call),
    }
    keys = " ".join(key for key in offered if offered[key])
    return Section("campaign", "Party and story", "table", tools(keys))


def commands(system: AnySystem, has_character: bool, is_gm: bool, fighting: bool) -> list[Pick]:
    return [
        pick_of(system, command)
        for command in system.commands
        if _is_offered(command, has_character, is_gm, fighting)
    ]


def _is_offered(command: Command, has_character: bool, is_gm: bool, fighting: bool) -> bool:
    """Edits are on the sheet's own panel."""
    if leads_to(command, Question) and has_character:
        return True
    for kind in command.requests():
        if issubclass(kind, Move | Ruling) and (fighting or kind.outside is not Outside.REFUSE):
            as_gm = issubclass(kind, Ruling) or kind.as_ruling is not Move.as_ruling
            if (is_gm and as_gm) or (has_character and issubclass(kind, Move)):
                return True
    return False


def closed_commands(encounter: Encounter, seat: AnySeat) -> list[Command]:
    """Those that the seat could only be refused now, whatever their options."""
    fight, system = encounter.fight, encounter.system
    actions = [move.choice.action for move in legal_moves(system, fight, seat, walks=False)]
    legal = {action.kind for action in actions}
    if fight.board:  # A move that has to close in first is open too.
        legal |= {a.data["then"]["kind"] for a in actions if a.kind == CloseIn.kind}
    ruled_out = {choice.action.kind for choice in system.all_moves(fight, seat)} - legal

    def is_closed(kind: type[Model]) -> bool:
        if not issubclass(kind, Move) or (encounter.is_gm and kind.as_ruling is not Move.as_ruling):
            return False
        awaited = kind.anytime or fight.prompt_for(seat.id, kind.answers)
        return not awaited or getattr(kind, "kind", None) in ruled_out

    return [command for command in system.commands if all(map(is_closed, command.requests()))]
