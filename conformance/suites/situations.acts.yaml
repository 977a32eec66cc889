# What the built-in suite gets the agent to do. The messages of these fixtures, of those in
# lifecycles.acts.yaml and of the tests add up to about 20, which is all that a run may send.
#
# A recipe that fails only skips its tests, so a step whose answer is the point records it, whatever
# it is, for the tests to judge.
#
# A task that is sent something unlawful is one that no other test still reads, so that an agent
# which accepts it fails once.
acts_version: "1.0"
spec_version: "1.0"

variables:
  ACTIVE: { one_of: [TASK_STATE_SUBMITTED, TASK_STATE_WORKING] }
  WAITING: &waiting { one_of: [TASK_STATE_INPUT_REQUIRED, TASK_STATE_AUTH_REQUIRED] }
  ENDED: &ended
    one_of: [TASK_STATE_COMPLETED, TASK_STATE_FAILED, TASK_STATE_CANCELED, TASK_STATE_REJECTED]
  SETTLED: { any_of: [*waiting, *ended] }
  # A task that awaits authorisation may go on by itself (A2A §7.6.1); these cannot.
  STILL: { any_of: [TASK_STATE_INPUT_REQUIRED, *ended] }
  # The codes with which the bindings refuse invalid input.
  INVALID: { one_of: [-32602, -32600, 400, 422, INVALID_ARGUMENT, OUT_OF_RANGE] }
  # A list of states, as text, in which none follows a terminal one.
  ENDS_ONCE: { not: { matches: '(COMPLETED|FAILED|CANCELED|REJECTED)",' } }
  # JSON-RPC leaves the code of an authentication error to the agent (A2A §3.3.2).
  DENIED: { matches: "[Aa]uth|[Pp]ermission|[Ff]orbidden|[Cc]redential|[Dd]enied" }
  # The end of the standard prompt, and the same with other characters than were sent.
  QUOTED: { matches: 'briefly\. \[[^\]"]*]' }
  MANGLED: { matches: 'briefly\. \[(?!é✓𝄞])[^\]"]*]' }
  # Milliseconds from which a reply is slow enough for its timing to show anything.
  SLOW: 250

define_fixtures:
  # The first blocking send, or the error that a second try got.
  attempt:
    - fixtures: [reply]
      provides: { answer: { response: "{{reply.response}}" } }
    - steps:
        - id: send
          operation: send_message
          params: { message: &prompt { role: ROLE_USER, parts: [{ text: "{{prompt}}" }] } }
          expect: &anything { any_of: [{}, { error: {} }] }
      provides: &sent { answer: "{{send}}" }

  # The context of the first reply, be it a task or a message.
  conversation:
    - fixtures: [reply]
      steps:
        - assertion: {
            source: "{{reply.response}}",
            match: { task: { contextId: { matches: . } } },
          }
      provides: { id: "{{reply.response.task.contextId}}" }
    - fixtures: [reply]
      steps:
        - assertion:
            source: "{{reply.response}}"
            match: { message: { contextId: { matches: . } } }
            or_skip: the reply has no context id
      provides: { id: "{{reply.response.message.contextId}}" }

  # A second message in that context, with things that an agent should ignore.
  second:
    - fixtures: [conversation]
      steps:
        - id: send
          operation: send_message
          params:
            message: { <<: *prompt, contextId: "{{conversation.id}}", fromTheFuture: true }
            configuration: { historyLength: 0 }
            fromTheFuture: true
          expect: *anything
      provides: *sent

  # A third, after the second.
  third:
    - fixtures: [settled, second]
      steps:
        - id: send
          operation: send_message
          params:
            message: { <<: *prompt, contextId: "{{settled.contextId}}" }
            configuration: { historyLength: 1, returnImmediately: false }
          expect: *anything
      provides: *sent

  # The three tasks of that context, at rest. If the second waits it is cancelled, so that they
  # differ in state and the latest to change is not the latest made.
  trio:
    - fixtures: [settled, second, third]
      steps:
        - assertion:
            source: ["{{second.answer}}", "{{third.answer}}"]
            match: { items: { response: { task: { id: { matches: . } } } } }
            or_skip: the agent did not make three tasks in one context
        - id: third-task
          operation: get_task
          params: { id: "{{third.answer.response.task.id}}" }
        - operation: cancel_task
          params: { id: "{{second.answer.response.task.id}}" }
          expect: *anything
        - id: second-task
          operation: get_task
          params: { id: "{{second.answer.response.task.id}}" }
        - assertion:
            source: ["{{settled.task}}", "{{second-task.response}}", "{{third-task.response}}"]
            match: { items: { status: { state: "{{STILL}}" } } }
            or_skip: the tasks may change at any time
      provides:
        contextId: "{{settled.contextId}}"
        tasks: ["{{settled.task}}", "{{second-task.response}}", "{{third-task.response}}"]

  # Proof that the agent takes its time, from two sends that were made one after the other.
  slow:
    - fixtures: [second, third]
      steps:
        - assertion:
            source: ["{{second.answer.elapsed}}", "{{third.answer.elapsed}}"]
            match: { items: { gte: "{{SLOW}}" } }
            or_skip: the agent replies too quickly to tell
            race: true

  # Ids of our own choosing.
  chosen:
    - provides: { contextId: "{{$uuid}}", messageId: "{{$uuid}}" }

  # A blocking send with those ids.
  own:
    - fixtures: [chosen]
      steps:
        - id: send
          operation: send_message
          params:
            message:
              <<: *prompt
              messageId: "{{chosen.messageId}}"
              contextId: "{{chosen.contextId}}"
          expect: *anything
      provides: *sent

  # A settled task outside the first context.
  apart:
    - fixtures: [own]
      steps:
        - assertion:
            source: "{{own.answer}}"
            match: { response: { task: { id: { matches: . }, status: { state: "{{SETTLED}}" } } } }
        - { id: made, operation: get_task, params: { id: "{{own.answer.response.task.id}}" } }
      provides: { task: "{{made.response}}" }
    - fresh_fixtures: [settled]
      provides: { task: "{{settled.task}}" }

  # One streamed send, up to its end or a moment past its first question.
  streamed:
    - preconditions: { capabilities: { streaming: true } }
      steps:
        - id: send
          operation: send_streaming_message
          params: { message: *prompt }
          expect: *anything
          expect_stream: { until: { status: { state: "{{WAITING}}" } }, grace_ms: 500 }
      provides: *sent

  # That stream, if it was a task's.
  task-events:
    - fixtures: [streamed]
      steps:
        - assertion:
            source: "{{streamed.answer}}"
            match: { events: [{ task: { id: { matches: . } } }] }
            or_skip: the stream was not a task's
      provides: &events
        id: "{{streamed.answer.response.task.id}}"
        events: "{{streamed.answer.events}}"
        closed: "{{streamed.answer.closed}}"

  # The same, with the task as GetTask then gives it. A store may lag a little behind its events.
  task-stream:
    - fixtures: [streamed, task-events]
      steps:
        - id: after
          operation: get_task
          params: { id: "{{task-events.id}}" }
          repeat:
            until: >-
              status.state in [TASK_STATE_COMPLETED, TASK_STATE_FAILED, TASK_STATE_CANCELED,
              TASK_STATE_REJECTED, TASK_STATE_INPUT_REQUIRED, TASK_STATE_AUTH_REQUIRED]
            delay_ms: 20
            backoff: exponential
            max_attempts: 8
      provides: { <<: *events, task: "{{after.response}}" }

  # The answer of GetTask after the stream, whatever it was.
  read-back:
    - fixtures: [task-stream]
      provides: { answer: { response: "{{task-stream.task}}" } }
    - fixtures: [task-events]
      steps:
        - { id: get, operation: get_task, params: { id: "{{task-events.id}}" }, expect: *anything }
      provides: { answer: "{{get}}" }

  # The answers to messages that each lack a required field.
  incomplete:
    - steps:
        - id: parts
          operation: send_message
          params: {
            message: { role: ROLE_USER, parts: [] },
            configuration: &now { returnImmediately: true },
          }
          expect: *anything
      provides: { answer: "{{parts}}" }
  anonymous:
    - steps:
        - id: send
          operation: send_message
          params: { message: { <<: *prompt, messageId: null }, configuration: *now }
          expect: *anything
      provides: *sent
  roleless:
    - steps:
        - id: send
          operation: send_message
          params: { message: { parts: [{ text: "{{prompt}}" }] }, configuration: *now }
          expect: *anything
      provides: *sent

  # The answer to storing a webhook on the first task.
  configured:
    - preconditions: { capabilities: { pushNotifications: true } }
      fixtures: [settled]
      steps:
        - id: create
          operation: create_push_config
          params: { taskId: "{{settled.id}}", url: "{{webhookUrl}}/stored", token: stored-proof }
          expect: *anything
      provides: { answer: "{{create}}", url: "{{webhookUrl}}/stored" }

  # That webhook, if the agent took it.
  config:
    - fixtures: [settled, configured]
      steps:
        - assertion:
            source: "{{configured.answer}}"
            match: { response: { id: { matches: . } } }
            or_skip: the agent refused the webhook
      provides:
        taskId: "{{settled.id}}"
        id: "{{configured.answer.response.id}}"
        url: "{{configured.url}}"

  # Proof that ListTasks works for us.
  listable:
    - steps:
        - { operation: list_tasks, params: { contextId: "{{$uuid}}" } }

  # The list of the first context, if it holds just our three tasks.
  listed:
    - fixtures: [trio, listable]
      steps:
        - id: list
          operation: list_tasks
          params: { contextId: "{{trio.contextId}}" }
          skip_if:
            - reason: the context's list is not one page of our three tasks
              body: { tasks: { not: { count: 3 } } }
      provides: { contextId: "{{trio.contextId}}", tasks: "{{list.response.tasks}}" }

  # The answers to a call with no credentials and with wrong ones.
  strangers:
    - preconditions: { authentication: true }
      steps:
        - assertion:
            source: "{{card}}"
            match: {
              securityRequirements: {
                items: { not: { any_of: [{ equals: {} }, { equals: { schemes: {} } }] } },
              },
            }
            or_skip: the card makes authentication optional
        - &stranger
          id: none
          operation: get_task
          credentials: none
          params: { id: "{{$uuid}}" }
          expect: *anything
        - { <<: *stranger, id: invalid, credentials: invalid }
      provides: { none: "{{none}}", invalid: "{{invalid}}" }

  # The id of a task of ours, or else an unknown one, for which TaskNotFoundError is right too.
  any-task:
    - fixtures: [settled]
      provides:
        id: "{{settled.id}}"
        unsupported: UnsupportedOperationError
        noPush: PushNotificationNotSupportedError
    - provides:
        id: "{{$uuid}}"
        unsupported: { one_of: [UnsupportedOperationError, TaskNotFoundError] }
        noPush: { one_of: [PushNotificationNotSupportedError, TaskNotFoundError] }
