"""Skill rolls, and the chances of a roll or an attack before it is made."""

from collections.abc import Mapping
from fractions import Fraction

from bot.dice.outcomes import every_outcome, percent
from bot.engine import Move, Outside, Question
from bot.systems.enneazatton import clash
from bot.systems.enneazatton.attacks import Hand, attack_skill
from bot.systems.enneazatton.checks import read_skill, report
from bot.systems.enneazatton.defences import ROLLED, defence_skill, obstacle, threats
from bot.systems.enneazatton.impact import ASK_DEFENCE
from bot.systems.enneazatton.rolls import MAX_MODIFIER, Result, Skill
from bot.systems.enneazatton.sheet import Character
from bot.systems.enneazatton.state import Blow, Clock, Combatant, Defence, Moment, dice_needed
from bot.text import bold, whole_number

Chances = Mapping[Result, Fraction]


def _modified(skill: Skill, modifier: int) -> Skill:
    whole_number(str(modifier), "A modifier", -MAX_MODIFIER, MAX_MODIFIER)
    return skill.modified("modifier", modifier)


class RollSkill(Move[Character, Clock]):
    """Costs no time and no stamina, in a fight or out of one."""

    kind = "skill"
    answers = ()
    anytime = True
    outside = Outside.ASIDE

    name: str
    modifier: int = 0

    def perform(self, scene: Moment, actor: Combatant) -> None:
        skill = _modified(read_skill(actor.sheet, self.name), self.modifier)
        roll = skill.roll(scene.dice, dice_needed(scene))
        start = f"{actor} tries {bold(skill.name)}"
        veiled = f"🎲 {start}: **{'Success' if roll.result.success else 'Failure'}**."
        scene.tell("skill", f"{start}.\n{report(roll)}", veiled=veiled, about=[actor])


def roll_chances(skill: Skill, needed: int) -> Chances:
    return every_outcome(lambda dice: skill.roll(dice, needed).result)


def attack_chances(skill: Skill, needed: int) -> Chances:
    return every_outcome(
        lambda dice: clash.attack_result(Blow(roll=skill.roll(dice, needed), damage=1))
    )


def wound_chance(attacks: Chances, how: Defence, defences: Chances | None = None) -> Fraction:
    answers: list[tuple[Result | None, Fraction]] = [(None, Fraction(1))]
    if defences is not None:
        answers = list(defences.items())
    return sum(
        (
            chance * answered
            for attack, chance in attacks.items()
            for defence, answered in answers
            if clash.judge(attack, how, defence) is clash.Outcome.HIT
        ),
        Fraction(0),
    )


class Odds(Question[Character, Clock]):
    """Always of fresh dice, so that a pending attack gives nothing away."""

    skill: str | None = None
    modifier: int = 0
    target: str | None = None
    weapon: str | None = None
    hand: Hand = "main"

    def guests(self) -> list[str]:
        return [self.target] if self.target and not self.skill else []

    def answer(self, scene: Moment, actor: Combatant) -> str:
        if self.skill is not None:
            return self._of_skill(scene, actor, self.skill)
        return "\n\n".join([self._of_attack(scene, actor), *_of_threats(scene, actor)])

    def _of_skill(self, scene: Moment, actor: Combatant, name: str) -> str:
        skill = _modified(read_skill(actor.sheet, name), self.modifier)
        chances = roll_chances(skill, dice_needed(scene)).items()
        success = sum(chance for result, chance in chances if result.success)
        qualities = [
            f"{quality}: {percent(sum(c for result, c in chances if result.quality == quality))}"
            for quality in range(4)
        ]
        return (
            f"🎲 {actor} succeeds at {bold(skill.name)} **{percent(success)}** of the time.\n"
            f"Quality {' · '.join(qualities)}"
        )

    def _of_attack(self, scene: Moment, actor: Combatant) -> str:
        sheet = actor.sheet
        weapon = sheet.find_weapon(self.weapon) if self.weapon else sheet.build.weapons[0]
        skill = _modified(attack_skill(sheet, weapon, self.hand), self.modifier)
        targets = scene.guests or scene.system.opponents(scene.fight, actor)
        target = targets[0] if len(targets) == 1 else None
        heading = (
            f"⚔️ Chance that {actor}'s {bold(weapon.name)} wounds{f' {target}' if target else ''}"
        )
        return f"{heading}:\n{_table(scene, skill, target)}"


def _of_threats(scene: Moment, actor: Combatant) -> list[str]:
    return [
        f"🛡️ Chance that {threat} wounds {actor}:\n"
        + (
            f"Unknown, since {threat.attacker}'s numbers are hidden."
            if _secret(scene, threat.attacker)
            else _table(scene, threat.blow.roll.skill, actor)
        )
        for threat in threats(scene.fight, actor)
        if threat.blow.rerolled is None
    ][:3]


def _secret(scene: Moment, seat: Combatant) -> bool:
    return seat.hidden and not scene.by_gm


def _table(scene: Moment, attack: Skill, target: Combatant | None) -> str:
    fight, needed = scene.fight, dice_needed(scene)
    attacks = attack_chances(attack, needed)
    if scene.option(ASK_DEFENCE.name) == "on_hit":
        attacks = {result: chance for result, chance in attacks.items() if result.success}
    lines = [f"Undefended **{percent(wound_chance(attacks, Defence.TAKE_IT))}**"]
    if target is None:
        lines.append("Name a `target` to count their defences in.")
    elif _secret(scene, target):
        lines.append(f"{target}'s defences are hidden.")
    elif not target.sheet.down:
        for how in ROLLED:
            if not obstacle(fight, target, how, paying=False):
                defences = roll_chances(defence_skill(fight, target, how), needed)
                lines.append(f"Through a {how} **{percent(wound_chance(attacks, how, defences))}**")
    return "\n".join(lines)
