"""What a successful Strip does, and the Last-Ditch Defense that may come between."""

from typing import Literal

from bot.engine import Ask, Choice, Move, OrderKind
from bot.errors import Refusal
from bot.systems.enferia.garments import Garment, exposed_by_losing
from bot.systems.enferia.options import LAST_DITCH, is_on
from bot.systems.enferia.rolls import reward, spend
from bot.systems.enferia.sheet import Duellist
from bot.systems.enferia.state import (
    Duel,
    DuelScene,
    DuelState,
    Fighter,
    Threat,
    end_turn,
    withdraw,
)
from bot.text import listing, plural

REWARD = 1
EXPOSURE_REWARD = 3

Answer = Literal["cancel", "downgrade", "allow"]
LAST_DITCH_ORDER = OrderKind(
    "last ditch",
    ("cancel", "downgrade", "allow"),
    "A Strip would expose a zone",
    reserve="Energy",
)


def land_strip(scene: DuelScene, attacker: Fighter, defender: Fighter, garment: Garment) -> None:
    if garment.security:
        break_security(scene, defender, garment)
        reward(scene, attacker, REWARD)
    elif _has_last_ditch(scene.fight, defender, garment):
        scene.tell("hit", f"✅ A hit: {defender} is about to lose the {garment}.")
        scene.state.threat = Threat(
            attacker=attacker.id, defender=defender.id, garment=garment.name
        )
    else:
        remove(scene, attacker, defender, [garment])


def break_security(scene: DuelScene, wearer: Fighter, garment: Garment) -> None:
    left = garment.security - 1
    wearer.sheet.replace(garment, [garment.changed(security=left)])
    layers = f"{plural(left, 'layer')} of" if left else "no"
    scene.tell(
        "security",
        f"🔒 Extra Security takes the hit: {wearer} keeps the {garment}, "
        f"with {layers} security left.",
    )


def remove(scene: DuelScene, attacker: Fighter, defender: Fighter, lost: list[Garment]) -> None:
    sheet = defender.sheet
    zones = exposed_by_losing(lost, sheet.worn)
    for garment in lost:
        sheet.replace(garment, [])
    text = f"✅ {defender} loses the {listing(map(str, lost))}."
    text += f" Exposed: {listing(zones)}." if zones else ""
    text += f" {plural(len(sheet.at_stake), 'garment')} left." if sheet.at_stake else ""
    scene.tell("removed", text)
    reward(scene, attacker, EXPOSURE_REWARD if zones else REWARD)
    if sheet.defeated:
        scene.tell("defeated", f"🏳️ {defender} is defeated.")
        withdraw(scene, defender)


def _prices(garment: Garment) -> dict[Answer, int]:
    prices: dict[Answer, int] = {"cancel": 2 * garment.cost}
    if garment.cost > 1:
        prices["downgrade"] = garment.cost
    return prices


def _on_offer(defender: Fighter, garment: Garment) -> dict[Answer, int]:
    """A hidden defender is offered everything, since its buttons would give its Energy away."""
    return {
        answer: price
        for answer, price in _prices(garment).items()
        if defender.hidden or price <= defender.sheet.energy
    }


def _has_last_ditch(fight: Duel, defender: Fighter, garment: Garment) -> bool:
    exposing = exposed_by_losing([garment], defender.sheet.worn)
    return is_on(LAST_DITCH, fight.options) and bool(exposing and _on_offer(defender, garment))


def _threatened(fight: Duel, threat: Threat) -> tuple[Fighter, Garment]:
    defender = fight.seat(threat.defender)
    return defender, next(worn for worn in defender.sheet.worn if worn.name == threat.garment)


class LastDitch(Move[Duellist, DuelState]):
    kind = "last ditch"
    answers = (LAST_DITCH_ORDER.when,)

    answer: Answer

    def perform(self, scene: DuelScene, actor: Fighter) -> None:
        threat = scene.state.threat
        assert threat is not None
        attacker, (_, garment) = scene.fight.seat(threat.attacker), _threatened(scene.fight, threat)
        if self.answer == "allow":
            remove(scene, attacker, actor, [garment])
        elif self.answer == "cancel":
            self._pay(scene, actor, garment)
            scene.tell("cancelled", f"🛡️ {actor} cancels the attack and keeps the {garment}.")
        else:
            self._pay(scene, actor, garment)
            actor.sheet.replace(garment, [garment.changed(cost=garment.cost - 1)])
            scene.tell(
                "downgraded",
                f"🛡️ {actor} keeps the {garment}, downgraded from cost {garment.cost} "
                f"to {garment.cost - 1}.",
            )
            reward(scene, attacker, REWARD)
        scene.state.threat = None
        end_turn(scene, attacker)

    def _pay(self, scene: DuelScene, actor: Fighter, garment: Garment) -> None:
        price = _prices(garment).get(self.answer)
        if price is None:
            raise Refusal("A garment of cost 1 cannot be downgraded. Choose Cancel or Allow.")
        if price > actor.sheet.energy:
            raise Refusal(
                f"That costs {price} Energy, and {actor} has {actor.sheet.energy_pool}. "
                "Choose another answer."
            )
        spend(scene, actor, price, "on a Last-Ditch Defense")


def ask_last_ditch(fight: Duel, threat: Threat) -> Ask:
    defender, garment = _threatened(fight, threat)
    offers = _on_offer(defender, garment)
    choices: list[Choice] = [
        LastDitch(answer=answer).offer(answer.capitalize(), left=defender.sheet.energy - price)
        for answer, price in offers.items()
    ]
    terms = [f"{answer} for {price} Energy" for answer, price in offers.items()]
    energy = "" if defender.hidden else f" ({defender.sheet.energy_pool})"
    return Ask(
        kind=LAST_DITCH_ORDER.when,
        seat=defender.id,
        text=f"Last-Ditch Defense of the {garment}: {listing([*terms, 'allow'], 'or')}{energy}",
        choices=[*choices, LastDitch(answer="allow").offer("Allow")],
        # An override that changes the answers makes a new prompt, taken unasked if one is left.
        key=" ".join(offers),
    )


def drop_threat(scene: DuelScene, leaver: Fighter) -> None:
    threat = scene.state.threat
    if threat is not None and leaver.id in (threat.attacker, threat.defender):
        scene.state.threat = None
        scene.tell("dropped", "The unanswered attack has no effect.")
        if leaver.id == threat.defender:
            end_turn(scene, scene.fight.seat(threat.attacker))
