"""What a successful Strip does, and the Last-Ditch Defense that may come between."""

from typing import Literal, get_args

from bot.engine import Ask, Move, OrderKind
from bot.errors import Refusal
from bot.systems.enferia import state
from bot.systems.enferia.garments import Garment, exposed_by_losing
from bot.systems.enferia.options import LAST_DITCH, is_on
from bot.systems.enferia.rolls import change_energy
from bot.systems.enferia.sheet import EnferiaSheet
from bot.systems.enferia.state import EnferiaFight, EnferiaScene, EnferiaSeat, EnferiaState
from bot.text import listing

REWARD = 1
EXPOSURE_REWARD = 3

Answer = Literal["cancel", "downgrade", "allow"]
ORDER = OrderKind("last ditch", get_args(Answer), "A Strip would expose a zone", reserve="Energy")


def resolve_hit(
    scene: EnferiaScene,
    attacker: EnferiaSeat,
    wearer: EnferiaSeat,
    garment: Garment,
    late: bool = False,
) -> None:
    exposing = exposed_by_losing([garment], wearer.sheet.worn)
    if garment.security:
        break_security(scene, wearer, garment)
        _reward(scene, attacker, REWARD)
    elif is_on(LAST_DITCH, scene.fight) and exposing and _on_offer(wearer, garment):
        line = "✅ A hit: {seat} is about to lose the {garment}."
        scene.report("hit", line, seat=wearer, garment=garment)
        scene.state.threat = state.Threat(
            attacker=attacker.id, defender=wearer.id, garment=garment.name, late=late
        )
    else:
        remove(scene, attacker, wearer, [garment])


def resume_delayed(scene: EnferiaScene) -> None:
    while scene.state.threat is None and scene.state.delayed:
        threat = scene.state.delayed.pop(0)
        attacker, wearer = map(scene.fight.seat, threat.seats)
        if garment := next((g for g in wearer.sheet.at_stake if g.name == threat.garment), None):
            line = "🎯 {seat}'s unanswered Strip on {target} goes on."
            scene.report("resumed strip", line, seat=attacker, target=wearer)
            resolve_hit(scene, attacker, wearer, garment, late=True)


def break_security(scene: EnferiaScene, wearer: EnferiaSeat, garment: Garment) -> None:
    left = garment.security - 1
    wearer.sheet.replace(garment, [garment.changed(security=left)])
    line = "🔒 Extra Security takes the hit: {seat} keeps the {garment}, with "
    line += {0: "no", 1: "1 layer of"}.get(left, "{left} layers of") + " security left."
    scene.report("security", line, seat=wearer, garment=garment, left=left)


def remove(
    scene: EnferiaScene, attacker: EnferiaSeat, wearer: EnferiaSeat, lost: list[Garment]
) -> None:
    zones = listing(exposed_by_losing(lost, wearer.sheet.worn))
    for garment in lost:
        wearer.sheet.replace(garment, [])
    left, names = len(wearer.sheet.at_stake), listing(map(str, lost))
    line = "✅ {seat} loses the {garments}." + (" Exposed: {zones}." if zones else "")
    line += {0: "", 1: " 1 garment left."}.get(left, " {left} garments left.")
    scene.report("removed", line, seat=wearer, garments=names, zones=zones, left=left)
    _reward(scene, attacker, EXPOSURE_REWARD if zones else REWARD)
    if not left:
        scene.report("defeated", "🏳️ {seat} is defeated.", seat=wearer)
        state.withdraw(scene, wearer)


def _reward(scene: EnferiaScene, seat: EnferiaSeat, amount: int) -> None:
    fits = seat.sheet.energy + amount <= seat.sheet.max_energy
    gain = "regains {amount}" if fits else "earns {amount}, capped at the maximum"
    change_energy(scene, seat, amount, "⚡ {seat} " + gain)


def _prices(garment: Garment) -> dict[Answer, int]:
    prices: dict[Answer, int] = {"cancel": 2 * garment.cost}
    if garment.cost > 1:
        prices["downgrade"] = garment.cost
    return prices


def _on_offer(wearer: EnferiaSeat, garment: Garment) -> dict[Answer, int]:
    """A hidden wearer is offered everything, since its buttons would give its Energy away."""
    prices, energy = _prices(garment), wearer.sheet.energy
    return {answer: price for answer, price in prices.items() if wearer.hidden or price <= energy}


def _threatened(fight: EnferiaFight) -> tuple[EnferiaSeat, EnferiaSeat, Garment]:
    """The attacker, the wearer and the garment."""
    threat = fight.state.threat
    assert threat is not None
    attacker, wearer = fight.seat(threat.attacker), fight.seat(threat.defender)
    return attacker, wearer, next(worn for worn in wearer.sheet.worn if worn.name == threat.garment)


class LastDitch(Move[EnferiaSheet, EnferiaState]):
    kind = "last ditch"
    answers = (ORDER.when,)

    answer: Answer

    def check(self, scene: EnferiaScene, actor: EnferiaSeat) -> None:
        *_, garment = _threatened(scene.fight)
        price = 0 if self.answer == "allow" else _prices(garment).get(self.answer)
        if price is None:
            raise Refusal("A garment of cost 1 cannot be downgraded. Choose Cancel or Allow.")
        # A hidden wearer's button takes a cheaper answer. An order has fallbacks of its own.
        ordered = scene.by_order
        if price > actor.sheet.energy and (ordered or not actor.hidden):
            raise Refusal(
                f"That costs {price} Energy, and {actor} has {actor.sheet.energy_pool}. "
                "Choose another answer."
            )

    def perform(self, scene: EnferiaScene, actor: EnferiaSeat) -> None:
        attacker, _, garment = _threatened(scene.fight)
        prices, answers = _prices(garment) | {"allow": 0}, get_args(Answer)
        payable = [each for each in prices if prices[each] <= actor.sheet.energy]
        answer = next(each for each in answers[answers.index(self.answer) :] if each in payable)
        if price := prices[answer]:
            change_energy(scene, actor, -price, "⚡ {seat} spends {amount} on a Last-Ditch Defense")
        if answer == "allow":
            remove(scene, attacker, actor, [garment])
        elif answer == "cancel":
            line = "🛡️ {seat} cancels the attack and keeps the {garment}."
            scene.report("cancelled", line, seat=actor, garment=garment)
        else:
            was, now = garment.cost, garment.cost - 1
            actor.sheet.replace(garment, [garment.changed(cost=now)])
            line = "🛡️ {seat} keeps the {garment}, downgraded from cost {was} to {now}."
            scene.report("downgraded", line, seat=actor, garment=garment, was=was, now=now)
            _reward(scene, attacker, REWARD)
        _close_threat(scene)


def _close_threat(scene: EnferiaScene, leaver: int | None = None) -> None:
    threat, scene.state.threat = scene.state.threat, None
    if threat and not threat.late and threat.attacker != leaver:
        state.end_turn(scene, scene.fight.seat(threat.attacker))


def ask_last_ditch(fight: EnferiaFight) -> Ask:
    _, wearer, garment = _threatened(fight)
    offers = _on_offer(wearer, garment)
    choices = [
        LastDitch(answer=answer).offer(answer.capitalize(), left=wearer.sheet.energy - price)
        for answer, price in offers.items()
    ]
    terms = [f"{answer} for {price} Energy" for answer, price in offers.items()]
    energy = "" if wearer.hidden else f" ({wearer.sheet.energy_pool})"
    return Ask(
        kind=ORDER.when,
        seat=wearer.id,
        text=f"Last-Ditch Defense of the {garment}: {listing([*terms, 'allow'], 'or')}{energy}",
        choices=[*choices, LastDitch(answer="allow").offer("Allow")],
        # If a GM's change of Energy changes the answers, the question is asked afresh.
        key=" ".join(offers),
    )


def drop_threat(scene: EnferiaScene, leaver: EnferiaSeat) -> None:
    duel = scene.state
    duel.delayed = [threat for threat in duel.delayed if leaver.id not in threat.seats]
    if duel.threat is not None and leaver.id in duel.threat.seats:
        line = "The unanswered attack has no effect"
        scene.report("dropped", line + ("." if leaver.npc else " unless they return."))
        _close_threat(scene, leaver.id)
