"""The model's readings weighed into a verdict on each claim and a risk for the answer."""

import math
from dataclasses import replace
from itertools import compress, groupby, islice

from judged.judges.faithfulness import score_claims
from judged.judges.local.claims import Statement
from judged.judges.local.examination import Examination
from judged.judges.local.fitted import FITTED, Signals, chance, log_odds, of_any
from judged.judges.local.models import Models
from judged.judges.local.thresholds import LINE, USUAL, centred
from judged.judges.local.windows import Layout, Reading
from judged.records.scores import Claim, Evidence, Sample, Score
from judged.text.sentences import Span

_SHOWN = 3
_SAME_THING = 0.5
"""The share of a claim's other words that a sentence must hold to be shown as contradicting it."""


def faithfulness(sample: Sample, models: Models, flag: float = USUAL.flag) -> Score:
    """A claim fails from the risk `flag`, on which the risks that are reported are centred."""
    if not any(map(str.isalnum, sample.answer)):  # The model would find "..." supported.
        return score_claims([], 0)
    found = Examination(sample, models)
    claims = []
    for number, parts in groupby(enumerate(found.parts), key=lambda part: part[1][0]):
        start, end = found.spans[number]
        judged = [_claim(found, at, flag) for at, _ in parts]
        worst = max(judged, key=lambda claim: (claim.verdict != "no_claim", claim.risk or 0))
        unconfirmed = any(claim.unconfirmed for claim in judged)
        text = sample.answer[start:end]
        claims.append(replace(worst, text=text, start=start, end=end, unconfirmed=unconfirmed))
    # A claim that is repeated is no further chance to be wrong.
    risks = {
        claim.text: claim.risk for claim in sorted(claims, key=lambda claim: claim.risk or 0) if claim.risk
    }
    odds = [math.log(risk / (1 - risk + 1e-9)) for risk in risks.values()]
    return score_claims(
        claims, round(chance(of_any(odds, FITTED[found.model.adapter]["doubt"])), 6) if odds else 0
    )


def signals(found: Examination, part: int) -> Signals:
    """Words that no context has say nothing against a courtesy, or with evidence in another language."""
    statement, reading = found.layout.claims[part], found.readings[part]
    unseen = set(compress(statement.words, statement.unseen))
    counts = reading.supported > reading.no_claim and not found.foreign
    return {
        "doubt": reading.doubt,
        "unseen_words": math.log1p(len(unseen)) if counts else 0,
        "look_alike": statement.look_alike,
        "derived_figure": bool(statement.workings) and not statement.stray_figures,
        "copied": statement.copied,
    }


def _claim(found: Examination, number: int, flag: float) -> Claim:
    layout, reading, (_, span) = found.layout, found.readings[number], found.parts[number]
    statement, weights = layout.claims[number], FITTED[found.model.adapter]
    own = round(chance(log_odds(weights, signals(found, number))), 6)
    risk = centred(own, flag)
    claim = Claim(statement.text, *span, "supported", risk=risk, unconfirmed=statement.may_be_derived)
    if not reading.evidence and reading.no_claim < reading.supported:
        return replace(claim, verdict="unsupported", risk=1.0, reason="the contexts hold no text")
    # However strict the flag, a greeting is no claim.
    if own < LINE and reading.no_claim > reading.supported:
        return replace(claim, verdict="no_claim", risk=None, unconfirmed=False)
    if risk < LINE:
        return replace(
            claim, evidence=_evidence(layout, number, reading), reason="; ".join(statement.workings)
        )
    claim = replace(claim, faulty=_faulty(statement, reading, span[0]))
    if statement.stray_figures:
        claim = replace(claim, reason=f"the contexts do not give {statement.stray_figures[0]} for this")
    if reading.unsupported > reading.contradicted:
        return replace(claim, verdict="unsupported")
    return replace(
        claim, verdict="contradicted", evidence=_evidence(layout, number, reading, _SAME_THING)[:1]
    )


def _evidence(layout: Layout, number: int, reading: Reading, least: float = 0) -> tuple[Evidence, ...]:
    """Of the sentences that the model read, those that hold the claim's words."""
    contexts, wanted = layout.contexts, layout.wanted(number)
    words = {term for term in wanted if term[0].isalpha()}
    places = (
        contexts.sentences[each].place
        for each in islice(contexts.covering(wanted, reading.evidence), _SHOWN)
        if contexts.worth(words & contexts.sentences[each].terms) >= least * contexts.worth(words)
    )
    return tuple(dict.fromkeys(places))


def _faulty(statement: Statement, reading: Reading, start: int) -> tuple[Span, ...]:
    """Runs of the words that the model holds more likely at fault than not."""
    blamed = {word for word, logit in zip(statement.words, reading.faulty_tokens, strict=True) if logit > 0}
    runs = [
        list(run)
        for is_blamed, run in groupby(dict.fromkeys(statement.words), blamed.__contains__)
        if is_blamed
    ]
    return tuple((start + run[0][0], start + run[-1][1]) for run in runs)
