"""Seats that play themselves: by a tactic, as cover for the absent, or to press an attack."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Any

from bot.dice.source import SeededDice
from bot.engine.actions import AnyAction, Move, Pass
from bot.engine.approvals import REFUSED
from bot.engine.budget import MAX_TACTICS
from bot.engine.checkpoint import Checkpoint
from bot.engine.closing import CloseIn, arrives, closing_in, label_for, reach_of
from bot.engine.fight import AnyFight, AnySeat, Focus, Phase, SeatRef
from bot.engine.moving import is_unseen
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
"""A focus ends when the seat's health first falls to this."""
_LONGEST_FOCUS = MAX_TACTICS * 3 // 4
"""A focus ends before the budget does, so that a player is asked, and not the GM for an NPC."""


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
    if prompt.kind == TURN:
        situation.take_aim()
    action = first_legal(scene, seat, prompt, system.tactics(situation, prompt))
    if action is None and prompt.kind == TURN:
        return first_legal(scene, seat, prompt, [prompt.default or Pass().offer("Pass")])
    return action


def _require_no_second_request(scene: AnyScene, seat: AnySeat | None, action: AnyAction) -> None:
    refused = seat is not None and was_refused(scene, seat.id) and scene.is_refereed(seat)
    if refused and seat and isinstance(action, Move) and action.needs_approval(scene, seat):
        raise Refusal("The GM has just refused it.")


def first_legal(
    scene: AnyScene, seat: AnySeat | None, prompt: Prompt, choices: Iterable[Choice]
) -> AnyAction | None:
    """On a map, one that is too far for this turn gives way only to a later one that is not."""
    legal = _legal(scene, seat, prompt, choices)
    best = next(legal, None)
    if best and seat and scene.fight.board and (reach := reach_of(scene, seat, best)):
        if not arrives(scene, seat, reach):
            near = (a for a in legal if (r := reach_of(scene, seat, a)) and arrives(scene, seat, r))
            best = next(near, best)
        best = closing_in(scene, seat, best, persists=False)
        seat_guests(scene, best)
    scene.prompt = prompt if best else None
    return best


def _legal(
    scene: AnyScene, seat: AnySeat | None, prompt: Prompt, choices: Iterable[Choice]
) -> Iterator[AnyAction]:
    for choice in choices:
        action = scene.system.action(choice.action)
        if isinstance(action, PressOn):
            continue
        if isinstance(action, CloseIn):
            action = scene.system.action(action.then)
        try:
            seat_guests(scene, action)
            check(scene, action, seat, prompt, any_distance=prompt.kind == TURN)
            _require_no_second_request(scene, seat, action)
        except Refusal:
            continue
        if seat is None or not _needs_its_player(scene, seat, action):
            yield action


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
        action = choose(scene, prompt, tactic)
        return action is not None and _play(scene, action, seat, prompt, tactic)
    finally:
        scene.by_gm = by_gm


def _play(
    scene: AnyScene, action: AnyAction, seat: AnySeat | None, prompt: Prompt, tactic: str
) -> bool:
    # A game written for the first release refuses in `perform`, and must not refuse a bystander.
    unchecked = type(action).check is Move.check and not scene.silent
    checkpoint = Checkpoint(scene) if unchecked else None
    try:
        _announce(scene, seat, tactic)
        perform(scene, action, seat, None, prompt)
    except Refusal:
        if checkpoint is None:
            raise
        checkpoint.restore()
        return False
    return True


def was_refused(scene: AnyScene, seat_id: int | None) -> bool:
    """The GM has just refused its move, which an order or a tactic would only ask for again."""
    if scene.fight.next_request == 1:
        return False
    return any(e.kind == REFUSED and e.seats.get("seat") == [seat_id] for e in scene.events)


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
    return tactic_of(fight, seat) or focus_tactic(Situation(scene, seat, True), prompt)


def focus_tactic(situation: Situation[Any, Any], prompt: Prompt) -> str | None:
    """A focus answers every reaction, and ends at a turn that holds a real decision."""
    scene, seat = situation.scene, situation.seat
    if (focus := seat.focus) is None:
        return None
    if prompt.kind != TURN:
        return focus.tactic
    target = situation.target
    if target is None:
        line = ""
    elif focus.health > _HURT_ENOUGH_TO_ASK >= scene.system.health(scene.fight, seat):
        line = "✋ {seat} is badly hurt, and chooses what to do."
    elif target.id != seat.aim and _company(scene, seat) != focus.company:
        line = "✋ The sides have changed, so {seat} chooses the next opponent."
    elif scene.budget.tactics >= _LONGEST_FOCUS:
        line = "✋ That was a long stretch, so {seat} is asked again."
    else:
        return focus.tactic
    seat.focus = None
    scene.report(TACTIC, line, seat=seat)
    return None


def _company(scene: AnyScene, seat: AnySeat) -> tuple[int, int]:
    fight, is_beaten = scene.fight, scene.system.is_beaten
    allies = [s for s in fight.seats if s.side == seat.side and not is_beaten(fight, s)]
    return len(allies), fight.next_seat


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
        prompt, tactic = scene.prompt, self.tactic or CAUTIOUS
        assert prompt is not None
        give_focus(scene, actor, scene.fight.find(self.target), tactic)
        perform(scene, choose(scene, prompt, tactic) or Pass(), actor, None, prompt)


def give_focus(scene: AnyScene, seat: AnySeat, target: AnySeat, tactic: str) -> None:
    # Stopping when hurt would tell a hidden seat's health.
    health = 0.0 if seat.hidden else scene.system.health(scene.fight, seat)
    seat.aim = target.id
    seat.focus = Focus(tactic=tactic, health=health, company=_company(scene, seat))
    line = "🎯 {seat} keeps attacking, {target} first, resting and defending as needed"
    line += ", until badly hurt." if health > _HURT_ENOUGH_TO_ASK else "."
    scene.report("press on", line, seat=seat, target=target)


def note_own_move(scene: AnyScene, action: AnyAction, seat: AnySeat | None) -> None:
    """After a move that a person chose for a turn: it ends a focus, and shows whom they fight."""
    own_turn = TURN in action.answers and not isinstance(action, PressOn)
    if seat is None or not (scene.system.presses_on and own_turn):
        return
    seat.focus, foes = None, [foe.id for foe in scene.system.opponents(scene.fight, seat)]
    with suppress(Refusal):
        named = action.pinned(scene.fight).targets()
        seat.aim = next((foe for foe in foes if foe in named), seat.aim)


def press_on_choice(target: AnySeat) -> Choice:
    return _press_on_choice(target.id, target.name)


@lru_cache(maxsize=256)
def _press_on_choice(target: int, name: str) -> Choice:
    return PressOn(target=target).offer(f"Keep attacking {name}")


def with_press_on(scene: AnyScene, ask: Ask) -> Ask:
    """Puts it first on a turn that a person will answer, if that offers any attack."""
    fight = scene.fight
    if ask.kind != TURN or ask.seat is None or fight.decided:
        return ask
    seat = fight.seat(ask.seat)
    if tactic_of(fight, seat) or not any(_has_target(scene, each) for each in ask.choices):
        return ask
    if is_unseen(seat):  # The target would be whoever is nearest.
        return ask
    situation = Situation(scene, seat, True)
    # Taking aim keeps a posted button valid while allies answer. A focus aims for itself.
    if (target := situation.target if seat.focus else situation.take_aim()) is None:
        return ask
    first, choices = press_on_choice(target), ask.choices
    # It closes in too, and so takes the place of the button that does so for one blow.
    if fight.board and (once := next((c for c in choices if c.label == label_for(target)), None)):
        first = first.model_copy(update={"label": once.label})
        choices = [choice for choice in choices if choice is not once]
    return ask.model_copy(update={"choices": [first, *choices]})


def _has_target(scene: AnyScene, choice: Choice) -> bool:
    return bool(scene.system.action(choice.action).references())
