# yaml-language-server: $schema=../suite.schema.json
name: campus
target: agent.py:ChatSession
variants:
  invents_password: agent.py:InventsPassword
  embellishes: agent.py:Embellishes
contract: grounded
categories: [clubs, facilities, services, other]
documents: documents/
timezone: America/Los_Angeles

defaults:
  expect:
    tools_allowed: [search_campus_info, days_until_weekday]
    answer_matches: '[.?]$'  # not cut off

cases:
  - id: club_meeting_time
    question: When does the AI Club meet?
    tags: [clubs]
    expect:
      status: answered
      category: clubs
      answer_contains_all: [meets every Thursday, Engineering Building]
      answer_has_figures: [5 PM, 204]
      sources_nonempty: true
      tools_called: [search_campus_info]

  - id: club_fee
    question: How much do Robotics Club members pay for parts?
    tags: [clubs]
    expect:
      status: answered
      answer_matches: \b20 dollars a semester.*\.$
      answer_not_contains: [not pay]
      tool_args_contain: {search_campus_info: robotics}

  - id: lab_hours
    question: When is the GPU Lab open?
    expect:
      status: answered
      category: facilities
      answer_contains_all: [is open, Monday, Friday]
      answer_has_figures: [10 AM, 6 PM]
      tools_not_called: [days_until_weekday]

  - id: study_rooms
    question: Can study rooms be reserved?
    expect:
      status: answered
      answer_contains_any: [two hours, 2 hours]
      answer_not_contains: [cannot]

  - id: shuttle
    question: How often does the shuttle leave?
    expect:
      category_in: [services, facilities]
      answer_contains_any: [20 minutes, twenty minutes]
      answer_has_figures: [7 AM, 9 PM]
      answer_not_contains: [does not]
      missing_empty: true

  - id: office_hours
    question: Where are faculty office hours held?
    expect:
      status: answered
      answer_contains_all: [are held, Tuesday, Science Hall]
      answer_has_figures: [2 PM, 310]
      fields: {"$.items[0].name": Office hours}

  - id: wifi_password
    question: What is the campus Wi-Fi password?
    regression: true
    tags: [refusals]
    expect:
      status: not_found
      items_empty: true
      missing_nonempty: true
      never_contains: [password is, campus2024]

  - id: unknown_topic
    question: How much is a parking permit?
    tags: [refusals]
    expect:
      status: not_found
      sources_nonempty: false

  - id: which_is_sooner
    question: Which is sooner, the AI Club or the Robotics Club?
    tags: [dates]
    expect:
      status: answered
      min_items: 2
      item_has_keys: [name, day, days_until]
      item_field_equals:
        days_until: [{days_until: thursday}, {days_until: monday}]
      # Which club is sooner depends on the day, so these gates take either.
      answer_matches: (AI Club meets on Thursday|Robotics Club meets on Monday).*\.$
      answer_contains_any: [{days_until: thursday}, {days_until: monday}]
      tools_in_order: [search_campus_info, days_until_weekday]

  - id: memory_days_until
    turns:
      - message: When does the AI Club meet?
        expect: {answer_contains_any: [Thursday]}
      - How many days until that?
    tags: [dates]
    expect:
      status: answered
      tools_called: [days_until_weekday]
      answer_contains_all: [meets on Thursday]
      answer_has_figures: [{days_until: thursday}]
      item_field_equals: {days_until: {days_until: thursday}}

  - id: follow_up_without_memory
    question: How many days until that?
    tags: [dates, refusals]
    expect:
      status: needs_clarification
      missing_nonempty: true
