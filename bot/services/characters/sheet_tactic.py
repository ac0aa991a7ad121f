"""A stored sheet's own tactic, which it takes into every fight."""

from bot.engine import StandingOrder, flow
from bot.engine.situation import OFF, TACTIC_ORDER, TACTICS
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import beasts, roster
from bot.services.encounter.commit import commit
from bot.services.encounter.log_entry import PILOTING
from bot.services.encounter.versions import stored_sheet
from bot.services.encounter.write_back import record_gm_change
from bot.services.reply import Reply, mention, private
from bot.services.views.turn_card import render
from bot.storage import characters
from bot.storage.characters import Character
from bot.text import find, fold


def is_meant(call: Call, character: Character, field: str, value: str) -> bool:
    """Whether `/sheet set` is about it. A game may let a value of a sheet be called so too."""
    if fold(field) != TACTIC_ORDER.when:
        return False
    system = call.system(character.system)
    if TACTIC_ORDER.when in map(fold, stored_sheet(system, character).field_names()):
        return False
    return system.has_attacks or fold(value) in TACTICS


async def give(call: Call, character: Character, typed: str) -> Reply:
    who, own = await roster.live_character(call, character), beasts.holds(call, character)
    who.system.require_attacks()
    tactic = find(typed, TACTICS, "tactic")
    if not own and who.system.players_act_alone:
        raise Refusal(f"In this game only {who}'s own player gives them a tactic.")
    held = [StandingOrder.model_validate(order) for order in character.orders]
    held = [order for order in held if order.when != TACTIC_ORDER.when]
    if tactic != OFF or character.npc:  # An NPC's `off` overrules the tactic for all NPCs.
        held.append(StandingOrder(when=TACTIC_ORDER.when, answers=[tactic]))
    character.orders = [order.model_dump() for order in held]
    await characters.save(call.tx, character)
    await record_gm_change(call, character, f"tactic {tactic}")
    text = f"🤖 {who}'s tactic for every fight is now **{tactic}**"
    text += "." if own else ", by the GM's word."
    if who.encounter is None or who.seat is None:
        pings = [] if own else [character.owner_id]
        return Reply(
            text, private=character.npc, pings=pings, closing=" ".join(map(mention, pings))
        )
    scene, seat = who.encounter.scene, who.seat
    seat.orders, seat.tactic, seat.focus = held, None, None
    scene.report(PILOTING, "{text}", text=text, seat=seat)
    flow.reconsider(scene, set() if tactic == OFF else {seat.id})
    played = len(scene.events) > 1
    step = await commit(who.encounter, undoable=played, ping_seats=[] if own else [seat.id])
    return render(step) if who.encounter.is_here else private(text)
