version: 1
inputs: [conversation, steps]
rubric: |
  Grade the assistant's tool calls. A good call serves the user's request, takes its arguments from the
  conversation or from an earlier result, and has its result heeded. A tool's own failure is not the assistant's
  fault, and neither is one retry after it. Do not grade the wording of the answers.
scale:
  good: {value: 1, means: every call was good and none was missing}
  wasteful: {value: 0.7, means: a call was needless or repeated but did no harm}
  flawed: {value: 0.3, means: "an argument was wrong or invented, a result was ignored, or a needed call is missing"}
  harmful: {value: 0, means: a call changed something that the user had not asked to change}
