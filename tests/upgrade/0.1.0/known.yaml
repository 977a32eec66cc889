- name: Greets
  steps: [{ send: hi }]
- name: Refunds
  steps: [{ send: fail }]
