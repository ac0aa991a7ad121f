"""Skill rolls, and the chances of a roll or an attack before it is made."""

from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Annotated

from bot.dice.outcomes import every_outcome, percent
from bot.engine import Outside, Param, SeatParam, SeatRef, Suggestion, secret
from bot.errors import Refusal
from bot.systems.enneazatton import attacks, checks, defences, gear, state
from bot.systems.enneazatton.clash import Blow, Defence, Outcome, decide
from bot.systems.enneazatton.impact import ASK_DEFENCE
from bot.systems.enneazatton.rolls import MAX_MODIFIER, Result, Skill
from bot.systems.enneazatton.state import EnneaScene, EnneaSeat, dice_needed
from bot.text import bold

Chances = Mapping[Result, Fraction]
ROLL_COST = 3


def suggest_skills(scene: EnneaScene, actor: EnneaSeat) -> list[Suggestion]:
    """The best trained first."""
    sheet, away = actor.sheet, gear.out_of_hand(scene.fight, actor)
    names = sorted(set(sheet.skill_names().values()))
    known = [sheet.skill(name) for name in names if sheet.has_skill(name) or name not in away]
    return [Suggestion(s.name, str(s)) for s in sorted(known, key=lambda skill: -skill.points)]


_EASIER = "Added to all three attributes: +1 is easier, -1 harder"
Modifier = Annotated[int, Param(_EASIER, label="A modifier", range=(-MAX_MODIFIER, MAX_MODIFIER))]
SKILL = Param("A skill, instead of an attack", suggest=suggest_skills)
SKILL_OR_ATTRIBUTES = Param("A skill, or attributes such as Str/Agi/Ins", suggest=suggest_skills)
TARGET = SeatParam("Whom you would attack", suggest=attacks.suggest_targets, guest=True)


class RollSkill(state.EnneaMove):
    """Takes no time. In a fight it costs stamina, unless the GM makes it for a player."""

    kind = "skill"
    answers = ()
    anytime = True
    outside = Outside.ASIDE

    name: Annotated[str, SKILL_OR_ATTRIBUTES]
    modifier: Modifier = 0

    def check(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        checks.read_skill(gear.live_sheet(scene.fight, actor), self.name)
        if not _rolls_free(scene, actor):
            gear.require_stamina(actor, ROLL_COST, "In a fight, a skill roll of your own")

    def needs_approval(self, scene: EnneaScene, actor: EnneaSeat) -> str:
        name = bold(checks.read_skill(actor.sheet, self.name).name)
        return f"a roll of {name} at +{self.modifier}" if self.modifier > 0 else ""

    def perform(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        skill = checks.read_skill(actor.sheet, self.name).modified("modifier", self.modifier)
        roll = skill.roll(scene.dice, dice_needed(scene))
        result = roll.result
        scene.report(
            "skill",
            "{seat} tries {skill}.\n🎲 {working}",
            "🎲 {seat} tries {skill}: " + ("**Success**." if result.success else "**Failure**."),
            seat=actor,
            skill=bold(skill.name),
            success=result.success,
            quality=secret(result.quality, actor),
            faces=secret(roll.faces, actor),
            working=secret(checks.describe_roll(roll), actor),
        )
        if not _rolls_free(scene, actor):
            actor.sheet.gain_stamina(-ROLL_COST)
            line, stamina = "The roll costs {cost}. {stamina}", secret(actor.sheet.stamina, actor)
            scene.report("paid", line, seat=actor, cost=ROLL_COST, stamina=stamina)


def _rolls_free(scene: EnneaScene, actor: EnneaSeat) -> bool:
    return scene.fight.aside or (scene.by_gm and not actor.npc)


def roll_chances(skill: Skill, needed: int) -> Chances:
    return every_outcome(lambda dice: skill.roll(dice, needed).result)


def attack_chances(skill: Skill, needed: int) -> Chances:
    return every_outcome(lambda dice: Blow(roll=skill.roll(dice, needed), damage=1).result)


def wound_chance(
    blows: Chances, how: Defence, answers: Chances | None = None, even: bool = False
) -> Fraction:
    total = Fraction(0)
    for attack, chance in blows.items():
        for defence, answered in answers.items() if answers else [(None, Fraction(1))]:
            if decide(attack, how, defence, even) is Outcome.HIT:
                total += chance * answered
    return total


class Odds(state.EnneaQuestion):
    """Always of fresh dice, so that a pending attack gives nothing away."""

    target: Annotated[SeatRef | None, TARGET] = None
    weapon: Annotated[str | None, attacks.WEAPON] = None
    hand: attacks.Hand = "main"
    skill: Annotated[str | None, SKILL] = None
    modifier: Modifier = 0

    def guests(self) -> list[str]:
        return [] if self.skill else super().guests()

    def answer(self, scene: EnneaScene, actor: EnneaSeat) -> str:
        if self.skill is not None:
            return self._of_skill(scene, actor, self.skill)
        threats = defences.threats(scene.fight, actor)
        threats = [t for t in threats if t.strike.at_fallen or not actor.sheet.down]
        primaries = [threat for threat in threats if threat.blow.rerolled is None]
        incoming = [_of_threat(scene, actor, threat) for threat in primaries[:3]]
        return "\n\n".join([self._of_attack(scene, actor), *incoming])

    def _of_skill(self, scene: EnneaScene, actor: EnneaSeat, name: str) -> str:
        sheet = gear.live_sheet(scene.fight, actor)
        skill = checks.read_skill(sheet, name).modified("modifier", self.modifier)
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

    def _of_attack(self, scene: EnneaScene, actor: EnneaSeat) -> str:
        held, target = gear.held_weapons(scene.fight, actor), None
        if actor.sheet.down:
            return f"{actor} is {actor.sheet.health} and cannot attack."
        if not held:
            return gear.no_weapon(actor)
        weapon = gear.held_weapon(scene.fight, actor, self.weapon) if self.weapon else held[0]
        skill = attacks.attack_skill(actor, weapon, self.hand).modified("modifier", self.modifier)
        with suppress(Refusal):
            target = scene.guests[0] if scene.guests else scene.target(actor, self.target)
        heading = f"⚔️ Chance that {actor}'s {bold(weapon.name)} wounds"
        return heading + (f" {target}:\n" if target else ":\n") + _table(scene, skill, target)


def _of_threat(scene: EnneaScene, actor: EnneaSeat, threat: defences.Threat) -> str:
    heading = f"🛡️ Chance that {threat} wounds {actor}:\n"
    if threat.attacker.hidden and not scene.by_gm:
        return heading + f"Unknown, since {threat.attacker}'s numbers are hidden."
    return heading + _table(scene, threat.blow.roll.skill, actor)


def _table(scene: EnneaScene, attack: Skill, target: EnneaSeat | None) -> str:
    fight, needed = scene.fight, dice_needed(scene)
    blows = attack_chances(attack, needed)
    if scene.option(ASK_DEFENCE.name) == "on_hit":
        blows = {result: chance for result, chance in blows.items() if result.success}
    lines = [f"Undefended **{percent(wound_chance(blows, Defence.TAKE_IT))}**"]
    if target is None:
        lines.append("Name a `target` to count their defences in.")
    elif target.hidden and not scene.by_gm:
        lines.append(f"{target}'s defences are hidden.")
    elif not target.sheet.down:
        for how in defences.ROLLED:
            if not defences.why_not(fight, target, how, paying=False):
                answers = roll_chances(defences.defence_skill(scene, target, how, None), needed)
                chance = wound_chance(blows, how, answers, state.defences_are_even(scene))
                lines.append(f"Through a {how} **{percent(chance)}**")
    return "\n".join(lines)
