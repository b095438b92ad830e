"""The suite file that a run was made from."""

from pathlib import Path

from judged.config.validation import validate
from judged.records.errors import InputError
from judged.records.runs import RunInfo
from judged.suites.schema import SuiteFile
from judged.suites.source import read_suite
from judged.suites.table import is_case_table


def suite_file_of(info: RunInfo, given: Path | None = None) -> tuple[SuiteFile, Path]:
    """With its folder. It is read as data: no code that it names is run."""
    path = given or (Path(info.suite_path) if info.suite_path else None)
    if path is None or is_case_table(path):
        raise InputError(f"{path or info.suite} is not a suite file: name a suite in YAML or JSON")
    found, data, place = read_suite(path)
    return validate(SuiteFile, data, place), (found or path).parent
