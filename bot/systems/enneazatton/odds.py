"""Skill rolls, and the chances of a roll or an attack before it is made."""

from contextlib import suppress
from typing import Annotated

from bot.dice.outcomes import percent
from bot.engine import Outside, Param, SeatParam, SeatRef, Suggestion, secret
from bot.errors import Refusal
from bot.systems.enneazatton import attacks, chances, checks, defences, gear, state
from bot.systems.enneazatton.clash import Defence
from bot.systems.enneazatton.rolls import MAX_MODIFIER, Skill
from bot.systems.enneazatton.state import EnneaScene, EnneaSeat, dice_needed
from bot.text import bold

ROLL_COST = 3


def suggest_skills(scene: EnneaScene, actor: EnneaSeat) -> list[Suggestion]:
    """The best trained first."""
    sheet, away = actor.sheet, gear.out_of_hand(scene.fight, actor)
    names = sorted(set(sheet.skill_names().values()))
    known = [sheet.skill(name) for name in names if sheet.has_skill(name) or name not in away]
    return [Suggestion(s.name, str(s)) for s in sorted(known, key=lambda skill: -skill.points)]


_EASIER = "Added to all three attributes: +1 is easier, -1 harder"
Modifier = Annotated[int, Param(_EASIER, label="Modifier", range=(-MAX_MODIFIER, MAX_MODIFIER))]
SKILL = Param("A skill, instead of an attack", suggest=suggest_skills)
SKILL_OR_ATTRIBUTES = Param(
    "A skill, or attributes such as Str/Agi/Ins", label="Skill", suggest=suggest_skills
)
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

    def _skill(self, actor: EnneaSeat) -> Skill:
        return checks.read_skill(actor.sheet, self.name).modified("modifier", self.modifier)

    def chance(self, scene: EnneaScene, actor: EnneaSeat) -> str:
        spread = chances.of_roll(self._skill(actor), dice_needed(scene.fight))
        return f"{_success(spread)} to succeed"

    def perform(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        skill = self._skill(actor)
        roll = skill.roll(scene.dice, dice_needed(scene.fight))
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


def _success(spread: chances.Spread) -> str:
    return percent(chances.share(chances.successes(spread), spread))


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
        spread = chances.of_roll(skill, dice_needed(scene.fight))
        parts = [tuple(each for each in spread if each[0].quality == n) for n in range(4)]
        qualities = [f"{n}: {percent(chances.share(part, spread))}" for n, part in enumerate(parts)]
        return (
            f"🎲 {actor} succeeds at {bold(skill.name)} **{_success(spread)}** of the time.\n"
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
        blows = chances.of_attack(skill, dice_needed(scene.fight))
        return heading + (f" {target}:\n" if target else ":\n") + _table(scene, blows, target)


def _of_threat(scene: EnneaScene, actor: EnneaSeat, threat: defences.Threat) -> str:
    heading = f"🛡️ Chance that {threat} wounds {actor}:\n"
    if threat.attacker.hidden and not scene.by_gm:
        return heading + f"Unknown, since {threat.attacker}'s numbers are hidden."
    return heading + _table(scene, threat.spread(scene.fight), actor)


def _table(scene: EnneaScene, blows: chances.Spread, target: EnneaSeat | None) -> str:
    lines = [f"Undefended **{percent(chances.wound(blows, Defence.TAKE_IT))}**"]
    if target is None:
        lines.append("Name a `target` to count their defences in.")
    elif target.hidden and not scene.by_gm:
        lines.append(f"{target}'s defences are hidden.")
    elif not target.sheet.down:
        for how in defences.possible(scene.fight, target):
            chance = defences.wound_chance(scene.fight, blows, target, how)
            lines.append(f"Through a {how} **{percent(chance)}**")
    return "\n".join(lines)
