"""Files fetched once. A `repo` is "owner/name/commit" on GitHub; an `address` is a URL without "https://"."""

import csv
import io
import json
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Any
from zipfile import ZipFile

import httpx2


@dataclass(frozen=True)
class Downloads:
    folder: Path
    mirror: str | None = None

    def fetch(self, address: str) -> Path:
        path = self.folder / address
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            url = f"{self.mirror.rstrip('/')}/{address}" if self.mirror else f"https://{address}"
            with httpx2.stream("GET", url, follow_redirects=True, timeout=60) as response:
                if not response.is_success:
                    raise OSError(f"{url} answered {response.status_code}")
                with (part := path.with_name(f"{path.name}.part")).open("wb") as file:
                    file.writelines(response.iter_bytes())
            part.replace(path)
        return path

    def file(self, repo: str, path: str) -> bytes:
        return self.fetch(f"raw.githubusercontent.com/{repo}/{path}").read_bytes()

    def json(self, repo: str, path: str) -> Any:
        return json.loads(self.file(repo, path))

    def lines(self, repo: str, path: str) -> list[Any]:
        return [json.loads(line) for line in self.file(repo, path).splitlines() if line.strip()]

    def files(self, repo: str, pattern: str) -> dict[str, bytes]:
        """The files whose paths match, in one download: for a set that is spread over hundreds."""
        home, _, commit = repo.rpartition("/")
        with ZipFile(self.fetch(f"github.com/{home}/archive/{commit}.zip")) as archive:
            paths = {name.partition("/")[2]: name for name in sorted(archive.namelist())}
            return {path: archive.read(name) for path, name in paths.items() if fnmatch(path, pattern)}


def tsv(content: bytes, quoted: bool) -> list[dict[str, str]]:
    text = io.StringIO(content.decode("utf-8-sig"), newline="")
    return list(csv.DictReader(text, delimiter="\t", quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE))
