"""What a tactic makes of a fight, from what anyone at the table could see."""

from dataclasses import dataclass
from functools import cached_property
from typing import Generic

from bot.engine.fight import Fight, Seat, StateT
from bot.engine.options import Option
from bot.engine.prompts import OrderKind
from bot.engine.scene import Scene
from bot.engine.sheet import SheetT

AGGRESSIVE, CAUTIOUS, OFF = "aggressive", "cautious", "off"
TACTICS = (AGGRESSIVE, CAUTIOUS, OFF)
NPC_TACTIC = Option("npc_tactic", OFF, "NPCs play themselves so, unless given a tactic.", TACTICS)
TACTIC_ORDER = OrderKind("tactic", TACTICS, "Play by a tactic, where no other order applies")
BADLY_HURT = {False: 0.25, True: 0.5}
"""The share of health below which to heal, by whether the tactic is cautious."""


@dataclass
class Situation(Generic[SheetT, StateT]):
    scene: Scene[SheetT, StateT]
    seat: Seat[SheetT]
    cautious: bool

    @property
    def fight(self) -> Fight[SheetT, StateT]:
        return self.scene.fight

    def health(self, other: Seat[SheetT]) -> float:
        """Another's hidden numbers count as whole."""
        known = other is self.seat or not other.hidden
        return self.scene.system.health(self.fight, other) if known else 1.0

    @cached_property
    def target(self) -> Seat[SheetT] | None:
        """The one it is fighting already. Else whoever has fewest on them, the weakest first."""
        system, fight, seat = self.scene.system, self.fight, self.seat
        foes = [foe for foe in system.opponents(fight, seat) if not system.is_beaten(fight, foe)]
        for foe in foes:
            if foe.id == seat.aim:
                return foe
        allies = [s for s in fight.seats if s.side == seat.side and not system.is_out(fight, s)]
        aims = [ally.aim for ally in allies]

        def order(foe: Seat[SheetT]) -> tuple[int, float, bool]:
            return aims.count(foe.id), self.health(foe), foe.aim != seat.id

        return min(foes, key=order, default=None)

    @cached_property
    def hurt(self) -> Seat[SheetT] | None:
        """The one on its own side, itself and the fallen included, who most needs healing."""
        allies = [other for other in self.fight.seats if other.side == self.seat.side]
        worst = min(allies, key=self.health)
        return worst if self.health(worst) < BADLY_HURT[self.cautious] else None
