"""Initiative, expiry and the status line."""

import re
from typing import Any

from bot.dice.names import Names
from bot.dice.parser import parse
from bot.engine import Ask, Choice, Moment, Pass, RoundSystem, Standing
from bot.errors import Refusal
from bot.systems.freeform import rolling, until
from bot.systems.freeform.affecting import end_effect
from bot.systems.freeform.changing import Change, name_on
from bot.systems.freeform.commands import ARCHETYPES, COMMANDS
from bot.systems.freeform.effect import Effect, Until
from bot.systems.freeform.hitting import Hit, can_be_hit, damage_of
from bot.systems.freeform.moves import ChangeAndPass
from bot.systems.freeform.sheet import FreeformSheet, Rest, SeatedSheet
from bot.systems.freeform.state import (
    FreeformFight,
    FreeformScene,
    FreeformSeat,
    FreeformState,
    seat_names,
)
from bot.systems.freeform.values import INIT
from bot.text import candidates, fold

MOST_NUMBERS_IN_STATUS = 4
HITS_BEFORE_PASS = 3

HELP = """\
Tracks any game: you apply its rules, and I keep the numbers and the turn order.
`/freeform create name:Kira values:hp=12/12 ac=15 init=2 damage=4` makes a sheet. `12/12` is a \
pool, and `/roll 1d20+init` uses a value. `hp=2d6+3` is rolled for each copy of an NPC; a player \
gets the average.
**Hit** takes your `damage` from an opponent's `hp` and ends your turn (House). Roll to hit by \
your table's own rules first; a miss is a **Pass**.
**More…** changes any value (`-2d6+3` takes 2d6+3, `+` adds, `=` sets) and puts on effects. \
Neither ends a turn. You may change yourself at any time, and others on your turn.
An effect of 3 rounds ends with the third, counting this one; turns are its bearer's own. \
`until:start` ends it as your next turn starts, and `until:end Ogre` as Ogre's ends. \
`changes:ac+5` holds while it lasts.
With `approvals` on, `+`, `=`, removing an effect, and one that adds or is on your own side wait \
for the GM.
Initiative is 1d20 + `init`, dice such as `init=2d6+dex`, or the number you give on joining. \
Someone whose `hp` is 0 is shown as down but \
keeps their turns, for games with last chances; an NPC at 0 is skipped.
A queued move is `hit Ogre`, or a change and a pass, as in `Ogre hp -1d8`."""

_CHANGE = re.compile(r"(?P<words>.+? .+?) (?P<amount>[-−–—+=].+)")


class Freeform(RoundSystem[FreeformSheet, FreeformState]):
    name = "freeform"
    title = "Freeform"
    summary = "Track any other game"
    create_command = "/freeform create"
    help = HELP
    commands = COMMANDS
    has_attacks = False
    check_dice = "1d20"
    archetypes = ARCHETYPES
    harm_events = ("changed",)
    working_events = ("rolled", "acted")
    sheet_type = FreeformSheet
    state_type = FreeformState

    def roll_initiative(self, scene: FreeformScene, seat: FreeformSeat) -> int:
        return rolling.roll_initiative(scene, seat)

    def admit(self, scene: FreeformScene, seat: FreeformSeat) -> None:
        for effect in seat.sheet.condition.effects:
            # A file made during another fight holds that fight's seats and rounds.
            effect.until = effect.until and Until(at=effect.until.at)
        rolling.roll_pools(scene, seat)

    def begin(self, scene: FreeformScene) -> None:
        for seat in scene.fight.seats:
            rolling.roll_pools(scene, seat)  # Dice that the GM has set in the lobby.
        super().begin(scene)

    def overridden(self, scene: FreeformScene, seat: FreeformSeat) -> None:
        rolling.roll_pools(scene, seat)

    def rest(self, days: int) -> Rest:
        return Rest()

    def is_dead(self, fight: FreeformFight, seat: FreeformSeat) -> bool:
        return False

    def is_out(self, fight: FreeformFight, seat: FreeformSeat) -> bool:
        return seat.npc and seat.sheet.down

    def is_beaten(self, fight: FreeformFight, seat: FreeformSeat) -> bool:
        return seat.sheet.down

    def effects(self, fight: FreeformFight, seat: FreeformSeat) -> list[Effect]:
        held, fresh = seat.sheet.condition.effects, fight.state.fresh
        return [each for each in held if not (each.turns and (seat.id, each.name) in fresh)]

    def expire(
        self, scene: FreeformScene, seat: FreeformSeat, effects: list[Effect], at: Moment
    ) -> None:
        for effect in effects:
            end_effect(scene, seat, effect)

    def round_ended(self, scene: FreeformScene) -> None:
        super().round_ended(scene)
        for seat in scene.fight.seats:
            for effect in until.overdue(seat, scene.state.rounds.number):
                end_effect(scene, seat, effect)

    def turn_ended(self, scene: FreeformScene, seat: FreeformSeat) -> None:
        super().turn_ended(scene, seat)
        self._forget_fresh(scene, seat)

    def leaving(self, scene: FreeformScene, seat: FreeformSeat) -> None:
        super().leaving(scene, seat)
        self._forget_fresh(scene, seat)

    def set_aside(self, fight: FreeformFight, seat: FreeformSeat) -> dict[str, Any]:
        fresh = [name for bearer, name in fight.state.fresh if bearer == seat.id]
        return super().set_aside(fight, seat) | {"fresh": fresh}

    def returned(self, scene: FreeformScene, seat: FreeformSeat, kept: dict[str, Any]) -> None:
        super().returned(scene, seat, kept)
        if kept["place"]["round"] == scene.state.rounds.number:
            scene.state.fresh += [(seat.id, name) for name in kept["fresh"]]
        for effect in until.missed(scene.fight, seat):
            end_effect(scene, seat, effect)

    def release(self, sheet: FreeformSheet) -> None:
        sheet.set_effects([each for each in sheet.condition.effects if each.duration() is None])

    def live_sheet(self, fight: FreeformFight, seat: FreeformSeat) -> FreeformSheet:
        sheet = seat.sheet
        if not any(effect.until for effect in sheet.condition.effects):
            return sheet
        return SeatedSheet(build=sheet.build, condition=sheet.condition, names=seat_names(fight))

    def standing(self, fight: FreeformFight, seat: FreeformSeat) -> Standing:
        sheet, notes = seat.sheet, ["down"] if seat.sheet.down else []
        notes += [e.words(seat_names(fight), veiled=seat.hidden) for e in sheet.condition.effects]
        total = fight.state.rounds.initiative.get(seat.id)
        names = [name for name in sheet.build.numbers if total is None or fold(name) not in INIT]
        shown = sorted(names, key=lambda name: not sheet.bonus(name))[:MOST_NUMBERS_IN_STATUS]
        values = [sheet.show(name) for name in names if name in shown]
        values += [] if total is None else [f"Initiative {total}"]
        return Standing(sheet.pools(), values, notes)

    def turn_ask(self, fight: FreeformFight, seat: FreeformSeat) -> Ask:
        ask = super().turn_ask(fight, seat)
        if len(ask.choices) > 1:
            ask.text += ". Roll to hit by your table's rules; a miss is a Pass"
        return ask

    def moves(self, fight: FreeformFight, seat: FreeformSeat) -> list[Choice]:
        """Pass is every miss, so it stays in the row of buttons."""
        *hits, passing = self.moves_against(fight, seat, self.opponents(fight, seat))
        return [*hits[:HITS_BEFORE_PASS], passing, *hits[HITS_BEFORE_PASS:]]

    def moves_against(
        self, fight: FreeformFight, seat: FreeformSeat, opponents: list[FreeformSeat]
    ) -> list[Choice]:
        targets = [] if seat.sheet.damage is None else filter(can_be_hit, opponents)
        hits = [Hit(target=target.id).offer(f"Hit {target.name}") for target in targets]
        return [*hits, Pass().offer("Pass")]

    def read_move(
        self, fight: FreeformFight, seat: FreeformSeat, text: str
    ) -> ChangeAndPass | Hit | Pass:
        verb, _, whom = text.partition(" ")
        if fold(verb) == Hit.kind and candidates(whom, fight.seats, lambda each: each.name):
            damage_of(seat)
            return Hit(target=fight.find(whom).id)
        if typed := _CHANGE.fullmatch(text):
            return _read_change(fight, seat, typed["words"].split(), typed["amount"])
        if candidates(text, ["pass"]):
            return Pass()
        raise Refusal(
            "A move is `pass`, `hit Ogre`, or a change followed by a pass, as in `Ogre hp -1d8`. "
            "Describe the rest in `say`."
        )

    def _forget_fresh(self, scene: FreeformScene, seat: FreeformSeat) -> None:
        scene.state.fresh = [each for each in scene.state.fresh if each[0] != seat.id]


def _read_change(
    fight: FreeformFight, seat: FreeformSeat, words: list[str], amount: str
) -> ChangeAndPass:
    """The longest run of words that names a seat is the target, and the rest is the value.

    A slip is refused now, while its author is here, and not hours later when the turn comes.
    """
    names = [each.name for each in fight.seats]
    cuts = range(len(words) - 1, 0, -1)
    cut = next((cut for cut in cuts if candidates(" ".join(words[:cut]), names)), cuts[0])
    target = fight.find(" ".join(words[:cut]))
    change = Change(value=" ".join(words[cut:]), amount=amount)
    name_on(target, change.value, by_gm=seat.npc)
    parse(change.read_amount()[1], Names(seat.sheet.values()))
    return ChangeAndPass(what=change, target=target.id)
