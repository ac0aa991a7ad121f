import random

import pytest

from bot.systems.efe.sheet.sheet import EfeSheet
from tests.kit.random_fights import check_random_fight
from tests.systems.efe.autoplay import Player
from tests.systems.efe.cast import PLAYER


@pytest.mark.parametrize("level", [1, 10, 25])
@pytest.mark.parametrize("seed", range(3))
def test_random_fights_hold_together(level, seed):
    assert check_random_fight(Player(level), seed + level * 100, steps=80).history


@pytest.mark.parametrize("seed", range(20))
def test_any_sheet_that_play_can_make_imports_again(seed):
    sheet = Player().sheet(random.Random(seed), npc=False)
    again = EfeSheet.model_validate_json(sheet.model_dump_json())
    again.check_limits(PLAYER)
    assert again == sheet
