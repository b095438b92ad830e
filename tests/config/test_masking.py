"""Keys in the environment are masked in all that is written, and other values are not."""

import json
import os
from pathlib import Path

import pytest
from llm_runs import judge
from scripted_server import ScriptedServer, failure

import judged

KEYS = {
    "OPENAI_KEY": "sk-proj-Zq81mXw02Lk_Rt7",
    "AZURE_OPENAI_KEY": "3f9a1c0b7d2e4f6a8b5c9d0e1f2a3b4c",
    "GITHUB_TOKEN_CI": "ghp_Ab12Cd34Ef56Gh78",
    "my_service_apikey2": "plain-words-make-this-one",
    "AWS_SECRET": "/K7mDeNg+bPxRfiCy9Ab12Cd34Ef56",
    "DB_PASSWORD": 'p4ss"w\\rd<&>7x',
    "OPENAIKEY": "sk-Zq81mXw02Lk9",
    "SEARCH_KEYS": "first0123456789ab,second0123456789a",
}
ORDINARY = {
    "KEYBOARD_LAYOUT": "english-international",
    "TOKENIZERS_PARALLELISM": "false",
    "SSH_KEY_PATH": "secrets/deploy_ed25519",
    "SSH_KEY": "/home/ann/.ssh/id_ed25519",
    "TOKEN_ENDPOINT": "https://login.example.com/v2/token",
    "SECRET_NAME": "prod-database-login",
    "SORT_KEY": "customer_account_id",
    "MAX_TOKENS_FIELD": "max_completion_tokens",
    "TOKEN_LIMIT_MESSAGE": "That is too long, sorry",
    "HOTKEY": "ctrl+shift+space",
    "MAX_TOKENS": "4096",
    "LOCAL_API_KEY": "ollama",
}
TELLING = ["Zq81mXw02Lk", "3f9a1c0b7d2e", "Ab12Cd34Ef56", "make-this-one", "p4ss", "second0123"]


def written(*folders):
    files = [path for folder in folders for path in Path(folder).rglob("*") if path.is_file()]
    return "".join(path.read_bytes().decode(errors="replace") for path in files)


def write_rows(values):
    rows = [
        {"id": f"c{n}", "question": f"Is it {value}?", "answer": f"It is {value} now.", "contexts": [value]}
        | {"expect": {"answer_contains_any": ["now" if n % 2 else "never"]}}
        for n, value in enumerate(values)
    ]
    Path("suite.json").write_text(json.dumps({"cases": rows}))


@pytest.mark.parametrize("known_at_first", [True, False])
def test_no_key_is_in_anything_that_a_command_writes(cli, monkeypatch, known_at_first):
    def export():
        for name, value in (KEYS | ORDINARY).items():
            monkeypatch.setenv(name, value)

    write_rows([*KEYS.values(), "second0123456789a", *ORDINARY.values()])
    if known_at_first:
        export()
    first = cli("run", "suite.json", "--judge", "none", "--out", "a")
    export()
    done = [
        cli(
            "run",
            "suite.json",
            "--judge",
            "openai:m",
            "--batch-out",
            "out/b.jsonl",
            "--out",
            "out/b",
            "--json",
        ),
        cli("compare", "a", "out/b", "--out", "out/comparison"),
        cli("rate", "a", "--out", "out/rating"),
    ]
    judged.load("a").to_csv("out/a.csv")
    seen = written("out", ".judged", *["a"] * known_at_first)
    seen += "".join(each.stdout + each.stderr for each in done + [first] * known_at_first)
    assert [each.returncode for each in done] == [1, 0, 0]
    assert [part for part in TELLING if part in seen] == []
    answers = [case["answer"] for case in done[0].json["cases"]]
    assert answers[: len(KEYS)] == [f"It is {'*' * len(key)} now." for key in KEYS.values()]
    assert answers[-len(ORDINARY) :] == [f"It is {value} now." for value in ORDINARY.values()]


@pytest.mark.parametrize("place", ["Authorization", "x-api-key", "query"])
def test_a_key_that_is_typed_into_the_suite_is_masked_when_the_server_quotes_it(place):
    key = f"typed8Hq2Lm4Zx7{place}"
    with ScriptedServer([failure(401, f"{key} is wrong")]) as server:
        given = (
            {"base_url": f"{server.url}?key={key}"}
            if place == "query"
            else {"headers": {place: f"Bearer {key}"}}
        )
        assert "*** is wrong" in judge(server, **given).score().reason
    assert key not in written(".judged")


def test_no_part_of_a_key_is_left_by_a_judges_long_error(monkeypatch):
    def raises(sample, metric):
        monkeypatch.setenv("LATE_API_KEY", "late7Yt3Wq9Nb5Kd1Vc8Xz")
        raise ValueError("x" * 472 + os.environ["LATE_API_KEY"])

    result = judged.run({"cases": [{"question": "When?", "answer": "At nine."}]}, judge=raises)
    assert "x***" in result.run.scores[0].judgement.scores["relevancy"].reason
    assert "late7Yt3" not in written(".judged")


def test_no_part_of_a_key_is_left_in_a_message_about_a_setting(monkeypatch):
    monkeypatch.setenv("LONG_API_KEY", key := "long4Rf6Tg8Yh0Uj" * 5)
    with pytest.raises(judged.InputError, match=r"got 'Bearer \*+$"):
        judged.run({"cases": [{"answer": "Yes"}]}, judge="openai:m", endpoint={"headers": f"Bearer {key}"})


def test_a_key_in_the_name_of_a_file_that_the_target_read(monkeypatch):
    monkeypatch.setenv("OPENAI_KEY", key := KEYS["OPENAI_KEY"])
    (file := Path(f"{key}.txt")).write_text("Fine.")
    judged.run({"cases": [{"question": "q"}]}, target=lambda _: file.read_text(), judge="none", out="run")
    assert f'"{"*" * len(key)}.txt"' in Path("run/reads.jsonl").read_text()
