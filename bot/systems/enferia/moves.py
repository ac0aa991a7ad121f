"""A turn's one action: Strip, Grapple, Exhaust, an escape, and the variants' attacks."""

from abc import abstractmethod
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Annotated, ClassVar, Self

from bot.dice.outcomes import percent
from bot.engine import Choice, Move, Outside, Param, Ruling, SeatParam, SeatRef, secret
from bot.engine.events import Audience
from bot.errors import Refusal
from bot.systems.enferia import aiming, options, rolls, state, stripping
from bot.systems.enferia.garments import MAX_COST, Garment, split
from bot.systems.enferia.rolls import Attempt, Threshold, change_energy, declare, declare_attack
from bot.systems.enferia.sheet import EnferiaSheet, Stat
from bot.systems.enferia.state import EnferiaFight, EnferiaScene, EnferiaSeat, EnferiaState
from bot.text import escape, listing, whole_number

MAX_DIFFICULTY = 30
FINISHER_MARGIN_PER_GARMENT = 2

STAT = Param(
    "Which stat to roll; your best if left out",
    choices={stat.name: stat.value for stat in Stat},
    words=r"(?:with |using |stat:\s?)(body|magic|cunning)",
)
BOOST = Param(
    "Energy to spend, hit or miss: +1 to the roll for each",
    label="Boost",
    range=(0, rolls.MAX_BOOST),
    in_picker=True,
    words=r"(?:(?:with )?boost:?\s?\+?|\+)(\d+)",
)
ANYWAY = Param("Roll even if it cannot succeed", words=r"anyway(?::\s?true)?")
COUNTER = Param(
    "Make the free Grapple if you break free (on by default)",
    label="Free Grapple",
    words=r"(?:no|without) counter|counter:\s?false",
    means=False,
)
PART = Param(
    "The cost of one part; half if left out",
    range=(1, MAX_COST - 1),
    in_picker=True,
    words=r"part:?\s?(\d+)",
)
DIFFICULTY = Param(
    "The GM's number, which a check must reach", range=(1, MAX_DIFFICULTY), in_picker=True
)


class Roll(Move[EnferiaSheet, EnferiaState]):
    stat: Annotated[Stat | None, STAT] = None
    boost: Annotated[int, BOOST] = 0
    anyway: Annotated[bool, ANYWAY] = False
    adapts: bool | None = None
    """On a hidden seat's buttons, which cannot follow its numbers."""

    @abstractmethod
    def attempt(self, scene: EnferiaScene, actor: EnferiaSeat) -> Attempt:
        """The roll that the move comes to, or a refusal. It changes nothing."""

    @abstractmethod
    def resolve(self, scene: EnferiaScene, attempt: Attempt) -> None: ...

    def check(self, scene: EnferiaScene, actor: EnferiaSeat) -> None:
        attempt = self.attempt(scene, actor)
        if not (self.anyway or self.adapts):
            attempt.refuse_if_hopeless()

    def nearest(self, scene: EnferiaScene, actor: EnferiaSeat) -> Choice:
        """This move if it can succeed, else with a boost, else the one that is recommended."""
        plain = self.model_copy(update={"adapts": None})
        with suppress(Refusal):
            plain.check(scene, actor)
            return plain.offer("")
        if best := plain.attempt(scene, actor).with_best_boost():
            return plain.model_copy(update={"boost": best.boost}).offer(f"Boost {best.boost}")
        return scene.system.moves(scene.fight, actor.model_copy(update={"hidden": False}))[0]

    def chance(self, scene: EnferiaScene, actor: EnferiaSeat) -> str:
        if self.adapts and (instead := self.nearest(scene, actor)).label:
            return f"No chance as it is, so: {instead.label}"
        attempt = self.attempt(scene, actor)
        if attempt.threshold is None or (attempt.target.hidden and not scene.by_gm):
            return ""
        return f"{percent(self.likelihood(attempt))} to succeed"

    def likelihood(self, attempt: Attempt) -> Fraction:
        return attempt.chance()

    def perform(self, scene: EnferiaScene, actor: EnferiaSeat) -> None:
        if self.adapts:
            choice = self.nearest(scene, actor)
            if choice.label:
                line = "That had no chance as it was, so: {choice}."
                scene.report("adapted", line, choice=escape(choice.label)).keep_for(Audience.GM)
            move = scene.system.action(choice.action)
            assert isinstance(move, Move)
            move.perform(scene, actor)
            return
        self.resolve(scene, self.attempt(scene, actor))
        if scene.state.threat is None:
            state.end_turn(scene, actor)


class Attack(Roll):
    target: aiming.Target = None

    def attempt(self, scene: EnferiaScene, actor: EnferiaSeat) -> Attempt:
        target = aiming.choose_target(scene, actor, self.target)
        return declare_attack(scene.fight, actor, target, self.stat, self.boost)


class Exhaust(Attack):
    kind = "exhaust"

    def resolve(self, scene: EnferiaScene, attempt: Attempt) -> None:
        attempt.report(scene, self.kind, "💨 {seat} attacks {target} to Exhaust.")
        if margin := attempt.roll(scene):
            had = attempt.target.sheet.energy_pool
            lost = min(margin, had.current)
            lines = "✅ {seat} loses {amount}", "✅ A hit on {seat}'s Energy."
            change_energy(scene, attempt.target, -lost, *lines, kind="drained")
            scene.report_shortfall(attempt.target, had, margin)
        else:
            attempt.report(scene, "missed", "❌ A miss.")


class Grapple(Attack):
    kind = "grapple"

    def check(self, scene: EnferiaScene, actor: EnferiaSeat) -> None:
        # Even a sure miss keeps a hold, so that roll is worth making.
        if not scene.state.hold_between(actor, self.attempt(scene, actor).target):
            super().check(scene, actor)

    def resolve(self, scene: EnferiaScene, attempt: Attempt) -> None:
        _grapple(scene, attempt, "🪢 {seat} attacks {target} to Grapple.")


def _grapple(scene: EnferiaScene, attempt: Attempt, opening: str) -> None:
    actor, target = attempt.actor, attempt.target
    attempt.report(scene, Grapple.kind, opening)
    margin, hold = attempt.roll(scene) or 0, scene.state.hold_between(actor, target)
    if hold is None:
        if not margin:
            attempt.report(scene, "missed", "❌ A miss.")
            return
        hold = state.Hold(holder=actor.id, held=target.id, penalty=margin)
        scene.state.holds.append(hold)
    hold.penalty, hold.renewed = max(hold.penalty, margin), True
    line = "✅ {seat} holds {target}" if margin else "❌ A miss, but {seat} still holds {target}"
    lines = line + ": penalty {penalty} to rolls and Defense.", line + "."
    attempt.report(scene, "held", *lines, hit=bool(margin), penalty=secret(hold.penalty, target))


class Escape(Roll):
    kind = "escape"

    counter: Annotated[bool, COUNTER] = True

    def attempt(self, scene: EnferiaScene, actor: EnferiaSeat) -> Attempt:
        if not (penalty := scene.state.penalty(actor)):
            raise Refusal(f"Nobody holds {actor}. Attack instead.")
        return declare(actor, self.stat, self.boost, Threshold("penalty", penalty))

    def resolve(self, scene: EnferiaScene, attempt: Attempt) -> None:
        fight, actor = scene.fight, attempt.actor
        line = "🪢 {seat} tries to escape from {holders}."
        scene.report(self.kind, line, seat=actor, holders=state.holders_of(fight, actor))
        if attempt.roll(scene) is None:
            scene.report("missed", "❌ {seat} is still held.", seat=actor)
            return
        tightest = max(fight.state.holds_on(actor), key=lambda hold: hold.penalty)
        fight.state.holds = [hold for hold in fight.state.holds if hold.held != actor.id]
        scene.report("escaped", "✅ {seat} breaks free.", seat=actor)
        if self.counter:
            free = declare_attack(fight, actor, fight.seat(tightest.holder), self.stat, 0)
            _grapple(scene, free, "🪢 A free Grapple against {target}.")


class GarmentAttack(Attack):
    to_split: ClassVar[bool] = False

    garment: Annotated[str | None, aiming.TO_STRIP] = None
    """None, as in a queued move or an order, takes the first garment within reach."""

    def pinned(self, fight: EnferiaFight, *, exact: bool = False) -> Self:
        """A wearer who is named inside `garment` becomes the target."""
        if self.garment and self.target is None:
            name, wearer = aiming.split_off_wearer(fight, self.garment)
            if wearer is not None:
                move = self.model_copy(update={"garment": name, "target": wearer})
                return move.pinned(fight, exact=exact)
        return super().pinned(fight, exact=exact)

    def aim(self, scene: EnferiaScene, actor: EnferiaSeat) -> tuple[EnferiaSeat, Garment]:
        fight = scene.fight
        if self.garment is None:
            target = aiming.choose_target(scene, actor, self.target)
            if not (choices := aiming.within_reach(fight, target, self.to_split)):
                raise Refusal(f"{target} has nothing in reach to {self.kind}. Try another attack.")
            return target, choices[0]
        opponents = scene.system.opponents(fight, actor)
        name, wearer = aiming.garment_and_wearer(fight, self.garment, self.target, opponents)
        target = aiming.choose_target(scene, actor, wearer)
        garment = aiming.find_garment(target, name)
        if over := aiming.blockers(fight, target, garment):
            reachable = listing(map(str, aiming.within_reach(fight, target)), "or")
            raise Refusal(
                f"“{garment}” is blocked by {target}'s {listing(map(str, over))}. "
                f"Aim at {reachable}. If the duel has a GM, they can waive this."
            )
        return target, garment

    def roll_for_garment(self, scene: EnferiaScene, attempt: Attempt) -> Garment | None:
        """The garment, if it is hit."""
        target, garment = self.aim(scene, attempt.actor)
        waiver = state.Waiver(wearer=target.id, garment=garment.name)
        scene.state.waivers = [other for other in scene.state.waivers if other != waiver]
        facts = {"seat": attempt.actor, "target": target, "garment": garment}
        line = "🎯 {seat} attacks {target} to {move}: {garment} ({figures})."
        scene.report(self.kind, line, move=self.kind.title(), figures=garment.figures(), **facts)
        if attempt.roll(scene) is None:
            scene.report("missed", "❌ A miss: {target} keeps the {garment}.", **facts)
            return None
        return garment


class Strip(GarmentAttack):
    kind = "strip"

    def attempt(self, scene: EnferiaScene, actor: EnferiaSeat) -> Attempt:
        target, garment = self.aim(scene, actor)
        attack = declare_attack(scene.fight, actor, target, self.stat, self.boost)
        return replace(attack, needs=garment.cost)

    def resolve(self, scene: EnferiaScene, attempt: Attempt) -> None:
        if garment := self.roll_for_garment(scene, attempt):
            stripping.resolve_hit(scene, attempt.actor, attempt.target, garment)


class Damage(GarmentAttack):
    kind = "damage"
    to_split = True

    garment: Annotated[str | None, aiming.TO_SPLIT] = None
    part: Annotated[int | None, PART] = None

    def attempt(self, scene: EnferiaScene, actor: EnferiaSeat) -> Attempt:
        options.require(options.DAMAGING, scene.fight)
        target, garment = self.aim(scene, actor)
        if garment.cost < aiming.LEAST_COST_TO_SPLIT:
            raise Refusal(f"“{garment}” costs 1, too little to split. Strip it instead.")
        if self.part:
            what = f"For a garment of cost {garment.cost}, `part`"
            whole_number(str(self.part), what, 1, garment.cost - 1)
        return declare_attack(scene.fight, actor, target, self.stat, self.boost)

    def resolve(self, scene: EnferiaScene, attempt: Attempt) -> None:
        garment, wearer = self.roll_for_garment(scene, attempt), attempt.target
        if garment and garment.security:
            stripping.break_security(scene, wearer, garment)
        elif garment:
            others = [*wearer.sheet.worn, *wearer.sheet.build.outfit]
            parts = split(garment, self.part or garment.cost // 2, others)
            wearer.sheet.replace(garment, parts)
            described = listing(f"{part} ({part.figures()})" for part in parts)
            line = "✅ {seat}'s {garment} is split into {parts}."
            scene.report("damaged", line, seat=wearer, garment=garment, parts=described)


def as_finisher(attack: Attempt) -> Attempt:
    return replace(attack, needs=FINISHER_MARGIN_PER_GARMENT * len(attack.target.sheet.at_stake))


class Finisher(Attack):
    kind = "finisher"

    def attempt(self, scene: EnferiaScene, actor: EnferiaSeat) -> Attempt:
        options.require(options.FINISHER, scene.fight)
        target = aiming.choose_target(scene, actor, self.target)
        # A refusal would give a hidden target's Energy away, so that attack is made and fails.
        if target.sheet.energy and not target.hidden:
            raise Refusal(
                f"A finisher needs its target at 0 Energy, and {target} has "
                f"{target.sheet.energy_pool}. Exhaust them first."
            )
        return as_finisher(super().attempt(scene, actor))

    def likelihood(self, attempt: Attempt) -> Fraction:
        return Fraction(0) if attempt.target.sheet.energy else attempt.chance()

    def resolve(self, scene: EnferiaScene, attempt: Attempt) -> None:
        target = attempt.target
        attempt.report(scene, self.kind, "💥 {seat} tries a finisher on {target}.")
        if attempt.roll(scene) and not target.sheet.energy:
            stripping.remove(scene, attempt.actor, target, target.sheet.at_stake)
            return
        attempt.report(scene, "missed", "❌ The finisher fails.")
        if target.sheet.energy:
            why = scene.report("missed", "{target} is not at 0 Energy.", target=target)
            why.keep_for(Audience.GM)


class Check(Roll):
    kind = "check"
    answers = ()
    anytime = True
    outside = Outside.ASIDE

    difficulty: Annotated[int | None, DIFFICULTY] = None

    def attempt(self, scene: EnferiaScene, actor: EnferiaSeat) -> Attempt:
        if not scene.fight.aside:
            raise Refusal("Checks are made outside a duel. For a plain roll, `/roll 1d6+Body`.")
        threshold = Threshold("difficulty", self.difficulty) if self.difficulty else None
        return declare(actor, self.stat, self.boost, threshold)

    def resolve(self, scene: EnferiaScene, attempt: Attempt) -> None:
        actor, stat = attempt.actor, attempt.stat.title()
        scene.report(self.kind, "{seat} makes a {stat} check.", seat=actor, stat=stat)
        success = attempt.roll(scene) is not None
        if self.difficulty:
            line = "✅ Success." if success else "❌ Failure."
            scene.report("checked", line, seat=actor, success=success)


class Waive(Ruling[EnferiaSheet, EnferiaState]):
    kind = "waive"

    garment: Annotated[str, Param("Which garment", suggest=aiming.suggest_blocked)]
    target: Annotated[SeatRef | None, SeatParam("Whose, if several wear one")] = None

    def aim(self, fight: EnferiaFight) -> tuple[EnferiaSeat, Garment]:
        name, wearer = aiming.garment_and_wearer(fight, self.garment, self.target, fight.seats)
        if wearer is None:
            raise Refusal("Say whose garment it is, with `target`.")
        return fight.find(wearer), aiming.find_garment(fight.find(wearer), name)

    def check(self, scene: EnferiaScene) -> None:
        wearer, garment = self.aim(scene.fight)
        if not aiming.blockers(scene.fight, wearer, garment):
            raise Refusal(f"{wearer}'s {garment} is within reach already. Nothing needs waiving.")

    def perform(self, scene: EnferiaScene) -> None:
        wearer, garment = self.aim(scene.fight)
        scene.state.waivers.append(state.Waiver(wearer=wearer.id, garment=garment.name))
        line = "⚖️ The GM lets the next attack on {seat}'s {garment} ignore layers."
        scene.report("waived", line, seat=wearer, garment=garment)
