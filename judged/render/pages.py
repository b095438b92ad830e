"""One self-contained page from a template: its styles, scripts and data are inside, and it can fetch nothing."""

from base64 import b64encode
from collections.abc import Sequence
from hashlib import sha256
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pydantic_core import to_json

from judged.render import figures
from judged.text.language import is_persian

_POLICY = (
    "default-src 'none'; script-src 'sha256-{script}'; style-src 'unsafe-inline'; img-src data:; "
    "connect-src {connect}; base-uri 'none'; form-action 'none'"
)

_templates = Environment(
    loader=PackageLoader("judged.render"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals["figures"] = figures
_templates.filters["direction"] = lambda text: "rtl" if is_persian(text) else "ltr"


def render_page(
    template: str, assets: Sequence[str], data: Any = None, *, served: bool = False, **context: Any
) -> str:
    """Fill a template that extends page.html.

    The `.css` and `.js` assets follow base.css and dom.js, and the scripts share one scope, in which
    `pageData()` gives `data`. Only a page that is `served` may make requests, and only to its own server.
    """
    names = ["base.css", "dom.js", *assets]
    style, script = (
        "\n".join(_asset(name) for name in names if name.endswith(end)) for end in (".css", ".js")
    )
    digest = b64encode(sha256(script.encode()).digest()).decode()
    page = {
        "policy": Markup(_POLICY.format(script=digest, connect="'self'" if served else "'none'")),
        "style": Markup(style),
        "script": Markup(script),
        # With no `<` in it, nothing can close the element or open a comment.
        "data": Markup(to_json(data, inf_nan_mode="strings").replace(b"<", rb"\u003c").decode()),
    }
    return _templates.get_template(template).render(page=page, **context)


def _asset(name: str) -> str:
    return (files("judged.render") / "assets" / name).read_text(encoding="utf-8")
