"""Odd or Even: every party calls their own d20, and no die falls until all calls are locked."""

from typing import Annotated

from bot.engine import Ask, GuestsParam, Param, SeatRef, checks, filled
from bot.errors import Refusal
from bot.systems.efe.moves.base import EfeMove, EfeRuling, ask, asked_about, button
from bot.systems.efe.moves.challenges import JudgeAsks
from bot.systems.efe.options import ODDEVEN, setting
from bot.systems.efe.rules import chances, rolling
from bot.systems.efe.sheet.tables import Call
from bot.systems.efe.state import Act, Contest, Deed, EfeFight, EfeScene, EfeSeat, Side, Stage

MAX_PARTIES = 10
Opponents = Annotated[SeatRef | None, GuestsParam("Characters or @users, with commas between")]


class OddOrEven(EfeMove):
    kind = "odd or even"
    answers = (rolling.CALL,)
    anytime = True
    sheetless = True

    call: Annotated[Call | None, Param("Your call")] = None
    """None leaves it to chance."""
    against: Opponents = None

    def as_ruling(self) -> "JudgeCalls":
        return filled(JudgeCalls, dict(self))

    def check(self, scene: EfeScene, actor: EfeSeat) -> None:
        if scene.prompt is not None:
            return
        others = [seat for seat in scene.guests if seat.id != actor.id]
        if scene.guests and not others:
            raise Refusal("Name someone else in `against`, or leave it out to roll alone.")
        for waiting in scene.state.contests:
            if waiting.stage is Stage.APPROVAL and waiting.sides[0].seat == actor.id:
                raise Refusal(f"The Judge has yet to rule on {actor}'s last Odd or Even.")
        _check_parties(scene.fight, others)

    def chance(self, scene: EfeScene, actor: EfeSeat) -> str:
        return chances.EVEN

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        fight, call = scene.fight, self.call or list(Call)[scene.dice.pick(2)]
        if scene.prompt is None:
            free = fight.aside or scene.by_gm or setting(fight, ODDEVEN) == "free"
            return _start(scene, _party(actor.id, call), Stage.CALLS if free else Stage.APPROVAL)
        side = asked_about(scene).side_of(actor.id)
        assert side is not None
        side.call = call
        scene.report("call", "🔒 {seat} locks a call.", seat=actor)


class JudgeCalls(EfeRuling):
    kind = "judge calls"

    call: Call
    against: Opponents = None

    def check(self, scene: EfeScene) -> None:
        _check_parties(scene.fight, scene.guests)

    def perform(self, scene: EfeScene) -> None:
        _start(scene, _party(None, self.call), Stage.CALLS)


class AskForCalls(JudgeAsks):
    kind = "ask for calls"

    def perform(self, scene: EfeScene) -> None:
        scene.report("odd or even", "⚖️ The Judge asks {seats} for Odd or Even.", seats=scene.guests)
        rolls = {seat.id: ask_for_call(scene, seat) for seat in scene.guests}
        checks.gather(scene, "**Odd or Even**", rolls)


def ask_for_call(scene: EfeScene, seat: EfeSeat) -> int:
    return rolling.open_contest(scene, Contest(stage=Stage.CALLS, sides=[_party(seat.id)]))


def _party(seat: int | None, call: Call | None = None) -> Side:
    return Side(seat=seat, deed=Deed(act=Act.ODD_OR_EVEN), call=call)


def _check_parties(fight: EfeFight, others: list[EfeSeat]) -> None:
    if len(others) >= MAX_PARTIES:
        raise Refusal(f"Odd or Even takes at most {MAX_PARTIES} parties. Name fewer.")
    rolling.require_room(fight)


def _start(scene: EfeScene, first: Side, stage: Stage) -> None:
    others = [seat for seat in scene.guests if seat.id != first.seat]
    what = "suggests" if stage is Stage.APPROVAL else "calls for"
    against = " against {others}" if others and stage is Stage.APPROVAL else ""
    if others or stage is Stage.APPROVAL:
        line = "🔒 {seat} " + what + " Odd or Even" + against + ", and locks a call."
        scene.report("odd or even", line, seat=rolling.roller(scene.fight, first), others=others)
    sides = [first, *(_party(seat.id) for seat in others)]
    earns = first.seat is None or rolling.by_the_judge(scene)
    rolling.open_contest(scene, Contest(stage=stage, sides=sides, earns=earns))


def asks(fight: EfeFight, contest: Contest) -> list[Ask]:
    choices = [OddOrEven(call=call).offer(call) for call in Call]
    default, text = button(OddOrEven, "a call at random"), "will your d20 be odd or even?"
    return [
        ask(contest, rolling.CALL, seat, text, choices, default=default, secret=True)
        for seat in rolling.seats_of(fight, *(side for side in contest.sides if side.call is None))
    ]
