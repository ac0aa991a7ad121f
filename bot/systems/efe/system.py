"""EFE on the engine's rounds."""

from bot.engine import Ask, Choice, OrderKind, Pass, Pool, RoundSystem, Standing
from bot.engine.rounds import SIDES
from bot.systems.efe import (
    after_roll,
    approvals,
    bending,
    challenges,
    contests,
    effect_dice,
    follow_ups,
    judging,
    moves,
    odd_even,
    responses,
    returning,
    state,
    ties,
    turns,
    using,
)
from bot.systems.efe.character import Build, Condition
from bot.systems.efe.dice import total, working
from bot.systems.efe.effects import UNSEEN
from bot.systems.efe.help import HELP
from bot.systems.efe.intentions import Intend, lapse_follow_ups
from bot.systems.efe.options import JUDGE_MODIFIER, OPTIONS, setting
from bot.systems.efe.sheet import EfeSheet
from bot.systems.efe.state import EfeFight, EfeScene, EfeSeat, EfeState
from bot.systems.efe.tables import Call, Rating, Threshold

ORDER_KINDS = (
    OrderKind(
        state.ATTACKED,
        (
            "Respond",
            "No response",
            responses.ANY_FEATURE,
            Threshold.COUNTER_INTENTION,
            Threshold.LIBERAL_MOBILITY,
        ),
        "An action is aimed at you",
        "SkP",
    ),
    OrderKind(
        state.ALLY_ATTACKED,
        ("Respond", Threshold.COUNTER_INTENTION),
        "An action is aimed at an ally",
        "SkP",
    ),
    OrderKind(
        state.COUNTER,
        (Threshold.COUNTER_INTENTION, "No response"),
        "A foe's Intention attacks nobody, and you have Counter Intention",
        "SkP",
    ),
    OrderKind(state.TIE, ("Pay", "Concede"), "A roll of yours is tied", "SkP"),
    OrderKind(state.CALL, tuple(Call), "You must call Odd or Even"),
    OrderKind(
        state.AFTER_ROLL,
        (*after_roll.BENDS, after_roll.LET_IT_STAND),
        "One of your Thresholds could change a roll",
        "SkP",
    ),
    OrderKind(
        state.FOLLOW_UP,
        ("Continue", Threshold.SURGE, Threshold.DOUBLE_INTENTION),
        "You may build on what you just did",
        "SkP",
    ),
    OrderKind(state.ROLL, ("Roll",), "The Judge asks you for a Challenge"),
    OrderKind(state.APPROVAL, ("Approve", "Refuse"), "A player needs your ruling", for_gm=True),
)


class Efe(RoundSystem[EfeSheet, EfeState]):
    name = "efe"
    title = "EFE"
    create_command = "/efe create"
    help = HELP
    options = OPTIONS
    order_kinds = ORDER_KINDS
    actions = (
        Intend,
        follow_ups.Continue,
        follow_ups.Surge,
        follow_ups.DoubleIntention,
        responses.Respond,
        responses.NoResponse,
        after_roll.Bend,
        after_roll.LetItStand,
        effect_dice.BendEffect,
        ties.Pay,
        ties.Concede,
        challenges.Challenge,
        challenges.AskForRoll,
        challenges.Roll,
        odd_even.OddOrEven,
        odd_even.JudgeCalls,
        odd_even.AskForCalls,
        approvals.Propose,
        approvals.Verdict,
        using.Use,
        using.ReadyConviction,
        using.Resilience,
        judging.TakeDamage,
        judging.DealDamage,
        judging.TakeStatus,
        judging.GiveStatus,
        judging.SetTerms,
    )
    sheet_type = EfeSheet
    state_type = EfeState

    def blank_sheet(self) -> EfeSheet:
        """With nothing to pay for a reroll, so that a tie asks them nothing."""
        return EfeSheet(build=Build(), condition=Condition(hp=1, shield=0, skp=0, sp=0))

    def admit(self, scene: EfeScene, seat: EfeSeat) -> None:
        returning.arrive(scene, seat)

    def release(self, sheet: EfeSheet) -> None:
        statuses = sheet.condition.statuses
        sheet.condition.statuses = [one for one in statuses if not one.ends_with_encounter]

    def roll_initiative(self, scene: EfeScene, seat: EfeSeat) -> int:
        face, modifiers = scene.dice.roll(20), seat.sheet.modifiers(Rating.SPEED)
        line = f"🎲 {seat} rolls initiative"
        full = f"{line}: {working(20, face, modifiers)}"
        scene.tell("initiative", full, veiled=f"{line} in secret.", about=[seat])
        return total(face, modifiers)

    def begin(self, scene: EfeScene) -> None:
        super().begin(scene)
        for seat in scene.fight.seats:
            turns.roll_influence(scene, seat)

    def joined(self, scene: EfeScene, seat: EfeSeat) -> None:
        super().joined(scene, seat)
        turns.roll_influence(scene, seat)

    def overridden(self, scene: EfeScene, seat: EfeSeat) -> None:
        turns.roll_influence(scene, seat)

    def forget(self, fight: EfeFight, name: str) -> None:
        fight.state.departed.pop(name, None)

    def leaving(self, scene: EfeScene, seat: EfeSeat) -> None:
        contests.drop_those_of(scene, seat, as_target=True)
        returning.depart(scene, seat)
        super().leaving(scene, seat)
        remembered = scene.state
        remembered.proposals = [one for one in remembered.proposals if one.seat != seat.id]
        for fighter in remembered.fighters.values():
            if fighter.follow_up and fighter.follow_up.deed.target == seat.id:
                fighter.follow_up.deed.target, fighter.follow_up.may_surge = None, False

    def round_started(self, scene: EfeScene) -> None:
        turns.start_round(scene)

    def round_ended(self, scene: EfeScene) -> None:
        turns.end_round(scene)

    def turn_started(self, scene: EfeScene, seat: EfeSeat) -> None:
        turns.start_turn(scene, seat)

    def turn_ended(self, scene: EfeScene, seat: EfeSeat) -> None:
        turns.end_turn(scene, seat)

    def pass_turn(self, scene: EfeScene, seat: EfeSeat) -> None:
        lapse_follow_ups(scene.fight)
        scene.state.of(seat).intentions = 0
        super().pass_turn(scene, seat)

    def advance(self, scene: EfeScene) -> None:
        fight = scene.fight
        while True:
            for seat in fight.seats:
                if seat.sheet.down:
                    contests.drop_those_of(scene, seat, as_target=False)
            contests.proceed(scene)
            if fight.aside:
                return
            if follow_ups.play_declared(scene):
                continue
            for seat in self._spent(fight):
                self.end_turn(scene, seat)
            super().advance(scene)
            if not self._spent(fight):
                return

    def _spent(self, fight: EfeFight) -> list[EfeSeat]:
        up = map(fight.seat, fight.state.rounds.up)
        return [s for s in up if not fight.state.of(s).intentions and not fight.state.action_of(s)]

    def interruptions(self, fight: EfeFight) -> list[Ask]:
        actions = [contest for contest in fight.state.contests if contest.is_action]
        asks = follow_ups.asks(fight) + effect_dice.asks(fight)
        asks += [ask for contest in actions for ask in contests.asks(fight, contest)]
        for seat in self._doubling_late(fight):
            if not fight.state.action_of(seat):
                asks.append(self.turn_ask(fight, seat).model_copy(update={"key": "second"}))
        return asks

    def _doubling_late(self, fight: EfeFight) -> list[EfeSeat]:
        """Those who took a second Intention once their turn was over."""
        started = fight.state.rounds.started
        return [
            seat
            for seat in fight.seats
            if fight.state.of(seat).intentions and seat.id not in started and not seat.sheet.down
        ]

    def is_held(self, fight: EfeFight, seat: EfeSeat) -> bool:
        """When a side acts together, allies need not wait for each other's Responses."""
        busy = [other for other in fight.seats if fight.state.action_of(other)]
        return any(
            other.id == seat.id or fight.order != SIDES or other.side != seat.side
            for other in busy + self._doubling_late(fight)
        )

    def waiting_on(self, fight: EfeFight) -> list[Ask]:
        """Challenges, calls and approvals are awaited, but the turns go on meanwhile."""
        rolls = [contest for contest in fight.state.contests if not contest.is_action]
        asks = [ask for contest in rolls for ask in contests.asks(fight, contest)]
        return super().waiting_on(fight) + asks + approvals.proposal_asks(fight)

    def is_out(self, fight: EfeFight, seat: EfeSeat) -> bool:
        return seat.sheet.down

    def standing(self, fight: EfeFight, seat: EfeSeat) -> Standing:
        sheet, fighter = seat.sheet, fight.state.of(seat)
        pools = [pool for pool in sheet.pools() if pool.maximum]
        left = max(0, sheet.responses - fighter.responses)
        values = [f"MS {sheet.movement}", str(Pool("Responses", left, sheet.responses))]
        if sheet.owns(Threshold.CONVICTION):
            values.append(str(Pool("Conviction", *bending.conviction(fight, seat))))
        if fighter.influence:
            values.append(f"Influence {', '.join(map(str, fighter.influence))}")
        statuses = sheet.condition.statuses
        on_turn = seat.id in fight.state.rounds.started
        values += [status.shown(on_turn) for status in statuses if status.name in UNSEEN]
        notes = [status.shown(on_turn) for status in statuses if status.name not in UNSEEN]
        if fighter.owes_intention:
            notes.append("owes an Intention")
        return Standing(pools, values, ["down", *notes] if sheet.down else notes)

    def footnotes(self, fight: EfeFight) -> list[str]:
        modifier = int(setting(fight, JUDGE_MODIFIER))
        return [f"The Judge rolls at {modifier:+}."] if modifier else []

    def moves(self, fight: EfeFight, seat: EfeSeat) -> list[Choice]:
        return moves.turn_buttons(fight, seat, self.opponents(fight, seat))

    def read_move(self, fight: EfeFight, seat: EfeSeat, text: str) -> Intend | Pass:
        return moves.read_move(fight, seat, text)
