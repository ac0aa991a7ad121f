"""What the posts of a practice fight add: hints, and where to go once it is over."""

from dataclasses import replace

from bot.engine import FINISH, Phase
from bot.services.encounter.model import Encounter
from bot.services.reply import Button, Reply
from bot.services.views import verbs

_TIPS = {
    1: "**More…** lists all your moves with their chances, and shows your sheet.",
    2: "A standing order answers for you, so that nobody waits: **More…**, then **Orders**.",
}
"""By the number of the step."""
_DECIDED = "That settles it. Press **End encounter** to practise again or make a character."


def add_practice_notes(encounter: Encounter, reply: Reply) -> None:
    fight, system = encounter.fight, encounter.system
    if reply.receipt:  # Nothing is pinned in a channel that is only borrowed.
        reply.receipt = replace(reply.receipt, tracker=None)
    if fight.phase is Phase.ENDED:
        reply.buttons += [
            Button("Practise again", verbs.PRACTICE, system.name, primary=True),
            Button("Make a character", verbs.NEW, f"pc:{system.name}"),
        ]
    elif reply.rows:
        hints = (_DECIDED if p.kind == FINISH else system.hint(fight, p) for p in fight.awaited())
        notes = [next(filter(None, hints), ""), _TIPS.get(encounter.row.version)]
        lines = [reply.text, *(f"-# 💡 {note}" for note in notes if note)]
        reply.text = "\n".join(filter(None, lines))
