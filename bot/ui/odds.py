"""`/odds`: the figures and their chart. It runs in a worker."""

from bot import dice
from bot.services.call import Call
from bot.services.reply import File, Reply
from bot.services.rolls import roll
from bot.ui import charts


async def answer(call: Call, text: str, as_: str | None) -> Reply:
    context = await roll.prepare(call, text, as_)
    chances = dice.odds(context.in_full(text), context.names)
    whose = f"{context.roller} · " if context.roller and context.names else ""
    chart = File("odds.png", charts.chart(chances), charts.alt_text(chances))
    return Reply(f"📊 {whose}{chances}", private=context.reveals_hidden(text), files=[chart])
