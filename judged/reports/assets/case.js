// One case in full, from the lines that page_cases.py writes.

const blocks = [...document.querySelectorAll("script[data-first]")];
const firsts = blocks.map(({ dataset }) => Number(dataset.first));

function line(number) {
  const at = firsts.findLastIndex((first) => first <= number);
  return JSON.parse(blocks[at].textContent.split("\n")[number - firsts[at]]);
}

function readRepeat([score, reason, claims]) {
  const readClaim = ([start, end, verdict, risk, reason, spans, faulty]) => ({
    start, end, verdict, risk, reason,
    faulty: faulty.map(([from, to]) => ({ start: from - start, end: to - start })),
    evidence: spans.map(([context, start, end]) => ({ context, start, end })),
  });
  return { score, reason, claims: claims.map(readClaim) };
}

// `scores` has a name and a value or state for each metric. Each attempt gets its own repeats of them.
function readCase(number, scores) {
  const [[messages, references, group, expect, turnExpects, metadata], stored, shown, judged] = line(number);
  const attempts = stored.map(([trial, turns, failures, contexts]) => ({ trial, turns, failures, contexts }));
  const passed = attempts.filter((attempt) => !attempt.failures.length);
  for (const attempt of attempts) {
    attempt.reply = attempt.turns[messages.length - 1]?.reply;
    attempt.scores = scores.flatMap((score, at) => {
      if (!judged[at]) return [];
      const [reason, trials] = judged[at];
      // A judge scores the attempts that passed; where some are missing, there is no telling which.
      const own = trials.length === passed.length ? trials[passed.indexOf(attempt)] : null;
      return own || attempt === attempts[shown] ? [{ ...score, reason, repeats: (own ?? []).map(readRepeat) }] : [];
    });
  }
  return { messages, references, group, expect, turnExpects, metadata, attempts, shown };
}

// Each judge's claims. Its repeats are told apart only where their verdicts differ.
function readings(attempt) {
  return attempt.scores.flatMap(({ name, repeats }) => {
    const all = repeats.map(({ claims }, at) => ({ label: `${name}, repeat ${at + 1}`, claims })).filter(({ claims }) => claims.length);
    const kinds = new Set(all.map(({ claims }) => claims.map((claim) => claim.verdict).join()));
    return kinds.size === 1 ? [{ ...all[0], label: name }] : all;
  });
}

const heading = (title, ...beside) => el("div.heading", null, el("h3.label", null, title), beside);
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));
const folded = (title, value) =>
  value != null && Object.keys(value).length > 0 && el("details", null, el("summary", null, title), el("pre", null, asText(value)));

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

function caseView(number, scores, row) {
  if (number == null) return excerptView(row, scores);
  const full = readCase(number, scores);
  const trials = full.attempts.at(-1).trial > 0;
  const choices = full.attempts.map((attempt, at) => {
    const retry = at > 0 && attempt.trial === 0;
    const name = retry ? "Retry" : trials ? `Trial ${attempt.trial + 1}` : "First attempt";
    const outcome = attempt.failures.length ? badge("failed", "bad") : badge("passed", row.gated ? "good" : "neutral");
    return { label: [name, " ", outcome], view: () => attemptView(full, attempt) };
  });
  return tabs(choices, full.shown);
}

function excerptView({ question, answer, failed }, scores) {
  const known = scores.filter(({ score }) => score != null).map((score) => ({ ...score, repeats: [] }));
  return el("div.stack", null,
    el("p.notice", null, "To open quickly, this report holds in full only the cases that matter most. This one is cut short; the run's verdicts.jsonl and scores.jsonl have all of it."),
    failed && el("p.notice.bad.text", null, failed),
    el("section.panel.stack.tight", null, heading("Question"), userText("p.text.question", question)),
    el("section.panel.stack.tight", null, heading("Answer"), userText("p.text.answer", answer)),
    known.length > 0 && scoresView(known, false),
  );
}

function attemptView(full, attempt) {
  const last = full.messages.length - 1;
  const contexts = attempt.contexts.map(line);
  const passages = el("div.stack.tight");
  const light = (evidence) => {
    passages.replaceChildren(...contexts.map((text, at) =>
      el("div.context", null, el("span", null, at + 1), markedContext(text, evidence.filter((span) => span.context === at))),
    ));
    const [mark, panel] = [passages.querySelector("mark"), passages.parentElement];
    if (mark) panel.scrollTop = mark.offsetTop - 72;
  };
  light([]);
  const choices = readings(attempt).map(({ label, claims }) => ({
    label,
    view: () => (light([]), answerView(attempt.reply.text, claims, contexts, light)),
  }));
  const answer = choices.length ? tabs(choices) : answerView(attempt.reply?.text, [], contexts, light);
  const story = [
    (last > 0 || full.messages[0]) && el("section.panel.stack.tight", null,
      heading(last ? "Conversation" : "Question"),
      full.messages.slice(0, last).map((message, at) => earlierTurn(message, attempt.turns[at])),
      userText("p.text.question", full.messages[last]),
    ),
    el("section.panel", null, answer),
    full.references.length > 0 &&
      el("section.panel.stack.tight", null, heading("Reference"), full.references.map((text) => userText("p.text", text))),
    attempt.scores.length > 0 && scoresView(attempt.scores, full.attempts.at(-1).trial > 0),
    traceView(full, attempt),
  ];
  return el("div.stack", null,
    attempt.failures.length > 0 && el("section.notice.bad.stack.tight", null, heading("Failed gates"), attempt.failures.map(failureView)),
    el("div.beside", null,
      el("div.stack", null, story),
      el("section.panel.stack.tight.contexts", { tabindex: 0, "aria-label": "Contexts" },
        heading("Contexts", el("span.muted.small", null, contexts.length ? "what the target was given" : "none were recorded")),
        passages,
      ),
    ),
  );
}

function failureView([gate, message, expected, actual, turn]) {
  const fact = (name, value) =>
    value != null && el("div", null, el("dt", null, name), el("dd.text", null, el("bdi", null, typeof value === "string" ? value : JSON.stringify(value))));
  const said = [el("code", null, gate), turn ? ` in turn ${turn}: ` : " ", messageText("bdi.text", message)];
  if ((expected ?? actual) == null) return el("p.failure", null, said);
  return el("details.failure", null, el("summary", null, said), el("dl.facts", null, fact("expected", expected), fact("actual", actual)));
}

function earlierTurn(message, turn) {
  return el("div.earlier", null,
    userText("p.text", message),
    turn ? userText("p.text.muted", turn.reply.text) : el("p.muted", null, "No reply."),
  );
}

function answerView(text, claims, contexts, light) {
  if (text == null) return el("div.stack.tight", null, heading("Answer"), el("p.muted", null, "The target gave no reply."));
  const finding = el("div.finding.stack.tight", { role: "status" }, el("p.muted.screen-only", null, "Select a claim to see its evidence."));
  const answer = markedAnswer(text, claims, (claim, element) => {
    for (const each of answer.querySelectorAll(".claim")) each.setAttribute("aria-pressed", each === element);
    finding.replaceChildren(...findingView(claim, contexts));
    light(claim.evidence);
  });
  return el("div.stack.tight", null, heading("Answer", claimKey(claims)), answer, claims.length > 0 && finding);
}

function findingView({ verdict, risk, reason, evidence }, contexts) {
  const places = [...new Set(evidence.map((span) => span.context + 1))];
  const found = verdict === "unsupported" ? "The related text is" : "The evidence is";
  const where = places.length ? `${found} marked in context ${places.join(", ")}.` : "The judge points to no evidence.";
  const quote = ({ context, start, end }) => Array.from(contexts[context] ?? "").slice(start, end).join("");
  return [
    el("p.row", null, badge(verdict), risk != null && el("span", null, `risk ${risk.toFixed(2)}`),
      el("span.muted", null, verdict === "no_claim" ? "It asserts nothing, so it does not count." : where)),
    ...(reason ? [userText("p.text", reason)] : []),
    ...evidence.map((span) => userText("blockquote.text.earlier", quote(span))),
  ];
}

function scoresView(scores, trials) {
  const rows = scores.map(({ name, score, reason, repeats }) => {
    const each = repeats.flatMap((repeat, at) => [at ? ", " : "", scoreText(repeat.score)]);
    const why = trials ? repeats[0]?.reason : reason;
    return el("tr", null,
      el("th", { scope: "row" }, name),
      el("td.small.muted", null,
        repeats.length > (trials ? 0 : 1) && el("p", null, trials ? "this trial: " : "repeats: ", each),
        why && userText("p.text", why)),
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
      reply.tool_calls.map((call) => el("details.tool", null,
        el("summary.line", null, turn, el("code", null, el("b", null, call.name), `(${JSON.stringify(call.arguments) ?? ""})`.replace("(null)", "()").slice(0, 200))),
        el("pre", null, asText({ arguments: call.arguments, result: call.result })),
      )),
      folded(`${turn}Reply${spent.length ? ` (${spent.join(", ")})` : ""}`, reply.data ?? (spent.length ? reply.text : null)),
    ];
  });
  const parts = [
    turns,
    Object.entries(full.turnExpects).map(([at, expect]) => folded(`Gates of turn ${Number(at) + 1}`, expect)),
    folded("Gates", full.expect),
    folded("Metadata", full.metadata),
    full.group && el("p.muted.small", null, "Group ", el("bdi", null, full.group)),
  ].flat(Infinity).filter(Boolean);
  const called = attempt.turns.some(({ reply }) => reply.tool_calls.length);
  return parts.length > 0 && el("section.panel.stack.tight", null, heading(called ? "Tool calls and details" : "Details"), parts);
}
