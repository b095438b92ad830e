"""Text as a checkpoint's tokens."""

from functools import lru_cache
from pathlib import Path

from tokenizers import Tokenizer

from judged.judges.local.contexts import Encode
from judged.judges.local.windows import UNKNOWN


def encoder(folder: Path) -> Encode:
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()

    @lru_cache(maxsize=1 << 16)
    def word_ids(word: str) -> list[int]:
        # Lone surrogates, which JSON can carry, cannot be passed to Rust.
        text = word.encode(errors="replace").decode()
        ids = tokenizer.encode(text, add_special_tokens=False, padding=None, truncation=None).ids
        # A "[SEP]" in a user's text must not end the evidence.
        return [max(id, UNKNOWN) for id in ids]

    return lambda text: [id for word in text.split() for id in word_ids(word)]
