"""`/game list`, `/game show` and `/game export`."""

from bot.engine import Suggestion
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.command_mentions import tappable
from bot.services.reply import Button, Card, File, Pick, Reply, Select, panel
from bot.services.views import verbs
from bot.systems.rulefile import RuledGame, contents
from bot.text import bold


def _ruled(call: Call) -> list[RuledGame]:
    """Those that are switched off too, since a file holds nothing to keep from anyone."""
    return [game for game in call.all_systems() if isinstance(game, RuledGame)]


def find(call: Call, name: str) -> RuledGame:
    games = {game.name: game for game in (*call.open_systems(), *_ruled(call))}
    game = games.get(name.strip().lower()) or call.system_among(name, list(games.values()))
    if not isinstance(game, RuledGame):
        raise Refusal(
            f"{game.title} is built in, and has no rule file. `/game list` shows which do."
        )
    return game


async def suggest(call: Call, own_only: bool = False) -> list[Suggestion]:
    games = [game for game in _ruled(call) if game.name in call.server.installed or not own_only]
    return [Suggestion(game.name, game.title) for game in games]


def _origin(call: Call, game: RuledGame) -> str:
    origin = "this server's own" if game.name in call.server.installed else "built in"
    return origin if call.allows(game.name) else f"{origin}, switched off"


async def list_games(call: Call) -> Reply:
    games = _ruled(call)
    lines = [f"{bold(game.title)} · `{game.name}` · {_origin(call, game)}" for game in games]
    if others := [game.title for game in call.open_systems() if game not in games]:
        lines.append(f"Built in, with no file: {', '.join(others)}.")
    lines.append(
        "-# For a game of your own, or house rules: export one of these, change its `name`, its "
        "`title` and whatever else you like, and have a server manager install it."
    )
    picks = [Pick(game.title, game.name, game.book.rules.about) for game in games]
    menu = [Select("Show a game", verbs.GAME, "", picks)] if picks else []
    install = [Button("Install a game", verbs.INSTALL, "")] if call.caller.manages_server else []
    return panel("", Card("Games from rule files", lines), menu, install)


def first_steps(call: Call, game: RuledGame) -> list[Button]:
    if not call.allows(game.name):
        return []
    buttons = [Button("Make a character", verbs.NEW, f"pc:{game.name}", primary=True)]
    buttons += [Button("Practice", verbs.PRACTICE, game.name)] if game.has_attacks else []
    return [*buttons, Button("About the game", verbs.GAME, f":{game.name}")]


async def show(call: Call, name: str) -> Reply:
    game = find(call, name)
    lines = [*tappable(call, game.help).split("\n"), f"-# {contents(game.book)}"]
    buttons = [*first_steps(call, game)[:-1], Button("Export", verbs.GAME_FILE, game.name)]
    if call.caller.manages_server and game.name in call.server.installed:
        buttons.append(Button("Remove", verbs.UNINSTALL, game.name, danger=True))
    buttons.append(Button("All games", verbs.GAME, ""))
    footer = f"{game.name} · {_origin(call, game)} · version {game.digest[:8]}"
    return panel("", Card(game.title, lines, footer), buttons=buttons)


async def press(call: Call, argument: str) -> Reply:
    """`:NAME`, or nothing for the list."""
    return await show(call, argument[1:]) if argument else await list_games(call)


def file_of(game: RuledGame) -> File:
    kind = "json" if game.text.lstrip().startswith("{") else "toml"
    return File(f"{game.name}.{kind}", game.text.encode())


async def export(call: Call, name: str) -> Reply:
    game = find(call, name)
    if game.name in call.server.installed:
        advice = "`/game install` reads it in any server, and here takes it as a new version."
    else:
        advice = "For house rules, give it another `name` and `title`, then `/game install` it."
    return Reply(f"📄 {bold(game.title)}. {advice}", private=True, files=[file_of(game)])
