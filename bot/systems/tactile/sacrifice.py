"""Giving up a life chit in another's place: the donor offers, and the referee approves."""

from typing import Annotated

from bot.engine import Ask, Choice, Phase, SeatParam, SeatRef, Suggestion
from bot.errors import Refusal
from bot.systems.tactile import chits
from bot.systems.tactile.actions import TactileMove, Verdict, require_alive
from bot.systems.tactile.state import Loss, TactileFight, TactileScene, TactileSeat
from bot.text import listing

DYING, RESCUE, COVER, SACRIFICE = "dying", "rescue", "cover", "sacrifice"


def _suggest_hurt(scene: TactileScene, actor: TactileSeat) -> list[Suggestion]:
    return [
        Suggestion(scene.fight.seat(loss.seat).name, "last chit" if loss.lethal else "")
        for loss in scene.state.losses
        if loss.seat != actor.id and loss.donor is None
    ]


_FOR_WHOM = SeatParam("For whom, if several have just lost one", suggest=_suggest_hurt)


class Sacrifice(TactileMove):
    kind = "sacrifice"
    answers = (RESCUE, COVER)
    anytime = True

    target: Annotated[SeatRef | None, _FOR_WHOM] = None

    def check(self, scene: TactileScene, actor: TactileSeat) -> None:
        if actor.npc:
            raise Refusal("Only a player's character can give a chit in another's place.")
        require_alive(actor)
        loss = _find_loss(scene.fight, actor, self.target)
        if scene.state.is_dying(actor.id):
            raise Refusal(f"{actor}'s own last chit is at stake, so they have none to give.")
        if loss.donor is not None:
            raise Refusal(f"{scene.fight.seat(loss.donor)} has offered. The referee answers first.")

    def finality(self, scene: TactileScene, actor: TactileSeat) -> str:
        return f"{actor} dies if the referee approves" if actor.sheet.chits == 1 else ""

    def perform(self, scene: TactileScene, actor: TactileSeat) -> None:
        loss = _find_loss(scene.fight, actor, self.target)
        loss.donor = actor.id
        line = "🤝 {donor} offers a chit in {target}'s place."
        scene.report("offer", line, donor=actor, target=scene.fight.seat(loss.seat))


class StandBack(TactileMove):
    kind = "stand back"
    answers = (RESCUE,)

    target: Annotated[SeatRef, _FOR_WHOM]

    def check(self, scene: TactileScene, actor: TactileSeat) -> None:
        _find_loss(scene.fight, actor, self.target)

    def perform(self, scene: TactileScene, actor: TactileSeat) -> None:
        loss = _find_loss(scene.fight, actor, self.target)
        loss.declined.append(actor.id)
        loss.held = False
        target = scene.fight.find(self.target)
        scene.report("declined", "{seat} gives no chit for {target}.", seat=actor, target=target)


class Accept(TactileMove):
    kind = "accept"
    answers = (DYING,)

    def check(self, scene: TactileScene, actor: TactileSeat) -> None:
        if scene.state.has_offer(actor.id):
            raise Refusal(f"A chit is offered for {actor}. The referee rules on that first.")

    def finality(self, scene: TactileScene, actor: TactileSeat) -> str:
        return f"{actor} dies"

    def perform(self, scene: TactileScene, actor: TactileSeat) -> None:
        chits.take_chit(scene, actor, "accepts the loss of")


class JudgeSacrifice(Verdict):
    kind = "judge sacrifice"
    answers = (SACRIFICE,)

    def check(self, scene: TactileScene) -> None:
        if self.approve:
            donor = _offers(scene.fight)[0][1]
            require_alive(donor)
            if scene.timed_out and donor.sheet.chits == 1:
                raise Refusal(f"That would kill {donor}, so the referee rules in person.")

    def perform(self, scene: TactileScene) -> None:
        loss, donor = _offers(scene.fight)[0]
        if self.approve:
            _give_chit(scene, loss, donor)
        else:
            loss.donor, loss.held = None, False
            loss.declined.append(donor.id)
            scene.report("refused", "🚫 The referee refuses {donor}'s sacrifice.", donor=donor)
        if scene.fight.phase is Phase.ENDED:
            chits.settle_losses(scene, over=True)


def _give_chit(scene: TactileScene, loss: Loss, donor: TactileSeat) -> None:
    target = scene.fight.seat(loss.seat)
    scene.state.losses.remove(loss)
    if not loss.lethal:
        target.sheet.chits += 1
    line, held = "🤝 The referee approves. {target}: {chits}", target.sheet.drawn_chits()
    scene.report("sacrifice", line, donor=donor, target=target, chits=held)
    chits.take_chit(scene, donor, "gives up")


def _find_loss(fight: TactileFight, donor: TactileSeat, target: SeatRef | None) -> Loss:
    losses = [loss for loss in fight.state.losses if loss.seat != donor.id]
    if target is not None:
        named = fight.find(target)
        losses = [loss for loss in losses if loss.seat == named.id]
    if not losses:
        raise Refusal(
            "There is no such loss to take over. A sacrifice stands in for a chit that another "
            "player has just lost, and is offered before that character's next roll."
        )
    losses = [loss for loss in losses if loss.lethal] or losses
    if len(hurt := _seats_of(fight, losses)) > 1:
        raise Refusal(f"Name a `target`: {listing(map(str, hurt), 'or')}.")
    return next((loss for loss in reversed(losses) if loss.donor is None), losses[-1])


def _seats_of(fight: TactileFight, losses: list[Loss]) -> list[TactileSeat]:
    return [fight.seat(seat) for seat in dict.fromkeys(loss.seat for loss in losses)]


def _offers(fight: TactileFight) -> list[tuple[Loss, TactileSeat]]:
    """Each with its donor, in the order that the referee judges them.

    A life comes first, unless giving would kill a donor for whom an offer is itself open.
    """

    def place(offer: tuple[Loss, TactileSeat]) -> tuple[bool, bool]:
        loss, donor = offer
        return donor.sheet.chits == 1 and fight.state.has_offer(donor.id), not loss.lethal

    losses = [x for x in fight.state.losses if {x.seat, x.donor}.isdisjoint(fight.lapsed)]
    return sorted(((x, fight.seat(x.donor)) for x in losses if x.donor is not None), key=place)


def offer_asks(fight: TactileFight) -> list[Ask]:
    return [_approval_ask(fight, *offer) for offer in _offers(fight)[:1]]


def asks(fight: TactileFight) -> list[Ask]:
    lethal = [loss for loss in fight.state.losses if loss.lethal]
    found = []
    for loss in lethal:
        if loss.donor is None:
            allies = chits.rescuers(fight, loss)
            found += [_rescue_ask(fight, loss, ally, len(lethal) > 1) for ally in allies]
    # After the allies, since a simulation answers in this order and the dying would not wait.
    found += [_dying_ask(fight, loss) for loss in lethal if not fight.state.has_offer(loss.seat)]
    # Other losses wait while a life is at stake, so that Sacrifice has one meaning. An aside has
    # no next roll, which is what closes the offer.
    if not lethal and not fight.aside:
        found += _cover_asks(fight)
    return found + offer_asks(fight)


def _dying_ask(fight: TactileFight, loss: Loss) -> Ask:
    # An open prompt keeps its label, by which the oldest posted buttons find their choice.
    posted = fight.prompt_for(loss.seat, [DYING])
    return Ask(
        kind=DYING,
        seat=loss.seat,
        text="wait for an ally's sacrifice (no timer ends this), or accept death",
        choices=posted.choices if posted else [Accept().offer("Accept death")],
        key=str(loss.id),
        open_ended=True,
    )


def _rescue_ask(fight: TactileFight, loss: Loss, ally: TactileSeat, several: bool) -> Ask:
    dying = fight.seat(loss.seat)
    label = f"Stand back from {dying.name}" if several else "Stand back"
    stand_back = StandBack(target=dying.id).offer(label, order="stand back")
    text = f"give {'your last' if ally.sheet.chits == 1 else 'a'} chit to save {dying}?"
    choices = [sacrifice_choice(ally, dying, several), stand_back]
    if ally.sheet.chits == 1:
        choices.reverse()
    return Ask(kind=RESCUE, seat=ally.id, text=text, choices=choices, key=str(loss.id))


def _cover_asks(fight: TactileFight) -> list[Ask]:
    open_to: dict[int, list[Loss]] = {}
    for loss in fight.state.losses:
        if loss.donor is None:
            for ally in chits.rescuers(fight, loss):
                open_to.setdefault(ally.id, []).append(loss)
    hurt = {ally: _seats_of(fight, losses) for ally, losses in open_to.items()}
    # A button is shared by label, so either everybody's names its character or nobody's does.
    several = any(len(seats) > 1 for seats in hurt.values())
    return [
        Ask(
            kind=COVER,
            seat=ally,
            text=f"give a chit in place of {'an ally' if several else hurt[ally][0]}",
            choices=[sacrifice_choice(fight.seat(ally), seat, several) for seat in hurt[ally]],
            key=",".join(str(loss.id) for loss in losses),
            optional=True,
        )
        for ally, losses in sorted(open_to.items())
    ]


def sacrifice_choice(ally: TactileSeat, saved: TactileSeat, named: bool) -> Choice:
    label = f"Sacrifice for {saved.name}" if named else "Sacrifice"
    return Sacrifice(target=saved.id).offer(label, order="sacrifice", left=ally.sheet.chits - 1)


def _approval_ask(fight: TactileFight, loss: Loss, donor: TactileSeat) -> Ask:
    what = "their last chit, and their life," if donor.sheet.chits == 1 else "a chit"
    text, key = f"may {donor} give {what} for {fight.seat(loss.seat)}?", f"{loss.id}:{donor.id}"
    return Ask(kind=SACRIFICE, seat=None, text=text, choices=JudgeSacrifice.choices(), key=key)
