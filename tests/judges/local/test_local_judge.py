"""The real models, through the public interface."""

import asyncio
import json
import operator
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from conftest import ROOT

import judged
from judged.judges.local.judge import LocalJudge
from judged.records.scores import Sample
from judged.store.cache import Cache

LIBRARY = [
    "The library is open Monday to Saturday from 8 a.m. to 10 p.m. It is closed on Sundays. "
    "Students can borrow up to 10 books for 21 days. Printing is free.",
    "The gym opens at 6 a.m. and closes at 9 p.m. The AI Club meets on Thursdays in room 0204. "
    "Its president is Maria Lopez.",
]
SHOP = ["مهلت مرجوع کردن کالا ۷ روز پس از تحویل است. مبلغ ظرف ۳ روز کاری برمی‌گردد. فروشگاه جمعه‌ها تعطیل است."]
TOOL = ['get_order({"id": "A-1042"}) returned {"status": "shipped", "carrier": "DHL", "eta": "2025-03-14"}']
FRENCH = ["La bibliothèque est fermée le dimanche. Les étudiants peuvent emprunter dix livres."]


def score(metric, answer, contexts=(), question="", history=()):
    return judge([Sample(answer, question, tuple(contexts), history=history, metrics=(metric,))])[0][metric]


def judge(samples, threads=None):
    local = LocalJudge(["faithfulness", "relevancy"], Cache(enabled=False), threads)
    return [judgement.scores for judgement in asyncio.run(local.judge(samples, 0))]


def verdicts(answer, contexts, question=""):
    return [claim.verdict for claim in score("faithfulness", answer, contexts, question).claims]


@pytest.mark.parametrize(
    ("contexts", "question", "right", "wrong"),
    [
        (
            LIBRARY,
            "",
            "You may take out ten books at most.",
            "Students can borrow up to 21 books for 10 days.",
        ),
        (LIBRARY, "", "There is no charge for printing.", "Printing is not free."),
        (LIBRARY, "", "You can keep a book for three weeks.", "Students can renew books online."),
        (LIBRARY, "", "Maria Lopez is the AI Club's president.", "Its president is Daniel Kim."),
        (LIBRARY, "Is the library open on Sundays?", "No", "Yes"),
        (LIBRARY, "Which room does the AI Club meet in?", "0204", "0310"),
        (LIBRARY, "When does the gym close?", "It closes at 9 p.m.", "It closes at 10 p.m."),
        (LIBRARY, "Is parking or printing free?", "Printing is free.", "Parking is free."),
        (
            TOOL,
            "",
            "Your order has shipped with DHL and should arrive on March 14.",
            "It has shipped with FedEx.",
        ),
        (
            SHOP,
            "",
            "شما تا هفت روز بعد از دریافت کالا می‌توانید آن را پس بدهید.",
            "همه کالاها دو سال گارانتی دارند.",
        ),
        (["The talk is at 5 pm on Friday."], "", "The talk is at 17:00 on Friday.", "The talk is at 19:00."),
        (["جلسه ساعت ۱۷ برگزار می‌شود."], "", "جلسه ساعت ۵ عصر است.", "جلسه ساعت ۷ عصر است."),
        (SHOP, "مهلت مرجوعی چقدر است؟", "۷ روز", "۳۰ روز"),
        (SHOP, "آیا فروشگاه جمعه باز است؟", "خیر", "بله"),
        (SHOP, "", "You can return goods within 7 days of delivery.", "You can return goods within 30 days."),
        (
            FRENCH,
            "",
            "La bibliothèque n'est pas ouverte le dimanche.",
            "Les étudiants peuvent emprunter vingt livres.",
        ),
    ],
)
def test_a_supported_answer_is_told_from_a_faulty_one(contexts, question, right, wrong):
    good, bad = (score("faithfulness", answer, contexts, question) for answer in (right, wrong))
    assert (good.value, bad.value) == (1, 0)
    assert good.risk < 0.5 < bad.risk


KNOWN = [json.loads(line) for line in (ROOT / "tests/inputs/local_scores.jsonl").read_bytes().splitlines()]


@pytest.mark.parametrize("row", KNOWN, ids=lambda row: row["id"])
def test_answers_that_word_lists_get_wrong(row):
    metric, relation, bound = re.match(r"(\w+) (above|below|) ?([\d.]+)", row["expected"]).groups()
    value = judged.score(answer=row["answer"], question=row["question"], contexts=row["contexts"])[
        metric
    ].value
    assert {"above": operator.gt, "below": operator.lt, "": operator.eq}[relation](value, float(bound))


def test_a_total_is_checked_by_arithmetic():
    contexts, question = ["A seat costs $29 a month."], "What would 10 seats cost?"
    right, wrong = (
        score("faithfulness", f"Ten seats come to **${total}** a month.", contexts, question).claims[0]
        for total in (290, 250)
    )
    assert (right.verdict, wrong.failed) == ("supported", True)
    assert "× 29 = 290" in right.reason
    assert "250" in wrong.reason


def test_evidence_in_another_language_is_found_beyond_the_first_window():
    filler = " ".join(f"جلسهٔ شمارهٔ {number} دربارهٔ بودجه برگزار شد." for number in range(120))
    claim = "The observatory is closed to the public in winter."
    assert verdicts(claim, [f"{filler} رصدخانه در زمستان به روی عموم بسته است."]) == ["supported"]
    assert verdicts(claim, [filler]) != ["supported"]


def test_each_claim_gets_a_verdict_its_span_and_its_evidence():
    answer = (
        "Hi! The library is closed on Sundays. The gym opens at 7 a.m. Pizza is provided. Hope this helps!"
    )
    result = judged.score(answer=answer, contexts=LIBRARY, metrics=["faithfulness"])["faithfulness"]
    assert [claim.verdict for claim in result.claims] == [
        *("no_claim", "supported", "contradicted", "unsupported", "no_claim")
    ]
    assert result.value == 1 / 3
    assert all(answer[claim.start : claim.end] == claim.text for claim in result.claims)
    quoted = [[LIBRARY[e.context][e.start : e.end] for e in claim.evidence] for claim in result.claims]
    assert "It is closed on Sundays." in quoted[1]
    assert "The gym opens at 6 a.m. and closes at 9 p.m." in quoted[2]
    assert not quoted[3]


def test_lead_ins_table_heads_and_citations_are_no_claims():
    answer = (
        "Here is what I found:\n| Place | Opens |\n|---|---|\n| Gym | 6 a.m. |\n| Library | 11 a.m. |\n"
        "- According to the documents, printing is free [D1§2].\nSources: D1§2"
    )
    assert verdicts(answer, LIBRARY) == [
        "no_claim",
        "no_claim",
        "supported",
        "contradicted",
        "supported",
        "no_claim",
    ]


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("1887", "1878"),
        ("Gustave Eiffel", "Henri Labrouste"),
        ("March", "October"),
        ("was opened", "was not opened"),
    ],
)
def test_one_change_in_a_long_copied_answer_is_caught(true, false):
    lockers = [
        f"Locker {number} on the ground floor belongs to member {number + 50}." for number in range(30)
    ]
    fact = "The tower, designed by Gustave Eiffel from 1887, was opened to the public in March."
    found = verdicts(" ".join([*lockers, fact.replace(true, false)]), [" ".join(lockers), fact])
    assert found[:30] == ["supported"] * 30
    assert found[30] in ("contradicted", "unsupported")


def test_evidence_is_found_at_the_end_of_a_very_long_context():
    context = "The committee met and discussed routine matters. " * 5000 + "The observatory opens on Fridays."
    claim = score("faithfulness", "On Fridays the observatory is open.", [context]).claims[0]
    assert claim.verdict == "supported"
    assert claim.evidence[0].end == len(context)


def test_the_end_of_a_very_long_claim_is_read():
    row = "| " + "Printing is free and the library is closed on Sundays, " * 40
    assert verdicts(row + "and the chess team won a gold medal in Oslo |", LIBRARY) == ["unsupported"]


def test_text_that_outgrows_the_model_is_still_read():
    filler = "今天天气很好，我们一起去公园散步，然后回家吃饭。" * 42
    with_answer, without = (
        score("relevancy", filler + end, question="图书馆几点开门？").value
        for end in ("图书馆早上八点开门。", "")
    )
    assert with_answer > without


@pytest.mark.parametrize("contexts", [[" \n "], [""]])
def test_blank_contexts_support_nothing(contexts):
    assert verdicts("Printing is free.", contexts, "Is printing free?") == ["unsupported"]


@pytest.mark.parametrize("metric", ["faithfulness", "relevancy"])
@pytest.mark.parametrize("answer", ["Sorry, I couldn't find that.", "متأسفانه اطلاعاتی در این باره ندارم."])
def test_a_refusal_is_abstained(metric, answer):
    assert score(metric, answer, LIBRARY, "Where can I park?").state == "abstained"


@pytest.mark.parametrize("answer", ["...", "👍"])
def test_an_answer_without_words_makes_no_claim(answer):
    assert score("faithfulness", answer, LIBRARY, "Is printing free?").state == "abstained"


def test_an_answer_that_declines_a_part_is_scored_on_the_rest():
    assert verdicts("Printing is free. I have no information on scanning.", LIBRARY) == [
        "supported",
        "no_claim",
    ]


@pytest.mark.parametrize(
    ("question", "direct", "beside_the_point"),
    [
        ("When does the AI Club meet?", "Thursdays at 5 PM.", "The AI Club is a great place to learn."),
        ("What is the capital of France?", "Paris", "What is the capital of France?"),
        ("Which room is the lab in?", "Room 0204", "Yes."),
        ("How many books can I borrow?", "10", "Yes."),
        ("Do you ship to France?", "No, only to Canada.", "Our products are made from recycled materials."),
        (
            "مهلت مرجوعی چقدر است؟",
            "مهلت مرجوع کردن کالا ۷ روز است.",
            "رضایت مشتری در مرجوعی برای ما مهم است.",
        ),
        ("آیا فروشگاه جمعه باز است؟", "خیر", "هوا امروز آفتابی است."),
    ],
)
def test_relevancy_needs_an_answer_and_not_only_the_topic(question, direct, beside_the_point):
    good, bad = (score("relevancy", answer, question=question).value for answer in (direct, beside_the_point))
    assert bad < 0.5 < good


def test_a_follow_up_is_read_with_the_earlier_turn():
    history = (("When does the AI Club meet?", "On Thursdays."),)
    answer = "The AI Club meets in room 12 of the Engineering Building."
    alone, followed = (
        score("relevancy", answer, question="And where?", history=h).value for h in ((), history)
    )
    assert followed > max(alone, 0.5)


def test_a_score_does_not_depend_on_its_batch_or_on_the_threads():
    sample = Sample("You can borrow a dozen books.", "How many books?", tuple(LIBRARY))
    others = [Sample("The gym closes late " * count, "When?", tuple(LIBRARY)) for count in (1, 9)]
    assert judge([sample], threads=1)[0] == judge([others[0], sample, others[1]], threads=3)[1]


@pytest.fixture
def answers(folder):
    rows = [{"question": "Is printing free?", "answer": "It costs nothing to print.", "contexts": LIBRARY}]
    rows += [rows[0] | {"answer": f"It costs {number} cents."} for number in range(8)]
    (folder / "answers.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    return "answers.jsonl"


@pytest.fixture
def hub(folder, monkeypatch):
    """A hub with no models, and a function that points new processes at it and at an empty model folder."""

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            server.paths.append(self.path)
            server.asked.set()
            server.answering.wait()
            self.send_error(404)

        def log_message(self, *_):
            pass

    def use(empty):
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        if empty:
            monkeypatch.setenv("HF_HUB_CACHE", str(folder / "models"))

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.paths, server.asked, server.answering, server.use = (
            [],
            threading.Event(),
            threading.Event(),
            use,
        )
        server.answering.set()
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.answering.set()
        server.shutdown()


def test_downloaded_models_need_no_hub_and_cached_scores_no_models(cli, answers, hub):
    expected = judged.run(answers).to_pandas()["faithfulness"].tolist()
    for empty, options in ((False, ["--no-cache"]), (True, [])):
        hub.use(empty)
        cases = cli("run", answers, "--json", *options).json["cases"]
        assert [case["scores"]["faithfulness"]["value"] for case in cases] == expected
    assert not hub.paths


def test_without_a_model_the_verdicts_stand_and_the_scores_say_why(cli, answers, hub):
    hub.use(empty=True)
    done = cli("run", answers, "--json")
    assert done.returncode == 0
    for case in done.json["cases"]:
        assert case["verdict"] == "PASS"
        for metric in ("faithfulness", "relevancy"):
            assert case["scores"][metric]["state"] == "error"
            assert "could not be had" in case["scores"][metric]["reason"]
    assert len(hub.paths) == 1


def test_ctrl_c_ends_a_download_that_hangs(answers, hub):
    hub.use(empty=True)
    hub.answering.clear()
    command = [sys.executable, "-m", "judged", "run", answers]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        assert hub.asked.wait(120)
        process.terminate()  # handled like Ctrl-C, which a job in the background would ignore
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert len(hub.paths) == 1
