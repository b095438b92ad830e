"""How often the baseline quotes a reference or rightly refuses, and how fast it is.

python benchmarks/baseline.py DATA_FOLDER [--sections 1000 100000]

The data are SQuAD 2.0 (Rajpurkar et al. 2018) and PQuAD (Darvishi et al.), labelled by their crowd workers.
Every second passage is indexed, without its title. The baseline was tuned on the questions about every second
article ("tuning"), and the others ("held out") confirm it. The small help centres in benchmarks/help_centres
are parted in the same way.
"""

import argparse
import json
import random
import time
from collections import defaultdict
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import yaml

from judged.grounding.answers import Baseline
from judged.grounding.documents import documents_of, read_documents
from judged.stats.intervals import wilson
from judged.text.language import is_persian
from judged.text.overlap import contains_reference, token_f1

SETS = {"English": "squad2", "Persian": "pquad_fa"}
ROOT = Path(__file__).parents[1]


def rows(path: Path) -> list[dict]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def share(outcomes: list[bool]) -> str:
    rate = wilson(sum(outcomes), len(outcomes))
    return f"{rate.value:.1%} [{rate.low:.1%}, {rate.high:.1%}] of {len(outcomes):,}"


def accuracy(language: str, passages: list[dict], questions: list[dict]) -> None:
    articles = list(dict.fromkeys(passage["title"] for passage in passages))
    halves = {p["id"]: "held out" if articles.index(p["title"]) % 2 else "tuning" for p in passages}
    indexed = {passage["id"]: passage["text"] for passage in passages[::2]}
    for strict in (False, True):
        baseline = Baseline(documents_of(indexed.values()), strict)
        found = defaultdict(list)
        for question in questions:
            answer, references = baseline.answer(question["question"]), question["answers"]
            answered = answer.section is not None
            for half in ("all", halves[question["doc_id"]]):
                if question["doc_id"] not in indexed:
                    found[half, "missing" if references else "other"].append(not answered)
                elif references:
                    found[half, "contains"].append(answered and contains_reference(answer.answer, references))
                    found[half, "f1"].append(answered * token_f1(answer.answer, references))
                else:
                    found[half, "unanswerable"].append(not answered)
        for half in ("all", "tuning", "held out"):
            print(
                f"| {language} | {'strict' if strict else 'default'} | {half} "
                f"| {share(found[half, 'contains'])} | {share(found[half, 'missing'])} "
                f"| {fmean(found[half, 'unanswerable']):.1%} | {fmean(found[half, 'f1']):.2f} |"
            )


def help_centres(half: str, strict: bool) -> None:
    right, refused = defaultdict(list), defaultdict(list)
    for centre in yaml.safe_load((ROOT / f"benchmarks/help_centres/{half}.yaml").read_bytes()):
        documents = (
            documents_of([centre["text"]]) if "text" in centre else read_documents(ROOT / centre["folder"])
        )
        baseline = Baseline(documents, strict)
        language = "Persian" if is_persian(documents.sections[0].text) else "English"
        for question, reference in centre["answerable"].items():
            answer = baseline.answer(question)
            right[language].append(bool(answer.section) and contains_reference(answer.answer, [reference]))
        refused[language] += [not baseline.answer(question).section for question in centre["unanswerable"]]
    setting = "strict" if strict else "default"
    for language in right:
        print(f"| {language} | {setting} | {half} | {share(right[language])} | {share(refused[language])} |")


def speed(language: str, passages: list[dict], questions: list[dict], sections: int) -> None:
    """Sections beyond the real passages are drawn from their sentences, so the vocabulary does not grow."""
    texts = [" ".join(passage["text"].split()) for passage in passages]
    sentences = [sentence for text in texts for sentence in text.split(". ")]
    rng = random.Random(0)
    texts += [". ".join(rng.sample(sentences, 5)) for _ in range(sections - len(texts))]
    with TemporaryDirectory() as folder:
        file = Path(folder, "documents.txt")
        file.write_text("\n\n".join(texts[:sections]), encoding="utf-8")
        started = time.process_time()
        baseline = Baseline(read_documents(file))
    ready = time.process_time()
    for question in questions:
        baseline.answer(question["question"])
    rate = len(questions) / (time.process_time() - ready)
    print(f"| {language} | {sections:,} | {ready - started:.2f} | {rate:,.0f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sections", type=int, nargs="*", default=[1000, 100_000])
    arguments = parser.parse_args()
    folder = arguments.data / "grounded_qa"
    sets = {
        language: (rows(folder / f"{name}.documents.jsonl"), rows(folder / f"{name}.questions.jsonl"))
        for language, name in SETS.items()
    }
    # Timed first, while no word has been stemmed yet.
    print(
        "| language | sections | read, scan and index (CPU s) | questions a CPU second |\n|---|---|---|---|"
    )
    for sections in arguments.sections:
        for language, (passages, questions) in sets.items():
            speed(language, passages, questions, sections)
    print(
        "\n| language | setting | questions | contains a reference | refused, passage left out "
        "| refused, unanswerable | token F1 |\n|---|---|---|---|---|---|---|"
    )
    for language, (passages, questions) in sets.items():
        accuracy(language, passages, questions)
    print("\n| language | setting | help centres | contains a reference | refused |\n|---|---|---|---|---|")
    for half in ("tuning", "held_out"):
        for strict in (False, True):
            help_centres(half, strict)


if __name__ == "__main__":
    main()
