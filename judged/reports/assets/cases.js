// Searching, filtering, sorting and opening cases. The address holds the whole view, so a link can name one.

const PRINTED = 500;
const byName = (one, other) => (one < other ? -1 : 1);
const number = (count) => count.toLocaleString("en");

const IRREGULAR = new RegExp(`[${FOLDING.dropped}]|([${Object.keys(FOLDING.letters).join("")}])|([^\\P{Nd}0-9])`, "gu");

// Unicode sets out the digits of each script in runs of ten, from zero.
function digitValue(digit) {
  let before = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(digit.codePointAt(0) - before - 1))) before++;
  return before % 10;
}

// As `normalise` in Python, from its table: the search finds every spelling that a gate accepts.
function fold(text) {
  if (!/[^\0-\x7f]/.test(text)) return text.toLowerCase();
  const regular = text.normalize("NFKC").replace(IRREGULAR, (_, letter, digit) => (digit ? digitValue(digit) : FOLDING.letters[letter] ?? ""));
  return regular.toUpperCase().toLowerCase().replaceAll("ς", "σ");
}

// Fill a select with the values that the rows have, and how many have each.
function offer(id, values, { label = String, order = () => 0 } = {}) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  const select = byId(id);
  select.length = 1;
  for (const value of [...counts.keys()].sort(order).slice(0, 1000)) {
    select.add(new Option(`${label(value)} (${number(counts.get(value))})`, value));
  }
  select.hidden = !counts.size;
}

const tagNames = (tags) => tags.map((tag) => el("span", null, "#", el("bdi", null, tag)));
const caseAddress = (id, more) => `#${new URLSearchParams({ case: id, ...more })}`;

const settingOf = (control) => (control.type === "checkbox" ? (control.checked ? "on" : "") : control.value);

// A list gives: rows(), keeps(row), words(row), sorts (a key to sort by, for each name), item(row), head(row),
// body(row, wanted), address(row) and pageSize. It may give choose(parameters), which is called before the controls
// are set from an address, and print(on), which lays out its rows for paper and back.
function showCases(list) {
  const dialog = byId("case");
  for (const name of Object.keys(list.sorts)) byId("sort").add(new Option(name));
  const controls = [...document.querySelectorAll(".filters :is(input, select)")];
  const filters = controls.filter(({ id }) => id !== "sort" && id !== "candidate");
  const usual = new Map(controls.map((control) => [control, settingOf(control)]));
  let matching, limit, open, listed;
  let leaving = false;

  function view() {
    const changed = controls.filter((control) => settingOf(control) !== usual.get(control));
    return new URLSearchParams(changed.map((control) => [control.id, settingOf(control)]));
  }

  // Opening a case or following a link is a step that Back takes back. Any other change amends the present step.
  function remember(step = false) {
    if (leaving) return;
    const parameters = view();
    for (const [name, value] of open ? new URLSearchParams(list.address(open).slice(1)) : []) parameters.set(name, value);
    const address = location.href.split("#")[0] + (parameters.size ? `#${parameters}` : "");
    if (step && address !== location.href) history.pushState({ fromList: Boolean(open) }, "", address);
    else history.replaceState(open ? history.state : null, "", address);
  }

  function matches(rows) {
    const terms = fold(byId("search").value).split(/\s+/).filter(Boolean);
    const found = (row) => terms.every((term) => (row.words ??= fold(list.words(row).join("\n"))).includes(term));
    const key = list.sorts[byId("sort").value];
    return rows.filter((row) => list.keeps(row) && found(row)).sort((one, other) => key(one) - key(other));
  }

  function filter() {
    matching = matches(list.rows());
    listed = String(view());
    byId("missing").hidden = true;
    const said = (control) => control.selectedOptions?.[0].text.replace(/ \([\d,]+\)$/, "") ?? (control.checked ? control.id : `"${control.value}"`);
    const narrowing = filters.filter(settingOf).map(said).join(", ");
    byId("narrowed").replaceChildren(messageText("span", narrowing && `only: ${narrowing}`));
    draw(list.pageSize);
  }

  function refilter() {
    filter();
    remember();
  }

  function draw(wanted, kept = 0) {
    limit = Math.min(wanted, matching.length);
    if (!kept) byId("rows").replaceChildren();
    byId("rows").append(...matching.slice(kept, limit).map(list.item));
    const all = list.rows().length;
    const counted = matching.length < all ? `${number(matching.length)} of ${number(all)}` : number(all);
    byId("count").textContent = limit < matching.length ? `${counted}, showing the first ${number(limit)}` : counted;
    byId("none").hidden = matching.length > 0;
    byId("more").hidden = limit === matching.length;
    byId("more").textContent = `Show ${number(Math.min(list.pageSize, matching.length - limit))} more`;
  }

  // Rows are drawn anew only if the view has changed, so that closing a case keeps the reader's place.
  function setControls(parameters) {
    const settings = new URLSearchParams(controls.map((control) => [control.id, parameters.get(control.id) ?? usual.get(control)]));
    list.choose?.(settings);
    for (const control of controls) {
      if (control.type === "checkbox") control.checked = parameters.has(control.id);
      else control.value = settings.get(control.id);
      if (control.selectedIndex < 0) control.value = usual.get(control);
    }
    if (String(view()) !== listed) filter();
  }

  function display(row, wanted) {
    open = row;
    const at = matching.indexOf(row);
    byId("case-head").replaceChildren(...[list.head(row)].flat(Infinity).filter(Boolean));
    byId("case-body").replaceChildren(list.body(row, wanted));
    byId("place").textContent = at < 0 ? "" : `${number(at + 1)} of ${number(matching.length)}`;
    byId("previous").disabled = at <= 0;
    byId("next").disabled = at === matching.length - 1;
    const stepping = dialog.open && document.activeElement.matches(".steps button:enabled");
    if (!dialog.open) dialog.showModal();
    byId("case-body").scrollTop = 0;
    if (!stepping) byId("case-body").focus();
    const claim = [...dialog.querySelectorAll(".answer .claim")].find(({ dataset }) => isWanted(dataset, wanted));
    claim?.click();
    claim?.focus();
  }

  function show(row, wanted = {}) {
    const opening = !open;
    display(row, wanted);
    remember(opening);
  }

  function hide() {
    const at = matching.indexOf(open);
    open = null;
    dialog.close();
    if (byId("rows").contains(document.activeElement)) links()[at]?.focus();
  }

  function close() {
    if (!open) return;
    hide();
    if (leaving) return;
    leaving = history.state?.fromList ?? false;
    if (leaving) history.back();
    else remember();
  }

  function apply(parameters) {
    setControls(parameters);
    const id = parameters.get("case");
    const row = list.rows().find((each) => each.id === id);
    if (row) display(row, Object.fromEntries(parameters));
    else if (open) hide();
    byId("missing").hidden = id == null || Boolean(row);
    byId("missing").replaceChildren("This report has no case ", userText("bdi", el("b", null, id)), ". It may be in another run, or have another id now.");
    if (!byId("missing").hidden) byId("cases").scrollIntoView();
  }

  // A link to a case opens it over the present list. Any other link says which list it means.
  function follow(address) {
    const asked = new URLSearchParams(address.slice(1));
    const sameList = (asked.get("candidate") ?? byId("candidate")?.value) === byId("candidate")?.value;
    const opening = !open;
    apply(asked.has("case") && sameList ? new URLSearchParams([...asked, ...view()]) : asked);
    remember(opening);
    if (!open) byId("cases").scrollIntoView();
  }

  const inAddress = () => new URLSearchParams(location.hash.slice(1));
  const links = () => [...byId("rows").querySelectorAll("a.id")];

  function step(by) {
    if (open) {
      const row = matching[matching.indexOf(open) + by];
      return row && show(row);
    }
    const at = links().indexOf(document.activeElement) + by;
    if (at === limit) draw(limit + list.pageSize, limit);
    links()[Math.max(at, 0)]?.focus();
  }

  function actionOf({ key, code, target }) {
    if (target.matches("#search")) return ["Enter", "ArrowDown"].includes(key) && (() => links()[0]?.focus());
    if (target.matches("select")) return null;
    if (target.matches("#rows a.id") && key === "ArrowUp" && target === links()[0]) return () => byId("search").focus();
    const arrow = target.matches("#rows a.id") && { ArrowDown: "j", ArrowUp: "k" }[key];
    // By the key's place too, so that these work with a Persian layout.
    const letter = arrow || (/^[ -~]$/.test(key) ? key : { KeyJ: "j", KeyK: "k" }[code]);
    return { j: () => step(1), k: () => step(-1), "/": () => byId("search").focus() }[letter];
  }

  // Nothing can be unfolded on paper.
  function layOutForPaper() {
    const [before, folds] = [limit, [...document.querySelectorAll("details:not([open]):is(.failure, .tool, #people *)")]];
    const lay = (on) => {
      for (const each of folds) each.open = on;
      if (open) return;
      if (list.print) list.print(on);
      else draw(on ? Math.max(limit, PRINTED) : before);
    };
    lay(true);
    addEventListener("afterprint", () => lay(false), { once: true });
  }

  for (const control of [...filters, byId("sort")]) control.addEventListener("input", refilter);
  byId("search").form.onsubmit = (event) => event.preventDefault();
  byId("clear").onclick = () => {
    const kept = view();
    for (const { id } of filters) kept.delete(id);
    setControls(kept);
    remember();
  };
  byId("more").onclick = () => draw(limit + list.pageSize, limit);
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  byId("close").onclick = close;
  dialog.addEventListener("cancel", close);
  // A selection that is dragged out of the dialog ends in a click on it too, so the press decides.
  dialog.addEventListener("mousedown", (press) => {
    if (press.target === dialog) dialog.addEventListener("click", close, { once: true });
  });
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#']");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (link.hash.includes("=")) return follow(link.hash);
    // A section's name would take the place of the view in the address.
    const section = byId(link.hash.slice(1));
    section?.setAttribute("tabindex", -1);
    section?.focus({ preventScroll: true });
    section?.scrollIntoView();
  });
  addEventListener("keydown", (event) => {
    const action = !(event.ctrlKey || event.metaKey || event.altKey || event.isComposing) && actionOf(event);
    if (!action) return;
    event.preventDefault();
    action();
  });
  addEventListener("popstate", () => {
    if (!leaving) return apply(inAddress());
    // Going back takes a moment, in which the reader may have gone on.
    leaving = false;
    remember(Boolean(open));
  });
  addEventListener("beforeprint", layOutForPaper);

  apply(inAddress());
  if (!open && view().size) byId("cases").scrollIntoView();
  return { filter: refilter, show, matches };
}

byId("theme").onclick = () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
};
