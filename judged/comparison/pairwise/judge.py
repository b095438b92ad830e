"""A judge that is shown two answers to one question and picks the better."""

from dataclasses import dataclass
from typing import Any, cast

from judged.comparison.calls import Pick
from judged.config.validation import Strict, Text, validate
from judged.config.yaml_file import read_yaml
from judged.judges.llm.replies import one_of, reason_in
from judged.judges.llm.rubric import DATA_ONLY
from judged.judges.metrics import metric_file
from judged.llm.asker import Asker, Question, strict_object
from judged.llm.client import Meter
from judged.llm.json_text import data_message


class _Definition(Strict):
    version: Text
    rubric: str
    choices: dict[Pick, str]


@dataclass(frozen=True, slots=True)
class Contest:
    """It holds no case id and no name of a system."""

    question: str
    earlier_questions: tuple[str, ...]
    contexts: tuple[str, ...]
    references: tuple[str, ...]
    first_answer: str
    second_answer: str


class PairwiseJudge:
    def __init__(self, asker: Asker) -> None:
        file = read_yaml(metric_file("pairwise"))
        definition = validate(_Definition, file.data, file.place)
        self._asker = asker
        self._choices = list(definition.choices)
        self._instructions = "\n".join(
            [
                DATA_ONLY,
                definition.rubric.strip(),
                *(f"- {choice}: {meaning}" for choice, meaning in definition.choices.items()),
                'Reply in JSON: {"reason":"one short sentence","better":"…"}',
            ]
        )
        self.name = f"openai:{asker.client.model}"
        self.version = definition.version
        self.concurrency = asker.client.endpoint.concurrency

    async def pick(self, contest: Contest, meter: Meter) -> tuple[Pick, str]:
        """The pick and its reason. Raises CallError without a valid reply, and Halt to stop asking."""
        shared = {
            "earlier_questions": contest.earlier_questions,
            "question": contest.question,
            "contexts": contest.contexts,
            "references": contest.references,
        }
        data = {name: value for name, value in shared.items() if value}
        data |= {"first_answer": contest.first_answer, "second_answer": contest.second_answer}
        schema = strict_object(reason={"type": "string"}, better={"type": "string", "enum": self._choices})
        question = Question("pairwise", self._instructions, data_message(data), schema, self._read, 60)
        return await self._asker.ask(question, 0, meter)

    def _read(self, reply: dict[str, Any]) -> tuple[Pick, str]:
        return cast(Pick, one_of(reply.get("better"), self._choices, '"better"')), reason_in(reply)
