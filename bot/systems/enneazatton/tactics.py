"""How a combatant plays itself. It reads no die that has not been shown."""

from functools import lru_cache

from bot.engine import TURN, Choice, Prompt, Situation
from bot.systems.enneazatton import asks, clock, defences, gear, state, steps
from bot.systems.enneazatton.attacks import ANY_WEAPON, PRIMARY_COST, SECONDARY_COST, Attack
from bot.systems.enneazatton.clash import Defence
from bot.systems.enneazatton.defences import ATTACKED, DEFENCE_COST, Defend, Threat
from bot.systems.enneazatton.sheet import EnneaSheet
from bot.systems.enneazatton.state import EnneaFight, EnneaScene, EnneaSeat

EnneaSituation = Situation[EnneaSheet, state.EnneaState]

WORTH_DEFENDING = {False: 0.25, True: float(defences.WORTH_THE_STAMINA)}
"""By whether it is cautious: how far a defence must lower the chance of a wound."""
WORTH_SAVING_FOR = 0.13
"""The same, for the cautious to put an attack off. Three stamina is a third of an attack's time."""
LAST_HIT_POINTS = 3
"""With no more than these, the cautious save for any defence that is worth making."""

_BREATHE = asks.choice(steps.Breathe, "Breathe Deep")
_DEFEND = {how: asks.choice(Defend, how.value, how=how) for how in Defence}


def answers(situation: EnneaSituation, prompt: Prompt) -> list[Choice]:
    """No defence is named ahead: more is known at impact, and it keeps nobody waiting."""
    if prompt.kind == TURN:
        best = _turn(situation)
        return [best, *_farther(situation, best)] if situation.fight.board else [best]
    return [_defence(situation)] if prompt.kind == ATTACKED else []


def for_gm(fight: EnneaFight, prompt: Prompt) -> list[Choice]:
    """The clock goes on through the death dice of NPCs, and never through a player's."""
    if prompt.kind != clock.DEATH_DICE or not fight.begun:
        return []
    second, states = clock.next_second(fight), fight.state.fighters
    players = [seat for seat in fight.seats if not seat.npc]
    return [] if any(states[s.id].death_roll == second for s in players) else prompt.choices[:1]


def _turn(situation: EnneaSituation) -> Choice:
    fight, seat = situation.scene.fight, situation.seat
    sheet = seat.sheet
    if (stamina := sheet.stamina_left) < PRIMARY_COST:
        return _BREATHE
    if not (weapons := gear.held_weapons(fight, seat)):
        return asks.regaining(fight, seat)[0]
    most = sheet.max_stamina
    both = len(weapons) > 1 and most >= PRIMARY_COST + SECONDARY_COST
    cost = PRIMARY_COST + SECONDARY_COST * both
    if stamina < cost:
        return _BREATHE
    if situation.cautious and stamina < cost + DEFENCE_COST <= most and _should_save(situation):
        return _BREATHE
    target = situation.target
    return _BREATHE if target is None else _attack(target.id, both)


def _farther(situation: EnneaSituation, best: Choice) -> list[Choice]:
    """Each weapon alone. The engine takes one that reaches before it closes in."""
    if best.action.kind != Attack.kind or (target := situation.target) is None:
        return []
    weapons = gear.held_weapons(situation.fight, situation.seat)
    return [asks.choice(Attack, "Attack", target=target.id, weapon=each.name) for each in weapons]


@lru_cache(maxsize=256)
def _attack(target: int, both: bool) -> Choice:
    return Attack(target=target, secondary=ANY_WEAPON if both else None).offer("Attack")


def _should_save(situation: EnneaSituation) -> bool:
    """Whether someone is after it, and it has a good defence that works in mid-attack."""
    scene, seat = situation.scene, situation.seat
    desperate, seat_id = seat.sheet.hp_left <= LAST_HIT_POINTS, seat.id
    for own in scene.fight.state.fighters.values():
        if own.strike and own.strike.target == seat_id:
            gain = _best_defence(scene, seat, None)[0]
            return gain >= (WORTH_DEFENDING[True] if desperate else WORTH_SAVING_FOR)
    return False


def _defence(situation: EnneaSituation) -> Choice:
    scene, seat = situation.scene, situation.seat
    if seat.sheet.stamina_left < DEFENCE_COST:  # A hidden seat is asked all the same.
        return _DEFEND[Defence.TAKE_IT]
    threat = defences.landing_on(scene.fight, seat)
    assert threat is not None
    gain, how = _best_defence(scene, seat, threat)
    pays = threat.would_drop(seat) or gain >= WORTH_DEFENDING[situation.cautious]
    return _DEFEND[how if pays else Defence.TAKE_IT]


def _best_defence(
    scene: EnneaScene, seat: EnneaSeat, threat: Threat | None
) -> tuple[float, Defence]:
    """By how much it lowers the chance of a wound. With no threat, its weapons count as busy."""
    fight = scene.fight
    free = gear.free_weapons(fight, seat) if threat else None
    shield = gear.has_shield(fight, seat)
    key = seat.id, shield, free[0].name if free else None, threat and threat.in_sight()
    if (best := scene.memo.get(key)) is None:
        rolled = [Defence.DODGE, *[Defence.PARRY] * bool(free), *[Defence.BLOCK] * shield]
        risks = defences.risks_of(fight, seat, threat, rolled)
        how = min(risks, key=risks.__getitem__)
        best = scene.memo[key] = float(risks[Defence.TAKE_IT] - risks[how]), how
    return best
