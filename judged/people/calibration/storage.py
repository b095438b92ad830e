"""A run keeps its own latest calibration, and beside it those that its partners brought it into."""

from collections.abc import Collection, Sequence
from pathlib import Path

from judged.people.calibration.records import Calibration
from judged.people.rating.storage import CALIBRATION, calibration_files, read_record, write_record
from judged.records.runs import Run
from judged.text.fingerprint import fingerprint


def store_calibration(calibration: Calibration, runs: Sequence[Run], named: Collection[str]) -> None:
    """`named` holds the ids of the runs that the user asked for."""
    for run in runs:
        own = run.folder / CALIBRATION
        beside = own.with_stem(f"{own.stem}-{fingerprint(sorted(calibration.runs.values()))}")
        if run.info.id in named or not own.exists() or _redoes(calibration, read_record(own, Calibration)):
            write_record(own, calibration)
            beside.unlink(missing_ok=True)
        else:
            write_record(beside, calibration)


def _redoes(new: Calibration, old: Calibration) -> bool:
    same_runs = set(old.runs.values()) == set(new.runs.values())
    return same_runs and bool(old.pages) and set(old.pages) <= set(new.pages)


def made_from(folder: Path, page: str) -> list[Path]:
    """The calibrations in a run's folder that rest on a page's ratings."""
    return [path for path in calibration_files(folder) if page in read_record(path, Calibration).pages]
