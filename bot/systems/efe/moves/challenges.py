"""Challenges: a character against the Judge or another character, in a fight or out of one."""

from typing import Annotated

from bot.engine import ASKED, Ask, GuestsParam, Param, SeatParam, SeatRef, checks, filled
from bot.errors import Refusal
from bot.systems.efe.moves.base import EfeMove, EfeRuling, NamesGuests, ask, asked_about, button
from bot.systems.efe.options import JUDGE_MODIFIER, TieOption
from bot.systems.efe.rules import chances, rolling
from bot.systems.efe.sheet.dice import modifier
from bot.systems.efe.sheet.tables import Rating
from bot.systems.efe.state import Act, Contest, Deed, EfeFight, EfeScene, EfeSeat, Side, Stage
from bot.text import listing

ROLL = "roll"
_LIMITS = JUDGE_MODIFIER.limits
_OPPONENT = SeatParam("A character; the Judge if left out", guest=True)


class Terms(NamesGuests):
    rating: Annotated[Rating, Param("The Rating rolled")]
    target: Annotated[SeatRef | None, _OPPONENT] = None
    modifier: Annotated[int, Param("Added to the roller's d20", range=_LIMITS)] = 0
    judge: Annotated[int | None, Param("The Judge's modifier", range=_LIMITS)] = None
    tie: TieOption = None

    def contest(self, fight: EfeFight, seat: EfeSeat, stage: Stage = Stage.READY) -> Contest:
        deed = Deed(act=Act.CHALLENGE, rating=self.rating)
        own = Side(seat=seat.id, deed=deed, extra=modifier("modifier", self.modifier))
        sides = [own, rolling.judge_side(fight, self.judge)]
        return Contest(stage=stage, sides=sides, tie_cost=self.tie)


class Challenge(Terms, EfeMove):
    kind = "challenge"
    answers = (ROLL,)
    anytime = True

    against: Annotated[Rating | None, Param("Their Rating, if another", label="Their Rating")] = (
        None
    )

    def as_ruling(self) -> "AskForRoll":
        return filled(AskForRoll, dict(self))

    def check(self, scene: EfeScene, actor: EfeSeat) -> None:
        if self.tie is not None and not scene.by_gm:
            raise Refusal("Only the Judge says what a tie costs. Leave out `tie`.")
        if (scene.guests or self.guests()) and (len(scene.guests) != 1 or scene.guests[0] is actor):
            raise Refusal(
                "Name one other character in `target`, or none to face the Judge. "
                "The Judge calls for rolls with `/efe ask`."
            )
        if not self._was_asked_for(scene):
            rolling.require_room(scene.fight)

    def chance(self, scene: EfeScene, actor: EfeSeat) -> str:
        if self._was_asked_for(scene):
            return ""
        return _chance(scene, self._against_guest(scene, actor))

    def needs_approval(self, scene: EfeScene, actor: EfeSeat) -> str:
        terms = [f"{self.modifier:+} on the roll"] if self.modifier > 0 else []
        if self.judge is not None:
            terms.append(f"the Judge at {self.judge:+}")
        if self.against not in (None, self.rating):
            terms.append(f"{self.against} to oppose it")
        return f"a {self.rating} Challenge, with {listing(terms)}" if terms else ""

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        contest = self._against_guest(scene, actor)
        if self._was_asked_for(scene):
            asked_about(scene).sides[0].extra += contest.sides[0].extra
            return asked_about(scene).enter(Stage.READY)
        contest.earns = rolling.by_the_judge(scene)
        line = "🎯 {seat} makes a {rating} Challenge against {other}."
        other = scene.guests or rolling.JUDGE
        scene.report("challenge", line, seat=actor, rating=self.rating, other=other)
        rolling.open_contest(scene, contest)

    def _against_guest(self, scene: EfeScene, actor: EfeSeat) -> Contest:
        contest = self.contest(scene.fight, actor)
        if scene.guests:
            deed = Deed(act=Act.CHALLENGE, rating=self.against or self.rating)
            contest.sides[1] = Side(seat=scene.guests[0].id, deed=deed)
        return contest

    def _was_asked_for(self, scene: EfeScene) -> bool:
        answering = scene.prompt is not None and not scene.guests
        return answering and asked_about(scene).deed.rating is self.rating


class JudgeAsks(EfeRuling):
    target: Annotated[SeatRef | None, GuestsParam("Names, or all")] = None

    def check(self, scene: EfeScene) -> None:
        if not scene.by_gm:
            raise Refusal("Only the Judge asks for rolls. Make your own with `/efe challenge`.")
        if not scene.guests:
            raise Refusal(
                "Say who rolls in `target` (names, or `all`), or roll for someone with `as`."
            )
        rolling.require_room(scene.fight, len(scene.guests))


class AskForRoll(JudgeAsks, Terms):
    kind = "ask for roll"

    @property
    def title(self) -> str:
        return f"**{self.rating}{self.modifier:+}**" if self.modifier else f"**{self.rating}**"

    def perform(self, scene: EfeScene) -> None:
        line = "⚖️ The Judge asks {seats} for a {rating} Challenge."
        scene.report("challenge", line, seats=scene.guests, rating=self.rating)
        rolls = {}
        for seat in scene.guests:
            # There is nothing to decide, so only one whose sheet the Judge may not change is
            # awaited: their press is what lets a Special Point reach it.
            stage = Stage.ASKED if seat.guest else Stage.READY
            rolls[seat.id] = rolling.open_contest(scene, self.contest(scene.fight, seat, stage))
        checks.gather(scene, self.title, rolls)


class Roll(EfeMove):
    kind = "roll"
    answers = (ROLL,)

    def chance(self, scene: EfeScene, actor: EfeSeat) -> str:
        return _chance(scene, asked_about(scene))

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        asked_about(scene).enter(Stage.READY)


def _chance(scene: EfeScene, contest: Contest) -> str:
    if scene.fight.secret or contest.sides[-1].fixed or chances.is_secret(scene, *contest.sides):
        return ""
    own, other = (chances.added(scene.fight, side) for side in contest.sides)
    return f"{chances.to_win(own, other)} to win"


def asks(fight: EfeFight, contest: Contest) -> list[Ask]:
    seat, text = rolling.actor_of(fight, contest), f"roll a {contest.deed.rating} Challenge"
    return [ask(contest, ROLL, seat, text, [button(Roll, "Roll")], open_ended=True, order=ASKED)]
