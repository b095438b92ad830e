"""What a failed request means, read from the server's own words."""

import json
import re
import time
from asyncio import Future
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parsedate_to_datetime
from typing import Any, Literal, Self

from judged.records.errors import JudgedError
from judged.text.wording import cut

_QUOTA = re.compile(r"insufficient_quota|per[ _-]?day|daily|exceeded your current quota", re.IGNORECASE)
_TOO_LONG = re.compile(
    r"context[ _](length|size|window|limit)|maximum context|max_model_len|max_new_tokens"
    r"|too many (input )?tokens|(prompt|input) is too (long|large)|input token count|reduce the length",
    re.IGNORECASE,
)
_FILTER = re.compile(
    r'content_filter|content_policy|content management policy|"flagged_input"', re.IGNORECASE
)
_ACCOUNT = re.compile(r"api[ _-]?key|credit balance|billing|quota|usage limit", re.IGNORECASE)
_BROKEN_OFF = re.compile(r"error|abort|insufficient")


class CallError(JudgedError):
    """One request gave nothing usable. Others may still succeed."""


class TooLong(CallError):
    """The prompt does not fit into the model's window."""


class PromptCut(CallError):
    """The server answered without reading the whole prompt."""


class OutOfTokens(CallError):
    """The reply's limit was used up, and the server says so with an error."""


class Outage(CallError):
    """The server could not answer now, and might later."""

    pending: "Future[Any] | None" = None
    """The request that timed out, if it was left running. Whoever catches this awaits or cancels it."""

    def __init__(self, message: str, kind: Literal["busy", "fault", "timeout"], wait_s: float | None = None):
        super().__init__(message)
        self.kind, self.wait_s = kind, wait_s


def quote(text: str, longest: int = 300) -> str:
    """A server's or a model's words for a message."""
    return cut(" ".join(text.split()).encode(errors="replace").decode(), longest)


@dataclass(eq=False)
class Rejection(CallError):
    """A response whose status is not success."""

    status: int
    body: str
    headers: Mapping[str, str]

    @classmethod
    def within(cls, document: Any, headers: Mapping[str, str]) -> Self | None:
        """A gateway that has already sent 200 puts a later failure into the body."""
        with suppress(LookupError, TypeError, AttributeError):
            choice = (document.get("choices") or [{}])[0]
            error, ending = document.get("error") or choice.get("error"), choice.get("finish_reason")
            if error or _BROKEN_OFF.search(str(ending)):
                error = error or f"the reply broke off (finish_reason: {ending})"
                code = str(error.get("code")) if isinstance(error, dict) else ""
                status = int(code) if re.fullmatch(r"[45]\d\d", code) else 502
                return cls(status, json.dumps({"error": error}), headers)
        return None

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
            error = error if isinstance(error, dict) else {"message": error}
            # A gateway's own words say only that its provider failed.
            if raw := isinstance(error.get("metadata"), dict) and error["metadata"].get("raw"):
                cause = Rejection(self.status, raw if isinstance(raw, str) else json.dumps(raw), {})
                return cause.field(name) or (cause.body if name == "message" else "")
            return str(error.get(name) or "")
        return ""

    @property
    def blames_account(self) -> bool:
        """Only its first words count: a server may go on to quote the request."""
        return bool(_ACCOUNT.search(f"{self.field('code')} {self.message[:120]}"))

    @property
    def out_of_tokens(self) -> bool:
        return "output limit was reached" in self.message

    @property
    def out_of_quota(self) -> bool:
        # Gemini words its limits by the minute and by the day alike, and names the one that was hit.
        spent = bool(_QUOTA.search(self.body)) and ("PerDay" in self.body or "PerMinute" not in self.body)
        return (self.status == 402 and self._wait_s() is None) or (self.status == 429 and spent)

    @property
    def too_long(self) -> bool:
        if self.status == 429:
            # "Too many tokens" is then about the minute. Only a request above the whole limit can never pass.
            return "request too large" in self.message.lower()
        return self.status == 413 or bool(_TOO_LONG.search(f"{self.field('code')} {self}"))

    @property
    def filtered(self) -> bool:
        return bool(_FILTER.search(self.body)) or (self.status == 403 and "moderation" in self.message)

    @property
    def outage(self) -> Outage | None:
        if self.status in (402, 429, 503, 529):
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
