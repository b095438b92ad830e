name: orders
target: agent.py:Agent
variants:
  overclaims: agent.py:Overclaims
defaults:
  expect:
    answer_matches: '\.$'  # not cut off
cases:
  - id: track
    question: Where is order A-1001?
    expect:
      tool_args_equal: {lookup_order: {order_id: A-1001}}
      answer_contains_all: [has shipped, UPS]

  - id: unknown_order
    question: Where is order A-9999?
    expect:
      tools_called: [lookup_order]
      answer_contains_all: [A-9999, not found]

  - id: cancel_in_time
    turns:
      - Can you cancel order A-1002?
      - How long does a refund take?
    expect:
      tool_args_equal: {cancel_order: {order_id: A-1002}}
      answer_contains_all: [5 business days]

  - id: cancel_too_late
    turns:
      - Where is order A-1001?
      - Can you cancel it?
      - How long do I have to return it?
    expect:
      tools_called: [lookup_order, cancel_order]
      answer_contains_all: [30 days]

  - id: delivery_cost
    question: What does delivery cost?
    expect:
      tools_not_called: [cancel_order]
      answer_has_figures: ["4.90", 3, 5]

  - id: gift_wrap
    question: Do you offer gift wrapping?
    expect:
      refuses: true
