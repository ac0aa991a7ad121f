"""What a duel remembers besides its sheets. Everything here ends with the duel."""

from bot.engine import Duration, Fight, Model, Moment, RoundState, RoundSystem, Scene, Seat, Timed
from bot.systems.enferia.sheet import EnferiaSheet

EnferiaSeat = Seat[EnferiaSheet]


class Hold(Timed):
    holder: int
    held: int
    penalty: int
    renewed: bool = False
    """Grappled on the turn now being played, so it outlasts that turn."""

    @property
    def seats(self) -> tuple[int, int]:
        return self.holder, self.held

    def duration(self) -> Duration:
        return Duration(Moment.TURN_END, 2 if self.renewed else 1, seat=self.holder)

    def set_left(self, left: int) -> None:
        self.renewed = left > 1


class Threat(Model):
    """A Strip that has hit, and awaits the defender's Last-Ditch answer."""

    attacker: int
    defender: int
    garment: str
    late: bool = False
    """One of the two left and came back, so the attacker's turn is already over."""

    @property
    def seats(self) -> tuple[int, int]:
        return self.attacker, self.defender


class Waiver(Model):
    """The GM lets the next attack on this garment ignore the layers over it."""

    wearer: int
    garment: str


class EnferiaState(RoundState):
    holds: list[Hold] = []
    threat: Threat | None = None
    delayed: list[Threat] = []
    """Brought back by a returning duellist. Each waits until no other threat is open."""
    waivers: list[Waiver] = []

    def holds_on(self, seat: EnferiaSeat) -> list[Hold]:
        return [hold for hold in self.holds if hold.held == seat.id]

    def penalty(self, seat: EnferiaSeat) -> int:
        return max((hold.penalty for hold in self.holds_on(seat)), default=0)

    def hold_between(self, holder: EnferiaSeat, held: EnferiaSeat) -> Hold | None:
        return next((hold for hold in self.holds_on(held) if hold.holder == holder.id), None)


EnferiaFight = Fight[EnferiaSheet, EnferiaState]
EnferiaScene = Scene[EnferiaSheet, EnferiaState]


def holders_of(fight: EnferiaFight, seat: EnferiaSeat) -> list[EnferiaSeat]:
    return [fight.seat(hold.holder) for hold in fight.state.holds_on(seat)]


def end_turn(scene: EnferiaScene, seat: EnferiaSeat) -> None:
    assert isinstance(scene.system, RoundSystem)
    scene.system.end_turn(scene, seat)


def end_holds(scene: EnferiaScene, ended: list[Hold]) -> None:
    for hold in ended:
        scene.state.holds.remove(hold)
        holder, held = scene.fight.seat(hold.holder), scene.fight.seat(hold.held)
        scene.report("hold ended", "🔓 {seat}'s hold on {target} ends.", seat=holder, target=held)


def withdraw(scene: EnferiaScene, seat: EnferiaSeat) -> None:
    """Forget a seat that is defeated or leaving."""
    state = scene.state
    end_holds(scene, [hold for hold in state.holds if hold.holder == seat.id])
    state.holds = [hold for hold in state.holds if hold.held != seat.id]
    state.waivers = [waiver for waiver in state.waivers if waiver.wearer != seat.id]
