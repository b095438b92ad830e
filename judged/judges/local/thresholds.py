"""Where the local judge draws its lines. They are part of the identity of a judge that uses them."""

from dataclasses import dataclass

Band = tuple[float, float]
"""From the first number up to the second, which is not in it."""

LINE = 0.5
"""Where a threshold lies among the numbers that the judge reports."""
_ASKED_FROM = 0.1


@dataclass(frozen=True, slots=True)
class Thresholds:
    flag: float = LINE
    """The model's risk from which a claim fails."""
    band: Band = (0.35, 0.7)
    """An answer is doubtful when the reported risk of its riskiest claim lies here."""
    relevancy_band: Band = (0.4, 0.5)
    """The reported values at which a relevancy is doubtful."""
    relevant: float = LINE
    """The model's relevancy from which an answer counts as relevant."""

    def __post_init__(self) -> None:
        if not (0 < self.flag < 1 and 0 < self.relevant < 1):
            raise ValueError("flag and relevant lie above 0 and below 1")
        if not all(0 <= low <= high <= 1 for low, high in (self.band, self.relevancy_band)):
            raise ValueError("a band is two numbers from 0 to 1, the lower first")

    @property
    def local_details(self) -> dict[str, str]:
        """A usual value is left out, so that runs from before it could be set stay comparable."""
        lines = {"flag": self.flag, "relevant": self.relevant}
        return {name: f"{line:g}" for name, line in lines.items() if line != LINE}

    @property
    def cascade_details(self) -> dict[str, str]:
        return {
            "flag": f"{self.flag:g}",
            "band": "{:g} to {:g}".format(*self.band),
            "relevancy_band": "{:g} to {:g}".format(*self.relevancy_band),
        }


USUAL = Thresholds()
"""`python -m training.bands` shows the errors and the requests that other bands would give."""


def within(band: Band, number: float | None) -> bool:
    return number is not None and band[0] <= number < band[1]


def worth_asking(band: Band, risk: float | None) -> bool:
    """For a claim of an answer that is sent anyway. The fault is often not in the riskiest claim."""
    return risk is not None and risk >= min(band[0], _ASKED_FROM)


def centred(chance: float, threshold: float) -> float:
    """The odds are scaled so that the threshold lands on LINE, where every reader of a score looks for it.

    Centring on 1 - threshold undoes it.
    """
    above, below = chance * (1 - threshold), (1 - chance) * threshold
    return round(above / (above + below), 6)
