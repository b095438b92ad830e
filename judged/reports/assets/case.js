// One case in full.

const heading = (title, ...beside) => el("div.heading", null, el("h3.label", null, title), beside);
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));
const folded = (title, value) =>
  value != null && Object.keys(value).length > 0 && el("details", null, el("summary", null, title), messageText("pre", asText(value)));

// Buttons that each show their own view below them. A single choice needs no button.
function tabs(choices, first = 0) {
  if (choices.length === 1) return choices[0].view();
  const body = el("div");
  const choose = (chosen) => {
    buttons.forEach((button, at) => button.setAttribute("aria-pressed", at === chosen));
    body.replaceChildren(choices[chosen].view());
  };
  const buttons = choices.map(({ label }, at) => el("button", { onclick: () => choose(at) }, label));
  choose(first);
  return el("div.stack", null, el("div.row.tabs", null, buttons), body);
}

// `wanted` holds the claim, turn and trial that a link asks for, if any.
function caseView(number, scores, row, wanted = {}) {
  if (number == null) return excerptView(row, scores);
  const full = readCase(number, scores);
  const trials = full.attempts.at(-1).trial > 0;
  const choices = full.attempts.map((attempt, at) => {
    const retry = at > 0 && attempt.trial === 0;
    const name = retry ? "Retry" : trials ? `Trial ${attempt.trial + 1}` : "First attempt";
    const outcome = attempt.failures.length ? badge("failed", "bad") : badge("passed", row.gated ? "good" : "neutral");
    return { label: [name, " ", outcome], view: () => attemptView(full, attempt, wanted) };
  });
  const ofTrial = full.attempts.findLastIndex(({ trial }) => String(trial) === String(wanted.trial));
  return tabs(choices, ofTrial >= 0 ? ofTrial : wanted.claim == null ? full.opening : full.shown);
}

function excerptView({ question, answer, failed }, scores) {
  const known = scores.filter(({ score }) => score != null).map((score) => ({ ...score, repeats: [] }));
  return el("div.stack", null,
    el("p.notice", null, "To open quickly, this report holds in full only the cases that matter most. This one is cut short; the run's verdicts.jsonl and scores.jsonl have all of it."),
    failed && messageText("p.notice.bad.text", failed),
    el("section.panel.stack.tight", null, heading("Question"), userText("p.text.question", question)),
    el("section.panel.stack.tight", null, heading("Answer"), userText("p.text.answer", answer)),
    known.length > 0 && scoresView(known, false),
  );
}

function attemptView(full, attempt, wanted) {
  const evidence = evidencePanel(readEvidence(attempt, full.messages.length > 1));
  const all = readings(attempt);
  const choices = all.map(({ label, claims }) => {
    const failed = claims.filter((claim) => claim.failed).length;
    return { label: [label, failed > 0 && [" ", badge(`${failed} flagged`, "warn")]], view: () => judgedView(full, attempt, claims, evidence) };
  });
  const failing = all.findIndex(({ claims }) => claims.some((claim) => claim.failed && isWanted(claim, wanted)));
  const scores = attempt.scores.filter(({ computed, score }) => !computed || score !== "skipped");
  const story = el("div.stack", null,
    choices.length ? tabs(choices, Math.max(failing, 0)) : judgedView(full, attempt, [], evidence),
    full.references.length > 0 &&
      el("section.panel.stack.tight", null, heading("Reference"), full.references.map((text) => userText("p.text", text))),
    scores.length > 0 && scoresView(scores, full.attempts.at(-1).trial > 0),
    traceView(full, attempt),
  );
  return el("div.stack", null,
    attempt.failures.length > 0 && el("section.notice.bad.stack.tight", null, heading("Failed gates"), attempt.failures.map(failureView)),
    evidence.pieces.length ? el("div.beside", null, story, evidence.panel) : story,
  );
}

function failureView([gate, message, expected, actual, turn]) {
  const shown = (value) => (typeof value === "string" ? userText("bdi", value) : messageText("bdi", JSON.stringify(value)));
  const fact = (name, value) => value != null && el("div", null, el("dt", null, name), el("dd.text", null, shown(value)));
  const said = [el("code", null, gate), turn ? ` in turn ${turn}: ` : " ", messageText("bdi.text", message)];
  if ((expected ?? actual) == null) return el("p.failure", null, said);
  return el("details.failure", null, el("summary", null, said), el("dl.facts", null, fact("expected", expected), fact("actual", actual)));
}

// The turns as one judge read them. What it found for the selected claim stands under that claim's answer.
function judgedView(full, attempt, claims, evidence) {
  const finding = el("div.finding.stack.tight.screen-only", { role: "status" }, el("p.muted", null, "Select a claim to see its evidence."));
  const view = turnsView(full, attempt, claims, (claim, element) => {
    for (const each of view.querySelectorAll(".claim")) each.setAttribute("aria-pressed", each === element);
    finding.replaceChildren(...findingView(claim, evidence.pieces));
    element.closest(".answer").after(finding);
    evidence.light(claim);
  });
  evidence.light();
  view.querySelector(".answer:has(.claim)")?.after(finding);
  for (const claim of claims.filter(({ failed }) => failed)) {
    view.querySelector(`.turn[data-turn="${claim.turn}"]:has(.answer)`)?.append(findingOnPaper(claim, attempt, evidence.pieces));
  }
  return view;
}

function turnsView(full, attempt, claims, select) {
  const several = full.messages.length > 1;
  return el("div.stack", null, full.messages.map((message, at) => {
    const panel = (...children) => el("section.panel.stack.tight.turn", { "data-turn": at + 1 }, children);
    const turn = attempt.turns[at];
    const own = claims.filter((claim) => claim.turn === at + 1);
    const question = message !== "" && userText("p.text.question", message);
    const silence = at > attempt.turns.length ? "The conversation did not get this far." : "The target gave no reply.";
    const answer = turn ? markedAnswer(turn.reply.text, own, select) : el("p.muted", null, silence);
    if (!several) return [question && panel(heading("Question"), question), panel(heading("Answer", claimKey(own)), answer)];
    const failed = attempt.failures.some(([, , , , number]) => number === at + 1);
    const note = turn?.history ? "history, not judged" : turnScores(attempt.scores, at);
    return panel(
      heading(`Turn ${at + 1}`, failed && badge("failed a gate", "bad"), el("span.muted.small", null, note), claimKey(own)),
      question,
      toolCalls(turn?.reply),
      answer,
    );
  }));
}

// Each is the mean over the repeats.
function turnScores(scores, at) {
  return scores.flatMap(({ name, repeats }) => {
    const values = repeats.map(({ turns }) => turns[at]).filter((value) => value != null);
    return values.length ? [`${name} ${scoreText(values.reduce((sum, value) => sum + value) / values.length)}`] : [];
  }).join(", ");
}

function toolCalls(reply) {
  return (reply?.tool_calls ?? []).map((call) => el("details.tool", null,
    el("summary.line", null, messageText("code", el("b", null, call.name), shortened(`(${call.arguments == null ? "" : JSON.stringify(call.arguments)})`, 200))),
    messageText("pre", asText({ arguments: call.arguments, result: call.result })),
  ));
}

function scoresView(scores, trials) {
  const rows = scores.map(({ name, score, reason, repeats }) => {
    const each = repeats.flatMap((repeat, at) => [at ? ", " : "", scoreText(repeat.score)]);
    const why = trials ? repeats[0]?.reason : reason;
    const errors = new Set(repeats.filter((repeat) => repeat.score === "error" && repeat.reason !== why).map((repeat) => repeat.reason));
    return el("tr", null,
      el("th", { scope: "row" }, name),
      el("td.small.muted", null,
        repeats.length > (trials ? 0 : 1) && el("p", null, trials ? "this trial: " : "repeats: ", each),
        [why, ...errors].filter(Boolean).map((text) => userText("p.text", text))),
      el("td.number", null, el("b", null, scoreText(score))),
    );
  });
  return el("section.panel.stack.tight", null,
    heading("Scores", trials && el("span.muted.small", null, "means over the trials")),
    el("table.scores", null, el("tbody", null, rows)),
  );
}

function traceView(full, attempt) {
  const several = full.messages.length > 1;
  const turns = attempt.turns.map(({ reply, latency_s: seconds }, at) => {
    const turn = several ? `Turn ${at + 1}: ` : "";
    const { prompt_tokens: sent, completion_tokens: received } = reply.usage ?? {};
    const spent = [seconds != null && `${Math.ceil(1000 * seconds).toLocaleString("en")} ms`, reply.usage && `${sent} + ${received} tokens`].filter(Boolean);
    return [
      !several && toolCalls(reply),
      folded(`${turn}Reply${spent.length ? ` (${spent.join(", ")})` : ""}`, reply.data ?? (spent.length ? reply.text : null)),
    ];
  });
  const parts = [
    turns,
    Object.entries(full.turnExpects).map(([at, expect]) => folded(`Gates of turn ${Number(at) + 1}`, expect)),
    folded("Gates", full.expect),
    folded("Metadata", full.metadata),
    full.group && el("p.muted.small", null, "Group ", userText("bdi", full.group)),
  ].flat(Infinity).filter(Boolean);
  const called = !several && attempt.turns.some(({ reply }) => reply.tool_calls.length);
  return parts.length > 0 && el("section.panel.stack.tight.details", null, heading(called ? "Tool calls and details" : "Details"), parts);
}
