"""`/encounter simulate`. A worker plays the fights and draws the chart."""

from bot.services.call import Caller
from bot.services.play import simulating
from bot.services.reply import Card, File, Reply
from bot.ui import forecast_chart
from bot.ui.client import Interaction
from bot.ui.responding import handle


async def run(interaction: Interaction, fights: int = simulating.USUAL_FIGHTS) -> None:
    services = interaction.client.services

    async def work(caller: Caller) -> Reply:
        job = await services.read(caller, lambda call: simulating.prepare(call, fights))
        with services.workers.place_for(interaction.user.id):
            return await services.workers.run(answer, job)

    await handle(interaction, work)


def answer(job: simulating.Job) -> Reply:
    forecast, asked = job.forecast(job.play_in_time()), len(job.seeds)
    played = f"had time for {forecast.fights:,} of the" if forecast.fights < asked else "played"
    text = (
        f"🔮 I {played} {asked:,} fights. Nothing was changed.\n"
        "-# Tactics played every seat. People will play differently."
    )
    chart = File("forecast.png", forecast_chart.chart(forecast), forecast_chart.alt_text(forecast))
    return Reply(text, True, Card("How it is likely to go", forecast.lines()), files=[chart])
