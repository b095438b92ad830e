version: 1
inputs: [answer, reference]
optional_inputs: [question]
rubric: |
  Grade whether what the answer says agrees with the reference. Where there are several references, agreeing
  with any one is enough. Wording, language, length and order do not matter, and neither does added detail that
  conflicts with nothing. Numbers, names, dates and negations do.
scale:
  correct: {value: 1, means: its main point agrees with the reference and nothing conflicts with it}
  partly_correct: {value: 0.5, means: "its main point agrees, but a detail conflicts or it hedges between answers"}
  incorrect: {value: 0, means: its main point conflicts with the reference or is something else}
  declines: {value: abstain, means: "it only refuses or cannot tell, while the reference gives an answer"}
