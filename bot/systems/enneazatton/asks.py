"""Who is awaited, the buttons they are offered, and every other move they might make."""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from itertools import product

from bot.engine import TURN, Action, Ask, Choice, Prompt
from bot.systems.enneazatton import defences, dying, gear, odds, plans, steps
from bot.systems.enneazatton.attacks import ANY_WEAPON, PRIMARY_COST, SECONDARY_COST, Attack
from bot.systems.enneazatton.clash import Defence
from bot.systems.enneazatton.clock import DEADLY_BLOW, DEATH_DICE, LetLand, SettleDying
from bot.systems.enneazatton.defences import ATTACKED, INCOMING, Defend, Threat
from bot.systems.enneazatton.sheet import SHIELD
from bot.systems.enneazatton.skills import FIGHTING_SKILLS
from bot.systems.enneazatton.state import EnneaFight, EnneaSeat, late_strikes, seat_state
from bot.text import bold, escape, listing

MAX_NAMED = 6
LEAST_WORST_DAMAGE = 2
"""What three 1s do with the weakest weapon."""

_ITEMS = {"belt": "Take an item from the belt", "container": "Dig an item out of a pack"}
_TO_FULL = steps.Breathe(until=steps.FULL_STAMINA).offer("Breathe to full")

Foes = tuple[tuple[int, str], ...]


@lru_cache(maxsize=256)
def choice(move: type[Action], label: str, left: int | None = None, **values: Hashable) -> Choice:
    """Cached, since prompts are rebuilt after every action. Never change the result."""
    return move.model_validate(values).offer(label, left=left)


def turn(fight: EnneaFight, seat: EnneaSeat, opponents: list[EnneaSeat]) -> Ask:
    """The recommended choice first. A hidden combatant's buttons do not follow its stamina."""
    sheet, weapons = seat.sheet, gear.held_weapons(fight, seat)
    foes = tuple([(foe.id, foe.name) for foe in opponents]) if weapons else ()
    stamina = None if seat.hidden else (sheet.stamina_left, sheet.max_stamina)
    both = len(weapons) > 1 and not seat.hidden
    ask = _turn(seat.id, fight.state.second, foes, stamina, both)
    if weapons:
        return ask
    return ask.model_copy(update={"choices": [*regaining(fight, seat), *ask.choices]})


@lru_cache(maxsize=1024)
def _turn(seat: int, second: int, foes: Foes, stamina: tuple[int, int] | None, both: bool) -> Ask:
    def attacks(verb: str, **how: Hashable) -> list[Choice]:
        return [choice(Attack, f"{verb} {name}", target=foe, **how) for foe, name in foes]

    breathe, resting = (
        choice(steps.Breathe, "Breathe Deep"),
        attacks("Rest and attack", rest_first=True),
    )
    if stamina is None:
        strikes, others = attacks("Attack", rest_first=True), resting
    else:
        left, most = stamina
        strikes = attacks("Attack") if left >= PRIMARY_COST else resting
        strikes, others = strikes if most >= PRIMARY_COST else [], []
        if both and left >= PRIMARY_COST + SECONDARY_COST:
            pairs = attacks("Two weapons on", secondary=ANY_WEAPON)
            strikes = [*strikes[:1], *pairs[:1], *strikes[1:], *pairs[1:]]
        if left + steps.BREATH < most:
            others = [_TO_FULL]
    choices, key = [*strikes[:2], breathe, *strikes[2:], *others], str(second)
    return Ask(kind=TURN, seat=seat, text="your turn", choices=choices, default=breathe, key=key)


def regaining(fight: EnneaFight, seat: EnneaSeat) -> list[Choice]:
    """The quickest first, and the shield last."""
    own = seat_state(fight, seat)
    choices = [choice(steps.Handle, f"Draw {n}", place="belt", item=n) for n in own.stored]
    choices += [choice(steps.Handle, f"Pick up {n}", place="ground", item=n) for n in own.dropped]
    return sorted(choices, key=lambda each: each.action.data["item"] == SHIELD)


def all_moves(fight: EnneaFight, seat: EnneaSeat, opponents: list[EnneaSeat]) -> Iterator[Choice]:
    """Rarer ones, such as the off hand or an untrained skill, are left to the commands."""
    if seat_state(fight, seat).strike:
        for weapon in gear.free_weapons(fight, seat):
            yield choice(Attack, f"Add {weapon.name}", secondary=weapon.name)
    else:
        yield from turn(fight, seat, opponents).choices
        yield _TO_FULL
        for foe, weapon in product(opponents, gear.held_weapons(fight, seat)[1:]):
            label = f"Attack {foe.name} with {weapon.name}"
            yield choice(Attack, label, target=foe.id, weapon=weapon.name)
    attackers = {t.attacker.id: t.attacker.name for t in defences.threats(fight, seat)}
    prompt = fight.prompt_for(seat.id, Defend.answers)
    if len(attackers) > 1 or not (prompt and prompt.choices):
        for (attacker, name), how in product(attackers.items(), Defence):
            yield choice(Defend, f"{how} against {name}", how=how, against=attacker)
    yield from regaining(fight, seat)
    yield choice(plans.ClearPlan, "Clear plan")
    yield from (choice(steps.Travel, pace.capitalize(), pace=pace) for pace in steps.PACES)
    yield choice(steps.Drink, "Drink 30 ml", ml=30)
    yield from (choice(steps.Handle, label, place=place) for place, label in _ITEMS.items())
    yield from (choice(steps.Drop, f"Drop {n}", item=n) for n in gear.held_items(fight, seat))
    for name in seat.sheet.build.training:
        if name not in FIGHTING_SKILLS:
            yield choice(odds.RollSkill, f"Roll {name}", name=name)
    for foe in fight.seats:
        if foe.sheet.down and foe.side != seat.side:
            yield choice(Attack, f"Strike the fallen {foe.name}", target=foe.id, even_if_down=True)


def up_now(fight: EnneaFight) -> list[int]:
    """Those with nothing left to resolve and no plan to follow."""
    clock = fight.state
    states = clock.fighters
    up = [s for s in clock.up if not ((own := states[s]).strike or own.task or own.plan)]
    struck = [late.strike.target for late in late_strikes(fight)] if clock.late else ()
    return [seat for seat in up if seat not in struck] if struck else up


def bare_prompts(fight: EnneaFight) -> list[Prompt]:
    clock, owed = fight.state, []
    if clock.held or clock.late:
        return []
    for own in clock.fighters.values():
        if (strike := own.strike) and strike.landing:
            if strike.held:
                return []
            owed.append(_bare(ATTACKED, strike.target))
    if len(owed) > 1:
        owed.sort(key=lambda prompt: prompt.id)
    for seat in up_now(fight):
        owed.append(_bare(TURN, seat))
    return owed


@lru_cache(maxsize=256)
def _bare(kind: str, seat: int) -> Prompt:
    return Prompt(id=2 * seat + (kind == TURN), kind=kind, seat=seat, text="")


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
    left, nearest = seat.sheet.stamina_left - defences.DEFENCE_COST, seat.hidden or None
    rolled = defences.on_offer(fight, seat)
    # The order would tell a hidden combatant's numbers.
    ranked = (
        [*rolled, Defence.TAKE_IT]
        if seat.hidden
        else defences.best_first(fight, seat, threat, rolled)
    )
    take_it = choice(Defend, Defence.TAKE_IT.value, how=Defence.TAKE_IT)
    choices = [
        take_it
        if how is Defence.TAKE_IT
        else choice(Defend, how.value, left, how=how, or_nearest=nearest)
        for how in ranked
    ]
    # Everyone sees whether there is a default, so hidden numbers must not decide it.
    worst = LEAST_WORST_DAMAGE if threat.attacker.hidden else threat.blow.worst_damage()
    default = take_it if seat.hidden or worst < seat.sheet.hp_left else None
    text, key = f"defend against {threat}", _key(threat)
    return Ask(kind=ATTACKED, seat=seat.id, text=text, choices=choices, default=default, key=key)


def _deadly_blow(fight: EnneaFight, threat: Threat) -> Ask:
    assert threat.strike.target is not None
    text = f"let {threat} reach {fight.seat(threat.strike.target)}, since no timer may risk a death"
    choices, key = [choice(LetLand, "Let it land")], _key(threat)
    return Ask(kind=DEADLY_BLOW, seat=None, text=text, choices=choices, key=key, open_ended=True)


def _ahead(fight: EnneaFight, seat: EnneaSeat, threat: Threat, up: bool) -> Ask:
    offers = (*defences.on_offer(fight, seat, paying=False), Defence.TAKE_IT) if up else ()
    by, weapon = threat.attacker, threat.blow.weapon
    return _offer_ahead(seat.id, seat.hidden, by.id, by.name, weapon, _key(threat), offers)


@lru_cache(maxsize=256)
def _offer_ahead(
    seat: int, hidden: bool, by: int, name: str, weapon: str, key: str, offers: tuple[Defence, ...]
) -> Ask:
    choices = [
        choice(Defend, f"Will {how.lower()}", how=how, against=by, or_nearest=hidden or None)
        for how in offers
    ]
    text = f"name a defence ahead of {bold(name)}'s {escape(weapon)}"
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
    choices = [choice(SettleDying, label, how=how, seat=seat.id) for how, label in labels.items()]
    text = f"settle the death dice of {seat}, who left"
    ask = Ask(kind=DEATH_DICE, seat=None, text=text, choices=choices, key=str(seat.id))
    return [ask.as_offer() if fight.exhibition else ask]
