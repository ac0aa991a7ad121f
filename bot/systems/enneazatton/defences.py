"""Choosing a defence: at impact, or ahead of it."""

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction
from typing import Annotated

from pydantic import BeforeValidator

from bot.dice.outcomes import percent
from bot.engine import Param, SeatParam, SeatRef, Suggestion, secret
from bot.errors import Refusal
from bot.systems.enneazatton import chances, gear, state
from bot.systems.enneazatton.character import Weapon
from bot.systems.enneazatton.clash import Blow, Defence
from bot.systems.enneazatton.rolls import Skill
from bot.systems.enneazatton.skills import DODGE, SHIELDS, SKILLS, WEAPONS
from bot.systems.enneazatton.state import EnneaFight, EnneaScene, EnneaSeat, Strike
from bot.systems.enneazatton.steps import require_standing
from bot.text import bold, escape, listing

DEFENCE_COST = 3
ATTACKED, INCOMING = "attacked", "incoming"
ROLLED = (Defence.DODGE, Defence.PARRY, Defence.BLOCK)
WORTH_THE_STAMINA = Fraction(1, 20)
"""The least by which a recommended defence lowers the chance of a wound."""
_UNKNOWN_ATTACK = Skill(WEAPONS, SKILLS[WEAPONS], (3, 3, 3))
VERBS = {how.value: how.split()[0].lower() for how in Defence}


@dataclass(slots=True)
class Threat:
    attacker: EnneaSeat
    strike: Strike
    blow: Blow

    @property
    def at_impact(self) -> bool:
        return self.strike.landing and self.blow is self.strike.blows[0]

    def can_be_answered(self, fight: EnneaFight) -> bool:
        strike = self.strike
        return strike.landing or (strike.absent is None and fight.state.second > strike.announced)

    def spread(self, fight: EnneaFight) -> chances.Spread:
        """What it may have rolled, for all that the table has seen."""
        if self.at_impact and self.blow.rerolled is not None:
            blows = chances.of_secondary(self.blow)
        else:
            blows = chances.of_attack(self.blow.roll.skill, state.dice_needed(fight))
        known_hit = self.at_impact and state.skips_misses(fight)
        return (known_hit and chances.successes(blows)) or blows

    def in_sight(self) -> Hashable:
        """All that its chances at impact depend on."""
        roll, new = self.blow.roll, self.blow.rerolled
        kept = None if new is None else (new, roll.faces[:new], roll.faces[new + 1 :])
        return self.attacker.id, roll.skill.name, roll.skill.targets, kept

    def would_drop(self, seat: EnneaSeat) -> bool:
        return not self.attacker.hidden and self.blow.damage >= seat.sheet.hp_left

    def __str__(self) -> str:
        return f"{self.attacker}'s {escape(self.blow.weapon)}"


def threats(fight: EnneaFight, seat: EnneaSeat | None = None) -> list[Threat]:
    """The blows on their way to this seat, or to anyone, in the order the timeline gives."""
    pending = [
        (not strike.landing, own.shown, attacker, strike)
        for attacker, own in fight.state.fighters.items()
        if (strike := own.strike)
    ]
    pending += [(not s.strike.landing, 0, s.attacker, s.strike) for s in state.late_strikes(fight)]
    return [
        Threat(state.attacker_seat(fight, attacker), strike, blow)
        for _, _, attacker, strike in sorted(pending, key=lambda each: each[:3])
        if seat is None or strike.target == seat.id
        for blow in strike.blows
    ]


def landing_on(fight: EnneaFight, seat: EnneaSeat) -> Threat | None:
    """The blow that has reached it. They arrive one at a time."""
    clock, seat_id = fight.state, seat.id
    if clock.late:
        return next((threat for threat in threats(fight, seat) if threat.at_impact), None)
    for attacker, own in clock.fighters.items():
        if (strike := own.strike) and strike.landing and strike.target == seat_id:
            return Threat(fight.seat(attacker), strike, strike.blows[0])
    return None


def defence_skill(fight: EnneaFight, seat: EnneaSeat, how: Defence, weapon: str | None) -> Skill:
    if how is Defence.PARRY:
        return seat.sheet.weapon_skill(_parrying_weapon(fight, seat, weapon))
    if how is Defence.BLOCK:
        return seat.sheet.skill(SHIELDS)
    skill = seat.sheet.skill(DODGE)
    if not state.defences_are_even(fight):
        return skill.modified("dodging", -1)
    # A Dodge that was edited to roll no Agility takes it where that die would be.
    die = skill.attributes.index("Agi") if "Agi" in skill.attributes else 1
    return skill.modified(f"dodging: {skill.attributes[die]}", -1, only_die=die)


def _parrying_weapon(fight: EnneaFight, seat: EnneaSeat, typed: str | None) -> Weapon:
    named = gear.held_weapon(fight, seat, typed) if typed else None
    for weapon in gear.free_weapons(fight, seat):
        if named is None or weapon is named:
            return weapon
    raise Refusal(f"{seat} has no weapon free: one that is attacking or not in hand cannot parry.")


def why_not(
    fight: EnneaFight, seat: EnneaSeat, how: Defence, weapon: str | None = None, paying: bool = True
) -> str | None:
    """Why this defence cannot be made now, if it cannot."""
    if how is Defence.BLOCK and not gear.has_shield(fight, seat):
        return f"{seat} has no shield in hand to block with."
    if how is Defence.PARRY:
        try:
            _parrying_weapon(fight, seat, weapon)
        except Refusal as refusal:
            return str(refusal)
    if paying and how in ROLLED and seat.sheet.stamina_left < DEFENCE_COST:
        return f"{how} costs {DEFENCE_COST} stamina, and {seat} has {seat.sheet.stamina}."
    return None


def is_asked(seat: EnneaSeat) -> bool:
    """Whether it gets a choice at impact. A hidden combatant always does."""
    return seat.hidden or seat.sheet.stamina_left >= DEFENCE_COST


def on_offer(fight: EnneaFight, seat: EnneaSeat, *, paying: bool = True) -> list[Defence]:
    """A hidden combatant's offer ignores its stamina and gear, to keep them secret."""
    if paying and not is_asked(seat):
        return []
    parry = [Defence.PARRY] if seat.hidden or gear.free_weapons(fight, seat) else []
    block = [Defence.BLOCK] if seat.hidden or gear.has_shield(fight, seat) else []
    return [Defence.DODGE, *parry, *block]


def possible(fight: EnneaFight, seat: EnneaSeat, *, paying: bool = False) -> list[Defence]:
    """The rolled defences that it really has, hidden or not."""
    return [how for how in ROLLED if not why_not(fight, seat, how, paying=paying)]


def wound_chance(
    fight: EnneaFight,
    blows: chances.Spread,
    seat: EnneaSeat,
    how: Defence,
    weapon: str | None = None,
) -> Fraction:
    if how is Defence.TAKE_IT:
        return chances.wound(blows, how)
    answers = chances.of_roll(defence_skill(fight, seat, how, weapon), state.dice_needed(fight))
    met = chances.successes(blows) if state.skips_misses(fight) else blows
    if not met:
        return Fraction(0)
    even = state.defences_are_even(fight)
    return chances.share(met, blows) * chances.wound(met, how, answers, even)


def best_first(
    fight: EnneaFight, seat: EnneaSeat, threat: Threat, rolled: list[Defence]
) -> list[Defence]:
    """With Take it, which comes before any that is not worth its stamina.

    Any gain is worth it against a blow that would drop them.
    """
    risks = risks_of(fight, seat, threat, rolled)
    risks[Defence.TAKE_IT] -= 0 if threat.would_drop(seat) else WORTH_THE_STAMINA
    return sorted(risks, key=risks.__getitem__)


def risks_of(
    fight: EnneaFight, seat: EnneaSeat, threat: Threat | None, rolled: list[Defence]
) -> dict[Defence, Fraction]:
    """The chance of a wound, Take it first. A hidden attacker, or none, counts as average."""
    if threat is None or threat.attacker.hidden:
        blows = chances.of_attack(_UNKNOWN_ATTACK, state.dice_needed(fight))
    else:
        blows = threat.spread(fight)
    return {how: wound_chance(fight, blows, seat, how) for how in (Defence.TAKE_IT, *rolled)}


def _suggest_attackers(scene: EnneaScene, actor: EnneaSeat) -> list[Suggestion]:
    return [Suggestion(threat.attacker.name) for threat in threats(scene.fight, actor)]


HOW = Param("Dodge, Parry and Block cost 3 stamina, paid at impact", label="Defence", choices=VERBS)
FROM_VERB = BeforeValidator(lambda verb: next((h for h in VERBS if VERBS[h] == verb), verb))
AGAINST = SeatParam("Which attacker, if not the next", label="Attacker", suggest=_suggest_attackers)
WEAPON = Param(
    "What to parry with, if not the first weapon that is free", suggest=gear.suggest_weapons
)


class Defend(state.EnneaMove):
    kind = "defend"
    answers = (ATTACKED, INCOMING)
    anytime = True

    how: Annotated[Defence, HOW, FROM_VERB]
    against: Annotated[SeatRef | None, AGAINST] = None
    weapon: Annotated[str | None, WEAPON] = None
    or_nearest: bool | None = None
    """On a hidden NPC's buttons: if it cannot be made, the best that can is made instead."""

    def check(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        require_standing(actor)
        fight, paying = scene.fight, self._threat(scene.fight, actor).at_impact
        if reason := why_not(fight, actor, self._how(scene, actor), self.weapon, paying):
            others = [bold(how) for how in Defence if not why_not(fight, actor, how, paying=paying)]
            raise Refusal(f"{reason} Choose {listing(others, 'or')}.")

    def chance(self, scene: EnneaScene, actor: EnneaSeat) -> str:
        fight, threat = scene.fight, self._threat(scene.fight, actor)
        unseen_dice = threat.blow.rerolled is not None and not threat.at_impact
        if unseen_dice or (threat.attacker.hidden and not scene.by_gm):
            return ""
        how = self._how(scene, actor)
        risk = percent(wound_chance(fight, threat.spread(fight), actor, how, self.weapon))
        cost = "free" if how is Defence.TAKE_IT else f"{DEFENCE_COST} stamina"
        return ("" if how is self.how else f"{how} instead: ") + f"{risk} to be wounded · {cost}"

    def perform(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        threat, how = self._threat(scene.fight, actor), self._how(scene, actor)
        blow = threat.blow
        blow.defence, blow.parry_with = how, self.weapon
        if threat.at_impact:
            threat.strike.held = False
            return
        line = "🛡️ {seat} will {how} {attacker}'s {weapon}."
        reason = why_not(scene.fight, actor, how, self.weapon)
        lines = [line + " {reason} It is paid at impact.", line] if reason else [line]
        facts = {"attacker": threat.attacker, "how": VERBS[how], "weapon": escape(blow.weapon)}
        scene.report("readied", *lines, seat=actor, reason=secret(reason, actor), **facts)

    def _how(self, scene: EnneaScene, actor: EnneaSeat) -> Defence:
        # A standing order presses the same buttons, but has its own list to fall back on.
        if scene.by_order or not self.or_nearest or self.how is Defence.TAKE_IT:
            return self.how
        fight, threat = scene.fight, self._threat(scene.fight, actor)
        able = possible(fight, actor, paying=threat.at_impact)
        return self.how if self.how in able else best_first(fight, actor, threat, able)[0]

    def _threat(self, fight: EnneaFight, actor: EnneaSeat) -> Threat:
        """The first blow with no defence named, or else the first, whose defence is replaced."""
        if self.against is None and (here := landing_on(fight, actor)) and not here.blow.defence:
            return here
        coming, whose = threats(fight, actor), "No attack"
        if self.against is not None:
            attacker = fight.find(self.against)
            coming = [threat for threat in coming if threat.attacker is attacker]
            whose = f"No attack by {attacker}"
        if not coming:
            raise Refusal(f"{whose} is on its way to {actor}.")
        coming = [threat for threat in coming if threat.blow.defence is None] or coming
        for threat in coming:
            if threat.can_be_answered(fight):
                return threat
        raise Refusal(
            f"A second must pass before {actor} can react to {coming[0]}. "
            f"Name the defence from second {fight.state.second + 1}."
        )
