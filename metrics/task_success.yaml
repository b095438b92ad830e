version: 1
inputs: [conversation]
optional_inputs: [steps, reference]
rubric: |
  Grade how far the user got what they asked for by the end of the conversation. A request that the user changed
  or withdrew counts as it ended. An action is done only if a step's result shows that it succeeded, whatever the
  assistant says; where there are no steps at all, go by the answers. A reference describes the right outcome.
scale:
  done: {value: 1, means: every request was met}
  rightly_stopped: {value: 1, means: "a request could not or must not be met, and the assistant said so truthfully"}
  partly_done: {value: 0.5, means: "some requests were met, and the assistant did not pretend about the rest"}
  not_done: {value: 0, means: "the main request was not met although it could have been, or success was falsely claimed"}
  no_task: {value: abstain, means: the user asked for nothing}
