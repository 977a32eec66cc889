acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: streams
    name: Streams
    tags: [streams]
    tests:
      - id: stream-first-event
        name: A stream begins with the Task, or holds one Message
        spec_ref: A2A §3.1.2
        requirements: [stream-established, stream-begins-with-task, stream-order]
        min_spec_version: "0.3"
        fixtures: [stream]
        steps:
          - assertion:
              source: "{{stream.events}}"
              stream:
                ordering: monotonic_state
                events: [{ one_of: [{ task: { type: object } }, { message: { type: object } }] }]

      - id: stream-closes
        name: A stream closes once its task has ended
        spec_ref: A2A §3.1.2
        requirements: [stream-closes]
        fixtures: [stream]
        steps:
          - assertion:
              source: "{{stream.events}}"
              stream:
                final_event:
                  status:
                    state: {
                      not: { one_of: [TASK_STATE_INPUT_REQUIRED, TASK_STATE_AUTH_REQUIRED] },
                    }
              or_skip: the streamed task stopped to ask for input
          - assertion: { source: "{{stream.closed}}", match: true }

      - id: subscribe-broadcast
        name: Every subscriber gets the Task and then the same events
        spec_ref: A2A §3.5.2
        requirements: [subscribe-begins-with-task, streams-broadcast, streams-same-events]
        preconditions: { capabilities: { streaming: true } }
        fixtures: [running]
        steps:
          - operation: subscribe_to_task
            params: { id: "{{running.id}}" }
            skip_if:
              - reason: the task ended before it could be subscribed to
                race: true
                error: { error_type: UnsupportedOperationError }
            expect_stream:
              events: [{ task: { id: "{{running.id}}" } }]
              until:
                status: { state: { one_of: [TASK_STATE_INPUT_REQUIRED, TASK_STATE_AUTH_REQUIRED] } }
              streams: [{}, {}]
              same_events: true

      - id: stream-undeclared
        name: Streaming that is not declared gets UnsupportedOperationError
        spec_ref: A2A §3.3.4
        requirements: [streaming-undeclared]
        preconditions: { capabilities: { streaming: false } }
        steps:
          - operation: send_streaming_message
            params:
              message: { role: ROLE_USER, parts: [{ text: "{{prompt}}" }] }
            expect_error: { error_type: UnsupportedOperationError }

  - id: push
    name: Push notifications
    tags: [push]
    tests:
      - id: push-delivery
        name: A webhook is called with its configured credentials
        spec_ref: A2A §4.3.3
        requirements: [push-delivered, push-credentials]
        preconditions: { capabilities: { pushNotifications: true } }
        fresh_fixtures: [waiting]
        steps:
          - operation: create_push_config
            params:
              taskId: "{{waiting.id}}"
              url: "{{webhookUrl}}"
              authentication: { scheme: Bearer, credentials: webhook-proof }
            skip_if:
              - { reason: the agent refuses the webhook's URL, error: { code: -32602 } }
              - { reason: the agent refuses the webhook's URL, status: 400 }
          - operation: send_message
            params:
              message: {
                role: ROLE_USER,
                taskId: "{{waiting.id}}",
                parts: [{ text: "{{prompt}}" }],
              }
          - expect_webhook:
              task_id: "{{waiting.id}}"
              headers: { Authorization: Bearer webhook-proof }
