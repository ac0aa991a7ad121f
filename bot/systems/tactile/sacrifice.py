"""Giving up a life chit in another's place: the donor offers, and the referee approves."""

from bot.engine import Ask, Choice
from bot.errors import Refusal
from bot.systems.tactile import chits
from bot.systems.tactile.state import (
    COVER,
    DYING,
    RESCUE,
    SACRIFICE,
    Character,
    Loss,
    TactileFight,
    TactileMove,
    TactileRuling,
    TactileScene,
    require_alive,
)
from bot.text import listing


class Sacrifice(TactileMove):
    kind = "sacrifice"
    answers = (RESCUE, COVER)
    anytime = True

    target: str | None = None

    def perform(self, scene: TactileScene, actor: Character) -> None:
        if actor.npc:
            raise Refusal("Only a player's character can give a chit in another's place.")
        require_alive(actor)
        loss = _loss_meant(scene.fight, actor, self.target)
        if scene.state.is_dying(actor.id):
            raise Refusal(f"{actor}'s own last chit is at stake, so they have none to give.")
        if loss.donor is not None:
            raise Refusal(f"{scene.fight.seat(loss.donor)} has offered. The referee answers first.")
        loss.donor = actor.id
        scene.tell("offer", f"🤝 {actor} offers a chit in {scene.fight.seat(loss.seat)}'s place.")


class StandBack(TactileMove):
    kind = "stand back"
    answers = (RESCUE,)

    target: str

    def perform(self, scene: TactileScene, actor: Character) -> None:
        loss = _loss_meant(scene.fight, actor, self.target)
        loss.declined.append(actor.id)
        scene.tell("declined", f"{actor} gives no chit for {scene.fight.seat(loss.seat)}.")


class Accept(TactileMove):
    kind = "accept"
    answers = (DYING,)

    def perform(self, scene: TactileScene, actor: Character) -> None:
        chits.take_chit(scene, actor, "accepts the loss of")


class JudgeSacrifice(TactileRuling):
    kind = "judge sacrifice"
    answers = (SACRIFICE,)
    anytime = False

    approve: bool

    def perform(self, scene: TactileScene) -> None:
        loss = offered(scene.fight)
        assert loss is not None and loss.donor is not None
        donor, saved = scene.fight.seat(loss.donor), scene.fight.seat(loss.seat)
        if not self.approve:
            loss.donor = None
            loss.declined.append(donor.id)
            scene.tell("refused", f"🚫 The referee refuses {donor}'s sacrifice.")
            return
        require_alive(donor)
        scene.state.losses.remove(loss)
        if not loss.lethal:
            saved.sheet.set_chits(saved.sheet.chits + 1)
        scene.tell("sacrifice", f"🤝 The referee approves. {saved}: {saved.sheet.shown_chits()}")
        chits.take_chit(scene, donor, "gives up")


def _loss_meant(fight: TactileFight, donor: Character, name: str | None) -> Loss:
    losses = [loss for loss in fight.state.losses if loss.seat != donor.id]
    if name is not None:
        named = fight.find(name)
        losses = [loss for loss in losses if loss.seat == named.id]
    if not losses:
        raise Refusal(
            "There is no such loss to take over. A sacrifice stands in for a chit that another "
            "player has just lost, and is offered before that character's next roll."
        )
    losses = [loss for loss in losses if loss.lethal] or losses
    seats = list(dict.fromkeys(loss.seat for loss in losses))
    if len(seats) > 1:
        names = listing((str(fight.seat(seat)) for seat in seats), "or")
        raise Refusal(f"Name a `target`: {names}.")
    return losses[-1]


def offered(fight: TactileFight) -> Loss | None:
    """The offer that the referee judges next: a life comes first."""
    offers = [loss for loss in fight.state.losses if loss.donor is not None]
    return min(offers, key=lambda loss: not loss.lethal, default=None)


def asks(fight: TactileFight) -> list[Ask]:
    losses = fight.state.losses
    lethal = [loss for loss in losses if loss.lethal]
    found = [_dying_ask(loss) for loss in lethal]
    for loss in lethal:
        if loss.donor is None:
            allies = chits.rescuers(fight, loss)
            found += [_rescue_ask(fight, loss, ally, len(lethal) > 1) for ally in allies]
    # While a life is at stake, Sacrifice must mean that one. An aside never sees the next roll,
    # so its offer would never close.
    if not lethal and not fight.aside:
        found += _cover_asks(fight)
    if offer := offered(fight):
        found.append(_approval_ask(fight, offer))
    return found


def _dying_ask(loss: Loss) -> Ask:
    return Ask(
        kind=DYING,
        seat=loss.seat,
        text="wait for an ally's sacrifice (no timer ends this), or accept death",
        choices=[Accept().offer("Accept")],
        key=str(loss.id),
        optional=loss.donor is not None,
        open_ended=True,
    )


def _rescue_ask(fight: TactileFight, loss: Loss, ally: Character, several: bool) -> Ask:
    dying = fight.seat(loss.seat)
    label = f"Stand back from {dying.name}" if several else "Stand back"
    return Ask(
        kind=RESCUE,
        seat=ally.id,
        text=f"give {'your last' if ally.sheet.chits == 1 else 'a'} chit to save {dying}?",
        choices=[
            _sacrifice_choice(ally, dying, several),
            StandBack(target=dying.name).offer(label, order="stand back"),
        ],
        key=str(loss.id),
    )


def _cover_asks(fight: TactileFight) -> list[Ask]:
    open_to: dict[int, list[Loss]] = {}
    for loss in fight.state.losses:
        if loss.donor is None:
            for ally in chits.rescuers(fight, loss):
                open_to.setdefault(ally.id, []).append(loss)
    # A button is shared by label, so either everybody's names its character or nobody's does.
    several = any(len({loss.seat for loss in losses}) > 1 for losses in open_to.values())
    return [
        _cover_ask(fight, fight.seat(ally), losses, several)
        for ally, losses in sorted(open_to.items())
    ]


def _cover_ask(fight: TactileFight, ally: Character, losses: list[Loss], several: bool) -> Ask:
    hurt = [fight.seat(seat) for seat in dict.fromkeys(loss.seat for loss in losses)]
    return Ask(
        kind=COVER,
        seat=ally.id,
        text=f"give a chit in place of {'an ally' if several else hurt[0]}",
        choices=[_sacrifice_choice(ally, seat, several) for seat in hurt],
        key=",".join(str(loss.id) for loss in losses),
        optional=True,
    )


def _sacrifice_choice(ally: Character, saved: Character, named: bool) -> Choice:
    label = f"Sacrifice for {saved.name}" if named else "Sacrifice"
    return Sacrifice(target=saved.name).offer(label, order="sacrifice", left=ally.sheet.chits - 1)


def _approval_ask(fight: TactileFight, loss: Loss) -> Ask:
    assert loss.donor is not None
    donor = fight.seat(loss.donor)
    what = "their last chit, and their life," if donor.sheet.chits == 1 else "a chit"
    return Ask(
        kind=SACRIFICE,
        seat=None,
        text=f"may {donor} give {what} for {fight.seat(loss.seat)}?",
        choices=[
            JudgeSacrifice(approve=True).offer("Approve"),
            JudgeSacrifice(approve=False).offer("Refuse"),
        ],
        key=f"{loss.id}:{loss.donor}",
    )
