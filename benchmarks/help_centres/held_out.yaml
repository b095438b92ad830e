# Invented help centres, model-written and model-labelled. Never choose a setting on these.
- text: |
    # Millbrook town services

    ## Bins

    Household rubbish is collected every Wednesday. Recycling is collected every second Friday. Put bins out by 6 am.

    ## Bulky items

    We pick up sofas and mattresses for £25 an item. Book a pickup online at least three days ahead.

    ## Resident parking permits

    A permit costs £60 a year. Apply with proof of address and your vehicle registration.

    ## Leisure centre

    The leisure centre is open from 6 am to 9 pm. A swim costs £4, and children under five swim free.

    ## Council tax

    Council tax is due on the first of each month. People who live alone get a 25% discount.

    ## Potholes

    Report a pothole by calling 0100 555 010. Most are repaired within ten working days.

    ## Allotments

    The waiting list for an allotment is about two years.
  answerable:
    When is rubbish collected?: Wednesday
    What day is recycling?: Friday
    What time should I put my bins out?: 6 am
    How do I get rid of a sofa?: £25
    How much is a parking permit?: £60
    What do I need to apply for a permit?: proof of address
    When does the leisure centre close?: 9 pm
    How much does it cost to swim?: £4
    When do I have to pay council tax?: first of each month
    I live alone. Do I get a discount?: 25%
    How can I report a pothole?: 0100 555 010
    How long does it take to fix a pothole?: ten working days
    How long is the wait for an allotment?: two years
    Will you take my old mattress?: £25
    leisure centre hours: 6 am
  unanswerable:
    - When is the museum open?
    - When are Christmas trees collected?
    - How much does a fishing permit cost?
    - How do I report graffiti?
    - When is my rent due?
    - How long is the waiting list for housing?
    - Do veterans get a discount?
    - How do I book a wedding?
    - When does the garden centre open?
    - How do I apply for a passport?
    - Does the leisure centre have a climbing wall?
    - When will the streetlight be repaired?
    - Do children ride the bus free?
    - How much is road tax?
    - cemetery opening times
- text: |
    Pedal & Go: frequently asked questions

    How do I unlock a bike?
    Scan the code on the handlebar with the app.

    What does a ride cost?
    The first 30 minutes are $2, and each further minute is 10 cents.

    Monthly pass

    For $19 you get unlimited rides of up to 45 minutes. It renews automatically.

    1. Where can I return the bike?

    At any green dock. Leaving it elsewhere brings a $15 fine.

    Age limit
    Riders must be 16 or older.

    **Do you provide helmets?**

    No, please bring your own.

    Lost property
    Items found in baskets are kept at our Canal Street depot for 30 days. The depot is open on weekdays from 9 to 5.

    Q. What if I get a flat tire? A. Dock the bike and press the red button, and the ride is refunded.
  answerable:
    How do I unlock a bike?: Scan the code
    How much is a ride?: $2
    What does a ride cost?: $2
    How much does the monthly pass cost?: $19
    Does the pass renew automatically?: renews
    Where can I return the bike?: green dock
    How big is the fine?: $15
    Is there an age limit?: "16"
    How old do riders have to be?: "16"
    Do you provide helmets?: bring your own
    Lost property: Canal Street
    When is the depot open?: 9 to 5
    My bike has a flat tire: red button
    How long do you keep lost items?: 30 days
  unanswerable:
    - How do I unlock a scooter?
    - What does insurance cost?
    - How much is the annual pass?
    - Is there a weight limit?
    - Do you provide child seats?
    - When is the shop open?
    - Where can I return a key?
    - What if I get a speeding ticket?
    - Does the app work on Android?
    - Is my deposit refunded?
    - Where do I enter a promo code?
    - Can I take the bike on the subway?
- text: |
    # آموزشگاه زبان پرتو

    ## ثبت‌نام

    ثبت‌نام ترم پاییز تا ۲۰ شهریور ادامه دارد. برای ثبت‌نام کارت ملی و یک قطعه عکس لازم است.

    ## شهریه

    شهریهٔ دورهٔ انگلیسی سه میلیون تومان و شهریهٔ دورهٔ آلمانی چهار میلیون تومان است. شهریه را می‌توان در دو قسط پرداخت.

    ## تعیین سطح

    آزمون تعیین سطح پنجشنبه‌ها ساعت ۱۰ برگزار می‌شود و رایگان است.

    ## غیبت

    هر زبان‌آموز حداکثر سه جلسه غیبت مجاز دارد.

    ## کتابخانه

    کتابخانه در طبقهٔ دوم است و از ۸ تا ۱۸ باز است. هر کتاب دو هفته امانت داده می‌شود.

    ## مدرک

    مدرک پایان دوره یک ماه پس از امتحان صادر می‌شود.
  answerable:
    مهلت ثبت‌نام ترم پاییز تا کی است؟: ۲۰ شهریور
    برای ثبت‌نام چه چیزی لازم است؟: کارت ملی
    شهریهٔ آلمانی چقدر است؟: چهار میلیون
    هزینهٔ دورهٔ انگلیسی چنده؟: سه میلیون
    می‌شود شهریه را قسطی داد؟: دو قسط
    آزمون تعیین سطح چه روزی است؟: پنجشنبه
    چند جلسه می‌توانم غیبت کنم؟: سه جلسه
    کتابخانه کجاست؟: طبقهٔ دوم
    ساعت کار کتابخانه چیست؟: ۸ تا ۱۸
    مدرک کی صادر می‌شود؟: یک ماه
    کتاب را چه مدت امانت می‌دهید؟: دو هفته
    مدرکم را کی می‌گیرم؟: یک ماه
  unanswerable:
    - شهریهٔ دورهٔ فرانسوی چقدر است؟
    - بوفه کی باز است؟
    - نمازخانه در کدام طبقه است؟
    - آزمون آیلتس کی برگزار می‌شود؟
    - آیا پارکینگ رایگان است؟
    - ویزا کی صادر می‌شود؟
    - برای استخدام چه چیزی لازم است؟
    - ثبت‌نام اردو تا کی ادامه دارد؟
    - جشن پایان سال کی است؟
    - کتابخانه اینترنت دارد؟
    - تبلت امانت می‌دهید؟
    - خوابگاه دارید؟
- text: |
    پرسش‌های رایج اینترنت آوا

    چطور رمز مودم را عوض کنم؟
    وارد صفحهٔ تنظیمات شوید و در بخش امنیت رمز تازه را بنویسید.

    نصب چند روز طول می‌کشد؟

    کارشناس ما حداکثر سه روز کاری بعد می‌آید.

    بستهٔ شبانه

    از ساعت ۲ تا ۷ بامداد مصرف نیم‌بها حساب می‌شود.

    پرداخت قبض:
    قبض را تا دهم هر ماه از اپلیکیشن بپردازید. جریمهٔ دیرکرد پنج درصد است.

    س: آیا می‌توانم اشتراک را به نشانی دیگری منتقل کنم؟
    ج: بله، با پرداخت ۱۰۰ هزار تومان.

    گارانتی مودم
    مودم‌ها دو سال ضمانت تعویض دارند.
  answerable:
    چطور رمز مودم را عوض کنم؟: تنظیمات
    تغییر رمز مودم: تنظیمات
    نصب چند روز طول می‌کشد؟: سه روز
    کارشناس کی می‌آید؟: سه روز
    بستهٔ شبانه: ۲ تا ۷
    بستهٔ شبانه از چه ساعتی شروع می‌شود؟: ۲ تا ۷
    قبض را تا کی باید پرداخت کنم؟: دهم
    جریمهٔ دیرکرد چقدر است؟: پنج درصد
    می‌توانم اشتراکم را منتقل کنم؟: ۱۰۰ هزار
    مودم چند سال گارانتی دارد؟: دو سال
  unanswerable:
    - چطور سیم‌کارت را عوض کنم؟
    - تعمیر چند روز طول می‌کشد؟
    - بستهٔ دانشجویی چیست؟
    - جریمهٔ فسخ قرارداد چقدر است؟
    - گوشی چند سال گارانتی دارد؟
    - سرعت اینترنت چقدر است؟
    - نشانی دفتر مرکزی کجاست؟
    - چطور رمز ایمیل را عوض کنم؟
    - مالیات چند درصد است؟
    - آیا می‌توانم با چک پرداخت کنم؟
