"""Putting conditions on and taking them off."""

from bot.engine import secret
from bot.systems.rulefile.format.steps import Step
from bot.systems.rulefile.play import harm, throwing
from bot.systems.rulefile.sheet import describing
from bot.systems.rulefile.sheet.checks import Terms
from bot.systems.rulefile.sheet.stats import Ending, Held
from bot.systems.rulefile.state import RuledFight, RuledScene, RuledSeat
from bot.text import escape

EFFECT = "effect"
_UNCOUNTED: dict[str, Ending] = {
    "end of action": "action",
    "end of attack": "attack",
    "next roll": "roll",
    "end of fight": "fight",
}


def lasting(fight: RuledFight, step: Step, actor: RuledSeat, bearer: RuledSeat) -> Held:
    """A turn that is already under way is not the next one, so its end is not counted."""
    assert step.effect is not None
    held, until = Held(name=step.effect), step.until or ""
    if until in _UNCOUNTED:
        held.ends = _UNCOUNTED[until]
    elif step.rounds:
        held.ends, held.left = "round", step.rounds
    elif until or step.turns:
        counted = actor if "my" in until and not fight.aside else bearer
        held.ends = "turn start" if until.startswith("start") else "turn end"
        held.seat = None if counted.id == bearer.id else counted.id
        is_open = held.ends == "turn end" and counted.id in fight.state.rounds.started
        held.left = (step.turns or 1) + is_open
    return held


def describe(fight: RuledFight, bearer: RuledSeat, held: Held) -> str:
    whose = "their"
    if held.seat and fight.has_seat(held.seat):
        whose = f"{escape(fight.seat(held.seat).name)}'s"
    is_open = held.ends == "turn end" and (held.seat or bearer.id) in fight.state.rounds.started
    if is_open and held.left == 2:
        whose += " next"
    return describing.held(bearer.sheet.book, held, whose, is_open)


def put_on(scene: RuledScene, seat: RuledSeat, held: Held) -> None:
    sheet, was_down = seat.sheet, seat.sheet.down
    if held.name in sheet.build.immune:
        name = escape(sheet.book.label(held.name))
        scene.report(EFFECT, "{effect} has no hold on {seat}.", seat=seat, effect=name)
        return
    effects = sheet.condition.effects
    earlier = next((each for each in effects if each.name == held.name), None)
    if earlier is None or earlier.ends or earlier.save:  # One that has no end outlasts any other.
        effects[:] = [*(each for each in effects if each is not earlier), held]
    else:
        held = earlier
    named = [scene.fight.seat(held.seat)] if held.seat else None
    words = "" if scene.silent else describe(scene.fight, seat, held)
    scene.report(EFFECT, "✨ {seat}: {effect}.", seat=seat, effect=words, until=named)
    _refit(scene, seat, held, was_down)


def take_off(scene: RuledScene, seat: RuledSeat, held: Held) -> None:
    was_down = seat.sheet.down
    seat.sheet.condition.effects.remove(held)
    if held.ends not in _UNCOUNTED.values():
        name = escape(seat.sheet.book.label(held.name))
        scene.report(EFFECT, "{effect} ends on {seat}.", seat=seat, effect=name, ended=True)
    _refit(scene, seat, held, was_down)


def end_all(scene: RuledScene, ending: Ending) -> None:
    for seat in scene.fight.seats:
        for held in [each for each in seat.sheet.condition.effects if each.ends == ending]:
            take_off(scene, seat, held)


def _refit(scene: RuledScene, seat: RuledSeat, held: Held, was_down: bool) -> None:
    if seat.sheet.book.rules.conditions[held.name].values:
        seat.sheet.fit_condition()
    harm.note_change(scene, seat, was_down)


def repeat_saves(scene: RuledScene, seat: RuledSeat) -> None:
    for held in list(seat.sheet.condition.effects):
        if held.save and (checked := seat.sheet.book.checked(held.save)):
            terms = Terms(checked, seat.sheet, against=held.against)
            terms.add_conditions()
            band = throwing.check(scene, terms, seat, shows_number=held.told).band
            if band and band.success:
                take_off(scene, seat, held)


def recharge(scene: RuledScene, seat: RuledSeat) -> None:
    used = seat.sheet.condition.used
    for known in seat.sheet.actions().values() if used else ():
        test, live = known.key in used and known.action.recharge, seat.sheet.live()
        if not test:
            continue
        name = secret(escape(known.label), seat)
        if not throwing.amount(scene, test, live, known.label, seat, is_test=True):
            scene.report(
                "recharged", "🪫 {seat} does not get {action} back.", seat=seat, action=name
            )
        else:
            del used[known.key]
            scene.report("recharged", "🔋 {seat} has {action} again.", seat=seat, action=name)
