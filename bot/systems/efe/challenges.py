"""Challenges: a character against the Judge or another character, in a fight or out of one."""

from bot.engine import Ask, Model, Outside
from bot.errors import Refusal
from bot.systems.efe import rolling
from bot.systems.efe.dice import named
from bot.systems.efe.options import TIE_COST
from bot.systems.efe.state import (
    ROLL,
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
from bot.systems.efe.tables import MAX_MODIFIER, Rating
from bot.text import fold, listing, whole_number


def named_in(text: str | None) -> list[str]:
    """Characters with commas between. The Judge is always there, and needs no seat."""
    names = [name.strip() for name in (text or "").replace("> <@", ">,<@").split(",")]
    return [name for name in names if name and fold(name) not in ("judge", "thejudge")]


def one_named(text: str | None) -> list[str]:
    return [text] if text and named_in(text) else []


class Terms(Model):
    rating: Rating
    target: str | None = None
    modifier: int = 0
    judge: int | None = None
    """The Judge's modifier, for this roll."""
    tie: str | None = None

    def contest(self, fight: EfeFight, seat: EfeSeat, stage: Stage) -> Contest:
        for name, amount in (("`modifier`", self.modifier), ("`judge`", self.judge or 0)):
            whole_number(str(amount), name, -MAX_MODIFIER, MAX_MODIFIER)
        deed = Deed(act=Act.CHALLENGE, rating=self.rating)
        own = Side(seat=seat.id, deed=deed, extra=named("modifier", self.modifier))
        tie_cost = None if self.tie is None else str(TIE_COST.read(self.tie))
        sides = [own, rolling.judge_side(fight, self.judge)]
        return Contest(stage=stage, sides=sides, tie_cost=tie_cost)


class Challenge(Terms, EfeMove):
    kind = "challenge"
    answers = (ROLL,)
    anytime = True
    outside = Outside.ASIDE

    against: Rating | None = None

    def guests(self) -> list[str]:
        return one_named(self.target)

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        if self.tie is not None and not scene.by_gm:
            raise Refusal("Only the Judge says what a tie costs. Leave out `tie`.")
        contest = self.contest(scene.fight, actor, Stage.READY)
        if scene.prompt and not self.guests():
            asked = rolling.asked_about(scene)
            if asked.deed.rating is self.rating:
                asked.sides[0].extra += contest.sides[0].extra
                return Roll().perform(scene, actor)
        if self.guests():
            if len(scene.guests) != 1 or scene.guests[0].id == actor.id:
                raise Refusal(
                    "Name one other character in `target`, or none to face the Judge. "
                    "The Judge calls for rolls with `/efe ask`."
                )
            deed = Deed(act=Act.CHALLENGE, rating=self.against or self.rating)
            contest.sides[1] = Side(seat=scene.guests[0].id, deed=deed)
        contest.earns = rolling.earns_points(scene)
        other = rolling.name_of(scene.fight, contest.sides[1])
        scene.tell("challenge", f"🎯 {actor} makes a {self.rating} Challenge against {other}.")
        rolling.open_contest(scene, contest)


class AskForRoll(Terms, EfeRuling):
    kind = "ask for roll"
    outside = Outside.ASIDE

    def guests(self) -> list[str]:
        return named_in(self.target)

    def perform(self, scene: EfeScene) -> None:
        seats = asked_of(scene)
        names = listing(map(str, seats))
        scene.tell("challenge", f"⚖️ The Judge asks {names} for a {self.rating} Challenge.")
        for seat in seats:
            # There is nothing to decide, so only one whose sheet the Judge may not change is
            # awaited: their press is what lets a Special Point reach it.
            stage = Stage.ASKED if scene.fight.aside and seat.guest else Stage.READY
            rolling.open_contest(scene, self.contest(scene.fight, seat, stage))


class Roll(EfeMove):
    kind = "roll"
    answers = (ROLL,)
    outside = Outside.ASIDE

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        rolling.asked_about(scene).enter(Stage.READY)
        rolling.play_on(scene)


def asked_of(scene: EfeScene) -> list[EfeSeat]:
    if not scene.by_gm:
        raise Refusal("Only the Judge asks for rolls. Make your own with `/efe challenge`.")
    if not scene.guests:
        raise Refusal("Say who rolls in `target` (names, or `all`), or roll for someone with `as`.")
    return scene.guests


def asks(fight: EfeFight, contest: Contest) -> list[Ask]:
    seat = rolling.seats_of(fight, contest.sides[0])[0]
    text = f"roll a {contest.deed.rating} Challenge"
    return [rolling.ask(contest, ROLL, seat, text, [Roll().offer("Roll")], True)]
