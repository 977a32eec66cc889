# Subscriptions that the agent must refuse.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: subscriptions
    name: Subscriptions
    tags: [streams, subscriptions]
    tests:
      - id: subscribe-ended
        name: A subscription to a task that has ended gets UnsupportedOperationError
        spec_ref: A2A §3.1.6
        requirements: [errors-appropriate]
        sends: SubscribeToTask for a task that has ended
        wants: UnsupportedOperationError
        fix: Check the task's state before opening the stream.
        preconditions: &streaming { capabilities: { streaming: true } }
        fixtures: [ended-task]
        before_failing:
          - operation: get_task
            params: { id: "{{ended-task.task.id}}" }
            skip_if:
              reason: the task was purged
              race: true
              error: { stands_for: "{{NOT_FOUND}}" }
        steps:
          - operation: subscribe_to_task
            params: { id: "{{ended-task.task.id}}" }
            expect_error: { error_type: UnsupportedOperationError }

      - id: subscribe-unknown
        name: A subscription to an unknown task gets TaskNotFoundError
        spec_ref: A2A §3.1.6
        v03: { spec_ref: "§3.2.2, §3.2.3, §8.2, §11.1.5" }
        requirements: [not-found]
        sends: SubscribeToTask with an id that the agent never gave
        wants: TaskNotFoundError
        fix: Look the task up before opening the stream.
        preconditions: *streaming
        fixtures: [unknown-task]
        steps:
          - operation: subscribe_to_task
            params: { id: "{{unknown-task.id}}" }
            skip_if:
              reason: the agent does not implement this optional method
              error: { stands_for: "{{OPTIONAL_METHOD_MISSING}}" }
            expect_error: { stands_for: "{{NOT_FOUND}}" }

      - id: subscribe-undeclared
        name: A subscription gets UnsupportedOperationError unless streaming is declared
        spec_ref: A2A §3.3.4
        v03:
          spec_ref: §7.9, §11.1.3
          level: should # 0.3 says that the method requires streaming, but asks for no refusal.
          name: A resubscription is refused unless streaming is declared
          wants: an error, such as UnsupportedOperationError
        requirements: [streaming-undeclared]
        sends: SubscribeToTask, though the card does not declare streaming
        wants: UnsupportedOperationError
        fix: Set capabilities.streaming to true on the card, or refuse the call.
        preconditions: { capabilities: { streaming: false } }
        fixtures: [open-or-any-task]
        steps:
          - &undeclared
            operation: subscribe_to_task
            version: "1.0"
            params: { id: "{{open-or-any-task.id}}" }
            expect_error:
              stands_for: { any_of: ["{{UNSUPPORTED}}", "{{open-or-any-task.alsoRight}}"] }
          - { <<: *undeclared, version: "0.3", expect_error: {} }
