"""The clock, and what each combatant is in the middle of."""

from enum import StrEnum

from bot.engine import Fight, Model, Scene, Seat, Versioned
from bot.engine.prompts import QueuedMove
from bot.systems.enneazatton.rolls import DICE_NEEDED, Roll
from bot.systems.enneazatton.sheet import Character
from bot.systems.enneazatton.skills import Attribute


class Defence(StrEnum):
    DODGE = "Dodge"
    PARRY = "Parry"
    BLOCK = "Block"
    TAKE_IT = "Take it"


class Blow(Model):
    """One weapon's attack. Its roll is secret until it lands."""

    roll: Roll
    damage: int
    rerolled: int | None = None
    """In a secondary attack, the place of the one new die."""
    defence: Defence | None = None
    parry_with: str | None = None

    @property
    def weapon(self) -> str:
        return self.roll.skill.name

    def fresh(self, face: int) -> list[Attribute]:
        """The attributes whose dice show this face, leaving out dice that were reused."""
        if self.rerolled is None:
            return self.roll.showing(face)
        new = self.roll.faces[self.rerolled] == face
        return [self.roll.skill.attributes[self.rerolled]] if new else []


class Strike(Model):
    """A pending attack: the primary blow, and perhaps a secondary."""

    target: int | None
    """None once the target has left."""
    announced: int
    blows: list[Blow]
    """Those yet to land."""
    landing: bool = False
    fumbled: bool = False
    parry_delay: int = 0


class Task(Model):
    """Any other pending action. The words are Markdown that follows the name."""

    doing: str
    done: str = ""
    working: str = ""
    """Numbers that a hidden combatant keeps to itself."""
    stamina: int = 0
    picks_up: str | None = None
    telling_time: bool = False
    """How long it takes gives an attribute away."""


class Fighter(Model):
    due: int | None = None
    """The second of the next turn. Secret while an attack is pending; None while down."""
    shown: int = 0
    """That second as the timeline gives it."""
    strike: Strike | None = None
    task: Task | None = None
    plan: list[QueuedMove] = []
    dropped: list[str] = []
    death_roll: int | None = None
    """The second of the next one."""

    @property
    def busy(self) -> bool:
        return self.strike is not None or self.task is not None


class Clock(Versioned):
    second: int = 0
    fighters: dict[int, Fighter] = {}
    waves: list[list[int]] = []
    """Who has yet to act in this second: groups of team-mates, the one now up first."""
    held: bool = False
    """The clock stands before a death roll until the GM says what happens."""
    left_dying: bool = False
    """After the end, the GM chose to settle nothing."""


Battle = Fight[Character, Clock]
Moment = Scene[Character, Clock]
Combatant = Seat[Character]


def fighter(fight: Battle, seat: Combatant) -> Fighter:
    """Outside a running fight, a blank one."""
    return fight.state.fighters.get(seat.id) or Fighter()


def wave(fight: Battle) -> list[Combatant]:
    """The team-mates whose turn it is."""
    return [fight.seat(seat) for waves in fight.state.waves[:1] for seat in waves]


def dice_needed(scene: Moment) -> int:
    return int(scene.option(DICE_NEEDED.name))


def tell(scene: Moment, seat: Combatant, kind: str, seen: str, numbers: str = "") -> None:
    """Say what anyone can see, then the numbers behind it, unless the seat is hidden."""
    if numbers:
        scene.tell(kind, f"{seen} {numbers}", veiled=seen, about=[seat])
    else:
        scene.tell(kind, seen)
