"""Plays a lobby or a fight out by tactics, on the real rules, once for each seed."""

from collections.abc import Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from bot.dice.source import SeededDice
from bot.engine import flow
from bot.engine.actions import AnyAction, Finish
from bot.engine.closing import CloseIn
from bot.engine.driver import SilentScene
from bot.engine.fight import AnyFight, AnySeat, Phase
from bot.engine.grid import MAX_SIDE
from bot.engine.moving import reaches
from bot.engine.options import APPROVALS
from bot.engine.performing import seat_guests
from bot.engine.placing import token_of
from bot.engine.prompts import FINISH, TURN, Choice, Prompt
from bot.engine.scene import AnyScene
from bot.engine.situation import CAUTIOUS, OFF, TACTIC_ORDER, Situation
from bot.engine.system import AnySystem
from bot.engine.tactics import PressOn, choose, focus_tactic, give_focus, tactic_of
from bot.errors import Refusal

MAX_MOVES = 3000
"""A fight that is still open after these is unfinished."""
_IDLE_MOVES = 10
"""On a map, a fight is unfinished after this many a seat with no change and no foe in sight."""


class Result(NamedTuple):
    winner: str | None
    """None for a draw, or a fight that did not end."""
    fallen: tuple[int, ...]
    dead: tuple[int, ...]
    elapsed: int
    """In the game's `time_unit`."""
    waits: int
    """How many times in a row it would have waited for people."""


def simulate(system: AnySystem, state: str, seeds: Iterable[int]) -> list[Result]:
    """`state` is the fight's JSON. Each result depends on its own seed alone."""
    start = _prepared(system, system.fight_type.model_validate_json(state))
    given = (tactic_of(start, seat) for seat in start.seats)
    otherwise = next(filter(None, given), CAUTIOUS)
    tactics = {seat.id: tactic_of(start, seat) for seat in start.seats}
    for seat in start.seats:
        # The loop plays the players, so that no death waits for a person.
        seat.tactic, seat.covered = (seat.npc and tactics[seat.id]) or OFF, False
    plan = _Plan(system, start.model_dump_json(), tactics, otherwise, {}, {})
    return [_Run(plan, seed).play() for seed in seeds]


class _Plan(NamedTuple):
    """What the runs share."""

    system: AnySystem
    start: str
    tactics: dict[int, str | None]
    otherwise: str
    memo: dict[Hashable, Any]
    actions: dict[int, tuple[Choice, AnyAction]]
    """By the identity of the choice, which games cache. Holding it keeps that identity unique."""


def _prepared(system: AnySystem, fight: AnyFight) -> AnyFight:
    if not system.has_attacks:
        raise Refusal(f"{system.title} has no attacks, so tactics cannot play it.")
    if fight.phase is Phase.ENDED:
        raise Refusal("That encounter is over, so there is nothing to simulate.")
    if len({seat.side for seat in fight.seats}) < 2:
        raise Refusal("A simulation needs two sides. Seat the opponents first.")
    fight.requests, fight.newcomers, fight.departures, fight.rewind = [], [], [], None
    fight.options.pop(APPROVALS.name, None)
    fight.fatal_prompts = []
    if fight.phase is Phase.PAUSED:
        fight.phase = Phase.RUNNING
    return fight


def _has_orders(seat: AnySeat) -> bool:
    return bool(seat.queued) or any(order.when != TACTIC_ORDER.when for order in seat.orders)


class _Run:
    def __init__(self, plan: _Plan, seed: int) -> None:
        self.system, start, self.tactics, self.otherwise, self.memo, self.actions = plan
        self.fight, self.dice = self.system.fight_type.model_validate_json(start), SeededDice(seed)
        self.moves = self.waits = 0
        self.offers_seen: set[int] = set()
        self.picture: object = None
        self.changed_at = 0

    def play(self) -> Result:
        system, fight, scene = self.system, self.fight, self._scene()
        began = system.elapsed(fight) if fight.begun else 0
        if fight.begun:
            system.reroll_secrets(scene)
        else:
            fight.phase = Phase.RUNNING
            system.begin(scene)
        if not (fight.decided or fight.board) and not any(map(_has_orders, fight.seats)):
            self._hurry(scene)
        flow.reconsider(scene, {prompt.seat for prompt in fight.prompts})
        self._answer_until_decided()
        outcome, elapsed, waits = system.outcome(fight), system.elapsed(fight) - began, self.waits
        fallen = tuple(seat.id for seat in fight.seats if system.is_beaten(fight, seat))
        if outcome is not None:  # The dying may yet die.
            flow.act(self._scene(), Finish(), None)
            self._answer_until_decided()
        dead = tuple(seat.id for seat in fight.seats if system.is_dead(fight, seat))
        return Result(outcome.winner if outcome else None, fallen, dead, elapsed, waits)

    def _scene(self) -> AnyScene:
        scene = SilentScene(self.system, self.fight, self.dice, copy=False)
        scene.memo = self.memo
        return scene

    def _hurry(self, scene: AnyScene) -> None:
        """The same moves as the loop below, without building prompts that nobody would read."""
        system, fight, budget, asked = self.system, self.fight, scene.budget, set[int]()
        seats: dict[int | None, AnySeat] = {seat.id: seat for seat in fight.seats}
        piloted = {seat_id: tactic_of(fight, seat) for seat_id, seat in seats.items()}
        owed: list[Prompt] = []
        while self.moves < MAX_MOVES:
            if not owed:
                scene.events.clear()
                system.advance(scene)
                if not (owed := list(system.bare_prompts(fight))):
                    return
            for prompt in owed:
                situation = Situation(scene, seat := seats[prompt.seat], True)
                if tactic := piloted[prompt.seat] or focus_tactic(situation, prompt):
                    break
            else:
                prompt = next((each for each in owed if each.id in asked), owed[0])
                situation = Situation(scene, seat := seats[prompt.seat], True)
            playing = tactic or self.tactics[seat.id] or self.otherwise
            situation.cautious = playing == CAUTIOUS
            target = situation.take_aim() if prompt.kind == TURN else None
            if target is None and prompt.kind == TURN:
                return
            if tactic:
                budget.tactics += 1
            else:
                if prompt.id not in asked:
                    asked = self._wait_for(owed)
                asked.discard(prompt.id)
                budget.tactics = 0
                if target is not None and system.presses_on:
                    give_focus(scene, seat, target, playing)
            choice, *_ = system.tactics(situation, prompt)
            if (known := self.actions.get(id(choice))) is None:
                known = self.actions[id(choice)] = choice, system.action(choice.action)
            scene.prompt = prompt
            known[1].perform(scene, seat)  # type: ignore[call-arg]
            scene.prompt = None
            self.moves += 1
            others = target is not None and len(owed) > 1
            owed = [each for each in owed if each is not prompt] if others else []

    def _wait_for(self, owed: Sequence[Prompt]) -> set[int]:
        """All who are awaited together answer within one wait."""
        self.waits += any(not self.tactics.get(each.seat or 0) for each in owed)
        return {each.id for each in owed}

    def _answer_until_decided(self) -> None:
        fight, asked_together = self.fight, set[int]()
        while self.moves < MAX_MOVES and not (fight.decided and fight.begun):
            owed = [p for p in fight.prompts if not p.optional and p.kind != FINISH]
            if not owed or (fight.board and fight.begun and self._is_stalemate()):
                return
            if self._take_an_offer():
                continue
            prompt = next((p for p in owed if p.id in asked_together), None)
            if prompt is None:
                prompt, asked_together = owed[0], self._wait_for(owed)
            scene, seat = self._scene(), fight.seat(prompt.seat) if prompt.seat else None
            scene.by_gm = seat is None or seat.npc
            if (action := self._answer(scene, prompt)) is None:
                return
            seat_guests(scene, action)
            flow.act(scene, action, seat, prompt=prompt)
            self.moves += 1 + scene.budget.played + scene.budget.tactics

    def _is_stalemate(self) -> bool:
        system, fight = self.system, self.fight
        picture = [(token_of(seat).at, system.health(fight, seat)) for seat in fight.seats]
        if picture != self.picture:
            self.picture, self.changed_at = picture, self.moves
        if self.moves - self.changed_at < _IDLE_MOVES * len(fight.seats):
            return False
        self.changed_at = self.moves
        standing = [seat for seat in fight.seats if not system.is_out(fight, seat)]
        pairs = ((seat, foe) for seat in standing for foe in system.opponents(fight, seat))
        return not any(reaches(fight, token_of(seat).at, foe, MAX_SIDE) for seat, foe in pairs)

    def _take_an_offer(self) -> bool:
        """Players take what holds nobody up, as NPCs on a tactic do, and it costs no wait."""
        for prompt in self.fight.prompts:
            if prompt.optional and prompt.seat and prompt.id not in self.offers_seen:
                self.offers_seen.add(prompt.id)
                scene, seat = self._scene(), self.fight.seat(prompt.seat)
                scene.by_gm = seat.npc
                if action := choose(scene, prompt, self.tactics[seat.id] or self.otherwise):
                    flow.act(scene, action, seat, prompt=prompt)
                    self.moves += 1
                    return True
        return False

    def _answer(self, scene: AnyScene, prompt: Prompt) -> AnyAction | None:
        """What only a person may answer gets the recommended button."""
        system, fight = self.system, self.fight
        tactic = self.tactics.get(prompt.seat or 0) or self.otherwise
        if system.presses_on and prompt.kind == TURN and prompt.seat:
            situation = Situation(scene, fight.seat(prompt.seat), tactic == CAUTIOUS)
            if situation.target:
                return PressOn(target=situation.target.id, tactic=tactic)
        fallback = prompt.choices[0] if prompt.choices else prompt.default
        action = choose(scene, prompt, tactic)
        if isinstance(action, CloseIn):  # As its button does.
            action.persists = True
        return system.action(fallback.action) if fallback and action is None else action
