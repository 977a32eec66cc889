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
          - auth-list-v03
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
        name: A caller with no credentials cannot list tasks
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
        name: A caller with no credentials cannot cancel a task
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
            expect: &kept-out
              any_of:
                - status: { one_of: [401, 403] }
                - error: { message: "{{DENIED}}" }
                - error: { code: { not: "{{ENDED_CODE}}" }, error_type: { not: "{{ENDED_ERROR}}" } }

      - id: auth-subscribe
        name: A caller with no credentials cannot subscribe to a task
        spec_ref: A2A §7.4, §13.1
        v03: *authenticates
        requirements: [credentials-rejected]
        sends: SubscribeToTask with no credentials, for a task of ours that has ended
        wants: an authentication error, not an answer that shows the task's state
        fix: *every-operation
        preconditions: { capabilities: { streaming: true } }
        fixtures: [unauthenticated-calls, ended-task]
        steps:
          - { <<: *stranger, operation: subscribe_to_task }

      - id: auth-push
        name: A caller with no credentials cannot read, add or delete a task's webhooks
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
            params: { taskId: "{{stored-config.taskId}}", id: "{{stored-config.id}}" }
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
        name: Bad credentials get HTTP 401, or UNAUTHENTICATED on gRPC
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
        name: Every binding rejects a caller with no credentials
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
          - operation: cancel_task
            credentials: limited
            params: *ours
            skip_if:
              reason: the agent does not accept the token of --limited-bearer
              hint: Give it a token that is valid, and has no rights.
              status: 401
            expect: *kept-out
