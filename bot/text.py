"""Users' text: escaping it for messages, and matching the names they type."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import TypeVar

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from bot.errors import Refusal

T = TypeVar("T")

MAX_NAME = 40
MAX_NOTE = 500
SPOILER = re.compile(r"\|\|(.+?)\|\|", re.DOTALL)

_MARKUP = re.compile(r"[\\*_~`|\[\]<]|^[>#-]")
_LINK = re.compile(
    r"(?<!\w)https?://[a-z0-9.-]+\.[a-z]+[/?](?:[\w./?=&%#+:,;@!-]|\\_|(?<=/)\\~(?!\\~))*"
)
_ESCAPED = re.compile(r"\\([\\*_~`|\[\]<>#-])|\*\*|~~|`|^-# ", re.MULTILINE)
_FIRST_COPY = re.compile(r"(.*\D)1")
_MENTION = re.compile(r"@(?=everyone|here|[!&]?\d)")
_QUOTES = str.maketrans("‘’‚ʼ´`“”„", "''''''\"\"\"")
_JOINERS = "\u200c\u200d"  # Emoji and several scripts are spelt with these.
_ZERO_WIDTH_SPACE = "\u200b"


def one_line(text: str) -> str:
    """Collapse white space and drop the invisible characters that reorder or hide text."""
    if not text.isprintable():
        text = "".join(
            char
            for char in text
            if char.isspace()
            or char in _JOINERS
            or unicodedata.category(char) not in ("Cc", "Cf", "Cs")
        )
    return " ".join(text.split())


def escape(text: str) -> str:
    """Users' text as one line of Markdown that formats nothing and mentions nobody."""
    if text.isalnum():
        return text
    escaped = _MARKUP.sub(r"\\\g<0>", one_line(text))
    # Discord formats nothing inside a link, and would take a backslash for a part of it.
    escaped = _LINK.sub(lambda link: link[0].replace("\\", ""), escaped)
    return without_pings(escaped)


def without_pings(text: str) -> str:
    return _MENTION.sub("@" + _ZERO_WIDTH_SPACE, text)


def bold(text: str) -> str:
    return f"**{escape(text)}**"


def plain(markdown: str) -> str:
    """The bot's own Markdown as bare text, for terminals and autocomplete."""
    return _ESCAPED.sub(lambda found: found[1] or "", markdown).replace(_ZERO_WIDTH_SPACE, "")


def size(text: str) -> int:
    """In UTF-16 units, the stricter way to count."""
    return len(text.encode("utf-16", "replace")) // 2 - 1  # Less its byte order mark.


def clip(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip("\\") + "…"


def quoted(text: str, limit: int = 60) -> str:
    return f"“{escape(clip(text, limit))}”"


def listing(items: Iterable[str], conjunction: str = "and") -> str:
    """`a, b and c`."""
    *rest, last = list(items) or [""]
    return f"{', '.join(rest)} {conjunction} {last}" if rest else last


def plural(count: int, noun: str, many: str | None = None) -> str:
    return f"{count} {noun if count == 1 else many or noun + 's'}"


def fold(name: str) -> str:
    """The form in which names are compared: no case, accents, curly quotes or spacing."""
    if not name.isascii():
        decomposed = unicodedata.normalize("NFKD", one_line(name).translate(_QUOTES))
        name = "".join(char for char in decomposed if not "\u0300" <= char <= "\u036f")
    return "".join(name.casefold().replace("_", " ").split()) or name.strip()


def clean_name(text: str, what: str = "name", limit: int = MAX_NAME) -> str:
    """A name or note as it is stored, or a refusal that gives the limit."""
    name = unicodedata.normalize("NFC", one_line(text))
    if not name.strip(_JOINERS + " "):
        raise Refusal(f"The {what} is empty. Type at least one visible character.")
    if len(name) > limit:
        raise Refusal(f"The {what} has {len(name)} characters; the limit is {limit}.")
    return name


def ascii_digits(text: str) -> str:
    """A number without the wide digits and long minus signs of phones' keyboards."""
    return unicodedata.normalize("NFKC", text).replace("−", "-").replace("–", "-").strip()


def whole_number(text: str, what: str, low: int, high: int) -> int:
    digits = ascii_digits(text)
    if not re.fullmatch(r"[+-]?[0-9]{1,12}", digits) or not low <= int(digits) <= high:
        wanted = f"a whole number from {low} to {high}"
        raise Refusal(f"{what} must be {wanted}, not {quoted(text, 40)}.")
    return int(digits)


def read_each(
    text: str, match: Callable[[str], re.Match[str] | None], advice: str
) -> Iterator[re.Match[str]]:
    """The entries of a list such as `hp=7 ac=15`. `advice` ends the refusal of anything else."""
    rest = ascii_digits(text)
    while rest := rest.strip(" ,;"):
        if (entry := match(rest)) is None:
            raise Refusal(f"I cannot read {quoted(rest, 40)}. {advice}")
        yield entry
        rest = rest[entry.end() :]


def first_copy(typed: str) -> str | None:
    """The folded name of which `typed` is copy number 1."""
    found = _FIRST_COPY.fullmatch(typed.strip())
    return fold(found[1]) if found else None


def candidates(typed: str, items: Iterable[T], name: Callable[[T], str] = str) -> list[T]:
    """The items that `typed` names exactly or, failing that, those it begins.

    Among `Goblin` and `Goblin 2`, the first also answers to `Goblin 1`.
    """
    wanted = fold(typed)
    folded = [(fold(name(item)), item) for item in items]
    exact = [item for key, item in folded if key == wanted]
    if not exact and (first := first_copy(typed)):
        numbered = any(key.startswith(first) and key[len(first) :].isdigit() for key, _ in folded)
        exact = [item for key, item in folded if numbered and key == first]
    return exact or [item for key, item in folded if wanted and key.startswith(wanted)]


def find(typed: str, items: Iterable[T], what: str, name: Callable[[T], str] = str) -> T:
    """An exact match, else a unique prefix, else a refusal that suggests the nearest names."""
    items = list(items)
    found = candidates(typed, items, name)
    if len(found) == 1:
        return found[0]
    if found:
        names = listing((bold(name(item)) for item in found[:8]), "or")
        raise Refusal(f"{quoted(typed)} fits more than one {what}: {names}. Which do you mean?")
    raise Refusal(f"There is no {what} called {quoted(typed)}.{hint(typed, map(name, items))}")


def find_value(typed: str, named: Mapping[str, T], what: str) -> T:
    """`find` over a table of spellings, where several spellings may mean one thing."""
    values = [named[key] for key in candidates(typed, named)]
    if values and all(value == values[0] for value in values):
        return values[0]
    return named[find(typed, named, what)]


def hint(typed: str, names: Iterable[str]) -> str:
    """A sentence, with its leading space, that points from a wrong name to the right ones."""
    known = list(names)
    # Names one typo away come first, because WRatio prefers long names that contain the text.
    slips = process.extract(typed, known, scorer=OSA.distance, processor=fold, score_cutoff=1)
    alike = process.extract(typed, known, scorer=fuzz.WRatio, processor=fold, score_cutoff=65)
    if near := [match[0] for match in slips] or [match[0] for match in alike]:
        return f" Did you mean {listing(map(bold, near[:3]), 'or')}?"
    if 0 < len(known) <= 16:
        return f" Choose from {listing(map(bold, known), 'or')}."
    return ""


def mistyped(typed: str, names: Iterable[str]) -> list[str]:
    """The names that are a slip or two away. Stricter than `hint`, since none may be meant."""
    wanted = fold(typed)

    def is_near(name: str) -> bool:
        starts = name[: len(wanted)], name[: len(wanted) + 1]
        begun = len(wanted) > 3 and any(OSA.distance(wanted, start) <= 1 for start in starts)
        return begun or OSA.distance(wanted, name) <= (2 if len(name) > 6 else 1)

    return [name for name in names if is_near(fold(name))]


def narrow(typed: str, items: Sequence[T], name: Callable[[T], str] = str) -> list[T]:
    """Autocomplete order: names that begin with what was typed, then those that contain it."""
    wanted = fold(typed)
    hits = [item for item in items if wanted in fold(name(item))]
    return sorted(hits, key=lambda item: not fold(name(item)).startswith(wanted))
