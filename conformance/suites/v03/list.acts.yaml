# §3.5.6 gives HTTP+JSON and gRPC a list of tasks. But the proto has no such method, and §11.1 does not
# ask for one. So an agent need not have it, and only HTTP+JSON can be tested.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: v03
    name: A2A 0.3
    tags: [v03]
    tests:
      - id: list-v03
        name: GET /v1/tasks, if it is served, gives each task once
        version: "0.3"
        level: should
        spec_ref: A2A 0.3 §3.5.6, §7.3
        requirements: [list-tasks]
        tags: [tasks, list]
        transport: &rest [rest]
        sends: GET /v1/tasks
        wants: a list of tasks, each once, and each with its id and its state
        fix: Answer with an array of whole tasks.
        fixtures: [v03-list]
        steps:
          - assertion:
              source: "{{v03-list.answer}}"
              match:
                response:
                  any_of:
                    - &tasks
                      type: array
                      unique: id
                      items: { id: { matches: . }, status: { state: { exists: true } } }
                    # The proto wraps its other list, and leaves out a field that is empty.
                    - { tasks: *tasks }
                    - { equals: {} }
              message: "{{v03-list.answer.response}}"

      - id: auth-list-v03
        name: A caller with no credentials cannot list our tasks
        version: "0.3"
        spec_ref: A2A 0.3 §4.4
        requirements: [credentials-rejected]
        tags: [security, list]
        transport: *rest
        sends: GET /v1/tasks with no credentials
        wants: an authentication error, such as HTTP 401
        fix: Authenticate in one place, before any operation is dispatched.
        fixtures: [unauthenticated-calls, settled, v03-list]
        steps:
          - &list
            id: list
            credentials: none
            raw: { method: GET, path: v1/tasks }
            expect: { any_of: [{}, { error: {} }] }
          - &not-ours
            assertion:
              source: "The list {{list}}"
              match: { not: { contains: "{{settled.id}}" } }
              message: a list with our task {{settled.id}}

      - id: isolation-list-v03
        name: Another caller's list does not hold our tasks
        version: "0.3"
        level: should
        spec_ref: A2A 0.3 §4.6
        requirements: [tasks-scoped]
        tags: [security, list]
        transport: *rest
        sends: GET /v1/tasks as the other caller
        wants: none of our tasks
        fix: Limit the list to the caller's own tasks.
        fixtures: [other-caller, settled, v03-list]
        steps: [{ <<: *list, credentials: other }, *not-ours]
