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
        fixtures: [lone-subscription]
        steps:
          - assertion:
              source: {
                answer: "{{lone-subscription.answer}}",
                state: "{{lone-subscription.task.status.state}}",
              }
              match: { not: { answer: { error: { exists: true } }, state: "{{ENDED}}" } }
              or_skip: the task ended before it could be subscribed to
              race: true
          - assertion: {
              source: "{{lone-subscription.answer}}",
              match: { error: { absent: true } },
            }
          - assertion:
              source: "{{lone-subscription.answer}}"
              match: { events: [{ task: { id: "{{lone-subscription.task.id}}" } }] }

      - id: subscribe-current
        name: A subscription's first Task has the current state
        spec_ref: A2A §3.1.6
        requirements: [subscribe-begins-with-task]
        fixtures: [lone-subscription]
        steps:
          - assertion:
              source: "{{lone-subscription.before.status.state}}"
              match: "{{lone-subscription.task.status.state}}"
              or_skip: the task changed while it was being subscribed to
              race: true
          - assertion:
              source: "{{lone-subscription.answer}}"
              none:
                path: response.task.status.state
                match: { not: "{{lone-subscription.task.status.state}}" }

      - id: subscribe-broadcast
        name: Each subscriber follows the task to its next stop, though another has left
        spec_ref: A2A §3.1.6, §3.5.2
        requirements: [streams-broadcast, streams-independent]
        fixtures: [subscribers]
        steps:
          - assertion:
              source: "{{subscribers.streams[0]}}"
              stream: &to-the-stop
                ordering: monotonic_state
                final_event: { status: { state: "{{subscribers.task.status.state}}" } }
          - assertion: { source: "{{subscribers.streams[1]}}", stream: *to-the-stop }
          - assertion:
              source: "The states {{subscribers.streams[0][*].statusUpdate.status.state}}"
              match: "{{ENDS_ONCE}}"
          - assertion: {
              source: "{{subscribers.task.status.state}}",
              match: { not: TASK_STATE_CANCELED },
            }

      - id: subscribe-artifacts
        name: Each subscriber gets every artifact
        spec_ref: A2A §3.5.2
        requirements: [streams-broadcast, streams-same-events]
        fixtures: [subscribers]
        steps:
          - assertion:
              source: "{{subscribers.task.artifacts[*].artifactId}}"
              match:
                items:
                  all_of:
                    - any_of:
                        - one_of: "{{subscribers.streams[0][*].artifactUpdate.artifact.artifactId}}"
                        - one_of: "{{subscribers.streams[0][*].task.artifacts[*].artifactId}}"
                    - any_of:
                        - one_of: "{{subscribers.streams[1][*].artifactUpdate.artifact.artifactId}}"
                        - one_of: "{{subscribers.streams[1][*].task.artifacts[*].artifactId}}"
              message: >-
                the task has the artifacts {{subscribers.task.artifacts[*].artifactId}}, but one subscriber
                got updates for {{subscribers.streams[0][*].artifactUpdate.artifact.artifactId}}
                and the other for {{subscribers.streams[1][*].artifactUpdate.artifact.artifactId}}

      - id: subscribe-same-events
        name: Subscribers get the same events in the same order
        spec_ref: A2A §3.5.2
        requirements: [streams-same-events]
        fixtures: [open-task, subscribers]
        steps:
          # Those of a running task joined at different moments, so only their ends must agree.
          - assertion:
              source: "{{subscribers.streams[0][-1]}}"
              match: { equals: "{{subscribers.streams[1][-1]}}" }
          - assertion:
              source: {
                state: "{{open-task.task.status.state}}",
                events: "{{subscribers.streams[0]}}",
              }
              match:
                any_of: [
                  { state: "{{ACTIVE}}" },
                  { events: { equals: "{{subscribers.streams[1]}}" } },
                ]

      - id: subscribe-closes
        name: A subscription closes once its task has ended
        spec_ref: A2A §3.1.6
        requirements: [subscribe-closes]
        fixtures: [subscribers]
        steps:
          - assertion:
              source: "{{subscribers.task.status.state}}"
              match: "{{ENDED}}"
              or_skip: the task stopped to wait
          - assertion: { source: "{{subscribers}}", match: { closed: true } }

      - id: subscribe-canceled
        name: A subscriber is told when the task is cancelled
        spec_ref: A2A §3.1.6, §3.5.2
        requirements: [subscribe-closes, streams-broadcast]
        preconditions: &streaming { capabilities: { streaming: true } }
        fixtures: [spare-task, wrong-context-send]
        steps:
          - assertion:
              source: "{{wrong-context-send.answer}}"
              match: { error: { exists: true } }
              or_skip: the task took a message that it should have refused
          - id: watch
            operation: subscribe_to_task
            params: &spare { id: "{{spare-task.task.id}}" }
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
        fixtures: [ended-task]
        steps:
          - operation: subscribe_to_task
            params: { id: "{{ended-task.task.id}}" }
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
        fixtures: [open-or-any-task]
        steps:
          - operation: subscribe_to_task
            params: { id: "{{open-or-any-task.id}}" }
            expect_error: { error_type: "{{open-or-any-task.unsupported}}" }
