"""The ways to decline, to be polite and to refer onwards. Every pattern reads one normalised clause."""

import re


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)")


_GAP = r"(?:\S+ ){0,4}?"
_WIDE_GAP = r"(?:\S+ ){0,14}?"
_REST = r"(?: \S+){0,8}+"
_NOT = r"(?:(?:do|does|did) ?not|don'?t|doesn'?t|didn'?t|fails? to)"
_CANNOT = r"(?:can ?not|can'?t|could ?not|couldn'?t|will not|won'?t|unable to|(?:not|\w+n't) (?:be )?able to)"
_SOURCE = (
    r"(?:passages?|documents?|documentation|docs|contexts?|texts?|sources?|articles?|excerpts?|knowledge base"
    r"|(?:given|provided|available|retrieved|supplied) (?:information|data|materials?|content)|search results"
    r"|(?:information|data|materials?) (?:given|provided|available|i have)|my (?:records|data|information))"
)
_TELL = (
    r"(?:answer|say|tell|find|locate|provide|give|share|disclose|reveal|help|assist|determine|confirm|verify"
    r"|comment|discuss|advise|respond|comply|fulfill?|speculate|access|see|identify|offer|look|check|do)"
)
_TOLD = (
    r"(?:mentioned|specified|stated|provided|given|found|covered|addressed|listed|included|available"
    r"|described|discussed|present|clear|something)"
)
# What follows keeps out "no data cap" and "no information desk".
_FACTS = (
    r"(?:information|info|details?|data|mention|answers?|knowledge|context|results|idea|way)(?=$| (?:about|on"
    r"|regarding|concerning|in|of|for|to|that|wh\w+|how|if|as|at|with\w*|from|here|is|was|or|\w+ed"
    r"|available))"
)
_FA_SOURCE = r"(?:اسناد|سند|مدارک|مستندات|منابع|منبع|متن|متون|اطلاعات|داده ?ها|پایگاه دانش)(?: ?ها)?ی?"
_FA_FACTS = r"(?:(?:اطلاعات|اطلاع|پاسخ|جواب|جزییات|اشاره|مطلب)ی?|چیزی|موردی|نتیجه ?ای)"

DECLINES = _any_of(
    rf"i(?:'m|'ve)? {_GAP}(?:{_CANNOT}|not (?:allowed|permitted|authori[sz]ed) to) {_GAP}{_TELL}",
    rf"we(?:'re| are| were)? {_CANNOT} (?:answer|find|help with|determine)",
    rf"i (?:\w+ )?{_NOT} (?:\w+ )?(?:know|understand|have|see|find|seem to)",
    rf"we {_NOT} (?:know|have {_GAP}{_FACTS})|we have no {_GAP}{_FACTS}",
    r"i(?:'ve| have| found| see| could find| have found) (?:no|nothing|insufficient)",
    r"i haven'?t (?:found|got)",
    r"i(?:'m| am) (?:\w+ )?(?:not (?:\w+ )?(?:sure|certain|aware)|unsure|unaware|unable to)",
    r"i(?: must| have to|'ll have to) decline|i (?:refuse|decline) to|i lack",
    r"i can only (?:help|answer|assist)",
    rf"{_SOURCE} {_GAP}{_NOT} (?:\w+ )?(?:provide|contain|mention|specify|say|state|include|cover|address"
    r"|give|offer|have(?! to)|discuss|answer|explain|list|indicate|describe|detail|tell)",
    rf"(?:it|they|this) {_NOT} (?:\w+ )?(?:mention|specify|say|(?:provide|contain|give) {_GAP}{_FACTS})",
    rf"{_SOURCE} {_GAP}(?:(?:contains?|provides?|makes?|has|have|gives?) no {_GAP}{_FACTS}|says? nothing)",
    rf"(?:none of|nothing in|neither(?: of)?) (?:the |these |my )?(?:\w+ )?{_SOURCE}|{_SOURCE} \w+ silent",
    rf"(?:not|isn'?t|aren'?t) (?:\w+ly )?(?:{_TOLD} )?(?:anywhere )?(?:in|by|from|within) {_GAP}{_SOURCE}",
    rf"no {_WIDE_GAP}in (?:the|these|my) (?:\w+ )?{_SOURCE}",
    r"(?:is|are|was|were)(?: not|n'?t) (?:\w+ly )?(?:mentioned|specified)",
    r"^not (?:mentioned|specified|stated)",
    rf"(?:^|there(?:'s| is| are| was) )(?:no|not enough|insufficient) (?:\w+ ){{0,2}}{_FACTS}",
    rf"there (?:isn'?t|is not) (?:any|enough|sufficient) (?:\w+ )?{_FACTS}|^no (?:\w+ )?{_SOURCE} .*found",
    rf"(?:th\w+|requested) (?:information|answer) (?:is|was)(?: not|n'?t) {_TOLD}",
    r"(?:unable|not possible|impossible) to (?:\w+ly )?(?:answer|determine|say|provide an? (?:\w+ )?answer)",
    rf"^{_CANNOT} (?:answer|say|tell|find|help|determine)|{_CANNOT} be (?:answered|determined)",
    r"answer cannot be",
    rf"(?:outside|beyond) (?:of )?(?:my (?:scope|knowledge|expertise)|what i|the scope of {_GAP}{_SOURCE})",
    r"(?:not|isn't) something i|^(?:not[ _]found|not sure|don'?t know|unknown|n/a|unanswerable)$",
    # Persian
    r"نمی ?(?:دانم|دونم|دانیم|توانم|تونم)|نتوانستم|نتونستم|پیدا نکردم|نیافتم|ندارم|معذورم|بی ?اطلاعم",
    rf"(?:مطمین|قادر|مجاز|متوجه) {_WIDE_GAP}(?:نیستم|نشدم)|^(?:یافت|پیدا) نشد$|اطلاعات کافی نیست",
    rf"(?:{_FA_FACTS}|در {_FA_SOURCE}) {_WIDE_GAP}(?:(?:یافت|پیدا|ذکر|اشاره|مشخص|بیان|ارایه) ?نشده?|نیامده"
    r"|(?:موجود|در دسترس|در دست|در اختیار) (?:\S+ )?(?:نیست|نمی ?باشد)|وجود ندارد|نداریم)",
    rf"اشاره ?ای {_WIDE_GAP}(?:نشده|نکرده|نمی ?کند|ندارد)|در {_FA_SOURCE} {_GAP}نیست",
    rf"{_FA_SOURCE} {_WIDE_GAP}{_FA_FACTS} {_WIDE_GAP}(?:ندارن?د|نمی ?(?:دهن?د|کنن?د|گوین?د))",
    rf"امکان پاسخ\w* به این {_GAP}(?:نیست|ندارد)|نمی ?توان {_WIDE_GAP}پاسخ|خارج از (?:\S+ ){{1,3}}من است",
    # Arabic, in Persian letter forms
    r"لا (?:اعرف|اعلم|ادری|استطیع|یمکننی|املک)|لم (?:اجد|اتمکن)",
    r"(?:لا (?:توجد|تتوفر)|لیست? لدی) (?:\S+ )?معلومات",
    # French, Spanish, Portuguese, Italian
    r"je ne (?:le )?(?:sais|peux|trouve|dispose|suis) pas|je n'ai (?:pas|(?:trouvé )?aucune)",
    r"aucune information",
    r"(?:documents?|contexte|textes?) (?:\S+ )?ne (?:contien|mentionn|précis|fourni)\w+ pas",
    r"no (?:lo )?(?:sé|puedo|pude|tengo|encuentro|encontré|he encontrado|dispongo|estoy segur[oa])",
    r"(?:documentos?|contexto|textos?) (?:\S+ )?(?:no|não) (?:cont[ié]|mencion|especific|proporcion)\w+",
    r"não (?:sei|posso|tenho|encontrei|consigo|consegui)|(?:no hay|não há) informa\w+",
    r"non (?:lo )?(?:so|posso|ho (?:\S+ )?informazion[ei]|ho trovato|sono in grado|dispongo)",
    # German, Dutch
    rf"(?:ich (?:weiss|kann|konnte)|(?:weiss|kann|konnte) ich) {_WIDE_GAP}(?:nicht|keine)",
    r"keine (?:\S+ )?(?:informationen|angaben|ahnung)",
    rf"(?:ik (?:weet|kan)|(?:weet|kan) ik) {_WIDE_GAP}niet|geen informatie",
    # Russian, Turkish, Polish, Indonesian, Hindi
    r"не (?:знаю|могу|наш[её]л|нашла)|нет (?:\S+ )?(?:информации|данных)",
    r"bilmiyorum|bulamadım|\w+[ae]m[ıi]yorum|bilgi\w* (?:yok|bulunmuyor|bulunmamaktadır)",
    r"nie (?:wiem|mogę|mam informacji)|saya tidak (?:tahu|dapat|bisa|memiliki)",
    r"नहीं पता|पता नहीं|जानकारी नहीं",
    # Chinese, Japanese, Korean
    r"\w*?(?:不知道|无法(?:回答|提供|找到|确定)|無法回答|没有(?:找到|提到|相关信息)|未找到)\w*",
    r"\w*?(?:わかりません|分かりません|答えできません|見つかりません|情報[がは]ありません|모르겠|모릅니다)\w*",
    r"(?:알|답변할|찾을) 수 없\w+|정보가 없\w+",
)

COURTESIES = _any_of(
    r"(?:hi|hello|hey|dear)(?: \w+)?$|greetings|good (?:morning|afternoon|evening|luck)|(?:good)?bye|cheers",
    r"sure(?: thing)?|ok(?:ay)?|alright|of course|no problem|no worries",
    r"(?:you(?:'re| are) (?:very )?)?welcome",
    r"(?:that(?:'s| is) an? |what an? )?(?:great|good|excellent|interesting) (?:question|news)|my pleasure",
    rf"(?:many )?thank(?:s| you)(?: (?:so|very) much)?(?: for{_REST})?|(?:best|kind) regards|well|got it",
    rf"(?:i(?:'m| am) )?(?:\w+ )?sorry(?: (?:for|about|to hear){_REST})?|i(?:'m| am) afraid|unfortunately",
    rf"(?:(?:i|we) (?:\w+ )?apologi[sz]e|(?:my )?apologies)(?: for{_REST})?|as an ai(?: \w+){{0,2}}",
    rf"i (?:\w+ly )?(?:understand|appreciate)(?: (?:your|how){_REST})?|enjoy(?: (?:your|the) \w+)?|take care",
    r"(?:i |we )?hope (?:this|that|it|you|to see)\b\D*|(?:see you\b|(?:i |we )?look forward to)\D*",
    r"happy \w+ing",
    r"have (?:an? (?:great|nice|good|wonderful|lovely) \w+|fun)|(?:please |just )?let (?:me|us) know\D*",
    r"(?:i(?:'m|'d|'ll| am| would| will)(?: be)? )?(?:happy|glad|here) to (?:help|assist)\D*",
    r"glad i could help",
    r"i can (?:\w+ )?help(?: you)?(?: with (?:that|this|other \D*))?|let me (?:check|explain|help|look)\D*",
    r"(?:please )?(?:feel free|(?:don'?t|do not) hesitate) to (?:ask|reach|let|contact|get in)\D*",
    r"(?:if|should) you (?:have|need) (?:any|more|further|other|additional)\w* (?:\w+ )?"
    r"(?:questions|help|assistance|else|information)(?: or \w+)?",
    r"(?:just|please) ask|here you go",
    r"(?:please )?(?:provide|give me) more (?:details|context|information)\D*",
    r"(?:based (?:\w+ )?on|according to"
    rf"|(?:from|in)(?= the)) {_GAP}{_SOURCE}(?: (?:provided|given|available|alone))?",
    r"however|therefore|note|answer",
    r"سلام(?: و درود)?|درود|(?:و )?(?:وقت|روز|صبح|عصر|شب)\w* (?:شما )?(?:به? ?خیر|خوش)|خوش آمدید",
    r"خواهش می ?کنم",
    rf"(?:با |خیلی )?(?:ممنونم?|متشکرم|سپاس\w*|تشکر|مرسی)(?: (?:از|که){_REST})?|موفق باشید|خداحافظ|حتما",
    r"از \D{1,40} (?:ممنون|متشکر|سپاسگزار)ی?م|(?:دوست|کاربر|مشتری) (?:عزیز|گرامی)|روز خوبی داشته باشید",
    r"متاسفانه|(?:بابت \D{1,40} )?(?:متاسفم|(?:عذر|پوزش) ?می ?خواهم)|ببخشید|با عرض (?:پوزش|معذرت)|شرمنده",
    r"اگر (?:سوال|پرسش|کمک)\D*|خوشحال (?:می ?شوم|میشم|شدم)\D*|در خدمت\w*(?: شما)?(?: هستم)?|امیدوارم \D*",
    rf"(?:بر ?اساس|طبق|با توجه به) {_FA_SOURCE}(?: موجود| (?:ارایه|داده) ?شده)?|سوال خوبی (?:است|پرسیدید)",
    r"bonjour|merci|(?:je suis )?désolée?|malheureusement|hola|gracias|lo siento|lamentablemente|olá",
    r"obrigad[oa]|desculpe|infelizmente|ciao|grazie|mi dispiace|purtroppo|hallo|guten tag|danke|leider",
    r"(?:es )?tut mir leid|entschuldigung|helaas|здравствуйте|привет|спасибо|извините|к сожалению",
    r"merhaba|üzgünüm|maalesef|maaf|مرحبا|شکرا|عذرا|آسف|للاسف",
    r"你好|您好|谢谢|很?抱歉|对不起|こんにちは|すみません|申し訳\w+|죄송\w+|안녕하세요",
)

ASIDES = _any_of(
    r"^(?:for \D{1,60} )?(?:please |you (?:\w+ ){1,3}"
    r"|i(?:'d| would)? (?:recommend|suggest) (?:that )?(?:you )?"
    r"|try |it(?:'s| is| would be|'d be| may be) (?:best|worth)(?: to)? )?"
    r"(?:(?:contact|ask|consult|refer|reach|rephras|speak|talk)(?:e|ing)?"
    rf"|(?:check|visit|try)(?:ing)? {_GAP}(?:website|site|page|with|desk|office|again|documentation))",
    r"^(?:for|regarding|as for|as to|about|without|after \w+ing|if)(?: \S+){1,7}$",
    r"^(?:they|who) (?:\w+ ){1,4}(?:help|assist)|^i (?:\w+ )?(?:looked|searched|checked)",
    r"^(?:it|that|this)(?:'s| is| information is) (?:confidential|private|restricted|sensitive)",
    r"(?:تماس بگیرید|مراجعه (?:کنید|نمایید|فرمایید)|بپرسید|(?:سوال|پیگیری|بررسی|مطرح) کنید)$",
    r"^(?:veuillez|por favor|bitte)",
)
"""What goes with a refusal: its topic, its reason, and whom to ask instead."""

GUESSES = _any_of(
    r"probably|likely|i (?:think|believe|guess|suspect)|my guess|did you know",
    r"احتمالا|شاید|فکر می ?کنم|حدس می ?زنم",
)

VERBS = _any_of(r"is|are|was|were|it's|it|has|have|will|can|opens|closes|costs|\w*ست|دارد|می ?\w+د")
"""Enough of them to tell a new clause from the next item of a list."""

CLAUSE_BREAK = re.compile(
    # A Persian clause ends in its verb, so any other Persian comma is inside one.
    r"(?P<mild>[,，、()]|(?:(?<=ست)|(?<=د))(?:،| و )| and (?=(?:i|it|we|the)\b))"
    r"|[;:؛—–!]|\s-\s|但是?|(?<!\w)(?:but|however|although|though|except|so(?= (?:i|it|you|the|please)\b)"
    r"|اما|ولی|ولیکن|لکن|هرچند|mais|pero|mas|ma|aber|jedoch|maar|но|однако|ama|ancak)(?!\w)"
)
"""Where an assertion could begin inside a sentence that declines."""
