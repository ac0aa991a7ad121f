"""Fights played as someone who only taps would play them."""

import random
from statistics import median

MOST_TAPS = 900


async def play_by_offers(table, opening, seed=None):
    """Presses offered buttons until the fight ends, and gives the median lines of a post.

    With no seed it is always the recommended button. With one, any of them a third of the time.
    """
    rng, out, lengths = random.Random(seed), opening, []
    for _ in range(MOST_TAPS):
        (post,) = [post for post in out.messages if post.offers]
        lengths.append(len(post.text.split("\n")))
        user, labels = rng.choice(sorted(post.offers.items()))
        label = rng.choice(labels) if seed is not None and rng.random() < 1 / 3 else labels[0]
        label = "End encounter" if "End encounter" in labels else label
        out = await table.press(user, label, on=post)
        assert out.public and "⛔" not in out.text, (user, label, out)
        if label == "End encounter":
            return median(lengths)
    raise AssertionError(f"The fight has not ended after {MOST_TAPS} taps: {out}")
