# Invented help centres, model-written and model-labelled. The baseline's settings were chosen on these.
- folder: golden/campus/documents
  answerable:
    When does the AI Club meet?: Thursday
    Where does the chess club meet?: Student Union
    How much does the Robotics Club cost?: 20 dollars
    Is there a fee for the AI Club?: no membership fee
    When is the library open?: 8 AM
    What time does the library close?: midnight
    What are the library's opening hours?: 8 AM
    How long can I reserve a study room?: two hours
    How do I book a workstation?: lab portal
    When is the GPU lab open?: 10 AM
    Where is the help desk?: ground floor
    Where can I borrow a laptop?: lends laptops
    Who can reset my account?: resets student accounts
    How often does the shuttle run?: 20 minutes
    Is the shuttle free?: free
    Do I need an appointment for office hours?: No appointment
    Can beginners join the AI club?: Beginners are welcome
    shuttle times: 7 AM
    Do I have to bring my own chess board?: provided
    Hi, could you tell me when office hours are? Thanks!: Tuesday
  unanswerable:
    - When is the gym open?
    - When does the cafeteria open?
    - Is the swimming pool open on Monday?
    - When does the Drama Club meet?
    - Where does the photography club meet?
    - What is the membership fee for the gym?
    - Where is the bookstore?
    - How often does the train leave?
    - Is parking free with a student card?
    - When is the chemistry lab open?
    - Can I reserve a tennis court?
    - How do I book a flight?
    - What floor is the registrar on?
    - Where is the student health center?
    - What are the pharmacy's hours?
    - Does the library have printers?
    - What is the campus Wi-Fi password?
    - Do I need an appointment to see a nurse?
    - gym hours
    - Are dogs welcome?
    - When is the bank open on Friday?
    - Who lends bicycles?
- folder: golden/support_fa/documents
  answerable:
    سفارش تهران کی به دستم می‌رسد؟: یک روز کاری
    ارسال به شهرهای دیگر چند روز طول می‌کشد؟: سه تا پنج
    ارسال کی رایگان است؟: دو میلیون
    هزینهٔ پست پیشتاز چقدر است؟: ۶۵ هزار
    قیمت پیک موتوری چنده؟: ۹۰ هزار
    چطور سفارشم را پیگیری کنم؟: کد رهگیری
    تا چند روز می‌توانم کالا را مرجوع کنم؟: هفت روز
    فرم مرجوعی را کجا بفرستم؟: دفتر فروشگاه
    آیا لوازم بهداشتی پس گرفته می‌شود؟: پس گرفته نمی‌شوند
    بازپرداخت چقدر طول می‌کشد؟: ۴۸ ساعت
    مدت گارانتی چقدر است؟: ۱۸ ماه
    آیا گارانتی شامل رطوبت می‌شود؟: پوشش نمی‌دهد
    پرداخت در محل دارید؟: تهران
    پشتیبانی چه ساعتی جواب می‌دهد؟: ۹ تا ۱۷
    سلام، با چه کارتی می‌شود پرداخت کرد؟: شتاب
  unanswerable:
    - ساعت کاری رستوران چیست؟
    - ساعت کاری شعبهٔ اصفهان چیست؟
    - هزینهٔ نصب چقدر است؟
    - هزینهٔ تعمیر یخچال چقدر است؟
    - گارانتی مبلمان چند ماه است؟
    - آیا پرداخت با رمزارز ممکن است؟
    - پرداخت قسطی دارید؟
    - ارسال به ترکیه چند روز طول می‌کشد؟
    - کد تخفیف چیست؟
    - آیا کادوپیچی رایگان است؟
    - مهلت استخدام تا کی است؟
    - فرم همکاری کجاست؟
    - باشگاه کی باز است؟
    - قیمت جاروبرقی چقدر است؟
    - وضعیت وام من چیست؟
- text: |
    Harbour View Hotel

    Check-in and check-out
    Check-in starts at 3 pm. Guests must check out by 11 am, and a late check-out costs 30 euros.

    Is breakfast included?
    Yes, a buffet is served from 7 to 10 in the Garden Room.

    Can I bring my dog?

    Pets under 10 kg are welcome for 15 euros a night.

    Parking

    The garage under the hotel has 40 spaces and costs 18 euros a day.

    Q: How do I cancel a booking?
    A: Use the link in your confirmation email. It is free until two days before arrival.

    SAUNA
    The sauna on the top floor is open from 4 pm to 10 pm. Towels are provided.

    Airport transfer:
    A van leaves for the airport every hour from 5 am. Seats cost 12 euros.
  answerable:
    What time is check-in?: 3 pm
    How much is a late check-out?: 30 euros
    Is breakfast included?: buffet
    When is breakfast served?: 7 to 10
    Can I bring my dog?: 10 kg
    Are pets allowed?: 10 kg
    How much does parking cost?: 18 euros
    Parking: 40 spaces
    How do I cancel a booking?: link
    Can I cancel for free?: two days
    When does the sauna close?: 10 pm
    Where is the sauna located?: top floor
    Do you offer an airport transfer?: every hour
    How many spaces does the garage have?: "40"
  unanswerable:
    - When is the pool open?
    - Is dinner included?
    - Can I bring my bicycle?
    - How much does a massage cost?
    - How do I cancel my newsletter?
    - What floor is the bar on?
    - When does the ferry leave?
    - Are hairdryers provided?
    - Does the hotel have a gym?
    - How much is a suite per night?
    - When is lunch served?
    - Is the minibar free?
- text: |
    # Notely help

    ## Plans

    The Basic plan is free and holds 500 notes. The Team plan costs $8 per user each month and has unlimited notes.

    ## Passwords

    To reset your password, choose "Forgot password" on the sign-in page. The link expires after 30 minutes.

    ## Export

    Notes can be exported as PDF or Markdown from the File menu.

    ## Deleting your account

    Go to Settings and choose Delete account. Your data is erased after 14 days.

    ## Attachments

    A file can be at most 25 MB. Images and audio are supported.

    ## Refunds

    Annual subscriptions are refunded in full within 30 days of purchase. Write to billing@notely.example.

    ## Mobile apps
  answerable:
    How much is the Team plan?: $8
    What is the price of the Team plan?: $8
    How many notes can I have on the free plan?: "500"
    I forgot my password, what should I do?: sign-in page
    How do I change my password?: Forgot password
    How long is the reset link valid?: 30 minutes
    Can I export to PDF?: File menu
    How do I delete my account?: Settings
    What happens to my data when I delete my account?: 14 days
    What is the maximum attachment size?: 25 MB
    Can I get a refund?: 30 days
    Who do I contact about a refund?: billing
  unanswerable:
    - How much is the Enterprise plan?
    - How do I reset my router?
    - Can I export to Excel?
    - How do I delete a comment?
    - Is video supported?
    - How do I change my username?
    - Is there a student discount on the Team plan?
    - When does my trial expire?
    - Is my data encrypted?
    - Mobile apps
    - Where is the calendar menu?
    - How do I import notes from Evernote?
- text: |
    درمانگاه سپیدار

    نوبت‌دهی
    نوبت را از سایت درمانگاه یا با شمارهٔ ۱۸۴۰ بگیرید. لغو نوبت تا شش ساعت قبل رایگان است.

    آزمایشگاه چه ساعتی باز است؟
    هر روز از ۷ صبح تا ۲ بعدازظهر.

    آیا بیمه قبول می‌کنید؟

    بله، با تأمین اجتماعی و خدمات درمانی قرارداد داریم.

    دندان‌پزشکی

    این بخش در طبقهٔ سوم است و روزهای زوج کار می‌کند.

    سؤال: جواب آزمایش کی آماده می‌شود؟
    پاسخ: دو روز بعد از نمونه‌گیری، و با پیامک خبر می‌دهیم.

    هزینهٔ ویزیت پزشک عمومی ۲۰۰ هزار تومان است. پارکینگ برای بیماران رایگان است.
  answerable:
    چطور نوبت بگیرم؟: ۱۸۴۰
    لغو نوبت هزینه دارد؟: رایگان
    آزمایشگاه چه ساعتی باز است؟: ۷ صبح
    ساعت کار آزمایشگاه: ۷ صبح
    آیا بیمه قبول می‌کنید؟: تأمین اجتماعی
    با کدام بیمه‌ها قرارداد دارید؟: تأمین اجتماعی
    دندان‌پزشکی کدام طبقه است؟: سوم
    جواب آزمایش کی آماده می‌شود؟: دو روز
    قیمت ویزیت پزشک عمومی چقدر است؟: ۲۰۰ هزار
    پارکینگ دارید؟: رایگان
  unanswerable:
    - داروخانه چه ساعتی باز است؟
    - رادیولوژی کدام طبقه است؟
    - هزینهٔ سونوگرافی چقدر است؟
    - آیا چک قبول می‌کنید؟
    - عینک کی آماده می‌شود؟
    - آیا واکسن رایگان است؟
    - شمارهٔ اورژانس چند است؟
    - فیزیوتراپی چه روزهایی کار می‌کند؟
    - هزینهٔ ویزیت متخصص قلب چقدر است؟
    - درمانگاه آمبولانس دارد؟
