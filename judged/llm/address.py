"""Where requests go, and which key may go with them."""

import os
import re
from collections.abc import Mapping
from urllib.parse import SplitResult, parse_qsl, quote, urlsplit

from judged.config.secrets import expand, mask, notice_keys, secret
from judged.llm.endpoint import Endpoint
from judged.records.errors import InputError

OPENAI = "https://api.openai.com/v1"


def check_url(url: str, setting: str) -> SplitResult:
    try:
        parts = urlsplit(url.strip())
        if (
            parts.scheme in ("http", "https")
            and parts.hostname
            and parts.port != 0
            and url.strip().isprintable()
        ):
            notice_keys(dict(parse_qsl(parts.query)))
            return parts
    except ValueError:
        pass
    raise InputError(f"{setting} is not a web address: write it like http://localhost:8000/v1")


def public(url: SplitResult) -> str:
    """Without the password and the query, which may hold a key."""
    return f"{url.scheme}://{url.netloc.rpartition('@')[2]}{url.path}".rstrip("/")


def fill_headers(headers: Mapping[str, str]) -> dict[str, str]:
    filled = {name: expand(value).strip() for name, value in headers.items()}
    for name, value in filled.items():
        if not re.fullmatch(r"[\w!#$%&'*+.^`|~-]+", name, re.ASCII):
            raise InputError(f"{name!r} cannot be the name of a header")
        if not (value.isascii() and value.isprintable()):
            raise InputError(
                f"the header {name} may hold only ASCII text on one line: check its value or key"
            )
    notice_keys(filled)
    return filled


class Address:
    def __init__(self, endpoint: Endpoint, model: str) -> None:
        self._endpoint = endpoint
        default = os.environ.get("OPENAI_BASE_URL", "").strip() or OPENAI
        setting = "base_url" if endpoint.base_url else "OPENAI_BASE_URL"
        url = check_url(expand(endpoint.base_url or default), setting)
        self._is_openai = public(url) == OPENAI
        self.is_default = self._is_openai or not endpoint.base_url or public(url) == default.rstrip("/")
        """Whether the OPENAI_* variables are meant for it."""
        self.query = dict(parse_qsl(url.query))
        path = url.path.rstrip("/").removesuffix("/chat/completions")
        if endpoint.api_version:
            self.query["api-version"] = endpoint.api_version
            if "/deployments/" not in path:
                path = f"{path.removesuffix('/openai')}/openai/deployments/{quote(model, safe='')}"
        url = url._replace(path=path, query="", fragment="")
        self.url = url.geturl()
        self.public = mask(public(url))

    def headers(self) -> dict[str, str]:
        """The user's headers and the key. Raises InputError if one of them is not in the environment."""
        given = {name.title(): value for name, value in self._endpoint.headers.items()}
        variable = self._endpoint.api_key_env
        if variable and not re.fullmatch(r"[A-Za-z_][A-Za-z0-9_]*", variable):
            raise InputError("api_key_env takes the name of an environment variable, not the key itself")
        if not variable and self.is_default and "Authorization" not in given:
            if os.environ.get("OPENAI_API_KEY", "").strip():
                variable = "OPENAI_API_KEY"
            elif self._is_openai:
                raise InputError(
                    "OPENAI_API_KEY is not set: export it, or name another endpoint with --base-url"
                )
        if not variable:
            return fill_headers(given)
        key = secret(variable)
        auth = {"Api-Key": key} if "api-version" in self.query else {"Authorization": f"Bearer {key}"}
        return fill_headers(auth | given)
