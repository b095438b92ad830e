"""What the words around a number say that it is."""

import re

_OTHER = (
    r"\b(?:order|tracking|track|shipment|parcel|invoice|receipt|ref|reference|confirmation|booking|ticket|rma"
    r"|transaction|serial|sku|part|model|item|isbn|imei|version|build|سفارش|پیگیری|رهگیری|مرسوله|فاکتور"
    r"|تراکنش|سریال|مرجع|پستی)(?:s|های?)?"
)
_NAMES_OTHER = re.compile(
    rf"{_OTHER}(?:[\W_]*+(?:(?:number|no|id|code)s?|is|was|are|(?:with|for|from) \w+ is"
    r"|شما(?:ره)?|کد|با|به|ی))*+"
    r"(?:[^\w.,]|_|(?<=no)\.)*+\Z"
)
_LABELS = re.compile(
    r"(?P<phone>\b(?:tele|cell)?phone|\b(?:tel|cell|fax)\b|mobile|whatsapp|hotline|تلفن|تماس|موبایل|همراه|واتس)"
    r"|(?P<call>\b(?:call|dial|contact|reach|text (?:me|us|him|her|them)|ring"
    r"|(?:his|her|their|'s) number)(?:ed|ing)?\b|زنگ|شماره (?:او|وی|ایشان)\b)"
    r"|(?P<card>\bcard|\bvisa\b|mastercard|\bamex\b|کارت(?! ?ملی))"
    rf"|(?P<other>{_OTHER}\b)"
)
_SENTENCE_END = re.compile(r"[.!?]\s(?<!tel\. )(?<!no\. )|\n\n")
_LEADS_UP = re.compile(
    r"\A[\W\d]*\Z|(?:[:|]|\b(?:at|on|is|or|numbers?|no|me|us|him|her|them|شماره|او|وی|ایشان|شما|مشتری|ما))\W*\Z"
)
"""The words between a label and its number, when that number is the one to call."""
_CALL_AFTER = re.compile(r"\W*(?:تماس|زنگ)")


def label_of(before: str, after: str) -> str | None:
    """`phone`, `call`, `card` or `other`, by the nearest word in its sentence that says so."""
    if _CALL_AFTER.match(after):
        return "phone"
    sentence = _SENTENCE_END.split(before)[-1].replace("_", " ")
    *_, nearest = None, *_LABELS.finditer(sentence)
    if not nearest:
        return None
    if nearest.lastgroup in ("phone", "call") and not _LEADS_UP.search(sentence[nearest.end() :]):
        return None
    return nearest.lastgroup


def names_other(before: str, written: str) -> bool:
    """Whether it is called an order number or the like, alone or in a list of numbers of its form."""
    form = re.sub(r"\d", "0", written)
    while (item := re.search(r"(\d[-\d]*)(?:[\s,،#*`]|and|or|و)+\Z", before)) and (
        re.sub(r"\d", "0", item[1]) == form
    ):
        before = before[: item.start()]
    return bool(_NAMES_OTHER.search(before))
