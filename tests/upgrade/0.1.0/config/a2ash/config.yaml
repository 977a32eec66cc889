agent-card: ferry
timeout: 2m
api-key: 007
svc-param:
  - "X-Team=blue: north"
  - X-Pier=3
extension: urn:example:seats
