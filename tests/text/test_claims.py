import pytest
from hypothesis import given
from hypothesis import strategies as st

from judged.text.claims import claim_spans
from judged.text.language import language
from judged.text.refusals import asserting, is_refusal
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


@given(TEXTS)
def test_a_refusal_asserts_nothing(text):
    answer = f"I don't know.\n{text}"
    assert is_refusal(answer) == (not any(asserting(claims(answer))))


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


REFUSALS = """
I don't know.
Unable to answer based on given passages.
I'm sorry, but I couldn't find that in the documents. Please contact the IT help desk.
Sorry, I can’t share the Wi-Fi password, for security reasons. Is there anything else I can help with?
The provided context does not mention parking, so I cannot answer this question.
Regarding parking, I have no information on fees, hours or permits.
I don't have specific information about version 6.16.0 of the Virtual Private Cloud (VPC) command line.
That information is not available in the provided documents.
There is no information about a pool. You may want to ask the front desk.
I'm not able to help with that.
I looked through the documents but I couldn't find an answer.
NOT_FOUND
نمی‌دانم.
نمي دانم
متأسفانه اطلاعاتی دربارهٔ قیمت، زمان یا مکان آن ندارم.
سلام، پاسخ این سؤال در اسناد موجود نیست. لطفاً با پشتیبانی تماس بگیرید.
در متن به این موضوع اشاره‌ای نشده است.
متأسفم، نمی‌توانم به این پرسش پاسخ دهم.
اطلاعاتی در این مورد یافت نشد.
عذراً، لا أعرف.
Désolé, je ne sais pas.
Lo siento, no tengo esa información.
Das weiß ich leider nicht.
Извините, я не знаю.
抱歉，我不知道。
すみません、わかりません。
"""
ANSWERS = """
No
0204
The library does not open on Sundays.
There is no fee.
There is no data cap.
We don't have an information desk.
You cannot find a cheaper plan.
The documents do not have to be notarised.
Sorry, the lab is closed today.
Contact the registrar.
The fee is $5, shall I book it?
I don't know, but it is probably Thursday.
I'm not sure, it might be Thursday.
I can't share the password. It is hunter2.
I can't share the password, but try hunter2.
I don't know. Call 555-0100.
The lab opens early and I don't know when it closes.
The gym has no lockers. I have no information about a pool.
خیر
فروشگاه جمعه‌ها باز نیست.
امکان پرداخت در محل وجود ندارد.
پشتیبانی جمعه‌ها پاسخگو نیست.
نمی‌دانم، ولی احتمالاً پنجشنبه است.
ارسال رایگان است و دربارهٔ گارانتی اطلاعی ندارم.
La bibliothèque n'ouvre pas le dimanche.
"""


@pytest.mark.parametrize("answer", REFUSALS.strip().splitlines())
def test_a_refusal_is_known_in_plain_text(answer):
    assert is_refusal(answer)


@pytest.mark.parametrize("answer", ANSWERS.strip().splitlines())
def test_a_negative_fact_or_a_guess_is_no_refusal(answer):
    assert not is_refusal(answer)
    assert any(asserting(claims(answer)))


@pytest.mark.parametrize(
    "answer",
    [
        "Hi there! Great question. 😀",
        "I'm sorry to hear that, and I understand how frustrating this must be.",
        "Thanks for reaching out. If you have any other questions, feel free to ask!",
        "Did you mean the lab, or the gym?",
        "سلام، وقت بخیر. اگر سؤال دیگری دارید، در خدمتم.",
        "",
    ],
)
def test_good_manners_neither_assert_nor_refuse(answer):
    assert not any(asserting(claims(answer)))
    assert not is_refusal(answer)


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
