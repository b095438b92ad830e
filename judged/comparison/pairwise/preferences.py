"""Win rates and a ranking from the pairwise judge's replies."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from judged.comparison.calls import Preference
from judged.comparison.records import Candidate, Comparison, Rank, WinRate
from judged.records.usage import Usage
from judged.stats.paired import sign_test, win_rate
from judged.stats.ranking import bradley_terry
from judged.text.wording import count

_FIRST_ANSWERS_POINTS = {"first": 1.0, "tie": 0.5, "second": 0.0}


@dataclass(frozen=True, slots=True)
class _Game:
    points: float
    order_decided: bool


def with_preferences(comparison: Comparison, judge: str, preferences: Sequence[Preference]) -> Comparison:
    """The advice and the exit code stay as they are."""
    games = _games(preferences)
    names = comparison.names
    candidates = tuple(_with_win_rate(c, names[0], judge, games, preferences) for c in comparison.candidates)
    played = [
        (first, second, game.points)
        for (first, second), by_case in games.items()
        if first < second
        for game in by_case.values()
    ]
    ranking = ranks(played) if len(names) > 2 else ()
    return replace(comparison, candidates=candidates, ranking=ranking, preferences=tuple(preferences))


def ranks(games: Sequence[tuple[str, str, float]]) -> tuple[Rank, ...]:
    """Best first. Equal strengths share a rank."""
    strengths = bradley_terry(games) if games else {}
    return tuple(
        Rank(name=name, rank=1 + sum(other > own + 1e-6 for other in strengths.values()), strength=own)
        for name, own in strengths.items()
    )


def _games(preferences: Sequence[Preference]) -> dict[tuple[str, str], dict[str, _Game]]:
    """For each two runs, either way round, the first one's result by case. A win needs both orders."""
    points = {(p.first, p.second, p.case): _FIRST_ANSWERS_POINTS[p.pick] for p in preferences if p.pick}
    games: dict[tuple[str, str], dict[str, _Game]] = defaultdict(dict)
    for (first, second, case), shown_first in points.items():
        if (swapped := points.get((second, first, case))) is not None:
            agree = shown_first == 1 - swapped
            games[first, second][case] = _Game(shown_first if agree else 0.5, not agree)
    return games


def _with_win_rate(
    candidate: Candidate,
    baseline: str,
    judge: str,
    games: Mapping[tuple[str, str], Mapping[str, _Game]],
    preferences: Sequence[Preference],
) -> Candidate:
    name = candidate.side.name
    played = games.get((name, baseline), {})
    replies = [reply for reply in preferences if {reply.first, reply.second} == {name, baseline}]
    clusters = {pair.id: pair.cluster for pair in candidate.pairs}
    points = [game.points for game in played.values()]
    rate, low, high = win_rate(points, [clusters[case] for case in played])
    wins, losses = points.count(1), points.count(0)
    order_decided = sum(game.order_decided for game in played.values())
    errors = len(replies) // 2 - len(played)
    notes = []
    if errors:
        cause = next(reply.reason for reply in replies if reply.pick is None)
        notes.append(f"Judging incomplete: the pairwise judge left {count(errors)} undecided ({cause}).")
    if failed := len(candidate.pairs) - len(replies) // 2:
        notes.append(f"The win rate leaves out {count(failed)} in which an answer failed its gates.")
    result = WinRate(
        judge=judge,
        rate=rate if played else None,
        low=low,
        high=high,
        n=len(played),
        wins=wins,
        losses=losses,
        ties=len(played) - wins - losses,
        order_decided=order_decided,
        order_decided_rate=order_decided / len(played) if played else None,
        errors=errors,
        sign_test_p=sign_test(wins, losses),
        usage=sum((reply.usage for reply in replies if reply.usage), Usage()),
    )
    return replace(candidate, pairwise=result, notes=(*candidate.notes, *notes))
