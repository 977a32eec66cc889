acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: push-deliveries
    name: Push notifications
    tags: [push, webhooks]
    tests:
      - id: push-delivered
        name: Each of a task's webhooks is called when it changes
        spec_ref: A2A §3.1.7, §4.3.3
        v03: { spec_ref: "§6.8, §7.5" }
        requirements: [push-established, push-delivered]
        covers:
          - push-final-state
          - push-context
          - push-credentials
          - push-after-delete
          - push-token
          - push-inline
          - push-streamed
          - push-across-question
          - push-streamed-across-question
        sends: two webhooks for one task, which then changed its state
        wants: a notification at each webhook
        fix: On every update, POST to each config of the task.
        fixtures: &changed [task-webhooks, changed-task]
        steps:
          - &moved
            assertion:
              source: "{{changed-task.task.status.state}}"
              match: { not: "{{task-webhooks.task.status.state}}" }
              or_skip: the task's state did not change
              race: true
          - &not-canceled
            assertion:
              source: "{{changed-task.canceled}}"
              match: false
              or_skip: the task changed only by being cancelled
              hint: "{{NEEDS_COMPLETION}}"
          - expect_webhook: &first
              task_id: "{{task-webhooks.task.id}}"
              url: { ends_with: /first }
          - expect_webhook: &second { <<: *first, url: { ends_with: /second } }

      - id: push-final-state
        name: A webhook is told of the state in which the task stopped
        spec_ref: A2A §3.1.7, §4.3.3
        v03: { spec_ref: "§7.5, §9.5" }
        requirements: [push-delivered]
        covers: [
          push-after-delete,
          push-streamed,
          push-across-question,
          push-streamed-across-question,
        ]
        sends: a webhook for a task, which then ended or stopped to wait
        wants: a notification with that state
        fix: Notify of the last status too, before deleting the task's configs.
        fixtures: *changed
        steps:
          - *moved
          - *not-canceled
          - expect_webhook: &final
              <<: *first
              events: &stopped
                - { match: any_position, status: { state: "{{changed-task.task.status.state}}" } }

      - id: push-context
        name: A notification names its task's own context
        spec_ref: A2A §4.2.1, §4.3.3
        requirements: [push-delivered]
        sends: a webhook for a task, which then changed its state
        wants: the task's contextId in each notification
        fix: Send webhooks the same events as streams.
        fixtures: *changed
        steps:
          - *moved
          - *not-canceled
          - assertion:
              source: "{{changed-task.task}}"
              match: { contextId: { matches: . } }
              or_skip: the agent's tasks have no context
          - expect_webhook:
              <<: *first
              each_event:
                contextId: { any_of: [{ absent: true }, "{{changed-task.task.contextId}}"] }

      # The patterns do not spell the credentials out, or a failure would show them masked.
      - id: push-credentials
        name: Each webhook gets its own credentials
        spec_ref: A2A §4.3.3, §13.2
        v03: { spec_ref: "§6.9, §9.5", level: should }
        requirements: [push-credentials]
        covers: [push-inline-credentials, push-streamed]
        sends: two webhooks for one task, one with Bearer credentials and one with Basic
        wants: Authorization with each config's own scheme and credentials
        fix: >-
          Build the Authorization header from the authentication of the config that is being called.
        fixtures: *changed
        steps:
          - *moved
          - *not-canceled
          - expect_webhook:
              <<: *first
              headers: { Authorization: { matches: "^[Bb]earer zq.first.proof$" } }
          - expect_webhook:
              <<: *second
              headers: { Authorization: { matches: "^[Bb]asic c2Vjb25kOnByb29[m]$" } }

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
              <<: &inline { task_id: "{{inline-webhook-changed.id}}" }
              headers: { X-A2A-Notification-Token: { matches: ^zq.inline.token$ } }

      - id: push-after-delete
        name: A deleted webhook is not told how the task went on
        spec_ref: A2A §3.1.10
        v03: { spec_ref: §7.8 }
        requirements: [push-delete]
        sends: a webhook for a task, which we deleted before the task changed
        wants: no notification of the change at that webhook
        fix: Read the task's configs afresh for each notification.
        fixtures: *changed
        steps:
          - *moved
          - *not-canceled
          - assertion:
              source: "{{task-webhooks.deletion}}"
              match: { error: { absent: true } }
              or_skip: the agent refused to delete the webhook
              hint: "{{NEEDS_OTHER_FIX}}"
          - expect_webhook: *final
          - expect_webhook: { <<: *final, url: { ends_with: /second } }
          - id: deleted
            expect_webhook: { <<: *first, url: { ends_with: /deleted }, min_count: 0 }
          - assertion:
              source: "The notifications {{deleted.events}}"
              match: { not: { contains: "{{changed-task.task.status.state}}" } }
              message: a notification of {{changed-task.task.status.state}} at the deleted webhook

      - id: push-inline
        name: A webhook that comes with a message is called
        spec_ref: A2A §3.2.2, §4.3.3
        v03: { spec_ref: "§7.1.1, §9.5" }
        requirements: [push-delivered]
        covers:
          - push-inline-credentials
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

      - id: push-streamed
        name: A webhook that comes with a streamed message is told how the task stopped
        spec_ref: A2A §3.1.2, §3.2.2, §4.3.3
        # In 0.3 the webhook is for updates "after the initial response", which a stream may outlast.
        v03:
          spec_ref: §7.1.1, §7.2
          level: should
          wants: a notification with the state in which the stream ended
        requirements: [push-delivered]
        tags: [streams]
        covers: [push-streamed-across-question]
        sends: SendStreamingMessage with a webhook in its configuration
        wants: a notification with the state in which the stream ended, and the webhook's credentials
        fix: Store and call a message's webhook on streamed sends as on SendMessage.
        preconditions: &push { capabilities: { pushNotifications: true } }
        fixtures: [streamed-send, task-events]
        steps:
          - &streamed-with-webhook
            assertion:
              source: "{{streamed-send.hasWebhook}}"
              match: true
              or_skip: the agent refused the webhook
              hint: "{{NEEDS_WEBHOOK}}"
          - assertion:
              source: "{{task-events.events[*].statusUpdate.status.state}}"
              match: { contains: "{{task-events.outcome.state}}" }
              or_skip: the task had no update to notify of
              hint: "{{NEEDS_TIME}}"
          - expect_webhook:
              task_id: "{{task-events.id}}"
              events: [{ match: any_position, status: { state: "{{task-events.outcome.state}}" } }]
          - version: "1.0"
            description: SendStreamingMessage with a webhook that has Bearer credentials
            expect_webhook:
              task_id: "{{task-events.id}}"
              headers: { Authorization: { matches: "^[Bb]earer zq.streamed.proof$" } }

      - id: push-across-question
        name: A webhook from the first message is still called after a question
        spec_ref: A2A §3.1.7, §3.2.2
        v03: { spec_ref: §7.1.1 }
        requirements: [push-persists, push-delivered]
        covers: [push-streamed-across-question]
        sends: SendMessage with a webhook, and then an answer to the task's question, with none
        wants: a notification of how the task went on after the answer
        fix: Keep a task's configs until the task ends. A question does not end it.
        preconditions: *push
        fixtures: [parts-send, question-task, changed-task]
        steps:
          - assertion:
              source: "{{parts-send}}"
              match: { hasWebhook: true }
              or_skip: the agent refused the webhook
              hint: "{{NEEDS_WEBHOOK}}"
          - assertion:
              source: ["{{parts-send.answer}}", "{{changed-task.task.status.state}}"]
              match: [{ outcome: { taskId: "{{question-task.task.id}}" } }, "{{ENDED}}"]
              or_skip: the task with the webhook did not ask one question and then end
              hint: Give a --prompt that makes the agent ask one question, and end on any answer.
          - expect_webhook:
              task_id: "{{question-task.task.id}}"
              url: { ends_with: /blocking }
              events: *stopped

      - id: push-streamed-across-question
        name: A webhook from a streamed message is still called after a question
        spec_ref: A2A §3.1.7, §3.2.2
        v03: { spec_ref: "§7.1.1, §7.2", level: should }
        requirements: [push-persists, push-delivered]
        tags: [streams]
        sends: >-
          SendStreamingMessage with a webhook, and then a streamed answer to its question, with none
        wants: a notification of how the task went on after the answer
        fix: Keep a task's configs until the task ends, not until its stream closes.
        preconditions: *push
        fixtures: [streamed-send, streamed-answer]
        steps:
          - *streamed-with-webhook
          - assertion:
              source: "{{streamed-answer.task.status.state}}"
              match: "{{ENDED}}"
              or_skip: the task did not end after one answer
              hint: Give a --prompt that makes the agent ask one question, and end on any answer.
          - expect_webhook:
              task_id: "{{streamed-answer.task.id}}"
              events:
                - {
                    match: any_position,
                    status: { state: "{{streamed-answer.task.status.state}}" },
                  }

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
