"""The log on standard error, as text or as one JSON object a line. It never holds the token."""

import json
import logging
from datetime import UTC, datetime


class Formatter(logging.Formatter):
    def __init__(self, style: str, token: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        self._as_json, self._token = style == "json", token

    def format(self, record: logging.LogRecord) -> str:
        if not self._as_json:
            return self._redacted(super().format(record))
        fields = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname,
            "logger": record.name,
            "message": self._redacted(record.getMessage()),
        }
        if record.exc_info:
            fields["exception"] = self._redacted(self.formatException(record.exc_info))
        return json.dumps(fields)

    def _redacted(self, text: str) -> str:
        return text.replace(self._token, "[token]")


def start(style: str, token: str) -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(Formatter(style, token))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.captureWarnings(True)
    for name in ("bot", "cogs"):
        logging.getLogger(name).setLevel(logging.INFO)
