"""A turn's one action: Strip, Grapple, Exhaust, an escape, and the variants' attacks."""

from abc import abstractmethod

from bot.engine import Move, Outside, Ruling
from bot.errors import Refusal
from bot.systems.enferia import aiming, options
from bot.systems.enferia.garments import Garment, split
from bot.systems.enferia.rolls import Attempt, Barrier, declare, declare_attack, energy_left
from bot.systems.enferia.sheet import Duellist, Stat
from bot.systems.enferia.state import (
    Duel,
    DuelScene,
    DuelState,
    Fighter,
    Hold,
    Waiver,
    end_turn,
    holders_of,
)
from bot.systems.enferia.stripping import break_security, land_strip, remove
from bot.text import listing, whole_number

MAX_DIFFICULTY = 30
FINISHER_MARGIN_PER_GARMENT = 2
LEAST_COST_TO_SPLIT = 2


class Roll(Move[Duellist, DuelState]):
    stat: Stat | None = None
    boost: int = 0
    anyway: bool = False
    """Roll even with no chance of success."""

    def make(self, scene: DuelScene, attempt: Attempt, opening: str) -> int | None:
        if not self.anyway:
            attempt.warn_if_hopeless()
        scene.tell(self.kind, opening)
        return attempt.roll(scene)


class Attack(Roll):
    target: str | None = None

    def attempt(self, fight: Duel, actor: Fighter, target: Fighter) -> Attempt:
        return declare_attack(fight, actor, target, self.stat, self.boost)


class Exhaust(Attack):
    kind = "exhaust"

    def perform(self, scene: DuelScene, actor: Fighter) -> None:
        target = aiming.choose_target(scene, actor, self.target)
        attempt = self.attempt(scene.fight, actor, target)
        margin = self.make(scene, attempt, f"💨 {actor} attacks {target} to Exhaust.")
        if margin is None:
            scene.tell("missed", "❌ A miss.")
        else:
            drained = target.sheet.change_energy(-margin)
            scene.tell(
                "drained",
                f"✅ {target} loses {drained}: {energy_left(target)}",
                veiled=f"✅ A hit on {target}'s Energy.",
                about=[target],
            )
        end_turn(scene, actor)


class Grapple(Attack):
    kind = "grapple"

    def perform(self, scene: DuelScene, actor: Fighter) -> None:
        target = aiming.choose_target(scene, actor, self.target)
        self.seize(scene, actor, target, f"🪢 {actor} attacks {target} to Grapple.")
        end_turn(scene, actor)

    def seize(self, scene: DuelScene, actor: Fighter, target: Fighter, opening: str) -> None:
        hold = scene.state.hold_between(actor, target)
        # Even a sure miss keeps a hold, so that roll is worth making.
        move = self.model_copy(update={"anyway": True}) if hold else self
        margin = move.make(scene, self.attempt(scene.fight, actor, target), opening)
        if hold is None:
            if margin is None:
                scene.tell("missed", "❌ A miss.")
                return
            hold = Hold(holder=actor.id, held=target.id, penalty=margin)
            scene.state.holds.append(hold)
        hold.penalty, hold.renewed = max(hold.penalty, margin or 0), True
        outcome = f"✅ {actor} holds" if margin else f"❌ A miss, but {actor} still holds"
        scene.tell(
            "held",
            f"{outcome} {target}: penalty {hold.penalty} to rolls and Defense.",
            veiled=f"{outcome} {target}.",
            about=[target],
        )


class Escape(Roll):
    kind = "escape"

    counter: bool = True

    def attempt(self, fight: Duel, actor: Fighter) -> Attempt:
        return declare(actor, self.stat, self.boost, Barrier("penalty", fight.state.penalty(actor)))

    def perform(self, scene: DuelScene, actor: Fighter) -> None:
        state = scene.state
        hold = state.tightest_hold(actor)
        if hold is None:
            raise Refusal(f"Nobody holds {actor}. Use `/strip`, `/grapple` or `/exhaust`.")
        holder = scene.fight.seat(hold.holder)
        opening = f"🪢 {actor} tries to escape from {holders_of(scene.fight, actor)}."
        if self.make(scene, self.attempt(scene.fight, actor), opening) is None:
            scene.tell("missed", f"❌ {actor} is still held.")
        else:
            state.holds = [other for other in state.holds if other.held != actor.id]
            scene.tell("escaped", f"✅ {actor} breaks free.")
            if self.counter:
                free_grapple = Grapple(stat=self.stat, anyway=True)
                free_grapple.seize(scene, actor, holder, f"🪢 A free Grapple against {holder}.")
        end_turn(scene, actor)


class GarmentAttack(Attack):
    garment: str | None = None
    """None takes the easiest within reach, for moves that are left ahead."""

    @abstractmethod
    def choices(self, fight: Duel, target: Fighter) -> list[Garment]:
        """The garments that it can be aimed at, the default first."""

    @abstractmethod
    def attempt_on(self, fight: Duel, actor: Fighter, target: Fighter, at: Garment) -> Attempt: ...

    def aim(self, scene: DuelScene, actor: Fighter) -> tuple[Fighter, Garment]:
        fight = scene.fight
        if self.garment is None:
            target = aiming.choose_target(scene, actor, self.target)
            if not (choices := self.choices(fight, target)):
                raise Refusal(f"{target} has nothing in reach to {self.kind}. Try another attack.")
            return target, choices[0]
        name, wearer = aiming.part_wearer(fight, self.garment)
        opponents = scene.system.opponents(fight, actor)
        wearer = self.target or wearer or aiming.sole_wearer(opponents, name)
        target = aiming.choose_target(scene, actor, wearer)
        garment = aiming.find_garment(target, name)
        aiming.require_reach(fight, target, garment)
        return target, garment

    def lands(self, scene: DuelScene, actor: Fighter, target: Fighter, garment: Garment) -> bool:
        waiver = Waiver(wearer=target.id, garment=garment.name)
        scene.state.waivers = [other for other in scene.state.waivers if other != waiver]
        opening = (
            f"🎯 {actor} attacks {target} to {self.kind.capitalize()}: "
            f"{garment} ({garment.figures()})."
        )
        if self.make(scene, self.attempt_on(scene.fight, actor, target, garment), opening) is None:
            scene.tell("missed", f"❌ A miss: {target} keeps the {garment}.")
            return False
        return True


class Strip(GarmentAttack):
    kind = "strip"

    def choices(self, fight: Duel, target: Fighter) -> list[Garment]:
        return aiming.within_reach(fight, target)

    def attempt_on(self, fight: Duel, actor: Fighter, target: Fighter, at: Garment) -> Attempt:
        return declare_attack(fight, actor, target, self.stat, self.boost, needs=at.cost)

    def perform(self, scene: DuelScene, actor: Fighter) -> None:
        target, garment = self.aim(scene, actor)
        if self.lands(scene, actor, target, garment):
            land_strip(scene, actor, target, garment)
        if scene.state.threat is None:
            end_turn(scene, actor)


class Damage(GarmentAttack):
    kind = "damage"

    part: int | None = None
    """The cost of one of the two parts."""

    def choices(self, fight: Duel, target: Fighter) -> list[Garment]:
        dearest_first = reversed(aiming.within_reach(fight, target))
        return [garment for garment in dearest_first if garment.cost >= LEAST_COST_TO_SPLIT]

    def attempt_on(self, fight: Duel, actor: Fighter, target: Fighter, at: Garment) -> Attempt:
        return self.attempt(fight, actor, target)

    def perform(self, scene: DuelScene, actor: Fighter) -> None:
        options.require(options.DAMAGING, scene.fight.options)
        target, garment = self.aim(scene, actor)
        if garment.cost < LEAST_COST_TO_SPLIT:
            raise Refusal(f"“{garment}” costs 1, too little to split. `/strip` it instead.")
        part = garment.cost // 2 if self.part is None else self.part
        whole_number(
            str(part), f"For a garment of cost {garment.cost}, `part`", 1, garment.cost - 1
        )
        if self.lands(scene, actor, target, garment):
            _damage(scene, target, garment, part)
        end_turn(scene, actor)


def _damage(scene: DuelScene, wearer: Fighter, garment: Garment, part: int) -> None:
    if garment.security:
        break_security(scene, wearer, garment)
        return
    sheet = wearer.sheet
    parts = split(garment, part, (other.name for other in [*sheet.worn, *sheet.build.outfit]))
    sheet.replace(garment, parts)
    described = listing(f"{part} ({part.figures()})" for part in parts)
    scene.tell("damaged", f"✅ {wearer}'s {garment} is split into {described}.")


class Finisher(Attack):
    kind = "finisher"

    def attempt(self, fight: Duel, actor: Fighter, target: Fighter) -> Attempt:
        needs = FINISHER_MARGIN_PER_GARMENT * len(target.sheet.at_stake)
        return declare_attack(fight, actor, target, self.stat, self.boost, needs)

    def perform(self, scene: DuelScene, actor: Fighter) -> None:
        options.require(options.FINISHER, scene.fight.options)
        target = aiming.choose_target(scene, actor, self.target)
        # A refusal would give a hidden target's Energy away, so that attack is made and fails.
        if target.sheet.energy and not target.hidden:
            raise Refusal(
                f"A finisher needs its target at 0 Energy, and {target} has "
                f"{target.sheet.energy_pool}. `/exhaust` them first."
            )
        attempt = self.attempt(scene.fight, actor, target)
        margin = self.make(scene, attempt, f"💥 {actor} tries a finisher on {target}.")
        if margin is None or target.sheet.energy:
            scene.tell("missed", "❌ The finisher fails.")
            if target.sheet.energy:
                scene.tell_gm("missed", f"{target} is not at 0 Energy.")
        else:
            remove(scene, actor, target, target.sheet.at_stake)
        end_turn(scene, actor)


class Check(Roll):
    kind = "check"
    answers = ()
    anytime = True
    outside = Outside.ASIDE

    difficulty: int | None = None

    def attempt(self, actor: Fighter) -> Attempt:
        if self.difficulty is None:
            return declare(actor, self.stat, self.boost)
        number = whole_number(str(self.difficulty), "`difficulty`", 1, MAX_DIFFICULTY)
        return declare(actor, self.stat, self.boost, Barrier("difficulty", number))

    def perform(self, scene: DuelScene, actor: Fighter) -> None:
        if not scene.fight.aside:
            raise Refusal("Checks are made outside a duel. For a plain roll, `/roll 1d6+Body`.")
        attempt = self.attempt(actor)
        margin = self.make(scene, attempt, f"{actor} makes a {attempt.stat.label} check.")
        if self.difficulty is not None:
            scene.tell("checked", "❌ Failure." if margin is None else "✅ Success.")


class Waive(Ruling[Duellist, DuelState]):
    kind = "waive"

    garment: str
    target: str | None = None

    def perform(self, scene: DuelScene) -> None:
        fight = scene.fight
        name, named = aiming.part_wearer(fight, self.garment)
        named = self.target or named or aiming.sole_wearer(fight.seats, name)
        if named is None:
            raise Refusal("Say whose garment it is, with `target`.")
        wearer = fight.find(named)
        garment = aiming.find_garment(wearer, name)
        if aiming.is_within_reach(fight, wearer, garment):
            raise Refusal(f"{wearer}'s {garment} is within reach already. Nothing needs waiving.")
        scene.state.waivers.append(Waiver(wearer=wearer.id, garment=garment.name))
        scene.tell(
            "waived", f"⚖️ The GM lets the next attack on {wearer}'s {garment} ignore layers."
        )
