acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: card
    name: The agent card
    tags: [card]
    tests:
      - id: card-available
        name: The card is served as JSON
        spec_ref: A2A §8.1
        requirements: [card-available]
        min_spec_version: "0.3"
        steps:
          - operation: get_agent_card
            expect:
              status: 200
              headers: { Content-Type: { matches: "^application/(.+\\+)?json" } }
              body: { name: { type: string } }

      - id: card-interfaces
        name: The card declares each interface's URL, binding and version
        spec_ref: A2A §8.3
        requirements: [card-declares-protocols]
        steps:
          - operation: get_agent_card
            expect:
              body:
                supportedInterfaces:
                  count_gte: 1
                  items:
                    url: { matches: . }
                    protocolBinding: { matches: . }
                    protocolVersion: { matches: . }

      - id: card-cache-control
        name: The card says how long it may be cached
        level: should
        spec_ref: A2A §8.6.1
        requirements: [card-cache-control]
        steps:
          - operation: get_agent_card
            expect: { headers: { Cache-Control: { contains: max-age } } }
