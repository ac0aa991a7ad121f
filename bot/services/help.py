"""`/help`: a private panel, with a menu of its topics."""

import re

from bot.engine import AnySystem, Suggestion
from bot.services import campaigns
from bot.services.call import Call, likely_meant
from bot.services.command_mentions import tappable
from bot.services.help_topics import ON_A_MAP, START, TOPICS
from bot.services.reply import MAX_PICKS, Button, Card, Pick, Reply, Select, panel
from bot.services.views import verbs
from bot.text import bold, candidates, listing, quoted

_FIRST_PAGE = "start"


async def show(call: Call, topic: str | None = None) -> Reply:
    if not topic:
        return _page(call, _FIRST_PAGE)
    pages = _pages(call)
    if (typed := topic.strip().lower()) not in pages and call.is_game(typed):
        call.system(typed)
    names = [name for name in pages if name != _FIRST_PAGE or name == topic]
    named = {spelt: name for name in names for spelt in (name, pages[name][0])}
    found = candidates(topic, names) or [named[key] for key in candidates(topic, named)]
    found = found or _about_command(topic)
    if len(found) == 1:
        return _page(call, found[0])
    if near := found or list(dict.fromkeys(named[key] for key in likely_meant(topic, named))):
        advice = f" Did you mean {listing(map(bold, near), 'or')}?"
    else:
        advice = call.other_game_hint(call.open_systems())
        near = [name for name in [call.services.any_game] if name and name in pages]
    lack = "fits more than one help topic" if found else "is not a help topic"
    reply = _page(call, _FIRST_PAGE)
    reply.text, reply.card = f"{quoted(topic)} {lack}.{advice}", None
    reply.buttons = [Button(pages[name][0], verbs.HELP, f":{name}") for name in near[:5]]
    return reply


def _about_command(typed: str) -> list[str]:
    """The topic that names it most often."""
    command = re.compile(rf"`/{re.escape(typed.strip().lstrip('/').lower())}[ `]")
    counts = {name: len(command.findall(text)) for name, (_, text) in TOPICS.items()}
    return [max(counts, key=counts.__getitem__)] if any(counts.values()) else []


async def press(call: Call, argument: str) -> Reply:
    """`MENU:TOPIC`, or nothing for the first page."""
    return await show(call, argument.rpartition(":")[2])


async def suggest_topics(call: Call) -> list[Suggestion]:
    pages = _pages(call)
    return [Suggestion(name, pages[name][0]) for name in pages if name != _FIRST_PAGE]


def _pages(call: Call) -> dict[str, tuple[str, str]]:
    games = call.open_systems()
    first = f"{START}\n**Games:** {', '.join(game.title for game in games)}"
    pages = {_FIRST_PAGE: ("Getting started", first), **TOPICS}
    return pages | {_key(game.name): (game.title, _help_of(game)) for game in games}


def _help_of(game: AnySystem) -> str:
    return f"{game.help}\n{ON_A_MAP}" if game.has_map else game.help


def _key(game: str) -> str:
    """A server's own game may bear the name of a topic."""
    return f"{game} game" if game in TOPICS or game == _FIRST_PAGE else game


def _page(call: Call, name: str) -> Reply:
    pages = _pages(call)
    title, text = pages[name]
    picks = [
        Pick(label, key, chosen=key == name != _FIRST_PAGE) for key, (label, _) in pages.items()
    ]
    games = {_key(game): game for game in call.open_names()}
    menus = [Select("Choose a topic or a game", verbs.HELP, "", picks)]
    if len(picks) > MAX_PICKS:
        menus = [
            Select("Choose a topic", verbs.HELP, "", picks[: -len(games)]),
            Select("Choose a game", verbs.HELP, "games", picks[-len(games) :]),
        ]
    buttons = campaigns.setup_button(call) if name in (_FIRST_PAGE, "campaigns") else []
    if name == _FIRST_PAGE:
        buttons.append(Button("New character", verbs.NEW, "pc"))
        buttons.append(Button("Practice", verbs.PRACTICE, ""))
    elif name in games and call.system(games[name]).has_attacks:
        buttons.append(Button("Practice", verbs.PRACTICE, games[name]))
    return panel("", Card(title, tappable(call, text).strip().split("\n")), menus, buttons)
