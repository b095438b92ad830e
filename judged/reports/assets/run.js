// The cases of a run, from the rows that run_page.py writes.

const NO_VERDICT = "no verdict";
const decided = data.rows.flatMap(line).map(([place, id, verdict, question, answer, others, failed, gates, turn, turns, tags, regression, scores, risk, noisy, trials, line]) => (
  { place, id, verdict, question, answer, others, failed, gates, turn, turns, tags, regression, scores, risk, noisy, trials, line }
));
const pending = data.pending.map((id, at) => (
  { place: decided.length + at, id, verdict: NO_VERDICT, question: "", answer: "", others: "", failed: "", gates: [], tags: [], scores: [] }
));
const rows = [...decided, ...pending];
const chosen = Object.fromEntries(["verdict", "gate", "tag", "state", "unstable"].map((id) => [id, byId(id)]));

const columns = data.metrics.slice(0, Math.min(data.judged || 2, 4));
const risky = rows.some((row) => row.risk != null);
const unsteady = ({ trials }) => trials != null && trials[0] > 0 && trials[0] < trials[1];
const unstable = (row) => row.noisy || row.verdict === "FLAKY" || unsteady(row);
const stateOf = (score) => (typeof score === "number" ? "scored" : score);
const states = (row) => row.scores.map((score, at) => `${stateOf(score)}:${at}`);
const valueOr = (score, otherwise) => (typeof score === "number" ? score : otherwise);

function marks(row, inList = false) {
  return [
    row.regression && el("span", null, "regression case"),
    row.turns > 1 && el("span", null, inList ? `turn ${row.turn} of ${row.turns}` : `${row.turns} turns`),
    row.gates.length > 1 && el("span", null, `${row.gates.length} gates failed`),
    row.noisy && el("b", null, "judge unstable"),
    row.trials && el(unsteady(row) ? "b" : "span", null, `${row.trials[0]} of ${row.trials[1]} trials passed${row.trials[2] ? ", one on the retry" : ""}`),
    tagNames(row.tags),
  ];
}

function scoreCell(label, score) {
  const meter = typeof score === "number" && el("span.meter", { style: `--value: ${100 * score}%` });
  return el("td.number", { "data-label": label }, score != null && scoreText(score), meter);
}

function item(row) {
  const link = el("a.id", { href: caseAddress(row.id) }, userText("bdi", row.id));
  const open = (event) => !link.contains(event.target) && getSelection().isCollapsed && (link.focus(), link.click());
  return el("tr", { onclick: open },
    el("td", null, verdictBadge(row.verdict, data.gated)),
    el("th", { scope: "row" }, link, el("div.marks", null, marks(row, true))),
    el("td.said", null,
      userText("p.line", shortened(row.question, 1500)),
      row.failed ? messageText(`p.line.small.${data.tones[row.verdict]}`, row.failed) : userText("p.line.small.muted", shortened(row.answer, 300)),
    ),
    columns.map((name, at) => scoreCell(name, row.scores[at])),
    risky && el("td.number", { "data-label": "risk" }, row.risk?.toFixed(2)),
  );
}

function body(row, wanted) {
  if (row.verdict === NO_VERDICT) return el("p.notice", null, "The run stopped before this case had a verdict. The same command with --resume finishes it.");
  return caseView(row.line, data.metrics.map((name, at) => ({ name, score: row.scores[at], computed: at >= data.judged })), { ...row, gated: data.gated }, wanted);
}

byId("columns").append(
  ...["Verdict", "Case", "Question and answer"].map((name) => el("th", null, name)),
  ...columns.map((name) => el("th.number", null, el("span.sentence", null, name))),
  risky ? el("th.number.risk", null, "Risk") : "",
);
offer("verdict", rows.map((row) => row.verdict));
offer("gate", rows.flatMap((row) => row.gates), { order: byName });
offer("tag", rows.flatMap((row) => row.tags), { order: byName });
const stateLabel = (value) => `${data.metrics[value.split(":")[1]]}: ${value.split(":")[0]}`;
offer("state", rows.flatMap(states), { label: stateLabel, order: (one, other) => byName(stateLabel(one), stateLabel(other)) });
chosen.unstable.parentElement.hidden = !rows.some(unstable);

showCases({
  rows: () => rows,
  pageSize: 50,
  keeps(row) {
    const { verdict, gate, tag, state } = chosen;
    return (!verdict.value || row.verdict === verdict.value)
      && (!gate.value || row.gates.includes(gate.value))
      && (!tag.value || row.tags.includes(tag.value))
      && (!state.value || states(row).includes(state.value))
      && (!chosen.unstable.checked || unstable(row));
  },
  words: (row) => [row.id, row.question, row.answer, row.others, row.failed, ...row.tags],
  sorts: {
    [risky ? "Failures, then risk" : "Failures first"]: () => 0,
    ...(risky && { "Highest risk": (row) => -(row.risk ?? -1) }),
    ...Object.fromEntries(data.metrics.map((name, at) => [`Lowest ${name}`, (row) => valueOr(row.scores[at], 2)])),
    "Suite order": (row) => row.place,
  },
  item,
  head: (row) => [verdictBadge(row.verdict, data.gated), el("h2", { id: "case-title" }, userText("bdi", row.id)), el("div.marks", null, marks(row))],
  body,
  address: (row) => caseAddress(row.id),
});
