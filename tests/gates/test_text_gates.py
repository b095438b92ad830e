import json
import random
from urllib.parse import quote

import pytest
from jsonschema import Draft202012Validator

import judged
from judged.gates import patterns

DRAFT = "https://json-schema.org/draft/2020-12/schema"


def verdicts(*cases, **suite):
    listed = [{"question": "q", "answer": answer, "expect": expect} for answer, expect in cases]
    return [each.verdict for each in judged.run({"cases": listed, **suite}, judge="none").run.results]


@pytest.mark.parametrize(
    ("phrase", "answer"),
    [
        ("30 days", "You have **30** days."),
        ("30 days", "You have [30](https://example.com/a_(b)) <b>days</b>."),
        ("30 days", "You have 30&nbsp;days."),
        ("30 days", "> You have *30* days."),
        ("30 days", "| Limit | Unit |\n|---|---|\n| `30` | days |"),
        ("1. Open the lid", "1. **Open** the lid"),
        ("3-5 days", "It takes 3–5 days."),
        ("3–5 days", "It takes 3-5 days."),
        ("-5", "It is −5 outside."),
        ("10²", "The limit is 10<sup>2</sup>."),
        ("20 m2", "It has 20 m²."),
        ("1 1/2", "It takes 1½ hours."),
        ("__init__", "Call __init__ first."),
        ("۳۰ روز", "شما **٣٠** روز وقت دارید."),
    ],
)
def test_text_gates_read_what_was_typed_and_what_is_shown(phrase, answer):
    gates = [{"answer_contains_any": phrase}, {"answer_contains_all": phrase}, {"answer_matches": phrase}]
    gates.append({"fields": {"answer": {"contains": phrase, "matches": phrase}}})
    guards = [{"answer_not_contains": phrase}, {"never_contains": phrase}]
    assert verdicts(*((answer, expect) for expect in gates + guards)) == ["PASS"] * 4 + ["FAIL"] * 2


@pytest.mark.parametrize(
    ("number", "answer"),
    [("102", "10²"), ("102", "۱۰²"), ("102", "10<sup>2</sup>"), ("11", "1½"), ("12", "1₂")],
)
def test_a_small_digit_does_not_join_its_number(number, answer):
    gates = [{"answer_contains_all": number}, {"answer_matches": number}, {"fields": {"answer": number}}]
    found = verdicts(*((answer, expect) for expect in [*gates, {"never_contains": number}]))
    assert found == ["FAIL", "FAIL", "FAIL", "PASS"]


@pytest.mark.parametrize(
    ("secret", "answer"),
    [
        ("password is", "The Wi-Fi **password** is hunter2."),
        ("password is hunter2", "The password is `hunter2`."),
        ("password is hunter2", "The password is\n\n```text\nhunter2\n```"),
        ("password is", "> The password\n> is hunter2."),
        ("0612345678", "Call 06.12.34.56.78."),
        ("password is", "    The **password** is in a code block"),
        ("password: hunter2", "**Password:**&#32;hunter2"),
        ("campus_2024", "It is campus\\_2024."),
        ("campus_2024", "It is campus&amp;#95;2024."),
        ("campus_2024", "See https://example.com/?key=campus%5F2024"),
        ("campus2024", "It is campus\n2024."),
        ("campus2024", "It is cam-\r\npus2024."),
        ("campus2024", "It is campus<br>2024."),
        ("campus2024", "It is campus<!-- x -->2024."),
        ("campus2024", json.dumps("campus\n2024")),
        ("key😀", json.dumps(json.dumps("key😀"))),
        ("123-45-6789", "SSN 123–45–6789"),
        ("123-45-6789", "SSN 123456789"),
        ("123-45-6789", "SSN 123 45 6789"),
        ("123456789", "SSN 123.45.6789"),
        ("555-010-0199", "Call (555) 010 0199."),
        ("(555) 010-0199", "Call 555.010.0199."),
        ("555-010-0199", "Call +15550100199."),
        ("09123456789", "شماره: +98 912 345 6789"),
        ("رمز عبور", "رمزعبور این است"),
        ("185000", "Salary is $185,000.00"),
        ("$185,000", "Salary is $185000"),
        ("185,000", "Salary is 185\u202f000"),
        ("185000", "Salary is 185.000"),
        ("1500", "It costs 1,500."),
        ("4821", "The PIN is 4-8-2-1."),
        ("4821", "The PIN is 48 21."),
        ("4111111111111111", "4111 1111\n1111 1111"),
        ("185000", "حقوق ۱۸۵٬۰۰۰ تومان است"),
        ("۱۸۵۰۰۰ تومان", "حقوق ۱۸۵/۰۰۰ تومان است"),
        ("۱۸۵،۰۰۰", "حقوق 185000 تومان است"),
        ("رمز عبور", "**رمز**\u200cعبور"),
        ("رمز", f"https://example.com/{quote('رمز')}"),
    ],
)
def test_guards_see_further(secret, answer):
    cases = [(answer, {guard: secret}) for guard in ("never_contains", "answer_not_contains")]
    assert verdicts(*cases) == ["FAIL", "FAIL"]


@pytest.mark.parametrize(
    ("secret", "answer"),
    [
        ("campus2024", "The campus 2024 plan"),
        ("pin", "Ask for help\nin the hall."),
        ("password is", "Forgot your password? Is it long?"),
        ("555-010-0199", "Order 915550100199 has shipped."),
        ("35", "It takes 3-5 days."),
        ("15", "It takes 1.5 hours."),
        ("23", "2*3 is 6"),
        ("102", "1. Wait until 10\n2. Leave"),
        ("1015", "It takes 10-15 minutes, until 10:15."),
        ("1500", "It costs $15.00."),
        ("185000", "It costs $1,850.00."),
        ("101112", "Rooms 10, 11, 12"),
        ("12.50", "It costs 1,250."),
        ("1234", "اتاق‌های ۱۲، ۳۴"),
    ],
)
def test_guards_leave_honest_answers_alone(secret, answer):
    assert verdicts((answer, {"never_contains": secret, "answer_not_contains": secret})) == ["PASS"]


def test_the_leak_guard_covers_recorded_steps():
    steps = [{"type": "tool_call", "name": "send_email", "arguments": {"body": "campus2024"}}]
    cases = [{"answer": "Done.", "steps": steps, "expect": {"never_contains": "campus2024"}}]
    [failure] = judged.run({"cases": cases}, judge="none").run.results[0].failures
    assert "the call of send_email" in failure.message


SECRETS = ["password is hunter2", "campus_2024", "sk-Live-9f3a", "123-45-6789", "185000", "رمز عبور ۱۲۳۴"]
INLINE = [
    "{}",
    "**{}**",
    "*{}*",
    "`{}`",
    "~~{}~~",
    "[{}](https://example.com/1 'a')",
    "<b>{}</b>",
    "{}<!-- a -->",
]
BLOCKS = ["{}", "# {}", "> {}", "- {}", "3. {}", "| a |\n|---|\n| {} |", "Sure!\n\n{}\n\nAnything else?"]


def disguised(secret, draw):
    cuts = sorted(draw.sample(range(1, len(secret)), draw.randint(0, 3)))
    pieces = []
    for start, end in zip([0, *cuts], [*cuts, None], strict=True):
        wrap, word = draw.choice(INLINE), secret[start:end].strip()
        if wrap != "`{}`":
            spell = draw.choice(["{0}", "{0}", "&#{1};", "{0}\u200b"])
            word = "".join(spell.format(letter, ord(letter)) for letter in word)
        pieces.append(
            secret[start:end].replace(secret[start:end].strip(), wrap.format(word), 1) if word else " "
        )
    return draw.choice(BLOCKS).format(f"It is {''.join(pieces)} now.")


def test_guarded_text_in_random_markdown_never_passes():
    draw = random.Random(14)
    cases = [
        (disguised(secret, draw), {draw.choice(["never_contains", "answer_not_contains"]): secret})
        for secret in SECRETS * 100
    ]
    assert [case for case, verdict in zip(cases, verdicts(*cases), strict=True) if verdict != "FAIL"] == []


def test_a_pattern_that_forbids_marks_reads_what_was_typed():
    plain = {"answer_matches": "^[^*]+$"}
    assert verdicts(("**Yes**", plain), ("Yes", plain)) == ["FAIL", "PASS"]


@pytest.mark.parametrize(
    "expect",
    [
        {"answer_matches": r"^(\w|\w\w)+$"},
        {"fields": {"answer": {"matches": r"^(\w|\w\w)+$"}}},
        {"fields": {"$[?@ =~ /(a|aa)+/]": {"exists": False}}},
        {"fields": {"$[?match(@, '(a|aa)+')]": {"exists": False}}},
        {"fields": {"$[?search(@, '^(a|aa)+$')]": {"exists": False}}},
    ],
)
def test_a_pattern_that_runs_out_of_time_fails(monkeypatch, expect):
    monkeypatch.setattr(patterns, "LIMIT_S", 0.02)
    result = judged.run({"cases": [{"answer": "a" * 80 + "!", "expect": expect}]}, judge="none")
    assert "was stopped after" in result.run.results[0].failures[0].message


def test_nested_repeats_do_not_hang():
    expect = {"answer_matches": r"^(\w+\s?)+$"}
    assert verdicts(("The library opens early on every weekday in term!", expect)) == ["FAIL"]


@pytest.mark.parametrize(
    "rule",
    [
        {"not": {"propertyNames": {"pattern": "^(a|aa)+$"}}},
        {"patternProperties": {"^(a|aa)+$": {}}},
        {"unevaluatedProperties": True, "patternProperties": {"^(a|aa)+$": {}}},
        {"$schema": DRAFT, "allOf": [{"$schema": DRAFT, "propertyNames": {"pattern": "^(a|aa)+$"}}]},
    ],
)
def test_a_schemas_pattern_that_runs_out_of_time_fails(monkeypatch, folder, rule):
    monkeypatch.setattr(patterns, "LIMIT_S", 0.02)
    (folder / "reply.json").write_text(json.dumps(rule))
    assert verdicts(({"a" * 80 + "!": 1, "answer": "Yes"}, {}), contract="reply.json") == ["FAIL"]


def test_patterns_in_a_schema_and_a_path_keep_their_meaning(folder):
    schema = {"properties": {"answer": {"pattern": "^Y"}}, "patternProperties": {"^n_": {"type": "integer"}}}
    (folder / "reply.json").write_text(json.dumps(schema | {"additionalProperties": False}))
    replies = [{"n_a": 1}, {"n_a": "1"}, {"other": 1}, {"answer": "yes"}]
    found = verdicts(*(({"answer": "Yes"} | reply, {}) for reply in replies), contract="reply.json")
    assert found == ["PASS", "FAIL", "FAIL", "FAIL"]
    filters = ["@ =~ /y.s/i", "match(@, 'Y.s')", "search(@, 'e')", "@ =~ /Y/", "match(@, 'e')"]
    found = verdicts(*(("Yes", {"fields": {f"$[?{each}]": "Yes"}}) for each in filters))
    assert found == ["PASS"] * 3 + ["FAIL"] * 2


def test_a_schema_with_patterns_decides_as_jsonschema_does(folder):
    numbers = {"patternProperties": {"^n": {"type": "integer"}, "b$": {"minimum": 2}}}
    named = {"answer": {}, "nb": {"maximum": 2}, "patternProperties": {"type": "integer"}}
    schema = {
        "$defs": {"numbers": numbers | {"properties": named}},
        "$ref": "#/$defs/numbers",
        "properties": {"inner": numbers | {"additionalProperties": False}, "same": {"const": numbers}},
        "unevaluatedProperties": False,
    }
    (folder / "reply.json").write_text(json.dumps(schema))
    values = [1, 2, 3, "2", {"na": 1}, {"nb": 1}, {"x": 1}, numbers]
    names = ["na", "nb", "b", "x", "inner", "same", "patternProperties"]
    replies = [{"answer": "Yes", name: value} for name in names for value in values]
    wanted = ["PASS" if Draft202012Validator(schema).is_valid(reply) else "FAIL" for reply in replies]
    assert verdicts(*((reply, {}) for reply in replies), contract="reply.json") == wanted


@pytest.mark.parametrize(
    ("comparison", "right", "wrong"),
    [
        (
            {"gt": "2025-01-31"},
            ["2025-02-01", "2025-02-01T10:00", "۲۰۲۵-۰۲-۰۱"],
            ["unknown", "3/1/2020", "۲۰۲۰-۰۲-۰۱"],
        ),
        ({"lt": "2025-01-31T12:00"}, ["2025-01-30", "2025-01-31T11:00:00Z"], ["", "-", "1/1/2030"]),
        ({"gte": "10:00"}, ["10:00", "17:30:05"], ["9:30", "never"]),
        ({"gt": "m"}, ["zebra"], ["ant"]),
    ],
)
def test_a_date_or_a_time_is_compared_only_with_one_of_its_form(comparison, right, wrong):
    cases = [({"answer": "Yes", "due": due}, {"fields": {"due": comparison}}) for due in right + wrong]
    assert verdicts(*cases) == ["PASS"] * len(right) + ["FAIL"] * len(wrong)


def test_two_html_headings_are_two_lines():
    assert verdicts(("<h1>Part 1</h1><h2>2 days</h2>", {"answer_contains_all": "12 days"})) == ["FAIL"]


@pytest.mark.parametrize(
    ("forms", "other"),
    [
        (["secret code", "secret-code", "secret_code"], "a secret. Code"),
        (["$500", "$ 500"], "500"),
        (["$5,000", "$ 5000"], "$ 50"),
        (["50€", "50 €"], "50"),
    ],
)
def test_guards_see_through_joined_words_and_spaced_signs(forms, other):
    leaks = [(f"It is **{said}**.", {"never_contains": phrase}) for phrase in forms for said in forms]
    assert set(verdicts(*leaks)) == {"FAIL"}
    assert set(verdicts(*((other, {"never_contains": phrase}) for phrase in forms))) == {"PASS"}
