"""What a use case wants said. `bot.ui` fits it to Discord's limits and sends it."""

import io
import zipfile
from dataclasses import dataclass, field

from bot.errors import Refusal
from bot.text import listing

STAND_IN = "🛡️ A server manager steps in as GM."


@dataclass(frozen=True)
class Button:
    label: str
    verb: str
    """With `argument`, this is kept in posted messages for ever: see `buttons.VERBS`."""
    argument: str
    primary: bool = False


@dataclass(frozen=True)
class Card:
    title: str
    """Plain text."""
    lines: list[str]
    footer: str = ""


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    alt_text: str | None = None


@dataclass(frozen=True)
class Receipt:
    """The log rows that a post announces, and the encounter's tracker as of then."""

    guild_id: int
    channel_id: int
    encounter_id: int
    versions: tuple[int, ...]
    tracker: Card | None = None
    tracker_id: int | None = None
    final: bool = False


@dataclass
class Reply:
    text: str = ""
    """Markdown, with users' text escaped."""
    private: bool = False
    card: Card | None = None
    closing: str = ""
    """Who is awaited. It stays in the message's content, where mentions notify."""
    pings: list[int] = field(default_factory=list)
    buttons: list[Button] = field(default_factory=list)
    files: list[File] = field(default_factory=list)
    whisper: "Reply | None" = None
    """A second, private message for the caller."""
    receipt: Receipt | None = None


def private(text: str) -> Reply:
    return Reply(text, private=True)


def mention(user_id: int) -> str:
    return f"<@{user_id}>"


def any_gm(gm_ids: list[int]) -> str:
    return listing(map(mention, gm_ids), "or") or "a server manager"


def channel_link(channel_id: int) -> str:
    return f"<#{channel_id}>"


def timestamp(at: int, style: str = "R") -> str:
    """Discord shows it in each reader's own time."""
    return f"<t:{at}:{style}>"


def attachment(name: str, data: bytes, room: int) -> File:
    """Zipped if it is larger than `room`, which it may still be."""
    if len(data) <= room:
        return File(name, data)
    zipped = io.BytesIO()
    with zipfile.ZipFile(zipped, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, data)
    return File(f"{name.removesuffix('.md')}.zip", zipped.getvalue())


def whole_attachment(name: str, data: bytes, room: int) -> File:
    file = attachment(name, data, room)
    if len(file.data) > room:
        raise Refusal(
            f"That is over {room >> 20} MB even when zipped, which is more than I can attach. "
            "Ask whoever hosts the bot for it."
        )
    return file
