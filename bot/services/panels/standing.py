"""Standing orders by tapping: Always do this, and the defence offered on joining."""

from bot.engine import ASKED, AnySeat, OrderKind, authority
from bot.engine.orders import find_kind
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import model as fights
from bot.services.encounter.model import Encounter
from bot.services.play import orders
from bot.services.play.answers import is_own
from bot.services.reply import Button, Reply, panel
from bot.services.views import verbs
from bot.services.views.turn_buttons import order_kind
from bot.text import fold


async def offer(call: Call, argument: str) -> Reply:
    """For the prompt that the caller owes, or else for the game's usual defence."""
    encounter = await fights.of_button(call, int(argument.partition(":")[0]))
    fight = encounter.fight
    for prompt in fight.awaited():
        if prompt.seat and is_own(encounter, prompt) and (kind := order_kind(encounter, prompt)):
            usable = {fold(choice.order or choice.label) for choice in prompt.choices}
            answers = [answer for answer in kind.answers if fold(answer) in usable]
            return _choices(
                encounter, fight.seat(prompt.seat), kind, answers, "Now and from now on"
            )
    seats = sorted(authority.own_seats(fight, encounter.viewer), key=lambda seat: seat.npc)
    if seats and fight.asked:
        kind = find_kind(encounter.system, ASKED)
        return _choices(encounter, seats[0], kind, list(kind.answers), "From now on")
    kind = encounter.system.standing_defence(fight)
    if not seats or kind is None or not encounter.row.live:
        raise Refusal("A standing order is for a character of yours in this fight.")
    return _choices(encounter, seats[0], kind, list(kind.answers), "From now on")


def _choices(
    encounter: Encounter, seat: AnySeat, kind: OrderKind, answers: list[str], since: str
) -> Reply:
    start = f"{encounter.row.id}:{seat.id}:{kind.when}"
    buttons = [
        Button(f"Always: {answer[0].upper()}{answer[1:]}", verbs.ORDER, f"{start}:{answer}")
        for answer in answers
    ]
    return panel(
        f"📜 {since}, how does {seat} answer? ({kind.help}.)\n"
        "-# Nobody then waits for you. If it cannot be done, you are asked as usual.",
        buttons=buttons,
    )


async def give(call: Call, argument: str) -> Reply:
    encounter_id, seat_id, when, answer = argument.split(":", 3)
    seat = (await fights.of_button(call, int(encounter_id))).fight.find(int(seat_id))
    reply = await orders.set_order(call, when, answer, as_=seat.name)
    reply.panel = reply.private
    return reply
