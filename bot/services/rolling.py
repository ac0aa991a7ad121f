"""`/roll`."""

from bot import dice
from bot.dice.names import Names
from bot.services import roster
from bot.services.call import Call
from bot.services.reply import Reply
from bot.services.roster import Figure


def names_of(figure: Figure | None) -> Names | None:
    if figure is None:
        return None
    sheet = figure.sheet
    return Names(sheet.values(), check=lambda pool, words: sheet.check(pool, words, figure.options))


async def roll(call: Call, text: str, as_: str | None = None) -> Reply:
    figure = await roster.speaker(call, as_)
    result = dice.roll(text, call.services.dice, names_of(figure))
    hidden = bool(figure and figure.seat and figure.seat.hidden and result.used_names)
    return Reply(f"🎲 {figure} rolls\n{result}" if figure else f"🎲 {result}", private=hidden)
