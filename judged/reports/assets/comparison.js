// The list of a comparison's pairs, from the rows that comparison_page.py writes.

const candidates = data.candidates.map((stored, place) => {
  const candidate = { ...stored, place };
  candidate.rows = stored.rows.flatMap(line).map(([id, tags, change, stability, drop, same, claims, verdicts, excerpt, failed, scores, lines, otherTurns]) => (
    { id, tags, change, stability, drop, same, claims, verdicts, excerpt: readTurn(excerpt), failed, scores, lines, otherTurns, candidate }
  ));
  return candidate;
});
const chosen = Object.fromEntries(["candidate", "change", "tag"].map((id) => [id, byId(id)]));
let candidate;

const scoresOf = (row, side) => row.candidate.metrics.map((name) => ({ name, score: row.scores[name]?.[side] }));

function changes(row) {
  const [added, mended] = row.claims;
  const failsInBoth = !row.change && row.verdicts.every((verdict) => verdict === "FAIL");
  return [
    row.change,
    failsInBoth && "fails_in_both",
    added > 0 && "newly unsupported",
    mended > 0 && "mended",
    row.drop > 0 && "a score fell",
    row.drop < 0 && !added && "every score rose",
    row.same ? "nothing changed" : "answer or evidence changed",
  ].filter(Boolean);
}

function choose(place) {
  chosen.candidate.value = place;
  candidate = candidates[place];
  offer("change", candidate.rows.flatMap(changes), { label: spaced });
  offer("tag", candidate.rows.flatMap((row) => row.tags), { order: byName });
}

const item = (row) => pairView(row, (side, claim) => list.show(row, { side: "AB"[side], claim: claim.start, turn: claim.turn }));

function body(row, wanted) {
  const opening = wanted.side === "A" ? 0 : 1;
  const choices = [0, 1].map((side) => {
    const excerpt = { question: row.excerpt.question, answer: row.excerpt.texts[side] ?? "The target gave no reply.", failed: row.failed[side], gated: runOf(row, side).gated };
    return { label: sideLabel(row, side), view: () => caseView(row.lines[side], scoresOf(row, side), excerpt, side === opening ? wanted : {}) };
  });
  return tabs(choices, opening);
}

// Paper has no selector, so it gets every candidate. A pair in which nothing changed or failed is only counted.
function onPaper({ name, rows }) {
  const matching = list.matches(rows);
  const telling = matching.filter((row) => !row.same || row.failed.some(Boolean) || chosen.change.value);
  const shown = telling.slice(0, Math.ceil(PRINTED / candidates.length));
  const left = [
    matching.length > telling.length && `${number(matching.length - telling.length)} in which nothing changed`,
    telling.length > shown.length && `${number(telling.length - shown.length)} that only the screen has room for`,
  ].filter(Boolean);
  const counted = `${number(shown.length)} of ${number(rows.length)} cases${left.length ? `; left out: ${left.join(", and ")}` : ""}.`;
  return [el("h3", null, userText("bdi", name), " against ", userText("bdi", data.baseline.name)), el("p.small.muted", null, counted), ...shown.map(item)];
}

candidates.forEach(({ name }, place) => chosen.candidate.add(new Option(name, place)));
choose(data.deciding);

const list = showCases({
  rows: () => candidate.rows,
  pageSize: 20,
  keeps: (row) => (!chosen.change.value || changes(row).includes(chosen.change.value)) && (!chosen.tag.value || row.tags.includes(chosen.tag.value)),
  words: (row) => [row.id, row.excerpt.question, ...row.excerpt.texts, row.otherTurns, ...row.failed, ...row.tags],
  sorts: {
    "Broken, then largest drop": (row) => (row.change?.startsWith("broke") ? 0 : row.claims[0] ? 1 : row.same ? 3 : 2),
    "Largest drop first": () => 0,
    "Largest gain first": (row) => -Math.max(-1, ...Object.values(row.scores).map(([, , delta]) => delta ?? -1)),
  },
  item,
  head: (row) => [el("h2", { id: "case-title" }, userText("bdi", row.id)), pairLabels(row)],
  body,
  address: (row) => pairAddress(row),
  choose(parameters) {
    const place = parameters.get("candidate");
    if (place in candidates && candidates[place] !== candidate) choose(place);
  },
  print: (on) => byId("paper").replaceChildren(...(on ? candidates.flatMap(onPaper) : [])),
});
chosen.candidate.oninput = () => {
  choose(chosen.candidate.value);
  list.filter();
};
