"""The manual's settings and limits are the program's."""

import pkgutil
import tomllib
from pathlib import Path

import pytest

from bot.config import Settings

ROOT = Path(__file__).parents[1]

LIMITS = {
    "services.characters.sheets:MAX_SHEETS": "Sheets of one user in one server | {}",
    "services.rolls.macros:MAX_MACROS": "character or campaign | {}",
    "engine.lifecycle:MAX_SEATS": "Combatants in an encounter | {}",
    "services.campaigns:MAX_CAMPAIGNS": "Campaigns in a server | {}",
    "services.campaigns:MAX_GMS": "GMs of a campaign | {}",
    "services.campaigns:MAX_HOURS": "A deadline | {} hours",
    "services.play.away:MAX_DAYS": "an end date | {} days",
    "engine.orders:MAX_ANSWERS": "standing order | {}",
    "engine.budget:MAX_AUTOMATIC": "at most {} steps",
    "engine.budget:MAX_TACTICS": "tactics {} moves",
    "services.play.simulating:MOST_FIGHTS": "one simulation | {},",
    "storage.drafts:MOST_KEPT": "open in one server | {},",
    "engine.budget:MAX_ATTEMPTS": "those that are refused | {}",
    "engine.budget:MAX_LOGGED": "Events logged | {} characters",
    "engine.budget:MAX_COPIED": "taken back | {} characters",
    "services.rolls.history:DAYS_KEPT": "kept for {} days",
    "text:MAX_NAME": "a side | {} characters",
    "text:MAX_NOTE": "`say` | {} characters",
    "services.posts.prose:MAX_TEXT": "post | {} characters",
    "services.rolls.inline:MAX_ROLLS": "with {} inline rolls",
    "services.play.asking:MAX_CHECK": "`/ask` | {} characters",
    "engine.goods:MAX_KINDS": "stash | {} kinds",
    "services.party.resting:MAX_DAYS": "A rest | {} days",
    "services.party.resting:MAX_RESTING": "for {} characters at once",
    "services.progress_clocks:MAX_CLOCKS": "Clocks in a campaign | {},",
    "services.posts.voices:MAX_HEARERS": "whisper | {}",
    "services.characters.pictures:MAX_MEGABYTES": "A portrait | {} MB",
    "services.story.recap:MOST_PASSAGES": "`/recap` | The latest {} passages",
    "services.story.whole:MOST_PASSAGES": "web page | The latest {} passages",
    "services.bestiary.keeping:MAX_BEASTS": "bestiary | {},",
    "dice.limits:MAX_CHARACTERS": "expression | {} characters",
    "dice.limits:MAX_DICE": "and {} dice",
    "services.files.schemas:SHEET_LIMITS.kilobytes": "imported sheet | {} KB",
    "services.files.schemas:CAMPAIGN_LIMITS.kilobytes": "imported campaign | {} KB",
    "systems.enneazatton.limits:WEAPONS": "Weapons | {}",
    "systems.enneazatton.limits:OWN_SKILLS": "sheet's own | {}",
    "systems.enneazatton.phrases:MAX_STEPS": "in a plan | {}",
    "systems.enferia.garments:MAX_GARMENTS": "Garments | {},",
    "systems.efe.sheet.abilities:MAX_ABILITIES": "of each kind | {}",
    "systems.efe.sheet.statuses:MAX_STATUSES": "on a character | {}",
    "systems.freeform.values:MAX_VALUES": "Values | {},",
    "systems.freeform.values:MAX_EFFECTS": "Effects | {}",
    "systems.freeform.values:MAX_NOTES": "Notes | {},",
}


def read(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(("constant", "phrase"), LIMITS.items(), ids=LIMITS)
def test_a_stated_limit_is_the_real_one(constant, phrase):
    stated = phrase.format(f"{pkgutil.resolve_name(f'bot.{constant}'):,}")
    assert (stated + " " if stated[-1].isdigit() else stated) in read("docs/limits.md")


def test_every_setting_is_in_the_manual_and_the_example():
    manual, example = read("docs/hosting.md"), read("config.example.toml")
    for section, keys in Settings().model_dump().items():
        for key in keys:
            assert f"`{section}.{key}`" in manual and f"{key} = " in example
    assert Settings(**tomllib.loads(example)) == Settings()
