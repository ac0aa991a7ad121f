"""Ties: anyone in the roll may buy a reroll for all, and otherwise nothing happens."""

from bot.engine import Ask, Outside
from bot.systems.efe import costs, rolling
from bot.systems.efe.effects import break_charm
from bot.systems.efe.options import NO_REROLL, TIE_COST, setting
from bot.systems.efe.state import TIE, Contest, EfeFight, EfeMove, EfeScene, EfeSeat, Stage
from bot.systems.efe.tables import Resource


class Pay(EfeMove):
    kind = "pay"
    answers = (TIE,)
    outside = Outside.ASIDE

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        contest = rolling.asked_about(scene)
        price = _price(scene.fight, contest)
        scene.tell("reroll", f"🔁 {actor} buys a reroll.")
        costs.pay(scene, actor, price, "A reroll")
        if Resource.HP in price:
            break_charm(scene, actor)
        contest.enter(Stage.READY)
        rolling.play_on(scene)


class Concede(EfeMove):
    kind = "concede"
    answers = (TIE,)
    outside = Outside.ASIDE

    def perform(self, scene: EfeScene, actor: EfeSeat) -> None:
        scene.tell("conceded", f"{actor} concedes.")
        rolling.asked_about(scene).answered.append(actor.id)
        rolling.play_on(scene)


def asks(fight: EfeFight, contest: Contest) -> list[Ask]:
    price = _price(fight, contest)
    text = f"pay {costs.spelt(price)} to reroll the tie?"
    found = []
    for seat in rolling.seats_of(fight, *contest.sides) if price else []:
        able = seat.hidden or not costs.shortfall(seat, price, "A reroll")
        if able and seat.id not in contest.answered:
            pay = Pay().offer("Pay", left=costs.left_after(seat, price))
            found.append(
                rolling.ask(contest, TIE, seat, text, [pay, Concede().offer("Concede")], False)
            )
    return found


def _price(fight: EfeFight, contest: Contest) -> costs.Price:
    cost = contest.tie_cost or str(setting(fight, TIE_COST))
    return costs.Price() if cost == NO_REROLL else costs.Price({Resource(cost): 1})
