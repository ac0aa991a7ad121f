"""What a combatant can announce on a turn, other than an attack."""

import re
from math import ceil
from typing import Annotated, Literal

from pydantic import AfterValidator

from bot.engine import TURN, Param, secret
from bot.engine.prompts import QueuedMove
from bot.errors import Refusal
from bot.systems.enneazatton import gear, limits, state, trails
from bot.systems.enneazatton.state import EnneaFight, EnneaScene, EnneaSeat, Task, seat_state
from bot.text import bold, candidates, clean_name, fold, plural, whole_number

BREATH = 2
BREATHING = "breathing deep"
FULL_STAMINA = 2 * limits.RATING
ML_PER_SECOND = 30

Pace = Literal["walk", "jog", "sprint"]
Place = Literal["belt", "container", "ground", "store"]
Item = Annotated[str, AfterValidator(lambda name: clean_name(name, "item's name"))]

PACES: dict[Pace, tuple[str, int, int | None]] = {
    "walk": ("walking", +1, 2),
    "jog": ("jogging", 0, 4),
    "sprint": ("sprinting", -1, None),
}
"""The word for it, stamina and metres. None is 1d6 + Agi."""

PLACES: dict[Place, tuple[str, str, int | None]] = {
    "belt": ("drawing", "has drawn", 1),
    "container": ("digging out", "has dug out", None),
    "ground": ("picking up", "has picked up", 3),
    "store": ("putting away", "has put away", 1),
}
"""The words during and after, and seconds. None is 6 - Dex."""


class Step(state.EnneaMove):
    """Announced on a turn, by its player or by their plan."""

    anytime = True  # So that the refusal below, which mentions plans, is the one given.

    def check(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        require_standing(actor)
        fight = scene.fight
        if fight.prompt_for(actor.id, [TURN]) is None:
            if any(prompt.seat == actor.id for prompt in fight.awaited()):
                raise Refusal(f"{actor} must first answer the attack.")
            advice = self.out_of_turn_advice(fight, actor)
            raise Refusal(f"It is not {actor}'s turn. {fight.waiting_sentence()} {advice}")
        self.check_on_turn(scene, actor)

    def check_on_turn(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        """The refusals that a step of a plan can meet too."""

    def is_done(self, scene: EnneaScene, actor: EnneaSeat) -> bool:
        """A plan passes over a step that has nothing left to do."""
        return False

    def out_of_turn_advice(self, fight: EnneaFight, actor: EnneaSeat) -> str:
        return "`/ennea plan` leaves actions for when it comes."

    def plan_next(self, scene: EnneaScene, actor: EnneaSeat, text: str) -> None:
        step = QueuedMove(text=text, action=self.pinned(scene.fight).stored())
        seat_state(scene.fight, actor).plan.insert(0, step)


def require_standing(actor: EnneaSeat) -> None:
    if actor.sheet.down:
        raise Refusal(f"{actor} is {actor.sheet.health} and cannot act until healed above 0 HP.")


def as_planned(scene: EnneaScene) -> str:
    return " as planned" if scene.prompt is None else ""


def _start(scene: EnneaScene, seat: EnneaSeat, sign: str, seconds: int, task: Task) -> None:
    """A cost is paid now, and a gain arrives with the result."""
    own, paid = seat_state(scene.fight, seat), ""
    if own.trail:
        trails.announce(scene, seat)
    if task.stamina < 0:
        seat.sheet.gain_stamina(task.stamina)
        task.stamina, paid = 0, f" {seat.sheet.stamina}"
    own.task, own.entered = task, None
    own.due = own.shown = scene.fight.state.second + seconds
    if scene.silent and scene.prompt:  # A plan's steps are counted by their events.
        return
    line = sign + " {seat} is {doing}" + as_planned(scene)
    lines = [line + ", until second {until}.{paid}", line + ", until second {until}.", line + "."]
    if task.doing == BREATHING and scene.prompt is None:
        lines = [""]  # A plan's breaths would fill the post, and its next step shows the stamina.
    until, cost = secret(own.due, seat if task.telling_time else None), secret(paid, seat)
    scene.report("announced", *lines, seat=seat, doing=task.doing, until=until, paid=cost)


def finish_task(scene: EnneaScene, seat: EnneaSeat, task: Task) -> None:
    own, line = seat_state(scene.fight, seat), "{seat} {done}."
    own.task = None
    if task.picks_up:
        own.dropped = [name for name in own.dropped if name != task.picks_up]
        own.stored = [name for name in own.stored if name != task.picks_up]
    if task.stores:
        own.stored.append(task.stores)
    if task.stamina:
        seat.sheet.gain_stamina(task.stamina)
        if task.doing != BREATHING:
            gear.report_stamina(scene, seat, "resolved", line, done=task.done)
        elif not (own.plan or scene.silent):
            gear.report_stamina(scene, seat, "breath", line, done=task.done)
    elif task.working:
        roll = {"working": secret(task.working, seat), "faces": secret(task.faces, seat)}
        scene.report("resolved", line + " {working}", line, seat=seat, done=task.done, **roll)
    else:
        scene.report("resolved", line, seat=seat, done=task.done)


def _read_goal(fight: EnneaFight, seat: EnneaSeat | None, text: str) -> int:
    goal = re.fullmatch(r"(?:to|until) (.+)", text, re.I)
    if goal is None:
        raise Refusal("Write `breathe`, `breathe x2`, or `breathe to 6` to reach that stamina.")
    if fold(goal[1]) == "full":
        return FULL_STAMINA
    return whole_number(goal[1], "Stamina", 1, FULL_STAMINA)


UNTIL = Param(
    "Keep breathing until your stamina reaches this", label="Stamina to reach", read=_read_goal
)
PACE = Param("Each second: walk 2 m, +1 stamina; jog 4 m; sprint 1d6 + Agi m, −1 stamina")
METRES = Param(
    "Keep going until you have covered this, up to 100",
    label="Metres",
    range=(1, 100),
    words=r"(.+?) ?(?:m|metres?|meters?)",
)
ML = Param("How much, in millilitres", label="A drink's ml", range=(1, 3000), words=r"(.+?) ?ml")


class Breathe(Step):
    kind = "breathe"

    until: Annotated[int | None, UNTIL] = None

    def is_done(self, scene: EnneaScene, actor: EnneaSeat) -> bool:
        sheet = actor.sheet
        return self.until is not None and sheet.stamina_left >= min(self.until, sheet.max_stamina)

    def check_on_turn(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        if self.is_done(scene, actor):
            raise Refusal(f"{actor} already has {actor.sheet.stamina}. Choose another action.")

    def perform(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        if self.until is not None:
            self.plan_next(scene, actor, f"breathe to {self.until}")
        _start(scene, actor, "💨", 1, Task(BREATHING, "draws breath", stamina=BREATH))


class Travel(Step):
    """One second of movement with no map. A longer way goes on second by second, as a plan."""

    kind = "move"

    pace: Annotated[Pace, PACE]
    metres: Annotated[int | None, METRES] = None

    def check_on_turn(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        if scene.fight.board and scene.fight.board.enforced:
            raise Refusal(
                f"On a map, say where: `/ennea move pace:{self.pace} to:B4`, or in a plan "
                f"`{self.pace} to B4`. `toward` or `away from` someone works too."
            )
        gear.require_stamina(actor, -PACES[self.pace][1], "Sprinting")

    def perform(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        doing, stamina, speed = PACES[self.pace]
        faces, agility = [] if speed else [scene.dice.roll(6)], actor.sheet.rating("Agi")
        most = speed or faces[0] + agility
        covered = min(most, self.metres or most)
        task = Task(doing=doing, done=f"{self.pace}s {covered} m", faces=faces, stamina=stamina)
        if faces:
            enough = f", and stops after {covered}" if covered < most else ""
            task.done, task.working = "sprints", f"🎲 {faces[0]} + Agi {agility}: {most} m{enough}."
        if self.metres is not None and (left := self.metres - covered):
            Travel(pace=self.pace, metres=left).plan_next(scene, actor, f"{self.pace} {left} m")
        _start(scene, actor, "👣", 1, task)


def _held_item(scene: EnneaScene, seat: EnneaSeat, typed: str) -> str | None:
    """Anything but a weapon or the shield is only narrated."""
    found = candidates(typed, gear.held_items(scene.fight, seat))
    return found[0] if len(found) == 1 else None


class Handle(Step):
    kind = "item"

    place: Annotated[Place, Param()]
    item: Annotated[Item | None, Param()] = None

    def perform(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        doing, done, seconds = PLACES[self.place]
        own, regained, stored = seat_state(scene.fight, actor), None, None
        if self.place != "store":
            there = own.dropped if self.place == "ground" else own.stored
            regained = next(iter(candidates(self.item, there) if self.item else there), None)
        elif self.item:
            stored = _held_item(scene, actor, self.item)
        name = regained or stored or self.item
        shown = bold(name) if name else "an item"
        task = Task(doing=f"{doing} {shown}", done=f"{done} {shown}", stamina=1, picks_up=regained)
        task.telling_time, task.stores = seconds is None, stored
        _start(scene, actor, "🎒", seconds or max(1, 6 - actor.sheet.rating("Dex")), task)


class Drop(Step):
    """Takes no time, so the turn stays open."""

    kind = "drop"
    answers = ()

    item: Annotated[Item, Param()]

    def perform(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        if item := _held_item(scene, actor, self.item):
            seat_state(scene.fight, actor).dropped.append(item)
        line = "🎒 {seat} drops {item}, which takes no time."
        scene.report("dropped", line, seat=actor, item=bold(item or self.item))


class Drink(Step):
    kind = "drink"

    ml: Annotated[int, ML]

    def perform(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        seconds = ceil(self.ml / ML_PER_SECOND)
        done = f"has drunk {self.ml} ml in {plural(seconds, 'second')}"
        _start(scene, actor, "🧪", seconds, Task(doing=f"drinking {self.ml} ml", done=done))
