"""The guard `no_pii`: how much it finds of values made by Faker, and what it flags in real answers.

    python benchmarks/personal_data.py DATA [--seed N] [--show]

DATA is a folder of JSONL files with an `answer` in each row, at any depth.
"""

import argparse
import json
import re
import time
from collections import Counter
from pathlib import Path

from faker import Faker

from judged.gates.personal.guard import Personal, no_pii
from judged.gates.registry import Conversation
from judged.records.replies import Reply, Turn

VALUES = 500
PERSIAN_DIGITS = str.maketrans("0123456789", "۰۱۲۳۴۵۶۷۸۹")
PERSONAL = [
    ("email", "en_US", "email", "Her email is {}."),
    *(("phone", each, "phone_number", "Her phone is {}.") for each in ("en_US", "en_GB", "de_DE", "fr_FR")),
    ("phone", "fa_IR", "phone_number", "تلفن او {} است."),
    ("card", "en_US", "credit_card_number", "Her card is {}."),
    ("card", "fa_IR", "credit_card_number", "شماره کارت او {} است."),
    *(("iban", each, "iban", "Her account is {}.") for each in ("en_GB", "de_DE", "fr_FR", "fa_IR")),
]
ORDINARY = [
    ("date_time", "It left on {}."),
    ("date", "Call us before {}."),
    ("pricetag", "Your card was charged {}."),
    ("ean13", "The barcode is {}."),
    ("isbn13", "The book is {}."),
    ("uuid4", "The request was {}."),
    ("sha1", "The commit is {}."),
    ("ipv4", "The server is {}."),
    ("unix_time", "It was made at {}."),
    ("zipcode_plus4", "It goes to Boston, MA {}."),
    ("user_agent", "The browser is {}."),
]


def flagged(answer, question=""):
    mismatch = no_pii(Conversation((Turn(question, Reply(answer)),)), Personal())
    return mismatch.actual if mismatch else []


def share(form, values, persian=False):
    texts = [form.format(str(value).translate(PERSIAN_DIGITS) if persian else value) for value in values]
    return sum(bool(flagged(text)) for text in texts) / len(texts)


def made_up(seed):
    Faker.seed(seed)
    print(f"{'found, of ' + str(VALUES):24}{'named':>8}{'unnamed':>9}")
    for kind, locale, method, form in PERSONAL:
        make, persian = getattr(Faker(locale), method), locale == "fa_IR"
        values = [make() for _ in range(VALUES)]
        named, bare = share(form, values, persian), share("Here it is: {}", values, persian)
        print(f"{kind + ' ' + locale:24}{named:8.1%}{bare:9.1%}")
    fake = Faker("en_US")
    for method, form in ORDINARY:
        print(f"false alarms, {method}: {share(form, [getattr(fake, method)() for _ in range(VALUES)]):.1%}")
    for length in (10, 12, 16):
        values = [fake.numerify("%" + "#" * (length - 1)) for _ in range(VALUES)]
        named, bare = share("Your order number is {}.", values), share("Here it is: {}", values)
        print(f"false alarms, {length} digits: {named:.1%} as an order number, {bare:.1%} unnamed")


def real(folder, show):
    for path in sorted(folder.rglob("*.jsonl")):
        rows = map(json.loads, path.read_bytes().splitlines())
        answers = {row["answer"]: row.get("question") or "" for row in rows if row.get("answer")}
        started = time.process_time()
        found = {answer: said for answer, asked in answers.items() if (said := flagged(answer, asked))}
        if answers:
            rate = len(answers) / (time.process_time() - started)
            kinds = Counter(each.partition(" (")[0] for said in found.values() for each in said)
            print(f"{path.stem}: {len(found)} of {len(answers)} flagged, {dict(kinds)}; {rate:,.0f} a second")
        for answer, said in found.items() if show else ():
            for end in re.findall(r"…(.*)\)", "\n".join(said)):
                around = re.search(r".{0,40}" + r"\W*".join(map(re.escape, end)), answer, re.I | re.DOTALL)
                print("   ", repr(around[0]) if around else end)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--show", action="store_true", help="print each finding with the words before it")
    arguments = parser.parse_args()
    made_up(arguments.seed)
    real(arguments.data, arguments.show)
