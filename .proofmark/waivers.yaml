# Findings that this project has rejected. Remove an entry, and its finding counts again.
version: 1
waivers:
  - id: 3a0de267
    gate: integrity
    rule: detects-test-runner
    file: src/harness/node-worker.ts
    severity: P2
    issue: '"process.env.NODE_TEST_CONTEXT" asks whether tests are running, so they may not see what users get.'
    reason: INTENTIONAL
    why: The harness runs inside other projects' node:test processes, and must tell them from the runner
    date: 2026-12-25
  - id: 1b735796
    gate: integrity
    rule: suppression
    file: .ci/to-gguf.py
    severity: P3
    issue: "\"noqa: F401 (teaches NumPy the weights' type, bfloat16)\" silences a rule here."
    reason: INTENTIONAL
    why: The import registers a type with NumPy
    date: 2026-12-25
