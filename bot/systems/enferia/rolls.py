"""The one roll of the game: d6 + stat + boost, against Defense or a fixed number."""

from dataclasses import dataclass, replace
from fractions import Fraction

from bot.dice.outcomes import chance_of
from bot.dice.source import DiceSource
from bot.errors import Refusal
from bot.systems.enferia.options import ROCK_PAPER_SCISSORS, is_on
from bot.systems.enferia.sheet import Duellist, Stat
from bot.systems.enferia.state import Duel, DuelScene, Fighter
from bot.text import whole_number

DIE = 6
MAX_BOOST = 3
WEAK_AGAINST = {Stat.BODY: Stat.CUNNING, Stat.MAGIC: Stat.BODY, Stat.CUNNING: Stat.MAGIC}


def signed(number: int) -> str:
    return str(number).replace("-", "−")


@dataclass(frozen=True)
class Barrier:
    """The number that a roll is measured against."""

    label: str
    value: int
    working: str = ""

    def __str__(self) -> str:
        return f"{self.label} {signed(self.value)}" + (f" ({self.working})" if self.working else "")


def weakness(fight: Duel, sheet: Duellist) -> Stat | None:
    best = sheet.best_stats
    applies = is_on(ROCK_PAPER_SCISSORS, fight.options) and len(best) == 1 and sheet.energy
    return WEAK_AGAINST[best[0]] if applies else None


def defense(fight: Duel, seat: Fighter, against: Stat | None = None) -> Barrier:
    sheet = seat.sheet
    value, steps = sheet.defense, []
    if not sheet.energy:
        steps.append("no Energy")
    elif is_on(ROCK_PAPER_SCISSORS, fight.options) and len(sheet.best_stats) == len(Stat):
        value += 1
        steps.append("even stats +1")
    elif against is not None and against is weakness(fight, sheet):
        value -= 1
        steps.append(f"weak to {against.label} −1")
    if penalty := fight.state.penalty(seat):
        value -= penalty
        steps.append(f"held −{penalty}")
    return Barrier("Defense", value, ", ".join(steps))


@dataclass(frozen=True)
class Attempt:
    """A roll that is declared and not yet made. Play, odds and warnings all go through it."""

    actor: Fighter
    stat: Stat
    boost: int
    barrier: Barrier | None
    needs: int = 0
    """The least margin that succeeds."""
    penalty: int = 0
    target: Fighter | None = None

    @property
    def bonus(self) -> int:
        return self.actor.sheet.stat(self.stat) + self.boost - self.penalty

    @property
    def seats(self) -> list[Fighter]:
        return [self.actor, self.target] if self.target else [self.actor]

    @property
    def secret(self) -> bool:
        return any(seat.hidden for seat in self.seats)

    def margin(self, face: int) -> int:
        return face + self.bonus - (self.barrier.value if self.barrier else 0)

    def succeeds(self, dice: DiceSource) -> bool:
        return self.margin(dice.roll(DIE)) >= self.needs

    def chance(self) -> Fraction:
        return chance_of(self.succeeds)

    def boosts(self) -> list["Attempt"]:
        """This roll with each boost that the actor can afford, from none up."""
        most = min(MAX_BOOST, self.actor.sheet.energy)
        return [replace(self, boost=boost) for boost in range(most + 1)]

    def warn_if_hopeless(self) -> None:
        """Against a hidden target there is no warning, which would give its Defense away."""
        if self.chance() or (self.target and self.target.hidden):
            return
        enough = next((attempt.boost for attempt in self.boosts() if attempt.chance()), None)
        advice = f"`boost:{enough}` gives it a chance" if enough else "No boost is enough"
        raise Refusal(
            f"That roll cannot succeed. Even a 6 gives {self._sum(DIE)}{self._measure(DIE)}. "
            f"{advice}; `/enferia odds` compares your moves. To roll regardless, add `anyway:True`."
        )

    def roll(self, scene: DuelScene) -> int | None:
        """Pay the boost, roll and show the working. Gives the margin, or None on a failure."""
        if self.boost:
            spend(scene, self.actor, self.boost, "on a boost")
        face = scene.dice.roll(DIE)
        own = f"🎲 {self._sum(face)}"
        veiled = None if self.actor.hidden else f"{own}."
        scene.tell("roll", f"{own}{self._measure(face)}.", veiled=veiled, about=self.seats)
        return self.margin(face) if self.margin(face) >= self.needs else None

    def _sum(self, face: int) -> str:
        terms = f"d6 ({face}) + {self.stat.label} {self.actor.sheet.stat(self.stat)}"
        terms += f" + boost {self.boost}" if self.boost else ""
        terms += f" − held {self.penalty}" if self.penalty else ""
        return f"{terms} = **{signed(face + self.bonus)}**"

    def _measure(self, face: int) -> str:
        against = f" against {self.barrier}" if self.barrier else ""
        margin = f": margin **{signed(self.margin(face))}**, needs {self.needs}"
        return against + (margin if self.needs else "")


def declare(
    actor: Fighter, stat: Stat | None, boost: int, barrier: Barrier | None = None
) -> Attempt:
    whole_number(str(boost), "`boost`", 0, MAX_BOOST)
    if boost > actor.sheet.energy:
        raise Refusal(
            f"A boost of {boost} costs {boost} Energy, and {actor} has "
            f"{actor.sheet.energy_pool}. Lower `boost`."
        )
    return Attempt(actor, stat or actor.sheet.best_stats[0], boost, barrier)


def declare_attack(
    fight: Duel, actor: Fighter, target: Fighter, stat: Stat | None, boost: int, needs: int = 1
) -> Attempt:
    weak = None if target.hidden else weakness(fight, target.sheet)
    if stat is None and weak in actor.sheet.best_stats:
        stat = weak
    attempt = declare(actor, stat, boost)
    return replace(
        attempt,
        barrier=defense(fight, target, attempt.stat),
        needs=needs,
        penalty=fight.state.penalty(actor),
        target=target,
    )


def spend(scene: DuelScene, seat: Fighter, amount: int, purpose: str) -> None:
    seat.sheet.change_energy(-amount)
    scene.tell("energy", f"⚡ {seat} spends {amount} {purpose}: {energy_left(seat)}", about=[seat])


def reward(scene: DuelScene, seat: Fighter, amount: int) -> None:
    gained = seat.sheet.change_energy(amount)
    gain = f"regains {amount}" if gained == amount else f"earns {amount}, capped at the maximum"
    scene.tell("energy", f"⚡ {seat} {gain}: {energy_left(seat)}", about=[seat])


def energy_left(seat: Fighter) -> str:
    return f"{seat.sheet.energy_pool}{'' if seat.sheet.energy else ', so Defense 0'}."
