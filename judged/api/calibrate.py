"""`judged.calibrate`: judges held against people, and their figures corrected."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from judged.api.people import comparison_at, document_of, rewrite_reports, runs_of
from judged.api.ratings import ratings as sum_up
from judged.api.result import RunReference
from judged.api.viewed import Viewed
from judged.comparison.runs import sides_of
from judged.config.validation import as_list
from judged.people.calibration.labels import labels_of_columns, labels_of_pages, labels_of_table
from judged.people.calibration.records import Calibration
from judged.people.calibration.runs import Settings, calibrate_runs
from judged.people.rating import storage as store
from judged.people.rating.files import read_ratings
from judged.people.rating.records import Ratings, Scale
from judged.people.rating.values import read_scale
from judged.records.errors import InputError
from judged.records.runs import Run
from judged.store.run_folder import load_run

if TYPE_CHECKING:
    from rich.console import RenderableType


@dataclass(frozen=True, repr=False)
class CalibrationResult(Viewed):
    calibration: Calibration
    folders: tuple[Path, ...]
    """Of the runs and comparisons whose reports now show it."""

    def to_dict(self) -> dict[str, Any]:
        """The document that --json prints."""
        return document_of(self.calibration) | {"folders": list(map(str, self.folders))}

    def view(self) -> "RenderableType":
        from judged.people.terminal import calibration_view

        return calibration_view(self.calibration, self.folders)


def calibrate(
    *runs: RunReference,
    label: Sequence[str] | str = (),
    ratings: Any = None,
    random: bool = False,
    scale: str | Scale | None = None,
    metrics: Sequence[str] | str = (),
    threshold: float = 0.5,
    invert: Sequence[str] | str = (),
) -> CalibrationResult:
    """Use the runs' stored ratings, their `label` columns, or the files in `ratings`.

    With several runs, or a comparison, the first is the baseline. `random` is your word that the cases with
    a label in a partly filled column or table were chosen at random. `invert` names the labels to read
    the other way round: by default a yes is good, unless the name is that of a fault, like `unfaithful`.
    """
    if not runs:
        raise InputError("name the run to calibrate, as in `judged calibrate latest`")
    columns, files = as_list(label or ()), [] if ratings is None else as_list(ratings)
    invert = as_list(invert or ())
    if columns and files:
        raise InputError("give the labels with --label or with --ratings, not both")
    loaded, limits = runs_of(runs), read_scale(scale)
    table = read_ratings(files, None, limits, {}) if files else None
    pages: dict[str, Ratings] = {}
    notes = list(table.notes) if table else []
    if columns:
        labels, notes = labels_of_columns(loaded, columns, limits, random, invert)
    elif table and not table.key:
        labels = labels_of_table(loaded, [side.name for side in sides_of(loaded)], table, random, invert)
    else:
        if files:
            sum_up(*files)
        pages = _pages(loaded)
        loaded = _with_partners(loaded[0], pages) if len(loaded) == 1 else loaded
        places = {earlier: place for place, run in enumerate(loaded) for earlier in store.lineage(run)}
        places |= {run.info.id: place for place, run in enumerate(loaded)}
        labels = labels_of_pages(loaded, places, pages.values(), invert)
    named = {side.name: run for side, run in zip(sides_of(loaded), loaded, strict=True)}
    settings = Settings(as_list(metrics), threshold, invert)
    calibration = calibrate_runs(named, labels, settings, list(pages), notes)
    for run in loaded:
        store.write_record(run.folder / store.CALIBRATION, calibration)
    return CalibrationResult(calibration, rewrite_reports(loaded, [*filter(None, map(comparison_at, runs))]))


def _pages(runs: Sequence[Run]) -> dict[str, Ratings]:
    folders = [folder for run in runs for folder in store.lineage(run).values()]
    if pages := {page.key.page: page for each in folders for page in store.stored_ratings(each) if page.key}:
        return pages
    run = runs[0]
    columns = ", ".join(list({name: None for each in run.results for name in each.case.metadata})[:30])
    raise InputError(
        f"{run.folder} has no ratings: write a page with `judged rate {run.folder}` and give the "
        "raters' files to `judged ratings`, or name a column of labels with --label"
        + (f" (it has {columns})" * bool(columns))
    )


def _with_partners(run: Run, pages: dict[str, Ratings]) -> list[Run]:
    """A run that was rated beside others is calibrated with them, in the order of its pages."""
    own = store.lineage(run)
    systems = {system.run: system for page in pages.values() if page.key for system in page.key.systems}
    runs = {}
    for system in systems.values():
        if system.run in own:
            runs[run.info.id] = run
        elif system.run and (folder := store.folder_of(system)):
            runs[system.run] = load_run(folder)
    return list(runs.values()) or [run]
