"""`judged.calibrate`: judges held against people, and their figures corrected."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from judged.api.people import comparison_at, document_of, rewrite_reports, runs_of
from judged.api.ratings import ratings as sum_up
from judged.api.result import RunReference
from judged.api.viewed import Viewed
from judged.config.validation import as_list
from judged.people.calibration.blocks import calibration_panel
from judged.people.calibration.records import Calibration
from judged.people.calibration.runs import Settings
from judged.people.calibration.sources import calibrate_and_store
from judged.people.rating.files import read_ratings
from judged.people.rating.records import Scale
from judged.people.rating.values import read_scale
from judged.records.errors import InputError
from judged.render.blocks import Block
from judged.summary.blocks import report_paths


@dataclass(frozen=True, repr=False)
class CalibrationResult(Viewed):
    calibration: Calibration
    folders: tuple[Path, ...]
    """Of the runs and comparisons whose reports now show it."""

    def to_dict(self) -> dict[str, Any]:
        """The document that --json prints."""
        return document_of(self.calibration) | {"folders": list(map(str, self.folders))}

    def _blocks(self) -> list[Block]:
        found = self.calibration
        return [calibration_panel(found.judges, found.differences, found.notes), report_paths(*self.folders)]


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
    if columns and files:
        raise InputError("give the labels with --label or with --ratings, not both")
    loaded, limits = runs_of(runs), read_scale(scale)
    table = read_ratings(files, None, limits, {}) if files else None
    if table and table.key:
        sum_up(*files)
    settings = Settings(as_list(metrics), threshold, as_list(invert or ()))
    calibration, loaded = calibrate_and_store(loaded, columns, table, limits, random, settings)
    return CalibrationResult(calibration, rewrite_reports(loaded, [*filter(None, map(comparison_at, runs))]))
