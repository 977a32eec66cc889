# How GetTask applies historyLength.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: get
    name: Reading tasks
    tags: [tasks]
    tests:
      - id: get-history-length
        name: GetTask returns no more history than was asked for
        spec_ref: A2A §3.2.4
        v03: { spec_ref: §7.3.1, sends: "GetTask with historyLength: 1" }
        requirements: [history-length]
        covers: [get-history-recent, get-history-omitted, get-history-negative, rule/history-length]
        sends: "GetTask with historyLength: 0, and with historyLength: 1"
        wants: at most that many messages in the history
        fix: Apply historyLength to the task that GetTask returns.
        fixtures: [ended-task]
        before_failing: &unless-purged
          - operation: get_task
            params: { id: "{{ended-task.task.id}}" }
            skip_if:
              reason: the task was purged
              race: true
              error: { stands_for: "{{NOT_FOUND}}" }
        steps:
          - operation: get_task
            description: "GetTask with historyLength: 0"
            version: "1.0" # The proto of 0.3 takes 0 to mean no limit.
            params: { id: "{{ended-task.task.id}}", historyLength: 0 }
            expect: { body: { history: { not: { count_gte: 1 } } } }
          - operation: get_task
            description: "GetTask with historyLength: 1"
            params: &one { id: "{{ended-task.task.id}}", historyLength: 1 }
            expect: { body: { history: { not: { count_gte: 2 } } } }

      - id: get-history-long
        name: A historyLength that is longer than the history does not get an internal error
        spec_ref: A2A §3.2.4
        v03: { spec_ref: §7.3.1 }
        requirements: [history-length]
        sends: "GetTask with historyLength: 50"
        wants: the task, with as much history as it has
        fix: Compare historyLength with the length of the history before slicing it.
        fixtures: [settled]
        before_failing:
          - operation: get_task
            params: { id: "{{settled.id}}" }
            skip_if: { reason: the task could not be read again, race: true, error: {} }
        steps:
          - operation: get_task
            params: { id: "{{settled.id}}", historyLength: 50 }
            expect: { any_of: [{}, { error: { code: { not: "{{INTERNAL}}" } } }] }

      - id: get-history-recent
        name: A history that is cut short keeps the most recent message
        spec_ref: A2A §3.2.4
        v03: { spec_ref: §7.3.1 }
        requirements: [history-length]
        sends: "GetTask with historyLength: 2, and with historyLength: 1"
        wants: the later of the two messages alone
        fix: Take the last messages of the history, not the first.
        fixtures: [ended-task]
        before_failing: *unless-purged
        steps:
          - id: two
            operation: get_task
            params: { id: "{{ended-task.task.id}}", historyLength: 2 }
            skip_if:
              reason: the task's history has fewer than two messages
              hint: "{{NEEDS_QUESTION}}"
              body: { history: { not: { count_gte: 2 } } }
          - { id: last, operation: get_task, params: *one }
          - assertion:
              source: "{{last.response.history[*].messageId}}"
              match: { items: { equals: "{{two.response.history[-1].messageId}}" } }
              message: >-
                the message {{last.response.history[*].messageId}} out of
                {{two.response.history[*].messageId}}

      - id: get-repeatable
        name: Reading a task with historyLength does not change it
        spec_ref: A2A §3.3.1
        v03: { spec_ref: §7.3 }
        requirements: [history-length]
        sends: "GetTask with historyLength: 0, then with historyLength: 1, and then with no limit"
        wants: as much history from the last call as the task had before
        fix: Cut the history on a copy of the task, not on the stored task.
        fixtures: [ended-task]
        before_failing: *unless-purged
        steps:
          - assertion:
              source: "{{ended-task.task}}"
              match: { history: { count_gte: 1 } }
              or_skip: GetTask gives no history unless it is asked for
          - { operation: get_task, params: { id: "{{ended-task.task.id}}", historyLength: 0 } }
          - { operation: get_task, params: *one }
          - { id: whole, operation: get_task, params: { id: "{{ended-task.task.id}}" } }
          - assertion:
              source: ["{{ended-task.task.history}}", "{{whole.response.history[*]}}"]
              about: "{{whole}}"
              match: { any_of: [[{}, { count_gte: 2 }], [{ count: 1 }, { count: 1 }]] }
              message: >-
                the messages {{whole.response.history[*].messageId}}, where there had been
                {{ended-task.task.history[*].messageId}}

      - id: get-history-omitted
        name: With historyLength 0 the history is left out
        level: should
        spec_ref: A2A §3.2.4
        requirements: [history-omitted]
        sends: "GetTask with historyLength: 0"
        wants: a task with no history field
        fix: Leave the field out, instead of sending an empty list.
        fixtures: [settled]
        steps:
          - operation: get_task
            params: { id: "{{settled.id}}", historyLength: 0 }
            expect: { body: { history: { absent: true } } }

      - id: get-history-negative
        name: A negative historyLength is refused
        level: should
        spec_ref: A2A §3.2.4, §3.3.2
        sends: "GetTask with historyLength: -5"
        wants: InvalidParamsError
        fix: Refuse a historyLength below 0.
        fixtures: [settled]
        steps:
          - operation: get_task
            params: { id: "{{settled.id}}", historyLength: -5 }
            expect_error: { code: "{{INVALID}}" }
