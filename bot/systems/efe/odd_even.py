"""Odd or Even: every party calls their own d20, and no die falls until all calls are locked."""

from bot.engine import Ask, Outside
from bot.errors import Refusal
from bot.systems.efe import rolling
from bot.systems.efe.challenges import asked_of, named_in
from bot.systems.efe.options import ODDEVEN, setting
from bot.systems.efe.state import (
    CALL,
    Act,
    Contest,
    Deed,
    EfeFight,
    EfeMove,
    EfeRuling,
    EfeScene,
    EfeSeat,
    Side,
    Stage,
)
from bot.systems.efe.tables import Call
from bot.text import listing

MAX_PARTIES = 10


class OddOrEven(EfeMove):
    kind = "odd or even"
    answers = (CALL,)
    anytime = True
    outside = Outside.ASIDE
    sheetless = True

    call: Call | None = None
    """None leaves it to chance."""
    against: str | None = None

    def guests(self) -> list[str]:
        return named_in(self.against)

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        call = self.call or list(Call)[scene.dice.pick(2)]
        if scene.prompt is not None:
            side = rolling.asked_about(scene).side_of(actor.id)
            assert side is not None
            side.call = call
            scene.tell("call", f"🔒 {actor} locks a call.")
            return rolling.play_on(scene)
        others = [seat for seat in scene.guests if seat.id != actor.id]
        if scene.guests and not others:
            raise Refusal("Name someone else in `against`, or leave it out to roll alone.")
        fight = scene.fight
        for waiting in scene.state.contests:
            if waiting.stage is Stage.APPROVAL and waiting.sides[0].seat == actor.id:
                raise Refusal(f"The Judge has yet to rule on {actor}'s last Odd or Even.")
        free = fight.aside or scene.by_gm or setting(fight, ODDEVEN) == "free"
        _start(scene, _party(actor.id, call), others, Stage.CALLS if free else Stage.APPROVAL)


class JudgeCalls(EfeRuling):
    kind = "judge calls"
    outside = Outside.ASIDE

    call: Call
    against: str | None = None

    def guests(self) -> list[str]:
        return named_in(self.against)

    def perform(self, scene: EfeScene) -> None:
        _start(scene, _party(None, self.call), scene.guests, Stage.CALLS)


class AskForCalls(EfeRuling):
    kind = "ask for calls"
    outside = Outside.ASIDE

    target: str | None = None

    def guests(self) -> list[str]:
        return named_in(self.target)

    def perform(self, scene: EfeScene) -> None:
        seats = asked_of(scene)
        scene.tell("odd or even", f"⚖️ The Judge asks {listing(map(str, seats))} for Odd or Even.")
        for seat in seats:
            rolling.open_contest(scene, Contest(stage=Stage.CALLS, sides=[_party(seat.id)]))


def _party(seat: int | None, call: Call | None = None) -> Side:
    return Side(seat=seat, deed=Deed(act=Act.ODD_OR_EVEN), call=call)


def _start(scene: EfeScene, first: Side, others: list[EfeSeat], stage: Stage) -> None:
    if len(others) >= MAX_PARTIES:
        raise Refusal(f"Odd or Even takes at most {MAX_PARTIES} parties. Name fewer.")
    name = rolling.name_of(scene.fight, first, opening=True)
    if stage is Stage.APPROVAL:
        against = f" against {listing(map(str, others))}" if others else ""
        scene.tell("odd or even", f"🔒 {name} suggests Odd or Even{against}, and locks a call.")
    elif others:
        scene.tell("odd or even", f"🔒 {name} calls for Odd or Even, and locks a call.")
    sides = [first, *(_party(seat.id) for seat in others)]
    earns = first.seat is None or rolling.earns_points(scene)
    rolling.open_contest(scene, Contest(stage=stage, sides=sides, earns=earns))


def asks(fight: EfeFight, contest: Contest) -> list[Ask]:
    choices = [OddOrEven(call=call).offer(call) for call in Call]
    default = OddOrEven().offer("a call at random")
    uncalled = rolling.seats_of(fight, *(side for side in contest.sides if side.call is None))
    return [
        rolling.ask(contest, CALL, seat, "call your own d20", choices, False).model_copy(
            update={"default": default, "secret": True}
        )
        for seat in uncalled
    ]
