"""The buttons of a turn or a reaction, and the moves that can be typed ahead."""

from bot.engine import Ask, Choice, Pass
from bot.engine.prompts import MAX_LABEL
from bot.errors import Refusal
from bot.systems.rulefile.format.steps import REACTION
from bot.systems.rulefile.moves.reacting import React
from bot.systems.rulefile.moves.using import Use
from bot.systems.rulefile.play import allowance
from bot.systems.rulefile.play.weighing import Plan
from bot.systems.rulefile.sheet.names import find_action
from bot.systems.rulefile.state import RuledFight, RuledSeat, Run
from bot.text import candidates, clip, escape, hint

REACT, DECLINE = "react", "no reaction"
_BEFORE_PASS = 3
_MOST_BUTTONS = 6
_THREATS = {"attacked": "is coming", "hit": "is about to hit", "damaged": "has hurt you"}


def choice_of(plan: Plan) -> Choice:
    known, target = plan.known, plan.target
    if target is None:
        return Use(action=known.key).offer(known.label)
    label = f"{clip(known.label, MAX_LABEL - len(target.name) - 2)}: {target.name}"
    return Use(action=known.key, target=target.id).offer(label)


def passing(fight: RuledFight, seat: RuledSeat) -> Choice:
    acted = seat.id in fight.state.rounds.started and fight.state.spent.get(seat.id)
    return Pass().offer("End turn" if acted else "Pass")


def turn_buttons(fight: RuledFight, seat: RuledSeat, plans: list[Plan]) -> list[Choice]:
    """The best move, the best against each other target, and then the best of other actions."""
    worthwhile = [plan for plan in plans if plan.worth] or plans[:1]
    by_target = {plan.target and plan.target.id: id(plan) for plan in reversed(worthwhile)}
    by_action = {plan.known.key: id(plan) for plan in reversed(plans)}
    leading, best = set(by_target.values()), set(by_action.values())
    first = [plan for plan in worthwhile if id(plan) in leading]
    others = [plan for plan in plans if id(plan) in best - leading]
    chosen = [choice_of(plan) for plan in [*first, *others][:_MOST_BUTTONS]]
    place = _BEFORE_PASS if any(plan.worth for plan in plans) else 0
    return [*chosen[:place], passing(fight, seat), *chosen[place:]]


def plain_buttons(fight: RuledFight, seat: RuledSeat, foes: list[RuledSeat]) -> list[Choice]:
    """They name no action, and are the same whatever its numbers."""
    attacks = [Use(target=foe.id).offer(f"Attack {foe.name}") for foe in foes[:_MOST_BUTTONS]]
    return [*attacks[:_BEFORE_PASS], passing(fight, seat), *attacks[_BEFORE_PASS:]]


def reaction_ask(fight: RuledFight, run: Run) -> Ask:
    task = run.tasks[-1]
    assert task.target is not None and task.asks is not None
    decline = React(run=run.id).offer("No reaction", order=DECLINE)
    seat, choices, felling = fight.seat(task.target), list[Choice](), list[Choice]()
    if seat.hidden:
        choices = [React(run=run.id, any=True).offer("React", order=REACT)]
    else:
        for known in allowance.reactions(fight, task):
            react = React(run=run.id, action=known.key)
            if seat.sheet.is_felled_by(known.action.cost):
                felling.append(react.offer(f"{known.label} (puts you out)"))
            else:
                choices.append(react.offer(known.label, order=REACT))
    other, label = fight.seat(task.actor), escape(task.label)
    if task.asks == "hits":
        text = f"add to the hit? Your {label} has hit {other}"
    else:
        text = f"react? {other}'s {label} {_THREATS[task.asks]}"
    choices += [decline, *felling]
    terms = {"choices": choices, "default": decline, "key": f"{run.id}.{run.pauses}"}
    return Ask(kind=REACTION, seat=task.target, text=text, **terms)


def read_move(fight: RuledFight, seat: RuledSeat, text: str) -> Use | Pass:
    """An action, and then any targets: `longsword Ogre`, `fireball on Goblin and Ogre`."""
    words, labels = text.replace(":", " ").split(), [k.label for k in seat.sheet.actions().values()]
    if candidates(text, ["pass", "end turn"]) and not candidates(text, labels):
        return Pass()
    words = words[1:] if len(words) > 1 and words[0].lower() == "use" else words
    cuts = range(len(words), 0, -1)
    cut = next((cut for cut in cuts if candidates(" ".join(words[:cut]), labels)), None)
    if cut is None and words and words[0].lower() == "attack":
        action, rest = None, words[1:]
    elif cut is None:
        raise Refusal(
            "A move is `pass`, `attack Ogre`, or an action and then its target."
            + hint(text, labels)
        )
    else:
        action, rest = find_action(seat.sheet, " ".join(words[:cut])).key, words[cut:]
    whom = " ".join(rest[1:] if len(rest) > 1 and rest[0].lower() in ("on", "at") else rest)
    names = [whom] if candidates(whom, fight.seats, lambda each: each.name) else whom.split(" and ")
    ids = [fight.find(name).id for name in names if name]
    if len(ids) > 1:
        return Use(action=action, seats=ids)
    return Use(action=action, target=next(iter(ids), None))
