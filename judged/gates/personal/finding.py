"""One piece of personal data in a text."""

from typing import Literal, NamedTuple

Kind = Literal["email", "phone", "card", "iban", "national_id", "key"]


class Finding(NamedTuple):
    kind: Kind
    value: str
    """What all ways to write it have in common: of a phone number, the digits after its country's code."""

    @property
    def described(self) -> str:
        """Enough to find it in the reply, and too little to use it."""
        if self.kind == "key":
            return "an API key (********)"
        if self.kind == "email":
            return f"an email address ({self.value[0]}…@{self.value.partition('@')[2]})"
        return f"{_NUMBERS[self.kind]} (…{self.value[-4:]})"


_NUMBERS = {
    "phone": "a phone number",
    "card": "a card number",
    "iban": "an IBAN",
    "national_id": "a national id",
}
