# Messages to a task that cannot take them.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: refusals
    name: Messages that must be refused
    tags: [messages, errors]
    tests:
      - id: send-unknown-task
        name: A message to an unknown task gets TaskNotFoundError
        spec_ref: A2A §3.4.2
        v03: { spec_ref: "§6.1, §8.2", level: should } # 0.3 does not forbid starting a task.
        requirements: [send-unknown-task]
        covers: [stream-unknown-task, rule/ids-agree]
        sends: SendMessage with a taskId that the agent never gave
        wants: TaskNotFoundError, and no task with that id afterwards
        fix: Look the taskId up before taking the message. Only the agent makes task ids.
        fixtures: [unknown-task]
        steps:
          - operation: send_message
            params:
              message:
                <<: &prompt { role: ROLE_USER, parts: [{ text: "{{prompt}}" }] }
                taskId: "{{unknown-task.forSend}}"
              configuration: { returnImmediately: true }
            skip_if: &no-text
              reason: the agent does not accept text
              error: { error_type: ContentTypeNotSupportedError }
            expect_error: &not-found { stands_for: "{{NOT_FOUND}}" }
          - operation: get_task
            params: { id: "{{unknown-task.forSend}}" }
            expect_error: {}

      - id: stream-unknown-task
        name: A streamed message to an unknown task gets TaskNotFoundError
        spec_ref: A2A §3.1.2, §3.4.2
        v03: { spec_ref: "§6.1, §8.2", level: should }
        requirements: [send-unknown-task]
        tags: [streams]
        covers: [rule/ids-agree]
        sends: SendStreamingMessage with a taskId that the agent never gave
        wants: TaskNotFoundError
        fix: Look the taskId up before opening the stream. Only the agent makes task ids.
        preconditions: { capabilities: { streaming: true } }
        fixtures: [unknown-task]
        steps:
          - operation: send_streaming_message
            params: { message: { <<: *prompt, taskId: "{{unknown-task.forStream}}" } }
            skip_if: *no-text
            expect_error: *not-found

      - id: send-ended-task
        name: A message to a task that has ended gets UnsupportedOperationError
        spec_ref: A2A §3.1.1
        v03: {
          spec_ref: §7.1,
          name: A message to a task that has ended is refused,
          wants: an error,
        }
        requirements: [errors-appropriate]
        covers: [stream-ended-task, rule/ids-agree]
        sends: SendMessage with the id of a task that has ended
        wants: UnsupportedOperationError
        fix: Refuse a message to a task that is completed, failed, canceled or rejected.
        fixtures: [disposable-ended-task, ended-task-send]
        before_failing: &unless-purged
          - operation: get_task
            params: { id: "{{disposable-ended-task.task.id}}" }
            skip_if:
              reason: the task was purged
              race: true
              error: { stands_for: "{{NOT_FOUND}}" }
        steps:
          - assertion:
              source: "{{ended-task-send.answer}}"
              match: "{{REFUSED}}"
          - version: "1.0"
            assertion:
              source: "{{ended-task-send.answer}}"
              match: &unsupported { error: { error_type: UnsupportedOperationError } }

      - id: stream-ended-task
        name: A streamed message to a task that has ended gets UnsupportedOperationError
        spec_ref: A2A §3.1.2
        v03:
          spec_ref: §7.2
          name: A streamed message to a task that has ended is refused
          wants: an error
        requirements: [errors-appropriate]
        tags: [streams]
        sends: SendStreamingMessage with the id of a task that has ended
        wants: UnsupportedOperationError
        fix: Refuse a message to a task that is completed, failed, canceled or rejected.
        fixtures: [disposable-ended-task, ended-task-stream]
        before_failing: *unless-purged
        steps:
          - assertion: { source: "{{ended-task-stream.answer}}", match: "{{REFUSED}}" }
          - version: "1.0"
            assertion: { source: "{{ended-task-stream.answer}}", match: *unsupported }

      - id: refusal-ended-task
        name: A task that has ended is unchanged by the messages that it refused
        spec_ref: A2A §3.1.1, §3.3.2
        v03: { spec_ref: "§6.1, §7.1" }
        requirements: [refusal-changes-nothing]
        sends: messages to a task that has ended, which were refused, and then GetTask
        wants: the task as it was, without those messages in its history
        fix: Check the task's state before storing the message or changing the task.
        fixtures: [
          disposable-ended-task,
          refused-ids,
          ended-task-send,
          ended-task-stream-if-possible,
        ]
        # Work that outlives its cancellation is the fault that cancel-lasts looks for.
        before_failing:
          - assertion:
              source: "{{disposable-ended-task.task.status.state}}"
              match: TASK_STATE_CANCELED
          - operation: get_task
            params: { id: "{{disposable-ended-task.task.id}}" }
            skip_if:
              reason: the cancelled work went on to complete
              race: true
              body: { status: { state: TASK_STATE_COMPLETED } }
        steps:
          - assertion:
              source: ["{{ended-task-send.answer}}", "{{ended-task-stream-if-possible.answer}}"]
              match: { items: "{{REFUSED}}" }
              or_skip: the agent accepted a message to a task that had ended
              hint: "{{NEEDS_OTHER_FIX}}"
          - id: after
            operation: get_task
            params: { id: "{{disposable-ended-task.task.id}}", historyLength: 2 }
            skip_if: { reason: the task could not be read again, race: true, error: {} }
            expect: { body: { status: { state: "{{disposable-ended-task.task.status.state}}" } } }
          - assertion:
              source: "{{after.response.history[*].messageId}}"
              match: {
                items: { not: { one_of: ["{{refused-ids.sent}}", "{{refused-ids.streamed}}"] } },
              }
              message: a refused message in the task's history
          - assertion:
              source: "{{disposable-ended-task.task.artifacts[*].artifactId}}"
              about: "{{after}}"
              match: { items: { one_of: "{{after.response.artifacts[*].artifactId}}" } }
              message: a task that has lost an artifact

      - id: refusal-wrong-context
        name: A task is unchanged by a message that was refused for its context
        spec_ref: A2A §3.3.2, §3.4.3
        requirements: [refusal-changes-nothing]
        sends: a message with a task's id and another context, which was refused, and then GetTask
        wants: the task in its own context, without that message in its history
        fix: Validate the message before storing it or changing the task.
        fixtures: [spare-task, wrong-context-send, client-ids]
        steps:
          - assertion:
              source: ["{{wrong-context-send.answer}}", "{{wrong-context-send.after}}"]
              match: ["{{REFUSED}}", { response: { type: object } }]
              or_skip: the agent accepted the message, or its task could not be read
              hint: "{{NEEDS_OTHER_FIX}}"
          - assertion:
              source: "{{wrong-context-send.after.response.history[*].messageId}}"
              match: { not: { contains: "{{client-ids.wrongContextId}}" } }
              message: the refused message in the task's history
          - assertion:
              source: "{{wrong-context-send.after.response}}"
              match:
                contextId:
                  any_of: [{ absent: true }, { not: "{{client-ids.wrongContextId}}" }]
              message: the task in another context
