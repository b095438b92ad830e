"""The request for faithfulness, with relevancy in it, and the score that its verdicts give."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, cast, get_args

from judged.judges.faithfulness import score_claims
from judged.judges.llm.parts import Finding, Part, Piece, without_gaps
from judged.judges.llm.replies import numbered, one_of, reason_in
from judged.judges.llm.rubric import DATA_ONLY, describe, numbered_schema
from judged.llm.asker import Question, strict_object
from judged.llm.failures import quote
from judged.llm.json_text import data_message
from judged.records.scores import Claim, ClaimVerdict, Evidence, Sample, Score

VERDICTS = get_args(ClaimVerdict)
_PRECEDENCE = ("contradicted", "supported", "unsupported", "no_claim")
"""Of the verdicts on one claim from several parts of the contexts, the earliest in this list holds."""
_REPLY = (
    "Reply in JSON, with one entry for every claim, and a short reason only if it fails: "
    '{"claims":{"1":{"evidence":[2,5],"verdict":"…","reason":""}}%s}'
)
_LEAD_IN = 300
_MOST_EVIDENCE = 12


def question(part: Part) -> Question[list[Finding]]:
    sample, data = part.sample, part.conversation()
    contexts: dict[int, dict[int, str]] = defaultdict(dict)
    for number, (source, start, end) in enumerate(part.contexts, 1):
        contexts[source][number] = without_gaps(sample.contexts[source][start:end])
    data["contexts"] = list(contexts.values())
    first = part.answer[0].start
    if part.around:
        data["answer"] = _excerpt(sample.answer, part.around)
    elif lead_in := sample.answer[max(0, first - _LEAD_IN) : first].strip():
        # Later claims of a split answer say "it" and "they".
        data["text_before_the_claims"] = lead_in
    data["claims"] = {number: sample.answer[p.start : p.end] for number, p in enumerate(part.answer, 1)}

    count = max(1, len(part.contexts))
    sentence = {"type": "integer", "minimum": 1, "maximum": count}
    entry = strict_object(
        # Small models repeat a number for ever unless the schema ends the list.
        evidence={"type": "array", "items": sentence, "maxItems": min(count, _MOST_EVIDENCE)},
        verdict={"type": "string", "enum": list(VERDICTS)},
        reason={"type": "string"},
    )
    fields = {"claims": numbered_schema(len(part.answer))}
    lines = [DATA_ONLY, describe(part.metric)]
    if part.around:
        lines.append('The claims are quoted from "answer": read them in its light, but check only them.')
    if part.relevancy:
        fields["relevancy"] = {"type": "string", "enum": list(part.relevancy.metric.scale)}
        whole = 'of the whole "answer"' if part.around else "the claims together are the answer"
        lines.append(f"Relevancy ({whole}). {describe(part.relevancy.metric)}")
    lines.append(_REPLY % (',"relevancy":"…"' if part.relevancy else ""))
    schema = strict_object(**fields) | {"$defs": {"e": entry}}
    reply_tokens = 10 + 30 * len(part.answer)
    return Question(
        "faithfulness", "\n".join(lines), data_message(data), schema, partial(_read, part), reply_tokens
    )


def _excerpt(answer: str, pieces: Sequence[Piece]) -> str:
    text, end = "", 0
    for piece in (*pieces, Piece(0, len(answer), len(answer))):
        gap = answer[end : piece.start]
        text, end = text + ("\n[…]\n" if gap.strip() else gap) + answer[piece.start : piece.end], piece.end
    return text.strip()


def _read(part: Part, reply: dict[str, Any]) -> list[Finding]:
    findings = []
    entries = numbered(reply, "claims", len(part.answer))
    for number, (claim, entry) in enumerate(zip(part.answer, entries, strict=True), 1):
        verdict = one_of(entry.get("verdict"), VERDICTS, f"the verdict of claim {number}")
        evidence = _evidence(part, entry.get("evidence") or [], number)
        if verdict == "supported" and not evidence:
            raise ValueError(f"claim {number} is called supported, but has no evidence")
        reason = reason_in(entry) if verdict in ("contradicted", "unsupported") else ""
        findings.append(Finding(part.name, verdict, claim, reason, evidence))
    if part.relevancy:
        grade = one_of(reply.get("relevancy"), part.relevancy.metric.scale, '"relevancy"')
        findings.append(Finding(part.relevancy.name, grade))
    return findings


def _evidence(part: Part, cited: object, claim: int) -> tuple[Evidence, ...]:
    count = len(part.contexts)
    if isinstance(cited, list) and all(str(n).isdecimal() and 1 <= int(n) <= count for n in cited):
        return tuple(Evidence(*part.contexts[number - 1]) for number in sorted({int(n) for n in cited}))
    raise ValueError(
        f"the evidence of claim {claim} must be a list of sentence numbers from 1 to {count}, "
        f"but is {quote(repr(cited), 80)}"
    )


def disputes(part: Part, findings: Sequence[Finding]) -> list[Part]:
    """For each claim that one part of the contexts supports and another contradicts, the evidence of both.

    A contradiction that cites nothing cannot be weighed, and stands.
    """
    parts = []
    for claim, found in _by_claim([each for each in findings if each.metric == part.name]).items():
        against = [each.evidence for each in found if each.label == "contradicted"]
        if against and all(against) and any(each.label == "supported" for each in found):
            cited = {Piece(span.context, span.start, span.end) for each in found for span in each.evidence}
            # The sentence before says who "it" or "they" are.
            cited |= {a for a, b in pairwise(part.contexts) if b in cited and a.source == b.source}
            parts.append(replace(part, answer=(claim,), contexts=tuple(sorted(cited)), relevancy=None))
    return parts


def _by_claim(findings: Sequence[Finding]) -> dict[Piece, list[Finding]]:
    by_claim: dict[Piece, list[Finding]] = defaultdict(list)
    for finding in findings:
        by_claim[cast(Piece, finding.subject)].append(finding)
    return by_claim


def score(sample: Sample, findings: Sequence[Finding]) -> Score:
    claims = []
    for (_, start, end), found in sorted(_by_claim(findings).items()):
        best = min(found, key=lambda finding: _PRECEDENCE.index(finding.label))
        evidence = tuple(span for each in found if each.label == best.label for span in each.evidence)
        verdict = cast(ClaimVerdict, best.label)
        claims.append(Claim(sample.answer[start:end], start, end, verdict, evidence, reason=best.reason))
    # One reply gives verdicts, not probabilities. The mean of this over repeats is the judge's own frequency.
    return score_claims(claims, risk=float(any(claim.failed for claim in claims)))
