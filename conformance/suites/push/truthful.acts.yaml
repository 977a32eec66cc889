# What notifications say. They may come late, twice or out of order (A2A §4.3.3), so each is judged
# alone, against a task that has ended.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: push-deliveries
    name: Push notifications
    tags: [push, webhooks, streams]
    tests:
      - id: push-own-task
        name: A webhook hears only of its own task, in that task's context
        spec_ref: A2A §3.1.7, §4.2.1, §4.3.3
        v03: { spec_ref: "§6.8, §9.5", level: should }
        requirements: [push-delivered]
        sends: SendStreamingMessage with a webhook that no other task has
        wants: that task's id and context in each notification
        fix: Look the webhooks up by the event's task id, and send them the event as it is.
        fixtures: [notified-task]
        steps:
          - assertion:
              source: "{{notified-task.calls.taskIds}}"
              match: { items: { equals: "{{notified-task.task.id}}" } }
              message: >-
                notifications about {{notified-task.calls.taskIds}} at the webhook of
                {{notified-task.task.id}}
          - assertion:
              source: "{{notified-task.calls.urls}}"
              match: { items: { contains: /streamed- } }
              message: a notification about the task at another task's webhook
          - assertion:
              source: "{{notified-task.task}}"
              match: { contextId: { matches: . } }
              or_skip: the agent's tasks have no context
          - assertion:
              source: "{{notified-task.calls.events}}"
              stream:
                each_event:
                  contextId:
                    any_of: [{ absent: true }, null, "", "{{notified-task.task.contextId}}"]
              message: a notification that is not in the context {{notified-task.task.contextId}}

      - id: push-one-end
        name: A webhook is not told that its task ended in another way than it did
        spec_ref: A2A §4.1.3, §4.3.3
        v03: { spec_ref: "§6.3, §9.5" }
        requirements: [push-delivered]
        sends: SendStreamingMessage with a webhook, and GetTask once the task has ended
        wants: no terminal state in a notification but the one that GetTask gives
        fix: Send webhooks the same events as streams.
        fixtures: [notified-task]
        steps:
          - assertion:
              source:
                - "{{notified-task.calls.events[*].statusUpdate.status.state}}"
                - "{{notified-task.calls.events[*].task.status.state}}"
              match:
                items:
                  items: { any_of: [{ not: "{{ENDED}}" }, "{{notified-task.task.status.state}}"] }
              message: >-
                a notification of another terminal state, though the task ended in
                {{notified-task.task.status.state}}

      # Nothing forbids an agent to shorten what it sends to a webhook, so this only warns.
      - id: push-content
        name: An artifact in a notification has the text that was streamed
        level: should
        spec_ref: A2A §4.2.2, §4.3.3
        v03: { spec_ref: "§6.7, §9.5" }
        requirements: [push-delivered]
        sends: SendStreamingMessage with a webhook, for a task that then made an artifact
        wants: the same text in the notifications as in the stream, or from GetTask
        fix: Send webhooks the same events as streams.
        fixtures: [notified-task, task-events]
        steps:
          # An agent may join chunks for a webhook, and a Task may hold some of them.
          - assertion:
              source: ["{{task-events.outcome.state}}", "{{task-events.events[*].artifactUpdate}}"]
              match:
                - "{{ENDED}}"
                - count_gte: 1
                  unique: artifact.artifactId
                  items: { append: { any_of: [{ absent: true }, { not: true }] } }
              or_skip: the first stream did not end its task with artifacts that came whole
              hint: "{{NEEDS_ARTIFACT}}"
          - assertion:
              source:
                - "{{notified-task.calls.events[*].artifactUpdate.artifact.parts[*].text}}"
                - "{{notified-task.calls.events[*].task.artifacts[*].parts[*].text}}"
              match:
                items:
                  items:
                    any_of:
                      - one_of: "{{task-events.events[*].artifactUpdate.artifact.parts[*].text}}"
                      - one_of: "{{task-events.events[*].task.artifacts[*].parts[*].text}}"
                      - one_of: "{{notified-task.task.artifacts[*].parts[*].text}}"
              message: >-
                a notification with other text than
                {{task-events.events[*].artifactUpdate.artifact.parts[*].text}}
