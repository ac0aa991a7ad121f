"""Rolls within a fight, told to the table."""

from collections.abc import Mapping

from bot.dice import DiceError
from bot.engine import secret
from bot.errors import Refusal
from bot.systems.rulefile.checks import Rolled, Terms, verdict
from bot.systems.rulefile.format import Table
from bot.systems.rulefile.formulas import formula
from bot.systems.rulefile.parts import LIMIT, label_of
from bot.systems.rulefile.state import RuledScene, RuledSeat
from bot.systems.rulefile.tables import dice_of, row_for
from bot.text import bold, escape

ROLLED, CHECK = "rolled", "check"
_WORKING = 200


def _warn(scene: RuledScene, seat: RuledSeat, error: Refusal) -> None:
    """A refusal here would fall on whoever set off the automatic play, and stall the fight."""
    line = "⚠️ A roll for {seat} could not be made, and counts for nothing."
    scene.report("short", line + " {reason}", line, seat=seat, reason=secret(error, seat))


def amount(
    scene: RuledScene,
    text: str,
    values: Mapping[str, int],
    what: str,
    *about: RuledSeat,
    dice_times: int = 1,
    is_test: bool = False,
) -> int:
    """`about` is whoever rolls, then anyone else whose numbers it reads."""
    try:
        thrown = formula(text, is_test).roll(values, scene.dice, dice_times=dice_times)
    except DiceError as error:
        _warn(scene, about[0], error)
        return 0
    if thrown.rolled and not scene.silent:
        told = {"working": thrown.text(_WORKING), "faces": thrown.rolled[:100]}
        facts = {name: secret(value, *about) for name, value in told.items()}
        scene.report(ROLLED, "🎲 {what}: {working}", what=escape(what), seat=about[0], **facts)
    return max(-LIMIT, min(LIMIT, thrown.total))


def check(
    scene: RuledScene,
    terms: Terms,
    roller: RuledSeat,
    other: RuledSeat | None = None,
    kind: str = ROLLED,
    title: str = "",
    shows_number: bool = True,
) -> Rolled:
    try:
        rolled = terms.roll(scene.dice)
    except DiceError as error:
        _warn(scene, roller, error)
        return Rolled({}, None, [])
    if scene.silent:
        return rolled
    reads_other = other if "target." in terms.checked.check.roll.lower() else None
    line, against = "🎲 {seat}, {title}", terms.against if rolled.throws and shows_number else None
    scene.report(
        kind,
        line + ": {working}" + ("" if against is None else " against {against}") + "{verdict}",
        line + ": {working}{verdict}",
        line + "{verdict}",
        seat=roller,
        title=escape(title or terms.checked.title),
        working=secret(terms.working(rolled), roller, reads_other),
        faces=secret(rolled.faces[:100], roller),
        total=secret(rolled.facts.get("total"), roller, reads_other),
        against=secret(against, roller, other),
        verdict=verdict(rolled.band),
        band=rolled.band and rolled.band.name,
    )
    return rolled


def initiative(scene: RuledScene, text: str, seat: RuledSeat) -> int:
    try:
        thrown = formula(text).roll(seat.sheet.live(), scene.dice)
    except DiceError as error:
        _warn(scene, seat, error)
        return 0
    facts = {"working": "" if scene.silent else thrown.text(_WORKING), "total": thrown.total}
    facts = {k: secret(v, seat) for k, v in (facts | {"faces": thrown.rolled[:100]}).items()}
    wordings = "🎲 {seat}: initiative {working}", "🎲 {seat} rolls initiative."
    scene.report("initiative", *wordings, seat=seat, **facts)
    return thrown.total


def table(scene: RuledScene, seat: RuledSeat, key: str, rolled_on: Table) -> None:
    title = rolled_on.label or label_of(key)
    total = amount(scene, dice_of(rolled_on), seat.sheet.live(), title, seat)
    line = "📜 {seat}, {title}: {row}"
    scene.report("table", line, seat=seat, title=bold(title), row=escape(row_for(rolled_on, total)))
