"""A game's own commands and prompts: find who acts and where, run the rules, commit."""

from collections.abc import Callable, Mapping
from typing import Any

from bot.engine import AnySeat, Command, Form, Phase, Suggestion, authority, filled, flow, lifecycle
from bot.engine.actions import EVERYONE, AnyAction, Finish, Move, Outside, PlayOn, Question, Ruling
from bot.engine.checkpoint import Checkpoint
from bot.engine.fight import seats_named
from bot.engine.prompts import Choice, Prompt
from bot.engine.sheet import Creation, Edit
from bot.engine.system import AnySystem
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.characters import sheets
from bot.services.encounter import invitations, lapsing, roster
from bot.services.encounter import model as fights
from bot.services.encounter.commit import commit
from bot.services.encounter.model import Encounter
from bot.services.play import asides, ending, lending, lobby, out_of_reach
from bot.services.reply import Reply, private
from bot.services.views.turn_card import render
from bot.text import candidates

AnyRuling = Ruling[Any, Any]
Suggest = Callable[..., list[Suggestion]]


async def run(call: Call, system_name: str, command: Command, values: Mapping[str, Any]) -> Reply:
    """A declared command, from the values of its options."""
    call.system(system_name)  # The gate comes before any complaint about the options.
    made, as_ = filled(command.form, values), values.get("as")
    request = made.request() if isinstance(made, Form) else made
    if isinstance(request, Creation):
        npc = values.get("npc", False)
        return await sheets.create(call, system_name, values["name"], request, npc)
    if isinstance(request, Edit):
        return await sheets.edit(call, system_name, request, as_)
    if isinstance(request, Question):
        return await ask(call, system_name, request, as_)
    assert isinstance(request, Move | Ruling)
    ruling = request.as_ruling() if isinstance(request, Move) else None
    return await act(call, system_name, request, as_, values.get("say"), ruling)


async def act(
    call: Call,
    system_name: str,
    action: AnyAction,
    as_: str | None = None,
    say: str | None = None,
    ruling: AnyRuling | None = None,
) -> Reply:
    """`ruling` is the same command as a GM without a character gives it."""
    system = call.system(system_name)
    here = await _here(call, system, action.outside is Outside.ASIDE)
    fighting = here is not None and here.fight.begun and _sits_in(here, as_)
    in_aside = action.outside is Outside.ASIDE and not fighting
    if in_aside and (owed := await asides.owed(call, system, action, as_)):
        return await answer_prompt(*owed, action.offer(""), say)
    if ruling is not None and as_ is None and await _speaks_as_gm(call, system, here, ruling):
        action = ruling
    if isinstance(action, Ruling):
        return await _rule(call, system, here, action, say)
    if in_aside:
        aside = await asides.open_aside(call, system, here)
        actor = await asides.seat_caller(aside, as_, sheetless=action.sheetless)
        _refuse_lobby_npcs(here, action)
        await invitations.gather(aside, action)
        kindly = action.is_a_kindness(aside.scene, actor)
        flow.act(aside.scene, action, actor, say=say)
        await asides.make_room(aside)
        return await conclude(aside, action, actor, kindly=kindly)
    return await move(here or await fights.here(call), action, as_, say)


async def move(
    encounter: Encounter, action: Move[Any, Any], as_: str | None, say: str | None
) -> Reply:
    viewer = encounter.viewer if as_ is None else encounter.powers
    actor = authority.choose_actor(encounter.system, encounter.fight, viewer, as_, action.answers)
    if encounter.fight.board and (
        refusal := await out_of_reach.refuse(encounter, actor, action, say)
    ):
        return refusal
    await _take_control(encounter, actor)
    await invitations.gather(encounter, action)
    lending.refuse_if_final(encounter, action, actor, None)
    flow.act(encounter.scene, action, actor, say=say)
    return await conclude(encounter, action, actor)


async def answer_prompt(
    encounter: Encounter, prompt: Prompt, choice: Choice, say: str | None = None
) -> Reply:
    await asides.catch_up(encounter)
    action, actor = encounter.system.action(choice.action), None
    if isinstance(action, Finish | PlayOn):
        scene = ending.ending_scene(encounter)
    elif prompt.seat is None:
        scene = encounter.gm_scene()
    else:
        scene, actor = encounter.scene, encounter.fight.seat(prompt.seat)
        await _take_control(encounter, actor)
    await invitations.gather(encounter, action)
    lending.refuse_if_final(encounter, action, actor, prompt)
    ended = Checkpoint(scene) if scene.fight.phase is Phase.ENDED else None
    flow.answer(scene, prompt, choice, say)
    if ended and (refused := await lapsing.out_of_reach(encounter)):
        ended.restore()
        await lapsing.lapse(encounter, refused)
        return render(await commit(encounter, undoable=False))
    return await conclude(encounter, action, actor)


async def conclude(
    encounter: Encounter, action: AnyAction, actor: AnySeat | None = None, *, kindly: bool = False
) -> Reply:
    await asides.write_back(encounter, kindly=kindly)
    return ending.render_with_discard(await commit(encounter, action=action, actor=actor))


async def ask(
    call: Call, system_name: str, question: Question[Any, Any], as_: str | None = None
) -> Reply:
    system = call.system(system_name)
    encounter, actor = await _find_asker(call, system, as_)
    if actor is None and question.sheetless:
        actor = system.seat_type(id=0, name="", side="", sheet=system.blank_sheet())
    if actor is None:
        raise Refusal(await roster.none_yet(call, system))
    await invitations.gather(encounter, question)
    return private(question.answer(encounter.scene, actor))


async def suggest(
    call: Call, system_name: str, suggestions: Suggest, as_: str | None, *typed: object
) -> list[Suggestion]:
    """Someone with no character gets none."""
    encounter, actor = await _find_asker(call, call.system(system_name), as_)
    return suggestions(encounter.scene, actor, *typed) if actor else []


async def suggest_to_gm(
    call: Call, system_name: str, suggestions: Suggest, *typed: object
) -> list[Suggestion]:
    """For a ruling, which has no actor."""
    here = await _here(call, call.system(system_name), lenient=True)
    return suggestions(here.scene, None, *typed) if here else []


async def _find_asker(
    call: Call, system: AnySystem, as_: str | None
) -> tuple[Encounter, AnySeat | None]:
    """Their seat in a fight, or else one in a new aside. It is read and never committed."""
    here = await _here(call, system, lenient=True)
    if here is not None and _sits_in(here, as_):
        who = await roster.speaker(call, as_, moving=True)
        if who is None or who.seat is None or not here.fight.has_seat(who.seat.id):
            authority.require_control(system, here.fight.find(as_ or ""), here.powers)
            raise Refusal("That character has no seat here.")
        who.require_readable()
        return here, here.fight.seat(who.seat.id)
    if as_ is None and not await roster.mine(call, system):
        return here or await asides.open_aside(call, system, None), None
    character = await roster.choose(call, as_, system, as_gm=not system.players_act_alone)
    who = await roster.live_character(call, character)
    if who.encounter is not None and who.seat is not None and who.encounter.fight.begun:
        return who.encounter, who.seat
    aside = await asides.open_aside(call, system, here)
    seat = await invitations.borrow(aside, character, guest=False)
    seat.hidden = False  # The answer is private, and the sheet is the caller's to read.
    return aside, seat


async def _here(call: Call, system: AnySystem, lenient: bool) -> Encounter | None:
    row = await fights.live_row(call)
    if row is None or (lenient and row.system != system.name):
        return None
    encounter = await fights.load(call, row)
    if encounter.system.name != system.name:
        raise Refusal(f"This encounter plays {encounter.system.title}, not {system.title}.")
    return encounter


def _sits_in(here: Encounter, as_: str | None) -> bool:
    if as_ is None:
        return bool(authority.own_seats(here.fight, here.viewer))
    return bool(seats_named(as_, here.fight.seats))


async def _speaks_as_gm(
    call: Call, system: AnySystem, here: Encounter | None, ruling: AnyRuling
) -> bool:
    if here is not None and here.fight.begun:
        return here.powers.gm and not here.is_player
    gm = here.powers.gm if here else call.runs_campaign or call.caller.manages_server
    # One who keeps only NPCs speaks as the GM when naming others, and otherwise as their NPC.
    return gm and all(each.npc and ruling.guests() for each in await roster.mine(call, system))


async def _rule(
    call: Call, system: AnySystem, here: Encounter | None, ruling: AnyRuling, say: str | None
) -> Reply:
    # A GM who does not run the table reaches sheets only through their own scene.
    needs_scene = here and ruling.for_the_absent() and not roster.runs_table(call, system)
    opens = ruling.outside is Outside.OPEN or bool(needs_scene)
    may_be_aside = ruling.outside is Outside.ASIDE and not opens
    if may_be_aside and await _is_outside_fight(call, here, ruling):
        return await _rule_aside(call, system, here, ruling, say)
    encounter = here or await (lobby.open_encounter(call, system) if opens else fights.here(call))
    scene = encounter.gm_scene()
    if opens and scene.fight.phase is Phase.LOBBY:
        lifecycle.begin(scene, empty=True)
    await invitations.gather(encounter, ruling, invite=opens)
    if opens:
        flow.settle(scene)
    flow.act(scene, ruling, None, say=say)
    await sheets.edit_unseated(encounter, ruling.for_the_absent())
    return await conclude(encounter, ruling)


async def _is_outside_fight(call: Call, here: Encounter | None, ruling: AnyRuling) -> bool:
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
    call: Call, system: AnySystem, here: Encounter | None, ruling: AnyRuling, say: str | None
) -> Reply:
    aside = await asides.open_aside(call, system, here)
    scene = aside.gm_scene() if aside.powers.gm else aside.scene
    _refuse_lobby_npcs(here, ruling)
    await invitations.gather(aside, ruling)
    own = [seat.id in aside.viewer.seats for seat in scene.guests]
    if not (own and all(own)) or ruling.for_the_absent():
        aside.require_gm()
    flow.act(scene, ruling, None, say=say)
    await sheets.edit_unseated(aside, ruling.for_the_absent())
    await asides.make_room(aside)
    return await conclude(aside, ruling)


def _refuse_lobby_npcs(here: Encounter | None, action: AnyAction) -> None:
    """An aside would reach the stored NPC sheet, when the copy in the lobby is meant."""
    copies = [seat.name for seat in here.fight.seats if seat.npc] if here else []
    if here and not here.fight.begun and any(candidates(n, copies) for n in action.guests()):
        raise Refusal(f"{here.fight.waiting_sentence()} Until then, use `/encounter set`.")


async def _take_control(encounter: Encounter, actor: AnySeat) -> None:
    powers = encounter.powers
    authority.require_control(encounter.system, actor, powers)
    if actor.id in powers.seats:
        await invitations.accept(encounter, actor)
        return
    encounter.scene.by_gm = True
    if not (actor.npc and encounter.is_gm):
        who = "The GM" if encounter.is_gm else "A server manager"
        encounter.scene.report("stand-in", "🛡️ {who} acts for {seat}.", who=who, seat=actor)
