"""`/ennea`."""

from typing import Annotated, Literal

from bot.engine import Command, Form, Param
from bot.errors import Refusal
from bot.systems.enneazatton import edits, gear, going, odds, phrases, steps
from bot.systems.enneazatton.attacks import Attack
from bot.systems.enneazatton.defences import Defend
from bot.systems.enneazatton.plans import ClearPlan, Plan, ShowPlan

_HOW = "From a belt (1 s), container (6 − Dex s) or the ground (3 s); store (1 s); drop"
_TO = "On a map: a square such as B4, toward someone, or away from them"
_STEPS = "Such as: breathe, breathe, attack Ogre. clear drops your plan; nothing shows it"


class ItemForm(Form):
    how: Annotated[Literal[steps.Place, "drop"], Param(_HOW, label="How")] = "belt"
    name: Annotated[
        str | None,
        Param(
            "Which one. Only a weapon or shield is kept track of",
            label="Item",
            suggest=gear.suggest_items,
        ),
    ] = None

    def request(self) -> steps.Step:
        if self.how != "drop":
            return steps.Handle(place=self.how, item=self.name)
        if self.name is None:
            raise Refusal("Say what is dropped, with `name`.")
        return steps.Drop(item=self.name)


class MoveForm(Form):
    pace: Annotated[steps.Pace, steps.PACE]
    metres: Annotated[int | None, steps.METRES] = None
    to: Annotated[str | None, Param(_TO, label="Where", suggest=going.suggest_goals)] = None

    def request(self) -> steps.Travel | going.Go:
        if self.to is None:
            return steps.Travel(pace=self.pace, metres=self.metres)
        return going.Go(pace=self.pace, metres=self.metres, to=self.to)


class PlanForm(Form):
    steps: Annotated[
        str | None, Param(_STEPS, label="Plan", suggest=phrases.suggest_steps, commas=True)
    ] = None

    def request(self) -> ShowPlan | ClearPlan | Plan:
        if self.steps is None:
            return ShowPlan()
        clear = self.steps.strip().lower() in ("clear", "none", "cancel")
        return ClearPlan() if clear else Plan(steps=self.steps)


_ATTACK_OPTIONS = "target weapon hand secondary"
COMMANDS = (
    Command("ennea create", "Make an Enneazatton character", edits.Create),
    Command(
        "ennea train",
        "Set your training in a skill, or add a skill of your own",
        edits.Train,
        label="Train a skill",
    ),
    Command("ennea weapon", "Add, change or remove a weapon", edits.SetWeapon, label="Weapons"),
    Command("ennea shield", "Carry a shield, so that you can Block", edits.SetShield),
    Command(
        "ennea skill",
        "Roll a skill. In a fight it costs 3 stamina",
        odds.RollSkill,
        label="Roll a skill",
    ),
    Command("ennea attack", "Announce an attack: 3 seconds, 3 stamina", Attack, _ATTACK_OPTIONS),
    Command("ennea defend", "Defend against an attack, as it lands or ahead of it", Defend),
    Command("ennea breathe", "Breathe deep: 1 second, +2 stamina", steps.Breathe),
    Command("ennea move", "Walk, jog or sprint", MoveForm),
    Command(
        "ennea item",
        "Take out, pick up or store an item (+1 stamina), or drop one",
        ItemForm,
        label="Use an item",
    ),
    Command("ennea drink", "Drink: 1 second for each 30 ml", steps.Drink),
    Command(
        "ennea plan",
        "Leave several actions at once, on your turn or ahead of it",
        PlanForm,
        label="Plan several turns",
    ),
    Command(
        "ennea recover",
        "Rest: regain HP and drained attributes",
        edits.Recover,
        label="Rest for days",
    ),
    Command(
        "ennea odds",
        "Your exact chances with an attack, a defence or a skill",
        odds.Odds,
        label="Chances",
    ),
)
