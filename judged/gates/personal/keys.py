"""API keys. They have no checksum and look like any other id, so a prefix or a label must mark them."""

import re
from collections.abc import Iterator
from functools import lru_cache

from judged.config.secrets import hide, mask
from judged.gates.personal.finding import Finding

_PREFIX = (
    r"sk-|xai-|pplx-|gsk_|hf_|r8_|nvapi-|tvly-|lsv2_|pcsk_"  # models and their tools
    r"|gh[pousr]_|github_pat_|glpat-|npm_|pypi-|dckr_pat_"  # code
    r"|[sr]k_|whsec_|shp(?:at|ss)_|sq0(?:atp|csp)-"  # payments
    r"|AIza|ya29\.|GOCSPX-|dop_v1_|hvs\."  # clouds
    r"|xox[abprs]-|xapp-|SG\.|hooks\.slack\.com/services/"  # messages
)
_MARKED = re.compile(
    rf"(?<![A-Za-z\d])(?:{_PREFIX})(?P<body>[\w-]{{16,}}+(?:[./][\w-]{{16,}}+)*+"
    r"|\w+/\w+/\w+)"
    r"|\b(?:AKIA|ASIA)(?P<amazon>[A-Z\d]{16})\b"
    r"|(?<![\w-])eyJ[\w-]{8,}+\.eyJ[\w-]{8,}+\.(?P<jwt>[\w-]{16,}+)"
    r"|(?<!\d)\d{8,10}:AA(?P<telegram>[\w-]{33})"
    r"|(?<=PRIVATE KEY-----)\s*+(?P<pem>(?:[A-Za-z\d+/=]{16,}+\s*+)++)",
    re.ASCII,
)
_LABELLED = re.compile(
    r"(?:(?:api|access|account|auth|bot|private|refresh|secret|subscription)[ _-]?(?:key|token)|secret|bearer"
    r"|(?:your|the|this|my|our) (?:key|token)|(?<![\w-])(?<!\w )token|کلید|توکن)"
    r"(?:[\s:=*`'\"|]++(?:is|was|api|شما|دسترسی)(?![a-z\d]))*+[\s:=*`'\"|]++(?P<key>(?a:[\w+/.-]{16,}+=*))"
    r"|://[^\s:/@]{1,64}+:(?P<password>[^\s:/@]{8,}+)@",
    re.IGNORECASE,
)
_LONG = re.compile(r"(?<!\S)\S{16}")
_PIECE = re.compile(r"[A-Za-z\d]{8,}")
_BLANK = re.compile(r"[xX]+|0+|(?i:.*your.*(?:key|token).*)")
_MIXED = re.compile(r"\d[A-Za-z].*\d|[A-Za-z]\d+[A-Za-z]|(?:[a-z][A-Z].{0,2}?){3}")
"""Letters among digits, or capitals more often than a name in code has them."""
_UUID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}")


def keys(text: str) -> Iterator[Finding]:
    """From now on each is masked in all that is stored or shown."""
    found = _found(text)
    for key in found:
        # Escapes or marks may stand between its pieces where it was typed.
        for each in (key, *_random_pieces(key)):
            hide(each)
    yield from (Finding("key", key) for key in found)


@lru_cache(maxsize=256)
def _found(text: str) -> tuple[str, ...]:
    if not _LONG.search(text):
        return ()
    found = [match[0].strip() for match in _MARKED.finditer(text) if _filled(match[match.lastgroup or 0])]
    labelled = (match[match.lastgroup or 0].rstrip(".") for match in _LABELLED.finditer(text))
    found += [key for key in labelled if _random_pieces(key) or _UUID.fullmatch(key)]
    return tuple(found)


def own_keys(text: str) -> Iterator[Finding]:
    """Those that this process knows for keys, as from its environment, whatever they look like."""
    if (masked := mask(text)) != text:
        for stars in re.finditer(r"\*{8,}", masked):
            if key := text[stars.start() : stars.end()].strip("*"):
                yield Finding("key", key)


def _filled(body: str) -> bool:
    """Not a placeholder, nor a name such as hf_hub_download_timeout."""
    pieces = [piece for piece in _PIECE.findall(body) if not _BLANK.fullmatch(piece)]
    varied = all(re.search(kind, body) for kind in ("[a-z]", "[A-Z]", r"\d"))
    return varied or any(len(piece) >= 16 or _MIXED.search(piece) for piece in pieces)


def _random_pieces(key: str) -> list[str]:
    return [piece for piece in _PIECE.findall(key) if _MIXED.search(piece)]
