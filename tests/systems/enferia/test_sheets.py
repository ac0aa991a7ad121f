import pytest
from pydantic import ValidationError

from bot.engine import EditContext
from bot.errors import Refusal
from bot.systems.enferia import SYSTEM
from bot.systems.enferia.dressing import Create, Rest, Unwear, Wear
from bot.systems.enferia.garments import Garment
from bot.systems.enferia.moves import Strip
from bot.systems.enferia.sheet import EnferiaSheet
from tests.kit.rules_table import RulesTable
from tests.systems.enferia.duellists import NPC, PLAYER, duel, duellist, mira, sophie, worn


def test_the_examples_start_with_14_and_7_energy():
    assert (mira().energy, mira().max_energy, mira().defense) == (14, 14, 5)
    assert (sophie().energy, sophie().defense, len(sophie().at_stake)) == (7, 5, 5)


@pytest.mark.parametrize(
    ("stats", "defense", "energy"), [((2, 1, 1), 5, 20), ((3, 1, 1), 5, 25), ((6, 6, 6), 12, 90)]
)
def test_derived_values(stats, defense, energy):
    sheet = duellist("gloves", *stats)
    assert (sheet.defense, sheet.max_energy) == (defense, energy)


@pytest.mark.parametrize("context", [PLAYER, NPC])
def test_every_character_is_confirmed_adult(context):
    with pytest.raises(Refusal, match="adult:True"):
        Create(body=4).make(context)
    with pytest.raises(Refusal, match="`adult`"):
        EnferiaSheet.model_validate({"build": {"body": 4, "adult": False}}).check_limits(context)


def test_the_stat_budget_binds_players_alone():
    creation = Create(body=3, magic=2, adult=True)
    with pytest.raises(Refusal, match="add up to 5, and the limit is 4"):
        creation.make(PLAYER)
    assert creation.make(NPC).points == 5
    assert creation.make(EditContext({"stat_points": 5})).points == 5
    with pytest.raises(Refusal, match="`body` must be a whole number from 0 to 6"):
        Create(body=7, adult=True).make(NPC)
    with pytest.raises(Refusal, match="Share 4 points"):
        Create(adult=True).make(PLAYER)


@pytest.mark.parametrize(
    ("names", "cost", "covers", "layer"),
    [
        ("gloves", 0, "hands", "inner"),
        ("necklace", 0, "", "inner"),
        ("sandals shoes", 1, "feet", "outer"),
        ("socks", 1, "feet", "inner"),
        ("hat", 1, "head", "inner"),
        ("bra", 2, "upper", "inner"),
        ("panties loincloth", 2, "lower", "inner"),
        ("stockings", 2, "legs", "inner"),
        ("boots", 2, "feet", "outer"),
        ("cloak", 2, "upper lower", "loose"),
        ("top corset", 3, "upper", "outer"),
        ("skirt", 3, "lower", "outer"),
        ("trousers", 4, "lower legs", "outer"),
        ("jacket", 4, "upper", "outermost"),
        ("robe dress", 6, "upper lower", "outer"),
    ],
)
def test_the_catalogue(names, cost, covers, layer):
    for garment in map(Garment.model_validate, names.split()):
        assert (garment.cost, garment.covers, garment.layer) == (cost, covers.split(), layer)


@pytest.mark.parametrize(
    ("outfit", "price"), [("hat+1", 2), ("skirt+1", 5), ("skirt + 2", 7), ("robe+3", 15)]
)
def test_extra_security_stacks_at_half_the_cost_rounded_up(outfit, price):
    assert mira(outfit).max_energy == 20 - price


def test_layers():
    sheet = duellist("bra, top, jacket, cloak, stockings, trousers, socks", 6)
    over = {g.name: [b.name for b in sheet.worn if b.blocks(g)] for g in sheet.worn}
    assert {name: names for name, names in over.items() if names} == {
        "bra": ["top", "jacket"],
        "top": ["jacket"],
        "stockings": ["trousers"],
    }


def test_a_garment_that_cannot_be_targeted_blocks_nothing():
    sheet = mira("bra")
    Wear(garment="shawl", cost=0, covers="upper", layer="outermost").apply(sheet, PLAYER)
    bra, shawl = sheet.worn
    assert not shawl.blocks(bra) and shawl.changed(cost=1).blocks(bra)


def test_dressing_shows_the_energy_left():
    sheet = mira("gloves")
    assert "Energy 15/15" in Wear(garment="Loin, STOCKINGS,sandals,").apply(sheet, PLAYER)
    assert "Energy 14/14" in Wear(garment="loincloth", security=1).apply(sheet, PLAYER)
    assert sheet == mira("gloves, loincloth+1, stockings, sandals")
    assert "Energy 18/18" in Unwear(garment="loincloth, sandals").apply(sheet, PLAYER)
    assert "Energy 20/20" in Unwear(garment="all").apply(sheet, PLAYER)


@pytest.mark.parametrize(
    ("typed", "name", "cost", "covers"),
    [
        ("Loin-cloth", "loincloth", 2, "lower"),
        ("high stockings", "high stockings", 2, "legs"),
        ("top hat", "top hat", 1, "head"),
        ("modest bra", "modest bra", 2, "upper"),
        ("skimpy bra", "skimpy bra", 1, "upper"),
        ("buttoned jacket", "buttoned jacket", 4, "upper"),
        ("unbuttoned jacket", "unbuttoned jacket", 3, "upper"),
        ("suit of leather armour", "suit of leather armour", 6, "upper lower legs"),
    ],
)
def test_a_described_garment_takes_the_catalogues_figures(typed, name, cost, covers):
    (garment,) = mira(typed).worn
    assert (garment.name, garment.cost, garment.covers) == (name, cost, covers.split())
    assert Garment.model_validate(name) == garment


def test_a_described_garment_may_have_its_own_cost_and_is_dropped_by_its_last_word():
    sheet = mira("hat")
    Wear(garment="silk robe", cost=4).apply(sheet, PLAYER)
    assert sheet.worn[-1].details() == "cost 4; upper, lower; outer"
    assert "Energy 19/19" in Unwear(garment="robe").apply(sheet, PLAYER)


def test_a_custom_garment_is_not_taken_for_a_longer_catalogue_name():
    sheet = mira("gloves")
    Wear(garment="cap", cost=1, covers="Head").apply(sheet, PLAYER)
    assert sheet.worn[-1] == Garment(name="cap", cost=1, covers=["head"])


def test_an_outfit_may_take_energy_to_zero_but_not_below():
    assert mira("robe, trousers, jacket, skirt, top").max_energy == 0
    with pytest.raises(Refusal, match="would cost 21 Energy, and these stats give 20"):
        mira("robe, trousers, jacket, skirt, top, hat")


@pytest.mark.parametrize(
    ("wear", "why"),
    [
        ({"garment": "gloves", "security": 1}, "takes no `security`"),
        ({"garment": "sandals"}, "already in the outfit"),
        ({"garment": "rober"}, "not in the catalogue. Did you mean .*robe"),
        ({"garment": "s"}, "fits more than one"),
        ({"garment": " , "}, "Name from 1 to 20"),
        ({"garment": "hat+99"}, "`security` must be"),
        ({"garment": "sash", "cost": 7}, "`cost` must be"),
        ({"garment": "sash", "cost": 1, "covers": "uper"}, "no zone called"),
        ({"garment": "x" * 29, "cost": 1}, "the limit is 28"),
        ({"garment": ",".join(f"pin {n}" for n in range(17)), "cost": 0}, "holds 20 garments"),
    ],
)
def test_bad_dressing_is_explained(wear, why):
    with pytest.raises(Refusal, match=why):
        Wear(**wear).apply(mira(), PLAYER)


@pytest.mark.parametrize("edit", [Wear(garment="hat"), Unwear(garment="sandals"), Rest()])
@pytest.mark.parametrize("by_gm", [False, True])
def test_nothing_is_dressed_or_rested_mid_duel(edit, by_gm):
    with pytest.raises(Refusal, match="during a duel"):
        duel().edit("Mira", edit, by_gm=by_gm)


def test_only_a_gm_sets_fields_mid_duel():
    with pytest.raises(Refusal, match="Only a GM sets Energy"):
        mira().set_field("energy", "3", EditContext({}, fighting=True))
    table = duel()
    table.set("Mira", "energy", 3)
    assert table.sheet("Mira").energy == 3


def test_stats_are_shared_out_afresh_in_one_step():
    sheet = mira()
    with pytest.raises(Refusal, match="field:Stats"):
        mira().set_field("magic", "4", PLAYER)
    with pytest.raises(Refusal, match="outfit would cost 6"):
        mira().set_field("body", "1", PLAYER)
    sheet.set_field("stats", "0, 3, 1", PLAYER)
    assert sheet.values() == {"Body": 0, "Magic": 3, "Cunning": 1, "Defense": 5, "Energy": 14}


def test_fields_are_listed_and_energy_stays_within_its_pool():
    sheet = mira()
    assert sheet.field_names() == ["Body", "Magic", "Cunning", "Stats", "Energy"]
    assert sheet.set_field("en", "3", PLAYER) == "Energy 14 → 3"
    assert sheet.condition.energy_spent == 11
    for field, value, why in [
        ("energy", "15", "from 0 to 14"),
        ("stats", "2 2", "in that order"),
        ("defence", "9", "follows from the stats"),
    ]:
        with pytest.raises(Refusal, match=why):
            sheet.set_field(field, value, PLAYER)


def test_losses_last_until_a_rest_and_leave_the_build_alone():
    table = duel(second=sophie(energy=2))
    table.act("Mira", Strip(garment="hat"), dice=[2])
    sheet = table.sheet("Sophie")
    assert "hat" not in worn(table, "Sophie")
    assert (sheet.build, sheet.max_energy) == (sophie().build, 7)
    with pytest.raises(Refusal, match="lost or damaged"):
        Wear(garment="hat").apply(sheet, PLAYER)
    assert "Energy 7/7. Restored: hat" in Rest().apply(sheet, PLAYER)
    assert sheet == sophie()


def test_nobody_joins_already_defeated():
    table = duel(second=sophie("hat"))
    table.act("Mira", Strip(garment="hat"), dice=[2])
    with pytest.raises(Refusal, match="/enferia rest"):
        RulesTable(SYSTEM).join("Sophie", table.sheet("Sophie"))
    with pytest.raises(Refusal, match="/enferia wear"):
        table.join("Vera", mira("gloves"))


def test_a_duel_does_not_begin_with_someone_who_undid_their_outfit_in_the_lobby():
    table = RulesTable(SYSTEM)
    table.join("Mira", mira())
    table.edit("Mira", Unwear(garment="all"), by_gm=False)
    with pytest.raises(Refusal, match="would start defeated"):
        table.begin()


def test_the_table_is_told_of_tiredness_and_of_extra_stat_points():
    table = duel(mira(energy=3), duellist("hat", 6, 2))
    tired, strong = table.all_facts("introduced")
    assert (tired["energy"], strong["points"], strong["allowed"]) == ([3, 14], 8, 4)
    assert table.text.count("not rested") == table.text.count("where this duel expects") == 1


def test_a_hand_typed_sheet_names_catalogue_garments_and_starts_rested():
    outfit = [{"name": "loincloth", "security": 1}, "gloves", "stockings", "sandals"]
    sheet = EnferiaSheet.model_validate({"build": {"adult": True, "body": 4, "outfit": outfit}})
    sheet.fit_condition()
    sheet.check_limits(PLAYER)
    assert sheet == mira()
    with pytest.raises(ValidationError, match="portrait"):
        EnferiaSheet.model_validate({"build": {"adult": True, "portrait": "a.png"}})


@pytest.mark.parametrize(
    ("build", "remains", "why"),
    [
        ({"magic": 1}, {}, "limit is 4"),
        ({"outfit": ["hat", "Hat"]}, {}, "twice"),
        ({"outfit": ["robe", "dress", "coveralls", "top"]}, {}, "Shorten `outfit`"),
        ({"outfit": [{"name": "a,b", "cost": 1}]}, {}, "comma"),
        ({"outfit": [{"name": "a\nb", "cost": 1}]}, {}, "stray spaces"),
        ({"outfit": ["hat"]}, {"hat": ["robe"]}, "`remains` holds more"),
        ({"outfit": ["hat"]}, {"hat": [{"name": "hat", "security": 1}]}, "`remains` holds more"),
    ],
)
def test_an_import_that_play_could_not_produce_is_refused(build, remains, why):
    data = {"build": {"adult": True, "body": 4, **build}, "condition": {"remains": remains}}
    with pytest.raises(Refusal, match=why):
        EnferiaSheet.model_validate(data).check_limits(PLAYER)
