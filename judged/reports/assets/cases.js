// Searching, filtering, sorting and opening cases. The address holds the open case, so a link can name one.

const PRINTED = 500;
const byName = (one, other) => (one < other ? -1 : 1);
const number = (count) => count.toLocaleString("en");

// Persian is typed with Arabic letters and digits too, and with or without its half-space.
const fold = (text) =>
  text.toLowerCase().replace(/[يىك\u200c\u064b-\u0652\u0660-\u0669\u06f0-\u06f9]/g, (letter) => {
    const code = letter.charCodeAt(0);
    return { ي: "ی", ى: "ی", ك: "ک" }[letter] ?? (code >= 0x660 && code <= 0x6f9 ? code % 16 : "");
  });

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

// A list gives: rows(), keeps(row), words(row), sorts (a key to sort by, for each name), item(row), head(row),
// body(row), address(row) and pageSize; and may give choose(parameters), which is called before a link is followed.
function showCases(list) {
  const dialog = byId("case");
  const filters = [...document.querySelectorAll(".filters :is(input, select):not(#sort, #candidate)")];
  let matching, limit, open;

  function filter() {
    const terms = fold(byId("search").value).split(/\s+/).filter(Boolean);
    const found = (row) => terms.every((term) => (row.words ??= fold(list.words(row).join("\n"))).includes(term));
    const key = list.sorts[byId("sort").value];
    matching = list.rows().filter((row) => list.keeps(row) && found(row));
    matching.sort((one, other) => key(one) - key(other));
    draw(list.pageSize);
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

  function setFilters(parameters) {
    for (const control of filters) {
      if (control.type === "checkbox") control.checked = parameters.has(control.id);
      else control.value = parameters.get(control.id) ?? "";
    }
    if (parameters.has("sort")) byId("sort").selectedIndex = 0;
    filter();
  }

  function show(row, claimStart) {
    open = row;
    const at = matching.indexOf(row);
    byId("case-head").replaceChildren(...[list.head(row)].flat(Infinity).filter(Boolean));
    byId("case-body").replaceChildren(list.body(row));
    byId("place").textContent = at < 0 ? "" : `${number(at + 1)} of ${number(matching.length)}`;
    byId("previous").disabled = at <= 0;
    byId("next").disabled = at === matching.length - 1;
    const stepping = document.activeElement.matches("dialog button:enabled");
    if (!dialog.open) dialog.showModal();
    byId("case-body").scrollTop = 0;
    if (!stepping) byId("case-body").focus();
    const claim = [...dialog.querySelectorAll(".answer .claim")].find(({ dataset }) => dataset.start === String(claimStart));
    claim?.focus();
    claim?.click();
    setAddress(list.address(row));
  }

  function follow(address) {
    const parameters = new URLSearchParams(address.slice(1));
    if (list.choose?.(parameters)) setFilters(new URLSearchParams());
    const row = list.rows().find((each) => each.id === parameters.get("case"));
    if (row) show(row, parameters.get("claim"));
    else if (address.includes("=")) {
      setFilters(parameters);
      byId("cases").scrollIntoView();
    }
  }

  const links = () => [...byId("rows").querySelectorAll("a.id")];
  const setAddress = (address) => history.replaceState(null, "", location.href.split("#")[0] + address);

  function step(by) {
    if (dialog.open) {
      const row = matching[matching.indexOf(open) + by];
      return row && show(row);
    }
    const at = links().indexOf(document.activeElement) + by;
    if (at === limit) draw(limit + list.pageSize, limit);
    links()[Math.max(at, 0)]?.focus();
  }

  for (const name of Object.keys(list.sorts)) byId("sort").add(new Option(name));
  for (const control of [...filters, byId("sort")]) control.addEventListener("input", filter);
  byId("clear").onclick = () => setFilters(new URLSearchParams());
  byId("more").onclick = () => draw(limit + list.pageSize, limit);
  byId("previous").onclick = () => step(-1);
  byId("next").onclick = () => step(1);
  byId("close").onclick = () => dialog.close();
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  dialog.onclose = () => {
    if (dialog.open) return;
    setAddress("");
    if (byId("rows").contains(document.activeElement)) links()[matching.indexOf(open)]?.focus();
  };
  addEventListener("click", (event) => {
    const link = event.target.closest("a[href^='#'][href*='=']");
    if (!link || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    follow(link.hash);
  });
  addEventListener("keydown", (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("#search, select")) return;
    // By the key's place too, so that these work with a Persian layout.
    const key = /^[ -~]$/.test(event.key) ? event.key : { KeyJ: "j", KeyK: "k" }[event.code];
    const action = { j: () => step(1), k: () => step(-1), "/": () => byId("search").focus() }[key];
    if (!action) return;
    event.preventDefault();
    action();
  });
  addEventListener("hashchange", () => follow(location.hash));
  addEventListener("beforeprint", () => dialog.open || draw(Math.max(limit, PRINTED), limit));

  filter();
  follow(location.hash);
  return { filter, show };
}

byId("theme").onclick = () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
};
