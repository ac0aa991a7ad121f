"""Who is awaited, and the buttons they are offered."""

from bot.engine import TURN, Ask, Choice
from bot.systems.enneazatton import clash, gear
from bot.systems.enneazatton.attacks import ANY_WEAPON, PRIMARY_COST, SECONDARY_COST, Attack
from bot.systems.enneazatton.clock import DEATH_DICE, SettleDying
from bot.systems.enneazatton.defences import (
    ATTACKED,
    DEFENCE_COST,
    INCOMING,
    Defend,
    Threat,
    can_react,
    on_offer,
    threats,
)
from bot.systems.enneazatton.dying import the_dying
from bot.systems.enneazatton.state import Battle, Combatant, Defence, fighter, wave
from bot.systems.enneazatton.steps import Breathe
from bot.text import listing

MAX_TARGETS = 4
MAX_TWOFOLD_TARGETS = 2
MAX_NAMED = 6


def breathe() -> Choice:
    return Breathe().offer("Breathe Deep")


def turn_choices(fight: Battle, seat: Combatant, opponents: list[Combatant]) -> list[Choice]:
    """A hidden combatant's buttons do not follow its stamina."""
    stamina, choices = seat.sheet.stamina, []
    weapons = gear.held_weapons(fight, seat)
    targets = opponents[:MAX_TARGETS] if weapons else []
    if seat.hidden or stamina.current >= PRIMARY_COST:
        choices += [Attack(target=foe.id).offer(f"Attack {foe.name}") for foe in targets]
    twofold = len(weapons) > 1 and stamina.current >= PRIMARY_COST + SECONDARY_COST
    if twofold and not seat.hidden and len(targets) <= MAX_TWOFOLD_TARGETS:
        choices += [
            Attack(target=foe.id, secondary=ANY_WEAPON).offer(f"Two weapons on {foe.name}")
            for foe in targets
        ]
    choices.append(breathe())
    if seat.hidden or stamina.current < PRIMARY_COST <= stamina.maximum:
        choices += [
            Attack(target=foe.id, rest_first=True).offer(f"Rest and attack {foe.name}")
            for foe in targets
        ]
    return choices


def up_now(fight: Battle) -> list[Combatant]:
    """Those with nothing left to resolve and no plan to follow."""
    return [s for s in wave(fight) if not fighter(fight, s).busy and not fighter(fight, s).plan]


def turn(fight: Battle, seat: Combatant, choices: list[Choice]) -> Ask:
    key = str(fight.state.second)
    return Ask(
        kind=TURN, seat=seat.id, text="your turn", choices=choices, default=breathe(), key=key
    )


def defences(fight: Battle) -> list[Ask]:
    """Those owed now or, failing any, offers to name one ahead.

    Everyone sees every button, so no offer stands beside a defence that is owed, and only a seat
    whose turn it is gets buttons with its offer.
    """
    unanswered = [
        (seat, threat)
        for seat in fight.seats
        if not seat.sheet.down and (threat := _unanswered(fight, seat))
    ]
    owed = [_at_impact(fight, seat, threat) for seat, threat in unanswered if threat.at_impact]
    return owed or [_ahead(fight, seat, threat) for seat, threat in unanswered]


def _unanswered(fight: Battle, seat: Combatant) -> Threat | None:
    coming = threats(fight, seat)
    return next((one for one in coming if not one.blow.defence and can_react(fight, one)), None)


def _key(threat: Threat) -> str:
    return f"{threat.attacker.id}:{threat.strike.announced}:{threat.blow.rerolled is not None}"


def _at_impact(fight: Battle, seat: Combatant, threat: Threat) -> Ask:
    left = seat.sheet.stamina.current - DEFENCE_COST
    choices = [Defend(how=how).offer(how.value, left=left) for how in on_offer(fight, seat)]
    take_it = Defend(how=Defence.TAKE_IT).offer(Defence.TAKE_IT.value)
    could_fall = clash.worst_damage(threat.blow) >= seat.sheet.hp.current
    return Ask(
        kind=ATTACKED,
        seat=seat.id,
        text=f"defend against {threat}",
        choices=[*choices, take_it],
        default=None if could_fall else take_it,
        key=_key(threat),
    )


def _ahead(fight: Battle, seat: Combatant, threat: Threat) -> Ask:
    choices, text = [], f"`/ennea defend` ahead of {threat}"
    if seat in up_now(fight):
        text = f"name a defence ahead of {threat}"
        choices = [
            Defend(how=how, against=threat.attacker.id).offer(f"Will {how.lower()}")
            for how in [*on_offer(fight, seat, paying=False), Defence.TAKE_IT]
        ]
    return Ask(
        kind=INCOMING, seat=seat.id, text=text, choices=choices, key=_key(threat), optional=True
    )


def death_dice(fight: Battle, *, ended: bool) -> list[Ask]:
    """It has no default, so that no deadline settles a death."""
    seats = the_dying(fight)
    if not seats:
        return []
    players = [seat for seat in seats if not seat.npc]
    choices = [
        SettleDying(how="roll").offer("Roll death dice"),
        SettleDying(how="stabilise").offer("Stabilise" if len(seats) == 1 else "Stabilise all"),
    ]
    if len(seats) > 1:
        choices += [
            SettleDying(how="stabilise", seat=seat.id).offer(f"Stabilise only {seat.name}")
            for seat in players[:MAX_NAMED]
        ]
    if ended:
        choices.append(SettleDying(how="leave").offer("Leave dying"))
    names = [str(seat) for seat in seats[:MAX_NAMED]]
    names += [f"{len(seats) - MAX_NAMED} more"] if len(seats) > MAX_NAMED else []
    text = f"settle the death dice of {listing(names)}"
    # After the end, only a stored character's fate is worth a ping.
    optional = ended and (fight.exhibition or not players)
    return [Ask(kind=DEATH_DICE, seat=None, text=text, choices=choices, optional=optional)]
