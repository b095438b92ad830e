version: 1
inputs: [contexts, reference]
optional_inputs: [question]
per: reference_sentence
rubric: |
  Grade whether each numbered sentence of the reference could have been written from the contexts alone. Do not
  use your own knowledge. A sentence of a few words is the reply to the question, and is read as such.
scale:
  found: {value: 1, means: all of its facts are stated in or follow from the contexts}
  missing: {value: 0, means: any of its facts is not there}
  no_fact: {value: abstain, means: "the sentence is only a greeting, lead-in or heading"}
