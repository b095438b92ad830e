"""A page's new ratings join those that are stored with its runs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from judged.people.calibration.storage import made_from
from judged.people.rating import storage
from judged.people.rating.records import Rating, Ratings
from judged.people.rating.saves import Save, folded_name, saves_of, successor
from judged.text.wording import count, listing


def merge_ratings(read: Ratings, turned: bool) -> tuple[Ratings, list[Path], list[str]]:
    """All the ratings of the page, the folders that now hold them, and notes. A table's are not stored.

    Unless the user has just `turned` a criterion round, the directions that are stored stay.
    """
    if not read.key:
        return read, [], []
    folders, notes = [], []
    for system in read.key.systems:
        if folder := system.run and storage.folder_of(system):
            folders.append(folder)
        elif system.run:
            notes.append(f"The run {system.run} is no longer at {system.folder}: nothing is stored with it.")
    paths = [storage.ratings_file(folder, read.key.page) for folder in folders]
    whole = read
    if stored := next((storage.read_record(path, Ratings) for path in paths if path.exists()), None):
        ratings, said = _joined(stored.ratings, read.ratings, paths)
        whole = replace(read, key=read.key if turned else stored.key, ratings=ratings)
        notes += said
        changed = (whole.key, set(whole.ratings)) != (stored.key, set(stored.ratings))
        stale = [path for folder in folders for path in made_from(folder, read.key.page)] if changed else []
        for path in stale:
            path.unlink()
        if stale:
            notes.append("The calibration was made from the earlier ratings: run `judged calibrate` again.")
    for path in paths:
        storage.write_record(path, whole)
    return whole, folders, notes


def _joined(
    stored: Sequence[Rating], given: Sequence[Rating], paths: Sequence[Path]
) -> tuple[tuple[Rating, ...], list[str]]:
    """A rating gives way only to a later word from its own rater."""
    old, new = saves_of("stored", stored), saves_of("given", given)
    saves = [*old, *new]
    current = [save for save in saves if not successor(save, saves)]
    stamped = all(save.saved for save in current)
    # Without times, the fuller save is taken for the later one.
    current.sort(key=lambda save: save.saved if stamped else len(save.ratings))
    names = {folded_name(save.rater): save.rater for save in current}
    latest = {
        (name := folded_name(save.rater), subject): replace(rating, rater=names[name])
        for save in current
        for subject, rating in save.ratings.items()
    }
    whole = saves_of("", latest.values())

    notes = []
    if others := [save.rater for save in whole if not any(_named_alike(save, each) for each in new)]:
        notes.append(
            f"The stored ratings of {_listed(others)} count too. "
            f"To start afresh, delete {listing(list(map(str, paths)))}."
        )
    for save in saves:
        now = {subject: r for (name, subject), r in latest.items() if name == folded_name(save.rater)}
        lost = sum(subject not in now or now[subject].value != r.value for subject, r in save.ratings.items())
        if (later := successor(save, saves)) and not _named_alike(save, later):
            notes.append(f"'{save.rater}' saved again as '{later.rater}', and counts as one rater.")
        elif save in new and (lost or len(now) > sum(len(s.ratings) for s in new if _named_alike(s, save))):
            notes.append(f"A later or fuller save by {save.rater} is stored already, and its ratings stay.")
        elif lost:
            notes.append(f"These replace {count(lost, 'stored rating')} of {save.rater}.")
    return tuple(latest.values()), list(dict.fromkeys(notes))


def _named_alike(one: Save, other: Save) -> bool:
    return folded_name(one.rater) == folded_name(other.rater)


def _listed(raters: Iterable[str]) -> str:
    return listing(sorted(set(raters)))
