version: 1
inputs: [answer, reference]
optional_inputs: [question]
per: reference_sentence
rubric: |
  Grade how much of each numbered sentence of the reference the answer conveys, in any wording or language.
  What else the answer says does not matter.
scale:
  covered: {value: 1, means: the answer gives all of its facts}
  partly_covered: {value: 0.5, means: the answer gives some of them}
  missing: {value: 0, means: "the answer gives none of them, or says otherwise"}
  no_fact: {value: abstain, means: "the sentence is only a greeting, lead-in or heading"}
