acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: card
    name: The agent card
    tags: [card]
    tests:
      - id: card-available
        name: The card is served
        spec_ref: A2A §8.1, §14.3
        v03: { spec_ref: §5.1 }
        requirements: [card-available]
        sends: a GET for the agent card
        wants: HTTP 200 and a card with a name
        fix: Serve the AgentCard as JSON, with all its required fields.
        steps:
          - operation: get_agent_card
            expect: { status: 200, body: { name: { type: string } } }

      - id: card-interfaces
        name: The card declares each interface's URL, binding and version
        spec_ref: A2A §8.3
        requirements: [card-declares-protocols, card-lists-interfaces]
        sends: a GET for the agent card
        wants: supportedInterfaces, each with url, protocolBinding and protocolVersion
        fix: List every interface under supportedInterfaces, with all three fields.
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

      - id: card-accurate
        name: The interface speaks the binding that the card declares
        spec_ref: A2A §8.3.1
        v03: { spec_ref: "§5.6.1, §5.6.2, §11.1.2" }
        requirements: [card-accurate]
        sends: GetTask with an unknown id, at the URL and in the binding that the card declares
        wants: an error of A2A, such as TaskNotFoundError
        fix: >-
          Implement GetTask, and declare the URL, binding and version at which the agent serves it.
        steps:
          - operation: get_task
            params: { id: "{{$uuid}}" }
            expect:
              any_of:
                - error: { stands_for: { count_gte: 1, not: { contains: MethodNotFoundError } } }
                - error: { message: "{{DENIED}}" }
                - status: { one_of: [400, 403] }
                - { status: 200, error: { error_type: { absent: true } } }
                - body: { id: { exists: true } }

      - id: card-json
        name: The card has a JSON media type
        level: should
        spec_ref: A2A §14.3
        v03: { spec_ref: §5.1 }
        sends: a GET for the agent card
        wants: "Content-Type: application/json"
        fix: Set Content-Type on the card's response.
        steps:
          - operation: get_agent_card
            expect: { headers: { Content-Type: { matches: "^application/(.+\\+)?json" } } }

      - id: card-cache-control
        name: The card says how long it may be cached
        level: should
        spec_ref: A2A §8.6.1
        requirements: [card-cache-control]
        sends: a GET for the agent card
        wants: a Cache-Control header with max-age
        fix: "Add a header such as Cache-Control: max-age=300 to the card's response."
        steps:
          - operation: get_agent_card
            expect: { headers: { Cache-Control: { contains: max-age } } }

      - id: card-etag
        name: The card has an ETag
        level: should
        spec_ref: A2A §8.6.1
        requirements: [card-etag]
        sends: a GET for the agent card
        wants: an ETag header
        fix: Add an ETag made from the card's version, or from a hash of the card.
        steps:
          - operation: get_agent_card
            expect: { headers: { ETag: { matches: . } } }

      - id: card-skill-ids
        name: No two skills share an id
        level: should
        spec_ref: A2A §4.4.5
        v03: { spec_ref: §5.5.4 }
        sends: a GET for the agent card
        wants: a different id for each skill
        fix: Give each skill an id of its own.
        steps:
          - assertion:
              source: "{{card.skills[*].id}}"
              match: { unique: true }
              message: the skill ids {{card.skills[*].id}}

      # Nothing shows whether an agent is in production, where this is a MUST.
      - id: card-tls
        name: Interfaces on other machines are declared with TLS
        level: should
        spec_ref: A2A §7.1
        v03: { spec_ref: §4.1 }
        requirements: [tls]
        sends: a GET for the agent card
        wants: https:// for every interface that is not on loopback
        fix: Serve the agent over TLS, and put the https:// URL on the card.
        steps:
          - assertion:
              source: "{{card}}"
              none:
                path: supportedInterfaces[*].url
                match: { matches: "^http://(?!([\\w.-]+\\.)?localhost\\b|127\\.|\\[::1])" }
              message: the URLs {{card.supportedInterfaces[*].url}}

      - id: card-no-secrets
        name: No URL on the card holds a password or a key
        level: should
        spec_ref: A2A §14.3
        v03: { spec_ref: §5.4 }
        requirements: [card-no-secrets]
        sends: a GET for the agent card
        wants: no credentials on the card
        fix: Take the credential out of the URL and replace it, since the card is public.
        steps:
          - assertion:
              source: "The card {{card}}"
              match:
                not: { matches: "://[^/\\s\"@]+:[^/\\s\"@]+@|[?&](api_?key|access_token)=\\w{16}" }
              message: a URL with a password, an API key or an access token in it
