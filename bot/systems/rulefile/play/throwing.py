"""Rolls within a fight, told to the table."""

from collections.abc import Mapping
from typing import NamedTuple

from bot.dice import DiceError
from bot.engine import secret
from bot.errors import Refusal
from bot.systems.rulefile.format.bands import verdict
from bot.systems.rulefile.format.formulas import ReplayedDice, reads_target, shown, throw
from bot.systems.rulefile.format.parts import label_of, within_limit
from bot.systems.rulefile.format.rules import Table
from bot.systems.rulefile.format.tables import dice_of, row_for
from bot.systems.rulefile.sheet.checks import Rolled, Terms
from bot.systems.rulefile.state import RuledScene, RuledSeat
from bot.text import bold, escape

ROLLED, CHECK = "rolled", "check"


def _warn(scene: RuledScene, seat: RuledSeat, error: Refusal) -> None:
    """A refusal here would fall on whoever set off the automatic play, and stall the fight."""
    line = "⚠️ A roll for {seat} could not be made, and counts for nothing."
    scene.report("short", line + " {reason}", line, seat=seat, reason=secret(error, seat))


class Amount(NamedTuple):
    total: int
    told: dict[str, object]
    """Its `working` and `faces`, as facts for an event. Empty if it rolled no dice."""


def quiet_amount(
    scene: RuledScene,
    text: str,
    values: Mapping[str, int],
    *about: RuledSeat,
    dice_times: int = 1,
    is_test: bool = False,
) -> Amount:
    """Rolls without an event. `about` is whoever rolls, then anyone else whose numbers it reads."""
    try:
        thrown = throw(text, values, scene.dice, is_test, dice_times=dice_times)
    except DiceError as error:
        _warn(scene, about[0], error)
        return Amount(0, {})
    told = {}
    if not scene.silent and thrown.rolled:
        working = shown(thrown)
        if is_test:  # Its total is only 1 or 0.
            working = (working.rpartition(" = ")[0] or working) + (" ✅" if thrown.total else " ❌")
        facts = {"working": working, "faces": thrown.rolled[:100]}
        told = {name: secret(value, *about) for name, value in facts.items()}
    return Amount(within_limit(thrown.total), told)


def announce(scene: RuledScene, seat: RuledSeat, what: str, rolled: Amount) -> int:
    if rolled.told:
        scene.report(ROLLED, "🎲 {what}: {working}", what=escape(what), seat=seat, **rolled.told)
    return rolled.total


def amount(
    scene: RuledScene,
    text: str,
    values: Mapping[str, int],
    what: str,
    seat: RuledSeat,
    is_test: bool = False,
) -> int:
    return announce(scene, seat, what, quiet_amount(scene, text, values, seat, is_test=is_test))


def check(
    scene: RuledScene,
    terms: Terms,
    roller: RuledSeat,
    other: RuledSeat | None = None,
    attack: str = "",
    shows_number: bool = True,
) -> Rolled:
    """`attack` is the action's label, if this is its roll against `other`."""
    try:
        rolled = terms.roll(scene.dice)
    except DiceError as error:
        _warn(scene, roller, error)
        return Rolled({}, None, [])
    for bearer, name in terms.drawn_on:
        effects = bearer.condition.effects
        effects[:] = [held for held in effects if (held.name, held.ends) != (name, "roll")]
    if scene.silent:
        return rolled
    reads_other = other if reads_target(terms.checked.check.roll) else None
    target = other if attack and other is not roller else None
    line = "🎲 {seat}, {title}" + (" on {target}" if target else "")
    against = terms.against if rolled.throws and shows_number else None
    number = " against {opposing}" if rolled.opposing else " against {against}"
    scene.report(
        CHECK,
        line + ": {working}" + ("" if against is None else number) + "{verdict}",
        line + ": {working}{verdict}",
        line + "{verdict}",
        seat=roller,
        target=target,
        title=escape(attack or terms.checked.title),
        working=secret(terms.working(rolled), roller, reads_other),
        faces=secret(rolled.faces[:100], roller),
        total=secret(rolled.facts.get("total"), roller, reads_other),
        against=secret(against, roller, other),
        opposing=secret(rolled.opposing and shown(rolled.opposing), roller, other),
        verdict=verdict(rolled.band),
        band=rolled.band and rolled.band.name,
    )
    return rolled


def oppose_again(
    scene: RuledScene, terms: Terms, fallen: list[tuple[int, int]], was: int, *seats: RuledSeat
) -> None:
    """The same dice, with the values as a reaction has left them."""
    try:
        thrown = terms.oppose(ReplayedDice(fallen, scene.dice))
    except DiceError:
        thrown, terms.against = None, was
    if thrown and terms.against != was:
        working = secret(shown(thrown), *seats)
        scene.report(ROLLED, "🎲 Now against {working}", seat=seats[0], working=working)


def initiative(scene: RuledScene, text: str, seat: RuledSeat, for_side: bool) -> int:
    try:
        thrown = throw(text, seat.sheet.live(), scene.dice)
    except DiceError as error:
        _warn(scene, seat, error)
        return 0
    facts = {"working": "" if scene.silent else shown(thrown), "total": thrown.total}
    facts = {k: secret(v, seat) for k, v in (facts | {"faces": thrown.rolled[:100]}).items()}
    wordings = "🎲 {seat}: initiative {working}", "🎲 {seat} rolls initiative."
    if for_side:
        wordings = "🎲 Initiative for {side}: {working}", "🎲 Initiative is rolled for {side}."
        facts["side"] = bold(seat.side)
    scene.report("initiative", *wordings, seat=seat, **facts)
    return within_limit(thrown.total)


def table(scene: RuledScene, seat: RuledSeat, key: str, rolled_on: Table) -> None:
    title = rolled_on.label or label_of(key)
    total = amount(scene, dice_of(rolled_on), seat.sheet.live(), title, seat)
    line = "📜 {seat}, {title}: {row}"
    scene.report("table", line, seat=seat, title=bold(title), row=escape(row_for(rolled_on, total)))
