"""A game's `/help` topic, made from its file."""

from collections.abc import Iterable

from bot.systems.rulefile.format.book import Book
from bot.systems.rulefile.format.parts import label_of
from bot.text import clip, escape, listing, plural

_LINE = 420


def _listed(title: str, names: Iterable[str]) -> str:
    text = clip(", ".join(names), _LINE)
    return text and f"**{title}** {escape(text)}"


def contents(book: Book) -> str:
    rules = book.rules
    parts = {
        "value": len(rules.stats) + len(rules.derived),
        "pool": len(rules.pools),
        "check": len(rules.checks),
        "table": len(rules.tables),
        "action": len(rules.actions),
        "condition": len(rules.conditions),
        "rest": len(rules.rests),
        "archetype": len(rules.archetypes),
    }
    counted = listing(plural(count, noun) for noun, count in parts.items() if count)
    return f"It has {counted or 'nothing but a name'}."


def help_of(book: Book) -> str:
    rules = book.rules
    tables = (each.label or label_of(key) for key, each in rules.tables.items())
    learned = [each.label for each in book.actions.values() if each.action.learned]
    lines = [
        escape(rules.about),
        f"`/sheet create system:{rules.name}` makes a character. `/check` rolls a check, and "
        "`/use` or a button takes an action. `/sheet action` adds a weapon or spell of your own.",
        _listed("Values:", (book.label(key) for key in (*rules.pools, *rules.stats))),
        "A sheet may add values of its own, and check them by name." if rules.open_sheets else "",
        _listed("Checks:", (each.label or label_of(key) for key, each in rules.checks.items())),
        _listed("Tables:", tables),
        _listed("Actions:", (k.label for k in book.actions.values() if not k.action.learned)),
        _listed("To learn with `/sheet action`:", learned),
        _listed("Conditions:", map(book.label, rules.conditions)),
        _listed("Rests:", rules.rests),
        rules.credit and f"-# {escape(rules.credit)}",
    ]
    return clip("\n".join(filter(None, lines)), 3900)
