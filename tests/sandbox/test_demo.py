import socket

import pytest
from playwright.sync_api import expect

from bot.errors import Refusal
from bot.sandbox import demo
from tests.sandbox import browser


@pytest.mark.parametrize("system", demo.demo_systems())
async def test_each_demo_opens_with_a_welcome_and_a_move_for_its_first_viewer(system):
    async with demo.open_demo(system) as preview:
        viewer, history = preview.viewers[0], preview.env.backend.messages[preview.channel.id]
        welcome, *rest = [m for _, m in sorted(history.items()) if m.visible_to(viewer.id)]
        assert len(welcome.content.splitlines()) > 1 and "Viewing as" in welcome.content
        assert any(f"<@{viewer.id}>" in message.content and message.components for message in rest)


@pytest.mark.parametrize("system", demo.demo_systems())
async def test_one_person_finishes_each_demo_by_tapping(table, system):
    lines = (demo._SCRIPTS / f"{system}.play").read_text().splitlines()
    out = (await table.run(*(line for line in lines if not line.startswith("#")))).last
    for _ in range(200):
        (post,) = [post for post in out.messages if post.offers]
        assert "ana" in post.offers and "`/" not in out.text
        label = post.offers["ana"][0]
        out = await table.press("ana", label, on=post)
        if label == "End encounter":
            break
    assert "has ended" in out.public


async def test_a_port_in_use_is_refused():
    with socket.create_server(("127.0.0.1", 0)) as taken, pytest.raises(Refusal, match="--port"):
        async with demo.open_demo("freeform", taken.getsockname()[1]):
            pass


@pytest.mark.skipif(not browser.CHROMIUM, reason="Chromium is not on the PATH")
def test_the_demo_is_played_in_a_browser():
    with browser.open_demo(width=1280, height=720) as page:
        assert page.viewer == "ana"
        expect(page.timeline.get_by_text("You are Kira")).to_be_in_viewport(ratio=1)
        page.press("Attack Ogre")
        expect(page.timeline).to_contain_text("Kira attacks Ogre")
        page.press("Take it")
        expect(page.timeline).to_contain_text("Club reaches Kira")
        page.view_as("bo")
        page.command("roll", "1d1+4241")
        expect(page.timeline).to_contain_text("4242")
