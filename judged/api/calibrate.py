"""`judged.calibrate`: judges held against people, and their figures corrected."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from judged.api.arguments import takes
from judged.api.people import comparison_at, document_of, rewrite_reports, runs_of
from judged.api.ratings import ratings as sum_up
from judged.api.result import RunReference
from judged.api.sync import sync
from judged.api.viewed import Viewed
from judged.config.validation import as_list
from judged.people.calibration.blocks import calibration_panel
from judged.people.calibration.records import Calibration, Saving
from judged.people.calibration.runs import Settings
from judged.people.calibration.saving import SaveOptions, save_standard
from judged.people.calibration.saving_view import saving_panel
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
    saving: Saving | None = None
    """What `save` tried, and whether it wrote the file."""

    def to_dict(self) -> dict[str, Any]:
        """The document that --json prints."""
        saving = {"saving": document_of(self.saving)} if self.saving else {}
        return document_of(self.calibration) | saving | {"folders": list(map(str, self.folders))}

    def _blocks(self) -> list[Block]:
        found = self.calibration
        return [
            calibration_panel(found.judges, found.differences, found.notes),
            *([saving_panel(self.saving)] if self.saving else []),
            report_paths(*self.folders),
        ]


@takes(SaveOptions)
def calibrate(
    *runs: RunReference,
    label: Sequence[str] | str = (),
    ratings: Any = None,
    random: bool = False,
    scale: str | Scale | None = None,
    metrics: Sequence[str] | str = (),
    threshold: float = 0.5,
    invert: Sequence[str] | str = (),
    **options: Any,
) -> CalibrationResult:
    """Use the runs' stored ratings, their `label` columns, or the files in `ratings`.

    With several runs, or a comparison, the first is the baseline. `random` is your word that the cases with
    a label in a partly filled column or table were chosen at random. `invert` names the labels to read
    the other way round: by default a yes is good, unless the name is that of a fault, like `unfaithful`.

    Args:
        runs: Results, or the folders, ids or labels of runs.
    """
    chosen = SaveOptions.of(options)
    if not chosen.save and (given := sorted(chosen.model_fields_set - {"progress"})):
        raise InputError(f"{SaveOptions.flags()[given[0]][0]} is only for --save: add --save FILE")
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
    calibration, loaded, labels = calibrate_and_store(loaded, columns, table, limits, random, settings)
    folders = rewrite_reports(loaded, [*filter(None, map(comparison_at, runs))])
    if not chosen.save:
        return CalibrationResult(calibration, folders)
    saving = sync(save_standard)(chosen.save, calibration, loaded, labels, threshold, chosen)
    return CalibrationResult(calibration, folders, saving)
