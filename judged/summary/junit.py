"""A run as JUnit XML."""

from judged.records.verdicts import CaseResult
from judged.render.junit import Entry, Group, junit
from judged.summary import figures
from judged.summary.run import Summary


def run_junit(summary: Summary) -> str:
    info, metrics = summary.run.info, dict(summary.labelled)
    facts = {"judging": "judging incomplete"} if summary.judging_incomplete else {}
    facts |= {"run": info.id, "gates": summary.headline}
    facts |= {label: f"{figures.score(each.mean)}; {figures.counts(each)}" for label, each in metrics.items()}
    facts |= {f"condition {n}": figures.condition(each) for n, each in enumerate(summary.conditions, 1)}
    facts |= {"pass share": f"{info.pass_share:g}"} if info.pass_share else {}
    for each in summary.reliability:
        facts[f"pass@{each.k}"] = f"{each.pass_at_k.value:.4g}"
        facts[f"pass^{each.k}"] = f"{each.pass_hat_k.value:.4g}"

    def entry(result: CaseResult) -> Entry:
        properties: dict[str, str] = {"verdict": result.verdict}
        if info.trials > 1:
            properties["trials passed"] = f"{sum(each.passed for each in result.trials)}/{len(result.trials)}"
        for label, metric in metrics.items():
            score = metric.scores[result.case.id]
            properties[label] = score.state if score.value is None else f"{score.value:.4g}"
        return Entry(result.case.id, properties, result)

    pending = [Entry(id, {"verdict": "none"}, None, "left without a verdict") for id in summary.pending]
    return junit([Group(summary.name, info.started, facts, [*map(entry, summary.run.results), *pending])])
