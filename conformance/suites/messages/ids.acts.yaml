acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: ids
    name: Task, context and message ids
    tags: [messages, ids]
    tests:
      - id: id-task
        name: A new task has an id of its own
        spec_ref: A2A §3.4.2
        v03: { spec_ref: §6.1 }
        requirements: [task-id-present, task-ids-unique]
        sends: three messages that name no task
        wants: a different id for each task
        fix: Generate a new id, such as a UUID, for every new task.
        fixtures: [reply, parts-send, second-send, first-task-answered]
        steps:
          - assertion:
              source: "{{reply.response}}"
              match: { task: { type: object } }
              or_skip: the agent answers with direct messages, not tasks
              hint: "{{NEEDS_TASK}}"
          - assertion: { source: "{{reply.response.task}}", match: { id: { matches: . } } }
          - assertion:
              source: ["{{parts-send.answer}}", "{{reply}}"]
              <<: &different
                path: "[*].response.task.id"
                match: { unique: true }
                message: the same task id for two of the messages
          - assertion:
              source: "{{first-task-answered.is}}"
              match: false
              or_skip: the next message in the context went to the task that was waiting there
              hint: "{{NEEDS_COMPLETION}}"
          - assertion:
              <<: *different
              source: &replies ["{{parts-send.answer}}", "{{second-send.answer}}", "{{reply}}"]

      - id: id-message
        name: Each direct reply has a message id of its own
        spec_ref: A2A §4.1.4
        v03: { spec_ref: §6.4 }
        requirements: [data-model]
        sends: three messages
        wants: a new messageId on each reply
        fix: Generate a new id, such as a UUID, for every message that the agent sends.
        fixtures: [reply, second-send, parts-send]
        steps:
          - assertion:
              source: "{{reply.response}}"
              match: { message: { type: object } }
              or_skip: the agent answers with tasks, not direct messages
              hint: "{{NEEDS_MESSAGE}}"
          - assertion:
              source: *replies
              path: "[*].response.message.messageId"
              match: { unique: true, not: { contains: "{{parts-send.messageId}}" } }
              message: a reply with the id of another reply, or of our own message

      - id: id-status-message
        name: The status messages of two tasks have different ids
        spec_ref: A2A §4.1.4
        v03: { spec_ref: §6.4 }
        requirements: [data-model]
        sends: two messages that each start a task
        wants: a new messageId on the status message of each
        fix: Generate a new id, such as a UUID, for every message that the agent sends.
        fixtures: [settled, separate-task]
        steps:
          - assertion:
              source: &two-tasks ["{{settled.task}}", "{{separate-task.task}}"]
              path: &ids "[*].status.message.messageId"
              match: { count: 2 }
              or_skip: the tasks have no status messages
              hint: "{{NEEDS_QUESTION}}"
          - assertion:
              source: *two-tasks
              path: *ids
              match: { unique: true }
              message: the id {{settled.task.status.message.messageId}} on both

      - id: id-context
        name: The reply to a first message names its context
        spec_ref: A2A §3.4.1, §4.1.4
        # A Task's context is a required field of 0.3, which the passive rules check.
        v03: { spec_ref: "§6.1, §6.4", level: should }
        requirements: [context-generated]
        sends: SendMessage with no contextId
        wants: a contextId on the Task or Message
        fix: Generate a contextId for a first message, and put it in the reply.
        fixtures: [reply]
        steps:
          - assertion:
              source: "{{reply.response}}"
              match:
                any_of:
                  - task: { contextId: { matches: . } }
                  - message: { contextId: { matches: . } }
              message: a reply with no contextId
        # §3.4.1 lets a Task have no context, if the agent makes none. A stream's events need one.
        before_failing:
          - assertion:
              source: ["{{reply.response}}", "{{card.capabilities}}"]
              match: [{ task: { id: { matches: . } } }, { streaming: { not: true } }]
          - { id: get, operation: get_task, params: { id: "{{reply.response.task.id}}" } }
          - assertion:
              source: "The task {{get.response}}"
              match: { contains: '"contextId"' }
              or_skip: the agent makes no contexts

      - id: id-context-new
        name: Two first messages get different contexts
        level: should
        spec_ref: A2A §3.4.1
        v03: { spec_ref: §6.1 }
        sends: two messages with no contextId
        wants: a different context for each
        fix: Generate a new contextId for each first message, so that conversations stay apart.
        fixtures: [first-context, streamed-send]
        steps:
          - assertion:
              source: "The stream {{streamed-send.answer}}"
              match: { not: { contains: '"contextId":"{{first-context.id}}"' } }
              message: the context {{first-context.id}} for both

      - id: id-context-kept
        name: A message in an earlier context stays in it, or is refused
        spec_ref: A2A §3.4.1
        v03: { spec_ref: "§6.1, §6.4" }
        requirements: [context-kept]
        covers: [id-context-chosen, stream-context-chosen, rule/ids-agree]
        sends: SendMessage with the contextId that the agent gave to an earlier message
        wants: a reply in that context, or an error
        fix: Use the message's contextId when it has one. Never replace it with a new one.
        fixtures: [first-context, second-send]
        steps:
          - assertion:
              source: "{{second-send.answer}}"
              match:
                any_of:
                  - error: { exists: true }
                  - response: { task: { contextId: "{{first-context.id}}" } }
                  - response: { message: { contextId: "{{first-context.id}}" } }
              message: a reply that is not in the context {{first-context.id}}

      - id: id-context-chosen
        name: A context id that the client chose is kept or refused, never replaced
        spec_ref: A2A §3.4.1
        v03: { spec_ref: §6.4, level: should } # In 0.3, context ids are the agent's to make.
        requirements: [context-kept]
        covers: [stream-context-chosen, history-ids, rule/ids-agree]
        sends: SendMessage with a contextId that the agent has not seen
        wants: a reply in that context, or an error
        fix: Use the client's contextId, or refuse the message. Never replace it with a new one.
        fixtures: [client-ids, client-ids-send]
        steps:
          - assertion:
              source: "{{client-ids-send.answer}}"
              match:
                any_of:
                  - error: { exists: true }
                  - response: { task: { contextId: "{{client-ids.contextId}}" } }
                  - response: { message: { contextId: "{{client-ids.contextId}}" } }
              message: a reply that is not in the context {{client-ids.contextId}}

      - id: stream-context-chosen
        name: A context id that the client chose for a stream is kept or refused, never replaced
        spec_ref: A2A §3.1.2, §3.4.1
        v03: { spec_ref: "§6.4, §7.2", level: should }
        requirements: [context-kept]
        tags: [streams]
        covers: [rule/ids-agree]
        sends: SendStreamingMessage with a contextId that the agent has not seen
        wants: a stream in that context, or an error
        fix: Use the client's contextId on streamed sends too, or refuse the message.
        fixtures: [client-ids, chosen-context-stream]
        steps:
          - assertion:
              source: "{{chosen-context-stream.answer}}"
              match:
                any_of:
                  - "{{REFUSED}}"
                  - events: { count: 0 }
                  - response:
                      any_of:
                        - task: &in-context { contextId: "{{client-ids.streamContextId}}" }
                        - message: *in-context
                        - statusUpdate: *in-context
                        - artifactUpdate: *in-context
              message: a stream that is not in the context {{client-ids.streamContextId}}

      - id: id-context-inferred
        name: An answer that names only its task continues that task, in its context
        spec_ref: A2A §3.4.3
        v03: { spec_ref: "§6.4, §7.1" }
        requirements: [context-inferred]
        covers: [stream-answer, rule/ids-agree]
        sends: SendMessage with the taskId of a task that asked a question, and no contextId
        wants: the same task, in the same context
        fix: Look the task up by the message's taskId, continue it, and take the context from it.
        fixtures: [question-task, answer-send]
        steps:
          - assertion:
              source: "{{answer-send.answer}}"
              match: { not: { error: { error_type: ContentTypeNotSupportedError } } }
              or_skip: the agent's question takes no text for an answer
          - version: "0.3" # 0.3 does not oblige an agent to infer the context.
            assertion:
              source: "{{answer-send.answer}}"
              match: {
                any_of: [{ error: { absent: true } }, { error: { code: { not: "{{INVALID}}" } } }],
              }
              or_skip: the agent refuses an answer with no context id, or one that blocks
          - assertion: { source: "{{answer-send.answer}}", match: "{{ACCEPTED}}" }
          - assertion:
              source: "{{answer-send.answer.response}}"
              match:
                any_of:
                  - task:
                      id: "{{question-task.task.id}}"
                      contextId: "{{question-task.task.contextId}}"
                  - message: { contextId: "{{question-task.task.contextId}}" }
              message: >-
                the task {{answer-send.answer.response.task.id}} in the context
                {{answer-send.answer.response.task.contextId}}, not {{question-task.task.id}} in
                {{question-task.task.contextId}}

      - id: id-context-mismatch
        name: A message whose context is not its task's is refused
        spec_ref: A2A §3.4.3
        requirements: [context-mismatch]
        covers: [stream-hang-up, rule/ids-agree]
        sends: SendMessage with the id of a task, and the id of another context
        wants: an error
        fix: Compare the message's contextId with its task's before taking the message.
        fixtures: [wrong-context-send]
        steps:
          - assertion:
              source: "{{wrong-context-send.answer}}"
              match: "{{REFUSED}}"
              message: a result, so the message was accepted

      - id: stream-context-mismatch
        name: A streamed message whose context is not its task's is refused
        spec_ref: A2A §3.1.2, §3.4.3
        requirements: [context-mismatch]
        tags: [streams]
        covers: [rule/ids-agree]
        sends: SendStreamingMessage with the id of a task, and the id of another context
        wants: an error
        fix: Compare the message's contextId with its task's before opening the stream.
        fixtures: [wrong-context-stream]
        steps:
          - assertion:
              source: "{{wrong-context-stream.answer}}"
              match: "{{REFUSED}}"
              message: a stream with no error, so the message was accepted

      # §3.4.3 names no error for this, so only a crash is reported.
      - id: id-context-mismatch-code
        name: A message whose context is not its task's does not get an internal error
        level: should
        spec_ref: A2A §3.3.2, §3.4.3
        requirements: [errors-appropriate]
        sends: SendMessage with the id of a task, and the id of another context
        wants: an error that blames the request, such as InvalidParamsError
        fix: Report a wrong contextId as the client's mistake, so that the client does not retry.
        fixtures: [wrong-context-send]
        steps:
          - assertion:
              source: "{{wrong-context-send.answer}}"
              none: { path: error.code, match: "{{INTERNAL}}" }
