"""`/clock`: a campaign's progress clocks. All that is said of a secret one is private."""

from bot.engine import Suggestion
from bot.errors import Refusal
from bot.services import campaigns
from bot.services.call import Call
from bot.services.reply import MAX_PICKS, Button, Card, Pick, Reply, Select, panel
from bot.services.views import verbs
from bot.storage import progress_clocks, story
from bot.storage.progress_clocks import Clock
from bot.text import bold, clean_name, find, fold, whole_number

MAX_CLOCKS = 50
MIN_SEGMENTS, MAX_SEGMENTS = 2, 24
TICKS_KEPT = 20


def face(clock: Clock) -> str:
    left = clock.segments - clock.filled
    return f"{'●' * clock.filled}{'○' * left} {clock.filled}/{clock.segments}"


def _line(clock: Clock) -> str:
    return f"{'🔒' if clock.secret else '🕒'} {bold(clock.name)} {face(clock)}"


def _if_full(clock: Clock) -> str:
    return " It is **full**." if clock.filled == clock.segments else ""


async def visible(call: Call) -> list[Clock]:
    campaign = campaigns.here(call)
    found = await progress_clocks.of(call.tx, campaign)
    return [each for each in found if not each.secret or call.user_id in campaign.gm_ids]


async def _kept(call: Call) -> list[Clock]:
    """The refusal comes before any name is looked at, so it tells nothing of them."""
    return await progress_clocks.of(call.tx, campaigns.require_own_gm(call))


async def _named(call: Call, name: str) -> Clock:
    if not (found := await _kept(call)):
        raise Refusal("This campaign has no clocks. `/clock set` makes one.")
    return find(name, found, "clock", lambda each: each.name)


async def _record(call: Call, clock: Clock, text: str) -> int:
    passage = call.new_passage(story.CLOCK, text, readers=[] if clock.secret else None)
    await story.save(call.tx, passage)
    return passage.id


def _told(clock: Clock, text: str) -> Reply:
    return Reply(text, private=clock.secret, buttons=_buttons(clock), panel=clock.secret)


def _buttons(clock: Clock) -> list[Button]:
    buttons = []
    if clock.filled < clock.segments:
        buttons.append(Button("Tick", verbs.CLOCK, f"tick:{clock.id}:1"))
    if clock.ticks:
        buttons.append(Button("Undo tick", verbs.CLOCK, f"undo:{clock.id}:{clock.ticks[-1][0]}"))
    return buttons


async def set_clock(call: Call, name: str, segments: int, secret: bool | None = None) -> Reply:
    """Without `secret`, a new clock is open and any other stays as it is."""
    kept, name = await _kept(call), clean_name(name)
    whole_number(str(segments), "`segments`", MIN_SEGMENTS, MAX_SEGMENTS)
    if clock := next((each for each in kept if fold(each.name) == fold(name)), None):
        return await _change(call, clock, segments, clock.secret if secret is None else secret)
    if len(kept) >= MAX_CLOCKS:
        raise Refusal(f"A campaign has at most {MAX_CLOCKS} clocks. `/clock remove` one first.")
    clock = Clock(call.guild_id, campaigns.here(call).id, name, segments, secret=bool(secret))
    await progress_clocks.save(call.tx, clock)
    text = f"{_line(clock)} begins."
    await _record(call, clock, text)
    return _told(clock, text)


async def _change(call: Call, clock: Clock, segments: int, secret: bool) -> Reply:
    if (segments, secret) == (clock.segments, clock.secret):
        raise Refusal(f"{_line(clock)} is set so already. `/clock tick` moves it.")
    what = "is resized" if secret == clock.secret else "is secret" if secret else "is revealed"
    clock.segments, clock.filled, clock.secret = segments, min(clock.filled, segments), secret
    clock.ticks = []  # They were of another size, or told to other readers.
    await progress_clocks.save(call.tx, clock)
    text = f"{_line(clock)} {what}.{_if_full(clock)}"
    await _record(call, clock, text)
    return _told(clock, text)


async def reveal(call: Call, name: str) -> Reply:
    return await _reveal(call, await _named(call, name))


async def _reveal(call: Call, clock: Clock) -> Reply:
    if not clock.secret:
        raise Refusal(f"{bold(clock.name)} is open already.")
    return await _change(call, clock, clock.segments, secret=False)


async def tick(call: Call, name: str, amount: int = 1) -> Reply:
    return await _tick(call, await _named(call, name), amount)


async def _tick(call: Call, clock: Clock, amount: int) -> Reply:
    if amount == 0:
        raise Refusal("An `amount` of 0 changes nothing. 1 fills a segment, and -1 clears one.")
    before, clock.filled = clock.filled, max(0, min(clock.segments, clock.filled + amount))
    if clock.filled == before:
        raise Refusal(f"{_line(clock)} is {'full' if before else 'empty'} already.")
    text = f"{_line(clock)} ({clock.filled - before:+}).{_if_full(clock)}"
    clock.ticks = [*clock.ticks, [await _record(call, clock, text), before]][-TICKS_KEPT:]
    await progress_clocks.save(call.tx, clock)
    return _told(clock, text)


async def undo(call: Call, name: str | None = None) -> Reply:
    """With no name, the campaign's last tick."""
    among = [await _named(call, name)] if name else await _kept(call)
    if not (ticked := [each for each in among if each.ticks]):
        raise Refusal("There is no tick to take back. A negative `/clock tick` clears segments.")
    return await _undo(call, max(ticked, key=lambda each: each.ticks[-1]))


async def _undo(call: Call, clock: Clock) -> Reply:
    passage_id, clock.filled = clock.ticks.pop()
    await progress_clocks.save(call.tx, clock)
    if passage := await story.by_id(call.tx, call.guild_id, passage_id):
        passage.undone = True
        await story.save(call.tx, passage)
    return _told(clock, f"{_line(clock)}: a tick is taken back.")


async def remove(call: Call, name: str) -> Reply:
    return await _remove(call, await _named(call, name))


async def _remove(call: Call, clock: Clock) -> Reply:
    await progress_clocks.remove(call.tx, clock)
    text = f"{_line(clock)} is removed."
    await _record(call, clock, text)
    return Reply(text, private=clock.secret, panel=clock.secret)


async def list_clocks(call: Call) -> Reply:
    found = await visible(call)
    lines = [_line(each) + " · full" * (each.filled == each.segments) for each in found]
    card = Card("Clocks", lines or ["None to show."])
    menu = Button("Menu", verbs.MENU, verbs.MENU_HERE)
    if call.user_id not in campaigns.here(call).gm_ids:
        return panel(card=card, buttons=[menu])
    picks = [Pick(each.name, str(each.id), face(each)) for each in found]
    rows = [
        Select("Change one", verbs.CLOCK, f"show:{start}", picks[start : start + MAX_PICKS])
        for start in range(0, len(picks), MAX_PICKS)
    ]
    return panel("", card, rows, [Button("Set a clock", verbs.OPEN, ":clock-set"), menu])


async def press(call: Call, argument: str) -> Reply:
    """`show:MENU:CLOCK`, or `WHAT:CLOCK:NUMBER` where the number is an amount or a passage."""
    what, first, second = argument.split(":")
    clock_id, number = (int(second), 0) if what == "show" else (int(first), int(second))
    clock = next((each for each in await _kept(call) if each.id == clock_id), None)
    if clock is None:
        raise Refusal("That clock is gone.")
    if what == "tick":
        return await _tick(call, clock, number)
    if what == "undo":
        if not clock.ticks or clock.ticks[-1][0] != number:
            raise Refusal(f"{_line(clock)} has changed since. `/clock undo` takes its last tick.")
        return await _undo(call, clock)
    if what != "show":
        return await (_reveal if what == "reveal" else _remove)(call, clock)
    buttons = _buttons(clock)
    buttons += [Button("Clear one", verbs.CLOCK, f"tick:{clock.id}:-1")] if clock.filled else []
    buttons += [Button("Reveal", verbs.CLOCK, f"reveal:{clock.id}:0")] if clock.secret else []
    buttons.append(Button("Remove", verbs.CLOCK, f"remove:{clock.id}:0", danger=True))
    return panel(_line(clock), buttons=[*buttons, Button("Clocks", verbs.OPEN, ":clocks")])


async def suggest(call: Call) -> list[Suggestion]:
    found = await visible(call)
    return [Suggestion(each.name, face(each) + ", secret" * each.secret) for each in found]
