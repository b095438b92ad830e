"""Okapi BM25 over lists of words."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import count

import numpy as np

K1 = 1.5
B = 0.75


class Bm25:
    """An inverted index with Lucene's idf, which is never negative."""

    def __init__(self, texts: Iterable[Sequence[str]]) -> None:
        numbering: dict[str, int] = defaultdict(count().__next__)
        words, sizes = array("q"), array("q")
        for text in texts:
            words.extend(map(numbering.__getitem__, text))
            sizes.append(len(text))
        self._numbers = dict(numbering)
        self.words = frozenset(numbering)
        total, lengths = len(sizes), np.array(sizes)
        pairs = np.array(words) * total + np.repeat(np.arange(total), lengths)
        pairs, frequency = np.unique(pairs, return_counts=True)
        word, self._texts = np.divmod(pairs, total)
        spread = np.bincount(word)
        idf = np.log1p((total - spread + 0.5) / (spread + 0.5))
        relative_length = lengths[self._texts] * total / len(words)
        self._weights = idf[word] * frequency * (K1 + 1) / (frequency + K1 * (1 - B + B * relative_length))
        self._starts: list[int] = [0, *np.cumsum(spread).tolist()]
        self._idf: list[float] = idf.tolist()
        self.unseen_idf = float(np.log1p((total + 0.5) / 0.5))

    def idf(self, word: str) -> float:
        return self._idf[self._numbers[word]] if word in self._numbers else self.unseen_idf

    def best(self, words: Iterable[str], most: int) -> list[tuple[int, float]]:
        """The positions and scores of the best texts that hold any of the words; the first wins a tie."""
        numbers = [self._numbers[word] for word in words if word in self._numbers]
        if not numbers:
            return []
        postings = [slice(self._starts[number], self._starts[number + 1]) for number in numbers]
        texts = np.concatenate([self._texts[span] for span in postings])
        weights = np.concatenate([self._weights[span] for span in postings])
        scores = np.bincount(texts, weights)
        best: list[tuple[int, float]] = []
        while len(best) < most and scores[position := int(scores.argmax())]:
            best.append((position, float(scores[position])))
            scores[position] = 0
        return best
