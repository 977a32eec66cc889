# Webhooks that are added to a task.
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
          - push-blocking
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
          push-artifacts,
          push-canceled,
          push-streamed,
          push-across-question,
          push-streamed-across-question,
        ]
        sends: a webhook for a task, which then ended or stopped to wait
        wants: a notification with that state
        fix: Send a notification for the last status before deleting the task's configs.
        fixtures: *changed
        steps:
          - *moved
          - *not-canceled
          - expect_webhook: &final
              <<: *first
              events:
                - { match: any_position, status: { state: "{{changed-task.task.status.state}}" } }

      - id: push-context
        name: A notification names its task's own context
        spec_ref: A2A §4.2.1, §4.3.3
        requirements: [push-delivered]
        covers: [push-own-task]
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
              match: "{{ACCEPTED}}"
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
