acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: get
    name: Reading tasks
    tags: [tasks]
    tests:
      - id: get-task
        name: GetTask finds the task that a send made
        spec_ref: A2A §3.1.3
        requirements: [data-model, timestamps-utc]
        fixtures: [reply]
        steps:
          - assertion:
              source: "{{reply.response}}"
              match: { task: { id: { matches: . }, contextId: { matches: . } } }
              or_skip: the agent answers with direct messages, not tasks
          - operation: get_task
            params: { id: "{{reply.response.task.id}}" }
            expect:
              status: 200
              body:
                id: "{{reply.response.task.id}}"
                contextId: "{{reply.response.task.contextId}}"

      - id: get-ended
        name: A task that has ended stays as it ended
        spec_ref: A2A §3.1.3, §4.1.3
        requirements: [send-latest]
        fixtures: [reply]
        steps:
          - assertion:
              source: "{{reply.response}}"
              match: { task: { status: { state: "{{AT_REST}}" } } }
              or_skip: the reply was not a task at rest
          - operation: get_task
            params: { id: "{{reply.response.task.id}}" }
            expect: { body: { status: { state: "{{reply.response.task.status.state}}" } } }

      - id: get-unknown
        name: GetTask of an unknown id gets TaskNotFoundError
        spec_ref: A2A §3.1.3, §5.4
        requirements: [not-found, error-codes, error-shape, error-details]
        steps:
          - operation: get_task
            params: { id: "{{$uuid}}" }
            expect_error: { error_type: TaskNotFoundError, message: { matches: \S } }

      - id: get-history-length
        name: GetTask returns no more history than was asked for
        spec_ref: A2A §3.2.4
        requirements: [history-length]
        fixtures: [ended-task]
        steps:
          - operation: get_task
            params: { id: "{{ended-task.task.id}}", historyLength: 0 }
            expect: { body: { history: { not: { count_gte: 1 } } } }
          - operation: get_task
            params: { id: "{{ended-task.task.id}}", historyLength: 1 }
            expect: { body: { history: { not: { count_gte: 2 } } } }

      - id: get-history-recent
        name: A history that is cut short keeps the most recent message
        spec_ref: A2A §3.2.4
        requirements: [history-length]
        fixtures: [ended-task]
        steps:
          - id: whole
            operation: get_task
            params: { id: "{{ended-task.task.id}}", historyLength: 100 }
            skip_if:
              reason: the task's history has fewer than two messages
              body: { history: { not: { count_gte: 2 } } }
          - id: last
            operation: get_task
            params: { id: "{{ended-task.task.id}}", historyLength: 1 }
          - assertion:
              source: "{{last.response.history[*].messageId}}"
              match: { items: { equals: "{{whole.response.history[-1].messageId}}" } }

      - id: get-history-omitted
        name: With historyLength 0 the history is left out
        level: should
        spec_ref: A2A §3.2.4
        requirements: [history-omitted]
        fixtures: [settled]
        steps:
          - operation: get_task
            params: { id: "{{settled.id}}", historyLength: 0 }
            expect: { body: { history: { absent: true } } }

      - id: get-history-negative
        name: A negative historyLength is refused
        level: should
        spec_ref: A2A §3.2.4, §3.3.2
        fixtures: [settled]
        steps:
          - operation: get_task
            params: { id: "{{settled.id}}", historyLength: -5 }
            expect_error: { code: "{{INVALID}}" }

      - id: get-milliseconds
        name: Timestamps have milliseconds
        level: should
        spec_ref: A2A §5.6.1
        requirements: [timestamps-milliseconds]
        fixtures: [three-tasks]
        steps:
          - assertion:
              source: "{{three-tasks.tasks[*].status.timestamp}}"
              match: { count: 3 }
              or_skip: the agent's tasks have no timestamps
          - assertion:
              source: "{{three-tasks.tasks}}"
              any: { path: "[*].status.timestamp", match: { matches: "\\.\\d{3}" } }

  - id: cancel
    name: Cancelling tasks
    tags: [tasks, cancel]
    tests:
      - id: cancel-task
        name: CancelTask returns the task, or says that it could not cancel it
        spec_ref: A2A §3.1.5
        requirements: [errors-appropriate]
        fixtures: [task-to-cancel, cancellation]
        steps:
          - assertion:
              source: "{{cancellation.answer}}"
              match:
                any_of:
                  - response: { id: "{{task-to-cancel.task.id}}" }
                  - error:
                      error_type: { one_of: [TaskNotCancelableError, UnsupportedOperationError] }
                  - error: { code: &internal { one_of: [-32603, 500, INTERNAL, UNKNOWN] } }

      - id: cancel-works
        name: CancelTask does not end in an internal error
        level: should
        spec_ref: A2A §3.1.5, §3.3.2
        fixtures: [cancellation]
        steps:
          - assertion:
              source: "{{cancellation.answer}}"
              none: { path: error.code, match: *internal }

      - id: cancel-sticks
        name: A task stays in the state in which CancelTask ended it
        spec_ref: A2A §3.1.5
        fixtures: [cancellation]
        steps:
          - assertion:
              source: "{{cancellation.answer}}"
              match: { response: { status: { state: "{{ENDED}}" } } }
              or_skip: CancelTask did not end the task
              race: true
          - assertion:
              source: "{{cancellation.after}}"
              match:
                any_of:
                  - response: { status: { state: "{{cancellation.answer.response.status.state}}" } }
                  - error: { error_type: TaskNotFoundError }
              message: >-
                CancelTask gave {{cancellation.answer.response.status.state}}, but GetTask then did not

      # A cancellation may take effect later, and a running task may finish first. But one status
      # cannot have two states, and a task that waits has no race to win.
      - id: cancel-state
        name: CancelTask reports the task's updated state
        spec_ref: A2A §3.1.5
        fixtures: [task-to-cancel, cancellation]
        steps:
          - assertion:
              source: ["{{cancellation.answer}}", "{{cancellation.after}}"]
              match: { items: { response: { status: { timestamp: { matches: "\\.\\d*[1-9]" } } } } }
              or_skip: the task was not cancelled, or has no precise timestamp
              race: true
          - assertion:
              source: "{{cancellation.after.response.status}}"
              match:
                any_of:
                  - state: "{{cancellation.answer.response.status.state}}"
                  - state: { not: TASK_STATE_CANCELED }
                  - timestamp: { not: "{{cancellation.answer.response.status.timestamp}}" }

      - id: cancel-waiting
        name: A waiting task whose cancellation is accepted gets cancelled
        spec_ref: A2A §3.1.5
        fixtures: [agent-asks, task-to-cancel, cancellation]
        steps:
          - assertion:
              source: "{{cancellation.answer}}"
              match: { error: { absent: true } }
              or_skip: the agent refused to cancel the task
          - operation: get_task
            params: { id: "{{task-to-cancel.task.id}}" }
            skip_if: { reason: the task was purged, error: { error_type: TaskNotFoundError } }
            repeat:
              until: >-
                status.state not in [TASK_STATE_SUBMITTED, TASK_STATE_WORKING,
                TASK_STATE_INPUT_REQUIRED, TASK_STATE_AUTH_REQUIRED]
              delay_ms: 20
              backoff: exponential
              max_attempts: 9
            expect: { body: { status: { state: TASK_STATE_CANCELED } } }

      - id: cancel-at-once
        name: A cancellation that is accepted shows in the task that is returned
        level: should
        spec_ref: A2A §3.1.5
        fixtures: [cancellation]
        steps:
          - assertion:
              source: "{{cancellation.answer}}"
              none: { path: response.status.state, match: { not: "{{ENDED}}" } }

      - id: cancel-twice
        name: Cancelling twice has the same effect as once
        spec_ref: A2A §3.3.1
        requirements: [errors-appropriate]
        fixtures: [cancellation]
        steps:
          - assertion:
              source: "{{cancellation.answer}}"
              match: { response: { status: { state: TASK_STATE_CANCELED } } }
              or_skip: CancelTask did not cancel the task
              race: true
          - assertion:
              source: "{{cancellation.again}}"
              match:
                any_of:
                  - response: { status: { state: TASK_STATE_CANCELED } }
                  - error: { error_type: { one_of: [TaskNotCancelableError, TaskNotFoundError] } }

      - id: cancel-ended
        name: Cancelling a task that has ended gets TaskNotCancelableError
        spec_ref: A2A §3.1.5, §5.4
        requirements: [errors-appropriate, error-codes]
        fixtures: [ended-task]
        steps:
          - assertion:
              source: "{{ended-task.task.status.state}}"
              match: { not: TASK_STATE_CANCELED }
              or_skip: the only task that ended was cancelled
          - operation: cancel_task
            params: { id: "{{ended-task.task.id}}" }
            expect_error: { error_type: TaskNotCancelableError }

      - id: cancel-unknown
        name: Cancelling an unknown task gets TaskNotFoundError
        spec_ref: A2A §3.1.5
        requirements: [not-found]
        steps:
          - operation: cancel_task
            params: { id: "{{$uuid}}" }
            expect_error: { error_type: TaskNotFoundError }
