"""What a use case wants said. `bot.ui` fits it to Discord's limits and sends it."""

import io
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.errors import Refusal
from bot.text import MAX_NOTE, listing

STAND_IN = "🛡️ A server manager steps in as GM."
MAX_ROWS = ROW_WIDTH = MAX_BLANKS = 5
MAX_PICKS = 25


@dataclass(frozen=True)
class Button:
    label: str
    verb: str
    """With `argument`, this is kept in posted messages for ever: see `buttons.VERBS`."""
    argument: str
    primary: bool = False
    danger: bool = False
    disabled: bool = False
    owners: tuple[int, ...] = ()
    """The users whose prompts it answers."""

    @property
    def custom_id(self) -> str:
        return f"tk:{self.verb}:{self.argument}"


class Pick(NamedTuple):
    """One line of a select menu, in plain text."""

    label: str
    value: str
    note: str = ""
    chosen: bool = False


@dataclass(frozen=True)
class Select:
    """Its verb gets `ARGUMENT:VALUE`, with commas between several values."""

    placeholder: str
    verb: str
    argument: str
    picks: list[Pick]
    least: int = 1
    most: int = 1


@dataclass(frozen=True)
class Blank:
    """One field of a form: text, a select menu if it has picks, a checkbox, or a file."""

    key: str
    label: str
    help: str = ""
    value: str = ""
    required: bool = False
    limit: int = MAX_NOTE
    long: bool = False
    picks: Sequence[Pick] = ()
    checkbox: bool = False
    upload: bool = False


@dataclass(frozen=True)
class Dialog:
    """A form of up to five fields. Its verb is one of `buttons.FORMS`."""

    title: str
    verb: str
    argument: str
    blanks: list[Blank]


Row = list[Button] | Select


@dataclass(frozen=True)
class Card:
    title: str
    """Plain text."""
    lines: list[str]
    footer: str = ""


@dataclass(frozen=True)
class Frame:
    """A user's own Markdown, under a name in plain text."""

    name: str
    text: str
    footer: str = ""


@dataclass(frozen=True)
class File:
    name: str
    data: bytes
    alt_text: str | None = None


class Figure(NamedTuple):
    """A seat on a map's picture."""

    seat: int
    name: str
    label: str
    side: str
    style: int
    """The number of its side, which gives its shape and colour."""
    at: tuple[int, int]
    up: bool = False
    fallen: bool = False
    unseen: bool = False
    portrait_of: int | None = None
    """A character's id."""


class MapView(NamedTuple):
    """All that a map's picture shows. `bot.ui` fetches the images and draws it."""

    encounter_id: int
    width: int
    height: int
    columns: tuple[range, ...]
    """Those in the picture, in one run or two."""
    rows: tuple[range, ...]
    blocked: tuple[tuple[int, int], ...]
    figures: tuple[Figure, ...]
    background: str | None = None
    enforced: bool = True

    @property
    def across(self) -> int:
        """The squares along the picture's longer side."""
        return max(sum(map(len, runs)) for runs in (self.columns, self.rows))

    @property
    def is_whole(self) -> bool:
        return (self.columns, self.rows) == ((range(self.width),), (range(self.height),))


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
    map: MapView | None = None


@dataclass
class Reply:
    text: str = ""
    """Markdown, with users' text escaped."""
    private: bool = False
    card: Card | None = None
    closing: str = ""
    """Who is awaited. It opens the message's content, where mentions notify."""
    pings: list[int] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    buttons: list[Button] = field(default_factory=list)
    """Under the rows, which give way to them."""
    unshown: list[Button] = field(default_factory=list)
    """The choices that found no place and are behind More…. Scripts still press them by label."""
    offers: dict[int, list[str]] = field(default_factory=dict)
    """The labels of each awaited user's own buttons."""
    panel: bool = False
    """A private reply that takes the place of the private message that was tapped."""
    dialog: Dialog | None = None
    """Opened in place of any message."""
    files: list[File] = field(default_factory=list)
    whisper: "Reply | None" = None
    """A second, private message for the caller."""
    receipt: Receipt | None = None
    frame: Frame | None = None
    portrait: bytes | None = None
    """A WebP image, beside the frame or else the card."""
    map: MapView | None = None
    replaces: int | None = None
    """The public message that this is an edit of."""
    apart: bool = False
    """Not posted as the command's response, from which anyone can read the command's options."""
    then: "Reply | None" = None
    """A second public message."""


def private(text: str) -> Reply:
    return Reply(text, private=True)


def panel(
    text: str = "",
    card: Card | None = None,
    rows: Sequence[Row] = (),
    buttons: Sequence[Button] = (),
) -> Reply:
    return Reply(text, True, card, rows=list(rows), buttons=list(buttons), panel=True)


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
