"""`/award` and `/give`."""

from bot.engine import EVERYONE, Suggestion, goods
from bot.errors import Refusal
from bot.services import campaigns
from bot.services.call import Call
from bot.services.encounter import roster
from bot.services.party import holdings, members
from bot.services.party.holdings import Holding
from bot.services.reply import Button, Reply
from bot.services.views import verbs
from bot.storage import goods as stored
from bot.storage import story
from bot.text import candidates, escape, find, fold, hint, listing, whole_number

NOBODY = "nobody"
_GONE = {NOBODY: "parts with", "spend": "spends", "drop": "drops"}


async def award(call: Call, what: str, amount: int, who: str | None = None) -> Reply:
    campaign = campaigns.run_here(call)
    if not whole_number(str(amount), "`amount`", -goods.MAX_COUNT, goods.MAX_COUNT):
        raise Refusal("`amount` cannot be 0. A negative amount takes away.")
    names = await members.split(call, who or EVERYONE)
    cast = await members.several(call, [name for name in names if not members.is_stash(name)])
    holders = [holdings.of(character) for character in cast]
    if any(map(members.is_stash, names)):
        holders.append(await holdings.stash(call))
    name = await _thing(call, what, holders if amount < 0 else [])
    lot, whom = goods.lot(name, abs(amount)), listing(map(str, holders))
    whom = f"each of {whom}" if len(holders) > 1 else whom
    text = f"awards {lot} to {whom}" if amount > 0 else f"takes {lot} from {whom}"
    reply = await _deal(call, f"🎁 The GM {text}.", name, [(each, amount) for each in holders])
    reply.text = campaigns.announce(call, campaign, reply.text).text
    return reply


async def give(call: Call, what: str, to: str, amount: int = 1, source: str | None = None) -> Reply:
    whole_number(str(amount), "`amount`", 1, goods.MAX_COUNT)
    is_name = any(fold(each.name) == fold(to) for each in await members.party(call))
    taker = None if fold(to) in _GONE and not is_name else await holdings.named(call, to)
    giver = await _giver(call, source, taker)
    name = await _thing(call, what, [giver])
    lot = goods.lot(name, amount)
    if taker is None:
        text = f"{giver.subject} {_GONE[fold(to)]} {lot}."
    elif taker.id == giver.id:
        raise Refusal(f"{giver.subject} is both giver and receiver. Change `to` or `from`.")
    elif giver.character is None:
        text = f"{taker} takes {lot} from the stash."
    else:
        text = f"{giver} gives {lot} to {taker}."
    changes = [(giver, -amount)] + ([(taker, amount)] if taker else [])
    return await _deal(call, f"🎒 {text}", name, changes)


async def _giver(call: Call, source: str | None, taker: Holding | None) -> Holding:
    """Giving to the character in use is taking from the stash, as is a GM's giving with none."""
    if source is not None and not members.is_stash(source):
        return holdings.of(await roster.choose(call, source))
    has_own = await roster.usual(call, await roster.mine(call), npcs=False) is not None
    if source is None and (has_own or not call.runs_campaign):
        own = holdings.of(await members.own(call))
        if taker is None or taker.id != own.id or call.campaign is None:
            return own
    stash, party = await holdings.stash(call), await members.party(call)
    if not call.runs_campaign:
        outsider = taker and taker.character and taker.character not in party
        if outsider or all(each.owner_id != call.user_id for each in party):
            raise Refusal("The stash is the party's. `/sheet use` brings a character into it.")
    return stash


async def _thing(call: Call, typed: str, givers: list[Holding]) -> str:
    """Its first letters will do for what is taken, unless they are another thing's whole name."""
    name = goods.read_name(typed)
    held = {fold(each): each for giver in givers for each in giver.goods}
    known = [*held.values(), *await holdings.known_names(call)]
    if not givers or fold(name) in map(fold, known):
        return goods.spelling(known, name)
    if candidates(name, held.values()):
        return find(name, held.values(), "thing")
    if near := hint(name, held.values()):
        who = f"{givers[0].subject} has no" if len(givers) == 1 else "None of them has any"
        raise Refusal(f"{who} {escape(name)}.{near}")
    return name


async def _deal(call: Call, text: str, name: str, changes: list[tuple[Holding, int]]) -> Reply:
    for holder, amount in changes:
        await holder.change(call, name, amount)
    holders = [holder for holder, _ in changes]
    cast = [each.character for each in holders if each.character]
    secret = all(each.character and each.character.npc for each in holders)
    passage = members.passage_about(call, story.GOODS, text, cast, secret)
    await story.save(call.tx, passage)
    made = [stored.Change(holder.id, name, amount) for holder, amount in changes]
    await stored.record(call.tx, call.guild_id, passage.id, made)
    shown = [h for h in holders if secret or not h.character or members.is_open(call, h.character)]
    if totals := " · ".join(f"{each} ×{goods.count_of(each.goods, name)}" for each in shown):
        text += f"\n-# Now held: {totals}"
    return Reply(text, secret, buttons=[Button("Undo", verbs.UNDO_GOODS, str(passage.id))])


async def suggest_awards(call: Call) -> list[Suggestion]:
    campaigns.run_here(call)
    names = {fold(name): name for name in ["gold", "XP", *await holdings.known_names(call)]}
    return [Suggestion(name) for name in names.values()]


async def suggest_things(call: Call, source: str | None) -> list[Suggestion]:
    """The stash's too, since giving to oneself takes from it."""
    holders = [await holdings.stash(call)] if call.campaign else []
    if source is not None and not members.is_stash(source):
        holders.insert(0, holdings.of(await roster.choose(call, source)))
    elif source is None and await roster.usual(call, await roster.mine(call), npcs=False):
        holders.insert(0, holdings.of(await members.own(call)))
    return [
        Suggestion(name, f"{count} held" if each.character else f"{count} in the stash")
        for each in holders
        for name, count in each.goods.items()
    ]


async def suggest_givers(call: Call) -> list[Suggestion]:
    shared = [Suggestion(members.STASH, "shared by the party")] if call.campaign else []
    return shared + await members.suggest_own(call)
