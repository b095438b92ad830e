// What the target was given, and what a judge found there for one claim.

const KINDS = { passage: "passage", tool: "tool result", system: "system prompt", user: "user's statement" };
const JUDGES = { local: "the local judge", llm: "the LLM" };

// The turn of a piece is told only in a conversation, and only where it was recorded.
function readEvidence(attempt, conversation) {
  return attempt.contexts.map((number, at) => {
    const [kind, turn] = attempt.origins[at] ?? ["passage", null];
    return { text: line(number), kind: KINDS[kind], turn: conversation ? turn : null };
  });
}

function evidencePanel(pieces) {
  const list = el("div.stack.tight");
  const panel = el("section.panel.stack.tight.contexts", { tabindex: 0, "aria-label": "Evidence" },
    heading("Evidence", el("span.muted.small", null, "what the target was given")),
    list,
  );
  function light(claim) {
    list.replaceChildren(...pieces.map(({ text, kind, turn }, at) => {
      const later = turn > claim?.turn;
      return el(later ? "div.context.later" : "div.context", null,
        el("span", null, at + 1),
        el("span.origin", null, kind, turn && `, turn ${turn}`, later && ": came after this claim"),
        markedContext(text, (claim?.evidence ?? []).filter((span) => span.context === at)),
      );
    }));
    const mark = list.querySelector("mark");
    if (mark) panel.scrollTop = mark.offsetTop - 96;
  }
  light();
  return { pieces, panel, light };
}

function findingView({ verdict, risk, reason, evidence, decidedBy }, pieces) {
  const found = evidence.filter(({ context }) => pieces[context]);
  const place = ({ context }) => `no. ${context + 1} (${pieces[context].kind}${pieces[context].turn ? `, turn ${pieces[context].turn}` : ""})`;
  const subject = verdict === "unsupported" ? "The nearest text is" : "The evidence is";
  const where = found.length ? `${subject} marked in ${[...new Set(found.map(place))].join(", ")}.` : "The judge points to no evidence.";
  const quote = ({ context, start, end }) => Array.from(pieces[context].text).slice(start, end).join("");
  return [
    el("p.row", null,
      badge(verdict),
      risk != null && el("span", null, `risk ${risk.toFixed(2)}`),
      decidedBy && el("span", null, `decided by ${JUDGES[decidedBy]}`),
    ),
    ...(reason ? [userText("p.text", reason)] : []),
    el("p.muted", null, verdict === "no_claim" ? "It asserts nothing, so it does not count." : where),
    ...found.map((span) => userText("blockquote.text.earlier", quote(span))),
  ];
}

// Paper has no selecting, so every failed claim is spelled out.
function findingOnPaper(claim, attempt, pieces) {
  const words = Array.from(attempt.turns[claim.turn - 1].reply.text).slice(claim.start, claim.end).join("");
  return el("div.finding.stack.tight.print-only", null, userText("p.text", el("b", null, words)), findingView(claim, pieces));
}
