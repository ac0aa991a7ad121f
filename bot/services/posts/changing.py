"""The buttons of a post: reading a whisper, and editing or deleting one's own words."""

import json
from dataclasses import replace

from bot.errors import Refusal
from bot.services.call import Call, Caller, Services
from bot.services.encounter.log_entry import Entry
from bot.services.posts import prose, saying, showing
from bot.services.reply import Blank, Button, Dialog, Frame, Reply
from bot.services.rolls import inline
from bot.storage import campaigns, drafts, encounters, erasure, log, story
from bot.storage.drafts import DraftRow
from bot.storage.story import POST, Passage
from bot.text import clip, escape, fold

_NOT_YOURS = "Only whoever wrote a post can edit or delete it."


async def read(call: Call, post_id: str) -> Reply:
    post = await _find(call, post_id)
    _require_open(call, post)
    allowed = [post.user_id, *(post.readers or [])]
    for campaign in await campaigns.in_server(call.tx, call.guild_id):
        allowed += campaign.gm_ids if campaign.id == post.campaign_id else []
    if call.user_id not in allowed:
        raise Refusal("That whisper is not for you.")
    return replace(await showing.in_full(call, post), private=True)


async def open_form(call: Call, argument: str) -> Reply:
    """`POST` on the post itself, or `POST:MESSAGE:DRAFT` after a refusal."""
    post_id, *retry = argument.split(":")
    post = await _editable(call, post_id)
    text, message_id = (
        post.data.get("typed", post.text),
        retry[0] if retry else call.caller.message_id,
    )
    if retry and (row := await drafts.by_id(call.tx, call.guild_id, call.user_id, int(retry[1]))):
        text = json.loads(row.data)["texts"]["text"]
    help = "Its rolls stay as they fell." if post.data["rolls"] else ""
    blank = Blank("text", "Text", help, text, required=True, limit=prose.MAX_TEXT, long=True)
    form = Dialog("Edit your post", showing.EDIT, f"{post.id}:{message_id}", [blank])
    return Reply(private=True, dialog=form)


async def submit(services: Services, argument: str, texts: dict[str, str], caller: Caller) -> Reply:
    post_id, message_id = argument.split(":")
    text = texts.get("text", "")

    async def edit(call: Call) -> Reply:
        post = await _editable(call, post_id)
        between, typed = inline.split(prose.checked(text))
        saying.write(post, between, _same_rolls(post, typed))
        post.data["edited"] = True
        return await _store(call, post, int(message_id))

    async def keep(call: Call) -> Reply:
        game = next((each.name for each in call.open_systems() if each.adults_only), None)
        data = json.dumps({"task": "edit", "texts": {"text": text}})
        row = DraftRow(call.guild_id, call.user_id, call.now, game, data)
        await drafts.save(call.tx, row)
        again = Button("Try again", showing.EDIT, f"{argument}:{row.id}", primary=True)
        frame = Frame("Your text", text) if text else None
        return Reply(f"⛔ {reason}", private=True, frame=frame, buttons=[again])

    try:
        return await services.write(caller, edit)
    except Refusal as refusal:
        reason = refusal
    return await services.write(caller, keep)


async def delete(call: Call, post_id: str) -> Reply:
    """Works past the gate, and again if the message could not be changed the first time."""
    post = await _find(call, post_id)
    if post.user_id != call.user_id:
        raise Refusal(_NOT_YOURS)
    words, post.text, post.undone = post.text, "", not post.data["rolls"]
    post.data = {key: value for key, value in post.data.items() if key not in ("typed", "dice")}
    reply = await _store(call, post, call.caller.message_id)
    if _barrier(call, post):
        return Reply("-# 🗑️ This post was deleted.", replaces=reply.replaces)
    if words:  # One tap deletes, so a slip must not cost the text.
        reply.whisper = Reply("Deleted. This was it:", True, frame=Frame(post.speaker or "", words))
    return reply


def _same_rolls(post: Passage, typed: list[str]) -> list[list[str]]:
    """A roll may be left out of the text. The line that confirms it stays."""
    left, kept = iter(post.data.get("dice", [])), []
    for spelling in typed:
        found = next((each for each in left if fold(each[0]) == fold(spelling)), None)
        if found is None:
            raise Refusal(
                f"An edit cannot add, change or reorder rolls, as {escape(clip(spelling, 40))} "
                "would. Roll in a new post."
            )
        kept.append(found)
    return kept


async def _store(call: Call, post: Passage, message_id: int | None) -> Reply:
    await story.save(call.tx, post)
    encounter_id, version = post.data.get("step", (0, 0))
    if row := await encounters.by_id(call.tx, call.guild_id, encounter_id):
        entry = Entry.of((await log.entries(call.tx, row, version - 1))[0])
        if said := next((event for event in entry.events if event.kind == "say"), None):
            said.text = showing.in_log(post)
            await erasure.rewrite_entries(call.tx, row, {version: entry.model_dump_json()})
    return replace(await showing.in_public(call, post), replaces=message_id)


async def _find(call: Call, post_id: str) -> Passage:
    post = await story.by_id(call.tx, call.guild_id, int(post_id))
    if post is None or post.kind != POST or post.channel_id != call.place.channel_id:
        raise Refusal("I no longer store that post. A moderator can delete its message.")
    return post


async def _editable(call: Call, post_id: str) -> Passage:
    post = await _find(call, post_id)
    if post.user_id != call.user_id:
        raise Refusal(_NOT_YOURS)
    if not post.text:
        raise Refusal("That post has been deleted.")
    _require_open(call, post)
    return post


def _barrier(call: Call, post: Passage) -> str | None:
    if post.adult and not call.place.adult:
        return "That is only available in age-restricted channels and their threads."
    return call.barrier(post.system) if post.system else None


def _require_open(call: Call, post: Passage) -> None:
    if barrier := _barrier(call, post):
        raise Refusal(barrier)
