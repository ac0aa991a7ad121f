"""EFE played at random, with every Threshold, status and kind of ability in the mix."""

from contextlib import suppress

from bot.dice.source import SeededDice
from bot.engine import TURN, EditContext, Scene
from bot.errors import Refusal
from bot.systems.efe import SYSTEM
from bot.systems.efe.moves.by_hand import DealDamage, GiveStatus
from bot.systems.efe.moves.challenges import AskForRoll, Challenge
from bot.systems.efe.moves.intentions import Intend
from bot.systems.efe.moves.odd_even import OddOrEven
from bot.systems.efe.moves.using import Use, usable
from bot.systems.efe.odds import Odds
from bot.systems.efe.rules import rolling
from bot.systems.efe.sheet.abilities import GearKind, Theme, Trigger
from bot.systems.efe.sheet.dice import total
from bot.systems.efe.sheet.drafts import Claim, WriteFeature, WriteGear, WriteSpecial
from bot.systems.efe.sheet.edits import Create
from bot.systems.efe.sheet.statuses import INFLICTABLE
from bot.systems.efe.sheet.tables import EFFECT_DICE, Garments, Rating, Threshold, rating_points
from bot.systems.efe.state import Act, Deed, Plan, Side
from bot.text import plain
from tests.kit.random_fights import Autoplayer
from tests.kit.rules_table import RulesTable

STATUSES = list(INFLICTABLE)
TRACKER_ONLY = {"down", "owes an Intention"}
SOURCES = [None, "fire", "air"]


class Player(Autoplayer):
    system = SYSTEM

    def __init__(self, level=None):
        self.level = level

    def new_table(self, rng, seed):
        options = {
            "response_cost": rng.choice([0, 1, 1, 2]),
            "unanswered": rng.choice(["judge", "judge", "succeeds"]),
            "oddeven": rng.choice(["ask", "free"]),
            "tie_cost": rng.choice(["SkP", "SkP", "SP", "HP", "none"]),
            "approvals": rng.random() < 0.3,
        }
        return RulesTable(SYSTEM, options=options, order=rng.choice(SYSTEM.turn_orders), seed=seed)

    def sheet(self, rng, npc):
        level = self.level or rng.choice([1, 10, 25])
        ratings = dict.fromkeys(map(str.lower, Rating), 1)
        favourite = rng.choice(list(ratings))
        for _ in range(rating_points(level) - len(ratings)):
            open_to = [name for name in ratings if level > 1 or ratings[name] < 6]
            favoured = [favourite, favourite] if favourite in open_to else []
            ratings[rng.choice(open_to + favoured)] += 1
        context = EditContext({}, npc=npc)
        sheet = Create(level=level, garments=rng.choice(list(Garments)), **ratings).make(context)
        edits = [Claim(name=one) for one in rng.sample(list(Threshold), 4)]
        edits += [WriteFeature(**_draft(rng, f"Feat {n}")) for n in range(2)]
        edits.append(WriteSpecial(**_draft(rng, "Finale")))
        edits.append(WriteGear(**_draft(rng, "Kit", kind=rng.choice(list(GearKind)))))
        for edit in edits:
            trial = sheet.model_copy(deep=True)
            with suppress(Refusal):
                edit.apply(trial, context)
                sheet = trial
        return sheet

    def play(self, table, prompt, rng):
        if prompt.seat is not None and rng.random() < 0.5:
            with suppress(Refusal):
                return self._command(table, prompt, rng)
        table.choose(prompt, rng.choice(prompt.choices))

    def _command(self, table, prompt, rng):
        seat, other = table.fight.seat(prompt.seat), rng.choice(table.fight.seats).name
        rating, status = rng.choice(list(Rating)), rng.choice(STATUSES)
        if prompt.kind == TURN and rng.random() < 0.6:
            move = Intend(
                rating=rating,
                target=rng.choice([None, other]),
                die=rng.choice(EFFECT_DICE),
                effect=rng.choice([None, None, "heal", "none"]),
                source=rng.choice(SOURCES),
                status=rng.choice([None, status]),
                then=rng.choice([None, Plan(action="again")]),
                any_foe=True,
            )
            return table.act(seat.name, move)
        by, action = rng.choice(
            [
                (seat.name, Use(name=rng.choice([*usable(seat), "Pass"]))),
                (seat.name, Use(name=rng.choice([*usable(seat), "Pass"]), target=other)),
                (seat.name, Challenge(rating=rating, target=rng.choice([None, other]))),
                (seat.name, OddOrEven(call="Odd", against=rng.choice([None, other]))),
                (None, AskForRoll(rating=rating, target=other)),
                (None, GiveStatus(name=status, target=other, source=rng.choice(SOURCES))),
                (None, DealDamage(amount=rng.randint(-10, 20), target=other)),
            ]
        )
        return table.act(by, action)

    def check(self, table):
        fight = table.fight
        for seat in fight.seats:
            sheet, record = seat.sheet, fight.state.of(seat)
            _check_one_picture(table, seat)
            assert all(0 <= pool.current <= pool.maximum for pool in sheet.pools())
            assert 0 <= record.intentions <= 2
            assert record.responses <= sheet.responses or sheet.owns(Threshold.POISE)
            assert record.gambles <= sheet.build.bonus(Rating.WILL)
            held = [status.name for status in sheet.condition.statuses]
            assert not ("Frozen" in held and "Burning" in held)
            assert all(sheet.used(one) <= (one.uses or 0) for one in sheet.abilities())
            assert not (
                sheet.down and any(p.seat == seat.id and p.kind == TURN for p in fight.prompts)
            )


def _check_one_picture(table, seat):
    fight, rating = table.fight, list(Rating)[table.fight.next_prompt % len(Rating)]
    live, standing = SYSTEM.live_sheet(fight, seat), SYSTEM.standing(fight, seat)
    assert standing.pools == [p for p in live.pools() if p.maximum and str(p) != "Special 0/1"]
    shown = "\n".join(section.text for section in live.sections())
    assert all(each in shown for each in {*standing.values, *standing.notes} - TRACKER_ONLY)
    slowed = live.values()["MS"] != live.build.movement
    assert (f"MS {live.values()['MS']}" in standing.values) == slowed
    if seat is not fight.seats[fight.next_prompt % len(fight.seats)]:
        return
    # The odds quote what the dice would be given.
    scene = Scene(SYSTEM, fight, SeededDice(0))
    side = Side(seat=seat.id, deed=Deed(act=Act.INTENTION, rating=rating))
    rolling.roll_side(scene, side)
    quoted = rolling.modifiers_for(live, Act.INTENTION, rating)
    assert total(0, quoted) == total(0, side.modifiers)
    if fight.next_prompt % 5 == 0:
        terms = plain(" ".join(map(str, quoted)))
        assert f"rolls d20 {terms}." in table.ask(seat.name, Odds(rating=rating))


def _draft(rng, name, **fields):
    draft = dict(
        name=name,
        trigger=rng.choice([None, *Trigger]),
        theme=rng.choice(list(Theme)) if name.startswith("Feat") else None,
        sustained=rng.random() < 0.3,
        rating=rng.choice(list(Rating)),
        bonus=rng.choice([0, 1, 2]),
        momentum=rng.choice([0, 0, 1]),
        die=rng.choice([None, *EFFECT_DICE]),
        effect=rng.choice([None, None, "heal"]),
        source=rng.choice(SOURCES),
        status=rng.choice([None, *STATUSES]),
        rounds=rng.choice([None, 1, 3]),
        uses=rng.choice([None, 1]),
        **fields,
    )
    return draft | {"reach": 3 * draft["bonus"]}
