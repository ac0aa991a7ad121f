"""From one wait to the next: perform an action, then play on until a person is needed."""

from contextlib import nullcontext

from bot.engine.actions import AnyAction
from bot.engine.asking import refresh
from bot.engine.automatic import is_left_ahead, play_automatically, take_default
from bot.engine.budget import MAX_AUTOMATIC as MAX_AUTOMATIC
from bot.engine.fight import AnySeat, Phase
from bot.engine.performing import perform, take
from bot.engine.prompts import NEXT, TURN, Choice, Prompt
from bot.engine.scene import AnyScene
from bot.engine.sparing import sparing_players
from bot.engine.tactics import is_on_autopilot, note_own_move
from bot.text import plural


def act(
    scene: AnyScene,
    action: AnyAction,
    actor: AnySeat | None,
    *,
    say: str | None = None,
    prompt: Prompt | None = None,
) -> None:
    """A person's move or ruling, and all that follows from it."""
    scene.fight.unattended = []
    perform(scene, action, actor, say, prompt)
    note_own_move(scene, action, actor)
    own = settle(scene)
    for event in scene.events[:own] if actor else ():
        event.own = True


def answer(scene: AnyScene, prompt: Prompt, choice: Choice, say: str | None = None) -> None:
    actor = None if prompt.seat is None else scene.fight.seat(prompt.seat)
    act(scene, scene.system.action(choice.action), actor, say=say, prompt=prompt)


def skip(scene: AnyScene, prompts: list[Prompt]) -> None:
    """The GM takes the default for each of these prompts."""
    scene.fight.unattended = []
    _take_defaults(scene, prompts, "⏭️ Skipped by the GM, for {who}: {choice}.", unattended=False)


def time_out(scene: AnyScene, prompts: list[Prompt]) -> None:
    scene.timed_out = True
    _take_defaults(scene, prompts, "⏰ Time ran out for {who}: {choice}.", unattended=True)


def settle(scene: AnyScene) -> int | None:
    """Let the game advance, then answer each new prompt that needs no person.

    Gives the number of events before the first turn that it plays, if it plays any.
    """
    refresh(scene)
    budget, played, first_turn = scene.budget, False, None
    while scene.untried and scene.fight.phase is Phase.RUNNING:
        prompt = next((p for p in scene.fight.prompts if p.id in scene.untried), None)
        if prompt is None:
            break
        scene.untried.discard(prompt.id)
        if not prompt.forced and (budget.exhausted or not is_left_ahead(scene, prompt)):
            continue
        unattended = scene.timed_out or prompt.seat in scene.away
        unattended = unattended or is_on_autopilot(scene.fight, prompt.seat)
        if first_turn is None and prompt.kind in (TURN, NEXT):
            first_turn = len(scene.events)
        with sparing_players(scene, prompt) if unattended else nullcontext():
            if prompt.forced:
                take(scene, prompt, prompt.choices[0])
            if prompt.forced or play_automatically(scene, prompt):
                refresh(scene, unread=True)
                played = True
        if budget.exhausted and not prompt.forced:
            line = "✋ Automatic play stops here, after {steps}."
            scene.report("automatic", line, steps=plural(budget.played + budget.tactics, "step"))
    if played and scene.fight.board:
        refresh(scene)
    return first_turn


def reconsider(scene: AnyScene, seats: set[int | None]) -> None:
    """Apply a new order or absence to the prompts that these seats already have."""
    if any(seat.npc and seat.id in seats for seat in scene.fight.seats):
        seats = seats | {None}  # In some games NPCs act through the GM's prompts.
    scene.untried |= {prompt.id for prompt in scene.fight.prompts if prompt.seat in seats}
    settle(scene)


def _take_defaults(scene: AnyScene, prompts: list[Prompt], line: str, unattended: bool) -> None:
    for prompt_id in [prompt.id for prompt in prompts]:
        # One default can close or change the next prompt, so each is looked up afresh.
        prompt = next((p for p in scene.fight.prompts if p.id == prompt_id), None)
        if prompt is not None and prompt.default and scene.fight.phase is Phase.RUNNING:
            with sparing_players(scene, prompt):
                take_default(scene, prompt, line, unattended)
                refresh(scene)
    settle(scene)
