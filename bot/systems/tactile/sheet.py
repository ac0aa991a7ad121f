"""A character: a description, tokens, life chits, and the notes the referee has confirmed."""

from typing import Annotated

from pydantic import Field

from bot.engine import Creation, EditContext, Model, Pool, Section, Sheet
from bot.errors import Refusal
from bot.systems.tactile import things
from bot.text import MAX_NOTE, clean_name, escape, find_value, whole_number

USUAL_TOKENS = USUAL_CHITS = 3
MAX_TOKENS = 20
MAX_CHITS = 99
MAX_HOARD = 9999
"""Narrative mode can pass the whole table's tokens to one player."""
MAX_POSSESSIONS, POSSESSION_LENGTH = 40, 50
MAX_ADVANCES, ADVANCE_LENGTH = 25, 100

Possession = Annotated[str, Field(min_length=1, max_length=POSSESSION_LENGTH)]
AdvanceNote = Annotated[str, Field(min_length=1, max_length=ADVANCE_LENGTH)]

_FIELDS = ("tokens", "chits", "max tokens", "max chits", "description")
_SPELLINGS = {field: field for field in _FIELDS} | {"life chits": "chits"}


class Build(Model):
    tokens: int = Field(default=USUAL_TOKENS, ge=0, le=MAX_TOKENS)
    chits: int = Field(default=USUAL_CHITS, ge=1, le=MAX_CHITS)
    description: str = Field(default="", max_length=MAX_NOTE)


class Condition(Model):
    """Counted down from the build, so that a blank one is fresh. Below zero is a surplus."""

    tokens_spent: int = Field(default=0, ge=-MAX_HOARD, le=MAX_TOKENS)
    chits_lost: int = Field(default=0, ge=-MAX_HOARD, le=MAX_CHITS)
    possessions: list[Possession] = Field(default=[], max_length=MAX_POSSESSIONS)
    advancement: list[AdvanceNote] = Field(default=[], max_length=MAX_ADVANCES)


class TactileSheet(Sheet[Build, Condition]):
    build: Build = Build()
    condition: Condition = Condition()

    @property
    def tokens(self) -> int:
        return self.build.tokens - self.condition.tokens_spent

    @property
    def chits(self) -> int:
        return self.build.chits - self.condition.chits_lost

    @property
    def dead(self) -> bool:
        return self.chits <= 0

    def set_tokens(self, count: int) -> None:
        self.condition.tokens_spent = self.build.tokens - count

    def set_chits(self, count: int) -> None:
        self.condition.chits_lost = self.build.chits - count

    def token_pool(self) -> Pool:
        return Pool("Tokens", self.tokens, self.build.tokens)

    def chit_pool(self) -> Pool:
        return Pool("Chits", self.chits, self.build.chits)

    def shown_tokens(self) -> str:
        return f"{self.token_pool()} {things.tokens(self.tokens)}".rstrip()

    def shown_chits(self) -> str:
        return f"{self.chit_pool()} {things.chits(self.chits, self.build.chits)}"

    def pools(self) -> list[Pool]:
        if self.tokens or self.build.tokens:
            return [self.token_pool(), self.chit_pool()]
        return [self.chit_pool()]

    def sections(self) -> list[Section]:
        pieces = f"{things.tokens(self.tokens)} {things.chits(self.chits, self.build.chits)}"
        sections = [
            Section("On the table", pieces.strip() + (" 💀 Dead" if self.dead else "")),
            Section("Description", escape(self.build.description)),
            Section("Possessions", ", ".join(map(escape, self.condition.possessions))),
            Section("Better at", "\n".join(f"• {escape(n)}" for n in self.condition.advancement)),
        ]
        return [section for section in sections if section.text]

    def values(self) -> dict[str, int]:
        return {"Tokens": self.tokens, "Chits": self.chits}

    def field_names(self) -> list[str]:
        return list(_FIELDS)

    def set_field(self, field: str, value: str, context: EditContext) -> str:
        field = find_value(field, _SPELLINGS, "field")
        if field == "description":
            self.build.description = clean_name(value, "description", MAX_NOTE)
            return f"Description: {escape(self.build.description)}"
        of_tokens = field.endswith("tokens")
        pool = self.token_pool if of_tokens else self.chit_pool
        before = pool()
        lowest = 1 if field == "max chits" else 0
        number = whole_number(value, f"`{field}`", lowest, MAX_TOKENS if of_tokens else MAX_CHITS)
        self._set_number(field, number)
        after = pool()
        raised = after.current > before.current or after.maximum > before.maximum
        if raised and context.fighting and not (context.by_gm or context.npc):
            raise Refusal(
                "During a scene only the referee hands out tokens and chits. "
                "Ask them to use `/tactile chits` or `/encounter set`."
            )
        return f"{before} → {after}"

    def _set_number(self, field: str, number: int) -> None:
        if field == "tokens":
            self.set_tokens(number)
        elif field == "chits":
            self.set_chits(number)
        elif field == "max tokens":
            self.build.tokens = number
        else:
            # A new allowance neither kills nor revives.
            was_dead, self.build.chits = self.dead, number
            self.set_chits(0 if was_dead else max(1, self.chits))
        self.fit_condition()

    def fit_condition(self) -> None:
        self.set_tokens(max(0, self.tokens))
        self.set_chits(max(0, self.chits))

    def check_limits(self, context: EditContext) -> None:
        if self.tokens < 0:
            raise Refusal("`condition.tokens_spent` cannot be more than `build.tokens`.")
        if self.chits < 0:
            raise Refusal("`condition.chits_lost` cannot be more than `build.chits`.")
        if self.chits > MAX_HOARD // 10 or self.tokens > MAX_HOARD // 10:
            raise Refusal(
                "`condition.tokens_spent` or `condition.chits_lost` is too far below zero. "
                "Use 0 for a fresh character."
            )


class NewCharacter(Creation[TactileSheet]):
    tokens: int | None = None
    chits: int | None = None
    description: str | None = None

    def make(self, context: EditContext) -> TactileSheet:
        if context.npc and self.tokens:
            raise Refusal("NPCs never roll, so they hold no tokens. Leave out `tokens`.")
        sheet = TactileSheet(build=Build(tokens=0 if context.npc else USUAL_TOKENS))
        if self.tokens is not None:
            sheet.build.tokens = within(self.tokens, "tokens", 0, MAX_TOKENS)
        if self.chits is not None:
            sheet.build.chits = within(self.chits, "chits", 1, MAX_CHITS)
        if self.description is not None:
            sheet.build.description = clean_name(self.description, "description", MAX_NOTE)
        return sheet


def within(number: int, option: str, low: int, high: int) -> int:
    return whole_number(str(number), f"`{option}`", low, high)
