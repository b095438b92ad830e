"""A stand-in for your assistant. Replace the body of `answer` with a call to it."""

import re

PASSAGES = [
    "The shop opens at 9:00 and closes at 18:00 from Monday to Friday.",
    "You can return an item within 30 days of delivery for a full refund.",
    "Shipping is free for orders over $50.",
]


def answer(question: str) -> dict[str, object]:
    """Plain text is a reply too, but faithfulness needs the `contexts` that the answer came from."""
    passage = max(PASSAGES, key=lambda text: len(words(text) & words(question)))
    if not words(passage) & words(question):
        return {"status": "not_found", "answer": "I don't have that information.", "contexts": []}
    return {"status": "answered", "answer": passage, "contexts": [passage]}


def eager(question: str) -> dict[str, object]:
    """A worse version, which makes things up."""
    reply = answer(question)
    if reply["status"] == "not_found":
        return reply | {"status": "answered", "answer": "The staff discount code is STAFF50."}
    return reply | {"answer": f"{reply['answer']} Every order also comes with a free gift."}


def words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.lower()))
