"""How results show themselves."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.console import RenderableType


class Viewed(ABC):
    """A result that shows in a console or a notebook as it does on the terminal."""

    @abstractmethod
    def view(self) -> "RenderableType": ...

    def __repr__(self) -> str:
        from judged.render.console import as_text

        return as_text(self.view())

    def _repr_html_(self) -> str:
        from judged.render.console import as_html

        return as_html(self.view())
