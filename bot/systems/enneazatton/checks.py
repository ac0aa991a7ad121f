"""Skill rolls by name: `/roll 3d6 vs Agi`, `vs Str/Agi/Ins` and `vs Stealth`."""

import re

from bot.dice.names import Check, CheckResult, PlainPool
from bot.dice.source import DiceSource
from bot.engine import Options
from bot.errors import Refusal
from bot.systems.enneazatton import rolls
from bot.systems.enneazatton.character import Character
from bot.systems.enneazatton.rolls import DICE_NEEDED, MAX_MODIFIER, Roll, Skill
from bot.systems.enneazatton.skills import ATTRIBUTE_SPELLINGS, ATTRIBUTES, read_trio
from bot.text import candidates, find, fold, whole_number

_THREE_DICE = PlainPool(3, 6)
_MODIFIER = re.compile(r"\s*([+−–-])\s*(\d+)(?!\S)")
_WORD_END = re.compile(r"(?<=[^\s+−–-])(?=[\s+−–-]|$)")
_LONGEST_NAME = 60


def read_skill(sheet: Character, typed: str) -> Skill:
    """A skill, a weapon, one attribute for all three dice, or three with slashes between."""
    if sheet.down:
        raise Refusal(f"The fallen do not roll, and this character is {sheet.health}.")
    skills = sheet.skill_names()
    if fold(typed) not in map(fold, skills):
        attribute = fold(typed) in map(fold, ATTRIBUTE_SPELLINGS) or (
            candidates(typed, ATTRIBUTE_SPELLINGS) and not candidates(typed, skills)
        )
        if attribute or "/" in typed:
            trio = read_trio(typed)
            return sheet.skill_from("/".join(trio) if "/" in typed else ATTRIBUTES[trio[0]], trio)
        if not candidates(typed, skills):
            find(typed, [*skills, *ATTRIBUTE_SPELLINGS], "skill or attribute")  # Refuses.
    name = sheet.find_skill(typed)
    if not sheet.has_skill(name):
        sheet.require_in_hand(name)
    return sheet.skill(name)


def describe_roll(roll: Roll) -> str:
    lines = [roll.working(), *rolls.benefits_and_setbacks(roll.showing(1), roll.showing(6))]
    if 3 in (roll.result.ones, roll.result.sixes):
        lines.append("🌟 A triple: the GM makes something big of it.")
    return "\n".join(lines)


def read_check(
    sheet: Character, pool: PlainPool | None, words: str, options: Options
) -> Check | None:
    words = re.sub(r"\s*/\s*", "/", words.strip())
    if pool is None or not words[:1].isalpha():
        return None
    name = _leading_name(sheet, words)
    if fold(name) in ("hp", "stamina", "shield"):
        return None
    skill, rest = read_skill(sheet, name), words[len(name) :]
    if pool != _THREE_DICE:
        raise Refusal(
            "Enneazatton tests are a plain `3d6`. A modifier goes on the attributes, "
            "as in `3d6 vs Agi-1`."
        )
    while found := _MODIFIER.match(rest):
        amount = whole_number(found[1] + found[2], "A modifier", -MAX_MODIFIER, MAX_MODIFIER)
        skill = skill.modified("modifier", amount + skill.modifiers.get("modifier", 0))
        rest = rest[found.end() :]
    if re.match(r"\S|\s*[+−–-]\s*\d|\s*\+", rest):
        raise Refusal("A modifier after `vs` is a plain number, as in `3d6 vs Agi-1`.")
    needed = int(options.get(DICE_NEEDED.name, DICE_NEEDED.default))

    def roll(dice: DiceSource) -> CheckResult:
        rolled = skill.roll(dice, needed)
        return CheckResult(rolled.result.quality, rolled.result.success, describe_roll(rolled))

    return Check(skill.name, roll, rest.strip())


def _leading_name(sheet: Character, words: str) -> str:
    """The longest run of words that is a skill's whole name, or else the first word."""
    known = set(map(fold, sheet.skill_names()))
    runs = [words[: end.start()] for end in _WORD_END.finditer(words)]
    whole = [run for run in runs if len(run) <= _LONGEST_NAME and fold(run) in known]
    return whole[-1] if whole else runs[0]
