"""What a tactic makes of a fight, from what anyone at the table could see."""

from dataclasses import dataclass
from typing import Generic

from bot.engine.fight import Fight, Seat, StateT
from bot.engine.moving import is_bound, is_unseen, soonest, within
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
_DETOUR = 2
"""Squares that it goes out of its way, on a map, for a better target."""


@dataclass(slots=True)
class Situation(Generic[SheetT, StateT]):
    scene: Scene[SheetT, StateT]
    seat: Seat[SheetT]
    cautious: bool
    _target: Seat[SheetT] | None = None

    @property
    def fight(self) -> Fight[SheetT, StateT]:
        return self.scene.fight

    def health(self, other: Seat[SheetT]) -> float:
        """Another's hidden numbers count as whole."""
        known = other is self.seat or not other.hidden
        return self.scene.system.health(self.fight, other) if known else 1.0

    @property
    def target(self) -> Seat[SheetT] | None:
        """The one it is fighting already. Else whoever has fewest on them, the weakest first."""
        if self._target is None:
            self._target = self._find_target()
        return self._target

    def _find_target(self) -> Seat[SheetT] | None:
        system, fight, seat = self.scene.system, self.scene.fight, self.seat
        try:
            foe = fight.seat(aim) if (aim := seat.aim) else None
        except LookupError:  # They have left.
            foe = None
        hostile = foe and (foe.side != seat.side or foe in system.opponents(fight, seat))
        kept = foe if foe and hostile and not system.is_beaten(fight, foe) else None
        if kept and fight.board is None:
            return kept
        foes = [foe for foe in system.opponents(fight, seat) if not system.is_beaten(fight, foe)]
        if is_bound(fight, seat):
            foes = self._nearest(foes)
        if kept and any(foe is kept for foe in foes):
            return kept
        aims = [s.aim for s in fight.seats if s.side == seat.side and not system.is_out(fight, s)]

        def order(foe: Seat[SheetT]) -> tuple[int, float, bool]:
            return aims.count(foe.id), self.health(foe), foe.aim != seat.id

        return min(foes, key=order, default=None)

    def _nearest(self, foes: list[Seat[SheetT]]) -> list[Seat[SheetT]]:
        """Those beside it, if any are. Else those that it can get beside about as soon as any."""
        seen = [foe for foe in foes if not is_unseen(foe)]
        beside = [foe for foe in seen if within(self.fight, self.seat, foe, 1)]
        return beside or soonest(self.scene, self.seat, seen, _DETOUR) or foes

    def take_aim(self) -> Seat[SheetT] | None:
        """Remembers the target, so that its allies look for others."""
        if (target := self.target) is not None and target.id != self.seat.aim:
            self.seat.aim = target.id
        return target

    @property
    def hurt(self) -> Seat[SheetT] | None:
        """The one on its own side, itself and the fallen included, who most needs healing."""
        system, fight, side = self.scene.system, self.fight, self.seat.side
        allies = [s for s in fight.seats if s.side == side and not system.is_dead(fight, s)]
        worst = min(allies, key=self.health, default=self.seat)
        return worst if self.health(worst) < BADLY_HURT[self.cautious] else None
