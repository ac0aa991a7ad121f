"""The lines of a `play` script."""

import re
from dataclasses import dataclass

from bot.errors import Refusal
from bot.text import clip, escape, whole_number

NAME = r"\w[\w.-]{0,31}"
DIRECT = "@me"

_SPOKEN = re.compile(rf"({NAME})\s*:\s*(.*)")
_COMMENT = re.compile(r"\s+#(\s.*)?$")
_PLACE = re.compile(r"#?([^\s/#@]{1,100})(?:/([^/]{1,100}?))?(?:\s+(adult|ordinary))?")
_SPAN = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,9})?) ?([smhd]) ?")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_LONGEST_WAIT_DAYS = 3650


class BadLine(Refusal):
    """A line that no Discord client could have sent."""


@dataclass(frozen=True)
class Command:
    text: str


@dataclass(frozen=True)
class Complete:
    text: str


@dataclass(frozen=True)
class Press:
    label: str


@dataclass(frozen=True)
class Chat:
    text: str


@dataclass(frozen=True)
class Menu:
    name: str


@dataclass(frozen=True)
class Act:
    user: str | None
    deed: Command | Complete | Press | Chat | Menu


@dataclass(frozen=True)
class Go:
    channel: str
    thread: str | None = None
    adult: bool | None = None


@dataclass(frozen=True)
class Server:
    name: str


@dataclass(frozen=True)
class Dice:
    faces: tuple[int, ...]


@dataclass(frozen=True)
class Wait:
    seconds: float


@dataclass(frozen=True)
class Restart:
    pass


Step = Act | Go | Server | Dice | Wait | Restart


def quoted(text: str) -> str:
    return f"“{escape(clip(text, 60))}”"


def parse_line(line: str) -> Step | None:
    """The step that a line asks for; None for a blank line or a comment."""
    line = line.strip().lstrip("\ufeff")
    if not line or line.startswith("#"):
        return None
    spoken = _SPOKEN.fullmatch(line)
    user, text = (spoken[1].lower(), spoken[2]) if spoken else (None, line)
    if deed := _deed(text):
        return Act(user, deed)
    if user:
        raise BadLine(f'After {quoted(user + ":")} comes a /command, a [Button] or "a message".')
    return _direction(line)


def parse_faces(text: str) -> tuple[int, ...]:
    faces = text.replace(",", " ").split()
    return tuple(whole_number(face, "A die's face", 1, 10**9) for face in faces)


def _deed(text: str) -> Command | Complete | Press | Chat | Menu | None:
    if text.startswith("/"):
        return Command(text[1:])
    if text.startswith("?/"):
        return Complete(text[2:])
    if pressed := re.fullmatch(r"\[\s*(\S.*)\]", _COMMENT.sub("", text)):
        return Press(pressed[1].strip())
    if said := re.fullmatch(r'["“](.*\S.*)["”]', text):
        return Chat(said[1])
    if menu := re.fullmatch(r"menu\s+(.+)", text):
        return Menu(menu[1])
    return None


def _direction(line: str) -> Step:
    word, *words = _COMMENT.sub("", line).lower().split()
    rest = " ".join(words)
    if word == "in":
        return _go(rest)
    if word == "dice":
        return _dice(rest)
    if word == "wait":
        return _wait(rest)
    if word == "server" and re.fullmatch(NAME, rest):
        return Server(rest)
    if word == "restart" and not rest:
        return Restart()
    raise BadLine(
        f"{quoted(line)} is not a line I know. Write USER: /command, USER: [Button], in CHANNEL, "
        "server NAME, dice 2 5 4, wait 25h or restart."
    )


def _go(place: str) -> Go:
    if place == DIRECT:
        return Go(DIRECT)
    found = _PLACE.fullmatch(place)
    if not found:
        raise BadLine("Name a place like this: in table, in table/ambush or in arena adult.")
    return Go(found[1], found[2], found[3] == "adult" if found[3] else None)


def _dice(faces: str) -> Dice:
    try:
        return Dice(parse_faces(faces))
    except Refusal as refusal:
        raise BadLine(str(refusal)) from None


def _wait(span: str) -> Wait:
    if not span or _SPAN.sub("", span):
        raise BadLine("Give the wait in minutes, hours or days, like this: wait 30m, 25h or 3d.")
    seconds = sum(float(count) * _SECONDS[unit] for count, unit in _SPAN.findall(span))
    if seconds > _LONGEST_WAIT_DAYS * _SECONDS["d"]:
        raise BadLine(f"The longest wait is {_LONGEST_WAIT_DAYS}d.")
    return Wait(seconds)
