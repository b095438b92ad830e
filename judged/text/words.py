"""The words of a text, and the stems of those that carry its meaning."""

import re
import threading
import unicodedata
from functools import lru_cache
from itertools import chain

from Stemmer import Stemmer

from judged.text.normalise import normalise

HALF_SPACE = "\u200c"

_ENGLISH_STOP_WORDS = """
    a about above after again all also am an and another any anyone anything are as at be because been before
    being between both but by can cannot could did do does doing done during each either else for from had has
    have having he her here hers herself him himself his how i if in into is it its itself just many may me
    might more most much must my myself no nor not of off on once one only onto or other our ours out over own
    please same shall she should so some someone something such tell than that the their theirs them
    themselves then there these they this those through to too under until up upon us very was we were what
    when where whether which while who whom whose why will with within would you your yours s t d ll m re ve
    don doesn didn isn aren wasn weren
"""
_PERSIAN_STOP_WORDS = """
    و در به از که را با بر برای تا یا اما ولی اگر هم نیز این آن اینها آنها آنان ایشان همین همان هر همه یک یکی
    من تو او وی ما شما خود خودش خودم مرا دیگر چون زیرا پس سپس نه بی بدون روی توسط طی درباره مورد بین میان چه
    چی چیست کیست کی کجا کجاست کدام کدامند کدامیک چرا چگونه چطور چطوری چطوره چقدر چقدره چند چندم چندمین چیه آیا
    چیز چیزی چیزهایی کس کسی کسانی لطفا رو ها های هایی می نمی ی ای ام ات اش ایم اید اند تر ترین مان تان شان است
    هست هستم هستید هستند نیست بود بوده بودند باشد باشند باشم باشید باید شد شده شدن شدند شود شوند شوم شوید شه
    گردید گردد گشت کرد کرده کردن کردند کند کنند کنم کنیم کنید کنه دارد دارند دارم داریم دارید داره داشت داشته
    داشتند دارای داد داده دادن دادند دهد دهند دهم دهیم دهید توان تواند توانند توانم توانیم توانید تونم خواهد
    خواهند خواهم
"""
STOP_WORDS = frozenset(normalise(_ENGLISH_STOP_WORDS + _PERSIAN_STOP_WORDS).split())

_IRREGULAR_FORMS = """
    became:become began:begin begun:begin bought:buy broke:break broken:break brought:bring built:build
    came:come caught:catch children:child chose:choose chosen:choose dealt:deal drawn:draw drew:draw
    driven:drive drove:drive fallen:fall feet:foot fell:fall felt:feel fled:flee flew:fly fought:fight
    gave:give given:give gone:go got:get grew:grow grown:grow held:hold kept:keep knew:know known:know
    laid:lay led:lead lost:lose made:make meant:mean men:man met:meet paid:pay ran:run risen:rise said:say
    saw:see seen:see sent:send shown:show sold:sell sought:seek spent:spend spoke:speak spoken:speak
    stolen:steal stood:stand struck:strike taken:take taught:teach thought:think took:take went:go
    women:woman won:win written:write wrote:write
"""
_IRREGULAR = dict(pair.split(":") for pair in _IRREGULAR_FORMS.split())

_CHINESE_AND_KANA = "\u3040-\u30ff\u3400-\u9fff"
_INDIC_SIGNS = "\u0900-\u0963\u0966-\u0dff"
_WORD = re.compile(rf"\d+(?:\.\d+)+|[{_CHINESE_AND_KANA}]|(?:[^\W_{_CHINESE_AND_KANA}]|[{_INDIC_SIGNS}])+")
_ACCENTS = re.compile("[\u0300-\u036f\u0653]")
_THOUSANDS = re.compile(r"(?<=\d)[,،](?=\d{3}\b)")
_PERSIAN_VERB = re.compile(r"ن?می(\w+)")
_PERSIAN_PLURAL = re.compile(r"(?<=\w\w)ها(?:ی|یی|یم|یت|یش|یمان|یتان|یشان)?$")

_english, _persian = Stemmer("english", 0), Stemmer("persian", 0)
_stemming = threading.Lock()


def words(text: str) -> list[str]:
    """Normalised words and numbers. A half-space parts words as a space does."""
    return _WORD.findall(_THOUSANDS.sub("", normalise(text.replace(HALF_SPACE, " "))))


def key_words(text: str) -> list[str]:
    """The stems of the words that are not stop words, in order and with repeats."""
    return list(chain.from_iterable(map(_stems, text.split())))


def index_words(text: str) -> list[str]:
    """The key words, and each compound also as one word, so that "wifi" finds "Wi-Fi"."""
    return list(chain.from_iterable(map(_stems_and_compound, text.split())))


@lru_cache(maxsize=1 << 18)
def _stems_and_compound(token: str) -> tuple[str, ...]:
    stems = _stems(token)
    if "-" not in token and HALF_SPACE not in token:
        return stems
    joined = _stems(token.replace("-", "").replace(HALF_SPACE, ""))
    return stems + tuple(stem for stem in joined if stems and stem not in stems and not stem.isdigit())


@lru_cache(maxsize=1 << 18)
def _stems(token: str) -> tuple[str, ...]:
    return tuple(_stem(word) for word in words(token) if not _is_stop_word(word))


def _is_stop_word(word: str) -> bool:
    verb = _PERSIAN_VERB.fullmatch(word)
    return word in STOP_WORDS or bool(verb and verb[1] in STOP_WORDS)


def _stem(word: str) -> str:
    if not word.isascii():
        word = _ACCENTS.sub("", unicodedata.normalize("NFD", word))
    with _stemming:
        if word.isascii():
            return str(_english.stemWord(_IRREGULAR.get(word, word)))
        # Snowball gives کالا, کالای and کالاها two stems unless these endings go first.
        word = _PERSIAN_PLURAL.sub("", word)
        return str(_persian.stemWord(word.rstrip("ی") if len(word) > 3 else word))
