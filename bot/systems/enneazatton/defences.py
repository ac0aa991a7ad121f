"""Choosing a defence: at impact, or ahead of it."""

from typing import NamedTuple

from bot.engine import Move
from bot.errors import Refusal
from bot.systems.enneazatton import gear
from bot.systems.enneazatton.rolls import Skill
from bot.systems.enneazatton.sheet import Character
from bot.systems.enneazatton.skills import DODGE, SHIELDS
from bot.systems.enneazatton.state import (
    Battle,
    Blow,
    Clock,
    Combatant,
    Defence,
    Moment,
    Strike,
    fighter,
    tell,
)
from bot.systems.enneazatton.steps import require_standing
from bot.text import bold, escape, listing

DEFENCE_COST = 3
ATTACKED, INCOMING = "attacked", "incoming"
ROLLED = (Defence.DODGE, Defence.PARRY, Defence.BLOCK)


class Threat(NamedTuple):
    attacker: Combatant
    strike: Strike
    blow: Blow

    @property
    def at_impact(self) -> bool:
        return self.strike.landing and self.blow is self.strike.blows[0]

    def __str__(self) -> str:
        return f"{self.attacker}'s {escape(self.blow.weapon)}"


def threats(fight: Battle, seat: Combatant) -> list[Threat]:
    """The blows on their way to this seat, in the order the timeline gives."""
    found = [
        Threat(attacker, strike, blow)
        for attacker in fight.seats
        if (strike := fighter(fight, attacker).strike) and strike.target == seat.id
        for blow in strike.blows
    ]
    return sorted(found, key=lambda t: (not t.strike.landing, fighter(fight, t.attacker).shown))


def can_react(fight: Battle, threat: Threat) -> bool:
    return threat.strike.landing or fight.state.second > threat.strike.announced


def defence_skill(fight: Battle, seat: Combatant, how: Defence, weapon: str | None = None) -> Skill:
    """Refuses a defence for which the gear is not to hand."""
    if how is Defence.DODGE:
        return seat.sheet.skill(DODGE).modified("dodging", -1)
    if how is Defence.BLOCK:
        if not gear.has_shield(fight, seat):
            raise Refusal(f"{seat} has no shield in hand to block with.")
        return seat.sheet.skill(SHIELDS)
    wanted = [gear.held_weapon(fight, seat, weapon)] if weapon else seat.sheet.build.weapons
    free = [one for one in gear.free_weapons(fight, seat) if one in wanted]
    if not free:
        raise Refusal(f"{seat} has no weapon free: one that is attacking or dropped cannot parry.")
    return seat.sheet.weapon_skill(free[0])


def obstacle(
    fight: Battle, seat: Combatant, how: Defence, weapon: str | None = None, *, paying: bool = True
) -> str | None:
    """Why this defence cannot be made now, if it cannot."""
    if how is Defence.TAKE_IT:
        return None
    try:
        defence_skill(fight, seat, how, weapon)
    except Refusal as refusal:
        return str(refusal)
    if paying and seat.sheet.stamina.current < DEFENCE_COST:
        return f"{how} costs {DEFENCE_COST} stamina, and {seat} has {seat.sheet.stamina}."
    return None


def on_offer(fight: Battle, seat: Combatant, *, paying: bool = True) -> list[Defence]:
    """A hidden combatant's offer ignores its stamina and shield, since a gap in it would tell."""
    if seat.hidden:
        return [how for how in ROLLED if how is not Defence.PARRY or gear.free_weapons(fight, seat)]
    return [how for how in ROLLED if not obstacle(fight, seat, how, paying=paying)]


class Defend(Move[Character, Clock]):
    kind = "defend"
    answers = (ATTACKED, INCOMING)
    anytime = True

    how: Defence
    against: int | str | None = None
    """The attacker, by seat or name."""
    weapon: str | None = None

    def perform(self, scene: Moment, actor: Combatant) -> None:
        require_standing(actor)
        fight = scene.fight
        threat = self._threat(fight, actor)
        if reason := obstacle(fight, actor, self.how, self.weapon, paying=threat.at_impact):
            open_to = [h for h in Defence if not obstacle(fight, actor, h, paying=threat.at_impact)]
            raise Refusal(f"{reason} Choose {listing(map(bold, open_to), 'or')}.")
        threat.blow.defence, threat.blow.parry_with = self.how, self.weapon
        if threat.at_impact:
            return
        intent = "take" if self.how is Defence.TAKE_IT else self.how.lower()
        short = obstacle(fight, actor, self.how, self.weapon)
        warning = f"{short} It is paid at impact." if short else ""
        tell(scene, actor, "readied", f"🛡️ {actor} will {intent} {threat}.", warning)

    def _threat(self, fight: Battle, actor: Combatant) -> Threat:
        """The first blow with no defence named, or else the first, whose defence is replaced."""
        coming, whose = threats(fight, actor), "No attack"
        if self.against is not None:
            by = self.against
            attacker = fight.seat(by) if isinstance(by, int) else fight.find(by)
            coming = [threat for threat in coming if threat.attacker.id == attacker.id]
            whose = f"No attack by {bold(attacker.name)}"
        standing_order = "`/orders set when:attacked` leaves a defence for every attack."
        if not coming:
            raise Refusal(f"{whose} is on its way to {actor}. {standing_order}")
        coming = [threat for threat in coming if threat.blow.defence is None] or coming
        for threat in coming:
            if can_react(fight, threat):
                return threat
        raise Refusal(
            f"A second must pass before {actor} can react to {coming[0]}. "
            f"Name the defence from second {fight.state.second + 1}. {standing_order}"
        )
