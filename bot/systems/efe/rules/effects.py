"""Damage, healing, and statuses coming and going."""

from collections.abc import Callable

from bot.engine import secret
from bot.systems.efe.rules import charms, rolling
from bot.systems.efe.sheet import statuses
from bot.systems.efe.sheet.dice import modifier, total
from bot.systems.efe.sheet.sheet import EfeSheet
from bot.systems.efe.sheet.statuses import MAX_STATUSES, STACKING, TICK_SOURCE, Status, StatusName
from bot.systems.efe.sheet.tables import MAX_AMOUNT, Effect, Rating, Resource, fifth
from bot.systems.efe.state import Deed, EfeScene, EfeSeat, EffectRoll
from bot.text import escape


def take_effect(scene: EfeScene, actor: EfeSeat, deed: Deed, critical: bool) -> None:
    if deed.ends:
        end_statuses(scene, actor, lambda status: status.name is deed.ends)
    roll, landed = EffectRoll(id=0, seat=actor.id, deed=deed, critical=critical, face=0), True
    if deed.effect is not Effect.NONE:
        roll.id, roll.face = scene.state.new_id(), scene.dice.roll(deed.die)
        landed = apply_roll(scene, roll)
    if deed.status and deed.harmful and not deed.status.harmful:
        inflict(scene, actor, _status_of(scene, roll, deed.status))
    elif landed:
        pass_on_status(scene, roll)


def apply_roll(scene: EfeScene, roll: EffectRoll) -> bool:
    """Show an effect die, and harm or heal by it. Returns whether it landed."""
    actor, deed = scene.fight.seat(roll.seat), roll.deed
    bonuses = actor.sheet.bonuses(deed.rating)
    bonuses += modifier("Conviction", roll.conviction * actor.sheet.build.bonus(Rating.WILL))
    amount = total(roll.face, bonuses) * (2 if roll.critical else 1)
    line, apply = ("🎲 Damage: ", hit) if deed.effect is Effect.DAMAGE else ("🎲 Healing: ", heal)
    line += "{working}, ×2 Critical = **{amount}**" if roll.critical else "{working}"
    facts = rolling.roll_facts(deed.die, roll.face, bonuses, actor)
    scene.report("effect", line, seat=actor, amount=secret(amount, actor), **facts)
    if deed.target is None:
        return False
    target = scene.fight.seat(deed.target)
    roll.hp_before = target.sheet.condition.hp
    landed = apply(scene, target, amount, deed.source)
    roll.hp_after = target.sheet.condition.hp
    scene.state.last_effect = roll if landed else None
    return landed


def pass_on_status(scene: EfeScene, roll: EffectRoll) -> None:
    if roll.deed.status is not None and roll.deed.target is not None:
        target = scene.fight.seat(roll.deed.target)
        if not target.sheet.down and not _stopped_by_immunity(scene, target, roll.deed.source):
            inflict(scene, target, _status_of(scene, roll, roll.deed.status))


def _status_of(scene: EfeScene, roll: EffectRoll, declared: Status) -> Status:
    status = declared.model_copy()
    if status.name in statuses.BY_CHARACTER:
        status.source = scene.fight.seat(roll.seat).name
    if roll.face and status.name is StatusName.BURNING:
        status.amount = fifth(roll.face)
    if roll.critical:
        status.double()
    return status


def _scaled(sheet: EfeSheet, amount: int, source: str) -> tuple[int, str]:
    """The amount after Vulnerable or Resistant, and the note that says so."""
    in_the_air = sheet.has(StatusName.FLYING) and source.casefold() == "air"
    vulnerable = in_the_air or sheet.has(StatusName.VULNERABLE, source)
    resistant = sheet.has(StatusName.RESISTANT, source)
    if vulnerable and resistant:
        return amount, " (Vulnerable and Resistant cancel)"
    if vulnerable:
        return amount * 2, f" ({amount} ×2, {'Flying' if in_the_air else 'Vulnerable'})"
    if resistant:
        return amount // 2, f" ({amount} ÷2, Resistant)"
    return amount, ""


def hit(
    scene: EfeScene, seat: EfeSeat, amount: int, source: str, past_shields: bool = False
) -> bool:
    """Whether it landed. One that does not land carries no status either."""
    sheet = seat.sheet
    if _stopped_by_immunity(scene, seat, source):
        return False
    amount, note = _scaled(sheet, amount, source)
    damage = "**{amount}** {source} damage{note}." if source else "**{amount}** damage{note}."
    facts = {"amount": amount, "source": escape(source), "note": note}
    if amount and sheet.condition.shield and not past_shields:
        _change(scene, seat, Resource.SHIELD, -1, "🛡️ A Shield of {seat} stops " + damage, **facts)
        return False
    was_down = sheet.down
    _change(scene, seat, Resource.HP, -amount, "💥 {seat} takes " + damage, **facts)
    if amount:
        break_charm(scene, seat)
    if sheet.down and not was_down:
        scene.report("down", "💀 {seat} is down.", seat=seat)
    return True


def heal(scene: EfeScene, seat: EfeSeat, amount: int, source: str) -> bool:
    if source and _stopped_by_immunity(scene, seat, source):
        return False
    # Being Resistant to everything does not reduce healing that names no source.
    amount, note = _scaled(seat.sheet, amount, source) if source else (amount, "")
    was_down, line = seat.sheet.down, "💚 {seat} is healed for **{healed}**{note}."
    _change(scene, seat, Resource.HP, amount, line, healed=amount, note=note)
    if was_down and not seat.sheet.down:
        scene.report("up", "{seat} is back up.", seat=seat)
    return True


def _change(
    scene: EfeScene, seat: EfeSeat, resource: Resource, by: int, line: str, **facts: object
) -> None:
    seat.sheet.change(resource, by)
    pool = secret(seat.sheet.pool(resource), seat)
    scene.report(resource.lower(), line + " {pool}", line, seat=seat, pool=pool, **facts)


def break_charm(scene: EfeScene, seat: EfeSeat) -> None:
    end_statuses(scene, seat, lambda status: status.name is StatusName.CHARMED)


def inflict(scene: EfeScene, seat: EfeSeat, status: Status) -> None:
    words = (status.name, TICK_SOURCE.get(status.name, status.name))
    immunities = [one for one in seat.sheet.statuses(StatusName.IMMUNE) if one.source]
    if any(immunity.covers(word) for immunity in immunities for word in words):
        line = "🚫 {seat} is Immune, and is not {status}."
        scene.report("immune", line, seat=seat, status=status.name)
        return
    end_statuses(scene, seat, lambda other: other.name is statuses.NULLIFIES.get(status.name))
    shown, record = status.shown(), scene.state.edit(seat)
    record.absent_sources.pop(status.title, None)
    if seat.sheet.is_suspended(status):
        seat.sheet.condition.suspended.remove(status.title)
    # A turn opens the moment the last one ends, so one not yet taken is still the "next turn".
    untaken = seat.id in scene.state.rounds.up and not record.acted
    if status.rounds and untaken and status.name not in TICK_SOURCE:
        status.rounds -= 1
    if _add(seat.sheet, status):
        verb = "gains" if status.name in STACKING else "is under" if status.unseen else "is"
        _report_status(scene, seat, status, "✨ {seat} " + verb + " {shown}.", shown, held=True)
    else:
        line = "{seat} already has {limit} statuses, which is the limit."
        scene.report("status", line, seat=seat, limit=MAX_STATUSES)


def end_statuses(scene: EfeScene, seat: EfeSeat, ends: Callable[[Status], bool]) -> None:
    condition = seat.sheet.condition
    for status in filter(ends, condition.statuses):
        line = "{seat}'s {shown} ends." if status.unseen else "{seat} is no longer {shown}."
        shown = status.name if status.name in TICK_SOURCE else status.title
        _report_status(scene, seat, status, line, shown, held=False)
        scene.state.edit(seat).absent_sources.pop(status.title, None)
    condition.statuses = [status for status in condition.statuses if not ends(status)]


def _report_status(
    scene: EfeScene, seat: EfeSeat, status: Status, line: str, shown: str, held: bool
) -> None:
    about = seat if status.unseen else None
    facts = {"status": secret(status.name, about), "shown": secret(shown, about)}
    event = scene.report("status", line, seat=seat, held=held, **facts)
    event.seats["sources"] = charms.source_ids(scene.fight, seat, [status])


def _add(sheet: EfeSheet, new: Status) -> bool:
    """Stacks add up, each with its own duration. Any other status replaces its like."""
    held = sheet.condition.statuses
    for index, old in enumerate(held):
        if (old.name, old.source.casefold()) != (new.name, new.source.casefold()):
            continue
        if new.name not in STACKING:
            held[index] = new
            return True
        if (old.rounds, old.until) == (new.rounds, new.until):
            old.amount = min(old.amount + new.amount, MAX_AMOUNT)
            return True
    if len(held) == MAX_STATUSES:
        return False
    held.append(new)
    return True


def _stopped_by_immunity(scene: EfeScene, seat: EfeSeat, source: str) -> bool:
    immune = seat.sheet.has(StatusName.IMMUNE, source)
    if immune:
        line = "🚫 {seat} is Immune to " + ("{source}" if source else "it") + ": no effect."
        scene.report("immune", line, seat=seat, source=escape(source))
    return immune
