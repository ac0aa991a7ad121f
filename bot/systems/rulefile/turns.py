"""The course of a fight under a rule file: initiative, turns, and actions that wait."""

from typing import Any, ClassVar

from bot.engine import Ask, Moment, RoundSystem
from bot.engine.durations import count_down
from bot.engine.rounds import INITIATIVE, SIDES
from bot.systems.rulefile.format.book import Book
from bot.systems.rulefile.moves import dying, offers, rolling
from bot.systems.rulefile.play import acting, conditions, harm, running, throwing, weighing
from bot.systems.rulefile.sheet.sheet import RuledSheet
from bot.systems.rulefile.sheet.stats import Held
from bot.systems.rulefile.state import RuledFight, RuledScene, RuledSeat, RuledState, Run

_SPARE_TURNS = 20


class RuledTurns(RoundSystem[RuledSheet, RuledState]):
    book: ClassVar[Book]

    def roll_initiative(self, scene: RuledScene, seat: RuledSeat) -> int:
        rule, totals = self.book.rules.initiative, scene.state.rounds.initiative
        if rule.by == "group" and seat.copy_of is not None:
            standing = (s for s in scene.fight.seats if not self.is_out(scene.fight, s))
            twins = (s.id for s in standing if s.copy_of == seat.copy_of and s is not seat)
            if (twin := next((each for each in twins if each in totals), None)) is not None:
                return totals[twin]
        return throwing.initiative(scene, rule.roll, seat, rule.by == "side")

    def round_started(self, scene: RuledScene) -> None:
        fight, rounds, rule = scene.fight, scene.state.rounds, self.book.rules.initiative
        if not (rule.each_round or rounds.number == 1):
            return
        if fight.order == SIDES and rule.by == "side":
            self._order_sides(scene)
        elif fight.order == INITIATIVE and rounds.number > 1:
            totals = rounds.initiative
            rounds.initiative = {s.id: totals[s.id] for s in fight.seats if self.is_out(fight, s)}
            for seat in fight.seats:
                if seat.id not in rounds.initiative:
                    rounds.initiative[seat.id] = self.roll_initiative(scene, seat)
            rounds.lineup = self.rank(scene, fight.seats)

    def _order_sides(self, scene: RuledScene) -> None:
        """The first who stands rolls for each side. Ties keep their order."""
        fight, totals = scene.fight, dict[str, int]()
        for seat in self.lineup(fight):
            if seat.side not in totals and not self.is_out(fight, seat):
                totals[seat.side] = self.roll_initiative(scene, seat)
        sides = sorted(
            dict.fromkeys(s.side for s in self.lineup(fight)), key=lambda s: -totals.get(s, 0)
        )
        scene.state.rounds.lineup.sort(key=lambda seat: sides.index(fight.seat(seat).side))

    def turn_started(self, scene: RuledScene, seat: RuledSeat) -> None:
        super().turn_started(scene, seat)
        sheet, state, known = seat.sheet, scene.state, self.book.rules.conditions
        state.spent.pop(seat.id, None)
        # If nobody can ever act, someone is asked all the same, so that the rounds stop.
        if state.skipped >= len(scene.fight.seats) * 2 + _SPARE_TURNS:
            state.skipped = 0
            return
        conditions.recharge(scene, seat)
        if tasks := [
            running.own_task(seat, step, self.book.label(name))
            for name in sheet.conditions()
            for step in known[name].each_turn
        ]:
            running.resume(scene, running.open_run(scene, seat, tasks, running.MAX_TURN_STEPS))
        if harm.is_dying(seat):
            if harm.could_die(seat):
                state.skipped = 0
                return
            harm.roll_last_chance(scene, seat)
        elif sheet.helpless and not sheet.down:
            scene.report("skipped", "💫 {seat} cannot act, and loses the turn.", seat=seat)
        if sheet.helpless:
            state.skipped += 1
            self.end_turn(scene, seat)
        else:
            state.skipped = 0

    def turn_ended(self, scene: RuledScene, seat: RuledSeat) -> None:
        super().turn_ended(scene, seat)
        if not self.is_out(scene.fight, seat):
            conditions.repeat_saves(scene, seat)

    def round_ended(self, scene: RuledScene) -> None:
        """Effects counted by the turns of someone who is out count down here instead."""
        super().round_ended(scene)
        fight = scene.fight
        playing = {seat.id for seat in fight.seats if not self.is_out(fight, seat)}
        for seat in fight.seats:
            for held in list(seat.sheet.condition.effects):
                duration = held.duration()
                is_idle = held.ends != "round" and (held.seat or seat.id) not in playing
                if duration and is_idle and count_down([held], seat.id, duration.ends_at, None):
                    conditions.take_off(scene, seat, held)

    def effects(self, fight: RuledFight, seat: RuledSeat) -> list[Held]:
        return seat.sheet.condition.effects

    def expire(self, scene: RuledScene, seat: RuledSeat, effects: list[Held], at: Moment) -> None:
        for held in effects:
            conditions.take_off(scene, seat, held)

    def pass_turn(self, scene: RuledScene, seat: RuledSeat) -> None:
        if scene.state.spent.get(seat.id):
            scene.report("ended turn", "{seat} ends the turn.", seat=seat)
            self.end_turn(scene, seat)
        else:
            super().pass_turn(scene, seat)

    def advance(self, scene: RuledScene) -> None:
        # A change to a sheet may have left someone with no reaction to be asked about.
        for run in scene.state.runs[:]:
            acting.continue_run(scene, run)
        running.settle_falls(scene)
        super().advance(scene)
        if (scene.budget.tactics or scene.budget.played) and not scene.silent:
            scene.budget.weighed += weighing.effort_of_buttons(scene.fight)

    def interruptions(self, fight: RuledFight) -> list[Ask]:
        return [offers.reaction_ask(fight, run) for run in fight.state.runs]

    def is_held(self, fight: RuledFight, seat: RuledSeat) -> bool:
        """Others of a side play on while someone decides on a reaction."""
        return any(seat.id in (run.actor, run.tasks[-1].target) for run in fight.state.runs)

    def waiting_on(self, fight: RuledFight) -> list[Ask]:
        if fight.aside:
            return rolling.asks(fight)
        return super().waiting_on(fight) + dying.ask_gm(fight, ended=False)

    def turn_ask(self, fight: RuledFight, seat: RuledSeat) -> Ask:
        if harm.is_dying(seat):
            ask = dying.ask_player(seat, fight.state.rounds.number)
            return ask if fight.playing_on or not self.outcome(fight) else ask.as_offer()
        ask = super().turn_ask(fight, seat)
        if fight.state.spent.get(seat.id):
            ask.text, ask.default = "the rest of your turn", offers.passing(fight, seat)
        return ask

    def after_end(self, fight: RuledFight) -> list[Ask]:
        return dying.ask_gm(fight, ended=True)

    def finish(self, scene: RuledScene) -> None:
        scene.state.runs = []
        super().finish(scene)

    def set_aside(self, fight: RuledFight, seat: RuledSeat) -> dict[str, Any]:
        runs = []
        for run in fight.state.runs:
            if own := [task for task in run.tasks if seat.id in (task.actor, task.target)]:
                ends_turn = run.ends_turn and run.actor == seat.id
                kept = run.model_copy(update={"tasks": own, "spread": [], "ends_turn": ends_turn})
                runs.append(kept.model_dump(mode="json"))
        spent = fight.state.spent.get(seat.id, {})
        return super().set_aside(fight, seat) | {"runs": runs, "spent": spent}

    def leaving(self, scene: RuledScene, seat: RuledSeat) -> None:
        super().leaving(scene, seat)
        state = scene.state
        state.spent.pop(seat.id, None)
        state.runs = [run for run in state.runs if run.actor != seat.id]
        for run in state.runs:
            run.tasks = [task for task in run.tasks if seat.id not in (task.actor, task.target)]
            run.spread = [each for each in run.spread if each != seat.id]

    def returned(self, scene: RuledScene, seat: RuledSeat, kept: dict[str, Any]) -> None:
        fight, state = scene.fight, scene.state
        if kept["spent"]:
            state.spent[seat.id] = dict(kept["spent"])
        super().returned(scene, seat, kept)
        for run in map(Run.model_validate, kept["runs"]):
            run.tasks = [
                t for t in run.tasks if all(map(fight.has_seat, {t.actor, t.target or t.actor}))
            ]
            if run.tasks and fight.has_seat(run.actor):
                run.id, state.next_id = state.next_id, state.next_id + 1
                state.runs.append(run)

    def release(self, sheet: RuledSheet) -> None:
        effects = sheet.condition.effects
        effects[:] = [held for held in effects if not (held.ends or held.save)]
        sheet.fit_condition()

    def is_out(self, fight: RuledFight, seat: RuledSeat) -> bool:
        return seat.sheet.down and not harm.is_dying(seat)

    def is_beaten(self, fight: RuledFight, seat: RuledSeat) -> bool:
        return seat.sheet.down

    def is_dead(self, fight: RuledFight, seat: RuledSeat) -> bool:
        return seat.sheet.down if seat.npc else seat.sheet.condition.fate == "dead"
