"""`/help`."""

from bot.engine import Suggestion
from bot.services.call import Call
from bot.services.help_topics import START, TOPICS
from bot.services.reply import Card, Reply
from bot.text import find


async def show(call: Call, topic: str | None = None) -> Reply:
    games = {system.name: system for system in call.open_systems()}
    if topic is None:
        lines = [START, "**Games**"]
        lines += [f"{game.title}: `{game.create_command}`" for game in games.values()]
        lines.append("**More**: `/help` with " + ", ".join(f"`{t}`" for t in [*TOPICS, *games]))
        return Reply(private=True, card=Card("Turnkeeper", lines))
    if topic.strip().lower() in call.services.systems:
        call.system(topic.strip().lower())
    name = find(topic, [*TOPICS, *games], "help topic")
    title, text = TOPICS[name] if name in TOPICS else (games[name].title, games[name].help)
    return Reply(private=True, card=Card(title, text.strip().split("\n")))


async def suggest_topics(call: Call) -> list[Suggestion]:
    topics = [Suggestion(name, title) for name, (title, _) in TOPICS.items()]
    return topics + [Suggestion(system.name, system.title) for system in call.open_systems()]
