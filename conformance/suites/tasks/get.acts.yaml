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
        name: GetTask gives the same state and artifacts as the send did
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
        fixtures: [reply, first-read]
        before_failing:
          - assertion:
              source: "{{first-read.answer.response.status.state}}"
              match: { not: "{{reply.response.task.status.state}}" }
          - operation: get_task
            delay_ms: 1000
            params: *first
            skip_if:
              reason: GetTask caught up only a moment later
              race: true
              body:
                status:
                  state:
                    all_of: ["{{SETTLED}}", { not: "{{first-read.answer.response.status.state}}" }]
        steps:
          - assertion:
              source: "{{reply.response}}"
              match: { task: { status: { state: "{{AT_REST}}" } } }
              or_skip: the reply was not a task that had ended or asked a question
              hint: "{{NEEDS_COMPLETION}}"
          - assertion: { source: "{{first-read.answer}}", match: "{{ACCEPTED}}" }
          - assertion:
              source: "{{first-read.answer.response}}"
              match: { status: { state: "{{reply.response.task.status.state}}" } }
              message: >-
                {{first-read.answer.response.status.state}} from GetTask, though the send gave
                {{reply.response.task.status.state}}
          - assertion:
              source: "{{reply.response.task.artifacts[*].artifactId}}"
              about: "{{first-read.answer}}"
              match: { items: { one_of: "{{first-read.answer.response.artifacts[*].artifactId}}" } }
              message: >-
                the artifacts {{first-read.answer.response.artifacts[*].artifactId}} from GetTask,
                though the send gave {{reply.response.task.artifacts[*].artifactId}}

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
            params: { id: "{{unknown-task.id}}" }
            expect_error: { stands_for: "{{NOT_FOUND}}", message: { matches: \S } }

      # §3.3.2 lets an agent refuse an id of the wrong form, and only the agent knows the form.
      - id: get-unknown-form
        name: A well-formed task id that is unknown is not refused as malformed
        level: should
        spec_ref: A2A §3.3.2
        v03: { spec_ref: §8.2 }
        requirements: [not-found]
        sends: GetTask with an id that differs from a real one only in its last digits
        wants: TaskNotFoundError
        fix: Answer TaskNotFoundError for a well-formed id. Refuse only malformed ids as invalid.
        fixtures: [settled]
        steps:
          - operation: get_task
            params: { id: "{{$idLike.settled.id}}" }
            expect:
              any_of:
                - {}
                - error: { code: { not: "{{INVALID}}" } }
                - error: { stands_for: "{{NOT_FOUND}}" }

      - id: get-timestamp
        name: Reading a task does not change its status timestamp
        spec_ref: A2A §4.1.2
        v03: { spec_ref: §6.2 }
        requirements: [data-model]
        sends: GetTask twice for a task that has ended
        wants: the same status timestamp from both
        fix: Set the timestamp when the status changes, not when the task is read.
        fixtures: [ended-task]
        before_failing:
          - operation: get_task
            params: { id: "{{ended-task.task.id}}" }
            skip_if:
              reason: the task was purged
              race: true
              error: { stands_for: "{{NOT_FOUND}}" }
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
