"""The labelled sets that the local judge is fitted to and measured on, as rows with a `group` each."""

import json
import random
import re
from collections import defaultdict
from pathlib import Path

import yaml

from judged.records.scores import Sample
from judged.text.sentences import sentence_spans

FAITHFULNESS = (
    *("ragtruth_qa", "ragtruth_summary", "mtrag", "farstail_fa", "edits_en", "edits_fa", "support"),
    *("ragtruth_data2txt", "summedits", "wice", "expertqa_claims", "begin_wow"),
)
RELEVANCY = ("wikiqa", "feedbackqa", "pairs_fa", "pairs_en", "spans_fa", "spans_en", "support_relevancy")
SOURCES = {"en": "squad2", "fa": "pquad_fa"}
NEGATIONS = {"is": "is not", "was": "was not", "are": "are not", "were": "were not", "can": "cannot"}
NEGATIONS |= {"است.": "نیست.", "بود.": "نبود.", "شد.": "نشد.", "کرد.": "نکرد.", "دارد.": "ندارد."}


def load(data: Path, name: str, size: int | None = None) -> list[dict]:
    """With `size`, a seeded sample of whole groups. A larger sample holds every smaller one."""
    kind, _, language = name.partition("_")
    if kind in MADE:
        rows = list(MADE[kind](*_grounded(data, SOURCES[language]), random.Random(0)))
    elif kind == "support":
        rows = list(_support(name in FAITHFULNESS))
    else:
        rows = _read(data / ("faithfulness" if name in FAITHFULNESS else "relevancy") / f"{name}.jsonl")
    groups = defaultdict(list)
    for row in rows:
        groups[row.setdefault("group", row["question"])].append(row)
    order = sorted(groups)
    random.Random(0).shuffle(order)
    return [row for group in order for row in groups[group]][:size]


def sample_of(row: dict, *metrics: str) -> Sample:
    metrics = metrics or ("faithfulness" if "faithful" in row else "relevancy",)
    return Sample(row["answer"], row["question"] or "", tuple(row.get("contexts", ())), metrics=metrics)


def claim_is_faulty(row: dict, start: int, end: int) -> bool:
    """Whether the set's annotators marked more than a stray character or two of it."""
    return any(min(end, span["end"]) - max(start, span["start"]) > 2 for span in row["spans"])


def edits(documents, _questions, draw):
    """A sentence of a document less its brackets, and the same with a number, name or negation changed."""
    for id, text in documents.items():
        sentences = [re.sub(r" \([^()]*\)", "", each) for each in _sentences(text) if 40 < len(each) < 250]
        if not sentences:
            continue
        sentence = draw.choice(sentences)
        row = {"question": None, "contexts": [text], "spans": None, "group": id}
        changed = {"negation": _negated(sentence)}
        for kind, pattern in (("number", r"\b\d+\b"), ("name", r"(?<=[a-z] )[A-Z][a-z]{3,}\b(?! [A-Z])")):
            if found := re.search(pattern, sentence):
                # Taken from elsewhere in the document where possible, which is the harder case.
                others = [each for each in re.findall(pattern, text) if each not in sentence]
                spare = str(int(found[0]) + 3) if kind == "number" else "Lindqvist"
                other = draw.choice(others or [spare])
                changed[kind] = sentence[: found.start()] + other + sentence[found.end() :]
        if kinds := [kind for kind, answer in changed.items() if answer]:
            kind = draw.choice(kinds)
            yield row | {"answer": sentence, "faithful": True}
            yield row | {"answer": changed[kind], "faithful": False, "kind": kind}


def pairs(documents, questions, draw):
    """A question with the sentence that answers it, and with another one of the same document."""
    for question in questions:
        sentences = _sentences(documents[question["doc_id"]])
        right = [each for each in sentences if question["answers"][0] in each]
        wrong = [each for each in sentences if not any(answer in each for answer in question["answers"])]
        if len(right) == 1 and wrong:
            yield from _pair(question, right[0], draw.choice(wrong))


def spans(_documents, questions, draw):
    """A question with its bare answer, and with the bare answer to a question on another document."""
    for question in questions:
        other = draw.choice(questions)
        if other["doc_id"] != question["doc_id"]:
            yield from _pair(question, min(question["answers"], key=len), min(other["answers"], key=len))


MADE = {"edits": edits, "pairs": pairs, "spans": spans}


def _support(faithfulness):
    written = yaml.safe_load(Path(__file__).with_name("local_support.yaml").read_bytes())
    for block in written["faithfulness"] if faithfulness else [written]:
        label = "faithful" if faithfulness else "relevant"
        for key in (label, "unfaithful" if faithfulness else "irrelevant"):
            for question, answer in block[key]:
                row = {"question": question, "answer": answer, label: key == label, "spans": None}
                yield row | {"contexts": block.get("contexts", [])}


def _pair(question, right, wrong):
    for answer, relevant in ((right, True), (wrong, False)):
        yield {
            "question": question["question"],
            "answer": answer,
            "relevant": relevant,
            "group": question["doc_id"],
        }


def _negated(sentence):
    words = sentence.split()
    at = next((at for at, word in enumerate(words) if word in NEGATIONS), None)
    if at is None or "not" in words:
        return None
    return " ".join([*words[:at], NEGATIONS[words[at]], *words[at + 1 :]])


def _grounded(data, name):
    """The documents by id, and one answerable question on each."""
    folder = data / "grounded_qa"
    documents = {row["id"]: row["text"] for row in _read(folder / f"{name}.documents.jsonl")}
    questions = {row["doc_id"]: row for row in _read(folder / f"{name}.questions.jsonl") if row["answers"]}
    return documents, list(questions.values())


def _sentences(text):
    return [text[start:end] for start, end in sentence_spans(text)]


def _read(path):
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]
