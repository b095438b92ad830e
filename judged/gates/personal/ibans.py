"""IBANs."""

import re
from collections.abc import Iterator
from itertools import islice

_COUNTRIES = {
    15: "no",
    16: "be",
    18: "dk fi fk fo gl nl sd",
    19: "mk si",
    20: "at ba ee kz lt lu mn xk",
    21: "ch hr li lv",
    22: "bg bh cr de gb ge ie me rs va",
    23: "ae gi il iq om so tl",
    24: "ad cz es md pk ro sa se sk tn vg",
    25: "ly pt st",
    26: "ir is tr",
    27: "bi dj fr gr it mc mr sm",
    28: "al az by cy do gt hn hu lb ni pl sv",
    29: "br eg ps qa ua",
    30: "jo kw mu ye",
    31: "mt sc",
    32: "lc",
    33: "ru",
}
"""By length: those in SWIFT's registry, and Iran."""
_LENGTHS = {country: length for length, countries in _COUNTRIES.items() for country in countries.split()}
_START = re.compile(r"(?<![a-z\d])(?=(([a-z]{2})[- ]?\d\d(?:[-\s]{0,2}[a-z\d]){11,32}))", re.ASCII)


def ibans(text: str) -> Iterator[tuple[str, str]]:
    """Each as it is written in a text in lower case, and without its spaces."""
    for match in _START.finditer(text):
        # Words may follow its last group.
        signs = list(islice(re.finditer(r"\w", match[1]), _LENGTHS.get(match[2], 0)))
        if is_iban(code := "".join(sign[0] for sign in signs)):
            end = signs[-1].end()
            if not match[1][end : end + 1].isalnum():
                yield match[1][:end], code


def is_iban(code: str) -> bool:
    if _LENGTHS.get(code[:2]) != len(code) or sum(map(str.isdigit, code)) < 8:
        return False
    return int("".join(str(int(sign, 36)) for sign in code[4:] + code[:4])) % 97 == 1
