"""Where the local judge draws its lines. They are part of the identity of a judge that uses them."""

from dataclasses import dataclass

Band = tuple[float, float]
"""From the first number up to the second, which is not in it."""


@dataclass(frozen=True, slots=True)
class Thresholds:
    flag: float = 0.5
    """The risk from which a claim fails."""
    band: Band = (0.4, 0.65)
    """The risks at which a claim is doubtful."""
    relevancy_band: Band = (0.4, 0.5)
    """The values at which a relevancy is doubtful."""

    @property
    def local_details(self) -> dict[str, str]:
        """The usual value is left out, so that runs from before it could be set stay comparable."""
        return {} if self.flag == USUAL.flag else {"flag": f"{self.flag:g}"}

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
