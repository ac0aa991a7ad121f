"""The one exception that users are meant to read."""


class Refusal(Exception):
    """A request that cannot be granted. The message says why and what to do instead.

    The message is Markdown, so users' text inside it goes through `bot.text.escape`.
    """
