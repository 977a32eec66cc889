acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: authentication
    name: Authentication
    tags: [security]
    tests:
      - id: auth-rejected
        name: A call with no credentials or wrong ones is rejected
        spec_ref: A2A §3.3.2, §7.4
        v03: &authenticates { spec_ref: §4.4 }
        requirements: [credentials-rejected]
        covers:
          - auth-send
          - auth-list
          - auth-cancel
          - auth-subscribe
          - auth-push
          - auth-status
          - auth-challenge
          - auth-bindings
          - auth-permission
          - extended-card-guarded
          - extended-card-permission
          - isolation-get
        sends: GetTask for a task of ours with no credentials, and with wrong ones
        wants: &rejection an authentication error, such as HTTP 401
        fix: Verify the credentials of every request, in the way that the card declares.
        fixtures: [unauthenticated-calls, settled]
        steps:
          - &read
            operation: get_task
            credentials: none
            params: &ours { id: "{{settled.id}}" }
            expect_error: {}
          - { <<: *read, credentials: invalid }

      - id: auth-send
        name: A message with no credentials is rejected
        spec_ref: A2A §7.4
        v03: *authenticates
        requirements: [credentials-rejected]
        sends: SendMessage with no credentials
        wants: *rejection
        fix: &every-operation Authenticate in one place, before any operation is dispatched.
        fixtures: [unauthenticated-calls]
        steps:
          - operation: send_message
            credentials: none
            params:
              message: { role: ROLE_USER, parts: [{ text: "{{prompt}}" }] }
              configuration: { returnImmediately: true }
            expect_error: {}

      - id: auth-list
        name: A stranger cannot list tasks
        spec_ref: A2A §7.4, §13.1
        requirements: [credentials-rejected]
        sends: ListTasks with no credentials, and with wrong ones
        wants: *rejection
        fix: *every-operation
        fixtures: [unauthenticated-calls]
        steps:
          - &list
            operation: list_tasks
            credentials: none
            params: { contextId: "{{$uuid}}" }
            expect_error: {}
          - { <<: *list, credentials: invalid }

      - id: auth-cancel
        name: A stranger cannot cancel a task
        spec_ref: A2A §7.4, §13.1
        v03: *authenticates
        requirements: [credentials-rejected]
        sends: CancelTask with no credentials, for a task of ours that has ended
        wants: an authentication error, not an answer that shows the task's state
        fix: *every-operation
        fixtures: [unauthenticated-calls, ended-task]
        steps:
          - &stranger
            operation: cancel_task
            credentials: none
            params: { id: "{{ended-task.task.id}}" }
            # An error that says that the task has ended shows that the caller was let in.
            expect: &kept-out
              any_of:
                - status: { one_of: [401, 403] }
                - error: { message: "{{DENIED}}" }
                - error:
                    code: { not: { one_of: [409, FAILED_PRECONDITION] } }
                    error_type:
                      not: { one_of: [TaskNotCancelableError, UnsupportedOperationError] }

      - id: auth-subscribe
        name: A stranger cannot subscribe to a task
        spec_ref: A2A §7.4, §13.1
        v03: *authenticates
        requirements: [credentials-rejected]
        sends: SubscribeToTask with no credentials, for a task of ours that has ended
        wants: an authentication error, not an answer that shows the task's state
        fix: *every-operation
        preconditions: &streaming { capabilities: { streaming: true } }
        fixtures: [unauthenticated-calls, ended-task]
        steps:
          - { <<: *stranger, operation: subscribe_to_task }

      - id: auth-push
        name: A stranger cannot read, add or delete a task's webhooks
        spec_ref: A2A §7.4, §13.1
        v03: *authenticates
        requirements: [credentials-rejected]
        sends: each of the four config operations with no credentials
        wants: *rejection
        fix: *every-operation
        fixtures: [unauthenticated-calls, stored-config]
        steps:
          - &webhook
            operation: get_push_config
            credentials: none
            params: &config { taskId: "{{stored-config.taskId}}", id: "{{stored-config.id}}" }
            expect_error: {}
          - <<: *webhook
            operation: list_push_configs
            params: &configs { taskId: "{{stored-config.taskId}}" }
          - <<: *webhook
            operation: create_push_config
            params: { <<: *configs, id: "{{$uuid}}", url: "{{stored-config.base}}/stranger" }
          - {
              <<: *webhook,
              operation: delete_push_config,
              params: { <<: *configs, id: "{{$uuid}}" },
            }

      - id: auth-status
        name: A rejection has the binding's code for it
        level: should
        spec_ref: A2A §7.4
        v03: *authenticates
        requirements: [auth-codes]
        sends: GetTask with no credentials, and with wrong ones
        wants: HTTP 401, or UNAUTHENTICATED on gRPC
        fix: Use that status, so that clients know to get new credentials.
        fixtures: [unauthenticated-calls]
        steps:
          - assertion: { source: "{{unauthenticated-calls.none}}", match: { status: 401 } }
          - assertion: { source: "{{unauthenticated-calls.invalid}}", match: { status: 401 } }

      - id: auth-challenge
        name: A rejection names the scheme in WWW-Authenticate
        level: should
        spec_ref: A2A §3.3.2, §7.4
        v03: *authenticates
        requirements: [auth-challenge]
        transport: [jsonrpc, rest]
        sends: GetTask with no credentials
        wants: a WWW-Authenticate header
        fix: "Add a header such as WWW-Authenticate: Bearer to every 401."
        fixtures: [unauthenticated-calls]
        steps:
          - assertion:
              source: "{{unauthenticated-calls.none.headers}}"
              match: { www-authenticate: { matches: . } }
              message: no WWW-Authenticate header

      - id: auth-bindings
        name: Another binding rejects a stranger too
        spec_ref: A2A §5.1
        v03: { spec_ref: §3.4.1 }
        requirements: [bindings-same-auth]
        sends: GetTask with no credentials on the next binding
        wants: *rejection
        fix: Put the same authentication in front of every binding.
        fixtures: [unauthenticated-calls, settled]
        steps:
          - { <<: *read, transport: other }

      - id: auth-permission
        name: A caller who lacks permission gets an authorisation error
        spec_ref: A2A §3.3.2
        requirements: [permission-denied]
        sends: CancelTask for a task of ours, with the credentials of --limited-bearer
        wants: an authorisation error, such as HTTP 403, or TaskNotFoundError
        fix: Check the caller's permissions before looking at the task.
        fixtures: [unauthenticated-calls, settled]
        steps:
          - { operation: cancel_task, credentials: limited, params: *ours, expect: *kept-out }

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
          isolation-cancel,
          isolation-subscribe,
          isolation-push,
          isolation-send,
        ]
        sends: GetTask for a task of ours, as the other caller
        wants: an error, such as TaskNotFoundError
        fix: &scope Store each task's owner, and look tasks up only among the caller's own.
        fixtures: [unauthenticated-calls, settled]
        steps:
          - { operation: get_task, credentials: other, params: *ours, expect_error: {} }

      # §3.3.2 forbids revealing the task, yet gives a 403 for another's task as an example.
      - id: isolation-alike
        name: Another caller's task looks like one that does not exist
        level: should
        spec_ref: A2A §3.3.2, §13.1
        requirements: [existence-hidden, missing-and-forbidden-alike]
        sends: GetTask for a task of ours and for an unknown one, as the other caller
        wants: the same error for both
        fix: Answer TaskNotFoundError for another caller's task, so that its existence stays hidden.
        fixtures: [unauthenticated-calls, settled, unknown-task]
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
        fixtures: [unauthenticated-calls, settled, listing-works]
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
        fixtures: [unauthenticated-calls, settled]
        steps:
          - { operation: cancel_task, credentials: other, params: *ours, expect: *kept-out }

      - id: isolation-subscribe
        name: Another caller cannot subscribe to our task
        spec_ref: A2A §13.1
        v03: *authorises
        requirements: [tasks-scoped]
        sends: SubscribeToTask for a task of ours, as the other caller
        wants: >-
          TaskNotFoundError or an authorisation error, not an answer that shows the task's state
        fix: *scope
        preconditions: *streaming
        fixtures: [unauthenticated-calls, settled]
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
        fixtures: [unauthenticated-calls, stored-config]
        steps:
          - &as-other {
              operation: get_push_config,
              credentials: other,
              params: *config,
              expect_error: {},
            }
          - operation: list_push_configs
            credentials: other
            params: *configs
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
        fixtures: [unauthenticated-calls, disposable-ended-task, after-other-messages]
        steps:
          - operation: send_message
            credentials: other
            params:
              message:
                role: ROLE_USER
                taskId: "{{disposable-ended-task.task.id}}"
                parts: [{ text: "{{prompt}}" }]
            expect: *kept-out
