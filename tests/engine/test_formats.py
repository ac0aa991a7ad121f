"""Stored JSON carries a format version, and is upgraded as it is read."""

import pytest
from pydantic import ValidationError

from bot.engine import Model, Versioned


class Purse(Versioned):
    """Format 1 had `gold`, format 2 called it `coins`, and format 3 counts pennies."""

    upgrades = (
        lambda data: {"coins": data["gold"]},
        lambda data: {"pennies": data["coins"] * 100},
    )

    pennies: int


class Party(Model):
    purses: list[Purse]


def test_every_older_format_is_upgraded_even_when_nested():
    stored = '{"format": 1, "gold": 2}, {"format": 2, "coins": 2}, {"format": 3, "pennies": 200}'
    party = Party.model_validate_json(f'{{"purses": [{stored}]}}')
    assert party.model_dump() == {"purses": [{"format": 3, "pennies": 200}] * 3}
    assert Party.model_validate_json(party.model_dump_json()) == party
    assert Purse(pennies=1).format == 3


@pytest.mark.parametrize(
    ("stored", "words"),
    [
        ({"format": 4, "pennies": 1}, "newer Turnkeeper"),
        ({"format": 0, "pennies": 1}, "whole number"),
        ({"format": "3", "pennies": 1}, "whole number"),
        ({"format": 3, "pennies": 1, "gold": 1}, "gold"),
    ],
)
def test_what_cannot_be_read_is_not_guessed_at(stored, words):
    with pytest.raises(ValidationError, match=words):
        Purse.model_validate(stored)
