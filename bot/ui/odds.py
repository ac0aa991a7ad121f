"""`/odds`: the figures and their chart, worked out off the event loop and in no transaction."""

import asyncio

from bot import dice
from bot.services import rolling
from bot.services.call import Caller, Services
from bot.services.reply import File, Reply
from bot.services.voice import Voice
from bot.ui import charts


async def answer(services: Services, text: str, as_: str | None, caller: Caller) -> Reply:
    voice = await services.read(caller, lambda call: rolling.prepare(call, text, as_))
    return await asyncio.to_thread(_work_out, voice, text)


def _work_out(voice: Voice, text: str) -> Reply:
    chances = dice.odds_within_limits(text, voice.names)
    whose = f"{voice.figure} · " if voice.figure and voice.names else ""
    chart = File("odds.png", charts.chart(chances), charts.alt_text(chances))
    return Reply(f"📊 {whose}{chances}", private=voice.betrays(text), files=[chart])
