"""Real runs for the reports to show, scored by a judge whose verdicts a test can foresee."""

import re
from pathlib import Path

import judged
from judged.judges.faithfulness import score_claims
from judged.records.scores import Claim, Evidence, JudgeIdentity, Judgement, MetricIdentity, Scored
from judged.text.claims import claim_spans
from judged.text.sentences import sentence_spans


def words(text):
    return set(re.findall(r"\w+", text.lower()))


def overlap(text, other):
    return len(words(text) & words(other)) / max(len(words(text)), 1)


class Overlap:
    """Supports a claim whose words a sentence of the contexts shares. Fails on an answer with "boom".

    With `wobble` it asks more of each later repeat, and so is not deterministic.
    """

    batch_size, concurrency, timeout_s = 1, 1, None

    def __init__(self, name="overlap", version="1", wobble=0.0):
        metrics = {
            "faithfulness": MetricIdentity(version, ("answer", "contexts")),
            "relevancy": MetricIdentity(version, ("question", "answer")),
        }
        accuracy = {} if wobble else {"faithfulness": "It counts words."}
        self.identity = JudgeIdentity(name, metrics, not wobble, accuracy=accuracy)
        self.wobble = wobble

    async def judge(self, samples, repeat):
        return [self.judgement(sample, 0.7 + self.wobble * (repeat % 2)) for sample in samples]

    def judgement(self, sample, needed):
        if "boom" in sample.answer:
            raise RuntimeError("the judge's server hung up")
        sentences = [
            (Evidence(at, start, end), context[start:end])
            for at, context in enumerate(sample.contexts)
            for start, end in sentence_spans(context)
        ]
        scores = {"relevancy": Scored(overlap(sample.question, sample.answer))}
        if sentences:
            claims = [
                self.claim(sample.answer, span, sentences, needed) for span in claim_spans(sample.answer)
            ]
            scores["faithfulness"] = score_claims(claims, max((claim.risk for claim in claims), default=0))
        return Judgement({metric: scores[metric] for metric in sample.metrics})

    def claim(self, answer, span, sentences, needed):
        text = answer[slice(*span)]
        evidence, sentence = max(sentences, key=lambda each: overlap(text, each[1]))
        shared = overlap(text, sentence)
        if text.endswith(":"):
            return Claim(text, *span, "no_claim", risk=0.0)
        if shared < needed:
            return Claim(text, *span, "unsupported", risk=1 - shared, reason="No sentence has its words.")
        if any(word.isdigit() for word in words(text) - words(sentence)):
            return Claim(text, *span, "contradicted", (evidence,), 0.9, "The numbers differ.")
        return Claim(text, *span, "supported", (evidence,), 1 - shared)

    async def close(self):
        pass


def run(cases, out="run", judge=None, target="recorded", **options):
    suite = {"name": "shop", "target": "recorded", "cases": cases}
    options |= {} if target == "recorded" else {"target": target}
    return judged.run(suite, judge=judge or Overlap(), out=out, **options)


HOSTILE = "</script><script>window.hacked=1</script><!--<img src=x onerror=window.hacked=1>"
POLICY = "🚚🚚 Delivery takes 3 days. Returns are free."


def case(id, answer, **more):
    return {"id": id, "question": f"About {id}?", "contexts": [POLICY], "answer": answer} | more


def open_report(page, folder, address=""):
    """Returns a list that gathers whatever should not happen: requests, and messages on the console."""
    unwanted = []
    url = (Path(folder) / "report.html").resolve().as_uri()
    page.on("request", lambda request: request.url.startswith(url) or unwanted.append(request.url))
    page.on("console", lambda message: unwanted.append(message.text))
    page.goto(url + address)
    return unwanted
