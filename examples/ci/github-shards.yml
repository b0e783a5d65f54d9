# .github/workflows/proofmark.yml, for changes too large for one machine. Require the check "verdict".
name: Proofmark

on:
  pull_request:
  merge_group:
  push: # fills the caches that pull requests start from
    branches: [main]

permissions:
  contents: read

concurrency:
  group: proofmark-${{ github.event.pull_request.number || github.run_id }}
  cancel-in-progress: true

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: npm ci # whatever your tests and linters need
      - uses: OWNER/proofmark@main
        with:
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}

  # The only job that may write, and it runs none of the project's code.
  verdict:
    needs: shard
    # A check that is skipped counts as passed, so this runs whatever became of the shards.
    if: always()
    runs-on: ubuntu-latest
    permissions:
      contents: write # resolving the threads of fixed findings
      pull-requests: write
      security-events: write
      actions: read
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
          package-manager-cache: false
      - uses: OWNER/proofmark@main
        with:
          merge: true
