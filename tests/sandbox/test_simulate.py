import json
import subprocess
import sys

import pytest

from bot.errors import Refusal
from bot.sandbox.simulate import simulate

LOBBY = """
ana: /ennea create name:Kira hp:3
gm: /encounter start system:enneazatton
ana: /encounter join
"""
FIGHT = f"""{LOBBY}
gm: /ennea create name:Rat hp:3 npc:True
gm: /encounter add character:Rat
gm: /encounter begin
in elsewhere
"""
FAULTS = {
    "no encounter open": "ana: /roll 1d6",
    "two sides": LOBBY,
    "no attacks": "gm: /encounter start system:freeform",
    "Line 2": "# A comment\nnonsense",
}


def test_a_seed_gives_one_result_on_any_number_of_workers(tmp_path, capsys):
    script = tmp_path / "fight.play"
    script.write_text(FIGHT)
    command = [sys.executable, "-m", "bot", "simulate", "-", "--json", "--fights=20", "--seed=7"]
    ran = subprocess.run([*command, "--workers=3"], input=FIGHT, capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")
    simulate(script, 20, 7, 1, True)
    figures = json.loads(ran.stdout)
    assert figures == json.loads(capsys.readouterr().out)
    assert list(figures["wins"]) == ["party", "foes"]
    assert sum(figures["wins"].values()) + figures["unfinished"] == figures["fights"] == 20


@pytest.mark.parametrize("words", FAULTS)
def test_a_script_that_cannot_be_simulated_is_refused(tmp_path, words):
    script = tmp_path / "fault.play"
    script.write_text(FAULTS[words])
    with pytest.raises(Refusal, match=words):
        simulate(script, 10, 1, 1, False)
