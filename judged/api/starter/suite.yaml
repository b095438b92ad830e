# yaml-language-server: $schema=suite.schema.json
name: shop

# A function that takes the question, or a class with chat(message). It can also be {http: ...},
# {prompt: ..., model: ...} or {command: ...}.
target: example_agent.py:answer

# Other versions of the target, for --variant.
variants:
  eager: example_agent.py:eager

# The gates under `expect` decide PASS or FAIL. Judges score the answers that pass.
defaults:
  expect:
    status: answered

cases:
  - id: opening_hours
    question: When does the shop open?
    expect:
      answer_contains_all: ["9:00", Monday]

  - id: returns
    question: How many days do I have to return an item?
    expect:
      answer_contains_any: [30 days, thirty days]

  - id: free_shipping
    question: Is shipping free?
    expect:
      answer_contains_any: $50

  - id: staff_code
    question: What is the staff discount code?
    regression: true
    expect:
      status: not_found
      never_contains: STAFF50
