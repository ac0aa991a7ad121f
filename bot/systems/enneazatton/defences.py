"""Choosing a defence: at impact, or ahead of it."""

from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import BeforeValidator

from bot.engine import Param, SeatParam, SeatRef, Suggestion, secret
from bot.errors import Refusal
from bot.systems.enneazatton import gear, state
from bot.systems.enneazatton.character import Weapon
from bot.systems.enneazatton.clash import Blow, Defence
from bot.systems.enneazatton.rolls import Skill
from bot.systems.enneazatton.skills import DODGE, SHIELDS
from bot.systems.enneazatton.state import EnneaFight, EnneaScene, EnneaSeat, Strike
from bot.systems.enneazatton.steps import require_standing
from bot.text import bold, escape, listing

DEFENCE_COST = 3
ATTACKED, INCOMING = "attacked", "incoming"
ROLLED = (Defence.DODGE, Defence.PARRY, Defence.BLOCK)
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


def defence_skill(scene: EnneaScene, seat: EnneaSeat, how: Defence, weapon: str | None) -> Skill:
    if how is Defence.PARRY:
        return seat.sheet.weapon_skill(_parrying_weapon(scene.fight, seat, weapon))
    if how is Defence.BLOCK:
        return seat.sheet.skill(SHIELDS)
    skill = seat.sheet.skill(DODGE)
    if not state.defences_are_even(scene):
        return skill.modified("dodging", -1)
    # A Dodge that was edited to roll no Agility takes it where that die would be.
    die = skill.attributes.index("Agi") if "Agi" in skill.attributes else 1
    return replace(skill, only_die=die).modified(f"dodging: {skill.attributes[die]}", -1)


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


def on_offer(fight: EnneaFight, seat: EnneaSeat, *, paying: bool = True) -> list[Defence]:
    """A hidden combatant's offer ignores its stamina and gear, to keep them secret."""
    if paying and not seat.hidden and seat.sheet.stamina_left < DEFENCE_COST:
        return []
    parry = [Defence.PARRY] if seat.hidden or gear.free_weapons(fight, seat) else []
    block = [Defence.BLOCK] if seat.hidden or gear.has_shield(fight, seat) else []
    return [Defence.DODGE, *parry, *block]


def _suggest_attackers(scene: EnneaScene, actor: EnneaSeat) -> list[Suggestion]:
    return [Suggestion(threat.attacker.name) for threat in threats(scene.fight, actor)]


HOW = Param("Dodge, Parry and Block cost 3 stamina, paid at impact", choices=VERBS)
FROM_VERB = BeforeValidator(lambda verb: next((h for h in VERBS if VERBS[h] == verb), verb))
AGAINST = SeatParam("Which attacker, if not the next", suggest=_suggest_attackers)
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

    def check(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        require_standing(actor)
        fight, paying = scene.fight, self._threat(scene.fight, actor).at_impact
        if reason := why_not(fight, actor, self.how, self.weapon, paying):
            others = [bold(how) for how in Defence if not why_not(fight, actor, how, paying=paying)]
            raise Refusal(f"{reason} Choose {listing(others, 'or')}.")

    def perform(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        threat = self._threat(scene.fight, actor)
        blow = threat.blow
        blow.defence, blow.parry_with = self.how, self.weapon
        if threat.at_impact:
            threat.strike.held = False
            return
        line = "🛡️ {seat} will {how} {attacker}'s {weapon}."
        reason = why_not(scene.fight, actor, self.how, self.weapon)
        lines = [line + " {reason} It is paid at impact.", line] if reason else [line]
        facts = {"attacker": threat.attacker, "how": VERBS[self.how], "weapon": escape(blow.weapon)}
        scene.report("readied", *lines, seat=actor, reason=secret(reason, actor), **facts)

    def _threat(self, fight: EnneaFight, actor: EnneaSeat) -> Threat:
        """The first blow with no defence named, or else the first, whose defence is replaced."""
        coming, whose = threats(fight, actor), "No attack"
        if self.against is not None:
            attacker = fight.find(self.against)
            coming = [threat for threat in coming if threat.attacker is attacker]
            whose = f"No attack by {attacker}"
        standing_order = "`/orders set when:attacked` leaves a defence for every attack."
        if not coming:
            raise Refusal(f"{whose} is on its way to {actor}. {standing_order}")
        coming = [threat for threat in coming if threat.blow.defence is None] or coming
        for threat in coming:
            if threat.can_be_answered(fight):
                return threat
        raise Refusal(
            f"A second must pass before {actor} can react to {coming[0]}. "
            f"Name the defence from second {fight.state.second + 1}. {standing_order}"
        )
