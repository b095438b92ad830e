"""The sources that label claims, or short answers, against a document."""

import json
from itertools import groupby
from random import Random

from judged.text.sentences import sentence_spans
from training.public.downloads import Downloads, tsv
from training.public.examples import Rows, claim, claims, grounded, measured, plain, relevancy
from training.rows import Row, changed

FARSTAIL = "dml-qom/FarsTail/bf83c33247a7f0eb8d40e09a09c465a2a63ea8f7"
WICE = "ryokamoi/wice/5d8b84633d4fb55e5c0fd1e1dc0868098be17e56"
BEGIN = "google/BEGIN-dataset/78e2215a158744b14d080e90c8135a2039f52eb8"
FACTCG = "derenlei/FactCG/4eb1537fd05a134d8af2e5bbab64dd5d12e86f08"
FM2 = "google-research/fool-me-twice/eebcb7a3ea6c486542dc292fb783ee6a0dad4b08"
INFOTABS = "infotabs/infotabs/1e80fa7e09cc25ca178aaf00382609deac3677a5"
SUMMEDITS = "salesforce/factualNLG/639f58a55baf34b32fe4b0137c062735fa9e360a"
FINEGRAINED = "allenai/FineGrainedRLHF/5ffbe54b8d4d37ef002681849791594bcc9f1e3f"
SQUAD = "rajpurkar.github.io/SQuAD-explorer/dataset/dev-v2.0.json"
PQUAD = "AUT-NLP/PQuAD/f7fd68f532cd8725aad78a4f314846e22f1b3422"
_ARTICLES = """Normans Computational_complexity_theory Huguenot Steam_engine 1973_oil_crisis Force Warsaw
European_Union_law Packet_switching Harvard_University Yuan_dynasty Immune_system Scottish_Parliament
Islamism Imperialism French_and_Indian_War"""
_VERDICTS = {"e": "S", "c": "C", "n": "U"}


def farstail(get: Downloads) -> Rows:
    for row in tsv(get.file(FARSTAIL, "data/Val-word.csv"), quoted=True):
        good = row["label"] == "e"
        yield measured("farstail", None, [row["premise"]], row["hypothesis"], good, language="fa")
    for row in tsv(get.file(FARSTAIL, "data/Train-word.csv"), quoted=True):
        labelled = [claim(row["hypothesis"], _VERDICTS[row["label"]])]
        yield grounded("farstail", None, [row["premise"]], labelled, language="fa")


def wice(get: Downloads) -> Rows:
    for split in ("dev", "test"):
        for row in get.lines(WICE, f"data/entailment_retrieval/claim/{split}.jsonl"):
            contexts, good, meta = ["\n".join(row["evidence"])], row["label"] == "supported", row["meta"]
            yield grounded("wice", None, contexts, [claim(row["claim"], "S" if good else "bad")])
            fields = {"question": None, "contexts": contexts, "answer": row["claim"], "faithful": good}
            yield plain("faithfulness/wice", f"wice-{meta['id']}", **fields, group=meta["claim_title"])


def begin(get: Downloads) -> Rows:
    for split in ("dev", "test"):
        for row in tsv(get.file(BEGIN, f"wow/begin_{split}_wow.tsv"), quoted=False):
            if label := {"Fully attributable": "ok", "Not fully attributable": "bad"}.get(row["begin_label"]):
                yield grounded("begin", row["message"], [row["knowledge"]], [claim(row["response"], label)])


def cg2c(get: Downloads) -> Rows:
    for row in get.lines(FACTCG, "data/training_stage2/CG2C_doc.json"):
        labelled = [claim(row["text_b"][0], "S" if row["orig_label"] else "bad")]
        yield grounded("cg2c", None, [row["text_a"]], labelled)


def fm2(get: Downloads) -> Rows:
    for split in ("dev", "test"):
        for row in get.lines(FM2, f"dataset/{split}.jsonl"):
            # Sorted, so that its place does not give the deciding sentence away.
            texts = sorted({each["text"] for each in row["gold_evidence"] + row["retrieved_evidence"][:4]})
            labelled = [claim(row["text"], {"SUPPORTS": "S", "REFUTES": "C"}[row["label"]])]
            yield grounded("fm2", None, ["\n".join([row["wikipedia_page"], *texts])], labelled)


def infotabs(get: Downloads) -> Rows:
    files = get.files(INFOTABS, "data/*")
    rows = tsv(files["data/maindata/infotabs_train.tsv"], quoted=True)
    for name, group in groupby(rows, lambda row: row["table_id"]):
        table = json.loads(files[f"data/tables/json/{name}.json"])
        cells = {key: ", ".join(map(str.strip, values)) for key, values in table.items()}
        forms = [
            "\n".join(f"{key}: {value}" for key, value in cells.items()),
            "\n".join(f"| {key} | {value} |" for key, value in cells.items()),
            json.dumps(cells, ensure_ascii=False),
        ]
        labelled = [claim(row["hypothesis"], _VERDICTS[row["label"].lower()]) for row in group]
        for start, form in enumerate(forms[: len(labelled)]):
            yield grounded("infotabs", None, [form], labelled[start::3])


def summedits(get: Downloads) -> Rows:
    for domain in ("ectsum", "news", "podcast", "qmsumm", "sales_call", "sales_email", "samsum", "scitldr"):
        for row in get.json(SUMMEDITS, f"data/summedits/summedits_{domain}.json"):
            edits = changed(row["original_summary"], row["summary"], r"\S+") or []
            faults = [(start, end, "bad") for start, end in edits if not row["label"]]
            labelled = claims(row["summary"], "S", faults)
            # With edits in two claims, nothing says which of them made the summary wrong.
            if sum(each["label"] == "bad" for each in labelled) == (0 if row["label"] else 1):
                yield grounded("summedits", None, [row["doc"]], labelled)


def finegrained(get: Downloads) -> Rows:
    for row in get.json(FINEGRAINED, "tasks/qa_feedback/data/dev_feedback.json"):
        # The facts of a stretch that is marked irrelevant or redundant were not checked.
        faults = [
            (x["start"], x["end"], "bad" if x["error type"] in ("Wrong-Grounding", "Unverifiable") else "?")
            for x in row["feedback"]["errors"]
        ]
        contexts = [f"{title}\n{' '.join(sentences)}" for title, *sentences in row["passages"]]
        yield grounded("finegrained", row["question"], contexts, claims(row["prediction 1"], "ok", faults))
        yield relevancy("asqa", row["question"], row["gold"], 1)


def squad(get: Downloads) -> Rows:
    articles = json.loads(get.fetch(SQUAD).read_bytes())["data"]
    return _rows([each for each in articles if each["title"] in _ARTICLES.split()], "squad2", "en")


def pquad(get: Downloads) -> Rows:
    return _rows(get.json(PQUAD, "Dataset/Test.json")["data"], "pquad_fa", "fa")


def _rows(articles: list[Row], name: str, language: str) -> Rows:
    random, file = Random(0), f"grounded_qa/{name}"
    for number, article in enumerate(articles):
        others = [each["paragraphs"][0]["context"] for each in articles if each is not article]
        for place, paragraph in enumerate(article["paragraphs"]):
            key, text = f"{name}-{number}-{place}", paragraph["context"]
            yield plain(f"{file}.documents", key, title=article["title"], text=text, lang=language)
            for asked in paragraph["qas"]:
                answers = sorted({answer["text"] for answer in asked["answers"]})
                fields = {"question": asked["question"], "doc_id": key, "answers": answers or None}
                yield plain(f"{file}.questions", f"{name}-{asked['id']}", **fields)
                if answers:
                    made = _examples(asked["question"], answers, paragraph, others, random)
                    yield from (row | {"language": language} for row in made)


def _examples(question: str, answers: list[str], paragraph: Row, others: list[str], random: Random) -> Rows:
    def wrong(text: str) -> bool:
        return not any(answer in text or text in answer for answer in answers)

    context, answer = paragraph["context"], random.choice(answers)
    sentences = [context[a:b] for a, b in sentence_spans(context)]
    if len(holding := [text for text in sentences if answer in text]) == 1:
        yield relevancy("squad", question, answer if random.random() < 0.25 else holding[0], 1)
        if beside := list(filter(wrong, sentences)):
            yield relevancy("squad", question, random.choice(beside), 0.1)
        if others and random.random() < 0.25:
            yield relevancy("squad", question, random.choice(others)[:300], 0)
    if rivals := [x["text"] for asked in paragraph["qas"] for x in asked["answers"] if wrong(x["text"])]:
        yield grounded("short", question, [context], [claim(answer, "S")])
        yield grounded("short", question, [context], [claim(random.choice(rivals), "bad")])
