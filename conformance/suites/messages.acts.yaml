acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: messages
    name: Sending messages
    tags: [messages]
    tests:
      # The passive rules judge every field of the reply, which is what most of these ids stand for.
      - id: send-result
        name: SendMessage returns a Task or a Message
        spec_ref: A2A §3.1.1
        requirements: [
          send-result,
          data-model,
          camel-case,
          enum-names,
          required-fields,
          required-arrays,
        ]
        min_spec_version: "0.3"
        fixtures: [reply]
        steps:
          - assertion:
              source: "{{reply.response}}"
              match:
                one_of:
                  - { task: { type: object }, message: { absent: true } }
                  - { message: { type: object }, task: { absent: true } }

      - id: send-accepted
        name: A message that the agent streams an answer to is also accepted by SendMessage
        spec_ref: A2A §3.1.1
        requirements: [send-result]
        fixtures: [first-send, streamed-send]
        steps:
          - assertion:
              source: "{{streamed-send.answer}}"
              match: { error: { absent: true } }
              or_skip: the agent refused the streamed message
          - assertion: { source: "{{first-send.answer}}", match: { error: { absent: true } } }

      - id: send-blocks
        name: A blocking send returns a task that has ended or waits
        spec_ref: A2A §3.2.2
        requirements: [send-blocks]
        fixtures: [reply, second-send]
        steps:
          - &is-task
            assertion:
              source: "{{reply.response}}"
              match: { task: { type: object } }
              or_skip: the agent answers with direct messages, not tasks
          - assertion:
              source: ["{{reply}}", "{{second-send.answer}}"]
              all: { path: "[*].response.task.status.state", match: "{{SETTLED}}" }

      - id: send-blocks-when-told
        name: A send with returnImmediately set to false blocks too
        spec_ref: A2A §3.2.2
        requirements: [send-blocks]
        fixtures: [third-send]
        steps:
          - assertion:
              source: "{{third-send.answer}}"
              none: { path: response.task.status.state, match: "{{ACTIVE}}" }

      - id: send-latest
        name: A blocking send returns the state and all the artifacts that GetTask does
        spec_ref: A2A §3.2.2
        requirements: [send-latest]
        fixtures: [reply, settled]
        steps:
          - *is-task
          - assertion:
              source: "{{reply.response.task}}"
              match: { status: { state: "{{AT_REST}}" } }
              or_skip: the task may have changed since
          - assertion:
              source: "{{reply.response.task}}"
              match: { status: { state: "{{settled.task.status.state}}" } }
          - assertion:
              source: "{{reply.response.task.artifacts[*].parts}}"
              match: { equals: "{{settled.task.artifacts[*].parts}}" }
          - assertion:
              source: "{{reply.response.task.artifacts[*].artifactId}}"
              match: { equals: "{{settled.task.artifacts[*].artifactId}}" }
          - assertion:
              source: "{{reply.response.task.status.message.parts[*]}}"
              match: { equals: "{{settled.task.status.message.parts[*]}}" }

      - id: send-immediately-found
        name: A send with returnImmediately is accepted, and GetTask finds its task
        spec_ref: A2A §3.2.2
        requirements: [send-immediately]
        fixtures: [nonblocking-send]
        steps:
          - assertion: { source: "{{nonblocking-send.answer}}", match: { error: { absent: true } } }
          - assertion:
              source: "{{nonblocking-send.answer.response}}"
              match: { task: { type: object } }
              or_skip: the agent answered with a direct message
          - { operation: get_task, params: { id: "{{nonblocking-send.answer.response.task.id}}" } }

      # An agent that makes its task only when the work is done may lawfully return a finished one,
      # so this fails only if the stream shows that the task is made early.
      - id: send-immediately
        name: A send with returnImmediately does not wait for the work
        spec_ref: A2A §3.2.2
        requirements: [send-immediately]
        fixtures: [nonblocking-task, slow-replies, streamed-send]
        steps:
          - assertion:
              source: "{{streamed-send.answer}}"
              match: { spread: { gte: "{{SLOW}}" } }
              or_skip: the agent makes its task only when the work is done
              race: true
          - assertion:
              source: "{{nonblocking-task}}"
              match:
                not: { elapsed: { gte: "{{SLOW}}" }, task: { status: { state: "{{SETTLED}}" } } }
              message: >-
                the send took {{nonblocking-task.elapsed}} ms, and came back only once the task had stopped

      - id: send-history-length
        name: A send returns no more history than was asked for
        spec_ref: A2A §3.2.4
        requirements: [history-length]
        fixtures: [second-send, third-send]
        steps:
          - assertion:
              source: "{{second-send.answer}}"
              none: { path: response.task.history, match: { count_gte: 1 } }
          - assertion:
              source: "{{third-send.answer}}"
              none: { path: response.task.history, match: { count_gte: 2 } }

      - id: send-unicode
        name: Text that comes back is still UTF-8
        spec_ref: A2A §14.1.1
        requirements: [utf-8]
        fixtures: [reply]
        steps:
          - assertion:
              source: "The reply {{reply.response}}"
              match: "{{QUOTED}}"
              or_skip: the reply does not quote the standard prompt
          - assertion:
              source: "The reply {{reply.response}}"
              match: { not: "{{MANGLED}}" }

      - id: send-history-faithful
        name: Our message keeps its id and its role in the history
        spec_ref: A2A §4.1.4, §4.1.5
        requirements: [data-model]
        fixtures: [client-ids, client-ids-send]
        steps:
          - assertion:
              source: "{{client-ids-send.answer}}"
              match: { response: { task: { history: { count_gte: 1 } } } }
              or_skip: the reply has no history
          - assertion:
              source: "{{client-ids-send.answer.response.task}}"
              none:
                path: history[*]
                match:
                  any_of:
                    - { messageId: "{{client-ids.messageId}}", role: ROLE_AGENT }
                    - role: ROLE_USER
                      parts: [{ text: "{{prompt}}" }]
                      messageId: { not: "{{client-ids.messageId}}" }

      - id: send-unknown-fields
        name: Unknown fields in a request are ignored
        level: should
        spec_ref: A2A §5.7
        requirements: [unknown-fields-ignored]
        transport: [jsonrpc, rest]
        fixtures: [second-send]
        steps:
          - assertion: { source: "{{second-send.answer}}", match: { error: { absent: true } } }

      - id: send-artifacts
        name: A completed task gives its results as artifacts
        level: should
        spec_ref: A2A §3.7
        requirements: [results-as-artifacts]
        fixtures: [ended-task]
        steps:
          - assertion:
              source: "{{ended-task.task.status.state}}"
              match: TASK_STATE_COMPLETED
              or_skip: no task completed
          - assertion: { source: "{{ended-task.task}}", match: { artifacts: { count_gte: 1 } } }

  - id: ids
    name: Task, context and message ids
    tags: [messages, ids]
    tests:
      - id: id-task
        name: A new task has an id of its own
        spec_ref: A2A §3.4.2
        requirements: [task-id-present, task-ids-unique]
        fixtures: [reply, second-send, client-ids-send]
        steps:
          - *is-task
          - assertion: { source: "{{reply.response.task}}", match: { id: { matches: . } } }
          - assertion:
              source: &replies ["{{reply}}", "{{second-send.answer}}", "{{client-ids-send.answer}}"]
              path: "[*].response.task.id"
              match: { unique: true }

      - id: id-message
        name: Each direct reply has a message id of its own
        spec_ref: A2A §4.1.4
        requirements: [data-model]
        fixtures: [reply, second-send, client-ids-send, client-ids]
        steps:
          - assertion:
              source: "{{reply.response}}"
              match: { message: { type: object } }
              or_skip: the agent answers with tasks, not direct messages
          - assertion:
              source: *replies
              path: "[*].response.message.messageId"
              match: { unique: true, not: { contains: "{{client-ids.messageId}}" } }

      - id: id-context
        name: The reply to a first message names its context
        spec_ref: A2A §3.4.1, §4.1.4
        requirements: [context-generated]
        fixtures: [reply]
        steps:
          - assertion:
              source: "{{reply.response}}"
              match:
                any_of:
                  - task: { contextId: { matches: . } }
                  - message: { contextId: { matches: . } }

      - id: id-context-new
        name: Two first messages get different contexts
        level: should
        spec_ref: A2A §3.4.1
        fixtures: [first-context, streamed-send]
        steps:
          - assertion:
              source: "{{streamed-send.answer}}"
              none: &same-context { path: response.task.contextId, match: "{{first-context.id}}" }
          - assertion:
              source: "{{streamed-send.answer}}"
              none: { <<: *same-context, path: response.message.contextId }

      - id: id-context-kept
        name: A message in an earlier context stays in it, or is refused
        spec_ref: A2A §3.4.1
        requirements: [context-kept]
        fixtures: [first-context, second-send]
        steps:
          - assertion:
              source: "{{second-send.answer}}"
              match:
                any_of:
                  - error: { exists: true }
                  - response: { task: { contextId: "{{first-context.id}}" } }
                  - response: { message: { contextId: "{{first-context.id}}" } }

      - id: id-context-chosen
        name: A context id that the client chose is kept or refused, never replaced
        spec_ref: A2A §3.4.1
        requirements: [context-kept]
        fixtures: [client-ids, client-ids-send]
        steps:
          - assertion:
              source: "{{client-ids-send.answer}}"
              match:
                any_of:
                  - error: { exists: true }
                  - response: { task: { contextId: "{{client-ids.contextId}}" } }
                  - response: { message: { contextId: "{{client-ids.contextId}}" } }

      - id: id-context-inferred
        name: An answer that names only its task continues that task, in its context
        spec_ref: A2A §3.4.3
        requirements: [context-inferred]
        fixtures: [question-task, answer-send]
        steps:
          - assertion: { source: "{{answer-send.answer}}", match: { error: { absent: true } } }
          - assertion:
              source: "{{answer-send.answer.response}}"
              match:
                any_of:
                  - task: {
                      id: "{{question-task.task.id}}",
                      contextId: "{{question-task.task.contextId}}",
                    }
                  - message: { contextId: "{{question-task.task.contextId}}" }

      - id: id-context-mismatch
        name: A message whose context is not its task's is refused
        spec_ref: A2A §3.4.3
        requirements: [context-mismatch]
        fixtures: [wrong-context-send]
        steps:
          - assertion:
              source: "{{wrong-context-send.answer}}"
              match: { error: { exists: true } }
              message: the agent accepted a message that names a task and another context

  - id: turns
    name: Questions and answers
    tags: [messages]
    tests:
      - id: answer-latest
        name: A blocking answer returns the state and all the artifacts that GetTask does
        spec_ref: A2A §3.2.2
        requirements: [send-blocks, send-latest]
        fixtures: [answer-send, changed-task]
        steps:
          - assertion:
              source: "{{answer-send.answer}}"
              match: {
                response: { task: { status: { state: { not: TASK_STATE_AUTH_REQUIRED } } } },
              }
              or_skip: the task may have changed since
          - assertion:
              source: "{{answer-send.answer.response.task}}"
              match: { status: { state: "{{changed-task.task.status.state}}" } }
          - assertion:
              source: "{{answer-send.answer.response.task.artifacts[*].parts}}"
              match: { equals: "{{changed-task.task.artifacts[*].parts}}" }

      - id: auth-required-explained
        name: A task that needs authorisation says what for
        spec_ref: A2A §7.6.1
        requirements: [auth-required-explained]
        preconditions: { capabilities: { extensions: false } }
        fixtures: [settled]
        steps:
          - assertion:
              source: "{{settled.task.status.state}}"
              match: TASK_STATE_AUTH_REQUIRED
              or_skip: the agent did not ask for authorisation
          - assertion:
              source: "{{settled.task.status}}"
              match: { message: { parts: { count_gte: 1 } } }
