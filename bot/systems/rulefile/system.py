"""The one game that every rule file is played by."""

from collections.abc import Iterable, Mapping
from typing import ClassVar, Self

from bot.engine import (
    TURN,
    Choice,
    Command,
    Edit,
    OrderKind,
    OwnCheck,
    Pass,
    Prompt,
    Reach,
    Situation,
    Standing,
    Wanted,
)
from bot.engine.moving import is_unseen
from bot.engine.situation import BADLY_HURT
from bot.systems.rulefile.edits.own_actions import OwnAction
from bot.systems.rulefile.edits.resting import TakeRest
from bot.systems.rulefile.format.book import MAX
from bot.systems.rulefile.format.steps import REACTION
from bot.systems.rulefile.moves import dying, offers, rolling
from bot.systems.rulefile.moves.affecting import Affect
from bot.systems.rulefile.moves.using import Use
from bot.systems.rulefile.play import conditions, harm, ranges, weighing
from bot.systems.rulefile.play.acting import dash
from bot.systems.rulefile.sheet import describing
from bot.systems.rulefile.sheet.sheet import RuledSheet
from bot.systems.rulefile.state import RuledFight, RuledScene, RuledSeat, RuledState
from bot.systems.rulefile.turns import RuledTurns
from bot.text import candidates, escape

CHECK = Command("check", "Roll one of your game's checks or tables", rolling.CheckForm)
USE = Command("use", "Use one of your character's actions", Use, required="action")
CONDITION = Command("condition", "Put a condition on someone, or take it off", Affect)
OWN_ACTION = Command(
    "sheet action",
    "Give your character a weapon, spell or other action",
    OwnAction,
    label="Add or remove an action",
)
MOST_SHOWN = 4
_MOST_HURRIED = 150
"""A simulation uses `bare_prompts` for a fight's first so many actions."""
_HINTS = {REACTION: "A reaction interrupts the action. Yours comes back when your turn starts."}


class RuledGame(RuledTurns):
    """`loading` makes a subclass for each file."""

    text: ClassVar[str]
    digest: ClassVar[str]
    """Tells one version of a file from another."""
    latest: "RuledGame | None" = None
    """Set for a version that its server has replaced."""
    later_keys: Mapping[str, str] = {}
    """What `latest` calls this version's keys."""

    create_command = "/sheet create"
    state_type = RuledState
    working_events = ("rolled", "ended turn", "recharged")
    harm_events = (harm.DAMAGE,)

    def superseded(self, latest: "RuledGame", renamed: Mapping[str, str]) -> Self:
        """A copy, since other servers may have this same file."""
        made = type(self)()
        vars(made).update(vars(self), latest=latest, later_keys=renamed)
        return made

    def _plans(
        self, fight: RuledFight, seat: RuledSeat, foes: list[RuledSeat], heal_below: float
    ) -> list[weighing.Plan]:
        crowd = sum(not foe.sheet.down for foe in self.opponents(fight, seat))
        return weighing.plans(fight, seat, foes, crowd, heal_below)

    def moves(self, fight: RuledFight, seat: RuledSeat) -> list[Choice]:
        foes = [foe for foe in self.opponents(fight, seat) if not foe.sheet.down]
        foes.sort(key=lambda foe: (is_unseen(foe), weighing.seen_health(foe)))
        near = ranges.nearest_first(fight, seat, foes)
        if seat.hidden or weighing.is_too_slow(fight, seat):
            return offers.plain_buttons(fight, seat, near)
        # Of the nearest, the weakest go first. The engine moves those out of reach to the end.
        shown = [foe for foe in foes if any(foe is each for each in near[:MOST_SHOWN])]
        plans = weighing.plans(fight, seat, shown, len(foes), BADLY_HURT[True])
        return offers.turn_buttons(fight, seat, plans)

    def moves_against(
        self, fight: RuledFight, seat: RuledSeat, opponents: list[RuledSeat]
    ) -> list[Choice]:
        plans = self._plans(fight, seat, opponents, BADLY_HURT[True])
        return [*map(offers.choice_of, plans), offers.passing(fight, seat)]

    def read_move(self, fight: RuledFight, seat: RuledSeat, text: str) -> Use | Pass:
        return offers.read_move(fight, seat, text)

    def tactics(
        self, situation: Situation[RuledSheet, RuledState], prompt: Prompt
    ) -> Iterable[Choice]:
        if prompt.kind != TURN:
            return prompt.choices
        fight, seat, target = situation.fight, situation.seat, situation.target
        plans = self._plans(fight, seat, [target] if target else [], BADLY_HURT[situation.cautious])
        plans = [plan for plan in plans if plan.worth]
        return (*map(offers.choice_of, plans[:MOST_SHOWN]), Pass().offer("Pass"))

    def bare_prompts(self, fight: RuledFight) -> list[Prompt]:
        """Only while one seat is awaited. A long fight goes the slow way, which counts its work."""
        state = fight.state
        if len(state.rounds.up) != 1 or state.next_id > _MOST_HURRIED or self.outcome(fight):
            return []
        seat = fight.seat(state.rounds.up[0])
        if not (state.runs or seat.sheet.down):
            return [Prompt(id=0, kind=TURN, seat=seat.id, text="")]
        ask, *others = self.waiting_on(fight)
        prompt = Prompt(id=0, kind=ask.kind, seat=ask.seat, text="", choices=ask.choices)
        return [] if others else [prompt]

    def speed(self, fight: RuledFight, seat: RuledSeat) -> int | None:
        if not (speed := self.book.rules.map.speed):
            return None
        return 0 if seat.sheet.helpless else max(0, ranges.in_squares(seat.sheet, speed))

    def diagonal_cost(self, fight: RuledFight, seat: RuledSeat) -> int:
        return self.book.rules.map.diagonal

    def spell_distance(self, squares: int) -> str:
        scale = self.book.rules.map
        if not scale.unit:
            return super().spell_distance(squares)
        return escape(f"{squares * scale.square} {scale.unit}")

    def fall_short(self, scene: RuledScene, seat: RuledSeat, reach: Reach) -> bool:
        if not dash(scene, seat, reach):
            return super().fall_short(scene, seat, reach)
        self.end_turn(scene, seat)
        return True

    def health(self, fight: RuledFight, seat: RuledSeat) -> float:
        return weighing.health(seat)

    def hint(self, fight: RuledFight, prompt: Prompt) -> str:
        return _HINTS.get(prompt.kind, "")

    def standing(self, fight: RuledFight, seat: RuledSeat) -> Standing:
        sheet, live = seat.sheet, seat.sheet.live()
        book, shown = self.book, [key for key, each in self.book.declared.items() if each.show]
        sized = [key for key in shown if key in book.rules.pools and live[key + MAX]]
        pools = [sheet.pool(key) for key in (*sized, *filter(live.get, book.layers))]
        values = [describing.value(sheet, k, live) for k in shown if k not in book.rules.pools]
        del values[MOST_SHOWN:]
        if (total := fight.state.rounds.initiative.get(seat.id)) is not None:
            values.append(f"Initiative {total}")
        notes = ["down" if seat.npc else describing.fate(sheet)] if sheet.down else []
        notes += [conditions.describe(fight, seat, held) for held in sheet.condition.effects]
        return Standing(pools, values, notes)

    def own_check(self, scene: RuledScene, wanted: Wanted) -> OwnCheck | None:
        return rolling.own_check(scene, wanted)

    def open_rolls(self, fight: RuledFight) -> list[int]:
        return [each.id for each in fight.state.asked]

    def close_rolls(self, scene: RuledScene) -> None:
        scene.state.asked = []

    def rest(self, days: int) -> Edit[RuledSheet]:
        return TakeRest(days=days) if self.rest_names else super().rest(days)

    def named_rest(self, name: str) -> TakeRest | None:
        found = candidates(name.lower().removesuffix(" rest"), self.rest_names)
        return TakeRest(rest=found[0]) if len(found) == 1 else None

    def blank_sheet(self) -> RuledSheet:
        return self.sheet_type()


def order_kinds(has_last_chance: bool) -> tuple[OrderKind, ...]:
    react = OrderKind(REACTION, (offers.REACT, offers.DECLINE), "You may react to an attack")
    roll = OrderKind(dying.LAST_CHANCE, ("roll",), "You are dying, and the roll could kill")
    return (react, roll) if has_last_chance else (react,)
