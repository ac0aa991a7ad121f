"""What a player may not do without the Judge, at a table with `approvals` on."""

from bot.engine.options import APPROVALS
from bot.systems.efe.options import setting
from bot.systems.efe.rules import costs, deeds
from bot.systems.efe.sheet.abilities import Ability, CustomThreshold, Giftable, Special
from bot.systems.efe.sheet.statuses import Status, StatusName
from bot.systems.efe.sheet.tables import DEFAULT_DIE, Effect
from bot.systems.efe.state import Act, Deed, EfeFight, EfeSeat, Plan
from bot.text import bold, escape, listing

MOST_POISON = 12


def binds(fight: EfeFight, seat: EfeSeat) -> bool:
    """For what happens by itself, whoever set it off."""
    return bool(setting(fight, APPROVALS)) and not (seat.npc or fight.aside)


def needs_judge(fight: EfeFight, seat: EfeSeat, ability: Ability) -> bool:
    return binds(fight, seat) and _is_drastic(ability.status, ability.amount)


def _is_drastic(name: StatusName | None, amount: int) -> bool:
    """No Feature, Special or Gear is warrant enough for these."""
    return name is StatusName.IMMUNE or (name is StatusName.POISONED and amount > MOST_POISON)


def request_for(fight: EfeFight, actor: EfeSeat, deed: Deed) -> str:
    """The deed in words for the Judge, or nothing if the player may simply do it."""
    ability, status, claims = costs.ability_of(actor, deed), deed.status, []
    own = deeds.fill(actor, deed.act, Plan(), ability)
    if deed.effect is not Effect.NONE and deed.die > max(own.die, DEFAULT_DIE):
        claims.append(f"a d{deed.die}")
    if status and (_is_drastic(status.name, status.amount) or not _within(status, own.status)):
        claims.append(status.shown())
    if ability and deed.act is Act.FREE and _is_endless(ability):
        claims.append("no cost and no limit")
    if not claims:
        return ""
    what = bold(deed.using) if deed.using else f"“{escape(deed.words)}”" if deed.words else ""
    # A request outlasts renames and erasures, so it names nobody.
    on = ""
    if deed.target is not None and deed.target != actor.id:
        on = "on an ally" if fight.seat(deed.target).side == actor.side else "on a foe"
    return " ".join(filter(None, ("the", deed.act, what, on))) + f", with {listing(claims)}"


def _within(status: Status, own: Status | None) -> bool:
    if own is None or (status.name, status.source.casefold()) != (own.name, own.source.casefold()):
        return False
    shorter = not own.timed or 0 < (status.rounds or 0) <= (own.rounds or 0)
    return status.amount <= own.amount and (shorter or status.rounds == own.rounds)


def _is_endless(ability: Ability) -> bool:
    gift = isinstance(ability, Giftable) and ability.gift
    granted = gift or isinstance(ability, CustomThreshold)
    limited = ability.cost or ability.uses or isinstance(ability, Special)
    return not (granted or limited)
