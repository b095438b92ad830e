"""A wrong name: another day, month or city for one of those, and otherwise one that is made up."""

import re
from collections.abc import Iterator, Sequence

from judged.authoring.probing.answer import LETTER, MOST_PLACES, Answer, Fault, holds
from judged.text.figures import GREGORIAN_MONTHS, SOLAR_MONTHS
from judged.text.words import STOP_WORDS

_DAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday"
_PERSIAN_DAYS = "شنبه یکشنبه دوشنبه سه‌شنبه چهارشنبه پنجشنبه جمعه"
_CITIES = "تهران مشهد اصفهان شیراز تبریز کرج اهواز قم کرمانشاه ارومیه رشت زاهدان همدان کرمان یزد اردبیل قزوین"
_SETS = [each.split() for each in (_DAYS, _DAYS.replace("day", "days"), GREGORIAN_MONTHS.title(), _CITIES)]
_SETS += [_PERSIAN_DAYS.split(), SOLAR_MONTHS.split()]
_PEERS = {name.replace("\u200c", ""): names for names in _SETS for name in names}
_MADE_UP = ("Harlow", "Dalton", "Merritt", "Calder", "Whitby", "Lennox", "Prescott", "Marlowe")
_MADE_UP_IN_PERSIAN = ("فرهمند", "نیکنام", "سپهری", "کامرانی", "بهاران", "مهرگان")
_SORTS = """Club Hall Building Street Road Avenue Square Park Lab Library Centre Center Room University
    College School Hospital Clinic Bank Hotel Airport Station Museum River Lake Island Act Plan Company
    Dr Mr Mrs Ms"""
_SORT = frozenset(_SORTS.split())
"""These say what sort of thing is named, and stay."""

_CAPITALISED = r"[A-ZÀ-ÖØ-Þ][^\W\d_]+(?:-[^\W\d_]+)*"
_LATIN = re.compile(rf"(?<![\w@./-]){_CAPITALISED}(?: {_CAPITALISED})*(?![\w@]|-\w|\.\w)")
_LEADING = re.compile(r"(?:(?:The|This|That|Your|Our|An?|In|On|At|For|Every|Each|Both|If|From|By|Yes|No) )+")
_OPENS = re.compile(r"(?:^|[.!?:|\n—–])[\W\d_]*$")
_BY_OR_AT = re.compile(r"\b(?:with|by|via|at|from|is) \**$")
_AFTER_A_TITLE = re.compile(r"\b(?:Dr|Mr|Mrs|Ms|Prof|St)\. $")
PERSIAN_NAME = re.compile(
    rf"(?<!{LETTER})(?:(?:(?:یک|دو|سه|چهار|پنج)[ \u200c]?)?شنبه|جمعه|{'|'.join(_CITIES.split())}"
    rf"|(?:(?<=\d )|(?<=ماه )|(?=\w+[ \u200c](?:ماه|\d)))(?:{'|'.join(SOLAR_MONTHS.split())})"
    r"|(?:(?<=آقای )|(?<=خانم )|(?<=دکتر )|(?<=مهندس )|(?<=خیابان )|(?<=بلوار )|(?<=کوچهٔ ))"
    r"[آ-ی]{3,}+(?!\u200c)"
    rf"|(?<=«){LETTER}{{3,}}(?=»))(?!\w)"
)
"""Persian has no capitals, so a name is known by its set or by what stands beside it."""


def wrong_names(answer: Answer) -> Iterator[Fault]:
    for places in answer.places(names_in(answer)):
        if places:
            for was, span in {match[0]: span for match, span in places[:MOST_PLACES]}.items():
                yield answer.swapped(was, _another(was, answer), span)
            return


def names_in(answer: Answer) -> Iterator[re.Match[str]]:
    text = answer.bare
    for run in _LATIN.finditer(text):
        leading = _LEADING.match(text, run.start(), run.end())
        name = _LATIN.match(text, leading.end()) if leading else run
        if name and _is_name(name, answer):
            yield name
    if answer.persian:
        yield from (each for each in PERSIAN_NAME.finditer(text) if each[0] not in STOP_WORDS)


def _is_name(found: re.Match[str], answer: Answer) -> bool:
    name, before = found[0], found.string[max(found.start() - 12, 0) : found.start()]
    opens = _OPENS.search(before) and not (_AFTER_A_TITLE.search(before) or answer.is_data or answer.persian)
    if name in _PEERS:
        return not (opens and name == "May")
    if name.lower() in STOP_WORDS or _SORT.issuperset(name.split()) or name in ("OK", "Yes", "Prof", "St"):
        return False
    # Most abbreviations are common nouns, such as PDF. One that something is done by or at is a name.
    if name.isupper() and not (_BY_OR_AT.search(before) or not before.strip(" *") or answer.is_data):
        return False
    if answer.evidence and name not in answer.evidence and name not in answer.reference:
        return False
    if " " not in name and holds(answer.text, name.lower()):  # a common word, such as a button's
        return False
    if not opens or name.isupper():
        return True
    # Any word may have a capital at the start of a sentence, and a label has one on every word.
    if found.string[found.end() : found.end() + 3].lstrip("*").startswith(":"):
        return False
    if holds(answer.evidence, name.lower()):
        return False
    alone = name == found.string.strip(" .*!")
    return " " in name or alone or _is_within_a_sentence(name, f"{answer.evidence}\n{answer.text}")


def _is_within_a_sentence(name: str, text: str) -> bool:
    return any(before[-1:].islower() for before in text.split(f" {name}")[:-1])


def _another(name: str, answer: Answer) -> str:
    said = f"{answer.text} {answer.reference} {answer.asked}"

    def unused(names: Sequence[str], skip: int = 0) -> str:
        free = [each for each in names if name not in each and not holds(said, each) and each != "شنبه"]
        free = free or [each for each in names if each != name]
        return free[(answer.draw + skip) % len(free)]

    if peers := _PEERS.get(_joined(name)):
        return unused([each for each in peers if _joined(each) != _joined(name)])
    if not name[0].isupper():
        return unused(_MADE_UP_IN_PERSIAN)
    if name.isupper() and " " not in name:
        return unused(("KTN", "RVL", "DMC", "TLB"))
    words = name.split()
    own = [at for at, word in enumerate(words) if word not in _SORT][:2]
    return " ".join(
        unused(_MADE_UP, at) if at in own else word
        for at, word in enumerate(words)
        if at in own or word in _SORT
    )


def _joined(name: str) -> str:
    return name.replace("\u200c", "").replace(" ", "")
