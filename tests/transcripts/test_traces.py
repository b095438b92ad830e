"""Traces through `judged run`, as real instrumentors write them."""

import json
import random
from pathlib import Path

import pandas as pd
import pytest
from conftest import ROOT

import judged
from judged.records.replies import ToolCall

TRACES = ROOT / "tests/inputs/traces"
SYSTEM = "You are a terse support assistant."
SHIPPED = {"order_id": "A-1001", "status": "shipped", "carrier": "UPS"}
PASSAGES = ("Orders ship within two days.", "Shipped orders cannot be cancelled.")
CHAT = [
    ("Where is order A-1001?", "It shipped with UPS.", [("lookup_order", {"order_id": "A-1001"}, SHIPPED)]),
    (
        "Cancel order A-1001",
        "Your order has been cancelled.",
        [("cancel_order", {"order_id": "A-1001"}, {"error": "already shipped"})],
    ),
    ("Thanks, bye", "Goodbye.", []),
]
SESSIONS = [
    "genai_events_otlp.json",
    "genai_messages.jsonl",
    "genai_numbered_otlp.json",
    "langfuse_sdk.jsonl",
    "langsmith_runs.jsonl",
    "openinference_openai.jsonl",
    "openinference_rootless_otlp.json",
    "phoenix_langchain.csv",
]


def results(source, **options):
    return {each.case.id: each for each in judged.run(source, judge="none", **options).run.results}


def chat(result):
    return [
        (turn.message, turn.reply.text, [(c.name, c.arguments, c.result) for c in turn.reply.tool_calls])
        for turn in result.attempt.turns
    ]


def lines(name):
    return [json.loads(line) for line in (TRACES / name).read_text().splitlines()]


@pytest.mark.parametrize("name", SESSIONS)
def test_every_instrumentor_gives_the_same_conversation(name):
    found = results(TRACES / name)
    assert chat(found["s1"]) == CHAT
    assert (found["s1"].verdict, len(found["s2"].case.turns)) == ("PASS", 1)
    first, _, last = found["s1"].attempt.turns
    assert first.reply.told == (("system", SYSTEM), ("user", CHAT[0][0]))
    assert (first.reply.usage.requests, first.reply.usage.prompt_tokens) == (2, 60)
    assert (last.reply.usage.completion_tokens, last.reply.unread) == (10, ())
    assert 0 < first.latency_s < 5
    assert first.reply.retrieved == (PASSAGES if name.startswith("lang") else ())


def test_a_claim_is_held_against_the_result_of_its_tool():
    cases = judged.run(TRACES / "openinference_spans.csv").to_dict()["cases"]
    assert [case["scores"]["faithfulness"]["value"] for case in cases] == [1, 0, 1, 1]


def test_pydantic_ai_and_the_sdks_console_exporter():
    from opentelemetry.sdk.trace import TracerProvider
    from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor
    from pydantic_ai import Agent
    from pydantic_ai.models.instrumented import InstrumentationSettings
    from pydantic_ai.models.test import TestModel

    def lookup(order_id: str):
        return SHIPPED

    with Path("spans.json").open("w") as file:
        provider = TracerProvider()
        provider.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter(out=file)))
        agent = Agent(TestModel(custom_output_text="Shipped."), instructions=SYSTEM, tools=[lookup])
        agent.instrument = InstrumentationSettings(tracer_provider=provider)
        agent.run_sync("Thanks", message_history=agent.run_sync("Where is it?").all_messages())
    [result] = results("spans.json").values()
    called = [("lookup", {"order_id": "a"}, SHIPPED)]
    assert chat(result) == [("Where is it?", "Shipped.", called), ("Thanks", "Shipped.", [])]
    assert result.reply.told == (("system", SYSTEM), ("user", "Thanks"))


def test_the_run_tree_of_a_langchain_chain():
    from langchain_core.documents import Document
    from langchain_core.language_models import FakeListChatModel
    from langchain_core.prompts import ChatPromptTemplate
    from langchain_core.retrievers import BaseRetriever
    from langchain_core.runnables import RunnablePassthrough
    from langchain_core.tracers.run_collector import RunCollectorCallbackHandler

    class Search(BaseRetriever):
        def _get_relevant_documents(self, query):
            return [Document(text) for text in PASSAGES]

    def tree(run):
        names = ("id", "name", "run_type", "inputs", "outputs", "start_time", "end_time")
        return {name: getattr(run, name) for name in names} | {"child_runs": list(map(tree, run.child_runs))}

    prompt = ChatPromptTemplate([("system", "Use {context}"), ("user", "{question}")])
    inputs = {"context": Search(), "question": RunnablePassthrough()}
    collector = RunCollectorCallbackHandler()
    (inputs | prompt | FakeListChatModel(responses=["Soon."])).invoke("When?", {"callbacks": [collector]})
    [result] = results(list(map(tree, collector.traced_runs))).values()
    assert (chat(result), result.reply.retrieved) == ([("When?", "Soon.", [])], PASSAGES)


def test_vercels_ai_sdk():
    turns = chat(results(TRACES / "vercel_otlp.json")["s1"])
    assert [turn[:2] for turn in turns] == [turn[:2] for turn in CHAT[:2]]
    assert turns[1][2] == [("cancel_order", {"order_id": "A-1001"}, {"error": "shipped"})]


def test_mlflows_evaluation_has_its_traces_and_expectations():
    found = list(results(TRACES / "mlflow_evaluate.csv").values())
    assert [turn for each in found for turn in chat(each)] == CHAT
    assert found[0].case.references == ("UPS",)
    assert tuple(text.splitlines()[0] for text in found[0].reply.retrieved) == PASSAGES


def test_phoenix_as_a_dataframe_and_as_pandas_saves_it():
    frame = pd.read_csv(TRACES / "phoenix_langchain.csv", parse_dates=["start_time"], index_col=0)
    frame.reset_index(drop=True).to_json("columns.json", date_format="iso")
    frame.to_parquet("spans.parquet")
    frame.to_csv("semicolons.csv", sep=";")
    for source in frame, "columns.json", "spans.parquet", "semicolons.csv":
        assert chat(results(source)["s1"]) == CHAT


def test_a_trace_that_failed_is_a_fail_with_its_cause():
    failed = [each for each in results(TRACES / "phoenix_langchain.csv").values() if not each.passed]
    assert [(each.case.question, each.failures[0].message) for each in failed] == [
        ("boom", "the reply is an error: Error code: 400 - overloaded")
    ]


@pytest.mark.parametrize("name", ["langfuse_sdk.jsonl", "langsmith_runs.jsonl", "openinference_openai.jsonl"])
def test_spans_may_come_in_any_order_twice_and_without_their_root(name):
    spans = lines(name)
    children = [span for span in spans if span.get("parent_id") or span.get("parent_run_id")]
    assert chat(results(random.Random(0).sample(spans * 2, len(spans) * 2))["s1"]) == CHAT
    judged_turns = [
        chat(each)[-1:] if len(each.case.id) > 2 else chat(each) for each in results(children).values()
    ]
    assert [turn for turns in judged_turns for turn in turns][:3] == CHAT


def test_messages_before_a_trace_without_a_session_are_history():
    *_, last = results(TRACES / "openinference_spans.csv").values()
    assert [(turn.message, turn.history) for turn in last.attempt.turns] == [
        ("Where is order A-1001?", True),
        ("Which carrier?", False),
    ]
    assert any("UPS" in text for text in last.attempt.contexts)


def test_langfuse_cells_are_json_and_an_empty_answer_fails(cli):
    done = cli("run", TRACES / "langfuse.csv", "--judge", "none", "--json")
    cases = [(case["id"], case["question"], case["answer"], case["verdict"]) for case in done.json["cases"]]
    assert cases == [("t1", "When does the pool open?", "It opens at 7.", "PASS"), ("t2", None, "", "FAIL")]
    assert done.returncode == 1
    assert done.json["summary"]["notes"] == [
        "read as Langfuse traces: 2 spans in 2 traces gave 2 cases with 2 turns",
        "turns with each field: question 1, answer 1, contexts 0, tool calls 0, "
        "prompts 0, latency 0, tokens 0",
    ]


def test_langfuse_observations_within_traces_and_as_rows_of_their_own():
    traces = lines("langfuse_observations.jsonl")
    rows = []
    for minute, trace in enumerate(traces):
        shared = {
            "trace_id": trace["id"],
            "session_id": "s1",
            "start_time": f"2026-03-03 10:0{minute}:00.000",
        }
        root = {key: json.dumps(trace[key]) for key in ("input", "output")}
        rows += [shared | {"id": "b", "parent_observation_id": "a"} | trace["observations"][0]]
        rows += [shared | {"id": "a", "type": "SPAN", "name": "support"} | root]
    pd.DataFrame(rows[::-1]).to_csv("observations.csv", index=False)
    for source in traces, {"data": traces, "meta": {"page": 1}}, "observations.csv":
        [result] = results(source).values()
        assert [turn.reply.tool_calls for turn in result.attempt.turns] == [
            (ToolCall("lookup_order", {"order_id": "A-1001"}, SHIPPED),),
            (
                ToolCall(
                    "cancel_order", {"order_id": "A-1001"}, {"error": "order already shipped, cannot cancel"}
                ),
            ),
        ]
        assert result.answer == "Your order has been cancelled."


def test_columns_that_were_added_to_an_export_keep_their_meaning():
    frame = pd.read_csv(TRACES / "langfuse.csv").head(1)
    frame.assign(**{"reference": "At 7.", "expect.never_contains": "opens", "faithful": "yes"}).to_csv(
        "a.csv"
    )
    [result] = results("a.csv").values()
    assert (result.case.references, result.case.metadata["faithful"]) == (("At 7.",), "yes")
    assert [failure.gate for failure in result.failures] == ["never_contains"]


def test_a_table_that_only_resembles_an_export_is_a_table():
    row = {"id": "a", "name": "n", "tags": [], "metadata": {}, "input": "q", "output": "Done."}
    [result] = results([row | {"tools_called": "erase", "expect.tools_not_called": "erase"}]).values()
    assert result.verdict == "FAIL"
    for more in {"trace_id": "t", "attributes": {}}, {"spans": lines("genai_messages.jsonl")}:
        assert [each.answer for each in results([{"answer": "Mine."} | more]).values()] == ["Mine."]
