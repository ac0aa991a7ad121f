"""A rule file. The descriptions here are also those of its JSON Schema."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from bot.systems.rulefile.format.parts import (
    LIMIT,
    MAX_LABEL,
    About,
    Count,
    FormulaText,
    GivenFormula,
    Key,
    Keyed,
    Keys,
    Label,
    Number,
    Part,
    Tests,
    key_of,
    one_or_more,
    short_for,
    under,
    word,
)
from bot.systems.rulefile.format.steps import Action, Step
from bot.validation import Problem, as_text

ANY = "any"
MAX_VALUES = 100
MAX_ACTIONS = 100
_LABELLED = ("stats", "derived", "pools", "checks", "tables", "actions", "conditions", "archetypes")
_TITLE_SIGNS = " '’:,.&!?()+-"

Row = Annotated[str, Field(min_length=1, max_length=300), BeforeValidator(as_text)]


class Value(Part):
    label: Label = ""
    """What sheets call it, if not its key."""
    aliases: Keys = ()
    """Other names that players and spreadsheets may use."""
    was: Keys = ()
    """Its keys in earlier versions of the file. Sheets keep what they had under them."""
    show: bool = False
    """The tracker shows it."""
    quiet: bool = False
    """A sheet shows it only if it gives it a number."""


@under("stats")
class Stat(Value):
    default: Number = 0
    min: Number = -LIMIT
    max: Number = LIMIT
    rolls_as: Key | None = None
    """The value that checks and `/roll` use under this name, such as its modifier."""


@under("derived")
class Derived(Value):
    formula: GivenFormula
    """With no dice. A sheet may give a number in its place."""


@under("pools")
class Pool(Value):
    max: GivenFormula
    """With no dice. Formulas read it as `KEY_max`, and a sheet may give a number in its place."""
    show: bool = True
    """The tracker shows it, unless its size is 0."""
    about: About = ""
    """Said when one that fills reaches its top."""
    fills: bool = False
    """It starts empty, and damage and costs add to it, as with stress."""
    layers: Annotated[Keys, Field(max_length=3)] = ()
    """Pools that take damage first. One that `pools` lacks starts empty and has no size."""


class Band(Part):
    name: Annotated[Label, Field(min_length=1)]
    when: Tests = ()
    """The first band whose tests hold is the result."""
    success: bool = False
    """An attack hits, or a save is made."""
    critical: bool = False
    about: About = ""
    """What it means, shown with the result."""


@under("checks")
class Check(Part):
    roll: GivenFormula
    """`value` is whichever of `values` is checked. `bonus` is added, unless the check places it."""
    label: Label = ""
    values: Annotated[tuple[Key, ...], Field(max_length=MAX_VALUES), one_or_more(str)] = ()
    """The values that are checked this way by name, or `any`."""
    against: FormulaText = ""
    """The number to reach, where a step gives none: `target.armor`, `value`, or dice to oppose."""
    bands: Annotated[tuple[Band, ...], Field(max_length=10)] = ()
    """By default, a total that reaches `against` succeeds."""
    range: FormulaText = ""
    """On a map, how far an attack with it reaches. With none, the GM judges."""
    counts_as: Key | None = None
    """Another check: conditions that change that one change this too, unless they name this."""
    low_is_good: bool = False
    """The total must be at most `against`, and advantage keeps the lower roll."""


def _rows(rows: Any) -> Any:
    return {str(n): row for n, row in enumerate(rows, 1)} if isinstance(rows, list) else rows


@under("tables")
class Table(Part):
    rows: Annotated[
        dict[str, Row],
        Field(min_length=1, max_length=100),
        BeforeValidator(_rows, json_schema_input_type=dict[str, str] | list[str]),
    ]
    """A list, or rows by totals such as `"1-3"` or `"9+"`."""
    roll: FormulaText = ""
    """By default, one die with a side for each total."""
    label: Label = ""


class Initiative(Part):
    roll: FormulaText = ""
    """Highest first. With none, the sides take turns, players first."""
    by: Annotated[Literal["seat", "group", "side"], BeforeValidator(word)] = "seat"
    """Who rolls once: each seat, all copies of an NPC, or each side, which then acts together."""
    each_round: bool = False


class Damage(Part):
    pool: Key | None = None
    """What damage and healing change. By default, the first pool."""
    types: Keys = ()
    reduce: FormulaText = ""
    """Taken off each blow to that pool, from the values of whoever is struck. It may roll."""
    critical_dice: Annotated[int, Field(ge=1, le=4)] = 2
    """A critical band multiplies the number of damage dice by this."""


@under("conditions")
class Condition(Part):
    label: Label = ""
    about: About = ""
    was: Keys = ()
    values: Annotated[Keyed[GivenFormula], Field(max_length=10)] = {}
    """What it adds to values while it lasts."""
    rolls: Annotated[Keyed[GivenFormula], Field(max_length=20)] = {}
    """By check or checked value: `advantage`, `disadvantage`, `fail`, or what adds to `bonus`."""
    rolls_against: Annotated[Keyed[GivenFormula], Field(max_length=20)] = {}
    """The same, for attacks on its bearer."""
    resist: Keys = ()
    """Kinds of damage that are halved, or `all`."""
    skips_turn: bool = False
    """Its bearer neither acts nor reacts."""
    each_turn: Annotated[tuple[Step, ...], Field(max_length=5), one_or_more(Step)] = ()
    """What happens to its bearer as each of their turns starts."""


class LastChance(Part):
    """A player's character who is out rolls it each turn. A critical failure counts twice."""

    check: Key
    successes: Annotated[int, Field(ge=1, le=10)] = 1
    """This many make them stable."""
    failures: Annotated[int, Field(ge=1, le=10)] = 1
    """This many kill them. Damage counts as one, or two if critical."""
    revive: FormulaText = ""
    """What a critical success heals."""


class Out(Part):
    when: Tests = ()
    """Any of these puts a character out. By default, a damage pool that is used up."""
    dies_when: Tests = ()
    """Any of these kills a player's character whom damage leaves out. See `dealt` and `excess`."""
    condition: Key | None = None
    """One that counts as on while they are out."""
    then: Annotated[tuple[Step, ...], Field(max_length=5), one_or_more(Step)] = ()
    """What happens to a player's character once, on falling."""
    leaves: Key | None = None
    """A condition that someone has on coming back up, at most until the fight ends."""
    last_chance: LastChance | None = None


@under("rests")
class Rest(Part):
    about: About = ""
    """Said to whoever takes it."""
    days: Annotated[int, Field(ge=0, le=365)] = 1
    """How long it takes. `/rest length:3` takes the last rest of at most 3 days."""
    restore: Annotated[Keyed[GivenFormula], Field(max_length=30)] = {}
    """How much comes back, by pool: a formula, which may roll, or `all`. A layer is emptied."""
    remove: Keys = ()
    """Conditions that it ends, or `all`."""


@under("archetypes")
class Archetype(Part):
    label: Label = ""
    about: Annotated[About, Field(max_length=100)] = ""
    values: Annotated[Keyed[Number], Field(max_length=MAX_VALUES)] = {}
    """Stats, numbers in place of derived values, and the sizes of pools."""
    actions: Keys = ()
    """The learned actions that it has."""
    resist: Keys = ()
    immune: Keys = ()
    vulnerable: Keys = ()


class OwnActions(Part):
    """What `/sheet action` assumes where a player does not say."""

    times: FormulaText = ""
    """How often a new attack is made, if it takes the main allowance and costs nothing."""
    once: Keys = ()
    """Values and kinds of damage that mark an attack as made only once, such as a spell's."""
    bonus: FormulaText = ""
    """Added to an attack that is given as a value alone."""
    against: FormulaText = ""
    """The number that a save must reach."""


class Map(Part):
    speed: FormulaText = ""
    """How far a character moves in a turn. With none, everyone moves freely."""
    square: Count = 1
    """The side of a square, in the unit of speeds and ranges."""
    unit: Annotated[str, Field(max_length=12), BeforeValidator(as_text)] = ""
    """Its name, such as `ft`."""
    diagonal: Literal[1, 2] = 1
    """How many squares a diagonal step costs."""


class Rules(Part):
    """A game for Turnkeeper."""

    name: Annotated[str, Field(max_length=20), BeforeValidator(as_text)]
    """What `system` options take: letters, digits and `_`."""
    title: Label = ""
    about: About = ""
    credit: About = ""
    open_sheets: bool = False
    """Sheets may hold values that the file does not name."""
    stats: Annotated[
        Keyed[Annotated[Stat, short_for("default", Stat | int, int, str)]],
        Field(max_length=MAX_VALUES),
    ] = {}
    """A bare number is the default."""
    derived: Annotated[
        Keyed[Annotated[Derived, short_for("formula", Derived | str | int, int, str)]],
        Field(max_length=MAX_VALUES),
    ] = {}
    pools: Annotated[
        Keyed[Annotated[Pool, short_for("max", Pool | str | int, int, str)]], Field(max_length=20)
    ] = {}
    """A bare formula is the maximum."""
    checks: Annotated[
        Keyed[Annotated[Check, short_for("roll", Check | str, str)]], Field(max_length=30)
    ] = {}
    tables: Annotated[
        Keyed[Annotated[Table, short_for("rows", Table | list[str], list)]], Field(max_length=30)
    ] = {}
    initiative: Annotated[Initiative, short_for("roll", Initiative | str, str)] = Field(
        default_factory=Initiative
    )
    turn: Annotated[Keyed[GivenFormula], Field(min_length=1, max_length=5)] = {"action": "1"}
    """How many actions of each kind a turn allows. `reaction` is 1 unless it is given."""
    damage: Damage = Field(default_factory=Damage)
    actions: Annotated[Keyed[Action], Field(max_length=MAX_ACTIONS)] = {}
    own_actions: OwnActions = Field(default_factory=OwnActions)
    conditions: Annotated[Keyed[Condition], Field(max_length=40)] = {}
    map: Map = Field(default_factory=Map)
    out: Out = Field(default_factory=Out)
    rests: Annotated[Keyed[Rest], Field(max_length=5)] = {}
    """The shortest first."""
    archetypes: Annotated[Keyed[Archetype], Field(max_length=20)] = {}
    dropped: Annotated[tuple[Key, ...], Field(max_length=MAX_VALUES), one_or_more(str)] = ()
    """Keys of earlier versions that sheets may lose when this one is installed."""

    @field_validator(*_LABELLED, mode="wrap")
    @classmethod
    def _keep_capitals(cls, given: Any, read: Callable[[Any], dict[str, Any]]) -> dict[str, Any]:
        entries = read(given)
        for typed in given:
            if typed != typed.lower() and not (entry := entries[key_of(typed)]).label:
                label = as_text(typed.replace("_", " "))[:MAX_LABEL]
                entries[key_of(typed)] = entry.model_copy(update={"label": label})
        return entries

    @field_validator("name")
    @classmethod
    def _plain_name(cls, name: str) -> str:
        key = key_of(name)
        if not (key.isascii() and key.replace("_", "").isalnum() and key[0].isalnum()):
            raise Problem("takes only the letters a to z, digits and `_`, as in `lantern_duel`.")
        return key

    @field_validator("title")
    @classmethod
    def _plain_title(cls, title: str) -> str:
        """The bot's own sentences hold it unescaped."""
        if title and not (
            title[0].isalnum() and all(c.isalnum() or c in _TITLE_SIGNS for c in title)
        ):
            raise Problem(
                f"starts with a letter or digit, and takes no signs but `{_TITLE_SIGNS}`."
            )
        return title
