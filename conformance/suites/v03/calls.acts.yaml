# The params and error codes of A2A 0.3.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: v03
    name: A2A 0.3
    tags: [v03]
    tests:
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
            skip_if:
              reason: the task was purged
              race: true
              error: { stands_for: "{{NOT_FOUND}}" }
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
            params: { id: "{{ended-task.task.id}}" }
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
