"""The terms that are the referee's: stored on an NPC, or approved."""

import pytest

from bot.engine import EditContext
from bot.engine.editing import SetField
from bot.errors import Refusal
from bot.systems.tactile.calls import AskForRoll, Threaten
from bot.systems.tactile.odds import Odds
from bot.systems.tactile.possessions import Item
from bot.systems.tactile.rolls import Roll
from bot.systems.tactile.sheet import NewCharacter, TactileSheet
from tests.systems.tactile.scenes import ask, chits, give_turn, scene, threaten

NPC = EditContext({}, npc=True)
APPROVAL = [(None, "approval")]


def fight(**how):
    table = scene("Kira", "Bo", ogre=3, approvals=True, **how)
    table.set("Ogre", "hit", "2d6 hard")
    table.set("Ogre", "threat", "3d6 medium needing 2")
    give_turn(table, "Kira")
    return table


@pytest.mark.parametrize("terms", [{}, {"dice": 2, "difficulty": "hard"}])
def test_an_attack_on_the_stored_terms_needs_no_approval(terms):
    table = fight()
    assert table.buttons("Kira") == ["Attack Ogre: 2d6, 5+", "Pass"]
    assert "(5/9)" in table.ask("Kira", Odds(target="Ogre"))
    table.act("Kira", Roll(target="Ogre", **terms), dice=[1, 5])
    assert chits(table) == [3, 3, 2]


def test_an_attack_on_other_terms_waits_before_dice_or_tokens_are_used():
    table = fight()
    attack = Roll(dice=3, difficulty="easy", tokens=1, target="Ogre")
    table.act("Kira", attack)
    assert table.awaited() == APPROVAL
    table.press(None, "Refuse")
    assert table.awaited() == [("Kira", "turn")] and table.sheet("Kira").tokens == 3
    table.act("Kira", attack)
    table.press(None, "Approve", dice=[1, 1])
    assert chits(table) == [3, 3, 2] and table.sheet("Kira").tokens == 2


def test_a_roll_asked_for_something_else_becomes_an_attack_only_with_approval():
    table = fight()
    ask(table, "Kira", 9, "easy")
    table.act("Kira", Roll(target="Ogre"))
    assert table.awaited() == APPROVAL


def test_a_claim_waits_behind_a_request():
    table = fight()
    table.act("Bo", Item(names="rope"))
    table.act("Kira", Roll(dice=9, difficulty="easy", target="Ogre"))
    assert table.awaited() == APPROVAL
    table.press(None, "Refuse")
    assert (None, "item") in table.awaited()


def test_the_referee_leaves_out_whatever_the_npc_has_stored():
    table = fight()
    table.act(None, AskForRoll(characters="Kira", dice=4, target="Ogre"))
    assert table.facts("called")["terms"] == "4d6, hard, needing 5+"
    table.act(None, Threaten(characters="Bo"))
    called = table.facts("called")
    assert (called["terms"], called["against"]) == ("3d6, medium, needing 2 x 4+", "Ogre")
    threaten(table, "Bo", by="Ogre")
    assert table.facts("called")["terms"] == "1d6, medium, needing 4+"
    table.set("Ogre", "threat", "none")
    with pytest.raises(Refusal, match="Give `dice` and `difficulty`"):
        table.act(None, Threaten(characters="Bo"))


def test_a_hidden_npcs_terms_show_only_in_use():
    table = fight(hidden=True)
    table.set("Ogre", "hit", "2d6 hard")
    assert "2d6" not in table.text and table.buttons("Kira") == ["Attack Ogre", "Pass"]
    with pytest.raises(Refusal, match="No terms are known"):
        table.ask("Kira", Odds(target="Ogre"))
    table.act("Kira", Roll(dice=2, difficulty="hard", target="Ogre"))
    assert table.awaited() == APPROVAL
    table.queue("Kira", "attack Ogre spend 3")
    assert table.sheet("Kira").tokens == 1 and chits(table) == [3, 3, 2]
    give_turn(table, "Kira")
    table.press("Kira", "Again", dice=[6, 6])
    assert chits(table) == [3, 3, 1]


@pytest.mark.parametrize(
    ("answer", "terms"),
    [(None, "2d6, easy"), ("Same terms", "1d6, very hard"), ("Call it off", "")],
)
def test_between_players_the_referee_sets_the_defence(answer, terms):
    table = fight()
    table.act("Kira", Roll(dice=1, difficulty="very hard", tokens=1, target="Bo"))
    table.press(None, "Approve")
    table.time_out()
    assert table.awaited() == [(None, "defence")]
    if answer:
        table.press(None, answer)
    else:
        threaten(table, "Bo", 2, "easy")
    owed = [prompt.text.partition(", needing")[0] for prompt in table.prompts("Bo")]
    assert owed == ([f"defend against **Kira**: {terms}"] if terms else [])


def test_a_raise_is_asked_for_and_a_harmless_edit_is_not():
    table = fight()
    table.own_edit("Kira", SetField(field="description", value="Tall"))
    table.own_edit("Kira", SetField(field="max tokens", value="2"))
    assert not table.fight.requests
    table.own_edit("Kira", SetField(field="tokens", value="9"))
    assert table.sheet("Kira").tokens == 2
    table.press(None, "Approve")
    assert table.sheet("Kira").tokens == 9


@pytest.mark.parametrize(
    ("text", "why"), [("hard", "like `3d6 hard`"), ("21d6 easy", "20"), ("1 easy need 2", "more")]
)
def test_bad_terms_are_refused(text, why):
    with pytest.raises(Refusal, match=why):
        NewCharacter(hit=text).make(NPC)


def test_only_an_npc_takes_terms():
    with pytest.raises(Refusal, match="Only an NPC"):
        NewCharacter(threat="2d6 easy").make(EditContext({}))


@pytest.mark.parametrize("dice", [0, 21])
def test_imported_terms_are_checked(dice):
    data = {"build": {"hit": {"dice": dice, "difficulty": "easy"}}}
    with pytest.raises(Refusal, match=r"build\.hit"):
        TactileSheet.model_validate(data).check_limits(NPC)


def test_terms_travel_in_a_sheets_file():
    made = NewCharacter(hit="2d6 hard", threat="0 easy").make(NPC)
    copy = TactileSheet.model_validate_json(made.model_dump_json())
    copy.check_limits(NPC)
    assert (copy.build.hit.short, copy.build.threat.short) == ("2d6, 5+", "0d6, 3+")
