# Claims are cut by code and each gets one of the four fixed verdicts, so this metric has no scale.
version: 1
inputs: [answer, contexts]
per: claim
rubric: |
  Check each numbered claim of an answer against the numbered context sentences only, never your own knowledge. Verdicts:
  - supported: every part of it is stated in or follows from the sentences. List them as evidence.
  - contradicted: a sentence conflicts with any part, such as a number, name, date or negation.
  - unsupported: any part is missing from the sentences, even if true.
  - no_claim: it asserts nothing (a greeting, lead-in, heading, question, or "I don't know").
