"""The sources that are only measured on, ratings for the benchmarks of the statistics among them."""

import json
from statistics import mean
from zipfile import Path as Zipped

from training.public.downloads import Downloads, tsv
from training.public.examples import Rows, measured, plain
from training.rows import Row

MEMERAG = "amazon-science/MEMERAG/bf8c052a209e971020975dc3634169cfa5f908f2"
EXPERTQA = "chaitanyamalaviya/ExpertQA/4b732d60707e61e34d508680d16168f485ee5632"
WIKIQA = "download.microsoft.com/download/E/5/F/E5FCFCEE-7005-4814-853D-DAA7C66507E0/WikiQACorpus.zip"
ALTTEST = "nitaytech/AltTest/cc1d1f40fefa847ac7c45959e49132110f2932a2"
LLMBAR = "princeton-nlp/LLMBar/caa7bee794bfed74baed038b99229fa3f0c4c511"
LFQA_DOCS = "timchen0618/LFQA-Verification/1c9a84067f822c88c08fcd1075467df6f306e15e"
LFQA = "timchen0618/LFQA-Verification/4c60fbd6cbc08dfb2513f2e338e8fc6ef0c47ed0"
LFQA_ALPACA = "timchen0618/LFQA-Verification/64239f28f776c827ee321bc7317e29a48b4bc7b3"
FEEDBACKQA = {
    "2007c30057e93dcb3e902090fd6d30781ed52419": ("Australia test", "CDC valid", "UK valid", "WHO test"),
    "edac7bfec40678d60b5165d5fe8ef85310609973/experiments": ("Australia valid", "CDC test", "WHO valid"),
    "5bab7da99d8c0518d562eb9d1078eceef1bed37b/experiments": ("UK test",),
}
_POINTS = {"Bad": 1, "Could be Improved": 2, "Acceptable": 3, "Excellent": 4}


def memerag(get: Downloads) -> Rows:
    for row in get.lines(MEMERAG, "data/memerag/es.jsonl"):
        answer = " ".join(each["sentence"] for each in row["answer"])
        good = all(each["factuality"] == "Supported" for each in row["answer"])
        contexts = [each["text"] for each in row["context"]]
        yield measured("memerag-es", row["query"], contexts, answer, good, language="es")


def lfqa(get: Downloads) -> Rows:
    found = get.json(LFQA_DOCS, "data/docs/docs-webgpt.json")
    # The files do not number their questions alike.
    contexts = {row["question"]: [each["text"] for each in row["docs"]] for row in found}
    for system, repo in (("webgpt", LFQA), ("gpt3_wdoc", LFQA), ("alpaca_wdoc", LFQA_ALPACA)):
        for row in get.json(repo, f"data/annotations/annotations-{system}.json"):
            answer = " ".join(each["answer"].strip() for each in row["annotations"])
            good = all(each["labels"].count("supported") >= 2 for each in row["annotations"])
            yield measured("lfqa", row["question"], contexts.get(row["question"], []), answer, good)


def expertqa(get: Downloads) -> Rows:
    for split in ("rand_test", "domain_test", "rand_val", "domain_val"):
        for row in get.lines(EXPERTQA, f"data/lfqa/{split}.jsonl"):
            for model, answer in row["answers"].items():
                for each in answer["claims"]:
                    text, good = each["claim_string"], each.get("support") == "Complete"
                    # Evidence without a second line is a bare link.
                    contexts = [cited for cited in each["evidence"] or () if "\n" in cited.strip()]
                    yield measured("expertqa", row["question"], contexts, text, good, model=model)


def feedbackqa(get: Downloads) -> Rows:
    for place, parts in FEEDBACKQA.items():
        for site, split in map(str.split, parts):
            rows = get.json(f"McGill-NLP/feedbackqa/{place}", f"feedbackQA_data/{site}/feedback_{split}.json")
            for number, row in enumerate(rows):
                answer = row["passage"]["reference"]["section_content"].strip()
                pair = {"question": row["question"], "answer": answer}
                good = mean(_POINTS[rating] for rating in row["rating"]) > 2.5
                yield {"set": "feedbackqa", **pair, "good": good}
                key = f"feedbackqa-{site}-{split}-{number}"
                yield plain("relevancy/feedbackqa", key, **pair, relevant=good, ratings=row["rating"])


def wikiqa(get: Downloads) -> Rows:
    for row in tsv(Zipped(get.fetch(WIKIQA), "WikiQACorpus/WikiQA-dev.tsv").read_bytes(), quoted=False):
        good = row["Label"] == "1"
        yield {"set": "wikiqa", "question": row["Question"], "answer": row["Sentence"], "good": good}


def alttest(get: Downloads) -> Rows:
    for name, parts in (("summeval", "doc system aspect"), ("mtbench", "question_id model_a model_b turn")):
        people, models = (get.json(ALTTEST, f"data/{name}/{by}_annotations.json") for by in ("human", "llm"))
        for key in sorted(set().union(*people.values())):
            row = plain(f"raters/{name}", key, **dict(zip(parts.split(), key.split("__"), strict=True)))
            for field, raters in (("human", people), ("judges", models)):
                row[field] = {rater: given[key] for rater, given in raters.items() if key in given}
            yield row


def llmbar(get: Downloads) -> Rows:
    pairs: dict[str, Row] = {}
    for path, content in get.files(LLMBAR, "Dataset/LLMBar/*/evaluators/*/*/result.json").items():
        *_, subset, _, model, prompt, _ = path.split("/")
        for number, row in enumerate(json.loads(content)):
            key, picks = f"llmbar-{subset}-{number}", row.pop("results")[-1]
            pair = pairs.setdefault(key, plain("raters/llmbar", key, **row, subset=subset, judges={}))
            pair["judges"][f"{model}/{prompt}"] = [picks[f"swap = {x}"]["winner"] for x in (False, True)]
    yield from pairs.values()
