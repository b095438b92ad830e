// Reading a case from the lines that page_cases.py writes.

const blocks = [...document.querySelectorAll("script[data-first]")];
const firsts = blocks.map(({ dataset }) => Number(dataset.first));

function line(number) {
  const at = firsts.findLastIndex((first) => first <= number);
  return JSON.parse(blocks[at].textContent.split("\n")[number - firsts[at]]);
}

function readRepeat([score, reason, claims, turns], lastTurn) {
  const readClaim = ([start, end, verdict, risk, reason, spans, faulty, turn, decidedBy]) => ({
    start, end, verdict, risk, reason, decidedBy,
    turn: turn ?? lastTurn,
    failed: verdict === "unsupported" || verdict === "contradicted",
    faulty: faulty.map(([from, to]) => ({ start: from - start, end: to - start })),
    evidence: spans.map(([context, start, end]) => ({ context, start, end })),
  });
  return { score, reason, turns, claims: claims.map(readClaim) };
}

// `scores` has a name and a value or state for each metric. Each attempt gets its own repeats of them.
// Attempt number `shown` stands for the verdict, and `opening` is the one to read first.
function readCase(number, scores) {
  const [[messages, references, group, expect, turnExpects, metadata], stored, shown, opening, judged] = line(number);
  const attempts = stored.map(([trial, turns, failures, contexts, origins]) => ({ trial, turns, failures, contexts, origins }));
  const passed = attempts.filter((attempt) => !attempt.failures.length);
  for (const attempt of attempts) {
    attempt.reply = attempt.turns[messages.length - 1]?.reply;
    attempt.scores = scores.flatMap((score, at) => {
      if (!judged[at]) return [];
      const [reason, trials] = judged[at];
      // A judge scores the attempts that passed; where some are missing, there is no telling which.
      const own = trials.length === passed.length ? trials[passed.indexOf(attempt)] : null;
      const repeats = (own ?? []).map((repeat) => readRepeat(repeat, messages.length));
      return own || attempt === attempts[shown] ? [{ ...score, reason, repeats }] : [];
    });
  }
  return { messages, references, group, expect, turnExpects, metadata, attempts, shown, opening };
}

// Each judge's claims. Its repeats are told apart only where their verdicts differ.
function readings(attempt) {
  return attempt.scores.flatMap(({ name, repeats }) => {
    const all = repeats.map(({ claims }, at) => ({ label: `${name}, repeat ${at + 1}`, claims })).filter(({ claims }) => claims.length);
    const kinds = new Set(all.map(({ claims }) => claims.map((claim) => claim.verdict).join()));
    return kinds.size === 1 ? [{ ...all[0], label: name }] : all;
  });
}

// Whether a link means this claim. A link gives where it starts, and may give its turn.
const isWanted = ({ start, turn }, wanted) => String(start) === String(wanted.claim) && String(turn) === String(wanted.turn ?? turn);
