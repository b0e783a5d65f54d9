# .github/workflows/proofmark-forks.yml: posts the reviews that a fork's read-only token could not.
name: Proofmark for forks

on:
  workflow_run:
    workflows: [Proofmark]
    types: [completed]

permissions:
  contents: read
  actions: read # the artifact
  pull-requests: write

concurrency:
  group: proofmark-forks-${{ github.event.workflow_run.head_repository.id }}-${{ github.event.workflow_run.head_branch }}

jobs:
  review:
    if: >-
      github.event.workflow_run.event == 'pull_request' &&
      github.event.workflow_run.head_repository.full_name != github.repository &&
      (github.event.workflow_run.conclusion == 'success' || github.event.workflow_run.conclusion == 'failure')
    runs-on: ubuntu-latest
    # Add no checkout: this job may write, so nothing of the fork's may run in it.
    steps:
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - uses: OWNER/proofmark@main
