"""The answer to an offer of a reaction."""

from bot.engine import Move
from bot.errors import Refusal
from bot.systems.rulefile.format.book import Known
from bot.systems.rulefile.format.steps import REACTION
from bot.systems.rulefile.play import allowance
from bot.systems.rulefile.play.acting import continue_run, react
from bot.systems.rulefile.sheet import describing
from bot.systems.rulefile.sheet.sheet import RuledSheet
from bot.systems.rulefile.state import RuledFight, RuledScene, RuledSeat, RuledState, Run
from bot.text import clip


def _waiting_run(fight: RuledFight, seat: RuledSeat, run_id: int | None) -> Run:
    for run in fight.state.runs:
        if run_id in (None, run.id) and run.tasks and run.tasks[-1].target == seat.id:
            return run
    raise Refusal(f"{seat} has nothing to react to.")


class React(Move[RuledSheet, RuledState]):
    kind = "react"
    answers = (REACTION,)

    run: int
    action: str | None = None
    any: bool | None = None
    """A hidden seat's button: the first reaction that it can afford, if there is one."""

    def _chosen(self, scene: RuledScene, actor: RuledSeat) -> Known | None:
        task = _waiting_run(scene.fight, actor, self.run).tasks[-1]
        if self.any:
            return allowance.usual_reaction(scene.fight, task)
        offered = allowance.reactions(scene.fight, task)
        known = next((each for each in offered if each.key == self.action), None)
        if known is None and self.action is not None:
            raise Refusal(f"{actor} can no longer use that reaction.")
        return known

    def check(self, scene: RuledScene, actor: RuledSeat) -> None:
        self._chosen(scene, actor)

    def chance(self, scene: RuledScene, actor: RuledSeat) -> str:
        known = self._chosen(scene, actor)
        return clip(describing.action(actor.sheet, known), 100) if known else ""

    def perform(self, scene: RuledScene, actor: RuledSeat) -> None:
        run = _waiting_run(scene.fight, actor, self.run)
        react(scene, run, self._chosen(scene, actor))
        continue_run(scene, run)
