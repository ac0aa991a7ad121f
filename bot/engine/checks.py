"""Checks that the GM asks for: a prompt for each roller, then one summing-up."""

from collections.abc import Callable
from typing import Any, NamedTuple

from bot.dice.names import Check
from bot.dice.result import Result
from bot.dice.roller import Outcome, Roller
from bot.dice.tree import Request, Target
from bot.engine.actions import Move, Ruling
from bot.engine.check_dice import names_of, read_asked
from bot.engine.events import Audience
from bot.engine.fight import AnySeat
from bot.engine.groups import Group, Part, Score
from bot.engine.prompts import ASKED, Ask
from bot.engine.reporting import secret
from bot.engine.scene import AnyScene
from bot.engine.summing_up import sum_up
from bot.errors import Refusal
from bot.text import bold

CLOSE = "close"
_LONGEST_WORKING = 400
_NEVER_SECRET = (ASKED, "order", "default", "automatic", "stand-in", "say", "reminder", "declined")
"""The kinds of event that the table reads even of a secret check."""
_VERDICTS = {
    1: "✅ {seat} makes it{against}.",
    0: "🟰 {seat} ties{against}.",
    -1: "❌ {seat} fails{against}.",
}


class Wanted(NamedTuple):
    """What the GM typed."""

    check: str
    number: int | None = None
    opponent: AnySeat | None = None
    theirs: str = ""
    """What the opponent rolls."""


class OwnCheck(NamedTuple):
    """A check that a game rolls by its own rules. It calls `record` once a roll stands."""

    title: str
    start: Callable[[AnySeat], int]
    """Asks one seat, and gives an id for the roll. A refusal must change nothing."""


def ask(scene: AnyScene, wanted: Wanted, named: list[AnySeat], others: list[AnySeat]) -> None:
    """In a new aside. `others` came with `all` or a side, and are left out if they cannot roll."""
    own, opponent = scene.system.own_check(scene, wanted), wanted.opponent
    group = Group(title=own.title if own else bold(wanted.check), number=wanted.number)
    group.dice, group.opposing_dice = wanted.check, wanted.theirs
    group.opponent = opponent.id if opponent else None
    unable: list[tuple[AnySeat, Refusal]] = []
    for seat in [*named, *others]:
        try:
            if own is None:
                _read(scene, group, seat)
            group.parts.append(Part(seat=seat.id, roll=own.start(seat) if own else None))
        except Refusal as refusal:
            unable.append((seat, refusal))
    if unable and (not group.parts or unable[0][0] in named):
        raise Refusal("{} cannot roll that. {}".format(*unable[0]))
    if opponent and own is None:
        try:
            _read(scene, group, opponent)
        except Refusal as refusal:
            how = "To give them another roll, write `against` as `NAME: 1d20+3`."
            raise Refusal(f"{opponent} cannot roll that. {refusal} {how}") from None
    scene.fight.checks.append(group)
    _announce(scene, group, opponent or wanted.number)
    for seat, reason in unable:
        _report_unable(scene, seat, reason)


def _announce(scene: AnyScene, group: Group, against: AnySeat | int | None) -> None:
    fight, line = scene.fight, "🎯 The GM asks {seats} to roll {title}"
    facts = {"seats": [fight.seat(part.seat) for part in group.parts], "title": group.title}
    if fight.secret:
        scene.report(ASKED, line + ". 🔒 Only the GM sees the results.", **facts)
    else:
        line += "." if against is None else " against {against}."
        scene.report(ASKED, line, against=against, **facts)


def _report_unable(scene: AnyScene, seat: AnySeat, reason: Refusal) -> None:
    """The reason may name a hidden NPC's values, or someone's own macros."""
    scene.report(ASKED, "-# {seat} cannot roll that, and is left out.", seat=seat)
    scene.report("unable", "{seat}: {reason}", seat=seat, reason=reason).keep_for(Audience.GM)


def gather(scene: AnyScene, title: str, rolls: dict[int, int]) -> None:
    """For a game's own command: have these rolls, given by seat id, summed up as one."""
    if len(rolls) > 1 or scene.fight.aside:
        parts = [Part(seat=seat, roll=roll) for seat, roll in rolls.items()]
        scene.fight.checks.append(Group(title=title, parts=parts))


def record(
    scene: AnyScene, roll: int, verdict: int | None, total: int | None, under: bool = False
) -> None:
    """One of the game's rolls stands, whether or not it was asked for."""
    for group in scene.fight.checks:
        for part in group.parts:
            if part.roll == roll:
                _score(scene, part, Score(verdict=verdict, total=total, under=under))


def _score(scene: AnyScene, part: Part, score: Score) -> None:
    part.score = score
    if scene.fight.secret:
        scene.report(ASKED, "🔒 {seat} has rolled.", seat=scene.fight.seat(part.seat))


def _read(scene: AnyScene, group: Group, seat: AnySeat) -> Request:
    system, opposing = scene.system, seat.id == group.opponent
    names = scene.names.get(seat.id) or names_of(seat.sheet, scene.fight.options, {})
    request = read_asked(group.opposing_dice if opposing else group.dice, names, system.check_dice)
    test, number, totals = request.rolls[0].test, group.number, system.check_totals
    if isinstance(test, Target) and (number is not None or group.opponent):
        raise Refusal("It has a target of its own. Take that out, or leave out `against`.")
    if isinstance(test, Check) and number is not None and totals and number not in totals:
        raise Refusal(f"In {system.title}, `against` is a result from {totals[0]} to {totals[-1]}.")
    return request


def _throw(scene: AnyScene, seat: AnySeat, request: Request) -> Outcome:
    """Of several rolls in one request, the first is the check."""
    start = len(scene.dice.drawn)
    outcomes = Roller(scene.dice).outcomes(request)
    facts = {
        "working": Result(outcomes, request.used_names).text(_LONGEST_WORKING),
        "faces": [face for _, face in scene.dice.drawn[start:]],
        "total": outcomes[0].total,
    }
    facts = {name: secret(value, seat) for name, value in facts.items()}
    wordings = "🎲 {seat}: {working}", "🎲 {seat} rolls in secret."
    scene.report("check", *wordings, seat=seat, **facts)
    return outcomes[0]


def _roll(scene: AnyScene, group: Group, seat: AnySeat) -> Score:
    request = _read(scene, group, seat)
    opponent = scene.fight.seat(group.opponent) if group.opponent else None
    theirs = _read(scene, group, opponent) if opponent and group.opposing_total is None else None
    own = _throw(scene, seat, request)
    if opponent and theirs:
        group.opposing_total = _throw(scene, opponent, theirs).total
    if group.opposing_total is not None:
        verdict = (own.total > group.opposing_total) - (own.total < group.opposing_total)
    elif group.number is not None:
        verdict = 1 if own.total >= group.number else -1
    else:
        under = isinstance(own.roll.test, Target) and own.roll.test.sign.startswith("<")
        tested = None if own.success is None else 1 if own.success else -1
        return Score(verdict=tested, total=own.total, under=under)
    report_verdict(scene, seat, verdict, opponent or group.number)
    return Score(verdict=verdict, total=own.total)


def report_verdict(
    scene: AnyScene, seat: AnySeat, verdict: int, against: AnySeat | int | None
) -> None:
    opponent, words = None if isinstance(against, int) else against, f" against {against}"
    scene.report("verdict", _VERDICTS[verdict], seat=seat, opponent=opponent, against=words)


class RollCheck(Move[Any, Any]):
    kind = "roll check"
    answers = (ASKED,)

    def perform(self, scene: AnyScene, actor: AnySeat) -> None:
        group = scene.fight.checks[0]
        part = next(part for part in group.parts if part.seat == actor.id)
        try:
            _score(scene, part, _roll(scene, group, actor))
        except Refusal as refusal:
            # The sheet has changed since it was asked, and a deadline has nobody to refuse.
            part.dropped = True
            _report_unable(scene, actor, refusal)


class CloseCheck(Ruling[Any, Any]):
    kind = "close check"
    answers = (CLOSE,)
    anytime = False

    def perform(self, scene: AnyScene) -> None:
        scene.report(ASKED, "The GM closes the check.")
        scene.system.close_rolls(scene)
        for part in scene.fight.checks[0].parts:
            part.dropped = part.score is None


def follow(scene: AnyScene) -> list[Ask]:
    """Sums up the groups that nobody owes a roll, and gives the engine's prompts for the rest."""
    fight = scene.fight
    running = scene.system.open_rolls(fight)
    for group in list(fight.checks):
        owed = [part for part in group.parts if part.score is None and not part.dropped]
        if not any(part.roll is None or part.roll in running for part in owed):
            fight.checks.remove(group)
            sum_up(scene, group)
    if fight.secret:
        for event in scene.events:
            if event.audience is Audience.EVERYONE and event.kind not in _NEVER_SECRET:
                event.keep_for(Audience.GM)
    return _asks(fight.checks[0]) if fight.asked and fight.checks else []


def _asks(group: Group) -> list[Ask]:
    roll, close = RollCheck().offer("Roll"), CloseCheck().offer("Close")
    terms: dict[str, Any] = {"text": f"roll {group.title}", "choices": [roll], "default": roll}
    owed = [part for part in group.parts if not (part.roll or part.score or part.dropped)]
    asks = [Ask(kind=ASKED, seat=part.seat, open_ended=True, **terms) for part in owed]
    return [
        *asks,
        Ask(kind=CLOSE, seat=None, text="close it early", choices=[close], optional=True),
    ]
