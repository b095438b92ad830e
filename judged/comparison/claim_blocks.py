"""The view of the claims that changed."""

from collections.abc import Sequence

from judged.comparison.figures import p_value
from judged.comparison.records import Candidate, ChangedClaim, ClaimChanges
from judged.render.blocks import Block, Detail, Entry, Line, Listing, Panel, Span, Table, Words, more
from judged.summary.blocks import case_name
from judged.summary.tones import TONES
from judged.text.wording import count, from_place
from judged.text.words import words

LISTED = 20
"""The most claims of each kind in Markdown and with --verbose."""
_LONGEST = 140


def claims_panel(candidate: Candidate, place: int) -> Panel:
    changes, blocks = candidate.claims, []
    if changes and (changes.new or changes.mended):
        kinds = sections(changes)
        entries = [_entry(each, kind) for kind, (_, claims) in kinds.items() for each in claims[:LISTED]]
        total = len(changes.new) + len(changes.mended)
        brief = Listing([], entries, total=total, minor=candidate.gates.outcome == "regressed")
        lists = [Panel(title, _table(claims, place)) for title, claims in kinds.values()]
        blocks = [*summary(changes), Detail(lists, [brief])]
    aside = f"as judged by {changes.judge}" if changes else ""
    return Panel("Claims that changed", blocks, aside, f"claims-{place}", scored=True)


def sections(changes: ClaimChanges) -> dict[str, tuple[str, Sequence[ChangedClaim]]]:
    """Each kind's title and claims."""
    return {
        "new": ("Unsupported in B, and not in A", changes.new),
        "mended": ("Mended: unsupported in A, and not in B", changes.mended),
    }


def summary(changes: ClaimChanges) -> list[Block]:
    both = f", {changes.in_both:,} unsupported in both" if changes.in_both else ""
    tally = f"{len(changes.new):,} newly unsupported, {len(changes.mended):,} mended{both}"
    return [Line(tally, TONES[changes.outcome], "strong"), Line(_test(changes))]


def _test(changes: ClaimChanges) -> str:
    if not changes.n:
        return "No case was judged on both sides, so there is no test."
    groups = f" in {count(changes.clusters, 'group')}" if changes.clusters < changes.n else ""
    if changes.outcome != "inconclusive":
        reading = "beyond chance"
    else:
        reading = "within the margin" if changes.beyond_chance else "no proven trend"
    cases = (
        f"{changes.cases_worse:,} of {count(changes.n)}{groups} got worse, {changes.cases_better:,} better"
    )
    return f"{cases}: {reading} (exact paired {p_value(changes.p)})"


def other_side(changed: ChangedClaim, letter: str) -> Words:
    """What the other run, which has this letter, said in the claim's place."""
    if other := changed.other_claim:
        verdict = f" ({other.verdict.replace('_', ' ')})"
        if other.text == changed.claim.text:
            return f"{letter} said the same{verdict}"
        return f"{letter} said: ", Span(other.text, "said", limit=300), verdict
    said = {
        "declined": "declined to answer",
        "not_judged": "was not judged here, so the test leaves this out",
    }
    return f"{letter} {said[changed.other_answer]}" if changed.other_answer in said else ""


def _case(changed: ChangedClaim, place: int = 0) -> Words:
    return case_name(changed.case, candidate=place), f" turn {turn}" if (turn := changed.claim.turn) else ""


def _claim(changed: ChangedClaim, limit: int) -> Span:
    """A long one from near its fault."""
    start, end = changed.faulty[0] if changed.faulty else (0, 0)
    return Span(from_place(changed.text, start) if end >= limit else changed.text, "said", limit=limit)


def _fault(changed: ChangedClaim) -> Words:
    verdict = Span(changed.claim.verdict, "badge", TONES[changed.claim.verdict])
    if [words(each) for each in changed.faulty_words] == [words(changed.text)]:
        return verdict, " as a whole"
    quoted = ", ".join(f'"{each}"' for each in changed.faulty_words)
    said = Span(quoted or changed.claim.reason, "said", limit=_LONGEST)
    return verdict, ": " if said.text else "", said


def _evidence(changed: ChangedClaim, limit: int) -> Span:
    return Span(changed.evidence, "said", limit=limit) if changed.evidence else Span("none was recorded")


def _entry(changed: ChangedClaim, kind: str) -> Entry:
    cells = [
        Span(kind, "badge", "bad" if kind == "new" else "good"),
        _case(changed),
        _claim(changed, _LONGEST),
    ]
    return Entry(cells, [_fault(changed), ("evidence: ", _evidence(changed, _LONGEST))])


def _table(claims: Sequence[ChangedClaim], place: int) -> list[Block]:
    rows = [
        [_case(each, place), _claim(each, 300), _fault(each), _evidence(each, 300)]
        for each in claims[:LISTED]
    ]
    rest = Line(more(len(claims) - len(rows)), style="muted")
    return [Table(["Case", "Claim", "Words at fault", "Nearest evidence"], rows), rest]
