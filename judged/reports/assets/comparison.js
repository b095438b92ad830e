// The paired answers of a comparison, from the rows that comparison_page.py writes.

const candidates = data.candidates.map((candidate) => ({
  ...candidate,
  rows: candidate.rows.flatMap(line).map(([id, question, tags, change, stability, drop, verdicts, answers, failed, scores, lines]) => (
    { id, question, tags, change, stability, drop, verdicts, answers, failed, scores, lines }
  )),
}));
const chosen = Object.fromEntries(["candidate", "change", "tag"].map((id) => [id, byId(id)]));
const preferences = Map.groupBy(data.preferences, ([id]) => id);
let candidate;
let openSide = 1;

const runOf = (side) => (side ? candidate : data.baseline);
const address = (row) => caseAddress(row.id, { candidate: chosen.candidate.value });
const scoresOf = (row, side) => candidate.metrics.map((name) => ({ name, score: row.scores[name]?.[side] }));
const signed = (delta) => `${delta < 0 ? "−" : "+"}${Math.abs(delta).toFixed(2)}`;

function changes(row) {
  const score = row.drop > 0 ? "a score fell" : row.drop < 0 ? "every score rose" : null;
  return [row.change, score, row.answers[0] === row.answers[1] ? "same answer" : "answer changed"].filter(Boolean);
}

function choose(place) {
  chosen.candidate.value = place;
  candidate = candidates[place];
  offer("change", candidate.rows.flatMap(changes), { label: spaced });
  offer("tag", candidate.rows.flatMap((row) => row.tags), { order: byName });
}

function sideLabel(row, side) {
  const run = runOf(side);
  return [el("span.letter", null, "AB"[side]), " ", el("bdi", null, run.name), " ", run.gated || row.verdicts[side] !== "PASS" ? verdictBadge(row.verdicts[side], run.gated) : null];
}

function sideView(row, side) {
  let [text, claims] = [row.answers[side], []];
  if (row.lines[side] != null) {
    const { attempts, shown } = readCase(row.lines[side], scoresOf(row, side));
    [text, claims] = [attempts[shown].reply?.text ?? "", readings(attempts[shown])[0]?.claims ?? []];
  }
  const select = (claim) => {
    openSide = side;
    list.show(row, claim.start);
    openSide = 1;
  };
  return el("div.side.stack.tight", null,
    el("p.row.small", null, sideLabel(row, side), claimKey(claims)),
    markedAnswer(text, claims, select),
    row.failed[side] && el(`p.small.text.${data.tones[row.verdicts[side]]}`, null, row.failed[side]),
  );
}

function deltas(row) {
  const moved = Object.entries(row.scores).filter(([, [a, b]]) => a !== b);
  return moved.length > 0 && el("p.row.deltas", null, moved.map(([name, [a, b, delta]]) =>
    el("span", null, `${name} `, scoreText(a), " → ", scoreText(b), delta != null && el("b", null, ` ${signed(delta)}`)),
  ));
}

// What the pairwise judge said in each of the two orders.
function picks(row) {
  const letters = new Map([[data.baseline.name, "A"], [candidate.name, "B"]]);
  const own = (preferences.get(row.id) ?? []).filter(([, first, second]) => letters.has(first) && letters.has(second));
  return own.map(([, first, second, pick, reason]) => {
    const chose = { first: `chose ${letters.get(first)}`, second: `chose ${letters.get(second)}`, tie: "called a tie" }[pick];
    const said = `With ${letters.get(first)} first, the pairwise judge ${chose ?? "gave no usable reply"}. `;
    return el("p.small.muted", null, said, el("bdi", null, reason));
  });
}

const labels = (row) => [row.change && badge(row.change), row.stability && badge(row.stability), row.tags.length > 0 && el("div.marks", null, tagNames(row.tags))];

function item(row) {
  return el("article.pair", null,
    el("div.heading", null,
      el("a.id", { href: address(row) }, el("bdi", null, row.id)),
      row.question && userText("h3.text.question", row.question),
      labels(row),
    ),
    el("div.beside", null, sideView(row, 0), sideView(row, 1)),
    deltas(row),
    row.answers[0] !== row.answers[1] && picks(row),
  );
}

function body(row) {
  const choices = [0, 1].map((side) => ({
    label: sideLabel(row, side),
    view: () => caseView(row.lines[side], scoresOf(row, side), { question: row.question, answer: row.answers[side], failed: row.failed[side], gated: runOf(side).gated }),
  }));
  return tabs(choices, openSide);
}

candidates.forEach(({ name }, place) => chosen.candidate.add(new Option(name, place)));
choose(data.deciding);

const list = showCases({
  rows: () => candidate.rows,
  pageSize: 20,
  keeps: (row) => (!chosen.change.value || changes(row).includes(chosen.change.value)) && (!chosen.tag.value || row.tags.includes(chosen.tag.value)),
  words: (row) => [row.id, row.question, ...row.answers, ...row.failed, ...row.tags],
  sorts: {
    "Broken, then largest drop": (row) => (row.change?.startsWith("broke") ? 0 : 1),
    "Largest drop first": () => 0,
    "Largest gain first": (row) => -Math.max(-1, ...Object.values(row.scores).map(([, , delta]) => delta ?? -1)),
  },
  item,
  head: (row) => [el("h2", { id: "case-title" }, el("bdi", null, row.id)), labels(row)],
  body,
  address,
  choose(parameters) {
    const place = parameters.get("candidate");
    const other = place in candidates && candidates[place] !== candidate;
    if (other) choose(place);
    return other;
  },
});
chosen.candidate.oninput = () => {
  choose(chosen.candidate.value);
  list.filter();
};
