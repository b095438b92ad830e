"""ragas's and deepeval's own faithfulness, with a batch's results in place of their model.

Both ask in steps. Each pass replays the replies that there are, and notes the requests that come next.
"""

import asyncio
import math

from judged.judges.peers.extras import switch_telemetry_off
from judged.llm.json_text import final_json
from judged.text.fingerprint import fingerprint

TASKS = {
    "summary": "Summarize the article.",
    "data2txt": "Write an objective overview of the business, based only on its JSON data.",
}
"""RAGTruth has no question in these sets, and the peers take no answer without one."""


class Unanswered(Exception):
    pass


class Replay:
    """The model of one answer."""

    def __init__(self, model, results):
        self.model, self.results = model, results
        self.missing, self.prompt_tokens = {}, {}

    def reply(self, prompt, schema):
        name = fingerprint(self.model, prompt)
        for result in self.results.get(name, ()):
            try:
                body = result["response"]["body"]
                reply = schema.model_validate(final_json(body["choices"][0]["message"]["content"]))
            except (LookupError, TypeError, ValueError):
                continue
            self.prompt_tokens[name] = body["usage"]["prompt_tokens"]
            return reply
        shape = {"name": schema.__name__, "schema": schema.model_json_schema()}
        body = {
            "model": self.model,
            "messages": [{"role": "user", "content": prompt}],
            "response_format": {"type": "json_schema", "json_schema": shape},
        }
        self.missing[name] = {
            "custom_id": name,
            "method": "POST",
            "url": "/v1/chat/completions",
            "body": body,
        }
        raise Unanswered


async def ragas(replay, question, row):
    from ragas.llms.base import InstructorBaseRagasLLM
    from ragas.metrics.collections import Faithfulness

    class Model(InstructorBaseRagasLLM):
        def generate(self, prompt, response_model):
            return replay.reply(prompt, response_model)

        async def agenerate(self, prompt, response_model):
            return replay.reply(prompt, response_model)

    result = await Faithfulness(Model()).ascore(question, row["answer"], row["contexts"])
    # NaN is its score for an answer without statements, which nobody would read as a fault.
    return {"": 1.0 if math.isnan(result.value) else result.value}


async def deepeval(replay, question, row):
    """By default it passes a claim that the contexts do not mention. The same replies give both scores."""
    from deepeval.metrics import FaithfulnessMetric
    from deepeval.models import DeepEvalBaseLLM
    from deepeval.test_case import LLMTestCase

    class Model(DeepEvalBaseLLM):
        def load_model(self):
            return self

        def get_model_name(self):
            return replay.model

        def generate(self, prompt, schema):
            return replay.reply(prompt, schema)

        async def a_generate(self, prompt, schema):
            return replay.reply(prompt, schema)

    case = LLMTestCase(input=question, actual_output=row["answer"], retrieval_context=row["contexts"])
    return {
        suffix: await FaithfulnessMetric(
            model=Model(), eval_mode="llm", include_reason=False, penalize_ambiguous_claims=strict
        ).a_measure(case, _show_indicator=False)
        for suffix, strict in (("", False), ("-strict", True))
    }


PEERS = {"ragas": ragas, "deepeval": deepeval}


def replay_peer(peer, model, rows, results):
    """The scores so far, by the suffix of their variant, and the requests that are still needed."""
    switch_telemetry_off()
    scores, missing = {}, {}
    for row in rows:
        replay = Replay(model, results)
        try:
            values = asyncio.run(PEERS[peer](replay, row["question"] or TASKS[row["set"]], row))
        except Unanswered:
            missing |= replay.missing
            continue
        used = {"requests": len(replay.prompt_tokens), "prompt_tokens": sum(replay.prompt_tokens.values())}
        for suffix, value in values.items():
            scores.setdefault(suffix, []).append({"id": row["id"], "value": value, "risk": None} | used)
    return scores, list(missing.values())
