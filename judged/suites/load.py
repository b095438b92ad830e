"""Reading a suite: a YAML or JSON file, a folder that holds one, or a table of recorded answers."""

import os
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from judged.config.validation import Place, problems, validate
from judged.gates import contract
from judged.records.cases import SuiteCase
from judged.records.errors import InputError, suggest
from judged.store.collector import collector_paused
from judged.suites.answers import Rows, with_answers
from judged.suites.cases import build_cases
from judged.suites.rows import read_cases
from judged.suites.sample import Sample
from judged.suites.schema import SuiteFile
from judged.suites.source import name_of, read_suite
from judged.suites.suite import Suite
from judged.suites.table import is_case_table
from judged.suites.variants import target_of
from judged.tables.values import Table
from judged.targets.python import GivenCode
from judged.text.fingerprint import fingerprint
from judged.user_code.modules import load_module


def load_suite(
    source: Any,
    variant: str | None = None,
    columns: Mapping[str, str] | None = None,
    target: Any = None,
    sample: Sample | None = None,
) -> Suite:
    """Check everything that can be checked without a call.

    `target` replaces the suite's own: a target as a suite would give it, or a Python function or class.
    A `sample` that will be taken of the cases spares reading the other traces of a file.
    """
    source = Path(source) if isinstance(source, os.PathLike) else source
    is_table = is_case_table(source)
    path, data, place = _bare(source) if is_table else read_suite(source)
    file = validate(SuiteFile, data, place)
    folder = path.parent if path else Path()
    settings = GivenCode(code=target) if callable(target) else target_of(file, variant, target, place)
    with _at(place, "gates"):
        gate_sources = [load_module(name, folder)[1] for name in file.gates]

    from_rows = partial(_table_cases, file=file, place=place, columns={**file.columns, **(columns or {})})
    recorded, answers = not settings.live, settings.answers_table
    notes: tuple[str, ...] = ()
    case_place: Place
    if is_table or isinstance(file.cases, str):
        table = source if is_table else _beside(folder, file.cases)
        rows = from_rows(table, need_answer=recorded and not answers, sample=sample)
        cases, case_place, notes = rows.cases, _row_place(rows.table), rows.table.notes
    else:
        case_place = partial(place, "cases")
        cases = build_cases(file.cases, file, case_place, place)
    if not cases:
        raise InputError(f"{place('cases')}: there are no cases: add at least one")
    if answers:
        cases, unused = with_answers(cases, from_rows(_beside(folder, answers), need_answer=True))
        notes += unused
    _check_inputs(cases, recorded, case_place)

    documents, allowed = None, tuple(file.allow_passages)
    if file.documents:
        from judged.grounding.documents import read_documents

        with _at(place, "documents"):
            documents = read_documents(folder / file.documents, allowed)
        notes += tuple(documents.notes) if documents.faults else ()
    reply_contract, contract_source = _contract(file, folder, place, settings.knows_categories)
    return Suite(
        name=file.name or (name_of(path) if path else "table" if is_table else "suite"),
        path=path,
        variant=variant,
        target=settings,
        cases=cases,
        notes=notes,
        contract=reply_contract,
        contract_fingerprint=fingerprint(contract_source),
        documents=documents,
        allow_passages=allowed,
        timezone=_timezone(file.timezone, place),
        concurrency=file.concurrency,
        timeout_s=file.timeout_s,
        judges=tuple(judge.beside(folder) for judge in file.judge),
        metrics=tuple(str(folder / m) if m.endswith((".yaml", ".yml")) else m for m in file.metrics),
        rules=fingerprint(
            contract_source, gate_sources, file.timezone, documents and documents.fingerprint, *allowed
        ),
    )


def _bare(table: Any) -> tuple[Path | None, Any, Place]:
    """A table is a suite with nothing but cases."""
    path = Path(table) if isinstance(table, str | Path) else None
    return path, {"cases": []}, lambda *_: str(path or "the table")


def _beside(folder: Path, table: str) -> Path | str:
    return table if table.startswith("hf:") else folder / table


@collector_paused()
def _table_cases(
    source: Any,
    need_answer: bool,
    file: SuiteFile,
    place: Place,
    columns: Mapping[str, str],
    sample: Sample | None = None,
) -> Rows:
    table, blocks = read_cases(source, columns, need_answer, sample)
    return Rows(table, blocks, build_cases(blocks, file, _row_place(table), place))


def _row_place(table: Table) -> Callable[..., str]:
    return lambda index, *_: table.place(index)


def _check_inputs(cases: tuple[SuiteCase, ...], recorded: bool, place: Place) -> None:
    if recorded:
        lacking = (index for index, case in enumerate(cases) if case.answers[-1] is None)
        message = "the case has no recorded 'answer': give one, or give the suite a 'target'"
    else:
        lacking = (index for index, case in enumerate(cases) if not any(case.turns) and not case.variables)
        message = "the case has nothing to ask: give it a 'question' or 'turns'"
    if faults := [f"{place(index)}: {message}" for index in lacking]:
        raise problems(faults)


def _contract(
    file: SuiteFile, folder: Path, place: Place, with_categories: bool
) -> tuple[contract.Contract | None, Any]:
    """The contract, and what a fingerprint needs of it."""
    if file.categories and file.contract != "grounded":
        raise InputError(
            f"{place('categories')}: categories belong to the grounded contract: add 'contract: grounded'"
        )
    if file.contract is None:
        return None, None
    if file.contract == "grounded":
        return contract.grounded(file.categories if with_categories else None), file.categories
    schema = folder / file.contract
    if not schema.is_file():
        raise InputError(
            f"{place('contract')}: a contract is 'grounded' or a JSON Schema file: there is no {schema}"
        )
    return contract.from_schema(schema), schema.read_bytes()


def _timezone(name: str | None, place: Place) -> ZoneInfo | None:
    try:
        return ZoneInfo(name) if name else None
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise InputError(
            f"{place('timezone')}: '{name}' is not a time zone: {suggest(str(name), available_timezones())}"
        ) from None


@contextmanager
def _at(place: Place, key: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place(key)}: {error}") from error
