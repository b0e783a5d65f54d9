# .github/workflows/proofmark.yml
name: Proofmark

on:
  pull_request:
  merge_group:
  push:
    branches: [main]

permissions:
  contents: read # "write" would resolve fixed threads, but also let the code under test push
  pull-requests: write # the review
  security-events: write # code scanning
  actions: read # code scanning, in a private repository

# Two runs at once on one pull request could each post a first review.
concurrency:
  group: proofmark-${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: true

jobs:
  proofmark:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: npm ci # whatever your tests and linters need
      - uses: OWNER/proofmark@main
