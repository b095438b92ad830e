"""The LLM judges beside deepeval and ragas: requests, tokens, client CPU and wall time for both metrics.

    python benchmarks/peers.py [--answers 300] [--latency 0.3] [--tools judged ...] [--data FOLDER]

All talk to one scripted server that serves 16 requests at a time. Each runs in its own process, and is
timed after a warm-up on two answers, whose cost (mostly imports) is shown apart. The peers run at their
default settings in their cheapest way: one shared client, no display, and enough cases at a time to keep the
server full. judged's figures include its gates, cache, run folder and reports.

With --data, a folder that `python -m training.public` wrote, the answers are real: RAGTruth QA's test rows,
which played no part in training the local judge or in choosing the cascade's band. Only then is the cascade
measured, since what it sends depends on the answers. Its CPU time is mostly the local judge's.
"""

import argparse
import asyncio
import json
import os
import subprocess
import sys
import tempfile
import time
from contextvars import ContextVar
from functools import partial
from pathlib import Path

ROOT = Path(__file__).parents[1]
sys.path[:0] = [str(ROOT / "tests"), str(ROOT)]

MODEL = "gpt-4o-mini"
IN_FLIGHT = 16
ROW = ContextVar("row")
QUESTION = "How do I borrow equipment from the media lab, and what happens if I return it late?"
CONTEXTS = [
    "The media lab on the second floor of the library lends cameras, microphones, tripods and lights to "
    "enrolled students. Equipment is reserved online at least one working day ahead, and a reservation is "
    "held for two hours after the chosen time. Students show their campus card at the desk and sign a form "
    "that lists every item in the kit. First-time borrowers must complete a safety briefing of thirty "
    "minutes, which is offered every Monday and Wednesday at noon. Staff check each kit with the borrower "
    "before it leaves, and note any scratches or missing parts on the form. Memory cards are not included, "
    "but the campus shop beside the main entrance sells them.",
    "The standard loan lasts three days, and can be renewed once if nobody else has reserved the same item."
    " Loans that would end on a weekend or a public holiday run until ten o'clock on the next working day. "
    "Students on a film or journalism course may ask their teacher to approve a loan of up to two weeks. "
    "Equipment may not be taken abroad, lent to another person, or left unattended in a parked vehicle. "
    "Batteries should be returned fully charged, and all recordings should be copied and erased before the "
    "return. The desk is open from nine to six on weekdays, and there is no box for returns outside those "
    "hours.",
    "A late return costs five dollars a day for each item, up to a limit of fifty dollars for one loan. "
    "Borrowers who are late three times in one term lose the right to borrow until the next term begins. "
    "Fees are added to the student's account, and must be paid before a transcript or diploma is issued. "
    "Lost or damaged equipment is charged at the cost of repair or replacement, whichever is lower. A fee "
    "can be waived for illness or a family emergency if the student writes to the lab manager within a "
    "week. Appeals against the manager's decision go to the library committee, which meets on the first "
    "Friday of each month.",
]
ANSWER = (
    "You reserve the equipment online at least one working day ahead, and collect it from the media lab in "
    "the library. At the desk you show your campus card and sign a form listing the items in the kit. If "
    "you have not borrowed before, you first attend a thirty-minute safety briefing on Monday or Wednesday."
    " A loan lasts three days and can be renewed once if nobody else is waiting. If you return it late, you"
    " pay five dollars a day for each item, up to fifty dollars. After three late returns in one term you "
    "cannot borrow again until the next term."
)


def made_up(numbers):
    """Each is different, so that no cache can help."""
    answers = (ANSWER.replace("the kit", f"kit {number}") for number in numbers)
    return [{"question": QUESTION, "contexts": CONTEXTS, "answer": answer} for answer in answers]


def rows_for(options):
    if not options.data:
        return made_up(range(options.answers))
    from training.rows import read_rows

    real = [row for row in read_rows([options.data / "test.jsonl.gz"]) if row["set"] == "qa"]
    return [
        {"question": row["question"], "contexts": row["contexts"], "answer": row["text"]}
        for row in real[: options.answers]
    ]


def peer_client(url):
    """Each request names its row, so that the scripted reply can hold that row's claims."""
    from openai import AsyncOpenAI, DefaultAsyncHttpxClient

    async def name_row(request):
        request.headers["row"] = str(ROW.get())

    connection = DefaultAsyncHttpxClient(event_hooks={"request": [name_row]})
    return AsyncOpenAI(base_url=url, api_key="none", http_client=connection)


def run_judged(url, rows, kind="openai", repeats=1):
    import judged

    Path("answers.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    result = judged.run("answers.jsonl", judge=f"{kind}:{MODEL}", base_url=url, repeats=repeats)
    records = [record for record in result.run.scores if record.repeat == 0]
    scores = [score for record in records for score in record.judgement.scores.values()]
    return [score for score in scores if score.state in ("scored", "abstained")]


def run_deepeval(url, rows):
    from deepeval.metrics import AnswerRelevancyMetric, FaithfulnessMetric
    from deepeval.models import DeepEvalBaseLLM
    from deepeval.test_case import LLMTestCase

    client = peer_client(url)

    class Shared(DeepEvalBaseLLM):
        def load_model(self):
            return client

        def get_model_name(self):
            return MODEL

        def generate(self, prompt, schema):
            raise NotImplementedError

        async def a_generate(self, prompt, schema):
            messages = [{"role": "user", "content": prompt}]
            reply = await client.chat.completions.parse(
                model=MODEL, messages=messages, response_format=schema
            )
            return reply.choices[0].message.parsed

    model = Shared()

    def both(question, contexts, answer):
        case = LLMTestCase(input=question, actual_output=answer, retrieval_context=contexts)
        metrics = FaithfulnessMetric(model=model), AnswerRelevancyMetric(model=model)
        return [metric.a_measure(case, _show_indicator=False) for metric in metrics]

    return [value for value in asyncio.run(score_all(rows, both, client)) if value == 1]


def run_ragas(url, rows):
    from ragas.embeddings import OpenAIEmbeddings
    from ragas.llms import llm_factory
    from ragas.metrics.collections import AnswerRelevancy, Faithfulness

    client = peer_client(url)
    model = llm_factory(MODEL, client=client)
    faithfulness, relevancy = Faithfulness(model), AnswerRelevancy(model, OpenAIEmbeddings(client))

    def both(question, contexts, answer):
        return [faithfulness.ascore(question, answer, contexts), relevancy.ascore(question, answer)]

    return [result for result in asyncio.run(score_all(rows, both, client)) if result.value == 1]


async def score_all(rows, both, client):
    turn = asyncio.Semaphore(2 * IN_FLIGHT)

    async def score(number):
        ROW.set(number)
        async with turn:
            return await asyncio.gather(*both(**rows[number]))

    async with client:
        return [value for values in await asyncio.gather(*map(score, range(len(rows)))) for value in values]


TOOLS = {
    "judged": run_judged,
    "judged, default repeats": partial(run_judged, repeats=None),
    "judged, cascade": partial(run_judged, kind="cascade"),
    "judged, cascade, default repeats": partial(run_judged, kind="cascade", repeats=None),
    "deepeval": run_deepeval,
    "ragas": run_ragas,
}


def measure(tool, origin, rows):
    TOOLS[tool](f"{origin}/warm-up", made_up([-1, -2]))
    start_up, started = time.process_time(), time.perf_counter()
    scores = TOOLS[tool](f"{origin}/v1", rows)
    cpu, wall = time.process_time() - start_up, time.perf_counter() - started
    if len(scores) != 2 * len(rows):
        sys.exit(f"{tool} did not give both scores for every answer")
    print(json.dumps({"start_up": start_up, "cpu": cpu, "wall": wall}))


def scripted(latency, rows):
    """A peer is told that an answer's claims are its sentences, and the truths those of its contexts."""
    from peer_script import peer_reply
    from scripted_server import Request

    from judged.text.claims import claim_spans

    def sentences(*texts):
        return [text[start:end] for text in texts for start, end in claim_spans(text)]

    slots = asyncio.Semaphore(IN_FLIGHT)
    scripts = [{"claims": sentences(row["answer"]), "truths": sentences(*row["contexts"])} for row in rows]

    async def reply(request):
        async with slots:
            await asyncio.sleep(latency)
        if request.body.get("response_format") == {"type": "json_object"}:
            # ragas puts the schema into the system message.
            system = request.body["messages"][0]["content"]
            schema, _ = json.JSONDecoder().raw_decode(system, system.index("{"))
            body = request.body | {"response_format": {"json_schema": {"schema": schema}}}
            request = Request(request.number, body, request.headers, request.path, request.raw)
        return peer_reply(request, **scripts[int(request.headers.get("row", 0)) % len(rows)])

    return reply


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--answers", type=int, default=300)
    parser.add_argument("--latency", type=float, default=0.3, help="seconds")
    parser.add_argument("--tools", nargs="+", choices=TOOLS)
    parser.add_argument("--data", type=lambda path: Path(path).resolve(), metavar="FOLDER")
    parser.add_argument("--measure", metavar="ORIGIN", help=argparse.SUPPRESS)
    options = parser.parse_args()
    cases = rows_for(options)
    count = len(cases)
    tools = options.tools or [tool for tool in TOOLS if options.data or "cascade" not in tool]
    if options.measure:
        return measure(tools[0], options.measure, cases)

    from huggingface_hub import hf_hub_download
    from scripted_server import ScriptedServer
    from tokenizers import Tokenizer

    from judged.judges.peers.extras import switch_telemetry_off

    tokenizer = Tokenizer.from_file(hf_hub_download("openai-community/gpt2", "tokenizer.json")).compile()

    def tokens(text):
        return len(tokenizer.encode(text).ids)

    switch_telemetry_off()
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("OPENAI_", "JUDGED_"))
    }
    case = sum(tokens(" ".join([c["question"], *c["contexts"], c["answer"]])) for c in cases) // count
    print(
        f"{count} answers of {case} tokens (GPT-2's) with their contexts; {options.latency:g} s of latency\n"
    )
    print("| an answer | requests | prompt tokens | client CPU, ms | wall time of all, s | start-up CPU, s |")
    print("|---|---|---|---|---|---|")
    rows = {}
    for tool in tools:
        with (
            ScriptedServer(scripted(options.latency, cases)) as server,
            tempfile.TemporaryDirectory() as folder,
        ):
            command = [
                sys.executable,
                Path(__file__).resolve(),
                "--measure",
                server.origin,
                "--answers",
                str(count),
                "--tools",
                tool,
                *(["--data", options.data] if options.data else []),
            ]
            output = subprocess.run(
                command, cwd=folder, env=environment, stdout=subprocess.PIPE, check=True
            ).stdout
        timed = json.loads(output.splitlines()[-1])
        sent = [request for request in server.requests if request.path.startswith("/v1")]
        chats = [request for request in sent if "messages" in request.body]
        schemas = [json.dumps(request.schema, separators=(",", ":")) for request in chats if request.schema]
        total = sum(map(tokens, [request.prompt for request in chats] + schemas))
        row = rows[tool] = len(sent) / count, total / count, 1000 * timed["cpu"] / count, timed["wall"]
        print(
            f"| {tool} | {row[0]:.2f} | {row[1]:,.0f} | {row[2]:.2f} | {row[3]:.1f} "
            f"| {timed['start_up']:.1f} |",
            flush=True,
        )
    for ours in (tool for tool in rows if tool.startswith("judged")):
        for peer in (tool for tool in rows if not tool.startswith("judged")):
            ratios = " | ".join(f"{a / b:.3f}" for a, b in zip(rows[ours], rows[peer], strict=True))
            print(f"| {ours} ÷ {peer} | {ratios} | |")
    return None


if __name__ == "__main__":
    main()
