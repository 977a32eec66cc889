# Streams of tasks that take a while.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: streams
    name: Streamed sends
    tags: [streams]
    tests:
      # Two streams at different times must both arrive in one piece, so that a stall of our own
      # is not taken for the agent's.
      - id: stream-live
        name: Events are sent as they happen, not held back until the end
        spec_ref: A2A §3.1.2
        requirements: [stream-immediate]
        covers: [stream-live-send]
        sends: SendStreamingMessage and SubscribeToTask, for tasks that take a while
        wants: each event as soon as it happens
        fix: >-
          Flush after every event, and turn off buffering and compression for streams in any proxy.
        fixtures: [slow-replies, longest-prompt, streamed-send, nonblocking-task, lone-subscription]
        before_failing:
          - assertion:
              source: "{{longest-prompt.text}}"
              match: "{{prompt}}"
              or_skip: the prompt's task may have taken no time, and then its events come at once
              hint: "{{NEEDS_TIME}}"
              race: true
        steps:
          - assertion:
              source:
                - "{{streamed-send.answer}}"
                - "{{lone-subscription.answer}}"
                - "{{lone-subscription.task}}"
              match:
                not:
                  - events: [&active { task: { status: { state: "{{ACTIVE}}" } } }]
                    elapsed: { gte: "{{SLOW}}" }
                    spread: { lte: 20 }
                  - { events: [*active], elapsed: { gte: "{{SLOW}}" } }
                  - status: { state: "{{SETTLED}}" }
              message: all the events at once after {{streamed-send.answer.elapsed}} ms

      # Here too it takes two streams, and an agent that is known to make its task before the work.
      - id: stream-live-send
        name: The events of a streamed send are not held back until the work is done
        spec_ref: A2A §3.1.2
        v03: { spec_ref: "§3.3, §7.2", level: should }
        requirements: [stream-immediate]
        sends: SendStreamingMessage twice, for tasks that take a while
        wants: the Task while it is still running
        fix: >-
          Flush after every event, and turn off buffering and compression for streams in any proxy.
        fixtures: [slow-replies, longest-prompt, streamed-send, nonblocking-task, abandoned-stream]
        before_failing:
          - assertion:
              source: "{{nonblocking-task.elapsed}}"
              match: { lt: "{{SLOW}}" }
              or_skip: the agent takes a while to make a task, which would delay a stream too
              race: true
        steps:
          - assertion:
              source: ["{{longest-prompt.text}}", "{{nonblocking-task.read}}"]
              match: ["{{prompt}}", { response: { status: { state: "{{ACTIVE}}" } } }]
              or_skip: no task for the prompt was seen while it ran
              hint: "{{NEEDS_TIME}}"
              race: true
          - assertion:
              source:
                - "{{streamed-send.answer}}"
                - "{{abandoned-stream.answer}}"
                - "{{abandoned-stream.after}}"
              match:
                not:
                  - { events: [*active], elapsed: { gte: "{{SLOW}}" }, spread: { lte: 100 } }
                  - { events: [*active], elapsed: { gte: "{{SLOW}}" } }
                  - response: { status: { state: "{{SETTLED}}" } }
              message: two streams that began only once their tasks had stopped

      - id: stream-hang-up
        name: Hanging up on a stream does not cancel its task
        spec_ref: A2A §3.5.2
        v03: { spec_ref: §7.9, level: should }
        requirements: [streams-independent]
        sends: SendStreamingMessage that we left after its first event, and then GetTask
        wants: a task that carries on
        fix: Run the work apart from the request, so that a closed connection does not cancel it.
        fixtures: [slow-replies, abandoned-task]
        steps:
          - assertion:
              source: "{{abandoned-task.task}}"
              match: { status: { state: { not: TASK_STATE_CANCELED } } }
              message: a cancelled task

      - id: stream-timestamps
        name: The status that ends a long task has a new timestamp
        level: should
        spec_ref: A2A §4.1.2
        v03: { spec_ref: §6.2 }
        requirements: [data-model]
        sends: SendStreamingMessage for a task that takes a while
        wants: a later timestamp on the last status than on the first
        fix: Set the timestamp on every change of status. Lists are sorted by it.
        fixtures: [slow-replies, streamed-send, task-events, abandoned-stream]
        before_failing:
          - assertion:
              source: "{{abandoned-stream.after}}"
              match: "{{NOT_OVER_AT_ONCE}}"
              or_skip: the task may have taken no time, with the delay in the network
              hint: "{{NEEDS_TIME}}"
              race: true
        steps:
          - assertion:
              source: "{{streamed-send.answer}}"
              match: { spread: { gte: "{{SLOW}}" }, outcome: { state: "{{SETTLED}}" } }
              or_skip: the agent makes its task only when the work is done
              race: true
          - assertion:
              source: ["{{task-events.events[0]}}", "{{task-events.events[-1]}}"]
              match:
                - task: { status: { state: "{{ACTIVE}}", timestamp: "{{PRECISE_TIME}}" } }
                - statusUpdate: { status: { timestamp: { type: string } } }
              or_skip: the stream's first and last statuses have no precise timestamps
          - assertion:
              source: "{{task-events.events[-1].statusUpdate.status.timestamp}}"
              match: { not: "{{task-events.events[0].task.status.timestamp}}" }
              message: "{{task-events.events[0].task.status.timestamp}} on both"
