"""Reading the model-written packs. packs/README.md has the format."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

_LINE = re.compile(r"([SCUEN])([0-9]*)\| ?(.+)")


@dataclass
class Line:
    label: str
    needs: str
    """The numbers of the contexts that support it."""
    text: str
    variants: list[tuple[str, str]] = field(default_factory=list)
    """The label and text of each faulty line that can stand in its place."""


@dataclass
class Asked:
    question: str
    lines: list[Line] = field(default_factory=list)
    partial: str = ""
    near: str = ""
    refusal: str = ""

    @property
    def places(self) -> list[int]:
        """The lines at which a fault can be planted."""
        return [at for at, line in enumerate(self.lines) if line.variants or line.label == "E"]


@dataclass
class Pack:
    language: str
    contexts: list[str]
    asked: list[Asked]


def read_packs(path: Path) -> Iterator[Pack]:
    for text in re.split(r"(?m)^#pack ", path.read_text(encoding="utf-8"))[1:]:
        head, *parts = re.split(r"(?m)^@question ", text)
        language, *contexts = (part.strip() for part in re.split(r"(?m)^@context *$", head))
        asked = [each for each in map(_asked, parts) if any(line.label != "E" for line in each.lines)]
        if contexts and asked:
            yield Pack(language.split()[0], contexts, asked)


def _asked(text: str) -> Asked:
    question, *lines = text.splitlines()
    asked = Asked(question.strip())
    for line in lines:
        if line.startswith("@"):
            name, _, value = line[1:].partition(" ")
            setattr(asked, name, value.strip())
        elif found := _LINE.fullmatch(line.strip()):
            if found[1] not in "CU":
                asked.lines.append(Line(*found.groups()))
            elif asked.lines and asked.lines[-1].label == "S":
                asked.lines[-1].variants.append((found[1], found[3]))
    return asked
