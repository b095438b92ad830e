"""What people said of some runs, for their reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from judged.people.rating.records import Ratings
from judged.people.rating.storage import CALIBRATION, RATINGS, read_record, stored_ratings
from judged.records.errors import InputError
from judged.store.run_folder import read_info

if TYPE_CHECKING:
    from judged.people.calibration.records import CorrectedDifference, JudgeCalibration
    from judged.people.rating.summary import RatingSummary


@dataclass(frozen=True)
class People:
    ratings: list["RatingSummary"]
    judges: list["JudgeCalibration"]
    differences: list["CorrectedDifference"]
    notes: list[str]
    linked: str | None
    """The run whose cases the report shows, if it is a run's report."""


def stored_people(folders: Sequence[Path]) -> People | None:
    """Of one run's folder, or those of a comparison's runs. None when nobody has rated or calibrated them."""
    if not any((folder / name).exists() for folder in folders for name in (RATINGS, CALIBRATION)):
        return None
    # These load numpy and scipy, which a run that nobody rated need not wait for.
    from judged.people.calibration.records import Calibration
    from judged.people.rating.summary import summarise_ratings

    pages: dict[str, Ratings] = {}
    judges: list[JudgeCalibration] = []
    differences: list[CorrectedDifference] = []
    notes: list[str] = []
    name = None
    for folder in folders:
        try:
            pages |= {page.key.page: page for page in stored_ratings(folder) if page.key}
            if (folder / CALIBRATION).is_file():
                found = read_record(folder / CALIBRATION, Calibration)
                name = {run: name for name, run in found.runs.items()}.get(read_info(folder).id)
                judges += [each for each in found.judges if name in (each.run, each.against)]
                differences += [each for each in found.differences if name in (each.a, each.b)]
                notes += found.notes
        except InputError as error:
            notes.append(str(error))  # the verdicts' report must not hang on it
    if not (pages or judges or notes):
        return None
    return People(
        ratings=list(map(summarise_ratings, pages.values())),
        judges=list(dict.fromkeys(judges)),
        differences=list(dict.fromkeys(differences)),
        notes=list(dict.fromkeys(notes)),
        linked=name if len(folders) == 1 else None,
    )
