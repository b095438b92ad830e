"""A ranking from games between two systems."""

from collections.abc import Iterable
from itertools import combinations


def bradley_terry(games: Iterable[tuple[str, str, float]], prior_ties: float = 1) -> dict[str, float]:
    """Strengths that sum to 1, strongest first. A game is two names and the first's points: 1, 0.5 or 0.

    Every two systems also share `prior_ties` ties. Without them, a system that never lost has no finite
    strength, and systems that never met have no common scale.
    """
    import evalica

    played = list(games)
    names = sorted({name for first, second, _ in played for name in (first, second)})
    if not names:
        return {}
    # Each game is a win weighted by its points and a loss weighted by the rest.
    wins = played + [(second, first, 1 - points) for first, second, points in played]
    for first, second in combinations(names, 2):
        wins += [(first, second, prior_ties / 2), (second, first, prior_ties / 2)]
    winners, losers, weights = map(list, zip(*wins, strict=True))
    scores = evalica.bradley_terry(
        winners, losers, [evalica.Winner.X] * len(wins), weights=weights, tolerance=1e-10, limit=10_000
    ).scores
    return {str(name): float(score / scores.sum()) for name, score in scores.items()}
