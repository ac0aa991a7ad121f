"""The GM's commands in a running encounter. Each is announced and logged."""

from typing import Any

from bot.engine import FINISH, TURN, AnyScene, AnySeat, Edit, GiveTurn, Phase, flow, lifecycle
from bot.engine.fight import seats_named
from bot.engine.sheet import AnySheet
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.characters.changing import minding_sign
from bot.services.encounter import model as fights
from bot.services.encounter.commit import commit
from bot.services.encounter.model import Encounter
from bot.services.reply import Reply
from bot.services.views.turn_card import render


async def skip(call: Call, character: str | None = None) -> Reply:
    encounter = await fights.here(call)
    scene, fight = encounter.gm_scene(), encounter.fight
    fight.require(Phase.RUNNING)
    prompts = [p for p in fight.prompts if p.kind != FINISH and (p.kind == TURN or not p.optional)]
    if character is not None:
        seat = fight.find(character)
        prompts = [prompt for prompt in prompts if prompt.seat == seat.id]
    if not prompts:
        raise Refusal(f"There is nothing there to skip. {fight.waiting_sentence()}")
    if not any(prompt.default for prompt in prompts):
        how = "" if encounter.system.players_act_alone else "answer with `/encounter answer`, "
        raise Refusal(
            f"That has no fair default, so it cannot be skipped: wait, {how}or undo. "
            f"{fight.waiting_sentence()}"
        )
    flow.skip(scene, prompts)
    return render(await commit(encounter))


async def give_turn(call: Call, names: str) -> Reply:
    """`names` is one character, or several with commas."""
    encounter = await fights.here(call)
    scene, fight = encounter.gm_scene(), encounter.fight
    whole = seats_named(names, fight.seats)
    parts = [names] if whole else [part for part in names.split(",") if part.strip()] or [names]
    if not whole and names.strip().lower() == "all":
        seats = encounter.system.players_standing(fight)
    else:
        sides = [
            encounter.system.side_standing(fight, part) or [fight.find(part)] for part in parts
        ]
        seats = [seat for side in sides for seat in side]
    if not seats:
        raise Refusal("No player character is standing. Name who acts.")
    action = GiveTurn(seats=list(dict.fromkeys(seat.id for seat in seats)))
    flow.act(scene, action, None)
    return render(await commit(encounter, action=action))


async def remove(call: Call, character: str) -> Reply:
    encounter = await fights.here(call)
    scene = encounter.gm_scene()
    seat = scene.fight.find(character)
    lifecycle.vacate(scene, seat, f"➖ The GM removes {seat}.")
    return render(await commit(encounter))


async def override(call: Call, character: str, field: str, value: str) -> Reply:
    encounter = await fights.here(call)
    encounter.require_gm()
    seat = encounter.fight.find(character)

    async def run() -> tuple[Reply, AnySheet]:
        lifecycle.override(_overriding_scene(encounter, seat), seat, field, value)
        return render(await commit(encounter)), seat.sheet

    return await minding_sign(seat.sheet, f"s{encounter.row.id}.{seat.id}", field, value, run)


async def edit_copy(encounter: Encounter, seat: AnySeat, edit: Edit[Any]) -> Reply:
    lifecycle.edit_seat(_overriding_scene(encounter, seat), seat, edit, "The GM")
    return render(await commit(encounter))


def _overriding_scene(encounter: Encounter, seat: AnySeat) -> AnyScene:
    scene = encounter.gm_scene()
    may_yet_fight = encounter.system.needs_no_gm and encounter.campaign is None
    if may_yet_fight and not (seat.npc or scene.fight.begun):
        raise Refusal("In this game, players' values are not overridden before the fight begins.")
    return scene


async def pause(call: Call) -> Reply:
    encounter = await fights.here(call)
    lifecycle.pause(encounter.gm_scene())
    return render(await commit(encounter))


async def resume(call: Call) -> Reply:
    encounter = await fights.here(call)
    no_gm = encounter.has_no_gm and encounter.is_player
    lifecycle.resume(encounter.scene if no_gm else encounter.gm_scene())
    return render(await commit(encounter))
