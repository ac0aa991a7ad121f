"""Life chits: losing one, dying, and the losses that an ally could still take over."""

from bot.engine import secret
from bot.systems.tactile.state import Loss, TactileFight, TactileScene, TactileSeat


def lose_chit(scene: TactileScene, seat: TactileSeat) -> None:
    if seat.sheet.dead:  # Outside a scene, a defence can outlive its defender.
        return
    if not seat.npc:
        lethal = seat.sheet.chits == 1
        scene.state.losses.append(Loss(id=scene.state.new_id(), seat=seat.id, lethal=lethal))
        if lethal and allies(scene.fight, seat):
            line = "🕯️ {seat} is about to lose their last chit. An ally can give one."
            scene.report("dying", line, seat=seat)
            return
    take_chit(scene, seat)


def take_chit(scene: TactileScene, seat: TactileSeat, verb: str = "loses") -> None:
    seat.sheet.chits = max(0, seat.sheet.chits - 1)
    line, left = "💔 {seat} {verb} a chit", secret(seat.sheet.drawn_chits(), seat)
    scene.report("chit", line + ": {chits}", line + ".", seat=seat, verb=verb, chits=left)
    if seat.sheet.dead:
        after_change(scene, seat)


def after_change(scene: TactileScene, seat: TactileSeat) -> None:
    """No chits is death, and full health leaves no ordinary loss to take over."""
    state = scene.state
    if seat.sheet.dead:
        scene.report("died", "💀 {seat} is dead.", seat=seat)
        state.forget(seat.id, seat.name)
    elif seat.sheet.condition.chits_lost <= 0:
        state.losses = [loss for loss in state.losses if loss.seat != seat.id or loss.lethal]


def allies(fight: TactileFight, seat: TactileSeat) -> list[TactileSeat]:
    """The other players on that side who have a chit that is not itself at stake."""
    others = [s for s in fight.seats if s.id != seat.id and s.side == seat.side and not s.npc]
    return [other for other in others if not (other.sheet.dead or fight.state.is_dying(other.id))]


def rescuers(fight: TactileFight, loss: Loss) -> list[TactileSeat]:
    """The allies who have not yet had their say."""
    return [ally for ally in allies(fight, fight.seat(loss.seat)) if ally.id not in loss.declined]


def would_die_at_once(fight: TactileFight, seat: TactileSeat) -> bool:
    """One more loss would kill, with no ally to wait for."""
    return seat.sheet.chits == 1 and not allies(fight, seat)


def last_chit_could_rescue(fight: TactileFight, seat: TactileSeat) -> bool:
    return seat.sheet.chits == 1 and any(
        loss.donor == seat.id or any(ally.id == seat.id for ally in rescuers(fight, loss))
        for loss in fight.state.losses
        if loss.lethal
    )


def settle_losses(scene: TactileScene) -> None:
    """Take each chit at stake once it is no longer the last, or no ally is left to give one."""
    fight = scene.fight
    for loss in fight.state.losses:
        if loss.donor is not None and fight.state.is_dying(loss.donor):
            loss.donor = None
    while due := next((loss for loss in fight.state.losses if _is_due(fight, loss)), None):
        due.lethal = False
        take_chit(scene, fight.seat(due.seat))


def _is_due(fight: TactileFight, loss: Loss) -> bool:
    healed = fight.seat(loss.seat).sheet.chits > 1
    return loss.lethal and (healed or (loss.donor is None and not rescuers(fight, loss)))
