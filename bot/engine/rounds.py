"""Turn orders for games that take rounds: `initiative`, `sides` and `gm`."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any, ClassVar, TypeVar

from bot.engine import walking
from bot.engine.actions import GiveTurn, Pass
from bot.engine.durations import Moment, Timed, count_down
from bot.engine.fight import Fight, Seat
from bot.engine.model import Model, Versioned
from bot.engine.prompts import NEXT, TURN, Ask
from bot.engine.reporting import secret
from bot.engine.scene import Scene
from bot.engine.sheet import SheetT
from bot.engine.system import System
from bot.errors import Refusal

INITIATIVE, SIDES, GM = "initiative", "sides", "gm"


class Rounds(Model):
    """Seat ids throughout. Who has acted is recorded, so the line-up may change mid-round."""

    number: int = 0
    lineup: list[int] = []
    initiative: dict[int, int] = {}
    up: list[int] = []
    started: list[int] = []
    """Turns begun and not ended, so that one put off by the GM does not begin twice."""
    done: list[int] = []
    done_and_gone: list[int] = []
    """Unused. Stored fights hold it."""


class Place(Model):
    """Where a player stood in the order when they left."""

    round: int
    initiative: int | None
    ahead: list[int]
    started: bool
    done: bool


class RoundState(Versioned):
    rounds: Rounds = Rounds()


RoundStateT = TypeVar("RoundStateT", bound=RoundState)


class RoundSystem(System[SheetT, RoundStateT]):
    """A game fills in the hooks, and calls `end_turn` when a seat's turn is over."""

    turn_orders: ClassVar[tuple[str, ...]] = (INITIATIVE, SIDES, GM)

    @abstractmethod
    def roll_initiative(self, scene: Scene[SheetT, RoundStateT], seat: Seat[SheetT]) -> int:
        """Roll, tell the table, and return the total."""

    def rank(self, scene: Scene[SheetT, RoundStateT], seats: list[Seat[SheetT]]) -> list[int]:
        """The opening line-up under `initiative`: highest first, ties in joining order."""
        totals = scene.state.rounds.initiative
        return sorted((seat.id for seat in seats), key=lambda seat: -totals[seat])

    def round_started(self, scene: Scene[SheetT, RoundStateT]) -> None: ...

    # Effects are counted down in these three, so a game that overrides one calls `super()`.

    def round_ended(self, scene: Scene[SheetT, RoundStateT]) -> None:
        self._count_down(scene, Moment.ROUND_END, None)

    def turn_started(self, scene: Scene[SheetT, RoundStateT], seat: Seat[SheetT]) -> None:
        self._count_down(scene, Moment.TURN_START, seat.id)

    def turn_ended(self, scene: Scene[SheetT, RoundStateT], seat: Seat[SheetT]) -> None:
        self._count_down(scene, Moment.TURN_END, seat.id)

    def effects(self, fight: Fight[SheetT, RoundStateT], seat: Seat[SheetT]) -> Sequence[Timed]:
        """What is on that seat and may run out."""
        return []

    def expire(
        self, scene: Scene[SheetT, RoundStateT], seat: Seat[SheetT], effects: list[Any], at: Moment
    ) -> None:
        """Take these of the seat's effects off, and tell the table."""

    def _count_down(self, scene: Scene[SheetT, RoundStateT], at: Moment, turn: int | None) -> None:
        for seat in scene.fight.seats:
            if expired := count_down(self.effects(scene.fight, seat), seat.id, at, turn):
                self.expire(scene, seat, expired, at)

    def interruptions(self, fight: Fight[SheetT, RoundStateT]) -> list[Ask]:
        """The game's prompts other than turns. No new turn starts while one is not optional."""
        return []

    def is_held(self, fight: Fight[SheetT, RoundStateT], seat: Seat[SheetT]) -> bool:
        """Whether an open turn must wait for the interruptions. By default all do."""
        return self._interrupted(fight)

    def turn_ask(self, fight: Fight[SheetT, RoundStateT], seat: Seat[SheetT]) -> Ask:
        choices, default = self.moves(fight, seat), Pass().offer("Pass")
        key = str(fight.state.rounds.number)
        return Ask(
            kind=TURN, seat=seat.id, text="your turn", choices=choices, default=default, key=key
        )

    def end_turn(self, scene: Scene[SheetT, RoundStateT], seat: Seat[SheetT]) -> None:
        rounds = scene.state.rounds
        if seat.id in rounds.started:
            rounds.started.remove(seat.id)
            rounds.up = [other for other in rounds.up if other != seat.id]
            rounds.done.append(seat.id)
            walking.end_turn(scene, seat)
            self.turn_ended(scene, seat)

    def begin(self, scene: Scene[SheetT, RoundStateT]) -> None:
        fight, rounds = scene.fight, scene.state.rounds
        if fight.order == INITIATIVE:
            for seat in fight.seats:
                self._take_initiative(scene, seat)
            rounds.lineup = self.rank(scene, fight.seats)
        else:
            players_first = sorted(fight.seats, key=lambda seat: seat.npc)
            sides = list(dict.fromkeys(seat.side for seat in players_first))
            by_side = sorted(fight.seats, key=lambda seat: sides.index(seat.side))
            rounds.lineup = [seat.id for seat in by_side]
        self._start_round(scene)

    def advance(self, scene: Scene[SheetT, RoundStateT]) -> None:
        fight, rounds = scene.fight, scene.state.rounds
        while not self._interrupted(fight):
            fallen = [seat for seat in rounds.up if self.is_out(fight, fight.seat(seat))]
            if fallen:
                self.end_turn(scene, fight.seat(fallen[0]))
            elif rounds.up or all(self.is_out(fight, seat) for seat in fight.seats):
                return
            elif not (due := self._due(fight)):
                self.round_ended(scene)
                self._start_round(scene)
            elif fight.order == GM:
                return
            else:
                side = [seat for seat in due if seat.side == due[0].side]
                self._start_turns(scene, side if fight.order == SIDES else due[:1])
                passed = rounds.lineup[: rounds.lineup.index(due[0].id)]
                rounds.done += [seat for seat in passed if seat not in rounds.done]

    def waiting_on(self, fight: Fight[SheetT, RoundStateT]) -> list[Ask]:
        asks = self.interruptions(fight)
        up = [fight.seat(seat) for seat in fight.state.rounds.up]
        free = [seat for seat in up if not self.is_held(fight, seat)]
        asks += [self.turn_ask(fight, seat) for seat in free if not self.is_out(fight, seat)]
        if fight.order == GM and not up and not self._interrupted(fight):
            asks += self._ask_who_is_next(fight)
        return asks

    def _ask_who_is_next(self, fight: Fight[SheetT, RoundStateT]) -> list[Ask]:
        due = [GiveTurn(seats=[seat.id]).offer(seat.name) for seat in self._due(fight)]
        if not due:
            return []
        text = "say who acts next, here or with `/encounter turn`"
        return [Ask(kind=NEXT, seat=None, text=text, choices=due, default=due[0], open_ended=True)]

    def joined(self, scene: Scene[SheetT, RoundStateT], seat: Seat[SheetT]) -> None:
        fight, rounds = scene.fight, scene.state.rounds
        if fight.order == INITIATIVE:
            total = self._take_initiative(scene, seat)
            ahead = [other for other in rounds.lineup if rounds.initiative[other] >= total]
        else:
            allies = [other for other in rounds.lineup if fight.seat(other).side == seat.side]
            ahead = allies or rounds.lineup
        place = rounds.lineup.index(ahead[-1]) + 1 if ahead else 0
        self._enter_lineup(scene, seat, place, has_acted=False)

    def set_aside(self, fight: Fight[SheetT, RoundStateT], seat: Seat[SheetT]) -> dict[str, Any]:
        rounds = fight.state.rounds
        place = Place(
            round=rounds.number,
            initiative=rounds.initiative.get(seat.id),
            ahead=rounds.lineup[: rounds.lineup.index(seat.id)],
            started=seat.id in rounds.started,
            done=seat.id in rounds.done,
        )
        return {"place": place.model_dump()}

    def returned(
        self, scene: Scene[SheetT, RoundStateT], seat: Seat[SheetT], kept: dict[str, Any]
    ) -> None:
        rounds, was = scene.state.rounds, Place.model_validate(kept["place"])
        ahead = [other for other in rounds.lineup if other in was.ahead]
        if was.initiative is not None:
            rounds.initiative[seat.id] = was.initiative
            ahead += [other for other in rounds.lineup if rounds.initiative[other] > was.initiative]
        place = max(map(rounds.lineup.index, ahead), default=-1) + 1
        this_round = was.round == rounds.number
        if this_round and was.started:
            # The open turn is still owed, and what happens at its start has happened.
            rounds.lineup.insert(place, seat.id)
            rounds.started.append(seat.id)
        else:
            self._enter_lineup(scene, seat, place, has_acted=this_round and was.done)

    def _enter_lineup(
        self, scene: Scene[SheetT, RoundStateT], seat: Seat[SheetT], place: int, has_acted: bool
    ) -> None:
        fight, rounds = scene.fight, scene.state.rounds
        behind = rounds.lineup[place:]
        rounds.lineup.insert(place, seat.id)
        side_is_up = fight.order == SIDES and seat.side in {fight.seat(up).side for up in rounds.up}
        if has_acted or (not side_is_up and self._has_passed(fight, seat, behind)):
            rounds.done.append(seat.id)
            if not self.is_out(fight, seat):
                line = "{seat} first acts in round {round}."
                scene.report("late", line, seat=seat, round=rounds.number + 1)
        elif side_is_up and not self.is_out(fight, seat):
            self._start_turns(scene, [seat])

    def reorder(self, scene: Scene[SheetT, RoundStateT], seat: Seat[SheetT]) -> None:
        """Only the line-up changes: whoever is up stays up, and whoever has acted has acted."""
        rounds = scene.state.rounds
        if scene.fight.order != INITIATIVE or seat.initiative is None:
            return super().reorder(scene, seat)
        rounds.initiative[seat.id] = total = seat.initiative
        rounds.lineup.remove(seat.id)
        ahead = [other for other in rounds.lineup if rounds.initiative[other] >= total]
        rounds.lineup.insert(rounds.lineup.index(ahead[-1]) + 1 if ahead else 0, seat.id)

    def leaving(self, scene: Scene[SheetT, RoundStateT], seat: Seat[SheetT]) -> None:
        rounds = scene.state.rounds
        for ids in (rounds.lineup, rounds.up, rounds.started, rounds.done):
            ids[:] = [other for other in ids if other != seat.id]
        rounds.initiative.pop(seat.id, None)

    def pass_turn(self, scene: Scene[SheetT, RoundStateT], seat: Seat[SheetT]) -> None:
        scene.report("passed", "{seat} passes.", seat=seat)
        self.end_turn(scene, seat)

    def give_turn(self, scene: Scene[SheetT, RoundStateT], seats: list[Seat[SheetT]]) -> None:
        """Whoever was up keeps their turn, and takes it afterwards."""
        fight, rounds = scene.fight, scene.state.rounds
        if self._interrupted(fight):
            raise Refusal(f"Something must be answered first. {fight.waiting_sentence()}")
        for seat in seats:
            if self.is_out(fight, seat):
                raise Refusal(f"{seat} is out of the fight and cannot take a turn.")
        scene.report("turn", "👉 The GM gives the turn to {seats}.", seats=seats)
        rounds.up = []
        rounds.done = [done for done in rounds.done if all(seat.id != done for seat in seats)]
        self._start_turns(scene, seats)

    def headline(self, fight: Fight[SheetT, RoundStateT]) -> str:
        return f"Round {fight.state.rounds.number}"

    def elapsed(self, fight: Fight[SheetT, RoundStateT]) -> int:
        """The round that opens after the deciding blow is not played."""
        rounds = fight.state.rounds
        unplayed = fight.decided and all(self.is_out(fight, fight.seat(s)) for s in rounds.done)
        return rounds.number - 1 if unplayed else rounds.number

    def lineup(self, fight: Fight[SheetT, RoundStateT]) -> list[Seat[SheetT]]:
        return [fight.seat(seat) for seat in fight.state.rounds.lineup]

    def _interrupted(self, fight: Fight[SheetT, RoundStateT]) -> bool:
        return any(not ask.optional for ask in self.interruptions(fight))

    def _due(self, fight: Fight[SheetT, RoundStateT]) -> list[Seat[SheetT]]:
        rounds = fight.state.rounds
        waiting = [fight.seat(seat) for seat in rounds.lineup if seat not in rounds.done]
        return [seat for seat in waiting if not self.is_out(fight, seat)]

    def _has_passed(
        self, fight: Fight[SheetT, RoundStateT], seat: Seat[SheetT], behind: list[int]
    ) -> bool:
        """The GM may have handed out a later turn early, while someone ahead is still due."""
        rounds = fight.state.rounds
        first_due = [due.id for due in self._due(fight)][:1] == [seat.id]
        reached = any(other in rounds.up + rounds.done for other in behind)
        return fight.order != GM and first_due and reached

    def _take_initiative(self, scene: Scene[SheetT, RoundStateT], seat: Seat[SheetT]) -> int:
        if seat.initiative is None:
            total = self.roll_initiative(scene, seat)
        else:
            total = seat.initiative
            line = "{seat} takes initiative **{total}**."
            scene.report("initiative", line, seat=seat, total=secret(total, seat))
        scene.state.rounds.initiative[seat.id] = total
        return total

    def _start_round(self, scene: Scene[SheetT, RoundStateT]) -> None:
        rounds = scene.state.rounds
        rounds.number += 1
        rounds.done, rounds.started = [], []
        scene.report("round", "🔔 **Round {round}**", round=rounds.number)
        self.round_started(scene)

    def _start_turns(self, scene: Scene[SheetT, RoundStateT], seats: list[Seat[SheetT]]) -> None:
        rounds = scene.state.rounds
        for seat in seats:
            rounds.up.append(seat.id)
            if seat.id not in rounds.started:
                rounds.started.append(seat.id)
                walking.begin_turn(seat)
                self.turn_started(scene, seat)
