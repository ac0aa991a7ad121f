"""Ties: anyone in the roll may buy a reroll for all, and otherwise nothing happens."""

from bot.engine import Ask
from bot.systems.efe.moves.base import EfeMove, ask, asked_about, button
from bot.systems.efe.moves.veiled import veil
from bot.systems.efe.options import NO_REROLL, TIE_COST, setting
from bot.systems.efe.rules import chances, costs, rolling
from bot.systems.efe.rules.effects import break_charm
from bot.systems.efe.sheet.tables import Resource
from bot.systems.efe.state import Contest, EfeFight, EfeScene, EfeSeat, Stage

TIE = "tie"


class Pay(EfeMove):
    kind = "pay"
    answers = (TIE,)

    def check(self, scene: EfeScene, actor: EfeSeat) -> None:
        costs.affordable(actor, _price(scene.fight, asked_about(scene)), "A reroll")

    def chance(self, scene: EfeScene, actor: EfeSeat) -> str:
        contest = asked_about(scene)
        if (
            contest.is_odd_or_even
            or contest.sides[-1].fixed
            or chances.is_secret(scene, *contest.sides)
        ):
            return ""
        sides = sorted(contest.sides, key=lambda side: side.seat != actor.id)
        own, other = (chances.added(scene.fight, side) for side in sides)
        return f"{chances.to_win(own, other)} to win the reroll"

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        contest = asked_about(scene)
        price = _price(scene.fight, contest)
        scene.report("reroll", "🔁 {seat} buys a reroll.", seat=actor)
        costs.pay(scene, actor, price)
        if Resource.HP in price:
            break_charm(scene, actor)
        contest.enter(Stage.READY)


class Concede(EfeMove):
    kind = "concede"
    answers = (TIE,)

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        scene.report("conceded", "{seat} concedes.", seat=actor)
        asked_about(scene).answered.append(actor.id)


def asks(fight: EfeFight, contest: Contest) -> list[Ask]:
    price, found = _price(fight, contest), []
    text = f"pay {costs.in_words(price)} to reroll the tie?"
    for seat in rolling.seats_of(fight, *contest.sides):
        able = costs.attempt(costs.affordable, seat, price, "A reroll") is not None
        if price and (able or seat.hidden) and seat.id not in contest.answered:
            pay = veil(seat, Pay().offer("Pay", left=costs.left_after(seat, price)))
            found.append(ask(contest, TIE, seat, text, [pay, button(Concede, "Concede")]))
    return found


def _price(fight: EfeFight, contest: Contest) -> costs.Price:
    cost = contest.tie_cost or str(setting(fight, TIE_COST))
    return costs.Price() if cost == NO_REROLL else costs.Price({Resource(cost): 1})
