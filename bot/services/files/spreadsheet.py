"""CSV as spreadsheets save it: finding the table, and undoing what they do to numbers."""

import csv
import io
import re
from dataclasses import dataclass
from itertools import islice

from bot.errors import Refusal
from bot.text import ascii_digits, fold, one_line, quoted

NAMES = ("name", "npcname", "monstername", "creaturename", "npc", "monster", "creature")
MAX_COLUMNS = 200
_TITLE_ROWS = 20
_BLANKS = ("-", "–", "—", "n/a")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = r"([^\W\d_]{3,9})\.?"


@dataclass
class Grid:
    header: list[str]
    name_column: int
    rows: list[tuple[int, list[str]]]
    """Those that hold anything, with their numbers. None is shorter than the header."""
    delimiter: str


def heading(cell: str) -> str:
    """Without units, as in `Speed (ft)`."""
    return re.sub(r"\s*[(\[][^()\[\]]*[)\]]$", "", one_line(cell[:200]).strip(":*# ")).strip()


def _name_column(row: list[str]) -> int | None:
    cells = [fold(heading(cell)) for cell in row[:MAX_COLUMNS]]
    return next((cells.index(name) for name in NAMES if name in cells), None)


def _find_header(text: str, delimiters: str) -> tuple[int, str, int] | None:
    """Its width, delimiter and place. The widest wins, since a title may be `Monster` too."""
    found = []
    for delimiter in delimiters:
        rows = csv.reader(io.StringIO(text[:100_000]), delimiter=delimiter, skipinitialspace=True)
        for place, row in enumerate(islice(rows, _TITLE_ROWS)):
            if _name_column(row) is not None:
                found.append((sum(bool(cell.strip()) for cell in row), delimiter, place))
                if found[-1][0] > 1:
                    break
    return max(found, key=lambda each: each[0], default=None)


def read(text: str, most_rows: int) -> Grid | None:
    """None if no row near the top has a `name` column."""
    delimiters, text = ",;\t|", text.replace("\0", "")
    if declared := re.match(r'"?sep=([^\n" ])"?[,;\t]*\n', text, re.I):
        delimiters, text = declared[1], text[declared.end() :]
    if (found := _find_header(text, delimiters)) is None:
        return None
    _, delimiter, place = found
    # Strict, or an unclosed quote would swallow the rows below it.
    text = re.sub(rf'" ++(?={re.escape(delimiter)}|$)', '"', text, flags=re.M)
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True, strict=True)
    rows: list[tuple[int, list[str]]] = []
    number = 0
    try:
        for number, row in enumerate(reader, 1):
            if number > place and "".join(row).strip():
                rows.append((number, _cells(number, row)))
            if len(rows) > most_rows + 1:
                raise Refusal(f"The file has over {most_rows:,} rows, the limit. Split it.")
    except csv.Error:
        raise Refusal(
            f'Row {number + 1} has a stray `"`, or a cell that is far too long. '
            "Mend it, or save the file again from the spreadsheet."
        ) from None
    (_, header), *body = rows or [(0, [])]
    if (name_column := _name_column(header)) is None:
        return None
    padded = [(n, row + [""] * (len(header) - len(row))) for n, row in body if any(row)]
    return Grid(header, name_column, [each for each in padded if each[1] != header], delimiter)


def _cells(number: int, row: list[str]) -> list[str]:
    if "".join(row[MAX_COLUMNS:]).strip():
        raise Refusal(f"Row {number} has over {MAX_COLUMNS} columns, the limit.")
    cells = (re.sub(r'^="(.*)"$|^\'(?=[\d+=-])', r"\1", c.strip()) for c in row[:MAX_COLUMNS])
    return ["" if cell.lower() in _BLANKS else cell for cell in cells]


def refuse_error_cell(cell: str) -> None:
    if re.fullmatch(r"#(NAME\?|REF!|VALUE!|DIV/0!|N/A|NUM!|ERROR!|#+)", cell):
        raise Refusal(f"The spreadsheet saved an error, {quoted(cell)}. Type `'` before the value.")


def number(cell: str, delimiter: str) -> str:
    """A number or a `7/12` as the bot reads it. Other text, such as dice, is left as it is."""
    text = ascii_digits(cell)
    if (pair := _pair_from_date(text)) is not None:
        return pair
    if plain := re.fullmatch(r"([+-]?[\d.,]+) ?(?:ft\.?|feet|%|\([^()]*\))", text):
        text = plain[1]
    if text.count("/") == 1:
        return "/".join(_whole(part.strip(), delimiter) for part in text.split("/"))
    return _whole(text, delimiter)


def _whole(text: str, delimiter: str) -> str:
    if re.fullmatch(r"[+-]?\d([.,]\d{1,9})?[Ee]\+0\d", text):
        text = f"{float(text.replace(',', '.')):.9f}"
    if (round_ := re.fullmatch(r"[+-]?[1-9]\d{0,2}([.,])000", text)) and not (
        round_[1] == delimiter == ","
    ):
        raise Refusal(f"{quoted(text)} could be {text[:-4]} or {text[:-4]}000. Write it plainly.")
    if grouped := re.fullmatch(r"([+-]?[1-9]\d{0,2}([., '’])\d{3}(?:\2\d{3})*)([.,]00?)?", text):
        return grouped[1].replace(grouped[2], "")
    return whole[1] if (whole := re.fullmatch(r"([+-]?\d+)[.,]0+", text)) else text


def _pair_from_date(text: str) -> str | None:
    """`7/7` is the one pair that comes back from a date whichever way round it was read."""
    time = r"(?:[ T]0?0:00(?::00)?)?"
    if found := re.fullmatch(rf"(\d\d?)[/.-](\d\d?)[/.-](?:\d\d|\d{{4}}){time}", text) or (
        re.fullmatch(rf"\d{{4}}[/.-](\d\d?)[/.-](\d\d?){time}", text)
    ):
        day, month = int(found[1]), int(found[2])
    elif found := re.fullmatch(rf"(\d\d?)(?:-|\. ?){_MONTH}(?:-\d\d)?|{_MONTH}-(\d\d)", text):
        day, name = int(found[1] or found[4]), (found[2] or found[3]).lower()[:3]
        if name not in _MONTHS:
            return None
        month = _MONTHS.index(name) + 1
    else:
        return None
    if day != month:
        raise Refusal(
            f"{quoted(text)} is a date, which a spreadsheet makes of values like 7/12. "
            "Give one number, or type `'` before the value."
        )
    return f"{day}/{month}"
