"""Where a Dodge's natural 1s take the defender on a map."""

from bot.engine import grid, moving
from bot.engine.grid import Square
from bot.engine.placing import token_of
from bot.systems.enneazatton.state import EnneaScene, EnneaSeat, seat_state


def step_aside(scene: EnneaScene, seat: EnneaSeat, attacker: EnneaSeat, metres: int) -> None:
    """As far from the attacker as it can, but never so that its own attack would miss."""
    token, land = token_of(seat), moving.terrain(scene, seat)
    start, threat = token.at, (attacker.token or token).at
    costs = {start: 0}
    for cost in range(1, metres + 1):
        costs = {to: cost for square in costs for to, _ in land.steps(square)} | costs
    free = [square for square in costs if square != start and square not in land.taken]

    def rank(square: Square) -> tuple[int, int, int]:
        across, down = square[0] - threat[0], square[1] - threat[1]
        return grid.distance(square, threat), -costs[square], -(across**2 + down**2)

    if sound := [square for square in free if _keeps_its_attack(scene, seat, square)]:
        token.at = max(sound, key=rank)
        line = "✨ {seat} dodges {metres} m, {start} → {end}."
    elif free:
        line = "✨ {seat} could move, but stays on {start} to land their own attack."
    else:
        line = "✨ {seat} could move, but has no free square."
    squares = {"start": grid.name_of(start), "end": grid.name_of(token.at)}
    scene.report("trigger", line, seat=seat, metres=costs[token.at], **squares)


def _keeps_its_attack(scene: EnneaScene, seat: EnneaSeat, square: Square) -> bool:
    fight, strike = scene.fight, seat_state(scene.fight, seat).strike
    if strike is None or strike.target is None:
        return True
    target, here = fight.seat(strike.target), token_of(seat).at
    return all(
        moving.reaches(fight, square, target, blow.reach)
        for blow in strike.blows
        if blow.reach and moving.reaches(fight, here, target, blow.reach)
    )
