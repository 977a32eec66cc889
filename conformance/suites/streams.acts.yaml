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
              match: &accepted { error: { absent: true } }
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
              match: *accepted
              or_skip: the streamed message got no stream
              hint: "{{NEEDS_OTHER_FIX}}"
          - version: "0.3"
            assertion:
              source: "{{configured-stream.answer}}"
              match: { any_of: [*accepted, { error: { code: "{{INTERNAL}}" } }] }
              or_skip: the agent refuses blocking or historyLength 0, as 0.3 allows
          - assertion: { source: "{{configured-stream.answer}}", match: *accepted }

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
              match: *accepted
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
        name: A stream of a Message holds just that, and closes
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
        name: After the Task come updates, and the task ends once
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
        name: A stream lasts until its task has ended or waits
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

      - id: stream-stored
        name: GetTask gives the state and the artifacts that a stream ended with
        spec_ref: A2A §3.1.3
        v03: { spec_ref: §7.3 }
        sends: SendStreamingMessage with the prompt, and then GetTask
        wants: the stream's last state, its context and all its artifacts from GetTask
        fix: Store every event that is streamed, as SendMessage does.
        fixtures: [task-events, stream-read-back]
        steps:
          - assertion:
              source: "{{task-events.outcome.state}}"
              match: "{{AT_REST}}"
              or_skip: the stream did not leave its task ended or waiting for input
              hint: "{{NEEDS_COMPLETION}}"
          - assertion: { source: "{{stream-read-back.answer}}", match: *accepted }
          - assertion:
              source: "{{stream-read-back.answer.response}}"
              match: { status: { state: "{{task-events.outcome.state}}" } }
              message: >-
                {{stream-read-back.answer.response.status.state}} from GetTask, though the stream
                ended in {{task-events.outcome.state}}
          - assertion:
              source: "The context {{task-events.events[*].statusUpdate.contextId}}"
              about: "{{stream-read-back.answer}}"
              match: {
                any_of: [
                  "The context []",
                  { contains: "{{stream-read-back.answer.response.contextId}}" },
                ],
              }
              message: >-
                the context {{stream-read-back.answer.response.contextId}} from GetTask, which is
                not the stream's
          - assertion:
              source: "{{task-events.outcome.artifacts[*].artifactId}}"
              about: "{{stream-read-back.answer}}"
              match: {
                items: { one_of: "{{stream-read-back.answer.response.artifacts[*].artifactId}}" },
              }
              message: >-
                the artifacts {{stream-read-back.answer.response.artifacts[*].artifactId}} from
                GetTask, though the stream had {{task-events.outcome.artifacts[*].artifactId}}

      - id: stream-unicode
        name: Text that is streamed back is still UTF-8
        spec_ref: A2A §14.1.1
        v03: { spec_ref: §3.3 }
        requirements: [utf-8]
        sends: SendStreamingMessage with text that ends in [é✓𝄞]
        wants: those characters undamaged, wherever the stream repeats them
        fix: Write events as UTF-8, and do not split a character between two chunks.
        fixtures: [streamed-send]
        steps:
          - assertion:
              source: "The events {{streamed-send.answer}}"
              match: "{{QUOTED}}"
              or_skip: the stream does not quote the standard prompt
              hint: "{{NEEDS_ECHO}}"
          - assertion:
              source: "The events {{streamed-send.answer}}"
              match: { not: "{{MANGLED}}" }
              message: other characters in their place, as a wrong encoding leaves them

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

      - id: stream-artifacts
        name: A stream carries the artifacts that GetTask then gives
        spec_ref: A2A §3.1.2, §3.5.2
        v03: {
          spec_ref: "§7.2, §7.2.3",
          level: should,
        } # 0.3 also lets a client fetch them (§7.3).
        requirements: [streams-broadcast]
        covers: [stream-answer]
        sends: SendStreamingMessage with the prompt, and then GetTask
        wants: each of the task's artifacts in the stream
        fix: Send an artifact update for every artifact, before the task's last status.
        fixtures: [streamed-task-at-rest]
        steps:
          - assertion:
              source: "{{streamed-task-at-rest.stored[*].artifactId}}"
              about: &stream "{{streamed-task-at-rest.events}}"
              match: { items: { one_of: "{{streamed-task-at-rest.streamed[*].artifactId}}" } }
              message: >-
                a stream with the artifacts {{streamed-task-at-rest.streamed[*].artifactId}}, though
                GetTask gives {{streamed-task-at-rest.stored[*].artifactId}}

      - id: stream-status-message
        name: A stream carries the status message that GetTask then gives
        level: should
        spec_ref: A2A §3.1.2, §3.7
        v03: { spec_ref: §7.2.2 }
        sends: SendStreamingMessage with the prompt, and then GetTask
        wants: the task's last status message in the stream
        fix: Put the whole status in each status update, with its message.
        fixtures: [streamed-task-at-rest]
        steps:
          - assertion:
              source: "{{streamed-task-at-rest.task.status}}"
              match: { message: { type: object } }
              or_skip: the task's status has no message
              hint: "{{NEEDS_QUESTION}}"
          - assertion:
              source: "{{streamed-task-at-rest.events}}"
              stream:
                events:
                  - match: any_position
                    status:
                      state: "{{streamed-task-at-rest.task.status.state}}"
                      message: { type: object }
              message: the status {{streamed-task-at-rest.task.status.state}} with no message

      - id: stream-content
        name: An artifact that is streamed whole has the parts that GetTask gives
        spec_ref: A2A §4.2.2
        v03: { spec_ref: "§7.2.3, §7.3" }
        requirements: [data-model]
        sends: SendStreamingMessage with the prompt, and then GetTask
        wants: the same content in each artifact from both
        fix: Store the artifact that is streamed, unchanged.
        fixtures: [streamed-task-at-rest]
        steps:
          - assertion:
              source: "{{streamed-task-at-rest.events[*].artifactUpdate}}"
              match: { count_gte: 1, unique: artifact.artifactId }
              or_skip: no artifact was streamed whole
              hint: "{{NEEDS_ARTIFACT}}"
          - &same-artifacts
            assertion:
              source: "{{streamed-task-at-rest.stored[*].artifactId}}"
              match: { equals: "{{streamed-task-at-rest.streamed[*].artifactId}}" }
              or_skip: the stream and GetTask have different artifacts
              hint: "{{NEEDS_OTHER_FIX}}"
          - &same-content
            assertion:
              source: "{{streamed-task-at-rest.stored}}"
              about: "{{streamed-task-at-rest.task}}"
              match: { equals: "{{streamed-task-at-rest.streamed}}" }
              message: >-
                {{streamed-task-at-rest.stored[*].parts}} from GetTask, though the stream adds up to
                {{streamed-task-at-rest.streamed[*].parts}}

      - id: stream-chunks
        name: The chunks of an artifact add up to what GetTask gives
        spec_ref: A2A §4.2.2
        v03: { spec_ref: "§7.2.3, §7.3" }
        requirements: [chunks-add-up]
        sends: SendStreamingMessage with a prompt whose artifact comes in chunks, and then GetTask
        wants: the chunks joined in order, where one with append adds and one without replaces
        fix: Set append on every chunk but the first, and add each of them to the stored artifact.
        fixtures: [streamed-task-at-rest]
        steps:
          - assertion:
              source: "{{streamed-task-at-rest.events[*].artifactUpdate.artifact.artifactId}}"
              match: { not: { unique: true } }
              or_skip: no artifact was streamed in chunks
              hint: Give a --prompt whose answer the agent streams in several chunks.
          - *same-artifacts
          - *same-content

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
        fixtures: [slow-replies, streamed-send, nonblocking-task, lone-subscription]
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
        fixtures: [longest-prompt, streamed-send, nonblocking-task, abandoned-stream]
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

      - id: stream-answer
        name: A streamed answer to a question continues its task to the next stop
        spec_ref: A2A §3.1.2, §3.4.3
        v03: { spec_ref: §7.2 }
        requirements: [stream-closes, context-inferred]
        covers: [rule/stream-cut]
        sends: SendStreamingMessage that answers a task's question, and then GetTask
        wants: that task's updates and artifacts up to its next stop, as GetTask then gives them
        fix: Continue the task that the message names, and stream it as a first message is streamed.
        fixtures: [streamed-task, streamed-answer]
        before_failing:
          - assertion: { source: "{{streamed-answer.answer.outcome.state}}", match: "{{ENDED}}" }
          - assertion:
              source: "{{streamed-answer.task.status.state}}"
              match: TASK_STATE_INPUT_REQUIRED
          - operation: get_task
            delay_ms: 1000
            params: { id: "{{streamed-task.id}}" }
            skip_if:
              reason: GetTask caught up only a moment later
              race: true
              body: { status: { state: "{{streamed-answer.answer.outcome.state}}" } }
        steps:
          - assertion: { source: "{{streamed-answer.answer}}", match: *accepted }
          - assertion:
              source: &answered "{{streamed-answer.answer.events}}"
              stream:
                each_event:
                  any_of:
                    - id: "{{streamed-task.id}}"
                    - taskId: "{{streamed-task.id}}"
                    - message: { type: object } # A rule reports it in 1.0, and 0.3 allows it.
                      taskId: { absent: true }
              message: events about another task than {{streamed-task.id}}
          - version: "0.3"
            assertion:
              source: "{{streamed-answer.answer}}"
              match: { outcome: { state: "{{SETTLED}}" } }
              message: a stream that ended while the task was {{streamed-answer.answer.outcome.state}}
          - version: "1.0"
            assertion:
              source: *answered
              stream: { final_event: { status: { state: "{{SETTLED}}" } } }
              message: a stream whose last event was {{streamed-answer.answer.events[-1]}}
          - version: "1.0"
            assertion:
              source: "The states {{streamed-answer.answer.events[*].statusUpdate.status.state}}"
              match: "{{ENDS_ONCE}}"
              message: >-
                the status updates {{streamed-answer.answer.events[*].statusUpdate.status.state}}
          - assertion:
              source: "{{streamed-answer.answer}}"
              match: { any_of: [{ closed: true }, { outcome: { state: "{{WAITING}}" } }] }
              message: a stream that stayed open after its task had ended
          - assertion:
              source: [
                "{{streamed-answer.answer.outcome.state}}",
                "{{streamed-answer.task.status.state}}",
              ]
              match:
                any_of:
                  - [TASK_STATE_AUTH_REQUIRED]
                  - [{}, { any_of: ["{{ACTIVE}}", "{{streamed-answer.answer.outcome.state}}"] }]
              message: >-
                a stream that ended in {{streamed-answer.answer.outcome.state}}, and then
                {{streamed-answer.task.status.state}} from GetTask
          - version: "1.0"
            assertion:
              source: "{{streamed-answer.task.artifacts[*].artifactId}}"
              about: *answered
              match:
                items:
                  any_of:
                    - one_of: "{{streamed-answer.answer.outcome.artifacts[*].artifactId}}"
                    - one_of: "{{streamed-task.task.artifacts[*].artifactId}}"
              message: >-
                a stream with the artifacts
                {{streamed-answer.answer.outcome.artifacts[*].artifactId}}, though GetTask gives
                {{streamed-answer.task.artifacts[*].artifactId}}

      - id: stream-hang-up
        name: Hanging up on a stream does not cancel its task
        spec_ref: A2A §3.5.2
        v03: { spec_ref: §7.9, level: should }
        requirements: [streams-independent]
        sends: SendStreamingMessage that we left after its first event, and then GetTask
        wants: a task that carries on
        fix: Run the work apart from the request, so that a closed connection does not cancel it.
        fixtures: [abandoned-stream]
        steps:
          - operation: get_task
            params: { id: "{{abandoned-stream.id}}" }
            repeat:
              until: status.state not in [TASK_STATE_SUBMITTED, TASK_STATE_WORKING]
              delay_ms: 100
              max_attempts: 30
            skip_if:
              reason: the task was still running after three seconds
              hint: Give a --prompt that takes between half a second and three seconds.
              race: true
              body: { status: { state: "{{ACTIVE}}" } }
            expect: { body: { status: { state: { not: TASK_STATE_CANCELED } } } }

      - id: stream-undeclared
        name: A streamed send gets UnsupportedOperationError unless streaming is declared
        spec_ref: A2A §3.3.4
        v03:
          spec_ref: §7.2, §11.1.3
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
