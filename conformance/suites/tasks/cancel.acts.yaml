acts_version: "1.0"
spec_version: "1.0"
suites:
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
        name: GetTask gives the same state as CancelTask did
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
              reason: GetTask caught up only a moment later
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
              match: { items: { response: { status: { timestamp: "{{PRECISE_TIME}}" } } } }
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

      - id: cancel-timestamp
        name: A cancellation has a new timestamp
        level: should
        spec_ref: A2A §4.1.2
        v03: { spec_ref: §6.2 }
        requirements: [data-model]
        sends: CancelTask for a task that waits
        wants: the time of the cancellation in the status
        fix: Set the timestamp on every change of status. Lists are sorted by it.
        fixtures: [agent-asks, task-to-cancel, cancellation]
        steps:
          - assertion:
              source: ["{{task-to-cancel}}", "{{cancellation.answer}}"]
              match:
                - { paused: true, task: { status: { timestamp: "{{PRECISE_TIME}}" } } }
                - response: { status: { state: TASK_STATE_CANCELED, timestamp: { type: string } } }
              or_skip: the task was not cancelled at once, or has no precise timestamp
          - assertion:
              source: "{{cancellation.answer.response.status.timestamp}}"
              match: { not: "{{task-to-cancel.task.status.timestamp}}" }
              message: "{{task-to-cancel.task.status.timestamp}}, the time of the status before"

      - id: cancel-waiting
        name: A waiting task is cancelled if CancelTask succeeds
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
              match: "{{ACCEPTED}}"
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
        name: CancelTask returns the task only once it has ended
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
        before_failing:
          - operation: get_task
            params: { id: "{{ended-task.task.id}}" }
            skip_if:
              reason: the task was purged
              race: true
              error: { stands_for: "{{NOT_FOUND}}" }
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
            params: { id: "{{unknown-task.id}}" }
            expect_error: { stands_for: "{{NOT_FOUND}}" }
