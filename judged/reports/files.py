"""Writing report.html, report.md and junit.xml into the folder of a run or a comparison."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from judged.config.secrets import mask
from judged.people.section import people_markdown, people_section
from judged.records.errors import InputError
from judged.reports.run_page import run_page
from judged.store.run_folder import adapter
from judged.summary.junit import run_junit
from judged.summary.markdown import run_markdown
from judged.summary.run import Summary
from judged.trends.trend import POINT, Point, point_of

if TYPE_CHECKING:
    from judged.comparison.records import Comparison

HTML, MARKDOWN, JUNIT = "report.html", "report.md", "junit.xml"


def write_run_reports(summary: Summary) -> None:
    folder = summary.run.folder
    people = people_section([folder])
    _write(folder / JUNIT, _encoded(run_junit(summary)))
    _write(folder / MARKDOWN, _encoded(run_markdown(summary, people_markdown(people))))
    _write(folder / HTML, run_page(summary, people))
    _write(folder / POINT, [adapter(Point).dump_json(point_of(summary))])


def write_comparison_reports(comparison: "Comparison", folder: Path) -> None:
    # These bring in SciPy, which a run without scores does not need.
    from judged.comparison.junit import comparison_junit
    from judged.comparison.markdown import comparison_markdown
    from judged.reports.comparison_page import comparison_page

    people = people_section(
        [comparison.baseline.folder, *(each.side.folder for each in comparison.candidates)]
    )
    _write(folder / JUNIT, _encoded(comparison_junit(comparison)))
    _write(folder / MARKDOWN, _encoded(comparison_markdown(comparison, people_markdown(people))))
    _write(folder / HTML, comparison_page(comparison, people))


def _encoded(text: str) -> list[bytes]:
    return [mask(text).encode(errors="replace")]


def _write(path: Path, parts: Iterable[bytes]) -> None:
    """All of it or none: an earlier report is never replaced by half of one."""
    draft = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with draft.open("wb") as file:
            file.writelines(parts)
        draft.replace(path)
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror}: the results are kept; "
            f"mend that, then run `judged report {path.parent}`"
        ) from error
    finally:
        with suppress(OSError):
            draft.unlink(missing_ok=True)
