"""The clock, and what each combatant is in the middle of.

The records within the state are dataclasses, which are several times as quick to read and change
as models. They are still validated whenever the fight is copied or loaded.
"""

from dataclasses import dataclass, field

from bot.engine import Fight, Move, Question, Scene, Seat, Versioned
from bot.engine.prompts import QueuedMove
from bot.systems.enneazatton.clash import Blow
from bot.systems.enneazatton.rolls import DICE_NEEDED
from bot.systems.enneazatton.sheet import EnneaSheet


@dataclass(slots=True)
class Strike:
    """A pending attack: the primary blow, and perhaps a secondary."""

    target: int | None
    """None once the target has left."""
    announced: int
    blows: list[Blow]
    """Those yet to land."""
    landing: bool = False
    fumbled: bool = False
    parry_delay: int = 0


@dataclass(slots=True)
class Task:
    """Any other pending action. The words are Markdown that follows the name."""

    doing: str
    done: str = ""
    working: str = ""
    """The roll's numbers, which are secret if the combatant is hidden."""
    faces: list[int] = field(default_factory=list)
    stamina: int = 0
    picks_up: str | None = None
    telling_time: bool = False
    """How long it takes gives an attribute away."""


@dataclass(slots=True)
class SeatState:
    due: int | None = None
    """The second of the next turn. Secret while an attack is pending; None while down."""
    shown: int = 0
    """That second as the timeline gives it."""
    strike: Strike | None = None
    task: Task | None = None
    plan: list[QueuedMove] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    death_roll: int | None = None
    """The second of the next one."""

    @property
    def busy(self) -> bool:
        return self.strike is not None or self.task is not None


class EnneaState(Versioned):
    second: int = 0
    fighters: dict[int, SeatState] = {}
    waves: list[list[int]] = []
    """Who has yet to act in this second: groups of team-mates, the one now up first."""
    held: bool = False
    """The clock has stopped before a death roll, until the GM answers."""
    left_dying: bool = False
    """After the end, the GM chose to settle nothing."""

    @property
    def up(self) -> list[int]:
        """The team-mates whose turn it is."""
        return self.waves[0] if self.waves else []

    def remove_from_waves(self, seats: list[int]) -> None:
        self.waves = [[seat for seat in group if seat not in seats] for group in self.waves]


EnneaFight = Fight[EnneaSheet, EnneaState]
EnneaScene = Scene[EnneaSheet, EnneaState]
EnneaSeat = Seat[EnneaSheet]
EnneaMove = Move[EnneaSheet, EnneaState]
EnneaQuestion = Question[EnneaSheet, EnneaState]


def seat_state(fight: EnneaFight, seat: EnneaSeat) -> SeatState:
    """Outside a running fight, a blank one."""
    return fight.state.fighters.get(seat.id) or SeatState()


def dice_needed(scene: EnneaScene) -> int:
    return int(scene.option(DICE_NEEDED.name))
