# The standard fixtures. Every scenario file can ask for them, and can define its own in their place.
# Each lists the ways to make it, in the order in which they are tried.
acts_version: "1.0"
spec_version: "1.0"

define_fixtures:
  # The agent's answer to one blocking send of the prompt: {task} or {message}.
  reply:
    - steps:
        - id: send
          operation: send_message
          params:
            message: { role: ROLE_USER, parts: [{ text: "{{prompt}}" }] }
      provides: { response: "{{send.response}}", headers: "{{send.headers}}" }

  # A direct reply, which has no task.
  message:
    - requires_behaviors: [tck-message-response]
      steps:
        - id: send
          operation: send_message
          params:
            message: { role: ROLE_USER, parts: [{ text: tck-message-response }] }
          expect: { body: { message: { type: object } } }
      provides: { message: "{{send.response.message}}" }
    - fixtures: [reply]
      steps:
        - assertion:
            source: "{{reply.response}}"
            match: { message: { type: object } }
            or_skip: the agent answers with tasks, not direct messages
      provides: { message: "{{reply.response.message}}" }

  # A task that has ended or waits for its client.
  settled:
    - fixtures: [reply]
      steps:
        - &is-task
          assertion:
            source: "{{reply.response}}"
            match: { task: { id: { type: string } } }
            or_skip: the agent answers with direct messages, not tasks
        - &read
          id: made
          operation: get_task
          params: { id: "{{reply.response.task.id}}" }
          expect:
            body: {
              status: {
                state: { not: &active { one_of: [TASK_STATE_SUBMITTED, TASK_STATE_WORKING] } },
              },
            }
          capture: &identify-task { id: id, contextId: contextId, task: $ }
      provides: &made { id: "{{made.id}}", contextId: "{{made.contextId}}", task: "{{made.task}}" }
    - requires_behaviors: [tck-complete-task]
      steps:
        - id: made
          operation: send_message
          params:
            message: { role: ROLE_USER, parts: [{ text: tck-complete-task }] }
          capture: &identify { id: task.id, contextId: task.contextId, task: task }
      provides: *made
    - fixtures: [reply]
      steps:
        - *is-task
        - assertion:
            source: "{{reply.response.task}}"
            match: { status: { state: *active } }
            or_skip: GetTask does not give the task as the send did
        - { operation: get_task, params: { id: "{{reply.response.task.id}}" } }
        - <<: *read
          repeat: &until-settled
            until: status.state not in [TASK_STATE_SUBMITTED, TASK_STATE_WORKING]
            delay_ms: 20
            backoff: linear
            max_attempts: 100
      provides: *made

  # A task that has ended. If the agent only ever asks questions, it is one that was cancelled.
  finished:
    - fixtures: [settled]
      steps:
        - assertion:
            source: "{{settled.task.status.state}}"
            match: &ended
              one_of:
                - TASK_STATE_COMPLETED
                - TASK_STATE_FAILED
                - TASK_STATE_CANCELED
                - TASK_STATE_REJECTED
      provides: &settled
        id: "{{settled.id}}"
        contextId: "{{settled.contextId}}"
        task: "{{settled.task}}"
    - fresh_fixtures: [waiting]
      steps:
        - id: made
          operation: cancel_task
          params: { id: "{{waiting.id}}" }
          expect: { body: { status: { state: *ended } } }
          capture: *identify-task
      provides: *made

  # A task that waits for input.
  waiting:
    - requires_behaviors: [tck-input-required]
      steps:
        - id: made
          operation: send_message
          params:
            message: { role: ROLE_USER, parts: [{ text: tck-input-required }] }
          expect: { body: { task: { status: { state: TASK_STATE_INPUT_REQUIRED } } } }
          capture: *identify
      provides: *made
    - fixtures: [settled]
      steps:
        - assertion:
            source: "{{settled.task.status.state}}"
            match: TASK_STATE_INPUT_REQUIRED
            or_skip: the agent did not ask for input
      provides: *settled

  # A task that was still running when the agent named it. It may end at any moment.
  running:
    - requires_behaviors: [tck-long-running]
      steps:
        - id: made
          operation: send_message
          params:
            message: { role: ROLE_USER, parts: [{ text: tck-long-running }] }
            configuration: { returnImmediately: true }
          capture: *identify
      provides: *made
    - steps:
        - id: made
          operation: send_message
          params:
            message: { role: ROLE_USER, parts: [{ text: "{{prompt}}" }] }
            configuration: { returnImmediately: true }
          skip_if:
            - reason: the agent answers with direct messages, not tasks
              body: { message: { exists: true } }
            - reason: the task was no longer running when the agent answered
              race: true
              body:
                task:
                  status:
                    state: { not: *active }
          capture: *identify
      provides: *made

  # A context of our own with three settled tasks, made one after another: first, second and third.
  context:
    - fresh_fixtures: [settled]
      steps:
        - &another
          id: second
          operation: send_message
          params:
            message:
              role: ROLE_USER
              contextId: "{{settled.contextId}}"
              parts: [{ text: "{{prompt}}" }]
          expect: { body: { task: { contextId: "{{settled.contextId}}" } } }
          capture: { id: task.id }
        - { <<: *another, id: third }
        - id: second-settled
          operation: get_task
          params: { id: "{{second.id}}" }
          repeat: *until-settled
        - id: third-settled
          operation: get_task
          params: { id: "{{third.id}}" }
          repeat: *until-settled
      provides:
        id: "{{settled.contextId}}"
        first: "{{settled.task}}"
        second: "{{second-settled.response}}"
        third: "{{third-settled.response}}"

  # The events of one streamed send of the prompt, up to its end or its first question.
  stream:
    - preconditions: { capabilities: { streaming: true } }
      steps:
        - id: send
          operation: send_streaming_message
          params:
            message: { role: ROLE_USER, parts: [{ text: "{{prompt}}" }] }
          expect_stream:
            until:
              status: { state: { one_of: [TASK_STATE_INPUT_REQUIRED, TASK_STATE_AUTH_REQUIRED] } }
      provides:
        events: "{{send.events}}"
        headers: "{{send.headers}}"
        closed: "{{send.closed}}"
