"""Packs as examples: `python -m training.from_packs train|fit|test PACK.txt ... > examples.jsonl`."""

import random
import re
import sys
from collections.abc import Container, Iterator
from pathlib import Path

from training.pack_files import Asked, Pack, read_packs
from training.rows import Row, changed, print_rows

_PURPOSES = {"03": "test", "00": "fit"}
"""By the end of a file's name. All other files are for training."""
_AGENTS = "r"
"""The series of packs on agents' actions."""
_MARKS = ("[{}]", "[D{}§{}]", "D{}§{}", "[doc{}]", "[^{}]", "(Source {})", "【{}:{}†source】", "[kb-{}{}]")
_SOURCES = {
    "en": ("Sources:", "Source:", "**References:**", "*Sources:*"),
    "fa": ("منبع:", "منابع:", "**منابع:**"),
}
_OWN_LINE = re.compile(r"[-*#|>`]|[\d۰-۹]+[.)] ")


def joined(texts: list[str]) -> str:
    """Sentences run on. List items, headings and table rows each have a line."""
    pairs = zip(["", *texts], texts, strict=False)
    return "".join(
        ("\n" if _OWN_LINE.match(text) or _OWN_LINE.match(last) else " ") + text for last, text in pairs
    ).strip()


def claims_of(asked: Asked, faults: Container[int] = (), gone: str = "") -> list[Row]:
    """With a fault at each line in `faults`, as they stand without the context numbered `gone`."""
    claims = []
    for at, line in enumerate(asked.lines):
        if at in faults and line.variants:
            label, text = random.choice(line.variants)
            claims.append({"text": text, "label": label, "faulty": changed(line.text, text)})
        elif line.label == "E":
            if at in faults:
                claims.append({"text": line.text, "label": "U", "faulty": [(0, len(line.text))]})
        elif gone and gone in line.needs:
            claims.append({"text": line.text, "label": "U" if line.needs == gone else "?"})
        else:
            claims.append({"text": line.text, "label": line.label, "faulty": []})
    return claims


def _text(claims: list[Row]) -> str:
    return joined([claim["text"] for claim in claims])


def tests(pack: Pack) -> Iterator[Row]:
    """For each question a faithful answer, one with one fault, and the first again under a near question."""
    kind = pack.language if pack.language in ("en", "fa") else "other"
    for asked in (each for each in pack.asked if each.places):
        about = {"language": pack.language, "question": asked.question}
        for faults in ((), [random.choice(asked.places)]):
            claims = claims_of(asked, faults)
            yield about | {
                "set": f"packs-{kind}",
                "contexts": pack.contexts,
                "claims": claims,
                "text": _text(claims),
                "good": not faults,
            }
        for question, good in ((asked.question, True), (asked.near, False)) if asked.near else ():
            yield about | {
                "set": f"packs-relevancy-{kind}",
                "question": question,
                "answer": _text(claims_of(asked)),
                "good": good,
            }


def _cited(claims: list[Row], language: str) -> list[Row]:
    """With marks after the claims and a line of sources at the end, which assert nothing."""
    marks = [random.choice(_MARKS).format(number, random.randint(1, 9)) for number in (1, 2)]
    sources = f"{random.choice(_SOURCES[language])} {', '.join(marks[: random.randint(1, 2)])}"
    marked = [
        each | {"text": f"{each['text']} {marks[0]}"} if each["label"] != "N" else each for each in claims
    ]
    return [*random.choice((claims, marked)), {"text": sources, "label": "N", "faulty": []}]


def faithfulness_lessons(pack: Pack, stranger: Pack) -> Iterator[Row]:
    """Most of a window is evidence, so a lesson often answers several questions on it."""
    for _ in range(3 * len(pack.asked)):
        chosen = random.sample(pack.asked, min(len(pack.asked), random.choice((1, 1, 2, 2, 3))))
        share = random.choice((0, 0.25, 0.35, 0.5))
        gone = str(random.randint(1, len(pack.contexts))) if not share and random.random() < 0.4 else ""
        claims = []
        for asked in chosen:
            claims += claims_of(asked, [at for at in asked.places if random.random() < share], gone)
            if asked.refusal and random.random() < 0.06:
                claims.append({"text": asked.refusal, "label": "N", "faulty": []})
        if random.random() < 0.12 and pack.language in _SOURCES:
            claims = _cited(claims, pack.language)
        contexts = [text for number, text in enumerate(pack.contexts, 1) if str(number) != gone]
        if random.random() < 0.2:
            contexts += stranger.contexts[:1]
        random.shuffle(contexts)
        question = " ".join(asked.question for asked in chosen)
        yield {"set": "packs", "question": question, "contexts": contexts, "claims": claims}


def relevancy_lessons(pack: Pack, stranger: Pack) -> Iterator[Row]:
    for asked in pack.asked:
        good, wrong = _text(claims_of(asked)), _text(claims_of(asked, asked.places[::3]))
        sibling = random.choice([each for each in pack.asked if each is not asked] or stranger.asked)
        either = random.choice((good, wrong))
        echo = asked.question.rstrip(random.choice(("", "?؟")))
        for chance, earlier, question, answer, relevancy, declines in (
            (1.0, "", asked.question, good, 1, 0),
            (0.6, "", asked.question, wrong, 1, 0),
            (0.4, "", asked.partial, good, 0.5, 0),
            (1.0, "", asked.near, good, 0.05, 0),
            (0.6, "", sibling.question, either, 0.05, 0),
            (0.1, "", random.choice(stranger.asked).question, good, 0, 0),
            (0.2, "", asked.question, echo, 0, 0),
            (0.6, "", random.choice((asked.near, asked.question)), asked.refusal, 0, 1),
            (
                0.2,
                "",
                asked.near and f"{asked.question} {asked.near}",
                joined(random.sample([good, asked.refusal], 2)),
                0.5,
                0,
            ),
            (0.2, sibling.question, asked.question, either, 1, 0),
            (0.2, asked.question, sibling.question, either, 0.05, 0),
        ):
            if question and answer and random.random() < chance:
                said = {"earlier": earlier, "question": question, "answer": answer}
                yield said | {"set": "packs-relevancy", "relevancy": relevancy, "declines": declines}


def lessons(packs: list[Pack]) -> Iterator[Row]:
    for pack in packs:
        stranger = random.choice(
            [each for each in packs if each.language == pack.language and each is not pack] or packs
        )
        for row in (*faithfulness_lessons(pack, stranger), *relevancy_lessons(pack, stranger)):
            yield row | {"language": pack.language}


def examples(purpose: str, paths: list[Path]) -> Iterator[Row]:
    """The packs on agents' actions make sets of their own."""
    files = [path for path in paths if _PURPOSES.get(path.stem[-2:], "train") == purpose]
    for name in ("packs", "agents"):
        own = [path for path in files if path.stem.startswith(_AGENTS) == (name == "agents")]
        found = [pack for path in own for pack in read_packs(path)]
        for row in lessons(found) if purpose == "train" else (row for pack in found for row in tests(pack)):
            yield row | {"set": row["set"].replace("packs", name)}


if __name__ == "__main__":
    random.seed(0)
    print_rows(examples(sys.argv[1], list(map(Path, sys.argv[2:]))))
