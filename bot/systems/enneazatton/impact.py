"""An attack lands: the defence is paid and rolled, and the blow does its damage."""

from dataclasses import replace

from bot.engine import moving, secret
from bot.engine.events import Audience
from bot.systems.enneazatton import clash, defences, dying, limits, plans, sidestep, state, trails
from bot.systems.enneazatton.clash import Blow, Defence, Outcome
from bot.systems.enneazatton.gear import report_stamina
from bot.systems.enneazatton.rolls import Result, Roll, benefits_and_setbacks
from bot.systems.enneazatton.state import (
    EnneaScene,
    EnneaSeat,
    LateStrike,
    Strike,
    Task,
    seat_state,
)
from bot.text import escape, plural

FUMBLE_SECONDS = 3
SHIELD_SHOCK = 3
_STOPPED = {Defence.DODGE: "Dodged", Defence.PARRY: "Parried", Defence.BLOCK: "Blocked"}
_VERDICTS = {Outcome.MISS: "💨 **Miss**", Outcome.HIT: "🎯 **Hit**"}


def land(scene: EnneaScene, attacker: EnneaSeat, strike: Strike) -> bool:
    """Land the attacker's next blow. False if it must wait for a defence, or for the GM."""
    target = None if strike.target is None else scene.fight.seat(strike.target)
    if target is None or (target.sheet.down and (target.sheet.dead or not strike.at_fallen)):
        _find_nobody(scene, attacker, target, strike)
        _end_attack(scene, attacker, strike)
        return True
    # One blow at a time, since each defence changes what the next can afford.
    if not strike.landing and defences.landing_on(scene.fight, target):
        return False
    strike.landing, blow = True, strike.blows[0]
    if scene.fight.board and _misses_by_distance(scene, attacker, target, strike):
        if not strike.blows:
            _end_attack(scene, attacker, strike)
        return True
    how, unattended = _chosen_defence(scene, target, blow), strike.held or scene.timed_out
    strike.held = how is not None and unattended and _needs_a_person(attacker, target, blow)
    if how is None or strike.held:
        return False
    _resolve(scene, attacker, target, strike, how)
    if not strike.blows:
        _end_attack(scene, attacker, strike)
    return True


def _misses_by_distance(
    scene: EnneaScene, attacker: EnneaSeat, target: EnneaSeat, strike: Strike
) -> bool:
    """Takes the next blow off if so. A late one is not measured, as its attacker has moved on."""
    fight, blow = scene.fight, strike.blows[0]
    trails.announce(scene, target)
    if blow.reach is None or strike.absent is not None:
        return False
    if attacker.token and attacker.token.excused:
        attacker.token.excused = False
        for each in strike.blows:
            each.reach = None
    if blow.reach is None or moving.within(fight, attacker, target, blow.reach):
        return False
    strike.blows.pop(0)
    strike.held = False
    strike.fumbled |= blow.roll.result.sixes == 3
    line = "💨 {attacker}'s {weapon} misses, since {target} is out of reach."
    scene.report("miss", line, attacker=attacker, target=target, weapon=escape(blow.weapon))
    return True


def _find_nobody(
    scene: EnneaScene, attacker: EnneaSeat, target: EnneaSeat | None, strike: Strike
) -> None:
    if target is not None:
        line = "💨 {attacker}'s attack lapses, since {target} is down."
        scene.report("miss", line, attacker=attacker, target=target)
    elif departure := scene.fight.departure(strike.absent):
        scene.state.late.append(LateStrike(attacker.id, replace(strike, target=strike.absent)))
        line = "⏳ {attacker}'s attack will land if {target} comes back."
        scene.report("waiting", line, attacker=attacker, target=departure.seat)
    else:
        scene.report("miss", "💨 {attacker}'s attack has nobody left to hit.", attacker=attacker)


def _needs_a_person(attacker: EnneaSeat, target: EnneaSeat, blow: Blow) -> bool:
    """Whether its best roll could kill a player's character.

    Taking a hidden NPC's blow is the default however hard it hits, so that the prompt tells
    nothing. Such a blow stops here instead, if it could drop them.
    """
    sheet = target.sheet
    if target.npc:
        return False
    if attacker.hidden and blow.defence is Defence.TAKE_IT and not sheet.down:
        return blow.worst_damage() >= sheet.hp_left
    if sheet.dying:
        return blow.damage >= (sheet.condition.death_dice or 0)
    return sheet.hp_left - blow.worst_damage() <= -2 * limits.DEATH_DICE


def _chosen_defence(scene: EnneaScene, target: EnneaSeat, blow: Blow) -> Defence | None:
    fight, how = scene.fight, blow.defence
    known_miss = state.skips_misses(fight) and not blow.roll.result.success
    if target.sheet.down or known_miss:
        return Defence.TAKE_IT
    if how and (reason := defences.why_not(fight, target, how, blow.parry_with)):
        line = "⚠️ {seat} does not {how} after all."
        facts = {"seat": target, "how": how.lower(), "reason": secret(reason, target)}
        scene.report("unready", line + " {reason}", line, **facts)
        blow.defence = None
    return blow.defence or (None if defences.is_asked(target) else Defence.TAKE_IT)


def _resolve(
    scene: EnneaScene, attacker: EnneaSeat, target: EnneaSeat, strike: Strike, how: Defence
) -> None:
    blow = strike.blows.pop(0)
    attack = blow.result
    if not scene.silent:
        _show_attack(scene, attacker, target, blow)
    defence = None if how is Defence.TAKE_IT else _defend(scene, target, how, blow.parry_with)
    even = state.defences_are_even(scene.fight)
    outcome = clash.decide(attack, how, defence, even)
    if not scene.silent:
        verdict = _VERDICTS.get(outcome) or "🛡️ **" + _STOPPED[how] + "**"
        why = secret(
            _explain(attack, defence, outcome, even and how is not Defence.BLOCK), attacker, target
        )
        facts = {"attacker": attacker, "target": target, "outcome": outcome, "why": why}
        goes_without_saying = outcome is Outcome.HIT and defence is None and not target.sheet.dying
        lines = [""] if goes_without_saying else [verdict + "{why}.", verdict + "."]
        scene.report("outcome", *lines, **facts)
    if defence is not None:
        # The attacker of a late strike has long since moved on.
        if how is Defence.PARRY and defence.ones and strike.absent is None:
            _delay(scene, attacker, strike, defence.ones)
        _defence_triggers(scene, attacker, target, how, defence)
    if outcome is Outcome.HIT:
        _wound(scene, attacker, target, blow)
    elif outcome is Outcome.STOPPED and how is Defence.BLOCK and defence and defence.ones < 3:
        _absorb(scene, attacker, target, blow)
    strike.fumbled |= attack.sixes == 3


def _show_attack(scene: EnneaScene, attacker: EnneaSeat, target: EnneaSeat, blow: Blow) -> None:
    line = "⚔️ {attacker}'s {weapon}" + ("" if blow.rerolled is None else " (secondary)")
    ending = ", who does not defend." if blow.defence is Defence.TAKE_IT else "."
    if not target.sheet.down and not defences.is_asked(target):
        ending = ", who has no stamina to defend."
    line += " reaches {target}" + ending
    scene.report("impact", line, attacker=attacker, target=target, weapon=escape(blow.weapon))
    ones = blow.showing(1)
    triggers = [f"{one} {clash.TRIGGERS[one]}" for one in ones if one in clash.TRIGGERS]
    notes = [f"✨ Natural 1: {', '.join(triggers)}"] if triggers else []
    notes += benefits_and_setbacks([o for o in ones if o not in clash.TRIGGERS], blow.showing(6))
    _report_roll(scene, attacker, "attack roll", blow.roll, blow.result, notes)


def _defend(scene: EnneaScene, target: EnneaSeat, how: Defence, weapon: str | None) -> Result:
    skill = defences.defence_skill(scene.fight, target, how, weapon)
    roll = skill.roll(scene.dice, state.dice_needed(scene.fight))
    target.sheet.gain_stamina(-defences.DEFENCE_COST)
    own = seat_state(scene.fight, target).strike
    instinct = sum([blow.showing(1).count("Ins") for blow in own.blows]) if own else 0
    result = roll.result.raised(instinct)
    if not scene.silent:
        report_stamina(scene, target, "defence", "🛡️ {seat} tries to {how}.", how=how.lower())
        notes = benefits_and_setbacks([], roll.showing(6))
        notes += [f"✨ Instinct, from their own attack: +{instinct} quality"] if instinct else []
        _report_roll(scene, target, "defence roll", roll, result, notes)
    return result


def _report_roll(
    scene: EnneaScene, seat: EnneaSeat, kind: str, roll: Roll, result: Result, notes: list[str]
) -> None:
    working = " · ".join([roll.working().replace("\n-# ", " "), *notes])
    facts = {"skill": escape(roll.skill.name), "faces": roll.faces, "quality": result.quality}
    hidden = {name: secret(fact, seat) for name, fact in facts.items()}
    scene.report(kind, "🎲 {working}", seat=seat, working=secret(working, seat), **hidden)


def _explain(attack: Result, defence: Result | None, outcome: Outcome, by_total: bool) -> str:
    if defence is None or outcome is Outcome.MISS:
        return ""
    if defence.ones == 3 or attack.ones == 3:
        return ", by a triple 1"
    if defence.sixes >= 2:
        return f", through a {'triple' if defence.sixes == 3 else 'double'} 6"
    tie = attack.quality == defence.quality
    qualities = f": attack quality {attack.quality} against defence {defence.quality}"
    if tie and by_total:
        lower = "lower" if outcome is Outcome.STOPPED else "not lower"
        return f"{qualities}, and the defence's total is {lower}: {defence.total} to {attack.total}"
    return qualities + (", and only a Block wins a tie" if tie and outcome is Outcome.HIT else "")


def _delay(scene: EnneaScene, attacker: EnneaSeat, strike: Strike, seconds: int) -> None:
    strike.parry_delay += seconds
    line = "✨ The parry costs {seat} {seconds} " + ("second." if seconds == 1 else "seconds.")
    scene.report("trigger", line, seat=attacker, seconds=seconds)


def _defence_triggers(
    scene: EnneaScene, attacker: EnneaSeat, target: EnneaSeat, how: Defence, defence: Result
) -> None:
    """Natural 1s count whether or not the defence worked."""
    sheet, ones = target.sheet, defence.ones
    if ones and how is Defence.DODGE and scene.fight.board:
        sidestep.step_aside(scene, target, attacker, ones)
    elif ones and how is Defence.DODGE:
        scene.report("trigger", "✨ {seat} may move {metres} m.", seat=target, metres=ones)
    elif 0 < ones < 3 and how is Defence.BLOCK:
        sheet.gain_stamina(ones)
        facts = {"gain": secret(ones, target), "stamina": secret(sheet.stamina, target)}
        scene.report("trigger", "✨ {seat} gains {gain}: {stamina}", seat=target, **facts)
    if ones == 3:
        sheet.gain_stamina(sheet.max_stamina)
        report_stamina(scene, target, "trigger", "🌟 {seat} gets a second wind.")
    if ones == 3 and how is Defence.BLOCK:
        before = attacker.sheet.stamina
        attacker.sheet.gain_stamina(-SHIELD_SHOCK)
        report_stamina(scene, attacker, "trigger", "🌟 The shield jars {seat}.")
        scene.report_shortfall(attacker, before, SHIELD_SHOCK)
    if defence.sixes == 3:
        sheet.condition.stamina = 0
        report_stamina(scene, target, "trigger", "😵 {seat} is winded.")


def _absorb(scene: EnneaScene, attacker: EnneaSeat, target: EnneaSeat, blow: Blow) -> None:
    sheet, (total, working) = target.sheet, blow.total_damage()
    before, excess = sheet.stamina, max(0, total - sheet.build.shield)
    sheet.gain_stamina(-excess)
    if scene.silent:
        return
    effect = "{excess} comes off stamina." if excess else "nothing gets through."
    line = "{working} on Shield {shield}, so " + effect + " {target}: {stamina}"
    facts = {"working": working, "damage": total, "shield": sheet.build.shield, "excess": excess}
    hidden = {name: secret(fact, attacker, target) for name, fact in facts.items()}
    others = {"attacker": attacker, "target": target, "stamina": secret(sheet.stamina, target)}
    scene.report("absorbed", line, "{target}: {stamina}", **others, **hidden)
    scene.report_shortfall(target, before, excess)
    if attacker.hidden and excess > before.current:
        scene.events[-1].audience = Audience.GM  # How far it fell short tells the damage.


def _wound(scene: EnneaScene, attacker: EnneaSeat, target: EnneaSeat, blow: Blow) -> None:
    sheet = target.sheet
    if sheet.dying:
        sheet.condition.death_dice = max(0, (sheet.condition.death_dice or 0) - blow.damage)
        lost = secret(plural(blow.damage, "death die", "death dice"), attacker, target)
        scene.report("wound", "{target} loses {lost}.", attacker=attacker, target=target, lost=lost)
        dying.report_health(scene, target)
        return
    total, working = blow.total_damage()
    sheet.hp_left -= total
    if not scene.silent:
        _report_wound(scene, attacker, target, total, working)
    if sheet.down:
        dying.report_health(scene, target)
    plans.drop(scene, target, "📋 {seat} is hurt, so their plan is dropped.")


def _report_wound(
    scene: EnneaScene, attacker: EnneaSeat, target: EnneaSeat, total: int, working: str
) -> None:
    scene.report(
        "wound",
        "💥 {target} takes {working}. {hp}",
        "💥 {target} takes {working}.",
        "💥 {target} takes **{damage} damage**. {hp}",
        "💥 {target} is hurt.",
        attacker=attacker,
        target=target,
        working=secret(working, attacker),
        damage=secret(total, attacker if target.hidden else None),
        hp=secret(target.sheet.hp, target),
    )


def _end_attack(scene: EnneaScene, attacker: EnneaSeat, strike: Strike) -> None:
    """A fumble or a parry puts off the attacker's next announcement."""
    if strike.target is not None and strike.absent is not None:
        scene.state.late = [late for late in scene.state.late if late.strike is not strike]
        return
    own, delay = seat_state(scene.fight, attacker), strike.parry_delay
    own.strike = None
    if strike.fumbled or (strike.blows and any(b.roll.result.sixes == 3 for b in strike.blows)):
        attacker.sheet.condition.stamina, delay = 0, delay + FUMBLE_SECONDS
        line = "😵 {seat} overreaches, and needs {seconds} seconds to recover."
        report_stamina(scene, attacker, "fumble", line, seconds=FUMBLE_SECONDS)
    own.due = own.shown = scene.state.second + delay
    if delay:
        own.task = Task(doing="off balance", done="is steady again")
