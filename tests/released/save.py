"""Fills a new folder of saved data from its setup.play: `python -m tests.released.save FOLDER`.

Run it once, for a release that changes a stored format. Never run it on a released folder.
"""

import asyncio
import json
import re
import sys
import tempfile
from pathlib import Path

from bot.storage.files import snapshot
from tests.kit.discord_table import open_table

CREATED = re.compile(r"(\w+): /\w+ create name:(\w+)")


async def save(folder):
    if (folder / "turnkeeper.sqlite").exists():
        sys.exit(f"{folder} is filled already. Make a new folder.")
    buttons = {}
    with tempfile.TemporaryDirectory() as scratch:
        async with open_table(Path(scratch, "turnkeeper.db")) as table:
            for part in (folder / "setup.play").read_text(encoding="utf-8").split("\n\n")[1:]:
                game = part.split()[1]
                out = await table.run(part)
                assert "⛔" not in out.text, out
                buttons[game] = {
                    button["label"]: button["custom_id"]
                    for post in out.messages
                    for row in post.message.components
                    for button in row["components"]
                    if "label" in button and not button.get("disabled")
                }
                user, name = CREATED.search(part).groups()
                await _keep(table, f"{user}: /sheet export {name}", folder / f"{game}.json")
            await _keep(table, "in tactile\ngm: /campaign export", folder / "campaign.json")
        snapshot(table.database, folder / "turnkeeper.sqlite")
    (folder / "buttons.json").write_text(json.dumps(buttons, indent=2) + "\n", encoding="utf-8")


async def _keep(table, script, path):
    files = (await table.run(script)).files
    path.write_bytes(next(data for name, data in files.items() if name.endswith(".json")))


if __name__ == "__main__":
    asyncio.run(save(Path(sys.argv[1])))
