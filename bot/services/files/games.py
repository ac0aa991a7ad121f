"""The rule files in a campaign's file."""

from collections.abc import Iterable
from typing import Literal

from bot.errors import Refusal
from bot.services.call import Call
from bot.services.files.schemas import Prose, naming
from bot.services.games import installing
from bot.services.games.installing import Plan
from bot.systems import rulefile
from bot.systems.rulefile import RuledGame
from bot.text import bold

Version = Literal["installed", "file"]
"""Whose rules to keep, where the server's and the file's differ."""


def texts_of(call: Call, names: Iterable[str]) -> list[Prose]:
    games = (call.system(name) for name in dict.fromkeys(names) if name in call.server.installed)
    return [Prose(game.text) for game in games if isinstance(game, RuledGame)]


async def check(call: Call, texts: list[Prose], version: Version | None) -> list[Plan]:
    plans, seen = [], set()
    for index, text in enumerate(texts):
        with naming(("rule_files", index)):
            game = rulefile.read(text.encode(errors="replace"))
            if game.name in seen:
                raise Refusal(f"It is a second file for `{game.name}`. Keep one.")
        seen.add(game.name)
        if _is_needed(call, game, version):
            with naming(("rule_files", index)):
                plans.append(await installing.plan(call, game))
    return plans


def _is_needed(call: Call, game: RuledGame, version: Version | None) -> bool:
    if game.name in call.server.installed:
        here = call.system(game.name)
        assert isinstance(here, RuledGame)
        if version == "installed" or here.book.rules == game.book.rules:
            return False
        if version is None or not call.caller.manages_server:
            raise Refusal(
                f"This server has another version of {bold(game.title)}. Import with "
                "`rules:installed` to play by the server's, or have a server manager import with "
                "`rules:file`, which installs the file's for the whole server."
            )
    elif not call.caller.manages_server:
        raise Refusal(
            f"This campaign needs {bold(game.title)}, which this server lacks and only a server "
            "manager can install. Have one import this file, or `/game install` the game first."
        )
    return True
