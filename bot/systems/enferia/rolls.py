"""The one roll of the game: d6 + stat + boost, against Defense or a fixed number."""

from dataclasses import dataclass, replace
from fractions import Fraction

from bot.engine import secret
from bot.errors import Refusal
from bot.systems.enferia.options import ROCK_PAPER_SCISSORS, is_on
from bot.systems.enferia.sheet import EnferiaSheet, Stat
from bot.systems.enferia.state import EnferiaFight, EnferiaScene, EnferiaSeat

DIE = 6
MAX_BOOST = 3
_CHANCES = [Fraction(faces, DIE) for faces in range(DIE + 1)]
WEAK_AGAINST = {Stat.BODY: Stat.CUNNING, Stat.MAGIC: Stat.BODY, Stat.CUNNING: Stat.MAGIC}


def signed(number: int) -> str:
    return str(number).replace("-", "−")


@dataclass(frozen=True)
class Threshold:
    """The number that a roll is measured against."""

    label: str
    value: int
    working: str = ""

    def __str__(self) -> str:
        return f"{self.label} {signed(self.value)}" + (f" ({self.working})" if self.working else "")


class LiveSheet(EnferiaSheet):
    """A sheet under a duel's holds and variants. It is never stored."""

    penalty: int
    rock_paper_scissors: bool

    @property
    def defense(self) -> int:
        return self.defense_against(None).value

    @property
    def weakness(self) -> Stat | None:
        applies = self.rock_paper_scissors and len(self.best_stats) == 1 and self.energy
        return WEAK_AGAINST[self.best_stats[0]] if applies else None

    def defense_against(self, stat: Stat | None) -> Threshold:
        changes, base = {}, super().defense
        if not base:
            changes["no Energy"] = 0
        elif self.rock_paper_scissors and len(self.best_stats) == len(Stat):
            changes["even stats +1"] = 1
        elif stat is not None and stat is self.weakness:
            changes[f"weak to {stat.title()} −1"] = -1
        if self.penalty:
            changes[f"held −{self.penalty}"] = -self.penalty
        return Threshold("Defense", base + sum(changes.values()), ", ".join(changes))


def live_sheet(fight: EnferiaFight, seat: EnferiaSeat) -> LiveSheet:
    penalty, variant = fight.state.penalty(seat), is_on(ROCK_PAPER_SCISSORS, fight)
    return LiveSheet(**vars(seat.sheet), penalty=penalty, rock_paper_scissors=variant)


@dataclass(frozen=True)
class Attempt:
    """A roll that is declared and not yet made. Play, odds and warnings all go through it."""

    actor: EnferiaSeat
    target: EnferiaSeat
    """Whose numbers it is measured against: the actor's own, unless it is an attack."""
    stat: Stat
    boost: int
    threshold: Threshold | None
    penalty: int = 0
    needs: int = 0
    """The least margin that succeeds."""

    @property
    def hidden(self) -> bool:
        return self.actor.hidden or self.target.hidden

    def total(self, face: int) -> int:
        return face + self.actor.sheet.stat(self.stat) + self.boost - self.penalty

    def margin(self, face: int) -> int:
        return self.total(face) - (self.threshold.value if self.threshold else 0)

    def chance(self) -> Fraction:
        return _CHANCES[max(0, min(DIE, self.margin(DIE) - self.needs + 1))]

    def boosts(self) -> list["Attempt"]:
        """This roll with each boost that the actor can afford, from none up."""
        most = min(MAX_BOOST, self.actor.sheet.energy)
        return [replace(self, boost=boost) for boost in range(most + 1)]

    def with_enough_boost(self) -> "Attempt | None":
        """This roll with the least boost that gives it a chance, if any does."""
        return next((attempt for attempt in self.boosts() if attempt.chance()), None)

    def with_best_boost(self) -> "Attempt | None":
        """This roll with its best chance, keeping the last Energy if that leaves any chance."""
        useful = [attempt for attempt in self.boosts() if attempt.chance()]
        sparing = [attempt for attempt in useful if attempt.boost < self.actor.sheet.energy]
        return max(sparing or useful, key=Attempt.chance, default=None)

    def refuse_if_hopeless(self) -> None:
        """Against a hidden target there is no warning, which would give its Defense away."""
        if self.chance() or (self.target.hidden and self.target is not self.actor):
            return
        better = self.with_enough_boost()
        advice = f"A boost of {better.boost} gives it a chance" if better else "No boost is enough"
        raise Refusal(
            f"That roll cannot succeed. Even a 6 gives {self._sum(DIE)}{self._measure(DIE)}. "
            f"{advice}. To roll regardless, turn on `anyway`."
        )

    def report(self, scene: EnferiaScene, kind: str, *wordings: str, **facts: object) -> None:
        scene.report(kind, *wordings, seat=self.actor, target=self.target, **facts)

    def roll(self, scene: EnferiaScene) -> int | None:
        """Pay the boost, roll and show the working. Gives the margin, or None on a failure."""
        actor = self.actor
        if self.boost:
            change_energy(scene, actor, -self.boost, "⚡ {seat} spends {amount} on a boost")
        face = scene.dice.roll(DIE)
        scene.report(
            "roll",
            "🎲 {working}{against}.",
            "🎲 {working}.",
            seat=actor,
            faces=secret([face], actor),
            working=secret(self._sum(face), actor),
            total=secret(self.total(face), actor),
            against=secret(self._measure(face), actor, self.target),
            margin=secret(self.margin(face), actor, self.target),
        )
        return self.margin(face) if self.margin(face) >= self.needs else None

    def _sum(self, face: int) -> str:
        terms = f"d6 ({face}) + {self.stat.title()} {self.actor.sheet.stat(self.stat)}"
        terms += f" + boost {self.boost}" if self.boost else ""
        terms += f" − held {self.penalty}" if self.penalty else ""
        return f"{terms} = **{signed(self.total(face))}**"

    def _measure(self, face: int) -> str:
        against = f" against {self.threshold}" if self.threshold else ""
        margin = f": margin **{signed(self.margin(face))}**, needs {self.needs}"
        return against + (margin if self.needs else "")


def declare(actor: EnferiaSeat, stat: Stat | None, boost: int, goal: Threshold | None) -> Attempt:
    if boost and boost > actor.sheet.energy:
        raise Refusal(
            f"A boost of {boost} costs {boost} Energy, and {actor} has "
            f"{actor.sheet.energy_pool}. Lower `boost`."
        )
    return Attempt(actor, actor, stat or actor.sheet.best_stats[0], boost, goal)


def declare_attack(
    fight: EnferiaFight, actor: EnferiaSeat, target: EnferiaSeat, stat: Stat | None, boost: int
) -> Attempt:
    defender, best = live_sheet(fight, target), actor.sheet.best_stats
    weak = None if target.hidden else defender.weakness
    stat = stat or (weak if weak in best else best[0])
    attempt = declare(actor, stat, boost, defender.defense_against(stat))
    return replace(attempt, target=target, penalty=fight.state.penalty(actor), needs=1)


def change_energy(
    scene: EnferiaScene, seat: EnferiaSeat, change: int, *wordings: str, kind: str = "energy"
) -> None:
    """The first wording is followed by the Energy that is left."""
    seat.sheet.energy += change
    left = ": {energy}." if seat.sheet.energy else ": {energy}, so Defense 0."
    amount, energy = secret(abs(change), seat), secret(seat.sheet.energy_pool, seat)
    scene.report(kind, wordings[0] + left, *wordings[1:], seat=seat, amount=amount, energy=energy)
