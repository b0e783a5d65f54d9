# yaml-language-server: $schema=./schema.json
version: 1

gates:
  mutation: block

# Core decides every verdict, and its tests call it directly, so each mutant there is cheap to try.
mutation:
  include: [src/core]
  testCommand: npx vitest run --config test/core/vitest.config.js
  exhaustive: true
  budget: 1200

test:
  timeout: 900
