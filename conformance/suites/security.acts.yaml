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
        requirements: [credentials-rejected]
        fixtures: [unauthenticated-calls, settled]
        steps:
          - &read
            operation: get_task
            credentials: none
            params: { id: "{{settled.id}}" }
            expect_error: {}
          - { <<: *read, credentials: invalid }

      - id: auth-send
        name: A message with no credentials is rejected
        spec_ref: A2A §7.4
        requirements: [credentials-rejected]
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
        requirements: [credentials-rejected]
        fixtures: [unauthenticated-calls, ended-task]
        steps:
          - &stranger
            operation: cancel_task
            credentials: none
            params: { id: "{{ended-task.task.id}}" }
            # To be told that the task has ended is to have been let in.
            expect:
              any_of:
                - status: { one_of: [401, 403] }
                - error: { message: "{{DENIED}}" }
                - error:
                    error_type:
                      not: { one_of: [TaskNotCancelableError, UnsupportedOperationError] }

      - id: auth-subscribe
        name: A stranger cannot subscribe to a task
        spec_ref: A2A §7.4, §13.1
        requirements: [credentials-rejected]
        preconditions: { capabilities: { streaming: true } }
        fixtures: [unauthenticated-calls, ended-task]
        steps:
          - { <<: *stranger, operation: subscribe_to_task }

      - id: auth-push
        name: A stranger cannot read, add or delete a task's webhooks
        spec_ref: A2A §7.4, §13.1
        requirements: [credentials-rejected]
        fixtures: [unauthenticated-calls, stored-config]
        steps:
          - &webhook
            operation: get_push_config
            credentials: none
            params: { taskId: "{{stored-config.taskId}}", id: "{{stored-config.id}}" }
            expect_error: {}
          - {
              <<: *webhook,
              operation: list_push_configs,
              params: { taskId: "{{stored-config.taskId}}" },
            }
          - <<: *webhook
            operation: create_push_config
            params: {
              taskId: "{{stored-config.taskId}}",
              id: "{{$uuid}}",
              url: "{{webhookUrl}}/stranger",
            }
          - <<: *webhook
            operation: delete_push_config
            params: { taskId: "{{stored-config.taskId}}", id: "{{$uuid}}" }

      - id: auth-status
        name: A rejection has the binding's code for it
        level: should
        spec_ref: A2A §7.4
        requirements: [auth-codes]
        fixtures: [unauthenticated-calls]
        steps:
          - assertion:
              source: "{{unauthenticated-calls}}"
              match: { none: { status: 401 }, invalid: { status: 401 } }

      - id: auth-challenge
        name: A rejection names the scheme in WWW-Authenticate
        level: should
        spec_ref: A2A §3.3.2, §7.4
        requirements: [auth-challenge]
        transport: [jsonrpc, rest]
        fixtures: [unauthenticated-calls]
        steps:
          - assertion:
              source: "{{unauthenticated-calls.none.headers}}"
              match: { www-authenticate: { matches: . } }

      - id: auth-bindings
        name: Another binding rejects a stranger too
        spec_ref: A2A §5.1
        requirements: [bindings-same-auth]
        fixtures: [unauthenticated-calls]
        steps:
          - { <<: *list, transport: other }

      - id: auth-permission
        name: A caller who lacks permission gets an authorisation error
        spec_ref: A2A §3.3.2
        requirements: [permission-denied]
        fixtures: [unauthenticated-calls, settled]
        steps:
          - operation: cancel_task
            credentials: limited
            params: { id: "{{settled.id}}" }
            expect:
              any_of:
                - status: { one_of: [401, 403] }
                - error: { error_type: { any_of: [TaskNotFoundError, { absent: true }] } }

  - id: isolation
    name: Isolation between callers
    tags: [security]
    tests:
      - id: isolation-get
        name: Another caller's task looks like one that does not exist
        spec_ref: A2A §3.3.2, §13.1
        requirements: [tasks-scoped, existence-hidden, missing-and-forbidden-alike]
        fixtures: [unauthenticated-calls, settled]
        steps:
          - id: unknown
            operation: get_task
            credentials: other
            params: { id: "{{$uuid}}" }
            expect_error: {}
          - operation: get_task
            credentials: other
            params: &ours { id: "{{settled.id}}" }
            expect_error: { code: "{{unknown.error.code}}" }

      - id: isolation-list
        name: Another caller's list does not hold our tasks
        spec_ref: A2A §3.1.4, §13.1
        requirements: [list-scoped]
        fixtures: [unauthenticated-calls, settled, listing-works]
        steps:
          - operation: list_tasks
            credentials: other
            params: { contextId: "{{settled.contextId}}" }
            expect: { any_of: [{ error: {} }, { body: { tasks: { not: { count_gte: 1 } } } }] }
          - operation: list_tasks
            credentials: other
            params: { historyLength: 0 }
            expect: { body: { tasks: { items: { id: { not: "{{settled.id}}" } } } } }

      - id: isolation-cancel
        name: Another caller cannot cancel our task
        spec_ref: A2A §13.1
        requirements: [tasks-scoped]
        fixtures: [unauthenticated-calls, settled]
        steps:
          - operation: cancel_task
            credentials: other
            params: *ours
            expect: &hidden
              any_of: [{ error: { error_type: TaskNotFoundError } }, { status: 403 }]

      - id: isolation-subscribe
        name: Another caller cannot subscribe to our task
        spec_ref: A2A §13.1
        requirements: [tasks-scoped]
        preconditions: { capabilities: { streaming: true } }
        fixtures: [unauthenticated-calls, settled]
        steps:
          - operation: subscribe_to_task
            credentials: other
            params: *ours
            expect: *hidden
            expect_stream: { until: { type: object } }

      - id: isolation-push
        name: Another caller cannot read our task's webhooks
        spec_ref: A2A §13.1
        requirements: [tasks-scoped]
        fixtures: [unauthenticated-calls, stored-config]
        steps:
          - operation: get_push_config
            credentials: other
            params: { taskId: "{{stored-config.taskId}}", id: "{{stored-config.id}}" }
            expect: *hidden
          - operation: list_push_configs
            credentials: other
            params: { taskId: "{{stored-config.taskId}}" }
            expect: *hidden
