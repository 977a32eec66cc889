# What only A2A 0.3 asks. A rule that both versions have is one test elsewhere, with a `v03` key.
# The passive rules check `kind`, `final` and every other field on the wire as it came.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: v03
    name: A2A 0.3
    tags: [v03]
    tests:
      - id: card-protocol-version
        name: The card declares its protocol version and its main URL
        version: "0.3"
        spec_ref: A2A 0.3 §5.5, §5.6.1
        requirements: [card-declares-protocols]
        tags: [card]
        sends: a GET for the agent card
        wants: protocolVersion and url
        fix: >-
          Add "protocolVersion": "0.3.0" and the agent's main URL to the card.
        fixtures: [v03-card]
        steps:
          - assertion:
              source: "{{v03-card.card}}"
              match: { protocolVersion: { matches: . }, url: { matches: . } }

      # §5.6.1 makes it REQUIRED, but the AgentCard of §5.5 makes it optional, with a default.
      - id: card-preferred-transport
        name: The card says which transport its main URL speaks
        version: "0.3"
        level: should
        spec_ref: A2A 0.3 §5.6.1
        requirements: [card-preferred-transport]
        covers: [rule/card-binding]
        tags: [card]
        sends: a GET for the agent card
        wants: preferredTransport
        fix: Add "preferredTransport" to the card, as "JSONRPC", "HTTP+JSON" or "GRPC".
        fixtures: [v03-card]
        steps:
          - assertion:
              source: "{{v03-card.card}}"
              match: { preferredTransport: { matches: . } }

      - id: card-main-interface
        name: additionalInterfaces includes the main URL with its transport
        version: "0.3"
        level: should
        spec_ref: A2A 0.3 §5.6.2, §5.6.4
        requirements: [card-lists-interfaces]
        tags: [card]
        sends: a GET for the agent card
        wants: an entry with the card's own url and preferredTransport
        fix: Repeat the main interface in additionalInterfaces.
        fixtures: [v03-card]
        steps:
          - assertion:
              source: "{{v03-card.card}}"
              match:
                additionalInterfaces: { count_gte: 1 }
                preferredTransport: { type: string }
                url: { type: string }
              or_skip: the card has no additionalInterfaces, or no preferredTransport
          - assertion:
              source: "{{v03-card.card}}"
              any:
                path: additionalInterfaces[*]
                match: {
                  url: "{{v03-card.card.url}}",
                  transport: "{{v03-card.card.preferredTransport}}",
                }
              message: only {{v03-card.card.additionalInterfaces}}

      - id: send-malformed
        name: A send with no message, or with a part of no known kind, gets -32602
        version: "0.3"
        spec_ref: A2A 0.3 §6.5, §8.1, §10.2
        requirements: [input-validated]
        tags: [messages, errors]
        transport: &jsonrpc [jsonrpc]
        sends: SendMessage with empty params, and with a part whose kind is "no-such-kind"
        wants: InvalidParamsError
        fix: Validate the params, the message and each part before running the agent.
        steps:
          - credentials: own
            raw: &post
              method: POST
              path: /
              headers: { Content-Type: application/json }
              body: &send { jsonrpc: "2.0", id: 1, method: message/send, params: {} }
            expect: &invalid { body: { error: { code: { one_of: [-32602, -32600, -32005] } } } }
          - credentials: own
            raw:
              <<: *post
              body:
                <<: *send
                params:
                  message:
                    kind: message
                    messageId: "{{$uuid}}"
                    role: user
                    parts: [{ kind: no-such-kind }]
                  configuration: { blocking: false, acceptedOutputModes: [] }
            expect: *invalid

      # §11.1.5 says that the codes MUST be used, but §8.2 only that they SHOULD, and it allows the
      # agent codes of its own. So the other tests fail only for a code that means something else.
      - id: standard-error-codes
        name: An unknown task gets -32001, and cancelling a finished one -32002
        version: "0.3"
        level: should
        spec_ref: A2A 0.3 §8.2
        requirements: [error-codes]
        tags: [errors]
        transport: *jsonrpc
        sends: GetTask with an unknown id, and CancelTask for a task that has ended
        wants: TaskNotFoundError, and TaskNotCancelableError
        fix: Use the codes of A2A where they apply, since clients test for them.
        fixtures: [unknown-task, ended-task]
        before_failing:
          - operation: get_task
            params: { id: "{{ended-task.task.id}}" }
            skip_if: {
              reason: the task was purged,
              race: true,
              error: { stands_for: "{{NOT_FOUND}}" },
            }
        steps:
          - operation: get_task
            params: { id: "{{unknown-task.id}}" }
            expect_error: { code: -32001 }
          - assertion:
              source: "{{ended-task.task.status.state}}"
              match: { not: TASK_STATE_CANCELED }
              or_skip: the only task that ended was cancelled
              hint: "{{NEEDS_COMPLETION}}"
          - operation: cancel_task
            params: &ended { id: "{{ended-task.task.id}}" }
            expect_error: { code: -32002 }

      # The proto takes 0 to mean no limit, so an agent may read JSON-RPC's that way too.
      - id: get-history-zero
        name: With historyLength 0 there is no history
        version: "0.3"
        level: should
        spec_ref: A2A 0.3 §7.1.1, §7.3.1
        requirements: [history-length]
        tags: [tasks]
        transport: *jsonrpc
        sends: "GetTask and SendMessage with historyLength: 0"
        wants: no messages in the history
        fix: Apply historyLength when it is 0 too. In JavaScript, slice(-0) keeps everything.
        fixtures: [settled, second-send]
        steps:
          - operation: get_task
            params: { id: "{{settled.id}}", historyLength: 0 }
            expect: { body: { history: { not: { count_gte: 1 } } } }
          - assertion:
              source: "{{second-send.answer}}"
              none: { path: response.task.history, match: { count_gte: 1 } }
              message: a history in the answer to the send

      # The proto's `final` is about the task, which a question does not end, so this only warns.
      - id: stream-final-question
        name: A question that ends a stream is marked final
        version: "0.3"
        level: should
        spec_ref: A2A 0.3 §7.2.2
        requirements: [stream-final]
        tags: [streams]
        transport: *jsonrpc
        sends: SendStreamingMessage with a prompt that gets a question
        wants: "final: true on the status update with the question"
        fix: Set final on the last event of every stream, also when the task only waits.
        fixtures: [streamed-send, task-events]
        steps:
          - assertion:
              source: ["{{task-events.closed}}", "{{task-events.events[-1]}}"]
              match: [true, { statusUpdate: { status: { state: "{{WAITING}}" } } }]
              or_skip: the stream did not end with a question
              hint: "{{NEEDS_QUESTION}}"
          - assertion:
              source: "{{streamed-send.answer.wire[-1]}}"
              match: { final: true }
              message: a last update that was not marked final

      - id: resubscribe-running
        name: A resubscription follows a running task to its next stop
        version: "0.3"
        spec_ref: A2A 0.3 §7.9
        requirements: [resubscribe, stream-final]
        tags: [streams, subscriptions]
        covers: [subscribe-broadcast, subscribe-closes, rule/stream-cut]
        sends: SubscribeToTask for a task that is running
        wants: the task's later updates, up to the one that ends it or asks a question
        fix: Attach the new stream to the running task's events, and close it after the final one.
        fixtures: [resubscription]
        steps:
          # An error or an empty stream is lawful if the task had stopped by then.
          - assertion:
              source: ["{{resubscription.answer}}", "{{resubscription.task.status.state}}"]
              match: { any_of: [[{ events: { count_gte: 1 } }], [{}, "{{ACTIVE}}"]] }
              or_skip: the task stopped before it could be subscribed to
              race: true
          - assertion:
              source: "{{resubscription.answer}}"
              match: { not: { error: { stands_for: "{{OPTIONAL_METHOD_MISSING}}" } } }
              or_skip: the agent does not implement this optional method
          - assertion: { source: "{{resubscription.answer}}", match: { error: { absent: true } } }
          - assertion:
              source: "{{resubscription.answer}}"
              match: { outcome: { state: "{{SETTLED}}" } }
              message: >-
                a stream that ended with the status updates
                {{resubscription.answer.events[*].statusUpdate.status.state}}
          - assertion:
              source: "{{resubscription.answer}}"
              match: { any_of: [{ closed: true }, { outcome: { state: "{{WAITING}}" } }] }
              message: a stream that stayed open after its task had ended

      # Only the proto says what happens: the stream gives the task, and closes.
      - id: resubscribe-ended
        name: A resubscription to a task that has ended is refused, or closes
        version: "0.3"
        level: should
        spec_ref: A2A 0.3 §7.9
        requirements: [resubscribe]
        tags: [streams, subscriptions]
        sends: SubscribeToTask for a task that has ended
        wants: an error, or the ended task and then the end of the stream
        fix: Check the task's state before waiting for its events.
        preconditions: &streaming { capabilities: { streaming: true } }
        fixtures: [ended-task]
        steps:
          - id: subscribe
            operation: subscribe_to_task
            params: *ended
            expect: &anything { any_of: [{}, { error: {} }] }
          - assertion:
              source: "{{subscribe}}"
              match:
                any_of:
                  - error: { exists: true }
                  - { closed: true, outcome: { state: { not: "{{ACTIVE}}" } } }
              message: a stream that stayed open, or that showed the task as running

      # §11.1.3 lets an agent leave out each of these methods, so the other tests skip without them.
      - id: resubscribe-implemented
        name: An agent that declares streaming has tasks/resubscribe
        version: "0.3"
        level: should
        spec_ref: A2A 0.3 §7.9, §11.1.3
        requirements: [optional-methods]
        tags: [streams, subscriptions]
        sends: SubscribeToTask with an unknown id
        wants: an answer from that method, such as TaskNotFoundError
        fix: Implement the method, so that a client can recover from a broken stream.
        preconditions: *streaming
        fixtures: [unknown-task]
        steps:
          - operation: subscribe_to_task
            params: { id: "{{unknown-task.id}}" }
            expect: &implemented
              any_of: [{}, { error: { stands_for: { not: "{{OPTIONAL_METHOD_MISSING}}" } } }]

      - id: push-methods-implemented
        name: An agent that declares push can set, read, list and delete configs
        version: "0.3"
        level: should
        spec_ref: A2A 0.3 §7.5, §7.6, §7.7, §7.8, §11.1.3
        requirements: [optional-methods]
        tags: [push]
        sends: calls that set, read, list and delete the configs of a task of ours
        wants: an answer from each method
        fix: Implement all four config methods.
        fixtures: [settled, config-creation, config-id]
        steps:
          - assertion:
              source: "{{config-creation.answer}}"
              match: { not: { error: { error_type: MethodNotFoundError } } }
          - operation: get_push_config
            params: { taskId: "{{settled.id}}", id: "{{config-id.id}}" }
            expect: *implemented
          - operation: list_push_configs
            params: { taskId: "{{settled.id}}" }
            expect: *implemented
          - operation: delete_push_config
            params: { taskId: "{{settled.id}}", id: "{{$uuid}}" }
            expect: *implemented

      # The schema makes the config's id optional, but does not say which config is then meant.
      - id: push-get-default
        name: A config can be asked for by its task alone
        version: "0.3"
        level: should
        spec_ref: A2A 0.3 §7.6, §7.6.1
        requirements: [push-get]
        tags: [push]
        transport: *jsonrpc
        sends: GetTaskPushNotificationConfig with no config id, for a task that has a config
        wants: any answer but InvalidParamsError
        fix: Treat pushNotificationConfigId as optional, and give the task's first config.
        fixtures: [stored-config]
        steps:
          - operation: get_push_config
            params: { taskId: "{{stored-config.taskId}}" }
            expect: { any_of: [{}, { error: { code: { not: "{{INVALID}}" } } }] }

      - id: push-update
        name: Setting a config again under its id replaces it
        version: "0.3"
        spec_ref: A2A 0.3 §6.8, §7.5
        requirements: [push-established]
        tags: [push]
        sends: >-
          CreateTaskPushNotificationConfig twice with one id and two URLs, and then a call to list
          them
        wants: one config with that id, with the second URL
        fix: Replace the stored config that has the same id.
        fixtures: [stored-config]
        steps:
          - &set
            operation: create_push_config
            params:
              <<: &task { taskId: "{{stored-config.taskId}}" }
              id: updated
              url: "{{stored-config.base}}/old"
            skip_if: { reason: the agent refused a second webhook, error: {} }
          - { <<: *set, params: { <<: *task, id: updated, url: "{{stored-config.base}}/new" } }
          - id: list
            operation: list_push_configs
            params: *task
            skip_if: &optional
              reason: the agent does not implement this optional method
              error: { stands_for: "{{OPTIONAL_METHOD_MISSING}}" }
          - assertion:
              source: "{{list.response.configs[*].url}}"
              match:
                contains: "{{stored-config.base}}/new"
                not: { contains: "{{stored-config.base}}/old" }
              message: the URLs {{list.response.configs[*].url}}

      - id: push-delete-result
        name: Deleting a config gives the result null
        version: "0.3"
        spec_ref: A2A 0.3 §7.8
        requirements: [push-delete]
        tags: [push]
        transport: *jsonrpc
        covers: [rule/jsonrpc-outcome]
        sends: DeleteTaskPushNotificationConfig for a config that exists
        wants: >-
          "result": null
        fix: Answer a deletion with a null result, and do not leave the member out.
        fixtures: [stored-config]
        steps:
          - { <<: *set, params: { <<: *task, id: to-delete, url: "{{stored-config.base}}/gone" } }
          - id: delete
            operation: delete_push_config
            params: { <<: *task, id: to-delete }
            skip_if: *optional
          - assertion:
              source: "{{delete}}"
              match: { wire: { equals: null } }
              message: the result {{delete.wire}}

      - id: push-undeclared-code
        name: A config gets -32003 unless push is declared
        version: "0.3"
        level: should
        spec_ref: A2A 0.3 §8.2
        requirements: [error-codes]
        tags: [push]
        transport: *jsonrpc
        sends: CreateTaskPushNotificationConfig, though the card does not declare push
        wants: PushNotificationNotSupportedError
        fix: Use that code when capabilities.pushNotifications is not true.
        preconditions: { capabilities: { pushNotifications: false } }
        fixtures: [any-task]
        steps:
          - operation: create_push_config
            params: { taskId: "{{any-task.id}}", url: "https://example.invalid/webhook" }
            expect:
              any_of: [
                { error: { code: -32003 } },
                { error: { stands_for: "{{any-task.alsoRight}}" } },
              ]
