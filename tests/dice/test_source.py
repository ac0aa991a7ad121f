import os
import subprocess
import sys
from collections import Counter

import pytest

from bot.dice import source
from bot.dice.source import SystemDice


@pytest.mark.parametrize("sides", [1, 2, 6, 20, 100, 129, 255])
def test_every_face_gets_as_many_bytes(sides, monkeypatch):
    monkeypatch.setattr(source, "_stock", {})
    monkeypatch.setattr(os, "urandom", lambda size: bytes(range(256)))
    each = 256 // sides
    faces = SystemDice().roll_many(3 * each * sides, sides)
    assert Counter(faces) == dict.fromkeys(range(1, sides + 1), 3 * each)


def test_dice_larger_than_a_byte():
    assert set(SystemDice().roll_many(20_000, 256)) == set(range(1, 257))


def test_rolling_imports_no_heavy_library():
    code = (
        "import sys, bot.dice; bot.dice.roll('4d6k3'); print({'icepool', 'PIL'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
