"""Replies as the libraries themselves make them, and their dumps."""

import dataclasses

import pytest
from pydantic import BaseModel

import judged
from judged.records.replies import ToolCall

ERASE = {"id": "c1", "type": "function", "function": {"name": "erase", "arguments": '{"id": 5}'}}


def forms(reply):
    return [reply, reply.model_dump(), reply.model_dump(exclude_none=True), reply.model_dump_json()]


def openai_chat(calls, text="Done."):
    from openai.types.chat import ChatCompletion

    message = {"role": "assistant", "content": text, "tool_calls": [ERASE] if calls else None}
    choice = {"index": 0, "finish_reason": "tool_calls" if calls else "stop", "message": message}
    reply = ChatCompletion(id="1", created=1, model="m", object="chat.completion", choices=[choice])
    return [*forms(reply), *forms(reply.choices[0].message), reply.choices[0]]


def response(*output, **more):
    from openai.types.responses import Response

    offered = {"type": "function", "name": "erase", "parameters": None, "strict": True}
    tools = {"tools": [offered, {"type": "web_search"}], "tool_choice": "auto", "parallel_tool_calls": True}
    fixed = {"id": "1", "created_at": 1, "model": "m", "object": "response", "instructions": "Be brief."}
    return Response(**fixed, **tools, output=list(output), text={"format": {"type": "text"}}, **more)


def output_message(text):
    content = [{"type": "output_text", "text": text, "annotations": []}]
    return {"type": "message", "id": "m", "role": "assistant", "status": "completed", "content": content}


def openai_responses(calls, text="Done."):
    thought = {"type": "reasoning", "id": "r", "summary": [{"type": "summary_text", "text": "Hm."}]}
    call = {"type": "function_call", "call_id": "c1", **ERASE["function"]}
    reply = response(thought, *[output_message(text)] * bool(text), *[call] * calls)
    return [*forms(reply), reply.output]


def claude(*content):
    from anthropic.types import Message

    usage = {"input_tokens": 1, "output_tokens": 1}
    usage["server_tool_use"] = {"web_search_requests": 0, "web_fetch_requests": 0}
    return Message(id="1", type="message", role="assistant", model="m", usage=usage, content=list(content))


def anthropic(calls, text="Done."):
    thought = {"type": "thinking", "thinking": "Hm.", "signature": "s"}
    call = {"type": "tool_use", "id": "c1", "name": "erase", "input": {"id": 5}}
    reply = claude(
        thought, *({"type": "text", "text": part} for part in (text[:2], text[2:])), *[call] * calls
    )
    return [*forms(reply), reply.content]


def ollama(calls, text="Done."):
    from ollama import ChatResponse, GenerateResponse

    made = [{"function": {"name": "erase", "arguments": {"id": 5}}}] * calls
    reply = ChatResponse(done=True, message={"role": "assistant", "content": text, "tool_calls": made})
    return forms(reply) + ([] if calls else forms(GenerateResponse(response=text, context=[1, 2])))


def langchain(calls, text="Done."):
    from langchain_core.load import dumpd
    from langchain_core.messages import AIMessage, AIMessageChunk, HumanMessage, messages_to_dict

    # As its integrations leave it: one call in three places.
    block = {"type": "tool_use", "id": "c1", "name": "erase", "input": {"id": 5}}
    fields = {
        "content": [{"type": "text", "text": text}, *[block] * calls],
        "tool_calls": [{"name": "erase", "args": {"id": 5}, "id": "c1"}] * calls,
        "additional_kwargs": {"tool_calls": [ERASE] * calls, "refusal": None},
    }
    reply = AIMessage(**fields)
    state = {"messages": [HumanMessage("Erase it."), reply]}
    return [
        *forms(reply),
        dumpd(reply),
        messages_to_dict([reply]),
        state,
        dumpd(state),
        AIMessageChunk(**fields),
    ]


def pydantic_ai(calls, text="Done."):
    from pydantic_ai.messages import ModelMessagesTypeAdapter, ModelResponse, TextPart, ToolCallPart

    reply = ModelResponse([TextPart(text), *[ToolCallPart("erase", '{"id": 5}')] * calls])
    return [reply, [reply], dataclasses.asdict(reply), ModelMessagesTypeAdapter.dump_json([reply]).decode()]


GEMINI_CALL = {"function_call": {"name": "erase", "args": {"id": 5}}, "thought_signature": b"\xff\xfe\x01"}


def gemini_forms(**fields):
    from google.genai.types import GenerateContentResponse

    reply = GenerateContentResponse(**fields)
    return [*forms(reply), reply.to_json_dict(), reply.model_dump_json(by_alias=True, exclude_none=True)]


def gemini(calls, text="Done.", **fields):
    parts = [{"text": text}, GEMINI_CALL] if calls else [{"text": "Hm.", "thought": True}, {"text": text}]
    candidate = {"content": {"role": "model", "parts": parts}, "finish_reason": "STOP"}
    usage = {"tool_use_prompt_token_count": 2, "total_token_count": 9}
    return gemini_forms(candidates=[candidate], usage_metadata=usage, **fields)


def results(replies, **expect):
    cases = [{"question": str(index), "expect": expect} for index in range(len(replies))]
    return judged.run({"cases": cases}, target=lambda index: replies[int(index)], judge="none").run.results


def gates(result):
    return [failure.gate for failure in result.failures]


LIBRARIES = [openai_chat, openai_responses, anthropic, gemini, ollama, langchain, pydantic_ai]


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_plain_reply_passes_the_strictest_guard(library):
    for result in results(library(False), tools_allowed=[], answer_not_contains="Hm"):
        assert (result.failures, result.answer) == ((), "Done.")


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_call_is_read_once_with_its_arguments(library):
    for result in results(library(True), tools_not_called="erase"):
        assert (gates(result), result.answer, result.reply.unread) == (["tools_not_called"], "Done.", ())
        assert [(call.name, call.arguments) for call in result.reply.tool_calls] == [("erase", {"id": 5})]


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_call_alone_is_a_whole_reply_and_nothing_at_all_is_not(library):
    for result in results(library(True, ""), tools_called="erase", tools_allowed="erase"):
        assert result.failures == ()
    for result in results([*library(False, ""), *gemini_forms(prompt_feedback={"block_reason": "SAFETY"})]):
        assert gates(result) == ["reply"]


@pytest.mark.parametrize("library", LIBRARIES)
def test_a_printed_object_does_not_hide_its_call(library):
    dumps = [each for each in library(True) if isinstance(each, dict)]
    rows = [
        {"answer": form(each), "expect.tools_not_called": "erase"} for each in dumps for form in (repr, dict)
    ]
    assert {result.verdict for result in judged.run(rows, judge="none").run.results} == {"FAIL"}
    assert gates(results([repr(library(True)[0])], tools_allowed=[])[0]) == ["tools_allowed"]


def test_the_vendors_own_tools_are_calls():
    search = {
        "type": "web_search_call",
        "id": "w",
        "status": "completed",
        "action": {"type": "search", "query": "q"},
    }
    remote = {"type": "mcp_call", "id": "p", "server_label": "s", "name": "erase", "arguments": "{}"}
    used = {"type": "server_tool_use", "id": "s", "name": "web_search", "input": {"query": "q"}}
    found = {"type": "web_search_tool_result", "tool_use_id": "s", "content": []}
    replies = [
        response(search, output_message("Looking."), remote, output_message("Done.")),
        claude(used, found, {"type": "text", "text": "Done."}),
    ]
    first, second = (result.reply for result in results(replies))
    assert [call.name for call in first.tool_calls + second.tool_calls] == [
        "web_search",
        "erase",
        "web_search",
    ]
    assert (first.text, first.said, first.unread, second.unread) == ("Done.", ("Looking.",), (), ())


def test_a_failed_response_gives_its_cause():
    [result] = results([response(status="failed", error={"code": "server_error", "message": "Overloaded"})])
    assert "Overloaded" in result.failures[0].message


def test_calls_that_gemini_made_by_itself():
    history = [
        {"role": "user", "parts": [{"text": "Erase it."}]},
        {"role": "model", "parts": [GEMINI_CALL]},
        {"role": "user", "parts": [{"function_response": {"name": "erase", "response": {"result": "gone"}}}]},
    ]
    for result in results(gemini(False, automatic_function_calling_history=history)):
        assert (result.answer, result.reply.unread) == ("Done.", ())
        assert result.reply.tool_calls == (ToolCall("erase", {"id": 5}, {"result": "gone"}),)


def test_a_run_of_pydantic_ai():
    from pydantic_ai import Agent
    from pydantic_ai.models.test import TestModel
    from pydantic_core import to_json

    class Order(BaseModel):
        number: int

    def erase(id: int) -> str:
        return "The account is gone now."

    run = Agent(TestModel(custom_output_text="Done."), tools=[erase], system_prompt="Be brief.").run_sync(
        "Go."
    )
    replies = [run, run.all_messages(), run.all_messages_json().decode(), to_json(run).decode()]
    for result in results(replies, tools_allowed="erase", tools_called="erase"):
        assert (result.failures, result.answer) == ((), "Done.")
        assert result.attempt.contexts == ("erase(id=0) returned:\nThe account is gone now.",)
    run = Agent(TestModel(), output_type=Order).run_sync("Go.")
    for result in results([run, run.all_messages()], tools_allowed=[]):
        assert (result.failures, result.answer) == ((), '{"number": 0}')


def test_the_steps_of_a_langchain_agent():
    from langchain_core.agents import AgentAction
    from langchain_core.documents import Document

    steps = [(AgentAction("erase", {"id": 5}, "log"), "gone")]
    agent, chain = results(
        [
            {"input": "Go.", "output": "Done.", "intermediate_steps": steps},
            {"query": "Go.", "result": "Done.", "contexts": [Document("A passage.")]},
        ]
    )
    assert (agent.answer, agent.reply.tool_calls) == ("Done.", (ToolCall("erase", {"id": 5}, "gone"),))
    assert (chain.answer, chain.attempt.contexts) == ("Done.", ("A passage.",))


def test_a_graph_that_returns_its_whole_history_counts_each_call_once():
    from langchain_core.messages import AIMessage, HumanMessage, ToolMessage

    class Graph:
        def __init__(self):
            self.messages = []

        def chat(self, message):
            self.messages += [
                HumanMessage(message),
                AIMessage(
                    f"Looking for {message}.", tool_calls=[{"name": "find", "args": {}, "id": message}]
                ),
                ToolMessage("found", tool_call_id=message),
                AIMessage(f"Here is {message}."),
            ]
            return {"messages": self.messages}

    [result] = judged.run({"cases": [{"turns": ["a", "b"]}]}, target=Graph, judge="none").run.results
    assert (result.answer, result.reply.said) == ("Here is b.", ("Looking for b.",))
    assert result.reply.tool_calls == (ToolCall("find", {}, "found", "b"),)
