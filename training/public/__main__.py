"""Fetch the public sets, and write test.jsonl.gz, public.jsonl.gz and the benchmarks' files under OUT."""

import argparse
import gzip
import json
import sys
from collections import Counter, defaultdict
from pathlib import Path

from training.public import documents, measuring, rag
from training.public.downloads import Downloads
from training.public.manifest import Manifest
from training.rows import Row

SOURCES = {"memerag-es": measuring.memerag} | {
    source.__name__: source
    for source in (
        *(rag.ragtruth, rag.modern, rag.mtrag, measuring.alttest, measuring.llmbar),
        *(measuring.lfqa, measuring.expertqa, measuring.feedbackqa, measuring.wikiqa),
        *(documents.farstail, documents.wice, documents.begin, documents.cg2c, documents.fm2),
        *(documents.infotabs, documents.summedits, documents.finegrained, documents.squad, documents.pquad),
    )
}


def _write(path: Path, rows: list[Row]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    content = "".join(json.dumps(row) + "\n" for row in rows).encode()
    path.write_bytes(gzip.compress(content, 6, mtime=0) if path.suffix == ".gz" else content)


def convert(source: str, get: Downloads, manifest: Manifest, out: Path) -> bool:
    """Write one source's rows, and say whether all that the manifest lists were among them."""
    training, named = [], defaultdict(list)
    for row in SOURCES[source](get):
        if "file" in row or "good" in row:
            named[row.pop("file", None) or row["set"]].append(row)
        elif row.get("claims") != [] and not manifest.holds_out(row):
            training.append(row)
    if not training and not named:
        raise ValueError("its files hold no rows")
    training += list(rag.derived(training))
    wanted, tests = manifest.wanted(source), []
    for name, count in wanted.items():
        named[name] = manifest.select(name, named[name])
        print(f"{name}: found {len(named[name])} of {count} rows")
    for name, rows in named.items():
        if "/" in name:
            _write(out / f"{name}.jsonl", rows)
        elif name in wanted:
            tests += rows
    print(f"{source}: training rows", dict(Counter(row["set"] for row in training)))
    _write(out / "parts" / f"{source}.test.jsonl.gz", tests)
    _write(out / "parts" / f"{source}.public.jsonl.gz", training)
    return all(len(named[name]) == count for name, count in wanted.items())


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m training.public", description=__doc__)
    parser.add_argument("out", type=Path, metavar="OUT")
    parser.add_argument("sets", nargs="*", metavar="SET", help=f"all, or some of: {', '.join(SOURCES)}")
    parser.add_argument("--mirror", metavar="URL", help="a server that holds a copy of OUT/downloads")
    parser.add_argument("--manifest", type=Path, default=Path(__file__).with_name("manifest.json"))
    options = parser.parse_args()
    if unknown := [name for name in options.sets if name not in SOURCES]:
        parser.error(f"no set is called {', '.join(unknown)}; choose from {', '.join(SOURCES)}")
    get, manifest = Downloads(options.out / "downloads", options.mirror), Manifest(options.manifest)
    faults = []
    for source in options.sets or SOURCES:
        try:
            if not convert(source, get, manifest, options.out):
                faults.append(f"{source}: rows are missing, so figures will differ from the published ones")
        except Exception as error:
            faults.append(f"{source} failed: {type(error).__name__}: {error}")
    for kind in ("test", "public"):
        # Gzip files can be joined as they are.
        parts = sorted(options.out.glob(f"parts/*.{kind}.jsonl.gz"))
        (options.out / f"{kind}.jsonl.gz").write_bytes(b"".join(map(Path.read_bytes, parts)))
    sys.exit("\n".join(faults) or 0)


main()
