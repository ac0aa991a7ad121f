"""Drives every command, menu and autocomplete that the bot has registered, whatever they are."""

import io
import re
import sqlite3
import zipfile
from contextlib import closing, contextmanager
from dataclasses import dataclass

from discord import AppCommandOptionType as Kind
from discord import AppCommandType
from simcord.components import walk_components

from cogs.game import GameCog

# Stored names are spelt `Zyx…` and typed `zyx…`, so a refusal that quotes its input is no leak.
SECRET = re.compile(r"Zyx|Enferia|Chronicles|Meepo|Cunning|Last-Ditch|last_ditch|loincloth|/strip")
GAME = "enferia"
_NESTED = (Kind.subcommand.value, Kind.subcommand_group.value)
_CHARACTER_OPTIONS = ("as", "character", "target")
_PLAUSIBLE = {"dice": "1d6+cunning", "text": "[[1d6+cunning]]", "until": "3d", "value": "1"}
_PLAUSIBLE |= {"size": "12x8", "at": "B2", "squares": "B2", "action": "exhaust", "modifier": "+1"}
# By command, what `name` or `to` must hold to get as far as the game.
_AIMED = {
    **{(f"game {each}", "name"): GAME for each in ("show", "export", "remove")},
    ("check", "name"): "cunning",
    ("move", "to"): "B2",
}
_STORED = (
    "SELECT id, state FROM encounters WHERE system = :game",
    "SELECT id, owner_id, name, sheet, orders, offered_to, deleted_at FROM characters "
    "WHERE system = :game",
    "SELECT * FROM campaigns WHERE system = :game",
    "SELECT * FROM rule_files WHERE name = :game",
    *(
        f"SELECT * FROM {kept} WHERE campaign_id IN (SELECT id FROM campaigns WHERE system = :game)"
        for kept in ("progress_clocks", "stashes", "story")
    ),
)


@dataclass(frozen=True)
class Command:
    name: str
    options: list


def registered(table, kind=AppCommandType.chat_input):
    synced = table.env.backend.commands[None].values()
    return [spec for spec in synced if spec["type"] == kind.value]


def commands(table, other_games=True):
    games = [cog for cog in table.bot.cogs.values() if isinstance(cog, GameCog)]
    others = [c.name for cog in games if cog.system.name != GAME for c in cog.get_app_commands()]

    def leaves(spec, path):
        options = spec.get("options") or []
        if not any(option["type"] in _NESTED for option in options):
            return [Command(path, options)]
        return [leaf for option in options for leaf in leaves(option, f"{path} {option['name']}")]

    specs = [spec for spec in registered(table) if other_games or spec["name"] not in others]
    return [leaf for spec in specs for leaf in leaves(spec, spec["name"])]


async def learn_arguments(table, user):
    """What autocomplete suggests where the game is open: the arguments likeliest to reach it."""
    learnt = {}
    for command in commands(table, other_games=False):
        for option in command.options:
            if option.get("autocomplete") and option["name"] != "as":
                table.sandbox.user = user
                choices = await table.sandbox.complete(command.name, option["name"], "")
                secret = [choice["value"] for choice in choices if SECRET.search(choice["name"])]
                if secret:
                    learnt[command.name, option["name"]] = secret[0].lower()
    return learnt


def lines(command, learnt, character, files):
    """The bare command, then with each option that can name the game or its things, then all."""

    def values(option):
        kind, name = Kind(option["type"]), option["name"]
        if option.get("choices"):
            offered = [choice["value"] for choice in option["choices"]]
            return [GAME] if GAME in offered else offered[:2]
        if kind is Kind.attachment:
            return files
        if kind is Kind.string:
            usual = character if name in _CHARACTER_OPTIONS else _PLAUSIBLE.get(name, "pass")
            usual = _AIMED.get((command.name, name), usual)
            return [learnt.get((command.name, name), GAME if name == "system" else usual)]
        others = {Kind.boolean: "true", Kind.channel: "lounge", Kind.role: "referees"}
        if kind in (Kind.integer, Kind.number):
            return [option.get("min_value") or 1]
        return [others.get(kind, "@cy")]

    def is_telling(option):
        return option["name"] in ("system", *_CHARACTER_OPTIONS) or (
            (command.name, option["name"]) in learnt
        )

    required = [option for option in command.options if option.get("required")]
    telling = [
        option for option in command.options if option not in required and is_telling(option)
    ]
    found = []
    for chosen in [required, *([*required, option] for option in telling), command.options]:
        for index in range(max((len(values(option)) for option in chosen), default=1)):
            pairs = [f"{o['name']}:{values(o)[index % len(values(o))]}" for o in chosen]
            found.append(" ".join([f"/{command.name}", *pairs]))
    return list(dict.fromkeys(found))


def revealed(posts, typed=""):
    """Whatever in these messages, their buttons or their files gives the game away."""
    parts = []
    for post in posts:
        parts += [post.text, *post.buttons, *post.form]
        for part in walk_components(post.message.components if post.message else []):
            parts.append(part.get("placeholder") or "")
            parts += [option.get("description") or "" for option in part.get("options") or []]
        for name, data in post.files:
            parts += [name, *(content.decode(errors="replace") for content in _unpacked(data))]
    text = "\n".join(parts)
    named = [GAME] if GAME in text.replace(f"“{GAME}”", "" if GAME in typed else GAME) else []
    return SECRET.findall(text) + named


def _unpacked(data):
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return [data]
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return [name.encode() + archive.read(name) for name in archive.namelist()]


class Checkpoint:
    """Puts the database back after each try, so that one `leave` cannot spoil the rest."""

    def __init__(self, live, saved):
        self._live, self._saved = live, saved
        live.backup(saved)
        self._stored, self._version = self._of_the_game(), self._data_version()

    def played(self):
        return self._data_version() != self._version and self._of_the_game() != self._stored

    def restore(self):
        if self._data_version() != self._version:
            self._saved.backup(self._live)
            self._version = self._data_version()

    def _of_the_game(self):
        return [self._live.execute(query, {"game": GAME}).fetchall() for query in _STORED]

    def _data_version(self):
        return self._live.execute("PRAGMA data_version").fetchone()


@contextmanager
def checkpoint(table):
    with closing(sqlite3.connect(table.database)) as live, closing(sqlite3.connect("")) as saved:
        live.execute("PRAGMA synchronous=OFF")
        yield Checkpoint(live, saved)
