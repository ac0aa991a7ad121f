"""The clock, and what each combatant is in the middle of.

The records within the state are dataclasses, which are several times as quick to read and change
as models. They are still validated whenever the fight is copied or loaded.
"""

from dataclasses import dataclass, field

from bot.engine import Fight, Move, Question, Scene, Seat, Versioned
from bot.engine.grid import Square
from bot.engine.moving import Goal
from bot.engine.prompts import QueuedMove
from bot.systems.enneazatton.character import Build, Condition
from bot.systems.enneazatton.clash import ASK_DEFENCE, DEFENCES, Blow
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
    at_fallen: bool = False
    """Aimed at someone who was down already. Any other attack lapses if its target falls."""
    absent: int | None = None
    """The target who has left."""
    held: bool = False
    """It could kill a player's character with nobody there, so it waits for the GM."""


@dataclass(slots=True)
class LateStrike:
    """An attack that arrived while its target was out of the fight. It lands on their return."""

    attacker: int
    strike: Strike


@dataclass(slots=True)
class Leg:
    """One second's movement on a map."""

    goal: Goal
    pace: str | None
    """None while it waits for a way."""
    metres: int
    reach: int
    """It stops this near to someone that it moves toward."""
    goes_on: bool
    """Another second follows, unless it has arrived."""


@dataclass(slots=True)
class Trail:
    """Movement that the table has yet to be told of."""

    start: Square
    end: Square
    metres: int = 0
    paces: list[str] = field(default_factory=list)
    faces: list[int] = field(default_factory=list)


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
    stores: str | None = None
    telling_time: bool = False
    """How long it takes gives an attribute away."""
    leg: Leg | None = None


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
    stored: list[str] = field(default_factory=list)
    entered: int | None = None
    """The second that initiative counts from. None once the first turn is taken."""
    trail: Trail | None = None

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
    """After the end, the GM chose to settle nothing for those still seated."""
    leavers_left_dying: list[int] = []
    late: list[LateStrike] = []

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


def late_strikes(fight: EnneaFight) -> list[LateStrike]:
    """Those whose target is back."""
    return [late for late in fight.state.late if fight.has_seat(late.strike.target)]


def attacker_seat(fight: EnneaFight, seat_id: int) -> EnneaSeat:
    """A late strike outlasts its attacker's seat."""
    try:
        return fight.seat(seat_id)
    except LookupError:
        sheet = EnneaSheet(build=Build(), condition=Condition())
        return EnneaSeat(id=seat_id, name="Someone", side="", sheet=sheet, npc=True, hidden=True)


def defences_are_even(fight: EnneaFight) -> bool:
    return fight.options.get(DEFENCES.name) == "even"


def skips_misses(fight: EnneaFight) -> bool:
    return fight.options.get(ASK_DEFENCE.name) == "on_hit"


def dice_needed(fight: EnneaFight) -> int:
    return int(fight.options.get(DICE_NEEDED.name, DICE_NEEDED.default))
