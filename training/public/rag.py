"""RAGTruth, recent models' answers to its questions, MTRAG, and the rows that code derives from them."""

import json
import re
from random import Random
from statistics import median

from judged.text.sentences import sentence_spans
from training.public.downloads import Downloads
from training.public.examples import Rows, claim, claims, grounded, measured, plain, relevancy
from training.rows import Row

RAGTRUTH = "ParticleMedia/RAGTruth/f767afd0b3c222c30e2058a13ea7a645edbd14c9"
MTRAG = "IBM/mt-rag-benchmark/be46edaaf658f91fd94defb405fb16e7d0cf7836"
_FIGURE = re.compile(r"\d{2,}")
FAITHJUDGE = {
    ("vectara/FaithJudge/7e45408b3b8d58552ad12161f9355f9bfb152392", "o3-mini_"): (
        *("google/gemini-2.5-flash", "anthropic/claude-sonnet-4-20250514", "xai/grok-3"),
        *("openai/gpt-4.1-2025-04-14", "openai/o4-mini-medium-2025-04-16", "openai/o3-medium-2025-04-16"),
    ),
    ("vectara/FaithJudge/22f7b4d510b4cd6b388f6ed31f7b29846b509dff", ""): (
        *("openai/gpt-4o-mini-2024-07-18", "Qwen/Qwen2.5-7B-Instruct", "Qwen/Qwen2.5-1.5B-Instruct"),
        *(f"meta-llama/Llama-{size}-Instruct" for size in ("3.3-70B", "3.1-8B", "3.2-3B")),
    ),
}


def _tasks(get: Downloads) -> dict[str, tuple[str, str | None, list[str]]]:
    tasks = {}
    for row in get.lines(RAGTRUTH, "dataset/source_info.jsonl"):
        name, given, question = row["task_type"].lower(), row["source_info"], None
        if name == "qa":
            passages = re.split(r"\n\n(?=passage \d+:)", given["passages"])
            question, contexts = given["question"], [passage.strip() for passage in passages]
        else:
            contexts = [given if name == "summary" else json.dumps(given, ensure_ascii=False)]
        tasks[str(row["source_id"])] = name, question, contexts
    return tasks


def ragtruth(get: Downloads) -> Rows:
    tasks = _tasks(get)
    for row in get.lines(RAGTRUTH, "dataset/response.jsonl"):
        group, answer, model, labels = str(row["source_id"]), row["response"], row["model"], row["labels"]
        name, question, contexts = tasks[group]
        yield measured(name, question, contexts, answer, not labels)
        if row["split"] == "test":
            faults = [(x["start"], x["end"], "C" if "Conflict" in x["label_type"] else "U") for x in labels]
            yield grounded("ragtruth", question, contexts, claims(answer, "ok", faults))
        if name == "qa":
            fields = {"question": question, "contexts": contexts, "answer": answer, "faithful": not labels}
            key = f"ragtruth-{group}-{model}"
            yield plain("faithfulness/ragtruth_qa", key, **fields, spans=labels, model=model, group=group)


def modern(get: Downloads) -> Rows:
    tasks = _tasks(get)
    for (repo, judge), models in FAITHJUDGE.items():
        for model in models:
            for row in get.lines(repo, f"eval_results/{model}/{judge}ragtruth-qa_hallucination_eval.txt"):
                _, question, contexts = tasks[row["source_id"]]
                good = row["classification"] == "Consistent"
                yield measured("modern", question, contexts, row["candidate_text"], good, model=model)


def mtrag(get: Downloads) -> Rows:
    rated = get.json(MTRAG, "mtrag-human/evaluations/reference_subset_with_human_evaluations.json")
    documents = {document["document_id"]: document["text"] for document in rated["documents"]}
    tasks = {task["task_id"]: task for task in rated["tasks"]}
    for row in rated["evaluations"]:
        task, answer = tasks[row["task_id"]], row["model_response"]
        question = task["input"][-1]["text"]
        contexts = [documents[context["document_id"]] for context in task["contexts"]]
        ratings = [int(rating["value"]) for rating in row["annotations"].get("faithfulness", {}).values()]
        if contexts and ratings:
            yield measured("mtrag", question, contexts, answer, median(ratings) >= 3)
            if min(ratings) == 4:
                yield grounded("mtrag", question, contexts, claims(answer, "ok"))
    for row in get.lines(MTRAG, "mtragun-human/generation_tasks/reference.jsonl"):
        question, answer = row["input"][-1]["text"], row["targets"][0]["text"]
        value = {"ANSWERABLE": 1, "PARTIAL": 0.5, "UNANSWERABLE": 0}.get(row["answerability"][0])
        if value is not None:
            yield relevancy("mtrag-relevancy", question, answer, value, declines=int(value == 0))
        if value and (contexts := [each["text"] for each in row["contexts"]]):
            yield grounded("mtrag", question, contexts, claims(answer, "ok"))


def derived(rows: list[Row]) -> Rows:
    random = Random(0)
    answers = [row for row in rows if row["set"] in ("ragtruth", "mtrag")]
    questions = sorted({row["question"] for row in answers if row["question"]})
    for row in answers:
        if all(each["label"] == "ok" for each in row["claims"]):
            yield from _wrong_figure(row, random)
            yield from _lost_evidence(row, random)
        answer = " ".join(each["text"] for each in row["claims"])
        # RAGTruth's prompt tells a model to decline in these words.
        if row["set"] == "ragtruth" and row["question"] and "unable to answer" not in answer.lower():
            yield relevancy("ragtruth-relevancy", row["question"], answer, 1)
            if (other := random.choice(questions)) != row["question"]:
                yield relevancy("ragtruth-relevancy", other, answer, 0)


def _wrong_figure(row: Row, random: Random) -> Rows:
    known = set(_FIGURE.findall(" ".join([row["question"] or "", *row["contexts"]])))
    figures = [(n, match) for n, each in enumerate(row["claims"]) for match in _FIGURE.finditer(each["text"])]
    if not (copied := [(n, match) for n, match in figures if match[0] in known]):
        return
    number, match = random.choice(copied)
    if (wrong := str(int(match[0]) + random.randint(2, 9))) not in known:
        text = match.string[: match.start()] + wrong + match.string[match.end() :]
        edited = list(row["claims"])
        edited[number] = claim(text, "bad") | {"faulty": [(match.start(), match.start() + len(wrong))]}
        yield grounded("edits", row["question"], row["contexts"], edited)


def _words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.casefold()))


def _lost_evidence(row: Row, random: Random) -> Rows:
    """The sentences behind one claim are cut. Claims that may have rested on them lose their label."""
    if not row["question"] or not (long := [each for each in row["claims"] if len(_words(each["text"])) > 5]):
        return
    chosen = random.choice(long)
    words = _words(chosen["text"])
    passages = [[context[a:b] for a, b in sentence_spans(context)] for context in row["contexts"]]
    cut = {text for texts in passages for text in texts if len(words & _words(text)) >= len(words) / 4}
    contexts = [rest for texts in passages if (rest := " ".join(text for text in texts if text not in cut))]
    if cut and contexts and len(words & _words(" ".join(contexts))) < len(words) / 2:
        lost = _words(" ".join(cut))
        labelled = [
            claim(each["text"], "bad" if each is chosen else "?" if _words(each["text"]) & lost else "ok")
            for each in row["claims"]
        ]
        yield grounded("edits", row["question"], contexts, labelled)
