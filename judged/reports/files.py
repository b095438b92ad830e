"""Writing report.html, report.md and junit.xml into the folder of a run or a comparison."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from judged.authoring.probing.stored import probe_panels
from judged.people.stored import people_panels
from judged.records.errors import InputError
from judged.render import markdown
from judged.render.blocks import Command, Headline, Line, Span
from judged.reports.run_page import run_page
from judged.store.atomic import write_whole
from judged.store.run_folder import adapter
from judged.summary.blocks import run_blocks
from judged.summary.junit import run_junit
from judged.summary.run import Summary
from judged.trends.trend import POINT, Point, point_of, trend

if TYPE_CHECKING:
    from judged.comparison.records import Comparison

HTML, MARKDOWN, JUNIT = "report.html", "report.md", "junit.xml"


def write_run_reports(summary: Summary) -> None:
    folder, info = summary.run.folder, summary.run.info
    people, accuracies = people_panels([folder])
    probe = probe_panels(folder)
    commit = (", commit ", Span(info.git_commit, "name")) if info.git_commit else ()
    origin = Line(("Run ", Span(info.id, "name"), *commit, f", judged {info.version}."))
    blocks = [*run_blocks(summary, accuracies), *probe, *people, origin, Command(info.command or "")]
    _write(folder / JUNIT, run_junit(summary))
    _write(folder / MARKDOWN, markdown.draw(blocks))
    _write(folder / HTML, run_page(summary, trend(summary), people, accuracies, probe))
    _write(folder / POINT, [adapter(Point).dump_json(point_of(summary))])


def write_comparison_reports(comparison: "Comparison", folder: Path) -> None:
    # These bring in SciPy, which a run without scores does not need.
    from judged.comparison.blocks import comparison_blocks
    from judged.comparison.figures import against_baseline
    from judged.comparison.junit import comparison_junit
    from judged.reports.comparison_page import comparison_page

    people, _ = people_panels([side.folder for side in comparison.sides])
    blocks = [*map(Headline, against_baseline(comparison)), *comparison_blocks(comparison), *people]
    _write(folder / JUNIT, comparison_junit(comparison))
    _write(folder / MARKDOWN, markdown.draw([*blocks, Command(comparison.command)]))
    _write(folder / HTML, comparison_page(comparison, people))


def _write(path: Path, content: str | Iterable[bytes]) -> None:
    try:
        write_whole(path, [content.encode(errors="replace")] if isinstance(content, str) else content)
    except OSError as error:
        raise InputError(
            f"{path} cannot be written: {error.strerror}: the results are kept; "
            f"mend that, then run `judged report {path.parent}`"
        ) from error
