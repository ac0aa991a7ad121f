"""The lines of a `play` script."""

import re
from typing import NamedTuple

from bot.errors import Refusal
from bot.text import quoted, whole_number

NAME = r"\w[\w.-]{0,31}"
DIRECT = "@me"

# For each kind of line, a pattern whose group is its argument.
_ACTIONS = {
    "command": r"/(.*)",
    "complete": r"\?/(.*)",
    "press": r"\[\s*(\S.*)\]",
    "chat": r'["“](.*\S.*)["”]',
    "menu": r"menu\s+(.+)",
    "form": r"form(?:\s+|$)(.*)",
}
_DIRECTIONS = re.compile(rf"(?:in|dice|wait)(?: .*)?|server {NAME}|restart")
_WITH_USER = re.compile(rf"({NAME})\s*:\s*(.*)")
_COMMENT = re.compile(r"\s+#(\s.*)?$")
_PLACE = re.compile(r"#?([^\s/#@]{1,100})(?:/([^/]{1,100}?))?(?:\s+(adult|ordinary))?")
_SPAN = re.compile(r"([0-9]{1,9}(?:\.[0-9]{1,9})?) ?([smhd]) ?")
_SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
_LONGEST_WAIT_DAYS = 3650


class Step(NamedTuple):
    kind: str
    """A key of `_ACTIONS`, or the first word of a direction."""
    argument: str
    user: str | None = None


class Place(NamedTuple):
    channel: str
    thread: str | None = None
    adult: bool | None = None


def parse_line(line: str) -> Step | None:
    """The step that a line asks for; None for a blank line or a comment."""
    line = line.strip().lstrip("\ufeff")
    if not line or line.startswith("#"):
        return None
    named = _WITH_USER.fullmatch(line)
    user, text = (named[1].lower(), named[2]) if named else (None, line)
    for kind, pattern in _ACTIONS.items():
        # In the other actions, `#` may be part of what the user types.
        if found := re.fullmatch(pattern, _COMMENT.sub("", text) if kind == "press" else text):
            return Step(kind, found[1], user)
    if user:
        raise Refusal(
            f'After {quoted(user + ":")} comes a /command, a [Button], a form or "a message".'
        )
    direction = " ".join(_COMMENT.sub("", line).lower().split())
    if not _DIRECTIONS.fullmatch(direction):
        raise Refusal(
            f"{quoted(line)} is not a line I know. Write USER: /command, USER: [Button], "
            "in CHANNEL, server NAME, dice 2 5 4, wait 25h or restart."
        )
    kind, _, argument = direction.partition(" ")
    return Step(kind, argument)


def parse_faces(text: str) -> tuple[int, ...]:
    faces = text.replace(",", " ").split()
    return tuple(whole_number(face, "A die's face", 1, 10**9) for face in faces)


def parse_place(text: str) -> Place:
    if text == DIRECT:
        return Place(DIRECT)
    found = _PLACE.fullmatch(text)
    if not found:
        raise Refusal("Name a place like this: in table, in table/ambush or in arena adult.")
    return Place(found[1], found[2], found[3] == "adult" if found[3] else None)


def parse_seconds(text: str) -> float:
    if not text or _SPAN.sub("", text):
        raise Refusal("Give the wait in minutes, hours or days, like this: wait 30m, 25h or 3d.")
    seconds = sum(float(count) * _SECONDS[unit] for count, unit in _SPAN.findall(text))
    if seconds > _LONGEST_WAIT_DAYS * _SECONDS["d"]:
        raise Refusal(f"The longest wait is {_LONGEST_WAIT_DAYS}d.")
    return seconds
