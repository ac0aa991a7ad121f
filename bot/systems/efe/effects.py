"""Damage, healing, and statuses coming and going."""

from collections.abc import Callable

from bot.systems.efe.dice import named, total, working
from bot.systems.efe.sheet import EfeSheet
from bot.systems.efe.state import Deed, EfeScene, EfeSeat, EffectRoll
from bot.systems.efe.statuses import (
    MAX_STATUSES,
    NULLIFIES,
    STACKING,
    TICK_SOURCE,
    Status,
    StatusName,
)
from bot.systems.efe.tables import MAX_AMOUNT, Effect, Rating, Resource, fifth
from bot.text import escape

UNSEEN = (*STACKING, StatusName.ACTIVE)
"""Numbers rather than things an onlooker sees, so a hidden seat keeps them to itself."""


def take_effect(scene: EfeScene, actor: EfeSeat, deed: Deed, critical: bool) -> None:
    if deed.ends:
        end_statuses(scene, actor, lambda status: status.name is deed.ends)
    landed, face = True, 0
    if deed.effect is not Effect.NONE:
        face = scene.dice.roll(deed.die)
        roll = EffectRoll(
            id=scene.state.new_id(), seat=actor.id, deed=deed, critical=critical, face=face
        )
        landed = apply_roll(scene, roll)
    if deed.status and deed.harmful and not deed.status.harmful:
        inflict(scene, actor, _status_of(deed, deed.status, face, critical))
    elif landed:
        pass_on_status(scene, deed, face, critical)


def apply_roll(scene: EfeScene, roll: EffectRoll) -> bool:
    """Show an effect die, and harm or heal by it. Returns whether it landed."""
    actor, deed = scene.fight.seat(roll.seat), roll.deed
    bonuses = actor.sheet.bonuses(deed.rating)
    bonuses += named("Conviction", roll.conviction * actor.sheet.build.bonus(Rating.WILL))
    amount = total(roll.face, bonuses) * (2 if roll.critical else 1)
    doubled = f", ×2 Critical = **{amount}**" if roll.critical else ""
    label, apply = ("Damage", hit) if deed.effect is Effect.DAMAGE else ("Healing", heal)
    line = f"🎲 {label}: {working(deed.die, roll.face, bonuses)}{doubled}"
    scene.tell("effect", line, about=[actor])
    if deed.target is None:
        return False
    target = scene.fight.seat(deed.target)
    roll.hp_before = target.sheet.condition.hp
    landed = apply(scene, target, amount, deed.source)
    roll.hp_after = target.sheet.condition.hp
    scene.state.last_effect = roll if landed else None
    return landed


def pass_on_status(scene: EfeScene, deed: Deed, face: int, critical: bool) -> None:
    if deed.status is None or deed.target is None:
        return
    target = scene.fight.seat(deed.target)
    if not target.sheet.down and not _shrugs_off(scene, target, deed.source):
        inflict(scene, target, _status_of(deed, deed.status, face, critical))


def _status_of(deed: Deed, declared: Status, face: int, critical: bool) -> Status:
    status = declared.model_copy()
    if face and status.name is StatusName.BURNING:
        status.amount = fifth(face)
    if critical and deed.doubles and status.rounds:
        status.rounds *= 2
    return status


def scaled(sheet: EfeSheet, amount: int, source: str) -> tuple[int, str]:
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
    if _shrugs_off(scene, seat, source):
        return False
    amount, note = scaled(sheet, amount, source)
    damage = " ".join(filter(None, (f"**{amount}**", escape(source), "damage"))) + note
    if amount and sheet.condition.shield and not past_shields:
        sheet.change(Resource.SHIELD, -1)
        _tell_pool(scene, seat, f"🛡️ A Shield of {seat} stops {damage}.", Resource.SHIELD)
        return False
    was_down = sheet.down
    sheet.change(Resource.HP, -amount)
    _tell_pool(scene, seat, f"💥 {seat} takes {damage}.", Resource.HP)
    if amount:
        break_charm(scene, seat)
    if sheet.down and not was_down:
        scene.tell("down", f"💀 {seat} is down.")
    return True


def heal(scene: EfeScene, seat: EfeSeat, amount: int, source: str) -> bool:
    if source and _shrugs_off(scene, seat, source):
        return False
    # Being Resistant to everything is a ward against harm, not against a bandage.
    amount, note = scaled(seat.sheet, amount, source) if source else (amount, "")
    was_down = seat.sheet.down
    seat.sheet.change(Resource.HP, amount)
    _tell_pool(scene, seat, f"💚 {seat} is healed for **{amount}**{note}.", Resource.HP)
    if was_down and not seat.sheet.down:
        scene.tell("up", f"{seat} is back up.")
    return True


def break_charm(scene: EfeScene, seat: EfeSeat) -> None:
    end_statuses(scene, seat, lambda status: status.name is StatusName.CHARMED)


def inflict(scene: EfeScene, seat: EfeSeat, status: Status) -> None:
    if _is_immune_to(seat.sheet, status):
        scene.tell("immune", f"🚫 {seat} is Immune, and is not {status.name}.")
        return
    end_statuses(scene, seat, lambda other: other.name is NULLIFIES.get(status.name))
    shown = str(status)
    # A turn opens the moment the last one ends, so one not yet taken is still the "next turn".
    untaken = seat.id in scene.state.rounds.up and not scene.state.of(seat).acted
    if status.rounds and untaken and status.name not in TICK_SOURCE:
        status.rounds -= 1
    if not _add(seat.sheet, status):
        scene.tell("status", f"{seat} already has {MAX_STATUSES} statuses, which is the limit.")
    elif status.name in UNSEEN:
        verb = "gains" if status.name in STACKING else "is under"
        scene.tell("status", f"✨ {seat} {verb} {shown}.", about=[seat])
    else:
        scene.tell("status", f"✨ {seat} is {shown}.")


def end_statuses(scene: EfeScene, seat: EfeSeat, ends: Callable[[Status], bool]) -> list[Status]:
    condition = seat.sheet.condition
    ended = [status for status in condition.statuses if ends(status)]
    condition.statuses = [status for status in condition.statuses if not ends(status)]
    for status in ended:
        if status.name in UNSEEN:
            scene.tell("status", f"{seat}'s {status.title} ends.", about=[seat])
        else:
            title = status.name if status.name in TICK_SOURCE else status.title
            scene.tell("status", f"{seat} is no longer {title}.")
    return ended


def _add(sheet: EfeSheet, new: Status) -> bool:
    """Stacks add up, each with its own duration. Any other status replaces its like."""
    statuses = sheet.condition.statuses
    for index, old in enumerate(statuses):
        if (old.name, old.source.casefold()) != (new.name, new.source.casefold()):
            continue
        if new.name not in STACKING:
            statuses[index] = new
            return True
        if (old.rounds, old.until) == (new.rounds, new.until):
            old.amount = min(old.amount + new.amount, MAX_AMOUNT)
            return True
    if len(statuses) == MAX_STATUSES:
        return False
    statuses.append(new)
    return True


def _is_immune_to(sheet: EfeSheet, status: Status) -> bool:
    words = (status.name, TICK_SOURCE.get(status.name, status.name))
    wards = [ward for ward in sheet.statuses(StatusName.IMMUNE) if ward.source]
    return any(ward.covers(word) for ward in wards for word in words)


def _shrugs_off(scene: EfeScene, seat: EfeSeat, source: str) -> bool:
    immune = seat.sheet.has(StatusName.IMMUNE, source)
    if immune:
        scene.tell("immune", f"🚫 {seat} is Immune to {escape(source) or 'it'}: no effect.")
    return immune


def _tell_pool(scene: EfeScene, seat: EfeSeat, line: str, resource: Resource) -> None:
    scene.tell(resource.lower(), f"{line} {seat.sheet.pool(resource)}", veiled=line, about=[seat])
