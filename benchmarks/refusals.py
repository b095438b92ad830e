"""Precision and recall of the rule behind `refuses`, on the model-labelled packs.

python benchmarks/refusals.py training/packs/?03.txt
"""

import argparse
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

from judged.text.refusals import is_refusal

LANGUAGES = {"en": "English", "fa": "Persian"}
OTHERS = ("S line", "N line", "answer", "refusal + S line")


def labelled(path: Path) -> Iterator[tuple[str, str, str, str]]:
    """The language, the kind, the text and its question. An answer is a question's S and N lines together."""
    for pack in re.split(r"^#pack ", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]:
        language = LANGUAGES.get(pack[:2], "other")
        for question in pack.split("\n@question ")[1:]:
            asked = question.partition("\n")[0]
            lines = re.findall(r"^([SN])\d*\| ?(.*)", question, re.MULTILINE)
            facts = [text for label, text in lines if label == "S"]
            yield from ((language, f"{label} line", text, asked) for label, text in lines)
            if facts:
                yield language, "answer", "\n".join(text for _, text in lines), asked
            near = " ".join(re.findall(r"^@near (.*)", question, re.MULTILINE))
            for refusal in re.findall(r"^@refusal (.*)", question, re.MULTILINE):
                yield language, "refusal", refusal, near
                yield from ((language, "refusal + S line", f"{refusal} {fact}", near) for fact in facts[:1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("packs", nargs="+", type=Path)
    parser.add_argument("--mistakes", action="store_true", help="print each text that the rule gets wrong")
    options = parser.parse_args()
    found = defaultdict(list)
    for path in options.packs:
        for language, kind, text, asked in labelled(path):
            found[language, kind].append(refused := is_refusal(text, asked))
            if options.mistakes and refused != (kind == "refusal"):
                print(f"{language} {kind}: {text!r}")
    print(
        "| | refusals found | recall | precision, lines | precision, answers |", *(f"{o} |" for o in OTHERS)
    )
    print("|---" + "|--:" * 8 + "|")
    for language in (*LANGUAGES.values(), "other"):
        if not (right := sum(refusals := found[language, "refusal"])):
            continue
        lines, answers = found[language, "S line"] + found[language, "N line"], found[language, "answer"]
        shares = (right / len(refusals), right / (right + sum(lines)), right / (right + sum(answers)))
        cells = [f"{right:,} of {len(refusals):,}", *(f"{share:.3f}" for share in shares)]
        cells += [f"{sum(found[language, kind])} of {len(found[language, kind]):,}" for kind in OTHERS]
        print("|", " | ".join([language, *cells]), "|")


if __name__ == "__main__":
    main()
