"""A stored post as a message, and as lines of a fight's log.

A post's `data` holds `rolls`, the lines that confirm its dice, and may hold `character`, `note`,
`to`, `edited` and `step`, its encounter and version. With dice, `typed` is its text before they
were put in place, and `dice` has each one's spelling, long result and short result.
"""

from bot.services.call import Call
from bot.services.posts import prose
from bot.services.reply import Button, Card, Frame, Reply, mention
from bot.storage import portraits
from bot.storage.story import Passage
from bot.text import SPOILER, bold, listing, plural

EDIT, DELETE, READ = "editpost", "deletepost", "readpost"


async def in_public(call: Call, post: Passage) -> Reply:
    if post.readers is None:
        reply = await in_full(call, post)
    else:
        reply = Reply(_lines(post.data.get("note"), _whisper_notice(post, post.readers)))
        if post.text or post.data["rolls"]:
            reply.buttons.append(Button("Read", READ, str(post.id), primary=True))
    if post.text:
        reply.buttons += [
            Button("Edit", EDIT, str(post.id)),
            Button("Delete", DELETE, str(post.id)),
        ]
    return reply


async def in_full(call: Call, post: Passage) -> Reply:
    """Only the bot's words stand outside the frame, and no spoiler is in the content."""
    speaker, rolls = post.speaker or "", post.data["rolls"]
    spoiled = [line for line in rolls if SPOILER.search(line)]
    above = [post.data.get("note"), *(line for line in rolls if line not in spoiled)]
    reply = Reply(card=Card("Rolls", spoiled) if spoiled else None)
    if not post.text:
        reply.text = _lines(_deleted(post), *above[1:])
        return reply
    reply.text = _lines(*above)
    if not reply.text and "||" in post.text:  # With no content, a notification quotes the embed.
        reply.text = f"-# {bold(speaker)} posts, with a spoiler."
    reply.frame = Frame(speaker, post.text, "edited" if post.data.get("edited") else "")
    if not call.is_for_adults(post.system or ""):
        reply.portrait = await portraits.of(call.tx, post.data.get("character"))
    return reply


def in_log(post: Passage) -> str:
    """Without its rolls, which are an event of their own that no edit touches."""
    if post.readers is not None:
        return _lines(post.data.get("note"), _whisper_notice(post, []))
    if not post.text:
        return _deleted(post)
    edited = "-# The post above was edited." if post.data.get("edited") else ""
    return _lines(post.data.get("note"), prose.quotation(post.speaker or "", post.text), edited)


def _whisper_notice(post: Passage, users: list[int]) -> str:
    names, mentions = listing(map(bold, post.data["to"])), " ".join(map(mention, users))
    hearers = f"{names} ({mentions})" if names and mentions else names or mentions or "someone"
    notes = [plural(len(post.data["rolls"]), "roll")] if post.data["rolls"] else []
    notes += ["deleted"] if not post.text else ["edited"] if post.data.get("edited") else []
    return " · ".join([f"🤫 {bold(post.speaker or '')} whispers to {hearers}", *notes])


def _deleted(post: Passage) -> str:
    return f"-# 🗑️ A post by {bold(post.speaker or '')} was deleted."


def _lines(*lines: str | None) -> str:
    return "\n".join(filter(None, lines))
