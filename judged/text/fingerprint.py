"""A short, stable name for any JSON-like value."""

from hashlib import sha256

from pydantic_core import to_json


def fingerprint(*parts: object) -> str:
    """Dataclasses, pydantic models, paths and bytes are fine. The order of a dict's keys counts."""
    return sha256(to_json(parts, bytes_mode="hex")).hexdigest()[:32]
