# Webhooks that come with a message that does not wait.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: push-deliveries
    name: Push notifications
    tags: [push, webhooks]
    tests:
      # Only an example names the header, and says that a notification "might include" it.
      - id: push-token
        name: A notification carries its config's token
        version: "0.3"
        level: should
        spec_ref: A2A 0.3 §6.8, §9.5
        requirements: [push-token]
        sends: SendMessage with a webhook that has a token
        wants: that token in X-A2A-Notification-Token
        fix: Send the config's token in the X-A2A-Notification-Token header.
        fixtures: [inline-webhook-changed]
        steps:
          - expect_webhook:
              <<: &inline { task_id: "{{inline-webhook-changed.id}}", url: { ends_with: /inline } }
              headers: { X-A2A-Notification-Token: { matches: ^zq.inline.token$ } }

      - id: push-inline
        name: A webhook that comes with a message is called
        spec_ref: A2A §3.2.2, §4.3.3
        v03: { spec_ref: "§7.1.1, §9.5" }
        requirements: [push-delivered]
        covers:
          - push-inline-listed
          - push-inline-credentials
          - push-blocking
          - push-canceled
          - push-media-type
          - push-token
          - push-streamed
          - push-across-question
          - push-streamed-across-question
        sends: "SendMessage with returnImmediately: true and a webhook in its configuration"
        wants: a notification when the task changes
        fix: Store the webhook of a message's configuration before the work starts.
        fixtures: [inline-webhook-changed]
        steps:
          - expect_webhook: *inline

      - id: push-inline-listed
        name: A webhook that comes with a message is in its task's list
        spec_ref: A2A §3.1.9, §3.2.2
        v03: { spec_ref: "§7.1.1, §7.7", level: should }
        requirements: [push-list]
        sends: SendMessage with a webhook, and then ListTaskPushNotificationConfigs for its task
        wants: that webhook in the list while the task is open
        fix: Keep a message's webhook in the same store as the configs that are added later.
        fixtures: [inline-webhook-task]
        # The agent may store the webhook a moment after it has answered.
        before_failing:
          - operation: list_push_configs
            delay_ms: 200
            params: &configs { taskId: "{{inline-webhook-task.task.id}}" }
            skip_if:
              reason: the list caught up only a moment later
              race: true
              body: { configs: { not: { items: { url: { not: { ends_with: /inline } } } } } }
        steps:
          - id: list
            operation: list_push_configs
            params: *configs
            all_pages: true
            skip_if: { reason: the agent does not list the task's configs, error: {} }
          - operation: get_task
            params: { id: "{{inline-webhook-task.task.id}}" }
            skip_if:
              - { reason: the task could not be read again, race: true, error: {} }
              - reason: the task had ended, so its configs may have lapsed
                race: true
                body: { status: { state: "{{ENDED}}" } }
          - assertion:
              source: "{{list.response.configs[*].url}}"
              about: "{{list}}"
              match: { contains: "{{webhookUrl}}/inline" }
              message: a list with the URLs {{list.response.configs[*].url}}

      - id: push-inline-credentials
        name: A webhook that comes with a message gets its credentials
        spec_ref: A2A §4.3.3, §13.2
        v03: { spec_ref: "§6.9, §9.5", level: should }
        requirements: [push-credentials]
        covers: [push-streamed]
        sends: SendMessage with a webhook that has Bearer credentials
        wants: Authorization with those credentials
        fix: Store the webhook's authentication with it, and build the Authorization header from it.
        fixtures: [inline-webhook-changed]
        steps:
          - expect_webhook:
              <<: *inline
              headers: { Authorization: { matches: "^[Bb]earer zq.inline.proof$" } }

      - id: push-canceled
        name: A webhook is told that its task was cancelled
        level: should # The client knows already, and §4.3.3 demands only that one notification is sent.
        spec_ref: A2A §3.1.7, §4.3.3
        v03: { spec_ref: "§7.4, §7.5" }
        requirements: [push-delivered]
        tags: [cancel]
        sends: SendMessage with a webhook, and then CancelTask
        wants: a notification of the cancelled state
        fix: Send a notification for a cancellation, as for any other change of status.
        fixtures: [inline-webhook-changed, task-to-cancel, cancellation]
        steps:
          - assertion:
              source: ["{{task-to-cancel.hasWebhook}}", "{{cancellation.answer}}"]
              match: [true, { response: { status: { state: TASK_STATE_CANCELED } } }]
              or_skip: CancelTask did not cancel a task that had a webhook
              race: true
          # Once notifications are seen to arrive, a short wait is enough.
          - expect_webhook: *inline
          - expect_webhook:
              task_id: "{{task-to-cancel.task.id}}"
              timeout_ms: 2000
              events: [{ match: any_position, status: { state: TASK_STATE_CANCELED } }]

      - id: push-media-type
        name: A notification is sent as application/a2a+json
        level: should
        spec_ref: A2A §4.3.3
        requirements: [rest-media-type]
        sends: SendMessage with a webhook in its configuration
        wants: "notifications with Content-Type: application/a2a+json"
        fix: Set that Content-Type on every notification.
        fixtures: [inline-webhook-changed]
        steps:
          - expect_webhook:
              <<: *inline
              headers: { Content-Type: { starts_with: application/a2a+json } }
