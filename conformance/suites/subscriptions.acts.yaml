acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: subscriptions
    name: Subscriptions
    tags: [streams, subscriptions]
    tests:
      - id: subscribe-first-event
        name: A subscription to a task that has not ended begins with that Task
        spec_ref: A2A §3.1.6
        requirements: [subscribe-begins-with-task]
        fixtures: [joined]
        steps:
          - assertion:
              source: { answer: "{{joined.answer}}", state: "{{joined.task.status.state}}" }
              match: { not: { answer: { error: { exists: true } }, state: "{{ENDED}}" } }
              or_skip: the task ended before it could be subscribed to
              race: true
          - assertion: { source: "{{joined.answer}}", match: { error: { absent: true } } }
          - assertion:
              source: "{{joined.answer}}"
              match: { events: [{ task: { id: "{{joined.task.id}}" } }] }

      - id: subscribe-current
        name: A subscription's first Task has the current state
        spec_ref: A2A §3.1.6
        requirements: [subscribe-begins-with-task]
        fixtures: [joined]
        steps:
          - assertion:
              source: "{{joined.before.status.state}}"
              match: "{{joined.task.status.state}}"
              or_skip: the task changed while it was being subscribed to
              race: true
          - assertion:
              source: "{{joined.answer}}"
              none:
                path: response.task.status.state
                match: { not: "{{joined.task.status.state}}" }

      - id: subscribe-broadcast
        name: Each subscriber follows the task to its next stop, though another has left
        spec_ref: A2A §3.1.6, §3.5.2
        requirements: [streams-broadcast, streams-independent]
        fixtures: [watched]
        steps:
          - assertion:
              source: "{{watched.streams[0]}}"
              stream: &to-the-stop
                ordering: monotonic_state
                final_event: { status: { state: "{{watched.task.status.state}}" } }
          - assertion: { source: "{{watched.streams[1]}}", stream: *to-the-stop }
          - assertion:
              source: "The states {{watched.streams[0][*].statusUpdate.status.state}}"
              match: "{{ENDS_ONCE}}"
          - assertion: {
              source: "{{watched.task.status.state}}",
              match: { not: TASK_STATE_CANCELED },
            }

      - id: subscribe-artifacts
        name: Each subscriber gets every artifact
        spec_ref: A2A §3.5.2
        requirements: [streams-broadcast, streams-same-events]
        fixtures: [watched]
        steps:
          - assertion:
              source: "{{watched.task.artifacts[*].artifactId}}"
              match:
                items:
                  all_of:
                    - any_of:
                        - one_of: "{{watched.streams[0][*].artifactUpdate.artifact.artifactId}}"
                        - one_of: "{{watched.streams[0][*].task.artifacts[*].artifactId}}"
                    - any_of:
                        - one_of: "{{watched.streams[1][*].artifactUpdate.artifact.artifactId}}"
                        - one_of: "{{watched.streams[1][*].task.artifacts[*].artifactId}}"
              message: >-
                the task has the artifacts {{watched.task.artifacts[*].artifactId}}, but one subscriber
                got updates for {{watched.streams[0][*].artifactUpdate.artifact.artifactId}}
                and the other for {{watched.streams[1][*].artifactUpdate.artifact.artifactId}}

      - id: subscribe-same-events
        name: Subscribers get the same events in the same order
        spec_ref: A2A §3.5.2
        requirements: [streams-same-events]
        fixtures: [open, watched]
        steps:
          # Those of a running task joined at different moments, so only their ends must agree.
          - assertion:
              source: "{{watched.streams[0][-1]}}"
              match: { equals: "{{watched.streams[1][-1]}}" }
          - assertion:
              source: { state: "{{open.task.status.state}}", events: "{{watched.streams[0]}}" }
              match:
                any_of: [{ state: "{{ACTIVE}}" }, { events: { equals: "{{watched.streams[1]}}" } }]

      - id: subscribe-closes
        name: A subscription closes once its task has ended
        spec_ref: A2A §3.1.6
        requirements: [subscribe-closes]
        fixtures: [watched]
        steps:
          - assertion:
              source: "{{watched.task.status.state}}"
              match: "{{ENDED}}"
              or_skip: the task stopped to wait
          - assertion: { source: "{{watched}}", match: { closed: true } }

      - id: subscribe-canceled
        name: A subscriber is told when the task is cancelled
        spec_ref: A2A §3.1.6, §3.5.2
        requirements: [subscribe-closes, streams-broadcast]
        preconditions: &streaming { capabilities: { streaming: true } }
        fixtures: [spare, mismatched]
        steps:
          - assertion:
              source: "{{mismatched.answer}}"
              match: { error: { exists: true } }
              or_skip: the task took a message that it should have refused
          - id: watch
            operation: subscribe_to_task
            params: &spare { id: "{{spare.task.id}}" }
            background: true
            skip_if:
              - &gone { reason: the task ended before it could be cancelled, race: true, error: {} }
            expect_stream: { min_count: 1 }
          - operation: cancel_task
            params: *spare
            skip_if: &unmoved
              - *gone
              - reason: the task was not cancelled at once
                race: true
                body: { status: { state: { not: TASK_STATE_CANCELED } } }
          - { operation: get_task, params: *spare, skip_if: *unmoved }
        assertions:
          # The agent may have closed the stream at a question (A2A §11.7).
          - source: "{{watch.events}}"
            stream:
              final_event:
                status: { state: { any_of: [TASK_STATE_CANCELED, "{{WAITING}}"] } }

      - id: subscribe-ended
        name: A subscription to a task that has ended gets UnsupportedOperationError
        spec_ref: A2A §3.1.6
        requirements: [errors-appropriate]
        preconditions: *streaming
        fixtures: [ended]
        steps:
          - operation: subscribe_to_task
            params: { id: "{{ended.task.id}}" }
            expect_error: { error_type: UnsupportedOperationError }

      - id: subscribe-unknown
        name: A subscription to an unknown task gets TaskNotFoundError
        spec_ref: A2A §3.1.6
        requirements: [not-found]
        preconditions: *streaming
        steps:
          - operation: subscribe_to_task
            params: { id: "{{$uuid}}" }
            expect_error: { error_type: TaskNotFoundError }

      - id: subscribe-undeclared
        name: A subscription gets UnsupportedOperationError unless streaming is declared
        spec_ref: A2A §3.3.4
        requirements: [streaming-undeclared]
        preconditions: { capabilities: { streaming: false } }
        fixtures: [open-task]
        steps:
          - operation: subscribe_to_task
            params: { id: "{{open-task.id}}" }
            expect_error: { error_type: "{{open-task.unsupported}}" }
