"""Forms, select menus and offers, as `play --json` gives them."""

import json

import pytest

from bot.sandbox.play import play

OPENING = """ana: /freeform create name:Kira
gm: /encounter start system:freeform
ana: /encounter join
gm: /encounter begin
"""


@pytest.fixture
def run(tmp_path, capsys):
    async def run(script):
        (path := tmp_path / "script.play").write_text(script)
        status = await play(path, as_json=True, database=None)
        out, err = capsys.readouterr()
        return status, [json.loads(line)["messages"] for line in out.splitlines()], err

    return run


async def test_offers_selects_and_forms(run):
    taps = "ana: [More]\n[Narrate]\nform Text:One: two\\nthree\n[Pass]\n/menu\n[Leave]\n"
    status, lines, _ = await run(OPENING + taps + "form Text:late")
    (begun, *_), (menu,), (form,), (said,), _, _, (panel,) = lines[3:]
    assert begun["offers"] == {"ana": ["Pass"]} and begun["form"] == []
    assert menu["private"] and {"Pass", "Dice…", "Narrate"} <= set(menu["buttons"])
    assert (form["private"], form["text"], form["form"]) == (True, "Narrate", ["Text"])
    assert "One: two" in said["text"] and "three" in said["text"] and not said["private"]
    assert panel["buttons"] == ["Do it", "Back"], "a panel that is edited is reported again"
    assert status == 2


async def test_a_form_line_must_name_a_field(run):
    status, _, err = await run(OPENING + "ana: [More]\n[Narrate]\nform Colour:red")
    assert status == 2 and "fills no field" in err and "Text" in err
