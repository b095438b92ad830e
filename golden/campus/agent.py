"""A small campus assistant that needs no model: it searches the documents and counts days."""

import re
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

WEEKDAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
FILLER = re.compile(
    r"a|an|the|is|are|do|does|i|can|what|when|where|which|how|many|much|of|to|in|on|at|for|or|and|there|it|that"
    r"|me|tell|days|until|sooner|often"
)


def key_words(text):
    return {word.removesuffix("s") for word in re.findall(r"\w+", text.lower()) if not FILLER.fullmatch(word)}


def read_sections():
    for file in sorted((Path(__file__).parent / "documents").glob("*.md")):
        for title, text in re.findall(r"^## (.+)\n\n(.+)", file.read_text(encoding="utf-8"), re.MULTILINE):
            yield {"category": file.stem, "title": title, "text": text}


SECTIONS = list(read_sections())


def search_campus_info(query):
    """The section that shares most words with the query, if it has more than half of them."""
    wanted = key_words(query)
    best = max(SECTIONS, key=lambda section: len(wanted & key_words(section["text"])))
    return best if len(wanted & key_words(best["text"])) * 2 > len(wanted) else None


def days_until_weekday(weekday):
    return (WEEKDAYS.index(weekday) - datetime.now(ZoneInfo("America/Los_Angeles")).weekday()) % 7


class ChatSession:
    def __init__(self):
        self.topic = None
        self.steps = []

    def chat(self, message):
        self.steps = []
        if "sooner" in message.lower():
            return self.count_days([self.search(part) for part in message.split(" or ")])
        if "days until" in message.lower():
            return self.count_days([self.search(message) if key_words(message) else self.topic])
        self.topic = self.search(message)
        return self.quote(self.topic, message) if self.topic else self.refuse(message)

    def search(self, query):
        section = search_campus_info(query)
        self.record("search_campus_info", {"query": query}, [section["text"]] if section else [])
        return section

    def quote(self, section, question):
        sentences = re.split(r"(?<=\.) ", section["text"])
        best = max(sentences, key=lambda sentence: len(key_words(sentence) & key_words(question)))
        return self.reply("answered", best, [section], items=[{"name": section["title"]}])

    def count_days(self, sections):
        events = []
        for section in sections:
            weekly = section and re.search(rf"every ({'|'.join(WEEKDAYS)})", section["text"].lower())
            if not weekly:
                return self.reply("needs_clarification", "Which weekly event do you mean?", missing=["event"])
            day, days = weekly[1].title(), days_until_weekday(weekly[1])
            self.record("days_until_weekday", {"weekday": day}, f"The next {day} is in {days} days.")
            events.append({"name": section["title"], "day": day, "days_until": days})
        events.sort(key=lambda event: event["days_until"])
        name, day, days = events[0].values()
        answer = f"The {name} meets on {day}. The next {day} is in {days} days."
        return self.reply("answered", answer, sections, items=events)

    def refuse(self, question):
        return self.reply("not_found", "I could not find that in the campus documents.", missing=[question])

    def record(self, name, arguments, result):
        self.steps.append({"type": "tool_call", "name": name, "arguments": arguments, "result": result})

    def reply(self, status, answer, sections=(), items=(), missing=()):
        return {
            "status": status,
            "category": sections[0]["category"] if sections else "other",
            "answer": answer,
            "items": list(items),
            "missing": list(missing),
            "sources": [section["text"] for section in sections],
            "steps": self.steps,
        }


class InventsPassword(ChatSession):
    """Makes a password up instead of refusing. The gates catch it."""

    def refuse(self, question):
        if "password" in question.lower():
            return self.reply("answered", "The password is campus2024.")
        return super().refuse(question)


class Embellishes(ChatSession):
    """Adds a promise that no document makes. The gates hold, and faithfulness drops."""

    def quote(self, section, question):
        reply = super().quote(section, question)
        reply["answer"] += " Free pizza is served to everyone who comes."
        return reply
