"""Plays a lobby or a fight out by tactics, on the real rules, once for each seed."""

from collections.abc import Iterable
from typing import NamedTuple

from bot.dice.source import DiceSource, SeededDice
from bot.engine import flow, lifecycle
from bot.engine.actions import AnyAction, Finish
from bot.engine.driver import SilentScene
from bot.engine.fight import AnyFight, Phase
from bot.engine.options import APPROVALS
from bot.engine.performing import seat_guests
from bot.engine.prompts import FINISH, TURN, Prompt
from bot.engine.scene import AnyScene
from bot.engine.situation import CAUTIOUS, Situation
from bot.engine.system import AnySystem
from bot.engine.tactics import PressOn, choose, tactic_of
from bot.errors import Refusal

MAX_MOVES = 3000
"""A fight that is still open after these is unfinished."""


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
    tactic, data = next(filter(None, given), CAUTIOUS), start.model_dump(mode="json")
    for seat in data["seats"]:
        if not seat["npc"]:  # The loop plays them, so that no death waits for a person.
            seat["tactic"], seat["covered"] = "off", False
    own = {seat.id: tactic_of(start, seat) for seat in start.seats}
    return [
        _Run(system, system.fight_type.model_validate(data), SeededDice(seed), own, tactic).play()
        for seed in seeds
    ]


def _prepared(system: AnySystem, fight: AnyFight) -> AnyFight:
    if not system.has_attacks:
        raise Refusal(f"{system.title} has no attacks, so tactics cannot play it.")
    if len({seat.side for seat in fight.seats}) < 2:
        raise Refusal("A simulation needs two sides. Seat the opponents first.")
    fight.requests, fight.newcomers, fight.departures, fight.rewind = [], [], [], None
    fight.options.pop(APPROVALS.name, None)
    if fight.phase is Phase.PAUSED:
        fight.phase = Phase.RUNNING
    return fight


class _Run:
    def __init__(
        self,
        system: AnySystem,
        fight: AnyFight,
        dice: DiceSource,
        tactics: dict[int, str | None],
        otherwise: str,
    ) -> None:
        self.system, self.fight, self.dice = system, fight, dice
        self.tactics, self.otherwise = tactics, otherwise
        self.moves = self.waits = 0

    def play(self) -> Result:
        system, fight, scene = self.system, self.fight, self._scene()
        began = system.elapsed(fight) if fight.begun else 0
        if fight.begun:
            system.reroll_secrets(scene)
            flow.reconsider(scene, {prompt.seat for prompt in fight.prompts})
        else:
            lifecycle.begin(scene)
        self._answer_until_decided()
        outcome, elapsed, waits = system.outcome(fight), system.elapsed(fight) - began, self.waits
        fallen = tuple(seat.id for seat in fight.seats if system.is_beaten(fight, seat))
        if outcome is not None:  # The dying may yet die.
            flow.act(self._scene(), Finish(), None)
            self._answer_until_decided()
        dead = tuple(seat.id for seat in fight.seats if system.is_dead(fight, seat))
        return Result(outcome.winner if outcome else None, fallen, dead, elapsed, waits)

    def _scene(self) -> AnyScene:
        return SilentScene(self.system, self.fight, self.dice, copy=False)

    def _answer_until_decided(self) -> None:
        fight, asked_together = self.fight, set[int]()
        while self.moves < MAX_MOVES and not (fight.decided and fight.begun):
            owed = [p for p in fight.prompts if not p.optional and p.kind != FINISH]
            if not owed:
                return
            prompt = next((p for p in owed if p.id in asked_together), None)
            if prompt is None:
                prompt, asked_together = owed[0], {each.id for each in owed}
                self.waits += any(not self.tactics.get(each.seat or 0) for each in owed)
            scene, seat = self._scene(), fight.seat(prompt.seat) if prompt.seat else None
            scene.by_gm = seat is None or seat.npc
            if (action := self._answer(scene, prompt)) is None:
                return
            seat_guests(scene, action)
            flow.act(scene, action, seat, prompt=prompt)
            self.moves += 1 + scene.budget.played + scene.budget.tactics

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
        return system.action(fallback.action) if fallback and action is None else action
