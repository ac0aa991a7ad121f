"""Whoever holds goods: a character, or the campaign's stash."""

from dataclasses import dataclass

from bot.engine import goods
from bot.engine.goods import Goods
from bot.services import campaigns
from bot.services.call import Call
from bot.services.party import members
from bot.storage import goods as stored
from bot.storage.characters import Character
from bot.text import bold


@dataclass
class Holding:
    goods: Goods
    character: Character | None = None
    """None is the stash."""

    @property
    def id(self) -> int | None:
        return self.character.id if self.character else None

    @property
    def subject(self) -> str:
        """To start a sentence."""
        return bold(self.character.name) if self.character else "The stash"

    def __str__(self) -> str:
        return self.subject if self.character else "the stash"

    async def change(self, call: Call, name: str, amount: int) -> None:
        self.goods = goods.changed(self.goods, name, amount, self.subject)
        await stored.save(call.tx, self.character or campaigns.here(call), self.goods)


def of(character: Character) -> Holding:
    return Holding(character.goods, character)


async def stash(call: Call) -> Holding:
    return Holding(await stored.in_stash(call.tx, campaigns.here(call)))


async def named(call: Call, name: str) -> Holding:
    return await stash(call) if members.is_stash(name) else of(await members.named(call, name))


async def known_names(call: Call) -> list[str]:
    """Of all that the party and its stash hold."""
    shared = (await stash(call)).goods if call.campaign else {}
    return [*shared, *(name for each in await members.party(call) for name in each.goods)]
