# Webhooks that come with a blocking or a streamed message.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: push-deliveries
    name: Push notifications
    tags: [push, webhooks]
    tests:
      # In 0.3 the webhook is for updates "after the initial response", and there may be none.
      - id: push-blocking
        name: A webhook that comes with a blocking message is called, at its whole URL
        spec_ref: A2A §3.1.7, §3.2.2, §4.3.3
        requirements: [push-delivered]
        covers: [push-artifacts, push-across-question]
        sends: SendMessage that blocks, with a webhook whose URL has a query
        wants: a notification at that URL, with its query
        fix: Call a message's webhook whether or not the send blocks, and leave its URL as it is.
        fixtures: [blocking-webhook-task]
        steps:
          - id: calls
            expect_webhook: &blocking
              task_id: "{{blocking-webhook-task.id}}"
              url: { contains: /blocking }
          - assertion:
              source: "{{calls.urls}}"
              match: { items: { not: { ends_with: /blocking } } }
              message: a notification at the URL without its query

      # §4.3.3 lets notifications carry every kind of event, but demands only that one is sent.
      - id: push-artifacts
        name: A webhook is sent the task's artifacts
        level: should
        spec_ref: A2A §3.5.1, §4.3.3
        requirements: [push-delivered]
        sends: SendMessage with a webhook, for a task that then made an artifact
        wants: the artifact in a notification, as an artifact update or inside a Task
        fix: Send webhooks the same events as streams, artifact updates included.
        fixtures: [blocking-webhook-task, ended-task]
        steps:
          - assertion:
              source: "{{ended-task.task}}"
              match: { id: "{{blocking-webhook-task.id}}", artifacts: { count_gte: 1 } }
              or_skip: the task with the webhook did not end with an artifact
              hint: "{{NEEDS_ARTIFACT}}"
          - expect_webhook:
              <<: *blocking
              events: [
                { match: any_position, status: { state: "{{ended-task.task.status.state}}" } },
              ]
          # Notifications may overtake each other, so this waits a little after the last status.
          - expect_webhook:
              <<: *blocking
              timeout_ms: 1000
              events:
                - match: any_position
                  any_of: [{ artifact: { type: object } }, { artifacts: { count_gte: 1 } }]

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
              url: { contains: /blocking }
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
