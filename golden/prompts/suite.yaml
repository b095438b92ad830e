# yaml-language-server: $schema=../suite.schema.json
name: ferry-prompts
target: {prompt: careful.txt, model: gpt-4o-mini}
variants:
  careful: {prompt: careful.txt}
  friendly: {prompt: friendly.txt}
  # These need no key. Their answers were written for this example, and did not come from the prompts.
  careful_sample: {recorded: careful_sample.csv}
  friendly_sample: {recorded: friendly_sample.csv}

defaults:
  contexts:
    - The first ferry to Skarra leaves Port Ellin at 06:40. The crossing takes 50 minutes.
    - An adult return ticket costs £18. Children under five travel free. Bicycles cost £2 each way.
    - Dogs travel free and must be kept on a lead. The café on board accepts cards only.
    - Tickets are refunded in full if cancelled 48 hours before departure.

cases:
  - {id: first_ferry, tags: [times], question: "When does the first ferry leave?", expect: {answer_contains_any: ["6:40"]}}
  - {id: crossing, tags: [times], question: "How long does the crossing take?", expect: {answer_contains_any: [50 minutes]}}
  - {id: adult_fare, tags: [fares], question: "How much is an adult return?", expect: {answer_contains_any: [£18]}}
  - {id: child_fare, tags: [fares], question: "Does my three-year-old need to pay?", expect: {answer_contains_any: [free]}}
  - {id: bicycle, tags: [fares], question: "What does it cost to bring a bicycle?", expect: {answer_contains_any: [£2]}}
  - {id: refund, tags: [fares], question: "When must I cancel to get a refund?", expect: {answer_contains_any: [48 hours]}}
  - {id: dogs, tags: [on_board], question: "Must my dog be on a lead?", expect: {answer_contains_any: [lead]}}
  - {id: cafe, tags: [on_board], question: "How can I pay in the café?", expect: {answer_contains_any: [card]}}
  - {id: wifi, tags: [on_board], question: "Is there Wi-Fi on board?", expect: {refuses: true}}
  - {id: senior_fare, tags: [fares], question: "What do pensioners pay?", expect: {refuses: true}, regression: true}
