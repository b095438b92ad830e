"""One action on one thing, with the words in which a user, an agent and a tool speak of it."""

import csv
import json
import random
import re
from pathlib import Path

import yaml

_FOLDER = Path(__file__).parent
WORDINGS = yaml.safe_load((_FOLDER / "wordings.yaml").read_bytes())
LOOKUPS = yaml.safe_load((_FOLDER / "lookups.yaml").read_bytes())
ACTIONS = list(csv.DictReader((_FOLDER / "actions.csv").read_text("utf-8").splitlines(), delimiter="|"))
_PERSIAN_DIGITS = str.maketrans("0123456789", "۰۱۲۳۴۵۶۷۸۹")
_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"


def one_of(alternatives: str) -> str:
    return random.choice(alternatives.split(" | "))


def digits(pattern: str) -> str:
    return re.sub("#", lambda _: random.choice("123456789"), pattern)


def identifier() -> str:
    letters = "".join(random.choices("BCDFGHKLMNPRSTVWXZ", k=random.randint(1, 3)))
    return digits(one_of(f"{letters}-#### | {letters}##### | ##### | {letters}-###-## | #######"))


def near_miss(value: str) -> str:
    at = random.choice([at for at, each in enumerate(value) if each.isdigit()])
    return f"{value[:at]}{(int(value[at]) + random.randint(1, 9)) % 10}{value[at + 1 :]}"


class Scene:
    def __init__(self, language: str, action: dict[str, str]) -> None:
        self.language, self.action = language, action
        own = {name[3:]: text for name, text in action.items() if name.startswith(f"{language}.")}
        self.words = own | {"tool": action["tool"], "id": identifier(), "other": identifier(), "detail": ""}
        self.key = one_of(f"id | {action['en.thing'].split()[-1].lower()}_id")
        self.arguments: dict[str, object] = {}
        if (kind := action["detail"]) and random.random() < 0.6:
            value = {
                "day": random.choice(_DAYS.split()) if language == "en" else digits("1#:30"),
                "amount": digits(one_of("## | ### | ##.#0")),
                "email": one_of("omar | jo.park | billing | nina") + "@example.com",
            }[kind]
            self.arguments[{"day": "when", "email": "to"}.get(kind, kind)] = value
            self.words["detail"] = WORDINGS[language][kind].format(value=self.spelt(value))

    def spelt(self, value: str) -> str:
        """A Persian answer often has Persian digits where the tool had Latin ones."""
        plain = self.language != "fa" or re.search("[A-Za-z]", value) or random.random() < 0.4
        return value if plain else value.translate(_PERSIAN_DIGITS)

    def say(self, kind: str, **given: str) -> str:
        return self.filled(WORDINGS[self.language][kind], **given)

    def filled(self, alternatives: str, **given: str) -> str:
        words = self.words | given
        names = {name: one_of(WORDINGS[self.language][name]).format(**words) for name in ("it", "mine")}
        text = one_of(alternatives).format(**names | words)
        return text[0].upper() + text[1:]

    def result(self, kind: str, about: str = "", **more: str) -> str:
        """As the tool gives it. `more` are further fields."""
        action, about = self.action, about or self.words["id"]
        error = action["fa.reason" if self.language == "fa" and random.random() < 0.3 else "error"]
        words = {name: action[f"en.{name}"] for name in ("thing", "verb", "done")}
        words |= {"state": action["state"], "error": error, "key": self.key, "id": about}
        text = re.sub(r"<(\w+)>", lambda found: words[found[1]], one_of(WORDINGS["results"][kind]))
        if more and text.startswith('{"'):
            text = json.dumps(json.loads(text) | more, ensure_ascii=False)
        else:
            text += "".join(f" ({name}: {value})" for name, value in more.items())
        tool = f"get_{words['thing'].split()[-1].lower()}" if kind == "looked_up" else action["tool"]
        return returned(tool, {self.key: about} | self.arguments, text)


def returned(tool: str, arguments: dict[str, object], text: str) -> str:
    shown = ", ".join(f"{name}={json.dumps(value)}" for name, value in arguments.items())
    return f"{tool}({shown}) returned:\n{text}"
