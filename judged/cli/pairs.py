"""Flags of the form NAME=VALUE."""

from judged.records.errors import InputError


def pairs(flag: str, given: list[str] | None) -> dict[str, str]:
    for pair in given or ():
        if "=" not in pair:
            raise InputError(f"{flag} {pair}: write it as NAME=VALUE")
    return {name.strip(): value for name, _, value in (pair.partition("=") for pair in given or ())}
