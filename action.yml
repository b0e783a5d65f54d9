name: Proofmark
description: Judges a change under its base's rules, and reports the verdict on the pull request.
branding:
  icon: check-circle
  color: gray-dark

inputs:
  args:
    description: More options for "proofmark run", separated by spaces or, if a value has spaces, one a line.
    default: ""
  base:
    description: A branch, tag or commit to judge against, in place of the one that the event gives.
    default: ""
  shard:
    description: I/N judges one share of the change, and leaves the reports to a job with "merge".
    default: ""
  merge:
    description: '"true" joins the verdicts of this run''s shards, and reports that.'
    default: "false"
  review:
    description: '"false" posts no review.'
    default: "true"
  sarif:
    description: '"false" uploads nothing to code scanning.'
    default: "true"
  cache:
    description: '"false" neither restores nor saves any cache, and builds Proofmark in every job.'
    default: "true"
  name:
    description: Names the artifact, the code scanning category and the review. Give each job that reports its own.
    default: proofmark
  working-directory:
    description: Where the project is checked out.
    default: .
  token:
    description: Fetches history and posts the review. The step that runs the project's code does not get it.
    default: ${{ github.token }}
  author:
    description: For an app's token, the login that it posts as, such as "my-app[bot]".
    default: ""

outputs:
  status:
    description: pass, fail, error, waiting or halted. Empty if there is no verdict.
    value: ${{ steps.judge.outputs.status }}
  exit-code:
    description: Proofmark's exit code, which the action ends with.
    value: ${{ steps.judge.outputs.exit-code }}
  findings:
    description: How many findings there are.
    value: ${{ steps.judge.outputs.findings }}
  blocking:
    description: How many of them block.
    value: ${{ steps.judge.outputs.blocking }}
  reports:
    description: The folder that holds verdict.json, report.html and report.sarif.
    value: ${{ steps.prepare.outputs.folder }}

# Inputs and the event's fields reach the scripts as environment variables, never as script text.
runs:
  using: composite
  steps:
    - name: Check the event and the inputs
      id: prepare
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/prepare.sh"
      env:
        NAME: ${{ inputs.name }}
        SHARD: ${{ inputs.shard }}
        MERGE: ${{ inputs.merge }}
        REVIEW: ${{ inputs.review }}
        SARIF: ${{ inputs.sarif }}
        CACHE: ${{ inputs.cache }}

    - name: Choose the caches
      id: caches
      if: inputs.cache == 'true' && steps.prepare.outputs.job != 'relay'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: node "$GITHUB_ACTION_PATH/action/caches.mjs" >>"$GITHUB_OUTPUT"
      env:
        JOB: ${{ steps.prepare.outputs.job }}
        NAME: ${{ inputs.name }}
        SHARD: ${{ inputs.shard }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}

    - name: Restore Proofmark's build
      id: build
      if: steps.caches.outputs.restores == 'true' && steps.prepare.outputs.built != 'true'
      continue-on-error: true
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: |
          ${{ steps.caches.outputs.action }}/dist
          ${{ steps.caches.outputs.action }}/node_modules
        key: ${{ steps.caches.outputs.build-key }}

    - name: Build Proofmark
      id: install
      if: steps.prepare.outputs.built != 'true' && steps.build.outputs.cache-hit != 'true'
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/install.sh"

    - name: Save Proofmark's build
      if: steps.caches.outputs.saves == 'true' && steps.install.outcome == 'success'
      continue-on-error: true
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: |
          ${{ steps.caches.outputs.action }}/dist
          ${{ steps.caches.outputs.action }}/node_modules
        key: ${{ steps.caches.outputs.build-key }}

    - name: Find the base
      id: base
      if: steps.prepare.outputs.job != 'relay'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action/base.sh"
      env:
        BASE: ${{ inputs.base }}
        PULL_HEAD: ${{ github.event.pull_request.head.sha }}
        QUEUE_BASE: ${{ github.event.merge_group.base_sha }}
        PUSH_BEFORE: ${{ github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
        TOKEN: ${{ inputs.token }}

    - name: Restore the results and the build caches
      id: work
      if: steps.caches.outputs.restores == 'true'
      continue-on-error: true
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: |
          ${{ steps.caches.outputs.state }}
          ${{ steps.caches.outputs.pools }}/*/*/cache/suites
          ${{ steps.caches.outputs.pools }}/*/*/cache/cargo
          ${{ steps.caches.outputs.pools }}/*/*/cache/mypy
          ${{ steps.caches.outputs.pools }}/*/*/cache/golangci-lint
        key: ${{ steps.caches.outputs.work-key }}
        restore-keys: ${{ steps.caches.outputs.work-prefix }}

    - name: Restore the recorded times
      id: times
      if: steps.caches.outputs.restores == 'true' && steps.prepare.outputs.job == 'shard'
      continue-on-error: true
      uses: actions/cache/restore@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.caches.outputs.times }}
        key: ${{ steps.caches.outputs.pinned-times-key }}
        restore-keys: ${{ steps.caches.outputs.times-prefix }}

    # A shard that starts late, or is run again, must deal the work by the same times as the others.
    - name: Pin those times for this run
      if: steps.times.outcome == 'success' && steps.times.outputs.cache-hit != 'true'
      continue-on-error: true
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.caches.outputs.times }}
        key: ${{ steps.caches.outputs.pinned-times-key }}

    - name: Download the shards' verdicts
      if: steps.prepare.outputs.job == 'merge'
      uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
      with:
        pattern: ${{ inputs.name }}-shard-*
        merge-multiple: true
        path: ${{ steps.prepare.outputs.folder }}/shards

    - name: Download the verdict of the run that ended
      if: steps.prepare.outputs.job == 'relay'
      uses: actions/download-artifact@3e5f45b2cfb9172054b4087a40e8e0b5a5461e7c # v8.0.1
      with:
        name: ${{ inputs.name }}
        run-id: ${{ github.event.workflow_run.id }}
        github-token: ${{ inputs.token }}
        path: ${{ steps.prepare.outputs.folder }}

    - name: Judge
      id: judge
      if: steps.prepare.outputs.job != 'relay'
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action/judge.sh"
      env:
        PROOFMARK_JOB: ${{ steps.prepare.outputs.job }}
        PROOFMARK_VERDICT: ${{ steps.prepare.outputs.verdict }}
        PROOFMARK_CHANGE: ${{ steps.base.outputs.change }}
        PROOFMARK_SHARD: ${{ inputs.shard }}
        PROOFMARK_TIMES: ${{ steps.caches.outputs.times }}
        PROOFMARK_ARGS: ${{ inputs.args }}

    - name: Save the results and the build caches
      if: steps.caches.outputs.saves == 'true' && steps.caches.outputs.restores == 'true' && steps.work.outputs.cache-hit != 'true'
      continue-on-error: true
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: |
          ${{ steps.caches.outputs.state }}
          ${{ steps.caches.outputs.pools }}/*/*/cache/suites
          ${{ steps.caches.outputs.pools }}/*/*/cache/cargo
          ${{ steps.caches.outputs.pools }}/*/*/cache/mypy
          ${{ steps.caches.outputs.pools }}/*/*/cache/golangci-lint
        key: ${{ steps.caches.outputs.work-key }}

    - name: Save the recorded times
      if: steps.prepare.outputs.job == 'merge' && steps.caches.outcome == 'success' && steps.judge.outputs.status != ''
      continue-on-error: true
      uses: actions/cache/save@27d5ce7f107fe9357f9df03efb73ab90386fccae # v5.0.5
      with:
        path: ${{ steps.caches.outputs.times }}
        key: ${{ steps.caches.outputs.times-key }}

    - name: Write the reports
      id: reports
      if: steps.judge.outputs.status != '' && steps.prepare.outputs.job != 'shard'
      continue-on-error: true
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action/reports.sh"
      env:
        VERDICT: ${{ steps.prepare.outputs.verdict }}

    - name: Keep the reports
      id: artifact
      if: steps.judge.outputs.status != ''
      continue-on-error: true
      uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
      with:
        name: ${{ steps.prepare.outputs.artifact }}
        path: ${{ steps.prepare.outputs.folder }}
        overwrite: true

    - name: Upload to code scanning
      id: sarif
      if: steps.prepare.outputs.sarif == 'true' && steps.reports.outcome == 'success'
      continue-on-error: true
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.prepare.outputs.folder }}/report.sarif
        checkout_path: ${{ steps.base.outputs.root }}
        category: ${{ inputs.name }}

    - name: Post the review
      id: review
      if: steps.prepare.outputs.review == 'true' && (steps.judge.outputs.status != '' || steps.prepare.outputs.job == 'relay')
      continue-on-error: true
      shell: bash
      run: node "$GITHUB_ACTION_PATH/dist/proofmark.js" publish "$VERDICT" --name="$NAME" --author="$AUTHOR"
      env:
        VERDICT: ${{ steps.prepare.outputs.verdict }}
        NAME: ${{ inputs.name }}
        AUTHOR: ${{ inputs.author }}
        GITHUB_TOKEN: ${{ inputs.token }}

    - name: End with the verdict
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/action/conclude.sh"
      env:
        JOB: ${{ steps.prepare.outputs.job }}
        EXIT_CODE: ${{ steps.judge.outputs.exit-code }}
        REPORTS: ${{ steps.reports.outcome }}
        ARTIFACT: ${{ steps.artifact.outcome }}
        SARIF: ${{ steps.sarif.outcome }}
        REVIEW: ${{ steps.review.outcome }}
