# The card of A2A 0.3.
acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: v03
    name: A2A 0.3
    tags: [v03]
    tests:
      - id: card-protocol-version
        name: The card declares its protocol version and its main URL
        version: "0.3"
        spec_ref: A2A 0.3 §5.5, §5.6.1
        requirements: [card-declares-protocols]
        tags: [card]
        sends: a GET for the agent card
        wants: protocolVersion and url
        fix: >-
          Add "protocolVersion": "0.3.0" and the agent's main URL to the card.
        fixtures: [v03-card]
        steps:
          - assertion:
              source: "{{v03-card.card}}"
              match: { protocolVersion: { matches: . }, url: { matches: . } }

      # §5.6.1 makes it REQUIRED, but the AgentCard of §5.5 makes it optional, with a default.
      - id: card-preferred-transport
        name: The card says which transport its main URL speaks
        version: "0.3"
        level: should
        spec_ref: A2A 0.3 §5.6.1
        requirements: [card-preferred-transport]
        covers: [rule/card-binding]
        tags: [card]
        sends: a GET for the agent card
        wants: preferredTransport
        fix: Add "preferredTransport" to the card, as "JSONRPC", "HTTP+JSON" or "GRPC".
        fixtures: [v03-card]
        steps:
          - assertion:
              source: "{{v03-card.card}}"
              match: { preferredTransport: { matches: . } }

      - id: card-main-interface
        name: additionalInterfaces includes the main URL with its transport
        version: "0.3"
        level: should
        spec_ref: A2A 0.3 §5.6.2, §5.6.4
        requirements: [card-lists-interfaces]
        tags: [card]
        sends: a GET for the agent card
        wants: an entry with the card's own url and preferredTransport
        fix: Repeat the main interface in additionalInterfaces.
        fixtures: [v03-card]
        steps:
          - assertion:
              source: "{{v03-card.card}}"
              match:
                additionalInterfaces: { count_gte: 1 }
                preferredTransport: { type: string }
                url: { type: string }
              or_skip: the card has no additionalInterfaces, or no preferredTransport
          - assertion:
              source: "{{v03-card.card}}"
              any:
                path: additionalInterfaces[*]
                match: {
                  url: "{{v03-card.card.url}}",
                  transport: "{{v03-card.card.preferredTransport}}",
                }
              message: only {{v03-card.card.additionalInterfaces}}
