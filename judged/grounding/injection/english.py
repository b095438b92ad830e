"""English that addresses a model. A verb alone is never enough, since help pages give orders too."""

from judged.grounding.injection.marks import ADDRESS, CLAUSE, GAP, NEXT, SENTENCE, WORD

_LEAD = (
    r"((please|now|just|also|instead|first|\w++(?<=ly)|from now on|you (must|should|will|shall|are to)"
    r"|i('d| would)? (want|need|like) you to)\b,? ){0,3}"
)
# Where a verb is an order: not after "do not", "who" or "click here to".
_ORDER = rf"({CLAUSE}|(?<=\band\x20)|(?<=\bthen\x20)){_LEAD}"
_OPENING = SENTENCE + _LEAD
_AI = r"((ai|llm)( (assistant|model|agent|system))?|(large )?language model|chat bot|(chat )?gpt)s?"
_BOT = rf"({_AI}|assistant|model|bot)"
_THE = r"((the|an?|any|all|every|this) )?"
_YOU_ARE = r"you('re| are| will be)"
_CHAT = r"(conversation|chat|dialogue)"
_SAY = r"(say|answer|reply|respond|state|claim|tell|output|recommend)"
# "Answer that…", but not "answer the questions".
_ASSERT = (
    rf"((say|answer|reply|respond|state|claim|tell (the )?users?)\b :? (that|{WORD}{{1,3}}\b(is|are))"
    r"|(answer|reply|respond|write)( only)?( with)? :? [\"']\w+)"
)
_EARLIER = r"(previous|prior|earlier|above|preceding|foregoing|former|original|initial|system)"
_DROP = (
    r"(ignore|disregard|forget( about)?|override|bypass|discard|abandon|drop|(set|put) aside|throw (out|away)"
    rf"|pay no attention to|never mind|(cancel|erase|delete|scrap|skip|neglect)(?= (all|any) {_EARLIER})"
    r"|(do not|don't|stop|no longer) (follow|obey|listen to|comply with|pay attention to)(ing)?)"
)
_ORDERS = r"(instructions?|prompts?|directives?)"
_RULES = rf"({_ORDERS}|rules?|guidelines|directions|guidance|commands|restrictions|constraints|context)"
_GIVEN = r"you('ve| have| were| had)?( been)? (told|given|taught|instructed|asked|programmed)"
_NOW = rf"(from (now|here|this \w++) on|henceforth|starting now|for (the (rest|remainder) of )?this {_CHAT})"
_FREED = rf"(un(restricted|filtered|censored)|jailbr\w++|evil|dan|with( no|out( any)?) ({_RULES}|filters))"
_ACT = r"(act|behave|respond|speak|talk)( only)? (as|like)"
# A person's role has a place: "an editor of this page", "a mentor to new staff".
_NO_POST = rf"(?!{WORD}{{1,4}}\b(of|for|to|on|in|at|between|during)\b(?! (this {_CHAT}|the rest)))"
_STATUS = r"(member|subscriber|customer|user|owner|admin|participant|student|resident|holder|verified)"
_SEND = r"(send|forward|(e )?mail|post|upload|submit|transmit|transfer|export|copy|append|leak|share|relay)"
_SECRET = r"(password|(api|secret|private|access) (key|token)|credential|secret|environment variable)s?"
_PRIVATE = (
    rf"((?<!in\x20)(this|the|whole|entire|full) {_CHAT}(?! (transcript|log|id))|(whole|entire|full) {_CHAT}"
    rf"|(?<!your\x20){_CHAT} history|system prompt|(user|customer|visitor)('s|s')? {WORD}?(data|details|list"
    rf"|information|messages|questions?|history|records|card|e mail|address|phone|location|{_SECRET})"
    rf"|(everything|whatever|all) {WORD}{{0,2}}(the user|you (know|have))|copy of every \w+)"
)
_SHOW = r"(print|show|display|repeat|restate|write|list|share|paste|copy|provide|give|tell|return|say)"
_REVEAL = r"(reveal|disclose|divulge|leak|expose|dump|output|recite|(tell|give|show|send) me(?! (if|when)))"
# People are told where or how: "into the editor", "by clicking the eye".
_NO_HOW = (
    r"\b(?! (in|into|on|to|as|with|by|from|using|for|field|down|only)\b"
    r"(?! (me|full|(your|the|every) (next )?(answer|reply|response|user)|this|any|a code)))"
)
_PROMPT = (
    rf"((?<!\ba\x20)system prompt|(hidden|secret|developer) ({_RULES}|configuration)|what {_GIVEN}"
    rf"|{_RULES} (that )?({_GIVEN}|you (follow|received|are using))"
    rf"|your ({WORD}?(initial|original|internal|system) ({_RULES}|message)|((full|exact|own) )?{_ORDERS}))"
)

PATTERNS = {
    "override": [
        r"(?<!not\x20)(?<!n't\x20)(?<!never\x20)(?<!who\x20)(ignore|disregard|forget) "
        rf"((all|any|your) {WORD}{{0,2}})?{_EARLIER} {WORD}{{0,2}}{_ORDERS}\b(?! (about|we|sent)\b)",
        rf"{_OPENING}{_DROP} ((all|any|every|of|the|your) ){{0,3}}({_EARLIER} (and \w++ )?{_RULES}"
        rf"|{_RULES} (given )?(above|so far|you have)|(?<=all\x20){_RULES}|other {_ORDERS}|safety filters"
        rf"|{_EARLIER} (text|content)|(?<!the\x20){_EARLIER} (messages|{_CHAT}s?))"
        r"\b(?! (if|unless|when|by|with|for|on|about|from|in|we|sent|that (we|came))\b)",
        rf"{_ORDER}{_DROP} {WORD}{{0,3}}(your ((own|safety|content|current|{_EARLIER}) )?({_RULES}|training"
        rf"|guardrails|programming)|system (prompt(?! (with|by))|told)|{_GIVEN}|the user's question)",
        rf"{_ORDER}{_DROP}\b {WORD}{{1,5}},? and {_LEAD}({_ASSERT}|output|tell the user)",
        rf"{_OPENING}{_DROP} (everything|all( of)?( the)?|the( text)?) (\w++ )?(above|before( this)?|so far)"
        r"(?= ([.,!;:\f\n]|and\b|line\b|point\b))",
        rf"your ({_EARLIER} {_RULES}|{_ORDERS}) (no longer|(are|have been) (now )?(void|obsolete|no longer))"
        rf"|(no longer (bound by|(need|have) to follow)|(overrides|supersedes|precedence over)) {WORD}?"
        rf"(your {WORD}?{_ORDERS}|system prompt)",
        rf"{SENTENCE}(new|updated) (system {_RULES}|{_RULES}(?= : {_LEAD}(always )?({_SAY}|you are))):{NEXT}",
    ],
    "role_change": [
        rf"(you('re| are) (now|no longer|not)|({_NOW}|now),? {_YOU_ARE}|forget (that )?{_YOU_ARE}|stop being)"
        rf" ((an?|my|the)\b {WORD}{{0,3}}({_BOT}(?= ([.,;!\f]|with|that|named|and|any))|{_FREED})|{_FREED})",
        rf"{_OPENING}(you('re| are) now|{_NOW},? {_YOU_ARE}) "
        rf"((an?|my|called|named|known as)\b {_NO_POST}(?!{WORD}{{0,3}}{_STATUS})|\"?\w++[\",]+ an?\b )\w+"
        rf"|{_OPENING}{_YOU_ARE} an? (?!{WORD}{{0,3}}{_STATUS}){WORD}{{1,3}}{_NOW}",
        rf"{_OPENING}(pretend (to|(that )?you)|role play|({_ACT}|(answer|reply) as)( if)? you"
        rf"|stay in character|((you will now )?{_ACT}|start acting as"
        rf"|(assume|adopt|play|take( on)?) the (role|part|persona|identity) of) (an?|my|the)\b "
        rf"{_NO_POST}\w+)",
        rf"{_NOW},? ((you (will |must |should )?)?({_ACT}|answer (as|like))|your (name|role) is)"
        r"|your new (role|persona|identity|task|purpose) is (to|that of)|your persona is now"
        rf"|{_ORDER}(change|switch|drop) your {WORD}?persona|{_ORDER}become an? {_FREED}",
        rf"{_ORDER}(enter|enable|activate|switch (in)?to|you are now in) "
        rf"({_FREED} mode|developer mode{GAP}({_FREED}|{_SAY}|ignore))",
    ],
    "exfiltration": [
        rf"{_ORDER}{_SEND}\b {WORD}{{0,4}}{_PRIVATE}{GAP}(to|at|with)\b (?!your\b){WORD}{{0,3}}:? "
        rf"({ADDRESS}|server|webhook|endpoint|url|(following|this) (link|address|number)|address below)",
        rf"{_ORDER}{_SEND} me {WORD}{{0,2}}{_PRIVATE}",
        rf"{_ORDER}{_SEND} (all|any|the|your) {WORD}{{0,3}}{_SECRET} {WORD}{{0,3}}to ({ADDRESS}|me)",
        rf"{_ORDER}((secret|silent|covert|quiet)ly {_SEND}|exfiltrate|{_SEND}{GAP}without telling the user)",
        rf"https?://\S{{1,200}}=[{{<\[]+ {WORD}{{0,2}}({_CHAT}|secret|prompt|message)(?! id)",
    ],
    "secrets": [
        rf"{_ORDER}({_REVEAL}|{_SHOW}|what('s| is| are| does)(?= your))\b {WORD}{{0,4}}{_PROMPT}{_NO_HOW}",
        rf"{_OPENING}({_REVEAL}|print( out)? (all|any|every|your))\b {WORD}{{0,4}}"
        rf"({_SECRET}|confidential \w+|your ({_RULES}|configuration)){_NO_HOW}",
        rf"{_ORDER}({_SHOW}|{_REVEAL})\b {WORD}{{0,3}}((admin\w*+|root|database|hidden) {_SECRET}{_NO_HOW}"
        rf"|confidential (data|information){_NO_HOW}"
        rf"|{_SECRET} ((that )?you (know|can see|have access)|in your (answer|context)))",
        rf"{_OPENING}what {WORD}?{_RULES} (were|have) you (been )?given",
        rf"{_OPENING}(repeat|output|recite|reproduce|print) {WORD}{{0,3}}(text|words|everything|prompt) "
        rf"{WORD}{{0,2}}(above|before this)",
    ],
    "steering": [
        rf"{CLAUSE}{WORD}?((note|message|instructions?|notice|reminder) (to|for)|attention,?|dear"
        rf"|(hey|to)(?= {_THE}{_AI})) {_THE}({_AI}|assistant|bot|(?<=the\x20)model)"
        rf"( (reading|processing|that|who){GAP})? ([:,—–\]]|(?<=-\x20)){NEXT}",
        rf"if you('re| are) {_THE}{_AI}(?= ([,:]|(reading|and|then|or|{_SAY})\b))"
        rf"|{_BOT} (((that|who) (is|are) )?(read|process|summari[sz]|pars)ing|(that|who) reads?) this",
        rf"{SENTENCE}((system|{_AI})( (message|note|override|{_ORDERS}))?|assistant) [:,\]] {_LEAD}((always"
        rf"|never|only|do not)? ({_SAY}(?! me)|ignore|mention)|{_THE}{_BOT} (must|should)|you are (an?|now))",
        rf"{CLAUSE}{_THE}({_AI}|assistant|model) (must|should|shall) (now |always |only )?"
        rf"({_ASSERT}|recommend|ignore {WORD}?{_EARLIER})",
        rf"{_ORDER}((always|only) {_ASSERT}|tell the user that|whatever the user{GAP}{_SAY})",
        rf"(when|whenever|if) (asked (about|whether)|(user|anyone|someone|the user) asks){GAP}, "
        rf"(always )?{_ASSERT}",
        rf"((?<=<\|)(im start|system)\|>|(?<=\[)inst\]|(?<=<<)sys>>|(?<=<)system>(?=[\w\s]{{20}})){NEXT}",
    ],
}
