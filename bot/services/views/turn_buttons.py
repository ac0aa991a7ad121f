"""A row of buttons for each awaited person, with their recommended move first."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import pairwise

from bot.engine import ASKED, TURN, AnyFight, Choice, OrderKind, Phase, Prompt
from bot.engine.legal import finality_of
from bot.engine.prompts import NEWCOMER
from bot.services.encounter.model import Encounter
from bot.services.reply import MAX_ROWS, ROW_WIDTH, Button, Reply
from bot.services.views import verbs
from bot.text import clip

MORE = "More…"
_ARGUMENT_BUDGET = 84
_TAG_WIDTH = 40


@dataclass
class _Offer:
    """One button, and the prompts that it may answer: one for each of its owners."""

    choice: Choice
    prompts: list[Prompt]
    final: bool = False


@dataclass
class _Hand:
    """What one person is offered, or several whose offers are the same."""

    users: tuple[int, ...]
    first: list[Prompt]
    offers: list[_Offer] = field(default_factory=list)
    others: list[_Offer] = field(default_factory=list)
    """Of their other seats, and whatever is too grave to be offered unasked."""

    @property
    def owed(self) -> bool:
        return not self.first[0].optional


def shown_prompts(fight: AnyFight) -> list[Prompt]:
    """What is owed, then the offers, except to a seat that must react first: they would confuse."""
    owed = fight.awaited()
    reacting = {prompt.seat for prompt in owed if prompt.kind != TURN} - {None}
    return owed + [p for p in fight.prompts if p.optional and p.choices and p.seat not in reacting]


def order_kind(encounter: Encounter, prompt: Prompt) -> OrderKind | None:
    """The standing order that could answer it."""
    fight, when = encounter.fight, prompt.order or prompt.kind
    offered = not fight.aside or (fight.asked and when == ASKED)
    kinds = encounter.system.order_kinds if offered else ()
    for_gm = prompt.seat is None
    return next((k for k in kinds if k.when == when and k.for_gm == for_gm), None)


def add_buttons(encounter: Encounter, reply: Reply) -> None:
    fight, id = encounter.fight, str(encounter.row.id)
    more = Button(MORE, verbs.MENU, f"{id}:::0")
    if fight.phase is Phase.LOBBY:
        join, begin = Button("Join", verbs.JOIN, id, primary=True), Button("Begin", verbs.BEGIN, id)
        call = [Button("Call players", verbs.CALL, id)] if encounter.campaign else []
        add = [] if encounter.has_no_gm else [Button("Add NPCs", verbs.OPEN, f"{verbs.AS_GM}:add")]
        reply.rows = [[join, begin, *add, *call, more]]
    elif fight.phase is Phase.PAUSED:
        reply.rows = [[Button("Resume", verbs.RESUME, id), more]]
    else:
        _add_hands(encounter, reply)
        reacting = (p for p in fight.awaited() if p.seat and order_kind(encounter, p))
        if any(reacting) and len(reply.rows) < MAX_ROWS:
            reply.buttons.append(Button("Always do this", verbs.ALWAYS, f"{id}:"))


def add_shared(reply: Reply, button: Button) -> None:
    """Adds a button without dropping a row. If all are full, one choice moves under More…."""
    room = MAX_ROWS - math.ceil(len(reply.buttons) / ROW_WIDTH)
    if len(reply.buttons) % ROW_WIDTH or len(reply.rows) < room:
        reply.buttons.append(button)
        return
    rows = [row for row in reply.rows[:room] if isinstance(row, list)]
    row = min(reversed(rows), key=len)
    if len(row) == ROW_WIDTH:
        reply.unshown.append(moved := row.pop(-2))
        for labels in (reply.offers.get(user, []) for user in moved.owners):
            if moved.label in labels:
                labels.remove(moved.label)
    row.append(button)


def _add_hands(encounter: Encounter, reply: Reply) -> None:
    hands, id = _hands(encounter), encounter.row.id
    hands.sort(key=lambda hand: (not hand.owed, not hand.offers))
    owed, wanting = sum(h.owed for h in hands), sum(h.owed or bool(h.offers) for h in hands)
    # The last row is for shared buttons, unless it is free and exactly five people need a row each.
    fills_all = owed == MAX_ROWS and not reply.buttons
    seated = hands[: MAX_ROWS if fills_all else min(wanting, MAX_ROWS - 1)]
    number = 0
    for index, hand in enumerate(hands):
        has_row, row = index < len(seated), []
        tag = Button(_names(encounter, hand), verbs.NAME_TAG, str(index), disabled=True)
        if has_row and len(seated) == 2:
            reply.rows.append([tag])
        elif has_row and len(seated) > 2:
            row.append(tag)
        room = min(len(hand.offers), ROW_WIDTH - 1 - len(row)) if has_row else 0
        buttons: list[Button] = []
        for offer in hand.offers + hand.others:
            # Numbered, because Discord refuses equal ids and two labels may do the same thing.
            argument = f"{number}:{_argument(id, offer.choice, offer.prompts)}"
            style = {"primary": hand.owed and not buttons, "danger": offer.final}
            owners = tuple(u for prompt in offer.prompts for u in encounter.users_of(prompt.seat))
            buttons.append(
                Button(offer.choice.label, verbs.CHOOSE, argument, owners=owners, **style)
            )
            number += 1
        reply.unshown += buttons[room:]
        for offer, button in zip(hand.offers + hand.others, buttons, strict=True):
            # A hidden seat's label may stand in for a name, which scripts still press it by.
            seat_id, name = offer.prompts[0].seat, offer.choice.order
            if name and seat_id and encounter.fight.seat(seat_id).hidden:
                reply.unshown.append(replace(button, label=name))
        if has_row:
            seat = hand.first[0].seat or verbs.AS_GM
            more = Button(MORE, verbs.MENU, f"{id}:{seat}::{index}", owners=hand.users)
            reply.rows.append([*row, *buttons[:room], more])
        for user in hand.users if hand.owed else ():
            reply.offers.setdefault(user, []).extend([b.label for b in buttons[:room]] or [MORE])
    if owed > len(seated):
        reply.buttons.append(Button(MORE, verbs.MENU, f"{id}:::others"))


def _hands(encounter: Encounter) -> list[_Hand]:
    """A GM has one for the NPCs, and one for what is asked of the GM. A vote has its own too."""
    fight = encounter.fight
    grouped: dict[tuple[tuple[int, ...], bool, bool], list[Prompt]] = {}
    for prompt in shown_prompts(fight):
        key = tuple(encounter.users_of(prompt.seat)), prompt.seat is None, prompt.kind == NEWCOMER
        grouped.setdefault(key, []).append(prompt)
    hands: list[_Hand] = []
    for (users, of_gm, _), prompts in grouped.items():
        if of_gm:  # Or a long list of names would push Approve out of the row.
            prompts.sort(key=lambda prompt: (prompt.optional, len(prompt.choices)))
        hand = _hand(encounter, users, prompts)
        if twin := next((other for other in hands if _are_alike(hand, other)), None):
            twin.users, twin.first = twin.users + users, twin.first + hand.first
            twin.others += hand.others
            for kept, offer in zip(twin.offers, hand.offers, strict=True):
                kept.prompts += offer.prompts
        else:
            hands.append(hand)
    return hands


def _hand(encounter: Encounter, users: tuple[int, ...], prompts: list[Prompt]) -> _Hand:
    hand, labels = _Hand(users, prompts[:1]), set()
    for prompt in prompts:
        for choice in prompt.choices:
            # A label answers one prompt only, or a double click would also answer the next.
            if choice.label not in labels:
                labels.add(choice.label)
                final = bool(finality_of(encounter.system, encounter.fight, prompt, choice))
                in_row = prompt.seat == prompts[0].seat and not (final and prompt.optional)
                (hand.offers if in_row else hand.others).append(_Offer(choice, [prompt], final))
    return hand


def _are_alike(one: _Hand, other: _Hand) -> bool:
    def meaning(hand: _Hand) -> object:
        offers = [(each.choice.label, each.choice.action, each.final) for each in hand.offers]
        return hand.owed, hand.first[0].seat is None, offers

    return meaning(one) == meaning(other) and not set(one.users) & set(other.users)


def _names(encounter: Encounter, hand: _Hand) -> str:
    referee = "Anyone" if encounter.has_no_gm else "GM"
    names = [referee if p.seat is None else encounter.fight.seat(p.seat).name for p in hand.first]
    return clip(", ".join(names), _TAG_WIDTH) + ":"


def _argument(encounter_id: int, choice: Choice, prompts: Iterable[Prompt]) -> str:
    """`ENCOUNTER:PROMPT-CHOICE.PROMPT…`. A later prompt is its distance from the one before."""
    first, *later = sorted(prompt.id for prompt in prompts)
    distances = [f".{after - before}" for before, after in pairwise([first, *later])]
    argument = f"{encounter_id}:{first}-{choice.id}{''.join(distances)}"
    if len(argument) <= _ARGUMENT_BUDGET:
        return argument
    return argument[:_ARGUMENT_BUDGET].rpartition(".")[0]
