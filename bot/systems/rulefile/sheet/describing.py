"""A sheet's values, actions and conditions in words."""

from collections.abc import Iterable

from bot.engine import Section
from bot.systems.rulefile.format.bands import roll_with
from bot.systems.rulefile.format.book import Book, Known
from bot.systems.rulefile.format.formulas import number, reads_target
from bot.systems.rulefile.format.steps import ALL, Step
from bot.systems.rulefile.sheet.stats import Held, Stats, Values
from bot.systems.rulefile.sheet.working_out import worked
from bot.text import bold, clip, escape, plural

SHORT_ABOUT = 160
"""How much of an action's `about` a sheet shows."""
_FEW_ACTIONS = 5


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
    elif effect.ends == "roll":
        until.append("for one roll")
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


def filled(sheet: Stats, key: str) -> str:
    """Empty unless the pool fills, has reached its top, and has left them standing."""
    pool = sheet.book.rules.pools.get(key)
    if not (pool and pool.fills) or sheet.room(key, sheet.live()) or sheet.down:
        return ""
    return f"{escape(sheet.book.label(key))} is full. {escape(pool.about)}".strip()


def _roll(sheet: Stats, step: Step, live: Values) -> str:
    checked = sheet.book.checked(step.attack or step.save or "")
    if checked is None:
        return ""
    against, bonus = worked(step.against, live), worked(step.bonus, live)
    bonus = bonus if bonus[:1] in ("", "-") else f"+{bonus}"
    if step.attack and not checked.value:
        check, given = checked.check, step.bonus or "0"
        roll = worked(
            roll_with(check, given if reads_target(given) else str(number(given, live))), live
        )
        if not reads_target(check.against):
            against = against or worked(check.against, live)
            return f"{checked.title} {roll}" + (against and f" against {against}")
        # Players of d20 games know an attack by its bonus alone.
        return f"{bonus or '+0'} to hit" if check.roll == "1d20 + bonus" else f"{roll} to hit"
    value = f"({sheet.rolled_value(checked.value, live)})" if step.attack and checked.value else ""
    return " ".join(filter(None, [checked.title, value, bonus, against and f"against {against}"]))


def _step(sheet: Stats, step: Step, live: Values) -> str:
    """Plain text."""
    book, used, parts = sheet.book, sheet.used_by(step), [_roll(sheet, step, live)]
    parts += [used.label] if used else []
    if step.damage:
        kind = (step.type or step.pool or "damage").replace("_", " ")
        parts.append(f"{worked(step.damage, live)} {kind}" + (" (or half)" if step.half else ""))
    if step.pierce:
        parts.append("pierces" if step.pierce == ALL else f"pierces {worked(step.pierce, live)}")
    parts += [f"stops {worked(step.reduce, live)} damage"] if step.reduce else []
    if step.heal:
        pool = f" {book.label(step.pool)}" if step.pool else ""
        parts.append(f"heals {worked(step.heal, live)}{pool}")
    parts += [book.label(step.effect)] if step.effect else []
    parts += [f"ends {book.label(key)}" for key in step.remove]
    parts += [f"moves {worked(step.move, live)} more"] if step.move else []
    parts += ["stabilises"] if step.stabilise else []
    parts += ["stops the attack"] if step.cancel else []
    words = ", ".join(filter(None, [*parts, *(_step(sheet, each, live) for each in step.then)]))
    times = worked(step.times, live)
    return words if times in ("", "1") else f"{times}× {words}"


def action(sheet: Stats, known: Known) -> str:
    """Plain text: what it does and what it costs."""
    book, spec, live, terms = sheet.book, known.action, sheet.live(), []
    for pool, amount in spec.cost.items():
        name = book.label(pool)
        terms.append(f"costs {number(amount, live)} {'of ' if name[0].isdigit() else ''}{name}")
    if spec.most > 1:
        terms.append("an area" if spec.area else f"up to {spec.most} targets")
    if spec.range:
        terms.append(f"range {number(spec.range, live)} {book.rules.map.unit}".strip())
    if spec.reaction == "hits":
        terms.append("when you hit")
    elif known.takes != book.main:
        terms.append(known.takes.replace("_", " "))
    if spec.uses:
        terms.append(f"{spec.uses - sheet.condition.used.get(known.key, 0)} of {spec.uses} left")
    does = clip(spec.about or _step(sheet, spec, live), SHORT_ABOUT)
    warning = "⚠️ Its cost puts you out" if sheet.is_felled_by(spec.cost) else ""
    return " · ".join(filter(None, [warning, does, ", ".join(terms)]))


def sections(sheet: Stats) -> list[Section]:
    book, build, live = sheet.book, sheet.build, sheet.live()
    keys = (*book.rules.stats, *sheet.extra_keys(), *book.rules.derived)
    shown = [value(sheet, key, live) for key in keys if not sheet.is_quiet(key)]
    actions = sheet.actions().values()
    special = [each for each in actions if each.action.learned or each.label in build.actions]
    told = list(actions) if len(actions) - len(special) <= _FEW_ACTIONS else special
    lines = [f"{bold(k.label)}: {escape(action(sheet, k))}".removesuffix(": ") for k in told]
    lines.append(", ".join(escape(each.label) for each in actions if each not in told))
    if not special and any(each.action.learned for each in book.actions.values()):
        lines.append("-# **Add or remove an action**, or `/sheet action`, adds weapons and more.")
    state = [fate(sheet)] if sheet.down else []
    return [
        Section("Values", " · ".join(shown)),
        Section("Conditions", ", ".join(state + [held(book, e) for e in sheet.condition.effects])),
        Section("Actions", "\n".join(filter(None, lines))),
        Section("Resists", labels(book, build.resist)),
        Section("Immune to", labels(book, build.immune)),
        Section("Vulnerable to", labels(book, build.vulnerable)),
        Section("Notes", "\n".join(f"• {escape(note)}" for note in build.notes)),
    ]
