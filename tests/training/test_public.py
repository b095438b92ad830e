"""`python -m training.public`, on made-up files in each source's layout, from a loopback server."""

import gzip
import json
import re
import subprocess
import sys
import threading
from collections import defaultdict
from fnmatch import fnmatch
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from public_files import ANSWER, CAFE, FILES, HOURS, lines, votes

from training.public.manifest import row_digest, source_digests

ROOT = Path(__file__).parents[2]
PASSAGES = ["passage 1:Ada.", "passage 2:Bo."]
TESTS = [
    ("expertqa", "Law?", ["[1] a\n\nA."], "B.", False),
    ("expertqa", "Law?", ["[1] a\n\nA."], "A.", True),
    ("farstail", None, ["باران آمد."], '"باران" آمد.', True),
    ("feedbackqa", "Masks?", None, "Wear one.", True),
    ("feedbackqa", "Masks?", None, "Wash.", False),
    ("lfqa", "Why tides?", ["The moon."], "The moon.", True),
    ("lfqa", "Why tides?", ["The moon."], "The moon. And wind.", False),
    ("memerag-es", "¿Qué?", ["Un río."], "Un río.  Es azul.", False),
    ("modern", "Who?", PASSAGES, "Cy did.", False),
    ("mtrag", "Fees?", ["Fees are low."], "Low.", True),
    ("mtrag", "Fees?", ["Fees are low."], "High.", False),
    ("qa", "Who?", PASSAGES, "Ada.", True),
    ("summary", None, ["A story.\n"], "A poem.", False),
    ("data2txt", None, ['{"name": "Café", "wifi": null}'], "A café.", True),
    ("wikiqa", "song", None, '"Up" is one.', True),
    ("wikiqa", "song", None, "No.", False),
]
PLAIN = [
    ("faithfulness/ragtruth_qa", "When?", [f"passage 1:{HOURS}", f"passage 2:{CAFE}"], ANSWER, True),
    ("faithfulness/wice", None, ["One.\nTwo."], "It won.", False),
]


class Server(ThreadingHTTPServer):
    def __init__(self, files):
        super().__init__(("127.0.0.1", 0), Handler)
        self.files, self.asked = files, []


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        found = next((value for key, value in self.server.files.items() if fnmatch(self.path, key)), None)
        text = found if isinstance(found, str | bytes) else json.dumps(found)
        body = text if isinstance(text, bytes) else text.encode()
        self.send_response(404 if found is None else 200)
        self.send_header("Content-Length", str(len(body) + (100 if found == "cut short" else 0)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def fetch(out, *sets, files=FILES):
    digests, held_out = defaultdict(list), set()
    for name, question, contexts, text, good in TESTS + PLAIN:
        row = {"question": question, "contexts": contexts or [], "text": text, "good": good}
        digests[name].append(row_digest(row))
        held_out |= set() if "/" in name else source_digests(row)
    manifest = {
        "rows": {name: " ".join(own) for name, own in digests.items()},
        "held_out": " ".join(held_out),
    }
    (out / "manifest.json").write_text(json.dumps(manifest))
    with Server(files) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        options = ["--mirror", f"http://127.0.0.1:{server.server_port}", "--manifest", out / "manifest.json"]
        command = [sys.executable, "-m", "training.public", out, *sets, *options]
        try:
            return subprocess.run(command, cwd=ROOT, capture_output=True, text=True), server.asked
        finally:
            server.shutdown()


def read(path):
    content = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in content.splitlines()]


def measured(out):
    return [
        (row["set"], row["question"], row.get("contexts"), row.get("text", row.get("answer")), row["good"])
        for row in read(out / "test.jsonl.gz")
    ]


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    out = tmp_path_factory.mktemp("public")
    done, asked = fetch(out)
    assert (done.returncode, done.stderr) == (0, "")
    assert "lfqa: found 2 of 2 rows" in done.stdout
    assert len(asked) == len(set(asked))
    assert all(re.search("/[0-9a-f]{40}[/.]|WikiQACorpus|SQuAD-explorer", path) for path in asked)
    return out


def trained(out, name):
    return [row for row in read(out / "public.jsonl.gz") if row["set"] == name]


def test_the_test_rows_are_those_of_the_manifest_in_its_order(out):
    assert measured(out) == TESTS


def test_no_question_or_context_of_a_test_row_is_trained_on(out):
    written = json.dumps(read(out / "public.jsonl.gz"))
    for text in ("Who?", "WHO?", "passage 1:Ada.", "Not a test row", "A story", "Fees", "باران"):
        assert json.dumps(text)[1:-1] not in written


def test_test_rows_stay_out_of_training_when_their_source_is_not_fetched(folder):
    leaked = lines(
        *({"text_a": text, "text_b": ["So."], "orig_label": 1} for text in ("the MOON.", "The sun."))
    )
    fetch(folder, "cg2c", files={"*": leaked})
    assert [row["contexts"] for row in trained(folder, "cg2c")] == [["The sun."]]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ragtruth", [f"ok:{HOURS}", f"ok:{CAFE}", "ok:Hi.", "C:At [11].", "U:[Dogs] go free."]),
        ("mtrag", ["ok:With a pen.", "ok:I only know of the pier."]),
        ("farstail", ["C:نیامد.", "U:شب بود."]),
        ("wice", ["bad:It won."]),
        ("begin", ["ok:Red.", "bad:Blue."]),
        ("cg2c", ["bad:A claim."]),
        ("fm2", ["C:It is new."]),
        ("infotabs", ["S:A.", "C:B.", "U:C."]),
        ("summedits", ["S:Ada went.", "S:Bo stayed.", "S:Ada left.", "bad:[Cy] stayed."]),
        ("finegrained", ["ok:It is one.", "bad:It is [six].", "?:It is two."]),
        ("short", ["S:Ada", "bad:oak", "S:oak", "bad:Ada"]),
    ],
)
def test_claims_get_their_labels_and_faulty_words(out, name, expected):
    def shown(claim):
        text = claim["text"]
        for start, end in claim["faulty"] or []:
            text = f"{text[:start]}[{text[start:end]}]{text[end:]}"
        return f"{claim['label']}:{text}"

    assert [shown(claim) for row in trained(out, name) for claim in row["claims"]] == expected


def test_evidence_is_laid_out_as_text(out):
    assert trained(out, "fm2")[0]["contexts"] == ["Page\nIt is big.\nIt is old."]
    assert trained(out, "finegrained")[0]["contexts"] == ["Title\nOne. Two."]
    assert [row["contexts"][0] for row in trained(out, "infotabs")] == [
        "title: Up\nGenre: pop, rock",
        "| title | Up |\n| Genre | pop, rock |",
        '{"title": "Up", "Genre": "pop, rock"}',
    ]


def test_edits_change_a_figure_or_cut_a_claims_evidence(out):
    figure, cut = trained(out, "edits")
    wrong, right = figure["claims"]
    [(start, end)] = wrong["faulty"]
    assert (wrong["label"], right["label"]) == ("bad", "ok")
    assert wrong["text"] != HOURS
    assert wrong["text"][:start] + "10" + wrong["text"][end:] == HOURS
    assert cut["contexts"] == [f"passage 2:{CAFE}"]
    assert [claim["label"] for claim in cut["claims"]] == ["bad", "ok"]


def test_relevancy_rows(out):
    def values(name):
        return [(row["question"], row["relevancy"], row["declines"]) for row in trained(out, name)]

    assert values("mtrag-relevancy") == [("Costs?", 1, 0), ("Where?", 0.5, 0), ("Why?", 0, 1)]
    assert values("asqa") == [("Year?", 1, 0)]
    assert set(values("ragtruth-relevancy")) == {("When?", 1, 0)}
    builder = {
        row["relevancy"]: row["answer"] for row in trained(out, "squad") if row["question"] == "builder?"
    }
    assert builder[1] in ("Ada", "Ada built it.")
    assert builder[0.1] == "It is made of oak."
    assert {row["language"] for row in trained(out, "squad")} == {"en", "fa"}


def test_the_benchmarks_files(out):
    [document] = read(out / "grounded_qa/squad2.documents.jsonl")
    questions = read(out / "grounded_qa/squad2.questions.jsonl")
    assert [row["answers"] for row in questions] == [["Ada"], ["oak"], None]
    assert {row["doc_id"] for row in questions} == {document["id"]}
    assert read(out / "grounded_qa/pquad_fa.documents.jsonl")[0]["title"] == "شهر"
    for name, *expected in PLAIN:
        [row] = read(out / f"{name}.jsonl")
        assert [row["question"], row["contexts"], row["answer"], row["faithful"]] == expected
    assert [row["relevant"] for row in read(out / "relevancy/feedbackqa.jsonl")] == [True, False]
    [summary] = read(out / "raters/summeval.jsonl")
    assert (summary["aspect"], summary["human"], summary["judges"]) == ("fluency", {"e0": 5}, {"j": 2})
    assert read(out / "raters/mtbench.jsonl")[0]["model_b"] == "y"
    [pair] = read(out / "raters/llmbar.jsonl")
    assert (pair["subset"], pair["judges"]) == ("Manual", {"J/Swap": ["2", "2"], "K/CoT": ["1", "2"]})


def test_a_second_call_downloads_nothing_and_keeps_the_other_sets(out):
    before = [(out / f"{kind}.jsonl.gz").read_bytes() for kind in ("test", "public")]
    done, asked = fetch(out, "ragtruth", "squad")
    assert (done.returncode, asked) == (0, [])
    assert [(out / f"{kind}.jsonl.gz").read_bytes() for kind in ("test", "public")] == before


def test_failed_sources_are_named_and_can_be_fetched_again(folder):
    sets = ("lfqa", "cg2c", "fm2", "wice", "wikiqa")
    faults = {"*/docs-webgpt.json": None, "*/CG2C_doc.json": "cut short"}
    faults |= {"*/fool-me-twice/*/dev.jsonl": "<html>", "*/wice/*/dev.jsonl": ""}
    done, _ = fetch(folder, *sets, files=FILES | faults)
    assert done.returncode == 1
    assert [line.split()[:2] for line in done.stderr.splitlines()] == [[name, "failed:"] for name in sets[:4]]
    assert "docs-webgpt.json answered 404" in done.stderr
    assert {row[0] for row in measured(folder)} == {"wikiqa"}
    assert fetch(folder, "lfqa", "cg2c")[0].returncode == 0
    assert {row[0] for row in measured(folder)} == {"lfqa", "wikiqa"}


def test_a_row_with_another_label_counts_as_missing(folder):
    changed = {"*/annotations-webgpt.json": votes(("The moon.", "partially partially supported"))}
    done, _ = fetch(folder, "lfqa", files=FILES | changed)
    assert done.returncode == 1
    assert "lfqa: found 1 of 2 rows" in done.stdout
    assert "lfqa: rows are missing" in done.stderr
    assert len(measured(folder)) == 1


def test_an_unknown_set_is_refused_before_any_download(folder):
    done, asked = fetch(folder, "lfqa", "lfq")
    assert (done.returncode, asked) == (2, [])
    assert "no set is called lfq;" in done.stderr


def test_the_manifest_lists_every_set_as_hashes_only():
    manifest = json.loads((ROOT / "training/public/manifest.json").read_bytes())
    assert set(manifest["rows"]) == {name for name, *_ in TESTS + PLAIN}
    for digests in (*manifest["rows"].values(), manifest["held_out"]):
        assert re.fullmatch("[0-9a-f]{8}( [0-9a-f]{8})*", digests)
