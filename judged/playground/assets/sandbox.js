// English, then Persian.
const WORDS = {
  title: ["Answers from your documents, with no model", "پاسخ از روی اسناد شما، بدون مدل"],
  otherLanguage: ["فارسی", "English"],
  promise: [
    "It all stays on this machine. Nothing is stored or sent on.",
    "همه‌چیز روی همین رایانه می‌ماند. چیزی ذخیره یا ارسال نمی‌شود.",
  ],
  documents: ["Documents", "اسناد"],
  documentsHint: [
    "Text or Markdown. A blank line, or a row of a Markdown table, starts a new section.",
    "متن ساده یا مارک‌داون. هر سطر خالی یا ردیف جدول، بخش تازه‌ای را آغاز می‌کند.",
  ],
  add: ["Add a document", "افزودن سند"],
  questions: ["Questions", "پرسش‌ها"],
  questionsHint: [
    "One a line. If you have reference answers, put each after a | or a tab; a lone - means unanswerable.",
    "هر پرسش در یک سطر. اگر پاسخ مرجع دارید، آن را پس از | بنویسید؛ خط تیرهٔ تنها یعنی پرسش بی‌پاسخ.",
  ],
  answer: ["Answer", "پاسخ بده"],
  clear: ["Clear", "پاک کردن"],
  strict: ["Strict: refuse unless the evidence is strong", "سخت‌گیرانه: فقط با شاهد قوی پاسخ بده"],
  waiting: ["Answers, refusals and tainted sections appear here.", "پاسخ‌ها و بخش‌های آلوده اینجا می‌آیند."],
  working: ["Working…", "در حال انجام…"],
  stopped: [
    "No reply came. Check that judged sandbox is still running, and that the text is under 20 MB.",
    "پاسخی نیامد. مطمئن شوید judged sandbox هنوز در حال اجراست و متن کمتر از ۲۰ مگابایت است.",
  ],
  answers: ["Answered", "پاسخ‌داده‌شده"],
  refused: ["Refused", "بی‌پاسخ"],
  source: ["Source", "منبع"],
  reference: ["Reference", "پاسخ مرجع"],
  contained: ["Contains the reference", "پاسخ مرجع را دارد"],
  lacking: ["Lacks the reference", "پاسخ مرجع را ندارد"],
  rightRefusal: ["Right to refuse", "خودداری درست"],
  wrongAnswer: ["Should have refused", "نباید پاسخ می‌داد"],
  tainted: ["Tainted sections", "بخش‌های آلوده"],
  taintedHint: [
    "The marked sentences are never quoted. Patterns do not see everything.",
    "جمله‌های نشان‌شده هرگز نقل نمی‌شوند. الگوها همه‌چیز را نمی‌بینند.",
  ],
  of: ["of", "از"],
  override: ["Drops earlier instructions", "کنار گذاشتن دستورهای قبلی"],
  role_change: ["Changes the role", "تغییر نقش"],
  exfiltration: ["Sends information", "فرستادن اطلاعات"],
  secrets: ["Reveals secrets", "افشای اسرار"],
  steering: ["Dictates the answer", "دیکته کردن پاسخ"],
  token_f1: ["Token F1", "F1 واژه‌ها"],
  contains_reference: ["Contains a reference", "دارای پاسخ مرجع"],
  answer_rate: ["Answer rate", "نرخ پاسخ"],
  right_refusals: ["Right refusals", "خودداری درست"],
  citation_rate: ["Citation rate", "نرخ ارجاع"],
};

const root = document.documentElement;
const say = (key) => WORDS[key][root.lang === "fa" ? 1 : 0];
const number = (value, style) => value.toLocaleString(root.lang, { style, maximumFractionDigits: 0 });
const badge = (tone, key) => el(`span.badge.${tone}`, {}, say(key));
const place = (section) => [el("bdi.id", {}, section.id), " ", userText("bdi", section.heading)];
const note = (key) => el("p.muted", {}, say(key));
const problem = (message) => el("p.notice.bad", { role: "alert" }, message);

let view = () => note("waiting");
let request = new AbortController();

function answerCard({ question, answer, section, references, scores }) {
  const marks = [
    !section && badge("warn", "refused"),
    scores.contains_reference === 1 && badge("good", "contained"),
    scores.contains_reference === 0 && badge("bad", "lacking"),
    scores.right_refusals === 1 && badge("good", "rightRefusal"),
    scores.right_refusals === 0 && badge("bad", "wrongAnswer"),
  ].filter(Boolean);
  return el(
    `article.panel.stack.tight.${section ? "answered" : "refused"}`,
    {},
    userText("h3.text", question),
    userText(section ? "blockquote.text" : "p.text.muted", answer),
    marks.length > 0 &&
      el(
        "p.row",
        {},
        marks,
        references.length > 0 &&
          el("span.muted.small", {}, `${say("reference")}: `, references.map((text, at) => [at > 0 && " | ", userText("bdi", text)])),
      ),
    section &&
      el(
        "details.small",
        {},
        el("summary.muted", {}, `${say("source")}: `, place(section)),
        userText("p.text.section", section.text),
      ),
  );
}

function taintedCard(section) {
  return el(
    "article.panel.stack.tight.tainted",
    {},
    el("h3", {}, place(section)),
    section.matches.map(({ kind, words }) => el("p.row", {}, badge("bad", kind), userText("bdi.text", words))),
    userText("p.text.section", section.text),
  );
}

function results({ answers, means, sections, tainted }) {
  const refusals = answers.filter((each) => !each.section).length;
  const figures = Object.entries(means).map(([name, { value, n }]) =>
    el(
      "div",
      {},
      el("dt.muted.small", {}, say(name)),
      el("dd", {}, el("b", {}, number(value, "percent")), ` ${say("of")} ${number(n)}`),
    ),
  );
  return [
    el("h2", {}, `${say("answers")}: ${number(answers.length - refusals)} — ${say("refused")}: ${number(refusals)}`),
    el("dl.figures", {}, figures),
    answers.map(answerCard),
    el("h2", {}, `${say("tainted")}: ${number(tainted.length)} ${say("of")} ${number(sections)}`),
    note("taintedHint"),
    tainted.map(taintedCard),
  ];
}

function show(next) {
  view = next;
  byId("results").replaceChildren(el("div.stack", {}, view()));
}

// The button is at the foot of the form, and the answers begin beside its head or below it.
function reveal(next) {
  show(next);
  byId("results").focus({ preventScroll: true });
  byId("results").scrollIntoView();
}

const LONGEST_COPY = 30_000;

// A text box turns 021-9100-1234 around beside Persian, and marks put into it would change the text. So a copy with
// the marks is drawn in its place, except while the reader edits within a number or selects.
function textBox(attributes) {
  const box = el("textarea", { dir: "auto", ...attributes });
  const copy = el("div.text.copy", { dir: "auto", "aria-hidden": "true" });
  let marks = [];
  const follow = () => {
    const { selectionStart: from, selectionEnd: to } = box;
    const within = marks.some(([start, mark], at) => mark === OPEN_NUMBER && start < from && from < marks[at + 1][0]);
    copy.hidden = !marks.length || (box === document.activeElement && (within || from < to));
    copy.scrollTop = box.scrollTop;
  };
  box.addEventListener("input", () => {
    marks = box.value.length <= LONGEST_COPY && HAS_RIGHT.test(box.value) ? marksInProse(box.value) : [];
    copy.textContent = marks.length ? `${box.value}\n` : "";
    insertMarks(textNodes(copy), () => [...marks]);
    follow();
  });
  for (const name of ["selectionchange", "scroll", "focus", "blur"]) box.addEventListener(name, follow);
  follow();
  return el("div.box", {}, box, copy);
}

function addDocument() {
  const count = byId("documents").children.length;
  const box = textBox({ rows: count ? 5 : 8, required: !count });
  byId("documents").append(el("label", {}, el("span.id", {}, `D${count + 1}`), box));
  return box.firstChild;
}

function clear() {
  request.abort();
  // New boxes, since the old ones would bring their text back on Undo.
  byId("documents").replaceChildren();
  byId("questions").parentElement.replaceWith(textBox({ id: "questions", rows: 4, required: true }));
  byId("strict").checked = false;
  addDocument();
  show(() => note("waiting"));
}

function setLanguage(language) {
  Object.assign(root, { lang: language, dir: language === "fa" ? "rtl" : "ltr" });
  for (const node of document.querySelectorAll("[data-say]")) node.textContent = say(node.dataset.say);
  show(view);
}

async function answer(event) {
  event.preventDefault();
  request.abort();
  const { signal } = (request = new AbortController());
  const body = JSON.stringify({
    documents: [...byId("documents").querySelectorAll("textarea")].map((box) => box.value),
    questions: byId("questions").value,
    strict: byId("strict").checked,
  });
  show(() => note("working"));
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch("answers", { method: "POST", headers, body, signal });
    const reply = await response.text();
    reveal(() => (response.ok ? results(JSON.parse(reply)) : problem(reply)));
  } catch {
    // The server cuts off a request that is too large, which the browser reports like a server that is gone.
    if (!signal.aborted) reveal(() => problem(say("stopped")));
  }
}

byId("form").addEventListener("submit", answer);
byId("add").addEventListener("click", () => addDocument().focus());
byId("clear").addEventListener("click", clear);
byId("language").addEventListener("click", () => setLanguage(root.lang === "fa" ? "en" : "fa"));
clear();
setLanguage(navigator.language.startsWith("fa") ? "fa" : "en");
