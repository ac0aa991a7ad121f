"""Carries out an action's steps, stopping wherever someone may react."""

from bot.systems.rulefile.format.steps import Step
from bot.systems.rulefile.play import allowance, conditions, harm
from bot.systems.rulefile.play.stages import TaskRunner
from bot.systems.rulefile.state import RuledScene, RuledSeat, Run, Task

MAX_STEPS = 600
"""Stages of one action, on all its targets. An attack has up to five, and ten dice count as one."""
MAX_TURN_STEPS = 60
"""The same, for all that someone's conditions do as a turn starts."""
_STEPS_A_MOVE = 25


def own_task(seat: RuledSeat, step: Step, label: str) -> Task:
    """It happens to the seat itself, and nobody reacts."""
    return Task(actor=seat.id, target=seat.id, step=step, label=label, calm=True)


def open_run(scene: RuledScene, actor: RuledSeat, tasks: list[Task], steps_left: int) -> Run:
    state = scene.state
    fallen = [seat.id for seat in scene.fight.seats if seat.sheet.down]
    run = Run(id=state.next_id, actor=actor.id, fallen=fallen, steps_left=steps_left)
    run.tasks = tasks[::-1]
    state.next_id += 1
    state.runs.append(run)
    return run


def resume(scene: RuledScene, run: Run) -> bool:
    """Whether it has finished. Long work counts as several moves of automatic play."""
    before = run.steps_left
    is_over = _work(scene, run)
    scene.budget.tactics += (before - run.steps_left) // _STEPS_A_MOVE
    if is_over:
        scene.state.runs = [each for each in scene.state.runs if each is not run]
        conditions.end_all(scene, "attack")
        if not scene.state.runs:
            conditions.end_all(scene, "action")
        settle_falls(scene)
    return is_over


def settle_falls(scene: RuledScene) -> None:
    """Runs `out.then` once for each who fell, even if its steps make them fall again."""
    state = scene.state
    if not state.falling:
        return
    for seat in [each for each in scene.fight.seats if each.id in state.falling]:
        tasks = [own_task(seat, step, "Falling") for step in seat.sheet.book.rules.out.then]
        if not harm.is_past_help(seat):
            _work(scene, open_run(scene, seat, tasks, MAX_TURN_STEPS))
            state.runs.pop()
    state.falling = []


def _work(scene: RuledScene, run: Run) -> bool:
    drawn = scene.dice.drawn
    while run.tasks:
        task, dice = run.tasks[-1], len(drawn)
        runner = TaskRunner(scene, run, task)
        may_react = task.asks and allowance.reactions(scene.fight, task, on_trust=True)
        if may_react and not runner.lapses():
            return False
        if run.steps_left <= 0:
            scene.report("short", "⚠️ That is too much for one move, so the rest does not happen.")
            break
        run.tasks.pop().asks = None
        runner.run_stage()
        run.steps_left -= runner.actor.sheet.book.stage_cost + (len(drawn) - dice) // 10
    return True
