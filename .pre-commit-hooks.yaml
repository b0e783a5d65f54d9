# Proofmark reads the change from git, so neither hook takes file names. A change that only deletes is judged too.
- id: proofmark
  name: proofmark
  description: Judges what is staged, within the time budget of a commit.
  entry: proofmark hooks run pre-commit
  language: node
  stages: [pre-commit]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"

- id: proofmark-push
  name: proofmark (push)
  description: Runs every gate on the commits being pushed, unless receipts cover them.
  entry: proofmark hooks run pre-push
  language: node
  stages: [pre-push]
  pass_filenames: false
  always_run: true
  verbose: true
  minimum_pre_commit_version: "3.2.0"
