# The push configs of A2A 0.3.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: v03
    name: A2A 0.3
    tags: [v03]
    tests:
      - id: push-methods-implemented
        name: An agent that declares push can set, read, list and delete configs
        version: "0.3"
        level: should
        spec_ref: A2A 0.3 §7.5, §7.6, §7.7, §7.8, §11.1.3
        requirements: [optional-methods]
        tags: [push]
        sends: calls that set, read, list and delete the configs of a task of ours
        wants: an answer from each method
        fix: Implement all four config methods.
        fixtures: [settled, config-creation, config-id]
        steps:
          - assertion:
              source: "{{config-creation.answer}}"
              match: { not: { error: { error_type: MethodNotFoundError } } }
          - operation: get_push_config
            params: { taskId: "{{settled.id}}", id: "{{config-id.id}}" }
            expect: &implemented {
              any_of: [{}, { error: { stands_for: { not: "{{OPTIONAL_METHOD_MISSING}}" } } }],
            }
          - operation: list_push_configs
            params: { taskId: "{{settled.id}}" }
            expect: *implemented
          - operation: delete_push_config
            params: { taskId: "{{settled.id}}", id: "{{$uuid}}" }
            expect: *implemented

      # The schema makes the config's id optional, but does not say which config is then meant.
      - id: push-get-default
        name: A config can be asked for by its task alone
        version: "0.3"
        level: should
        spec_ref: A2A 0.3 §7.6, §7.6.1
        requirements: [push-get]
        tags: [push]
        transport: &jsonrpc [jsonrpc]
        sends: GetTaskPushNotificationConfig with no config id, for a task that has a config
        wants: any answer but InvalidParamsError
        fix: Treat pushNotificationConfigId as optional, and give the task's first config.
        fixtures: [stored-config]
        steps:
          - operation: get_push_config
            params: { taskId: "{{stored-config.taskId}}" }
            expect: { any_of: [{}, { error: { code: { not: "{{INVALID}}" } } }] }

      - id: push-update
        name: Setting a config again under its id replaces it
        version: "0.3"
        spec_ref: A2A 0.3 §6.8, §7.5
        requirements: [push-established]
        tags: [push]
        sends: >-
          CreateTaskPushNotificationConfig twice with one id and two URLs, and then a call to list
          them
        wants: one config with that id, with the second URL
        fix: Replace the stored config that has the same id.
        fixtures: [stored-config]
        steps:
          - &set
            operation: create_push_config
            params:
              <<: &task { taskId: "{{stored-config.taskId}}" }
              id: updated
              url: "{{stored-config.base}}/old"
            skip_if: { reason: the agent refused a second webhook, error: {} }
          - { <<: *set, params: { <<: *task, id: updated, url: "{{stored-config.base}}/new" } }
          - id: list
            operation: list_push_configs
            params: *task
            skip_if: &optional
              reason: the agent does not implement this optional method
              error: { stands_for: "{{OPTIONAL_METHOD_MISSING}}" }
          - assertion:
              source: "{{list.response.configs[*].url}}"
              match:
                contains: "{{stored-config.base}}/new"
                not: { contains: "{{stored-config.base}}/old" }
              message: the URLs {{list.response.configs[*].url}}

      - id: push-delete-result
        name: Deleting a config gives the result null
        version: "0.3"
        spec_ref: A2A 0.3 §7.8
        requirements: [push-delete]
        tags: [push]
        transport: *jsonrpc
        covers: [rule/jsonrpc-outcome]
        sends: DeleteTaskPushNotificationConfig for a config that exists
        wants: >-
          "result": null
        fix: Answer a deletion with a null result, and do not leave the member out.
        fixtures: [stored-config]
        steps:
          - { <<: *set, params: { <<: *task, id: to-delete, url: "{{stored-config.base}}/gone" } }
          - id: delete
            operation: delete_push_config
            params: { <<: *task, id: to-delete }
            skip_if: *optional
          - assertion:
              source: "{{delete}}"
              match: { wire: { equals: null } }
              message: the result {{delete.wire}}

      - id: push-undeclared-code
        name: A config gets -32003 unless push is declared
        version: "0.3"
        level: should
        spec_ref: A2A 0.3 §8.2
        requirements: [error-codes]
        tags: [push]
        transport: *jsonrpc
        sends: CreateTaskPushNotificationConfig, though the card does not declare push
        wants: PushNotificationNotSupportedError
        fix: Use that code when capabilities.pushNotifications is not true.
        preconditions: { capabilities: { pushNotifications: false } }
        fixtures: [any-task]
        steps:
          - operation: create_push_config
            params: { taskId: "{{any-task.id}}", url: "https://example.invalid/webhook" }
            expect:
              any_of: [
                { error: { code: -32003 } },
                { error: { stands_for: "{{any-task.alsoRight}}" } },
              ]
