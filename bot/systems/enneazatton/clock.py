"""The count-up clock: whose second it is, and what happens in it before anyone is asked."""

from typing import Literal

from bot.engine import Phase, Ruling
from bot.errors import Refusal
from bot.systems.enneazatton import dying, impact, plans
from bot.systems.enneazatton.sheet import Character
from bot.systems.enneazatton.state import Battle, Clock, Combatant, Fighter, Moment, fighter, wave
from bot.systems.enneazatton.steps import finish_task, require_standing
from bot.text import listing

DEATH_DICE = "death dice"


def enter(scene: Moment, seat: Combatant) -> None:
    """A combatant's 1d6, counted from now, is the second of their first turn."""
    own = scene.state.fighters[seat.id] = Fighter()
    seat.sheet.condition.stamina = seat.sheet.stamina.current
    if seat.sheet.down:
        dying.tell_fate(scene, seat)
        return
    wait = seat.initiative or scene.dice.roll(6)
    own.due = own.shown = scene.state.second + wait
    how = f"🎲 {seat} rolls {wait}" if seat.initiative is None else f"{seat} takes {wait}"
    scene.tell("initiative", f"{how}: first turn at second {own.due}.")


def leave(scene: Moment, seat: Combatant) -> None:
    clock = scene.state
    del clock.fighters[seat.id]
    clock.waves = [[other for other in group if other != seat.id] for group in clock.waves]
    for own in clock.fighters.values():
        if own.strike and own.strike.target == seat.id:
            own.strike.target = None


def give_turn(scene: Moment, seats: list[Combatant]) -> None:
    """Their pending actions resolve now. Whoever was up keeps their turn, for afterwards."""
    clock = scene.state
    if any(own.strike and own.strike.landing for own in clock.fighters.values()):
        raise Refusal(f"A defence must be chosen first. {scene.fight.waiting_sentence()}")
    for seat in seats:
        require_standing(seat)
        own = fighter(scene.fight, seat)
        own.due = own.shown = clock.second
    chosen = list(dict.fromkeys(seat.id for seat in seats))
    others = [[other for other in group if other not in chosen] for group in clock.waves]
    clock.waves = [chosen, *others]
    scene.tell("turn", f"👉 The GM gives the turn to {listing(map(str, seats))}.")


def advance(scene: Moment) -> None:
    while _step(scene):
        pass


def _step(scene: Moment) -> bool:
    """Do the next thing that needs nobody. False when there is none."""
    fight, clock = scene.fight, scene.state
    still_due = (
        [seat for seat in group if clock.fighters[seat].due == clock.second]
        for group in clock.waves
    )
    clock.waves = [group for group in still_due if group]
    if _just_decided(scene):
        _drop_plans(scene)
    up = wave(fight)
    if not up:
        return _tick(scene)
    clock.held = False
    busy = [seat for seat in up if fighter(fight, seat).busy]
    if busy:
        return any(_resolve(scene, seat) for seat in busy)
    planner = next((seat for seat in up if fighter(fight, seat).plan), None)
    if planner is not None:
        plans.follow(scene, planner)
    return planner is not None


def _resolve(scene: Moment, seat: Combatant) -> bool:
    if fighter(scene.fight, seat).strike:
        return impact.land(scene, seat)
    finish_task(scene, seat)
    return True


def _just_decided(scene: Moment) -> bool:
    """The last opponent has gone, and the table has yet to hear of it."""
    fight = scene.fight
    standing = [seat for seat in fight.seats if not seat.sheet.down]
    had_a_contest = fight.most_sides > 1 or len(standing) < len(fight.seats)
    if fight.decided or not had_a_contest:
        return False
    return len({seat.side if fight.most_sides > 1 else seat.id for seat in standing}) <= 1


def _drop_plans(scene: Moment) -> None:
    for seat in scene.fight.seats:
        own = fighter(scene.fight, seat)
        if own.plan:
            own.plan = []
            scene.tell("plan", f"📋 {seat} has no opponent left, so their plan is dropped.")


def _next_second(clock: Clock) -> int:
    moments = (when for own in clock.fighters.values() for when in (own.due, own.death_roll))
    return min(when for when in moments if when is not None)


def anyone_standing(fight: Battle) -> bool:
    return any(not seat.sheet.down for seat in fight.seats)


def _tick(scene: Moment) -> bool:
    """Move to the next second in which anything happens, but never to a death unasked."""
    clock = scene.state
    if not anyone_standing(scene.fight):
        clock.held = bool(dying.the_dying(scene.fight))
        return False
    second = _next_second(clock)
    unasked = clock.held or scene.timed_out or _just_decided(scene)
    clock.held = unasked and any(own.death_roll == second for own in clock.fighters.values())
    if not clock.held:
        _start_second(scene, second)
    return not clock.held


def _start_second(scene: Moment, second: int) -> None:
    fight, clock = scene.fight, scene.state
    clock.second = second
    scene.tell("second", f"\n⏱️ **Second {second}**")
    for seat in fight.seats:
        if fighter(fight, seat).death_roll == second:
            dying.roll_once(scene, seat)
    teams: dict[tuple[bool, str, int | None], list[Combatant]] = {}
    at_odds = _at_odds(fight)
    for seat in fight.seats:
        if fighter(fight, seat).due == second:
            alone = seat.id if seat.id in at_odds else None
            teams.setdefault((seat.npc, seat.side, alone), []).append(seat)
    clock.waves = [[seat.id for seat in team] for team in sorted(teams.values(), key=_precedence)]


def _at_odds(fight: Battle) -> set[int]:
    """Two with an attack pending between them are no team-mates, even on one side."""
    seats = set()
    for seat in fight.seats:
        strike = fighter(fight, seat).strike
        if strike and strike.target is not None and fight.seat(strike.target).side == seat.side:
            seats |= {seat.id, strike.target}
    return seats


def _precedence(team: list[Combatant]) -> tuple[bool, int, int]:
    """Players before NPCs, then the lowest stamina, then joining order."""
    return team[0].npc, min(seat.sheet.stamina.current for seat in team), team[0].id


class SettleDying(Ruling[Character, Clock]):
    """The GM's word on death dice that are owed while nobody is playing on."""

    kind = "settle dying"
    answers = (DEATH_DICE,)
    anytime = False

    how: Literal["roll", "stabilise", "leave"]
    seat: int | None = None
    """None is everyone who is dying."""

    def perform(self, scene: Moment) -> None:
        fight, clock = scene.fight, scene.state
        seats = [seat for seat in dying.the_dying(fight) if self.seat in (None, seat.id)]
        if self.how == "leave":
            clock.left_dying = True
            names = listing(map(str, seats))
            later = "`/sheet set field:Death dice` settles it later."
            scene.tell("dying", f"🩸 Left dying: {names}. {later}")
        elif self.how == "stabilise":
            for seat in seats:
                dying.stabilise(scene, seat)
        elif fight.phase is Phase.ENDED or not anyone_standing(fight):
            for seat in seats:
                dying.roll_out(scene, seat)
        else:
            clock.held = False
            _start_second(scene, _next_second(clock))
