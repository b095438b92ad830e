"""Answers that were given earlier and saved with their cases."""

from judged.records.cases import SuiteCase
from judged.records.replies import Reply
from judged.targets.protocol import Session, Target, TargetSettings, TargetSetup
from judged.transcripts.replies import read_reply, with_steps


class RecordedSettings(TargetSettings):
    live = False
    recorded: str | None
    """A table that holds the answers; by default they stand in the cases."""

    @property
    def answers_table(self) -> str | None:
        return self.recorded

    async def make(self, setup: TargetSetup) -> Target:
        return RecordedTarget()


class RecordedTarget(Target):
    description = "recorded"
    fingerprint = "recorded"  # the answers are part of the suite's fingerprint
    live = False
    sees_contexts = True
    keeps_time = True

    def open(self, case: SuiteCase) -> Session:
        answers = list(reversed(case.answers))

        async def send(message: str) -> Reply:
            reply = read_reply(answers.pop())
            return with_steps(reply, case.steps) if case.steps and not answers else reply

        return send
