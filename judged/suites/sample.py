"""A seeded sample of cases."""

from collections.abc import Iterable
from typing import NamedTuple

from judged.text.fingerprint import fingerprint


class Sample(NamedTuple):
    size: int
    seed: int = 0

    def ranked(self, ids: Iterable[str]) -> list[str]:
        """The sample is the head of this list. A case's rank rests on its id, and not on its place."""
        return sorted(ids, key=lambda id: fingerprint(self.seed, id))

    def note(self, taken: int, total: int) -> tuple[str, ...]:
        return (
            (f"a sample of {taken:,} out of {total:,}, with the seed {self.seed}",) if taken < total else ()
        )
