"""Sheet files as people save and type them, and as they get them wrong."""

import importlib
import json
import random

import pytest

from bot.decoding import decode_text
from bot.engine import EditContext
from bot.engine.options import in_force
from bot.errors import Refusal
from bot.services.files import schemas
from bot.services.files import sheets as sheet_files
from bot.services.files.schemas import SHEET_LIMITS, SheetFile
from bot.systems.freeform.sheet import FreeformSheet
from bot.text import plain
from tests.kit.random_fights import random_fight

GAMES = ("freeform", "enneazatton", "enferia", "efe", "tactile")

TOML = """\
system = "freeform"
name = "Zoë"
[build]
notes = ["Café “Noir”"]
[build.pools]
HP = 12
[build.numbers]
"Sleight of Hand" = -2
[condition.pools]
HP = 7
"""
ZOE = {
    "format": 1,
    "build": {"numbers": {"Sleight of Hand": -2}, "pools": {"HP": 12}, "notes": ["Café “Noir”"]},
    "condition": {"pools": {"HP": 7}, "shifts": {}, "effects": []},
}
JSON = json.dumps({"system": "freeform", "name": "Zoë", **ZOE}, ensure_ascii=False, indent=1)


def load(data, options=None, by_gm=False):
    data = data.encode() if isinstance(data, str) else data
    file = schemas.read_file(SheetFile, data, SHEET_LIMITS)
    system = importlib.import_module(f"bot.systems.{file.system}").SYSTEM
    context = EditContext(in_force(system.options, options or {}), file.npc, by_gm)
    return schemas.draft(system, file, context)


def sheet(system, **fields):
    return json.dumps({"system": system, "name": "Kira", **fields})


def free(**build):
    return sheet("freeform", build=build)


@pytest.mark.parametrize("text", [TOML, JSON], ids=["toml", "json"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_encodings_and_line_ends(text, newline, encoding):
    assert load(text.replace("\n", newline).encode(encoding)).sheet.model_dump() == ZOE


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_short_utf_16_with_no_mark_keeps_its_byte_order(encoding):
    assert decode_text("[×½°]\n".encode(encoding), "the file") == "[×½°]\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("system", "SYSTEM"),
        ("[build]\nnotes", '[build]\n" Notes "'),
        ("HP = 12", 'HP = " 12 "'),
        ("HP = 12", "HP = 12.0"),
        ("HP = 12", '"HP " = "１２"'),
        ("HP = 7", "hp = 7"),
        ("-2", '"−2"'),
        ('["Café “Noir”"]', '"Café “Noir”"'),
        ("Café ", "Cafe\u0301\\n\\t\\u202e\\u0007"),
    ],
)
def test_other_spellings_give_the_same_sheet(old, new):
    assert load(TOML.replace(old, new)).sheet.model_dump() == ZOE


@pytest.mark.parametrize("text", [f"```toml\n{TOML}```\n", f"\n```\n{JSON}\n```"])
def test_a_code_block_copied_from_a_chat(text):
    assert load(text).sheet.model_dump() == ZOE


def test_a_phones_curly_quotes():
    text = "system = “freeform”\nname\u00a0= “Kira’s dog”\nbuild.numbers.ac = −2"
    assert load(text).sheet.values() == {"ac": -2}


def test_the_games_own_words_in_any_case():
    weapon = {"Name": "Bow", "ATTRIBUTES": ["dex", "AGI ", "Ins"]}
    text = sheet(
        "enneazatton", build={"weapons": [weapon, "Knife"]}, condition={"Death Dice": None}
    )
    bow, knife = load(text).sheet.build.weapons
    assert (bow.attributes, knife.name) == (("Dex", "Agi", "Ins"), "Knife")


def test_a_condition_beyond_the_build_is_fitted_and_reported():
    draft = load(TOML.replace("HP = 7", "HP = 15"))
    assert draft.sheet.condition.pools == {"HP": 12}
    assert draft.adjustments == ["`condition.pools.HP` 15 → 12"]


def test_an_older_sheet_format_is_upgraded(monkeypatch):
    def rename(data):
        return data | {"build": {"numbers": data["build"]["stats"]}}

    monkeypatch.setattr(FreeformSheet, "upgrades", (rename,))
    old = sheet("freeform", sheet_format=1, build={"stats": {"ac": 15}})
    assert load(old).sheet.values() == {"ac": 15}


BAD = {
    "build.numbers.ac must be a whole number, not true": free(numbers={"ac": True}),
    "build.numbers.ac must be a whole number, not “1.5”": free(numbers={"ac": 1.5}),
    "build.numbers.ac must be a whole number, not “1,000”": free(numbers={"ac": "1,000"}),
    "build.numbers.ac must be a whole number, not “1.000”": free(numbers={"ac": "1.000"}),
    "build.numbers.ac must be a whole number, not “nan”": free(numbers={"ac": float("nan")}),
    "build.numbers.ac must be a whole number, not null": free(numbers={"ac": None}),
    "build.numbers.ac must be less than or equal to 999999": free(numbers={"ac": 10**7}),
    "build.numbers.ac is a number of more than 19": free(numbers={"ac": 10**30}),
    "a number of more than 19 digits": '{"a": ' + "9" * 5000 + "}",
    "a is a number of more than": "a = 0x" + "f" * 5000,
    "build.numbers.ac is given twice": free(numbers={"ac": 1, "AC ": 2}),
    "name is given twice": '{"name": "a", "name": "b"}',
    "build is given twice": sheet("freeform", build={}, Build={}),
    "two values called": free(numbers={"hp": 1}, pools={"HP": 2}),
    "build.number is not a field that I know. Did you mean numbers": free(number={}),
    "build.notes[2] must have at most 200": free(notes=["a", "b" * 201]),
    "build must be a table": sheet("freeform", build=[1]),
    "condition.pools.hq fits nothing": TOML.replace("HP = 7", "hq = 7"),
    "name is missing": 'system = "freeform"',
    "name must have at least 1": 'system = "freeform"\nname = "\\u200d "',
    "name must be text in quotes, not “2020-01-01”": 'system = "freeform"\nname = 2020-01-01',
    "npc must be true or false": sheet("freeform", npc="maybe"),
    "format is 2, from a newer": sheet("freeform", format=2, novelty=1),
    "sheet_format is 9, from a newer": sheet("freeform", sheet_format=9),
    "/campaign import": sheet("freeform", turnkeeper="campaign"),
    "macros.one: ": sheet("freeform", macros={"one": "two", "two": "one"}),
    "orders[1]: There is no": sheet("freeform", orders=[{"when": "bored", "do": "nap"}]),
    "is not asked of players": sheet("tactile", orders=[{"when": "spoil", "do": "spoil"}]),
    "tokens_spent cannot be more": sheet("tactile", condition={"tokens_spent": 9}),
    "two names that mean the same": sheet(
        "enneazatton", build={"training": {"Etiquette": 1, "Ettiquette": 2}}
    ),
    "attributes must be a list of 3": sheet(
        "enneazatton", build={"weapons": [{"name": "Bow", "attributes": ["Dex"]}]}
    ),
    "build.garments must be": sheet("efe", build={"garments": "Plate"}),
    "not valid JSON: Expecting": '{"system": "freeform"\n"name": "Kira"}',
    "That line is: name = Kira": 'system = "freeform"\nname = Kira\n',
    "not valid JSON: Expecting value (at line 1)": "// Mine\n" + JSON,
    "holds a list": '[{"name": "Kira"}]',
    "is empty": "\ufeff \n",
    "not plain text": b"PK\x03\x04...",
    "Line 2 of the file is not UTF-8": 'a = "é"\n'.encode() + b'b = "\xe9"',
    "the limit is 512 KB": " " * (512 * 1024 + 1),
    "more than 10,000 values": free(notes=[""] * 10_001),
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_file_names_the_field_and_the_cause(message):
    with pytest.raises(Refusal) as refused:
        load(BAD[message])
    assert message in plain(str(refused.value))


@pytest.mark.parametrize(
    "text",
    [
        '{"a":' * 13 + "1" + "}" * 13,
        '{"a":' + "[" * 200_000,
        "a = " + "[" * 200_000,
        "a." * 200_000 + "a = 1",
        "[" + '"a" . ' * 50_000 + "a]",
        "x = {" + "a." * 200_000 + "a = 1}",
    ],
    ids=range(6),
)
def test_deep_nesting_is_refused(text):
    with pytest.raises(Refusal, match="deeper than 12"):
        load(text)


@pytest.mark.parametrize("game", GAMES)
def test_export_then_import_is_the_identity(game):
    player = importlib.import_module(f"tests.systems.{game}.autoplay").Player()
    for seed in range(6):
        fight = random_fight(player, seed, steps=30).fight
        fresh = [(player.sheet(random.Random(seed), npc), npc) for npc in (False, True)]
        for original, npc in fresh + [(seat.sheet, seat.npc) for seat in fight.seats]:
            original.fit_condition()
            entry = sheet_files.entry_from(player.system, "Kira", npc, original)
            draft = load(schemas.write_file(SheetFile(**vars(entry))), fight.options)
            assert draft.sheet == original and not draft.adjustments
