"""A fight played straight on the engine, with no Discord and no database.

table = RulesTable(SYSTEM, options={"mode": "hard"})
table.join("Kira", sheet); table.join("Ogre", other, npc=True)
table.begin(dice=[1, 4])
table.act("Kira", Attack(), dice=[2, 5, 4])
table.press("Ogre", "Parry")
assert table.awaited() == [("Kira", "turn")] and table.facts("wound")["damage"] == 3
"""

from contextlib import contextmanager

from bot.dice.source import ScriptedDice, SeededDice
from bot.engine import Scene, editing, flow, grid, lifecycle, mapping, moving, orders
from bot.engine.events import PUBLIC, Viewer
from bot.engine.legal import legal_moves
from bot.engine.performing import seat_guests
from bot.text import find, plain


class RulesTable:
    def __init__(self, system, *, options=None, order=None, seed=0, aside=False):
        self.system = system
        self.dice = ScriptedDice(then=SeededDice(seed))
        self.away = set()
        self.events = []
        """Those of the last step."""
        self.history = []
        """Every event so far."""
        self.names = {}
        """Of everyone who ever sat here, by seat."""
        if aside:
            self.fight = lifecycle.open_aside(system, options or {})
        else:
            self.fight = lifecycle.open_fight(system, options or {}, order)

    @contextmanager
    def step(self, dice=None, by_gm=False):
        """One transaction: a refusal leaves the table as it was. Forced dice must all be used."""
        self.dice.force(dice or [])
        scene = Scene(self.system, self.fight, self.dice, self.away)
        scene.by_gm = by_gm
        yield scene
        assert not self.dice.faces, f"forced dice left over: {list(self.dice.faces)}"
        self.fight, self.events = scene.result(), scene.events
        self.history += scene.events
        self.names |= {seat.id: seat.name for seat in self.fight.seats}

    def fork(self, seed=0):
        """Another table at the same point, with dice of its own."""
        other = RulesTable(self.system, seed=seed)
        other.fight = self.system.copy(self.fight)
        other.away, other.names = set(self.away), dict(self.names)
        return other

    def join(self, name, sheet, dice=None, **how):
        with self.step(dice) as scene:
            lifecycle.take_seat(scene, name, sheet, **how)
            flow.settle(scene)

    def leave(self, name):
        with self.step() as scene:
            lifecycle.vacate(scene, scene.fight.find(name), "Leaves.")

    def come_back(self, name, now_called=None, dice=None):
        (seat_id,) = [d.seat.id for d in self.fight.departures if d.seat.name == name]
        with self.step(dice) as scene:
            lifecycle.return_to_seat(scene, seat_id, now_called or name)
            flow.settle(scene)

    def own_edit(self, name, edit, dice=None):
        with self.step(dice) as scene:
            editing.edit_character(scene, scene.fight.find(name), edit, None)

    def lay_map(self, size, blocked="", **places):
        """`table.lay_map("12x8", "C1-C6", Kira="A1")`. The rest start at their side's end."""
        with self.step(by_gm=True) as scene:
            board = mapping.lay_out(scene, *mapping.read_size(size))
            for seat in scene.fight.seats:
                seat.token.seen &= seat.name not in places
            if blocked:
                mapping.block(scene, mapping.read_squares(board, blocked))
            for name, square in places.items():
                mapping.place(scene, [scene.fight.find(name)], grid.read_square(square))
            flow.settle(scene)

    def move(self, name, to, dice=None):
        goal = moving.read_goal(self.fight, to)
        self.act(name, self.system.walk(self.fight, self.fight.find(name), goal), dice)

    def square(self, name):
        return grid.name_of(self.fight.find(name).token.at)

    def begin(self, dice=None):
        with self.step(dice) as scene:
            lifecycle.begin(scene)

    def act(self, name, action, dice=None, say=None, by_gm=False):
        """`name` is None for the GM's rulings."""
        with self.step(dice, by_gm or name is None) as scene:
            seat_guests(scene, action)
            flow.act(scene, action, name and scene.fight.find(name), say=say)

    def ask(self, name, question, by_gm=False):
        scene = Scene(self.system, self.fight, self.dice)
        scene.by_gm = by_gm
        seat_guests(scene, question)
        return plain(question.answer(scene, scene.fight.find(name)))

    def press(self, name, label, dice=None):
        offers = [(p, choice) for p in self.prompts(name) for choice in p.choices]
        prompt, choice = find(label, offers, "button", lambda offer: offer[1].label)
        self.choose(prompt, choice, dice)

    def choose(self, prompt, choice, dice=None):
        with self.step(dice, prompt.seat is None) as scene:
            seat_guests(scene, self.system.action(choice.action))
            flow.answer(scene, prompt, choice)

    def time_out(self, dice=None):
        with self.step(dice) as scene:
            flow.time_out(scene, scene.fight.awaited())

    def edit(self, name, edit, dice=None, by_gm=True):
        with self.step(dice, by_gm) as scene:
            lifecycle.edit_seat(scene, scene.fight.find(name), edit, "The GM")

    def set(self, name, field, value, dice=None):
        self.edit(name, lifecycle.SetField(field=field, value=str(value)), dice)

    def order(self, name, when, do, keep=None, dice=None):
        order = orders.read_order(orders.find_kind(self.system, when), do, keep)
        with self.step(dice) as scene:
            seat = name and scene.fight.find(name)
            if seat:
                orders.give(scene, seat, order)
            else:
                scene.fight.gm_orders = orders.with_order(scene.fight.gm_orders, order)
            flow.reconsider(scene, {seat and seat.id})

    def queue(self, name, move, dice=None):
        with self.step(dice) as scene:
            orders.queue(scene, scene.fight.find(name), move)

    def sheet(self, name):
        return self.fight.find(name).sheet

    def prompts(self, name):
        seat = name and self.fight.find(name).id
        return [prompt for prompt in self.fight.prompts if prompt.seat == seat]

    def buttons(self, name):
        return [choice.label for prompt in self.prompts(name) for choice in prompt.choices]

    def awaited(self):
        """(name, kind of prompt) pairs; the GM's name is None."""
        return [(p.seat and self.fight.seat(p.seat).name, p.kind) for p in self.fight.awaited()]

    def legal(self, name):
        seat = name and self.fight.find(name)
        return [move.choice.label for move in legal_moves(self.system, self.fight, seat)]

    @property
    def kinds(self):
        """Those of the last step's events."""
        return [event.kind for event in self.events]

    def all_facts(self, kind):
        """The data of each such event in the last step, and its seats by name."""
        return [
            event.data
            | {role: ", ".join(map(self.names.get, ids)) for role, ids in event.seats.items()}
            for event in self.events
            if event.kind == kind
        ]

    def facts(self, kind):
        (only,) = self.all_facts(kind)
        return only

    def read_by(self, viewer):
        return plain("\n".join(filter(None, (event.read_by(viewer) for event in self.events))))

    @property
    def text(self):
        """What the table was told in the last step, without Markdown."""
        return self.read_by(PUBLIC)

    @property
    def gm_text(self):
        return self.read_by(Viewer(gm=True))
