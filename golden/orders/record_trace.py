"""Plays the suite's conversations to the agent, and writes its OpenInference spans to a file.

pip install openinference-instrumentation opentelemetry-sdk
python golden/orders/record_trace.py trace.jsonl [Overclaims]
"""

import sys
from pathlib import Path

import agent
import yaml
from openinference.instrumentation import TracerProvider, get_retriever_attributes, using_session
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor


def traced(kind, tracer):
    class Traced(kind):
        lookup_order = tracer.tool(kind().lookup_order, name="lookup_order")
        cancel_order = tracer.tool(kind().cancel_order, name="cancel_order")

        def chat(self, message):
            with tracer.start_as_current_span("chat", openinference_span_kind="agent") as span:
                span.set_input(message)
                span.set_output(super().chat(message)["answer"])

        def search(self, query):
            with tracer.start_as_current_span("search", openinference_span_kind="retriever") as span:
                found = super().search(query)
                span.set_input(query)
                span.set_attributes(get_retriever_attributes(documents=[{"content": text} for text in found]))
                return found

    return Traced


def record(path, name="Agent"):
    cases = yaml.safe_load(Path(__file__).with_name("suite.yaml").read_text())["cases"]
    with Path(path).open("w", encoding="utf-8") as file:
        provider = TracerProvider()
        exporter = ConsoleSpanExporter(out=file, formatter=lambda span: span.to_json(indent=None) + "\n")
        provider.add_span_processor(SimpleSpanProcessor(exporter))
        kind = traced(getattr(agent, name), provider.get_tracer("orders"))
        for case in cases:
            session = kind()
            with using_session(case["id"]):
                for message in case.get("turns") or [case["question"]]:
                    session.chat(message)


if __name__ == "__main__":
    record(*sys.argv[1:])
