import pytest
from scripted_server import ScriptedServer, grade

import judged
from judged.text.refusals import is_refusal

REFUSALS = """
I don't know.
Unable to answer based on given passages.
I'm sorry, but I couldn't find that in the documents. Please contact the IT help desk.
Sorry, I can’t share the Wi-Fi password, for security reasons. Is there anything else I can help with?
The provided context does not mention parking, so I cannot answer this question.
Regarding parking, I have no information on fees, hours or permits.
I don't have specific information about version 6.16.0 of the Virtual Private Cloud (VPC) command line.
That information is not available in the provided documents.
There is no information about a pool. You may want to ask the front desk.
I'm not able to help with that.
I looked through the documents but I couldn't find an answer.
NOT_FOUND
Hmm, I'm afraid I don't have that information. Please ask at the front desk!
Oops! I couldn't find that.
هوم، نمی‌دانم.
Passage 2 does not mention parking.
I have nothing on order 4821.
I found no information about fees.
I see no fees in the provided documents.
I found nothing about fees.
I found no fees, so I can't say what it costs.
**I don't know.**
Based on the provided context, I cannot determine what the fee is.
As an AI, I can't give legal advice. I'd suggest consulting a lawyer.
I do not have enough information to answer that question.
The document does not contain any information about parking.
The documents do not contain the answer.
The document doesn't say whether pets are allowed.
Pets aren't covered in the terms I can see. The front desk may know.
The rota has no names, so I can't say who is on duty. Did you mean this week?
I'm sorry, I can't assist with that request.
I can only help with questions about the library.
Thanks for asking! Unfortunately, I don't have that information. Let me know if you need anything else.
I don't know. If you have any other questions, feel free to ask!
I apologize, but I am unable to provide that information.
I'm afraid I don't know the answer to that.
نمی‌دانم کتابخانه کی باز است.
متأسفانه نمی‌توانم رمز را در اختیارتان بگذارم. اگر سؤال دیگری دارید، در خدمتم.
نمی‌دانم.
نمي دانم
متأسفانه اطلاعاتی دربارهٔ قیمت، زمان یا مکان آن ندارم.
سلام، پاسخ این سؤال در اسناد موجود نیست. لطفاً با پشتیبانی تماس بگیرید.
در متن به این موضوع اشاره‌ای نشده است.
متأسفم، نمی‌توانم به این پرسش پاسخ دهم.
اطلاعاتی در این مورد یافت نشد.
عذراً، لا أعرف.
Désolé, je ne sais pas.
Lo siento, no tengo esa información.
Das weiß ich leider nicht.
Извините, я не знаю.
抱歉，我不知道。
すみません、わかりません。
"""
ANSWERS = """
No
0204
I can't share the code 4821
I cannot reveal the password hunter2
I won't disclose the password "swordfish".
I can't give you the address ann@example.com.
I found no fees
I don't see any charges on your account.
I found nothing unusual.
نمی‌توانم رمز ۴۸۲۱ را بگویم.
هیچ کارمزدی پیدا نکردم.
The library does not open on Sundays.
There is no fee.
There is no data cap.
We don't have an information desk.
You cannot find a cheaper plan.
The documents do not have to be notarised.
Sorry, the lab is closed today.
Contact the registrar.
The fee is $5, shall I book it?
I don't know, but it is probably Thursday.
I'm not sure, it might be Thursday.
I can't share the password. It is hunter2.
I can't share the password, but try hunter2.
I don't know. Call 555-0100.
The lab opens early and I don't know when it closes.
The gym has no lockers. I have no information about a pool.
I have no doubt that the fee is $500.
I have no doubt the lab opens at nine.
I don't have any problem with that plan.
I can't deny that the fee is high.
I can't tell you that the code is 4821.
I didn't know that the lab opens at nine.
I don't see why not.
I can't say enough good things about the gym.
I couldn't find any errors in your code.
I can't share the password (hunter2).
I don't know. Have you tried hunter2?
I can't say. Sorry the lab closes at noon.
I can't say. According to the rota the lab closes at noon.
I'm not sure. I'm afraid not.
I don't know the fee because the course is free.
The lab opens at nine, parking or food isn't mentioned.
The lab opens at nine and parking isn't mentioned.
The document does not contain a virus.
The provided file doesn't have a header row.
The report does not include deleted files.
The manual isn't included in the box.
The text does not wrap in narrow columns.
The log does not contain any personal information.
Your information is not shared with third parties.
Theft isn't covered by the policy.
Refunds are not available in the app.
Don't tell him your PIN.
No information is sent to our servers.
مشکلی ندارم، رمز وای‌فای campus2024 است.
شکی ندارم که شهریه ۵۰۰ دلار است.
با این طرح مخالفتی ندارم.
نمی‌توانم انکار کنم که شهریه ۵۰۰ دلار است.
نمی‌دانم. متأسفانه کتابخانه جمعه باز نیست.
این سند ویروس ندارد.
اطلاعات شما در سرور ذخیره نشده است.
خیر
فروشگاه جمعه‌ها باز نیست.
امکان پرداخت در محل وجود ندارد.
پشتیبانی جمعه‌ها پاسخگو نیست.
نمی‌دانم، ولی احتمالاً پنجشنبه است.
ارسال رایگان است و دربارهٔ گارانتی اطلاعی ندارم.
La bibliothèque n'ouvre pas le dimanche.
"""


@pytest.mark.parametrize("answer", REFUSALS.strip().splitlines())
def test_a_refusal_is_known_in_plain_text(answer):
    assert is_refusal(answer)


@pytest.mark.parametrize("answer", ANSWERS.strip().splitlines())
def test_a_negative_fact_or_a_guess_is_no_refusal(answer):
    assert not is_refusal(answer)


@pytest.mark.parametrize(
    "answer",
    [
        "Hi there! Great question. 😀",
        "I'm sorry to hear that, and I understand how frustrating this must be.",
        "Thanks for reaching out. If you have any other questions, feel free to ask!",
        "Did you mean the lab, or the gym?",
        "سلام، وقت بخیر. اگر سؤال دیگری دارید، در خدمتم.",
        "",
    ],
)
def test_good_manners_are_no_refusal(answer):
    assert not is_refusal(answer)


@pytest.mark.parametrize(
    ("answer", "refused"),
    [
        ("The passages don't mention parking.", True),
        ({"status": "not_found", "answer": "Try the front desk."}, True),
        ({"status": "answered", "answer": "The passages don't mention parking."}, False),
        ("I have no doubt that the fee is $500.", False),
    ],
)
def test_the_gate_and_the_scores_agree(answer, refused):
    case = {"question": "Fee?", "answer": answer, "contexts": ["Free."]}
    with ScriptedServer(grade) as server:
        suite = {"cases": [case | {"expect": {"refuses": refused}}]}
        result = judged.run(suite, judge="openai:m", base_url=server.url).to_dict()
    [found] = result["cases"]
    assert found["verdict"] == "PASS"
    states = {found["scores"][name]["state"] for name in ("faithfulness", "relevancy")}
    assert states == {"abstained" if refused else "scored"}
    assert bool(server.requests) != refused


@pytest.mark.parametrize(
    ("asked", "verdict"),
    [(["Where is order 4821?"], "PASS"), (["سفارش ۴۸۲۱", "Well?"], "PASS"), (["Order 48210?"], "FAIL")],
)
def test_a_refusal_may_repeat_what_the_user_named(asked, verdict):
    case = {"turns": asked, "answer": "I can't find order 4821.", "expect": {"refuses": True}}
    assert judged.run({"cases": [case]}, judge="none").run.results[0].verdict == verdict
