"""What a failed request means, read from the server's own words."""

import json
import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Literal

from judged.config.secrets import mask
from judged.records.errors import JudgedError

_QUOTA = re.compile(r"insufficient_quota|per[ _-]?day|daily|exceeded your current quota", re.IGNORECASE)
_TOO_LONG = re.compile(
    r"context[ _](length|size|window)|maximum context|max_model_len|too many (input )?tokens"
    r"|(prompt|input) is too (long|large)|input token count|reduce the length",
    re.IGNORECASE,
)
_FILTER = re.compile(r"content_filter|content_policy|content management policy", re.IGNORECASE)


class CallError(JudgedError):
    """One request gave nothing usable. Others may still succeed."""


class TooLong(CallError):
    """The prompt does not fit into the model's window."""


class Outage(CallError):
    """The server could not answer now, and might later."""

    def __init__(self, message: str, kind: Literal["busy", "fault", "timeout"], wait_s: float | None = None):
        super().__init__(message)
        self.kind, self.wait_s = kind, wait_s


def quote(text: str, longest: int = 300) -> str:
    """A server's or a model's words for a message. Masking comes first: a key cut in two is not found."""
    line = " ".join(mask(text).split()).encode(errors="replace").decode()
    return line if len(line) <= longest else line[:longest] + "…"


@dataclass(frozen=True, slots=True)
class Rejection:
    """A response whose status is not success."""

    status: int
    body: str
    headers: Mapping[str, str]

    def __str__(self) -> str:
        if location := self.headers.get("location"):
            return (
                f"HTTP {self.status}: redirects are not followed, so use {quote(location.partition('?')[0])}"
            )
        return f"HTTP {self.status}: {self.message}"

    @property
    def message(self) -> str:
        return quote(self.field("message") or self.body) or "no message"

    def field(self, name: str) -> str:
        """One field of the error, in any of the shapes that servers give it."""
        with suppress(ValueError, LookupError, AttributeError, RecursionError):
            document = json.loads(self.body)
            document = document[0] if isinstance(document, list) else document
            error = document.get("error", document)
            return str((error if isinstance(error, dict) else {"message": error}).get(name) or "")
        return ""

    @property
    def out_of_quota(self) -> bool:
        # Gemini words its limits by the minute and by the day alike, and names the one that was hit.
        spent = bool(_QUOTA.search(self.body)) and ("PerDay" in self.body or "PerMinute" not in self.body)
        return self.status == 402 or (self.status == 429 and spent)

    @property
    def too_long(self) -> bool:
        if self.status == 429:
            # "Too many tokens" is then about the minute. Only a request above the whole limit can never pass.
            return "request too large" in self.message.lower()
        return self.status == 413 or bool(_TOO_LONG.search(f"{self.field('code')} {self}"))

    @property
    def filtered(self) -> bool:
        return bool(_FILTER.search(self.body))

    @property
    def outage(self) -> Outage | None:
        if self.status in (429, 503, 529):
            return Outage(str(self), "busy", self._wait_s())
        if self.status in (408, 409) or (self.status >= 500 and self.status != 501):
            return Outage(str(self), "fault", self._wait_s())
        return None

    def _wait_s(self) -> float | None:
        after = self.headers.get("retry-after", "")
        with suppress(ValueError):
            return max(0, float(self.headers.get("retry-after-ms", "")) / 1000)
        with suppress(ValueError):
            return max(0, float(after))
        with suppress(ValueError):
            return max(0, parsedate_to_datetime(after).timestamp() - time.time())
        return None
