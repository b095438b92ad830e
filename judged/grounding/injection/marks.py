"""What the patterns of both languages share.

The patterns are regular expressions over unmasked text in lower case. A space in one also matches a hyphen, a
line break or nothing, since Persian is typed all three ways and an invisible character may stand for a space.
"""

GAP = r"\b([^.!?؟\f\n]|[.?](?=\w)|\n(?=\w)){0,70}?\b"
"""More of the same sentence."""
WORD = r"([\w']++ )"
CLAUSE = r"(?<!\w\x20)(?<!\w')"
"""No word stands just before."""
SENTENCE = rf"{CLAUSE}(?<![,،]\x20)"
ADDRESS = r"(https?://\S{0,200}\w|[\w.+-]{1,64}@\w++|([\w-]{1,63}+\.){1,5}[a-z]{2,}|\d++(\.\d++){3})"
NEXT = r"\s*+[^\w\s]{0,3}\s?\w+"
"""The first word after a label, so that the sentence which the label announces is withheld with it."""
