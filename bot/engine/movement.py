"""A game's rules for a map. The defaults let everyone move freely."""

from collections.abc import Iterable
from typing import Any, Generic

from bot.engine.actions import Move, Reach
from bot.engine.fight import Fight, Seat, StateT
from bot.engine.grid import Route
from bot.engine.moving import Goal, goals_for
from bot.engine.prompts import Choice
from bot.engine.scene import Scene
from bot.engine.sheet import SheetT
from bot.engine.walking import Walk
from bot.text import plural


class Movement(Generic[SheetT, StateT]):
    """The part of `System` that is asked only while a fight has a map."""

    def speed(self, fight: Fight[SheetT, StateT], seat: Seat[SheetT]) -> int | None:
        """The squares that it may move in a turn, besides acting. None is any number."""
        return None

    def diagonal_cost(self, fight: Fight[SheetT, StateT], seat: Seat[SheetT]) -> int:
        """1 or 2. For reach, a diagonal is always one."""
        return 1

    def flies(self, fight: Fight[SheetT, StateT], seat: Seat[SheetT]) -> bool:
        """It passes over blocked squares and opponents."""
        return False

    def spell_distance(self, squares: int) -> str:
        return plural(squares, "square")

    def check_route(self, scene: Scene[SheetT, StateT], seat: Seat[SheetT], route: Route) -> None:
        """Refuse a way that its state forbids. With no movement left, the route stays put."""

    def walk(self, fight: Fight[SheetT, StateT], seat: Seat[SheetT], goal: Goal) -> Move[Any, Any]:
        """`/move`."""
        return Walk(goal=goal)

    def walks(self, fight: Fight[SheetT, StateT], seat: Seat[SheetT]) -> Iterable[Choice]:
        """For the menu."""
        for goal in goals_for(fight, seat):
            yield self.walk(fight, seat, goal).offer(f"Move {goal.words(fight)}")

    def fall_short(self, scene: Scene[SheetT, StateT], seat: Seat[SheetT], reach: Reach) -> bool:
        """Spend a turn whose movement did not bring the target within reach.

        Returns whether that gets it nearer, now or when the turn resolves.
        """
        scene.system.pass_turn(scene, seat)
        return False
