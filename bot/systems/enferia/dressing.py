"""Between duels: making a character, choosing an outfit, and resting."""

import re
from contextlib import suppress
from typing import Annotated, Any

from bot.engine import EVERYONE, Creation, Edit, EditContext, Param, Suggestion
from bot.errors import Refusal
from bot.systems.enferia import garments, options
from bot.systems.enferia.garments import CATALOGUE, MAX_GARMENTS, Garment, Layer, Zone, fold_name
from bot.systems.enferia.sheet import MAX_STAT, Build, Condition, EnferiaSheet, check_garments
from bot.systems.enferia.state import EnferiaScene, EnferiaSeat
from bot.text import candidates, clean_name, escape, find, fold, hint, whole_number

_SECURED = re.compile(r"(.*\S)\s*\+\s*(\d+)")
_OUTFIT = "Garments, with commas between; robe+1 adds Extra Security"
_CATALOGUE = [Suggestion(name, f"cost {preset.cost}") for name, preset in CATALOGUE.items()]
_CATALOGUE.sort(key=lambda each: not CATALOGUE[each.value].cost)  # A menu cuts off the last few.
_ZONES = Param("Its zones, with commas between", "Zones", suggest=list(Zone), commas=True)
_LAYER = Param(
    "Higher layers block lower ones; a loose garment blocks nothing",
    choices={layer.name: layer.value for layer in Layer},
)
_COST = "Only for a garment of your own, or to change one"
_PUT_ON = "What to put on. Commas list several, and robe+1 adds Extra Security"
_TAKE_OFF = "What to take off. Commas list several, or say all"
_SECURITY = "Layers of Extra Security, each at half the garment's cost"


def _up_to(most: int, help: str) -> Param:
    return Param(help, range=(0, most), in_picker=True)


def _to_wear(scene: EnferiaScene, actor: EnferiaSeat, typed: str | None) -> list[Suggestion]:
    """What can follow the list typed so far, with the Energy that it would leave."""
    sheet = actor.sheet.model_copy(deep=True)
    with suppress(Refusal):
        Wear(garment=(typed or "").rpartition(",")[0]).dress(sheet)
    taken = {fold(garment.name) for garment in sheet.build.outfit}
    prices = {
        Suggestion(name, _placed(note, CATALOGUE[name])): CATALOGUE[name].cost
        for name, note in _CATALOGUE
        if fold(name) not in taken
    }
    whole = [g for g in actor.sheet.at_stake if g in sheet.build.outfit]
    for garment in (g for g in whole if g.security < garments.MAX_SECURITY):
        secured = garment.changed(security=garment.security + 1)
        entry = Suggestion(f"{garment.name}+{secured.security}", "Extra Security takes one hit")
        prices[entry] = secured.price - garment.price
    # A menu cuts off the last few, so accessories, which have no effect, go there.
    return [
        Suggestion(name, f"{note}, leaves {sheet.max_energy - price} Energy")
        for (name, note), price in sorted(prices.items(), key=lambda each: not each[1])
        if price <= sheet.max_energy
    ]


def _placed(note: str, preset: garments.Preset) -> str:
    return f"{note}, {' and '.join(preset.covers)}" if preset.cost and preset.covers else note


def _to_drop(scene: EnferiaScene, actor: EnferiaSeat) -> list[Suggestion]:
    outfit = actor.sheet.build.outfit
    each = [Suggestion(garment.name, f"frees {garment.price} Energy") for garment in outfit]
    return [*each, Suggestion(EVERYONE, "the whole outfit")] if outfit else []


class Create(Creation[EnferiaSheet]):
    body: Annotated[int, _up_to(MAX_STAT, "Strength and speed")] = 0
    magic: Annotated[int, _up_to(MAX_STAT, "Spells")] = 0
    cunning: Annotated[int, _up_to(MAX_STAT, "Tricks and traps")] = 0
    adult: Annotated[bool, Param("Needed: confirm that this character is an adult")] = False
    outfit: Annotated[str | None, Param(_OUTFIT, suggest=_CATALOGUE, commas=True)] = None

    def make(self, context: EditContext) -> EnferiaSheet:
        if not self.adult:
            raise Refusal(
                "Every character in this game is an adult, NPCs included. "
                "If this one is, confirm it with `adult:True`."
            )
        sheet = EnferiaSheet(build=Build(body=self.body, magic=self.magic, cunning=self.cunning))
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


class Wear(Edit[EnferiaSheet]):
    garment: Annotated[str, Param(_PUT_ON, suggest=_to_wear, using=("garment",), commas=True)]
    cost: Annotated[int | None, _up_to(garments.MAX_COST, _COST)] = None
    covers: Annotated[str | None, _ZONES] = None
    layer: Annotated[Layer | None, _LAYER] = None
    security: Annotated[int | None, _up_to(garments.MAX_SECURITY, _SECURITY)] = None

    def apply(self, sheet: EnferiaSheet, context: EditContext) -> str:
        _refuse_in_duel(context, "Outfits do not change")
        added = [f"{garment} ({garment.details()})" for garment in self.dress(sheet)]
        return "\n".join(["now wears", *added, _energy_line(sheet)])

    def dress(self, sheet: EnferiaSheet) -> list[Garment]:
        added = [self._put_on(sheet, entry) for entry in _entries(self.garment)]
        sheet.require_affordable("Choose cheaper garments, or `/enferia unwear` something.")
        return added

    def _put_on(self, sheet: EnferiaSheet, entry: str) -> Garment:
        outfit = sheet.build.outfit
        secured = _SECURED.fullmatch(entry)
        name = self._name(secured[1] if secured else entry, sheet)
        changes = self._changes(secured[2] if secured else None)
        current = next((garment for garment in outfit if fold(garment.name) == fold(name)), None)
        not_whole = [*sheet.condition.remains, *(g.name for g in sheet.worn if g not in outfit)]
        if fold(name) in map(fold, not_whole):
            raise Refusal(f"“{escape(name)}” is lost or damaged. `/enferia rest` restores it.")
        if current is None:
            if len(outfit) >= MAX_GARMENTS:
                raise Refusal(f"An outfit holds {MAX_GARMENTS} garments. `/enferia unwear` one.")
            preset = garments.find_preset(name) or garments.Preset(cost=0)
            outfit.append(garment := Garment(name=name, **(preset._asdict() | changes)))
        elif changes:
            outfit[outfit.index(current)] = garment = current.changed(**changes)
        else:
            raise Refusal(
                f"“{current}” is already in the outfit. Leave it out, or change its `cost`, "
                "`covers`, `layer` or `security`."
            )
        check_garments([garment], "outfit")
        return garment

    def _name(self, typed: str, sheet: EnferiaSheet) -> str:
        """With a `cost`, only a whole name matches: a custom cap must not become a cape."""
        known = list(dict.fromkeys([*(garment.name for garment in sheet.build.outfit), *CATALOGUE]))
        if exact := [name for name in known if fold_name(name) == fold_name(typed)]:
            return exact[0]
        if self.cost is None and candidates(typed, known):
            return find(typed, known, "garment")
        name = clean_name(typed, "garment's name", garments.MAX_GARMENT_NAME)
        if self.cost is not None or garments.find_preset(name):
            return name
        raise Refusal(
            f"“{escape(name)}” is not in the catalogue.{hint(typed, known)} For a garment of your "
            "own, give `/enferia wear` its `cost`, and what it `covers`."
        )

    def _changes(self, security: str | None) -> dict[str, Any]:
        changes = self.model_dump(exclude={"garment"}, exclude_none=True)
        if self.covers is not None:
            changes["covers"] = _read_zones(self.covers)
        if security is not None:
            changes["security"] = whole_number(security, "`security`", 0, garments.MAX_SECURITY)
        return changes


class Unwear(Edit[EnferiaSheet]):
    garment: Annotated[str, Param(_TAKE_OFF, suggest=_to_drop, commas=True)]

    def apply(self, sheet: EnferiaSheet, context: EditContext) -> str:
        _refuse_in_duel(context, "Outfits do not change")
        outfit = sheet.build.outfit
        if not outfit:
            raise Refusal("The outfit is empty. `/enferia wear` adds to it.")
        names = _entries(self.garment)
        if [fold(name) for name in names] != [EVERYONE]:
            named = [garments.find_named(name, outfit, "garment in the outfit") for name in names]
            outfit = [garment for garment in outfit if garment in named]
        sheet.build.outfit = [garment for garment in sheet.build.outfit if garment not in outfit]
        sheet.fit_condition()
        return f"drops {', '.join(map(str, outfit))} from the outfit.\n{_energy_line(sheet)}"


class Rest(Edit[EnferiaSheet]):
    def apply(self, sheet: EnferiaSheet, context: EditContext) -> str:
        _refuse_in_duel(context, "Nobody rests or repairs")
        mended = ", ".join(map(escape, sheet.condition.remains))
        sheet.condition = Condition()
        return f"rested. {sheet.energy_pool}." + (f" Restored: {mended}." if mended else "")


def _entries(text: str) -> list[str]:
    found = [entry.strip() for entry in text.split(",") if entry.strip()]
    if not 1 <= len(found) <= MAX_GARMENTS:
        raise Refusal(f"Name from 1 to {MAX_GARMENTS} garments, with commas between.")
    return found


def _read_zones(text: str) -> list[Zone]:
    words = [word for word in re.split(r"[\s,+/&]+", text.lower()) if word not in ("", "and")]
    if words in (["none"], ["nothing"]):
        return []
    return list({find(word, Zone, "zone") for word in words})


def _energy_line(sheet: EnferiaSheet) -> str:
    return f"{sheet.energy_pool}, with {sheet.outfit_price} spent on the outfit."


def _refuse_in_duel(context: EditContext, what: str) -> None:
    if context.fighting:
        raise Refusal(f"{what} during a duel. Wait for its end, or `/encounter leave` first.")
