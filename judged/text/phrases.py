"""The grammar of declining. Each pattern reads one normalised clause, with its contractions written out."""

import re


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)")


_GAP = r"(?:\S+ ){0,4}?"
_FAR = r"(?:\S+ ){0,14}?"
_NOT = r"(?:not|never|unable to|fails? to)(?: (?:be )?able to| \w+ly| seem to| be| been)?"
_KNOW = (
    r"(?:know|understand|see|seen|find|found|locate|access|determine|identify|confirm|verify|predict|guess"
    r"|speculate|answer|say|tell|told|give|given|provide|share|disclose|reveal|discuss|comment|advise|quote"
    r"|help|assist|comply|fulfill?|do that|sure|certain|aware|have|got)"
)
_SAY = r"(?:mention|specif[iy]|discuss|describ|explain|state|sa(?:y|id)|address(?=ed))e?[sd]?"
"""Only a text or a speaker does these."""
_SHOW = r"(?:cover|address|list|name|show|give|provide|indicate|record|report|tell|answer|identify)e?[sdn]?"
"""These are also said of things: a warranty covers, and a screen shows."""
_FACT = r"(?:information|info|details?|mention|answers?|knowledge|guidance|anything|nothing)"
_FACTS = (
    rf"(?:{_GAP}{_FACT} (?:about|on|regarding|of|for|to)|(?:any |enough |th\w+ |an |relevant )*{_FACT}"
    r"(?=$|(?: is| was)? (?:available|found|given|provided|in)\b))"
)
"""Facts about the question, which "personal information" is not."""
_PAPER = (
    r"(?:document|page|terms|section|record|report|result|log|table|list|listing|data|file|sheet|summary"
    r"|polic(?:y|ies)|rules|schedule|letter|email)s?"
)
_SOURCE = (
    r"(?:(?:passage|excerpt|extract|context|article|text|guide|manual|handbook|material|doc)s?|sources|notes"
    r"|documents|documentation|guidance|information|knowledge base|\w+ i (?:have|can \w+|was \w+|\w+ed|got)"
    rf"|(?:my|these|given|provided|available|retrieved|supplied) (?:\w+ )?{_PAPER}"
    rf"|{_PAPER} (?:here|given|provided|available))"
)
"""What the speaker was given to answer from. Any other paper may be the very thing that was asked about."""

_FA_FACTS = r"(?:(?:اطلاعات|اطلاع|پاسخ|جواب|جزییات|توضیح|مطلب)ی?|چیزی|حرفی|صحبتی|نامی|اشاره ?ای)"
_FA_SOURCE = (
    r"(?:(?:اسناد|مدارک|مستندات|منابع|متن|متون|مطالب|اطلاعات|توضیحات|راهنما|داده ?ها)(?: ?ها)?(?:ی|یی)?"
    r"|که (?:\S+ ){0,2}(?:دارم|دیدم)|من)"
)
_FA_ABSENT = r"(?:نیست|نیامده|وجود ندارد|نمی ?باشد|(?:یافت|پیدا) نشد|دیده نمی ?شود|نشده)(?: است)?(?=$| که)"

DECLINES = _any_of(
    # The speaker does not know, or will not say.
    rf"i (?:\w+ ){{0,3}}(?:{_NOT}|not (?:allowed|permitted|authori[sz]ed) to) {_KNOW}",
    r"i (?:\w+ ){0,2}(?:(?:have|see|find|found) (?:no|nothing|insufficient)|not any|unsure|unaware|lack)",
    r"i (?:\w+ ){0,2}(?:decline|refuse)|i (?:can )?only (?:have|see|help|answer|assist)(?=\D*$)",
    rf"we (?:\w+ )?(?:{_NOT} (?:know|answer|determine)|(?:not have|have no) {_FACTS})",
    r"(?:^(?:can not|unable to)|(?:not |im)possible to) (?:answer|say|tell|determine)|not \w+ to me$",
    rf"not something {_GAP}(?:i|{_SOURCE})|(?:outside|beyond) {_GAP}(?:{_SOURCE}|my (?:scope|know\w+))",
    r"can not be (?:answered|determined)|^(?:not[ _]found|not sure|do not know|unknown|n/a|unanswerable)$",
    # The sources do not say.
    rf"(?:^|(?:is|are|was|were|does|\w+s do|they do) ){_NOT} {_SAY}|^no {_FAR}(?:is|are) {_SAY}",
    rf"(?:{_PAPER}|{_SOURCE}) {_GAP}(?:{_NOT} (?:{_SAY}|{_SHOW} (?:wh\w+|how|if))|\w+ silent|says? nothing)",
    rf"(?:{_PAPER}|{_SOURCE}|^it|^they) {_GAP}(?:(?:do|does|did) not \w+ |\w+ no |ha\w+ (?=no)){_FACTS}",
    rf"{_SOURCE} {_GAP}(?:(?:do|does|did) {_NOT} (?:{_SHOW}|include)|(?:{_SHOW}|{_SAY}) no)",
    rf"(?:none of|nothing in|neither) {_GAP}{_SOURCE} {_GAP}(?:{_SAY}|{_SHOW})",
    rf"{_NOT} (?:(?:{_SHOW}|included|found|available|present|appear|dealt with|part) )?(?:anywhere )?"
    rf"(?:in|by|from|on|within|among|(?<=part )of) {_GAP}{_SOURCE}(?=$| (?:i|you|that|to|on|for|\w+e[dn])\b)",
    rf"{_NOT} (?:{_SHOW} here|(?:come|came) up in)",
    rf"^th\w+ (?:information|answer) \w+ not (?:{_SHOW}|available)",
    rf"(?:^|there \w+ )(?:(?:no|not|insufficient) {_FACTS}|(?:no|nothing) {_FAR}in {_GAP}{_SOURCE})",
    # The same two in Persian, where the verb comes last.
    rf"نمی ?(?:دانم|دونم|دانیم|توانم|تونم)|نتوانستم|نتونستم|(?:مطمین|قادر|مجاز|متوجه|بلد) {_FAR}ن(?:یست|شد)م",
    r"(?:ندارم|نیافتم|ندیدم|نمی ?(?:بینم|یابم|شناسم)|پیدا (?:نکردم|نمی ?کنم)|معذورم|بی ?اطلاعم)(?=$| که)",
    r"(?:ذکر|قید|درج|اشاره|اشاره ?ای|بیان|(?:توضیح|شرح) داده) ?(?:نشده|نکرده\w*)|^(?:یافت|پیدا) نشد$",
    rf"(?:(?:در|جزو) {_GAP}{_FA_SOURCE}|اطلاعاتی|اطلاعات کافی|(?:به|برای|پیش) من) {_FAR}{_FA_ABSENT}",
    rf"{_FA_SOURCE} {_FAR}(?:{_FA_FACTS} {_FAR}ن(?:دار|می|داده|کرده|برده)|نمی ?گوی|نگفته|نپرداخته|ساکت)\w*",
    rf"{_FA_FACTS} {_FAR}(?:نمی ?گوین?د|نگفته|نیامده|یافت نشد)|در {_GAP}نیامده|نمی ?توان {_FAR}پاسخ",
    rf"(?:خارج|بیرون) از {_GAP}{_FA_SOURCE}",
    # Of other languages, only the first.
    r"لا (?:اعرف|اعلم|ادری|استطیع|یمکننی|املک)|لم (?:اجد|اتمکن)|(?:لا (?:توجد|تتوفر)|لیست? لدی) معلومات",
    r"je ne (?:le )?(?:sais|peux|trouve|dispose) pas|je n'ai (?:pas|(?:trouvé )?aucune)|aucune information",
    r"no (?:lo )?(?:sé|puedo|pude|tengo|encuentro|encontré|he encontrado|dispongo)",
    r"não (?:sei|posso|tenho|encontrei|consigo|consegui)|(?:no hay|não há) informa\w+",
    r"non (?:lo )?(?:so|posso|ho (?:\S+ )?informazion[ei]|ho trovato|sono in grado|dispongo)",
    rf"(?:ich (?:weiss|kann|konnte)|(?:weiss|kann|konnte) ich) {_FAR}(?:nicht|keine)",
    rf"(?:ik (?:weet|kan)|(?:weet|kan) ik) {_FAR}niet|geen informatie|keine (?:informationen|ahnung)",
    r"не (?:знаю|могу|наш[её]л|нашла)|нет (?:\S+ )?(?:информации|данных)|nie (?:wiem|mogę|mam informacji)",
    r"bilmiyorum|bulamadım|\w+[ae]m[ıi]yorum|saya tidak (?:tahu|dapat|bisa)|नहीं पता|पता नहीं|जानकारी नहीं",
    r"\w*?(?:不知道|无法(?:回答|提供|找到|确定)|無法回答|没有(?:找到|提到|相关信息)|未找到)\w*",
    r"\w*?(?:わかりません|分かりません|答えできません|見つかりません|情報[がは]ありません)\w*",
    r"\w*?(?:모르겠|모릅니다)\w*|(?:알|답변할|찾을) 수 없\w+",
)

AFFIRMS = _any_of(
    rf"not? {_GAP}(?:doubt|problem|issue|error|trouble|objection|hesitation|concern|choice|wrong)s?",
    r"not have to|why not|(?:say|tell you) enough|did (?:you|not) know|probably|likely|i (?:think|believe)",
    rf"(?:مشکل|شک|تردید|ایراد|اعتراض|مخالفت|خطا)(?:ی|یی)? {_GAP}ن\w+|احتمالا|شاید|(?:فکر|حدس) می ?\w+",
)
"""A guess, or a denial of something that is itself negative."""

FINDING = _any_of(
    r"i (?:\w+ ){0,2}(?:(?:see|find|found) no|(?:do|did) not (?:see|find) any)",
    r"i (?:\w+ ){0,2}(?:see|find|found) nothing (?!about|on|in|re\w+|that|to|for|here)\w+",
    rf"هیچ {_GAP}(?:نیافتم|ندیدم|نمی ?بینم|پیدا نکردم)",
)
OF_SOURCES = _any_of(
    rf"(?:no|any) (?:\S+ ){{0,2}}(?:{_FACT}|{_PAPER}|(?:reference|indication|match)e?s?)",
    rf"{_SOURCE}|{_SAY}|{_FA_FACTS}|{_FA_SOURCE}",
)
"""A finding, such as "I found no fees", is about the world unless it speaks of the sources."""

DENIES = _any_of(r"not|no|never|nothing|none|نیست|ندارد|نشده|نیامده|نکرده|نمی ?\w+د")

STATEMENT = _any_of(
    r"is|are|was|were|has|have|had|does|did|will|can|must|است|هست|دارد|(?<!نمی )می ?شود",
    r"^(?:(?!not |no |nothing )\S+ ){2,}(?:\S+,|\S+ and) .*\bnot?",
)
"""A verb that can be told from a noun without a dictionary, or a clause that is joined on before a denial."""

NOT_ASSERTED = re.compile(
    r"\b(?:wh(?:at|en|ere|ich|o\w*|y|ether)|how|if|آیا|چه|چند|چقدر|کدام|کجا|کی|چرا|چگونه|چطور)\b"
    r"(?:(?! not ).)*"
    r"|\bi(?: only| do| am| was| have| had| did| can| will)+\b|(?<=. )that (?:is|are|was|were|can)\b"
    r"|\b(?:is|are|was|were|has|have|does|did|can|will)(?= (?:not?|nothing|never|silent|outside|beyond)\b)"
    r"|(?<=not )(?:\w+ )?have\b|^no (?:\S+ ){1,6}?(?:is|are|was)\b"
    r"|(?:(?<=ه)|(?<=ساکت)|(?<=من)) است$|\S+ یا نه$"
)
"""The verbs of a denial itself, of what the speaker has, and of a question that is only repeated."""

_ASK = r"(?:ask(?!\w* for)|contact|consult|check|call|ring|refer|reach|rephras|speak|talk|let (?:me|us) know)"
MANNERS = _any_of(
    # An apology or a greeting.
    r"^(?:\w+ ){0,3}(?:sorry|afraid|apolog\w+|thanks|thank you)(?=$| (?:for|about)\b)|hope \w+ helps$",
    r"^(?:\w*fortunately|sadly|hi|hello|hey|well|answer|note|(?:good|great) question)(?: there)?$",
    r"^(?:متاسف\w*|ببخشید|شرمنده|(?:با عرض )?پوزش|عذر \S+|سلام|ممنون\w*|\w+ بخیر)$|در خدمت\w*",
    r"^(?:désolée?|lo siento|desculpe|mi dispiace|(?:es )?tut mir leid|извините|к сожалению|üzgünüm|maaf"
    r"|عذرا|آسف|للاسف|很?抱歉|对不起|すみません|申し訳\w+|죄송\w+)$",
    # An interjection, which is a sound and says nothing.
    r"^(?:h+m+|[aou]+[hm]+|wh?oo+ps|oo+ps|alas|هو?م+|او[هم]+|وای)(?: dear)?$",
    # Whom to ask instead.
    rf"^(?:please |try |feel free to |(?:you|i|it) (?:\w+ ){{1,4}})?{_ASK}(?:e|ing)?(?: \S+){{0,9}}$",
    r"^(?:veuillez|por favor|bitte)",
    r"^(?:\S+ ){1,5}(?:can|could|may|might|should|would|will) (?:be \w+ (?:\w+ )?to )?"
    r"(?:know|help|assist|advise|confirm|tell|say|ask)(?: you| it| that| more| with \w+)*$",
    r"(?:بپرسید|(?:تماس|کمک) بگیرید|(?:مراجعه|سوال|پیگیری|بررسی|مطرح|استعلام|صحبت|جویا) \w+ید)$",
    # Why there is no answer.
    rf"^i (?:\w+ )?(?:looked|searched|checked) {_GAP}{_SOURCE}$|^for {_GAP}reasons$",
    r"^(?:it|that|this) (?:information )?is (?:confidential|private)$",
)

LEAD_IN = _any_of(r"^(?:for|from|without|if|based|according|regarding|as|اگر|بر ?اساس|طبق|با توجه|درباره)")
QUESTION = _any_of(r"^(?:is|are|do|does|did|can|could|would|should|shall|may|wh\w+|how|any\w*|or|آیا)")
PARTICULARS = re.compile(r"\d|@|www\.|https?\b|[`\"«]")
VALUE = re.compile(r"[`\"«]([^`\"«»]+)[`\"»]|(\w*\d\w*|\w+@\w+|(?:(?<=www\.)|(?<=://))\w+)")
TOPIC = re.compile(
    rf"\b(?:about|regarding|{_FACT} (?:on|of|for)|درباره\w*|در (?:مورد|خصوص)) .*"
    rf"|\b{_SOURCE}(?:(?:,| and| or)? \d+)+"
)
"""What the speaker knows nothing of, or the number of a passage, is named and not given away."""

CLAUSE_BREAK = re.compile(
    # The commas of a list end no clause, and a Persian clause ends in its verb.
    r"(?<!\d)[,،](?!(?: [\w-]+(?: [\w-]+)?[,،])*(?: [\w-]+){0,2} (?:n?or|and|یا|و) (?!i\b))|(?<=\d),(?!\d)"
    r"|(?:(?<=ست)|(?<=[دم])|(?<=[دت]ه))(?:،| و )|[;؛—–!，、]|:(?!\d)|\s-\s|但是?"
    r"|\((?=[^)]*[\d ])| and(?= (?:i|it|we|you|they|the|there)\b)|(?<!\w)(?:but|however|although|though"
    r"|except|because|since|so(?! sorry)|other than|apart from|besides|چون|زیرا|بنابراین|اما|ولی|هرچند|جز"
    r"|mais|pero|mas|ma|aber|jedoch|maar|но|однако|ama|ancak)(?!\w)"
)
"""Where an assertion could begin inside a sentence that declines."""
