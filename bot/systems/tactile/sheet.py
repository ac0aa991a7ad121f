"""A character: a description, tokens, life chits, and the notes the referee has confirmed."""

from collections.abc import Callable
from typing import Annotated, Self

from pydantic import Field

from bot.engine import Creation, EditContext, Model, Param, Pool, Section, Sheet, filled
from bot.engine.fields import NumberField, PoolField, SheetField, TextField
from bot.errors import Refusal
from bot.systems.tactile.pieces import DrawnPool, draw_chits, draw_tokens
from bot.systems.tactile.terms import MAX_DICE, Terms, read_terms
from bot.text import MAX_NOTE, clean_name, escape, fold

USUAL_TOKENS = USUAL_CHITS = 3
MAX_TOKENS = 20
MAX_CHITS = 99
MAX_SURPLUS = 9999
"""Narrative mode can pass the whole table's tokens to one player."""
MAX_POSSESSIONS, POSSESSION_LENGTH = 40, 50
MAX_ADVANCES, ADVANCE_LENGTH = 25, 100
_NPC_TERMS = "Only an NPC has `hit` and `threat`. The referee sets each roll against a player."

Possession = Annotated[str, Field(min_length=1, max_length=POSSESSION_LENGTH)]
AdvanceNote = Annotated[str, Field(min_length=1, max_length=ADVANCE_LENGTH)]
Tokens = Annotated[
    int | None, Param("Tokens for each session; 3 if left out", range=(0, MAX_TOKENS))
]
Chits = Annotated[int | None, Param("Life chits; 3 if left out", range=(1, MAX_CHITS))]


class Build(Model):
    tokens: int = Field(default=USUAL_TOKENS, ge=0, le=MAX_TOKENS)
    chits: int = Field(default=USUAL_CHITS, ge=1, le=MAX_CHITS)
    description: str = Field(default="", max_length=MAX_NOTE)
    hit: Terms | None = None
    """An NPC's: the roll that an attack on it takes."""
    threat: Terms | None = None
    """An NPC's: the roll that a defence against it takes."""


class Condition(Model):
    """Counted down from the build, so that a blank one is fresh. Below zero is a surplus."""

    tokens_spent: int = Field(default=0, ge=-MAX_SURPLUS, le=MAX_TOKENS)
    chits_lost: int = Field(default=0, ge=-MAX_SURPLUS, le=MAX_CHITS)
    possessions: list[Possession] = Field(default=[], max_length=MAX_POSSESSIONS)
    """Only what a character starts with. Play changes their goods, which no sheet holds."""
    advancement: list[AdvanceNote] = Field(default=[], max_length=MAX_ADVANCES)


class TactileSheet(Sheet[Build, Condition]):
    build: Build = Build()
    condition: Condition = Condition()

    @property
    def tokens(self) -> int:
        return self.build.tokens - self.condition.tokens_spent

    @tokens.setter
    def tokens(self, count: int) -> None:
        self.condition.tokens_spent = self.build.tokens - count

    @property
    def chits(self) -> int:
        return self.build.chits - self.condition.chits_lost

    @chits.setter
    def chits(self, count: int) -> None:
        self.condition.chits_lost = self.build.chits - count

    @property
    def max_tokens(self) -> int:
        return self.build.tokens

    @max_tokens.setter
    def max_tokens(self, count: int) -> None:
        self.build.tokens = count
        self.fit_condition()

    @property
    def max_chits(self) -> int:
        return self.build.chits

    @max_chits.setter
    def max_chits(self, count: int) -> None:
        """A new allowance neither kills nor revives."""
        was_dead, self.build.chits = self.dead, count
        self.chits = 0 if was_dead else max(1, self.chits)

    @property
    def dead(self) -> bool:
        return self.chits <= 0

    def token_pool(self) -> Pool:
        return Pool("Tokens", self.tokens, self.build.tokens)

    def chit_pool(self) -> Pool:
        return Pool("Chits", self.chits, self.max_chits)

    def drawn_tokens(self) -> DrawnPool:
        return DrawnPool(**vars(self.token_pool()), pieces=draw_tokens(self.tokens))

    def drawn_chits(self) -> DrawnPool:
        return DrawnPool(**vars(self.chit_pool()), pieces=draw_chits(self.chits, self.max_chits))

    def pool_fields(self) -> list[PoolField]:
        tokens = PoolField("Tokens", self, "tokens", 0, MAX_TOKENS, maximum=self.build.tokens)
        chits = PoolField("Chits", self, "chits", 0, MAX_CHITS, maximum=self.max_chits)
        return [tokens, chits] if self.tokens or self.build.tokens else [chits]

    def fields(self) -> list[SheetField]:
        numbers = [
            NumberField("tokens", self, "tokens", 0, MAX_TOKENS),
            NumberField("chits", self, "chits", 0, MAX_CHITS, aliases=("life chits",)),
            NumberField("max tokens", self, "max_tokens", 0, MAX_TOKENS),
            NumberField("max chits", self, "max_chits", 1, MAX_CHITS),
        ]
        for number in numbers:
            pool = self.token_pool if number.name.endswith("tokens") else self.chit_pool
            number.label, number.describe = f"`{number.name}`", _describe_change(pool)
        return [
            *numbers,
            TextField("description", self.set_description),
            TextField("hit", self.set_hit),
            TextField("threat", self.set_threat),
        ]

    def sections(self) -> list[Section]:
        pieces = f"{self.drawn_tokens().pieces} {self.drawn_chits().pieces}"
        return [
            Section("On the table", pieces.strip() + (" 💀 Dead" if self.dead else "")),
            Section("Description", escape(self.build.description)),
            Section("To hit it", str(self.build.hit or "")),
            Section("To defend against it", str(self.build.threat or "")),
            Section("Better at", "\n".join(f"• {escape(n)}" for n in self.condition.advancement)),
        ]

    def listed_goods(self) -> list[str]:
        return self.condition.possessions

    def values(self) -> dict[str, int]:
        return {"Tokens": self.tokens, "Chits": self.chits}

    def set_field(self, field: str, value: str, context: EditContext) -> str:
        before = self.model_copy(deep=True)
        change = super().set_field(field, value, context)
        if before._terms() != self._terms() != (None, None) and not context.npc:
            raise Refusal(_NPC_TERMS)
        allowed = context.by_gm or context.npc or context.approved
        if context.fighting and not (allowed or before.is_no_help(field, self)):
            raise Refusal(
                "During a scene only the referee hands out tokens and chits. "
                "Ask them to use `/tactile chits` or `/encounter set`."
            )
        return change

    def is_no_help(self, field: str, after: Self) -> bool:
        numbers = ("tokens", "chits", "max_tokens", "max_chits")
        return all(getattr(after, number) <= getattr(self, number) for number in numbers)

    def _terms(self) -> tuple[Terms | None, Terms | None]:
        return self.build.hit, self.build.threat

    def set_hit(self, text: str) -> str:
        terms = _stored_terms(text, "hit")
        if terms and not terms.possible:
            raise Refusal(f"A pool of {terms.why_impossible()}. Give `hit` more dice.")
        self.build.hit = terms
        return f"To hit it: {terms or 'no terms'}"

    def set_threat(self, text: str) -> str:
        self.build.threat = _stored_terms(text, "threat")
        return f"To defend against it: {self.build.threat or 'no terms'}"

    def set_description(self, text: str) -> str:
        self.build.description = clean_name(text, "description", MAX_NOTE)
        return f"Description: {escape(self.build.description)}"

    def fit_condition(self) -> None:
        self.tokens, self.chits = max(0, self.tokens), max(0, self.chits)

    def check_limits(self, context: EditContext) -> None:
        if self.tokens < 0:
            raise Refusal("`condition.tokens_spent` cannot be more than `build.tokens`.")
        if self.chits < 0:
            raise Refusal("`condition.chits_lost` cannot be more than `build.chits`.")
        if max(self.chits, self.tokens) > MAX_SURPLUS // 10:
            raise Refusal(
                "`condition.tokens_spent` or `condition.chits_lost` is too far below zero. "
                "Use 0 for a fresh character."
            )
        for name, terms in zip(("hit", "threat"), self._terms(), strict=True):
            if terms and not (0 <= terms.dice <= MAX_DICE and 1 <= terms.needed <= MAX_DICE):
                raise Refusal(
                    f"`build.{name}` takes 0 to {MAX_DICE} `dice`, and 1 to {MAX_DICE} `needed`."
                )
        if self.build.hit and not self.build.hit.possible:
            raise Refusal("`build.hit` cannot have fewer `dice` than `needed`.")


def _stored_terms(text: str, name: str) -> Terms | None:
    return None if fold(text) == "none" else read_terms(text, name)


def _describe_change(pool: Callable[[], Pool]) -> Callable[[int, int], str]:
    """Shows the whole pool, since a new allowance moves both of its numbers."""
    before = pool()
    return lambda was, now: f"{before} → {pool()}"


class NewCharacter(Creation[TactileSheet]):
    tokens: Tokens = None
    chits: Chits = None
    description: Annotated[str | None, Param("Who they are")] = None
    hit: Annotated[str | None, Param("For an NPC: the roll to hit it, as in 3d6 hard")] = None
    threat: Annotated[
        str | None, Param("For an NPC: the roll to defend against it, as in 3d6 medium needing 2")
    ] = None

    def make(self, context: EditContext) -> TactileSheet:
        if context.npc and self.tokens:
            raise Refusal("NPCs never roll, so they hold no tokens. Leave out `tokens`.")
        numbers = {"tokens": 0 if context.npc else self.tokens, "chits": self.chits}
        sheet = TactileSheet(build=filled(Build, numbers))
        if self.description is not None:
            sheet.set_description(self.description)
        for field, text in (("hit", self.hit), ("threat", self.threat)):
            if text is not None:
                sheet.set_field(field, text, context)
        return sheet
