"""Enneazatton as the engine sees it."""

from bot.engine import Ask, Choice, Move, OrderKind, Standing, System
from bot.errors import Refusal
from bot.systems.enneazatton import asks, clock, dying, timeline
from bot.systems.enneazatton.attacks import Attack
from bot.systems.enneazatton.defences import ATTACKED, Defend
from bot.systems.enneazatton.impact import ASK_DEFENCE
from bot.systems.enneazatton.odds import RollSkill
from bot.systems.enneazatton.phrases import read_plan, read_step
from bot.systems.enneazatton.plans import ClearPlan, Plan
from bot.systems.enneazatton.rolls import DICE_NEEDED
from bot.systems.enneazatton.sheet import Character
from bot.systems.enneazatton.state import Battle, Clock, Combatant, Defence, Moment
from bot.systems.enneazatton.steps import Breathe, Drink, Drop, Handle, Travel

LATEST_START = 60
MORE_MOVES = "Also: `/ennea move`, `item`, `drink`, or `plan` for several turns at once."

HELP = """\
The fantasy game of GURLS (arseface.github.io/GURLS). Three dice, each at or under its own \
attribute, and fights on a clock that counts seconds.

**Your character**
`/ennea create`, then `train`, `weapon` and `shield`. `/ennea skill` or `/roll 3d6 vs Stealth` \
rolls a skill, and `/ennea odds` gives the chances first. `/ennea recover` rests for days.

**On your turn** you announce one action. It resolves when your next turn comes.
`attack`: 3 s, −3 stamina. A `secondary` adds 1 s and −1, until the blow lands
`breathe`: 1 s, +2
`move`: 1 s. Walk +1, jog 0, sprint −1
`item`: 1 to 6 s, +1. Dropping is free
`drink`: 1 s for each 30 ml

**When attacked** choose blind, for 3 stamina: Dodge (at −1) or Parry must beat the attack's \
quality, and Block may equal it. Or Take it. The attack's dice stay secret until it lands, and \
an Agility 1 lands it early.

**Wait less**
`/ennea plan steps:breathe, breathe, attack Ogre` plays your next turns until you are hurt.
`/ennea defend` names a defence ahead.
`/orders set when:attacked do:parry, dodge, take it` answers every attack.

**At 0 HP** the bot rolls your death dice every 10 seconds: a 1 adds one, a 6 takes one. \
Four is stable, none is dead.

**House rulings** (ours, not the authors')
• Attributes start from 1 to 6, with 10 HP, a weapon of damage 3 and no shield.
• Weapons, Dodge and Shields are skills that roll Str/Agi/Ins unless you change them.
• Two passing dice succeed (option `dice_needed`), and quality is how many pass.
• Rest heals For HP a day, and a wound sets the stable dying again.
• The option `ask_defence:on_hit` asks for no defence against a miss."""


class Enneazatton(System[Character, Clock]):
    name = "enneazatton"
    title = "Enneazatton"
    create_command = "/ennea create"
    help = HELP
    options = (DICE_NEEDED, ASK_DEFENCE)
    actions = (
        *(Attack, Defend, Breathe, Travel, Handle, Drop, Drink),
        *(Plan, ClearPlan, RollSkill, clock.SettleDying),
    )
    order_kinds = (
        OrderKind(
            ATTACKED,
            tuple(how.value for how in Defence),
            "How to defend when an attack lands",
            reserve="stamina",
        ),
    )
    sheet_type = Character
    state_type = Clock

    def admit(self, scene: Moment, seat: Combatant) -> None:
        if seat.sheet.dead:
            raise Refusal(f"{seat} is dead. If the table allows it, `/sheet set` their HP first.")
        if seat.initiative is not None and not 1 <= seat.initiative <= LATEST_START:
            raise Refusal(
                f"Here `initiative` is the seconds until a first turn, from 1 to {LATEST_START}. "
                "Leave it out to roll 1d6."
            )
        self.release(seat.sheet)

    def release(self, sheet: Character) -> None:
        sheet.condition.stamina = None

    def begin(self, scene: Moment) -> None:
        for seat in scene.fight.seats:
            clock.enter(scene, seat)

    def joined(self, scene: Moment, seat: Combatant) -> None:
        clock.enter(scene, seat)

    def leaving(self, scene: Moment, seat: Combatant) -> None:
        clock.leave(scene, seat)

    def overridden(self, scene: Moment, seat: Combatant) -> None:
        if not scene.fight.aside:
            seat.sheet.condition.stamina = seat.sheet.stamina.current
            dying.follow_health(scene, seat)

    def advance(self, scene: Moment) -> None:
        clock.advance(scene)

    def pass_turn(self, scene: Moment, seat: Combatant) -> None:
        Breathe().announce(scene, seat)

    def give_turn(self, scene: Moment, seats: list[Combatant]) -> None:
        clock.give_turn(scene, seats)

    def is_out(self, fight: Battle, seat: Combatant) -> bool:
        return seat.sheet.down

    def waiting_on(self, fight: Battle) -> list[Ask]:
        if fight.aside:
            return []
        if fight.state.held:
            return asks.death_dice(fight, ended=False)
        turns = [asks.turn(fight, seat, self.moves(fight, seat)) for seat in asks.up_now(fight)]
        return sorted(asks.defences(fight) + turns, key=lambda ask: ask.optional)

    def after_end(self, fight: Battle) -> list[Ask]:
        return [] if fight.state.left_dying else asks.death_dice(fight, ended=True)

    def headline(self, fight: Battle) -> str:
        return f"Second {fight.state.second}"

    def lineup(self, fight: Battle) -> list[Combatant]:
        return timeline.lineup(fight)

    def standing(self, fight: Battle, seat: Combatant) -> Standing:
        return timeline.standing(fight, seat)

    def footnotes(self, fight: Battle) -> list[str]:
        return [MORE_MOVES] if asks.up_now(fight) else []

    def moves(self, fight: Battle, seat: Combatant) -> list[Choice]:
        return asks.turn_choices(fight, seat, self.opponents(fight, seat))

    def read_move(self, fight: Battle, seat: Combatant, text: str) -> Move[Character, Clock]:
        """One action or, for several, a plan."""
        plan = read_plan(fight, seat, text)
        step = read_step(fight, seat, plan[0].text)
        if len(plan) == 1 and isinstance(step, Drop):
            raise Refusal("Dropping goes with another action, as in `drop torch then jog`.")
        return step if len(plan) == 1 else Plan(steps=text)
