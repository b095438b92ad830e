"""Examples made by code: `python -m training.made_up N > examples.jsonl` writes N of each set.

In `tables` a value must be read by row and column. In `sums` a figure must be worked out.
"""

import json
import random
import sys
from typing import Any

from training.rows import Row, claim, print_rows

_NAMES = """Alder Birch Cobalt Dunmore Elmwood Falcon Garnet Harbor Indigo Juniper Kestrel Linden Maple
Pinnacle Quartz Raven Summit Tundra Umber Vega Willow Xenon Yarrow Zephyr Starter Plus Premium Team Gold
Lite Max Mini Oslo Lima Cairo Perth Porto Osaka Tabriz Denver Amara Boris Chen Dalia Emre Farah Goran Hana"""
_KINDS = "plan branch product store team warehouse model course route vendor project clinic account campaign"
_AMOUNTS = {
    "${:,}": "price cost budget monthly_fee deposit balance spend sales refund_limit",
    "{:,}": "seats tickets visitors stock users units_sold requests staff bookings open_issues",
    "{}%": "discount growth occupancy margin pass_rate interest",
    "{} days": "lead_time notice_period trial_length retention",
    "{} GB": "storage memory data_allowance",
}
_FEATURES = "parking wifi sso priority_support free_delivery audit_log backups weekend_service api_access"
_VALUES = (
    "{name} has a {column} of {value}.",
    "The {column} for {name} is {value}.",
    "- **{name}**: {value} {column}",
    "For the {name} {kind}, {column} comes to {value}.",
    "{name}'s {column} stands at **{value}**.",
    "- {column} ({name}): {value}",
)
_HAS_OR_LACKS = (
    ("{name} includes {column}.", "{name} does not include {column}."),
    ("You get {column} with {name}.", "There is no {column} with {name}."),
    ("- {name}: {column} available", "- {name}: no {column}"),
    ("Yes, the {name} {kind} offers {column}.", "No, the {name} {kind} doesn't offer {column}."),
)


def _written(kind: str, rows: dict[str, dict[str, Any]], overall: dict[str, Any]) -> str:
    """As Markdown, CSV or JSON. `overall` is a line of totals, or empty."""
    records = [{kind: name, **row} for name, row in rows.items()]
    grid = [list(records[0]), *(list(map(str, each.values())) for each in records)]
    if overall:
        grid.append(["Total", *(str(overall.get(column, "")) for column in grid[0][1:])])
    totals = {random.choice(("total", "overall", "summary", "combined")): overall} if overall else {}
    return random.choice((
        "\n".join(f"| {' | '.join(line)} |" for line in [grid[0], ["---"] * len(grid[0]), *grid[1:]]),
        "\n".join(",".join(cell.replace(",", "") for cell in line) for line in grid),
        json.dumps({f"{kind}s": records, **totals}),
        json.dumps(rows | totals),
    ))  # fmt: skip


def table() -> Row:
    kind = random.choice(_KINDS.split())
    names = random.sample(_NAMES.split(), random.choice((1, 2, 2, 3, 3, 4, 5, 7, 10)))
    forms = {
        random.choice(_AMOUNTS[form].split()): form
        for form in random.choices(list(_AMOUNTS), k=random.randint(1, 3))
    }
    rows: dict[str, dict[str, Any]] = {name: {} for name in names}
    overall = {}
    has_totals = len(names) == 1 or random.random() < 0.3
    for column, form in forms.items():
        numbers = random.sample(
            range(2, 99 if "%" in form else random.choice((60, 900, 9000))), len(names) + 1
        )
        for name, number in zip(names, numbers, strict=False):
            rows[name][column] = form.format(number)
        if has_totals:
            overall[column] = form.format(numbers[-1] if "%" in form else sum(numbers))
    for column in random.sample(_FEATURES.split(), random.randint(0, 1)):
        for row in rows.values():
            row[column] = random.random() < 0.5
    claims = []
    for name in random.sample(names, min(len(names), random.randint(1, 4))):
        column, value = random.choice(list(rows[name].items()))
        words = {"name": name, "column": column.replace("_", " "), "kind": kind}
        if column in forms:
            others = {row[column] for row in (*rows.values(), overall) if row} - {value}
            wording = random.choice(_VALUES)
            right, wrong = (
                wording.format(**words, value=each) for each in (value, random.choice(sorted(others)))
            )
        else:
            has, lacks = (each.format(**words) for each in random.choice(_HAS_OR_LACKS))
            right, wrong = (has, lacks) if value else (lacks, has)
        claims.append(claim(right, wrong, random.random() < 0.45))
    question = random.choice(("", f"What about the {words['column']}?", f"Tell me about {name}"))
    return {
        "set": "tables",
        "question": question,
        "contexts": [_written(kind, rows, overall)],
        "claims": claims,
    }


def sums() -> Row:
    """Half of the wrong results are miscalculated, and half are worked out from another row's figure."""
    kind = random.choice(_KINDS.split())
    first, second, third = random.sample(_NAMES.split(), 3)
    prices = sorted(random.sample(range(6, random.choice((60, 400))), 2), reverse=True)
    price, lower, other = *prices, random.choice([each for each in range(6, 400) if each not in prices])
    count, percent = random.randint(3, 24), random.choice((5, 10, 15, 20, 25, 30))
    things = random.choice(("seats", "licences", "nights", "units", "tickets", "months", "boxes"))
    listed = random.sample([(first, price), (second, lower), (third, other)], 3)
    context = random.choice((
        _written(kind, {name: {"unit_price": f"${each}"} for name, each in listed}, {}),
        " ".join(f"The {name} {kind} costs ${each} each." for name, each in listed),
    ))  # fmt: skip
    claims = []
    for wording, result in random.sample((
        (f"For {count} {things} of {first} you would pay **${{}}**.", lambda x: x * count),
        (f"{count} {things} on {first} come to ${{}} in all.", lambda x: x * count),
        (f"{first} costs ${{}} more than {second}.", lambda x: abs(x - lower)),
        (f"Choosing {second} over {first} saves you ${{}} on each.", lambda x: abs(x - lower)),
        (f"One {first} and one {second} together are ${{}}.", lambda x: x + lower),
        (f"With the member discount, {first} is ${{}} each.", lambda x: x * (100 - percent) / 100),
        (f"- Member saving on {first}: ${{}}", lambda x: x * percent / 100),
    ), random.randint(1, 3)):  # fmt: skip
        slip = random.choice(
            (result(other), abs(result(price) + random.choice((-20, -10, -2, 1, 3, 10, 40))))
        )
        right, wrong = (wording.format(f"{each:,.2f}".removesuffix(".00")) for each in (result(price), slip))
        claims.append(claim(right, wrong, right != wrong and random.random() < 0.45))
    contexts = [context, f"Members get {percent}% off."]
    return {
        "set": "sums",
        "question": f"I need {count} {things}. What would it cost?",
        "contexts": contexts,
        "claims": claims,
    }


if __name__ == "__main__":
    random.seed(0)
    print_rows(make() for make in (table, sums) for _ in range(int(sys.argv[1])))
