"""Plans: several actions left at once, and played turn by turn."""

from bot.engine import Move, Question
from bot.errors import Refusal
from bot.systems.enneazatton.phrases import EXAMPLE, read_plan
from bot.systems.enneazatton.sheet import Character
from bot.systems.enneazatton.state import Clock, Combatant, Moment, fighter, tell
from bot.systems.enneazatton.steps import Step, require_standing
from bot.text import escape, plural

MAX_ANNOUNCED = 60
"""Actions announced in one post, after which plans hand their turns back."""


class Plan(Move[Character, Clock]):
    """Replaces any earlier plan. On the actor's turn, its first step is taken at once."""

    kind = "plan"
    anytime = True

    steps: str

    def perform(self, scene: Moment, actor: Combatant) -> None:
        require_standing(actor)
        own = fighter(scene.fight, actor)
        own.plan = read_plan(scene.fight, actor, self.steps)
        scene.tell("plan", f"📋 {actor} leaves a plan of {plural(len(own.plan), 'step')}.")
        while scene.prompt is not None and own.plan and not own.busy:
            _take_step(scene, actor)


class ClearPlan(Move[Character, Clock]):
    kind = "clear plan"
    answers = ()
    anytime = True

    def perform(self, scene: Moment, actor: Combatant) -> None:
        own = fighter(scene.fight, actor)
        if not own.plan:
            raise Refusal(f"{actor} has no plan to clear.")
        own.plan = []
        scene.tell("plan", f"📋 {actor} drops their plan.")


class ShowPlan(Question[Character, Clock]):
    def answer(self, scene: Moment, actor: Combatant) -> str:
        plan = fighter(scene.fight, actor).plan
        if not plan:
            return f"{actor} has no plan. In a fight, leave one with `/ennea plan steps:{EXAMPLE}`."
        steps = ", ".join(escape(step.text) for step in plan)
        return f"📋 {actor}'s plan: {steps}.\n`/ennea plan steps:clear` drops it."


def follow(scene: Moment, seat: Combatant) -> None:
    """Take the next step, or drop the plan and say why."""
    try:
        if sum(event.kind == "announced" for event in scene.events) >= MAX_ANNOUNCED:
            raise Refusal(f"Plans run for {MAX_ANNOUNCED} actions at a stretch.")
        _take_step(scene, seat)
    except Refusal as refusal:
        fighter(scene.fight, seat).plan = []
        tell(scene, seat, "plan", f"📋 {seat}'s plan stops here.", str(refusal))


def _take_step(scene: Moment, seat: Combatant) -> None:
    step = scene.system.action(fighter(scene.fight, seat).plan.pop(0).action)
    assert isinstance(step, Step)
    if not step.needless(seat):
        step.announce(scene, seat)
