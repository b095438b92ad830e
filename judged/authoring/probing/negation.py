"""A statement turned into its opposite, at the verb of its main clause."""

import re
from collections.abc import Iterator

from judged.authoring.probing.answer import LETTER, Answer, Fault
from judged.text.words import STOP_WORDS

Edit = tuple[int, int, str]
"""A start and an end in the statement, and what takes that place."""


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_YES_OR_NO = re.compile(r"[\W_]*(Yes|No|بله|آره|خیر|نه)(?=\**(?:[,،.!;:]| [—–-]|—|$))")
_OPPOSITES = {"Yes": "No", "No": "Yes", "بله": "خیر", "آره": "نه", "خیر": "بله", "نه": "بله"}
_OPPOSITES |= {"true": "false", "false": "true"}
_FLAG = re.compile(r"(?<![\w\"] )\b(?:true|false)\b(?=\s*[,}\]])")
_LEADING_CLAUSE = re.compile(
    r"[\W_]*(?:(?:If|When|Once|Since|Because|As|While|Although|Though|Unless|After|Before|To|Based|According"
    r"|Assuming|Given)\b"
    r"|اگر|چون|وقتی|چنانچه|در صورت|از آنجا)(?:[^,،]|,\d)*(?:[,،] |$)"
)
_FRAME = re.compile(r"[\W_]*[Ii]t(?: is|['’]s) (?:\w+ ){1,2}(?:to \w+(?: in mind)?|\w+ing) that ")
"""As in "It is important to note that", whose denial leaves the fact standing."""
_REASON = re.compile(r", (?:as|because|since) ")
"""It would argue against the denial."""

_TOKEN = re.compile(r"[$€£]?[^\W_]+(?:['’.,-][^\W_]+)*")
_AUXILIARIES = _set("""is are was were can will must should does do did has have had""")
_UNSURE = _set(
    """that which whichever who whose if when where because since unless whether what how why may might
    could would nothing none neither nor nobody please"""
)
"""After one of these a denial would not plainly contradict, or the verb is another clause's."""
_QUALIFIERS = _set("only also still just already nothing none i")
"""A denial reads badly beside one of these."""
_SHORTENED = {"can't": "can", "cannot": "can", "won't": "will"}
_SUBJECTS = _set("""you we they""")
_OBJECTS = _set("""the a an your our its their his her every each all you""")
_BEFORE_NO_VERB = STOP_WORDS - {"it", "he", "she", "this", "also", *_SUBJECTS} | {"every", "per"}
_VERBS = _set(
    """accept allow apply arrive begin belong charge close come contain cost cover depend end expire get go
    happen hold include last lead leave live meet need offer open operate pay provide receive refer
    require run serve ship start stay support take use work"""
)
"""Common ones. Any other is known by the object that follows it."""
_NEEDS_A_DENIAL = re.compile(r"\b(?:any\w*|yet|either|at all|until|unless|only|but)\b")

_PERSIAN_VERB = re.compile(
    rf"(?<!{LETTER})(?:(?P<perfect>(?:شده|کرده|داده|بوده|رسیده|گرفته|داشته) است"
    r"|ن(?:شده|کرده|داده|بوده|رسیده) است)"
    r"|(?P<is>است|هست(?:ند|ید|یم)?)|(?P<is_not>نیست(?:ند|ید|یم)?)"
    r"|ن?(?:می[\u200c ]\w+|می(?:شو|کن|توان|باش|ده|رس|گیر)ن?ی?د|باید|خواه(?:د|ند|ید)"
    r"|دار(?:د|ند|ید|یم)|(?:شد|کرد|بود|داشت|داد|رسید|گرفت)(?:ند)?(?=[.،؛!]|$)|شده\u200cاند))"
    rf"(?!{LETTER})"
)
_OTHER_DENIAL = re.compile(r"\b(?:هیچ|هرگز|هنوز|اصلا|مگر|جز)\b|ممکن است|شاید|فقط|تنها")


def negations(answer: Answer) -> Iterator[Fault]:
    for span in answer.statements[:3]:
        said = answer.bare[slice(*span)]
        if edits := _in_data(said) if answer.is_data else _in_prose(said, answer.persian):
            text = answer.text
            for start, end, words in reversed(edits):
                text = text[: span[0] + start] + words + text[span[0] + end :]
            start, end, words = edits[-1]
            before = "".join(re.findall(rf"{LETTER}+ $", said[max(start - 30, 0) : start]))
            after = "".join(re.findall(rf"^ ?{LETTER}+", said[end:]))
            yield Fault(text, before + said[start:end] + after, before + words + after, span)
            return


def _in_data(text: str) -> list[Edit]:
    return [(*flag.span(), _OPPOSITES[flag[0]]) for flag in _FLAG.finditer(text)][:1]


def _in_prose(said: str, persian: bool) -> list[Edit]:
    reply = _YES_OR_NO.match(said)
    turned = [(*reply.span(1), _OPPOSITES[reply[1]])] if reply else []
    start = reply.end() if reply else 0
    if leading := _LEADING_CLAUSE.match(said, start):
        start = leading.end()
    if frame := _FRAME.match(said, start):
        start = frame.end()
    if not reply and _REASON.search(said, start):
        return []
    edit = (_in_persian if persian else _in_english)(said, start)
    return [*turned, edit] if edit else turned


def _in_english(said: str, start: int) -> Edit | None:
    tokens = list(_TOKEN.finditer(said, start))
    words = [token[0].lower().replace("’", "'") for token in tokens]
    for at, token in enumerate(tokens):
        word, before, after = words[at], words[at - 1] if at else "", "".join(words[at + 1 : at + 2])
        if word in _UNSURE and (at or word != "that"):
            return None
        verb = word in _AUXILIARIES or re.fullmatch(r"\w+'(?:re|ll|ve)|(?:it|that|there|he|she)'s", word)
        if (
            word in ("no", "never", "cannot")
            or word.endswith("n't")
            or (verb and after in ("not", "no", "never"))
        ):
            denial = tokens[at + 1] if verb else token
            unfit = before == "i" or _NEEDS_A_DENIAL.search(said, denial.end())
            return None if unfit else _affirmed(denial, said)
        if not after or after in _QUALIFIERS or not _QUALIFIERS.isdisjoint(words[max(at - 3, 0) : at]):
            continue
        if word in ("has", "have", "had") and not re.fullmatch(r"been|got|already|\w+e[dn]", after):
            if before not in _BEFORE_NO_VERB:
                does = {"has": "does", "have": "do", "had": "did"}[word]
                return *token.span(), f"{does} not have"
        elif verb and (at or "'" in word):
            said_in_full = token[0][:-3] + " will" if word.endswith("'ll") else token[0]
            return *token.span(), "cannot" if word == "can" else f"{said_in_full} not"
        elif at and token[0].islower() and said[token.start() - 1] == " " and said[token.end()] == " ":
            later_verb = not _AUXILIARIES.isdisjoint(words[at + 1 : at + 5])
            is_order = words[1] in _OBJECTS and words[0] not in STOP_WORDS  # as in "Plant the tubers"
            if not (later_verb or is_order) and (denied := _denied(word, before, after)):
                return *token.span(), denied
    return None


def _affirmed(denial: re.Match[str], said: str) -> Edit | None:
    word = denial[0].lower().replace("’", "'")
    if word in ("not", "never"):
        return denial.start(), denial.end() + 1, ""
    if word == "no":
        rest = re.match(r" ([a-z]+)(?: ([a-z]+))?", said[denial.end() :])
        if not rest or rest[1] in ("longer", "more", "later", "less", "one", "matter"):
            return None
        plural = any(each and each not in STOP_WORDS and each.endswith("s") for each in rest.groups())
        words = "some" if plural else "an" if rest[1][0] in "aeio" else "a"
    elif denial[0][0].isupper():  # an order, such as "Don't wait"
        return None
    else:
        words = _SHORTENED.get(word, word.removesuffix("n't"))
    return *denial.span(), words.capitalize() if denial[0][0].isupper() else words


def _denied(word: str, before: str, after: str) -> str | None:
    """A verb without an auxiliary, if the words on both sides show that it is one."""
    if before in _BEFORE_NO_VERB or before[0].isdecimal() or word in STOP_WORDS or after == "of":
        return None
    has_object = after in _OBJECTS or after[0] in "$€£" or after[0].isdecimal()
    base = re.sub(r"(?<=ss|sh|ch)es$|(?<=[xo])es$|s$", "", re.sub("(?<=..)ies$", "y", word))
    if before in _SUBJECTS:
        return f"do not {word}" if word in _VERBS else f"never {word}" if has_object else None
    if base != word and not word.endswith(("ss", "us", "is")):
        return f"does not {base}" if base in _VERBS or after in _OBJECTS else None
    if _is_past(word):
        return f"never {word}" if has_object else None
    return f"do not {word}" if word in _VERBS and before.endswith("s") and "'" not in before else None


def _is_past(word: str) -> bool:
    return word.endswith("ed") and not word.endswith("eed")


def _in_persian(said: str, start: int) -> Edit | None:
    verbs = list(_PERSIAN_VERB.finditer(said, start))
    if not verbs:
        return None
    # A verb after که is that of a clause within the sentence, whose own verb comes last.
    verb = verbs[-1] if " که " in said[start : verbs[0].start()] else verbs[0]
    word = verb[0]
    if _OTHER_DENIAL.search(said, start, verb.end()):
        return None
    if verb["is"]:
        return *verb.span(), "نیست" + word[3:]
    if verb["is_not"]:
        return *verb.span(), "است" if word == "نیست" else "هست" + word[4:]
    return *verb.span(), word[1:] if word[0] == "ن" else "ن" + word
