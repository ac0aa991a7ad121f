"""A game's own commands and prompts: find who acts and where, run the rules, commit."""

from collections.abc import Callable
from typing import Any

from bot.engine import authority, flow, lifecycle
from bot.engine.actions import (
    EVERYONE,
    AnyAction,
    Finish,
    Move,
    Outside,
    Question,
    Ruling,
    Suggestion,
)
from bot.engine.fight import AnySeat, Phase
from bot.engine.prompts import Choice, Prompt
from bot.engine.scene import AnyScene
from bot.engine.sheet import EditContext
from bot.engine.system import AnySystem
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.characters import sheets
from bot.services.encounter import invitations, roster
from bot.services.encounter import model as fights
from bot.services.encounter.commit import commit
from bot.services.encounter.model import Encounter
from bot.services.play import asides, ending, lobby
from bot.services.reply import Reply, private
from bot.text import candidates

Suggest = Callable[[AnyScene, AnySeat | None], list[Suggestion]]


async def act(
    call: Call,
    system_name: str,
    action: AnyAction,
    as_: str | None = None,
    say: str | None = None,
    ruling: Ruling[Any, Any] | None = None,
) -> Reply:
    """`ruling` is the same command as a GM without a character gives it."""
    system = call.system(system_name)
    here = await _here(call, system, action.outside is Outside.ASIDE)
    apart = action.outside is Outside.ASIDE and not _fights_in(here, as_)
    if apart and (owed := await asides.owed(call, system, action, as_)):
        return await answer_prompt(*owed, action.offer(""), say)
    if ruling is not None and as_ is None and await _speaks_as_gm(call, system, here, ruling):
        action = ruling
    if isinstance(action, Ruling):
        return await _rule(call, system, here, action, say)
    if apart:
        aside = await asides.open_aside(call, system, here)
        scene = aside.scene()
        actor = await asides.seat_caller(aside, scene, as_, sheetless=action.sheetless)
        _refuse_lobby_npcs(here, action)
        await invitations.gather(aside, scene, action.guests(), invite=True)
        flow.act(scene, action, actor, say=say)
        return await conclude(aside, scene, action, actor)
    return await move(here or await fights.here(call), action, as_, say)


async def move(
    encounter: Encounter, action: Move[Any, Any], as_: str | None, say: str | None
) -> Reply:
    scene = encounter.scene()
    viewer = encounter.viewer if as_ is None else encounter.powers
    actor = authority.choose_actor(encounter.system, scene.fight, viewer, as_, action.answers)
    await _take_control(encounter, scene, actor)
    await invitations.gather(encounter, scene, action.guests(), invite=False)
    flow.act(scene, action, actor, say=say)
    return await conclude(encounter, scene, action, actor)


async def answer_prompt(
    encounter: Encounter, prompt: Prompt, choice: Choice, say: str | None = None
) -> Reply:
    await asides.catch_up(encounter)
    action, actor = encounter.system.action(choice.action), None
    if isinstance(action, Finish):
        scene = ending.ending_scene(encounter)
    elif prompt.seat is None:
        scene = encounter.gm_scene()
    else:
        scene = encounter.scene()
        actor = scene.fight.seat(prompt.seat)
        await _take_control(encounter, scene, actor)
    await invitations.gather(encounter, scene, action.guests(), invite=False)
    flow.answer(scene, prompt, choice, say)
    return await conclude(encounter, scene, action, actor)


async def conclude(
    encounter: Encounter, scene: AnyScene, action: AnyAction, actor: AnySeat | None = None
) -> Reply:
    await asides.write_back(encounter, scene)
    return ending.render_with_discard(await commit(encounter, scene, action=action, actor=actor))


async def ask(
    call: Call, system_name: str, question: Question[Any, Any], as_: str | None = None
) -> Reply:
    encounter, scene, actor = await _look(call, call.system(system_name), as_)
    system = encounter.system
    if actor is None and question.sheetless:
        actor = system.seat_type(id=0, name="", side="", sheet=system.blank_sheet())
    if actor is None:
        raise Refusal(await roster.none_yet(call, system))
    await invitations.gather(encounter, scene, question.guests(), invite=scene.fight.aside)
    return private(question.answer(scene, actor))


async def suggest(
    call: Call, system_name: str, as_: str | None, suggestions: Suggest
) -> list[Suggestion]:
    _, scene, actor = await _look(call, call.system(system_name), as_)
    return suggestions(scene, actor)


async def suggest_to_gm(
    call: Call, system_name: str, suggestions: Callable[..., list[Suggestion]], *typed: object
) -> list[Suggestion]:
    """For a ruling, which has no actor."""
    here = await _here(call, call.system(system_name), lenient=True)
    return suggestions(here.scene(), None, *typed) if here else []


async def _look(
    call: Call, system: AnySystem, as_: str | None
) -> tuple[Encounter, AnyScene, AnySeat | None]:
    """A scene that is read and never committed."""
    here = await _here(call, system, lenient=True)
    if here is not None and _sits_in(here, as_):
        scene = here.scene()
        figure = await roster.speaker(call, as_)
        if figure is None or figure.seat is None or not scene.fight.has_seat(figure.seat.id):
            authority.require_control(system, scene.fight.find(as_ or ""), here.powers)
            raise Refusal("That character has no seat here.")
        return here, scene, scene.fight.seat(figure.seat.id)
    has_sheet = as_ is not None or await roster.mine(call, system)
    if here is not None and not has_sheet:
        return here, here.scene(), None
    aside = await asides.open_aside(call, system, here)
    scene = aside.scene()
    return aside, scene, await asides.seat_caller(aside, scene, as_) if has_sheet else None


async def _here(call: Call, system: AnySystem, lenient: bool) -> Encounter | None:
    row = await fights.live_row(call)
    if row is None or (lenient and row.system != system.name):
        return None
    encounter = await fights.load(call, row)
    if encounter.system is not system:
        raise Refusal(f"This encounter plays {encounter.system.title}, not {system.title}.")
    return encounter


def _fights_in(here: Encounter | None, as_: str | None) -> bool:
    return here is not None and here.fight.begun and _sits_in(here, as_)


def _sits_in(here: Encounter, as_: str | None) -> bool:
    if as_ is None:
        return bool(authority.own_seats(here.fight, here.viewer))
    return bool(candidates(as_, here.fight.seats, lambda seat: seat.name))


async def _speaks_as_gm(
    call: Call, system: AnySystem, here: Encounter | None, ruling: Ruling[Any, Any]
) -> bool:
    if here is not None and here.fight.begun:
        return here.powers.gm and not here.is_player
    gm = here.powers.gm if here else call.runs_campaign or call.caller.manages_server
    # One who keeps only NPCs speaks as the GM when naming others, and otherwise as their NPC.
    return gm and all(each.npc and ruling.guests() for each in await roster.mine(call, system))


async def _rule(
    call: Call, system: AnySystem, here: Encounter | None, ruling: Ruling[Any, Any], say: str | None
) -> Reply:
    # A GM who does not run the table reaches sheets only through their own scene.
    needs_scene = here and ruling.for_the_absent() and not roster.runs_table(call, system)
    opens = ruling.outside is Outside.OPEN or bool(needs_scene)
    if ruling.outside is Outside.ASIDE and not opens and await _is_apart(call, here, ruling):
        return await _rule_aside(call, system, here, ruling, say)
    encounter = here or await (lobby.open_encounter(call, system) if opens else fights.here(call))
    scene = encounter.gm_scene()
    if opens and scene.fight.phase is Phase.LOBBY:
        lifecycle.begin(scene, empty=True)
    await invitations.gather(encounter, scene, ruling.guests(), invite=opens)
    if opens:
        flow.settle(scene)
    flow.act(scene, ruling, None, say=say)
    await _edit_unseated_sheets(encounter, scene, ruling)
    return await conclude(encounter, scene, ruling)


async def _edit_unseated_sheets(
    encounter: Encounter, scene: AnyScene, ruling: Ruling[Any, Any]
) -> None:
    call, system, change = encounter.call, encounter.system, ruling.for_the_absent()
    if change is None or scene.fight.exhibition:
        return
    seated = {encounter.seats[seat.id].character_id for seat in scene.fight.seats}
    context = EditContext(call.options(system), by_gm=True)
    for line in await sheets.edit_unseated(call, system, change, context, seated):
        scene.report("edited", "{line}", line=line)


async def _is_apart(call: Call, here: Encounter | None, ruling: Ruling[Any, Any]) -> bool:
    """No fight is under way here, or the ruling is about campaign characters outside it."""
    if here is None or not here.fight.begun:
        return True
    seated = [seat.name for seat in here.fight.seats]
    in_charge = [each.name for each in await roster.in_my_charge(call, here.system)]
    names = [] if ruling.for_the_absent() else ruling.guests()
    return bool(names) and all(
        candidates(name, in_charge) and not candidates(name, [EVERYONE, *seated]) for name in names
    )


async def _rule_aside(
    call: Call, system: AnySystem, here: Encounter | None, ruling: Ruling[Any, Any], say: str | None
) -> Reply:
    aside = await asides.open_aside(call, system, here)
    scene = aside.gm_scene() if aside.powers.gm else aside.scene()
    _refuse_lobby_npcs(here, ruling)
    await invitations.gather(aside, scene, ruling.guests(), invite=True)
    own = [seat.id in aside.viewer.seats for seat in scene.guests]
    if not (own and all(own)) or ruling.for_the_absent():
        aside.gm_scene()
    flow.act(scene, ruling, None, say=say)
    await _edit_unseated_sheets(aside, scene, ruling)
    return await conclude(aside, scene, ruling)


def _refuse_lobby_npcs(here: Encounter | None, action: AnyAction) -> None:
    """An aside would reach the stored NPC sheet, when the copy in the lobby is meant."""
    copies = [seat.name for seat in here.fight.seats if seat.npc] if here else []
    if here and not here.fight.begun and any(candidates(n, copies) for n in action.guests()):
        raise Refusal(f"{here.fight.waiting_sentence()} Until then, use `/encounter set`.")


async def _take_control(encounter: Encounter, scene: AnyScene, actor: AnySeat) -> None:
    authority.require_control(encounter.system, actor, encounter.powers)
    if actor.id in encounter.powers.seats:
        await invitations.accept(encounter, scene, actor)
        return
    scene.by_gm = True
    if not (actor.npc and encounter.is_gm):
        who = "The GM" if encounter.is_gm else "A server manager"
        scene.report("stand-in", "🛡️ {who} acts for {seat}.", who=who, seat=actor)
