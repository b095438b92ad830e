"""Each case of a suite as a pytest test. Nothing else of judged is imported until a suite is collected."""

from collections import defaultdict
from collections.abc import Generator, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pytest

SUITE_NAMES = ("suite.yaml", "suite.yml", "suite.json")


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("judged", "golden suites").addoption
    add("--judged", action="append", default=[], metavar="SUITE", help="Also run this suite or table.")
    add("--judged-judge", action="append", metavar="SPEC", help="The judge, in place of the suite's.")
    add("--judged-base-url", metavar="URL", help="The judge's OpenAI-compatible endpoint.")
    add("--judged-variant", metavar="NAME", help="A variant of the target.")
    add("--judged-trials", type=int, metavar="N", help="Run the target this often on every case.")
    add("--judged-pass-share", type=float, metavar="X", help="The share of its trials that a case must pass.")
    parser.addini("judged_suites", "Suites or tables that are part of the tests.", type="paths")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "judged: a case of a golden suite")
    here = config.invocation_params.dir
    named = config.args_source is pytest.Config.ArgsSource.ARGS
    asked = [_file_of(here / path) for path in config.getoption("judged")]
    listed = [_file_of(path) for path in config.getini("judged_suites")]
    # A suite may cost money to run, so one that merely lies in the tree is not collected.
    pointed_at = [_file_of(here / argument.partition("::")[0]) for argument in config.args] if named else []
    suites = {*asked, *listed, *(path for path in pointed_at if _is_suite_file(path))}
    config.args += map(str, asked if named else dict.fromkeys(asked + listed))
    if suites:
        config.pluginmanager.register(Suites(suites), "judged-suites")


def _file_of(path: Path) -> Path:
    return next((path / name for name in SUITE_NAMES if (path / name).is_file()), path).resolve()


def _is_suite_file(path: Path) -> bool:
    return path.name.endswith(SUITE_NAMES) and path.is_file() and b"cases" in path.read_bytes()


@contextmanager
def _as_failure() -> Iterator[None]:
    from judged.records.errors import JudgedError
    from judged.render.console import safe

    try:
        yield
    except JudgedError as error:
        raise pytest.fail.Exception(safe(str(error)), pytrace=False) from None


class SuiteFile(pytest.File):
    def collect(self) -> Iterator["CaseItem"]:
        from judged.pipeline.options import RunOptions
        from judged.pipeline.plan import read_suite

        given = {name: self.config.getoption(f"judged_{name}", None) for name in RunOptions.flags()}
        with _as_failure():
            self.options = RunOptions.of(given | {"repeats": 1})
            self.suite = read_suite(self.path, self.options)
        for position, case in enumerate(self.suite.cases):
            item = CaseItem.from_parent(self, name=case.id, suite_file=self, position=position)
            item.add_marker("judged")
            item.extra_keyword_matches.update(case.tags, ["regression"] if case.regression else [])
            yield item

    def setup(self) -> None:
        from judged.pipeline.case_by_case import CaseRunner

        self.runner = CaseRunner(self.suite, self.options)
        self.addfinalizer(self.runner.close)
        with _as_failure():
            self.runner.open()


class CaseItem(pytest.Item):
    def __init__(self, *, suite_file: SuiteFile, position: int, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.suite_file, self.position = suite_file, position
        self.carried: dict[str, str] = {}

    def runtest(self) -> None:
        from judged.render.console import safe

        with _as_failure():
            part = self.suite_file.runner.run(self.position)
        result = part.result
        self.user_properties[:] = part.properties()
        self.carried = {"suite": str(self.path), "verdict": result.verdict, "part": part.to_json()}
        if not result.passed:
            lines = ["REGRESSION"] if result.case.regression else []
            if len(trials := result.trials) > 1:
                lines.append(f"{sum(trial.passed for trial in trials)} of {len(trials)} trials passed")
            lines += [f"{failure.gate}: {failure.message}" for failure in result.failures]
            lines += [f"question: {result.case.question:.1000}", f"answer: {result.answer:.1000}"]
            pytest.fail(safe("\n".join(lines)), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class Suites:
    """The hooks that are registered only when there is a suite to run."""

    def __init__(self, paths: set[Path]) -> None:
        self._paths = paths
        self._parts: dict[str, list[str]] = defaultdict(list)
        self._summaries: list[str] = []

    def pytest_collect_file(self, file_path: Path, parent: pytest.Collector) -> SuiteFile | None:
        return SuiteFile.from_parent(parent, path=file_path) if file_path.resolve() in self._paths else None

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, Any, Any]:
        report = yield
        if isinstance(item, CaseItem) and call.when == "call":
            report.judged = item.carried  # xdist takes a report's attributes to the main process
        return report

    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, Any] | None:
        if getattr(report, "judged", {}).get("verdict") == "FLAKY":
            return "passed", "~", ("FLAKY", {"yellow": True})
        return None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if carried := getattr(report, "judged", None):
            self._parts[carried["suite"]].append(carried["part"])

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        if self._parts and not hasattr(session.config, "workerinput"):
            from judged.api.result import finish
            from judged.pipeline.case_by_case import join
            from judged.records.errors import JudgedError

            for parts in self._parts.values():
                try:
                    self._summaries.append(repr(finish(join(parts))))
                except JudgedError as error:
                    self._summaries.append(f"the run was not stored: {error}")

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        for summary in self._summaries:
            terminalreporter.section("judged")
            terminalreporter.line(summary)
