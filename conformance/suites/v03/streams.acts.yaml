# The streams and resubscriptions of A2A 0.3.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: v03
    name: A2A 0.3
    tags: [v03]
    tests:
      # The proto's `final` is about the task, which a question does not end, so this only warns.
      - id: stream-final-question
        name: A question that ends a stream is marked final
        version: "0.3"
        level: should
        spec_ref: A2A 0.3 §7.2.2
        requirements: [stream-final]
        tags: [streams]
        transport: [jsonrpc]
        sends: SendStreamingMessage with a prompt that gets a question
        wants: "final: true on the status update with the question"
        fix: Set final on the last event of every stream, also when the task only waits.
        fixtures: [streamed-send, task-events]
        steps:
          - assertion:
              source: ["{{task-events.closed}}", "{{task-events.events[-1]}}"]
              match: [true, { statusUpdate: { status: { state: "{{WAITING}}" } } }]
              or_skip: the stream did not end with a question
              hint: "{{NEEDS_QUESTION}}"
          - assertion:
              source: "{{streamed-send.answer.wire[-1]}}"
              match: { final: true }
              message: a last update that was not marked final

      - id: resubscribe-running
        name: A resubscription follows a running task until it ends or waits
        version: "0.3"
        spec_ref: A2A 0.3 §7.9
        requirements: [resubscribe, stream-final]
        tags: [streams, subscriptions]
        covers: [subscribe-broadcast, subscribe-closes, rule/stream-cut]
        sends: SubscribeToTask for a task that is running
        wants: the task's later updates, up to the one that ends it or asks a question
        fix: Attach the new stream to the running task's events, and close it after the final one.
        fixtures: [resubscription]
        steps:
          # An error or an empty stream is lawful if the task had stopped by then.
          - assertion:
              source: ["{{resubscription.answer}}", "{{resubscription.task.status.state}}"]
              match: { any_of: [[{ events: { count_gte: 1 } }], [{}, "{{ACTIVE}}"]] }
              or_skip: the task stopped before it could be subscribed to
              race: true
          - assertion:
              source: "{{resubscription.answer}}"
              match: { not: { error: { stands_for: "{{OPTIONAL_METHOD_MISSING}}" } } }
              or_skip: the agent does not implement this optional method
          - assertion: { source: "{{resubscription.answer}}", match: "{{ACCEPTED}}" }
          - assertion:
              source: "{{resubscription.answer}}"
              match: { outcome: { state: "{{SETTLED}}" } }
              message: >-
                a stream that ended with the status updates
                {{resubscription.answer.events[*].statusUpdate.status.state}}
          - assertion:
              source: "{{resubscription.answer}}"
              match: { any_of: [{ closed: true }, { outcome: { state: "{{WAITING}}" } }] }
              message: a stream that stayed open after its task had ended

      # Only the proto says what happens: the stream gives the task, and closes.
      - id: resubscribe-ended
        name: A resubscription to a task that has ended is refused, or closes
        version: "0.3"
        level: should
        spec_ref: A2A 0.3 §7.9
        requirements: [resubscribe]
        tags: [streams, subscriptions]
        sends: SubscribeToTask for a task that has ended
        wants: an error, or the ended task and then the end of the stream
        fix: Check the task's state before waiting for its events.
        preconditions: &streaming { capabilities: { streaming: true } }
        fixtures: [ended-task]
        steps:
          - id: subscribe
            operation: subscribe_to_task
            params: { id: "{{ended-task.task.id}}" }
            expect: { any_of: [{}, { error: {} }] }
          - assertion:
              source: "{{subscribe}}"
              match:
                any_of:
                  - error: { exists: true }
                  - { closed: true, outcome: { state: { not: "{{ACTIVE}}" } } }
              message: a stream that stayed open, or that showed the task as running

      # §11.1.3 lets an agent leave out each of these methods, so the other tests skip without them.
      - id: resubscribe-implemented
        name: An agent that declares streaming has tasks/resubscribe
        version: "0.3"
        level: should
        spec_ref: A2A 0.3 §7.9, §11.1.3
        requirements: [optional-methods]
        tags: [streams, subscriptions]
        sends: SubscribeToTask with an unknown id
        wants: an answer from that method, such as TaskNotFoundError
        fix: Implement the method, so that a client can recover from a broken stream.
        preconditions: *streaming
        fixtures: [unknown-task]
        steps:
          - operation: subscribe_to_task
            params: { id: "{{unknown-task.id}}" }
            expect:
              any_of: [{}, { error: { stands_for: { not: "{{OPTIONAL_METHOD_MISSING}}" } } }]
