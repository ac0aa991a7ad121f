"""`/scene`."""

from bot.services import campaigns
from bot.services.call import Call
from bot.services.reply import Reply
from bot.storage import story
from bot.text import clean_name, escape

MAX_TITLE = 100


async def mark(call: Call, title: str) -> Reply:
    campaign = campaigns.run_here(call)
    title = clean_name(title, "title", MAX_TITLE)
    await story.save(call.tx, call.new_passage(story.SCENE, title))
    return campaigns.announce(call, campaign, f"## 🎬 {escape(title)}")
