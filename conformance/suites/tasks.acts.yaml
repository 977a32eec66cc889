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
        v03: { spec_ref: "§7.3, §11.1.2" }
        requirements: [data-model, timestamps-utc]
        covers: [get-ended, send-immediately-found, stream-stored, rule/ids-agree]
        sends: GetTask with the id of the task that a send had just returned
        wants: that task, in the same context
        fix: Store every task that a send returns, and look it up by its id.
        fixtures: [reply]
        steps:
          - assertion:
              source: "{{reply.response}}"
              match: { task: { id: { matches: . }, contextId: { matches: . } } }
              or_skip: the agent answers with direct messages, not tasks
              hint: "{{NEEDS_TASK}}"
          - operation: get_task
            params: &first { id: "{{reply.response.task.id}}" }
            expect:
              status: 200
              body:
                id: "{{reply.response.task.id}}"
                contextId: "{{reply.response.task.contextId}}"

      - id: get-ended
        name: GetTask gives the state and the artifacts with which a send left its task
        spec_ref: A2A §3.1.3, §4.1.3
        v03: { spec_ref: "§6.1, §7.3" }
        requirements: [send-latest]
        covers: [
          stream-stored,
          answer-latest,
          stream-content,
          stream-chunks,
          send-artifacts,
          bindings-task,
        ]
        sends: GetTask for a task that a send had returned as ended or waiting for input
        wants: the same state, and every artifact that the send returned
        fix: Store each change of status and each artifact, and return them all from GetTask.
        fixtures: [reply, first-task-answered]
        before_failing:
          - assertion:
              source: "{{get.response.status.state}}"
              match: { not: "{{reply.response.task.status.state}}" }
          - operation: get_task
            delay_ms: 1000
            params: *first
            skip_if:
              reason: &lags GetTask caught up only a moment later
              race: true
              body: { status: { state: "{{reply.response.task.status.state}}" } }
        steps:
          - assertion:
              source: "{{first-task-answered.is}}"
              match: false
              or_skip: the task went on with the next message in its context
              hint: "{{NEEDS_COMPLETION}}"
          - assertion:
              source: "{{reply.response}}"
              match: { task: { status: { state: "{{AT_REST}}" } } }
              or_skip: the reply was not a task that had ended or asked a question
              hint: "{{NEEDS_COMPLETION}}"
          - { id: get, operation: get_task, params: *first }
          - assertion:
              source: "{{get.response}}"
              match: { status: { state: "{{reply.response.task.status.state}}" } }
              message: >-
                {{get.response.status.state}} from GetTask, though the send gave
                {{reply.response.task.status.state}}
          - assertion:
              source: "{{reply.response.task.artifacts[*].artifactId}}"
              about: "{{get}}"
              match: { items: { one_of: "{{get.response.artifacts[*].artifactId}}" } }
              message: >-
                the artifacts {{get.response.artifacts[*].artifactId}} from GetTask, though the send
                gave {{reply.response.task.artifacts[*].artifactId}}

      - id: get-unknown
        name: GetTask of an unknown id gets TaskNotFoundError
        spec_ref: A2A §3.1.3, §5.4
        v03: { spec_ref: "§3.2.2, §3.2.3, §8.2, §11.1.5" }
        requirements: [not-found, error-codes, error-shape, error-details]
        covers:
          - cancel-unknown
          - subscribe-unknown
          - send-unknown-task
          - stream-unknown-task
          - push-unknown-task
          - push-get-unknown
          - jsonrpc-missing-param
          - jsonrpc-error-info
          - standard-error-codes
          - version-legacy
          - rule/error-code-unknown
        sends: GetTask with an id that the agent never gave
        wants: TaskNotFoundError
        fix: When no task has the id, answer with TaskNotFoundError and a message.
        fixtures: [unknown-task]
        steps:
          - operation: get_task
            params: &unknown { id: "{{unknown-task.id}}" }
            expect_error: { stands_for: "{{NOT_FOUND}}", message: { matches: \S } }

      # §3.3.2 lets an agent refuse an id of the wrong form, and only the agent knows the form.
      - id: get-unknown-form
        name: An unknown id of the agent's own form is not refused as malformed
        level: should
        spec_ref: A2A §3.3.2
        v03: { spec_ref: §8.2 }
        requirements: [not-found]
        sends: GetTask with an id that differs from a real one only in its last digits
        wants: TaskNotFoundError
        fix: Keep the validation error for ids that no task could have.
        fixtures: [settled]
        steps:
          - operation: get_task
            params: { id: "{{$idLike.settled.id}}" }
            expect:
              any_of:
                - {}
                - error: { code: { not: "{{INVALID}}" } }
                - error: { stands_for: "{{NOT_FOUND}}" }

      - id: get-history-length
        name: GetTask returns no more history than was asked for
        spec_ref: A2A §3.2.4
        v03: { spec_ref: §7.3.1, sends: "GetTask with historyLength: 1" }
        requirements: [history-length]
        covers: [get-history-recent, get-history-omitted, get-history-negative, rule/history-length]
        sends: "GetTask with historyLength: 0, and with historyLength: 1"
        wants: at most that many messages in the history
        fix: Apply historyLength to the task that GetTask returns.
        fixtures: [ended-task]
        before_failing: &unless-purged
          - operation: get_task
            params: { id: "{{ended-task.task.id}}" }
            skip_if: {
              reason: the task was purged,
              race: true,
              error: { stands_for: "{{NOT_FOUND}}" },
            }
        steps:
          - operation: get_task
            description: "GetTask with historyLength: 0"
            version: "1.0" # The proto of 0.3 takes 0 to mean no limit.
            params: { id: "{{ended-task.task.id}}", historyLength: 0 }
            expect: { body: { history: { not: { count_gte: 1 } } } }
          - operation: get_task
            description: "GetTask with historyLength: 1"
            params: &one { id: "{{ended-task.task.id}}", historyLength: 1 }
            expect: { body: { history: { not: { count_gte: 2 } } } }

      - id: get-history-recent
        name: A history that is cut short keeps the most recent message
        spec_ref: A2A §3.2.4
        v03: { spec_ref: §7.3.1 }
        requirements: [history-length]
        sends: "GetTask with historyLength: 2, and with historyLength: 1"
        wants: the later of the two messages alone
        fix: Take the last messages of the history, not the first.
        fixtures: [ended-task]
        before_failing: *unless-purged
        steps:
          - id: two
            operation: get_task
            params: { id: "{{ended-task.task.id}}", historyLength: 2 }
            skip_if:
              reason: the task's history has fewer than two messages
              hint: "{{NEEDS_QUESTION}}"
              body: { history: { not: { count_gte: 2 } } }
          - { id: last, operation: get_task, params: *one }
          - assertion:
              source: "{{last.response.history[*].messageId}}"
              match: { items: { equals: "{{two.response.history[-1].messageId}}" } }
              message: >-
                the message {{last.response.history[*].messageId}} out of
                {{two.response.history[*].messageId}}

      - id: get-repeatable
        name: Reading a task with historyLength does not change it
        spec_ref: A2A §3.3.1
        v03: { spec_ref: §7.3 }
        requirements: [history-length]
        sends: "GetTask with historyLength: 0, and then with historyLength: 1"
        wants: the history from the second call, since the task had one before
        fix: Cut the history on a copy of the task, not on the stored task.
        fixtures: [ended-task]
        before_failing: *unless-purged
        steps:
          - assertion:
              source: "{{ended-task.task}}"
              match: { history: { count_gte: 1 } }
              or_skip: GetTask gives no history unless it is asked for
          - { operation: get_task, params: { id: "{{ended-task.task.id}}", historyLength: 0 } }
          - { id: again, operation: get_task, params: *one }
          - assertion:
              source: "{{again.response}}"
              match: { history: { count_gte: 1 } }
              message: no history

      - id: get-timestamp
        name: A status keeps the time at which it was recorded
        spec_ref: A2A §4.1.2
        v03: { spec_ref: §6.2 }
        requirements: [data-model]
        sends: GetTask twice for a task that has ended
        wants: the same status timestamp from both
        fix: Set the timestamp when the status changes, not when the task is read.
        fixtures: [ended-task]
        before_failing: *unless-purged
        steps:
          - id: first
            operation: get_task
            params: { id: "{{ended-task.task.id}}" }
            skip_if:
              reason: the agent's tasks have no timestamps
              body: { status: { timestamp: { absent: true } } }
          - {
              id: again,
              operation: get_task,
              params: { id: "{{ended-task.task.id}}" },
              delay_ms: 5,
            }
          - assertion:
              source: "{{again.response}}"
              match: { status: { timestamp: "{{first.response.status.timestamp}}" } }
              message: "{{first.response.status.timestamp}}, and then {{again.response.status.timestamp}}"

      - id: get-history-omitted
        name: With historyLength 0 the history is left out
        level: should
        spec_ref: A2A §3.2.4
        requirements: [history-omitted]
        sends: "GetTask with historyLength: 0"
        wants: a task with no history field
        fix: Leave the field out, instead of sending an empty list.
        fixtures: [settled]
        steps:
          - operation: get_task
            params: { id: "{{settled.id}}", historyLength: 0 }
            expect: { body: { history: { absent: true } } }

      - id: get-history-negative
        name: A negative historyLength is refused
        level: should
        spec_ref: A2A §3.2.4, §3.3.2
        sends: "GetTask with historyLength: -5"
        wants: InvalidParamsError
        fix: Refuse a historyLength below 0.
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
        sends: GetTask for two tasks
        wants: milliseconds in the status timestamps, as in 2027-01-02T10:30:00.123Z
        fix: Write timestamps with three decimals, if the clock has them.
        fixtures: [settled, separate-task]
        steps:
          - assertion:
              source: &two-tasks ["{{settled.task}}", "{{separate-task.task}}"]
              path: "[*].status.timestamp"
              match: { count: 2 }
              or_skip: the agent's tasks have no timestamps
          - assertion:
              source: *two-tasks
              any: { path: "[*].status.timestamp", match: { matches: "\\.\\d{3}" } }
              message: "{{settled.task.status.timestamp}}"

  - id: cancel
    name: Cancelling tasks
    tags: [tasks, cancel]
    tests:
      - id: cancel-task
        name: CancelTask returns the task, or says that it could not cancel it
        spec_ref: A2A §3.1.5
        v03: { spec_ref: "§7.4, §11.1.2" }
        requirements: [errors-appropriate]
        covers: [cancel-ended, cancel-unknown]
        sends: CancelTask for a task that the agent had just made
        wants: that task, or TaskNotCancelableError
        fix: >-
          Implement CancelTask. An agent that cannot stop its work answers TaskNotCancelableError.
        fixtures: [task-to-cancel, cancellation]
        steps:
          - assertion:
              source: "{{cancellation.answer}}"
              match:
                any_of:
                  - response: { id: "{{task-to-cancel.task.id}}" }
                  - error: { stands_for: { any_of: ["{{NOT_CANCELABLE}}", "{{UNSUPPORTED}}"] } }
                  - error: { code: "{{INTERNAL}}" }

      - id: cancel-context
        name: The task that CancelTask returns is in its own context
        spec_ref: A2A §3.1.5, §3.4.1
        v03: { spec_ref: "§6.1, §7.4" }
        requirements: [data-model]
        sends: CancelTask for a task that the agent had just made
        wants: the task's own contextId
        fix: Answer CancelTask with the stored task, instead of building a new one.
        fixtures: [task-to-cancel, cancellation]
        steps:
          - assertion:
              source: ["{{task-to-cancel.task}}", "{{cancellation.answer}}"]
              match: [&in-context { contextId: { matches: . } }, { response: *in-context }]
              or_skip: CancelTask gave no task with a context
              race: true
          - assertion:
              source: "{{cancellation.answer.response}}"
              match: { contextId: "{{task-to-cancel.task.contextId}}" }
              message: >-
                the context {{cancellation.answer.response.contextId}}, not
                {{task-to-cancel.task.contextId}}

      - id: cancel-works
        name: CancelTask does not end in an internal error
        level: should
        spec_ref: A2A §3.1.5, §3.3.2
        v03: { spec_ref: "§7.4, §8.2" }
        sends: CancelTask for a task that the agent had just made
        wants: that task, or TaskNotCancelableError
        fix: Catch what the agent's cancel code throws, and answer TaskNotCancelableError.
        fixtures: [cancellation]
        steps:
          - assertion:
              source: "{{cancellation.answer}}"
              none: { path: error.code, match: "{{INTERNAL}}" }

      - id: cancel-sticks
        name: A task stays in the state in which CancelTask ended it
        spec_ref: A2A §3.1.5
        v03: { spec_ref: "§6.1, §7.4" }
        covers: [cancel-waiting, cancel-lasts]
        sends: CancelTask, and then GetTask
        wants: the same state from both
        fix: Store the cancelled state before answering.
        fixtures: [task-to-cancel, cancellation]
        before_failing: &unless-lagging
          - operation: get_task
            delay_ms: 1000
            params: { id: "{{task-to-cancel.task.id}}" }
            skip_if:
              reason: *lags
              race: true
              body: { status: { state: "{{cancellation.answer.response.status.state}}" } }
        steps:
          - &ended-by-cancel
            assertion:
              source: "{{cancellation.answer}}"
              match: { response: { status: { state: "{{ENDED}}" } } }
              or_skip: CancelTask did not end the task
              race: true
          - assertion:
              source: "{{cancellation.after}}"
              match:
                any_of:
                  - response: { status: { state: "{{cancellation.answer.response.status.state}}" } }
                  - error: { stands_for: "{{NOT_FOUND}}" }
              message: >-
                {{cancellation.answer.response.status.state}} from CancelTask, and then
                {{cancellation.after.response.status.state}} from GetTask

      # The third send ends well after the cancelled task's work would have.
      - id: cancel-lasts
        name: A cancelled task is still cancelled once its work would have ended
        spec_ref: A2A §3.1.5, §4.1.3
        v03: { spec_ref: "§6.1, §7.4" }
        sends: CancelTask for a running task, and GetTask some time later
        wants: the state that CancelTask gave
        fix: Stop the work when a task is cancelled, and ignore updates to a task that has ended.
        fixtures: [task-to-cancel, cancellation, slow-replies]
        before_failing: *unless-lagging
        steps:
          - *ended-by-cancel
          - operation: get_task
            params: &to-cancel { id: "{{task-to-cancel.task.id}}" }
            skip_if: &purged { reason: the task was purged, error: { stands_for: "{{NOT_FOUND}}" } }
            expect: { body: { status: { state: "{{cancellation.answer.response.status.state}}" } } }

      # A cancellation may take effect later, and a running task may finish first. But one status
      # cannot have two states.
      - id: cancel-state
        name: CancelTask reports the task's updated state
        spec_ref: A2A §3.1.5
        v03: { spec_ref: §7.4 }
        covers: [cancel-at-once]
        sends: CancelTask, and then GetTask
        wants: the cancelled state from CancelTask, since the task was cancelled by then
        fix: Answer CancelTask with the task as it is after the cancellation.
        fixtures: [cancellation]
        steps:
          - assertion:
              source: ["{{cancellation.answer}}", "{{cancellation.after}}"]
              match: { items: { response: { status: { timestamp: { matches: "\\.\\d*[1-9]" } } } } }
              or_skip: the task was not cancelled, or has no precise timestamp
              race: true
          - assertion:
              source: "{{cancellation.after.response.status}}"
              about: "{{cancellation.answer}}"
              match:
                any_of:
                  - state: "{{cancellation.answer.response.status.state}}"
                  - state: { not: TASK_STATE_CANCELED }
                  - timestamp: { not: "{{cancellation.answer.response.status.timestamp}}" }
              message: >-
                {{cancellation.answer.response.status.state}} from CancelTask, with the timestamp of
                the cancellation

      - id: cancel-waiting
        name: A waiting task whose cancellation is accepted gets cancelled
        spec_ref: A2A §3.1.5
        v03: { spec_ref: §7.4 }
        covers: [cancel-at-once]
        sends: CancelTask for a task that waits, and then GetTask for five seconds
        wants: a cancelled task
        fix: Cancel a task that waits, or answer TaskNotCancelableError.
        fixtures: [agent-asks, task-to-cancel, cancellation]
        steps:
          - assertion:
              source: "{{cancellation.answer}}"
              match: { error: { absent: true } }
              or_skip: the agent refused to cancel the task
          - operation: get_task
            params: *to-cancel
            skip_if: *purged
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
        v03: { spec_ref: §7.4 }
        sends: CancelTask
        wants: a task that has ended
        fix: Answer CancelTask once the task has been cancelled.
        fixtures: [cancellation]
        steps:
          - assertion:
              source: "{{cancellation.answer}}"
              none: { path: response.status.state, match: { not: "{{ENDED}}" } }
              message: a task that was still {{cancellation.answer.response.status.state}}

      - id: cancel-twice
        name: Cancelling twice has the same effect as once
        spec_ref: A2A §3.3.1
        v03: { spec_ref: "§7.4, §8.2" }
        requirements: [errors-appropriate]
        sends: CancelTask twice for the same task
        wants: the cancelled task again, TaskNotCancelableError or TaskNotFoundError
        fix: Check the task's state before cancelling it.
        fixtures: [cancellation]
        steps:
          - assertion:
              source: "{{cancellation.answer}}"
              match: &canceled { response: { status: { state: TASK_STATE_CANCELED } } }
              or_skip: CancelTask did not cancel the task
              race: true
          - assertion:
              source: "{{cancellation.again}}"
              match:
                any_of:
                  - *canceled
                  - error: { stands_for: { any_of: ["{{NOT_CANCELABLE}}", "{{NOT_FOUND}}"] } }

      - id: cancel-ended
        name: Cancelling a task that has ended gets TaskNotCancelableError
        spec_ref: A2A §3.1.5, §5.4
        v03:
          spec_ref: §6.1, §7.4, §8.2
          wants: TaskNotCancelableError, or the task as it was
        requirements: [errors-appropriate, error-codes]
        covers: [cancel-twice, standard-error-codes]
        sends: CancelTask for a task that has ended, and then GetTask
        wants: TaskNotCancelableError, and the task as it was
        fix: Check the task's state before cancelling it. A task that has ended never changes.
        fixtures: [ended-task]
        before_failing: *unless-purged
        steps:
          - assertion:
              source: "{{ended-task.task.status.state}}"
              match: { not: TASK_STATE_CANCELED }
              or_skip: the only task that ended was cancelled
              hint: "{{NEEDS_COMPLETION}}"
          - operation: cancel_task
            version: "1.0"
            params: &ended { id: "{{ended-task.task.id}}" }
            expect_error: { error_type: TaskNotCancelableError }
          - operation: cancel_task
            version: "0.3"
            params: *ended
            expect:
              any_of:
                # In 0.3, TaskNotFoundError also stands for a task that is no longer active (§8.2).
                - error:
                    stands_for: {
                      any_of: ["{{NOT_CANCELABLE}}", "{{UNSUPPORTED}}", "{{NOT_FOUND}}"],
                    }
                - &unchanged { body: { status: { state: "{{ended-task.task.status.state}}" } } }
          - { operation: get_task, params: *ended, expect: *unchanged }

      - id: cancel-unknown
        name: Cancelling an unknown task gets TaskNotFoundError
        spec_ref: A2A §3.1.5
        v03: { spec_ref: "§3.2.2, §3.2.3, §8.2, §11.1.5" }
        requirements: [not-found]
        covers: [bindings-errors]
        sends: CancelTask with an id that the agent never gave
        wants: TaskNotFoundError
        fix: Look the task up before trying to cancel it.
        fixtures: [unknown-task]
        steps:
          - operation: cancel_task
            params: *unknown
            expect_error: { stands_for: "{{NOT_FOUND}}" }
