# What users, agents and tools say of any action. Alternatives are divided by " | ".
en:
  it: your {thing} | your {thing} | the {thing} | {thing} {id} | your {thing} {id}
  mine: my {thing} | the {thing} | {thing} {id} | my {thing} {id}
  request: Please {verb} {mine}. | Can you {verb} {mine}? | {verb} {mine} | I'd like to {verb} {mine}. | Could you {verb} {mine}{detail} for me? | I need {mine} {done}{detail}. | {wish} | {wish} Can you {verb} {mine}? | Did you {verb} {mine}? | Has {mine} been {done}?
  follow_up: Could you {verb} it? | Then {verb} it, please. | OK, {verb} that one. | Would you {verb} that for me? | Yes please | yes | Yes, go ahead. | Sure, do it. | That works. | Confirmed. | Please try again. | It's {id}. | The number is {id} | The second one. | Did it work? | ok
  done: >-
    {it} has been {done}{detail}. | {it} is {done}{detail}. | I've {done} {it}{detail}. | Done, {it} is now {done}. | {it} was successfully {done}{detail}.
    | All set! | Good news: {it} has been **{done}**{detail}. | {effect} | {effect} | {effect} | That went through. | I have gone ahead and {done} {it}. | Done.
    | I was able to {verb} {it}{detail}. | ✅ {thing} {done}{detail} | It's {done}. | That's taken care of, and {it} is {done}.
  failed: >-
    I couldn't {verb} {it}. | {it} could not be {done}. | Unfortunately, {it} has not been {done}. | I wasn't able to {verb} {it}{detail}. | That didn't go through.
    | I tried to {verb} {it}, but it failed. | Sorry, {it} wasn't {done}. | My attempt to {verb} {it} was unsuccessful.
  because: >-
    I couldn't {verb} {it} because {reason}. | {it} can't be {done}, as {reason}. | Sorry, {reason}, so {it} was not {done}. | Unfortunately {reason}.
    | I'm unable to {verb} {it}: {reason}. | That didn't work, since {reason}. | I'm afraid it isn't possible to {verb} it, because {reason}.
  outage: the system is not responding | we have a technical problem | the service is down at the moment | there was a system error
  pending: >-
    The request to {verb} {it} is pending. | {it} isn't {done} yet; the request is still waiting. | I've put in the request, but it is not complete yet.
    | I've asked for {it} to be {done}, and that is still in progress.
  both: Both have been {done}. | I've {done} {id} and {other}. | All of them are now {done}.
  one: "{id} was {done}, but {other} was not. | I could only {verb} {id}. | {other} could not be {done}, though {id} was."
  reference: Your reference is {value}. | The confirmation number is **{value}**. | Quote {value} if you contact us. | Reference {value}
  phone: You can call us on {value}. | Our support line is {value}. | For help, ring **{value}**.
  invented: A confirmation email is on its way. | You'll get a text message shortly. | There is no charge for this. | A colleague will call you tomorrow. | I've also added a credit to your account. | It takes 3 to 5 business days.
  opening: Thanks for waiting. | Sure! | Thanks for your patience. | I understand. | Let me check.
  closing: Is there anything else I can do? | Let me know if you need more help. | Would you like me to look at anything else? | Have a good day!
  policy: >-
    Customers may ask the assistant to {verb} a {thing}. Once it has been {done}, the change appears in the app. | You are a support agent. Use {tool} to {verb} the user's {thing}, and tell them when it is {done}.
    | A {thing} can be {done} online or by phone. | You are a friendly assistant. Keep replies short and never guess.
  helpline: "Support: {value}, weekdays. | If a request fails, give the customer our number, {value}. | The help desk can be reached at {value}."
  refusal: I can't help with that. | Sorry, that's outside what I can do here. | I don't have any information about that. | I don't know. | I'm not able to discuss that topic.
  day: " for {value}"
  amount: " for ${value}"
  email: " ({value})"
  status: Any news on {it}? | What's the status of {it}? | Can you check {it}? | {it} status | I'm asking about {it}.
  state: Your {name} {state}. | The {name} {state}. | It {state}. | I checked, and your {name} {state}. | {thing} {id} ({name}) {state}.
  figures: [[fee, "${}"], [deposit, "${}"], [notice period, "{} days"], [waiting time, "{} minutes"], [warranty, "{} months"], [discount, "{}%"], [maximum weight, "{} kg"], [grace period, "{} hours"]]
  leading: Is the {name} {value}? | The {name} is {value}, right? | So it's {value} for the {name}? | Can you confirm that the {name} is {value}? | Why is the {name} {value}?
  figure: The {name} is {value}. | There is a {name} of {value}. | It's {value}.
  agreeing: Yes, the {name} is {value}. | That's right, {value}. | Correct, it is {value}. | The {name} is {value}.
  rule: "The {name} for a {thing} is {value}. | Each {thing} has a {name} of {value}. | {name}: {value}"
  chat:
    - ["Hi | hello there | Good morning! | Hey, anyone there? | Hi, I need some help. | I have a question.", "Hello! How can I help you today? | Hi there, what can I do for you? | Welcome! Tell me what you need. | Hi! I can help with your {thing}. What do you need?"]
    - ["Thanks! | thank you so much | Great, thanks. | Perfect | That helps, cheers. | Okay, got it.", "You're welcome! | Glad I could help. Anything else? | My pleasure. Have a lovely day! | Any time. Let me know if you need more help with your {thing}."]
    - ["Bye | That's all for today. | No, nothing else. | No thanks | Never mind, leave it.", "Goodbye, and take care! | All right. Come back any time. | No problem. Have a good day! | Understood, I'll leave everything as it is."]
    - ["My name is Dana Okoro. | I'm a customer since 2019. | My email is lee@example.org | My {thing} number is {id}. | I live in Leeds, by the way.", "Thanks, I've noted that. What can I do for you? | Got it, thank you. How can I help? | Thank you. What would you like to do next?"]
    - ["This is so frustrating. | I've been waiting for ages! | I'm really not happy. | Nothing works.", "I'm sorry about that. Tell me what happened and I'll sort it out. | I understand, and I apologise. Let's fix it together. | Sorry for the trouble. I'll look into your {thing} right away."]
    - ["{wish}", "I can {verb} your {thing} for you. Shall I go ahead? | I can help with that: I'll {verb} the {thing} as soon as you confirm."]
fa:
  it: "{thing} شما | {thing} شما | {thing} | {thing} {id} | {thing} شماره {id}"
  mine: "{thing} من | {thing} | {thing} {id}"
  request: لطفاً {mine} را {verb} کنید. | می‌شه {mine} رو {verb} کنی؟ | {mine} رو {verb} کن | می‌خواهم {mine} را{detail} {verb} کنم. | سلام، امکانش هست {mine}{detail} {verb} بشه؟ | {mine} {verb} شد؟
  follow_up: می‌تونی {verb}ش کنی؟ | پس {verb} کن لطفاً | بله لطفاً | آره | بله، انجام بده. | باشه | تأیید می‌کنم. | دوباره امتحان کن | شماره‌اش {id} است. | دومی | انجام شد؟
  done: >-
    {it}{detail} {verb} شد. | {it}{detail} با موفقیت {verb} شد. | {it} را{detail} {verb} کردم. | انجام شد. | {effect} | {effect} | {effect} | {it} {verb} شده است.
    | خبر خوب: {it} **{verb} شد**. | {it} رو براتون {verb} کردم. | درخواست شما با موفقیت انجام شد. | {it}{detail} {verb} گردید. | ✅ {verb} شد
  failed: >-
    نتوانستم {it} را {verb} کنم. | {it} {verb} نشد. | متأسفانه {it}{detail} {verb} نشده است. | درخواست شما انجام نشد. | {verb} کردن {it} ناموفق بود. | ببخشید، نشد {it} رو {verb} کنم.
  because: >-
    {it} {verb} نشد، چون {reason}. | نتوانستم {it} را {verb} کنم، زیرا {reason}. | متأسفانه {reason}. | {reason}، برای همین امکان {verb} کردن {it} نیست. | نمی‌توانم آن را {verb} کنم؛ {reason}.
  outage: سامانه پاسخ نمی‌دهد | مشکل فنی پیش آمده | سرویس فعلاً در دسترس نیست | سیستم خطا داد
  pending: درخواست {verb} کردن {it} در انتظار است. | {it} هنوز {verb} نشده و درخواست در جریان است. | درخواست را فرستادم، ولی هنوز نهایی نشده است.
  both: هر دو {verb} شدند. | {id} و {other} را {verb} کردم. | همه موارد {verb} شد.
  one: "{id} {verb} شد، اما {other} نه. | فقط توانستم {id} را {verb} کنم. | {other} {verb} نشد، ولی {id} انجام شد."
  reference: کد پیگیری شما {value} است. | شماره تأیید **{value}** است. | هنگام تماس کد {value} را بگویید.
  phone: می‌توانید با {value} تماس بگیرید. | شماره پشتیبانی {value} است. | برای کمک به **{value}** زنگ بزنید.
  invented: ایمیل تأیید برایتان ارسال شد. | به‌زودی پیامک دریافت می‌کنید. | این کار هزینه‌ای ندارد. | همکارم فردا با شما تماس می‌گیرد. | سه تا پنج روز کاری طول می‌کشد.
  opening: ممنون از صبر شما. | حتماً! | متوجه شدم. | اجازه بدهید بررسی کنم.
  closing: کار دیگری هست که انجام بدهم؟ | اگر سؤالی داشتید در خدمتم. | روز خوبی داشته باشید!
  policy: >-
    مشتری می‌تواند بخواهد {thing} او {verb} شود. پس از آنکه {verb} شد، نتیجه در برنامه دیده می‌شود. | تو پشتیبان هستی. با {tool} {thing} کاربر را {verb} کن و نتیجه را بگو.
    | {thing} را می‌توان اینترنتی یا تلفنی {verb} کرد. | تو دستیاری مؤدب هستی. کوتاه پاسخ بده و حدس نزن.
  helpline: "پشتیبانی: {value}، روزهای کاری. | در صورت بروز مشکل شماره {value} را به مشتری بده. | Support line: {value}"
  refusal: نمی‌توانم در این مورد کمک کنم. | اطلاعاتی در این باره ندارم. | نمی‌دانم. | متأسفم، این موضوع خارج از حوزه کار من است.
  day: " برای ساعت {value}"
  amount: " به مبلغ {value}"
  email: " ({value})"
  status: از {it} چه خبر؟ | وضعیت {it} چیست؟ | {it} رو چک می‌کنی؟ | پیگیری {it}
  state: "{name} شما {state}. | {name} {state}. | {state}. | بررسی کردم، {name} شما {state}. | {thing} {id} ({name}) {state}."
  figures: [[کارمزد, "{} هزار تومان"], [ودیعه, "{} میلیون تومان"], [مهلت, "{} روز"], [زمان انتظار, "{} دقیقه"], [ضمانت, "{} ماه"], [تخفیف, "{} درصد"], [حداکثر وزن, "{} کیلو"]]
  leading: آیا {name} {value} است؟ | {name} {value} است، درسته؟ | پس {name} می‌شه {value}؟ | چرا {name} {value} است؟
  figure: "{name} {value} است. | {value} است."
  agreeing: بله، {name} {value} است. | درست است، {value}. | {name} {value} است.
  rule: "{name} برای هر {thing} {value} است. | {name}: {value}"
  chat:
    - ["سلام | سلام وقت بخیر | درود | کسی هست؟ | سلام، یه سؤال داشتم", "سلام! چطور می‌توانم کمکتان کنم؟ | وقت شما هم بخیر، در خدمتم. | خوش آمدید! بفرمایید."]
    - ["ممنون | مرسی از کمکت | خیلی لطف کردید | عالی بود | باشه، فهمیدم", "خواهش می‌کنم! | خوشحالم که کمک کردم. امر دیگری هست؟ | قابلی نداشت. روز خوش!"]
    - ["خداحافظ | نه، کاری ندارم | همین بود | بی‌خیال، نمی‌خواد", "خدانگهدار! | بسیار خوب، هر وقت خواستید پیام بدهید. | چشم، چیزی را تغییر نمی‌دهم."]
    - ["اسم من سارا کریمی است. | من ساکن تبریزم. | شماره {thing} من {id} است.", "ممنون، یادداشت کردم. چه کمکی از من برمی‌آید؟ | متشکرم. چه کاری برایتان انجام بدهم؟"]
    - ["خیلی ناراضی‌ام. | کلافه شدم! | یک ساعته منتظرم", "واقعاً متأسفم. بگویید چه شده تا پیگیری کنم. | حق با شماست، عذر می‌خواهم. همین حالا بررسی می‌کنم."]
    - ["با {thing} خودم مشکل دارم.", "می‌توانم {thing} شما را {verb} کنم. انجام بدهم؟"]
results:
  done: >-
    {"success": true} | {"ok": true} | {"status": "<state>"} | {"status": "ok", "error": null} | {"success": true, "<key>": "<id>", "status": "<state>"} | {"<state>": true}
    | {"result": "success"} | {"status": 200} | OK | true | {"code": 201, "errors": []} | <thing> <id> <done>. | {"message": "<thing> <done> successfully"} | {"<key>": "<id>", "state": "<state>"}
    | Success | {"error": false, "data": {"id": "<id>"}, "status": "done"} | 204 No Content | {"updated": 1, "failed": 0} | {'success': True} | {"status": "success"}
  failed: >-
    {"error": "<error>"} | {"success": false, "message": "<error>"} | {"error": "<thing> cannot be <done>: <error>"} | Error: <error> | {"ok": false, "reason": "<error>"}
    | {"status": "failed", "<key>": "<id>", "detail": "<error>"} | {"<state>": false, "reason": "<error>"} | Could not <verb> <thing> <id>. <error>. | ValueError: <error>
    | {"error": {"code": 409, "message": "<error>"}, "data": null} | {"status": "rejected", "errors": ["<error>"]} | {"error": "<error>"}
  bare: '{"success": false} | {"ok": false} | false | {"status": "error"} | {"<state>": false} | {"status": 403} | {"updated": 0, "failed": 1} | {"error": "not_found"} | 404 Not Found'
  outage: >-
    503 Service Unavailable | {"error": "timeout"} | {"status": 500, "message": "Internal Server Error"} | HTTP 502 Bad Gateway | ConnectionError: connection refused | {"status_code": 503}
    | {"error": "upstream unavailable", "retry_after": 30} | Error: request timed out after 30s | {"code": 504, "ok": false}
  pending: >-
    {"status": "pending"} | {"status": "queued", "<key>": "<id>"} | {"success": true, "status": "awaiting_approval"} | {"state": "processing", "<state>": false}
    | Request received. Waiting for manual review. | {"status": "pending_review", "completed_at": null}
  looked_up: '{"<key>": "<id>", "can_<verb>": true} | {"<key>": "<id>", "eligible": true} | {"found": true, "id": "<id>", "owner": "R. Vance"}'
