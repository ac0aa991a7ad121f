"""What a scene remembers between messages. Characters are named by seat id throughout."""

from bot.engine import Fight, Model, Scene, Seat, SeatRef, Versioned
from bot.systems.tactile.sheet import TactileSheet
from bot.systems.tactile.terms import Terms


class Request(Model):
    """A roll to be made."""

    id: int = 0
    seat: int = 0
    terms: Terms
    defence: bool = False
    against: SeatRef = ""
    """Whoever poses the threat, if anyone. Older states hold their whole name."""
    target: int | None = None
    cost: str = ""
    """What failure costs. A defence with none named costs a chit."""
    gain: list[str] = []
    give: list[str] = []
    unset: bool = False
    """A defence against a player, whose terms the referee has yet to set."""

    @property
    def risks_a_chit(self) -> bool:
        return self.defence and not self.cost

    @property
    def is_plain_action(self) -> bool:
        return not (self.defence or self.gain or self.give)


class Throw(Model):
    """Dice on the table, whose consequences have not yet followed."""

    request: Request
    faces: list[int]
    tokens: int


class Loss(Model):
    """A lost chit that someone else may still give in its place."""

    id: int
    seat: int
    lethal: bool
    """The last chit, which stays on the sheet until the loss is settled."""
    donor: int | None = None
    """Who has offered, while the referee decides."""
    declined: list[int] = []
    held: bool = False
    """A timer or a departure ended the hope of rescue, so the last step is left to a person."""


class Hand(Model):
    id: int
    seat: int
    cards: list[int]


class Claim(Model):
    """Possessions that await the referee's word."""

    id: int
    seat: int
    possessions: list[str]


class TactileState(Versioned):
    up: list[int] = []
    requests: list[Request] = []
    throws: list[Throw] = []
    losses: list[Loss] = []
    hands: list[Hand] = []
    claims: list[Claim] = []
    last_actions: dict[int, Request] = {}
    last_calls: list[Request] = []
    """The referee's latest call for action rolls, and for defence rolls."""
    idle: bool = False
    """Nothing has been rolled since turns were last handed out."""
    handouts: int = 0
    """How often turns have been handed out."""
    foes_next: bool = False
    """The players have had their go since the latest threat."""
    lulls: int = 0
    """How often players have been given the turn since the latest action roll."""
    on_house_terms: list[int] = []
    """The NPCs that may be attacked on the House terms without asking the referee."""
    serial: int = 0

    def new_id(self) -> int:
        self.serial += 1
        return self.serial

    def is_dying(self, seat: int) -> bool:
        return any(loss.lethal and loss.seat == seat for loss in self.losses)

    def has_offer(self, seat: int) -> bool:
        """Someone's chit is offered for this character, and the referee has yet to rule."""
        return any(loss.seat == seat and loss.donor is not None for loss in self.losses)

    def is_unsettled(self, seat: int) -> bool:
        """A character's next roll waits for the consequences of the last."""
        return self.is_dying(seat) or any(throw.request.seat == seat for throw in self.throws)

    def first_request(self, seat: int) -> Request | None:
        return next((r for r in self.requests if r.seat == seat and not r.unset), None)

    def unset_defence(self, seat: int | None = None) -> Request | None:
        return next((r for r in self.requests if r.unset and seat in (None, r.seat)), None)

    def end_turn(self, seat: int) -> None:
        self.up = [other for other in self.up if other != seat]

    def drop_requests(self, seat: int) -> None:
        self.requests = [request for request in self.requests if request.seat != seat]
        self.hands = [hand for hand in self.hands if hand.seat != seat]

    def close_losses(self, seat: int) -> None:
        """The next roll ends the time for sacrifices, but an offer already made still stands."""
        self.losses = [old for old in self.losses if old.seat != seat or old.lethal or old.donor]

    def forget(self, seat: int, name: str) -> None:
        """For a character who has died or is leaving."""
        self.requests = [request for request in self.requests if request.target != seat]
        self.end_turn(seat)
        self.drop_requests(seat)
        self.throws = [throw for throw in self.throws if throw.request.seat != seat]
        self.losses = [loss for loss in self.losses if loss.seat != seat]
        self.claims = [claim for claim in self.claims if claim.seat != seat]
        self.last_calls = [call for call in self.last_calls if call.seat != seat]
        self.last_actions.pop(seat, None)
        thrown = [throw.request for throw in self.throws]
        for request in [*self.requests, *thrown, *self.last_calls, *self.last_actions.values()]:
            if request.target == seat:
                request.target = None
            if request.against in (seat, name):
                request.against = ""
        for loss in self.losses:
            if loss.donor == seat:
                loss.donor = None


TactileSeat = Seat[TactileSheet]
TactileFight = Fight[TactileSheet, TactileState]
TactileScene = Scene[TactileSheet, TactileState]
