import asyncio
import json
import py_compile
import sqlite3
import sys
import threading
import time
from pathlib import Path

import pytest

import judged


def run(target, *turns, **options):
    cases = [{"turns": list(each) if isinstance(each, tuple) else [each]} for each in turns]
    return judged.run({"cases": cases}, target=target, judge="none", **options).run.results


def misbehave(message):
    if message == "hang":
        time.sleep(30)
    if message == "exit":
        sys.exit(3)
    if message == "crash":
        raise KeyError("lost")
    if message == "cancel":
        raise asyncio.CancelledError
    return {"none": None, "blank": " \n", "number": 7, "list": ["a"], "hollow": {"content": None}}.get(
        message, "fine"
    )


async def misbehave_async(message):
    if message == "hang politely":
        await asyncio.sleep(30)
    return misbehave(message)


@pytest.mark.parametrize("target", [misbehave, misbehave_async])
@pytest.mark.parametrize(
    ("message", "cause"),
    [
        ("crash", "KeyError: 'lost' (test_python_targets.py:"),
        ("exit", "sys.exit(3)"),
        ("cancel", "CancelledError"),
        ("hang", "timed out"),
        ("none", "empty"),
        ("blank", "empty"),
        ("hollow", "empty"),
        ("number", "of type int"),
        ("list", "of type list"),
    ],
)
def test_a_bad_turn_fails_with_its_cause_and_the_suite_goes_on(target, message, cause):
    bad, good = run(target, message, "next", timeout_s=0.5 if message == "hang" else 60)
    assert (bad.verdict, good.passed) == ("FAIL", True)
    assert cause in bad.failures[0].message


def test_every_attempt_gets_a_fresh_session_that_remembers_its_turns():
    class Session:
        def __init__(self):
            self.database = sqlite3.connect(":memory:")  # tied to its thread
            self.heard = []

        def chat(self, message):
            self.database.execute("SELECT 1")
            self.heard.append(message)
            return " ".join(self.heard)

    results = run(Session, *[("a", str(n)) for n in range(20)], concurrency=4)
    assert [each.answer for each in results] == [f"a {n}" for n in range(20)]


def test_an_async_class_and_a_function_with_history():
    class Session:
        async def chat(self, message):
            await asyncio.sleep(0)
            return message.upper()

    assert run(Session, "hi")[0].answer == "HI"
    assert run(lambda message, history: f"{len(history)} before", ("a", "b"))[0].answer == "2 before"


def test_cases_run_one_at_a_time_unless_asked():
    active, most = [], []

    def lone(message):
        active.append(message)
        time.sleep(0.01)
        most.append(len(active))
        active.pop()
        return "ok"

    run(lone, *"abcd")
    assert max(most) == 1
    together = threading.Barrier(4, timeout=30)
    assert all(
        each.verdict == "PASS" for each in run(lambda m: f"n{together.wait()}", *"abcd", concurrency=4)
    )


def test_tool_calls_come_from_a_trace(folder):
    (folder / "agent.py").write_text(
        "import json\n"
        "class Session:\n"
        "    def __init__(self, verbose=True, trace_path=None):\n"
        "        self.trace_path = trace_path\n"
        "    def chat(self, message):\n"
        "        call = {'type': 'tool_call', 'name': message, 'arguments': {}, 'result': 1}\n"
        "        steps = [{'type': 'model_call'}, call]\n"
        "        with open(self.trace_path, 'a') as trace:\n"
        "            print(json.dumps({'steps': steps}), file=trace)\n"
        "        return 'done'\n"
    )
    results = run("agent.py:Session", ("search", "count"), "other")
    calls = [
        [[call.name for call in turn.reply.tool_calls] for turn in each.attempt.turns] for each in results
    ]
    assert calls == [[["search"], ["count"]], [["other"]]]


def test_half_an_emoji_and_odd_values_are_stored():
    [result] = run(lambda message: {"answer": "cut \ud83d", "score": float("nan"), "seen": {1}}, "hi")
    assert result.reply.data == {"answer": "cut ?", "score": None, "seen": [1]}


def test_two_suites_do_not_share_their_modules(folder):
    for name in ("one", "two"):
        (folder / name).mkdir()
        (folder / name / "wording.py").write_text(f"TEXT = {name!r}")
        (folder / name / "agent.py").write_text("from wording import TEXT\ndef answer(message): return TEXT")
        assert run(f"{name}/agent.py:answer", "hi")[0].answer == name


def test_printing_and_hanging_spoil_neither_the_json_nor_the_exit(folder, cli):
    (folder / "agent.py").write_text(
        "import os, subprocess, time\n"
        "from concurrent.futures import ThreadPoolExecutor\n"
        "print('imported')\n"
        "def chatter():\n"
        "    while True:\n"
        "        print('still here', flush=True)\n"
        "        time.sleep(0.01)\n"
        "def answer(message):\n"
        "    os.write(1, b'raw')\n"
        "    subprocess.run(['echo', 'child'])\n"
        "    return ThreadPoolExecutor().submit(chatter).result() if message == 'hang' else 'fine'\n"
    )
    (folder / "suite.yaml").write_text(
        "target: agent.py:answer\ntimeout_s: 1\ncases: [question: hang, question: hi]"
    )
    done = cli("run", ".", "--judge", "none", "--json", timeout=120)
    assert done.returncode == 1
    assert [case["verdict"] for case in done.json["cases"]] == ["FAIL", "PASS"]
    assert "child" in done.stderr


@pytest.mark.parametrize("mode", ["a", "w"])
def test_a_forbidden_tool_counts_even_when_the_turn_then_crashes(mode):
    crashes = [True]

    class Base:
        def __init__(self, trace_path: str = ""):
            self.trace_path = trace_path + ""

    class Session(Base):
        def __init__(self, **keywords):
            super().__init__(**keywords)

        def chat(self, message):
            tool = "erase" if message == "second" and crashes and crashes.pop() else "search"
            with Path(self.trace_path).open(mode) as trace:
                print(json.dumps({"steps": [{"type": "tool_call", "name": tool}]}), file=trace)
            return "done" if tool == "search" else 1 / 0

    cases = [{"turns": ["first", "second"], "expect": {"tools_not_called": "erase"}}]
    [result] = judged.run({"cases": cases}, target=Session, judge="none").run.results
    assert (result.verdict, result.failures[-1].gate) == ("FAIL", "tools_not_called")


def test_an_edit_shows_in_the_next_run_and_variants_do_not_share_state(folder):
    (folder / "one.py").write_text("import core\ndef answer(message): return core.PROMPT")
    (folder / "two.py").write_text("import core\ncore.PROMPT = 'two'\nfrom one import answer")
    suite = {"target": "one.py:answer", "variants": {"two": "two.py:answer"}, "cases": [{"question": "?"}]}
    for prompt in ("old", "new"):
        (folder / "core.py").write_text(f"PROMPT = {prompt!r}")
        result = judged.run(suite, variant=["default", "two"], judge="none")
        assert [each.run.results[0].answer for each in (*result.others, result)] == [prompt, "two"]
        compiled = Path(py_compile.compile(folder / "core.py"))
        judged.run(suite, judge="none")
        assert compiled.exists()


def test_an_agent_may_change_directory_load_its_own_key_and_try_to_exit(folder, cli):
    (folder / "app").mkdir()
    (folder / "app/reply.txt").write_text("x " * 90)
    (folder / "app/agent.py").write_text(
        "import asyncio, os\n"
        "asyncio.get_event_loop()\n"
        "os.chdir(os.path.dirname(__file__))\n"
        "os.environ['NVIDIA_API_KEY'] = key = 'nvapi-' + '0123456789' * 3\n"
        "def answer(message):\n"
        "    return os._exit(0) if message == 'exit' else open('reply.txt').read() + key\n"
    )
    cases = "[{question: hi, expect: {answer_matches: absent}}, question: exit]"
    (folder / "suite.yaml").write_text(f"target: app/agent.py:answer\ncases: {cases}")
    done = cli("run", ".", "--judge", "none", "--out", "out", "--json")
    assert [case["failures"][0]["gate"] for case in done.json["cases"]] == ["answer_matches", "target"]
    assert "nvapi-" not in done.stdout + "".join(path.read_text() for path in (folder / "out").iterdir())
