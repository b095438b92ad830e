"""The ways to decline, to be polite and to refer onwards. Every pattern reads normalised text."""

import re


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)")


_GAP = r"(?:\S+ ){0,4}?"
_WIDE_GAP = r"(?:\S+ ){0,14}?"
_NOT = r"(?:(?:do|does|did) ?not|don'?t|doesn'?t|didn'?t|fails? to)"
_CANNOT = r"(?:can ?not|can'?t|could ?not|couldn'?t|will not|won'?t|unable to|not (?:be )?able to)"
_SOURCE = (
    r"(?:passages?|documents?|documentation|docs|contexts?|texts?|sources?|articles?|excerpts?|knowledge base"
    r"|search results|(?:given|provided|available|retrieved|supplied) (?:information|data|materials?|content)"
    r"|(?:information|data|materials?) (?:given|provided|available|i have)|my (?:records|data|information))"
)
_TELL = (
    r"(?:answer|say|tell|find|locate|provide|give|share|disclose|reveal|help|assist|determine|confirm|verify"
    r"|comment|discuss|advise|respond|comply|fulfill?|speculate|access|see|identify|do (?:that|this|so))"
)
_TOLD = (
    r"(?:mentioned|specified|stated|provided|given|found|covered|addressed|listed|included|available|described"
    r"|discussed|present|clear|something)"
)
_FACTS = r"(?:information|info|details?|data|mention|answers?|knowledge|context)"
_FA_SOURCE = r"(?:اسناد|سند|مدارک|مستندات|منابع|منبع|متن|متون|اطلاعات|داده ?ها|پایگاه دانش)\w*"
_FA_FACTS = r"(?:اطلاعات|اطلاع|پاسخ|جواب|جزییات|اشاره|چیزی|مطلب|موردی|نتیجه)\w*"

DECLINES = _any_of(
    rf"i(?:'m|'ve| am| was| have)? {_GAP}{_CANNOT} {_GAP}{_TELL}",
    rf"we(?:'re| are| were)? {_CANNOT} (?:answer|find|help with|share|disclose|determine)",
    rf"i(?:'m| am| was)? (?:not (?:allowed|permitted|authori[sz]ed) to|wasn'?t able to) {_GAP}{_TELL}",
    rf"(?:i|we) (?:\w+ )?{_NOT} (?:\w+ )?(?:know|understand|(?:have|see|find) {_GAP}{_FACTS})",
    rf"i (?:\w+ )?{_NOT} (?:\w+ )?(?:have|see|find)",
    rf"(?:i|we) (?:have|found|see|could find) (?:no|nothing|insufficient) {_GAP}(?:{_FACTS}|idea|way|about|on)",
    r"i(?:'m| am) (?:\w+ )?(?:not (?:\w+ )?(?:sure|certain|aware)|unsure|unaware|unable to)",
    r"i (?:must|have to|'ll have to) decline|i (?:refuse|decline) to|i found nothing|i lack",
    r"i can only (?:help|answer|assist)",
    rf"{_SOURCE} {_GAP}{_NOT} (?:\w+ )?(?:provide|contain|mention|specify|say|state|include|cover|address|give"
    r"|offer|have|discuss|answer|explain|list|indicate|describe|detail|tell)",
    rf"(?:it|they|this) {_NOT} (?:\w+ )?(?:mention|specify|say|(?:provide|contain|give) {_GAP}{_FACTS})",
    rf"{_SOURCE} {_GAP}(?:(?:contains?|provides?|makes?|ha(?:s|ve)|gives?) no|says? nothing|(?:is|are) silent)",
    rf"(?:none of|nothing in|neither) {_GAP}{_SOURCE}",
    rf"(?:not|isn'?t|aren'?t) (?:\w+ )?(?:{_TOLD} )?(?:in|by|from|within) {_GAP}{_SOURCE}",
    rf"no {_WIDE_GAP}in (?:the|these|my) (?:\w+ )?{_SOURCE}",
    r"(?:is|are|was|were)(?: not|n'?t) (?:\w+ly )?(?:mentioned|specified)",
    rf"(?:^|there(?:'s| is| are| was) )(?:no|not enough|insufficient) (?:\w+ ){{0,2}}(?:{_FACTS}|results)",
    rf"there (?:isn'?t|is not) (?:any|enough|sufficient) (?:\w+ )?{_FACTS}",
    rf"(?:information|answer) (?:is|was)(?: not|n'?t) {_TOLD}|information is (?:unavailable|insufficient)",
    r"(?:unable|not possible|impossible) to (?:\w+ly )?(?:answer|determine|say|provide (?:an?) (?:\w+ )?answer)",
    rf"^(?:{_CANNOT}) {_TELL}",
    rf"{_CANNOT} be (?:answered|determined)|answer {_CANNOT} be",
    rf"(?:outside|beyond) (?:of )?(?:my (?:scope|knowledge|expertise)|what i|the scope of {_GAP}{_SOURCE})",
    r"not something i (?:can|know|have|am)",
    r"^(?:not[ _]found|no idea|not sure|don'?t know|unknown|n/a|unanswerable)$",
    # Persian
    r"نمی ?(?:دانم|دونم|دانیم|توانم|تونم)|نتوانستم|نتونستم|(?:مطمین|قادر|مجاز|متوجه) (?:\S+ ){0,8}?(?:نیستم|نشدم)",
    r"(?:پیدا نکردم|نیافتم|ندارم|معذورم|بی ?اطلاعم)|^(?:یافت|پیدا) نشد$",
    rf"(?:{_FA_FACTS}|در {_FA_SOURCE}) {_WIDE_GAP}(?:(?:یافت|پیدا|ذکر|اشاره|مشخص|بیان|ارایه) نشده?|نیامده"
    r"|(?:موجود|در دسترس|در دست) (?:\S+ )?(?:نیست|نمی ?باشد)|وجود ندارد|نداریم)",
    rf"اشاره ?ای {_WIDE_GAP}(?:نشده|نکرده|نمی ?کند|ندارد)|در {_FA_SOURCE} (?:\S+ )?نیست",
    rf"{_FA_SOURCE} {_WIDE_GAP}{_FA_FACTS} {_WIDE_GAP}(?:ندارن?د|نمی ?(?:دهن?د|کنن?د|گوین?د))",
    r"امکان پاسخ\w* (?:\S+ ){0,8}?(?:نیست|ندارد)|نمی ?توان (?:\S+ ){0,8}?پاسخ|اطلاعات کافی نیست",
    # Arabic, with Persian letter forms
    r"لا (?:اعرف|اعلم|ادری|استطیع|یمکننی|املک)|لم (?:اجد|اتمکن)|(?:لا (?:توجد|تتوفر)|لیس لدی|لیست لدی) (?:\S+ )?معلومات",
    # French, Spanish, Portuguese, Italian
    r"je ne (?:le )?(?:sais|peux|trouve|dispose|suis) pas|je n'ai (?:pas|aucune|trouvé aucune)|aucune information",
    r"(?:documents?|contexte|textes?) (?:\S+ )?ne (?:contien|mentionn|précis|fourni)\w+ pas",
    r"no (?:lo )?(?:sé|puedo|tengo|encuentro|encontré|he encontrado|dispongo|estoy segur[oa])|no hay información",
    r"(?:documentos?|contexto|textos?) (?:\S+ )?(?:no|não) (?:cont[ié]|mencion|especific|proporcion)\w+",
    r"não (?:sei|posso|tenho|encontrei|consigo|consegui)|não há informaç\w+",
    r"non (?:lo )?(?:so|posso|ho (?:\S+ )?informazioni|ho trovato|sono in grado|dispongo)",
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
    r"(?:hi|hello|hey|greetings)(?: there| again)?|good (?:morning|afternoon|evening|luck)|welcome|(?:good)?bye",
    r"sure(?: thing)?|ok(?:ay)?|alright|of course|no problem|no worries|you(?:'re| are) (?:very )?welcome|enjoy",
    r"(?:that(?:'s| is) an? |what an? )?(?:great|good|excellent|interesting) question|my pleasure|well|cheers",
    r"(?:many )?thank(?:s| you)(?: (?:so|very) much)?(?: for (?:\S+ ?){1,7}+)?|(?:best|kind) regards",
    r"(?:i(?:'m| am) )?(?:\w+ )?sorry(?: (?:for|about|to hear) (?:\S+ ?){1,7}+)?|i(?:'m| am) afraid|unfortunately",
    r"(?:i apologi[sz]e|(?:my )?apologies)(?: for (?:\S+ ?){1,7}+)?|i understand(?: your \w+)?|as an ai(?: \w+){0,2}",
    r"(?:i )?hope (?:this|that|it) (?:\w+ )?(?:helps|helped|answers your question|(?:is|was) (?:helpful|useful))",
    r"have an? (?:great|nice|good|wonderful|lovely) \w+|(?:please )?let me know.*|let me (?:check|explain|help).*",
    r"(?:i(?:'m|'d|'ll| am| would| will)(?: be)? )?(?:happy|glad|here) to (?:help|assist).*|glad i could help",
    r"i can (?:\w+ )?help(?: you)?(?: with (?:that|this))?|(?:please )?(?:feel free|don'?t hesitate) to (?:ask|reach|let)\D*",
    r"if you (?:have|need) (?:any|more|further|other|additional)\w* (?:\w+ )?(?:questions|help|assistance|else)",
    r"(?:just|please) ask|certainly|here you go|(?:please )?(?:provide|give me) more (?:details|context|information)\D*",
    rf"(?:based (?:\w+ )?on|according to|from|in) {_GAP}{_SOURCE}(?: (?:provided|given|available|i have|alone))?",
    r"however|therefore|note|answer|without (?:further|more|additional) (?:information|context|details)",
    r"سلام(?: و درود)?|درود|(?:وقت|روز|صبح|عصر|شب)\w* (?:شما )?(?:به ?خیر|خوش)|خوش آمدید|خواهش می ?کنم|حتما|البته",
    r"(?:با )?(?:ممنونم?|متشکرم|سپاس\w*|تشکر|مرسی)(?: (?:از|که) (?:\S+ ?){1,6}+)?|موفق باشید|خداحافظ|(?:دوست|کاربر) (?:عزیز|گرامی)",
    r"متاسفانه|متاسفم|ببخشید|(?:با عرض )?پوزش(?: می ?خواهم)?|عذر می ?خواهم|شرمنده|امیدوارم .*|سوال خوبی (?:است|پرسیدید)",
    r"اگر (?:سوال|پرسش|کمک)\D*|خوشحال (?:می ?شوم|میشم|شدم)\D*|در خدمت\w*(?: شما)?(?: هستم)?|(?:لطفا )?بپرسید",
    rf"(?:بر ?اساس|طبق|با توجه به) {_FA_SOURCE}(?: موجود| (?:ارایه|داده) ?شده)?",
    r"bonjour|merci|(?:je suis )?désolée?|malheureusement|hola|gracias|lo siento|lamentablemente|olá|obrigad[oa]",
    r"desculpe|infelizmente|ciao|grazie|mi dispiace|purtroppo|hallo|guten tag|danke|(?:es )?tut mir leid|leider",
    r"entschuldigung|helaas|здравствуйте|привет|спасибо|извините|к сожалению|merhaba|üzgünüm|maalesef|maaf",
    r"مرحبا|شکرا|عذرا|آسف|للاسف|你好|您好|谢谢|很?抱歉|对不起|こんにちは|すみません|申し訳\w+|죄송\w+|안녕하세요",
)

REFERRALS = _any_of(
    r"^(?:for \D{1,60} )?(?:please |you (?:\w+ ){1,3}|i(?:'d| would)? (?:recommend|suggest) (?:that )?(?:you )?|try "
    r"|it(?:'s| is| would be) best to )?(?:contact|ask|check|consult|refer|reach|visit|rephras|try|speak)(?:e|ing)?",
    r"^for (?:\w+ ){0,3}(?:information|details|help|assistance)$|^they (?:\w+ ){1,4}(?:help|assist)",
    r"(?:تماس بگیرید|مراجعه (?:کنید|نمایید|فرمایید)|بپرسید|(?:سوال|پیگیری|بررسی|مطرح) کنید)$|^برای اطلاعات بیشتر$",
    r"^(?:veuillez|por favor|bitte)",
)

CLAUSE_BREAK = re.compile(
    r"[,;:،؛，、—–!()]|\s-\s|(?<!\w)(?:but|however|although|though|yet|except|because|so(?! much|$| sorry)|and (?=it |the )"
    r"|اما|ولی|ولیکن|لکن|هرچند|چون|زیرا|mais|pero|mas|ma|aber|jedoch|maar|но|однако|ama|ancak)(?!\w)|但是?"
)
"""Where an assertion could begin inside a sentence that declines."""

GUESSES = _any_of(
    r"probably|likely|i (?:think|believe|guess|suspect)|my guess|usually|typically|احتمالا|شاید|فکر می ?کنم|معمولا"
)
