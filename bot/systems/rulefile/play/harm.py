"""Damage, healing, falling, and last chances."""

from bot.engine import secret
from bot.systems.rulefile.format.formulas import Scope, formula, number
from bot.systems.rulefile.format.parts import LIMIT
from bot.systems.rulefile.format.steps import ALL, Step
from bot.systems.rulefile.play import throwing
from bot.systems.rulefile.play.throwing import Amount
from bot.systems.rulefile.sheet.checks import Terms
from bot.systems.rulefile.sheet.describing import fate, filled
from bot.systems.rulefile.sheet.stats import Held, Stats
from bot.systems.rulefile.state import RuledScene, RuledSeat
from bot.text import escape

DAMAGE = "damage"


def is_dying(seat: RuledSeat) -> bool:
    return not seat.npc and seat.sheet.is_dying


def is_past_help(seat: RuledSeat) -> bool:
    return seat.sheet.condition.fate in ("doomed", "dead")


def armour(sheet: Stats, pool: str) -> str:
    """The formula of what is taken off a blow."""
    return sheet.book.rules.damage.reduce if pool == sheet.book.damage_pool else ""


def pierced(step: Step, scope: Scope) -> int:
    return LIMIT if step.pierce == ALL else max(0, number(step.pierce or "0", scope))


def stopped_by(scene: RuledScene, seat: RuledSeat, pool: str, ignored: int) -> int:
    text, live = armour(seat.sheet, pool), seat.sheet.live()
    if not text or ignored >= LIMIT:
        return 0
    rolls = formula(text).has_dice
    total = throwing.amount(scene, text, live, "Protection", seat) if rolls else number(text, live)
    return max(0, total - ignored)


def taken(sheet: Stats, amount: int, kind: str | None, pool: str, stopped: int) -> tuple[int, str]:
    """What gets through, and a word on why if that is not all of it."""
    book, build, notes = sheet.book, sheet.build, []
    if kind in build.immune:
        return 0, "immune"
    if stopped := min(amount, stopped):
        amount, notes = amount - stopped, [f"{stopped} stopped"]
    resisted = [each for name in sheet.conditions() for each in book.rules.conditions[name].resist]
    if kind in build.resist or kind in resisted or (ALL in resisted and pool == book.damage_pool):
        amount, notes = amount // 2, [*notes, "resisted"]
    if kind in build.vulnerable:
        amount, notes = amount * 2, [*notes, "vulnerable"]
    return amount, ", ".join(notes)


def hurt(
    scene: RuledScene,
    seat: RuledSeat,
    blow: Amount,
    kind: str | None,
    pool: str,
    wounds: int,
    stopped: int,
) -> int:
    """`wounds` is how many last chances it costs someone who is down. Returns what got through."""
    sheet, rules, was_down = seat.sheet, seat.sheet.book.rules, seat.sheet.down
    amount, note = taken(sheet, blow.total, kind, pool, stopped)
    excess, layers = amount, rules.pools[pool].layers if pool in rules.pools else ()
    drawn = [layer for layer in layers if layer != pool and sheet.room(layer, sheet.live())]
    for each in (*drawn, pool):
        excess -= sheet.draw(each, excess)
    if not scene.silent:
        left = [f"{escape(sheet.book.label(k))} {sheet.condition.pools[k]}" for k in drawn]
        fills = pool in rules.pools and rules.pools[pool].fills
        seen = "💥 {seat} takes **{amount}** {kind}{note} → {left}"
        unseen = "💥 {seat} is dealt **{rolled}** {kind}"
        dice = (" · {working}", "") if blow.told else ("",)
        scene.report(
            DAMAGE,
            *(line + each for line in (seen, unseen) for each in dice),
            **blow.told,
            seat=seat,
            rolled=blow.total,
            amount=secret(amount, seat),
            kind=escape((kind or (pool if fills else DAMAGE)).replace("_", " ")),
            note=secret(note and f" ({note})", seat),
            left=secret(", ".join([*left, str(sheet.pool(pool))]), seat),
        )
    if drawn or pool in sheet.book.layers:
        sheet.fit_condition()
    if not sheet.down:
        note_change(scene, seat, was_down)
        if amount:
            note_filled(scene, seat, pool)
        if excess:
            line = "⚠️ {seat} had no room for {short} of that."
            scene.report("short", line, seat=seat, short=secret(excess, seat))
    elif amount and not is_past_help(seat):
        wounds = wounds if pool == sheet.book.damage_pool else 0
        _struck_down(scene, seat, was_down, {"dealt": amount, "excess": excess}, wounds)
    return amount


def _struck_down(
    scene: RuledScene, seat: RuledSeat, was_down: bool, facts: dict[str, int], wounds: int
) -> None:
    sheet, out = seat.sheet, seat.sheet.book.rules.out
    scope = Scope(sheet.live(), facts=facts)
    if not seat.npc and any(number(test, scope, True) for test in out.dies_when):
        kill(scene, seat)
    elif not was_down:
        note_change(scene, seat, was_down)
    elif out.last_chance and wounds and not seat.npc:
        sheet.condition.fate = None
        _count(scene, seat, failures=wounds)


def note_change(scene: RuledScene, seat: RuledSeat, was_down: bool) -> None:
    """After anything that may have put someone out, or brought them back."""
    if seat.sheet.down == was_down:
        return
    seat.sheet.fit_condition()
    if was_down:
        sheet, left = seat.sheet, seat.sheet.book.rules.out.leaves
        if left in (*sheet.build.immune, *sheet.conditions()):
            left = None
        sheet.condition.effects += [Held(name=left, ends="fight")] if left else []
        line = "💚 {seat} is back up" + (", but {effect}." if left else ".")
        scene.report("up", line, seat=seat, effect=left and escape(sheet.book.label(left)))
    else:
        scene.report(
            "down", "🩸 {seat} is down" + (", and dying." if is_dying(seat) else "."), seat=seat
        )
        if seat.sheet.book.rules.out.then and not seat.npc:
            scene.state.falling.append(seat.id)


def note_filled(scene: RuledScene, seat: RuledSeat, pool: str) -> None:
    if words := filled(seat.sheet, pool):
        scene.report("filled", "🔺 {seat}: {words}", seat=seat, words=secret(words, seat))


def kill(scene: RuledScene, seat: RuledSeat) -> None:
    if scene.timed_out:
        seat.sheet.condition.fate = "doomed"
        scene.report("dying", "✋ That would kill {seat}, so the GM must rule on it.", seat=seat)
    else:
        seat.sheet.condition.fate = "dead"
        scene.report("dead", "💀 {seat} dies.", seat=seat)


def heal(scene: RuledScene, seat: RuledSeat, amount: int, pool: str) -> None:
    """A layer does not add up: it takes the higher amount."""
    sheet, was_down = seat.sheet, seat.sheet.down
    if is_past_help(seat):
        scene.report("healed", "{seat} is past healing.", seat=seat)
        return
    if pool in sheet.book.layers:
        sheet.draw(pool, min(0, sheet.condition.pools.get(pool, 0) - amount))
    else:
        sheet.draw(pool, -amount)
    line, now = "💚 {seat} gains **{amount}**", secret(sheet.pool(pool), seat)
    if sheet.book.rules.pools.get(pool) and sheet.book.rules.pools[pool].fills:
        line = "💚 {seat} clears **{amount}**"
    scene.report("healed", line + " → {now}", line + ".", seat=seat, amount=amount, now=now)
    note_change(scene, seat, was_down)


def could_die(seat: RuledSeat) -> bool:
    """Of the next last chance."""
    book = seat.sheet.book
    chance, checked = book.last_chance
    doubles = any(band.critical and not band.success for band in checked.check.bands)
    return seat.sheet.condition.failures + 1 + doubles >= chance.failures


def roll_last_chance(scene: RuledScene, seat: RuledSeat) -> None:
    sheet, book = seat.sheet, seat.sheet.book
    chance, checked = book.last_chance
    terms = Terms(checked, sheet)
    terms.aim()
    terms.add_conditions()
    band = throwing.check(scene, terms, seat).band
    if band is None or not band.success:
        _count(scene, seat, failures=2 if band and band.critical else 1)
        return
    if band.critical and chance.revive:
        amount = throwing.amount(scene, chance.revive, sheet.live(), "Healing", seat)
        heal(scene, seat, max(0, amount), book.damage_pool)
    if sheet.down:
        _count(scene, seat, successes=1)


def _count(scene: RuledScene, seat: RuledSeat, successes: int = 0, failures: int = 0) -> None:
    now, chance = seat.sheet.condition, seat.sheet.book.rules.out.last_chance
    assert chance is not None
    now.successes, now.failures = now.successes + successes, now.failures + failures
    if now.failures >= chance.failures:
        now.failures = chance.failures
        kill(scene, seat)
    elif now.successes >= chance.successes:
        stabilise(scene, seat)
    else:
        scene.report("dying", "🩸 {seat} is {fate}.", seat=seat, fate=fate(seat.sheet))


def stabilise(scene: RuledScene, seat: RuledSeat) -> None:
    now = seat.sheet.condition
    now.fate, now.successes, now.failures = "stable", 0, 0
    scene.report("dying", "🩹 {seat} is stable.", seat=seat)
