"""The command line that does what some options say."""

import json
import re
import shlex
from collections.abc import Mapping

from judged.pipeline.options import Options

_MAY_HOLD_A_KEY = r"(?<=://)[^/@]*@|(?<=headers=).*|(?<=extra_body=).*"


def command_line(verb: str, *arguments: object, options: Options) -> str:
    """Without the passwords, queries and headers that may hold a key."""
    words = [str(argument) for argument in arguments]
    for name, (flag, *_) in options.flags().items():
        value = getattr(options, name)
        if value == type(options).model_fields[name].default:
            continue
        if isinstance(value, bool):
            words.append(flag)
        elif isinstance(value, Mapping):
            words += [word for key, each in value.items() for word in (flag, f"{key}={_typed(each)}")]
        else:
            # A run that was given as an object is named by its folder.
            values = value if isinstance(value, list) else [getattr(value, "folder", value)]
            words += [word for each in values for word in (flag, str(each))]
    public = [re.sub(_MAY_HOLD_A_KEY, "", w.partition("?")[0] if "://" in w else w) for w in words]
    return shlex.join(["judged", verb, *public])


def _typed(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, default=str)
