"""The one window after the dice, for the Thresholds that can change who wins."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bot.engine import Ask, Choice, Outside
from bot.errors import Refusal
from bot.systems.efe import costs, deeds, responses, rolling
from bot.systems.efe.bending import (
    conviction_allowed,
    price_of,
    spend_conviction,
    spend_influence,
)
from bot.systems.efe.effects import inflict
from bot.systems.efe.state import (
    AFTER_ROLL,
    Act,
    Contest,
    EfeFight,
    EfeMove,
    EfeScene,
    EfeSeat,
    Side,
)
from bot.systems.efe.statuses import Status, StatusName, Until
from bot.systems.efe.tables import Rating, Threshold
from bot.text import find_value

GAMBLE, INFLUENCE, CONVICTION = (
    Threshold.GAMBLE,
    Threshold.MASTERFUL_INFLUENCE,
    Threshold.CONVICTION,
)
SURGE, POISE, PLOT_ARMOR = Threshold.SURGE, Threshold.POISE, Threshold.PLOT_ARMOR
BENDS = (GAMBLE, INFLUENCE, CONVICTION, SURGE, POISE, PLOT_ARMOR)
LET_IT_STAND = "Let it stand"
FACES = range(1, 21)


@dataclass(frozen=True)
class Stake:
    """A seat's interest in a contest: `own` is the side it wants to win."""

    fight: EfeFight
    contest: Contest
    seat: EfeSeat
    own: Side

    @property
    def sides(self) -> list[Side]:
        """Its own first. Among many parties, only the first few dice get buttons."""
        return [self.own, *(side for side in self.contest.sides if side is not self.own)][:3]

    @property
    def lead(self) -> int:
        return self.contest.lead(self.own)

    @property
    def blind(self) -> bool:
        """Whether an offer that depended on the margin would give a hidden roll away."""
        return not self.seat.hidden and any(map(self.is_secret, self.sides))

    def is_secret(self, side: Side) -> bool:
        seats = rolling.seats_of(self.fight, side)
        return not self.contest.is_fate and any(seat.hidden for seat in seats)

    def lead_with(self, side: Side, face: int) -> int:
        return self.contest.lead(self.own, side, face)

    def may_gain(self, side: Side, face: int) -> bool:
        if not self.blind:
            return self.lead_with(side, face) > self.lead
        better = face > side.natural if side is self.own else face < side.natural
        return better or self.is_secret(side)

    def owner(self, side: Side) -> str:
        return rolling.JUDGE if side.seat is None else self.fight.seat(side.seat).name


def stake_of(fight: EfeFight, contest: Contest, seat: EfeSeat) -> Stake | None:
    """A bystander backs their own side's roller, or the Judge against a foe."""
    if seat.sheet.down:
        return None
    own = contest.side_of(seat.id)
    if own is None and not fight.aside:
        rollers = [side for side in contest.sides if side.seat is not None]
        allies = [s for s in rollers if rolling.seats_of(fight, s)[0].side == seat.side]
        own = allies[0] if len(allies) == 1 else None if allies else contest.side_of(None)
    return None if own is None else Stake(fight, contest, seat, own)


class Bend(EfeMove):
    kind = "bend"
    answers = (AFTER_ROLL,)
    outside = Outside.ASIDE

    threshold: Threshold
    whose: str | None = None
    amount: int | None = None

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        contest = rolling.asked_about(scene)
        stake = stake_of(scene.fight, contest, actor)
        assert stake is not None
        price = _price(stake, self.threshold)
        chosen, before = self._completed(stake), stake.lead
        if self.threshold is not CONVICTION:
            scene.tell("threshold", f"🌀 {actor} uses **{self.threshold}**.")
        costs.pay(scene, actor, price, self.threshold)
        _EFFECTS[self.threshold](scene, stake, chosen)
        if stake.lead != before:
            contest.answered = []
        rolling.play_on(scene)

    def _completed(self, stake: Stake) -> "Bend":
        """Whatever was left out is taken from the best offer."""
        if self.amount is not None or (self.threshold is GAMBLE and self.whose is not None):
            return self
        for offer, _ in _OPTIONS[self.threshold](stake):
            if self.whose is None or self.side(stake) is offer.side(stake):
                return offer
        raise Refusal(f"{self.threshold} cannot change this outcome. Let it stand instead.")

    def side(self, stake: Stake) -> Side:
        if self.whose is None:
            judge_is_own = stake.own.seat is None and self.threshold is INFLUENCE
            return stake.sides[-1] if judge_is_own else stake.own
        sides = {stake.owner(side): side for side in stake.contest.sides}
        if rolling.JUDGE in sides:
            sides.setdefault("Judge", sides[rolling.JUDGE])
        return find_value(self.whose, sides, "roller")


class LetItStand(EfeMove):
    kind = "let it stand"
    answers = (AFTER_ROLL,)
    outside = Outside.ASIDE

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        scene.tell("stands", f"{actor} lets it stand.")
        rolling.asked_about(scene).answered.append(actor.id)
        rolling.play_on(scene)


def asks(fight: EfeFight, contest: Contest) -> list[Ask]:
    found = []
    for seat in fight.seats:
        stake = stake_of(fight, contest, seat) if seat.sheet.build.thresholds else None
        if stake is None or stake.lead > 0 or seat.id in contest.answered:
            continue
        if offers := [offer for threshold in BENDS for offer in _offers(stake, threshold)]:
            whose = "the" if stake.own.seat == seat.id else f"{rolling.name_of(fight, stake.own)}'s"
            text = f"use a Threshold on {whose} {'losing' if stake.lead else 'tied'} roll?"
            choices = [*offers, LetItStand().offer(LET_IT_STAND)]
            found.append(rolling.ask(contest, AFTER_ROLL, seat, text, choices, False))
    return found


def _offers(stake: Stake, threshold: Threshold) -> list[Choice]:
    seat = stake.seat
    if not seat.sheet.owns(threshold) or _out_of_place(stake, threshold):
        return []
    affordable = costs.allowed(_price, stake, threshold)
    left = costs.left_after(seat, _price(stake, threshold)) if affordable else None
    if seat.hidden:
        return [Bend(threshold=threshold).offer(threshold, left=left)]
    options = _OPTIONS[threshold](stake) if affordable else []
    return [
        bend.offer(f"{threshold}: {detail}" if detail else threshold, order=threshold, left=left)
        for bend, detail in options
    ]


def _out_of_place(stake: Stake, threshold: Threshold) -> str | None:
    """Why it does not apply here, for reasons that the whole table can see."""
    own, fate = stake.own, stake.contest.is_fate
    if threshold not in (POISE, PLOT_ARMOR) and not fate and any(s.forced for s in stake.sides):
        return "A success has been forced, so the dice no longer count."
    if threshold in (GAMBLE, INFLUENCE):
        return None
    if own.seat != stake.seat.id:
        return f"{threshold} works on one's own roll only."
    if threshold is CONVICTION:
        return "Odd or Even reads the bare face, so Conviction adds nothing." if fate else None
    if own.succeeds if fate else stake.lead == 0:
        return f"{threshold} is for a roll that has failed, and this one is tied."
    if threshold in (POISE, SURGE) and own.deed.act is not Act.RESPONSE:
        return f"Here, {threshold} works on a Response only."
    if threshold is SURGE and own.surged:
        return "A repetition cannot be repeated."
    if threshold in (POISE, SURGE):
        return responses.barred(stake.fight, stake.contest, stake.seat)
    return None


def _price(stake: Stake, threshold: Threshold) -> costs.Price:
    costs.require_threshold(stake.seat, threshold)
    costs.require(_out_of_place(stake, threshold))
    if threshold is SURGE:
        return deeds.repeat_price(stake.fight, stake.seat, stake.own.deed)
    return price_of(stake.fight, stake.seat, threshold)


Options = Iterator[tuple[Bend, str]]
"""The uses worth offering, the best first, each with the end of its button's label."""


def _gambles(stake: Stake) -> Options:
    def chances(side: Side) -> int:
        return 0 if stake.blind else sum(stake.lead_with(side, face) for face in FACES)

    for side in sorted(stake.sides, key=chances, reverse=True):
        if any(stake.may_gain(side, face) for face in FACES):
            whose = stake.owner(side)
            yield Bend(threshold=GAMBLE, whose=whose), f"{whose}'s die"


def _influences(stake: Stake) -> Options:
    values = stake.fight.state.of(stake.seat).influence or []
    found = []
    for side in stake.sides:
        # The least telling value that does the job comes first, which saves the best for later.
        useful = [value for value in values if stake.may_gain(side, value)]
        useful.sort(reverse=side is not stake.own)
        if useful and side.seat is not None:
            leads = [0 if stake.blind else stake.lead_with(side, value) for value in useful]
            value = useful[-1] if stake.blind else useful[leads.index(max(leads))]
            found.append((max(leads), value, stake.owner(side)))
    for _, value, whose in sorted(found, key=lambda option: -option[0]):
        yield Bend(threshold=INFLUENCE, whose=whose, amount=value), f"{value} for {whose}"


def _convictions(stake: Stake) -> Options:
    own, bonus = stake.own, stake.seat.sheet.build.bonus(Rating.WILL)
    most = conviction_allowed(stake.fight, stake.seat, own.conviction)
    if most < 1 or not bonus:
        return
    leads = [stake.lead_with(own, own.natural + bonus * (n + 1)) for n in range(most)]
    if stake.blind or max(leads) > stake.lead:
        points = 1 if stake.blind else leads.index(max(leads)) + 1
        yield Bend(threshold=CONVICTION, amount=points), f"+{points * bonus}"


def _surges(stake: Stake) -> Options:
    if stake.may_gain(stake.own, max(FACES)):
        yield Bend(threshold=SURGE), ""


def _gamble(scene: EfeScene, stake: Stake, bend: Bend) -> None:
    scene.state.of(stake.seat).gambles += 1
    side = bend.side(stake)
    side.natural = scene.dice.roll(20)
    rolling.show(scene, side)


def _influence(scene: EfeScene, stake: Stake, bend: Bend) -> None:
    side = bend.side(stake)
    if side.seat is None:
        raise Refusal("Masterful Influence replaces a character's die, never the Judge's.")
    side.natural = spend_influence(scene, stake.seat, bend.amount)
    rolling.show(scene, side)


def _convince(scene: EfeScene, stake: Stake, bend: Bend) -> None:
    points = 1 if bend.amount is None else bend.amount
    spend_conviction(scene, stake.seat, points, stake.own.conviction)
    rolling.add_conviction(stake.seat, stake.own, points)
    rolling.show(scene, stake.own)


def _surge(scene: EfeScene, stake: Stake, bend: Bend) -> None:
    own = stake.own
    own.surged = True
    own.extra = deeds.activate(scene, stake.seat, deeds.ability_of(stake.seat, own.deed), True)
    rolling.throw(scene, own)


def _force(scene: EfeScene, stake: Stake, bend: Bend) -> None:
    stake.own.forced = True
    if bend.threshold is PLOT_ARMOR:
        inflict(scene, stake.seat, Status(name=StatusName.CONFLICTION, until=Until.ENCOUNTER_END))


_OPTIONS: dict[Threshold, Callable[[Stake], Options]] = {
    GAMBLE: _gambles,
    INFLUENCE: _influences,
    CONVICTION: _convictions,
    SURGE: _surges,
    POISE: lambda _: iter([(Bend(threshold=POISE), "")]),
    PLOT_ARMOR: lambda _: iter([(Bend(threshold=PLOT_ARMOR), "")]),
}
_EFFECTS: dict[Threshold, Callable[[EfeScene, Stake, Bend], None]] = {
    GAMBLE: _gamble,
    INFLUENCE: _influence,
    CONVICTION: _convince,
    SURGE: _surge,
    POISE: _force,
    PLOT_ARMOR: _force,
}
