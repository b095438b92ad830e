// An answer with its claims marked, and a context with its evidence.

const data = pageData();
const spaced = (name) => name.replaceAll("_", " ");
const badge = (name, tone = data.tones[name] ?? "neutral") => el(`span.badge.${tone}`, null, spaced(name));
// Without gates a PASS proves nothing, so it is not green.
const verdictBadge = (verdict, gated) => badge(verdict, verdict === "PASS" && !gated ? "neutral" : undefined);
const scoreText = (score) => (typeof score === "number" ? score.toFixed(2) : el(`span.state.${score}`, null, score));
const shortened = (text, most) => (text.length > most ? `${text.slice(0, most).replace(/\p{Surrogate}$/u, "")}…` : text);

// Spans count code points, as Python does, while a string here counts an emoji twice.
function markedParts(text, spans, mark) {
  const letters = Array.from(text);
  const between = (start, end) => letters.slice(start, end).join("");
  const parts = [];
  let done = 0;
  for (const span of spans.toSorted((one, other) => one.start - other.start)) {
    const start = Math.max(span.start, done);
    if (span.end <= start) continue;
    parts.push(between(done, start), mark(between(start, span.end), span));
    done = span.end;
  }
  return [...parts, between(done)];
}

const marked = (spec, text, spans, mark) => userText(spec, markedParts(text, spans, mark));

function markedAnswer(text, claims, select) {
  if (!text.trim()) return el("p.muted", null, "The answer is empty.");
  // A span and not a button, since a claim has to wrap like the text around it.
  return marked("p.text.answer", text, claims, (words, claim) =>
    el(`span.claim.${claim.verdict}.${data.tones[claim.verdict]}`, {
      role: "button",
      tabindex: 0,
      title: spaced(claim.verdict),
      "aria-pressed": "false",
      "data-start": claim.start,
      "data-turn": claim.turn,
      onclick: (event) => select(claim, event.currentTarget),
      onkeydown: (event) => {
        if (event.key !== "Enter" && event.key !== " ") return;
        event.preventDefault();
        event.currentTarget.click();
      },
    }, el("span", null, markedParts(words, claim.faulty, (part) => el("strong.faulty", null, part)))),
  );
}

const markedContext = (text, spans) => marked("p.text", text, spans, (words) => el("mark", null, words));

function claimKey(claims) {
  const kinds = ["supported", "unsupported", "contradicted", "no_claim"].map((verdict) => {
    const count = claims.filter((claim) => claim.verdict === verdict).length;
    return count > 0 && el(`span.${verdict}.${data.tones[verdict]}`, null, `${count} ${spaced(verdict)}`);
  });
  return el("span.row.key.push", null, kinds);
}
