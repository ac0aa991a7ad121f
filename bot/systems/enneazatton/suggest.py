"""Autocomplete. It shows a player nothing but their own numbers."""

from bot.engine import Suggestion
from bot.systems.enneazatton import gear
from bot.systems.enneazatton.asks import MAX_TARGETS
from bot.systems.enneazatton.defences import threats
from bot.systems.enneazatton.skills import GENERAL_SKILLS
from bot.systems.enneazatton.state import Combatant, Moment, fighter

_OTHER_STEPS = (
    "breathe to full",
    "walk",
    "jog",
    "sprint",
    "draw",
    "dig out",
    "pick up",
    "drink 30",
)


def skills(scene: Moment, actor: Combatant) -> list[Suggestion]:
    """The best trained first."""
    known = map(actor.sheet.skill, set(actor.sheet.skill_names().values()))
    return [
        Suggestion(
            skill.name,
            "/".join(skill.attributes) + (f", training {skill.points}" if skill.points else ""),
        )
        for skill in sorted(known, key=lambda skill: (-skill.points, skill.name))
    ]


def trainable(scene: Moment, actor: Combatant) -> list[Suggestion]:
    return [skill for skill in skills(scene, actor) if skill.value not in GENERAL_SKILLS]


def weapons(scene: Moment, actor: Combatant) -> list[Suggestion]:
    held = gear.held_weapons(scene.fight, actor)
    return [Suggestion(weapon.name, f"damage {weapon.damage}") for weapon in held]


def items(scene: Moment, actor: Combatant) -> list[Suggestion]:
    dropped = [Suggestion(name, "dropped") for name in fighter(scene.fight, actor).dropped]
    shield = [Suggestion(gear.SHIELD)] if gear.has_shield(scene.fight, actor) else []
    return dropped + weapons(scene, actor) + shield


def targets(scene: Moment, actor: Combatant) -> list[Suggestion]:
    """Opponents first."""
    others = [seat for seat in scene.fight.seats if seat.id != actor.id and not seat.sheet.dead]
    others.sort(key=lambda seat: (seat.side == actor.side, seat.sheet.down))
    return [Suggestion(s.name, s.sheet.fate if s.sheet.down else s.side) for s in others]


def attackers(scene: Moment, actor: Combatant) -> list[Suggestion]:
    names = dict.fromkeys(threat.attacker.name for threat in threats(scene.fight, actor))
    return [Suggestion(name) for name in names]


def plan_steps(scene: Moment, actor: Combatant) -> list[Suggestion]:
    foes = [foe.name for foe in scene.system.opponents(scene.fight, actor)[:MAX_TARGETS]]
    attacks = [
        f"{verb} {foe}" for foe in [*foes, "anyone"] for verb in ("attack", "rest and attack")
    ]
    return [Suggestion(step) for step in ("breathe", *attacks, *_OTHER_STEPS)]
