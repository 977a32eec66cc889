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
        requirements: [stream-established]
        min_spec_version: "0.3"
        fixtures: [reply, streamed-send]
        steps:
          - assertion: { source: "{{streamed-send.answer}}", match: { error: { absent: true } } }
          - assertion:
              source: "{{streamed-send.answer}}"
              match: { status: 200, events: { count_gte: 1 } }

      - id: stream-first-event
        name: A stream begins with the Task or a Message
        spec_ref: A2A §3.1.2
        requirements: [stream-begins-with-task]
        fixtures: [streamed-send]
        steps:
          - assertion:
              source: "{{streamed-send.answer}}"
              match: { events: { count_gte: 1 } }
              or_skip: there was no stream
          - assertion:
              source: "{{streamed-send.answer.events}}"
              stream:
                events: [{ one_of: [{ task: { type: object } }, { message: { type: object } }] }]

      - id: stream-message
        name: A stream of a Message holds just that, and closes
        spec_ref: A2A §3.1.2
        requirements: [stream-message-only]
        fixtures: [streamed-send]
        steps:
          - assertion:
              source: "{{streamed-send.answer}}"
              match: { events: [{ message: { type: object } }] }
              or_skip: the stream was not a direct message
          - assertion:
              source: "{{streamed-send.answer}}"
              match: { events: { count: 1 }, closed: true }

      - id: stream-order
        name: A task's events come in the order of their states and timestamps
        spec_ref: A2A §3.5.2
        requirements: [stream-order]
        fixtures: [task-events]
        steps:
          - assertion: { source: "{{task-events.events}}", stream: { ordering: monotonic_state } }
          - assertion:
              source: "{{task-events.events[*].statusUpdate.status.timestamp}}"
              match: { ascending: true }

      - id: stream-no-repeats
        name: After the Task come updates, and the task ends once
        spec_ref: A2A §3.1.2, §11.7
        requirements: [stream-begins-with-task, stream-closes]
        fixtures: [task-events]
        steps:
          # The one snapshot that may follow is the final one.
          - assertion:
              source: "{{task-events.events[*].task.status.state}}"
              match: { any_of: [{ count: 1 }, { count: 2, items: [{}, "{{SETTLED}}"] }] }
          - assertion:
              source: "The states {{task-events.events[*].statusUpdate.status.state}}"
              match: "{{ENDS_ONCE}}"

      - id: stream-complete
        name: A stream lasts until its task has ended or waits
        spec_ref: A2A §3.1.2, §11.7
        requirements: [stream-closes, stream-order]
        fixtures: [task-events]
        steps:
          - assertion:
              source: "{{task-events.events}}"
              stream: { final_event: { status: { state: "{{SETTLED}}" } } }
              message: >-
                the stream's last event does not say that the task has ended or waits; its status
                updates were {{task-events.events[*].statusUpdate.status.state}}

      - id: stream-stored
        name: GetTask gives the state that a stream ended in
        spec_ref: A2A §3.1.3
        fixtures: [task-events, stream-read-back]
        steps:
          - assertion:
              source: "{{task-events.events}}"
              stream: { final_event: { statusUpdate: { status: { state: "{{AT_REST}}" } } } }
              or_skip: the stream did not end in an update that leaves the task at rest
          - assertion:
              source: "{{task-events.events[-1].statusUpdate}}"
              match: { contextId: { exists: true } }
              or_skip: the stream's last update names no context
          - assertion: { source: "{{stream-read-back.answer}}", match: { error: { absent: true } } }
          - assertion:
              source: "{{stream-read-back.answer.response}}"
              match:
                contextId: "{{task-events.events[-1].statusUpdate.contextId}}"
                status: { state: "{{task-events.events[-1].statusUpdate.status.state}}" }

      - id: stream-unicode
        name: Text that is streamed back is still UTF-8
        spec_ref: A2A §14.1.1
        requirements: [utf-8]
        fixtures: [streamed-send]
        steps:
          - assertion:
              source: "The events {{streamed-send.answer}}"
              match: "{{QUOTED}}"
              or_skip: the stream does not quote the standard prompt
          - assertion: {
              source: "The events {{streamed-send.answer}}",
              match: { not: "{{MANGLED}}" },
            }

      - id: stream-closes
        name: A stream closes once its task has ended
        spec_ref: A2A §3.1.2
        requirements: [stream-closes]
        fixtures: [streamed-task]
        steps:
          - assertion:
              source: "{{streamed-task.task.status.state}}"
              match: "{{ENDED}}"
              or_skip: the streamed task stopped to wait
          - assertion: { source: "{{streamed-task}}", match: { closed: true } }

      - id: stream-closes-waiting
        name: A stream closes once its task waits for input
        level: should
        spec_ref: A2A §11.7
        fixtures: [streamed-task]
        steps:
          - assertion:
              source: "{{streamed-task.task.status.state}}"
              match: TASK_STATE_INPUT_REQUIRED
              or_skip: the agent did not ask for input
          - assertion: { source: "{{streamed-task}}", match: { closed: true } }

      - id: stream-artifacts
        name: A stream carries the artifacts that GetTask then gives
        spec_ref: A2A §3.1.2, §3.5.2
        requirements: [streams-broadcast]
        fixtures: [streamed-task]
        steps:
          - assertion:
              source: "{{streamed-task.task.artifacts[*].artifactId}}"
              match:
                items:
                  any_of:
                    - one_of: "{{streamed-task.events[*].artifactUpdate.artifact.artifactId}}"
                    - one_of: "{{streamed-task.events[*].task.artifacts[*].artifactId}}"
              message: >-
                GetTask gives the artifacts {{streamed-task.task.artifacts[*].artifactId}}, but the
                stream had updates for {{streamed-task.events[*].artifactUpdate.artifact.artifactId}}
          - assertion:
              source: "{{streamed-task.events[*].artifactUpdate.artifact.artifactId}}"
              match: { items: { one_of: "{{streamed-task.task.artifacts[*].artifactId}}" } }
              message: >-
                the stream had the artifacts {{streamed-task.events[*].artifactUpdate.artifact.artifactId}},
                but GetTask gives {{streamed-task.task.artifacts[*].artifactId}}

      - id: stream-content
        name: An artifact that is streamed whole has the parts that GetTask gives
        spec_ref: A2A §4.2.2
        requirements: [data-model]
        fixtures: [streamed-task]
        steps:
          - assertion:
              source: "{{streamed-task.events[*].artifactUpdate}}"
              match: { count_gte: 1, unique: artifact.artifactId }
              or_skip: no artifact was streamed, or one came in chunks
          - assertion:
              source: "{{streamed-task.events[*].artifactUpdate.artifact.parts}}"
              match: { items: { one_of: "{{streamed-task.task.artifacts[*].parts}}" } }

      # Two streams at different times must both arrive in one piece, so that a stall of our own
      # is not taken for the agent's.
      - id: stream-live
        name: Events are sent as they happen, not held back until the end
        spec_ref: A2A §3.1.2
        requirements: [stream-immediate]
        fixtures: [slow-replies, streamed-send, nonblocking-task, lone-subscription]
        steps:
          - assertion:
              source: ["{{streamed-send.answer}}", "{{lone-subscription.answer}}"]
              match:
                not:
                  - {
                      elapsed: { gte: "{{SLOW}}" },
                      spread: { lte: 20 },
                      events: [&active { task: { status: { state: "{{ACTIVE}}" } } }],
                    }
                  - { elapsed: { gte: "{{SLOW}}" }, events: [*active] }
              message: a streamed send came late and in one piece, and a subscription began late

      # Here too it takes two streams, and an agent that is known to make its task before the work.
      - id: stream-live-send
        name: The events of a streamed send are not held back until the work is done
        spec_ref: A2A §3.1.2
        requirements: [stream-immediate]
        fixtures: [longest-prompt, streamed-send, lone-subscription, abandoned-stream]
        steps:
          - assertion:
              source: ["{{longest-prompt.text}}", "{{lone-subscription.task.status.state}}"]
              match: ["{{prompt}}", "{{ACTIVE}}"]
              or_skip: no task for the prompt was seen while it ran
              race: true
          - assertion:
              source: [
                "{{streamed-send.answer}}",
                "{{abandoned-stream.answer}}",
                "{{abandoned-stream.after}}",
              ]
              match:
                not:
                  - { elapsed: { gte: "{{SLOW}}" }, spread: { lte: 100 }, events: [*active] }
                  - { elapsed: { gte: "{{SLOW}}" }, events: [*active] }
                  - response: { status: { state: "{{SETTLED}}" } }
              message: two streams began only once their tasks had stopped

      - id: stream-answer
        name: A streamed answer to a question continues its task to the next stop
        spec_ref: A2A §3.1.2, §3.4.3
        requirements: [stream-closes, context-inferred]
        fixtures: [streamed-task]
        steps:
          - assertion:
              source: "{{streamed-task.task.status.state}}"
              match: TASK_STATE_INPUT_REQUIRED
              or_skip: the agent did not ask for input
          - id: answer
            operation: send_streaming_message
            params:
              message:
                role: ROLE_USER
                taskId: "{{streamed-task.task.id}}"
                contextId: "{{streamed-task.task.contextId}}"
                parts: [{ text: "{{prompt}}" }]
            skip_if: {
              reason: the answer got a direct message,
              first_event: { message: { type: object } },
            }
            expect_stream:
              until: { statusUpdate: { status: { state: "{{WAITING}}" } } }
              each_event:
                any_of: [
                  { id: "{{streamed-task.task.id}}" },
                  { taskId: "{{streamed-task.task.id}}" },
                ]
              ordering: monotonic_state
              final_event: { status: { state: "{{SETTLED}}" } }
          - assertion:
              source: "The states {{answer.events[*].statusUpdate.status.state}}"
              match: "{{ENDS_ONCE}}"
          - assertion:
              source: {
                closed: "{{answer.closed}}",
                states: "{{answer.events[*].statusUpdate.status.state}}",
              }
              match: { any_of: [{ closed: true }, { states: { items: { not: "{{ENDED}}" } } }] }
          - id: after
            operation: get_task
            params: { id: "{{streamed-task.task.id}}" }
          - assertion:
              source: "{{after.response.status.state}}"
              match:
                any_of:
                  - not: "{{ENDED}}"
                  - one_of: "{{answer.events[*].statusUpdate.status.state}}"
                  - one_of: "{{answer.events[*].task.status.state}}"
          - assertion:
              source: "{{after.response.artifacts[*].artifactId}}"
              match:
                items:
                  any_of:
                    - one_of: "{{answer.events[*].artifactUpdate.artifact.artifactId}}"
                    - one_of: "{{answer.events[*].task.artifacts[*].artifactId}}"
                    - one_of: "{{streamed-task.task.artifacts[*].artifactId}}"

      - id: stream-hang-up
        name: Hanging up on a stream does not cancel its task
        spec_ref: A2A §3.5.2
        requirements: [streams-independent]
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
              race: true
              body: { status: { state: "{{ACTIVE}}" } }
            expect: { body: { status: { state: { not: TASK_STATE_CANCELED } } } }

      - id: stream-unknown-task
        name: A streamed message to an unknown task gets TaskNotFoundError
        spec_ref: A2A §3.1.2, §3.4.2
        requirements: [send-unknown-task]
        preconditions: &streaming { capabilities: { streaming: true } }
        steps:
          - operation: send_streaming_message
            params:
              message: { role: ROLE_USER, taskId: "{{$uuid}}", parts: [{ text: "{{prompt}}" }] }
            skip_if:
              reason: the agent does not accept text
              error: { error_type: ContentTypeNotSupportedError }
            expect_error: { error_type: TaskNotFoundError }

      - id: stream-ended-task
        name: A streamed message to a task that has ended gets UnsupportedOperationError
        spec_ref: A2A §3.1.2
        requirements: [errors-appropriate]
        preconditions: *streaming
        fixtures: [disposable-ended-task]
        steps:
          - operation: send_streaming_message
            params:
              message:
                role: ROLE_USER
                taskId: "{{disposable-ended-task.task.id}}"
                parts: [{ text: "{{prompt}}" }]
            expect_error: { error_type: UnsupportedOperationError }

      - id: stream-undeclared
        name: A streamed send gets UnsupportedOperationError unless streaming is declared
        spec_ref: A2A §3.3.4
        requirements: [streaming-undeclared]
        preconditions: { capabilities: { streaming: false } }
        steps:
          - operation: send_streaming_message
            params: { message: { role: ROLE_USER, parts: [{ text: "{{prompt}}" }] } }
            expect_error: { error_type: UnsupportedOperationError }
