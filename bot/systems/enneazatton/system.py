"""Enneazatton as the engine sees it."""

from collections.abc import Iterable

from bot.engine import TURN, Ask, Choice, Move, OrderKind, Prompt, System
from bot.engine.moving import Goal, is_bound, nearest_first
from bot.engine.system import MAX_BUTTON_TARGETS
from bot.errors import Refusal
from bot.systems.enneazatton import (
    absence,
    asks,
    attacks,
    clock,
    commands,
    dying,
    gear,
    going,
    plans,
    state,
    status,
    steps,
    tactics,
)
from bot.systems.enneazatton.archetypes import ARCHETYPES
from bot.systems.enneazatton.clash import ASK_DEFENCE, DEFENCES
from bot.systems.enneazatton.defences import ATTACKED, INCOMING, VERBS
from bot.systems.enneazatton.edits import Recover
from bot.systems.enneazatton.plans import Plan
from bot.systems.enneazatton.rolls import DICE_NEEDED
from bot.systems.enneazatton.sheet import EnneaSheet
from bot.systems.enneazatton.skills import ATTRIBUTES, GENERAL_SKILLS, TRAINED_SKILLS
from bot.systems.enneazatton.state import EnneaFight, EnneaScene, EnneaSeat, EnneaState

LATEST_START = 60

HELP = """\
The fantasy game of GURLS (arseface.github.io/GURLS). Three dice, each at or under its own \
attribute, and fights on a clock that counts seconds.

**On your turn** you announce one action. It resolves when your next turn comes.
Attack: 3 s, −3 stamina. A second weapon adds 1 s and −1, until the blow lands
Breathe: 1 s, +2. Rest and attack breathes until you can pay
Move: 1 s. Walk +1, jog 0, sprint −1
Item: 1 to 6 s, +1. Dropping is free
Drink: 1 s for each 30 ml
A skill roll takes no time and costs 3 stamina, unless the GM makes it for you.

**When attacked** choose blind, for 3 stamina: Dodge (at −1) or Parry must beat the attack's \
quality, and Block may equal it. Or Take it. The attack's dice stay secret until it lands, and \
an Agility 1 lands it early. Keep 3 stamina back, or you cannot defend.

**Wait less:** Keep attacking rests, attacks and defends for you until you are badly hurt. \
`/ennea plan steps:breathe, breathe, attack Ogre` plays your next turns until you \
are hurt, and `/ennea defend` names a defence ahead.

**On a map** `/move` jogs you all the way, and `/ennea move` sets the pace. A blow misses if \
its target is out of reach when it lands.

**At 0 HP** the bot rolls your death dice every 10 seconds: a 1 adds one, a 6 takes one. \
Four is stable, none is dead.

**House rulings** (ours, not the authors')
• Attributes start from 1 to 6, with 10 HP, a weapon of damage 3 and no shield.
• Weapons, Dodge and Shields are skills that roll Str/Agi/Ins unless you change them.
• Two passing dice succeed (option `dice_needed`), and quality is how many pass.
• Rest heals For HP a day, and a wound sets the stable dying again.
• A square is 1 m, diagonals too. A weapon reaches 1 m unless you set its `reach`.
• The option `ask_defence:on_hit` asks for no defence against a miss.
• With `defences:even`, Dodge's −1 is on its Agility die only, and Dodge and Parry win a tie \
if their dice add up to less than the attack's."""

HINTS = {
    TURN: "An attack takes 3 seconds and 3 stamina, a breath gives 2 back, and a defence costs 3.",
    ATTACKED: "A defence costs 3 stamina, and you choose it before you see the attack's dice.",
    INCOMING: "Naming a defence ahead saves a wait, and you pay only when the blow arrives.",
    clock.DEATH_DICE: "Each 1 adds a death die and each 6 takes one: four is stable, none is dead.",
    clock.DEADLY_BLOW: "This blow could kill a player's character, so a person must let it land.",
}


def _check_initiative(seat: EnneaSeat, advice: str = "") -> None:
    if seat.initiative is not None and not 1 <= seat.initiative <= LATEST_START:
        meaning = f"Here `initiative` is the seconds until a first turn, from 1 to {LATEST_START}."
        raise Refusal(meaning + advice)


class Enneazatton(System[EnneaSheet, EnneaState]):
    name = "enneazatton"
    title = "Enneazatton"
    summary = "Enneazatton: 3d6, stamina and a clock"
    create_command = "/ennea create"
    help = HELP
    options = (DICE_NEEDED, ASK_DEFENCE, DEFENCES)
    commands = commands.COMMANDS
    archetypes = ARCHETYPES
    recommended_options = {DEFENCES.name: "even"}
    harm_events = ("wound",)
    working_events = ("second", "breath", "attack roll", "defence", "defence roll", "paid", "plan")
    order_kinds = (
        OrderKind(ATTACKED, tuple(VERBS), "How to defend when an attack lands", reserve="stamina"),
    )
    check_dice = "3d6"
    check_totals = range(1, 4)
    check_examples = (*TRAINED_SKILLS, *GENERAL_SKILLS, *ATTRIBUTES.values())
    presses_on = True
    time_unit = "second"
    sheet_type = EnneaSheet
    state_type = EnneaState

    advance = staticmethod(clock.advance)
    lineup = staticmethod(status.lineup)
    standing = staticmethod(status.standing)
    live_sheet = staticmethod(gear.live_sheet)
    set_aside = staticmethod(absence.set_aside)
    leaving = staticmethod(absence.leaving)
    returned = staticmethod(absence.returned)
    bare_prompts = staticmethod(asks.bare_prompts)
    tactics_for_gm = staticmethod(tactics.for_gm)
    tactics = staticmethod(tactics.answers)
    fall_short = staticmethod(going.fall_short)
    reroll_secrets = staticmethod(attacks.reroll)

    def admit(self, scene: EnneaScene, seat: EnneaSeat) -> None:
        if seat.sheet.dead:
            raise Refusal(f"{seat} is dead. If the table allows it, `/sheet set` their HP first.")
        _check_initiative(seat, " Leave it out to roll 1d6.")
        self.release(seat.sheet)

    def release(self, sheet: EnneaSheet) -> None:
        sheet.condition.stamina = None

    def begin(self, scene: EnneaScene) -> None:
        for seat in scene.fight.seats:
            _check_initiative(seat, f" Change that of {seat} with `/encounter set`.")
            self.joined(scene, seat)

    def joined(self, scene: EnneaScene, seat: EnneaSeat) -> None:
        """A combatant's 1d6, counted from now, is the second of their first turn."""
        own = scene.state.fighters[seat.id] = state.SeatState()
        seat.sheet.condition.stamina = seat.sheet.stamina_left
        if seat.sheet.down:
            dying.report_health(scene, seat)
            return
        wait = seat.initiative or scene.dice.roll(6)
        own.due = own.shown = scene.state.second + wait
        own.entered = scene.state.second
        faces = [] if seat.initiative else [wait]
        line = "🎲 {seat} rolls {wait}" if faces else "{seat} takes {wait}"
        line += ": first turn at second {second}."
        scene.report("initiative", line, seat=seat, wait=wait, faces=faces, second=own.due)

    def reorder(self, scene: EnneaScene, seat: EnneaSeat) -> None:
        """It counts from when they entered. A second that has passed becomes this one."""
        own = scene.state.fighters[seat.id]
        if own.entered is None or seat.initiative is None:
            raise Refusal(
                f"Initiative only sets a first turn, and {seat} has none to come. "
                "`/encounter turn` gives the turn."
            )
        _check_initiative(seat)
        own.due = own.shown = max(scene.state.second, own.entered + seat.initiative)
        clock.schedule(scene.fight, seat)
        line = "{seat}'s first turn is at second {second}."
        scene.report("initiative", line, seat=seat, second=own.due)

    def overridden(self, scene: EnneaScene, seat: EnneaSeat) -> None:
        seat.sheet.condition.stamina = seat.sheet.stamina_left
        dying.update_timeline(scene, seat)

    def pass_turn(self, scene: EnneaScene, seat: EnneaSeat) -> None:
        steps.Breathe().perform(scene, seat)

    def give_turn(self, scene: EnneaScene, seats: list[EnneaSeat]) -> None:
        """Their pending actions resolve now. Whoever was up keeps their turn, for afterwards."""
        states, chosen = scene.state.fighters, list(dict.fromkeys(seat.id for seat in seats))
        if any(own.strike and own.strike.landing for own in states.values()):
            raise Refusal(f"An attack must land first. {scene.fight.waiting_sentence()}")
        for seat in seats:
            steps.require_standing(seat)
            states[seat.id].due = states[seat.id].shown = scene.state.second
        scene.state.remove_from_waves(chosen)
        scene.state.waves.insert(0, chosen)
        scene.report("turn", "👉 The GM gives the turn to {seats}.", seats=seats)

    def speed(self, fight: EnneaFight, seat: EnneaSeat) -> int:
        """Moving is an action of its own."""
        return 0

    def spell_distance(self, squares: int) -> str:
        return f"{squares} m"

    def walk(self, fight: EnneaFight, seat: EnneaSeat, goal: Goal) -> state.EnneaMove:
        return going.Go(goal=goal) if is_bound(fight, seat) else super().walk(fight, seat, goal)

    def is_out(self, fight: EnneaFight, seat: EnneaSeat) -> bool:
        return seat.sheet.down

    is_beaten = is_out

    def rest(self, days: int) -> Recover:
        return Recover(days=days)

    def is_dead(self, fight: EnneaFight, seat: EnneaSeat) -> bool:
        return seat.sheet.dead

    def waiting_on(self, fight: EnneaFight) -> list[Ask]:
        if fight.state.held:
            return asks.death_dice(fight, ended=False)
        up = asks.up_now(fight)
        owed, offered = asks.defence_asks(fight, up)
        for seat in map(fight.seat, up):
            foes = nearest_first(seat, self.opponents(fight, seat))
            owed.append(asks.turn(fight, seat, foes[:MAX_BUTTON_TARGETS]))
        return owed + offered

    def after_end(self, fight: EnneaFight) -> list[Ask]:
        seated = [] if fight.state.left_dying else asks.death_dice(fight, ended=True)
        leavers = asks.leavers_death_dice(fight)
        # An offer about NPCs must not keep a player's question back.
        return leavers if leavers and all(ask.optional for ask in seated) else seated

    def headline(self, fight: EnneaFight) -> str:
        return f"Second {fight.state.second}"

    def elapsed(self, fight: EnneaFight) -> int:
        return fight.state.second

    def forget(self, fight: EnneaFight, name: str) -> None:
        plans.blank_name(fight, name)

    def health(self, fight: EnneaFight, seat: EnneaSeat) -> float:
        sheet = seat.sheet
        return max(0, sheet.hp_left) / sheet.build.hp

    def hint(self, fight: EnneaFight, prompt: Prompt) -> str:
        return HINTS.get(prompt.kind, "")

    def all_moves(self, fight: EnneaFight, seat: EnneaSeat) -> Iterable[Choice]:
        return asks.all_moves(fight, seat, self.opponents(fight, seat))

    def moves_against(
        self, fight: EnneaFight, seat: EnneaSeat, opponents: list[EnneaSeat]
    ) -> list[Choice]:
        return list(asks.turn(fight, seat, opponents).choices)

    def read_move(self, fight: EnneaFight, seat: EnneaSeat, text: str) -> state.EnneaMove:
        """One action or, for several, a plan."""
        plan = Plan(steps=text).pinned(fight)
        first, *others = plan.steps_for(fight, seat)
        move = plan if others else self.action(first.action)
        if isinstance(move, steps.Drop):
            raise Refusal("Dropping goes with another action, as in `drop torch then jog`.")
        assert isinstance(move, Move)
        return move
