"""Chances before a move, and autocomplete. Neither depends on a hidden seat's numbers."""

from contextlib import suppress
from dataclasses import replace

from bot.dice.outcomes import percent
from bot.engine import EVERYONE, Question, Suggestion
from bot.errors import Refusal
from bot.systems.enferia import aiming, options
from bot.systems.enferia.dressing import Wear
from bot.systems.enferia.garments import CATALOGUE
from bot.systems.enferia.moves import Check, Damage, Escape, Finisher, Grapple, Strip
from bot.systems.enferia.rolls import MAX_BOOST, Attempt
from bot.systems.enferia.sheet import Duellist, Stat
from bot.systems.enferia.state import Duel, DuelScene, DuelState, Fighter
from bot.text import candidates, fold


class Odds(Question[Duellist, DuelState]):
    garment: str | None = None
    target: str | None = None
    stat: Stat | None = None
    boost: int | None = None
    """None shows every boost that the actor can afford."""
    difficulty: int | None = None

    def answer(self, scene: DuelScene, actor: Fighter) -> str:
        if self.difficulty is not None:
            check = Check(stat=self.stat, boost=self.boost or 0, difficulty=self.difficulty)
            rows = {f"Check against {self.difficulty}": check.attempt(actor)}
            return self._table(f"🎲 {actor}", rows)
        if scene.fight.aside:
            raise Refusal(f"{actor} is in no duel here. For a check's odds, give a `difficulty`.")
        fight, strip = scene.fight, Strip(stat=self.stat, boost=self.boost or 0)
        if self.garment is None:
            target = aiming.choose_target(scene, actor, self.target)
            garments = strip.choices(fight, target)
        else:
            target, garment = Strip(garment=self.garment, target=self.target).aim(scene, actor)
            garments = [garment]
        rows = {
            f"Strip {garment} ({garment.figures()})": strip.attempt_on(
                fight, actor, target, garment
            )
            for garment in garments
        }
        if self.garment is None:
            rows |= self._other_moves(fight, actor, target)
        if target.hidden and not scene.by_gm:
            unknown = f"{target}'s numbers are hidden, so attacks on them have no odds to show."
            escape = {label: attempt for label, attempt in rows.items() if attempt.target is None}
            return f"{self._table(f'🎲 {actor}', escape)}\n{unknown}" if escape else unknown
        return self._table(f"🎲 {actor} against {target}", rows)

    def _other_moves(self, fight: Duel, actor: Fighter, target: Fighter) -> dict[str, Attempt]:
        stat, boost = self.stat, self.boost or 0
        damaging = options.is_on(options.DAMAGING, fight.options)
        label = "Grapple, Exhaust or Damage" if damaging else "Grapple or Exhaust"
        rows = {label: Grapple(stat=stat, boost=boost).attempt(fight, actor, target)}
        if options.is_on(options.FINISHER, fight.options) and not target.sheet.energy:
            rows["Finisher"] = Finisher(stat=stat, boost=boost).attempt(fight, actor, target)
        if fight.state.penalty(actor):
            rows["Escape"] = Escape(stat=stat, boost=boost).attempt(fight, actor)
        return rows

    def _table(self, heading: str, rows: dict[str, Attempt]) -> str:
        first = next(iter(rows.values()))
        boosts = [first.boost] if self.boost is not None else [a.boost for a in first.boosts()]
        lines = [f"{heading}, with {first.stat.label} and boost {' · '.join(map(str, boosts))}"]
        for label, attempt in rows.items():
            chances = (percent(replace(attempt, boost=boost).chance()) for boost in boosts)
            lines.append(f"{label}: {' · '.join(chances)}")
        return "\n".join(lines)


def opponents(scene: DuelScene, actor: Fighter) -> list[Suggestion]:
    found = scene.system.opponents(scene.fight, actor)
    return [Suggestion(seat.name, "" if seat.side == seat.name else seat.side) for seat in found]


def garments_in_reach(
    attack: type[Strip | Damage],
    scene: DuelScene,
    actor: Fighter,
    target: str | None = None,
    stat: str | None = None,
    boost: object = None,
) -> list[Suggestion]:
    """The last three are the options filled in so far, which Discord has not yet checked."""
    fight = scene.fight
    if attack is Damage and not options.is_on(options.DAMAGING, fight.options):
        return []
    named = candidates(target or "", fight.seats, lambda seat: seat.name)
    wearers = [seat for seat in named if seat != actor] or scene.system.opponents(fight, actor)
    move = attack(
        stat=next((known for known in Stat if known == stat), None),
        boost=max(0, min(boost, MAX_BOOST, actor.sheet.energy)) if isinstance(boost, int) else 0,
    )
    suggestions = []
    for wearer in wearers:
        whose = f" from {wearer.name}" if len(wearers) > 1 else ""
        for garment in move.choices(fight, wearer):
            attempt = move.attempt_on(fight, actor, wearer, garment)
            chance = "" if attempt.secret and not scene.by_gm else f", {_prospect(attempt)}"
            suggestions.append(Suggestion(garment.name + whose, garment.figures() + chance))
    return suggestions


def _prospect(attempt: Attempt) -> str:
    better = next((boosted for boosted in attempt.boosts() if boosted.chance()), None)
    if attempt.chance() or better is None:
        return percent(attempt.chance())
    return f"0% ({percent(better.chance())} with boost {better.boost})"


def blocked_garments(fight: Duel) -> list[Suggestion]:
    return [
        Suggestion(f"{garment.name} from {seat.name}", garment.figures())
        for seat in fight.seats
        for garment in seat.sheet.at_stake
        if not aiming.is_within_reach(fight, seat, garment)
    ]


def catalogue() -> list[Suggestion]:
    return [Suggestion(name, f"cost {pattern.cost}") for name, pattern in CATALOGUE.items()]


def garments_to_wear(scene: DuelScene, actor: Fighter, typed: str | None) -> list[Suggestion]:
    """What can follow the list typed so far, with the Energy that it would leave."""
    sheet = actor.sheet.model_copy(deep=True)
    with suppress(Refusal):
        Wear(garment=(typed or "").rpartition(",")[0]).dress(sheet)
    taken = {fold(garment.name) for garment in sheet.build.outfit}
    return [
        Suggestion(name, f"{note}, leaves {left} Energy")
        for name, note in catalogue()
        if fold(name) not in taken and (left := sheet.max_energy - CATALOGUE[name].cost) >= 0
    ]


def garments_to_drop(scene: DuelScene, actor: Fighter) -> list[Suggestion]:
    outfit = actor.sheet.build.outfit
    each = [Suggestion(garment.name, f"frees {garment.price} Energy") for garment in outfit]
    return [*each, Suggestion(EVERYONE, "the whole outfit")] if outfit else []
