"""The story's page, and Discord's Markdown on it."""

from base64 import b64encode
from hashlib import sha256

import pytest

from bot.services.story import page
from bot.services.story.markdown import to_html
from bot.storage.story import FIGHT, POST, SCENE, Passage

HIDE = '<label class="spoiler"><input type="checkbox" aria-label="Spoiler"><span>'
SHOW = "</span></label>"
LINK = '<a href="https://example.org/a_b" rel="noopener noreferrer nofollow">'


@pytest.mark.parametrize(
    ("typed", "html"),
    [
        ("*a* **b** __c__ ~~d~~", "<em>a</em> <strong>b</strong> <u>c</u> <s>d</s>"),
        ("*a ||**b**\n\nc|| d*", f"<em>a {HIDE}<strong>b</strong><br><br>c{SHOW} d</em>"),
        ("||https://example.org/a_b||", f"{HIDE}{LINK}https://example.org/a_b</a>{SHOW}"),
        ("`||a||` \\|\\|b\\|\\| ||c", "<code>||a||</code> ||b|| ||c"),
        ("<script>x</script> &lt;", "&lt;script&gt;x&lt;/script&gt; &amp;lt;"),
        ("[a](javascript:x) <data:x> //a.org", "[a](javascript:x) &lt;data:x&gt; //a.org"),
        ('![a](https://example.org/a_b "t")', f"!{LINK}a</a>"),
        ("<@1> <#2> <a:wave:3> <t:60:R>", "@someone #channel :wave: 1970-01-01 00:01 UTC"),
        ("a\n-# *b*", "a<br>\n<small><em>b</em></small>"),
        pytest.param("-# " * 999 + "a", f"<small>{'-# ' * 998}a</small>", id="no recursion"),
    ],
)
def test_markdown(typed, html):
    assert to_html(typed) == f"<p>{html}</p>\n"


def test_a_quote_ends_with_its_line_and_a_typed_heading_is_no_scene():
    assert to_html("> a\nb") == "<blockquote>\n<p>a</p>\n</blockquote>\n<p>b</p>\n"
    assert to_html("## a") == '<p class="loud">a</p>\n'


def passage(kind, text, **more):
    return Passage(1, 1, 1, 0, 1, kind, text, **more)


def test_names_stay_text_and_a_portrait_is_embedded_once():
    post = passage(POST, "Hi", speaker="<i>", data={"character": 7})
    told = [passage(SCENE, "<i>"), post, post]
    html = page.build("<i>", told, {}, {7: b"seven", 8: b"eight"}, 10**6).data.decode()
    assert "<i>" not in html and '<a href="#scene-1">&lt;i&gt;</a>' in html
    assert html.count("base64,") == html.count("c2V2ZW4=") == 1 and html.count("portrait p7") == 2
    style = html.partition("<style>")[2].partition("</style>")[0]
    assert f"'sha256-{b64encode(sha256(style.encode()).digest()).decode()}'" in html


def test_a_long_story_loses_its_transcripts_and_then_its_beginning():
    told = [passage(POST, f"Post {n}. " + "é" * 500) for n in range(20)]
    told.append(passage(FIGHT, "A fight", id=3))
    for room, first, folded in (
        (99_000, True, True),
        (40_000, True, False),
        (15_000, False, False),
    ):
        made = page.build("Ashes", told, {3: ["blow " * 100] * 50}, {}, room)
        assert len(made.data) <= room and made.is_cut != folded and b"Post 19." in made.data
        assert (b"Post 0." in made.data, b"<details>" in made.data) == (first, folded)
