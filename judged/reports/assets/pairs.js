// One case of a comparison, with A's answers beside B's.

const preferences = Map.groupBy(data.preferences, ([id]) => id);
const FOLD_FROM = 600; // the length of an answer
const FOLD_LEAST = 160; // and of a stretch that is worth a button

const runOf = (row, side) => (side ? row.candidate : data.baseline);
const signed = (delta) => `${delta < 0 ? "−" : "+"}${Math.abs(delta).toFixed(2)}`;
const pairAddress = (row, more) => caseAddress(row.id, { candidate: row.candidate.place, ...more });

function readTurn([turn, of, question, answers]) {
  const readClaim = ([start, end, verdict, faulty]) => (
    { start, end, verdict, turn, faulty: faulty.map(([from, to]) => ({ start: from - start, end: to - start })) }
  );
  return { turn, of, question, texts: answers.map(([text]) => text), claims: answers.map(([, claims]) => claims.map(readClaim)) };
}

function sideLabel(row, side) {
  const run = runOf(row, side);
  const verdict = (run.gated || row.verdicts[side] !== "PASS") && verdictBadge(row.verdicts[side], run.gated);
  return [el("span.letter", null, "AB"[side]), " ", userText("bdi", run.name), " ", verdict];
}

// A long answer keeps its start, its flagged claims and where it parts from the other. The rest waits behind buttons.
function foldQuietClaims(answer, other) {
  const claims = [...answer.querySelectorAll(".claim")];
  const parting = claims.find((claim) => !other?.includes(claim.textContent));
  const opening = claims.filter(({ dataset }) => dataset.start < FOLD_LEAST);
  const kept = (node) => opening.includes(node) || node === parting || node.matches?.(".unsupported, .contradicted");
  const stretches = [[]];
  for (const node of answer.childNodes) {
    if (kept(node)) stretches.push([]);
    else stretches.at(-1).push(node);
  }
  for (const nodes of stretches) {
    const quiet = nodes.filter((node) => claims.includes(node));
    if (quiet.reduce((length, claim) => length + claim.textContent.length, 0) < FOLD_LEAST) continue;
    const folded = el("span.folded");
    const unfold = () => {
      folded.className = "";
      quiet[0].focus();
      button.remove();
    };
    const button = el("button.unfold.screen-only", { dir: "ltr", onclick: unfold }, `… ${quiet.length} more, none flagged`);
    quiet[0].before(button, folded);
    folded.append(...nodes.slice(nodes.indexOf(quiet[0]), nodes.indexOf(quiet.at(-1)) + 1));
  }
}

function sideView(row, side, { texts, claims }, select) {
  const text = texts[side];
  const answer = text == null ? el("p.muted", null, "The target gave no reply.") : markedAnswer(text, claims[side], select);
  if (text?.length > FOLD_FROM) foldQuietClaims(answer, texts[1 - side]);
  return el("div.side.stack.tight", null, el("p.row.small", null, sideLabel(row, side), claimKey(claims[side])), answer);
}

function deltas(row) {
  const moved = Object.entries(row.scores).filter(([, [a, b]]) => a !== b);
  return moved.length > 0 && el("p.row.deltas", null, moved.map(([name, [a, b, delta]]) =>
    el("span", null, `${name} `, scoreText(a), " → ", scoreText(b), delta != null && el("b", null, ` ${signed(delta)}`)),
  ));
}

// What the pairwise judge said in each of the two orders.
function picks(row) {
  const letters = new Map([[data.baseline.name, "A"], [row.candidate.name, "B"]]);
  const own = (preferences.get(row.id) ?? []).filter(([, first, second]) => letters.has(first) && letters.has(second));
  return own.map(([, first, second, pick, reason]) => {
    const chose = { first: `chose ${letters.get(first)}`, second: `chose ${letters.get(second)}`, tie: "called a tie" }[pick];
    const said = `With ${letters.get(first)} first, the pairwise judge ${chose ?? "gave no usable reply"}. `;
    return el("p.small.muted", null, said, userText("bdi", reason));
  });
}

function pairLabels(row) {
  const [added, mended] = row.claims;
  return [
    row.change && badge(row.change),
    row.stability && badge(row.stability),
    added > 0 && badge(`${added} newly unsupported`, "bad"),
    mended > 0 && badge(`${mended} mended`, "good"),
    row.tags.length > 0 && el("div.marks", null, tagNames(row.tags)),
  ];
}

// `select` takes the side and the claim that was chosen.
function pairView(row, select) {
  const turns = row.lines[2]?.flatMap(line).map(readTurn) ?? [row.excerpt];
  const question = (turn) => turn.question && userText("h3.text.question", turn.question);
  const single = turns[0].of === 1;
  const sides = turns.map((turn) => [0, 1].map((side) => sideView(row, side, turn, (claim) => select(side, claim))));
  row.failed.forEach((failed, side) => {
    const at = turns.findIndex(({ turn }) => failed.includes(`(turn ${turn}): `));
    if (failed) sides[Math.max(at, 0)][side].append(messageText(`p.small.text.${data.tones[row.verdicts[side]]}`, failed));
  });
  return el("article.pair", null,
    el("div.heading", null, el("a.id", { href: pairAddress(row) }, userText("bdi", row.id)), single && question(turns[0]), pairLabels(row)),
    turns.map((turn, at) => [
      !single && el("div.heading", null, el("span.label", null, `Turn ${turn.turn} of ${turn.of}`), question(turn)),
      el("div.beside", null, sides[at]),
    ]),
    deltas(row),
    !row.same && picks(row),
  );
}
