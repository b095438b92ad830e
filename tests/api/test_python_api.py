import asyncio
import inspect
import shlex
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest
from conftest import ROOT
from fixed_judge import FixedJudge
from scripted_server import ScriptedServer, grade

import judged

FRAME = pd.DataFrame(
    {
        "question": ["When?", "Where?"],
        "answer": ["At 9. <b>Free</b> [red]too[/red].", ""],
        "contexts": [["It opens at 9."], ["Here."]],
        "verdict": ["mine", 3],
    }
)


@pytest.fixture
def served():
    def script(request):
        return grade(request, lambda claim: "unsupported" if "Free" in claim else "supported")

    with ScriptedServer(script) as server:
        yield {"judge": "openai:m", "base_url": server.url}


def test_a_result_gives_tidy_tables(served):
    result = judged.run(FRAME, **served)
    cases = result.to_pandas()
    assert cases["verdict"].tolist() == ["PASS", "FAIL"]
    assert cases["metadata.verdict"].tolist() == ["mine", 3]
    assert cases["faithfulness"].tolist() == [0.5, pd.NA]
    assert cases["faithfulness_state"].tolist() == ["scored", "skipped"]
    assert result.to_pandas("claims")["evidence"].tolist() == [["It opens at 9."], []]
    assert result.to_pandas("repeats").groupby("metric")["repeat"].count().tolist() == [2, 2]
    assert list(result.to_dataset()["faithfulness"]) == [0.5, None]
    assert judged.load(result.folder).to_pandas().equals(cases)


def test_an_export_never_runs_as_a_formula(folder):
    judged.run([{"answer": "=1+1"}], judge="none").to_csv("cases.csv")
    assert pd.read_csv(folder / "cases.csv")["answer"].tolist() == ["'=1+1"]


def test_users_text_stays_text_in_a_notebook_and_on_the_terminal(served):
    result = judged.run(FRAME.assign(id=["\x1b[2J", "b"]), **served)
    assert "&lt;b&gt;Free&lt;/b&gt; [red]too[/red]" in result._repr_html_()
    assert "\\x1b[2J" in repr(result)
    assert "\x1b" not in repr(result)


def test_both_forms_work_inside_a_running_loop():
    async def notebook_cell():
        return judged.run(FRAME, judge=FixedJudge()), await judged.arun(FRAME, judge=FixedJudge())

    assert [result.summary.passed for result in asyncio.run(notebook_cell())] == [1, 1]


def test_one_answer_is_scored_without_a_run(served, folder):
    scores = judged.score(answer="At 9. Free.", contexts="It opens at 9.", **served)
    assert (scores["faithfulness"].value, scores["relevancy"].state) == (0.5, "skipped")
    assert not (folder / ".judged/runs").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"repeat": 2}, "did you mean 'repeats'"),
        ({"repeats": 0}, "'repeats': should be greater than 0"),
        ({"minimums": "x=1"}, "'minimums': should be keys with values, but got 'x=1'"),
        ({"minimums": {"faithfulness": "high"}}, "minimums: 'faithfulness': should be a valid number"),
        ({"timeout_s": "5"}, "'timeout_s': should be a valid number"),
        ({"out": 3}, "'out': .* not a valid path"),
        ({"cache": "no"}, "'cache': should be a valid boolean"),
        ({"ids": [3]}, "'ids': should be a valid string"),
        ({"target": ["agent.py:chat"]}, "'target': should be a function"),
        ({"trials": 2}, "needs a live target"),
        ({"minimums": {"faithfullness": 0.5}}, "did you mean 'faithfulness'"),
        ({"minimums": {"faithfulness": 80}}, "between 0 and 1"),
        ({"metrics": "correctness"}, "add --judge openai:MODEL"),
        ({"require_no_worse": True}, "nothing to compare with"),
        ({"baseline": "latest"}, "there is no run"),
    ],
)
def test_a_bad_option_is_refused_before_any_call(options, message):
    judge = FixedJudge()
    with pytest.raises(judged.InputError, match=message):
        judged.run(FRAME, judge=judge, **options)
    assert judge.seen == []


@pytest.mark.parametrize("verb", ["run", "rejudge", "compare", "estimate", "score"])
def test_help_names_and_explains_every_argument(verb):
    function = getattr(judged, verb)
    names = inspect.signature(function).parameters
    assert "base_url" in names
    assert [name for name in names if f"\n    {name}: " not in function.__doc__] == []


def test_the_stored_command_makes_the_same_run(cli):
    options = {"tags": "dates", "trials": 2, "minimums": {"citation_rate": 0.1}, "cache": False}
    first = judged.run(ROOT / "golden/campus", judge="none", **options).run.info
    again = judged.load(cli(*shlex.split(first.command)[1:], "--json").json["folder"]).run.info
    assert replace(again, id=first.id, started=first.started) == first


def test_variants_are_run_and_compared_in_one_go(cli):
    variants = ["--variant", "default", "--variant", "invents_password"]
    done = cli("run", ROOT / "golden/campus", *variants, "--judge", "none", "--out", "review", "--json")
    assert (done.returncode, done.json["advice"]) == (1, "do_not_ship")
    assert done.json["gates"]["broke"] == ["wifi_password"]
    assert judged.load("review/default").summary.failed == 0


def test_the_latest_baseline_is_the_run_before_this_one():
    judged.run(ROOT / "golden/campus", judge="none")
    result = judged.run(ROOT / "golden/campus", variant="invents_password", judge="none", baseline="latest")
    assert result.comparison.advice == "do_not_ship"


def test_every_public_name_exists_and_none_is_imported_early():
    assert all(getattr(judged, name) for name in dir(judged))
    code = "import sys, judged.cli.main; print(*{'pydantic', 'numpy', 'openai'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""


@pytest.mark.parametrize("empty", [float("nan"), pd.NA, [None]])
def test_an_empty_cell_is_nothing_to_score_against(empty):
    cells = {"contexts": empty, "reference": empty, "question": float("nan")}
    scores = judged.score(answer="a", judge=FixedJudge(), **cells)
    assert {score.state for score in scores.values()} == {"skipped"}


@pytest.mark.parametrize("given", [{"contexts": 3}, {"question": ["q"]}, {"history": ["hi"]}])
def test_score_names_an_argument_of_the_wrong_type(given):
    with pytest.raises(judged.InputError, match=f"{next(iter(given))} takes"):
        judged.score(answer="a", judge=FixedJudge(), **given)
