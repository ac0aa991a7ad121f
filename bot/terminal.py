"""The bot's Markdown on a terminal."""

import re

from bot.text import plain

_MARK = re.compile(r"(\\.)|(\*\*|~~)((?:\\.|[^\\\n])+?)\2|^(#{1,3} )", re.MULTILINE)
_STYLES = {"**": "\x1b[1m{}\x1b[22m", "~~": "\x1b[2m~{}~\x1b[22m"}
# A dropped die must not pass for a kept one, even where nothing can be struck through.
_BARE = {"**": "{}", "~~": "~{}~"}


def for_terminal(markdown: str, colour: bool = False) -> str:
    styles = _STYLES if colour else _BARE

    def styled(found: re.Match[str]) -> str:
        if not found[2]:
            return found[1] or ""
        # The escaped tildes survive `plain`, whatever stands next to them.
        return styles[found[2]].replace("~", "\\~").format(_MARK.sub(styled, found[3]))

    return plain(_MARK.sub(styled, markdown))
