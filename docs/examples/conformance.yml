# Copy to .github/workflows/, and change how the agent is started. It expects a2ash's files in
# tools/a2ash, for instance as a submodule.
name: A2A conformance
on: [push, pull_request]
permissions:
  contents: read

jobs:
  conformance:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
        with:
          submodules: true
      - uses: denoland/setup-deno@v2
        with:
          deno-version: v2.9.x
      - name: Install a2ash
        run: deno install -g -A -q --no-config -n a2ash tools/a2ash/cli.ts
      - name: Start the agent
        run: a2ash demo-server --port 9999 > agent.log 2>&1 &
      - name: Wait for it, and run the suite
        run: >
          a2ash conformance localhost:9999 --wait-for 60s
          --report junit=reports/junit.xml
          --report html=reports/conformance.html
          --report markdown="$GITHUB_STEP_SUMMARY"
      - name: Keep the reports
        if: always()
        uses: actions/upload-artifact@v4
        with:
          name: a2a-conformance
          path: |
            reports
            agent.log
