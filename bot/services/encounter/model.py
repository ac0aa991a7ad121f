"""An encounter as the services hold it: the fight, its people, and what the caller may do."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import ClassVar

from pydantic_core import from_json

from bot.engine import AnyFight, AnyScene, AnySeat, AnySystem, Phase, Scene, StandingOrder, Viewer
from bot.engine.closing import CloseIn
from bot.engine.goods import Goods
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter.clocks import AUTOPILOT, MISSES_ALLOWED, Clocks
from bot.services.reply import STAND_IN, any_gm, mention
from bot.storage import campaigns, encounters, goods
from bot.storage.campaigns import Campaign, TableState
from bot.storage.encounters import EncounterRow, SeatRow
from bot.systems.rulefile import RuledGame

MOST_KEPT_PARSED = 128
LARGEST_KEPT_PARSED = 20_000
PRACTICE_IS_SOLO = (
    "This is a practice fight, for one learner and a ready character. "
    "`/encounter start` ends it and opens a real one."
)


@dataclass
class Outline:
    """What a commit must know of the fight before the step. Only the first four are compared."""

    phase: Phase
    seats: list[int]
    prompts: list[tuple[int, bool]]
    closing_in: list[str]
    """The buttons that close in first, which a change to the map gives or takes away."""
    pinged: set[int] = field(compare=False)
    table: dict[str, int] = field(compare=False)
    traded: dict[int, Goods] = field(compare=False)

    @classmethod
    def of(cls, fight: AnyFight) -> "Outline":
        seats, prompts = (
            [seat.id for seat in fight.seats],
            [(p.id, p.optional) for p in fight.prompts],
        )
        pinged = set() if fight.phase is Phase.PAUSED else {p.id for p in fight.awaited()}
        offered = [choice for p in fight.prompts for choice in p.choices] if fight.board else []
        closing = [choice.id for choice in offered if choice.action.kind == CloseIn.kind]
        return cls(
            fight.phase, seats, prompts, closing, pinged, dict(fight.table), dict(fight.traded)
        )


@dataclass
class Encounter:
    """`scene` changes `fight` in place. A refusal ends the call, so only a commit keeps that."""

    gm_title: ClassVar[str] = "this encounter's GM"

    call: Call
    row: EncounterRow
    system: AnySystem
    fight: AnyFight
    seats: dict[int, SeatRow]
    """Everyone who ever sat here, by seat id."""
    campaign: Campaign | None
    away: dict[int, int | None]
    outline: Outline
    table: TableState | None
    """As loaded, for a game that keeps one."""
    unsaved_seats: set[int] = field(default_factory=set)
    attending: bool = True
    """Whether this call shows that the caller is at the table."""
    uncovered: list[AnySeat] = field(default_factory=list)
    """The seats whose cover the step in hand has ended."""

    @cached_property
    def clocks(self) -> Clocks:
        return Clocks.model_validate_json(self.row.clocks)

    def follow_clocks(self) -> None:
        self.clocks.follow(self.fight, self.campaign, self.call.now)
        self.clocks.returns = {}
        for prompt in self.fight.awaited():
            dates = [date for user in self.users_of(prompt.seat) if (date := self.away.get(user))]
            if dates and self.is_away(prompt.seat):
                self.clocks.returns[prompt.id] = min(dates)

    def dump(self) -> None:
        """Assignments are not validated, so the text is parsed back. The next load takes that."""
        state, kept = self.fight.model_dump_json(), self.call.services.parsed
        checked = parse(self.system, state)
        self.row.state = state
        if self.row.live and len(state) <= LARGEST_KEPT_PARSED:
            kept[state] = checked
            if len(kept) > MOST_KEPT_PARSED:
                del kept[next(iter(kept))]

    @property
    def is_here(self) -> bool:
        return self.row.channel_id == self.call.place.channel_id

    @property
    def scope(self) -> str:
        return campaigns.scope_of(self.campaign, self.row.root_id)

    @property
    def gm_ids(self) -> list[int]:
        if self.campaign is not None:
            return self.campaign.gm_ids
        return [] if self.row.starter_id is None else [self.row.starter_id]

    @property
    def has_no_gm(self) -> bool:
        """A duel whose starter fights in it, or did: leaving does not make them its GM."""
        if self.campaign is not None or not self.system.needs_no_gm:
            return False
        starter = self.row.starter_id
        theirs = [seat for seat in self.seats.values() if seat.user_id == starter and not seat.npc]
        # A seat that was only asked for has no fingerprint. Nor has one whose player is erased.
        return any(seat.fingerprint or starter is None for seat in theirs)

    @property
    def is_gm(self) -> bool:
        """By right, rather than by managing the server."""
        return self.call.caller.user_id in self.gm_ids and not self.has_no_gm

    @property
    def is_player(self) -> bool:
        return any(not self.seats[seat].npc for seat in self._own if self.fight.has_seat(seat))

    @property
    def viewer(self) -> Viewer:
        """What the caller sees unasked. In a fight, a manager sees no more than a player."""
        return Viewer(self._own, self.is_gm, self._on_loan)

    @property
    def powers(self) -> Viewer:
        """What the caller may do when they ask for it by name."""
        return Viewer(self._own, self.is_gm or self.call.caller.manages_server, self._on_loan)

    @property
    def _own(self) -> frozenset[int]:
        user = self.call.caller.user_id
        theirs = [s for s in self.seats.values() if user and user in (s.user_id, s.lent_to)]
        return frozenset([seat.seat_id for seat in theirs if not seat.npc or self._keeps_npcs])

    @property
    def _on_loan(self) -> frozenset[int]:
        user = self.call.caller.user_id
        return frozenset([s.seat_id for s in self.seats.values() if user and s.lent_to == user])

    @property
    def _keeps_npcs(self) -> bool:
        """A campaign's NPCs are its GMs', so someone who has stopped being one loses theirs."""
        return self.campaign is None or self.is_gm

    @property
    def borrowed_seats(self) -> list[AnySeat]:
        """Those whose stored sheets are read and written at every step. A fight keeps copies."""
        return []

    def users_of(self, seat_id: int | None) -> list[int]:
        """Who answers for a seat, or for the GM."""
        if seat_id is None and self.has_no_gm:
            players = [self.seats[seat.id].user_id for seat in self.fight.seats if not seat.npc]
            return [user for user in dict.fromkeys(players) if user is not None]
        if seat_id is None:
            return self.gm_ids
        seat = self.seats[seat_id]
        if seat.npc and self.campaign and seat.user_id not in self.gm_ids:
            return self.gm_ids
        if seat.lent_to is not None and seat.lent_to not in self.away:
            return [seat.lent_to]
        return [] if seat.user_id is None else [seat.user_id]

    def seat_of(self, character_id: int) -> AnySeat | None:
        seats = self.fight.seats
        return next((s for s in seats if self.seats[s.id].character_id == character_id), None)

    def is_away(self, seat_id: int | None) -> bool:
        users = self.users_of(seat_id)
        if users and all(user in self.away for user in users):
            return True
        return any(seat.id == seat_id for seat in self._left_to_defaults)

    @property
    def _left_to_defaults(self) -> list[AnySeat]:
        """Cover, in a game that no tactic can play."""
        covers = self.campaign is not None and self.campaign.on_deadline == AUTOPILOT
        if self.system.has_attacks or not covers:
            return []
        silent = [seat for seat in self.fight.seats if seat.misses >= MISSES_ALLOWED]
        return [seat for seat in silent if seat.npc or not self.system.players_act_alone]

    def _note_presence(self) -> None:
        """Before the rules run, so that the cover plays no more for someone who is back."""
        for seat in self.fight.seats:
            if (seat.misses or seat.covered) and (
                seat.id in self._own or (seat.npc and self.is_gm)
            ):
                if seat.covered or seat in self._left_to_defaults:
                    self.uncovered.append(seat)
                seat.misses, seat.covered, self.fight.rewind = 0, False, None

    @cached_property
    def scene(self) -> AnyScene:
        """The step in hand, until `commit` stores it."""
        call = self.call
        if self.attending and self.is_here:
            self._note_presence()
        seats = [None, *(seat.id for seat in self.fight.seats)]
        away = [*filter(self.is_away, seats)] if self.away or self._left_to_defaults else []
        away += [seat.id for seat in self.fight.seats if seat.covered]
        scene = Scene(self.system, self.fight, call.services.dice, away, call.budget, copy=False)
        scene.by_gm = self.viewer.gm
        return scene

    def require_gm(self) -> None:
        if self.powers.gm:
            return
        if self.has_no_gm:
            raise Refusal("This fight has no GM, and those in it have no GM's powers.")
        raise Refusal(f"Only {self.gm_title} may do that: ask {any_gm(self.gm_ids)}.")

    def gm_scene(self, *, host: bool = False) -> AnyScene:
        """For a GM's command. With `host`, a duel's starter may give it too."""
        if not (self.is_gm or (host and self.call.caller.user_id in self.gm_ids)):
            self.require_gm()
            self.scene.report("stand-in", STAND_IN)
        self.scene.by_gm = True
        return self.scene

    def hosting_scene(self) -> AnyScene:
        """A fight with no GM is set up by its starter or, once they have left, by anyone in it."""
        if self.has_no_gm and not self.powers.gm:
            starter = self.row.starter_id
            present = starter in self.users_of(None)
            if self.is_player and not present:
                return self.scene
            if starter is not None and present and starter != self.call.user_id:
                raise Refusal(f"Only {mention(starter)}, who opened this fight, can do that.")
        return self.gm_scene(host=True)

    def bind(self, seat: SeatRow) -> None:
        self.seats[seat.seat_id] = seat
        self.unsaved_seats.add(seat.seat_id)


class Aside(Encounter):
    """A roll or question outside any fight."""

    gm_title = "the GM"
    _keeps_npcs = True

    @property
    def viewer(self) -> Viewer:
        """A server manager who takes no part in it stands in as its GM.

        In a check that was asked for, which may hold secrets, only the one who asked does.
        """
        if self.fight.asked:
            return (
                self.powers if self.row.starter_id == self.call.caller.user_id else super().viewer
            )
        return super().viewer if self.is_player else self.powers

    @property
    def borrowed_seats(self) -> list[AnySeat]:
        return self.fight.seats


def parse(system: AnySystem, state: str) -> AnyFight:
    # In two steps, which is quicker than `model_validate_json` for a model that upgrades itself.
    return system.fight_type.model_validate(from_json(state))


async def _assemble(call: Call, row: EncounterRow, system: AnySystem, fight: AnyFight) -> Encounter:
    tx, guild_id, campaign, table = call.tx, call.guild_id, call.campaign, None
    if row.root_id != call.place.root_id:
        campaign = await campaigns.linked_to(tx, guild_id, row.root_id)
    seats, away = await encounters.seats_and_absences(tx, row, call.now)
    if fight.practice:
        campaign, away = None, {}
    elif system.keeps_table and not (fight.exhibition and row.id):
        # Read at every step, because other channels of the campaign draw on the same table.
        scope = campaigns.scope_of(campaign, row.root_id)
        table = await campaigns.table_state(tx, guild_id, scope, system.name)
        if fight.table != table.numbers:
            fight.table, row.state = dict(table.numbers), ""
        fight.gm_orders = [StandingOrder.model_validate(order) for order in table.gm_orders]
    if system.trades and not fight.exhibition:
        await _read_goods(call, fight, seats)
    row.state = row.state or fight.model_dump_json()  # Undo goes back to this text.
    kind, shared = Aside if row.aside else Encounter, None if fight.exhibition else table
    return kind(call, row, system, fight, seats, campaign, away, Outline.of(fight), shared)


async def _read_goods(call: Call, fight: AnyFight, rows: dict[int, SeatRow]) -> None:
    """At every step, because goods also change hands outside the fight."""
    seated = {id: seat for seat in fight.seats if (id := rows[seat.id].character_id)}
    if seated:
        for id, held in (await goods.of_characters(call.tx, list(seated))).items():
            seated[id].goods = held


async def load(call: Call, row: EncounterRow | None, *, leaving: bool = False) -> Encounter:
    if row is None:
        raise Refusal("There is no encounter in this channel. Open one with `/encounter start`.")
    system = await call.system_of(row, leaving=leaving)
    fight = call.services.parsed.pop(row.state, None)
    if not isinstance(fight, system.fight_type):
        fight = parse(system, row.state)
    return await _assemble(call, row, system, fight)


async def create(call: Call, system: AnySystem, fight: AnyFight, starter: int | None) -> Encounter:
    """A new one in the caller's channel. It is stored when it is first committed."""
    place = call.place
    row = EncounterRow(
        place.guild_id, place.channel_id, place.root_id, system.name, starter, call.now, fight.aside
    )
    row.practice = fight.practice
    if isinstance(system, RuledGame) and system.name in call.server.games:
        row.rules = system.digest
    return await _assemble(call, row, system, fight)


async def live_row(call: Call) -> EncounterRow | None:
    """To all but its learner, a channel with a practice fight has no encounter."""
    row = await encounters.live_in(call.tx, call.guild_id, call.place.channel_id)
    return None if row is None or _is_anothers_practice(call, row) else row


def _is_anothers_practice(call: Call, row: EncounterRow) -> bool:
    return row.starter_id != call.caller.user_id and row.practice


async def here_if_open(call: Call) -> Encounter | None:
    """This channel's encounter, if it has one and the gate is open to it."""
    row = await live_row(call)
    return await load(call, row) if row and call.allows(row.system) else None


async def here(call: Call, *, leaving: bool = False) -> Encounter:
    """With `leaving`, it may be another's practice fight, which a manager can thus end."""
    row = await encounters.live_in(call.tx, call.guild_id, call.place.channel_id)
    if row is not None and not leaving and _is_anothers_practice(call, row):
        raise Refusal(PRACTICE_IS_SOLO)
    return await load(call, row, leaving=leaving)


async def latest(call: Call) -> Encounter:
    """This channel's encounter, or else the last one that it had."""
    row = await encounters.latest_in(call.tx, call.guild_id, call.place.channel_id, call.user_id)
    return await load(call, row)


async def of_button(call: Call, encounter_id: int) -> Encounter:
    row = await encounters.by_id(call.tx, call.guild_id, encounter_id)
    if row is None or row.channel_id != call.place.channel_id:
        raise Refusal("That button belongs to an encounter that is gone.")
    return await load(call, row)


async def by_id(call: Call, encounter_id: int, *, leaving: bool = False) -> Encounter:
    row = await encounters.by_id(call.tx, call.guild_id, encounter_id)
    return await load(call, row, leaving=leaving)
