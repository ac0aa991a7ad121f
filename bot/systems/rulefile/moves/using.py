"""`/use`: choosing an action and its targets."""

from typing import Annotated

from bot.dice.outcomes import percent
from bot.engine import (
    GuestsParam,
    Move,
    Outside,
    Param,
    Reach,
    SeatRef,
    Suggestion,
    closing,
    moving,
)
from bot.errors import Refusal
from bot.systems.rulefile.format.book import Known
from bot.systems.rulefile.play import allowance, harm, ranges, running, weighing
from bot.systems.rulefile.play.acting import continue_run, pay_and_announce, standing_foes
from bot.systems.rulefile.play.stages import terms_of
from bot.systems.rulefile.sheet import describing
from bot.systems.rulefile.sheet.chances import quick_chance
from bot.systems.rulefile.sheet.checks import read_modifier
from bot.systems.rulefile.sheet.names import find_action
from bot.systems.rulefile.sheet.sheet import RuledSheet
from bot.systems.rulefile.state import RuledScene, RuledSeat, RuledState, Task
from bot.text import bold, candidates, clip, fold, listing, plural

MODIFIER = Param("Such as +2, 1d4, adv or dis", suggest=("adv", "dis", "+1", "+2", "-1", "-2"))


def _is_any_attack(sheet: RuledSheet, typed: str) -> bool:
    labels = (name for key, each in sheet.actions().items() for name in (key, each.label))
    return fold(typed) == "attack" and not candidates(typed, labels)


def _suggest_actions(scene: RuledScene, actor: RuledSeat) -> list[Suggestion]:
    actions = [each for each in actor.sheet.actions().values() if not each.action.reaction]
    return [Suggestion(each.label, describing.action(actor.sheet, each)) for each in actions]


class Use(Move[RuledSheet, RuledState]):
    kind = "use"
    anytime = True
    outside = Outside.ASIDE

    action: Annotated[str | None, Param("Which", suggest=_suggest_actions)] = None
    """None, on a button, does whatever attack looks best. So does `attack`."""
    target: Annotated[SeatRef | None, GuestsParam("On whom; several with commas, or a side")] = None
    modifier: Annotated[str | None, MODIFIER] = None
    seats: list[int] | None = None
    """The targets of a move that was left for later, if they are several."""

    def _named(self, scene: RuledScene) -> list[RuledSeat]:
        seats = [scene.fight.find(seat) for seat in self.seats or ()]
        if self.target is not None and not seats:
            seats = scene.guests or [scene.fight.find(self.target)]
        return list({seat.id: seat for seat in seats}.values())

    def _read(self, scene: RuledScene, actor: RuledSeat) -> tuple[Known | None, list[RuledSeat]]:
        named = self._named(scene)
        if self.action is not None and not _is_any_attack(actor.sheet, self.action):
            known = find_action(actor.sheet, self.action)
        else:
            foes = standing_foes(scene, actor)
            plans = weighing.plans(scene.fight, actor, named or foes[:1], len(foes), 0)
            plans = [p for p in plans if not actor.sheet.is_felled_by(p.known.action.cost)]
            if not (attacks := [plan for plan in plans if plan.known.targets == "foe"]):
                if self.action is not None:
                    raise Refusal(f"{actor} has no attack on anyone now. Name an action.")
                return None, []
            best = next((p for p in attacks if _arrives(scene, actor, p.known, named)), attacks[0])
            known, named = best.known, named if best.target else []
        return known, named or _usual_targets(scene, actor, known)

    def check(self, scene: RuledScene, actor: RuledSeat) -> None:
        if not scene.fight.aside and scene.prompt is None:
            scene.require_turn(actor)
        known, targets = self._read(scene, actor)
        if known is None:
            return
        name, most = bold(known.label), known.action.most
        if actor.sheet.helpless and (actor.sheet.down or not scene.fight.aside):
            raise Refusal(f"{actor} is in no state to act.")
        if trigger := known.action.reaction:
            when = trigger if trigger == "hits" else f"is {trigger}"
            raise Refusal(f"{name} is a reaction. It is offered when {actor} {when}.")
        if reason := allowance.obstacle(scene.fight, actor, known):
            raise Refusal(reason)
        if known.targets == "self" and any(each.id != actor.id for each in targets):
            raise Refusal(f"{name} works only on {actor}. Leave out `target`.")
        if len(targets) > most and most == 1:
            most = max(1, weighing.blows(actor, known))
        if len(targets) > most and not known.action.area:
            raise Refusal(f"{name} takes at most {plural(most, 'target')}.")
        for target in targets:
            if not weighing.may_aim(known, actor, target):
                raise Refusal(f"{name} is for someone other than {actor}.")
            if harm.is_past_help(target) or (
                target.npc and target.sheet.down and known.targets == "foe"
            ):
                raise Refusal(f"{target} is already out of the fight.")
        if targets and all(weighing.is_futile(known, actor, each) for each in targets):
            raise Refusal(f"{name} would do nothing for {listing(map(str, targets))}.")
        for other in targets[1:] if scene.fight.board else ():
            if reach := ranges.reach_for(actor, known, other):
                moving.require_reach(scene, actor, reach)
        read_modifier(actor.sheet, self.modifier)

    def is_a_kindness(self, scene: RuledScene, actor: RuledSeat) -> bool:
        if self.action is None or _is_any_attack(actor.sheet, self.action):
            return False
        known = find_action(actor.sheet, self.action)
        return known.targets == "ally" and not weighing.hurts_others(actor, known.step)

    def reach(self, scene: RuledScene, actor: RuledSeat) -> Reach | None:
        known, targets = self._read(scene, actor)
        if known is None or not targets:
            return None
        return ranges.reach_for_all(scene.fight, actor, known, targets[0])

    def chance(self, scene: RuledScene, actor: RuledSeat) -> str:
        known, targets = self._read(scene, actor)
        if known is None:
            return ""
        words, step = describing.action(actor.sheet, known), known.step
        if len(targets) == 1 and (scene.by_gm or not targets[0].hidden) and not step.use:
            terms = terms_of(step, actor, targets[0], self.modifier)
            if terms is not None and (made := quick_chance(terms)) is not None:
                words = f"{percent(made)} to {'succeed' if step.attack else 'be saved'} · {words}"
        return clip(words, 100)

    def perform(self, scene: RuledScene, actor: RuledSeat) -> None:
        known, targets = self._read(scene, actor)
        if known is None:
            scene.system.pass_turn(scene, actor)
            return
        pay_and_announce(scene, actor, known, [each for each in targets if each.id != actor.id])
        ids: list[int | None] = [each.id for each in targets]
        spread = [each.id for each in targets] if known.action.most == 1 < len(ids) else []
        aimed = ids[:1] if spread else ids or [None]
        calm = scene.fight.aside or known.targets == "ally"
        tasks = [
            Task(actor=actor.id, target=each, step=known.step, label=known.label, calm=calm)
            for each in aimed
        ]
        run = running.open_run(scene, actor, tasks, running.MAX_STEPS)
        run.modifier, run.spread = self.modifier, spread
        run.reach = ranges.range_of(actor.sheet, known) if scene.fight.board else None
        run.shared = {} if len(aimed) > 1 else None
        # Whoever left an order is not here for the rest of the turn.
        run.ends_turn = scene.by_order
        continue_run(scene, run)


def _arrives(scene: RuledScene, actor: RuledSeat, known: Known, named: list[RuledSeat]) -> bool:
    reach = ranges.reach_for(actor, known, named[0]) if named and scene.fight.board else None
    return reach is None or closing.arrives(scene, actor, reach)


def _usual_targets(scene: RuledScene, actor: RuledSeat, known: Known) -> list[RuledSeat]:
    most = known.action.most
    if known.targets == "ally" and (most > 1 or known.action.others_only):
        friends = [actor] if scene.fight.aside else weighing.friends(scene.fight, actor)
        friends = [each for each in friends if weighing.may_aim(known, actor, each)]
        if not (len(friends) == 1 or (friends and most > 1)):
            raise Refusal(f"{bold(known.label)} is for someone else. Name a `target`.")
        return ranges.caught(scene.fight, actor, known, sorted(friends, key=weighing.seen_health))
    if known.targets in ("self", "ally"):
        return [actor]
    foes = standing_foes(scene, actor)
    if len(foes) <= 1 or most > 1:
        return ranges.caught(
            scene.fight, actor, known, sorted(foes, key=lambda f: f.id != actor.aim)
        )
    return [scene.target(actor, None)]
