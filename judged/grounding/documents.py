"""The allowed documents, cut into sections with ids such as D1§3."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from pkgutil import resolve_name

from judged.grounding.citations import section_ids
from judged.grounding.formats.content import Content, Unreadable
from judged.grounding.injection.scan import Finding, blank, scan
from judged.grounding.passages import HEADING_BREAK, Passage, prose_passages, row_text, under_headings
from judged.records.errors import InputError
from judged.text.fingerprint import fingerprint
from judged.text.normalise import normalise

PROSE = (".txt", ".text", ".md", ".markdown", ".mdx", ".rst")
TABLES = (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".jsonl", ".ndjson", ".json", ".parquet")
FORMATS = {".pdf": "pdf.read", ".docx": "word", ".html": "web", ".htm": "web", ".xhtml": "web"}
"""The module that reads each. It is imported only when there is such a file."""

_EMPTIED = re.compile(r" *+<!-- ++-->| (?= )")


@dataclass(frozen=True)
class Section:
    id: str
    text: str
    heading: str = ""
    file: str = ""
    is_heading: bool = False
    """The text is a heading with nothing under it."""
    allowed: tuple[str, ...] = field(default=(), repr=False)
    """Passages that the scan is to leave alone."""

    @property
    def with_heading(self) -> str:
        return f"{self.heading}\n{self.text}" if self.heading else self.text

    @cached_property
    def findings(self) -> tuple[Finding, ...]:
        """Planted instructions in the section or in a heading above it."""
        return scan(self.heading, self.allowed) + scan(self.text, self.allowed)

    @property
    def kinds(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(finding.kind for finding in self.findings))

    @property
    def tainted(self) -> bool:
        return bool(self.findings)

    @property
    def clean(self) -> "Section":
        """The section without its planted sentences."""
        if not self.tainted:
            return self
        return replace(self, text=_clean(self.text, self.allowed), heading=_clean(self.heading, self.allowed))


def _clean(text: str, allowed: tuple[str, ...]) -> str:
    return _EMPTIED.sub("", blank(text, scan(text, allowed))).strip()


class Documents:
    def __init__(
        self,
        files: Iterable[tuple[str, Iterable[Passage]]],
        unread: Iterable[str] = (),
        allowed: tuple[str, ...] = (),
        faults: Mapping[str, str] | None = None,
    ) -> None:
        self.sections = tuple(
            Section(f"D{document}§{number}", passage.text, passage.heading, name, passage.is_heading, allowed)
            for document, (name, passages) in enumerate(files, 1)
            for number, passage in enumerate(passages, 1)
        )
        self.unread = tuple(unread)
        """Files in the folder that gave no section: of an unknown kind, or with a fault."""
        self.faults = dict(faults or {})
        """By file, why all or part of a PDF, Word file or web page could not be read."""
        self._allowed = allowed
        self._by_id = {section.id: section for section in self.sections}

    @property
    def notes(self) -> list[str]:
        """Sentences on what was left out."""
        unknown = [name for name in self.unread if name not in self.faults]
        notes = [
            f"{'Not read' if name in self.unread else 'Read in part'}: {name}: {fault}"
            for name, fault in self.faults.items()
        ]
        if unknown:
            notes.append(f"Not read, being of another kind ({len(unknown):,}): {', '.join(unknown[:20])}")
        return notes

    def get(self, id: str) -> Section | None:
        return self._by_id.get(id)

    def quoted(self, source: str) -> str | None:
        """The evidence that an entry of `sources` stands for: sections by id, or words quoted from some."""
        if ids := section_ids(source):
            sections = filter(None, map(self.get, ids))
            return "\n\n".join(section.with_heading for section in sections) or None
        # A whole planted sentence is withheld from judges later. A part of one would get past the scan.
        words = normalise(_clean(source, self._allowed))
        return source if words and words in self._clean_text else None

    def fault_in(self, citation: str) -> str | None:
        """What is wrong with citing this section id, file name, heading or quotation."""
        if section := self.get(citation):
            return f"is tainted ({', '.join(section.kinds)})" if section.tainted else None
        is_quotation = len(citation.split()) > 2 and normalise(citation) in self._clean_text
        if is_quotation or normalise(citation) in self._clean_names:
            return None
        return "is not among the documents' clean sections"

    @cached_property
    def _clean_names(self) -> set[str]:
        places = {(section.file, section.heading) for section in self.sections if not section.tainted}
        names = {
            name for file, heading in places for name in (file, Path(file).name, Path(file).stem, heading)
        }
        return {normalise(part) for name in names for part in (name, *name.split(HEADING_BREAK))}

    @cached_property
    def _clean_text(self) -> str:
        """Twice, since a quotation may run across sections with or without their headings."""
        plain = (section.clean.text for section in self.sections)
        headed = (section.clean.with_heading for section in self.sections if section.heading)
        return normalise(" ".join(chain(plain, "\0", headed)))

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint([(section.id, section.heading, section.text) for section in self.sections])


def documents_of(texts: Iterable[str], allowed: tuple[str, ...] = ()) -> Documents:
    """Each text as one document."""
    return Documents((("", prose_passages(text)) for text in texts), allowed=allowed)


def read_documents(path: Path, allowed: tuple[str, ...] = ()) -> Documents:
    """One file, or all under a folder: text and tables in order of name, and then the other formats.

    In that order a suite's section ids are the same whether or not the other formats can be read.
    """
    if not path.exists():
        raise InputError(f"{path}: no such file or folder: give the place of the documents")
    files = dict(sorted(_files_under(path))) if path.is_dir() else {path.name: path}
    read = {name: _passages(file) for name, file in files.items() if file.suffix.lower() in PROSE + TABLES}
    faults = {}
    for name, file in files.items():
        if file.suffix.lower() in FORMATS and not _is_part_of_a_page(name, files):
            blocks, faults[name] = _content(file)
            read |= {name: under_headings(blocks)} if blocks else {}
    faults = {name: fault for name, fault in faults.items() if fault}
    documents = Documents(read.items(), (name for name in files if name not in read), allowed, faults)
    if not documents.sections:
        causes = [f"{name}: {fault}" if path.is_dir() else fault for name, fault in faults.items()]
        advice = f"save the documents as any of {', '.join([*PROSE, *FORMATS, *TABLES])}"
        raise InputError(f"{path}: no text found: {'; '.join(causes[:5]) or advice}")
    return documents


def _is_part_of_a_page(name: str, files: Mapping[str, Path]) -> bool:
    """A browser saves the frames and advertisements of help.html in help_files."""
    page, is_inside, _ = name.partition("_files/")
    return bool(is_inside) and any(f"{page}{suffix}" in files for suffix in (".html", ".htm"))


def _content(file: Path) -> Content:
    """One file that cannot be read is named, and does not stop the others."""
    read = resolve_name(f"judged.grounding.formats.{FORMATS[file.suffix.lower()]}:read")
    try:
        if not (saved := file.read_bytes()):
            raise Unreadable("it is empty: get a new copy")
        content: Content = read(saved)
    except Unreadable as error:
        return Content([], str(error))
    except Exception as error:  # the parsers raise all kinds on a damaged file
        cause = error.strerror if isinstance(error, OSError) and error.strerror else type(error).__name__
        return Content([], f"it cannot be opened as a {file.suffix} file ({cause}): save it again as one")
    return content


def _files_under(folder: Path) -> Iterator[tuple[str, Path]]:
    for file in folder.rglob("*"):
        name = file.relative_to(folder)
        # "~$" starts the lock file of a workbook that is open in Excel.
        if file.is_file() and not any(part.startswith((".", "~$")) for part in name.parts):
            yield name.as_posix(), file


def _passages(file: Path) -> Iterable[Passage]:
    if file.suffix.lower() in TABLES:
        from judged.tables.read import read_table

        return [Passage(text) for row in read_table(file).rows if (text := row_text(row.items()))]
    try:
        content = file.read_bytes()
        return prose_passages(content.decode(json.detect_encoding(content)))
    except OSError as error:
        raise InputError(f"{file}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{file}: this is not UTF-8 text: save it as UTF-8") from error
