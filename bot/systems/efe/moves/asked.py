"""What `/ask` means in EFE: the Judge's Challenge, or Odd or Even."""

import re

from bot.engine import OwnCheck, Wanted
from bot.errors import Refusal
from bot.systems.efe.moves.challenges import AskForRoll
from bot.systems.efe.moves.odd_even import ask_for_call
from bot.systems.efe.moves.outcomes import resolve
from bot.systems.efe.rules import rolling
from bot.systems.efe.sheet.dice import modifier
from bot.systems.efe.sheet.tables import Rating
from bot.systems.efe.state import Act, Deed, EfeFight, EfeScene, EfeSeat, Side, Stage
from bot.text import candidates, fold

EXAMPLES = (*map(str, Rating), str(Act.ODD_OR_EVEN))
_CHALLENGE = re.compile(
    r"(?:1?d20 ?(?P<before>[-+] ?[0-9]{1,4})? vs )?(?P<rating>[a-z]+)(?: challenge)?"
    r" ?(?P<after>[-+] ?[0-9]{1,4})?"
)


def own_check(scene: EfeScene, wanted: Wanted) -> OwnCheck | None:
    if fold(wanted.check) in ("oddoreven", "oddeven"):
        if wanted.opponent or wanted.number is not None:
            raise Refusal("Each calls their own die, so leave out `against`, or use `/oddeven`.")
        return OwnCheck("**Odd or Even**", lambda seat: ask_for_call(scene, seat))
    if (terms := _read(wanted.check)) is None:
        return None
    if (theirs := _read(wanted.theirs) if wanted.opponent else terms) is None:
        raise Refusal("A Rating opposes a Challenge. Write `against` as `NAME: Defense`.")

    def start(seat: EfeSeat) -> int:
        rolling.require_room(scene.fight)
        contest = terms.contest(scene.fight, seat, Stage.ASKED)
        if wanted.opponent:
            contest.sides[1] = theirs.contest(scene.fight, wanted.opponent).sides[0]
        elif wanted.number is not None:
            extra = modifier("number", wanted.number)
            contest.sides[1] = Side(
                seat=None, deed=Deed(act=Act.CHALLENGE), extra=extra, fixed=True
            )
        return rolling.open_contest(scene, contest)

    return OwnCheck(terms.title, start)


def _read(text: str) -> AskForRoll | None:
    found = _CHALLENGE.fullmatch(text.lower().replace("−", "-"))
    ratings = candidates(found["rating"], Rating) if found else []
    if found is None or len(ratings) != 1:
        return None
    added = sum(int((found[part] or "0").replace(" ", "")) for part in ("before", "after"))
    return AskForRoll(rating=ratings[0], modifier=added)


def open_rolls(fight: EfeFight) -> list[int]:
    return [contest.id for contest in fight.state.contests]


def close_rolls(scene: EfeScene) -> None:
    for contest in list(scene.state.contests):
        if contest.rolls:
            resolve(scene, contest)
    scene.state.contests = []
