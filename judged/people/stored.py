"""What people said of some runs, for their reports."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from judged.people.rating.records import Ratings
from judged.people.rating.storage import RATINGS, calibration_files, read_record, stored_ratings
from judged.records.errors import InputError
from judged.render.blocks import Panel
from judged.store.run_folder import read_info
from judged.summary.blocks import Accuracies


def people_panels(folders: Sequence[Path]) -> tuple[list[Panel], Accuracies]:
    """Of one run's folder, or those of a comparison's runs."""
    if not any((folder / RATINGS).exists() or calibration_files(folder) for folder in folders):
        return [], {}
    # These load numpy and scipy, which a run that nobody rated need not wait for.
    from judged.people.calibration.blocks import calibration_panel, measured_accuracies
    from judged.people.calibration.records import Calibration, CorrectedDifference, JudgeCalibration
    from judged.people.rating.blocks import ratings_panel
    from judged.people.rating.summary import summarise_ratings

    pages: dict[str, Ratings] = {}
    judges: list[JudgeCalibration] = []
    differences: list[CorrectedDifference] = []
    notes: list[str] = []
    names: set[str] = set()
    for folder in folders:
        try:
            pages |= stored_ratings(folder)
            for path in calibration_files(folder):
                found = read_record(path, Calibration)
                name = {run: name for name, run in found.runs.items()}.get(read_info(folder).id, "")
                names.add(name)
                judges += [each for each in found.judges if name in (each.run, each.against)]
                differences += [each for each in found.differences if name in (each.a, each.b)]
                notes += found.notes
        except InputError as error:
            notes.append(str(error))  # the verdicts' report must not hang on it
    if not (pages or judges or notes):
        return [], {}
    ratings = [ratings_panel(summarise_ratings(page)) for page in pages.values()]
    linked = names if len(folders) == 1 else ()
    calibration = calibration_panel(_once(judges), _once(differences), _once(notes), linked)
    return [*ratings, calibration], measured_accuracies(judges)


def _once(found: list[Any]) -> list[Any]:
    """Runs that were calibrated together each hold the whole."""
    return list(dict.fromkeys(found))
