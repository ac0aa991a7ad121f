"""A sheet's values, actions and conditions in words."""

from collections.abc import Iterable

from bot.engine import Section
from bot.systems.rulefile.book import Book, Known
from bot.systems.rulefile.stats import Held, Stats, Values
from bot.systems.rulefile.steps import Step
from bot.text import bold, clip, escape, plural

_SHORT_ABOUT = 160


def label(book: Book, key: str) -> str:
    return book.actions[key].label if key in book.rules.actions else book.label(key)


def labels(book: Book, keys: Iterable[str]) -> str:
    return ", ".join(escape(label(book, key)) for key in keys)


def value(sheet: Stats, key: str, live: Values) -> str:
    shown, rolled = f"{escape(sheet.book.label(key))} {live[key]}", sheet.rolled_value(key, live)
    stat = sheet.book.rules.stats.get(key)
    return f"{shown} ({rolled:+})" if stat and stat.rolls_as else shown


def held(book: Book, effect: Held, whose: str = "their", spare: int = 0) -> str:
    """`spare` is 1 during a turn that the effect does not count."""
    left, until = effect.left - spare, []
    if effect.ends == "round":
        until.append(plural(left, "round"))
    elif effect.ends in ("turn start", "turn end"):
        moment = "starts" if effect.ends == "turn start" else "ends"
        until.append(f"until {whose} turn {moment}" if left <= 1 else plural(left, "turn"))
    if effect.save:
        until.append("until saved")
    return escape(book.label(effect.name)) + (f" ({', '.join(until)})" if until else "")


def fate(sheet: Stats) -> str:
    now, chance = sheet.condition, sheet.book.rules.out.last_chance
    if now.fate is not None:
        return {"doomed": "at death's door"}.get(now.fate, now.fate)
    if chance is None:
        return "down"
    return f"dying: ✓ {now.successes} of {chance.successes}, ✗ {now.failures} of {chance.failures}"


def _step(book: Book, step: Step) -> str:
    """Plain text."""
    words = [f"{step.times}×"] if step.times else []
    words += [label(book, step.use)] if step.use else []
    if (rolled := step.attack or step.save) and (checked := book.checked(rolled)):
        bonus = step.bonus and ("" if step.bonus[0] in "+-" else "+") + step.bonus
        words += [checked.title, bonus, step.against and f"against {step.against}", ":"]
    words += [step.damage, step.type or "damage"] if step.damage else []
    words += ["(or half)"] if step.half else []
    words += [f"heals {step.heal}"] if step.heal else []
    words += [book.label(step.effect)] if step.effect else []
    own = " ".join(filter(None, words)).replace(" :", ":").replace("_", " ")
    return ", ".join(filter(None, [own.rstrip(":"), *(_step(book, each) for each in step.then)]))


def action(sheet: Stats, known: Known) -> str:
    """Plain text: what it does and what it costs."""
    book, spec = sheet.book, known.action
    terms = [f"{amount} {book.label(pool)}" for pool, amount in spec.cost.items()]
    if known.takes != next(iter(book.turn)):
        terms.append(known.takes.replace("_", " "))
    if spec.uses:
        terms.append(f"{spec.uses - sheet.condition.used.get(known.key, 0)} of {spec.uses} left")
    does = clip(spec.about, _SHORT_ABOUT) or _step(book, spec)
    return " · ".join(filter(None, [does, ", ".join(terms)]))


def sections(sheet: Stats) -> list[Section]:
    book, build, live = sheet.book, sheet.build, sheet.live()
    quiet = {key for key, each in book.declared.items() if each.quiet} - build.values.keys()
    keys = [
        k for k in (*book.rules.stats, *sheet.extra_keys(), *book.rules.derived) if k not in quiet
    ]
    actions = sheet.actions().values()
    special = [each for each in actions if each.action.learned or each.label in build.actions]
    lines = [f"{bold(each.label)}: {escape(action(sheet, each))}" for each in special]
    lines.append(", ".join(escape(each.label) for each in actions if each not in special))
    state = [fate(sheet)] if sheet.down else []
    return [
        Section("Values", " · ".join(value(sheet, key, live) for key in keys)),
        Section("Conditions", ", ".join(state + [held(book, e) for e in sheet.condition.effects])),
        Section("Actions", "\n".join(filter(None, lines))),
        Section("Resists", labels(book, build.resist)),
        Section("Immune to", labels(book, build.immune)),
        Section("Vulnerable to", labels(book, build.vulnerable)),
        Section("Notes", "\n".join(f"• {escape(note)}" for note in build.notes)),
    ]
