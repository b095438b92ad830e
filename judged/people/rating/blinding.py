"""Taking out of a sample what would tell raters the system."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations

import regex

from judged.people.rating.shown import Shown
from judged.records.scores import Input
from judged.text.fingerprint import fingerprint
from judged.text.wording import count

HIDDEN = "[…]"

Names = Sequence[Sequence[str]]
"""For each system, all that it is called."""

_JOINT = r"[-_./ ‐‑–]?"
_VERSION = r"[-_. ‐‑]?v?\d{1,3}[a-z]{0,2}"
# "…, a model made by Mistral AI" says as much as the name.
_MAKER = regex.compile(rf"(?<={regex.escape(HIDDEN)}[^.!?\n]{{0,80}} by )\p{{Lu}}\w+(?: \p{{Lu}}\w+)*")


def blind(
    cases: list[list[Shown]], names: Names, needs: Collection[Input]
) -> tuple[list[list[Shown]], list[str]]:
    """`needs` holds what the criteria are about. Returns the cases, and notes."""
    notes = []
    cases = [[_needed(shown, needs) for shown in case] for case in cases]
    if len(names) == 1:
        return cases, []
    if differing := sum(len({frozenset(shown.contexts) for shown in case}) > 1 for case in cases):
        notes.append(
            f"The systems' contexts differ in {count(differing)}. "
            + (
                "Each answer is shown with its own, as the criteria need: their style may hint at the system."
                if "contexts" in needs
                else "They are shown pooled, so that they do not hint at the system."
            )
        )
    hidden = _without_names(cases, names)
    if changed := sum(old != new for old, new in zip(cases, hidden, strict=True)):
        notes.append(f"A system's name is replaced by {HIDDEN} in {count(changed)}.")
    return hidden if "contexts" in needs else list(map(_pooled, hidden)), notes


def _needed(shown: Shown, needs: Collection[Input]) -> Shown:
    """A metric of the whole conversation also reads its tool calls and the reference."""
    if "conversation" in needs:
        return shown
    turns = shown.turns if "steps" in needs else tuple(replace(turn, steps=()) for turn in shown.turns)
    return replace(shown, turns=turns, references=shown.references if "reference" in needs else ())


def _pooled(case: list[Shown]) -> list[Shown]:
    """Where the systems agree the order stays, since answers cite passages by number."""
    if len({shown.contexts for shown in case}) == 1:
        return case
    origins = {text: origin for shown in case for text, origin in shown.evidence}
    union = tuple(sorted(origins, key=fingerprint))
    return [replace(shown, contexts=union, origins=tuple(origins[text] for text in union)) for shown in case]


def _without_names(cases: list[list[Shown]], names: Names) -> list[list[Shown]]:
    """Hide "As Claude, I…", but not a name like `new`, which is also a word that any system may use."""
    given = "\n".join({text for case in cases for shown in case for text in _given(shown)})
    spellings = []
    for own in (_parts(name) for each in names for name in each):
        for start, end in combinations(range(len(own) + 1), 2):
            parts = own[start:end]
            if (spelling := _spelling(parts, own)) and _tells(parts, names, cases, given):
                spellings.append((len(parts), spelling))
    if not spellings:
        return cases
    longest_first = "|".join(spelling for _, spelling in sorted(spellings, reverse=True))
    hide = partial(_hide, re.compile(rf"(?<!\w)(?:{longest_first})(?!\w)", re.IGNORECASE))
    return [[shown.reworded(hide) for shown in case] for case in cases]


def _tells(parts: list[str], names: Names, cases: list[list[Shown]], given: str) -> bool:
    """Whether these words point to some systems and not to others."""
    anywhere = re.compile(rf"(?<!\w){_JOINT.join(parts)}(?!\w)", re.IGNORECASE)
    if anywhere.search(given):
        return False
    if len(parts) > 1:
        return True
    strangers = [place for place, each in enumerate(names) if parts[0] not in _parts(" ".join(each))]
    said = (turn.answer for case in cases for place in strangers for turn in case[place].turns)
    whole_name = any(parts == _parts(name) for each in names for name in each)
    return not any(map(anywhere.search, said)) if strangers else whole_name


def _given(shown: Shown) -> list[str]:
    """What the system did not write, and its maker did not either."""
    evidence = [text for text, origin in shown.evidence if origin.kind != "system"]
    return [*(turn.message for turn in shown.turns), *evidence, *shown.references]


def _parts(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", name.lower())


def _spelling(parts: list[str], whole: list[str]) -> str | None:
    """A pattern for some neighbouring parts of a name and what follows them: "Llama 3.1 8B Instruct"."""
    first = parts[0]
    if not first.isalpha() or (parts != whole and len(first) < 3):
        return None
    if len("".join(parts)) >= 4 and (len(parts) > 1 or parts == whole):
        start = _JOINT.join(parts)
    elif len(first) == 3:
        start = rf"(?-i:(?:[A-Z][a-z]+)?{first.upper()})" if first.isascii() else ""
    elif len(first) > 3:
        # One word of a name counts only where it is written as a name, and any word may open a sentence.
        start = ("" if first == whole[0] else r"(?<=[\w,] )") + rf"(?-i:{first[0].upper()}){first[1:]}"
    else:
        return None
    rest = "|".join(part for part in whole if part.isalpha() and len(part) > 2)
    return rf"{start}(?:{_VERSION}|{_JOINT}(?:{rest or '(?!)'}))*" if start else None


def _hide(names: re.Pattern[str], text: str) -> str:
    hidden = names.sub(HIDDEN, text)
    return text if hidden == text else str(_MAKER.sub(HIDDEN, hidden))
