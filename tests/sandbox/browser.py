"""`turnkeeper demo` in headless Chromium.

To remake the README's picture: python -m tests.sandbox.browser docs/images/demo.png
"""

import shutil
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
QUIET = ["--disable-quic", "--disable-background-networking", "--disable-component-update"]
SETTLED = "window.simcordPreview?.ready && !window.simcordPreview.pendingAction"


class Demo:
    def __init__(self, page):
        self.page = page
        self.timeline = page.locator("#channel-message-list")
        self._settle()

    @property
    def viewer(self):
        return self.page.locator("#viewer-picker option:checked").inner_text()

    def view_as(self, user):
        self.page.locator("#viewer-picker").select_option(label=user)
        self._settle()

    def press(self, label):
        with self._new_message():
            self.timeline.get_by_role("button", name=label, exact=True).last.click()

    def command(self, name, first_option=""):
        keyboard = self.page.keyboard
        self.page.locator("#channel-composer-input").click()
        keyboard.type(f"/{name}")
        expect(self.page.locator("#command-picker-listbox")).to_be_visible()
        keyboard.press("Tab")
        keyboard.type(first_option)
        with self._new_message():
            self.page.locator("#send-message").click()

    @contextmanager
    def _new_message(self):
        newest = "window.simcordPreview.projectedMessageIds.at(-1)"
        before = self.page.evaluate(newest)
        yield
        self._until(f"{newest} !== '{before}'")
        self._settle()

    def _settle(self):
        self._until(SETTLED)

    def _until(self, condition):
        self.page.wait_for_function(f"() => {condition}")


@contextmanager
def open_demo(*arguments, width=1100, height=900):
    command = [sys.executable, "-m", "bot", "demo", "--no-browser", *arguments]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as demo:
        try:
            announced = demo.stdout.readline()
            assert announced, demo.stderr.read()
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
                page = browser.new_page(viewport={"width": width, "height": height})
                page.goto(announced.split()[-1])
                yield Demo(page)
        finally:
            demo.terminate()
        errors = demo.communicate(timeout=60)[1]
    assert (demo.returncode, errors) == (0, ""), errors


if __name__ == "__main__":
    with open_demo(width=880, height=1000) as opened:
        opened.press("Attack Ogre")
        opened.press("Parry")
        opened.page.mouse.move(0, 0)
        opened.page.locator("#channel-layout").screenshot(path=sys.argv[1])
