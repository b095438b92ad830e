"""One page from a template: its styles, scripts and data are inside, and it can fetch nothing."""

import json
from base64 import b64encode
from collections.abc import Iterator, Sequence
from functools import cache
from hashlib import sha256
from importlib.resources import files
from itertools import accumulate, groupby
from typing import Any

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pydantic_core import to_json

from judged.render.blocks import filled, first_of, spans
from judged.text.language import COMMON_ENGLISH
from judged.text.normalise import FOLDING
from judged.text.wording import count, cut

_POLICY = (
    "default-src 'none'; script-src 'sha256-{script}'; style-src 'unsafe-inline'; img-src data:; "
    "connect-src {connect}; base-uri 'none'; form-action 'none'"
)

_ELEMENT_BYTES = 50_000
_TABLES = (
    f"const COMMON_ENGLISH = new Set({json.dumps(sorted(COMMON_ENGLISH))});\n"
    f"const FOLDING = {json.dumps(FOLDING)};\n"
)
"""The scripts read text by Python's tables, so that the two cannot drift apart."""


@cache
def _templates(package: str) -> Environment:
    templates = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("judged.render")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(count=count, spans=spans, filled=filled, first_of=first_of)
    templates.tests["a"] = lambda block, kind: type(block).__name__ == kind
    templates.filters["cut"] = cut
    templates.filters["thousands"] = "{:,}".format
    return templates


def render_page(
    package: str,
    template: str,
    assets: Sequence[str],
    data: Any = None,
    *,
    served: bool = False,
    **context: Any,
) -> str:
    """Fill one of the package's templates, which extends page.html.

    The `.css` and `.js` assets follow base.css, dom.js and bidi.js, and the scripts share one scope,
    in which `pageData()` gives `data`. Only a `served` page may make requests, and only to its own server.
    """
    paths = [files("judged.render") / "assets" / name for name in ("base.css", "dom.js", "bidi.js")]
    paths += [files(package) / "assets" / name for name in assets]
    style, script = (
        "\n".join(path.read_text(encoding="utf-8") for path in paths if path.name.endswith(end))
        for end in (".css", ".js")
    )
    script = _TABLES + script
    digest = b64encode(sha256(script.encode()).digest()).decode()
    page = {
        "policy": Markup(_POLICY.format(script=digest, connect="'self'" if served else "'none'")),
        "style": Markup(style),
        "script": Markup(script),
        "data": Markup(_embedded(to_json(data, inf_nan_mode="strings")).decode()),
    }
    return _templates(package).get_template(template).render(page=page, **context)


def with_lines(page: str, lines: Sequence[bytes]) -> Iterator[bytes]:
    """The page with lines of JSON at its end, in many elements: a browser is slow to grow a single one."""
    before, end, after = page.encode(errors="replace").rpartition(b"</body>")
    yield before
    first = 0
    for _, ends in groupby(accumulate(map(len, lines)), key=lambda end: end // _ELEMENT_BYTES):
        last = first + len(list(ends))
        yield b'<script type="application/jsonl" data-first="%d">' % first
        yield _embedded(b"\n".join(lines[first:last]))
        yield b"</script>\n"
        first = last
    yield end + after


def _embedded(data: bytes) -> bytes:
    """With no `<` in it, nothing can close its element or open a comment."""
    return data.replace(b"<", rb"\u003c")
