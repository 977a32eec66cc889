# What the built-in suite gets the agent to do. Every message is sent here or in a test that says so,
# and they add up to at most 20. A recipe that fails only skips its tests, so a step whose answer is
# the point records it, whatever it is, for the tests to judge.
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
      provides: &made { task: "{{made.response}}" }
    - fresh_fixtures: [settled]
      provides: { task: "{{settled.task}}" }

  # One streamed send, up to its end or a moment past its first question.
  streamed:
    - preconditions: &streaming { capabilities: { streaming: true } }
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
            until: &settled >-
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

  # The text that keeps a task running for longest, once the agent is known to make tasks.
  work:
    - requires_behaviors: [tck-long-running]
      provides: { text: tck-long-running }
    - fixtures: [settled]
      provides: { text: "{{prompt}}" }

  # The answer to a send that does not wait.
  hasty:
    - fixtures: [work]
      steps:
        - &start
          id: send
          operation: send_message
          params:
            message: &work { role: ROLE_USER, parts: [{ text: "{{work.text}}" }] }
            configuration: { returnImmediately: true }
          expect: *anything
      provides: *sent

  # The task in that answer.
  started:
    - fixtures: [hasty]
      steps:
        - assertion:
            source: "{{hasty.answer}}"
            match: { response: { task: { id: { matches: . } } } }
            or_skip: a send with returnImmediately gave no task
      provides: { task: "{{hasty.answer.response.task}}", elapsed: "{{hasty.answer.elapsed}}" }

  # A task that waits for input, and is there to be answered.
  asked:
    - requires_behaviors: [tck-input-required]
      fixtures: [waiting]
      provides: { task: "{{waiting.task}}" }
    - fixtures: [apart]
      steps:
        - assertion:
            source: "{{apart.task.status.state}}"
            match: TASK_STATE_INPUT_REQUIRED
            or_skip: the agent did not ask for input
      provides: { task: "{{apart.task}}" }

  # A task that has a change ahead of it, unless it wins a race.
  open:
    - fixtures: [asked]
      provides: { task: "{{asked.task}}" }
    - fixtures: [started]
      provides: { task: "{{started.task}}" }

  # The beginning of a lone subscription to it, and the task just afterwards.
  joined:
    - preconditions: *streaming
      fixtures: [open]
      steps:
        - id: subscribe
          operation: subscribe_to_task
          params: &open { id: "{{open.task.id}}" }
          expect: *anything
          expect_stream: { until: { type: object } }
        - { id: after, operation: get_task, params: *open }
      provides: { answer: "{{subscribe}}", task: "{{after.response}}" }

  # Three webhooks on it, of which the last was deleted while the task had not ended.
  hooked:
    - preconditions: &push { capabilities: { pushNotifications: true } }
      fixtures: [open]
      steps:
        - &hook
          operation: create_push_config
          params: &config
            taskId: "{{open.task.id}}"
            id: first
            url: "{{webhookUrl}}/first"
            authentication: { scheme: Bearer, credentials: first-proof }
          skip_if: &refused
            - { reason: the agent refused the webhook, race: true, error: {} }
        - <<: *hook
          params:
            <<: *config
            id: second
            url: "{{webhookUrl}}/second"
            authentication: { scheme: Basic, credentials: c2Vjb25kOnByb29m }
        - <<: *hook
          id: third
          params: { <<: *config, id: deleted, url: "{{webhookUrl}}/deleted" }
          capture: { configId: id }
        - operation: delete_push_config
          params: { taskId: "{{open.task.id}}", id: "{{third.configId}}" }
        - id: after
          operation: get_task
          params: *open
          skip_if:
            - reason: the task ended before its webhooks were in place
              race: true
              body: { status: { state: "{{ENDED}}" } }
      provides: { task: "{{after.response}}" }

  # What has to be done to the open task before it is answered, as far as the agent allows.
  ready-to-stream: [{ fixtures: [joined] }, { fixtures: [open] }]
  ready-to-push: [{ fixtures: [hooked] }, { fixtures: [open] }]

  # The answer to the question, which names the task but not its context. Three subscribers watch,
  # and one of them leaves.
  answered:
    - preconditions: *streaming
      fixtures: &ready [asked, ready-to-stream, ready-to-push]
      steps:
        - &watch
          id: watch
          operation: subscribe_to_task
          params: { id: "{{asked.task.id}}" }
          background: true
          expect_stream:
            until: { statusUpdate: { status: { state: "{{WAITING}}" } } }
            streams: [{}, {}, { disconnect_after: 1 }]
        - &answer
          id: send
          operation: send_message
          params: { message: { <<: *prompt, taskId: "{{asked.task.id}}" } }
          expect: *anything
      provides: { answer: "{{send}}", watch: "{{watch}}" }
    - fixtures: *ready
      steps: [*answer]
      provides: *sent

  # The open task once its change has come.
  changed:
    - fixtures: [asked, answered]
      steps:
        - assertion:
            source: "{{answered.answer}}"
            match: { response: { task: { status: { state: "{{SETTLED}}" } } } }
        - id: made
          operation: get_task
          params: { id: "{{asked.task.id}}", historyLength: 100 }
      provides: *made
    - fixtures: [open, settled]
      steps:
        - &running
          assertion:
            source: "{{open.task.status.state}}"
            match: "{{ACTIVE}}"
            or_skip: no task stayed open for long enough
            race: true
        - {
            id: made,
            operation: get_task,
            params: *open,
            repeat: &until-settled {
              until: *settled,
              delay_ms: 20,
              backoff: linear,
              max_attempts: 100,
            },
          }
      provides: *made

  # What the subscribers to the open task got.
  watching:
    - fixtures: [answered]
      steps:
        - assertion: { source: "{{answered}}", match: { watch: { type: object } } }
      provides: { answer: "{{answered.watch}}" }
    - fixtures: [open, joined]
      steps:
        - *running
        - <<: *watch
          params: *open
          skip_if:
            - { reason: the task ended before it could be subscribed to, race: true, error: {} }
            - reason: the task stopped before it could be subscribed to
              race: true
              first_event: { task: { status: { state: "{{SETTLED}}" } } }
      provides: { answer: "{{watch}}" }

  # The two that stayed, unless the agent lawfully closed their streams at the question (A2A §11.7).
  watched:
    - fixtures: [watching, changed]
      steps:
        - assertion:
            source: "{{watching.answer}}"
            match:
              not:
                closed: true
                streams: {
                  items: { count: 1, items: { task: { status: { state: "{{SETTLED}}" } } } },
                }
            or_skip: the agent closes a subscription to a task that waits
      provides:
        streams: ["{{watching.answer.streams[0]}}", "{{watching.answer.streams[1]}}"]
        closed: "{{watching.answer.closed}}"
        task: "{{changed.task}}"

  # A task that has ended, by itself if the agent allows.
  ended:
    - fixtures: [apart]
      steps:
        - assertion: { source: "{{apart.task.status.state}}", match: "{{ENDED}}" }
      provides: { task: "{{apart.task}}" }
    - fixtures: [changed]
      steps:
        - assertion: { source: "{{changed.task.status.state}}", match: "{{ENDED}}" }
      provides: { task: "{{changed.task}}" }
    - fixtures: [spent]
      provides: { task: "{{spent.task}}" }

  # Proof that the agent asks a question when it gets the prompt.
  asks:
    - fixtures: [settled]
      steps:
        - assertion: {
            source: "{{settled.task.status.state}}",
            match: "{{WAITING}}",
            or_skip: the agent did not ask for input,
          }

  # A task to cancel.
  doomed:
    - fixtures: [asks]
      fresh_fixtures: [settled]
      provides: { task: "{{settled.task}}" }
    - fixtures: [work]
      steps: [&begin { <<: *start, capture: { id: task.id, task: task } }]
      provides: &started { task: "{{send.task}}" }

  # The answers to cancelling it, reading it, and cancelling it again.
  canceled:
    - fixtures: [doomed]
      steps:
        - &cancel
          id: cancel
          operation: cancel_task
          params: &doomed { id: "{{doomed.task.id}}" }
          expect: *anything
        - { id: after, operation: get_task, params: *doomed, expect: *anything }
        - { <<: *cancel, id: again }
      provides: { answer: "{{cancel}}", after: "{{after}}", again: "{{again}}" }

  # That task once it has ended, one way or another.
  spent:
    - fixtures: [canceled]
      steps:
        - assertion:
            source: "{{canceled.answer}}"
            match: { response: { status: { state: "{{ENDED}}" } } }
      provides: { task: "{{canceled.answer.response}}" }
    - fixtures: [doomed, canceled, settled]
      steps:
        - id: made
          operation: get_task
          params: *doomed
          repeat: *until-settled
          skip_if:
            - reason: no task ended, even when cancelled
              body: { status: { state: "{{WAITING}}" } }
      provides: *made

  # A task that was started with a webhook in its configuration.
  pushed:
    - preconditions: *push
      fixtures: [work]
      steps:
        - <<: *begin
          params:
            message: *work
            configuration:
              returnImmediately: true
              taskPushNotificationConfig:
                url: "{{webhookUrl}}/inline"
                authentication: { scheme: Bearer, credentials: inline-proof }
          skip_if: *refused
      provides: *started

  # That task once it has changed, and so has had something to tell.
  notified:
    - fixtures: [pushed, settled]
      steps:
        - assertion:
            source: "{{pushed.task.status.state}}"
            match: "{{ACTIVE}}"
            or_skip: the task had no change left to tell of
            race: true
        - { operation: get_task, params: { id: "{{pushed.task.id}}" }, repeat: *until-settled }
      provides: { id: "{{pushed.task.id}}" }

  # One more task that is as open as the agent allows.
  spare:
    - fixtures: [pushed]
      provides: { task: "{{pushed.task}}" }
    - fixtures: [work]
      steps: [*begin]
      provides: *started

  # The answer to a message that names that task and another context.
  mismatched:
    - fixtures: [spare]
      steps:
        - id: send
          operation: send_message
          params:
            message: { <<: *prompt, taskId: "{{spare.task.id}}", contextId: "{{$uuid}}" }
            configuration: { returnImmediately: true }
          expect: *anything
      provides: *sent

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
    - preconditions: *push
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
