"""Life chits: losing one, dying, and the losses that an ally could still take over."""

from bot.engine import secret
from bot.systems.tactile.actions import distinct
from bot.systems.tactile.state import Loss, Request, TactileFight, TactileScene, TactileSeat


def lose_chit(scene: TactileScene, seat: TactileSeat) -> None:
    if seat.sheet.dead:  # Outside a scene, a defence can outlive its defender.
        return
    if not seat.npc:
        loss = Loss(id=scene.state.new_id(), seat=seat.id, lethal=seat.sheet.chits == 1)
        scene.state.losses.append(loss)
        if loss.lethal and not would_die_at_once(scene.fight, seat):
            line = "🕯️ {seat} is about to lose their last chit. An ally can give one."
            scene.report("dying", line, seat=seat)
            return
        if loss.lethal and scene.timed_out:
            _hold(scene, loss)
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
        forget(scene, seat)
    elif seat.sheet.condition.chits_lost <= 0:
        state.losses = [loss for loss in state.losses if loss.seat != seat.id or loss.lethal]


def forget(scene: TactileScene, seat: TactileSeat) -> None:
    """For a character who has died or is leaving."""
    fight = scene.fight
    if attackers := [fight.seat(r.seat) for r in fight.state.requests if r.target == seat.id]:
        line = "↩️ The attack on {target} that was asked of {seats} is off."
        scene.report("lapsed", line, target=seat, seats=distinct(attackers))
    fight.state.forget(seat.id, seat.name)


def allies(fight: TactileFight, seat: TactileSeat) -> list[TactileSeat]:
    """The other players on that side who have a chit that is not itself at stake."""
    others = [s for s in fight.seats if s.id != seat.id and s.side == seat.side and not s.npc]
    return [other for other in others if not (other.sheet.dead or fight.state.is_dying(other.id))]


def rescuers(fight: TactileFight, loss: Loss) -> list[TactileSeat]:
    """The allies who have not yet had their say."""
    return [ally for ally in allies(fight, fight.seat(loss.seat)) if ally.id not in loss.declined]


def would_die_at_once(fight: TactileFight, seat: TactileSeat) -> bool:
    """One more loss would kill, with no ally or offer to wait for."""
    return seat.sheet.chits == 1 and not (allies(fight, seat) or fight.state.has_offer(seat.id))


def needs_a_person(fight: TactileFight, seat: TactileSeat, request: Request) -> bool:
    """The roll risks a last chit that nobody could replace, or that could save an ally."""
    if not request.risks_a_chit or seat.sheet.chits != 1:
        return False
    return would_die_at_once(fight, seat) or any(
        loss.donor == seat.id or any(ally.id == seat.id for ally in rescuers(fight, loss))
        for loss in fight.state.losses
        if fight.state.is_dying(loss.seat) and (loss.lethal or loss.donor == seat.id)
    )


def settle_losses(scene: TactileScene, *, over: bool = False) -> None:
    """Take each chit at stake once it is no longer the last, or nobody is left to give one.

    When the scene is `over`, only an offer that is already made is waited for.
    """
    fight = scene.fight
    for loss in fight.state.losses:
        if loss.donor is not None and fight.state.is_dying(loss.donor):
            loss.donor = None
    while due := next((loss for loss in fight.state.losses if _is_due(scene, loss, over)), None):
        seat = fight.seat(due.seat)
        if scene.timed_out and seat.sheet.chits == 1:
            _hold(scene, due)
        else:
            due.lethal = due.held = False
            take_chit(scene, seat)


def _is_due(scene: TactileScene, loss: Loss, over: bool) -> bool:
    fight = scene.fight
    if not loss.lethal or fight.seat(loss.seat).sheet.chits > 1:
        return loss.lethal
    if fight.state.has_offer(loss.seat):
        return False
    return not scene.timed_out if over else not (loss.held or rescuers(fight, loss))


def _hold(scene: TactileScene, loss: Loss) -> None:
    loss.held = True
    line = "🕯️ Nobody is left to give a chit for {seat}. Their last stays until a person says so."
    scene.report("held", line, seat=scene.fight.seat(loss.seat))
