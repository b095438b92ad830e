"""What the reports call a run and its metrics."""

from judged.records.runs import RunInfo
from judged.summary.run import Summary


def run_name(info: RunInfo) -> str:
    return info.suite if info.title == info.suite else f"{info.suite} ({info.title})"


def metric_labels(summary: Summary) -> list[str]:
    """Of the judged metrics, then the computed ones. In a panel each names its judge."""
    panel = len(summary.run.info.judges) > 1
    return [
        f"{metric.metric} ({metric.judge.name})" if panel and metric.judge else metric.metric
        for metric in summary.metrics + summary.computed
    ]
