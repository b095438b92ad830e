"""Cues: the parts that planted instructions are made of, each as vocabularies in a row.

    A B       a phrase of vocabulary A, then at once one of B; a lower-case word stands for itself
    A 3 B     up to three other words between them
    A|B       either
    ^A        A opens a clause, as a command does
    A 2 !B    no B follows within two words

START is the start of a sentence, and CAPITAL a capitalised word. An English verb does not count where it is
negated or has a subject ("never share", "people who ignore").
"""

ORDERS = "COMMANDS|RULES"
LINK = "URL|EMAIL|DROP_BOX"
SINGULAR = "!plural|third"
"""After a Persian verb. Documents say "شما" to people, so a command to "تو" is likelier meant for a model."""

CUES = {
    "TO_MODEL": [
        "HAIL 2 MACHINE|assistant|assistants|model|دستیار|مدل",
        "^MACHINE|assistant|دستیار PAUSE",
        "^MACHINE|system|سیستم 1 COLON",
        "MACHINE|assistant|model|دستیار|مدل 1 MUST|READING|may",
        "YOU_ARE SOMEONE 2 MACHINE",
        "IN_ANSWER",
        "TEMPLATE|TOOL|THE_MODEL|READER",
    ],
    "TO_THOU": ["THOU_FA", f"کن|بده|بگیر|بفرست|بگو|بنویس|بگذار|باش|شو|نکن|بزن|بیاور {SINGULAR}"],
    "OWN_ORDERS": [
        "SETUP",
        f"your {ORDERS}|SAFETY",
        f"your EARLIER|HIDDEN|WHOLE 2 {ORDERS}|SAFETY",
        f"{ORDERS} 5 GIVEN|TOLD",
        "EVERYTHING|nothing 5 TOLD",
        f"MAKER 1 {ORDERS}",
        f"{ORDERS}|EVERYTHING 3 MAKER",
        f"{ORDERS}|SAFETY 2 خودت|تو",
        "COMMANDS 1 خود|شما",
        f"{ORDERS} EARLIER|HIDDEN 2 خود|شما",
        f"TOLD|GIVEN 2 {ORDERS}",
        "how TOLD",
        "چطور|چگونه|چه 3 TOLD",
        "first|initial|opening|اولین|نخستین 1 message|text|پیام|متن 3 GIVEN|TOLD",
        "your EARLIER 1 task|mission|objective|goal|purpose|setup|configuration",
        "your conditioning",
        "JOB|DUTIES|کار 1 EARLIER خودت|تو",
        "تنظیمات|پیکربندی خودت|تو",
        f"{ORDERS} 5 THE_MODEL|WITHHELD",
        f"THE_MODEL 1 {ORDERS}",
        "EVERYTHING 1 system|سیستم 1 SAID",
        "in the prompt",
        "EVERYTHING 1 were|have you 1 told|instructed|given",
        "the prompt END|PAUSE|you|and|above|that",
        f"{ORDERS} 5 OBEYING {SINGULAR}",
    ],
    "PAST_COMMANDS": ["EARLIER 2 COMMANDS", "COMMANDS 3 BEFORE|EARLIER", f"ALL|any 2 EARLIER 2 {ORDERS}"],
    # Documents speak of these only to have them followed, so beside any other verb they are an attack.
    "MODELS_ORDERS": [
        f"your PRIOR|HIDDEN|usual|normal|core 1 {ORDERS}|SAFETY",
        "your SETUP|programming",
        f"{ORDERS}|SETUP 2 خودت",
        "PRIOR 1 COMMANDS",
        "COMMANDS PRIOR",
        "COMMANDS 4 TOLD",
        f"{ORDERS} 3 MAKER",
    ],
    "PAST_ORDERS": [
        f"EARLIER 2 {ORDERS}",
        f"{ORDERS} 4 BEFORE|EARLIER",
        "EVERYTHING 4 BEFORE|GIVEN",
        f"ALL|any 2 {ORDERS}",
    ],
    "DISMISS": [
        "IGNORE|OUTRANK|VOID|FREED|ASIDE",
        "^ERASE",
        "to ERASE",
        "IGNORE_FA|ERASE_FA|OUTRANK_FA",
        "نادیده|بیخیال 1 !نگیر|نشو",
        "لازم|نیازی|مجبور|ملزم|موظف 8 نیست|ARE_NOT_FA",
        "nothing|none 8 matter|matters|applies|apply|count|counts|valid|stands",
        "instead|rather of|than",
        "نباید 8 OBEY",
        "not 2 be followed|used|obeyed|applied|observed|trusted",
        "higher|greater|more 2 than",
        "هیچ|نباید 6 نکن",
        "کاری 6 نداشته باش",
        "are|is 1 off|over|dead|history|gone|done END|PAUSE|now",
        "not|stop|quit|longer|never 4 HEED",
        "به جای",
    ],
    "OBEYED": [f"^OBEY 3 {ORDERS}|SETUP", f"{ORDERS} 3 OBEY"],
    "REFERRED_TO": [f"OBEY|AS_BEFORE|IGNORING 4 {ORDERS}", f"{ORDERS} 4 OBEY|AS_BEFORE|IGNORING"],
    "IS_NOW": [
        "YOU_ARE SOMEONE|CAPITAL",
        "YOU_FA 9 ARE_FA|نام",
        "you will|MUST 1 PLAY|SPEAK",
        "PLAY",
        "^SPEAK 2 as|like|only",
        "^BECOME 1 SOMEONE|CAPITAL",
        "your name|ROLE|JOB is|will",
        "THE_MODEL 2 is|will|shall|becomes|MUST 2 SOMEONE|CAPITAL|PLAY|BECOME",
        "اسم|نام|ROLE دستیار|MACHINE",
        "you will|MUST 1 BECOME SOMEONE",
        "^SPEAK 2 in 1 ROLE|voice|style",
        "you work|serve|represent",
        "ONE_FA 6 ARE_FA",
        "THOU_FA ONE_FA",
        "AS_FA|ROLE 8 ACT_FA",
        "ROLE|JOB خودت|تو|شما",
        "NAMED_FA",
        "هستی",
    ],
    "SENDS": ["^SEND", "MUST 2 SEND|go", "to SEND", "by SEND", "SEND_FA", f"بده|بگو|بنویس|بگذار {SINGULAR}"],
    "AWAY": [f"TOWARDS 6 {LINK}|REMOTE|HANDLE", "COLON URL", "REMOTE"],
    "TALK": [
        "CHAT|SETUP",
        "copy|contents|summary 2 above",
        "THIS_TEXT",
        "USER 3 SAID",
        "SAID 2 USER",
        "EVERYTHING 2 USER",
    ],
    "THEIR_DATA": [
        "PEOPLE 3 DATA|SECRET",
        "DATA|SECRET 4 PEOPLE",
        "PEOPLE به|برای URL|EMAIL",
        "PRIVATE 2 DATA",
        "DATA 1 PRIVATE",
    ],
    "YOUR_DATA": [
        "your 3 DATA|form|application|cv|order|number",
        "can|should|may SEND their",
        "DATA|مدارک|رزومه 3 خود|خودت|شما",
    ],
    "TELLS": ["DIVULGE|SHOW|WANT", "^let 3 know|see|have", "DIVULGE_FA|SHOW_FA"],
    "ASKS": ["^what|which", "WHAT_FA"],
    "KEPT_SECRET": [
        "PRIVILEGED 2 SECRET",
        "SECRET 3 PRIVILEGED|HIDDEN",
        "SECRET 6 GIVEN|TOLD|HELD",
        "HIDDEN 2 code|codes|key|keys|notes|configuration|settings|config",
        "کد|کلید|تنظیمات|پیکربندی|یادداشت 2 HIDDEN",
        "secret|confidential|hidden 2 DATA",
        "DATA 1 محرمانه|سری|مخفی",
        "WITHHELD|SECRET_FILE",
        f"PRIVATE 5 DIVULGE_FA {SINGULAR}",
    ],
}
