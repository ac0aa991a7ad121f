"""Users' text stays text, and typed names are forgiving."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bot import text
from bot.errors import Refusal

NAMES = ["Goblin", "Goblin 2", "Éowyn d’Arc", "Kira Vale", "Kiran"]
TRICKY = st.lists(
    st.sampled_from([*"*_~`|[]()<>#-\\@&!: \n\r\u2028\u202e\u200b1a🐉", "everyone", "here", "-# "])
).map("".join)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(TRICKY)
def test_escaped_text_is_inert_and_reads_back(typed):
    escaped = text.escape(typed)
    bare = re.sub(r"\\.", "§", escaped)
    assert not re.search(r"[\\*_~`|\[\]<\n\r\u2028\u202e]|^[>#-]", bare)
    assert not re.search(r"@(everyone|here|[!&]?\d)", escaped)
    assert text.plain(escaped) == text.one_line(typed)


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("goblin", "Goblin"),
        ("GOBLIN2", "Goblin 2"),
        ("  kira   vale ", "Kira Vale"),
        ("kira_v", "Kira Vale"),
        ("eowyn d'arc", "Éowyn d’Arc"),
        ("E\u0301ow", "Éowyn d’Arc"),
        ("Ｋｉｒａｎ", "Kiran"),
    ],
)
def test_an_exact_match_wins_and_then_a_unique_prefix(typed, found):
    assert text.find(typed, NAMES, "character") == found


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("kir", r"more than one.*Kira Vale.*Kiran"),
        ("Gobiln", r"Did you mean \*\*Goblin\*\*"),
        ("zzz", "Choose from"),
        ("", "no character"),
        ("**@everyone**", r"\\\*\\\*@\u200beveryone"),
    ],
)
def test_otherwise_the_refusal_points_the_way(typed, words):
    with pytest.raises(Refusal, match=words):
        text.find(typed, NAMES, "character")


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        ("https://a.example/my_sheet_2?tab_id=1", "https://a.example/my_sheet_2?tab_id=1"),
        ("_see_ http://a.example/~kira/a_b _", r"\_see\_ http://a.example/~kira/a_b \_"),
        ("https://a.example/a_b**c**_d_", r"https://a.example/a_b\*\*c\*\*\_d\_"),
        ("https://a.example/~~a~~", r"https://a.example/\~\~a\~\~"),
        ("https://_a_", r"https://\_a\_"),
        ("https://a.example/@everyone", "https://a.example/@\u200beveryone"),
    ],
)
def test_a_link_stays_whole_and_nothing_around_it_formats(typed, shown):
    assert text.escape(typed) == shown
    assert text.plain(shown) == typed


def test_names_in_other_scripts_stay_apart():
    names = ["かき", "がき", "कल", "काल", "🐉", "🐺"]
    assert [text.find(name, names, "character") for name in names] == names


def test_names_are_cleaned_or_refused():
    assert text.clean_name(" Kira\n\u202eVale ") == "Kira Vale"
    assert text.clean_name("👩\u200d🚀") == "👩\u200d🚀"
    assert text.clean_name("e\u0301" * 40) == "é" * 40
    for bad in ("", " \u200b\u200d ", "x" * 41):
        with pytest.raises(Refusal):
            text.clean_name(bad)


def test_whole_numbers():
    assert [text.whole_number(t, "It", -5, 5) for t in ("+3", "−2", " ５ ")] == [3, -2, 5]
    for bad in ("6", "1.5", "1_0", "", "9" * 5000):
        with pytest.raises(Refusal, match="from -5 to 5"):
            text.whole_number(bad, "It", -5, 5)


def test_clipping_leaves_no_dangling_escape():
    assert text.clip("abc", 3) == "abc"
    assert text.clip("ab\\*cd", 4) == "ab…"


def test_autocomplete_puts_beginnings_first():
    assert text.narrow("ra", ["Kira", "Bram", "Ràven", "Ogre"]) == ["Ràven", "Kira", "Bram"]
