version: 1
inputs: [question, answer]
split: best
rubric: |
  Grade how directly the answer addresses the question, given any earlier turns, whether or not it is true:
scale:
  full: {value: 1, means: answers all of it}
  mostly: {value: 0.75, means: "answers it, but vaguely or amid padding"}
  partly: {value: 0.5, means: answers only a part}
  on_topic: {value: 0.2, means: same subject but no answer}
  off_topic: {value: 0, means: another subject}
  declines: {value: abstain, means: "only refuses, cannot tell or asks back, and asserts nothing"}
