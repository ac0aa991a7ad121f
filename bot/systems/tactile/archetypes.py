"""Characters to start from. A player's has six tokens and chits in all, like the usual one."""

from bot.engine import Edit, EditContext
from bot.engine.commands import Archetype
from bot.systems.tactile.sheet import TactileSheet


class Outfit(Edit[TactileSheet]):
    """A player's character holds tokens, where an NPC has terms."""

    tokens: int
    hit: str
    threat: str
    possessions: list[str]

    def apply(self, sheet: TactileSheet, context: EditContext) -> str:
        sheet.condition.possessions = list(self.possessions)
        if context.npc:
            return f"{sheet.set_hit(self.hit)}\n{sheet.set_threat(self.threat)}"
        sheet.max_tokens = self.tokens
        return str(sheet.token_pool())


def _archetype(name: str, about: str, chits: int, hit: str, threat: str, gear: str) -> Archetype:
    outfit = Outfit(tokens=6 - chits, hit=hit, threat=threat, possessions=gear.split(", "))
    return Archetype(name, about, {"chits": chits}, [outfit])


ARCHETYPES = (
    _archetype(
        "Adventurer", "Ready for anything: 3 chits", 3, "3d6 hard", "3d6 hard", "sword, rope, lamp"
    ),
    _archetype(
        "Bruiser", "Tough, with little luck: 4 chits", 4, "3d6 medium", "2d6 hard", "maul, shield"
    ),
    _archetype(
        "Trickster", "Lucky but frail: 2 chits", 2, "2d6 hard", "3d6 medium", "dagger, lockpicks"
    ),
    _archetype(
        "Daredevil", "All luck, or a minor foe: 1 chit", 1, "3d6 medium", "3d6 medium", "sling"
    ),
)
