"""What an encounter remembers between messages."""

from enum import StrEnum
from typing import Annotated, Any

from pydantic import Field

from bot.engine import Aimed, Fight, Model, Param, RoundState, Scene, Seat, SeatParam, SeatRef
from bot.systems.efe.sheet.abilities import CustomThreshold
from bot.systems.efe.sheet.dice import CRITICAL, Modifier, is_right, total
from bot.systems.efe.sheet.params import EffectOptions
from bot.systems.efe.sheet.sheet import EfeSheet
from bot.systems.efe.sheet.statuses import Status, StatusName
from bot.systems.efe.sheet.tables import DEFAULT_DIE, Call, Effect, Rating, Resource


class Act(StrEnum):
    INTENTION = "Intention"
    CONTINUATION = "Continuation"
    RESPONSE = "Response"
    FREE = "free action"
    CHALLENGE = "Challenge"
    ODD_OR_EVEN = "Odd or Even"


class Stage(StrEnum):
    APPROVAL = "approval"
    CALLS = "calls"
    ASKED = "asked"
    RESPONSE = "response"
    READY = "ready"
    AFTER_ROLL = "after roll"
    TIE = "tie"


class Plan(EffectOptions, Aimed):
    """What a player asks for, with the gaps that they left."""

    action: Annotated[str | None, Param("What you do")] = None
    target: Annotated[SeatRef | None, SeatParam("On whom")] = None
    using: str | None = None
    best: bool | None = None
    """For a declared Continuation: the hardest attack there is, chosen once it is due."""


class Deed(Model):
    """A plan with its gaps filled: what happens if the roll is won."""

    act: Act
    words: str = ""
    rating: Rating = Rating.POWER
    target: int | None = None
    effect: Effect = Effect.NONE
    die: int = DEFAULT_DIE
    source: str = ""
    status: Status | None = None
    doubles: bool = False
    """Unused. Stored fights hold it."""
    using: str | None = None
    ends: StatusName | None = None
    sure: bool = False
    """Needs no roll unless someone responds."""
    reach: int | None = Field(default=None, exclude_if=lambda far: far is None)
    """In spaces, where its Rating does not settle that."""

    @property
    def harmful(self) -> bool:
        return self.effect is Effect.DAMAGE or (self.status is not None and self.status.harmful)

    @property
    def has_effect(self) -> bool:
        return self.effect is not Effect.NONE or self.status is not None


class Side(Model):
    seat: int | None
    """None is the Judge."""
    deed: Deed
    extra: list[Modifier] = []
    """Fixed when it was declared. The sheet's own modifiers are read when the die falls."""
    modifiers: list[Modifier] = []
    natural: int = 0
    call: Call | None = None
    conviction: int = 0
    forced: bool = False
    surged: bool = False
    fixed: bool = False
    """The Judge has set a number, which is in `extra`, and rolls no die."""

    def score(self, face: int) -> tuple[bool, int]:
        """What it is ranked by with that face: first a sure success, then the total."""
        if self.forced or self.deed.act is Act.ODD_OR_EVEN:
            return self.forced or is_right(self.call, face), 0
        return False, total(face, self.modifiers)

    @property
    def succeeds(self) -> bool:
        """By a right call or by force, whatever the others rolled."""
        return self.score(self.natural)[0]


class Contest(Model):
    """One roll, from its declaration to its effect. The actor's side comes first."""

    id: int = 0
    stage: Stage
    sides: list[Side]
    answered: list[int] = []
    """Seats that have declined at this stage."""
    rolls: int = 0
    earns: bool = True
    """Whether a natural 1 or 20 gives a Special Point."""
    tie_cost: str | None = None
    paid: dict[Resource, int] = {}
    """By the actor, who gets it back if the action is called off before the dice."""
    then: Plan | None = None
    may_continue: bool = False
    """Whether a Continuation is already due, whatever this roll gives."""

    @property
    def deed(self) -> Deed:
        return self.sides[0].deed

    @property
    def is_action(self) -> bool:
        return self.deed.act not in (Act.CHALLENGE, Act.ODD_OR_EVEN)

    @property
    def takes_intention(self) -> bool:
        return self.deed.act is Act.INTENTION and not self.sides[0].surged

    @property
    def is_odd_or_even(self) -> bool:
        return self.deed.act is Act.ODD_OR_EVEN

    def seat_ids(self) -> set[int]:
        named = {self.deed.target, *(side.seat for side in self.sides)}
        return {seat_id for seat_id in named if seat_id is not None}

    def side_of(self, seat_id: int | None) -> Side | None:
        return next((side for side in self.sides if side.seat == seat_id), None)

    def lead(self, own: Side, changed: Side | None = None, face: int = 0) -> int:
        """1 for a win, 0 for a tie and -1 for a loss, were `changed` to show `face`."""

        def score(side: Side) -> tuple[bool, int]:
            return side.score(face if side is changed else side.natural)

        if len(self.sides) == 1:
            return 1 if score(own)[0] or not self.is_odd_or_even else -1
        scores = set(map(score, self.sides))
        return 0 if len(scores) == 1 else 1 if score(own) == max(scores) else -1

    def verdict(self) -> int:
        return self.lead(self.sides[0])

    def critical(self, winner: Side) -> bool:
        rolled = winner.natural > 0 and not winner.forced
        return rolled and total(winner.natural, winner.modifiers) >= CRITICAL

    def enter(self, stage: Stage) -> None:
        self.stage, self.answered = stage, []


class FollowUp(Model):
    """What a character has just done, and may still build on."""

    deed: Deed
    won: bool
    may_continue: bool
    may_surge: bool
    then: Plan | None = None


class EffectRoll(Model):
    """The last effect die that landed, which a Threshold may still change."""

    id: int
    seat: int
    deed: Deed
    critical: bool
    face: int
    conviction: int = 0
    hp_before: int = 0
    hp_after: int = 0


class Streak(Model):
    activations: int
    last_round: int


class SeatState(Model):
    """What is counted for one seat, and means nothing once the encounter is over."""

    intentions: int = 0
    acted: bool = False
    in_person: bool = False
    """Whether its latest Intention came from a person, and not from orders left ahead."""
    owes_intention: bool = False
    responses: int = 0
    gambles: int = 0
    tried_resilience: bool = False
    conviction_spent: int = 0
    conviction_readied: int = 0
    influence: list[int] | None = None
    sustained: dict[str, Streak] = {}
    follow_up: FollowUp | None = None
    lingering: list[Status] = []
    """Statuses that ended with the turn, and still hold for a follow-up made after it."""
    absent_sources: dict[str, int] = {}
    """By a status's title, the id of its charmer or frightener, if that seat has left."""
    ticked: dict[StatusName, int] = {}
    """The Burning and poison taken as the latest turn began."""
    turn_round: int = 0
    """The round of that turn."""
    turns_since: list[int] = []
    """The seats whose turns have begun since it ended."""

    def start_round(self) -> None:
        self.responses = self.gambles = self.intentions = 0


class Proposal(Model):
    id: int
    seat: int
    threshold: CustomThreshold


class EfeState(RoundState):
    fighters: dict[int, SeatState] = {}
    contests: list[Contest] = []
    proposals: list[Proposal] = []
    last_effect: EffectRoll | None = None
    departed: dict[str, Any] = {}
    """Unused. Stored fights hold it, by name."""
    lapses: int = 0
    """How often follow-ups have lapsed, which tells whether anyone has acted since."""
    next_id: int = 1

    def new_id(self) -> int:
        self.next_id += 1
        return self.next_id - 1

    def of(self, seat: Seat[EfeSheet]) -> SeatState:
        """For reading: a seat in an aside has no record until `edit` makes one."""
        return self.fighters.get(seat.id) or SeatState()

    def edit(self, seat: Seat[EfeSheet]) -> SeatState:
        return self.fighters.setdefault(seat.id, self.of(seat))

    def lapse_follow_ups(self) -> None:
        for record in self.fighters.values():
            record.follow_up = None
        self.last_effect, self.lapses = None, self.lapses + 1

    def action_of(self, seat: Seat[EfeSheet]) -> Contest | None:
        """The seat's own action that is still unresolved."""
        return next((c for c in self.contests if c.is_action and c.sides[0].seat == seat.id), None)


EfeSeat = Seat[EfeSheet]
EfeFight = Fight[EfeSheet, EfeState]
EfeScene = Scene[EfeSheet, EfeState]
