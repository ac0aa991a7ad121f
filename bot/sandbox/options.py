"""A typed slash command, read the way Discord's client reads it."""

import re
from collections.abc import Iterable
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from discord import AppCommandOptionType as Kind
from rapidfuzz import fuzz

from bot.errors import Refusal
from bot.sandbox.script import NAME
from bot.sandbox.world import World
from bot.switches import SWITCH
from bot.text import bold, hint, listing, quoted

Spec = dict[str, Any]

_NESTED = (Kind.subcommand.value, Kind.subcommand_group.value)
_LABEL = re.compile(r"(?<!\S)([a-z][a-z0-9_-]*):(?!//)")
_NUMBERS = {
    Kind.integer: (r"[+-]?[0-9]{1,16}", int, "a whole number"),
    Kind.number: (r"[+-]?([0-9]{1,16}(\.[0-9]*)?|\.[0-9]+)", float, "a number"),
}
_LONGEST_TEXT = 6000
_MISSPELLING = 80  # Of 100: how like an option's name a word must be to count as a typo.


class TypedCommand(NamedTuple):
    """A command's full name, its options, and the text typed for each in order."""

    name: str
    options: dict[str, Spec]
    typed: dict[str, str]


def read_call(text: str, commands: Iterable[Spec]) -> TypedCommand:
    path: list[str] = []
    level = list(commands)
    while not path or any(spec["type"] in _NESTED for spec in level):
        word, text = [*text.split(maxsplit=1), "", ""][:2]
        named = {spec["name"]: spec for spec in level}
        if not word:
            choices = listing(map(bold, named), "or")
            raise Refusal(f"/{' '.join(path)} needs one more word: {choices}.")
        if word.lower() not in named:
            wrong = quoted("/" + " ".join([*path, word]))
            raise Refusal(f"There is no command {wrong}.{hint(word, named)}")
        path.append(word.lower())
        level = named[word.lower()].get("options") or []
    name, options = " ".join(path), {spec["name"]: spec for spec in level}
    return TypedCommand(name, options, _split(name, text, options))


def _split(command: str, text: str, options: dict[str, Spec]) -> dict[str, str]:
    if text and not options:
        raise Refusal(f"/{command} takes no options, but got {quoted(text)}.")
    first = next(iter(options), "")
    labels: dict[str, re.Match[str]] = {}
    for label in _LABEL.finditer(text):
        if label[1] in options:
            labels.setdefault(label[1], label)
        elif _meant_as_option(label, options[next(reversed(labels), first)], options):
            raise Refusal(f"/{command} has no option {quoted(label[1])}.{hint(label[1], options)}")
    edges = [*(label.start() for label in labels.values()), len(text)]
    bare = text[: edges[0]].strip()
    if bare and first in labels:
        raise Refusal(f"{quoted(bare)} fills the option {bold(first)}, which is also given later.")
    typed = {first: bare} if bare else {}
    for name, (start, end) in zip(labels, pairwise(edges), strict=True):
        typed[name] = text[start + len(name) + 1 : end].strip()
    return typed


def _meant_as_option(label: re.Match[str], open_option: Spec, options: Iterable[str]) -> bool:
    """Whether an unknown `word:` is a mistyped option, rather than a part of free text."""
    if open_option["type"] not in (Kind.string.value, Kind.attachment.value):
        return True
    if label.string[label.end() : label.end() + 1].isspace():
        return False
    if label.start() == 0 or open_option.get("choices"):
        return True
    return len(label[1]) > 3 and any(fuzz.ratio(label[1], name) >= _MISSPELLING for name in options)


def read_values(call: TypedCommand, world: World, folder: Path) -> dict[str, Any]:
    """What SimCord sends for each option. It checks ranges and required options itself."""
    return {
        name: _value(call.options[name], text, world, folder) for name, text in call.typed.items()
    }


def _value(option: Spec, text: str, world: World, folder: Path) -> Any:
    kind, name = Kind(option["type"]), bold(option["name"])
    if not text:
        raise Refusal(f"The option {name} is empty. Give it a value or leave it out.")
    if option.get("choices"):
        return _choice(option, text)
    if kind is Kind.string:
        if len(text) > _LONGEST_TEXT:
            raise Refusal(f"The option {name} holds at most {_LONGEST_TEXT} characters.")
        return world.with_mentions(text)
    if kind in _NUMBERS:
        pattern, convert, wanted = _NUMBERS[kind]
        if not re.fullmatch(pattern, number := text.replace("−", "-")):
            raise Refusal(f"The option {name} takes {wanted}, not {quoted(text)}.")
        return convert(number)
    if kind is Kind.boolean:
        if text.lower() not in SWITCH:
            raise Refusal(f"The option {name} takes true or false, not {quoted(text)}.")
        return SWITCH[text.lower()]
    if kind is Kind.attachment:
        return attachment(text, folder)
    if kind is Kind.channel:
        channel, _, thread = text.lower().removeprefix("#").partition("/")
        return world.channel(channel, thread or None)
    if kind is Kind.role:
        return world.role(text.removeprefix("@"))
    if not re.fullmatch(f"@?{NAME}", text):
        raise Refusal(f"The option {name} takes a user such as @bo, not {quoted(text)}.")
    return world.member(text.removeprefix("@"))


def _choice(option: Spec, text: str) -> Any:
    for key in ("name", "value"):
        for choice in option["choices"]:
            if str(choice[key]).casefold() == text.casefold():
                return choice["value"]
    names = listing((bold(choice["name"]) for choice in option["choices"]), "or")
    raise Refusal(f"The option {bold(option['name'])} takes {names}, not {quoted(text)}.")


def attachment(text: str, folder: Path) -> tuple[str, bytes]:
    try:
        path = Path(text.strip("\"'")).expanduser()
        if not path.exists():
            path = folder / path
        return path.name, path.read_bytes()
    except (OSError, ValueError, RuntimeError):
        raise Refusal(f"There is no readable file at {quoted(text)}.") from None
