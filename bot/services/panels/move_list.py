"""The menu of every legal move, with its chance. A pick makes the move."""

from bot.engine import TURN, AnySeat, Move, Phase
from bot.engine.legal import LegalMove, chance_of, legal_moves, on_the_map, why_not
from bot.errors import Refusal
from bot.services.encounter.model import Encounter
from bot.services.play import answers, moves
from bot.services.reply import MAX_PICKS, Pick, Reply, Select
from bot.services.views import verbs

NEXT_PAGE = "page"
_PAGE = MAX_PICKS - 1
_CONFIRMED = "!"


def pages_of_moves(encounter: Encounter, seat: AnySeat | None) -> list[list[LegalMove]]:
    """The buttons and the usual moves against every opponent. Then the rest, on new pages."""
    fight, system = encounter.fight, encounter.system
    if seat is None:
        own = [p for p in fight.prompts if p.seat is None and answers.is_own(encounter, p)]
        offered = [LegalMove(choice, prompt) for prompt in own for choice in prompt.choices]
        return [] if fight.phase is Phase.PAUSED else _paged(offered)
    legal = legal_moves(system, fight, seat, walks=False)
    usual = {move.choice.id: move for move in legal if move.prompt}
    if fight.aside:
        return _paged([*usual.values()])
    if fight.prompt_for(seat.id, [TURN]):
        aimed = system.moves_against(fight, seat, system.opponents(fight, seat))
        for choice in on_the_map(system, fight, seat, aimed):
            if not why_not(system, fight, seat, system.action(choice.action)):
                usual.setdefault(choice.id, LegalMove(choice, None))
    rest = [move for move in legal if move.choice.id not in usual]
    if len(usual) + len(rest) <= _PAGE:
        return _paged([*usual.values(), *rest])
    return _paged([*usual.values()]) + _paged(rest)


def _paged(listed: list[LegalMove]) -> list[list[LegalMove]]:
    return [listed[start : start + _PAGE] for start in range(0, len(listed), _PAGE)]


def move_select(encounter: Encounter, seat: AnySeat | None, page: int) -> Select | None:
    fight, system, pages = encounter.fight, encounter.system, pages_of_moves(encounter, seat)
    if not pages:
        return None
    page, picks = page % len(pages), {}
    for move in pages[page]:
        chance = chance_of(system, fight, seat, system.action(move.choice.action))
        value = value_of(encounter, seat, move)
        picks[value] = Pick(move.choice.label, value, chance)
    if len(pages) > 1:
        note = f"This is page {page + 1} of {len(pages)}"
        picks[NEXT_PAGE] = Pick("Next page…", f"{NEXT_PAGE}{page + 1}", note)
    argument = f"{encounter.row.id}:{seat.id if seat else verbs.AS_GM}"
    return Select("Make a move now", verbs.MOVE, argument, list(picks.values()))


async def make_move(encounter: Encounter, seat_id: str, value: str) -> Reply:
    seat = None if seat_id == verbs.AS_GM else encounter.fight.find(int(seat_id))
    confirmed, value = value.endswith(_CONFIRMED), value.removesuffix(_CONFIRMED)
    listed = [move for page in pages_of_moves(encounter, seat) for move in page]
    move = next((each for each in listed if value_of(encounter, seat, each) == value), None)
    if move is None:
        raise Refusal(f"That move is no longer open. {encounter.fight.waiting_sentence()}")
    if move.prompt is not None:
        return await answers.take_choice(encounter, move.prompt, move.choice, confirmed)
    action = encounter.system.action(move.choice.action)
    assert seat is not None and isinstance(action, Move)
    standing_in = not (confirmed or answers.is_own_seat(encounter, seat))
    if standing_in and (final := action.finality(encounter.scene, seat)):
        again = f"{encounter.row.id}:{seat.id}:{value}{_CONFIRMED}"
        return answers.confirmation(encounter, seat, move.choice.label, final, verbs.MOVE, again)
    return await moves.move(encounter, action, seat.name, None)


def value_of(encounter: Encounter, seat: AnySeat | None, move: LegalMove) -> str:
    """With the prompt that it would use up, so that an old panel cannot spend a later turn."""
    kinds = encounter.system.action(move.choice.action).answers
    prompt = move.prompt or encounter.fight.prompt_for(seat.id if seat else None, kinds)
    return f"{prompt.id if prompt else 0}-{move.choice.id}"
