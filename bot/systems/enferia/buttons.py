"""A turn's buttons, and the full list of moves."""

from collections.abc import Iterator

from bot.engine import Choice, Pass
from bot.systems.enferia import moves
from bot.systems.enferia.aiming import within_reach
from bot.systems.enferia.options import FINISHER, is_on
from bot.systems.enferia.rolls import DIE, MAX_BOOST, Threshold, declare, declare_attack
from bot.systems.enferia.state import EnferiaFight, EnferiaSeat

MAX_TARGETS = 3
MAX_STRIPS = 4


def for_turn(fight: EnferiaFight, actor: EnferiaSeat, targets: list[EnferiaSeat]) -> list[Choice]:
    """A move that cannot succeed has no button, unless that would reveal hidden numbers."""
    choices, alone = [], len(targets) == 1
    if penalty := fight.state.penalty(actor):
        escape = declare(actor, None, 0, Threshold("penalty", penalty))
        if enough := escape if escape.hidden else escape.with_enough_boost():
            choices.append(_offer(moves.Escape(boost=enough.boost)))
    # Whoever the actor holds comes first, so that a button can always keep the hold.
    targets = sorted(targets, key=lambda other: not fight.state.hold_between(actor, other))
    for target in targets[:MAX_TARGETS]:
        name = "" if alone else target.name
        choices += [_offer(move, name) for move in _attacks_on(fight, actor, target, alone)]
    return [*choices, Pass().offer("Pass")]


def _attacks_on(
    fight: EnferiaFight, actor: EnferiaSeat, target: EnferiaSeat, alone: bool
) -> Iterator[moves.Roll]:
    attack = declare_attack(fight, actor, target, None, 0)
    best = attack.margin(DIE)
    can_hit = attack.hidden or best >= attack.needs
    drained = not target.hidden and not target.sheet.energy
    garments = [g for g in within_reach(fight, target) if attack.hidden or best >= g.cost]
    for garment in garments[: MAX_STRIPS if alone else 1]:
        yield moves.Strip(garment=garment.name, target=target.id)
    if can_hit and alone and (garments := within_reach(fight, target, to_split=True)):
        yield moves.Damage(garment=garments[0].name, target=target.id)
    if can_hit or fight.state.hold_between(actor, target):
        yield moves.Grapple(target=target.id)
    if can_hit and not drained:
        yield moves.Exhaust(target=target.id)
    if drained and is_on(FINISHER, fight) and (attack.hidden or moves.as_finisher(attack).chance()):
        yield moves.Finisher(target=target.id)


def every_move(fight: EnferiaFight, targets: list[EnferiaSeat]) -> Iterator[Choice]:
    """Each comes with every boost, since some have no chance without one."""
    for boost in range(MAX_BOOST + 1):
        yield from map(_offer, [moves.Escape(boost=boost), moves.Check(boost=boost)])
        for target in targets:
            for kind in (moves.Strip, moves.Damage):
                for garment in within_reach(fight, target, kind.to_split):
                    move = kind(garment=garment.name, target=target.id, boost=boost)
                    yield _offer(move, target.name)
            for other in (moves.Grapple, moves.Exhaust, moves.Finisher):
                yield _offer(other(target=target.id, boost=boost), target.name)
    yield Pass().offer("Pass")


def _offer(move: moves.Roll, target: str = "") -> Choice:
    """A turn's labels can be typed into `/orders`."""
    if isinstance(move, moves.GarmentAttack):
        target = f"{move.garment} from {target}" if target else f"{move.garment}"
    label = f"{move.kind.title()} {target}".rstrip()
    return move.offer(f"{label} with boost {move.boost}" if move.boost else label)
