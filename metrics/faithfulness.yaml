# Claims are cut by code and each gets one of the four fixed verdicts, so this metric has no scale.
version: 2
inputs: [answer, contexts]
per: claim
rubric: |
  Check each numbered claim of an answer against the numbered context sentences only, never your own knowledge. Judge substance, not wording. Verdicts:
  - supported: the sentences, read together, state or fairly imply its facts. Paraphrase, summary and loose emphasis or praise are fine. List the sentences as evidence.
  - contradicted: a sentence conflicts with any of its facts, such as a number, name, date, condition or negation.
  - unsupported: it adds a concrete fact, step, reason or promise that they lack, even if true. Null means unknown.
  - no_claim: it asserts no fact (a greeting, lead-in, heading, question, "ask an expert", "I don't know", or what the sources do not cover).
