acts_version: "1.0"
spec_version: "1.0"
suites:
  - id: extended-card
    name: The extended card
    tags: [card, security]
    tests:
      - id: extended-card
        name: A declared extended card is served, or said not to be configured
        spec_ref: A2A §3.3.4, §13.3
        v03: { spec_ref: "§7.10, §8.2" }
        requirements: [extended-card-unconfigured]
        sends: GetExtendedAgentCard, which the card declares
        wants: the extended card, or ExtendedAgentCardNotConfiguredError
        fix: Serve an extended card, or stop declaring one.
        preconditions: &declared { capabilities: { extendedAgentCard: true } }
        steps:
          - operation: get_extended_agent_card
            skip_if: &guarded
              - reason: the extended card needs other credentials
                hint: Give credentials that may read it, with --bearer, --api-key or --basic.
                status: { one_of: [401, 403] }
              - reason: the extended card needs other credentials
                hint: Give credentials that may read it, with --bearer, --api-key or --basic.
                error: { error_type: { absent: true }, message: "{{DENIED}}" }
            expect:
              any_of:
                - body: { name: { type: string } }
                - error: { stands_for: { contains: ExtendedAgentCardNotConfiguredError } }

      - id: extended-card-guarded
        name: The extended card is not given to a caller with no credentials
        spec_ref: A2A §13.3
        # In the proto of 0.3, the same method gives the public card.
        v03: { spec_ref: §7.10, transport: [jsonrpc] }
        requirements: [extended-card-authenticated]
        sends: GetExtendedAgentCard with no credentials, and with wrong ones
        wants: an authentication error, such as HTTP 401
        fix: Authenticate the caller before returning the extended card.
        preconditions: *declared
        steps:
          - { operation: get_extended_agent_card, credentials: none, expect_error: {} }
          - { operation: get_extended_agent_card, credentials: invalid, expect_error: {} }

      - id: extended-card-permission
        name: The extended card is not given to a caller who lacks permission
        spec_ref: A2A §13.3
        requirements: [extended-card-permission]
        sends: GetExtendedAgentCard with the credentials of --limited-bearer
        wants: an authorisation error, such as HTTP 403, or a card without the privileged details
        fix: Check the caller's permissions before returning the extended card.
        preconditions: *declared
        steps:
          - id: full
            operation: get_extended_agent_card
            skip_if: {
              reason: our own credentials get no extended card,
              hint: "{{NEEDS_OTHER_FIX}}",
              error: {},
            }
          - id: limited
            operation: get_extended_agent_card
            credentials: limited
            skip_if:
              reason: the agent does not accept the token of --limited-bearer
              hint: Give it a token that is valid, and has no rights.
              status: 401
            expect: { any_of: [{}, { error: {} }] }
          # Each caller may get a card of its own (A2A §3.1.11).
          - assertion:
              source: "{{limited}}"
              match:
                any_of:
                  - error: { exists: true }
                  - response: { not: { equals: "{{full.response}}" } }
              message: the same card as a caller with every right gets

      - id: extended-card-undeclared
        name: An extended card that is not declared gets UnsupportedOperationError
        spec_ref: A2A §3.3.4
        v03:
          spec_ref: §7.10
          name: An extended card that is not declared is refused
          wants: an error
          transport: [jsonrpc]
        requirements: [extended-card-undeclared]
        sends: GetExtendedAgentCard, which the card does not declare
        wants: UnsupportedOperationError
        fix: Refuse the call unless the card declares an extended card.
        preconditions: { capabilities: { extendedAgentCard: false } }
        steps:
          - { operation: get_extended_agent_card, version: "0.3", expect_error: {} }
          - operation: get_extended_agent_card
            version: "1.0"
            skip_if: *guarded
            expect_error: { error_type: UnsupportedOperationError }
