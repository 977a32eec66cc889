# Calls on push configs that the agent must refuse.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: push-configs
    name: Push notification configs
    tags: [push]
    tests:
      - id: push-unknown-task
        name: Each config operation on an unknown task gets TaskNotFoundError
        spec_ref: A2A §3.1.7, §3.1.8, §3.1.9, §3.1.10
        # 0.3 gives the error only as an example, and none at all for a list.
        v03: { spec_ref: "§7.6, §7.8, §8.2", level: should }
        requirements: [not-found]
        sends: each of the four config operations, with a task id that the agent never gave
        wants: TaskNotFoundError
        fix: Look the task up before reading or changing its configs.
        preconditions: { capabilities: { pushNotifications: true } }
        fixtures: [unknown-task, config-id]
        steps:
          - operation: get_push_config
            params: &no-such { taskId: "{{unknown-task.id}}", id: "{{config-id.id}}" }
            expect: &unknown
              any_of:
                - error: &not-found
                    stands_for: { any_of: ["{{NOT_FOUND}}", "{{OPTIONAL_METHOD_MISSING}}"] }
          - {
              operation: list_push_configs,
              params: { taskId: "{{unknown-task.id}}" },
              expect: *unknown,
            }
          - { operation: delete_push_config, params: *no-such, expect: *unknown }
          # The URL may be refused before the task is looked for.
          - operation: create_push_config
            params: { taskId: "{{unknown-task.id}}", url: "{{webhookUrl}}" }
            expect:
              any_of:
                - error: *not-found
                - error: { code: "{{INVALID}}" }
                - error: { error_type: { absent: true }, code: "{{OWN_CODE}}" }
                - status: 403

      - id: push-bad-url
        name: A config with an invalid URL is refused
        level: should
        spec_ref: A2A §13.2
        v03: { spec_ref: §10.2 }
        requirements: [webhook-urls-validated]
        sends: CreateTaskPushNotificationConfig with the URL "not a URL"
        wants: InvalidParamsError
        fix: Validate a webhook's URL before storing it.
        fixtures: [stored-config]
        steps:
          - operation: create_push_config
            params: { taskId: "{{stored-config.taskId}}", id: "{{$uuid}}", url: not a URL }
            skip_if:
              reason: the task has ended, and takes no more configs
              race: true
              error: { error_type: UnsupportedOperationError }
            expect_error: { code: "{{INVALID}}" }

      - id: push-undeclared
        name: Each config operation gets PushNotificationNotSupportedError unless push is declared
        spec_ref: A2A §3.3.4
        v03:
          spec_ref: §7.5, §11.1.3
          name: A config is refused unless push is declared
          sends: CreateTaskPushNotificationConfig, though the card does not declare push
          wants: an error, such as PushNotificationNotSupportedError
        requirements: [push-undeclared]
        covers: [push-undeclared-code]
        sends: each of the four config operations, though the card does not declare push
        wants: PushNotificationNotSupportedError
        fix: Set capabilities.pushNotifications to true on the card, or refuse the calls.
        preconditions: { capabilities: { pushNotifications: false } }
        fixtures: [any-task]
        steps:
          - &undeclared
            operation: create_push_config
            version: "1.0"
            params: { taskId: "{{any-task.id}}", url: "https://example.invalid/webhook" }
            expect_error:
              stands_for:
                any_of: [{ contains: PushNotificationNotSupportedError }, "{{any-task.alsoRight}}"]
          - { <<: *undeclared, version: "0.3", expect_error: {} }
          - <<: *undeclared
            operation: get_push_config
            params: &config { taskId: "{{any-task.id}}", id: "{{$uuid}}" }
          - { <<: *undeclared, operation: list_push_configs, params: { taskId: "{{any-task.id}}" } }
          - { <<: *undeclared, operation: delete_push_config, params: *config }
