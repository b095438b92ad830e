"""Made-up files in the layout of each public source, by a pattern of their address."""

import io
import json
from zipfile import ZipFile

HOURS = "The harbour museum opens every weekday morning at 10."
CAFE = "Tickets are sold beside the ferry."
ANSWER = "The harbour museum opens every weekday morning at 10. Tickets are sold beside the ferry."


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def zipped(files):
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content if isinstance(content, str) else json.dumps(content))
    return buffer.getvalue()


def prompt(key, task, given):
    return {"source_id": key, "task_type": task, "source_info": given}


def response(key, text, *faults, split="test"):
    labels = [
        {"start": text.index(words), "end": text.index(words) + len(words), "label_type": kind}
        for words, kind in faults
    ]
    return {"source_id": key, "model": "m", "response": text, "labels": labels, "split": split}


def rated(task, text, *values):
    ratings = {str(rater): {"value": value} for rater, value in enumerate(values)}
    return {"task_id": task, "model_response": text, "annotations": {"faithfulness": ratings}}


def turn(question, context, answer, kind):
    given = {"input": [{"text": "Earlier?"}, {"text": question}], "contexts": [{"text": context}]}
    return given | {"targets": [{"text": answer}], "answerability": [kind]}


def votes(*sentences):
    annotations = [{"answer": text, "labels": labels.split()} for text, labels in sentences]
    return [{"question_id": 7, "question": "Why tides?", "annotations": annotations}]


def article(title, context, **asked):
    qas = [
        {"id": key, "question": f"{key}?", "answers": [{"text": text}] if text else []}
        for key, text in asked.items()
    ]
    return {"title": title, "paragraphs": [{"context": context, "qas": qas}]}


def edit(summary, label):
    return {"doc": "A memo.", "original_summary": "Ada left. Bo stayed.", "summary": summary, "label": label}


def picks(*winners):
    results = [{"swap = False": {"winner": a}, "swap = True": {"winner": b}} for a, b in winners]
    return [{"input": "Pick.", "output_1": "a", "output_2": "b", "label": 1, "results": results}]


FILES = {
    "*/RAGTruth/*/dataset/source_info.jsonl": lines(
        prompt("1", "QA", {"question": "Who?", "passages": "passage 1:Ada.\n\npassage 2:Bo.\n\n"}),
        prompt("2", "Summary", "A story.\n"),
        prompt("3", "Data2txt", {"name": "Café", "wifi": None}),
        prompt("4", "QA", {"question": "When?", "passages": f"passage 1:{HOURS}\n\npassage 2:{CAFE}\n\n"}),
        prompt("5", "QA", {"question": " WHO? ", "passages": "passage 1:Cy.\n\n"}),
    ),
    "*/RAGTruth/*/dataset/response.jsonl": lines(
        response("1", "Ada."),
        response("1", "Not a test row."),
        response("2", "A poem.", ("poem", "Evident Conflict")),
        response("3", "A café."),
        response("4", ANSWER),
        response(
            "4", "Hi. At 11. Dogs go free.", ("11", "Evident Conflict"), ("Dogs", "Subtle Baseless Info")
        ),
        response("4", "From the other split.", split="train"),
        response("5", "Cy."),
    ),
    "*/FaithJudge/*/xai/grok-3/o3-mini_ragtruth-qa_*": lines(
        {"source_id": "1", "candidate_text": "Cy did.", "classification": "Inconsistent"}
    ),
    "*/FaithJudge/*/eval_results/*": "",
    "*/reference_subset_with_human_evaluations.json": {
        "documents": [
            {"document_id": "a", "text": "Fees are low."},
            {"document_id": "b", "text": "Use a pen."},
        ],
        "tasks": [
            {
                "task_id": "t",
                "input": [{"text": "Hi"}, {"text": "Fees?"}],
                "contexts": [{"document_id": "a"}],
            },
            {"task_id": "u", "input": [{"text": "How?"}], "contexts": [{"document_id": "b"}]},
        ],
        "evaluations": [
            *(rated("t", "Low.", "1", "3", "4"), rated("t", "High.", "2", "2", "4")),
            *(rated("u", "With a pen.", "4", "4"), rated("u", "With ink.", "4", "3")),
        ],
    },
    "*/mtragun-human/generation_tasks/reference.jsonl": lines(
        turn("Costs?", "Fees  are low.", "They are low.", "ANSWERABLE"),
        turn("Where?", "By the pier.", "I only know of the pier.", "PARTIAL"),
        turn("Why?", "Nothing.", "I do not know.", "UNANSWERABLE"),
        turn("Hello", "Nothing.", "Hello.", "CONVERSATIONAL"),
    ),
    "*/MEMERAG/*/data/memerag/es.jsonl": lines(
        {
            "query": "¿Qué?",
            "context": [{"text": "Un río."}],
            "answer": [
                {"sentence": "Un río. ", "factuality": "Supported"},
                {"sentence": "Es azul.", "factuality": "Not Supported"},
            ],
        }
    ),
    "*/docs-webgpt.json": [{"question_id": 0, "question": "Why tides?", "docs": [{"text": "The moon."}]}],
    "*/annotations-webgpt.json": votes(("The moon.", "supported partially supported")),
    "*/annotations-gpt3_wdoc.json": votes(
        (" The moon.", "supported supported supported"), ("And wind.", "supported partially not_supported")
    ),
    "*/annotations-alpaca_wdoc.json": [],
    "*/ExpertQA/*/rand_test.jsonl": lines(
        {
            "question": "Law?",
            "answers": {
                "m": {
                    "claims": [
                        {"claim_string": "A.", "evidence": ["[1] a\n\nA.", "[2] b"], "support": "Complete"},
                        {"claim_string": "B.", "evidence": ["[1] a\n\nA."], "support": "Partial"},
                    ]
                }
            },
        }
    ),
    "*/ExpertQA/*/data/lfqa/*": "",
    "*/feedbackQA_data/WHO/feedback_test.json": [
        {"question": "Masks?", "passage": {"reference": {"section_content": text}}, "rating": ratings}
        for text, ratings in (("\nWear one.\n", ["Excellent", "Acceptable"]), ("Wash.", ["Excellent", "Bad"]))
    ],
    "*/feedbackQA_data/*": [],
    "*/WikiQACorpus.zip": zipped(
        {"WikiQACorpus/WikiQA-dev.tsv": 'Question\tSentence\tLabel\nsong\t"Up" is one.\t1\nsong\tNo.\t0\n'}
    ),
    "*/Val-word.csv": 'premise\thypothesis\tlabel\nباران آمد.\t"""باران"" آمد."\te\n',
    "*/Train-word.csv": "premise\thypothesis\tlabel\nباران آمد.\tآمد.\te\nبرف آمد.\tنیامد.\tc\n"
    "برف آمد.\tشب بود.\tn\n",
    "*/wice/*/dev.jsonl": lines(
        {
            "claim": "It won.",
            "evidence": ["One.", "Two."],
            "label": "partially_supported",
            "meta": {"id": "dev1", "claim_title": "It"},
        }
    ),
    "*/wice/*/test.jsonl": "",
    "*/begin_dev_wow.tsv": "knowledge\tmessage\tresponse\tbegin_label\n"
    '"Red\tHue?\tRed.\tFully attributable\nRed\tHue?\tBlue.\tNot fully attributable\n'
    "Red\tHue?\tOh.\tGeneric\n",
    "*/begin_test_wow.tsv": "",
    "*/CG2C_doc.json": lines({"text_a": "News.", "text_b": ["A claim."], "orig_label": 0}),
    "*/fool-me-twice/*/dev.jsonl": lines(
        {
            "text": "It is new.",
            "label": "REFUTES",
            "wikipedia_page": "Page",
            "gold_evidence": [{"text": "It is old."}],
            "retrieved_evidence": [{"text": "It is old."}, {"text": "It is big."}],
        }
    ),
    "*/fool-me-twice/*/test.jsonl": "",
    "*/infotabs/archive/*.zip": zipped(
        {
            "top/data/maindata/infotabs_train.tsv": "table_id\thypothesis\tlabel\n"
            "T1\tA.\tE\nT1\tB.\tC\nT1\tC.\tN\n",
            "top/data/tables/json/T1.json": {"title": ["Up"], "Genre": ["pop ", "rock"]},
        }
    ),
    "*/summedits_news.json": [
        *(edit("Ada went. Bo stayed.", 1), edit("Ada left. Cy stayed.", 0), edit("Al left. Cy stayed.", 0)),
    ],
    "*/summedits_*.json": [],
    "*/dev_feedback.json": [
        {
            "question": "Year?",
            "passages": [["Title", "One.", "Two."]],
            "gold": "In 1990.",
            "prediction 1": "It is one. It is six. It is two.",
            "feedback": {
                "errors": [
                    {"error type": "Unverifiable", "start": 17, "end": 20},
                    {"error type": "Irrelevant", "start": 22, "end": 32},
                ]
            },
        }
    ],
    "*/dev-v2.0.json": {
        "data": [
            article("Force", "Ada built it. It is made of oak.", builder="Ada", wood="oak", price=None),
            article("Oxygen", "Of the other half.", gas="half"),
        ]
    },
    "*/PQuAD/*/Dataset/Test.json": {"data": [article("شهر", "رشت در شمال است.", city="رشت")]},
    "*/summeval/human_annotations.json": {"e0": {"d__M0__fluency": 5}, "e1": {}},
    "*/summeval/llm_annotations.json": {"j": {"d__M0__fluency": 2}},
    "*/mtbench/*_annotations.json": {"r": {"9__x__y__1": "tie"}},
    "*/LLMBar/archive/*.zip": zipped(
        {
            "top/Dataset/LLMBar/Adversarial/Manual/evaluators/J/Swap/result.json": picks("12", "22"),
            "top/Dataset/LLMBar/Adversarial/Manual/evaluators/J/Swap/statistics.json": {},
            "top/Dataset/LLMBar/Adversarial/Manual/evaluators/K/CoT/result.json": picks("12"),
        }
    ),
}
