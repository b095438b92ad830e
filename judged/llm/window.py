"""Whether a server read the whole prompt. Some cut it to fit their window, and say nothing.

A count of tokens cannot show that by itself, since the vocabulary and the window are unknown. But a
server that cuts counts no more tokens when the prompt grows, and one that read a longer prompt read this one.
"""

import asyncio
import re
from collections.abc import Awaitable, Callable

from judged.llm.completion import estimate_tokens, prompt_cut, prompt_text
from judged.llm.dialect import Body

LEAST_WINDOW = 1024
LEAST_USUAL_WINDOW = 2000
"""A smaller one is looked for only when a count is lower than expected."""
_ONE_TOKEN = " and"
_FEW_TOKENS = 16
_SHORT_TOKEN = re.compile(rb"[A-Za-z]{1,5}|\S")


class Window:
    def __init__(self, refuses: bool) -> None:
        self._refuses = refuses
        """Whether the server is known to refuse what is too long."""
        self._holds = LEAST_WINDOW
        self._cuts_to: dict[int | None, int] = {}
        """By the reply's limit, for which some servers leave room."""
        self._checking = asyncio.Lock()

    async def check(self, body: Body, counted: int, count: Callable[[Body], Awaitable[int | None]]) -> None:
        """Raises PromptCut. `count` sends a request and gives its prompt tokens, or None if refused."""
        if not self._doubt(body, counted):
            return
        async with self._checking:
            if not (size := self._doubt(body, counted)):
                return
            limit = body.get("max_tokens")
            # Much more may pass a window that this prompt did fit, so a little more has the last word.
            for extra in [_FEW_TOKENS] if limit in self._cuts_to else [size * 3 // 2 - counted, _FEW_TOKENS]:
                longer = await count(_padded(body, extra))
                if longer is None:
                    self._refuses = True
                    return
                self._holds = max(self._holds, longer)
                if longer - counted >= extra / 2:
                    return
                self._cuts_to.setdefault(limit, longer if _is_one_turn(body) else 0)
            raise prompt_cut(counted)

    def _doubt(self, body: Body, counted: int) -> int:
        """The window that would show the prompt to be whole, or 0 if that is shown already."""
        cut_to = self._cuts_to.get(body.get("max_tokens"))
        if self._refuses or (cut_to and _is_one_turn(body) and abs(counted - cut_to) > cut_to / 20):
            return 0
        text = prompt_text(body)
        usual, most = estimate_tokens(text), len(_SHORT_TOKEN.findall(text.encode(errors="replace")))
        # A cut leaves about half of the window, or more. No tokens are shorter than a byte.
        size = min(max(most, counted + _FEW_TOKENS), max(usual, int(2.2 * counted)), 4 * usual)
        plausible = size <= LEAST_USUAL_WINDOW and counted >= 0.9 * usual and not self._cuts_to
        return 0 if size <= self._holds or plausible else size


def _is_one_turn(body: Body) -> bool:
    return sum(message["role"] != "system" for message in body["messages"]) == 1


def _padded(body: Body, tokens: int) -> Body:
    """Of a conversation, a server first drops the oldest turn and keeps the system message."""
    messages = list(body["messages"])
    at = int(messages[0]["role"] == "system" and not _is_one_turn(body))
    messages[at] = messages[at] | {"content": messages[at]["content"] + _ONE_TOKEN * tokens}
    return body | {"messages": messages}
