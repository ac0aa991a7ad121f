"""`/rest`."""

from typing import Self

from bot.dice.source import DiceSource
from bot.engine import Edit, EditContext
from bot.errors import Refusal
from bot.systems.rulefile.format.book import Book
from bot.systems.rulefile.format.formulas import formula, number, shown, throw
from bot.systems.rulefile.format.parts import LIMIT, label_of
from bot.systems.rulefile.format.steps import ALL
from bot.systems.rulefile.sheet.sheet import RuledSheet
from bot.text import escape


class TakeRest(Edit[RuledSheet]):
    rest: str | None = None
    days: int = 1
    """With no rest named, the longest that fits in these."""
    rolled: dict[str, tuple[int, str]] | None = None
    """By pool, the total and the working of its dice."""

    def _name(self, book: Book) -> str:
        rests = book.rules.rests
        fitting = [key for key in rests if rests[key].days <= self.days]
        return self.rest or [next(iter(rests)), *fitting][-1]

    def with_dice(self, sheet: RuledSheet, dice: DiceSource) -> Self:
        rolled = {}
        for pool, text in sheet.book.rules.rests[self._name(sheet.book)].restore.items():
            if text != ALL and formula(text).has_dice:
                thrown = throw(text, sheet.live(), dice)
                rolled[pool] = thrown.total, shown(thrown, 60)
        return self.model_copy(update={"rolled": rolled or None})

    def apply(self, sheet: RuledSheet, context: EditContext) -> str:
        rests, now = sheet.book.rules.rests, sheet.condition
        if now.fate in ("dead", "doomed"):
            raise Refusal("They are past resting.")
        if sheet.is_dying and not context.npc:
            raise Refusal(
                "They are dying. Heal or stabilise them first, or have the GM settle whether "
                "they live."
            )
        order, live, name = list(rests), sheet.live(), self._name(sheet.book)
        rest, rolled = rests[name], self.rolled or {}
        amounts = {
            k: LIMIT if text == ALL else number(text, live) for k, text in rest.restore.items()
        } | {pool: total for pool, (total, _) in rolled.items()}
        lasting = [] if ALL in rest.remove else [e for e in now.effects if not (e.ends or e.save)]
        now.effects = [held for held in lasting if held.name not in rest.remove]
        for pool, amount in amounts.items():
            if pool in sheet.book.layers:
                now.pools.pop(pool, None)
            else:
                sheet.draw(pool, -max(0, amount))
        daily = [order[0], *(key for key in order if rests[key].days <= 1)][-1]
        for known in sheet.actions().values():
            needed = order[0] if known.action.recharge else daily
            if order.index(known.action.back_after or needed) <= order.index(name):
                now.used.pop(known.key, None)
        sheet.fit_condition()
        dice = [f"🎲 {escape(sheet.book.label(k))}: {text}" for k, (_, text) in rolled.items()]
        pools = " · ".join([*map(str, sheet.pools()), *dice])
        about = rest.about and f"\n-# {escape(rest.about)}"
        return f"rested ({escape(label_of(name).lower())}). {pools}".strip() + about
