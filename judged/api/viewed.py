"""How results show themselves."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from judged.render.blocks import Block

if TYPE_CHECKING:
    import pandas as pd
    from rich.console import RenderableType


class Viewed(ABC):
    """A result that shows in a console or a notebook as it does on the terminal."""

    @abstractmethod
    def _blocks(self) -> list[Block]: ...

    def view(self) -> "RenderableType":
        """All of it, as the terminal shows it with --verbose."""
        from judged.render.terminal import draw

        return draw(self._blocks())

    def screen(self) -> "RenderableType":
        """What matters most, in 40 lines: the terminal's default."""
        from judged.render.screen import Screen

        return Screen(self._screen_blocks())

    def _screen_blocks(self) -> list[Block]:
        return self._blocks()

    def __repr__(self) -> str:
        from judged.render.console import as_text

        return as_text(self.view())

    def _repr_html_(self) -> str:
        from judged.render.console import as_html

        return as_html(self.view())


def frame_of(rows: list[dict[str, Any]]) -> "pd.DataFrame":
    """With <NA> for a missing number, never NaN."""
    import pandas as pd

    frame = pd.DataFrame(rows)
    return frame.astype(dict.fromkeys(frame.select_dtypes("float"), "Float64"))
