"""Letting someone else play a character. Only the tables say who: no state or event does."""

from dataclasses import replace

from bot.engine import AnySeat, AnySystem, Move, Prompt, Suggestion
from bot.engine.actions import AnyAction
from bot.engine.performing import check
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import model as fights
from bot.services.encounter import roster
from bot.services.encounter.commit import commit
from bot.services.encounter.log_entry import PILOTING
from bot.services.encounter.model import Encounter
from bot.services.reply import Button, Reply, mention
from bot.services.views import verbs
from bot.services.views.turn_card import render
from bot.storage import characters
from bot.storage.characters import Character
from bot.text import bold


async def lend(call: Call, borrower_id: int, name: str | None = None) -> Reply:
    character = await _character_meant(call, name, taking_back=borrower_id == call.user_id)
    if borrower_id == call.user_id:
        return await _take_back(call, character)
    _require_lending(call.system(character.system))
    if character.npc:
        raise Refusal("An NPC is not lent. `/campaign gm` lets someone else run the NPCs.")
    await characters.end_loan(call.tx, character)
    character.lent_to = borrower_id
    await characters.save(call.tx, character)
    text = f"🤝 {mention(call.user_id)} lends {bold(character.name)} to {mention(borrower_id)}."
    who = await roster.live_character(call, character)
    if who.encounter is not None and who.seat is not None:
        reply = await lend_seat(who.encounter, who.seat, borrower_id, "until taken back")
        if who.encounter.is_here:
            return reply
    else:
        text += f"\n-# `/encounter join as:` seats them. The sheet stays {mention(call.user_id)}'s."
    button = Button("End the loan", verbs.UNLEND, str(character.id))
    return Reply(text, closing=mention(borrower_id), pings=[borrower_id], buttons=[button])


async def _character_meant(call: Call, name: str | None, taking_back: bool) -> Character:
    if name is None and taking_back:
        lent = [each for each in await roster.mine(call) if each.lent_to]
        if len(lent) == 1:
            return lent[0]
    return await roster.choose(call, name)


async def press_take_back(call: Call, character_id: str) -> Reply:
    character = await characters.by_id(call.tx, call.guild_id, int(character_id))
    if character is None:
        raise Refusal("That character is gone.")
    who = await roster.live_character(call, character)
    if call.user_id not in (character.owner_id, who.borrower):
        raise Refusal(f"Only {who}'s owner, or whoever has them on loan, ends a loan.")
    return await _take_back(call, character)


async def _take_back(call: Call, character: Character) -> Reply:
    who = await roster.live_character(call, character)
    if who.borrower is None:
        raise Refusal(f"{who} is not lent to anyone.")
    if call.user_id in (character.owner_id, character.lent_to):
        await characters.end_loan(call.tx, character)
    if who.encounter is not None and who.seat is not None:
        who.encounter.bind(replace(who.encounter.seats[who.seat.id], lent_to=None))
        line = "🤝 The loan of {seat} has ended."
        reply = await _announce(who.encounter, who.seat, line)
        if who.encounter.is_here:
            return reply
    return Reply(f"🤝 The loan of {who} has ended.")


async def lend_for_fight(call: Call, to: str, as_: str | None = None) -> Reply:
    """An owner's, to whoever plays the seat `to`."""
    encounter = await fights.here(call)
    seat, viewer = encounter.fight.find(as_ or ""), encounter.viewer
    if seat.npc or seat.id not in viewer.seats - viewer.on_loan:
        raise Refusal(f"Only {seat}'s owner lends them.")
    return await lend_to_seat(encounter, seat, encounter.fight.find(to))


async def lend_to_seat(encounter: Encounter, seat: AnySeat, to: AnySeat) -> Reply:
    borrower_id = encounter.seats[to.id].user_id
    if borrower_id is None or to not in borrowers(encounter, seat):
        raise Refusal(f"{to} is not another player's character.")
    return await lend_seat(encounter, seat, borrower_id, "for this fight")


async def lend_seat(encounter: Encounter, seat: AnySeat, borrower_id: int, span: str) -> Reply:
    _require_lending(encounter.system)
    row = encounter.seats[seat.id]
    row.lent_to, seat.misses, seat.covered, encounter.fight.rewind = borrower_id, 0, False, None
    encounter.bind(row)
    own = row.user_id == encounter.call.user_id
    line = "🤝 {seat} is lent to another player, {span}" + ("." if own else ", by the GM's word.")
    reply = await _announce(encounter, seat, line, span=span)
    reply.text += f"\n-# {mention(borrower_id)} plays {seat}. Their owner still can too."
    reply.buttons.append(Button("End the loan", verbs.UNLEND, str(row.character_id)))
    if not own and row.user_id is not None and row.user_id not in [*encounter.away, *reply.pings]:
        reply.pings.append(row.user_id)
        reply.closing += f" {mention(row.user_id)}"
    return reply


async def _announce(encounter: Encounter, seat: AnySeat, line: str, **facts: object) -> Reply:
    """Whoever answers for the seat from now on is pinged, and gets a whole deadline."""
    encounter.scene.report(PILOTING, line, seat=seat, **facts)
    owed = [prompt.id for prompt in encounter.fight.awaited() if prompt.seat == seat.id]
    if encounter.seats[seat.id].lent_to is not None:
        for prompt_id in owed:
            encounter.clocks.prompts.pop(prompt_id, None)
    pinged = [] if encounter.users_of(seat.id) == [encounter.call.user_id] else [seat.id]
    return render(await commit(encounter, undoable=False, ping_prompts=owed, ping_seats=pinged))


def borrowers(encounter: Encounter, seat: AnySeat) -> list[AnySeat]:
    """One seat for each other player in the fight."""
    by_user = {encounter.seats[s.id].user_id: s for s in encounter.fight.seats[::-1] if not s.npc}
    owner_id = encounter.seats[seat.id].user_id
    return [each for user, each in by_user.items() if user not in (None, owner_id)][::-1]


async def suggest(call: Call, as_: str | None) -> list[Suggestion]:
    encounter = await fights.here(call)
    return [Suggestion(each.name) for each in borrowers(encounter, encounter.fight.find(as_ or ""))]


def refuse_if_final(
    encounter: Encounter, action: AnyAction, actor: AnySeat | None, prompt: Prompt | None
) -> None:
    if actor is None or actor.id not in encounter.viewer.on_loan or encounter.is_gm:
        return
    check(encounter.scene, action, actor, prompt)
    if isinstance(action, Move) and (final := action.finality(encounter.scene, actor)):
        raise Refusal(f"That is final ({final}), so it is for {actor}'s owner or the GM to choose.")


def _require_lending(system: AnySystem) -> None:
    if system.players_act_alone:
        raise Refusal("In this game only a character's own player plays them, so none is lent.")
