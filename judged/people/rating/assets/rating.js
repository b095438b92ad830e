// The rating page. `state.at` is the item in view; one past the last is the closing screen.

const { page, mode, points, criteria, items } = pageData();
const pairs = mode === "pairs";
const VALUES = pairs ? ["A", "tie", "B"] : Array.from({ length: points }, (_, index) => index + 1);
const STORED = `judged-${page}`;

const fresh = () => ({
  at: 0,
  rater: "",
  anonymous: `rater-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`,
  language: navigator.language.startsWith("fa") ? "fa" : "en",
  ratings: items.map(() => criteria.map(() => null)),
});
let forgetful = false;
let state = stored(() => JSON.parse(localStorage.getItem(STORED))) ?? fresh();
let criterion = firstOpen();

const words = () => WORDS[state.language];
const digits = (number) => number.toLocaleString(state.language);
const isRated = (ratings) => !ratings.includes(null);

// A browser may deny storage to a local file.
function stored(access) {
  try {
    return access();
  } catch {
    forgetful = true;
    return null;
  }
}

const keep = () => stored(() => localStorage.setItem(STORED, JSON.stringify(state)));

function firstOpen() {
  return Math.max(0, state.ratings[state.at]?.indexOf(null) ?? 0);
}

function go(at) {
  state.at = Math.min(Math.max(at, 0), items.length);
  criterion = firstOpen();
  keep();
  draw();
  scrollTo(0, 0);
}

function rate(index, value) {
  const ratings = state.ratings[state.at];
  if (!ratings) return;
  ratings[index] = value;
  if (value !== null && index === criteria.length - 1 && isRated(ratings)) return go(state.at + 1);
  criterion = value === null ? index : index < criteria.length - 1 ? index + 1 : firstOpen();
  keep();
  draw();
}

function save() {
  const rater = state.rater.trim() || state.anonymous;
  // The apostrophe keeps a spreadsheet from running the name as a formula.
  const cell = (value) => `"${String(value ?? "").replace(/^[-=+@]/, "'$&").replaceAll('"', '""')}"`;
  const rows = state.ratings.flatMap((ratings, at) =>
    ratings.map((rating, index) => [page, at + 1, cell(criteria[index].name), cell(rater), rating ?? ""]),
  );
  const lines = [["page", "item", "criterion", "rater", "rating"], ...rows].map((row) => `${row.join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  el("a", { href, download: `ratings-${rater.replace(/[^\p{L}\p{N}]+/gu, "-")}-${page}.csv` }).click();
}

function clear() {
  if (!confirm(words().confirm)) return;
  state = { ...fresh(), language: state.language };
  go(0);
}

const part = (label, ...children) => el("div.stack.tight", {}, el("h2.label", {}, label), children);
const passages = (label, texts) => texts.length > 0 && part(label, texts.map((text) => userText("p.text.passage", text)));
const earlier = (turns) =>
  turns.length > 0 &&
  part(words().history, turns.map(([asked, said]) => [userText("p.text", asked), userText("p.text.passage", said)]));

function itemView({ question, history, answers, contexts, references }) {
  const panel = (...children) => children.some(Boolean) && el("section.panel.stack", {}, children);
  const answerViews = answers.map((answer, side) => {
    const label = pairs ? `${words().answer} ${words().sides[side]}` : words().answer;
    const view = panel(
      earlier(answer.history),
      part(label, userText("p.text.answer", answer.text)),
      passages(words().contexts, answer.contexts),
    );
    view.classList.toggle("chosen", pairs && state.ratings[state.at][criterion] === "AB"[side]);
    return view;
  });
  const evidence = panel(passages(words().references, references), passages(words().contexts, contexts));
  return [
    panel(earlier(history), question && part(words().question, userText("p.text.question", question))) || null,
    el("div.columns", {}, answerViews, !pairs && evidence),
    pairs && evidence,
  ].filter(Boolean);
}

function closingView() {
  const left = state.ratings.filter((ratings) => !isRated(ratings)).length;
  const resume = () => go(state.ratings.findIndex((ratings) => !isRated(ratings)));
  return el(
    "section.panel.stack.finished",
    {},
    el("h1", {}, left ? words().unfinished(digits(left)) : words().finished),
    el("p.muted", {}, words().send),
    left > 0 && el("button", { onclick: resume }, words().resume),
  );
}

function criterionView({ name, question }, index) {
  const { sides, tie, yesNo, ends, overallEnds } = words();
  const known = Object.hasOwn(words().criteria, name) ? words().criteria[name] : words().custom(name);
  const asked = question || known[Number(pairs)];
  const labels = pairs ? [sides[0], tie, sides[1]] : points === 2 ? yesNo : null;
  const buttons = VALUES.map((value, place) =>
    el(
      "button",
      {
        id: `choice-${index}-${place}`,
        "aria-pressed": String(state.ratings[state.at][index] === value),
        onclick: () => rate(index, value),
      },
      labels ? [el("kbd", { "aria-hidden": "true" }, digits(place + 1)), labels[place]] : digits(value),
    ),
  );
  const [worst, best] = (name === "overall" ? overallEnds : ends).map((end) => !labels && el("span.end.muted.small", {}, end));
  return el(
    `div.row.criterion${index === criterion ? ".current" : ""}`,
    { role: "group", "aria-label": asked },
    el("b", {}, el("bdi", {}, asked)),
    el("span.row.choices", {}, worst, buttons, best),
  );
}

function draw() {
  const focused = document.activeElement?.id;
  const item = items[state.at];
  const done = state.ratings.filter(isRated).length;
  Object.assign(document.documentElement, { lang: state.language, dir: state.language === "fa" ? "rtl" : "ltr" });
  byId("count").textContent = words().count(...[Math.min(state.at + 1, items.length), done, items.length].map(digits));
  Object.assign(byId("progress"), { max: items.length, value: done });
  Object.assign(byId("rater"), { value: state.rater, placeholder: words().name, ariaLabel: words().name });
  Object.assign(byId("warning"), { hidden: !forgetful, textContent: words().forgetful });
  Object.assign(byId("save"), { className: item ? "" : "primary", textContent: words().save });
  byId("language").textContent = words().other;
  byId("clear").textContent = words().clear;
  byId("item").replaceChildren(...(item ? itemView(item) : [closingView()]));
  byId("controls").replaceChildren(
    ...(item ? criteria.map(criterionView) : []),
    el(
      "div.row",
      {},
      el("button.quiet", { id: "back", disabled: state.at === 0, onclick: () => go(state.at - 1) }, words().back),
      el("span.keys.muted.small.push", {}, words().keys),
      el("button.quiet.push", { id: "next", disabled: !item, onclick: () => go(state.at + 1) }, words().next),
    ),
  );
  if (!item) byId("save").focus();
  else if (/^(choice|back|next)/.test(focused)) byId(focused)?.focus({ preventScroll: true });
}

// A Persian keyboard types other characters, so the key's place counts as well as its character.
function actionOf({ key, code }) {
  const digit = /^\d$/.test(key) ? key : code.match(/^Digit(\d)$/)?.[1];
  const value = digit ? VALUES[(Number(digit) + 9) % 10] : pairs && { KeyA: "A", KeyT: "tie", KeyB: "B" }[code];
  if (value) return () => rate(criterion, value);
  const forward = state.language === "fa" ? -1 : 1;
  const step = (by) => () => {
    criterion = (criterion + by + criteria.length) % criteria.length;
    draw();
  };
  return {
    ArrowRight: () => go(state.at + forward),
    ArrowLeft: () => go(state.at - forward),
    ArrowDown: criteria.length > 1 && step(1),
    ArrowUp: criteria.length > 1 && step(-1),
    Backspace: () => rate(criterion, null),
    Delete: () => rate(criterion, null),
  }[key];
}

addEventListener("keydown", (event) => {
  const modified = event.ctrlKey || event.metaKey || event.altKey;
  let action = null;
  if (modified) action = event.code === "KeyS" && !event.altKey && save;
  else if (event.target === byId("rater")) action = event.key === "Enter" && (() => event.target.blur());
  else action = actionOf(event);
  if (!action) return;
  event.preventDefault();
  if (!event.repeat) action(); // a key held down would rate answers that nobody read
});
// Two tabs of one page would otherwise overwrite each other's ratings.
addEventListener("storage", (event) => {
  if (event.key !== STORED || !event.newValue) return;
  state = { ...JSON.parse(event.newValue), at: state.at };
  draw();
});
byId("rater").addEventListener("input", (event) => {
  state.rater = event.target.value;
  keep();
});
byId("language").addEventListener("click", () => {
  state.language = state.language === "fa" ? "en" : "fa";
  go(state.at);
});
byId("clear").addEventListener("click", clear);
byId("save").addEventListener("click", save);
draw();
