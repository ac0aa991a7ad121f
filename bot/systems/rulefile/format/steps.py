"""An action as a rule file or a sheet describes it: a small tree of steps."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from bot.parsing import Path
from bot.systems.rulefile.format.parts import (
    About,
    Count,
    FormulaText,
    GivenFormula,
    Key,
    Keyed,
    Keys,
    Label,
    Part,
    Tests,
    under,
    word,
)

ALL = "all"
FREE = "free"
REACTION = "reaction"
MAX_BRANCH = 10
MAX_TIMES = 10
MAX_ALLOWED = 10
"""Actions of one kind in a turn, free ones too."""

Until = Annotated[
    Literal[
        "start of my turn",
        "end of my turn",
        "start of their turn",
        "end of their turn",
        "end of action",
        "end of fight",
        "end of attack",
        "next roll",
    ],
    BeforeValidator(word),
]
Trigger = Literal["attacked", "hit", "damaged", "hits"]
Targets = Literal["foe", "ally", "anyone", "self"]


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, dict) else value


def _all_if_true(value: Any) -> Any:
    return (ALL if value else "") if isinstance(value, bool) else value


Steps = Annotated[
    tuple["Step", ...],
    Field(max_length=MAX_BRANCH),
    BeforeValidator(_listed),
]


class Step(Part):
    """With `attack` or `save`, the rest happens only on a hit or a failed save."""

    when: Tests = ()
    """Tests that must hold, or the step is skipped."""
    on: Annotated[Literal["target", "self"], BeforeValidator(word)] = "target"
    """Whom the step, and those under it, happen to."""
    times: FormulaText = ""
    """How often it happens, up to 10."""
    use: Key | None = None
    """Another action, whose steps happen here at no cost."""
    attack: Key | None = None
    """A check, or a value to check, that the actor rolls."""
    save: Key | None = None
    """A check, or a value to check, that the target rolls."""
    bonus: FormulaText = ""
    """Added to the check's `bonus`."""
    against: FormulaText = ""
    """The number to reach, if not the check's own. With dice, the roll is opposed."""
    damage: FormulaText = ""
    type: Key | None = None
    """The kind of damage, for resistances."""
    pierce: Annotated[
        FormulaText,
        BeforeValidator(_all_if_true, json_schema_input_type=str | int | bool),
    ] = ""
    """How much of the game's `damage.reduce` it ignores: a formula, or `all`."""
    half: bool = False
    """A miss or a made save still takes half of the damage."""
    heal: FormulaText = ""
    pool: Key | None = None
    """What is damaged or healed, if not the game's damage pool."""
    effect: Key | None = None
    """A condition to put on."""
    rounds: Count | None = None
    """The condition ends when this many rounds have ended, counting this one."""
    turns: Count | None = None
    """The condition ends after this many of its bearer's turns, or of those that `until` names."""
    until: Until | None = None
    """The actor's (my) or bearer's (their) next turn, or the next roll that it changes."""
    save_ends: bool = False
    """Its bearer repeats this step's save as each of their turns ends."""
    remove: Keys = ()
    """Conditions to take off."""
    stabilise: bool = False
    """Someone who is dying needs no more last chances."""
    move: FormulaText = ""
    """On a map, movement that the actor gains for this turn, or with a negative number loses."""
    cancel: bool = False
    """In a reaction: the attack that set it off does nothing to its target."""
    reduce: FormulaText = ""
    """In a reaction: taken off the damage of the attack that set it off."""
    say: About = ""
    """A line for the table."""
    ruling: About = ""
    """What is left for the GM to apply. They are pinged if they did not make the move."""
    table: Key | None = None
    """A random table to roll on."""
    then: Steps = ()
    """Further steps."""
    otherwise: Steps = ()
    """Steps for a miss or a made save."""
    bands: Keyed[Steps] = {}
    """Further steps for particular bands of the check, by the band's name."""

    def branches(self) -> Iterator[tuple[Path, "Step"]]:
        lists: list[tuple[Path, Steps]] = [(("then",), self.then), (("otherwise",), self.otherwise)]
        for path, steps in lists + [(("bands", name), each) for name, each in self.bands.items()]:
            for place, step in enumerate(steps):
                yield (*path, place), step

    def walk(self) -> Iterator["Step"]:
        yield self
        for _, step in self.branches():
            yield from step.walk()

    def as_table(self) -> dict[str, Any]:
        """As a rule file would write it."""
        return self.model_dump(mode="json", exclude_defaults=True)

    def bare(self) -> "Step":
        """An action as a plain step, without its cost, targets and the like."""
        return Step.model_construct(**{name: getattr(self, name) for name in Step.model_fields})


@under("actions")
class Action(Step):
    """Its own first step."""

    label: Label = ""
    """What buttons call it, if not its key."""
    about: About = ""
    """What it does. For an action with no steps, the GM rules by this."""
    takes: Key | None = None
    """Which allowance of `turn` it uses, or `free`. By default the first, or `reaction`."""
    cost: Annotated[Keyed[GivenFormula], Field(max_length=5)] = {}
    """What it spends, by pool."""
    uses: Count | None = None
    """How often it can be used between rests."""
    back_after: Key | None = None
    """The shortest rest that brings its uses back, if not the one that a bare `/rest` takes."""
    recharge: FormulaText = ""
    """A test, such as `1d6 >= 5`, that brings its uses back as a turn starts."""
    requires: Tests = ()
    """Tests of the actor's own values, without which it is not offered."""
    targets: Annotated[Targets | None, BeforeValidator(word)] = None
    """By default a foe if it attacks or damages, an ally if it heals, and else oneself."""
    others_only: bool = False
    """Its owner cannot be its target."""
    most: Annotated[int, Field(ge=1, le=40)] = 1
    """How many targets it may have."""
    area: bool = False
    """`most` is only how many it takes unasked: more may be named."""
    range: FormulaText = ""
    """On a map, how far it reaches, if not as far as its check."""
    spread: FormulaText = ""
    """On a map, how near the first target the others must be, to be taken unasked."""
    reaction: Annotated[Trigger | None, BeforeValidator(word)] = None
    """It is offered when this happens to its owner. Its target is the other party."""
    unasked: bool = False
    """The reaction is taken whenever it can be, so that nobody waits for it."""
    learned: bool = False
    """Only a sheet that lists it has it."""
    in_fights: bool = True
    """With false, it can be used only between fights."""
