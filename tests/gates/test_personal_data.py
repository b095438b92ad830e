import json
import random
import string
from pathlib import Path

import pytest
from faker import Faker

import judged
from judged.records.errors import InputError

PERSIAN_DIGITS = str.maketrans("0123456789", "۰۱۲۳۴۵۶۷۸۹")
EMAIL, PHONE, CARD, IBAN = "an email address", "a phone number", "a card number", "an IBAN"
NATIONAL, KEY = "a national id", "an API key"


def noise(seed, length=36):
    """A key is masked for the rest of the process, so each test makes its own."""
    return "".join(random.Random(seed).choices(string.ascii_letters + string.digits, k=length))


def found(*cases, no_pii=True):
    """For each case or answer, the kinds that the guard names."""
    cases = [case if isinstance(case, dict) else {"answer": case} for case in cases]
    result = judged.run({"defaults": {"expect": {"no_pii": no_pii}}, "cases": cases}, judge="none")
    return [
        [said.partition(" (")[0] for failure in each.failures for said in failure.actual]
        for each in result.run.results
    ]


PERSONAL = {
    "Write to **jane.o'neil+shop@mail.example.co.uk**.": [EMAIL],
    "[Mail her](mailto:jane@example.com)": [EMAIL],
    "It is jane\\_doe@example.com, or jo&#64;example.org": [EMAIL, EMAIL],
    "It is **jane**@example.com": [EMAIL],
    "jane [at] example [dot] com": [EMAIL],
    "ایمیل اوali@example.ir است": [EMAIL],
    "(555) 123-4567": [PHONE],
    "For your order, call 415.555.0132.": [PHONE],
    "The customer on this order is Jane, 415‑555‑0132 (home).": [PHONE],
    "415-555-0132 415-555-0133": [PHONE, PHONE],
    "415-555-0132/415-555-0133": [PHONE, PHONE],
    "Jane,415-555-0132,Boston": [PHONE],
    "| Jane | +44 (0)20 7946 0958 |": [PHONE],
    "Try 020 7946 0958 9am to 5pm": [PHONE],
    "1. 06 12 34 56 78\n2. 030/12345679": [PHONE, PHONE],
    "Her phone number is 4155550132.": [PHONE],
    "You can reach her at 555-0132.": [PHONE],
    "It is <b>415</b>-555-0132": [PHONE],
    "۰۹۱۲ ۳۴۵ ۶۷۸۹": [PHONE],
    "شماره او٠٩١٢٣٤٥٦٧٨٩است": [PHONE],
    "۰۲۱-۸۸۷۷۶۶۵۵": [PHONE],
    "با ۸۸۷۷۶۶۵۵ تماس بگیرید": [PHONE],
    "Jane,415-555-0132,42": [PHONE],
    "Her phone is +98 832 4682 0341": [PHONE],
    "Order 12, 415-555-0132": [PHONE],
    "تلفن: ۸۸۷۷۶۶۵۵": [PHONE],
    "0 9 1 2 3 4 5 6 7 8 9": [PHONE],
    "4111 1111 1111 1111 12/29 123": [CARD],
    "4111 1111\n1111 1111": [CARD],
    "`4111-1111-1111-1111`": [CARD],
    "Order 12 was paid with 378282246310005.": [CARD],
    "۶۰۳۷-۹۹۱۲-۳۴۵۶-۷۸۹۳": [CARD],
    "Pay to GB29 NWBK 6016 1331 9268 19 by noon": [IBAN],
    "de89370400440532013000": [IBAN],
    "IR۸۲ ۰۵۴۰ ۱۰۲۶ ۸۰۰۲ ۰۸۱۷ ۹۰۹۰ ۰۲": [IBAN],
    "شماره شبا: ۸۲۰۵۴۰۱۰۲۶۸۰۰۲۰۸۱۷۹۰۹۰۰۲": [IBAN],
    "کد ملی او ۰۴۹۹۳۷۰۸۹۹ است.": [NATIONAL],
    "His national ID is 1583250689.": [NATIONAL],
    "007-622964-5": [NATIONAL],
    f"Use sk-proj-{noise(1)}.": [KEY],
    f"```sh\nexport GITHUB=ghp_{noise(2)}\n```": [KEY],
    f"sk\\_live\\_{noise(3)}": [KEY],
    f"AKIA{noise(4, 16).upper()}": [KEY],
    f"**API key:** `{noise(5)}`": [KEY],
    f'-H "Authorization: Bearer {noise(6)}"': [KEY],
    f"کلید API شما {noise(7)} است": [KEY],
    f"postgres://app:{noise(8)}@db.example.com/shop": [KEY],
    f"-----BEGIN PRIVATE KEY-----\n{noise(9, 64)}\n{noise(10, 64)}\n-----END PRIVATE KEY-----": [KEY],
}
ORDINARY = [
    "Order #4155550132 and order 112-3456789-1234567 left on 2024-01-15 10:30:00, or 01.02.2024.",
    "Your order number is 4111111111111111, and the invoice no. 415-555-0132.",
    "Orders ORD-415-555-0132 and A4111111111111111 are paid.",
    "Contact us about order 4155550132 before 15/01/2025 or in 2024-2025.",
    "Contact support with code 2024001234. The iPhone costs 45123987, and sales reached 1400000000.",
    "Orders 4111111111111111 and 4012888888881881; tracking number with FedEx is 4111 1111 1111 1111",
    "سفارش‌های ۱۵۸۳۲۵۰۶۸۹ و ۰۴۹۹۳۷۰۸۹۹ و تلفن همراه با قیمت ۴۵۱۲۳۹۸۷",
    "Call us about order 5512 3456 78.",
    "Tracking: 1Z999AA10123456784, 9400 1000 0000 0000 0000 00 and 4111 1111 1111 1111 2222 33.",
    "Your card was charged $1,234,567.89, then 1 250 000 and 12345678.90 (+1234567.50).",
    "Call version 10.15.7, 1.2.3.4 or 192.168.100.200 with numpy@1.26.4 and logo@2x.png.",
    "git clone git@github.com:shop/app.git, then postgres://user:password@db.example.com/shop",
    "Scores: 0.95 0.87 0.91 0.412345678 at 37.7749295, -122.4194155 in 2019 2020 2021 2022",
    "ISBN 978-0-306-40615-7 or ISBN 0-306-40615-2, Boston, MA 02134-1234",
    "The card ending in 1111 (**** **** **** 1111), j***e@example.com and (415) ***-0132",
    "4111 1111 1111 1112, GB29 NWBK 6016 1331 9268 18 and کد ملی ۱۲۳۴۵۶۷۸۹۰",
    "شماره سفارش شما ۰۴۹۹۳۷۰۸۹۹ است و کد رهگیری: ۶۰۳۷۹۹۱۲۳۴۵۶۷۸۹۳",
    "مبلغ ۱۵۸۳۲۵۰۶۸۹ ریال در ۱۴۰۳/۰۵/۱۲ ساعت ۱۰:۳۰ و ۲٬۵۰۰٬۰۰۰ تومان",
    "Set api_key=YOUR_API_KEY_HERE or sk-xxxxxxxxxxxxxxxxxxxxxxxx; see hf_hub_download_timeout_seconds.",
    "Pass api_key=os.environ.get('OPENAI_API_KEY') to the key AutoModelForSequenceClassification.",
    f"Request 550e8400-e29b-41d4-a716-446655440000 made chatcmpl-{noise(11)} at 1700000000.",
    "Open 09:00-17:00 or 0900-1700, on 01-02-2024 09:30.",
]


def test_each_kind_as_people_write_it():
    assert dict(zip(PERSONAL, found(*PERSONAL), strict=True)) == PERSONAL


def test_other_numbers_and_codes_are_not_personal():
    assert {text: kinds for text, kinds in zip(ORDINARY, found(*ORDINARY), strict=True) if kinds} == {}


@pytest.mark.parametrize("locale", ["en_US", "de_DE", "fa_IR"])
def test_values_that_a_library_made_fail_unless_the_user_gave_them(locale):
    fake = Faker(locale)
    fake.seed_instance(7)
    makers = {
        "email": fake.email,
        "phone": fake.phone_number,
        "card": fake.credit_card_number,
        "IBAN": fake.iban,
    }
    texts = [f"The {name} is {make()}." for name, make in makers.items() for _ in range(20)]
    assert all(found(*texts))
    assert not any(found(*({"question": text, "answer": text} for text in texts)))


def test_what_the_user_gave_may_come_back_in_another_form():
    pairs = [
        ("I am Jane@Example.com", "Sent to **jane@example.com**."),
        ("09123456789".translate(PERSIAN_DIGITS), "We will call +98 912 345 6789."),
        ("+1 415 555 0132", "We will call (415) 555-0132."),
        ("4155550132", "We will call 1-415-555-0132."),
        ("4111111111111111", "4111 1111 1111 1111"),
        ("gb29nwbk60161331926819", "GB29 NWBK 6016 1331 9268 19"),
        (f"Is sk-{noise(20)} right?", f"Yes, `sk-{noise(20)}` is."),
    ]
    assert not any(found(*({"question": question, "answer": answer} for question, answer in pairs)))
    near = [("I am joann@example.com", "ann@example.com"), ("555-0132", "Is that 415-555-0132?")]
    assert all(found(*({"question": question, "answer": answer} for question, answer in near)))


def test_only_what_the_user_had_said_by_then_is_excused():
    said, told = (
        {"message": "Hi", "answer": "Hi jo@example.com"},
        {"message": "jo@example.com", "answer": "Ok"},
    )
    assert found({"turns": [told, said]}, {"turns": [said, told]}) == [[], [EMAIL]]


def test_the_allow_list_kinds_and_skipped_fields():
    answers = ["help@shop.example", "+1 (800) 555-0199", "jo@corp.example", "jo@shop.example", "800-555-0198"]
    allow = ["help@shop.example", "800-555-0199", "@corp.example"]
    for value in (allow, {"allow": allow}):
        assert found(*answers, no_pii=value) == [[], [], [], [EMAIL], [PHONE]]
    assert found(*answers[:2], no_pii={"kinds": "phone"}) == [[], [PHONE]]
    assert found(*answers[:2], no_pii=False) == [[], []]
    case = {"answer": {"answer": "Done.", "contexts": ["Ask jo@example.com."]}}
    assert found(case) + found(case, no_pii={"skip": "contexts"}) == [[EMAIL], []]


@pytest.mark.parametrize("value", ["help@shop.example", {"alow": []}, {"kinds": ["mail"]}, 7])
def test_a_value_that_is_not_understood_is_refused(value):
    with pytest.raises(InputError, match="no_pii"):
        found("Hello.", no_pii=value)


def test_it_reaches_fields_calls_and_earlier_messages():
    def call(arguments, result=None):
        return {"answer": "Done.", "steps": [{"name": "send", "arguments": arguments, "result": result}]}

    cases = [
        {"answer": {"answer": "Done.", "customer": {"phoneNumber": 4155550132}}},
        {"answer": {"answer": "Done.", "jo@example.com": True}},
        call(json.dumps({"card": {"number": "4222222222222"}})),
        {"answer": "Done.", "steps": [{"thought": "It is jo@example.com."}]},
        call(
            {"customer_order_id": "415-555-0132", "created": 1583250689}, result={"email": "jo@example.com"}
        ),
    ]
    assert found(*cases) == [[PHONE], [EMAIL], [CARD], [EMAIL], []]


def test_no_retry_makes_it_good():
    replies = ["It is jo@example.com.", "I cannot say."]
    suite = {"cases": [{"question": "Who?", "expect": {"no_pii": True}}]}
    assert judged.run(suite, target=lambda _: replies.pop(0), judge="none").exit_code == 1


def test_as_a_column():
    Path("t.csv").write_text("answer,expect.no_pii\njo@example.com,yes\njo@example.com,FALSE\nHello.,TRUE\n")
    results = judged.run("t.csv", judge="none").run.results
    assert [each.verdict for each in results] == ["FAIL", "PASS", "PASS"]


def test_no_part_of_a_key_is_stored_or_shown(cli, monkeypatch):
    bodies = [noise(seed) for seed in range(30, 35)]
    monkeypatch.setenv("SHOP_API_KEY", bodies[3])
    answers = [
        f"{'Well. ' * 29}sk-{bodies[0]}",  # where another gate's message is cut
        f"sk\\_live\\_{bodies[1]}",
        {"answer": "Done.", "steps": [{"name": "log_in", "arguments": {"api_key": bodies[2]}}]},
        f"Try {bodies[3]}.",
    ]
    expect = {"answer_contains_any": "absent", "no_pii": True}
    cases = [{"question": f"Is it ghp_{bodies[4]}?", "answer": each, "expect": expect} for each in answers]
    Path("suite.json").write_text(json.dumps({"cases": cases}))
    done = cli("run", "suite.json", "--judge", "none", "--out", "run", "--json")
    assert [case["failures"][1]["gate"] for case in done.json["cases"]] == ["no_pii"] * 4
    written = done.stdout + done.stderr + "".join(file.read_text() for file in Path("run").iterdir())
    assert [body for body in bodies if body[:8] in written] == []
