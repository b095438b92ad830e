"""Whether a figure follows from other figures: a sum, a product, a percentage, a unit or days between dates.

Enough figures and operations reach any number. So a result counts only when few of the numbers around it
could have been reached as well.
"""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, product

from judged.text.figures import Figure, Kind
from judged.text.words import key_words

Result = tuple[Kind, float, str, tuple[Figure, ...]]
"""Its kind and value, and the working as a format with its operands."""

_OPERANDS = 14
_AROUND = 10
_MOST_REACHED = 2
"""Of the `_AROUND` numbers on each side of a figure."""
_UNITS = {
    stem: (measure, float(size))
    for measure, units in {
        "time": "1 second ثانیه; 60 minute min دقیقه; 3600 hour ساعت; 86400 day روز; 604800 week هفته",
        "calendar": "1 month ماه; 3 quarter; 12 year سال; 120 decade دهه",
        "length": "1 mm; 10 cm; 1e3 m metre meter متر; 1e6 km kilometre kilometer کیلومتر; 25.4 inch; "
        "304.8 ft foot; 1609344 mile",
        "mass": "1 mg; 1e3 g gram گرم; 1e6 kg kilogram کیلوگرم کیلو; 28349.5 oz ounce; 453592 lb pound",
        "volume": "1 ml; 1e3 l litre liter لیتر",
        "data": "1 kb; 1e3 mb مگابایت; 1e6 gb گیگابایت; 1e9 tb",
        "money": "1 rial ریال; 10 toman تومان",
    }.items()
    for size, *names in map(str.split, units.split(";"))
    for stem in key_words(" ".join(names))
}


def working(figure: Figure, close: Sequence[Figure], near: Sequence[Figure]) -> str | None:
    """How the figure follows, such as "10 × 29 = 290". `close` figures are tried before `near` ones."""
    step = _step(figure)
    reached: set[int] = set()
    for results in _attempts(figure, close, near):
        found = None
        for kind, value, form, operands in results:
            if kind == figure.kind and abs(distance := (value - figure.value) / step) < _AROUND + 0.5:
                # Only a quotient or a conversion is taken as rounded, and not to tens or hundreds.
                is_rounded = step <= 1 and ("÷" in form or form == "{}") and figure.value >= 10 * step
                if is_rounded or abs(distance - round(distance)) * step < 0.006:
                    reached.add(round(distance))
                    if not found and not round(distance):
                        found = f"{form.format(*(each.text for each in operands))} = {figure.text}"
        if len(reached - {0}) > _MOST_REACHED:
            break
        if found:
            return found
    return None


def _attempts(figure: Figure, close: Sequence[Figure], near: Sequence[Figure]) -> Iterator[Iterator[Result]]:
    """From the simplest workings to the most far-fetched."""
    operands = _distinct([*close, *near])[:_OPERANDS]
    sizes = range(len(_distinct(close)), len(operands) + 2, 2)
    yield _of_one(figure, operands)
    yield from (_of_two(operands[:size]) for size in sizes)
    yield from (_of_more(operands[:size]) for size in sizes)


def _step(figure: Figure) -> float:
    """The size of its last digit that is not 0. Who makes up 250 could have said 240, but hardly 251."""
    if figure.kind in ("date", "time"):
        return 1 if figure.kind == "date" else 0.25
    whole, _, fraction = f"{figure.value:.4f}".rstrip("0").partition(".")
    zeros = min(len(whole) - len(whole.rstrip("0")), max(len(whole) - 2, 0))
    return 10.0 ** (-len(fraction) or zeros)


def _distinct(figures: Sequence[Figure]) -> list[Figure]:
    return list({(each.value, each.kind): each for each in figures if each.value}.values())


def _of_one(figure: Figure, operands: Sequence[Figure]) -> Iterator[Result]:
    measure, size = _unit(figure)
    for each in operands:
        own_measure, own_size = _unit(each)
        if measure and own_measure == measure and own_size != size:
            yield (
                "number",
                each.value * own_size / size,
                "{}",
                (each._replace(text=f"{each.text} {each.unit}"),),
            )
        if each.kind == "number" and measure == "time" and not own_measure and each.value > size > 1:
            yield "number", each.value / size, f"{{}} ÷ {size:g}", (each,)  # JSON gives times in seconds.
        if each.kind == "number" and each.value < 1:
            yield "percent", each.value * 100, "{} × 100", (each,)


def _unit(figure: Figure) -> tuple[str, float]:
    return _UNITS.get("".join(key_words(figure.unit)), ("", 0))


def _of_two(operands: Sequence[Figure]) -> Iterator[Result]:
    for pair in permutations(operands, 2):
        a, b = (each.value for each in pair)
        match pair[0].kind, pair[1].kind:
            case "number", "number":
                yield "number", a + b, "{} + {}", pair
                yield "number", a - b, "{} - {}", pair
                yield "number", a * b, "{} × {}", pair
                if a > b:
                    yield "number", a / b, "{} ÷ {}", pair
                yield "percent", 100 * a / b, "{} ÷ {}", pair
                yield "percent", 100 * abs(a - b) / b, "({0} - {1}) ÷ {1}", pair
            case "number", "percent":
                yield "number", a * b / 100, "{} × {}", pair
                yield "number", a + a * b / 100, "{} + {}", pair
                yield "number", a - a * b / 100, "{} - {}", pair
            case "percent", "percent":
                yield "percent", a + b, "{} + {}", pair
                yield "percent", a - b, "{} - {}", pair
                yield "number", a - b, "{} - {}", pair
            case "date", "date":
                yield "number", (a - b) % 365, "{} - {}", pair
            case "time", "time":
                yield "number", a - b, "{} - {}", pair
                yield "number", 60 * (a - b), "{} - {}", pair
            case (("date" | "time") as kind, "number") if _unit(pair[1])[0] == "time":
                span = b * _unit(pair[1])[1] / (86400 if kind == "date" else 3600)
                yield kind, a + span, "{} + {}", pair
                yield kind, a - span, "{} - {}", pair
    for each in operands:
        if each.kind == "number" and not _unit(each)[0]:
            for times in (2, 12):  # half and double; by the month and by the year
                yield "number", each.value * times, f"{{}} × {times}", (each,)
                yield "number", each.value / times, f"{{}} / {times}", (each,)


def _of_more(operands: Sequence[Figure]) -> Iterator[Result]:
    numbers = [each for each in operands if each.kind == "number"]
    for size in range(3, 6):
        for several in combinations(numbers, size):
            yield "number", sum(each.value for each in several), " + ".join(["{}"] * size), several
    for (a, b), c in product(combinations(numbers, 2), numbers):
        yield "number", a.value * b.value + c.value, "{} × {} + {}", (a, b, c)
        yield (
            "number",
            abs(a.value - b.value) * c.value,
            "({} - {}) × {}",
            (*sorted((a, b), key=lambda each: -each.value), c),
        )
