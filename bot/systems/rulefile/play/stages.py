"""The stages of one step: aiming, rolling, judging and applying it."""

from typing import Any

from bot.engine import moving, secret
from bot.engine.events import Audience
from bot.engine.tactics import tactic_of
from bot.systems.rulefile.format.formulas import Scope, number, reads_target
from bot.systems.rulefile.format.parts import LIMIT, key_of
from bot.systems.rulefile.format.rules import Band
from bot.systems.rulefile.format.steps import MAX_TIMES, Step, Steps
from bot.systems.rulefile.play import conditions, harm, ranges, throwing
from bot.systems.rulefile.sheet.checks import Terms
from bot.systems.rulefile.state import RuledFight, RuledScene, RuledSeat, Run, Task
from bot.text import escape

RULING = "ruling"


def _scope(own: RuledSeat, other: RuledSeat | None, facts: dict[str, int] | None = None) -> Scope:
    return Scope(own.sheet.live(), other.sheet.live() if other else None, facts)


def terms_of(
    step: Step, actor: RuledSeat, target: RuledSeat | None, modifier: str | None
) -> Terms | None:
    """For the step's attack or save, with nothing rolled."""
    roller, other = (actor, target) if step.attack else (target, actor)
    checked = actor.sheet.book.checked(step.attack or step.save or "")
    if roller is None or checked is None:
        return None
    terms, own = Terms(checked, roller.sheet, other.sheet if other else None), _scope(actor, target)
    terms.aim(step.against, actor.sheet, target.sheet if target else None)
    terms.bonus = number(step.bonus, own) if step.bonus else 0
    terms.add_conditions(target.sheet if step.attack and target and target is not actor else None)
    if step.attack:
        terms.add_typed(modifier)
    return terms


def _critical(band: Band | None) -> dict[str, int]:
    """A critical failure multiplies no damage."""
    return {"critical": int(band is not None and band.critical and band.success)}


class TaskRunner:
    """Carries out one stage of a task, and pushes the tasks that follow from it."""

    def __init__(self, scene: RuledScene, run: Run, task: Task) -> None:
        self.scene, self.run, self.task, self.step = scene, run, task, task.step
        self.fight: RuledFight = scene.fight
        self.actor = self.fight.seat(task.actor)

    @property
    def target(self) -> RuledSeat | None:
        return self.fight.seat(self.task.target) if self.task.target else None

    @property
    def subject(self) -> RuledSeat | None:
        return self.actor if self.task.on_self else self.target

    def _has_fallen(self, seat: RuledSeat | None) -> bool:
        return seat is not None and seat.id not in self.run.fallen and seat.sheet.down

    def lapses(self) -> bool:
        return self._has_fallen(self.actor) or self._has_fallen(self.subject)

    def run_stage(self) -> None:
        stage = self.task.stage
        if stage == "start":
            self._start()
        elif stage == "aim":
            self._aim()
        elif stage == "done" or self.lapses():
            if stage == "apply" and self.task.follows:  # It may be about that very fall.
                self._tell_gm()
        elif stage == "roll":
            self._roll()
        elif stage == "judge":
            self._judge()
        elif stage in ("cancelled", "avoided"):
            self._avoid(was_rolled=stage == "avoided")
        else:
            self._apply()

    def _push(self, **changes: Any) -> None:
        self.run.tasks.append(self.task.model_copy(update={"asks": None, **changes}))

    def _push_all(self, steps: Steps, **changes: Any) -> None:
        for step in reversed(steps):
            self._push(step=step, stage="start", halved=False, **changes)

    def _quiet_amount(
        self, text: str, dice_times: int = 1, is_test: bool = False
    ) -> throwing.Amount:
        target = self.target
        scope = _scope(self.actor, target, self.task.facts)
        about = [self.actor, target] if target and reads_target(text) else [self.actor]
        return throwing.quiet_amount(
            self.scene, text, scope, *about, dice_times=dice_times, is_test=is_test
        )

    def _amount(self, text: str, what: str, is_test: bool = False) -> int:
        return throwing.announce(
            self.scene, self.actor, what, self._quiet_amount(text, is_test=is_test)
        )

    def _start(self) -> None:
        task, step = self.task, self.step
        task.on_self |= step.on == "self"
        if all(self._amount(test, task.label, is_test=True) for test in step.when):
            times = self._amount(step.times, task.label) if step.times else 1
            for _ in range(min(MAX_TIMES, times)):
                self._push(stage="aim")

    def _aim(self) -> None:
        task, step, run, sheet = self.task, self.step, self.run, self.actor.sheet
        if not (task.follows or task.calm):
            run.blocked = 0
        if step.use:
            self._push_all(step.then)
            if used := sheet.used_by(step):
                self._push_all((used.step,), label=used.label)
            return
        if step.attack and not (task.follows or task.on_self or task.calm):
            conditions.end_all(self.scene, "attack")
            if run.shared is None:
                self._choose_target()
        if step.attack and task.subject != task.actor and not task.calm:
            self._push(stage="roll", asks="attacked")
        else:
            self._push(stage="roll" if step.attack or step.save else "apply")

    def _choose_target(self) -> None:
        """An attack whose target has fallen goes to the next opponent."""
        task, spread = self.task, self.run.spread
        if spread:
            spread.append(spread.pop(0))
            task.target = spread[-1]
        if self._has_fallen(self.target) and not self._has_fallen(self.actor):
            foes = self.scene.system.opponents(self.fight, self.actor)
            reach, fight = self.run.reach, self.fight
            near = (
                foe for foe in foes if not reach or moving.within(fight, self.actor, foe, reach)
            )
            standing = [foe.id for foe in near if not (foe.sheet.down or moving.is_unseen(foe))]
            task.target = min(standing, key=lambda foe: foe not in spread, default=task.target)

    def _terms(self) -> Terms | None:
        modifier = self.run.modifier if self.task.actor == self.run.actor else None
        aimed = self.target if self.step.attack else self.subject
        return terms_of(self.step, self.actor, aimed, modifier)

    def _roll(self) -> None:
        task, step, subject = self.task, self.step, self.subject
        if (terms := self._terms()) is None:
            self._push(stage="apply")
            return
        self.run.wounded = []
        roller, other = (self.actor, self.target) if step.attack else (subject, self.actor)
        assert roller is not None
        rolled = throwing.check(self.scene, terms, roller, other, task.label if step.attack else "")
        band = rolled.band
        task.facts = rolled.facts | _critical(band if step.attack else None)
        task.opposing_dice = list(rolled.opposing_dice)
        if step.save:
            self._branch(band, lands=not (band and band.success))
        elif band and band.success and not task.calm and task.subject not in (None, task.actor):
            self._push(stage="judge", asks="hit")
        else:  # With nobody to hit, the table judges, and may want the damage.
            self._branch(band, lands=band.success if band else subject is None)

    def _band_now(self) -> Band | None:
        """A reaction may have changed the number to reach."""
        task, terms = self.task, self._terms()
        assert terms is not None
        seats, was = [self.actor, *filter(None, [self.target])], task.facts.get("against", 0)
        throwing.oppose_again(self.scene, terms, task.opposing_dice, was, *seats)
        band, facts = terms.judge(task.facts)
        task.facts = facts | _critical(band)
        return band

    def _judge(self) -> None:
        if (band := self._band_now()) and band.success:
            self._branch(band, lands=True)
        else:
            self._tell_miss("💨 {seat} misses {target}.")
            self._branch(band, lands=False)

    def _avoid(self, was_rolled: bool) -> None:
        """What the roll's band does to the attacker still happens."""
        self._tell_miss("💨 {target} avoids {seat}'s attack.")
        if was_rolled and (band := self._band_now()):
            steps = self.step.bands.get(key_of(band.name), ())
            self._push_all(tuple(step for step in steps if step.on == "self"), follows=True)

    def _tell_miss(self, line: str) -> None:
        self.scene.report("missed", line, seat=self.actor, target=self.target)

    def _branch(self, band: Band | None, lands: bool) -> None:
        step = self.step
        self.task.follows = True
        self._push_all(step.bands.get(key_of(band.name), ()) if band else ())
        if lands:
            self._offer_extra()
            self._push(stage="apply")
            return
        self._push_all(step.otherwise)
        if step.half and step.damage:
            self._push(stage="apply", halved=True)

    def _offer_extra(self) -> None:
        """To the attacker, after the hit's own steps. A task asks its target, so they swap."""
        task = self.task
        if not self.step.attack or task.calm or task.subject in (None, task.actor):
            return
        if any(each.action.reaction == "hits" for each in self.actor.sheet.actions().values()):
            self._push(stage="done", asks="hits", actor=task.target, target=task.actor)

    def _tell_gm(self) -> None:
        if not self.step.ruling or self.scene.silent:
            return
        scene, actor, words = self.scene, self.actor, escape(self.step.ruling)
        last = next((each for each in reversed(scene.events) if each.kind == RULING), None)
        target = None if self.subject is actor else self.subject
        line = "⚖️ For the GM, {seat}'s {action}" + (" on {target}" if target else "")
        line += ": the same again." if last and last.data.get("words") == words else ": {words}"
        facts = {"seat": actor, "target": target, "action": escape(self.task.label)}
        event = scene.report(RULING, line, **facts, words=secret(words, actor))
        if actor.hidden:
            event.keep_for(Audience.GM)
        is_unattended = scene.by_order or actor.focus or tactic_of(self.fight, actor)
        if (is_unattended or not scene.by_gm) and None not in scene.to_ping:
            scene.to_ping.append(None)

    def _apply(self) -> None:
        scene, task, step, subject = self.scene, self.task, self.step, self.subject
        book = self.actor.sheet.book
        pool = step.pool or book.damage_pool
        if step.damage:
            task.facts = task.facts | {"dealt": self._damage(pool)}
        if task.halved:
            return
        self._push_all(step.then)
        if step.say:
            scene.report("said", "💬 {words}", seat=self.actor, words=escape(step.say))
        self._tell_gm()
        if step.table:
            throwing.table(scene, self.actor, step.table, book.rules.tables[step.table])
        if step.move and (token := self.actor.token):
            gained = ranges.in_squares(self.actor.sheet, step.move)
            token.moved -= gained
            self.run.keeps_turn |= gained > 0 and task.actor == self.run.actor
        if step.reduce:
            self.run.blocked += max(0, self._amount(step.reduce, task.label))
        if step.cancel:
            attack = next((each for each in reversed(self.run.tasks) if not each.calm), None)
            if attack is not None and attack.stage in ("roll", "judge"):
                attack.stage = "cancelled" if attack.stage == "roll" else "avoided"
        if subject is None:
            return
        if step.heal:
            harm.heal(scene, subject, max(0, self._amount(step.heal, "Healing")), pool)
        if step.stabilise and harm.is_dying(subject):
            harm.stabilise(scene, subject)
        for held in [each for each in subject.sheet.condition.effects if each.name in step.remove]:
            conditions.take_off(scene, subject, held)
        if step.effect and not self._has_fallen(subject):
            held = conditions.lasting(self.fight, step, self.actor, subject)
            if step.save_ends:
                held.save, held.against = step.save, task.facts.get("against")
                held.told = not self.actor.hidden
            conditions.put_on(scene, subject, held)

    def _damage(self, pool: str) -> int:
        task, step, run, subject = self.task, self.step, self.run, self.subject
        critical = task.facts.get("critical", 0) and not task.on_self
        times = self.actor.sheet.book.rules.damage.critical_dice if critical else 1
        is_shared = not (critical or step.attack or task.calm or reads_target(step.damage))
        if is_shared and run.shared is not None:
            if (key := f"{step.damage} {step.type}") not in run.shared:
                run.shared[key] = self._amount(step.damage, "Damage")
            total, told = run.shared[key], dict[str, object]()
        else:
            total, told = self._quiet_amount(step.damage, times)
        blow = throwing.Amount(max(0, total) // (2 if task.halved else 1), told)
        if subject is None:
            throwing.announce(self.scene, self.actor, "Damage", blow)
            kind = escape((step.type or harm.DAMAGE).replace("_", " "))
            line = "💥 {seat} deals **{rolled}** {kind}."
            self.scene.report(harm.DAMAGE, line, seat=self.actor, rolled=blow.total, kind=kind)
            return blow.total
        wounds = 0 if subject.id in run.wounded else 2 if critical else 1
        run.wounded.append(subject.id)
        ignored = harm.pierced(step, _scope(self.actor, None, task.facts))
        stopped = harm.stopped_by(self.scene, subject, pool, ignored) if blow.total else 0
        if not (task.calm or task.on_self):
            blocked = min(run.blocked, max(0, blow.total - stopped))
            run.blocked, stopped = run.blocked - blocked, stopped + blocked
        dealt = harm.hurt(self.scene, subject, blow, step.type, pool, wounds, stopped)
        if blow.total and not (task.calm or subject is self.actor):
            self._offer_answer(dealt)
        return dealt

    def _offer_answer(self, dealt: int) -> None:
        """Once for each target, when the action is otherwise over, with all that it dealt."""
        task, tasks = self.task, self.run.tasks
        offer = next((t for t in tasks if t.asks == "damaged" and t.target == task.target), None)
        if offer is None:
            fresh = {"stage": "done", "asks": "damaged", "facts": task.facts | {"dealt": 0}}
            tasks.insert(0, offer := task.model_copy(update=fresh))
        offer.facts["dealt"] = min(LIMIT, offer.facts["dealt"] + dealt)
