"""What lies on the table, drawn as things. The plain number always stands beside them."""

TOKEN = "🪙"
CHIT = "❤️"
LOST_CHIT = "🖤"
_DIE_FACES = "⚀⚁⚂⚃⚄⚅"
_LONGEST_ROW = 10


def die(face: int) -> str:
    return _DIE_FACES[face - 1]


def tokens(count: int) -> str:
    return TOKEN * count if count <= _LONGEST_ROW else f"{TOKEN}×{count}"


def chits(count: int, maximum: int) -> str:
    if max(count, maximum) > _LONGEST_ROW:
        return f"{CHIT}×{count}" if count else LOST_CHIT
    return CHIT * count + LOST_CHIT * (maximum - count)
