"""What people said of some runs, for their reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from judged.people.rating.records import Ratings
from judged.people.rating.storage import CALIBRATION, RATINGS, read_record, stored_ratings
from judged.records.errors import InputError
from judged.store.run_folder import read_info
from judged.summary import figures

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
    words: ModuleType
    """`people_blocks`, for the template."""


def people_section(folders: Sequence[Path]) -> People | None:
    """Of one run's folder, or those of a comparison's runs. None when nobody has rated or calibrated them."""
    if not any((folder / name).exists() for folder in folders for name in (RATINGS, CALIBRATION)):
        return None
    # These load numpy and scipy, which a run that nobody rated need not wait for.
    from judged.people import blocks as people_blocks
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
        words=people_blocks,
    )


def people_markdown(people: People | None) -> list[str]:
    """Plain sentences, not yet escaped."""
    if not people:
        return []
    words, lines = people.words, []
    for summary in people.ratings:
        lines.append(words.raters(summary))
        for name, criterion in summary.criteria.items():
            means = ", ".join(f"{row[0]} {row[1]}" for row in words.systems(summary, criterion).rows)
            lines.append(f"Rated for {name}: {means}. {words.agreement(criterion.agreement)}")
            lines += map(words.pair_reading, criterion.pairs[:6])
    for found in people.judges:
        measured = f"held against {found.n:,} labels for '{found.labels}'"
        if found.accuracy:
            measured += (
                f": balanced accuracy {figures.score(found.accuracy.balanced_accuracy)}, "
                f"AUROC {figures.score(found.auroc)}, kappa {figures.score(found.accuracy.kappa)}"
            )
        lines += [
            f"Calibration of {words.title(found)}, {measured}.",
            " ".join(words.mean(found)),
        ]
    return lines + [" ".join(words.difference(each)) for each in people.differences] + people.notes
