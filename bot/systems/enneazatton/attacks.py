"""Announcing attacks. They are rolled now, and shown only when they land."""

import re
from typing import Annotated, Literal

from bot.dice.outcomes import percent
from bot.engine import Param, Reach, SeatParam, SeatRef, Suggestion, moving
from bot.errors import Refusal
from bot.switches import SWITCH
from bot.systems.enneazatton import chances, defences, gear, state, trails
from bot.systems.enneazatton.character import Weapon
from bot.systems.enneazatton.clash import Blow, Defence
from bot.systems.enneazatton.rolls import Roll, Skill
from bot.systems.enneazatton.state import EnneaFight, EnneaScene, EnneaSeat, Strike, seat_state
from bot.systems.enneazatton.steps import Breathe, Step, as_planned
from bot.text import bold, candidates, escape, fold

PRIMARY_COST, PRIMARY_SECONDS = 3, 3
SECONDARY_COST, SECONDARY_SECONDS = 1, 1
ANY_WEAPON = "yes"
_MOST_REROLLS = 200
Faces = tuple[int, int, int]
_SECONDARY_WORDS = SWITCH | {"none": False}


def suggest_targets(scene: EnneaScene, actor: EnneaSeat) -> list[Suggestion]:
    """Opponents first."""
    others = [seat for seat in scene.fight.seats if seat.id != actor.id and not seat.sheet.dead]
    others.sort(key=lambda seat: (seat.side == actor.side, seat.sheet.down))
    return [Suggestion(s.name, s.sheet.health if s.sheet.down else s.side) for s in others]


def _read_target(fight: EnneaFight, seat: EnneaSeat | None, text: str) -> str:
    """Without a leading `the`, and spelt as its seat spells it if it is a whole name."""
    names = [each.name for each in fight.seats]
    typed = text if candidates(text, names) else re.sub("^the ", "", text, flags=re.I)
    return next((name for name in names if fold(name) == fold(typed)), typed)


TARGET = SeatParam(
    "Whom, if there is more than one opponent", suggest=suggest_targets, read=_read_target
)
WEAPON = Param("If not your main weapon", suggest=gear.suggest_weapons, words="with (.+)")
SECONDARY = Param(
    "A second weapon: +1 second, 1 stamina. It can be added until the attack lands",
    label="Second weapon",
    suggest=gear.suggest_weapons,
    words=r"(?:(?:with|and) )?(?:a )?secondary(?: attack)?",
    means=ANY_WEAPON,
)
_OFF_HAND = r"(?:(?:with|in) )?(?:the )?off[ -]?hand"
Hand = Annotated[
    Literal["main", "off"], Param("The off hand rolls at −1", words=_OFF_HAND, means="off")
]


def attack_skill(seat: EnneaSeat, weapon: Weapon, hand: Hand) -> Skill:
    return seat.sheet.weapon_skill(weapon).modified("off hand", -1 if hand == "off" else 0)


class Attack(Step):
    kind = "attack"

    target: Annotated[SeatRef | None, TARGET] = None
    hand: Hand = "main"
    secondary: Annotated[str | None, SECONDARY] = None
    """The other hand's weapon, or `yes` for the next one held."""
    weapon: Annotated[str | None, WEAPON] = None
    """After `hand` and `secondary`, so that a typed `with off hand` is not taken for its name."""
    rest_first: bool = False
    """Breathe until it can be paid for."""
    anyone: Annotated[bool, Param(words="^(?:the )?anyone")] = False
    """With no target, the first opponent still standing, or on a map the nearest."""
    even_if_down: bool | None = None
    """A typed name implies it. Buttons, plans and orders never strike the fallen."""

    @property
    def _two_weapons(self) -> bool:
        return self.secondary is not None and _SECONDARY_WORDS.get(fold(self.secondary), True)

    @property
    def _secondary_name(self) -> str | None:
        return None if fold(self.secondary or ANY_WEAPON) in _SECONDARY_WORDS else self.secondary

    def check(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        if (strike := seat_state(scene.fight, actor).strike) and self._two_weapons:
            self._added_weapon(scene, actor, strike)
        else:
            super().check(scene, actor)

    def check_on_turn(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        self._target(scene, actor)
        cost = _cost(self._weapons(scene.fight, actor))
        if not self._must_rest(actor, cost):
            gear.require_stamina(actor, cost, "That attack")

    def reach(self, scene: EnneaScene, actor: EnneaSeat) -> Reach | None:
        """That of the shorter weapon. One that is added later is checked as it is added."""
        if seat_state(scene.fight, actor).strike:
            return None
        weapons = self._weapons(scene.fight, actor)
        if actor.token and actor.token.excused and self._must_rest(actor, _cost(weapons)):
            return None  # The breath must not use up what the GM gave for the blow.
        shortest = min(weapons, key=lambda weapon: weapon.reach)
        return Reach(self._target(scene, actor), shortest.reach, _reach_advice(shortest))

    def out_of_turn_advice(self, fight: EnneaFight, actor: EnneaSeat) -> str:
        strike = seat_state(fight, actor).strike
        if strike and not _why_no_secondary(actor, strike) and gear.free_weapons(fight, actor):
            return "`/ennea attack secondary:yes` adds the other hand to the attack under way."
        return super().out_of_turn_advice(fight, actor)

    def chance(self, scene: EnneaScene, actor: EnneaSeat) -> str:
        fight = scene.fight
        if seat_state(fight, actor).strike:
            return ""  # A secondary keeps two dice that are still secret.
        target, skill = self._target(scene, actor), self._skill(fight, actor)
        blows = chances.of_attack(skill, state.dice_needed(fight))
        text = f"{percent(chances.wound(blows, Defence.TAKE_IT))} to hit"
        if not target.sheet.down and (scene.by_gm or not target.hidden):
            able = defences.possible(fight, target)
            risk, how = min((defences.wound_chance(fight, blows, target, h), h) for h in able)
            text += f", {percent(risk)} through a {how}"
        return f"First blow: {text}" if self._two_weapons else text

    def perform(self, scene: EnneaScene, actor: EnneaSeat) -> None:
        now, own = scene.state.second, seat_state(scene.fight, actor)
        if own.strike:
            weapon = self._added_weapon(scene, actor, own.strike)
            _add_secondary(scene, actor, weapon)
            _use_excuse(actor)
            line = "⚔️ {seat} adds a secondary attack with {weapon}. Both land by second {until}."
            name = bold(weapon.name)
            gear.report_stamina(scene, actor, "announced", line, weapon=name, until=own.shown)
            return
        target, weapons = self._target(scene, actor), self._weapons(scene.fight, actor)
        if self.rest_first and self._must_rest(actor, _cost(weapons)):
            if _cost(weapons) <= actor.sheet.max_stamina:
                self.plan_next(scene, actor, f"rest and attack {target.name}")
            Breathe().perform(scene, actor)
            return
        if own.trail:
            trails.announce(scene, actor)
        skill = attack_skill(actor, weapons[0], self.hand)
        roll = skill.roll(scene.dice, state.dice_needed(scene.fight))
        actor.sheet.gain_stamina(-PRIMARY_COST)
        blow = Blow(roll, weapons[0].damage)
        if moving.is_bound(scene.fight, actor):
            blow.reach = weapons[0].reach
        own.strike = Strike(target=target.id, announced=now, blows=[blow])
        own.strike.at_fallen, own.entered = target.sheet.down, None
        own.shown = now + PRIMARY_SECONDS
        own.due = _due(own.strike)
        if len(weapons) > 1:
            _add_secondary(scene, actor, weapons[1])
        _use_excuse(actor)
        if scene.silent:
            scene.report("announced")
            return
        line = "⚔️ {seat} attacks {target} with {weapon}"
        line += " in the off hand" if self.hand == "off" else ""
        facts = {"target": target, "weapon": bold(weapons[0].name)}
        if len(weapons) > 1:
            line, facts["secondary"] = line + " and {secondary}", bold(weapons[1].name)
        line += as_planned(scene) + ", landing by second {until}."
        gear.report_stamina(scene, actor, "announced", line, until=own.shown, **facts)

    def _must_rest(self, actor: EnneaSeat, cost: int) -> bool:
        """A hidden NPC has the button even if it can never pay, and then only breathes."""
        allowed = actor.hidden or cost <= actor.sheet.max_stamina
        return self.rest_first and allowed and actor.sheet.stamina_left < cost

    def _skill(self, fight: EnneaFight, actor: EnneaSeat) -> Skill:
        return attack_skill(actor, self._weapons(fight, actor)[0], self.hand)

    def _target(self, scene: EnneaScene, actor: EnneaSeat) -> EnneaSeat:
        if self.anyone and (opponents := scene.system.opponents(scene.fight, actor)):
            return moving.nearest_first(actor, opponents)[0]
        target = scene.target(actor, self.target)
        if target.sheet.down and isinstance(self.target, int) and not self.even_if_down:
            raise Refusal(f"{target} is already down.")
        if target.id == actor.id:
            raise Refusal(f"{actor} cannot attack themselves. Choose another target.")
        if target.sheet.dead:
            raise Refusal(f"{target} is dead. Choose another target.")
        return target

    def _weapons(self, fight: EnneaFight, actor: EnneaSeat) -> list[Weapon]:
        """The primary weapon, then the secondary if there is one."""
        held = gear.held_weapons(fight, actor)
        if not held:
            raise Refusal(gear.no_weapon(actor))
        if self.weapon is None and self.secondary in (None, ANY_WEAPON):
            return (
                held[:1]
                if self.secondary is None
                else [held[0], _second_weapon(actor, held[1:], None)]
            )
        second = gear.held_weapon(fight, actor, name) if (name := self._secondary_name) else None
        if self.weapon is not None:
            first = gear.held_weapon(fight, actor, self.weapon)
        else:
            first = next((weapon for weapon in held if weapon is not second), held[0])
        if not self._two_weapons:
            return [first]
        return [first, _second_weapon(actor, [one for one in held if one is not first], second)]

    def _added_weapon(self, scene: EnneaScene, actor: EnneaSeat, strike: Strike) -> Weapon:
        """For a secondary attack that joins a pending primary."""
        if self.target is not None and self._target(scene, actor).id != strike.target:
            raise Refusal("A secondary attack goes at the primary's target. Leave out `target`.")
        if reason := _why_no_secondary(actor, strike):
            raise Refusal(reason)
        name = self._secondary_name or self.weapon
        named = gear.held_weapon(scene.fight, actor, name) if name else None
        weapon = _second_weapon(actor, gear.free_weapons(scene.fight, actor), named)
        gear.require_stamina(actor, SECONDARY_COST, "A secondary attack")
        if strike.blows[0].reach and strike.target is not None:
            target = scene.fight.seat(strike.target)
            if not moving.within(scene.fight, actor, target, weapon.reach):
                raise moving.OutOfReach(
                    f"{bold(weapon.name)} reaches {weapon.reach} m, and cannot get at {target}, "
                    f"who is {moving.apart(actor, target)} m away."
                )
        return weapon


def _reach_advice(weapon: Weapon) -> str:
    if weapon.reach > 1:
        return ""
    return f"\n-# If {escape(weapon.name)} reaches farther, set its `reach` with `/ennea weapon`."


def _use_excuse(actor: EnneaSeat) -> None:
    if actor.token:
        actor.token.excused = False


def _cost(weapons: list[Weapon]) -> int:
    return PRIMARY_COST + (SECONDARY_COST if len(weapons) > 1 else 0)


def _why_no_secondary(actor: EnneaSeat, strike: Strike) -> str | None:
    if strike.landing:
        return f"It is too late: {actor}'s attack is already landing."
    if len(strike.blows) > 1:
        return f"{actor} has already added a secondary attack, and one is the limit."
    return None


def _second_weapon(actor: EnneaSeat, free: list[Weapon], named: Weapon | None) -> Weapon:
    if not free:
        raise Refusal(f"A secondary attack needs an off-hand weapon, and {actor} holds only one.")
    if named is not None and named not in free:
        raise Refusal(f"{bold(named.name)} makes the primary attack. Name another weapon.")
    return named or free[0]


def _add_secondary(scene: EnneaScene, actor: EnneaSeat, weapon: Weapon) -> None:
    """The primary's two highest dice stay where they are, and its lowest is rolled anew."""
    own = seat_state(scene.fight, actor)
    assert own.strike is not None and own.due is not None
    primary = own.strike.blows[0].roll
    lowest = primary.faces.index(min(primary.faces))
    faces = _with_new_die(scene, primary.faces, lowest)
    roll = Roll(actor.sheet.weapon_skill(weapon), faces, primary.needed)
    blow = Blow(roll=roll, damage=weapon.damage, rerolled=lowest)
    if own.strike.blows[0].reach and moving.is_bound(scene.fight, actor):
        blow.reach = weapon.reach
    own.strike.blows.append(blow)
    actor.sheet.gain_stamina(-SECONDARY_COST)
    own.shown += SECONDARY_SECONDS
    own.due += SECONDARY_SECONDS - blow.showing(1).count("Agi")


def reroll(scene: EnneaScene) -> None:
    """Every die that the table has yet to see, and with it the second at which an attack lands."""
    clock = scene.state
    for late in clock.late:
        _reroll(scene, late.strike)
    for seat, own in clock.fighters.items():
        if (strike := own.strike) is None:
            continue
        # Only a roll that agrees with what the table has seen will do. One is nearly always found.
        arrived = strike.landing or own.shown <= clock.second
        asked_about_a_hit = strike.landing and state.skips_misses(scene.fight)
        for _ in range(_MOST_REROLLS):
            _reroll(scene, strike)
            fits_time = arrived or _due(strike) > clock.second
            if fits_time and (strike.blows[0].roll.result.success or not asked_about_a_hit):
                break
        if not arrived:
            own.due = max(_due(strike), clock.second + 1)
            clock.remove_from_waves([seat])


def _reroll(scene: EnneaScene, strike: Strike) -> None:
    first = strike.blows[0]
    if first.rerolled is not None:  # The primary has shown the other two.
        first.roll.faces = _with_new_die(scene, first.roll.faces, first.rerolled)
        return
    first.roll = first.roll.skill.roll(scene.dice, first.roll.needed)
    for second in strike.blows[1:]:
        second.rerolled = first.roll.faces.index(min(first.roll.faces))
        second.roll.faces = _with_new_die(scene, first.roll.faces, second.rerolled)


def _with_new_die(scene: EnneaScene, faces: Faces, place: int) -> Faces:
    changed = list(faces)
    changed[place] = scene.dice.roll(6)
    return changed[0], changed[1], changed[2]


def _due(strike: Strike) -> int:
    """Each Agility 1 brings it a second sooner."""
    primary, *others = strike.blows
    due = strike.announced + max(1, PRIMARY_SECONDS - primary.showing(1).count("Agi"))
    for blow in others:
        due += SECONDARY_SECONDS - blow.showing(1).count("Agi")
    return due
