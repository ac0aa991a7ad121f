"""What a combatant can announce on a turn, other than an attack."""

from abc import abstractmethod
from math import ceil
from typing import Literal, NamedTuple

from bot.engine import TURN, Move
from bot.engine.prompts import QueuedMove
from bot.errors import Refusal
from bot.systems.enneazatton import gear
from bot.systems.enneazatton.sheet import Character
from bot.systems.enneazatton.state import Battle, Clock, Combatant, Moment, Task, fighter, tell
from bot.text import bold, candidates, clean_name, plural, whole_number

BREATH = 2
MAX_METRES = 100
MAX_ML = 3000
ML_PER_SECOND = 30

Pace = Literal["walk", "jog", "sprint"]
Place = Literal["belt", "container", "ground", "store"]


class Gait(NamedTuple):
    doing: str
    stamina: int
    metres: int | None
    """None is 1d6 + Agi."""


GAITS: dict[Pace, Gait] = {
    "walk": Gait("walking", +1, 2),
    "jog": Gait("jogging", 0, 4),
    "sprint": Gait("sprinting", -1, None),
}


class Handling(NamedTuple):
    doing: str
    done: str
    seconds: int | None
    """None is 6 - Dex."""


HANDLINGS: dict[Place, Handling] = {
    "belt": Handling("drawing {}", "has drawn {}", 1),
    "container": Handling("digging out {}", "has dug out {}", None),
    "ground": Handling("picking up {}", "has picked up {}", 3),
    "store": Handling("putting away {}", "has put away {}", 1),
}


class Step(Move[Character, Clock]):
    """Announced on a turn, by its player or by their plan."""

    anytime = True  # So that the refusal below, which knows of plans, is the one given.

    def perform(self, scene: Moment, actor: Combatant) -> None:
        require_standing(actor)
        fight = scene.fight
        if fight.prompt_for(actor.id, [TURN]) is not None:
            self.announce(scene, actor)
        elif any(prompt.seat == actor.id for prompt in fight.awaited()):
            raise Refusal(f"{actor} must first answer the attack, by button or `/ennea defend`.")
        else:
            advice = self.advice(fight, actor)
            raise Refusal(f"It is not {actor}'s turn. {fight.waiting_sentence()} {advice}")

    def advice(self, fight: Battle, actor: Combatant) -> str:
        """What to do instead, out of turn."""
        return "`/ennea plan` leaves actions for when it comes."

    def needless(self, actor: Combatant) -> bool:
        """Whether a plan skips it."""
        return False

    @abstractmethod
    def announce(self, scene: Moment, actor: Combatant) -> None:
        """Refuses before it changes anything, since a plan carries on after the refusal."""

    def again(self, scene: Moment, actor: Combatant, text: str) -> None:
        """Make this the next step of the actor's plan."""
        fighter(scene.fight, actor).plan.insert(0, QueuedMove(text=text, action=self.stored()))


def require_standing(actor: Combatant) -> None:
    if actor.sheet.down:
        raise Refusal(f"{actor} is {actor.sheet.fate} and cannot act until healed above 0 HP.")


def as_planned(scene: Moment) -> str:
    return " as planned" if scene.prompt is None else ""


def _start(scene: Moment, actor: Combatant, sign: str, seconds: int, task: Task) -> None:
    """A cost is paid now, and a gain arrives with the result."""
    own, paid = fighter(scene.fight, actor), ""
    if task.stamina < 0:
        actor.sheet.gain_stamina(task.stamina)
        task.stamina, paid = 0, f" {actor.sheet.stamina}"
    own.task = task
    own.due = own.shown = scene.state.second + seconds
    seen = f"{sign} {actor} is {task.doing}{as_planned(scene)}"
    timed = f"{seen}, until second {own.due}."
    veiled = f"{seen}." if task.telling_time else timed
    scene.tell("announced", timed + paid, veiled=veiled, about=[actor])


def finish_task(scene: Moment, seat: Combatant) -> None:
    own = fighter(scene.fight, seat)
    task, own.task = own.task, None
    assert task is not None
    seat.sheet.gain_stamina(task.stamina)
    own.dropped = [name for name in own.dropped if name != task.picks_up]
    numbers = [task.working] if task.working else []
    numbers += [f"{seat.sheet.stamina}"] if task.stamina else []
    tell(scene, seat, "resolved", f"{seat} {task.done}.", " ".join(numbers))


class Breathe(Step):
    kind = "breathe"

    until: int | None = None
    """Keep on until stamina reaches this, or is full."""

    def needless(self, actor: Combatant) -> bool:
        stamina = actor.sheet.stamina
        return self.until is not None and stamina.current >= min(self.until, stamina.maximum)

    def announce(self, scene: Moment, actor: Combatant) -> None:
        if self.needless(actor):
            raise Refusal(f"{actor} already has {actor.sheet.stamina}. Choose another action.")
        if self.until is not None:
            self.again(scene, actor, f"breathe to {self.until}")
        _start(
            scene, actor, "💨", 1, Task(doing="breathing deep", done="draws breath", stamina=BREATH)
        )


class Travel(Step):
    """One second of movement. A longer way goes on second by second, as a plan."""

    kind = "move"

    pace: Pace
    metres: int | None = None

    def announce(self, scene: Moment, actor: Combatant) -> None:
        gait = GAITS[self.pace]
        if self.metres is not None:
            whole_number(str(self.metres), "Metres", 1, MAX_METRES)
        gear.require_stamina(actor, -gait.stamina, "Sprinting")
        task = Task(doing=gait.doing, stamina=gait.stamina)
        if gait.metres is None:
            face, agility = scene.dice.roll(6), actor.sheet.rating("Agi")
            covered = min(face + agility, self.metres or face + agility)
            enough = f", and stops after {covered}" if covered < face + agility else ""
            task.done = "sprints"
            task.working = f"🎲 {face} + Agi {agility}: {face + agility} m{enough}."
        else:
            covered = min(gait.metres, self.metres or gait.metres)
            task.done = f"{self.pace}s {covered} m"
        if self.metres is not None and (left := self.metres - covered):
            Travel(pace=self.pace, metres=left).again(scene, actor, f"{self.pace} {left} m")
        _start(scene, actor, "👣", 1, task)


class Handle(Step):
    kind = "item"

    place: Place
    item: str | None = None

    def announce(self, scene: Moment, actor: Combatant) -> None:
        handling, item = HANDLINGS[self.place], self.item and clean_name(self.item, "item's name")
        dropped = fighter(scene.fight, actor).dropped if self.place == "ground" else []
        regained = next(iter(candidates(item, dropped) if item else dropped), None)
        name = regained or item
        shown = bold(name) if name else "an item"
        task = Task(
            doing=handling.doing.format(shown),
            done=handling.done.format(shown),
            stamina=1,
            picks_up=regained,
            telling_time=handling.seconds is None,
        )
        _start(scene, actor, "🎒", handling.seconds or max(1, 6 - actor.sheet.rating("Dex")), task)


class Drop(Step):
    """Takes no time, so the turn stays open."""

    kind = "drop"
    answers = ()

    item: str | None = None

    def announce(self, scene: Moment, actor: Combatant) -> None:
        if self.item is None:
            raise Refusal("Say what is dropped, with `name`.")
        item, fight = clean_name(self.item, "item's name"), scene.fight
        held = [weapon.name for weapon in gear.held_weapons(fight, actor)]
        held += [gear.SHIELD] if gear.has_shield(fight, actor) else []
        if len(found := candidates(item, held)) == 1:
            item = found[0]
            fighter(fight, actor).dropped.append(item)
        scene.tell("dropped", f"🎒 {actor} drops {bold(item)}, which takes no time.")


class Drink(Step):
    kind = "drink"

    ml: int

    def announce(self, scene: Moment, actor: Combatant) -> None:
        whole_number(str(self.ml), "A drink's ml", 1, MAX_ML)
        seconds = ceil(self.ml / ML_PER_SECOND)
        done = f"has drunk {self.ml} ml in {plural(seconds, 'second')}"
        _start(scene, actor, "🧪", seconds, Task(doing=f"drinking {self.ml} ml", done=done))
