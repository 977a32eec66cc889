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
        requirements: [card-available]
        min_spec_version: "0.3"
        steps:
          - operation: get_agent_card
            expect: { status: 200, body: { name: { type: string } } }

      - id: card-interfaces
        name: The card declares each interface's URL, binding and version
        spec_ref: A2A §8.3
        requirements: [card-declares-protocols, card-lists-interfaces]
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
        requirements: [card-accurate]
        steps:
          - operation: get_task
            params: { id: "{{$uuid}}" }
            expect:
              any_of:
                - error: { error_type: { exists: true, not: MethodNotFoundError } }
                - { status: { one_of: [400, 403] } }

      - id: card-json
        name: The card has a JSON media type
        level: should
        spec_ref: A2A §14.3
        min_spec_version: "0.3"
        steps:
          - operation: get_agent_card
            expect: { headers: { Content-Type: { matches: "^application/(.+\\+)?json" } } }

      - id: card-cache-control
        name: The card says how long it may be cached
        level: should
        spec_ref: A2A §8.6.1
        requirements: [card-cache-control]
        steps:
          - operation: get_agent_card
            expect: { headers: { Cache-Control: { contains: max-age } } }

      - id: card-etag
        name: The card has an ETag
        level: should
        spec_ref: A2A §8.6.1
        requirements: [card-etag]
        steps:
          - operation: get_agent_card
            expect: { headers: { ETag: { matches: . } } }

      - id: card-skill-ids
        name: No two skills share an id
        level: should
        spec_ref: A2A §4.4.5
        steps:
          - assertion: { source: "{{card.skills[*].id}}", match: { unique: true } }

      # Nothing shows whether an agent is in production, where this is a MUST.
      - id: card-tls
        name: Interfaces on other machines are declared with TLS
        level: should
        spec_ref: A2A §7.1
        requirements: [tls]
        steps:
          - assertion:
              source: "{{card}}"
              none:
                path: supportedInterfaces[*].url
                match: { matches: "^http://(?!([\\w.-]+\\.)?localhost\\b|127\\.|\\[::1])" }

      - id: card-no-secrets
        name: No URL on the card holds a password or a key
        level: should
        spec_ref: A2A §14.3
        requirements: [card-no-secrets]
        steps:
          - assertion:
              source: "The card {{card}}"
              match: {
                not: { matches: "://[^/\\s\"@]+:[^/\\s\"@]+@|[?&](api_?key|access_token)=\\w{16}" },
              }

  - id: extended-card
    name: The extended card
    tags: [card, security]
    tests:
      - id: extended-card
        name: A declared extended card is served, or said not to be configured
        spec_ref: A2A §3.3.4, §13.3
        requirements: [extended-card-unconfigured]
        preconditions: &declared { capabilities: { extendedAgentCard: true } }
        steps:
          - operation: get_extended_agent_card
            skip_if: &guarded
              - {
                  reason: the extended card needs other credentials,
                  status: { one_of: [401, 403] },
                }
              - reason: the extended card needs other credentials
                error: { error_type: { absent: true }, message: "{{DENIED}}" }
            expect:
              any_of:
                - body: { name: { type: string } }
                - error: { error_type: ExtendedAgentCardNotConfiguredError }

      - id: extended-card-guarded
        name: The extended card is not given to a stranger
        spec_ref: A2A §13.3
        requirements: [extended-card-authenticated]
        preconditions: *declared
        steps:
          - { operation: get_extended_agent_card, credentials: none, expect_error: {} }
          - { operation: get_extended_agent_card, credentials: invalid, expect_error: {} }

      - id: extended-card-permission
        name: The extended card is not given to a caller who lacks permission
        spec_ref: A2A §13.3
        requirements: [extended-card-permission]
        preconditions: *declared
        steps:
          - { operation: get_extended_agent_card, credentials: limited, expect_error: {} }

      - id: extended-card-undeclared
        name: An extended card that is not declared gets UnsupportedOperationError
        spec_ref: A2A §3.3.4
        requirements: [extended-card-undeclared]
        preconditions: { capabilities: { extendedAgentCard: false } }
        steps:
          - operation: get_extended_agent_card
            skip_if: *guarded
            expect_error: { error_type: UnsupportedOperationError }

  - id: extensions
    name: Extensions
    tags: [extensions]
    tests:
      - id: extension-required
        name: A message without a required extension gets ExtensionSupportRequiredError
        spec_ref: A2A §3.3.4
        requirements: [extension-required]
        preconditions:
          description: that an extension is required
          card:
            capabilities:
              extensions: { count_gte: 1, not: { items: { required: { not: true } } } }
        steps:
          - operation: send_message
            headers: { A2A-Extensions: null }
            params: &send { message: { role: ROLE_USER, parts: [{ text: "{{prompt}}" }] } }
            expect_error: { error_type: ExtensionSupportRequiredError }

      - id: extension-version
        name: A later version of a required extension is not taken for the declared one
        spec_ref: A2A §4.6.3
        requirements: [extension-no-fallback]
        preconditions:
          description: that its first extension is required and ends in a version
          card: { capabilities: { extensions: [{ required: true, uri: { matches: "\\d$" } }] } }
        steps:
          - operation: send_message
            headers: { A2A-Extensions: "{{card.capabilities.extensions[0].uri}}99" }
            params: *send
            expect_error: {}

      - id: extension-unknown
        name: An unknown extension is ignored
        level: should
        spec_ref: A2A §4.6.3
        requirements: [extension-unknown-ignored]
        preconditions:
          description: that no extension is required
          card:
            capabilities:
              extensions: { any_of: [{ absent: true }, { items: { required: { not: true } } }] }
        fixtures: [settled]
        steps:
          - operation: get_task
            headers: { A2A-Extensions: "https://example.invalid/unknown/v1" }
            params: { id: "{{settled.id}}" }
            expect: { headers: { A2A-Extensions: { not: { contains: example.invalid/unknown } } } }

      - id: extension-uris
        name: Extension URIs carry a version
        level: should
        spec_ref: A2A §4.6.3
        requirements: [extension-versioned]
        preconditions: { capabilities: { extensions: true } }
        steps:
          - assertion:
              source: "{{card}}"
              all: { path: "capabilities.extensions[*].uri", match: { matches: "[/:_.=@-]v?\\d" } }
