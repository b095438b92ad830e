import json
import random
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from fixed_judge import FixedJudge
from hypothesis import given, settings
from hypothesis import strategies as st
from scripted_server import ScriptedServer

import judged

AGENT = """\
import os, time
def answer(message):
    with open("calls", "a") as calls:
        print(message, file=calls)
    while os.path.exists("hold") and message == "q3":
        time.sleep(0.01)
    if os.path.exists("outage") and message == "q1":
        raise ConnectionError("down")
    time.sleep(0.002)
    wrong = os.path.exists("bug") and message == "q2"
    return {"answer": "wrong" if wrong else "right", "contexts": [message]}
"""


def write_suite(count=6):
    Path("agent.py").write_text(AGENT)
    cases = [
        {"id": f"c{n}", "question": f"q{n}", "expect": {"answer_matches": "right"}} for n in range(count)
    ]
    Path("suite.json").write_text(json.dumps({"target": "agent.py:answer", "cases": cases}))


def calls():
    return Path("calls").read_text().split() if Path("calls").exists() else []


def start(*arguments, **options):
    command = [
        sys.executable,
        "-m",
        "judged",
        "run",
        ".",
        "--judge",
        "none",
        "--out",
        "out",
        "--json",
        *arguments,
    ]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def wait_for(process, condition):
    while not condition():
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.002)


def resume(**options):
    return judged.run(".", **{"judge": "none", "out": "out", "resume": True} | options)


@pytest.mark.parametrize(
    ("sign", "on_ctrl_c"),
    [(signal.SIGINT, signal.SIG_DFL), (signal.SIGTERM, signal.SIG_DFL), (signal.SIGTERM, signal.SIG_IGN)],
)
def test_an_interrupted_run_reports_what_it_has_and_resumes(sign, on_ctrl_c):
    write_suite()
    Path("hold").touch()
    process = start(preexec_fn=lambda: signal.signal(signal.SIGINT, on_ctrl_c))
    wait_for(process, lambda: "q3" in calls())
    with pytest.raises(judged.InputError, match="another process is writing"):
        resume()
    process.send_signal(sign)
    summary = json.loads(process.communicate()[0])["summary"]
    assert (process.returncode, summary["pass"], summary["without_verdict"]) == (4, 3, ["c3", "c4", "c5"])
    Path("hold").unlink()
    assert resume().summary.passed == 6
    assert calls() == ["q0", "q1", "q2", "q3", "q3", "q4", "q5"]


def test_kills_at_random_moments_repeat_only_the_case_in_flight():
    write_suite(400)
    for moment in sorted(random.Random(1).sample(range(1, 200), 3)):
        process = start("--resume")
        wait_for(process, lambda moment=moment: len(calls()) >= moment)
        process.kill()
        process.communicate()
    assert resume().summary.passed == 400
    assert len(calls()) <= 403
    assert len(Path("out/verdicts.jsonl").read_text().splitlines()) == 400


def test_a_full_disk_keeps_what_had_finished():
    write_suite(60)

    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (8000, 8000))

    process = start(preexec_fn=small_disk)
    document = json.loads(process.communicate()[0])
    assert process.returncode == 4
    assert "make room and add --resume" in document["stopped"]
    assert document["summary"]["pass"] > 0
    assert resume().summary.passed == 60
    assert len(calls()) == 61


@settings(max_examples=25)
@given(st.sampled_from(["verdicts.jsonl", "scores.jsonl"]), st.floats(0, 1))
def test_a_run_torn_anywhere_resumes_into_the_unbroken_one(log, share):
    rows = [{"question": f"q{n}", "answer": "پاسخ" * n, "contexts": ["c"]} for n in range(16)]

    def judge():
        return FixedJudge(lambda sample, repeat: (len(sample.answer) + repeat) / 100)

    whole = judged.run(rows, judge=judge())
    content = (whole.folder / log).read_bytes()
    (whole.folder / "scores.jsonl").unlink()
    (whole.folder / log).write_bytes(content[: int(len(content) * share)])
    assert len(judged.load(whole.folder).run.results) <= 16
    resumed = judged.run(rows, judge=judge(), out=whole.folder, resume=True)
    assert resumed.to_dict() == whole.to_dict() == judged.load(whole.folder).to_dict()


def test_resume_repeats_what_an_outage_failed_but_not_what_a_gate_did():
    write_suite()
    Path("outage").touch()
    Path("bug").touch()
    assert resume().summary.failed == 2
    for name in ("outage", "bug", "calls"):
        Path(name).unlink()
    assert [each.verdict for each in resume().run.results][:3] == ["PASS", "PASS", "FAIL"]
    assert calls() == ["q1"]


def test_resume_scores_only_what_was_left_unscored():
    write_suite()
    shaky = FixedJudge(lambda sample, repeat: 1 / (sample.question != "q4"))
    assert resume(judge=shaky, repeats=1, out=None).summary.judging_incomplete
    steady = FixedJudge()
    assert not resume(judge=steady, repeats=1, out=None).summary.judging_incomplete
    assert [sample.question for sample in steady.seen] == ["q4"]
    assert len(calls()) == 6


def test_resume_refuses_what_has_changed_and_a_run_is_never_overwritten():
    write_suite()
    resume()
    before = Path("out/verdicts.jsonl").read_bytes()
    with pytest.raises(judged.InputError, match="already holds a run"):
        resume(resume=False)
    with pytest.raises(judged.InputError, match="another judge"):
        resume(judge=FixedJudge())
    Path("agent.py").write_text(AGENT + "# edited")
    with pytest.raises(judged.InputError, match="the target has changed"):
        resume()
    write_suite(7)
    with pytest.raises(judged.InputError, match=r"the suite.* has changed"):
        resume()
    assert Path("out/verdicts.jsonl").read_bytes() == before


def test_a_damaged_line_is_named():
    write_suite()
    log = resume().folder / "verdicts.jsonl"
    log.write_text(log.read_text().replace('"c2"', "c2"))
    with pytest.raises(judged.InputError, match=r"verdicts\.jsonl:3: this line is damaged"):
        judged.load("out")


def test_a_comparison_that_was_interrupted_is_not_green():
    write_suite()
    suite = json.loads(Path("suite.json").read_text())
    Path("suite.json").write_text(json.dumps(suite | {"variants": {"next": "agent.py:answer"}}))
    with ScriptedServer(latency=600) as server:
        judge = ["--judge", "openai:m", "--base-url", server.url]
        process = start(*judge, "--variant", "default", "--variant", "next")
        wait_for(process, lambda: server.requests)
        process.terminate()
        document = json.loads(process.communicate()[0])
    assert (process.returncode, document["summary"]["pass"]) == (4, 6)
