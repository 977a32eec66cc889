# How a stream begins, goes on and ends.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: streams
    name: Streamed sends
    tags: [streams]
    tests:
      - id: stream-established
        name: A message that SendMessage accepts gets a stream when streaming is declared
        spec_ref: A2A §3.1.2
        v03: { spec_ref: "§3.3, §7.2" }
        requirements: [stream-established]
        covers: [stream-unknown-task, stream-ended-task, rule/stream-empty]
        sends: SendStreamingMessage with the prompt that SendMessage accepted
        wants: a stream with at least one event
        fix: Implement streaming, or set capabilities.streaming to false on the card.
        fixtures: [reply, streamed-send]
        steps:
          - assertion:
              source: "{{streamed-send.answer}}"
              match: "{{ACCEPTED}}"
          - assertion:
              source: "{{streamed-send.answer}}"
              match: { status: 200, events: { count_gte: 1 } }
              message: HTTP {{streamed-send.answer.status}} and no events

      - id: stream-configuration
        name: A streamed send with every field of the configuration is accepted
        spec_ref: A2A §3.1.2, §3.2.2
        v03: { spec_ref: "§7.1.1, §7.2" }
        requirements: [stream-established]
        sends: >-
          SendStreamingMessage with historyLength, acceptedOutputModes, the flag for blocking and,
          if the agent takes them, a webhook
        wants: a stream, as the same message got with no configuration
        fix: Accept on a streamed send every field of the configuration that SendMessage accepts.
        fixtures: [configured-stream, streamed-send]
        steps:
          - assertion:
              source: "{{streamed-send.answer}}"
              match: "{{ACCEPTED}}"
              or_skip: the streamed message got no stream
              hint: "{{NEEDS_OTHER_FIX}}"
          - version: "0.3"
            assertion:
              source: "{{configured-stream.answer}}"
              match: { any_of: ["{{ACCEPTED}}", { error: { code: "{{INTERNAL}}" } }] }
              or_skip: the agent refuses blocking or historyLength 0, as 0.3 allows
          - assertion: { source: "{{configured-stream.answer}}", match: "{{ACCEPTED}}" }

      - id: stream-history-length
        name: A streamed Task has no more history than was asked for
        spec_ref: A2A §3.2.2, §3.2.4
        requirements: [history-length]
        covers: [rule/history-length]
        sends: "SendStreamingMessage with historyLength: 0"
        wants: no history on the Task in the stream
        fix: Apply configuration.historyLength to every Task that a stream carries.
        fixtures: [configured-stream, task-events]
        steps:
          - assertion:
              source: "{{configured-stream.answer}}"
              match: "{{ACCEPTED}}"
              or_skip: the agent refused the configuration
              hint: "{{NEEDS_OTHER_FIX}}"
          - assertion:
              source: "{{task-events.events[*].task.history[*]}}"
              match: { count: 0 }
              message: a history with the roles {{task-events.events[*].task.history[*].role}}

      - id: stream-first-event
        name: A stream begins with the Task or a Message
        spec_ref: A2A §3.1.2
        v03: { spec_ref: "§7.2, §9.3", level: should } # Only the proto and an example say so.
        requirements: [stream-begins-with-task]
        covers: [rule/stream-first-event]
        sends: SendStreamingMessage with the prompt
        wants: the Task, or a direct Message, as the first event
        fix: Send the Task itself before any update to it.
        fixtures: [streamed-send]
        steps:
          - assertion:
              source: "{{streamed-send.answer}}"
              match: { events: { count_gte: 1 } }
              or_skip: the streamed message got no stream
              hint: "{{NEEDS_OTHER_FIX}}"
          - assertion:
              source: "{{streamed-send.answer.events}}"
              match: [{ one_of: [{ task: { type: object } }, { message: { type: object } }] }]
              message: a stream that began with {{streamed-send.answer.events[0]}}

      - id: stream-message
        name: A stream that begins with a Message has no other event, and closes
        spec_ref: A2A §3.1.2
        v03: { spec_ref: §7.2, level: should }
        requirements: [stream-message-only]
        covers: [rule/stream-message]
        sends: SendStreamingMessage with a prompt that gets a direct message
        wants: one Message, and then the end of the stream
        fix: >-
          Send one Message and close the stream. To stream pieces, use a Task and artifact chunks.
        fixtures: [streamed-send]
        steps:
          - assertion:
              source: "{{streamed-send.answer}}"
              match: { events: [{ message: { type: object } }] }
              or_skip: the stream was not a direct message
              hint: "{{NEEDS_MESSAGE}}"
          - assertion: { source: "{{streamed-send.answer.events}}", stream: { max_count: 1 } }
          - assertion:
              source: "{{streamed-send.answer}}"
              match: { closed: true }
              message: a stream that stayed open after the Message

      - id: stream-order
        name: A task's events come in the order of their states and timestamps
        spec_ref: A2A §3.5.2
        v03: { spec_ref: "§6.3, §7.2", level: should }
        requirements: [stream-order]
        sends: SendStreamingMessage with the prompt
        wants: no return to submitted, no change after the end, and timestamps that never go back
        fix: Send events in the order in which they were made, from one queue.
        fixtures: [task-events]
        steps:
          - assertion: { source: "{{task-events.events}}", stream: { ordering: monotonic_state } }
          - version: "1.0" # Timestamps of 0.3 may have no time zone.
            assertion:
              source: "{{task-events.events[*].statusUpdate.status.timestamp}}"
              match: { ascending: true }
              message: the timestamps {{task-events.events[*].statusUpdate.status.timestamp}}

      - id: stream-no-repeats
        name: A stream repeats neither its Task nor its terminal status
        spec_ref: A2A §3.1.2, §11.7
        requirements: [stream-begins-with-task, stream-closes]
        sends: SendStreamingMessage with the prompt
        wants: the Task once, then updates, one terminal status, and at most one final Task
        fix: Send changes as status and artifact updates, and stop after the terminal status.
        fixtures: [task-events]
        steps:
          # The one snapshot that may follow is the final one.
          - assertion:
              source: "{{task-events.events[*].task.status.state}}"
              match: { any_of: [{ count_lte: 1 }, { count: 2, items: [{}, "{{SETTLED}}"] }] }
              message: the whole Task several times, as {{task-events.events[*].task.status.state}}
          - assertion:
              source: "The states {{task-events.events[*].statusUpdate.status.state}}"
              match: "{{ENDS_ONCE}}"
              message: the status updates {{task-events.events[*].statusUpdate.status.state}}

      - id: stream-complete
        name: A stream stays open until its task ends or waits for the client
        spec_ref: A2A §3.1.2, §11.7
        v03:
          spec_ref: §7.2, §7.2.2
          sends: SendStreamingMessage with the prompt
          wants: a status that says that the task has ended or waits, or one that is marked final
        requirements: [stream-closes, stream-order]
        covers: [stream-closes, stream-answer, rule/stream-cut, rule/stream-after-end]
        sends: >-
          SendStreamingMessage with the prompt, and a returnImmediately that a stream must ignore
        wants: a last event that says that the task has ended or waits
        fix: >-
          Send the task's last status as the last event, after its artifacts, and only then close.
        fixtures: [task-events, streamed-send]
        steps:
          # 0.3 does not say what a stream's last event is, only that `final` or a Message ends it.
          - version: "0.3"
            assertion:
              source: ["{{task-events.outcome.state}}", "{{streamed-send.answer.wire[-1]}}"]
              match:
                not:
                  - "{{ACTIVE}}"
                  - any_of:
                      - { final: true }
                      - { statusUpdate: { final: true } }
                      - { kind: message }
                      - { message: { type: object } }
              or_skip: the agent ended the stream on purpose while the task was running
          - version: "0.3"
            assertion:
              source: "{{task-events.outcome}}"
              match: { state: "{{SETTLED}}" }
              message: a stream that ended while the task was {{task-events.outcome.state}}
          - version: "1.0"
            assertion:
              source: "{{task-events.events}}"
              stream: { final_event: { status: { state: "{{SETTLED}}" } } }
              message: a stream whose last event was {{task-events.events[-1]}}

      - id: stream-closes
        name: A stream closes once its task has ended
        spec_ref: A2A §3.1.2
        v03: { spec_ref: "§7.2.2, §9.3" }
        requirements: [stream-closes]
        covers: [stream-closes-waiting, subscribe-closes, stream-answer]
        sends: SendStreamingMessage with the prompt
        wants: the end of the stream once the task has ended
        fix: Close the response after the terminal status.
        fixtures: [streamed-task]
        steps:
          - assertion:
              source: "{{streamed-task.task.status.state}}"
              match: "{{ENDED}}"
              or_skip: the streamed task stopped to wait
              hint: "{{NEEDS_COMPLETION}}"
          - assertion:
              source: "{{streamed-task.outcome.state}}"
              match: { not: "{{WAITING}}" }
              or_skip: the task went on after it had stopped to wait
              race: true
          - assertion: &closed
              source: "{{streamed-task.closed}}"
              about: "{{streamed-task.events}}"
              match: true
              message: >-
                a stream that stayed open, though its task was {{streamed-task.task.status.state}}

      - id: stream-closes-waiting
        name: A stream closes once its task waits for input
        level: should
        spec_ref: A2A §11.7
        v03: { spec_ref: §7.2.2 }
        sends: SendStreamingMessage with a prompt that gets a question
        wants: the end of the stream after the question
        fix: Close the response after the status that asks for input.
        fixtures: [streamed-task]
        steps:
          - assertion:
              source: "{{streamed-task.task.status.state}}"
              match: TASK_STATE_INPUT_REQUIRED
              or_skip: the agent did not ask for input
              hint: "{{NEEDS_QUESTION}}"
          - assertion: *closed

      - id: stream-undeclared
        name: A streamed send gets UnsupportedOperationError unless streaming is declared
        spec_ref: A2A §3.3.4
        v03:
          spec_ref: §7.2, §11.1.3
          level: should # 0.3 says that the method requires streaming, but asks for no refusal.
          name: A streamed send is refused unless streaming is declared
          wants: an error, such as UnsupportedOperationError
        requirements: [streaming-undeclared]
        covers: [subscribe-undeclared]
        sends: SendStreamingMessage, though the card does not declare streaming
        wants: UnsupportedOperationError
        fix: Set capabilities.streaming to true on the card, or refuse the call.
        preconditions: { capabilities: { streaming: false } }
        steps:
          - &undeclared
            operation: send_streaming_message
            version: "1.0"
            params: { message: { role: ROLE_USER, parts: [{ text: "{{prompt}}" }] } }
            expect_error: { error_type: UnsupportedOperationError }
          - { <<: *undeclared, version: "0.3", expect_error: {} }
