"""Discord's Markdown as HTML. Typed HTML stays text, and only web addresses become links."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

_SPOILER = re.compile(r"\|\|(.+?)\|\|", re.DOTALL)
_SMALL = re.compile(r"-# +([^\n]+)")
_TAG = re.compile(r"<(@[!&]?|#|a?:\w+:|/[\w -]+:)\d+>|<t:(\d{1,11})(?::\w)?>")
_QUOTE_END = re.compile(r"^(>.*\n)(?=[^>\n])", re.MULTILINE)
_MENTIONS = {"@": "@someone", "@!": "@someone", "@&": "@role", "#": "#channel"}
_BREAK = "\u2028"
"""A line break inside a spoiler, where it must not end the paragraph."""
_HTML = {
    "spoiler_open": '<label class="spoiler"><input type="checkbox" aria-label="Spoiler"><span>',
    "spoiler_close": "</span></label>",
    # Only a scene is a heading.
    "heading_open": '<p class="loud">',
    "heading_close": "</p>\n",
}


def to_html(text: str) -> str:
    text = _SPOILER.sub(lambda found: found[0].replace("\n", _BREAK), text)
    before, mark, quoted = f"\n{text}".partition("\n>>> ")
    text = before + ("\n> " + quoted.replace("\n", "\n> ") if mark else "")
    html: str = _PARSER.render(_QUOTE_END.sub("\\1\n", text))
    return html.replace(_BREAK, "<br>")


def without_ids(text: str) -> str:
    """Mentions and other tags, which mean nothing outside their server, as words."""
    return _TAG.sub(_words, text)


def _words(tag: re.Match[str]) -> str:
    if tag[2]:
        return f"{datetime.fromtimestamp(int(tag[2]), UTC):%Y-%m-%d %H:%M} UTC"
    if tag[1].startswith("/"):
        return tag[1].removesuffix(":")
    return _MENTIONS.get(tag[1]) or tag[1].removeprefix("a")


def _tag(state: StateInline, silent: bool) -> bool:
    found = _TAG.match(state.src, state.pos, state.posMax)
    if found:
        if not silent:
            state.push("text", "", 0).content = _words(found)
        state.pos = found.end()
    return found is not None


def _spoiler(state: StateInline, silent: bool) -> bool:
    return _wrap(state, silent, _SPOILER, "spoiler")


def _small(state: StateInline, silent: bool) -> bool:
    starts_line = state.pos == 0 or state.src[state.pos - 1] == "\n"
    return starts_line and _wrap(state, silent, _SMALL, "small")


def _wrap(state: StateInline, silent: bool, pattern: re.Pattern[str], name: str) -> bool:
    found = pattern.match(state.src, state.pos, state.posMax)
    if found is None or name in state.env:  # Neither nests in itself.
        return False
    if not silent:
        state.push(f"{name}_open", name, 1)
        # Parsed apart, since a bare address would otherwise run on over the closing mark.
        inner: list[Token] = []
        state.md.inline.parse(found[1], state.md, {**state.env, name: True}, inner)
        state.tokens += inner
        state.tokens_meta += [None] * len(inner)
        state.push(f"{name}_close", name, -1)
    state.pos = found.end()
    return True


def _render(self: Any, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
    token = tokens[index]
    if token.markup == "__":
        token.tag = "u"
    if token.type == "link_open":
        token.attrs = {"href": token.attrs["href"], "rel": "noopener noreferrer nofollow"}
    return _HTML.get(token.type) or str(self.renderToken(tokens, index, options, env))


class _Parser(MarkdownIt):
    def __init__(self) -> None:
        super().__init__("zero", {"html": False, "breaks": True, "linkify": True, "maxNesting": 20})
        self.enable(["blockquote", "fence", "heading", "list", "newline", "escape", "backticks"])
        self.enable(["emphasis", "strikethrough", "link", "autolink", "linkify"])
        assert self.linkify is not None
        self.linkify.set({"fuzzy_link": False, "fuzzy_email": False})
        self.inline.add_terminator_char("|")
        for rule in (_tag, _spoiler, _small):
            self.inline.ruler.before("emphasis", rule.__name__, rule)
        for kind in (*_HTML, "strong_open", "strong_close", "link_open"):
            self.add_render_rule(kind, _render)

    def validateLink(self, url: str) -> bool:
        return url.lower().startswith(("https://", "http://"))


_PARSER = _Parser()
