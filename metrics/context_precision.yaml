version: 1
inputs: [question, contexts]
optional_inputs: [reference]
per: context
combine: average_precision
rubric: |
  Grade whether each numbered context is of use in answering the question. Where a reference is given, it shows
  what the right answer is. Judge each context by itself, whatever its place in the list.
scale:
  useful: {value: 1, means: it holds a fact that the right answer needs}
  not_useful: {value: 0, means: "it does not, even if it is on the same subject"}
