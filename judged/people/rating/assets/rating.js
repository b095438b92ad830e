// The rating page. `state.at` is the item in view; one past the last is the closing screen.

const { page, mode, points, criteria, items } = pageData();
const pairs = mode === "pairs";
const yesNo = !pairs && points === 2;
const VALUES = pairs ? ["A", "tie", "B"] : yesNo ? ["no", "yes"] : Array.from({ length: points }, (_, index) => index + 1);
const LETTERS = pairs ? { KeyA: "A", KeyT: "tie", KeyB: "B" } : yesNo ? { KeyN: "no", KeyY: "yes" } : {};
const INAPPLICABLE = "does not apply";
const DOUBLE_TAP_MS = 500;
const STORED = `judged-${page}`;

const fresh = () => ({
  at: 0,
  rater: "",
  sitting: `rater-${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`,
  language: navigator.language.startsWith("fa") ? "fa" : "en",
  ratings: items.map(() => criteria.map(() => null)),
});
let forgetful = false;
let state = stored(() => JSON.parse(localStorage.getItem(STORED))) ?? fresh();
let criterion = firstOpen();
let latest = null; // the place of the choice just made, until the rater moves elsewhere
let resting = false;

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

function go(at, index) {
  const moved = state.at !== (state.at = Math.min(Math.max(at, 0), items.length));
  criterion = index ?? firstOpen();
  latest = null;
  keep();
  draw();
  if (moved) scrollTo(0, 0);
}

function rate(index, value) {
  const { at } = state;
  const ratings = state.ratings[at];
  if (!ratings) return;
  const finishes = index === criteria.length - 1 || !isRated(ratings);
  ratings[index] = value;
  if (finishes && isRated(ratings)) {
    go(at + 1);
    // Left on its button, the focus would let Space or Enter rate the next item.
    if (items[state.at]) byId("item").focus({ preventScroll: true });
  } else go(at, index < criteria.length - 1 ? index + 1 : firstOpen());
  latest = { at, index };
}

// The second half of a double click or tap must not land on what has come under the pointer meanwhile.
function press(event, index, value) {
  if (event.detail > 1) return;
  const { at } = state;
  rate(index, value);
  if (!event.detail || (state.at === at && byId(`criterion-${index}`).offsetParent)) return;
  rest(true);
  setTimeout(rest, DOUBLE_TAP_MS, false);
}

function rest(now) {
  resting = now;
  for (const choices of document.querySelectorAll("fieldset")) choices.disabled = now;
}

// The choice just made; or else the one in view, or the nearest before it.
function toTakeBack() {
  if (latest) return latest;
  const place = state.ratings.flat().slice(0, state.at * criteria.length + criterion + 1).findLastIndex((each) => each !== null);
  return place < 0 ? null : { at: Math.floor(place / criteria.length), index: place % criteria.length };
}

function takeBack() {
  const choice = toTakeBack();
  if (!choice) return;
  state.ratings[choice.at][choice.index] = null;
  go(choice.at, choice.index);
}

function save() {
  const rater = state.rater.trim() || state.sitting;
  // The apostrophe keeps a spreadsheet from running the name as a formula.
  const cell = (value) => `"${String(value ?? "").replace(/^[-=+@]/, "'$&").replaceAll('"', '""')}"`;
  const stamp = [state.sitting, new Date().toISOString()];
  const rows = state.ratings.flatMap((ratings, at) =>
    ratings.map((rating, index) => [page, at + 1, cell(criteria[index].name), cell(rater), rating ?? "", ...stamp]),
  );
  const lines = [["page", "item", "criterion", "rater", "rating", "sitting", "saved"], ...rows].map((row) => `${row.join(",")}\r\n`);
  const href = URL.createObjectURL(new Blob(["\ufeff", ...lines], { type: "text/csv" }));
  el("a", { href, download: `ratings-${rater.replace(/[^\p{L}\p{N}]+/gu, "-")}-${page}.csv` }).click();
}

function clear() {
  if (!confirm(words().confirm)) return;
  state = { ...fresh(), language: state.language };
  go(0);
}

function closingView() {
  const left = state.ratings.filter((ratings) => !isRated(ratings)).length;
  const resume = () => go(state.ratings.findIndex((ratings) => !isRated(ratings)));
  return el(
    "section.panel.stack.finished",
    {},
    el("h1", {}, left ? words().unfinished(digits(left)) : words().finished),
    el("p.muted", {}, words().send),
    !state.rater.trim() && el("p.muted", {}, words().unnamed),
    left > 0 && el("button", { onclick: resume }, words().resume),
  );
}

function questionOf({ name, question, fault }) {
  if (question) return userText("bdi", question);
  const known = !fault && Object.hasOwn(words().criteria, name) && words().criteria[name];
  if (known) return known[Number(pairs)];
  const [before, after] = words()[fault ? "fault" : "virtue"][Number(pairs)].split("%");
  return [before, userText("bdi", name.replaceAll("_", " ")), after];
}

function criterionView(asked, index) {
  const { sides, tie, ends, overallEnds } = words();
  const labels = pairs ? [sides[0], tie, sides[1]] : yesNo ? words().yesNo : null;
  const choice = (spec, value, place, ...label) =>
    el(
      spec,
      {
        id: `choice-${index}-${place}`,
        "aria-pressed": String(state.ratings[state.at][index] === value),
        onclick: (event) => press(event, index, value),
      },
      label,
    );
  const key = (letter) => el("kbd", { "aria-hidden": "true" }, letter);
  const buttons = VALUES.map((value, place) =>
    choice("button", value, place, labels ? [key(digits(place + 1)), labels[place]] : digits(value)),
  );
  const [worst, best] = (asked.name === "overall" && !asked.question ? overallEnds : ends).map(
    (end, top) => !labels && el("span.end.muted.small", {}, el("span.compact", {}, `${digits(top ? points : 1)} = `), end),
  );
  const another = () => go(state.at, (index + 1) % criteria.length);
  return el(
    `fieldset.criterion${index === criterion ? ".current" : ""}`,
    { id: `criterion-${index}`, "aria-labelledby": `asked-${index}`, disabled: resting },
    el("b", { id: `asked-${index}` }, questionOf(asked)),
    criteria.length > 1 &&
      el("button.quiet.compact.another", { onclick: another }, words().of(digits(index + 1), digits(criteria.length))),
    el(
      "span.row.scale",
      {},
      worst,
      el("span.choices", { style: `--across: ${VALUES.length > 7 ? Math.ceil(points / 2) : VALUES.length}` }, buttons),
      best,
      choice("button.quiet.waive", INAPPLICABLE, "none", key("X"), words().inapplicable),
    ),
  );
}

// The controls may hide the rest of an item so neatly that it seems to have ended.
function markMore() {
  const [item, controls] = ["item", "controls"].map((id) => byId(id).getBoundingClientRect());
  byId("more").hidden = item.bottom < controls.top + 24;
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
  byId("item").replaceChildren(...(item ? itemView(item, pairs && state.ratings[state.at][criterion]) : [closingView()]));
  const readOn = () => scrollBy({ top: 0.8 * byId("controls").getBoundingClientRect().top, behavior: "smooth" });
  byId("controls").replaceChildren(
    el("button.small", { id: "more", onclick: readOn }, words().more),
    ...(item ? criteria.map(criterionView) : []),
    el(
      "div.row.moves",
      {},
      el("button.quiet", { id: "back", disabled: state.at === 0, onclick: () => go(state.at - 1) }, words().back),
      el("button.quiet", { id: "undo", disabled: !toTakeBack(), onclick: (event) => event.detail < 2 && takeBack() }, words().undo),
      el("span.keys.muted.small.push", {}, words().keys),
      el("button.quiet.push", { id: "next", disabled: !item, onclick: () => go(state.at + 1) }, words().next),
    ),
  );
  markMore();
  if (!item && focused !== "rater") byId("save").focus();
  else if (/^(choice|back|next)/.test(focused)) byId(focused)?.focus({ preventScroll: true });
}

// A Persian keyboard types other characters, so the key's place counts as well as its character.
function actionOf({ key, code }) {
  const digit = /^\d$/.test(key) ? key : code.match(/^Digit(\d)$/)?.[1];
  const value = digit ? VALUES[(Number(digit) + 9) % 10] : { ...LETTERS, KeyX: INAPPLICABLE }[code];
  if (value) return () => rate(criterion, value);
  const forward = state.language === "fa" ? -1 : 1;
  const step = (by) => () => go(state.at, (criterion + by + criteria.length) % criteria.length);
  return {
    ArrowRight: () => go(state.at + forward),
    ArrowLeft: () => go(state.at - forward),
    ArrowDown: criteria.length > 1 && step(1),
    ArrowUp: criteria.length > 1 && step(-1),
    Backspace: takeBack,
    Delete: takeBack,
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
for (const name of ["scroll", "resize"]) addEventListener(name, markMore);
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
