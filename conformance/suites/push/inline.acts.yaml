# Webhooks that come with a message.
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
              <<: &inline { task_id: "{{inline-webhook-changed.id}}" }
              headers: { X-A2A-Notification-Token: { matches: ^zq.inline.token$ } }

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
              events: [
                { match: any_position, status: { state: "{{changed-task.task.status.state}}" } },
              ]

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
