"""How fast spans become checked cases, and in how much memory.

    python benchmarks/traces.py [--spans 10000 100000] [--formats openinference phoenix otlp langfuse]
                                [--sample N] [--sentences 3]

A trace has an agent, a retriever, two calls of a model and a tool, and a session has two traces. No two
traces share a text but the system prompt. Each row is one process; the time is its CPU time after start-up.
"""

import argparse
import csv
import json
import random
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, TextIO

from scaling import sentence

Span = dict[str, Any]
LOAD = """
import resource, sys, time
from judged.suites.load import load_suite
from judged.suites.sample import Sample
started = time.process_time()
suite = load_suite(sys.argv[1], sample=Sample(int(sys.argv[2])) if int(sys.argv[2]) else None)
print(time.process_time() - started, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss, len(suite.cases))
"""


def spans(count: int, sentences: int) -> Iterator[Span]:
    """Children before their parent, as they end."""
    draw = random.Random(0)
    for trace in range(count // 5):
        if trace % 2 == 0:
            chat = [{"role": "system", "content": "You answer questions about orders, and only those."}]
        order, answer = {"order_id": f"A-{trace}"}, sentence(draw)
        question, result = f"Where is order A-{trace}?", order | {"status": "shipped", "carrier": "UPS"}
        passages = [" ".join(sentence(draw) for _ in range(sentences)) for _ in range(3)]
        call = {"id": f"call_{trace}", "function": {"name": "lookup", "arguments": json.dumps(order)}}
        chat += [
            {"role": "user", "content": question},
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": call["id"], "content": json.dumps(result)},
            {"role": "assistant", "content": answer},
        ]
        steps = [
            ("retriever", question, passages),
            ("llm", chat[:-3], chat[-3]),
            ("tool", order, result),
            ("llm", chat[:-1], chat[-1]),
            ("agent", question, answer),
        ]
        for index, (kind, given, returned) in enumerate(steps, 1):
            yield {
                "trace": f"{trace:032x}",
                "id": f"{trace * 5 + index:016x}",
                "parent": f"{trace * 5 + 5:016x}" if index < 5 else None,
                "session": f"session-{trace // 2}",
                "start": 1_800_000_000 + trace * 10 + index % 5,
                "kind": kind,
                "name": "lookup" if kind == "tool" else kind,
                "input": given,
                "output": returned,
            }


def text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def iso(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()


def flat(value: Any, prefix: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict | list):
        for key, part in value.items() if isinstance(value, dict) else enumerate(value):
            yield from flat(part, f"{prefix}.{key}")
    else:
        yield prefix, value


def openinference(span: Span) -> Span:
    attributes = {"openinference.span.kind": span["kind"].upper(), "session.id": span["session"]}
    attributes |= {"input.value": text(span["input"]), "input.mime_type": "application/json"}
    if span["kind"] == "retriever":
        attributes |= flat([{"document.content": each} for each in span["output"]], "retrieval.documents")
    else:
        attributes |= {"output.value": text(span["output"]), "output.mime_type": "application/json"}
    if span["kind"] == "llm":
        for side, messages in ("input", span["input"]), ("output", [span["output"]]):
            calls = [{"tool_calls": [{"tool_call": c} for c in m.get("tool_calls", ())]} for m in messages]
            wrapped = [{"message": message | more} for message, more in zip(messages, calls, strict=True)]
            attributes |= flat(wrapped, f"llm.{side}_messages")
        attributes |= {"llm.token_count.prompt": 310, "llm.token_count.completion": 20, "llm.model_name": "m"}
    return {
        "name": span["name"],
        "context": {"trace_id": span["trace"], "span_id": span["id"], "trace_state": "[]"},
        "kind": "SpanKind.INTERNAL",
        "parent_id": span["parent"],
        "start_time": iso(span["start"]),
        "end_time": iso(span["start"] + 1),
        "status": {"status_code": "OK"},
        "attributes": attributes,
        "events": [],
        "links": [],
        "resource": {"attributes": {"telemetry.sdk.language": "python", "service.name": "support"}},
    }


def genai_message(message: Span) -> Span:
    if message["role"] == "tool":
        part = {"type": "tool_call_response", "id": message["tool_call_id"], "response": message["content"]}
    elif calls := message.get("tool_calls"):
        part = {"type": "tool_call", "id": calls[0]["id"], **calls[0]["function"]}
    else:
        part = {"type": "text", "content": message["content"]}
    return {"role": message["role"], "parts": [part]}


def genai(span: Span) -> Span:
    operation, keys = {
        "retriever": ("retrieval", ("retrieval.query.text", "retrieval.documents")),
        "tool": ("execute_tool", ("tool.call.arguments", "tool.call.result")),
        "llm": ("chat", ("input.messages", "output.messages")),
        "agent": ("invoke_agent", ()),
    }[span["kind"]]
    values = [span["input"], span["output"]]
    if span["kind"] == "llm":
        values = [list(map(genai_message, each)) for each in (span["input"], [span["output"]])]
    attributes = {"operation.name": operation, "conversation.id": span["session"]}
    attributes |= zip(keys, map(text, values), strict=False)
    return {
        "traceId": span["trace"],
        "spanId": span["id"],
        "parentSpanId": span["parent"] or "",
        "name": span["name"],
        "startTimeUnixNano": str(span["start"] * 10**9),
        "endTimeUnixNano": str((span["start"] + 1) * 10**9),
        "attributes": [{"key": f"gen_ai.{k}", "value": {"stringValue": v}} for k, v in attributes.items()],
    }


def write_openinference(file: TextIO, found: Iterator[Span]) -> None:
    file.writelines(json.dumps(openinference(span)) + "\n" for span in found)


def write_phoenix(file: TextIO, found: Iterator[Span]) -> None:
    def row(span: Span) -> Span:
        return {name[1:]: cell for name, cell in flat(openinference(span), "")}

    writer = csv.DictWriter(file, list({name: None for span in spans(10, 1) for name in row(span)}))
    writer.writeheader()
    writer.writerows(map(row, found))


def write_otlp(file: TextIO, found: Iterator[Span]) -> None:
    """One request on one line, however long."""
    file.write('{"resourceSpans": [{"scopeSpans": [{"spans": [' + json.dumps(genai(next(found))))
    file.writelines(", " + json.dumps(genai(span)) for span in found)
    file.write("]}]}]}")


def write_langfuse(file: TextIO, found: Iterator[Span]) -> None:
    for span in found:
        observation = {key: span[key] for key in ("id", "name", "input", "output")} | {
            "traceId": span["trace"],
            "sessionId": span["session"],
            "parentObservationId": span["parent"],
            "type": span["kind"].replace("llm", "generation").upper(),
            "startTime": iso(span["start"]),
            "endTime": iso(span["start"] + 1),
        }
        file.write(json.dumps(observation) + "\n")


FORMATS = {
    "openinference": (".jsonl", write_openinference),
    "phoenix": (".csv", write_phoenix),
    "otlp": (".json", write_otlp),
    "langfuse": (".jsonl", write_langfuse),
}


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--spans", type=int, nargs="+", default=[10_000, 100_000])
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS))
    parser.add_argument("--sample", type=int, default=0)
    parser.add_argument("--sentences", type=int, default=3, help="in each of a trace's three passages")
    options = parser.parse_args()
    print("| format | spans | file, MB | cases | CPU, s | spans a second | × the row above | peak, MB |")
    print("|---" * 8 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for name in options.formats:
            suffix, write = FORMATS[name]
            path, before = Path(folder, f"spans{suffix}"), 0.0
            for count in options.spans:
                with path.open("w", newline="") as file:
                    write(file, spans(count, options.sentences))
                command = [sys.executable, "-c", LOAD, str(path), str(options.sample)]
                took, peak, cases = map(float, subprocess.check_output(command).split())
                growth = f"{took / before:.1f}" if before else ""
                print(
                    f"| {name} | {count:,} | {path.stat().st_size / 1e6:,.0f} | {cases:,.0f} | {took:.2f} "
                    f"| {count / took:,.0f} | {growth} | {peak / 1024:,.0f} |",
                    flush=True,
                )
                before = took


if __name__ == "__main__":
    main()
