"""Life chits: losing one, dying, and the losses that an ally could still take over."""

from bot.systems.tactile.state import Character, Loss, TactileFight, TactileScene, survivors


def lose_chit(scene: TactileScene, seat: Character) -> None:
    if seat.sheet.dead:  # Outside a scene, a defence can outlive its defender.
        return
    if seat.npc:
        take_chit(scene, seat)
        return
    loss = Loss(id=scene.state.new_id(), seat=seat.id, lethal=seat.sheet.chits == 1)
    scene.state.losses.append(loss)
    if not loss.lethal:
        take_chit(scene, seat)
    elif rescuers(scene.fight, loss):
        scene.tell("dying", f"🕯️ {seat} is about to lose their last chit. An ally can give one.")
    else:
        take_chit(scene, seat)


def take_chit(scene: TactileScene, seat: Character, verb: str = "loses") -> None:
    seat.sheet.set_chits(max(0, seat.sheet.chits - 1))
    line = f"💔 {seat} {verb} a chit"
    scene.tell("chit", f"{line}: {seat.sheet.shown_chits()}", veiled=f"{line}.", about=[seat])
    if seat.sheet.dead:
        die(scene, seat)


def die(scene: TactileScene, seat: Character) -> None:
    scene.tell("died", f"💀 {seat} is dead.")
    scene.state.forget(seat.id, seat.name)


def donors(fight: TactileFight, loss: Loss) -> list[Character]:
    """Any other player with a chit that is not itself at stake."""
    others = [seat for seat in survivors(fight) if seat.id != loss.seat]
    return [seat for seat in others if not fight.state.is_dying(seat.id)]


def rescuers(fight: TactileFight, loss: Loss) -> list[Character]:
    """The donors worth asking: those on the same side who have not yet had their say."""
    side = fight.seat(loss.seat).side
    allies = [seat for seat in donors(fight, loss) if seat.side == side]
    return [seat for seat in allies if seat.id not in loss.declined]


def is_beyond_help(fight: TactileFight, seat: Character) -> bool:
    """One more loss would kill at once, with no ally to wait for."""
    return seat.sheet.chits == 1 and not rescuers(fight, Loss(id=0, seat=seat.id, lethal=True))


def holds_a_life(fight: TactileFight, seat: Character) -> bool:
    """Whether this character's last chit could still save someone who is dying."""
    return seat.sheet.chits == 1 and any(
        loss.donor == seat.id or any(ally.id == seat.id for ally in rescuers(fight, loss))
        for loss in fight.state.losses
        if loss.lethal
    )


def close_old_losses(scene: TactileScene, seat: Character) -> None:
    """An offer already made still reaches the referee."""
    scene.state.losses = [
        loss
        for loss in scene.state.losses
        if loss.seat != seat.id or loss.lethal or loss.donor is not None
    ]


def chits_were_set(scene: TactileScene, seat: Character) -> None:
    state = scene.state
    if seat.sheet.dead:
        die(scene, seat)
    elif seat.sheet.condition.chits_lost <= 0:
        state.losses = [loss for loss in state.losses if loss.seat != seat.id or loss.lethal]


def settle_losses(scene: TactileScene) -> None:
    """Let each lethal loss fall once it is no longer lethal, or nobody is left to prevent it."""
    fight = scene.fight
    for loss in fight.state.losses:
        if loss.donor is not None and fight.state.is_dying(loss.donor):
            loss.donor = None
    while due := next((loss for loss in fight.state.losses if _is_due(fight, loss)), None):
        due.lethal = False
        take_chit(scene, fight.seat(due.seat))


def _is_due(fight: TactileFight, loss: Loss) -> bool:
    if not loss.lethal:
        return False
    healed = fight.seat(loss.seat).sheet.chits > 1
    return healed or (loss.donor is None and not rescuers(fight, loss))
