"""Between duels: making a character, choosing an outfit, and resting."""

import re

from bot.engine import EVERYONE, Creation, Edit, EditContext
from bot.errors import Refusal
from bot.systems.enferia import options
from bot.systems.enferia.garments import (
    CATALOGUE,
    MAX_COST,
    MAX_GARMENT_NAME,
    MAX_GARMENTS,
    MAX_SECURITY,
    Garment,
    Layer,
    Zone,
    find_called,
    pattern_of,
    spelling,
)
from bot.systems.enferia.sheet import MAX_STAT, Build, Condition, Duellist, Stat, check_garment
from bot.text import candidates, clean_name, escape, find, fold, hint, whole_number

_SECURED = re.compile(r"(.*\S)\s*\+\s*(\d+)")


class Create(Creation[Duellist]):
    body: int = 0
    magic: int = 0
    cunning: int = 0
    adult: bool = False
    outfit: str | None = None

    def make(self, context: EditContext) -> Duellist:
        if not self.adult:
            raise Refusal(
                "Every character in this game is an adult, NPCs included. "
                "If this one is, confirm it with `adult:True`."
            )
        stats = {
            stat.value: whole_number(str(getattr(self, stat)), stat.label, 0, MAX_STAT)
            for stat in Stat
        }
        sheet = Duellist(build=Build.model_validate(stats))
        if not sheet.points:
            raise Refusal(
                f"Share {options.stat_points(context.options)} points between `body`, `magic` and "
                "`cunning`. With none, there is no Energy to pay for an outfit."
            )
        if not context.npc:
            sheet.require_budget(context)
        if self.outfit is not None:
            Wear(garment=self.outfit).dress(sheet)
        return sheet


class Wear(Edit[Duellist]):
    """`garment` is a list with commas, in which `robe+1` adds Extra Security."""

    garment: str
    cost: int | None = None
    covers: str | None = None
    layer: Layer | None = None
    security: int | None = None

    def apply(self, sheet: Duellist, context: EditContext) -> str:
        _require_peace(context, "Outfits do not change")
        added = [f"{garment} ({garment.details()})" for garment in self.dress(sheet)]
        return "\n".join(["now wears", *added, _balance(sheet)])

    def dress(self, sheet: Duellist) -> list[Garment]:
        added = [self._put_on(sheet, entry) for entry in entries(self.garment)]
        sheet.require_affordable("Choose cheaper garments, or `/enferia unwear` something.")
        return added

    def _put_on(self, sheet: Duellist, entry: str) -> Garment:
        outfit = sheet.build.outfit
        secured = _SECURED.fullmatch(entry)
        name = self._name(secured[1] if secured else entry, sheet)
        changes = self._changes(secured[2] if secured else self.security)
        current = next((garment for garment in outfit if fold(garment.name) == fold(name)), None)
        spoilt = [*sheet.condition.remains, *(g.name for g in sheet.worn if g not in outfit)]
        if fold(name) in map(fold, spoilt):
            raise Refusal(f"“{escape(name)}” is lost or damaged. `/enferia rest` restores it.")
        if current is None:
            if len(outfit) >= MAX_GARMENTS:
                raise Refusal(f"An outfit holds {MAX_GARMENTS} garments. `/enferia unwear` one.")
            base = Garment.model_validate(name if pattern_of(name) else {"name": name, "cost": 0})
            outfit.append(garment := base.changed(**changes))
        elif changes:
            outfit[outfit.index(current)] = garment = current.changed(**changes)
        else:
            raise Refusal(
                f"“{current}” is already in the outfit. Leave it out, or change its `cost`, "
                "`covers`, `layer` or `security`."
            )
        check_garment(garment)
        return garment

    def _name(self, typed: str, sheet: Duellist) -> str:
        """With a `cost`, only a whole name matches: a custom cap must not become a cape."""
        known = list(dict.fromkeys([*(garment.name for garment in sheet.build.outfit), *CATALOGUE]))
        exact = [name for name in known if spelling(name) == spelling(typed)]
        if exact:
            return exact[0]
        if self.cost is None and candidates(typed, known):
            return find(typed, known, "garment")
        name = clean_name(typed, "garment's name", MAX_GARMENT_NAME)
        if self.cost is not None or pattern_of(name):
            return name
        raise Refusal(
            f"“{escape(name)}” is not in the catalogue.{hint(typed, known)} For a garment of your "
            "own, give `/enferia wear` its `cost`, and what it `covers`."
        )

    def _changes(self, security: str | int | None) -> dict[str, object]:
        changes: dict[str, object] = {}
        if self.cost is not None:
            changes["cost"] = whole_number(str(self.cost), "`cost`", 0, MAX_COST)
        if self.covers is not None:
            changes["covers"] = read_zones(self.covers)
        if self.layer is not None:
            changes["layer"] = self.layer
        if security is not None:
            changes["security"] = whole_number(str(security), "`security`", 0, MAX_SECURITY)
        return changes


class Unwear(Edit[Duellist]):
    garment: str

    def apply(self, sheet: Duellist, context: EditContext) -> str:
        _require_peace(context, "Outfits do not change")
        outfit = sheet.build.outfit
        if not outfit:
            raise Refusal("The outfit is empty. `/enferia wear` adds to it.")
        names = entries(self.garment)
        if [fold(name) for name in names] != [EVERYONE]:
            named = [find_called(name, outfit, "garment in the outfit") for name in names]
            outfit = [garment for garment in outfit if garment in named]
        sheet.build.outfit = [garment for garment in sheet.build.outfit if garment not in outfit]
        sheet.fit_condition()
        return f"drops {', '.join(map(str, outfit))} from the outfit.\n{_balance(sheet)}"


class Rest(Edit[Duellist]):
    def apply(self, sheet: Duellist, context: EditContext) -> str:
        _require_peace(context, "Nobody rests or repairs")
        mended = ", ".join(map(escape, sheet.condition.remains))
        sheet.condition = Condition()
        return f"rested. {sheet.energy_pool}." + (f" Restored: {mended}." if mended else "")


def entries(text: str) -> list[str]:
    found = [entry.strip() for entry in text.split(",") if entry.strip()]
    if not 1 <= len(found) <= MAX_GARMENTS:
        raise Refusal(f"Name from 1 to {MAX_GARMENTS} garments, with commas between.")
    return found


def read_zones(text: str) -> list[Zone]:
    words = [word for word in re.split(r"[\s,+/&]+", text.lower()) if word not in ("", "and")]
    if words in (["none"], ["nothing"]):
        return []
    return list({find(word, Zone, "zone") for word in words})


def _balance(sheet: Duellist) -> str:
    return f"{sheet.energy_pool}, with {sheet.outfit_price} spent on the outfit."


def _require_peace(context: EditContext, what: str) -> None:
    if context.fighting:
        raise Refusal(f"{what} during a duel. Wait for its end, or `/encounter leave` first.")
