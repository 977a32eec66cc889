# Storing, reading, listing and deleting push configs.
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
        v03: { spec_ref: "§6.8, §7.5" }
        requirements: [push-established]
        covers: [push-unknown-task]
        sends: CreateTaskPushNotificationConfig for a task of ours
        wants: the config, with an id, its URL and its task
        fix: >-
          Store the config and return it, or set capabilities.pushNotifications to false on the
          card.
        fixtures: [settled, config-creation]
        before_failing: &unless-gone
          - id: now
            operation: get_task
            params: { id: "{{settled.id}}" }
            skip_if:
              reason: the task was purged
              race: true
              error: { stands_for: "{{NOT_FOUND}}" }
          - assertion:
              source: ["{{settled.task.status.state}}", "{{now.response.status.state}}"]
              match: { not: ["{{WAITING}}", "{{ENDED}}"] }
              or_skip: the task ended meanwhile, so its configs may have lapsed
              race: true
        steps:
          - assertion:
              source: ["{{config-creation.answer}}", "{{settled.task.status.state}}"]
              match:
                not:
                  any_of:
                    - [{ status: 403 }]
                    - [{ error: { error_type: { absent: true }, code: "{{OWN_CODE}}" } }]
                    - [{ error: { stands_for: "{{OPTIONAL_METHOD_MISSING}}" } }]
                    - - error:
                          code: "{{INVALID}}"
                          error_type: { not: PushNotificationNotSupportedError }
                    - [{ error: { stands_for: "{{UNSUPPORTED}}" } }, "{{ENDED}}"]
              or_skip: the agent refused the webhook
              hint: "{{NEEDS_WEBHOOK}}"
          - assertion: { source: "{{config-creation.answer}}", match: "{{ACCEPTED}}" }
          - assertion:
              source: "{{config-creation.answer.response}}"
              match:
                id: { matches: . }
                url: "{{config-creation.base}}/stored"
                taskId: { any_of: ["{{settled.id}}", { absent: true }] }

      - id: push-kept-after-end
        name: A config for a task that has ended is kept or refused
        version: "1.0"
        level: should # §3.1.7 lets a config lapse when its task ends.
        spec_ref: A2A §3.1.7
        requirements: [push-persists]
        sends: calls that read and list a config that the agent had just accepted for an ended task
        wants: that config
        fix: Store each config that is accepted, or refuse one for a task that has ended.
        fixtures: [settled, config-read-back]
        steps:
          - assertion:
              source: "{{settled.task.status.state}}"
              match: "{{ENDED}}"
              or_skip: the task with the config has not ended
          - assertion:
              source: ["{{config-read-back.get}}", "{{config-read-back.list}}"]
              match: { not: ["{{CONFIG_NOT_FOUND}}", "{{NO_CONFIGS}}"] }
              message: TaskNotFoundError for the config, and an empty list

      - id: push-get
        name: A config can be read back
        spec_ref: A2A §3.1.7, §3.1.8
        v03: { spec_ref: §7.6 }
        requirements: [push-persists, push-get]
        covers: [push-list, push-delete, push-update]
        sends: GetTaskPushNotificationConfig for a config that the agent had just accepted
        wants: that config, with its id and URL
        fix: Store each config under its task and its id.
        fixtures: [settled, stored-config]
        before_failing: *unless-gone
        steps:
          - operation: get_push_config
            params: { taskId: "{{stored-config.taskId}}", id: "{{stored-config.id}}" }
            skip_if: &optional
              reason: the agent does not implement this optional method
              error: { stands_for: "{{OPTIONAL_METHOD_MISSING}}" }
            expect:
              body:
                id: "{{stored-config.id}}"
                url: "{{stored-config.url}}"
                taskId: &own-task { any_of: ["{{stored-config.taskId}}", { absent: true }] }

      # The agent may withhold a secret (A2A §13.2), but must not give a different one.
      - id: push-settings
        name: A config is read back with its own token and authentication
        spec_ref: A2A §3.1.8, §3.1.9, §4.3.1
        v03: { spec_ref: "§6.8, §7.6" }
        requirements: [push-get]
        sends: calls that create, read and list a config that has a token and authentication
        wants: that token, scheme and credentials, unless they are left out or masked
        fix: Store each config's token and authentication as they came, apart from other configs.
        fixtures: [settled, stored-config]
        before_failing: *unless-gone
        steps:
          - id: made
            operation: create_push_config
            params:
              taskId: "{{stored-config.taskId}}"
              id: "{{$uuid}}"
              url: &url "{{stored-config.base}}/settings"
              token: zq-Settings/token=
              authentication: { scheme: Basic, credentials: c2V0dGluZ3M6cHJvb2Y= }
            skip_if: { reason: the agent refused a second webhook, error: {} }
            capture: { configId: id }
          - assertion:
              source: "{{made.response}}"
              match: &settings
                token: { any_of: [zq-Settings/token=, "{{WITHHELD}}"] }
                authentication:
                  scheme: { any_of: [{ matches: "^(?i:basic)$" }, "{{WITHHELD}}"] }
                  credentials: { any_of: [c2V0dGluZ3M6cHJvb2Y=, "{{WITHHELD}}"] }
              message: a new config with another token, scheme or credentials
          - id: get
            operation: get_push_config
            params: { taskId: "{{stored-config.taskId}}", id: "{{made.configId}}" }
            skip_if:
              - { reason: the config could not be read, hint: "{{NEEDS_OTHER_FIX}}", error: {} }
              - reason: the agent gave another config
                hint: "{{NEEDS_OTHER_FIX}}"
                body: { url: { not: *url } }
          - assertion:
              source: "{{get.response}}"
              match: *settings
              message: a config with another token, scheme or credentials
          - id: list
            operation: list_push_configs
            params: { taskId: "{{stored-config.taskId}}" }
            expect: { any_of: [{}, { error: {} }] }
          - assertion:
              source: "{{list.response.configs[*]}}"
              about: "{{list}}"
              match: { items: { any_of: [{ url: { not: *url } }, *settings] } }
              message: a listed config with another token, scheme or credentials

      - id: push-get-unknown
        name: Reading a config that does not exist gets TaskNotFoundError
        spec_ref: A2A §3.1.8
        v03:
          spec_ref: §7.6, §7.6.1
          name: Reading a config that does not exist gets an error
          wants: an error, not some other config
          fix: Look the config up by its task and its id.
        requirements: [push-get-missing]
        covers: [push-delete, push-other-task]
        sends: >-
          GetTaskPushNotificationConfig for a task of ours, with a config id that it does not have
        wants: TaskNotFoundError
        fix: >-
          Look the config up by its task and its id, and answer TaskNotFoundError if it is missing.
        fixtures: [stored-config, unknown-task]
        steps:
          - &missing
            operation: get_push_config
            version: "1.0"
            params: { taskId: "{{stored-config.taskId}}", id: "{{$idLike.stored-config.id}}" }
            expect_error: { error_type: TaskNotFoundError }
          - { <<: *missing, version: "0.3", expect_error: {} }

      - id: push-other-task
        name: A config cannot be read through another task
        spec_ref: A2A §3.1.8, §3.1.9
        v03: { spec_ref: "§7.6, §7.7" }
        requirements: [push-get-missing, push-list]
        sends: calls that read and list the configs of another task than the one that has our config
        wants: no sign of that config
        fix: Key configs by the task id as well as the config id.
        fixtures: [stored-config, separate-task]
        steps:
          - operation: get_push_config
            params: { taskId: "{{separate-task.task.id}}", id: "{{stored-config.id}}" }
            expect: { any_of: [{ error: {} }, { body: { url: { not: "{{stored-config.url}}" } } }] }
          - id: others
            operation: list_push_configs
            params: { taskId: "{{separate-task.task.id}}" }
            expect: { any_of: [{}, { error: {} }] }
          - assertion:
              source: "{{others.response.configs[*].url}}"
              match: { not: { contains: "{{stored-config.url}}" } }
              message: the first task's config in the second task's list

      - id: push-list
        name: A task's list holds all its configs
        spec_ref: A2A §3.1.9
        v03: { spec_ref: "§6.8, §7.7" }
        requirements: [push-list, push-persists]
        covers: [push-delete, push-delivered, push-update, push-unknown-task, push-inline-listed]
        sends: ListTaskPushNotificationConfigs for a task with two configs
        wants: both configs, each once
        fix: Keep every config of a task, instead of replacing one with the next.
        fixtures: [settled, stored-config]
        before_failing: *unless-gone
        steps:
          - &another
            id: another
            operation: create_push_config
            params:
              taskId: "{{stored-config.taskId}}"
              id: "{{$uuid}}"
              # An agent may keep one config for each URL, and other tests add theirs meanwhile.
              url: "{{stored-config.base}}/another-{{$uuid}}"
            skip_if: { reason: the agent refused a second webhook, error: {} }
            capture: { configId: id }
          - &list
            id: list
            operation: list_push_configs
            params: { taskId: "{{stored-config.taskId}}" }
            all_pages: true
            skip_if: *optional
          - assertion:
              source: "{{list.response.configs[*]}}"
              match: { items: { taskId: *own-task } }
              any: {
                path: "[*]",
                match: { id: "{{stored-config.id}}", url: "{{stored-config.url}}" },
              }
              message: >-
                the configs {{list.response.configs[*].id}}, without {{stored-config.id}} as it was
                stored
          - assertion:
              source: "{{list.response.configs[*].id}}"
              match: { unique: true, contains: "{{another.configId}}" }
              message: >-
                the configs {{list.response.configs[*].id}}, after {{another.configId}} was added

      - id: push-delete
        name: A deleted config is gone, and the others stay
        spec_ref: A2A §3.1.10
        v03: { spec_ref: §7.8 }
        requirements: [push-delete]
        covers: [push-after-delete, push-delete-twice]
        sends: >-
          DeleteTaskPushNotificationConfig for one of a task's configs, and then calls that read
          them
        wants: no sign of the deleted config, and the other one still listed
        fix: Delete the config with that id, and only that one.
        fixtures: [settled, stored-config]
        before_failing: *unless-gone
        steps:
          - *another
          - &delete
            operation: delete_push_config
            params: &deleted { taskId: "{{stored-config.taskId}}", id: "{{another.configId}}" }
            skip_if: *optional
          - operation: get_push_config
            params: *deleted
            expect: { any_of: [{ error: {} }, { body: { id: { not: "{{another.configId}}" } } }] }
          - *list
          - assertion:
              source: "{{list.response.configs[*].id}}"
              match: { contains: "{{stored-config.id}}", not: { contains: "{{another.configId}}" } }
              message: >-
                the configs {{list.response.configs[*].id}}, after {{another.configId}} was deleted

      # "The same effect" (A2A §3.1.10) does not demand the same answer.
      - id: push-delete-twice
        name: Deleting a config twice has the same effect as once
        spec_ref: A2A §3.1.10
        requirements: [push-delete-idempotent]
        sends: DeleteTaskPushNotificationConfig twice for the same config
        wants: success or TaskNotFoundError the second time, and the task's other config still there
        fix: Treat a config that is already gone as deleted.
        fixtures: [settled, stored-config]
        before_failing: *unless-gone
        steps:
          - *another
          - *delete
          - <<: *delete
            expect: { any_of: [{}, { error: { stands_for: "{{NOT_FOUND}}" } }] }
          - operation: get_push_config
            params: { taskId: "{{stored-config.taskId}}", id: "{{stored-config.id}}" }
