acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: push-configs
    name: Push notification configs
    tags: [push]
    tests:
      - id: push-create
        name: Creating a config returns it with an id
        spec_ref: A2A §3.1.7
        requirements: [push-established]
        fixtures: [settled, config-creation]
        steps:
          - assertion:
              source: {
                answer: "{{config-creation.answer}}",
                state: "{{settled.task.status.state}}",
              }
              match:
                not:
                  any_of:
                    - answer: { status: 403 }
                    - answer:
                        error:
                          code: "{{INVALID}}"
                          error_type: { not: PushNotificationNotSupportedError }
                    - state: "{{ENDED}}"
                      answer: { error: { error_type: UnsupportedOperationError } }
              or_skip: the agent refused the webhook
          - assertion: { source: "{{config-creation.answer}}", match: { error: { absent: true } } }
          - assertion:
              source: "{{config-creation.answer.response}}"
              match:
                id: { matches: . }
                url: "{{config-creation.url}}"
                taskId: { any_of: ["{{settled.id}}", { absent: true }] }

      - id: push-get
        name: A config can be read back
        spec_ref: A2A §3.1.7, §3.1.8
        requirements: [push-persists, push-get]
        fixtures: [stored-config]
        steps:
          - operation: get_push_config
            params: { taskId: "{{stored-config.taskId}}", id: "{{stored-config.id}}" }
            expect:
              body:
                id: "{{stored-config.id}}"
                url: "{{stored-config.url}}"
                taskId: { any_of: ["{{stored-config.taskId}}", { absent: true }] }

      - id: push-get-unknown
        name: Reading a config that does not exist gets TaskNotFoundError
        spec_ref: A2A §3.1.8
        requirements: [push-get-missing]
        fixtures: [stored-config]
        steps:
          - operation: get_push_config
            params: { taskId: "{{stored-config.taskId}}", id: "{{$uuid}}" }
            expect_error: { error_type: TaskNotFoundError }

      - id: push-list
        name: A task's list holds all its configs
        spec_ref: A2A §3.1.9
        requirements: [push-list, push-persists]
        fixtures: [stored-config]
        steps:
          - &another
            id: another
            operation: create_push_config
            params: {
              taskId: "{{stored-config.taskId}}",
              id: "{{$uuid}}",
              url: "{{webhookUrl}}/another",
            }
            skip_if: { reason: the agent refused a second webhook, error: {} }
            capture: { configId: id }
          - &list
            id: list
            operation: list_push_configs
            params: { taskId: "{{stored-config.taskId}}" }
            skip_if:
              reason: the configs do not fit on one page
              body: { nextPageToken: { matches: . } }
          - assertion:
              source: "{{list.response.configs[*]}}"
              match:
                unique: id
                items: { taskId: { any_of: ["{{stored-config.taskId}}", { absent: true }] } }
              any: {
                path: "[*]",
                match: { id: "{{stored-config.id}}", url: "{{stored-config.url}}" },
              }
          - assertion:
              source: "{{list.response.configs[*].id}}"
              match: { contains: "{{another.configId}}" }

      - id: push-delete
        name: A deleted config is gone, and the others stay
        spec_ref: A2A §3.1.10
        requirements: [push-delete]
        fixtures: [stored-config]
        steps:
          - *another
          - &delete
            operation: delete_push_config
            params: &deleted { taskId: "{{stored-config.taskId}}", id: "{{another.configId}}" }
          - { operation: get_push_config, params: *deleted, expect_error: {} }
          - *list
          - assertion:
              source: "{{list.response.configs[*].id}}"
              match: { contains: "{{stored-config.id}}", not: { contains: "{{another.configId}}" } }

      - id: push-delete-twice
        name: Deleting a config twice succeeds twice
        spec_ref: A2A §3.1.10
        requirements: [push-delete-idempotent]
        fixtures: [stored-config]
        steps: [*another, *delete, *delete]

      - id: push-unknown-task
        name: Each config operation on an unknown task gets TaskNotFoundError
        spec_ref: A2A §3.1.7, §3.1.8, §3.1.9, §3.1.10
        requirements: [not-found]
        preconditions: { capabilities: { pushNotifications: true } }
        steps:
          - operation: get_push_config
            params: { taskId: "{{$uuid}}", id: "{{$uuid}}" }
            expect_error: &unknown { error_type: TaskNotFoundError }
          - operation: list_push_configs
            params: { taskId: "{{$uuid}}" }
            expect_error: *unknown
          - operation: delete_push_config
            params: { taskId: "{{$uuid}}", id: "{{$uuid}}" }
            expect_error: *unknown
          # The URL may be refused before the task is looked for.
          - operation: create_push_config
            params: { taskId: "{{$uuid}}", url: "{{webhookUrl}}" }
            expect: { any_of: [{ error: *unknown }, { error: { code: "{{INVALID}}" } }] }

      - id: push-bad-url
        name: A config whose URL is not one is refused
        level: should
        spec_ref: A2A §13.2
        requirements: [webhook-urls-validated]
        fixtures: [stored-config]
        steps:
          - operation: create_push_config
            params: { taskId: "{{stored-config.taskId}}", id: "{{$uuid}}", url: not a URL }
            expect_error: { code: "{{INVALID}}" }

      - id: push-undeclared
        name: Each config operation gets PushNotificationNotSupportedError unless push is declared
        spec_ref: A2A §3.3.4
        requirements: [push-undeclared]
        preconditions: { capabilities: { pushNotifications: false } }
        fixtures: [any-task]
        steps:
          - operation: create_push_config
            params: { taskId: "{{any-task.id}}", url: "https://example.invalid/webhook" }
            expect_error: &unsupported { error_type: "{{any-task.noPush}}" }
          - operation: get_push_config
            params: &config { taskId: "{{any-task.id}}", id: "{{$uuid}}" }
            expect_error: *unsupported
          - operation: list_push_configs
            params: { taskId: "{{any-task.id}}" }
            expect_error: *unsupported
          - { operation: delete_push_config, params: *config, expect_error: *unsupported }

  - id: push-deliveries
    name: Push notifications
    tags: [push, webhooks]
    tests:
      - id: push-delivered
        name: Each of a task's webhooks is called when it changes
        spec_ref: A2A §3.1.7, §4.3.3
        requirements: [push-established, push-delivered]
        fixtures: &changed [task-webhooks, changed-task]
        steps:
          - &moved
            assertion:
              source: "{{changed-task.task.status.state}}"
              match: { not: "{{task-webhooks.task.status.state}}" }
              or_skip: the task's state did not change
              race: true
          - expect_webhook: &first {
              task_id: "{{task-webhooks.task.id}}",
              url: { ends_with: /first },
            }
          - expect_webhook: &second {
              task_id: "{{task-webhooks.task.id}}",
              url: { ends_with: /second },
            }

      - id: push-final-state
        name: A webhook is told of the state in which the task stopped
        spec_ref: A2A §3.1.7, §4.3.3
        requirements: [push-delivered]
        fixtures: *changed
        steps:
          - *moved
          - expect_webhook: &final
              <<: *first
              events: [
                { match: any_position, status: { state: "{{changed-task.task.status.state}}" } },
              ]

      # The patterns do not spell the credentials out, or a failure would show them masked.
      - id: push-credentials
        name: Each webhook gets its own credentials
        spec_ref: A2A §4.3.3, §13.2
        requirements: [push-credentials]
        fixtures: *changed
        steps:
          - *moved
          - expect_webhook: {
              <<: *first,
              headers: { Authorization: { matches: "^[Bb]earer first.proof$" } },
            }
          - expect_webhook: {
              <<: *second,
              headers: { Authorization: { matches: "^[Bb]asic c2Vjb25kOnByb29[m]$" } },
            }

      - id: push-after-delete
        name: A deleted webhook is not told how the task went on
        spec_ref: A2A §3.1.10
        requirements: [push-delete]
        fixtures: *changed
        steps:
          - *moved
          - expect_webhook: *final
          - expect_webhook: { <<: *final, url: { ends_with: /second } }
          - id: deleted
            expect_webhook: { <<: *first, url: { ends_with: /deleted }, min_count: 0 }
          - assertion:
              source: "The notifications {{deleted.events}}"
              match: { not: { contains: "{{changed-task.task.status.state}}" } }

      - id: push-inline
        name: A webhook that comes with a message is called
        spec_ref: A2A §3.2.2, §4.3.3
        requirements: [push-delivered]
        fixtures: [inline-webhook-changed]
        steps:
          - expect_webhook: &inline { task_id: "{{inline-webhook-changed.id}}" }

      - id: push-inline-credentials
        name: A webhook that comes with a message gets its credentials
        spec_ref: A2A §4.3.3, §13.2
        requirements: [push-credentials]
        fixtures: [inline-webhook-changed]
        steps:
          - expect_webhook: {
              <<: *inline,
              headers: { Authorization: { matches: "^[Bb]earer inline.proof$" } },
            }

      - id: push-media-type
        name: A notification is sent as application/a2a+json
        level: should
        spec_ref: A2A §4.3.3
        requirements: [rest-media-type]
        fixtures: [inline-webhook-changed]
        steps:
          - expect_webhook: {
              <<: *inline,
              headers: { Content-Type: { starts_with: application/a2a+json } },
            }
