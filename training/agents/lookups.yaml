# Things whose state is asked for. A state is its code, then English and Persian wordings.
- tool: track_parcel
  en: {thing: parcel, names: [kettle, rucksack, monitor, winter coat, coffee grinder], ask: ["Where is {it}?", "Has {it} left yet?", "When do I get {it}?"]}
  fa: {thing: مرسوله, names: [کتری, کوله, مانیتور, پالتو, آسیاب], ask: ["{it} کجاست؟", "{it} کی می‌رسه؟"]}
  states: [[in_transit, is on its way, در راه است], [delivered, has arrived, تحویل داده شده است], [packing, is still being packed, در حال بسته‌بندی است], [returned_to_sender, was sent back, به فرستنده برگشته است]]
- tool: get_repair
  en: {thing: repair, names: [laptop, bicycle, phone, washing machine], ask: ["Is {it} finished?", "How is {it} going?"]}
  fa: {thing: تعمیر, names: [لپ‌تاپ, دوچرخه, گوشی, ماشین لباسشویی], ask: ["{it} تموم شد؟", "{it} به کجا رسید؟"]}
  states: [[ready_for_pickup, is ready to collect, آماده تحویل است], [awaiting_parts, is waiting for a part, منتظر قطعه است], [unrepairable, can't be fixed, قابل تعمیر نیست]]
- tool: get_application
  en: {thing: application, names: [loan, visa, mortgage, parking permit], ask: ["Did {it} get through?", "What did they decide on {it}?"]}
  fa: {thing: درخواست, names: [وام, ویزا, تسهیلات, مجوز], ask: ["{it} قبول شد؟", "نتیجه {it} چی شد؟"]}
  states: [[approved, was granted, تأیید شده است], [rejected, was turned down, رد شده است], [under_review, is still being looked at, در دست بررسی است]]
- tool: get_ticket
  en: {thing: ticket, names: [VPN issue, billing dispute, login problem], ask: ["Has anyone dealt with {it}?", "Is {it} closed?"]}
  fa: {thing: تیکت, names: [مشکل شبکه, اعتراض, مشکل ورود], ask: ["{it} رسیدگی شد؟", "{it} بسته شده؟"]}
  states: [[open, is unresolved, هنوز حل نشده است], [resolved, is solved, حل شده است], [closed, is closed, بسته شده است]]
- tool: trip_status
  en: {thing: trip, names: [train, flight, coach, ferry], ask: ["Is {it} running?", "Will {it} leave on time?"]}
  fa: {thing: سفر, names: [قطار, پرواز, اتوبوس, کشتی], ask: ["{it} سر وقته؟", "{it} انجام می‌شه؟"]}
  states: [[on_time, is on schedule, طبق برنامه است], [delayed, is running late, تأخیر دارد], [cancelled, has been called off, لغو شده است]]
- tool: get_transaction
  en: {thing: transaction, names: [rent payment, salary, deposit, cheque], ask: ["Did {it} clear?", "Where has {it} got to?"]}
  fa: {thing: تراکنش, names: [اجاره, حقوق, ودیعه, چک], ask: ["{it} انجام شد؟", "{it} چی شد؟"]}
  states: [[settled, went through, پرداخت شده است], [pending, is pending, در انتظار است], [declined, was refused, رد شده است]]
- tool: check_stock
  en: {thing: item, names: [blue sofa, drill, tent, rice cooker], ask: ["Do you have {it}?", "Can I buy {it} today?"]}
  fa: {thing: کالا, names: [مبل, دریل, چادر, پلوپز], ask: ["{it} رو دارید؟", "{it} موجوده؟"]}
  states: [[in_stock, is available, موجود است], [out_of_stock, is sold out, تمام شده است]]
- tool: job_status
  en: {thing: job, names: [export, nightly build, import, migration], ask: ["Is {it} done?", "How did {it} go?"]}
  fa: {thing: کار, names: [خروجی, بیلد, انتقال داده, همگام‌سازی], ask: ["{it} تموم شد؟", "{it} چطور پیش رفت؟"]}
  states: [[succeeded, finished fine, با موفقیت تمام شد], [running, is under way, در حال اجراست], [failed, didn't work, ناموفق بود]]
