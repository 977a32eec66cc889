# The situations in which a task is watched, answered, cancelled or given webhooks.
acts_version: "1.0"
spec_version: "1.0"

define_fixtures:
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
          expect: &anything { any_of: [{}, { error: {} }] }
      provides: &sent { answer: "{{send}}" }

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

  # The beginning of a lone subscription to it, and the task just before and just after.
  joined:
    - preconditions: &streaming { capabilities: { streaming: true } }
      fixtures: [open]
      steps:
        - { id: before, operation: get_task, params: &open { id: "{{open.task.id}}" } }
        - id: subscribe
          operation: subscribe_to_task
          params: *open
          expect: *anything
          expect_stream: { until: { type: object } }
        - { id: after, operation: get_task, params: *open }
      provides: {
        before: "{{before.response}}",
        answer: "{{subscribe}}",
        task: "{{after.response}}",
      }

  # Three webhooks on it, of which one was deleted while the task had not ended.
  hooked:
    - preconditions: &push { capabilities: { pushNotifications: true } }
      fixtures: [open]
      steps:
        - id: doomed
          operation: create_push_config
          params: { taskId: "{{open.task.id}}", id: deleted, url: "{{webhookUrl}}/deleted" }
          skip_if: &refused { reason: the agent refused the webhook, race: true, error: {} }
          capture: { configId: id }
        - operation: create_push_config
          params:
            taskId: "{{open.task.id}}"
            id: first
            url: "{{webhookUrl}}/first"
            authentication: { scheme: Bearer, credentials: first-proof }
          skip_if: *refused
        - operation: create_push_config
          params:
            taskId: "{{open.task.id}}"
            id: second
            url: "{{webhookUrl}}/second"
            authentication: { scheme: Basic, credentials: c2Vjb25kOnByb29m }
          skip_if: *refused
        - operation: delete_push_config
          params: { taskId: "{{open.task.id}}", id: "{{doomed.configId}}" }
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
      fixtures: [asked, joined, ready-to-push]
      steps:
        - assertion: { source: "{{joined.answer}}", match: { events: { count_gte: 1 } } }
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
          params: {
            message: {
              <<: &prompt { role: ROLE_USER, parts: [{ text: "{{prompt}}" }] },
              taskId: "{{asked.task.id}}",
            },
          }
          expect: *anything
        # If the answer went astray, the subscribers would wait for nothing.
        - { id: after, operation: get_task, params: { id: "{{asked.task.id}}" }, expect: *anything }
        - assertion:
            source: { send: "{{send}}", after: "{{after}}" }
            match:
              not:
                send: { response: { task: { id: { not: "{{asked.task.id}}" } } } }
                after: { response: { status: { state: TASK_STATE_INPUT_REQUIRED } } }
      provides: { answer: "{{send}}", watch: "{{watch}}" }
    - fixtures: [asked, ready-to-stream, ready-to-push]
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
      provides: &made { task: "{{made.response}}" }
    - fixtures: [open, settled]
      steps:
        - assertion:
            source: "{{open.task.status.state}}"
            match: "{{ACTIVE}}"
            or_skip: no task stayed open for long enough
            race: true
        - id: made
          operation: get_task
          params: *open
          repeat:
            until: &settled status.state not in [TASK_STATE_SUBMITTED, TASK_STATE_WORKING]
            delay_ms: 20
            backoff: linear
            max_attempts: 100
      provides: *made

  # What the subscribers to the open task got.
  watching:
    - fixtures: [answered]
      steps:
        - assertion: { source: "{{answered}}", match: { watch: { type: object } } }
      provides: { answer: "{{answered.watch}}" }
    - fixtures: [open, joined]
      steps:
        - assertion:
            source: "{{open.task.status.state}}"
            match: "{{ACTIVE}}"
            or_skip: &unwatched no task stayed open and took several subscribers at once
            race: true
        - assertion:
            source: "{{joined.answer}}"
            match: { events: { count_gte: 1 } }
            or_skip: the task ended before it could be subscribed to
            race: true
        - <<: *watch
          params: *open
          skip_if:
            - { reason: *unwatched, race: true, error: {} }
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

  # That task once it has ended, one way or another, unless it was purged (A2A §3.3.1).
  spent:
    - fixtures: [doomed, canceled]
      steps:
        - assertion:
            source: "{{canceled.answer}}"
            match: { response: { status: { state: "{{ENDED}}" } } }
        - { operation: get_task, params: *doomed }
      provides: { task: "{{canceled.answer.response}}" }
    - fixtures: [doomed, canceled, settled]
      steps:
        - id: made
          operation: get_task
          params: *doomed
          repeat: &briefly { until: *settled, delay_ms: 20, backoff: linear, max_attempts: 25 }
          skip_if:
            - reason: no task ended, even when cancelled
              body: { status: { state: "{{WAITING}}" } }
            - { reason: the agent purges cancelled tasks, error: { error_type: TaskNotFoundError } }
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
        - { operation: get_task, params: { id: "{{pushed.task.id}}" }, repeat: *briefly }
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

  # A streamed send that is left at its first event, and its task a moment later. This message comes
  # after nearly all the others, so it is one of those to go if the budget is spent.
  abandoned:
    - fixtures: [slow, task-events, changed]
      steps:
        - id: send
          operation: send_streaming_message
          params: { message: *prompt }
          skip_if: { reason: the stream was not a task's, first_event: { task: { absent: true } } }
          expect_stream: { until: { type: object } }
          capture: { id: task.id }
        - { id: after, operation: get_task, params: { id: "{{send.id}}" }, expect: *anything }
      provides: { id: "{{send.id}}", answer: "{{send}}", after: "{{after}}" }

  # The moment for a message that may be sent only if the others have left room for it.
  last-turn:
    - fixtures: [abandoned]
    - fixtures: [changed, spent, mismatched, trio]
    - provides: {}

  # The id of a task that has not ended, or else of any task.
  open-task:
    - fixtures: [open]
      provides: { id: "{{open.task.id}}", unsupported: UnsupportedOperationError }
    - fixtures: [any-task]
      provides: { id: "{{any-task.id}}", unsupported: "{{any-task.unsupported}}" }
