# A2A 0.3 leaves most of this to the agent (§7.9). What it does ask is in v03/streams.acts.yaml.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: subscriptions
    name: Subscriptions
    tags: [streams, subscriptions]
    tests:
      - id: subscribe-first-event
        name: A subscription to a task that has not ended begins with that Task
        spec_ref: A2A §3.1.6
        requirements: [subscribe-begins-with-task]
        covers: [jsonrpc-stream-ids, rule/stream-first-event, rule/stream-empty]
        sends: SubscribeToTask for a task that has not ended
        wants: a stream whose first event is that Task
        fix: Send the stored Task first, and then its updates.
        fixtures: [lone-subscription]
        steps:
          - assertion:
              source: ["{{lone-subscription.answer}}", "{{lone-subscription.task.status.state}}"]
              match: { not: [{ error: { exists: true } }, "{{ENDED}}"] }
              or_skip: the task ended before it could be subscribed to
              race: true
          - assertion:
              source: "{{lone-subscription.answer}}"
              match: "{{ACCEPTED}}"
          - assertion:
              source: "{{lone-subscription.answer}}"
              match: { events: [{ task: { id: "{{lone-subscription.task.id}}" } }] }
              message: a stream that began with {{lone-subscription.answer.response}}

      - id: subscribe-current
        name: A subscription's first Task has the current state and artifacts
        spec_ref: A2A §3.1.6
        requirements: [subscribe-begins-with-task]
        sends: SubscribeToTask, between two calls of GetTask that agreed
        wants: the state and the artifacts that GetTask gave
        fix: Begin a subscription with the Task as it is stored now.
        fixtures: [lone-subscription]
        steps:
          - assertion:
              source: ["{{lone-subscription.before.status.state}}", "{{lone-subscription.answer}}"]
              match:
                - "{{lone-subscription.task.status.state}}"
                - response: { task: { type: object } }
              or_skip: the task changed while it was being subscribed to
              race: true
          - assertion:
              source: "{{lone-subscription.answer.response.task}}"
              match: { status: { state: "{{lone-subscription.task.status.state}}" } }
              message: >-
                a Task that was {{lone-subscription.answer.response.task.status.state}}, though
                GetTask gave {{lone-subscription.task.status.state}}
          - assertion:
              source: "{{lone-subscription.before.artifacts[*].artifactId}}"
              about: "{{lone-subscription.answer}}"
              match: {
                items: { one_of: "{{lone-subscription.answer.outcome.artifacts[*].artifactId}}" },
              }
              message: >-
                a Task without the artifacts {{lone-subscription.before.artifacts[*].artifactId}}
          - assertion:
              source: ["{{lone-subscription.before}}", "{{lone-subscription.answer.response.task}}"]
              about: "{{lone-subscription.answer}}"
              match:
                not:
                  - status: { state: TASK_STATE_INPUT_REQUIRED, message: { type: object } }
                  - status: { message: { absent: true } }
              message: a Task without the question that GetTask gave in its status

      - id: subscribe-broadcast
        name: Subscribers still get the task's updates after another subscriber leaves
        spec_ref: A2A §3.1.6, §3.5.2
        v03: { spec_ref: §7.9, level: should }
        requirements: [streams-broadcast, streams-independent]
        covers: [subscribe-same-events, subscribe-closes, subscribe-artifacts, rule/stream-cut]
        sends: >-
          SubscribeToTask three times for one task, with one stream then closed, before the task
          changes
        wants: the task's next state as the last event of both other streams
        fix: Give each subscriber its own queue, and send every event to all of them.
        fixtures: [subscribers, changed-task]
        steps:
          - assertion:
              source: "{{subscribers.streams[0]}}"
              about: &subscription "{{subscribers.answer}}"
              stream: &to-the-stop
                final_event: { status: { state: "{{subscribers.task.status.state}}" } }
              message: >-
                a stream with the updates {{subscribers.streams[0][*].statusUpdate.status.state}},
                though the task became {{subscribers.task.status.state}}
          - assertion:
              source: "{{subscribers.streams[1]}}"
              stream: *to-the-stop
              message: >-
                a stream with the updates {{subscribers.streams[1][*].statusUpdate.status.state}},
                though the task became {{subscribers.task.status.state}}
          - assertion:
              source: "The states {{subscribers.streams[0][*].statusUpdate.status.state}}"
              about: *subscription
              match: "{{ENDS_ONCE}}"
              message: the status updates {{subscribers.streams[0][*].statusUpdate.status.state}}
          - assertion:
              source: ["{{subscribers.task.status.state}}", "{{changed-task.canceled}}"]
              match: { not: [TASK_STATE_CANCELED, false] }
              message: a task that was cancelled when one subscriber left

      - id: subscribe-artifacts
        name: Each subscriber gets every artifact
        spec_ref: A2A §3.5.2
        requirements: [streams-broadcast, streams-same-events]
        covers: [subscribe-same-events]
        sends: SubscribeToTask twice for one task, before it makes its artifacts
        wants: each artifact in both streams, in the first Task or in an update
        fix: Send artifact updates to every subscriber.
        fixtures: [subscribers]
        steps:
          - assertion:
              source: "{{subscribers.task.artifacts[*].artifactId}}"
              about: *subscription
              match:
                items:
                  all_of:
                    - any_of:
                        - one_of: "{{subscribers.streams[0][*].artifactUpdate.artifact.artifactId}}"
                        - one_of: "{{subscribers.streams[0][*].task.artifacts[*].artifactId}}"
                    - any_of:
                        - one_of: "{{subscribers.streams[1][*].artifactUpdate.artifact.artifactId}}"
                        - one_of: "{{subscribers.streams[1][*].task.artifacts[*].artifactId}}"
              message: >-
                updates for {{subscribers.streams[0][*].artifactUpdate.artifact.artifactId}} and for
                {{subscribers.streams[1][*].artifactUpdate.artifact.artifactId}}, though the task
                has {{subscribers.task.artifacts[*].artifactId}}

      - id: subscribe-content
        name: The artifacts that a subscriber gets add up to what GetTask gives
        spec_ref: A2A §3.1.6, §4.2.2
        requirements: [chunks-add-up]
        sends: SubscribeToTask for a task that waits, and GetTask once it has gone on
        wants: the same content in each artifact from both
        fix: Send subscribers each artifact update once, as it is stored.
        fixtures: [question-task, subscribers, changed-task]
        steps:
          - assertion:
              source: "{{subscribers.answer.outcome}}"
              match:
                state: { all_of: ["{{ENDED}}", "{{changed-task.task.status.state}}"] }
                artifacts: { count_gte: 1 }
              or_skip: the task did not end with an artifact
              hint: "{{NEEDS_ARTIFACT}}"
          - assertion:
              source: "{{subscribers.answer.outcome.artifacts[*].artifactId}}"
              match: { equals: "{{changed-task.stored.outcome.artifacts[*].artifactId}}" }
              or_skip: the stream and GetTask have different artifacts
              hint: "{{NEEDS_OTHER_FIX}}"
          - assertion:
              source: "{{subscribers.answer.outcome.artifacts}}"
              about: *subscription
              match: { equals: "{{changed-task.stored.outcome.artifacts}}" }
              message: >-
                a stream that adds up to {{subscribers.answer.outcome.artifacts[*].parts}}, though
                GetTask gives {{changed-task.stored.outcome.artifacts[*].parts}}

      - id: subscribe-same-events
        name: Subscribers get the same events in the same order
        spec_ref: A2A §3.5.2
        requirements: [streams-same-events]
        sends: SubscribeToTask twice for one task, before it changes
        wants: the same events in both streams
        fix: Make each event once, and send that same event to every subscriber.
        fixtures: [open-task, subscribers]
        steps:
          # Subscribers to a running task joined at different moments, so only their ends must agree.
          - assertion:
              source: "{{subscribers.streams[0][-1]}}"
              about: *subscription
              match: { equals: "{{subscribers.streams[1][-1]}}" }
              message: >-
                {{subscribers.streams[0][-1]}} at the end of one stream, and
                {{subscribers.streams[1][-1]}} at the end of the other
          - assertion:
              source:
                state: "{{open-task.task.status.state}}"
                whole: "{{subscribers.streams[0]}}"
                snapshot: "{{subscribers.streams[0][0]}}"
                statuses: "{{subscribers.streams[0][*].statusUpdate}}"
                chunks: "{{subscribers.streams[0][*].artifactUpdate}}"
              about: *subscription
              match:
                any_of:
                  - state: { not: TASK_STATE_INPUT_REQUIRED }
                  - whole: { equals: "{{subscribers.streams[1]}}" }
                  # The first Task is made for each subscriber (A2A §3.1.6), so it may differ.
                  - snapshot: { not: { equals: "{{subscribers.streams[1][0]}}" } }
                    statuses: { equals: "{{subscribers.streams[1][*].statusUpdate}}" }
                    chunks: { equals: "{{subscribers.streams[1][*].artifactUpdate}}" }
              message: two streams whose events differ before the end

      - id: subscribe-closes
        name: A subscription closes once its task has ended
        spec_ref: A2A §3.1.6
        v03: { spec_ref: §7.9, level: should }
        requirements: [subscribe-closes]
        covers: [subscribe-canceled]
        sends: SubscribeToTask for a task that then ends
        wants: the end of the stream
        fix: Close every subscription after the terminal status.
        fixtures: [subscribers]
        steps:
          - assertion:
              source: "{{subscribers.task.status.state}}"
              match: "{{ENDED}}"
              or_skip: the task stopped to wait
              hint: "{{NEEDS_COMPLETION}}"
          - assertion:
              source: "{{subscribers.answer.outcome}}"
              match: { not: { state: TASK_STATE_AUTH_REQUIRED } }
              or_skip: the task went on after it had stopped to wait
              race: true
          - assertion:
              source: *subscription
              match: { closed: true }
              message: >-
                a stream that stayed open, though its task was {{subscribers.task.status.state}}

      - id: subscribe-canceled
        name: A subscriber is told when the task is cancelled
        spec_ref: A2A §3.1.6, §3.5.2
        requirements: [subscribe-closes, streams-broadcast]
        covers: [rule/stream-cut]
        sends: SubscribeToTask, and then CancelTask for the same task
        wants: the cancelled status, and then the end of the stream
        fix: Publish a cancellation to subscribers like any other change of status.
        preconditions: { capabilities: { streaming: true } }
        fixtures: [cancelled-stream-end, watched-cancellation]
        steps:
          - assertion:
              source: "{{watched-cancellation.answer.events}}"
              stream: { final_event: { status: { state: "{{cancelled-stream-end.lastState}}" } } }
              message: a stream whose last event was {{watched-cancellation.answer.events[-1]}}
          - assertion:
              source: "{{watched-cancellation.answer}}"
              match: { closed: true }
              message: a stream that stayed open after the cancellation
