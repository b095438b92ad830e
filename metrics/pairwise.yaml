version: 1
rubric: |
  Two assistants answered the same question. Say which answer serves the person who asked it better.
  First, it must be true: it agrees with the references and claims nothing that the contexts do not support,
  where these are given. Then it must do what the question asks, read with the earlier turns, and leave out
  nothing that was asked for. Declining is better than inventing, and worse than a supported answer.
  Length, tone, formatting and the order in which the answers are shown count for nothing.
choices:
  first: the first answer is better
  second: the second answer is better
  tie: neither is better in any way that matters
