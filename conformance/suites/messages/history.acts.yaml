acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: history
    name: The ids in a task's history
    tags: [messages, ids]
    tests:
      - id: history-ids
        name: The client's first message is stored under its own task and context
        spec_ref: A2A §3.4.3, §4.1.4
        v03: &only-described { spec_ref: "§6.1, §6.4", level: should }
        requirements: [data-model]
        covers: [history-answer-ids, history-own]
        sends: SendMessage that starts a task, and then GetTask
        wants: that task's id and context on our message in the history, or no ids
        fix: Give a stored message the ids of the task whose history it is in.
        fixtures: [parts-send, separate-task]
        steps:
          - assertion:
              source: ["{{parts-send.answer}}", "{{separate-task.task}}"]
              match:
                - outcome: { taskId: "{{separate-task.task.id}}" }
                - &has-history { contextId: { matches: . }, history: { count_gte: 1 } }
              or_skip: &no-history GetTask gives no history, or no context
          - assertion:
              source: "{{separate-task.task}}"
              none: &misfiled
                path: history[*]
                match:
                  messageId: "{{parts-send.messageId}}"
                  any_of:
                    - taskId: { exists: true, matches: ., not: "{{separate-task.task.id}}" }
                    - contextId: {
                        exists: true,
                        matches: .,
                        not: "{{separate-task.task.contextId}}",
                      }
              message: our message with another taskId or contextId than its task has
          - assertion:
              source: { history: "{{parts-send.answer.response.task.history[*]}}" }
              about: "{{parts-send.answer}}"
              none: *misfiled
              message: our message with another task's id or context, in the answer to the send

      - id: history-answer-ids
        name: The client's answer to a question is stored under its own task and context
        spec_ref: A2A §3.4.3, §4.1.4
        v03: *only-described
        requirements: [context-inferred]
        covers: [history-own]
        sends: SendMessage with a taskId and no contextId, and then GetTask
        wants: that task's id and context on our answer in the history, or no ids
        fix: Take a missing contextId from the task, instead of generating a new one.
        fixtures: [question-task, changed-task, client-ids]
        steps:
          - assertion: {
              source: "{{changed-task.task}}",
              match: *has-history,
              or_skip: *no-history,
            }
          - assertion:
              source: "{{changed-task.task}}"
              none:
                path: history[*]
                match:
                  messageId: "{{client-ids.answerId}}"
                  any_of:
                    - taskId: { exists: true, matches: ., not: "{{changed-task.task.id}}" }
                    - contextId: {
                        exists: true,
                        matches: .,
                        not: "{{changed-task.task.contextId}}",
                      }
              message: our answer with another taskId or contextId than its task has

      # §3.7 describes a history as the task's own messages, but lets the agent choose what it keeps.
      - id: history-own
        name: A history holds no message of another task
        level: should
        spec_ref: A2A §3.7, §4.1.1
        v03: { spec_ref: §6.1 }
        requirements: [data-model]
        sends: three messages that each start a task, and then GetTask for the last
        wants: only messages with that task's id, or with none
        fix: Keep a history for each task, apart from the other tasks of its context.
        fixtures: [third-send]
        steps:
          - assertion:
              source: "{{third-send.answer}}"
              match: { outcome: { taskId: { matches: . }, state: { exists: true } } }
              or_skip: the third message started no task
              hint: "{{NEEDS_TASK}}"
          - id: get
            operation: get_task
            params: { id: "{{third-send.answer.outcome.taskId}}" }
            skip_if:
              - { reason: the task could not be read again, race: true, error: {} }
              - { reason: GetTask gives no history, body: { history: { not: { count_gte: 1 } } } }
          - assertion:
              source: "{{get.response.history[*].taskId}}"
              match: { items: { one_of: ["{{get.response.id}}", "", null] } }
              message: a history that has a message with another taskId
