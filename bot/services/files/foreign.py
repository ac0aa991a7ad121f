"""Names a file that an import cannot take, and says what to do instead."""

import re

from bot import parsing
from bot.errors import Refusal
from bot.services.files.schemas import SHEET_LIMITS

_AS_CSV = "Save it as CSV (File → Save As, or Download), and send that to `/bestiary import`."
ADVICE = (
    "Put one NPC in each row of a spreadsheet, under `name` and the sheet's fields, "
    "and send it as CSV to `/bestiary import`. For one character, `/sheet create` is quicker."
)
_OTHERS = {
    "a Foundry VTT actor": r'"(prototypeToken|exportSource|systemId)"\s*:',
    "a 5etools file": r'"monster"\s*:\s*\[|\{@(atk|hit|damage) ',
    "an Open5e file": r'"(document__slug|strength_save|saving_throws_all)"\s*:',
    "a D&D Beyond file": r'"(baseHitPoints|averageHitPoints)"\s*:',
    "a Roll20 character": r'"attribs"\s*:\s*\[',
    "a Pathbuilder character for Pathfinder 2e": r'"(keyability|ancestryhp)"\s*:',
    "a CritterDB file": r'"(additionalAbilities|numHitDie)"\s*:',
    "an Avrae file": r'"(cvars|display_resists|la_per_round)"\s*:',
    "a Tetra-cube stat block": r'"(otherArmorDesc|strPoints)"\s*:',
    "a Fight Club XML file": r"<(compendium|pc version|monster>)",
    "a Homebrewery or GM Binder stat block": r"\{\{monster|\*\*Armor Class:?\*\*",
}
_RULES = r'^[ \t]*+(\[(stats|derived|pools|checks)[.\]]|"(stats|derived|pools|checks)"\s*:)'
_SYSTEM = r'(?i)(^[ \t]*+|")(system|turnkeeper)"?\s*[=:]'
_MONSTERS = r'"(hit_points|DamageImmunities|Abilities)"\s*:'


def names_a_game(text: str) -> bool:
    """As the file of a sheet or a campaign does."""
    return bool(re.search(_SYSTEM, text, re.M))


def refuse_binary(data: bytes) -> None:
    start = data[:4096]
    if start.startswith(b"%PDF"):
        raise Refusal(f"That is a PDF, which I cannot read. {ADVICE}")
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise Refusal(f"That is an older Office file, such as .xls. {_AS_CSV}")
    if start.startswith(b"PK\3\4"):
        for mark, name in (
            (b"opendocument.spreadsheet", "an OpenDocument spreadsheet (.ods)"),
            (b"xl/workbook", "an Excel workbook (.xlsx)"),
            (b"Index/Document.iwa", "a Numbers or Pages file"),
        ):
            if mark in data:
                raise Refusal(f"That is {name}. {_AS_CSV}")


def refuse_known(text: str) -> None:
    """For a file that has failed to be read."""
    if re.search(r'"turnkeeper"\s*:', text[:200]):
        return
    for name, signature in _OTHERS.items():
        if re.search(signature, text):
            raise Refusal(f"That is {name}, which I cannot read. {ADVICE}")
    if re.search(_RULES, text, re.M) and not names_a_game(text):
        raise Refusal("That is a game's rule file. A server manager adds it with `/game install`.")


def refuse_as_sheet(data: bytes) -> None:
    """For a file that `/sheet import` has failed to read."""
    refuse_binary(data)
    text = parsing.read_text(data, SHEET_LIMITS)
    refuse_known(text)
    if re.match(r'(?i)(sep=.\n)?([^\n=:{]*[,;\t])?"?name"?[,;\t]', text[:2000]):
        raise Refusal("That is a spreadsheet. A campaign's GM sends it to `/bestiary import`.")
    if re.search(_MONSTERS, text) and not names_a_game(text):
        raise Refusal("That is a file of monsters. A campaign's GM sends it to `/bestiary import`.")
