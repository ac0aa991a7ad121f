"""`/say`. Its form is the menu's Narrate, whose draft keeps the text through a refusal."""

from bot.errors import Refusal
from bot.services.call import Call, Caller, Services
from bot.services.panels import composer
from bot.services.posts import saying
from bot.services.reply import Reply
from bot.text import escape


async def say(
    services: Services, caller: Caller, text: str | None, as_: str | None, to: str | None
) -> Reply:
    given = {key: value for key, value in {"text": text, "as": as_, "to": to}.items() if value}
    task = "speak" if as_ or to else "say"

    async def keep(call: Call) -> Reply:
        button = await composer.keep(call, task, given)
        return Reply(f"⛔ {reason}\nYour text: {escape(text or '')}", True, buttons=[button])

    if text is None:
        return await services.write(
            caller, lambda call: composer.open_task(call, f":{task}", given)
        )
    try:
        return await services.write(caller, lambda call: saying.say(call, text, as_, to))
    except Refusal as refusal:
        reason = refusal
    return await services.write(caller, keep)
