"""Importing deepeval and ragas, which are optional."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from judged.records.errors import InputError


@contextmanager
def extra(name: str) -> Iterator[None]:
    try:
        yield
    except ImportError as error:
        raise InputError(
            f"{name} cannot be imported ({error}): install the extra judged[{name}], "
            f"with pip install '.[{name}]' in a checkout of judged"
        ) from error


def switch_telemetry_off() -> None:
    """Both read these while they are imported. A .env file could name a key or another endpoint."""
    os.environ.update(DEEPEVAL_TELEMETRY_OPT_OUT="1", DEEPEVAL_DISABLE_DOTENV="1", RAGAS_DO_NOT_TRACK="true")
