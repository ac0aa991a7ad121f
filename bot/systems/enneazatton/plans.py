"""Plans: several actions left at once, and played turn by turn."""

import re
from typing import Self

from bot.dice.source import SeededDice
from bot.engine import Move, Scene, SeatRef, moving, secret
from bot.engine.budget import MAX_SQUARES
from bot.engine.closing import is_closing_in
from bot.engine.prompts import QueuedMove
from bot.errors import Refusal
from bot.systems.enneazatton import going, phrases, state, trails
from bot.systems.enneazatton.sheet import EnneaSheet
from bot.systems.enneazatton.state import EnneaFight, EnneaScene, EnneaSeat, seat_state
from bot.systems.enneazatton.steps import Step, require_standing
from bot.text import escape, plural

MAX_ANNOUNCED = 60
"""Actions announced in one post, after which plans stop and their players are asked."""
_NAMING = ("target", "toward", "away")


class Plan(Move[EnneaSheet, state.EnneaState]):
    """Replaces any earlier plan. On the actor's turn, its first step is taken at once."""

    kind = "plan"
    anytime = True

    steps: str
    pinned_steps: list[QueuedMove] = []
    """The text as it was read, with seat ids for names. Empty until then."""

    def targets(self) -> set[SeatRef]:
        steps = [step.action.data | step.action.data.get("goal", {}) for step in self.pinned_steps]
        return {ref for step in steps for key in _NAMING if (ref := step.get(key))}

    def pinned(self, fight: EnneaFight, *, exact: bool = False) -> Self:
        steps = self.pinned_steps or phrases.read_plan(fight, self.steps, exact)
        return self.model_copy(update={"pinned_steps": steps})

    def steps_for(self, fight: EnneaFight, actor: EnneaSeat) -> list[QueuedMove]:
        return [phrases.with_weapons(step, actor) for step in self.pinned(fight).pinned_steps]

    def check(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        require_standing(actor)
        # Dropping takes no time and can make the next step illegal, so it is tried on a copy.
        trial = Scene(scene.system, scene.fight, SeededDice(0))
        trial.prompt = scene.prompt
        self.perform(trial, trial.fight.seat(actor.id))

    def perform(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        own = seat_state(scene.fight, actor)
        own.plan = self.steps_for(scene.fight, actor)
        if is_closing_in(actor):
            actor.queued = None
        steps = plural(len(own.plan), "step")
        scene.report("plan", "📋 {seat} leaves a plan of {steps}.", seat=actor, steps=steps)
        while scene.prompt is not None and own.plan and not own.busy:
            _take_step(scene, actor)


class ClearPlan(state.EnneaMove):
    kind = "clear plan"
    answers = ()
    anytime = True

    def check(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        if not seat_state(scene.fight, actor).plan:
            raise Refusal(f"{actor} has no plan to clear.")

    def perform(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        drop(scene, actor, "📋 {seat} drops their plan.")


class ShowPlan(state.EnneaQuestion):
    def answer(self, scene: EnneaScene, actor: EnneaSeat) -> str:
        if steps := ", ".join(escape(step.text) for step in seat_state(scene.fight, actor).plan):
            return f"📋 {actor}'s plan: {steps}.\n`/ennea plan steps:clear` drops it."
        command = f"`/ennea plan steps:{phrases.EXAMPLE}`"
        return f"{actor} has no plan. In a fight, leave one with {command}."


def drop(scene: EnneaScene, seat: EnneaSeat, line: str) -> None:
    if seat_state(scene.fight, seat).plan or is_closing_in(seat):
        _forget(scene, seat)
        scene.report("plan", line, seat=seat)


def blank_name(fight: EnneaFight, name: str) -> None:
    """A step keeps the words that were typed, and its action has only the seat's id."""
    named = re.compile(rf"(?<![a-z0-9]){re.escape(name)}(?![a-z0-9])", re.IGNORECASE)
    for own in fight.state.fighters.values():
        for step in own.plan:
            step.text = named.sub("someone", step.text)


def _forget(scene: EnneaScene, seat: EnneaSeat) -> None:
    seat_state(scene.fight, seat).plan = []
    trails.announce(scene, seat)
    if is_closing_in(seat):  # The attack of a Close in button ends as a plan does.
        seat.queued = None


def follow(scene: EnneaScene, seat: EnneaSeat) -> None:
    """Take the next step, or drop the plan and say why."""
    try:
        if sum(event.kind == "announced" for event in scene.events) >= MAX_ANNOUNCED:
            raise Refusal(f"Plans run for {MAX_ANNOUNCED} actions at a stretch.")
        if scene.budget.squares >= MAX_SQUARES:
            raise Refusal("One command has found as many ways across the map as it may.")
        _take_step(scene, seat)
    except Refusal as refusal:
        _forget(scene, seat)
        line = "📋 {seat}'s plan stops here."
        scene.report("plan", line + " {reason}", line, seat=seat, reason=secret(refusal, seat))


def _take_step(scene: EnneaScene, seat: EnneaSeat) -> None:
    fight, plan = scene.fight, seat_state(scene.fight, seat).plan
    step = scene.system.action((planned := plan.pop(0)).action)
    assert isinstance(step, Step)
    if step.is_done(scene, seat):
        return
    step.check_on_turn(scene, seat)
    if fight.board and (reach := step.reach(scene, seat)):
        moving.note_move(scene, seat, [reach.target])
        if not moving.within(fight, seat, reach.target, reach.squares):
            plan.insert(0, planned)
            step = going.closing_in(reach)
            step.check_on_turn(scene, seat)
    step.perform(scene, seat)
