"""Commands that can be tapped."""

import re

from bot.services.call import Call

_BARE_COMMAND = re.compile(r"`/([\w -]+)`")


def tappable(call: Call, text: str) -> str:
    """For the bot's own words. A command with options stays as it is: a mention holds none."""

    def mention(found: re.Match[str]) -> str:
        command = call.services.commands.get(found[1])
        if command is None or (command.adult and not call.place.adult):
            return found[0]
        return f"</{found[1]}:{command.id}>"

    return _BARE_COMMAND.sub(mention, text)
