"""An attack lands: the defence is paid and rolled, and the blow does its work."""

from bot.engine import Option
from bot.systems.enneazatton import clash, dying
from bot.systems.enneazatton.clash import Outcome
from bot.systems.enneazatton.defences import DEFENCE_COST, defence_skill, obstacle, on_offer
from bot.systems.enneazatton.rolls import Result, flags
from bot.systems.enneazatton.state import (
    Blow,
    Combatant,
    Defence,
    Moment,
    Strike,
    Task,
    dice_needed,
    fighter,
    tell,
)
from bot.text import escape, plural

ASK_DEFENCE = Option(
    "ask_defence",
    "always",
    "`always` defends blind against every attack; `on_hit` skips misses, for fewer waits.",
    choices=("always", "on_hit"),
)
FUMBLE_SECONDS = 3
SHIELD_SHOCK = 3
_SMALL_PRINT = "\n-# "
_STOPPED = {Defence.DODGE: "Dodged", Defence.PARRY: "Parried", Defence.BLOCK: "Blocked"}


def land(scene: Moment, attacker: Combatant) -> bool:
    """Land the attacker's next blow. False if it must wait for a defence to be chosen."""
    fight, strike = scene.fight, fighter(scene.fight, attacker).strike
    assert strike is not None
    target = None if strike.target is None else fight.seat(strike.target)
    if target is None or target.sheet.dead:
        scene.tell("miss", f"💨 {attacker}'s attack has nobody left to hit.")
        _follow_through(scene, attacker, strike)
        return True
    if not strike.landing and _is_under_attack(scene, target):
        return False
    strike.landing = True
    how = _chosen_defence(scene, target, strike.blows[0])
    if how is None:
        return False
    _resolve(scene, attacker, target, strike, how)
    if not strike.blows:
        _follow_through(scene, attacker, strike)
    return True


def _is_under_attack(scene: Moment, target: Combatant) -> bool:
    """One blow at a time, since each defence changes what the next can afford."""
    strikes = [own.strike for own in scene.state.fighters.values() if own.strike]
    return any(strike.landing and strike.target == target.id for strike in strikes)


def _chosen_defence(scene: Moment, target: Combatant, blow: Blow) -> Defence | None:
    spared = scene.option(ASK_DEFENCE.name) == "on_hit" and not blow.roll.result.success
    if target.sheet.down or spared:
        return Defence.TAKE_IT
    if blow.defence and (reason := obstacle(scene.fight, target, blow.defence, blow.parry_with)):
        seen = f"⚠️ {target} does not {blow.defence.lower()} after all."
        tell(scene, target, "unready", seen, reason)
        blow.defence = None
    return blow.defence or (None if on_offer(scene.fight, target) else Defence.TAKE_IT)


def _resolve(
    scene: Moment, attacker: Combatant, target: Combatant, strike: Strike, how: Defence
) -> None:
    blow = strike.blows.pop(0)
    _show_attack(scene, attacker, target, blow)
    attack, defence = clash.attack_result(blow), None
    if how is not Defence.TAKE_IT:
        defence = _defend(scene, target, how, blow.parry_with)
    outcome = clash.judge(attack, how, defence)
    word = {Outcome.MISS: "💨 **Miss**", Outcome.HIT: "💥 **Hit**"}.get(outcome)
    verdict = word or f"🛡️ **{_STOPPED[how]}**"
    reason = _reason(attack, defence, outcome)
    scene.tell("outcome", f"{verdict}{reason}.", veiled=f"{verdict}.", about=[attacker, target])
    if defence is not None:
        _defence_triggers(scene, attacker, target, strike, how, defence)
    if outcome is Outcome.HIT:
        _wound(scene, attacker, target, blow)
    elif outcome is Outcome.STOPPED and how is Defence.BLOCK and defence and defence.ones < 3:
        _absorb(scene, attacker, target, blow)
    strike.fumbled |= attack.sixes == 3


def _show_attack(scene: Moment, attacker: Combatant, target: Combatant, blow: Blow) -> None:
    second = "" if blow.rerolled is None else " (secondary)"
    stance = ", who does not defend" if blow.defence is Defence.TAKE_IT else ""
    if not target.sheet.down and not on_offer(scene.fight, target):
        stance = ", who has no defence left"
    scene.tell("impact", f"⚔️ {attacker}'s {escape(blow.weapon)}{second} reaches {target}{stance}.")
    ones = blow.fresh(1)
    lines = [blow.roll.working()]
    triggers = [f"{one} {clash.TRIGGERS[one]}" for one in ones if one in clash.TRIGGERS]
    lines += [f"✨ Natural 1: {', '.join(triggers)}"] if triggers else []
    lines += flags([one for one in ones if one not in clash.TRIGGERS], blow.fresh(6))
    scene.tell("attack roll", _SMALL_PRINT.join(lines), about=[attacker])


def _defend(scene: Moment, target: Combatant, how: Defence, weapon: str | None) -> Result:
    roll = defence_skill(scene.fight, target, how, weapon).roll(scene.dice, dice_needed(scene))
    target.sheet.gain_stamina(-DEFENCE_COST)
    seen = f"🛡️ {target} tries to {how.lower()}."
    tell(scene, target, "defence", seen, str(target.sheet.stamina))
    own = fighter(scene.fight, target).strike
    instinct = sum(blow.fresh(1).count("Ins") for blow in own.blows) if own else 0
    lines = [roll.working(), *flags([], roll.showing(6))]
    lines += [f"✨ Instinct, from their own attack: +{instinct} quality"] if instinct else []
    scene.tell("defence roll", _SMALL_PRINT.join(lines), about=[target])
    return roll.result.raised(instinct)


def _reason(attack: Result, defence: Result | None, outcome: Outcome) -> str:
    if defence is None or outcome is Outcome.MISS:
        return ""
    if defence.ones == 3 or attack.ones == 3:
        return ", by a triple 1"
    if defence.sixes >= 2:
        return f", through a {'triple' if defence.sixes == 3 else 'double'} 6"
    tie = outcome is Outcome.HIT and attack.quality == defence.quality
    qualities = f": attack quality {attack.quality} against defence {defence.quality}"
    return qualities + (", and only a Block wins a tie" if tie else "")


def _defence_triggers(
    scene: Moment,
    attacker: Combatant,
    target: Combatant,
    strike: Strike,
    how: Defence,
    defence: Result,
) -> None:
    """Natural 1s count whether or not the defence worked."""
    sheet, ones = target.sheet, defence.ones
    if ones and how is Defence.DODGE:
        scene.tell("trigger", f"✨ {target} may move {ones} m.")
    elif ones and how is Defence.PARRY:
        strike.parry_delay += ones
        scene.tell("trigger", f"✨ The parry costs {attacker} {plural(ones, 'second')}.")
    elif 0 < ones < 3:
        sheet.gain_stamina(ones)
        scene.tell("trigger", f"✨ {target} gains {ones}: {sheet.stamina}", about=[target])
    if ones == 3:
        sheet.gain_stamina(sheet.stamina.maximum)
        tell(scene, target, "trigger", f"🌟 {target} gets a second wind.", str(sheet.stamina))
    if ones == 3 and how is Defence.BLOCK:
        attacker.sheet.gain_stamina(-SHIELD_SHOCK)
        seen = f"🌟 The shield jars {attacker}."
        tell(scene, attacker, "trigger", seen, str(attacker.sheet.stamina))
    if defence.sixes == 3:
        sheet.condition.stamina = 0
        tell(scene, target, "trigger", f"😵 {target} is winded.", str(sheet.stamina))


def _absorb(scene: Moment, attacker: Combatant, target: Combatant, blow: Blow) -> None:
    sheet, (total, working) = target.sheet, clash.damage(blow)
    excess = max(0, total - sheet.build.shield)
    sheet.gain_stamina(-excess)
    toll = f"{excess} comes off stamina" if excess else "nothing gets through"
    left = f"{target}: {sheet.stamina}"
    line = f"{working} on Shield {sheet.build.shield}, so {toll}. {left}"
    scene.tell("absorbed", line, veiled=None if target.hidden else left, about=[attacker, target])


def _wound(scene: Moment, attacker: Combatant, target: Combatant, blow: Blow) -> None:
    sheet, own = target.sheet, fighter(scene.fight, target)
    if sheet.dying:
        sheet.condition.death_dice = max(0, (sheet.condition.death_dice or 0) - blow.damage)
        lost = plural(blow.damage, "death die", "death dice")
        scene.tell("wound", f"{target} loses {lost}.", about=[attacker, target])
        dying.tell_fate(scene, target)
        return
    total, working = clash.damage(blow)
    sheet.set_hp(sheet.hp.current - total)
    if attacker.hidden:
        veiled = (
            f"{target} is hurt."
            if target.hidden
            else f"{target} takes **{total} damage**. {sheet.hp}"
        )
    else:
        veiled = f"{target} takes {working}."
    line = f"{target} takes {working}. {sheet.hp}"
    scene.tell("wound", line, veiled=veiled, about=[attacker, target])
    if sheet.down:
        dying.tell_fate(scene, target)
    elif own.plan:
        own.plan = []
        scene.tell("plan", f"📋 {target} is hurt, so their plan is dropped.")


def _follow_through(scene: Moment, attacker: Combatant, strike: Strike) -> None:
    """A fumble or a parry puts off the attacker's next announcement."""
    own = fighter(scene.fight, attacker)
    fumbled = strike.fumbled or any(blow.roll.result.sixes == 3 for blow in strike.blows)
    own.strike = None
    if fumbled:
        attacker.sheet.condition.stamina = 0
        seen = f"😵 {attacker} overreaches, and needs {FUMBLE_SECONDS} seconds to recover."
        tell(scene, attacker, "fumble", seen, str(attacker.sheet.stamina))
    delay = strike.parry_delay + FUMBLE_SECONDS * fumbled
    own.due = own.shown = scene.state.second + delay
    if delay:
        own.task = Task(doing="off balance", done="is steady again")
