"""The chance of a roll before it is made."""

from fractions import Fraction
from typing import ClassVar

from bot.dice.outcomes import percent
from bot.engine import Question
from bot.errors import Refusal
from bot.systems.tactile import tokens
from bot.systems.tactile.sheet import TactileSheet, within
from bot.systems.tactile.state import Character, State, TactileFight, TactileScene
from bot.systems.tactile.terms import MAX_DICE, Difficulty, Terms, terms_of
from bot.text import plural


class Odds(Question[TactileSheet, State]):
    sheetless: ClassVar[bool] = True

    dice: int | None = None
    difficulty: Difficulty | None = None
    needed: int | None = None
    tokens: int | None = None

    def answer(self, scene: TactileScene, actor: Character) -> str:
        terms = self._terms(scene, actor)
        if not terms.possible:
            return f"A pool of {terms.hopeless()}, even with tokens: 0%."
        if self.tokens is None:
            spends = list(range(terms.needed + 1))
        else:
            spends = sorted({0, within(self.tokens, "tokens", 0, min(MAX_DICE, terms.dice))})
        lines = [f"🎲 {terms}", *(_line(scene.fight, terms, spent) for spent in spends)]
        if tokens.referee_spoils(scene.fight):
            lines.append(tokens.shown_pool(scene.fight))
        return "\n".join(lines)

    def _terms(self, scene: TactileScene, actor: Character) -> Terms:
        if self.dice is not None and self.difficulty is not None:
            return terms_of(self.dice, self.difficulty, self.needed)
        request = scene.state.first_request(actor.id)
        if request is None or (self.dice, self.difficulty, self.needed) != (None, None, None):
            raise Refusal("Give both `dice` and `difficulty`, as in `dice:3 difficulty:hard`.")
        return request.terms


def _line(fight: TactileFight, terms: Terms, spent: int) -> str:
    line = f"{plural(spent, 'token') if spent else 'No token'}: {_exactly(terms.chance(spent))}"
    reach = tokens.referee_tokens(fight) + spent
    if tokens.referee_spoils(fight) and reach:
        line += f"; too good to spoil {percent(terms.chance(spent, reach))}"
    return line


def _exactly(chance: Fraction) -> str:
    readable = 1 < chance.denominator < 10_000
    return f"**{percent(chance)}**" + (f" ({chance})" if readable else "")
