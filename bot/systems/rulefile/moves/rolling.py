"""`/check`, and the checks that the GM asks for."""

from typing import Annotated

from bot.dice.outcomes import percent
from bot.engine import (
    ASKED,
    Ask,
    Form,
    Move,
    Outside,
    OwnCheck,
    Param,
    Question,
    Suggestion,
    Wanted,
    filled,
)
from bot.engine.checks import record, report_verdict
from bot.errors import Refusal
from bot.systems.rulefile.format.bands import bands_of, needs_number
from bot.systems.rulefile.format.book import Checked
from bot.systems.rulefile.format.parts import LIMIT, label_of
from bot.systems.rulefile.moves.using import MODIFIER
from bot.systems.rulefile.play import throwing
from bot.systems.rulefile.sheet.chances import chances
from bot.systems.rulefile.sheet.checks import Terms
from bot.systems.rulefile.sheet.names import as_named, find_check, named_checks
from bot.systems.rulefile.sheet.sheet import RuledSheet
from bot.systems.rulefile.state import Asked, RuledFight, RuledScene, RuledSeat, RuledState
from bot.text import bold, candidates, escape, find_value, listing


def _rollable(sheet: RuledSheet) -> dict[str, Checked | str]:
    """A table is given as its key."""
    tables = sheet.book.rules.tables.items()
    named = {name: key for key, each in tables for name in (each.label or label_of(key), key)}
    return {**named_checks(sheet), **named}


def _suggest(scene: RuledScene, actor: RuledSeat) -> list[Suggestion]:
    sheet, live, found = actor.sheet, actor.sheet.live(), dict[Checked | str, Suggestion]()
    for name, each in _rollable(sheet).items():
        if isinstance(each, str):
            found.setdefault(each, Suggestion(name, "a random table"))
        else:
            value = str(sheet.rolled_value(each.value, live)) if each.value else ""
            found.setdefault(each, Suggestion(name, value))
    return list(found.values())


def _terms(seat: RuledSeat, checked: Checked, against: int | None, modifier: str | None) -> Terms:
    terms = Terms(checked, seat.sheet, against=against)
    if against is not None and not any(map(needs_number, bands_of(checked.check))):
        raise _has_own_results(checked, "against")
    if against is None:
        terms.aim()
    terms.add_conditions()
    try:
        terms.add_typed(modifier)
    except Refusal:
        if candidates(modifier or "", checked.check.bands, lambda band: band.name):
            raise _has_own_results(checked, "modifier") from None
        raise
    return terms


def _has_own_results(checked: Checked, option: str) -> Refusal:
    names = listing((escape(band.name) for band in checked.check.bands), "or")
    return Refusal(
        f"{bold(checked.title)} has results of its own, and every roll shows whether it is "
        f"{names}. Leave out `{option}`."
    )


class Roll(Move[RuledSheet, RuledState]):
    kind = "check"
    answers = ()
    anytime = True
    outside = Outside.ASIDE
    sheetless = True

    name: str
    modifier: str | None = None
    against: int | None = None

    def _found(self, sheet: RuledSheet) -> Checked | str:
        named = _rollable(sheet)
        return find_value(as_named(self.name, named), named, "check")

    def check(self, scene: RuledScene, actor: RuledSeat) -> None:
        if not isinstance(found := self._found(actor.sheet), str):
            _terms(actor, found, self.against, self.modifier)
        elif self.modifier or self.against is not None:
            raise Refusal("A random table takes no `modifier` or `against`.")

    def perform(self, scene: RuledScene, actor: RuledSeat) -> None:
        found = self._found(actor.sheet)
        if isinstance(found, str):
            throwing.table(scene, actor, found, actor.sheet.book.rules.tables[found])
        else:
            terms = _terms(actor, found, self.against, self.modifier)
            throwing.check(scene, terms, actor)


class Odds(Question[RuledSheet, RuledState]):
    sheetless = True

    name: str
    modifier: str | None = None
    against: int | None = None

    def answer(self, scene: RuledScene, actor: RuledSeat) -> str:
        checked = find_check(actor.sheet, self.name)
        odds = chances(_terms(actor, checked, self.against, self.modifier))
        if None in odds:
            raise Refusal(f"{bold(checked.title)} needs a number to reach. Give `against`.")
        bands = dict.fromkeys([*bands_of(checked.check), *filter(None, odds)])
        lines = [f"{escape(band.name)}: {percent(odds.get(band, 0))}" for band in bands]
        return "\n".join([f"📊 {bold(checked.title)}", *lines])


class CheckForm(Form):
    name: Annotated[str, Param("A check, a value or a random table", "Check", suggest=_suggest)]
    modifier: Annotated[str | None, MODIFIER] = None
    against: Annotated[int | None, Param("The number to reach", range=(-LIMIT, LIMIT))] = None
    odds: Annotated[bool, Param("Show the chances privately, and roll nothing")] = False

    def request(self) -> Roll | Odds:
        return filled(Odds, dict(self)) if self.odds else filled(Roll, dict(self))


def own_check(scene: RuledScene, wanted: Wanted) -> OwnCheck | None:
    """Anything that names no check of the game is rolled as dice."""
    sheets = [seat.sheet for seat in scene.fight.seats]
    known = {name: each for sheet in sheets for name, each in named_checks(sheet).items()}
    if not candidates(typed := as_named(wanted.check, known), known):
        return None
    checked, opponent = find_value(typed, known, "check"), wanted.opponent
    theirs = wanted.theirs if wanted.theirs not in ("", wanted.check) else checked.title
    if opponent is not None:
        find_check(opponent.sheet, theirs)

    def start(seat: RuledSeat) -> int:
        state, own = scene.state, find_check(seat.sheet, checked.title)
        _terms(seat, own, wanted.number, None)
        asked = Asked(id=state.next_id, seat=seat.id, check=own.title, against=wanted.number)
        asked.opponent, asked.theirs = opponent.id if opponent else None, theirs
        state.asked.append(asked)
        state.next_id += 1
        return asked.id

    return OwnCheck(bold(checked.title), start)


def asks(fight: RuledFight) -> list[Ask]:
    roll = RollAsked().offer("Roll")
    terms = {"kind": ASKED, "choices": [roll], "default": roll, "open_ended": True}
    return [Ask(seat=a.seat, text=f"roll {bold(a.check)}", **terms) for a in fight.state.asked]


def _standing(
    scene: RuledScene, seat: RuledSeat, name: str, against: int | None
) -> tuple[tuple[int, int], int, int | None]:
    """How it does against another's roll, its total, and the verdict.

    The better band wins, then the higher value where one rolls under it, or else the better total.
    """
    checked = find_check(seat.sheet, name)
    rolled = throwing.check(scene, _terms(seat, checked, against, None), seat)
    band, total, bands = rolled.band, rolled.facts.get("total", 0), bands_of(checked.check)
    rank = len(bands) - bands.index(band) if band in bands and band and band.success else 0
    verdict = None if band is None else 1 if band.success else -1
    under = rolled.facts.get("value", 0) if checked.value else -total
    return (rank, under if checked.check.low_is_good else total), total, verdict


class RollAsked(Move[RuledSheet, RuledState]):
    kind = "roll asked"
    answers = (ASKED,)

    def perform(self, scene: RuledScene, actor: RuledSeat) -> None:
        state = scene.state
        asked = next(each for each in state.asked if each.seat == actor.id)
        state.asked.remove(asked)
        try:
            standing, total, verdict = _standing(scene, actor, asked.check, asked.against)
            if asked.opponent is not None:
                verdict = _oppose(scene, actor, asked, standing)
        except Refusal:  # The sheet has lost the value, and a deadline has nobody to refuse.
            scene.report(ASKED, "-# {seat} cannot roll that, and is left out.", seat=actor)
            return
        low = find_check(actor.sheet, asked.check).check.low_is_good
        record(scene, asked.id, verdict, total, under=low)


def _oppose(scene: RuledScene, actor: RuledSeat, asked: Asked, own: tuple[int, int]) -> int:
    assert asked.opponent is not None
    state, opponent = scene.state, scene.fight.seat(asked.opponent)
    if state.opposing is None:
        state.opposing = _standing(scene, opponent, asked.theirs, None)[0]
    verdict = (own > state.opposing) - (own < state.opposing)
    report_verdict(scene, actor, verdict, opponent)
    return verdict
