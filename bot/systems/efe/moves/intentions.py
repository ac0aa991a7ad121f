"""The Intention that a turn is spent on, and how it is typed into `/orders`."""

import re
from contextlib import suppress
from typing import Annotated, Any

from pydantic import BeforeValidator, model_validator

from bot.engine import Outside, Param, Pass, Phrase, SeatParam, SeatRef, Suggestion
from bot.engine.actions import Reach
from bot.engine.phrases import read_phrase
from bot.errors import Refusal
from bot.systems.efe.moves.base import EfeMove, suggestion, using_param
from bot.systems.efe.rules import chances, costs, deeds, movement, reach, refereeing
from bot.systems.efe.sheet.abilities import Trigger
from bot.systems.efe.sheet.statuses import StatusName
from bot.systems.efe.sheet.tables import EFFECT_DICE, MAX_ROUNDS, Effect, Rating
from bot.systems.efe.state import Act, Deed, EfeFight, EfeScene, EfeSeat, Plan
from bot.text import candidates, clean_name, find, fold

RECOVERIES = {"Stand up": StatusName.KNOCKED_DOWN, "Break free": StatusName.ENSNARED}
_RECOVERY_WORDS = {
    StatusName.KNOCKED_DOWN: r"(stand|get)s?( back)? up|^stands?$|rises?|footing|to \w+ feet",
    StatusName.ENSNARED: r"(break|cut|pull|struggle|get)s?( \w+)? (free|loose|out)|escapes?",
}
_READY_MADE: dict[str, dict[str, object]] = {
    "Attack (damage)": {"effect": Effect.DAMAGE},
    "Spell (damage)": {"effect": Effect.DAMAGE, "rating": Rating.MAGIC},
    "Heal (HP)": {"effect": Effect.HEAL},
}
"""Suggested actions that fill in other options. A bare `Attack` is the player's own word."""
BEST = Plan(best=True)
_DIE = re.compile(r"(?:\s+(?:with|for))?(?:^|\s+)1?d(\d{1,3})\b", re.IGNORECASE)
_NO_DIE = re.compile(r",?\s*\bno (?:die|damage|effect)\s*$", re.IGNORECASE)


def read_then(text: str) -> Plan:
    """Free words, where a die such as `d8` replaces the Intention's, and `no die` drops it."""
    words, harmless = _NO_DIE.subn("", text)
    words, die = _split_die(words)
    return Plan(action=words or None, die=die, effect=Effect.NONE if harmless else None)


def _split_die(text: str) -> tuple[str, int | None]:
    """The die may stand anywhere among the words, so it is no clause of a phrase."""
    found = _DIE.search(text)
    if found is None or found[1] not in map(str, EFFECT_DICE):
        return text.strip(), None
    return (text[: found.start()] + text[found.end() :]).strip(), int(found[1])


def _read_target(fight: EfeFight, seat: EfeSeat, text: str) -> int:
    return seat.id if fold(text) in ("me", "self") else fight.find(text).id


def _suggest_actions(scene: EfeScene, actor: EfeSeat) -> list[Suggestion]:
    effects = [
        name
        for name, sets in _READY_MADE.items()
        if actor.sheet.build.magic or "rating" not in sets
    ]
    recoveries = [name for name, status in RECOVERIES.items() if actor.sheet.has(status)]
    narrated = [Suggestion(word, "the result is narrated") for word in ("Move", "Hide", "Distract")]
    return [*map(Suggestion, effects + recoveries), *narrated]


def _suggest_then(scene: EfeScene, actor: EfeSeat) -> list[Suggestion]:
    own = [suggestion(actor, one) for one in actor.sheet.equipped(Trigger.CONTINUATION)]
    return [*own, Suggestion("Again", "the same Rating and die"), Suggestion("Step back, no die")]


class PlannedMove(Plan, EfeMove):
    outside = Outside.REFUSE

    action: Annotated[str | None, Param("What you do", suggest=_suggest_actions)] = None
    target: Annotated[SeatRef | None, SeatParam("On whom", read=_read_target)] = None
    rounds: Annotated[int | None, Param("How long it lasts", range=(1, MAX_ROUNDS))] = None

    @model_validator(mode="before")
    @classmethod
    def _read_ready_made(cls, given: Any) -> Any:
        if not isinstance(given, dict) or given.get("action") not in _READY_MADE:
            return given
        named = {k: v for k, v in given.items() if v is not None and k != "action"}
        return _READY_MADE[given["action"]] | named


class Intend(PlannedMove):
    kind = "intend"

    using: Annotated[str | None, using_param(Trigger.INTENTION)] = None
    then: Annotated[
        Plan | None,
        Param("Your Continuation, if this succeeds", suggest=_suggest_then),
        BeforeValidator(lambda then: read_then(then) if isinstance(then, str) else then),
    ] = None
    any_foe: bool = False
    """With no target, take the first or nearest opponent. For moves left ahead of time."""

    def check(self, scene: EfeScene, actor: EfeSeat) -> None:
        then = self.then and self.then.pinned(scene.fight)
        if then and then.action is not None:
            clean_name(then.action, "Continuation", deeds.MAX_ACTION)
        costs.deed_price(scene.fight, actor, deed := self._deed(scene, actor))
        if needed := reach.of(scene.fight, actor, deed):
            movement.require_approach(scene, actor, needed)

    def reach(self, scene: EfeScene, actor: EfeSeat) -> Reach | None:
        return reach.of(scene.fight, actor, self._deed(scene, actor))

    def chance(self, scene: EfeScene, actor: EfeSeat) -> str:
        return chances.of_deed(scene, actor, self._deed(scene, actor))

    def needs_approval(self, scene: EfeScene, actor: EfeSeat) -> str:
        planned = [self._deed(scene, actor)]
        if self.then and not self.then.best:
            with suppress(Refusal):  # It will be refused again when it is due.
                planned.append(deeds.continued(actor, planned[0], self.then))
        requests = (refereeing.request_for(scene.fight, actor, deed) for deed in planned)
        return "; then ".join(filter(None, requests))

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        contest = deeds.declare(scene, actor, self._deed(scene, actor))
        contest.then = self.then.pinned(scene.fight) if self.then else None
        scene.state.lapse_follow_ups()
        record = scene.state.edit(actor)
        record.intentions, record.acted = record.intentions - 1, True
        record.in_person = not scene.happened("order")

    def _deed(self, scene: EfeScene, actor: EfeSeat) -> Deed:
        deed = deeds.fill(actor, Act.INTENTION, self)
        for status, words in _RECOVERY_WORDS.items():
            may_end = not deed.has_effect and actor.sheet.has(status)
            if may_end and re.search(rf"\b({words})\b", deed.words, re.IGNORECASE):
                deed.ends, deed.sure = deed.ends or status, True
        foes = scene.system.opponents(scene.fight, actor) if self.any_foe and deed.harmful else []
        foes = reach.nearest_first(scene.fight, actor, foes)
        return deeds.aim(scene, actor, deed, self.target or (foes[0].id if foes else None))


PHRASES = (
    Phrase("attack|hit", Intend, "target", {"effect": Effect.DAMAGE}),
    Phrase("heal", Intend, "target", {"effect": Effect.HEAL}),
    Phrase("pass", Pass),
)
PHRASE_HELP = (
    "Try `attack NAME with power d8 then attack`, `heal NAME`, `use FEATURE on NAME`, `stand up` "
    "or `pass`."
)


def read_intention(fight: EfeFight, seat: EfeSeat, text: str) -> Intend | None:
    """What follows `then` is a second move if it reads as one, and otherwise free words."""
    if fold(text) == "pass":  # It may also begin an ability's name.
        return None
    first, *rest = re.split(r"\s+then\s+", text.strip(), maxsplit=1, flags=re.IGNORECASE)
    then, names = None, [ability.name for ability in seat.sheet.abilities()]
    if fold(first.partition(" ")[0]) == "fight" and not candidates("fight", names):
        first, then = "attack " + first.partition(" ")[2], None if rest else BEST
    plan = _read_plan(fight, seat, first)
    if rest:
        with suppress(Refusal):
            then = _read_plan(fight, seat, rest[0])
        then = then or read_then(rest[0])
    return Intend(**dict(plan), then=then, any_foe=True) if plan else None


def _read_plan(fight: EfeFight, seat: EfeSeat, text: str) -> Plan | None:
    """An ability's name is a move by itself, and may hold words such as `heal` or `on`."""
    if fold(text) in map(fold, (*RECOVERIES, "Get up", "Stand")):
        return Plan(action=text)
    words, die = _split_die(text)
    names = [ability.name for ability in seat.sheet.abilities()]
    move = None if fold(words) in map(fold, names) else read_phrase(fight, seat, PHRASES, words)
    if isinstance(move, Intend):
        means = move.using and find(move.using, [*Rating, *names], "Rating, Feature or Gear")
        rating, using = (means, None) if isinstance(means, Rating) else (None, means)
        return Plan(effect=move.effect, target=move.target, die=die, rating=rating, using=using)
    name, target = re.sub(r"(?i)^(use|cast)( |$)", "", words), ""
    has_verb = name != words
    if not candidates(name, names):
        name, target, *_ = [*re.split(r"(?i)\s+(?:on|at)\s+", name, maxsplit=1), ""]
    if fold(name) == "spell" and not candidates(name, names):
        aim = _read_target(fight, seat, target) if target else None
        return Plan(effect=Effect.DAMAGE, rating=Rating.MAGIC, die=die, target=aim)
    if not (has_verb or candidates(name, names)):
        return None
    using = seat.sheet.find_ability(name).name
    return Plan(using=using, die=die, target=_read_target(fight, seat, target) if target else None)
