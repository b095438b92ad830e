"""Calibrating runs by the labels in their columns, in a table, or stored with them."""

from collections.abc import Sequence

from judged.comparison.runs import sides_of
from judged.people.calibration.labels import RunLabels, labels_of_columns, labels_of_pages, labels_of_table
from judged.people.calibration.records import Calibration
from judged.people.calibration.runs import Settings, calibrate_runs
from judged.people.calibration.storage import store_calibration
from judged.people.rating import storage
from judged.people.rating.records import Ratings, Scale
from judged.records.errors import InputError
from judged.records.runs import Run
from judged.store.run_folder import load_run


def calibrate_and_store(
    runs: list[Run],
    columns: Sequence[str],
    table: Ratings | None,
    scale: Scale | None,
    random: bool,
    settings: Settings,
) -> tuple[Calibration, list[Run], RunLabels]:
    """Also returns the labels, and the runs that now hold it: one rated beside others brings them in."""
    asked_for = [run.info.id for run in runs]
    pages: dict[str, Ratings] = {}
    notes = list(table.notes) if table else []
    if columns:
        labels, notes = labels_of_columns(runs, columns, scale, random, settings.invert)
    elif table and not table.key:
        labels = labels_of_table(runs, [side.name for side in sides_of(runs)], table, random, settings.invert)
    else:
        pages = _pages(runs)
        runs = _with_partners(runs[0], pages) if len(runs) == 1 else runs
        places = {earlier: place for place, run in enumerate(runs) for earlier in storage.lineage(run)}
        places |= {run.info.id: place for place, run in enumerate(runs)}
        labels = labels_of_pages(runs, places, pages.values(), settings.invert)
        if settings.invert:
            notes.append(
                "--invert has turned only this calibration round. To turn the ratings themselves, "
                "and every calibration after, give it to `judged ratings` instead."
            )
    named = {side.name: run for side, run in zip(sides_of(runs), runs, strict=True)}
    calibration = calibrate_runs(named, labels, settings, list(pages), notes)
    store_calibration(calibration, runs, asked_for)
    return calibration, runs, labels


def _pages(runs: Sequence[Run]) -> dict[str, Ratings]:
    folders = [folder for run in runs for folder in storage.lineage(run).values()]
    if pages := {name: page for each in folders for name, page in storage.stored_ratings(each).items()}:
        return pages
    run = runs[0]
    columns = ", ".join(list({name: None for each in run.results for name in each.case.metadata})[:30])
    raise InputError(
        f"{run.folder} has no ratings: write a page with `judged rate {run.folder}` and give the "
        "raters' files to `judged ratings`, or name a column of labels with --label"
        + (f" (it has {columns})" if columns else "")
    )


def _with_partners(run: Run, pages: dict[str, Ratings]) -> list[Run]:
    """A run that was rated beside others is calibrated with them, in the order of its pages."""
    own = storage.lineage(run)
    systems = {system.run: system for page in pages.values() if page.key for system in page.key.systems}
    runs = {}
    for system in systems.values():
        if system.run in own:
            runs[run.info.id] = run
        elif system.run and (folder := storage.folder_of(system)):
            runs[system.run] = load_run(folder)
    return list(runs.values()) or [run]
