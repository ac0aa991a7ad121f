"""Announcing attacks. They are rolled now, and shown only when they land."""

from typing import Literal

from bot.errors import Refusal
from bot.systems.enneazatton import gear
from bot.systems.enneazatton.rolls import Roll, Skill
from bot.systems.enneazatton.sheet import Character, Weapon
from bot.systems.enneazatton.state import (
    Battle,
    Blow,
    Combatant,
    Moment,
    Strike,
    dice_needed,
    fighter,
    tell,
)
from bot.systems.enneazatton.steps import Breathe, Step, as_planned
from bot.text import bold, fold

PRIMARY_COST, PRIMARY_SECONDS = 3, 3
SECONDARY_COST, SECONDARY_SECONDS = 1, 1
ANY_WEAPON = "yes"
_YES, _NO = ("yes", "true", "on", "1"), ("no", "false", "off", "none", "0")

Hand = Literal["main", "off"]


def attack_skill(sheet: Character, weapon: Weapon, hand: Hand) -> Skill:
    return sheet.weapon_skill(weapon).modified("off hand", -1 if hand == "off" else 0)


class Attack(Step):
    kind = "attack"

    target: int | str | None = None
    """A name, or the seat meant by a button, plan or order. Those never strike the fallen."""
    weapon: str | None = None
    hand: Hand = "main"
    secondary: str | None = None
    """The other hand's weapon, or `yes` for the next one held."""
    rest_first: bool = False
    """Breathe until it can be paid for."""
    anyone: bool = False
    """With no target, the first opponent still standing."""

    @property
    def _twofold(self) -> bool:
        return self.secondary is not None and fold(self.secondary) not in _NO

    def perform(self, scene: Moment, actor: Combatant) -> None:
        strike = fighter(scene.fight, actor).strike
        if not (self._twofold and strike):
            super().perform(scene, actor)
        elif self.target is not None and self._target(scene, actor).id != strike.target:
            raise Refusal("A secondary attack goes at the primary's target. Leave out `target`.")
        else:
            _announce_secondary(scene, actor, strike, _named(self.secondary) or self.weapon)

    def advice(self, fight: Battle, actor: Combatant) -> str:
        strike = fighter(fight, actor).strike
        if (
            strike
            and _secondary_obstacle(actor, strike) is None
            and gear.free_weapons(fight, actor)
        ):
            return "`/ennea attack secondary:yes` adds the other hand to the attack under way."
        return super().advice(fight, actor)

    def announce(self, scene: Moment, actor: Combatant) -> None:
        target, weapons = self._target(scene, actor), self._weapons(scene.fight, actor)
        cost, stamina = PRIMARY_COST + SECONDARY_COST * self._twofold, actor.sheet.stamina
        if self.rest_first and stamina.current < cost <= stamina.maximum:
            self.again(scene, actor, f"rest and attack {target.name}")
            Breathe().announce(scene, actor)
            return
        gear.require_stamina(actor, cost, "That attack")
        skill = attack_skill(actor.sheet, weapons[0], self.hand)
        blow = Blow(roll=skill.roll(scene.dice, dice_needed(scene)), damage=weapons[0].damage)
        now, own = scene.state.second, fighter(scene.fight, actor)
        actor.sheet.gain_stamina(-PRIMARY_COST)
        own.strike = Strike(target=target.id, announced=now, blows=[blow])
        own.shown = now + PRIMARY_SECONDS
        own.due = now + max(1, PRIMARY_SECONDS - blow.fresh(1).count("Agi"))
        arms = bold(weapons[0].name) + (" in the off hand" if self.hand == "off" else "")
        if self._twofold:
            _add_secondary(scene, actor, weapons[1])
            arms += f" and {bold(weapons[1].name)}"
        seen = f"⚔️ {actor} attacks {target} with {arms}{as_planned(scene)}"
        seen += f", landing by second {own.shown}."
        tell(scene, actor, "announced", seen, str(actor.sheet.stamina))

    def _target(self, scene: Moment, actor: Combatant) -> Combatant:
        if self.anyone and (opponents := scene.system.opponents(scene.fight, actor)):
            return opponents[0]
        if not isinstance(self.target, int):
            target = scene.target(actor, self.target)
        elif not scene.fight.has_seat(self.target):
            raise Refusal("The target has left the fight. Choose another.")
        elif (target := scene.fight.seat(self.target)).sheet.down:
            raise Refusal(f"{target} is already down. Only `/ennea attack` strikes the fallen.")
        if target.id == actor.id:
            raise Refusal(f"{actor} cannot attack themselves. Name another `target`.")
        if target.sheet.dead:
            raise Refusal(f"{target} is dead. Name another `target`.")
        return target

    def _weapons(self, fight: Battle, actor: Combatant) -> list[Weapon]:
        """The primary weapon, then the secondary if there is one."""
        held = gear.held_weapons(fight, actor)
        if not held:
            raise Refusal(f"{actor} holds no weapon. Pick one up with `/ennea item`.")
        other = _named(self.secondary) if self._twofold else None
        second = gear.held_weapon(fight, actor, other) if other else None
        if self.weapon is not None:
            first = gear.held_weapon(fight, actor, self.weapon)
        else:
            first = next((weapon for weapon in held if weapon != second), held[0])
        if not self._twofold:
            return [first]
        return [first, _second_weapon(actor, [one for one in held if one != first], second)]


def _secondary_obstacle(actor: Combatant, strike: Strike) -> str | None:
    if strike.landing:
        return f"It is too late: {actor}'s attack is already landing."
    if len(strike.blows) > 1:
        return f"{actor} has already added a secondary attack, and one is the limit."
    return None


def _announce_secondary(scene: Moment, actor: Combatant, strike: Strike, name: str | None) -> None:
    fight = scene.fight
    if reason := _secondary_obstacle(actor, strike):
        raise Refusal(reason)
    named = gear.held_weapon(fight, actor, name) if name else None
    weapon = _second_weapon(actor, gear.free_weapons(fight, actor), named)
    gear.require_stamina(actor, SECONDARY_COST, "A secondary attack")
    _add_secondary(scene, actor, weapon)
    seen = f"⚔️ {actor} adds a secondary attack with {bold(weapon.name)}."
    seen += f" Both land by second {fighter(fight, actor).shown}."
    tell(scene, actor, "announced", seen, str(actor.sheet.stamina))


def _named(secondary: str | None) -> str | None:
    return None if secondary is None or fold(secondary) in _YES else secondary


def _second_weapon(actor: Combatant, free: list[Weapon], named: Weapon | None) -> Weapon:
    if not free:
        raise Refusal(
            f"A secondary attack needs an off-hand weapon, and {actor} holds only one. "
            "Add another with `/ennea weapon`."
        )
    if named is not None and named not in free:
        raise Refusal(f"{bold(named.name)} makes the primary attack. Name another weapon.")
    return named or free[0]


def _add_secondary(scene: Moment, actor: Combatant, weapon: Weapon) -> None:
    """The primary's two highest dice stay where they are, and its lowest is rolled anew."""
    own = fighter(scene.fight, actor)
    assert own.strike is not None and own.due is not None
    primary = own.strike.blows[0].roll
    faces = list(primary.faces)
    lowest = faces.index(min(faces))
    faces[lowest] = scene.dice.roll(6)
    skill = actor.sheet.weapon_skill(weapon)
    roll = Roll(skill=skill, faces=(faces[0], faces[1], faces[2]), needed=primary.needed)
    blow = Blow(roll=roll, damage=weapon.damage, rerolled=lowest)
    own.strike.blows.append(blow)
    actor.sheet.gain_stamina(-SECONDARY_COST)
    own.shown += SECONDARY_SECONDS
    own.due += SECONDARY_SECONDS - blow.fresh(1).count("Agi")
