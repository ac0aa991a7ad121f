"""What a fight keeps beside its rounds: actions under way, and what each turn has used."""

from typing import Any, Literal

from pydantic import Field, field_serializer

from bot.engine import Fight, Model, RoundState, Scene, Seat
from bot.systems.rulefile.format.steps import Step, Trigger
from bot.systems.rulefile.sheet.sheet import RuledSheet


class Task(Model):
    """One step that has yet to happen. It holds the step, which its sheet may lose meanwhile."""

    actor: int
    target: int | None
    step: Step
    label: str
    """Of the action that it belongs to, in plain text."""
    stage: Literal["start", "aim", "roll", "judge", "cancelled", "avoided", "apply", "done"] = (
        "start"
    )
    asks: Trigger | None = None
    """The target may react to this first."""
    facts: dict[str, int] = Field(default_factory=dict)
    """Of the latest roll above it."""
    opposing_dice: list[tuple[int, int]] = Field(default_factory=list)
    """The sides and faces of those that were rolled against it."""
    on_self: bool = False
    follows: bool = False
    """It follows from a roll against this target, so it cannot move to another."""
    halved: bool = False
    calm: bool = False
    """Nobody reacts to it."""

    @field_serializer("step")
    def _without_defaults(self, step: Step) -> dict[str, Any]:
        return step.as_table()

    @property
    def subject(self) -> int | None:
        return self.actor if self.on_self else self.target


class Run(Model):
    """An action under way. It outlasts a command only while someone may react."""

    id: int
    actor: int
    tasks: list[Task] = Field(default_factory=list)
    """The last is next."""
    modifier: str | None = None
    spread: list[int] = Field(default_factory=list)
    """The targets that its attacks go to in turn."""
    fallen: list[int] = Field(default_factory=list)
    """The targets that were down from the start. Blows lapse on any who fall later."""
    wounded: list[int] = Field(default_factory=list)
    """Those whose last chances the current blow has already cost one."""
    shared: dict[str, int] | None = None
    """With several targets: damage by its formula, which is rolled once for all."""
    blocked: int = 0
    """What reactions have yet to take off the damage of the current attack."""
    ends_turn: bool = False
    keeps_turn: bool = False
    """It gave movement, which is still to be used."""
    reach: int | None = None
    """In squares, on a map."""
    steps_left: int
    pauses: int = 0


class Asked(Model):
    """A roll that the GM has asked for."""

    id: int
    seat: int
    check: str
    against: int | None = None
    opponent: int | None = None
    theirs: str = ""


class RuledState(RoundState):
    runs: list[Run] = []
    spent: dict[int, dict[str, int]] = {}
    """By seat: the allowances used since its turn last began."""
    falling: list[int] = []
    """Those to whom `out.then` has yet to happen."""
    asked: list[Asked] = []
    opposing: tuple[int, int] | None = None
    """How well the opponent of an asked check did, who rolls once for all."""
    next_id: int = 1
    skipped: int = 0
    """Turns that have gone by since anyone was asked to take one."""


RuledFight = Fight[RuledSheet, RuledState]
RuledScene = Scene[RuledSheet, RuledState]
RuledSeat = Seat[RuledSheet]
