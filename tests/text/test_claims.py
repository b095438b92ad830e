import pytest
from hypothesis import given
from hypothesis import strategies as st

from judged.text.claims import claim_spans
from judged.text.language import language
from judged.text.sentences import LONGEST, sentence_spans

PIECES = [
    "Dr. ",
    "It is. ",
    "سلام؟ ",
    "۱. ",
    "\n",
    "\r\n",
    "| a |",
    "|--|",
    "- ",
    "1. ",
    "[1]",
    "你好。",
    '"',
    "😀",
]
TEXTS = st.lists(st.sampled_from([*PIECES, "\ud800", "word " * 130]) | st.text(max_size=8)).map("".join)


def claims(answer):
    return [answer[start:end] for start, end in claim_spans(answer)]


@given(TEXTS)
@pytest.mark.parametrize("spans_of", [claim_spans, sentence_spans])
def test_spans_are_ordered_and_leave_out_only_white_space(spans_of, text):
    position = 0
    for start, end in spans_of(text):
        assert position <= start < end <= len(text)
        assert not text[position:start].strip()
        assert text[start:end] == text[start:end].strip()
        position = end
    assert not text[position:].strip()


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Lee is in at 9 a.m. on Jan. 3.", " It costs $3.50, e.g. in the U.S. and Canada."],
        ["Steps:", "\n1. Open the lid.", " Wait.", "\n2. **Shut** it", "\n- Done"],
        ["| Club | Day |\n|---|---|", "\n| AI. Really | Thursday |", "\n| Chess | Friday |"],
        ["It is free. [1]", " It is open.[2]"],
        ["کتابخانه باز است.", " چه ساعتی؟", " از ۸ صبح!"],
        ["图书馆开放。", "周日关闭。"],
    ],
)
def test_claims_are_sentences_items_and_rows(expected):
    assert claims("".join(expected)) == [claim.strip() for claim in expected]


def test_a_long_line_is_cut_at_every_sentence():
    lockers = [f"Locker {number} belongs to member number {number} of the club." for number in range(300)]
    assert claims(" ".join(lockers)) == lockers


@pytest.mark.parametrize("text", ["word " * 5000, "x" * 5000, '{"a": 1, "b": [2, 3]}, ' * 500])
def test_endless_text_is_cut_into_usable_pieces(text):
    assert all(0 < end - start <= LONGEST for start, end in sentence_spans(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("José meets us at the café in Los Angeles.", "english"),
        ('{"days_until": 5}', "english"),
        ("رمز Wi-Fi را از IT Help Desk بگیرید.", "persian"),
        ("La bibliothèque ouvre à 8 h.", "other"),
        ("Die Bibliothek ist am Sonntag geschlossen.", "other"),
        ("El club se reúne los jueves.", "other"),
        ("图书馆周日关闭。", "other"),
    ],
)
def test_language(text, expected):
    assert language(text) == expected
