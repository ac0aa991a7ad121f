"""Chances before a move. They never depend on a hidden seat's numbers."""

from dataclasses import replace
from typing import Annotated

from bot.dice.outcomes import percent
from bot.engine import Question
from bot.errors import Refusal
from bot.systems.enferia import aiming, moves
from bot.systems.enferia.options import DAMAGING, FINISHER, is_on
from bot.systems.enferia.rolls import Attempt, Threshold, declare, declare_attack
from bot.systems.enferia.sheet import EnferiaSheet, Stat
from bot.systems.enferia.state import EnferiaScene, EnferiaSeat, EnferiaState


class Odds(Question[EnferiaSheet, EnferiaState]):
    garment: Annotated[str | None, aiming.TO_STRIP] = None
    target: aiming.Target = None
    stat: Annotated[Stat | None, moves.STAT] = None
    boost: Annotated[int | None, replace(moves.BOOST, help="One boost, in place of all")] = None
    difficulty: Annotated[int | None, moves.DIFFICULTY] = None

    def answer(self, scene: EnferiaScene, actor: EnferiaSeat) -> str:
        fight, stat, boost = scene.fight, self.stat, self.boost or 0
        if self.difficulty:
            check = declare(actor, stat, boost, Threshold("difficulty", self.difficulty))
            return self._table(f"🎲 {actor}", {f"Check against {self.difficulty}": check})
        if fight.aside:
            raise Refusal(f"{actor} is in no duel here. For a check's odds, give a `difficulty`.")
        target, garment = moves.Strip(garment=self.garment, target=self.target).aim(scene, actor)
        attack = declare_attack(fight, actor, target, stat, boost)
        garments = [garment] if self.garment else aiming.within_reach(fight, target)
        rows = {f"Strip {g} ({g.figures()})": replace(attack, needs=g.cost) for g in garments}
        escape = {}
        if not self.garment:
            damage = is_on(DAMAGING, fight)
            rows["Grapple, Exhaust or Damage" if damage else "Grapple or Exhaust"] = attack
            if is_on(FINISHER, fight) and not target.sheet.energy:
                rows["Finisher"] = moves.as_finisher(attack)
            if fight.state.penalty(actor):
                escape["Escape"] = moves.Escape(stat=stat, boost=boost).attempt(scene, actor)
        if target.hidden and not scene.by_gm:
            unknown = f"{target}'s numbers are hidden, so attacks on them have no odds to show."
            return f"{self._table(f'🎲 {actor}', escape)}\n{unknown}" if escape else unknown
        return self._table(f"🎲 {actor} against {target}", rows | escape)

    def _table(self, heading: str, rows: dict[str, Attempt]) -> str:
        first = next(iter(rows.values()))
        boosts = [first.boost] if self.boost is not None else [a.boost for a in first.boosts()]
        lines = [f"{heading}, with {first.stat.title()} and boost {' · '.join(map(str, boosts))}"]
        for label, attempt in rows.items():
            chances = (percent(replace(attempt, boost=boost).chance()) for boost in boosts)
            lines.append(f"{label}: {' · '.join(chances)}")
        return "\n".join(lines)
