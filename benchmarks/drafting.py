"""How often `judged draft` finds an answer to a question that a model calls unanswerable.

    python benchmarks/drafting.py

It should for the answerable questions of the held-out help centres, and should not for the others.
"""

import asyncio
from collections import defaultdict
from pathlib import Path

import yaml

from judged.authoring.drafting.checks import Checker
from judged.grounding.documents import documents_of, read_documents
from judged.judges.local.judge import LocalJudge
from judged.store.cache import Cache
from judged.text.language import language

ROOT = Path(__file__).parents[1]


async def main() -> None:
    judge, found = LocalJudge(["relevancy"], Cache(False)), defaultdict(list)
    for centre in yaml.safe_load((ROOT / "benchmarks/help_centres/held_out.yaml").read_bytes()):
        documents = (
            documents_of([centre["text"]]) if "text" in centre else read_documents(ROOT / centre["folder"])
        )
        checker = Checker(documents, judge)
        for kind in ("answerable", "unanswerable"):
            for question in centre[kind]:
                found[language(documents.sections[0].text), kind].append(
                    bool(await checker.answering(question))
                )
    for (tongue, kind), answers in sorted(found.items()):
        print(f"| {tongue} | {kind} | {sum(answers)} of {len(answers)} |")


if __name__ == "__main__":
    asyncio.run(main())
