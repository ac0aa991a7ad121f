"""Who is awaited, the buttons they are offered, and every other move they might make."""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from itertools import product

from bot.engine import TURN, Action, Ask, Choice
from bot.systems.enneazatton import defences, dying, gear, odds, plans, steps
from bot.systems.enneazatton.attacks import ANY_WEAPON, PRIMARY_COST, SECONDARY_COST, Attack
from bot.systems.enneazatton.clash import Defence
from bot.systems.enneazatton.clock import DEADLY_BLOW, DEATH_DICE, LetLand, SettleDying
from bot.systems.enneazatton.defences import ATTACKED, INCOMING, Defend, Threat
from bot.systems.enneazatton.state import EnneaFight, EnneaSeat, late_strikes, seat_state
from bot.text import bold, escape, listing

MAX_TWO_WEAPON_TARGETS = 2
MAX_NAMED = 6

Foes = tuple[tuple[int, str], ...]


@lru_cache(maxsize=256)
def _choice(move: type[Action], label: str, left: int | None = None, **values: Hashable) -> Choice:
    """Cached, since prompts are rebuilt after every action. Never change the result."""
    return move.model_validate(values).offer(label, left=left)


def turn(fight: EnneaFight, seat: EnneaSeat, opponents: list[EnneaSeat]) -> Ask:
    """A hidden combatant's buttons do not follow its stamina."""
    stamina, hidden, weapons = seat.sheet.stamina_left, seat.hidden, gear.held_weapons(fight, seat)
    foes = tuple([(foe.id, foe.name) for foe in opponents]) if weapons else ()
    attack = hidden or stamina >= PRIMARY_COST
    both = len(weapons) > 1 and not hidden and stamina >= PRIMARY_COST + SECONDARY_COST
    rest = hidden or stamina < PRIMARY_COST <= seat.sheet.max_stamina
    return _turn(seat.id, fight.state.second, foes, attack, both, rest)


@lru_cache(maxsize=256)
def _turn(seat: int, second: int, foes: Foes, attack: bool, both: bool, rest: bool) -> Ask:
    def attacks(verb: str, **how: Hashable) -> list[Choice]:
        return [_choice(Attack, f"{verb} {name}", target=foe, **how) for foe, name in foes]

    breathe, choices = _choice(steps.Breathe, "Breathe Deep"), attacks("Attack") if attack else []
    if both and len(foes) <= MAX_TWO_WEAPON_TARGETS:
        choices += attacks("Two weapons on", secondary=ANY_WEAPON)
    choices += [breathe, *attacks("Rest and attack", rest_first=True)] if rest else [breathe]
    key = str(second)
    return Ask(kind=TURN, seat=seat, text="your turn", choices=choices, default=breathe, key=key)


def all_moves(fight: EnneaFight, seat: EnneaSeat) -> Iterator[Choice]:
    own = seat_state(fight, seat)
    if own.strike:
        for weapon in gear.free_weapons(fight, seat):
            yield _choice(Attack, f"Add {weapon.name}", secondary=weapon.name)
    else:
        yield from _all_attacks(fight, seat)
    attackers = {t.attacker.id: t.attacker.name for t in defences.threats(fight, seat)}
    for (attacker, name), how in product(attackers.items(), Defence):
        yield _choice(Defend, f"{how} against {name}", how=how, against=attacker)
    yield _choice(steps.Breathe, "Breathe Deep")
    yield _choice(steps.Breathe, "Breathe to full", until=steps.FULL_STAMINA)
    yield _choice(steps.Drink, "Drink 30 ml", ml=30)
    yield _choice(plans.ClearPlan, "Clear plan")
    yield from (_choice(steps.Travel, pace.capitalize(), pace=pace) for pace in steps.PACES)
    yield from (_choice(steps.Handle, f"Item: {place}", place=place) for place in steps.PLACES)
    yield from (_choice(steps.Handle, f"Pick up {n}", place="ground", item=n) for n in own.dropped)
    yield from (_choice(steps.Handle, f"Draw {n}", place="belt", item=n) for n in own.stored)
    yield from (_choice(steps.Drop, f"Drop {n}", item=n) for n in gear.held_items(fight, seat))
    for name in dict.fromkeys(seat.sheet.skill_names().values()):
        yield _choice(odds.RollSkill, f"Roll {name}", name=name)


def _all_attacks(fight: EnneaFight, seat: EnneaSeat) -> Iterator[Choice]:
    held = [weapon.name for weapon in gear.held_weapons(fight, seat)]
    for foe in fight.seats:
        yield _choice(Attack, f"Rest and attack {foe.name}", target=foe.id, rest_first=True)
        for first, second, hand in product(held, [None, *held], ("main", "off")):
            label = f"Attack {foe.name} with {first}" + (f" and {second}" if second else "")
            label += " off hand" if hand == "off" else ""
            how = {"weapon": first, "secondary": second, "hand": hand}
            yield _choice(Attack, label, target=foe.id, even_if_down=foe.sheet.down or None, **how)


def up_now(fight: EnneaFight) -> list[int]:
    """Those with nothing left to resolve and no plan to follow."""
    states, struck = fight.state.fighters, [late.strike.target for late in late_strikes(fight)]
    return [s for s in fight.state.up if not (states[s].busy or states[s].plan or s in struck)]


def defence_asks(fight: EnneaFight, up: list[int]) -> tuple[list[Ask], list[Ask]]:
    """Those owed now, and the offers to name one ahead.

    Everyone sees every button, so no offer stands beside a defence that is owed, and only a seat
    whose turn it is gets buttons with its offer.
    """
    first: dict[int | None, Threat] = {}
    held = []
    for threat in defences.threats(fight):
        if threat.strike.held:
            held.append(threat)
        elif not threat.blow.defence and threat.can_be_answered(fight):
            first.setdefault(threat.strike.target, threat)
    unanswered = [(s, first[s.id]) for s in fight.seats if s.id in first and not s.sheet.down]
    owed = [_at_impact(fight, seat, threat) for seat, threat in unanswered if threat.at_impact]
    owed += [_deadly_blow(fight, threat) for threat in held[:1]]
    return owed, [_ahead(fight, s, threat, s.id in up) for s, threat in unanswered if not owed]


def _key(threat: Threat) -> str:
    return f"{threat.attacker.id}:{threat.strike.announced}:{threat.blow.rerolled is not None}"


def _at_impact(fight: EnneaFight, seat: EnneaSeat, threat: Threat) -> Ask:
    left = seat.sheet.stamina_left - defences.DEFENCE_COST
    choices = [_choice(Defend, how.value, left, how=how) for how in defences.on_offer(fight, seat)]
    choices.append(_choice(Defend, Defence.TAKE_IT.value, how=Defence.TAKE_IT))
    # Everyone sees whether there is a default, so hidden numbers must not decide it.
    unknown = seat.hidden or threat.attacker.hidden
    default = None if unknown or threat.blow.worst_damage() >= seat.sheet.hp_left else choices[-1]
    text, key = f"defend against {threat}", _key(threat)
    return Ask(kind=ATTACKED, seat=seat.id, text=text, choices=choices, default=default, key=key)


def _deadly_blow(fight: EnneaFight, threat: Threat) -> Ask:
    assert threat.strike.target is not None
    text = f"let {threat} reach {fight.seat(threat.strike.target)}, since no timer may risk a death"
    choices, key = [_choice(LetLand, "Let it land")], _key(threat)
    return Ask(kind=DEADLY_BLOW, seat=None, text=text, choices=choices, key=key, open_ended=True)


def _ahead(fight: EnneaFight, seat: EnneaSeat, threat: Threat, up: bool) -> Ask:
    offers = (*defences.on_offer(fight, seat, paying=False), Defence.TAKE_IT) if up else ()
    by, blow = threat.attacker, threat.blow
    return _offer_ahead(seat.id, by.id, by.name, blow.weapon, _key(threat), offers)


@lru_cache(maxsize=256)
def _offer_ahead(
    seat: int, by: int, name: str, weapon: str, key: str, offers: tuple[Defence, ...]
) -> Ask:
    choices = [_choice(Defend, f"Will {how.lower()}", how=how, against=by) for how in offers]
    text = "name a defence" if offers else "`/ennea defend`"
    text += f" ahead of {bold(name)}'s {escape(weapon)}"
    return Ask(kind=INCOMING, seat=seat, text=text, choices=choices, key=key, optional=True)


def death_dice(fight: EnneaFight, *, ended: bool) -> list[Ask]:
    """It has no default, so that no deadline settles a death."""
    seats = dying.dying_seats(fight)
    if not seats:
        return []
    players = [seat for seat in seats if not seat.npc]
    choices = [
        SettleDying(how="roll").offer("Roll death dice"),
        SettleDying(how="stabilise").offer("Stabilise" if len(seats) == 1 else "Stabilise all"),
    ]
    for seat in players[:MAX_NAMED] if len(seats) > 1 else []:
        only = SettleDying(how="stabilise", seat=seat.id)
        choices.append(only.offer(f"Stabilise only {seat.name}"))
    if ended:
        choices.append(SettleDying(how="leave").offer("Leave dying"))
    names = [str(seat) for seat in seats[:MAX_NAMED]]
    names += [f"{len(seats) - MAX_NAMED} more"] if len(seats) > MAX_NAMED else []
    text = f"settle the death dice of {listing(names)}"
    # After the end, the GM is pinged only if a player's stored character is dying.
    optional = ended and (fight.exhibition or not players)
    return [Ask(kind=DEATH_DICE, seat=None, text=text, choices=choices, optional=optional)]


def leavers_death_dice(fight: EnneaFight) -> list[Ask]:
    """One at a time, since an answer is refused for a sheet that has changed since they left."""
    seat = next(iter(dying.dying_leavers(fight)), None)
    if seat is None:
        return []
    labels = {"roll": "Roll death dice", "stabilise": "Stabilise", "leave": "Leave dying"}
    choices = [_choice(SettleDying, label, how=how, seat=seat.id) for how, label in labels.items()]
    text = f"settle the death dice of {seat}, who left"
    ask = Ask(kind=DEATH_DICE, seat=None, text=text, choices=choices, key=str(seat.id))
    return [ask.as_offer() if fight.exhibition else ask]
