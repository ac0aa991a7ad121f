"""Discord's limits on what a bot sends, checked apart from the simulator's own checks."""


def over_limits(body):
    """A line for each limit that the body of a request breaks."""
    if not isinstance(body, dict):
        return []
    sizes = _sizes(body.get("data") or body)
    return [f"{what}: {size} > {limit}" for what, size, limit in sizes if size > limit]


def _sizes(message):
    yield "content", len(message.get("content") or ""), 2000
    yield "nonce", len(str(message.get("nonce", ""))), 25
    yield "files", len(message.get("attachments") or []), 10
    yield "allowed users", len((message.get("allowed_mentions") or {}).get("users", [])), 100
    embeds = message.get("embeds") or []
    texts = [text for embed in embeds for text in _embed_texts(embed)]
    yield "embeds", len(embeds), 10
    yield "embed fields", max((len(embed.get("fields", [])) for embed in embeds), default=0), 25
    yield "all embed text", sum(size for _, size, _ in texts), 6000
    yield from texts
    rows = message.get("components") or []
    yield "rows", len(rows), 5
    for row in rows:
        yield "row width", len(row.get("components", [])), 5
        for control in row.get("components", []):
            yield "label", len(control.get("label") or ""), 80
            yield "custom id", len(control.get("custom_id") or ""), 100
            yield "select options", len(control.get("options", [])), 25
    choices = message.get("choices") or []
    yield "choices", len(choices), 25
    for choice in choices:
        yield "choice name", len(choice["name"]), 100
        yield "empty choice name", int(not choice["name"].strip()), 0
        yield "choice value", len(str(choice["value"])), 100


def _embed_texts(embed):
    yield "title", len(embed.get("title", "")), 256
    yield "description", len(embed.get("description", "")), 4096
    yield "author", len(embed.get("author", {}).get("name", "")), 256
    yield "footer", len(embed.get("footer", {}).get("text", "")), 2048
    for field in embed.get("fields", []):
        yield "field name", len(field["name"]), 256
        yield "field value", len(field["value"]), 1024
