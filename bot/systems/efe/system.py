"""Who is awaited in an EFE fight, and what its tracker shows."""

from collections.abc import Iterator

from bot.dice.source import SeededDice
from bot.engine import TURN, Ask, Choice, Move, Prompt, Scene, Standing
from bot.engine.rounds import SIDES
from bot.engine.system import MAX_BUTTON_TARGETS
from bot.engine.tactics import tactic_of
from bot.systems.efe import tactics
from bot.systems.efe.archetypes import ARCHETYPES
from bot.systems.efe.commands import COMMANDS
from bot.systems.efe.help import HELP, HINTS
from bot.systems.efe.moves import (
    approvals,
    asked,
    choices,
    effect_dice,
    follow_ups,
    intentions,
    stages,
    walking,
)
from bot.systems.efe.options import JUDGE_MODIFIER, OPTIONS, setting
from bot.systems.efe.rules import movement, reach, turns
from bot.systems.efe.rules.live import live_sheet
from bot.systems.efe.sheet.character import Build, Condition
from bot.systems.efe.sheet.edits import Rest
from bot.systems.efe.sheet.sheet import EfeSheet
from bot.systems.efe.sheet.tables import Resource
from bot.systems.efe.state import EfeFight, EfeScene, EfeSeat, EfeState


class Efe(turns.EfeRounds):
    name = "efe"
    title = "EFE"
    summary = "EFE: opposed d20s before a Judge"
    create_command = "/efe create"
    help = HELP
    options = OPTIONS
    commands = COMMANDS
    archetypes = ARCHETYPES
    harm_events = ("hp",)
    working_events = (
        *("roll", "effect", "paid", "used", "refund"),
        *("response", "no response", "conceded", "stands", "done"),
    )
    phrases = intentions.PHRASES
    phrase_help = intentions.PHRASE_HELP
    order_kinds = choices.ORDER_KINDS
    check_dice = "1d20"
    check_examples = asked.EXAMPLES
    sheet_type = EfeSheet
    state_type = EfeState
    live_sheet = staticmethod(live_sheet)
    advance_aside = staticmethod(stages.proceed)
    own_check = staticmethod(asked.own_check)
    open_rolls = staticmethod(asked.open_rolls)
    close_rolls = staticmethod(asked.close_rolls)
    moves_against = staticmethod(choices.turn_buttons)
    tactics = staticmethod(tactics.answers)
    reroll_secrets = staticmethod(turns.reroll_secrets)
    walk = staticmethod(walking.walk)
    fall_short = staticmethod(walking.fall_short)

    def moves(self, fight: EfeFight, seat: EfeSeat) -> list[Choice]:
        if fight.board is None:
            return super().moves(fight, seat)
        foes = reach.nearest_first(fight, seat, self.opponents(fight, seat))
        offers = self.moves_against(fight, seat, foes[:MAX_BUTTON_TARGETS])
        if movement.urge_of(fight, seat) is None:
            return offers
        scene = Scene(self, fight, SeededDice(0), copy=False)
        return [one for one in offers if walking.may_approach(scene, seat, one)]

    def all_moves(self, fight: EfeFight, seat: EfeSeat) -> Iterator[Choice]:
        return choices.every_move(fight, seat, self.opponents(fight, seat))

    def blank_sheet(self) -> EfeSheet:
        """With nothing to pay for a reroll, so that a tie asks them nothing."""
        return EfeSheet(build=Build(), condition=Condition(hp=1, shield=0, skp=0, sp=0))

    def entering(self, scene: EfeScene, seat: EfeSeat) -> None:
        super().entering(scene, seat)
        approvals.suspend_immunities(scene, seat)

    def advance(self, scene: EfeScene) -> None:
        for seat in scene.fight.seats:
            turns.roll_influence(scene, seat)
        while True:
            stages.proceed(scene)
            if follow_ups.play_declared(scene):
                continue
            for seat in _out_of_intentions(scene.fight):
                self.end_turn(scene, seat)
            # An open action holds up the turns, and its prompts are costly to build again.
            if not any(contest.is_action for contest in scene.state.contests):
                super().advance(scene)
            if not _out_of_intentions(scene.fight):
                return

    def interruptions(self, fight: EfeFight) -> list[Ask]:
        actions = [contest for contest in fight.state.contests if contest.is_action]
        asks = [ask for contest in actions for ask in stages.asks(fight, contest)]
        for seat in _doubling_late(fight):
            if not fight.state.action_of(seat):
                asks.append(self.turn_ask(fight, seat).model_copy(update={"key": "second"}))
        return asks

    def is_held(self, fight: EfeFight, seat: EfeSeat) -> bool:
        """When a side acts together, allies need not wait for each other's Responses."""
        busy = [other for other in fight.seats if fight.state.action_of(other)]
        return any(
            other.id == seat.id or fight.order != SIDES or other.side != seat.side
            for other in busy + _doubling_late(fight)
        )

    def waiting_on(self, fight: EfeFight) -> list[Ask]:
        """Follow-ups, Challenges, calls and approvals are open while the turns go on."""
        asks, others = follow_ups.asks(fight), super().waiting_on(fight)
        if not all(ask.optional for ask in asks):
            others = [ask for ask in others if not _is_a_tactics_turn(fight, ask)]
        asks += effect_dice.asks(fight) + others
        rolls = [contest for contest in fight.state.contests if not contest.is_action]
        asks += [ask for contest in rolls for ask in stages.asks(fight, contest)]
        return asks + approvals.proposal_asks(fight)

    def rest(self, days: int) -> Rest:
        return Rest()

    def standing(self, fight: EfeFight, seat: EfeSeat) -> Standing:
        sheet = live_sheet(fight, seat)
        values, notes = sheet.changed_counters(), ["down"] if sheet.down else []
        for status in sheet.condition.statuses:
            (values if status.unseen else notes).append(sheet.shown(status))
        # These come from what is written on the sheet, so a hidden seat keeps them secret.
        values += map(sheet.shown, sheet.kept_up())
        if sheet.record.owes_intention:
            notes.append("owes an Intention")
        shown = [one for one in Resource if one is not Resource.SPECIAL or sheet.condition.special]
        return Standing([pool for pool in map(sheet.pool, shown) if pool.maximum], values, notes)

    def health(self, fight: EfeFight, seat: EfeSeat) -> float:
        return seat.sheet.condition.hp / seat.sheet.build.maximum(Resource.HP)

    def hint(self, fight: EfeFight, prompt: Prompt) -> str:
        return HINTS.get(prompt.kind, "")

    def footnotes(self, fight: EfeFight) -> list[str]:
        modifier = int(setting(fight, JUDGE_MODIFIER))
        return [f"The Judge rolls at {modifier:+}."] if modifier else []

    def read_move(self, fight: EfeFight, seat: EfeSeat, text: str) -> Move[EfeSheet, EfeState]:
        return intentions.read_intention(fight, seat, text) or super().read_move(fight, seat, text)


def _is_a_tactics_turn(fight: EfeFight, ask: Ask) -> bool:
    return ask.kind == TURN and bool(ask.seat and tactic_of(fight, fight.seat(ask.seat)))


def _out_of_intentions(fight: EfeFight) -> list[EfeSeat]:
    up = map(fight.seat, fight.state.rounds.up)
    return [s for s in up if not fight.state.of(s).intentions and not fight.state.action_of(s)]


def _doubling_late(fight: EfeFight) -> list[EfeSeat]:
    """Those who took a second Intention once their turn was over."""
    between_turns = [seat for seat in fight.seats if seat.id not in fight.state.rounds.started]
    return [s for s in between_turns if fight.state.of(s).intentions and not s.sheet.down]
