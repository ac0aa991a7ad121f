"""The one prompt after the dice, for the Thresholds that can change the outcome."""

from typing import Annotated, NamedTuple

from bot.dice.outcomes import percent
from bot.engine import Ask, Choice, SeatParam, SeatRef
from bot.errors import Refusal
from bot.systems.efe.moves import responses
from bot.systems.efe.moves.base import EfeMove, ask, asked_about, button, with_way_out
from bot.systems.efe.moves.veiled import veil
from bot.systems.efe.rules import costs, deeds, rolling
from bot.systems.efe.rules.costs import CONVICTION, GAMBLE, INFLUENCE
from bot.systems.efe.rules.effects import inflict
from bot.systems.efe.sheet.dice import CRITICAL, FACES, total
from bot.systems.efe.sheet.statuses import Status, StatusName, Until
from bot.systems.efe.sheet.tables import Rating, Threshold
from bot.systems.efe.state import Act, Contest, EfeFight, EfeScene, EfeSeat, Side
from bot.text import find_value

AFTER_ROLL = "after roll"
SURGE, POISE, PLOT_ARMOR = Threshold.SURGE, Threshold.POISE, Threshold.PLOT_ARMOR
THRESHOLDS = (GAMBLE, INFLUENCE, CONVICTION, SURGE, POISE, PLOT_ARMOR)
_BEST_FIRST = (CONVICTION, INFLUENCE, POISE, GAMBLE, SURGE, PLOT_ARMOR)
LET_IT_STAND = "Let it stand"
_STANDINGS = {1: "winning", 0: "tied", -1: "losing"}
JUDGE_ID = 0
"""Stands for the Judge where a seat's id is expected. No seat has it."""

Option = tuple[Side, int]
"""Whose die a Threshold changes, and the recorded value or the points that it spends."""


class Stake(NamedTuple):
    """A seat's interest in a contest: `own` is the side it wants to win."""

    fight: EfeFight
    contest: Contest
    seat: EfeSeat
    own: Side

    @property
    def sides(self) -> list[Side]:
        """Its own first. Among many parties, only the first few dice get buttons."""
        others = (side for side in self.contest.sides if side is not self.own and not side.fixed)
        return [self.own, *others][:3]

    @property
    def lead(self) -> int:
        return self.contest.lead(self.own)

    @property
    def blind(self) -> bool:
        """Whether an offer that depended on the margin would give a hidden roll away."""
        return not self.seat.hidden and any(map(self.is_secret, self.sides))

    def is_secret(self, side: Side) -> bool:
        seats = rolling.seats_of(self.fight, side)
        return not self.contest.is_odd_or_even and any(seat.hidden for seat in seats)

    def lead_with(self, side: Side, face: int) -> int:
        return self.contest.lead(self.own, side, face)

    def may_gain(self, side: Side, face: int) -> bool:
        if not self.blind:
            return self.lead_with(side, face) > self.lead
        better = face > side.natural if side is self.own else face < side.natural
        return better or self.is_secret(side)

    def owner(self, side: Side) -> str:
        return rolling.JUDGE if side.seat is None else self.fight.seat(side.seat).name


def _stake_of(fight: EfeFight, contest: Contest, seat: EfeSeat) -> Stake | None:
    """A bystander backs their own side's roller, or the Judge against a foe."""
    if seat.sheet.down:
        return None
    own = contest.side_of(seat.id)
    if own is None and not fight.aside:
        rollers = [side for side in contest.sides if side.seat is not None]
        allies = [s for s in rollers if rolling.seats_of(fight, s)[0].side == seat.side]
        own = allies[0] if len(allies) == 1 else None if allies else contest.side_of(None)
    return None if own is None else Stake(fight, contest, seat, own)


class ChangeRoll(EfeMove):
    kind = "bend"
    answers = (AFTER_ROLL,)

    threshold: Threshold
    whose: Annotated[SeatRef | None, SeatParam()] = None
    amount: int | None = None

    def check(self, scene: EfeScene, actor: EfeSeat) -> None:
        _, _, (side, amount) = self._read(scene, actor)
        if self.threshold is INFLUENCE and side.seat is None:
            raise Refusal("Masterful Influence replaces a character's die, never the Judge's.")
        costs.require_amount(scene.fight, actor, self.threshold, amount, side.conviction)

    def chance(self, scene: EfeScene, actor: EfeSeat) -> str:
        stake, price, (side, _) = self._read(scene, actor)
        notes = [costs.in_words(price)]
        if self.threshold is GAMBLE and not stake.blind:
            wins = sum(stake.lead_with(side, face) > 0 for face in FACES)
            notes.insert(0, f"{percent(wins / len(FACES))} to win")
        return " · ".join(filter(None, notes))

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        stake, price, (side, amount) = self._read(scene, actor)
        threshold, before = self.threshold, stake.lead
        if threshold is not CONVICTION:
            line = "🌀 {seat} uses **{threshold}**."
            scene.report("threshold", line, seat=actor, threshold=threshold)
        costs.pay(scene, actor, price)
        if threshold in (GAMBLE, INFLUENCE):
            side.natural = costs.buy_face(scene, actor, threshold, amount, 20)
            rolling.show(scene, side)
        elif threshold is CONVICTION:
            costs.spend_conviction(scene, actor, amount)
            rolling.add_conviction(actor, side, amount)
            rolling.show(scene, side)
        elif threshold is SURGE:
            side.surged = True
            side.extra = deeds.activate(scene, actor, costs.ability_of(actor, side.deed), True)
            rolling.roll_side(scene, side)
        else:
            side.forced = True
        if threshold is PLOT_ARMOR:
            inflict(scene, actor, Status(name=StatusName.CONFLICTION, until=Until.ENCOUNTER_END))
        if stake.lead != before:
            stake.contest.answered = []

    def _read(self, scene: EfeScene, actor: EfeSeat) -> tuple[Stake, costs.Price, Option]:
        """Whatever was left out is taken from the best offer."""
        stake = _stake_of(scene.fight, asked_about(scene), actor)
        assert stake is not None
        price = _price(stake, self.threshold)
        if self.amount is not None or (self.threshold is GAMBLE and self.whose is not None):
            side = self._side(stake) if self.threshold in (GAMBLE, INFLUENCE) else stake.own
            return stake, price, (side, self.amount or 0)
        for side, amount in _options(stake, self.threshold):
            if self.whose is None or self._side(stake) is side:
                return stake, price, (side, amount)
        raise Refusal(f"{self.threshold} cannot change this outcome. Let it stand instead.")

    def _side(self, stake: Stake) -> Side:
        if self.whose is None:
            judge_is_own = stake.own.seat is None and self.threshold is INFLUENCE
            return stake.sides[-1] if judge_is_own else stake.own
        if isinstance(self.whose, int):
            if side := stake.contest.side_of(None if self.whose == JUDGE_ID else self.whose):
                return side
            raise Refusal("That character has no die in this roll.")
        sides = {stake.owner(side): side for side in stake.contest.sides if not side.fixed}
        if rolling.JUDGE in sides:
            sides.setdefault("Judge", sides[rolling.JUDGE])
        return find_value(self.whose, sides, "roller")


class LetItStand(EfeMove):
    kind = "let it stand"
    answers = (AFTER_ROLL,)

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        scene.report("stands", "{seat} lets it stand.", seat=actor)
        asked_about(scene).answered.append(actor.id)


def asks(fight: EfeFight, contest: Contest) -> list[Ask]:
    found = []
    for seat in fight.seats:
        owned = list(filter(seat.sheet.owns, _BEST_FIRST))
        stake = _stake_of(fight, contest, seat) if owned else None
        if stake is None or seat.id in contest.answered:
            continue
        if stake.lead > 0:
            offers = _critical_offers(stake)
        else:
            offers = [offer for threshold in owned for offer in _offers(stake, threshold)]
        if offers:
            roller = rolling.roller(fight, stake.own, rolling.JUDGE)
            whose = "the" if roller is seat else f"{roller}'s"
            text = f"use a Threshold on {whose} {_STANDINGS[stake.lead]} roll?"
            decline = button(LetItStand, LET_IT_STAND)
            choices = with_way_out(offers, decline)
            found.append(ask(contest, AFTER_ROLL, seat, text, choices, default=decline))
    return found


def _critical_offers(stake: Stake) -> list[Choice]:
    """Masterful Influence on a win. No standing order spends a value on that."""
    own, seat, contest = stake.own, stake.seat, stake.contest
    values = stake.fight.state.of(seat).influence if seat.sheet.owns(INFLUENCE) else None
    if not values or own.seat is None or own.forced or contest.is_odd_or_even:
        return []
    if contest.critical(own) or (stake.is_secret(own) and not seat.hidden):
        return []
    if seat.hidden:
        return [veil(seat, ChangeRoll(threshold=INFLUENCE).offer(INFLUENCE, order="-"))]
    return [
        ChangeRoll(threshold=INFLUENCE, whose=own.seat, amount=value).offer(
            f"{INFLUENCE}: {value} for {stake.owner(own)}", order="-"
        )
        for _, value in _influences(stake)
    ]


def _offers(stake: Stake, threshold: Threshold) -> list[Choice]:
    seat, price = stake.seat, costs.attempt(_price, stake, threshold)
    left = costs.left_after(seat, price)
    if seat.hidden and not _why_unusable(stake, threshold):
        return [veil(seat, ChangeRoll(threshold=threshold).offer(threshold, left=left))]
    if price is None:
        return []
    offers = []
    for side, amount in _options(stake, threshold):
        move = ChangeRoll(threshold=threshold, whose=side.seat or JUDGE_ID, amount=amount or None)
        detail = {
            GAMBLE: f": {stake.owner(side)}'s die",
            INFLUENCE: f": {amount} for {stake.owner(side)}",
            CONVICTION: f": +{amount * seat.sheet.build.bonus(Rating.WILL)}",
        }.get(threshold, "")
        offers.append(move.offer(threshold + detail, order=threshold, left=left))
    return offers


def _why_unusable(stake: Stake, threshold: Threshold) -> str | None:
    """Why it does not apply here, for reasons that the whole table can see."""
    own, calls = stake.own, stake.contest.is_odd_or_even
    if threshold not in (POISE, PLOT_ARMOR) and not calls and any(s.forced for s in stake.sides):
        return "A success has been forced, so the dice no longer count."
    if threshold in (GAMBLE, INFLUENCE):
        return None
    if own.seat != stake.seat.id:
        return f"{threshold} works on one's own roll only."
    if threshold is CONVICTION:
        return "Odd or Even reads the bare face, so Conviction adds nothing." if calls else None
    if stake.lead > 0:
        return f"{threshold} is for a roll that has failed, and this one wins."
    if own.succeeds if calls else stake.lead == 0:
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
    if reason := _why_unusable(stake, threshold):
        raise Refusal(reason)
    if threshold is SURGE:
        return costs.deed_price(stake.fight, stake.seat, stake.own.deed, surge=True)
    return costs.threshold_price(stake.fight, stake.seat, threshold)


def _options(stake: Stake, threshold: Threshold) -> list[Option]:
    """The uses worth offering, the best first."""
    if threshold is GAMBLE:
        return _gambles(stake)
    if threshold is INFLUENCE:
        return _influences(stake)
    if threshold is CONVICTION:
        return _convictions(stake)
    useful = threshold is not SURGE or stake.may_gain(stake.own, max(FACES))
    return [(stake.own, 0)] if useful else []


def _gambles(stake: Stake) -> list[Option]:
    def chances(side: Side) -> int:
        return 0 if stake.blind else sum(stake.lead_with(side, face) for face in FACES)

    useful = [side for side in stake.sides if any(stake.may_gain(side, face) for face in FACES)]
    return [(side, 0) for side in sorted(useful, key=chances, reverse=True)]


def _influences(stake: Stake) -> list[Option]:
    values = stake.fight.state.of(stake.seat).influence or []
    if stake.lead > 0:
        critical = [value for value in values if total(value, stake.own.modifiers) >= CRITICAL]
        return [(stake.own, min(critical))] if critical else []
    found = []
    for side in stake.sides:
        # The weakest value that does the job comes first, which saves the best for later.
        useful = [value for value in values if stake.may_gain(side, value)]
        useful.sort(reverse=side is not stake.own)
        if useful and side.seat is not None:
            leads = [0 if stake.blind else stake.lead_with(side, value) for value in useful]
            value = useful[-1] if stake.blind else useful[leads.index(max(leads))]
            found.append((max(leads), side, value))
    return [(side, value) for _, side, value in sorted(found, key=lambda option: -option[0])]


def _convictions(stake: Stake) -> list[Option]:
    own, bonus = stake.own, stake.seat.sheet.build.bonus(Rating.WILL)
    most = costs.conviction_allowed(stake.fight, stake.seat, own.conviction)
    if most < 1 or not bonus:
        return []
    if stake.blind:
        return [(own, 1)]
    leads = [stake.lead_with(own, own.natural + bonus * (n + 1)) for n in range(most)]
    return [(own, leads.index(max(leads)) + 1)] if max(leads) > stake.lead else []
