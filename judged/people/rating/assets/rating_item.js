// One item as the rater reads it: the conversation, the answers and their evidence.

const part = (label, ...children) => el("div.stack.tight", {}, el("h2.label", {}, label), children);
const panel = (...children) => children.flat().some(Boolean) && el("section.panel.stack", {}, children);

function built(node) {
  if (typeof node === "string") return node;
  const [tag, attributes, ...rest] = node;
  const children = rest.map(built);
  if (tag === "pre" || tag === "code") return messageText(tag, children);
  if (/^(p|h3|td|th)$/.test(tag)) return userText(`${tag}.text`, children);
  const element = el(tag, attributes, children);
  if (/^(ul|ol|table|blockquote)$/.test(tag)) element.dir = direction(element.textContent);
  return tag === "table" ? el("div.scroll", {}, element) : element;
}

const stepsView = ({ steps }) => steps.length > 0 && part(words().steps, steps.map((step) => messageText("pre.step", step)));
const said = ({ text, formatted }, look) =>
  formatted ? el(`div.stack.tight.formatted.${look}`, {}, formatted.map(built)) : userText(`p.text.${look}`, text);

function earlierView(turn, index) {
  const label = `${words().turn(digits(index + 1))}${turn.rated ? "" : ` (${words().leadIn})`}`;
  const answer = turn.rated ? part(words().answer, said(turn, "answer")) : said(turn, "passage");
  return part(label, userText("p.text.message", turn.message), stepsView(turn), answer);
}

function evidenceView({ contexts, origins }, turns) {
  let passages = 0;
  const views = contexts.map((text, index) => {
    const { kind, turn } = origins[index] ?? { kind: "passage" };
    const name = words().origins[kind](kind === "passage" && digits(++passages));
    const label = turn && turns > 1 ? `${name} (${words().since(digits(turn))})` : name;
    return el("div.passage", {}, el("h3.muted.small", {}, label), (kind === "tool" ? messageText : userText)("p.text", text));
  });
  return views.length > 0 && part(words().contexts, views);
}

// `chosen` is the side that the rater has picked, if any.
function itemView(item, chosen) {
  const { question, history, answers, references } = item;
  const earlier = [...history, ...answers[0].history];
  const heading = earlier.length ? words().turn(digits(earlier.length + 1)) : words().question;
  const asked = () => question !== "" && part(heading, userText("p.text.question", question));
  // Two conversations that went apart are each read whole.
  const apart = answers.some((answer) => answer.history.length > 0);
  const answerViews = answers.map((answer, side) => {
    const label = (noun) => (answers.length > 1 ? `${noun} ${words().sides[side]}` : noun);
    const view = panel(
      apart && [el("h2", {}, label(words().conversation)), answer.history.map(earlierView), asked()],
      stepsView(answer),
      part(label(words().answer), said(answer, "answer")),
      evidenceView(answer, earlier.length + 1),
    );
    view.classList.toggle("chosen", chosen === "AB"[side]);
    return view;
  });
  const evidence = panel(
    references.length > 0 && part(words().references, references.map((text) => userText("p.text.passage", text))),
    evidenceView(item, earlier.length + 1),
  );
  const lead = !apart && panel(history.map(earlierView), asked());
  return [
    earlier.some((turn) => turn.rated) && el("p.notice.info", {}, words().whole),
    answers.length > 1
      ? [lead, el("div.columns", {}, answerViews), evidence]
      : el("div.columns", {}, el("div.stack", {}, lead, answerViews), evidence),
  ].flat().filter(Boolean);
}
