"""Seats that play themselves: by a tactic, as cover for the absent, or to press an attack."""

from collections.abc import Iterable
from typing import Annotated, Any

from bot.dice.source import SeededDice
from bot.engine.actions import AnyAction, Move, Pass
from bot.engine.fight import AnyFight, AnySeat, Focus, Phase, SeatRef
from bot.engine.params import SeatParam
from bot.engine.performing import check, perform, seat_guests
from bot.engine.prompts import APPROVAL, FINISH, NEWCOMER, TURN, Ask, Choice, Prompt
from bot.engine.scene import AnyScene, Scene
from bot.engine.situation import CAUTIOUS, NPC_TACTIC, OFF, TACTIC_ORDER, Situation
from bot.engine.system import AnySystem
from bot.errors import Refusal

TACTIC = "tactic"
_FOR_PEOPLE = (NEWCOMER, APPROVAL, FINISH)
_HURT_ENOUGH_TO_ASK = 0.5
"""A focus ends once this share is left of the health that it began with."""


def tactic_of(fight: AnyFight, seat: AnySeat) -> str | None:
    """What plays it when its own orders do not. A focus does not count."""
    tactic = CAUTIOUS if seat.covered else seat.tactic
    if tactic is None and seat.orders:
        tactic = next((o.answers[0] for o in seat.orders if o.when == TACTIC_ORDER.when), None)
    if tactic is None and seat.npc:
        tactic = str(fight.options.get(NPC_TACTIC.name, OFF))
    return None if tactic == OFF or fight.aside else tactic


def is_on_autopilot(fight: AnyFight, seat_id: int | None) -> bool:
    """A player's character that plays with nobody there, or the cover for an absent GM."""
    if seat_id is None:
        return any(seat.npc and seat.covered for seat in fight.seats)
    seat = fight.seat(seat_id)
    return seat.covered or (not seat.npc and tactic_of(fight, seat) is not None)


def choose(scene: AnyScene, prompt: Prompt, tactic: str) -> AnyAction | None:
    """The best legal answer, short of any that only a person may give."""
    system, fight = scene.system, scene.fight
    if prompt.kind in _FOR_PEOPLE or (fight.decided and prompt.kind == TURN):
        return None
    if prompt.seat is None:
        return first_legal(scene, None, prompt, system.tactics_for_gm(fight, prompt))
    seat = fight.seat(prompt.seat)
    situation = Situation(scene, seat, tactic == CAUTIOUS)
    if prompt.kind == TURN and situation.target and situation.target.id != seat.aim:
        seat.aim = situation.target.id
    action = first_legal(scene, seat, prompt, system.tactics(situation, prompt))
    if action is None and prompt.kind == TURN:
        return first_legal(scene, seat, prompt, [prompt.default or Pass().offer("Pass")])
    return action


def first_legal(
    scene: AnyScene, seat: AnySeat | None, prompt: Prompt, choices: Iterable[Choice]
) -> AnyAction | None:
    for choice in choices:
        action = scene.system.action(choice.action)
        if isinstance(action, PressOn):
            continue
        try:
            seat_guests(scene, action)
            check(scene, action, seat, prompt)
        except Refusal:
            continue
        if seat is None or not _needs_its_player(scene, seat, action):
            return action
    scene.prompt = None
    return None


def _needs_its_player(scene: AnyScene, seat: AnySeat, action: AnyAction) -> bool:
    if seat.npc and not seat.covered:
        return False
    return isinstance(action, Move) and bool(action.finality(scene, seat))


def play_tactic(scene: AnyScene, prompt: Prompt) -> bool:
    seat = scene.fight.seat(prompt.seat) if prompt.seat else None
    if (tactic := _tactic_for(scene, seat, prompt)) is None:
        return False
    by_gm, scene.by_gm = scene.by_gm, seat is None or seat.npc
    try:
        if (action := choose(scene, prompt, tactic)) is not None:
            _announce(scene, seat, tactic)
            perform(scene, action, seat, None, prompt)
    finally:
        scene.by_gm = by_gm
    return action is not None


def held_prompts(system: AnySystem, fight: AnyFight) -> list[Prompt]:
    """Those that a tactic would answer, but for an undo or the end of a command's budget."""
    held, trial = [], None
    piloted = [seat for seat in fight.seats if seat.focus or tactic_of(fight, seat)]
    askers = {seat.id for seat in piloted} | {None for seat in piloted if seat.npc}
    for prompt in fight.awaited() if fight.phase is Phase.RUNNING else []:
        if prompt.seat in askers and prompt.kind not in _FOR_PEOPLE:
            trial = trial or Scene(system, fight, SeededDice(0))
            seat = trial.fight.seat(prompt.seat) if prompt.seat else None
            trial.by_gm = seat is None or seat.npc
            if (tactic := _tactic_for(trial, seat, prompt)) and choose(trial, prompt, tactic):
                held.append(prompt)
    return held


def _tactic_for(scene: AnyScene, seat: AnySeat | None, prompt: Prompt) -> str | None:
    system, fight = scene.system, scene.fight
    if prompt.id in fight.fatal_prompts:
        return None
    if seat is None:
        npcs = [s for s in fight.seats if s.npc and not system.is_out(fight, s)]
        tactics = [tactic_of(fight, npc) for npc in npcs]
        return tactics[0] if npcs and all(tactics) and not fight.decided else None
    if (tactic := tactic_of(fight, seat)) or seat.focus is None:
        return tactic
    if prompt.kind != TURN:
        # A prompt that has no fair default is a real decision.
        return seat.focus.tactic if prompt.default or prompt.optional else None
    foes = [foe for foe in system.opponents(fight, seat) if foe.id == seat.aim]
    hurt = system.health(fight, seat) <= seat.focus.health * _HURT_ENOUGH_TO_ASK
    if hurt or not foes or system.is_beaten(fight, foes[0]):
        seat.focus = None
    return seat.focus.tactic if seat.focus else None


def _announce(scene: AnyScene, seat: AnySeat | None, tactic: str) -> None:
    """Once a step for each player's character, and once for all else."""
    unattended = is_on_autopilot(scene.fight, seat.id if seat else None)
    scene.timed_out |= unattended
    autopilot = unattended and seat is not None and not seat.npc
    key = seat.id if seat and autopilot else None
    if key in scene.piloted:
        return
    scene.piloted.add(key)
    if autopilot:
        scene.report(TACTIC, "🤖 {seat} is on autopilot ({tactic}).", seat=seat, tactic=tactic)
    else:
        scene.report(TACTIC, "")


class PressOn(Move[Any, Any]):
    kind = "press on"

    target: Annotated[SeatRef, SeatParam()]
    tactic: str | None = None

    def check(self, scene: AnyScene, actor: AnySeat) -> None:
        target = scene.fight.find(self.target)
        if all(foe.id != target.id for foe in scene.system.opponents(scene.fight, actor)):
            raise Refusal(f"{target} is not an opponent who is standing.")

    def perform(self, scene: AnyScene, actor: AnySeat) -> None:
        fight, prompt, tactic = scene.fight, scene.prompt, self.tactic or CAUTIOUS
        assert prompt is not None
        target = fight.find(self.target)
        actor.aim = target.id
        actor.focus = Focus(tactic=tactic, health=scene.system.health(fight, actor))
        line = "🎯 {seat} keeps at {target}, until that one falls or {seat} is badly hurt."
        scene.report("press on", line, seat=actor, target=target)
        perform(scene, choose(scene, prompt, tactic) or Pass(), actor, None, prompt)


def press_on_choice(target: AnySeat) -> Choice:
    return PressOn(target=target.id).offer(f"Keep attacking {target.name}")


def with_press_on(scene: AnyScene, ask: Ask) -> Ask:
    """Puts it first on a turn that a person will answer."""
    fight = scene.fight
    if ask.kind != TURN or ask.seat is None or fight.decided:
        return ask
    seat = fight.seat(ask.seat)
    target = None if tactic_of(fight, seat) else Situation(scene, seat, True).target
    if target is None:
        return ask
    return ask.model_copy(update={"choices": [press_on_choice(target), *ask.choices]})
