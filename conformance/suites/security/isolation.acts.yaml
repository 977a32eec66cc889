acts_version: "1.0"
spec_version: "1.0"
suites:
  # In 0.3 authorisation is the agent's own affair (§4.6), so there these only warn.
  - id: isolation
    name: Isolation between callers
    tags: [security]
    tests:
      - id: isolation-get
        name: Another caller cannot read our task
        spec_ref: A2A §3.3.2, §13.1
        v03: &authorises { spec_ref: §4.6, level: should }
        requirements: [tasks-scoped]
        covers: [
          isolation-alike,
          isolation-list,
          isolation-list-v03,
          isolation-cancel,
          isolation-subscribe,
          isolation-push,
          isolation-send,
        ]
        sends: GetTask for a task of ours, as the other caller
        wants: an error, such as TaskNotFoundError
        fix: &scope Store each task's owner, and look tasks up only among the caller's own.
        fixtures: [other-caller, settled]
        steps:
          - {
              operation: get_task,
              credentials: other,
              params: &ours { id: "{{settled.id}}" },
              expect_error: {},
            }

      # §3.3.2 forbids revealing the task, yet gives a 403 for another's task as an example.
      - id: isolation-alike
        name: Another caller's task looks like one that does not exist
        level: should
        spec_ref: A2A §3.3.2, §13.1
        requirements: [existence-hidden, missing-and-forbidden-alike]
        sends: GetTask for a task of ours and for an unknown one, as the other caller
        wants: the same error for both
        fix: Answer TaskNotFoundError for another caller's task, so that its existence stays hidden.
        fixtures: [other-caller, settled, unknown-task]
        steps:
          - id: unknown
            operation: get_task
            credentials: other
            params: { id: "{{unknown-task.id}}" }
            expect_error: {}
          - operation: get_task
            credentials: other
            params: *ours
            expect_error: { code: "{{unknown.error.code}}" }

      - id: isolation-list
        name: Another caller's list does not hold our tasks
        spec_ref: A2A §3.1.4, §13.1
        requirements: [list-scoped]
        sends: ListTasks as the other caller, for our context and with no filter
        wants: none of our tasks, in the list or in totalSize
        fix: Limit every list to the caller's own tasks, before counting them.
        fixtures: [other-caller, settled, listing-works]
        steps:
          - operation: list_tasks
            credentials: other
            params: { contextId: "{{settled.contextId}}" }
            expect:
              any_of:
                - error: {}
                - body: { tasks: { not: { count_gte: 1 } }, totalSize: { not: { gte: 1 } } }
          - operation: list_tasks
            credentials: other
            params: { historyLength: 0 }
            expect:
              any_of: [
                { error: {} },
                { body: { tasks: { items: { id: { not: "{{settled.id}}" } } } } },
              ]

      - id: isolation-cancel
        name: Another caller cannot cancel our task
        spec_ref: A2A §13.1
        v03: *authorises
        requirements: [tasks-scoped]
        sends: CancelTask for a task of ours, as the other caller
        wants: >-
          TaskNotFoundError or an authorisation error, not an answer that shows the task's state
        fix: *scope
        fixtures: [other-caller, settled]
        steps:
          - operation: cancel_task
            credentials: other
            params: *ours
            expect: &kept-out
              any_of:
                - status: { one_of: [401, 403] }
                - error: { message: "{{DENIED}}" }
                - error: { code: { not: "{{ENDED_CODE}}" }, error_type: { not: "{{ENDED_ERROR}}" } }

      - id: isolation-subscribe
        name: Another caller cannot subscribe to our task
        spec_ref: A2A §13.1
        v03: *authorises
        requirements: [tasks-scoped]
        sends: SubscribeToTask for a task of ours, as the other caller
        wants: >-
          TaskNotFoundError or an authorisation error, not an answer that shows the task's state
        fix: *scope
        preconditions: { capabilities: { streaming: true } }
        fixtures: [other-caller, settled]
        steps:
          - operation: subscribe_to_task
            credentials: other
            params: *ours
            expect: *kept-out
            expect_stream: { until: { type: object } }

      - id: isolation-push
        name: Another caller cannot read or add our task's webhooks
        spec_ref: A2A §13.1
        v03: *authorises
        requirements: [tasks-scoped]
        sends: calls that read, list and add the configs of a task of ours, as the other caller
        wants: TaskNotFoundError or an authorisation error
        fix: Check that the task is the caller's own before touching its configs.
        fixtures: [other-caller, stored-config]
        steps:
          - &as-other {
              operation: get_push_config,
              credentials: other,
              params: { taskId: "{{stored-config.taskId}}", id: "{{stored-config.id}}" },
              expect_error: {},
            }
          - operation: list_push_configs
            credentials: other
            params: &configs { taskId: "{{stored-config.taskId}}" }
            expect: { any_of: [{ error: {} }, { body: { configs: { not: { count_gte: 1 } } } }] }
          - <<: *as-other
            operation: create_push_config
            params: { <<: *configs, id: "{{$uuid}}", url: "{{stored-config.base}}/other" }

      - id: isolation-send
        name: Another caller cannot send a message to our task
        spec_ref: A2A §3.1.1, §13.1
        v03: *authorises
        requirements: [tasks-scoped]
        sends: SendMessage with the id of a task of ours that has ended, as the other caller
        wants: >-
          TaskNotFoundError or an authorisation error, not an answer that shows the task's state
        fix: *scope
        fixtures: [other-caller, disposable-ended-task, after-other-messages]
        steps:
          - operation: send_message
            credentials: other
            params:
              message:
                role: ROLE_USER
                taskId: "{{disposable-ended-task.task.id}}"
                parts: [{ text: "{{prompt}}" }]
            expect: *kept-out
