"""Answering a prompt, by button or by `/encounter answer`."""

import zlib
from collections.abc import Callable
from itertools import accumulate

from bot.engine import FINISH, AnySeat, Choice, Pass, Phase, Prompt, Suggestion, authority
from bot.engine.fight import seats_named
from bot.engine.legal import finality_of, why_not
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import model as fights
from bot.services.encounter.model import Encounter
from bot.services.play import moves
from bot.services.reply import Button, Reply, panel
from bot.services.views import verbs
from bot.storage import encounters
from bot.text import bold, candidates, find, fold, listing


class NotYours(Refusal):
    """Someone else's button. The presser is shown their own."""


async def press(call: Call, argument: str, confirmed: bool = False) -> Reply:
    """Reads the argument that `turn_buttons` writes."""
    _, encounter_id, parts = argument.split(":")
    choices, prompt_id, choice_id = {}, 0, ""
    for distance, _, new_choice in (part.partition("-") for part in parts.split(".")):
        prompt_id, choice_id = prompt_id + int(distance), new_choice or choice_id
        choices[prompt_id] = choice_id
    return await _press(call, encounter_id, choices, lambda choice: choice.id, confirmed)


async def press_by_label(call: Call, argument: str) -> Reply:
    """Buttons of the first format name their choice by its label's checksum."""
    encounter_id, checksum, distances = argument.split(":")
    choices = dict.fromkeys(accumulate(map(int, distances.split("."))), checksum)
    return await _press(call, encounter_id, choices, lambda c: f"{zlib.crc32(c.label.encode()):x}")


async def _press(
    call: Call,
    encounter_id: str,
    ids: dict[int, str],
    id_of: Callable[[Choice], str],
    confirmed: bool = False,
) -> Reply:
    encounter = await fights.of_button(call, int(encounter_id))
    fight = encounter.fight
    still_open = [prompt for prompt in fight.prompts if prompt.id in ids]
    if not still_open:
        current = await fights.here_if_open(call) if not fight.prompts else None
        now = (current or encounter).fight.waiting_sentence()
        raise Refusal(f"That button is out of date. {now}")
    own = [prompt for prompt in still_open if is_own(encounter, prompt)]
    prompt = (own or still_open)[0]
    choice = next((each for each in prompt.choices if id_of(each) == ids[prompt.id]), None)
    # A GM stands in by button only where it can mean one seat, and not while playing one: a
    # double click or a slip of the thumb must not spend somebody else's turn.
    stands_in = encounter.powers.gm and len(ids) == 1
    if not own and not (
        stands_in and (confirmed or prompt.seat is None or not encounter.is_player)
    ):
        raise NotYours(_why_not_theirs(encounter, still_open, choice))
    if choice is None:
        raise Refusal("That choice is no longer on offer.")
    return await take_choice(encounter, prompt, choice, confirmed)


async def take_choice(
    encounter: Encounter, prompt: Prompt, choice: Choice, confirmed: bool = False
) -> Reply:
    """A tap. Whoever stands in confirms anything final first."""
    fight, system = encounter.fight, encounter.system
    gm_borrows = encounter.is_gm and prompt.seat in encounter.viewer.on_loan
    standing_in = not confirmed and (gm_borrows or not is_own(encounter, prompt))
    if standing_in and prompt.seat and (final := finality_of(system, fight, prompt, choice)):
        seat, argument = fight.seat(prompt.seat), f"0:{encounter.row.id}:{prompt.id}-{choice.id}"
        return confirmation(encounter, seat, choice.label, final, verbs.CONFIRM, argument)
    return await moves.answer_prompt(encounter, prompt, choice)


def confirmation(
    encounter: Encounter, seat: AnySeat, label: str, final: str, verb: str, argument: str
) -> Reply:
    authority.require_control(encounter.system, seat, encounter.powers)
    return panel(
        f"{final_warning(seat, label, final)} Make it for them?",
        buttons=[Button("Confirm", verb, argument, danger=True), Button("Cancel", verbs.CLOSE, "")],
    )


def final_warning(seat: AnySeat, label: str, final: str) -> str:
    return f"⚠️ {bold(label)} is {seat}'s own choice, and it is final: {final}."


def _why_not_theirs(encounter: Encounter, prompts: list[Prompt], choice: Choice | None) -> str:
    """Whose it is and, if the presser is up too, why they have no such button."""
    fight, system = encounter.fight, encounter.system
    text = f"That button is for {listing(dict.fromkeys(map(fight.addressee, prompts)))}."
    alike = [p for p in fight.awaited() if p.kind == prompts[0].kind and is_own(encounter, p)]
    if choice and alike and alike[0].seat:
        seat, action = fight.seat(alike[0].seat), system.action(choice.action)
        reason = why_not(system, fight, seat, action, alike[0])
        return f"{text} {reason or f'Here is what {seat} can do.'}"
    return text


async def answer(call: Call, label: str, as_: str | None = None, say: str | None = None) -> Reply:
    offers = await _offers(call, as_)
    if not offers:
        row = await fights.live_row(call)
        if row is None:
            raise Refusal("Nothing in this channel awaits an answer from you.")
        encounter = await fights.load(call, row)
        if as_ is not None:
            seat = encounter.fight.find(as_)
            authority.require_control(encounter.system, seat, encounter.powers)
        raise Refusal(f"You have nothing to answer. {encounter.fight.waiting_sentence()}")
    bare = [each for each in offers if fold(each.replace(":", "")) == fold(label)]
    if len(bare) == 1 and not candidates(label, offers):
        label = bare[0]
    return await moves.answer_prompt(*offers[find(label, offers, "choice")], say)


async def pass_turn(call: Call, as_: str | None = None, say: str | None = None) -> Reply:
    return await moves.move(await fights.here(call), Pass(), as_, say)


async def suggest_answers(call: Call, as_: str | None) -> list[Suggestion]:
    return [Suggestion(label) for label in await _offers(call, as_)]


async def _offers(call: Call, as_: str | None) -> dict[str, tuple[Encounter, Prompt, Choice]]:
    """By label; the first prompt that offers a label has it."""
    offers: dict[str, tuple[Encounter, Prompt, Choice]] = {}
    for row in await encounters.awaiting(call.tx, call.guild_id, call.place.channel_id):
        if call.allows(row.system):
            encounter = await fights.load(call, row)
            for prompt in _answerable(encounter, as_):
                for choice in prompt.choices:
                    offers.setdefault(choice.label, (encounter, prompt, choice))
    return offers


def _answerable(encounter: Encounter, as_: str | None) -> list[Prompt]:
    fight, powers = encounter.fight, encounter.powers
    if fight.phase is Phase.PAUSED:
        return []
    prompts = sorted(fight.prompts, key=lambda prompt: prompt.optional)
    if as_ is None:
        return [p for p in prompts if is_own(encounter, p) or (p.seat is None and powers.gm)]
    if not seats_named(as_, fight.seats):
        return []
    seat = fight.find(as_)
    allowed = authority.may_act_for(encounter.system, seat, powers)
    return [prompt for prompt in prompts if allowed and prompt.seat == seat.id]


def is_own(encounter: Encounter, prompt: Prompt) -> bool:
    if prompt.seat is None:
        duellist = prompt.kind == FINISH and encounter.has_no_gm and encounter.is_player
        return encounter.is_gm or duellist
    return is_own_seat(encounter, encounter.fight.seat(prompt.seat))


def is_own_seat(encounter: Encounter, seat: AnySeat) -> bool:
    return seat.id in encounter.viewer.seats or (seat.npc and encounter.is_gm)
