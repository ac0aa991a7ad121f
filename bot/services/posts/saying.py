"""`/say`: a post in character, or a whisper."""

from typing import Any

from bot import dice
from bot.engine import Event
from bot.services.call import Call
from bot.services.encounter import model as fights
from bot.services.encounter.commit import commit
from bot.services.encounter.model import Encounter
from bot.services.posts import prose, showing, voices
from bot.services.reply import Reply, private
from bot.services.rolls import inline
from bot.services.rolls.context import sheet_behind
from bot.services.rolls.inline import HIDDEN_ROLL, Rolled
from bot.services.views.turn_card import render
from bot.storage import story
from bot.storage.rolls import OPEN, SECRET
from bot.storage.story import POST, Passage
from bot.text import clip, size

FRAME_ROOM = 4096


async def say(call: Call, text: str, as_: str | None = None, to: str | None = None) -> Reply:
    row = await fights.live_row(call)
    if row and call.is_for_adults(row.system):
        call.system(row.system)  # Words meant for it must not appear where it is shut.
    here, text = await fights.here_if_open(call), prose.checked(text)
    between, typed = inline.split(text)
    voice = await voices.voice_of(call, here, as_, any(map(dice.needs_names, typed)))
    post = await _new_post(call, here, voice)
    if to is not None:
        post.data["to"], post.readers = await voices.hearers(call, here, to)
        if post.system is not None:
            call.system(post.system)  # Or nobody could open it.
    rolled = await inline.roll_all(call, voice.who, typed, OPEN if to is None else SECRET)
    spoiled = [prose.is_spoiled(text, *span) for span in inline.spans(text)]
    post.data["rolls"], unveiled = (_roll_lines(rolled, spoiled, hide) for hide in (True, False))
    if rolled:
        post.data["dice"] = [_kept(*each) for each in zip(typed, rolled, strict=True)]
    write(post, between, post.data.get("dice", []))
    secret = "\n".join(unveiled) if unveiled != post.data["rolls"] else ""
    turn = None
    adult = voice.who.system if voice.who and voice.who.system.adults_only else None
    if here is not None and adult in (None, here.system):
        turn = await _log(here, post, secret)
    await story.save(call.tx, post)
    reply = await showing.in_public(call, post)
    reply.whisper = private(secret) if secret else None
    if post.readers is not None:
        reply.pings, reply.apart = [user for user in post.readers if user != call.user_id], True
    if turn is not None and (turn.text or turn.pings):
        reply.then = turn
    elif turn is not None:
        reply.receipt = turn.receipt
    return reply


def write(post: Passage, between: list[str], kept: list[list[str]]) -> None:
    """Sets the text, with each roll's result in its place."""

    def joined(fillings: list[str]) -> str:
        return "".join(part + fill for part, fill in zip(between, [*fillings, ""], strict=True))

    post.text = joined([long for _, long, _ in kept])
    if size(post.text) > FRAME_ROOM:
        post.text = joined([short for _, _, short in kept])
    post.data.pop("typed", None)
    if kept:
        post.data["typed"] = joined([f"[[{spelling}]]" for spelling, _, _ in kept])


async def _new_post(call: Call, here: Encounter | None, voice: voices.Voice) -> Passage:
    data: dict[str, Any] = {"note": voice.note} if voice.note else {}
    if voice.who is not None and (character := await sheet_behind(call, voice.who)):
        data["character"] = character.id
    post = call.new_passage(POST, "", speaker=voice.name, data=data)
    for each in (here, voice.who):
        if each is not None and each.system.adults_only:
            post.system = each.system.name
    if here is not None and here.fight.practice:
        post.campaign_id = None
    return post


def _kept(spelling: str, rolled: Rolled) -> list[str]:
    if rolled.hidden:
        return ["hidden", HIDDEN_ROLL, "🔒"]
    totals = clip(", ".join(map(str, rolled.result.totals)), 10)
    return [spelling, rolled.result.brief(), f"**{totals}**"]


def _roll_lines(rolled: list[Rolled], spoiled: list[bool], hide: bool) -> list[str]:
    lines = []
    for each, covered in zip(rolled, spoiled, strict=True):
        result = HIDDEN_ROLL if hide and each.hidden else each.result.brief()
        lines.append(f"🎲 Roll #{each.number}: {f'||{result}||' if covered else result}")
    return lines


async def _log(here: Encounter, post: Passage, unveiled: str) -> Reply:
    """Gives what the fight has to say besides, such as that an absent player's cover ends."""
    await story.save(here.call.tx, post)  # For its id.
    events = [Event(kind="say", text=showing.in_log(post), data={"post": post.id})]
    if post.data["rolls"] and post.readers is None:
        events.append(Event(kind="say", text="\n".join(post.data["rolls"]), unveiled=unveiled))
    here.scene.events += events
    step = await commit(here, undoable=False)
    post.data["step"] = [here.row.id, here.row.version]
    step.entry.events = [each for each in step.entry.events if each not in events]
    return inline.without_board(render(step))
