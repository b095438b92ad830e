"""What the judge says inside an answer: `python -m training.measure_claims PUBLIC.jsonl TEST_PACK.txt ...`.

It measures the arithmetic, the words that are marked as faulty, and the evidence shown for a contradiction.
"""

import random
import re
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import judged
from judged.judges.local.windows import Layout
from judged.records.scores import Claim
from judged.text.figures import figures
from training.from_packs import claims_of, joined, tests
from training.pack_files import Pack, read_packs
from training.rows import Row, read_rows


def arithmetic(packs: list[Pack]) -> str:
    """Each figure that a faithful line has and its contexts lack, and the same with a digit changed."""
    count: Counter[str] = Counter()
    for pack, asked in ((each, asked) for each in packs for asked in each.asked):
        lines = [claim["text"] for claim in claims_of(asked)]
        for at, own in enumerate(Layout(lines, asked.question, pack.contexts, lambda _: [1]).claims):
            count.update(derived=len(own.workings), missing=len(own.workings) + len(own.stray_figures))
            for figure in (*own.stray_figures, *(each.rpartition(" = ")[2] for each in own.workings)):
                for wrong in _miscalculated(figure) if figure in own.text else ():
                    changed = [*lines[:at], own.text.replace(figure, wrong)]
                    other = Layout(changed, asked.question, pack.contexts, lambda _: [1]).claims[at]
                    derived = any(each.endswith(f" = {wrong}") for each in other.workings)
                    count.update(chance=derived, wrong=derived or wrong in other.stray_figures)
    return "{derived} of {missing} right figures derived; {chance} of {wrong} wrong ones".format_map(count)


def _miscalculated(figure: str) -> Iterator[str]:
    if (last := re.search(r"[1-9](?=[^1-9]*$)", figure)) and figures(figure):
        for digit in random.sample(sorted(set("123456789") - {last[0]}), 3):
            yield figure[: last.start()] + digit + figure[last.end() :]


def failed_claims(rows: list[Row]) -> Iterator[tuple[Row, Claim]]:
    """The claims that the judge fails, each beside its label."""
    for row in rows:
        labelled = {claim["text"]: claim for claim in row["claims"]}
        answer = joined([claim["text"] for claim in row["claims"]])
        scores = judged.score(
            answer=answer, question=row["question"] or "", contexts=row["contexts"], metrics=["faithfulness"]
        )
        for claim in getattr(scores["faithfulness"], "claims", ()):
            if claim.failed and claim.text in labelled:
                yield labelled[claim.text] | {"contexts": row["contexts"]}, claim


def faulty_words(failed: list[tuple[Row, Claim]]) -> str:
    count: Counter[str] = Counter()
    for label, claim in failed:
        for word in re.finditer(r"\S+", claim.text) if label.get("faulty") else ():
            marked = any(a <= claim.start + word.start() < b for a, b in claim.faulty)
            faulty = any(a < word.end() and word.start() < b for a, b in label["faulty"])
            count.update(words=1, marked=marked, faulty=faulty, both=marked and faulty)
    return (
        f"precision {count['both'] / count['marked']:.2f}, recall {count['both'] / count['faulty']:.2f}; "
        f"{count['faulty'] / count['words']:.2f} of the {count['words']} words are faulty"
    )


def contradictions(failed: list[tuple[Row, Claim]], packs: list[Pack]) -> str:
    lines = ((pack, line) for pack in packs for asked in pack.asked for line in asked.lines)
    needs = {text: line.needs for _, line in lines for _, text in line.variants}
    found = [claim for label, claim in failed if claim.verdict == "contradicted" and label["label"] == "C"]
    shown = [str(claim.evidence[0].context + 1) in needs[claim.text] for claim in found if claim.evidence]
    return f"{len(shown)} of {len(found)} have evidence, {sum(shown)} of them in the right context"


def main() -> None:
    random.seed(0)
    public, *files = map(Path, sys.argv[1:])
    packs = [pack for path in files for pack in read_packs(path)]
    faulty = [row for pack in packs for row in tests(pack) if "claims" in row and not row["good"]]
    print("arithmetic:", arithmetic(packs))
    failed = list(failed_claims(faulty))
    print("contradictions:", contradictions(failed, packs))
    print("faulty words, packs:", faulty_words(failed))
    rows = [row for row in read_rows([public]) if row["set"] == "ragtruth"]
    marked = random.sample([row for row in rows if any(claim["faulty"] for claim in row["claims"])], 80)
    print("faulty words, RAGTruth (rows that were trained on):", faulty_words(list(failed_claims(marked))))


if __name__ == "__main__":
    main()
