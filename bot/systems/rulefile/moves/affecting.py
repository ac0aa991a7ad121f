"""`/condition`, for whatever no action does."""

from typing import Annotated

from bot.engine import GuestsParam, Model, Move, Outside, Param, Ruling, SeatRef, Suggestion, filled
from bot.engine.performing import request_approval
from bot.errors import Refusal
from bot.systems.rulefile.format.book import Book
from bot.systems.rulefile.format.steps import Step
from bot.systems.rulefile.play import conditions
from bot.systems.rulefile.sheet.sheet import RuledSheet
from bot.systems.rulefile.state import RuledScene, RuledSeat, RuledState
from bot.text import escape, find, listing

_UNTIL = {
    f"The {moment} of {words} next turn": f"{moment} of {whose} turn"
    for whose, words in (("their", "its bearer's"), ("my", "my"))
    for moment in ("start", "end")
}
_COUNT = {"range": (1, 999), "in_picker": True}


def _suggest(scene: RuledScene, actor: RuledSeat) -> list[Suggestion]:
    return condition_names(actor.sheet.book)


def condition_names(book: Book) -> list[Suggestion]:
    return [Suggestion(book.label(key), each.about) for key, each in book.rules.conditions.items()]


class _Affect(Model):
    name: Annotated[str, Param("Which", "Condition", suggest=_suggest)]
    target: Annotated[SeatRef | None, GuestsParam("Who, if not yourself; several with commas")] = (
        None
    )
    rounds: Annotated[int | None, Param("How many rounds, counting this one", **_COUNT)] = None
    turns: Annotated[int | None, Param("How many turns", **_COUNT)] = None
    until: Annotated[str | None, Param("When it ends", choices=_UNTIL)] = None
    remove: Annotated[bool, Param("Take it off")] = False

    def key(self, book: Book, targets: list[RuledSeat]) -> str:
        if self.rounds and (self.turns or self.until):
            raise Refusal("Give `rounds`, or `turns` and `until`, not both.")
        key = find(self.name, book.rules.conditions, "condition", book.label)
        for seat in targets:
            if self.remove and all(held.name != key for held in seat.sheet.condition.effects):
                raise Refusal(f"{seat} does not have {escape(book.label(key))}.")
        return key

    def apply(self, scene: RuledScene, targets: list[RuledSeat], actor: RuledSeat | None) -> None:
        key = self.key(targets[0].sheet.book, targets)
        step = filled(
            Step, {"effect": key, "rounds": self.rounds, "turns": self.turns, "until": self.until}
        )
        for seat in targets:
            if self.remove:
                held = next(each for each in seat.sheet.condition.effects if each.name == key)
                conditions.take_off(scene, seat, held)
            else:
                up = [scene.fight.seat(each) for each in scene.state.rounds.up]
                caster = actor or next(iter(up), seat)
                conditions.put_on(scene, seat, conditions.lasting(scene.fight, step, caster, seat))


class Affect(_Affect, Move[RuledSheet, RuledState]):
    """Oneself at any time, and others on one's turn."""

    kind = "affect"
    answers = ()
    anytime = True
    outside = Outside.ASIDE

    seats: list[int] | None = None
    """The targets of a request that waits for the GM."""

    def as_ruling(self) -> "GmAffect | None":
        return filled(GmAffect, dict(self)) if self.target else None

    def _targets(self, scene: RuledScene, actor: RuledSeat) -> list[RuledSeat]:
        named = scene.guests if self.target is not None else []
        return [scene.fight.find(seat) for seat in self.seats or ()] or named or [actor]

    def check(self, scene: RuledScene, actor: RuledSeat) -> None:
        targets = self._targets(scene, actor)
        is_free = scene.fight.aside or scene.by_gm or scene.approved
        if not is_free and any(each.id != actor.id for each in targets):
            scene.require_turn(actor)
        self.key(actor.sheet.book, targets)

    def perform(self, scene: RuledScene, actor: RuledSeat) -> None:
        book, targets = actor.sheet.book, self._targets(scene, actor)
        if not scene.is_refereed(actor):
            self.apply(scene, targets, actor)
            return
        # Not `needs_approval`, which can store only one target.
        scene.guests = targets
        stored = self.model_copy(update={"target": None, "seats": [each.id for each in targets]})
        name, whom = escape(book.label(self.key(book, targets))), listing(map(str, targets))
        what = f"taking {name} off {whom}" if self.remove else f"{name} on {whom}"
        request_approval(scene, actor, stored, what)


class GmAffect(_Affect, Ruling[RuledSheet, RuledState]):
    kind = "gm affect"
    outside = Outside.ASIDE

    def check(self, scene: RuledScene) -> None:
        if not scene.guests:
            raise Refusal("Name a `target`.")

    def perform(self, scene: RuledScene) -> None:
        self.apply(scene, scene.guests, None)
