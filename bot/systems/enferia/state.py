"""What a duel remembers besides its sheets. Everything here ends with the duel."""

from bot.engine import Fight, Model, RoundState, RoundSystem, Scene, Seat
from bot.systems.enferia.sheet import Duellist
from bot.text import listing


class Hold(Model):
    holder: int
    held: int
    penalty: int
    renewed: bool = False
    """Grappled on the turn now being played, so it outlasts that turn."""


class Threat(Model):
    """A Strip that has hit, and awaits the defender's Last-Ditch answer."""

    attacker: int
    defender: int
    garment: str


class Waiver(Model):
    """The GM lets the next attack on this garment ignore the layers over it."""

    wearer: int
    garment: str


class DuelState(RoundState):
    holds: list[Hold] = []
    threat: Threat | None = None
    waivers: list[Waiver] = []

    def tightest_hold(self, seat: "Fighter") -> Hold | None:
        holds = [hold for hold in self.holds if hold.held == seat.id]
        return max(holds, key=lambda hold: hold.penalty, default=None)

    def penalty(self, seat: "Fighter") -> int:
        hold = self.tightest_hold(seat)
        return hold.penalty if hold else 0

    def hold_between(self, holder: "Fighter", held: "Fighter") -> Hold | None:
        return next((h for h in self.holds if (h.holder, h.held) == (holder.id, held.id)), None)


Fighter = Seat[Duellist]
Duel = Fight[Duellist, DuelState]
DuelScene = Scene[Duellist, DuelState]


def holders_of(fight: Duel, seat: Fighter) -> str:
    holds = [hold for hold in fight.state.holds if hold.held == seat.id]
    return listing(str(fight.seat(hold.holder)) for hold in holds)


def end_turn(scene: DuelScene, seat: Fighter) -> None:
    assert isinstance(scene.system, RoundSystem)
    scene.system.end_turn(scene, seat)


def end_holds(scene: DuelScene, ended: list[Hold]) -> None:
    for hold in ended:
        scene.state.holds.remove(hold)
        holder, held = scene.fight.seat(hold.holder), scene.fight.seat(hold.held)
        scene.tell("hold ended", f"🔓 {holder}'s hold on {held} ends.")


def withdraw(scene: DuelScene, seat: Fighter) -> None:
    """Forget a seat that is defeated or leaving."""
    state = scene.state
    end_holds(scene, [hold for hold in state.holds if hold.holder == seat.id])
    state.holds = [hold for hold in state.holds if hold.held != seat.id]
    state.waivers = [waiver for waiver in state.waivers if waiver.wearer != seat.id]
