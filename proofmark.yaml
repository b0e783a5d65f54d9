# yaml-language-server: $schema=./schema.json
version: 1

gates:
  mutation: block

# This pure code decides every verdict, and its tests call it directly, so each mutant there is cheap to try.
mutation:
  include:
    - src/core
    - src/gates/review/rules
    - src/gates/mutation/mutant-queue.ts
    - src/models/{anchor,listing,outline,replies,reply-json}.ts
    - src/state/halt.ts
  testCommand: npx vitest run --config test/pure.vitest.config.js
  exhaustive: true
  budget: 1200

test:
  timeout: 900
