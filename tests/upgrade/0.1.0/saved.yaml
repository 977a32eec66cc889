name: book a ferry
steps:
  - send: book a ferry
    expect:
      state: input-required
      text:
        matches: \S
        # equals: "Which pier?"
  - send: North
    expect:
      state: completed
      data:
        pier:
          type: string
        seat:
          type: string
      text:
        matches: \S
        # equals: "Booked seat 14A from North."
  - send:
      - Grüße, \{{name}} 渡
      - data:
          seats: 2
          type: deck
    new: true
    expect:
      state: completed
      data:
        seats:
          type: number
        type:
          type: string
      text:
        matches: \S
        # equals: "Echo: Grüße, \\{{name}} 渡"
  - send: story
    new: true
    stream: true
    expect:
      state: completed
      text:
        matches: \S
        # equals: "Once upon a time, a small ferry set out in thick fog. It followed the bell of the north pier, and everyone was home for tea."
  - send: fail
    new: true
    expect:
      state: failed
      text:
        matches: \S
        # equals: "The timetable is offline"
