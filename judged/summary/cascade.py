"""How often the local judge was in doubt, what a cascade would cost, and what a cascade's audit found."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass, replace
from functools import cache
from typing import Any

from judged.llm.address import OPENAI
from judged.llm.prices import find_tariff
from judged.records.runs import Run
from judged.records.usage import Usage
from judged.render.blocks import Line, Span, Words
from judged.stats.intervals import Interval, wilson
from judged.summary import figures
from judged.text.wording import count

PRICED_MODEL = "gpt-4o-mini"
LEAST_AGREEMENT = 0.8
"""An LLM is strict, so it differs from a sound local judge on a tenth of the sure answers or more."""
_LEAST_AUDITED = 3
_NAMED = 5


@dataclass(frozen=True, slots=True)
class Audit:
    metric: str
    agreement: Interval
    """The share of audited answers in which both judges found fault, or neither."""
    only_llm_flagged: tuple[str, ...]
    only_local_flagged: tuple[str, ...]
    """Both by their case's id."""

    @property
    def distrusted(self) -> bool:
        """Only when chance does not explain it."""
        return self.agreement.n >= _LEAST_AUDITED and self.agreement.high < LEAST_AGREEMENT


@dataclass(frozen=True, slots=True)
class Routing:
    judge: str
    answers: int
    """Every turn of every trial that the local judge read."""
    doubtful: int
    audited: int
    audits: tuple[Audit, ...]
    forecast: Usage | None
    """After the local judge alone: what a cascade would use without repeats, priced for `PRICED_MODEL`."""


def routing(run: Run, judge: str) -> Routing | None:
    """None for any judge but the local one and a cascade."""
    first = [record for record in run.scores if record.judge == judge and not record.repeat]
    places = {case: place for place, case in enumerate(run.info.case_ids)}
    first.sort(key=lambda record: places.get(record.case, 0))  # they are stored as they finish
    read = [(record.case, each) for record in first for each in record.judgement.triage]
    if not read:
        return None
    routes = [each.route for _, each in read]
    if judge == "local":
        forecast = sum(filter(None, (each.forecast for _, each in read)), Usage())
        return Routing(judge, len(read), routes.count("doubtful"), 0, (), _priced(forecast))
    audits = []
    for metric in sorted({metric for _, each in read for metric in each.flagged}):
        pairs = [(case, *each.flagged[metric]) for case, each in read if metric in each.flagged]
        agreement = wilson(sum(local == llm for _, local, llm in pairs), len(pairs))
        only_llm = tuple(case for case, local, llm in pairs if llm and not local)
        only_local = tuple(case for case, local, llm in pairs if local and not llm)
        audits.append(Audit(metric, agreement, only_llm, only_local))
    return Routing(judge, len(read), routes.count("doubtful"), routes.count("audit"), tuple(audits), None)


def routings(run: Run) -> list[Routing]:
    return [found for judge in run.info.judges if (found := routing(run, judge.name))]


@cache
def _priced(used: Usage) -> Usage:
    tariff = find_tariff(PRICED_MODEL, OPENAI, None) if used.requests else None
    return replace(used, cost=tariff(used.prompt_tokens, used.completion_tokens, 0)) if tariff else used


def routing_facts(run: Run, judge: str, brief: bool = False) -> Iterator[tuple[str, Words]]:
    """Rows for the panel on trust. In `brief`, a cascade is offered only where it would help."""
    if not (found := routing(run, judge)):
        return
    if brief and found.forecast and (not found.doubtful or len(run.info.judges) > 1):
        return
    share = f"{found.doubtful:,} of {count(found.answers, 'answer')}"
    if found.forecast:
        yield "Doubtful", share + (_offer(found.forecast) if found.doubtful else "")
        return
    yield "Doubtful", f"{share}, which the LLM was asked to decide"
    if not found.audits:
        drawn = "no audit was answered" if found.audited else "none was drawn"
        yield "Audit", f"one sure answer in twenty goes to the LLM as well, but {drawn}"
    for audit in found.audits:
        yield "Audit", (Span(audit.metric, "strong"), *_audit(audit))


def _offer(used: Usage) -> str:
    price = f" (${used.cost:.4f} with {PRICED_MODEL})" if used.cost else ""
    requests, tokens = count(used.requests, "request"), used.prompt_tokens + used.completion_tokens
    cost = f"about {tokens:,} tokens{price}"
    return f". For an LLM's second opinion, --judge cascade:MODEL would take {requests} and {cost}"


def _audit(audit: Audit) -> Iterator[str | Span]:
    yield f": the LLM agrees on {figures.rate(audit.agreement)} of {count(audit.agreement.n, 'sure answer')}"
    for who, cases in (("the LLM", audit.only_llm_flagged), ("the local judge", audit.only_local_flagged)):
        if cases:
            yield f"; only {who} finds fault in {len(cases):,}: "
            yield Span(", ".join(list(dict.fromkeys(cases))[:_NAMED]), limit=300)


def audit_warnings(run: Run) -> Iterator[Line]:
    for found in (routing(run, judge.name) for judge in run.info.judges if judge.name != "local"):
        for audit in (each for each in found.audits if each.distrusted) if found else ():
            rest = (
                f": on {audit.metric} the LLM agrees with it on only {figures.rate(audit.agreement)} of "
                f"{audit.agreement.n:,} audited answers. Read those cases; if the LLM is right, "
                "use --judge openai:MODEL."
            )
            yield Line((Span("do not trust the local judge on this data", "strong"), rest), "warn", "notice")


def routing_document(run: Run) -> list[dict[str, Any]]:
    return [
        asdict(found) | {"audits": [asdict(each) | {"distrusted": each.distrusted} for each in found.audits]}
        for found in routings(run)
    ]
