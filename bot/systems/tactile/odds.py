"""The chance of a roll before it is made."""

from typing import Annotated

from bot.dice.outcomes import percent
from bot.engine import Param, Question, SeatParam, SeatRef
from bot.errors import Refusal
from bot.systems.tactile import rolls, tokens
from bot.systems.tactile.sheet import TactileSheet
from bot.systems.tactile.state import TactileFight, TactileScene, TactileSeat, TactileState
from bot.systems.tactile.terms import HOUSE_TERMS, GivenTerms, Terms
from bot.text import plural, whole_number


class Odds(Question[TactileSheet, TactileState], GivenTerms):
    sheetless = True

    tokens: Annotated[int | None, Param("How many you would spend", suggest=("1", "2", "3"))] = None
    target: Annotated[SeatRef | None, SeatParam("An NPC, to attack on its stored terms")] = None

    def answer(self, scene: TactileScene, actor: TactileSeat) -> str:
        terms = self._terms(scene, actor)
        if not terms.possible:
            return f"A pool of {terms.why_impossible()}, even with tokens: 0%."
        if self.tokens is None:
            spends = list(range(terms.needed + 1))
        else:
            spends = sorted({0, whole_number(str(self.tokens), "`tokens`", 0, terms.dice)})
        lines = [f"🎲 {terms}", *(_line(scene.fight, terms, spent) for spent in spends)]
        if tokens.referee_spoils(scene.fight):
            lines.append(tokens.shown_pool(scene.fight))
        return "\n".join(lines)

    def _terms(self, scene: TactileScene, actor: TactileSeat) -> Terms:
        if given := self.whole_terms():
            return given
        request = scene.state.first_request(actor.id)
        if self.target is not None and self.left_out:
            target = scene.fight.find(self.target)
            if request is None or request.target != target.id:
                stored = rolls.terms_to_hit(target)
                if stored is None and rolls.takes_house_terms(scene.fight, actor, target):
                    stored = HOUSE_TERMS
                if stored is None or (target.hidden and not scene.by_gm):
                    raise Refusal(f"No terms are known for {target}. Give `dice` and `difficulty`.")
                return stored
        if request is None or not self.left_out:
            raise Refusal("Give both `dice` and `difficulty`, as in `dice:3 difficulty:hard`.")
        return request.terms


def _line(fight: TactileFight, terms: Terms, spent: int) -> str:
    chance, reach = terms.chance(spent), tokens.referee_tokens(fight) + spent
    line = f"{plural(spent, 'token') if spent else 'No token'}: **{percent(chance)}**"
    if 1 < chance.denominator < 10_000:  # A longer fraction is too hard to read.
        line += f" ({chance})"
    if tokens.referee_spoils(fight) and reach:
        line += f"; too good to spoil {percent(terms.chance(spent, reach))}"
    return line
