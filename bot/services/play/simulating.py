"""`/encounter simulate`: who may ask, and the job that a worker gets."""

import time
import zlib
from contextlib import suppress
from dataclasses import dataclass

from bot import workers
from bot.engine import AnySystem
from bot.engine.simulation import Result, simulate
from bot.errors import Refusal
from bot.services.call import Call
from bot.services.encounter import model as fights
from bot.services.encounter.model import Encounter
from bot.services.play.forecast import Forecast

KEY = "simulate"
"""On the menu."""
FEWEST_FIGHTS, USUAL_FIGHTS, MOST_FIGHTS = 10, 1_000, 10_000
SECONDS = workers.SECONDS * 2 / 3
"""Of processor time. The rest of a worker's is for the last fight and the chart."""
CLOCK_SECONDS = workers.CLOCK_SECONDS / 2


@dataclass(frozen=True)
class Job:
    game: AnySystem
    state: str
    seeds: range
    deadline_hours: float | None

    def play(self, seeds: range) -> list[Result]:
        return simulate(self.game, self.state, seeds)

    def play_in_time(self) -> list[Result]:
        """As many of its fights as fit."""
        system, results = self.game, list[Result]()
        processor_end, clock_end = time.process_time() + SECONDS, time.monotonic() + CLOCK_SECONDS
        with suppress(TimeoutError):  # The pool's warning, a second before it ends the process.
            for seed in self.seeds:
                results += simulate(system, self.state, [seed])
                if time.process_time() > processor_end or time.monotonic() > clock_end:
                    break
        if not results:
            raise workers.OverLimit("not one fight of this size fits in my time")
        return results

    def forecast(self, results: list[Result]) -> Forecast:
        system = self.game
        return Forecast.of(system, fights.parse(system, self.state), results, self.deadline_hours)


def job_of(encounter: Encounter, count: int, seed: int) -> Job:
    system, fight, campaign = encounter.system, encounter.fight, encounter.campaign
    state, first = fight.model_dump_json(), (seed + 1) << 32
    simulate(system, state, [])  # For its refusals.
    if fight.decided:
        raise Refusal("This fight is decided, so there is nothing left to simulate.")
    hours = campaign.deadline_hours if campaign else None
    return Job(system, state, range(first, first + count), hours)


def is_open_to_caller(encounter: Encounter) -> bool:
    """Managing the server is not enough, since the figures give hidden numbers away."""
    duellist = encounter.has_no_gm and encounter.is_player
    return encounter.is_gm or (duellist and not any(s.hidden for s in encounter.fight.seats))


async def prepare(call: Call, count: int) -> Job:
    encounter = await fights.here(call)
    if not is_open_to_caller(encounter):
        if not encounter.has_no_gm:
            raise Refusal("Only this encounter's GM may simulate it: that uses every number in it.")
        raise Refusal("Only those in this fight may simulate it, and only if no seat is hidden.")
    for seat in [] if encounter.is_gm else encounter.fight.seats:
        if seat.id not in encounter.viewer.seats:  # What an opponent left ahead is their secret.
            seat.orders, seat.pinned_orders, seat.queued = [], {}, None
    # The seed is not drawn from the table's dice, and the same question gets the same answer.
    return job_of(encounter, count, zlib.crc32(encounter.fight.model_dump_json().encode()))
