"""An uploaded file's bytes to plain data, within limits. Its text tells JSON from TOML."""

import io
import json
import re
import tomllib
import zipfile
import zlib
from dataclasses import dataclass
from typing import Any

from bot.decoding import decode_text
from bot.errors import Refusal
from bot.text import clip, escape, one_line

MAX_DEPTH = 12
MAX_DIGITS = 19

Path = tuple[str | int, ...]

_TYPOGRAPHY = str.maketrans("“”„‘’−–\u00a0\u202f\u3000", '"""\'\'--   ')
# Text in straight quotes, and lines of comment, keep their typography.
_STRAIGHT = re.compile(
    r'''(^[ \t]*+#.*|"""(?s:.*?)"""'''
    r"""|(?<![^\s=:,.\[{])"(?:[^"\\\n]|\\.)*+"(?=[ \t]*+(?:[,\]}:=.#\r]|$)))""",
    re.MULTILINE,
)
_NESTED_QUOTES = re.compile(r"“[^“”\"\n]*+“[^“”\"\n]*+”[^“”\"\n]*+”")
# tomllib takes time and memory by the square of a dotted key's length.
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+"""
_DEEP_KEY = re.compile(rf"(?:^|[\[{{,])[ \t]*+(?:{_KEY_PART}){{{MAX_DEPTH}}}", re.MULTILINE)
_TOO_DEEP = f"The file nests deeper than {MAX_DEPTH} levels, the limit."
_QUOTED_OR_COMMENT = re.compile(r""""(?:[^"\\]|\\.)*+"|'[^']*+'|#.*""")
_TOML_SLIPS = (
    (
        r"=\s*+(?!true|false)(?i:true|false|yes|no)\s*+(?:[,}]|$)",
        "Write `true` or `false`, in lower case.",
    ),
    (r"^[^=]*:", "Put `=` after a key, not `:`."),
    (
        r"""=[\s\[]*+(?![{"'\]]|(?:true|false|[+-]?[\d._]++)\s*+(?:[,}\]]|$))[^“”„‘’]""",
        'Put dice, formulas and words in quotes, as in `damage = "1d6"`.',
    ),
    (
        r"\{(?:[^{}]|\{[^{}]*+\})*+$",
        "A `{ table }` must close on the line where it opens. Join its lines, "
        "or give it a `[heading]` and a line for each field.",
    ),
)
_TOML_ADVICE = 'Write each field once, as `level = 3` or `"two words" = "some text"`.'
_REPEATED = object()  # The value of a repeated JSON key, of which `json` would keep the last.


@dataclass(frozen=True)
class Limits:
    kilobytes: int
    values: int
    zipped: bool = False
    """It may come as a zip of one file, as an export too large to attach does."""
    advice: str = ""
    """For a file that is too large."""
    refused: str = "Nothing was imported. `/help files` has more."

    def require_size(self, size: int) -> None:
        if size > self.kilobytes * 1024:
            raise Refusal(
                f"That file has {-(-size // 1024):,} KB; the limit is {self.kilobytes:,} KB."
                + (self.advice and f" {self.advice}")
            )


def spell_path(path: Path) -> str:
    """As in `build.weapons[2].name`, counting from 1."""
    parts = (f"[{p + 1}]" if isinstance(p, int) else f".{clip(one_line(p), 40)}" for p in path)
    return "`" + "".join(parts).removeprefix(".").replace("`", "'") + "`" if path else "The file"


def refusal(path: Path, problem: str) -> Refusal:
    return Refusal(f"{spell_path(path)} {problem}")


def parse(data: bytes, limits: Limits) -> dict[str, Any]:
    return parse_text(read_text(data, limits), limits)


def read_text(data: bytes, limits: Limits) -> str:
    limits.require_size(len(data))
    if limits.zipped and data.startswith(b"PK\3\4"):
        data = _unzipped(data, limits) or data
    if b"\0\0\0\0" in data[:64] or data.startswith((b"PK\3\4", b"%PDF", b"\x89PNG", b"{\\rtf")):
        raise Refusal("That file is not plain text. Send JSON or TOML, saved as text.")
    text = decode_text(data, "the file").rstrip("\0\x1a")
    if text.lstrip().startswith("```"):  # Copied from a chat. Its lines keep their numbers.
        text = re.sub(r"```\w*", "", text.rstrip().removesuffix("```"), count=1)
    if not text.strip():
        raise Refusal("That file is empty.")
    return text


def parse_text(text: str, limits: Limits) -> dict[str, Any]:
    try:
        tree = _parse_with_any_quotes(text)
    except RecursionError:
        raise Refusal(_TOO_DEEP) from None
    _check_values(tree, limits)
    return tree


def _unzipped(data: bytes, limits: Limits) -> bytes | None:
    """None for any archive but an intact one of a single JSON file."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            (member,) = archive.infolist()
            plain = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
            if not (plain and member.filename.endswith(".json")):
                return None
            limits.require_size(member.file_size)
            with archive.open(member) as inside:
                return inside.read(member.file_size)
    except (zipfile.BadZipFile, zlib.error, ValueError, RuntimeError, EOFError):
        return None


def _parse_with_any_quotes(text: str) -> dict[str, Any]:
    """A phone's keyboard curls quotes, so a file that fails is tried with them straightened."""
    try:
        return _parse(text)
    except Refusal:
        if text.isascii():
            raise
        if nested := _NESTED_QUOTES.search(_STRAIGHT.sub("", text)):
            raise Refusal(
                f"I cannot tell where the text ends in {escape(clip(nested[0], 100))}. "
                'Put straight quotes (") around it.'
            ) from None
        parts = _STRAIGHT.split(text)
        parts[::2] = [part.translate(_TYPOGRAPHY) for part in parts[::2]]
        return _parse("".join(parts))


def _parse(text: str) -> dict[str, Any]:
    is_json = text.lstrip().startswith(("{", "//", "/*"))
    if re.match(r"\s*\[\s*\{", text):
        raise Refusal("The file holds a list. Send one sheet or campaign, starting with `{`.")
    if not is_json and _DEEP_KEY.search(text):
        raise Refusal(_TOO_DEEP)
    try:
        if is_json:
            tree: dict[str, Any] = json.loads(text, object_pairs_hook=_object, strict=False)
            return tree
        return tomllib.loads(text)
    except json.JSONDecodeError as error:
        raise _syntax_error("JSON", f"{error.msg} (at line {error.lineno})", text) from None
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error("TOML", str(error), text) from None
    except ValueError:  # Python's own limit on the digits of an integer.
        raise Refusal(f"The file has a number of more than {MAX_DIGITS} digits.") from None


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    table: dict[str, Any] = {}
    for key, value in pairs:
        table[key] = _REPEATED if key in table else value
    return table


def _syntax_error(language: str, cause: str, text: str) -> Refusal:
    message = f"The file is not valid {language}: {escape(clip(cause, 200))}."
    line = text.rstrip().rpartition("\n")[2]
    if found := re.search(r"\(at line (\d+)[^(]*$", cause):
        line = "".join(text.split("\n")[int(found[1]) - 1 :][:1]).strip()
        message += f" That line is: {escape(clip(line, 100))}"
    return Refusal(f"{message}\n{_toml_cure(line)}" if language == "TOML" else message)


def _toml_cure(line: str) -> str:
    bare = _QUOTED_OR_COMMENT.sub(lambda found: "" if found[0][0] == "#" else '""', line[:500])
    return next((cure for slip, cure in _TOML_SLIPS if re.search(slip, bare)), _TOML_ADVICE)


def _check_values(tree: dict[str, Any], limits: Limits) -> None:
    waiting: list[tuple[Path, Any]] = [((), tree)]
    count = 0
    while waiting:
        path, value = waiting.pop()
        if value is _REPEATED:
            raise refusal(path, "is given twice. Keep one.")
        if isinstance(value, int) and abs(value) >= 10**MAX_DIGITS:
            raise refusal(path, f"is a number of more than {MAX_DIGITS} digits.")
        if isinstance(value, dict | list):
            count += len(value)
            if len(path) >= MAX_DEPTH:
                raise Refusal(_TOO_DEEP)
            if count > limits.values:
                raise Refusal(f"The file holds more than {limits.values:,} values, the limit.")
            items = value.items() if isinstance(value, dict) else enumerate(value)
            waiting += [((*path, key), item) for key, item in items]
