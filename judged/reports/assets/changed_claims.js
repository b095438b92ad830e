// The claims that are unsupported in one run and not in the other, each beside its evidence.

const CLAIMS_AT_ONCE = 10;

function changedClaim({ id, turn, start, verdict, reason, text, faulty, evidence, other }, link) {
  const address = caseAddress(id, { ...link, claim: start, ...(turn && { turn }) });
  const spans = faulty.map(([start, end]) => ({ start, end }));
  return el(`div.changed.${data.tones[verdict]}`, null,
    el("p", null, el("a.id", { href: address }, userText("bdi", id)), turn && [" ", el("span.muted.small", null, `turn ${turn}`)]),
    el("div.stack", null,
      marked("p.text", text, spans, (words) => el("strong.faulty", null, words)),
      el("p.small.muted", null, badge(verdict), reason && [" ", messageText("bdi", reason)]),
    ),
    el("div.stack.grounds", null,
      el("p.label.evidence-label", null, "Nearest evidence"),
      evidence ? userText("p.text", evidence) : el("p.muted", null, "None was recorded."),
      other.length > 0 && el("p.small.muted", null, other.map(([kind, words]) => (kind === "said" ? userText("bdi", words) : words))),
    ),
  );
}

for (const place of document.querySelectorAll("[data-kind]")) {
  const { candidate, kind, total } = place.dataset;
  const claims = data.candidates[candidate][kind];
  const rows = claims.map((each) => changedClaim(each, { candidate, side: kind === "new" ? "B" : "A" }));
  const rest = el("div.folded", null,
    rows.slice(CLAIMS_AT_ONCE),
    total > rows.length && el("p.small.muted", null, `And ${number(total - rows.length)} more in comparison.json.`),
  );
  const unfold = () => {
    rest.className = "";
    rest.querySelector("a").focus();
    button.remove();
  };
  const button = el("button.screen-only", { onclick: unfold }, `Show ${number(rows.length - CLAIMS_AT_ONCE)} more`);
  const heads = ["Case", "Claim, with the words at fault", "Nearest evidence"].map((head) => el("span", null, head));
  place.append(el("div.changed.heads", null, heads), ...rows.slice(0, CLAIMS_AT_ONCE), ...(rows.length > CLAIMS_AT_ONCE ? [rest, button] : []));
}
