"""A score in words, for tools that keep only a number and a reason."""

from judged.records.scores import Score, Scored


def describe(score: Score) -> str:
    if not isinstance(score, Scored):
        return f"{score.state}: {score.reason}"
    failed = [f"{c.verdict}: “{c.text}” {c.reason}".strip() for c in score.claims if c.failed]
    return "\n".join(failed) or score.reason or ("every claim is supported" if score.claims else "")
