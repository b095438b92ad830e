"""A program as the target: JSON on its standard input, the reply on its standard output."""

import asyncio
import json
import os
import shutil
import signal
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any, cast

from pydantic import Field

from judged.config.secrets import mask
from judged.config.validation import Text
from judged.llm.failures import quote
from judged.records.cases import SuiteCase
from judged.records.errors import InputError, TargetDown, TargetError
from judged.records.replies import Reply
from judged.targets.protocol import Session, Target, TargetSettings, TargetSetup
from judged.targets.templates import LONGEST_REPLY, USUAL_REQUEST, Conversation, Templates
from judged.text.fingerprint import fingerprint
from judged.transcripts.replies import read_reply

_LARGEST_SCRIPT = 10_000_000
_LOG_KEPT = 100_000
_PRINTED_KEPT = 1_000_000


class CommandSettings(TargetSettings):
    command: list[Text] = Field(min_length=1)
    """The program and its arguments. It runs once a turn in the suite's folder, with no shell."""
    input: dict[str, Any] | None = None
    """JSON data whose strings are templates. By default question, history, session and variables."""

    async def make(self, setup: TargetSetup) -> Target:
        return CommandTarget(self, setup.folder, setup.cases)


class CommandTarget(Target):
    def __init__(self, settings: CommandSettings, folder: Path, cases: Iterable[SuiteCase] = ()) -> None:
        name, *arguments = settings.command
        folder = folder.absolute()
        program = shutil.which(folder / name if os.sep in name or "/" in name else name)
        if not program:
            raise InputError(
                f"the target's program '{name}' was not found or cannot be run: "
                "give it and each argument as separate entries of the list, like [python, agent.py]"
            )
        self.command, self.folder = [str(program), *arguments], folder
        templates = Templates()
        self.input = templates.data(settings.input or USUAL_REQUEST, "input")
        templates.check(cases)
        self.sees_contexts = templates.use_contexts
        scripts = {word: content for word in settings.command if (content := _script(folder / word))}
        # Other arguments may hold a key.
        self.description = " ".join(dict.fromkeys([name, *scripts]))
        self.fingerprint = fingerprint(settings, scripts)

    def open(self, case: SuiteCase) -> Session:
        return _Session(self, Conversation(case))


class _Session:
    def __init__(self, target: CommandTarget, conversation: Conversation) -> None:
        self._target, self._conversation = target, conversation
        self._output = _Output()

    async def __call__(self, message: str) -> Reply:
        line = json.dumps(self._target.input(self._conversation.values(message)), ensure_ascii=False) + "\n"
        reply = read_reply(await self._run(line.encode(errors="replace")))
        self._conversation.add(message, reply.text, reply.data)
        self._output = _Output()
        return reply

    def close(self) -> Reply:
        """What the program printed before it crashed or hung."""
        printed = self._output.written[1][:_PRINTED_KEPT].decode("utf-8-sig", "replace").replace("\0", "")
        with suppress(TargetError):
            return read_reply(printed.strip())
        return Reply(printed)

    async def _run(self, line: bytes) -> str:
        try:
            process, output = await asyncio.get_running_loop().subprocess_exec(
                lambda: self._output,
                *self._target.command,
                cwd=self._target.folder,
                # Python would use the machine's code page on a pipe.
                env=os.environ | {"PYTHONIOENCODING": "utf-8"},
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise TargetDown(f"the command could not be started: {error}") from None
        try:
            stdin = cast(asyncio.WriteTransport, process.get_pipe_transport(0))
            stdin.write(line)
            stdin.close()
            await output.ended.wait()
            if len(output.written[1]) > LONGEST_REPLY:
                raise TargetError(f"the command wrote more than {LONGEST_REPLY // 10**6} MB")
        except BaseException:
            _kill(process)
            await output.exited.wait()
            raise
        finally:
            process.close()
        if code := process.get_returncode():
            log = output.written[2].decode("utf-8-sig", "replace")
            ending = f"was ended by signal {-code}" if code < 0 else f"exited with {code}"
            raise TargetDown(f"the command {ending}: {quote(mask(log)[-500:], 500)}".removesuffix(": "))
        with suppress(UnicodeDecodeError):
            if "\0" not in (reply := output.written[1].decode("utf-8-sig")):
                return reply.strip()
        raise TargetError("the command's output is not UTF-8 text: make the program write UTF-8")


class _Output(asyncio.SubprocessProtocol):
    """Unlike `communicate`, this has a limit, and can be left while a grandchild still holds the pipes."""

    def __init__(self) -> None:
        self.written = {1: bytearray(), 2: bytearray()}
        self.exited, self.ended = asyncio.Event(), asyncio.Event()

    def pipe_data_received(self, fd: int, data: bytes) -> None:
        self.written[fd] += data
        del self.written[2][:-_LOG_KEPT]
        if len(self.written[1]) > LONGEST_REPLY:
            self.ended.set()

    def process_exited(self) -> None:
        self.exited.set()
        # A child that it left behind may hold the pipes open. What it wrote itself is in them by now.
        asyncio.get_running_loop().call_later(0.5, self.ended.set)

    def connection_lost(self, exc: Exception | None) -> None:
        self.ended.set()


def _kill(process: asyncio.SubprocessTransport) -> None:
    """With whatever it started."""
    with suppress(ProcessLookupError):
        if sys.platform == "win32":
            process.kill()
        else:
            os.killpg(process.get_pid(), signal.SIGKILL)


def _script(path: Path) -> bytes | None:
    with suppress(OSError, ValueError):
        if path.is_file() and path.stat().st_size < _LARGEST_SCRIPT:
            return path.read_bytes()
    return None
