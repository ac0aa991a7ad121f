"""What a seat may do now, and why not."""

from typing import NamedTuple

from bot.dice.source import SeededDice
from bot.engine import closing
from bot.engine.actions import AnyAction, Move
from bot.engine.fight import AnyFight, AnySeat
from bot.engine.performing import check, seat_guests
from bot.engine.prompts import Choice, Prompt
from bot.engine.scene import AnyScene, Scene
from bot.engine.system import AnySystem
from bot.engine.tactics import press_on_choice
from bot.errors import Refusal

_UNUSED_DICE = SeededDice(0)


class LegalMove(NamedTuple):
    choice: Choice
    prompt: Prompt | None
    """The prompt that has it as a button, if any does."""


def legal_moves(
    system: AnySystem, fight: AnyFight, seat: AnySeat | None, *, walks: bool = True
) -> list[LegalMove]:
    """The buttons first, then the rest, with every target. None is the GM.

    For a hidden seat the list depends on its numbers, so it is for that seat's eyes only.
    """
    seat_id = seat.id if seat else None
    moves = [LegalMove(c, p) for p in fight.prompts if p.seat == seat_id for c in p.choices]
    if seat is not None and fight.begun:
        offered = {move.choice.id for move in moves}
        foes = system.opponents(fight, seat) if system.presses_on else []
        own = list(system.all_moves(fight, seat))
        if fight.board:
            own = on_the_map(system, fight, seat, own)
            own += system.walks(fight, seat) if walks else []
        for choice in [*map(press_on_choice, foes), *own]:
            if (choice_id := choice.id) not in offered:
                offered.add(choice_id)
                moves.append(LegalMove(choice, None))
    legal = []
    for move in moves:
        action = system.action(move.choice.action)
        # Looked at first, because wording a refusal costs more than the check.
        awaited = move.prompt or action.anytime or fight.prompt_for(seat_id, action.answers)
        if awaited and not why_not(system, fight, seat, action, move.prompt):
            legal.append(move)
    return legal


def on_the_map(
    system: AnySystem, fight: AnyFight, seat: AnySeat, choices: list[Choice]
) -> list[Choice]:
    """Those that are out of reach close in first."""
    if fight.board is None:
        return choices
    scene = Scene(system, fight, _UNUSED_DICE, copy=False)
    return closing.offered(scene, seat, choices, named=False)


def why_not(
    system: AnySystem,
    fight: AnyFight,
    seat: AnySeat | None,
    action: AnyAction,
    prompt: Prompt | None = None,
) -> Refusal | None:
    """The refusal that the action would meet. Nothing is changed."""
    try:
        _checked(system, fight, seat, action, prompt)
    except Refusal as refusal:
        return refusal
    return None


def chance_of(system: AnySystem, fight: AnyFight, seat: AnySeat | None, action: AnyAction) -> str:
    """For a legal move, as far as its seat may know."""
    if seat is None or not isinstance(action, Move) or type(action).chance is Move.chance:
        return ""
    try:
        return action.chance(_checked(system, fight, seat, action, None), seat)
    except Refusal:
        return ""


def finality_of(system: AnySystem, fight: AnyFight, prompt: Prompt, choice: Choice) -> str:
    action = system.action(choice.action)
    if prompt.seat is None or not isinstance(action, Move):
        return ""
    scene = Scene(system, fight, _UNUSED_DICE, copy=False)
    scene.prompt = prompt
    return action.finality(scene, fight.seat(prompt.seat))


def _checked(
    system: AnySystem,
    fight: AnyFight,
    seat: AnySeat | None,
    action: AnyAction,
    prompt: Prompt | None,
) -> AnyScene:
    scene = Scene(system, fight, _UNUSED_DICE, copy=False)
    scene.by_gm = seat is None or seat.npc
    seat_guests(scene, action)
    check(scene, action, seat, prompt)
    return scene
