# /// script
# requires-python = ">=3.11"
# dependencies = ["torch", "transformers"]
# ///
"""The usual way to check an answer with an entailment model, for local_speed.py to measure against.

A transformers pipeline in fp32 reads each sentence against the whole context. Takes JSON on standard input
(model, revision and answers, each a context and its sentences) and prints the seconds and each answer's risk.
"""

import json
import sys
import time

from transformers import pipeline

job = json.load(sys.stdin)
classify = pipeline(
    "text-classification", model=job["model"], revision=job["revision"], dtype="float32", device="cpu"
)


def risk(context: str, sentences: list[str]) -> float:
    pairs = [{"text": context, "text_pair": sentence} for sentence in sentences]
    results = classify(pairs, top_k=None, truncation=True, max_length=512)
    return 1 - min(each["score"] for result in results for each in result if each["label"] == "entailment")


risk("A first call is slow.", ["So it is not timed."])
started = time.perf_counter()
risks = [risk(context, sentences) for context, sentences in job["answers"]]
print(json.dumps({"seconds": time.perf_counter() - started, "risks": risks}))
