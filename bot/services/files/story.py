"""The story in a campaign's file. A file can claim anything, so it binds to nobody."""

from collections import Counter
from collections.abc import Hashable, Mapping

from bot.parsing import refusal
from bot.services import campaigns
from bot.services.call import Call
from bot.services.files.schemas import MAX_NOTE, MAX_PASSAGES, MAX_ROLLS, MAX_TOLD, Prose, Told
from bot.services.story import sight
from bot.services.story.markdown import without_ids
from bot.services.story.scenes import MAX_TITLE
from bot.storage import story
from bot.storage.story import Passage
from bot.text import MAX_NAME, clip, one_line

MAX_BYTES = 2 << 20
_LAYOUT = 230
"""Bytes that a passage's field names and indents take in the file."""

Audiences = Mapping[int, Hashable]
"""Equal for channels that the same people can see, and None where that is the whole server."""


def entries(
    call: Call, told: list[Passage], audiences: Audiences, room: int
) -> tuple[list[Told], bool]:
    """The newest that fit and that an import takes, and whether any did not."""
    campaign, is_gm = campaigns.here(call), sight.is_gm(call)
    shared, room = _shared(told, audiences, campaign.gm_ids), min(room, MAX_BYTES)
    kept: list[Told] = []
    for passage in reversed(told):
        secret = passage.readers is not None or passage.channel_id not in shared
        if secret and not is_gm:
            continue
        entry = Told.model_construct(
            kind=passage.kind,
            at=passage.at,
            speaker=passage.speaker and clip(passage.speaker, MAX_NAME),
            text=_portable(passage.text),
            rolls=[_portable(line) for line in passage.rolls[:MAX_ROLLS]],
            note=Prose(clip(without_ids(passage.note), MAX_NOTE)),
            secret=secret,
            adult=passage.adult,
            system=None if passage.system == campaign.system else passage.system,
        )
        room -= len(entry.model_dump_json().encode()) + _LAYOUT
        if room < 0 or len(kept) == MAX_PASSAGES:
            return kept[::-1], True
        kept.append(entry)
    return kept[::-1], False


def _shared(told: list[Passage], audiences: Audiences, gm_ids: list[int]) -> set[int]:
    """The channels that the whole table reads: open ones, and the kind where most players wrote.

    An import puts every passage in one channel, so those of any other must become secrets.
    """
    wrote = {(audiences.get(each.channel_id), each.user_id) for each in told}
    players = Counter(audience for audience, user in wrote if user and user not in gm_ids)
    most = [audience for audience in players if players[audience] == max(players.values())]
    shared = [None, *most] if len(most) == 1 and players[most[0]] > 1 else [None]
    return {each.channel_id for each in told if audiences.get(each.channel_id) in shared}


def _portable(text: str) -> Prose:
    return Prose(clip(without_ids(text), MAX_TOLD))


def check(told: list[Told]) -> None:
    """Also cleans each text as if it had been typed."""
    for index, entry in enumerate(told):
        lines = map(one_line, without_ids(entry.text).splitlines())
        entry.text = Prose((" " if entry.kind == story.SCENE else "\n").join(lines).strip())
        entry.rolls = [Prose(without_ids(one_line(line))) for line in entry.rolls]
        entry.note = Prose("\n".join(map(one_line, without_ids(entry.note).splitlines())).strip())
        if entry.kind == story.SCENE and not 0 < len(entry.text) <= MAX_TITLE:
            raise refusal(("story", index, "text"), f"must have 1 to {MAX_TITLE} characters.")
        if len(entry.text) + sum(map(len, entry.rolls)) > 2 * MAX_TOLD:
            raise refusal(("story", index), f"has over {2 * MAX_TOLD:,} characters with its rolls.")


async def store(call: Call, told: list[Told]) -> None:
    passages = []
    for entry in told:
        passage = call.new_passage(entry.kind, entry.text, speaker=entry.speaker)
        passage.user_id, passage.at = None, min(entry.at, call.now)
        passage.readers = [] if entry.secret else None
        passage.adult |= entry.adult
        passage.system = entry.system or passage.system
        passage.data = {story.IMPORTED: True, "rolls": entry.rolls}
        if entry.note and entry.kind == story.POST:
            passage.data["note"] = entry.note
        passages.append(passage)
    await story.add_all(call.tx, passages)
