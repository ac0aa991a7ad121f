"""Intentions, and declaring a deed of any kind."""

import re

from bot.errors import Refusal
from bot.systems.efe import costs, deeds, rolling
from bot.systems.efe.abilities import Ability
from bot.systems.efe.dice import Modifier
from bot.systems.efe.state import (
    Act,
    Contest,
    Deed,
    EfeFight,
    EfeMove,
    EfeScene,
    EfeSeat,
    Plan,
    Side,
    Stage,
)
from bot.systems.efe.statuses import StatusName
from bot.systems.efe.tables import Effect
from bot.text import bold, clean_name, escape

RECOVERIES = {"Stand up": StatusName.KNOCKED_DOWN, "Break free": StatusName.ENSNARED}
_WORDINGS = {
    StatusName.KNOCKED_DOWN: r"(stand|get)s?( back)? up|^stands?$|rises?|footing|to \w+ feet",
    StatusName.ENSNARED: r"(break|cut|pull|struggle|get)s?( \w+)? (free|loose|out)|escapes?",
}


class Intend(Plan, EfeMove):
    kind = "intend"

    then: Plan | None = None
    any_foe: bool = False
    """With no target, take the first opponent standing. For moves left ahead of time."""

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        if self.then and self.then.action is not None:
            clean_name(self.then.action, "Continuation", deeds.MAX_ACTION)
        ability = deeds.ability_for(actor, self.using, Act.INTENTION)
        deed = deeds.fill(actor, Act.INTENTION, self, ability)
        if not deed.has_effect and (status := _recovery(actor, deed.words)):
            deed.ends, deed.sure = status, True
        foes = scene.system.opponents(scene.fight, actor) if self.any_foe and deed.harmful else []
        aim(scene, actor, deed, self.target or (foes[0].name if foes else None))
        declare(scene, actor, deed, ability).then = self.then
        lapse_follow_ups(scene.fight)
        fighter = scene.state.of(actor)
        fighter.intentions, fighter.acted = fighter.intentions - 1, True


def _recovery(actor: EfeSeat, words: str) -> StatusName | None:
    """The status that these words set out to end, if the actor bears it."""
    for status, wording in _WORDINGS.items():
        if actor.sheet.has(status) and re.search(rf"\b({wording})\b", words, re.IGNORECASE):
            return status
    return None


def lapse_follow_ups(fight: EfeFight) -> None:
    for fighter in fight.state.fighters.values():
        fighter.follow_up = None
    fight.state.last_effect = None


def aim(scene: EfeScene, actor: EfeSeat, deed: Deed, name: str | None) -> None:
    if name is not None or deed.harmful:
        target = scene.target(actor, name)
        if target.sheet.down and deed.harmful:
            raise Refusal(f"{target} is already down. Name another `target`.")
        deed.target = target.id
    elif deed.has_effect:
        deed.target = actor.id


def is_late(fight: EfeFight, actor: EfeSeat) -> bool:
    return not fight.aside and actor.id not in fight.state.rounds.up


def declare(
    scene: EfeScene, actor: EfeSeat, deed: Deed, ability: Ability | None, surge: bool = False
) -> Contest:
    """Check, announce, pay and open the contest. Nothing changes unless every check passes."""
    fight = scene.fight
    late = is_late(fight, actor) and deed.act in (Act.INTENTION, Act.CONTINUATION)
    what = bold(ability.name) if ability else "A spell"
    if actor.sheet.down:
        raise Refusal(f"{actor} is down, and can do nothing until healed.")
    if deed.act is Act.CONTINUATION and costs.bears(fight, actor, StatusName.DAZED, late):
        raise Refusal(f"{actor} is Dazed, and can make no Continuation.")
    if ability:
        costs.require(costs.unusable(fight, actor, ability, late))
    costs.require(deeds.silenced(fight, actor, deed, late))
    price = costs.price_of_deed(fight, actor, deed, ability)
    if surge:
        price = deeds.repeat_price(fight, actor, deed, late)
    costs.require(costs.shortfall(actor, price, what))

    scene.tell("declared", _announcement(fight, actor, deed, surge))
    if ability and ability.text:
        scene.tell("ability", f"“{escape(ability.text)}”", about=[actor])
    if not (deed.has_effect or deed.ends or (ability and deed.target is None)):
        scene.tell("hint", "-# It names no `die` or `status`, so what it achieves is narrated.")
    costs.pay(scene, actor, price, what)
    extra = deeds.activate(scene, actor, ability, rolled=not deed.sure)
    extra += _lingering(fight, actor, deed) if late else []
    side = Side(seat=actor.id, deed=deed, extra=extra, surged=surge)
    contest = Contest(stage=Stage.RESPONSE, sides=[side], paid=price)
    contest.earns = rolling.earns_points(scene)
    rolling.open_contest(scene, contest)
    return contest


def _announcement(fight: EfeFight, actor: EfeSeat, deed: Deed, surge: bool) -> str:
    verbs = {Act.INTENTION: "intends", Act.CONTINUATION: "continues with", Act.FREE: "uses"}
    verb = "uses **Surge** to repeat" if surge else verbs[deed.act]
    unnamed = {Effect.DAMAGE: "an attack", Effect.HEAL: "a healing", Effect.NONE: "an action"}
    line = (
        f"{'⚔️' if deed.harmful else '▶️'} {actor} {verb} {deeds.title(deed) or unnamed[deed.effect]}"
    )
    if deed.target is not None and deed.target != actor.id:
        line += f" on {fight.seat(deed.target)}"
    stakes = []
    if deed.effect is not Effect.NONE:
        die = "" if actor.hidden else f"d{deed.die}"
        kind = "healing" if deed.effect is Effect.HEAL else "damage"
        stakes.append(" ".join(filter(None, (die, escape(deed.source), kind))))
    if deed.status:
        stakes.append(deed.status.name)
    return f"{line} ({', '.join(stakes)})." if stakes else f"{line}."


def _lingering(fight: EfeFight, actor: EfeSeat, deed: Deed) -> list[Modifier]:
    """What the statuses that ended with the turn would have added."""
    ghost = actor.model_copy(deep=True)
    ghost.sheet.condition.statuses = []
    bare = rolling.modifiers_for(ghost, deed.act, deed.rating)
    ghost.sheet.condition.statuses = fight.state.of(actor).lingering
    return [one for one in rolling.modifiers_for(ghost, deed.act, deed.rating) if one not in bare]
