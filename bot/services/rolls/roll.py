"""`/roll`, and the part of `/odds` that needs the database."""

from bot import dice
from bot.engine import Event
from bot.services.call import NO_SERVER, Call
from bot.services.encounter import roster
from bot.services.reply import Button, Reply, mention, private
from bot.services.rolls import history as roll_history
from bot.services.rolls import inline
from bot.services.rolls.context import RollContext, context_of, speaker
from bot.storage.rolls import HIDDEN, OPEN, SECRET


async def roll(call: Call, text: str, as_: str | None = None, secret: bool = False) -> Reply:
    context = await prepare(call, text, as_)
    result = str(dice.roll(context.in_full(text), call.services.dice, context.names))
    shown = f"🎲 {context.roller} rolls\n{result}" if context.roller else f"🎲 {result}"
    if call.guild_id == NO_SERVER:
        return Reply(shown, private=secret)
    secrecy = HIDDEN if context.reveals_hidden(text) else SECRET if secret else OPEN
    record = await roll_history.record(call, context.roller, result, secrecy)
    shown += f"\n-# Roll #{record.number}"
    if secrecy == OPEN:
        return await _publish(call, context, shown)
    buttons = [Button("Peek", roll_history.PEEK, str(record.number))]
    if secrecy == HIDDEN:
        shown += " uses a hidden NPC's numbers, so the table cannot see it."
    else:
        buttons.insert(0, Button("Reveal", roll_history.REVEAL, str(record.number)))
    if not secret:
        return private(shown)
    who = context.roller if record.speaker else mention(call.user_id)
    notice = f"🔒 {who} rolls in secret.\n-# Roll #{record.number} · for the roller and the GM"
    reply = await _publish(call, context, notice)
    reply.buttons, reply.whisper = buttons, private(shown)
    return reply


async def _publish(call: Call, context: RollContext, text: str) -> Reply:
    """A roll by someone in this channel's fight also enters its transcript."""
    roller = context.roller
    if roller is None or roller.encounter is None or not roller.encounter.is_here:
        return Reply(text)
    # A game's own rolls are of the kind "roll", which may be shown as working.
    return await inline.log_event(roller.encounter, Event(kind="dice", text=text))


async def prepare(call: Call, text: str, as_: str | None) -> RollContext:
    context = await context_of(call, await speaker(call, as_), text)
    character = context.roller.character if context.roller else None
    if as_ is None and character and character.npc:
        # A roll must not name the NPC that a GM happened to prepare last.
        usual = await roster.speaker(call, None, npcs=False)
        if usual is None and context.draws_on_sheet(text):
            await roster.require_chosen(call, character, "as")
        return await context_of(call, usual, text)
    return context
