# For .gitlab-ci.yml
proofmark:
  image: node:22
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    GIT_DEPTH: "0"
    PROOFMARK_SOURCE: git+https://github.com/OWNER/proofmark.git#main
  before_script:
    - npm install --global --allow-git=root "$PROOFMARK_SOURCE"
    - npm ci # whatever your tests and linters need
  script:
    # The first is set where the checkout is a trial merge with the target branch.
    - base="${CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}"
    - proofmark run --base "$base" --format json --output proofmark-report/verdict.json
  # These run after a failure too, and cannot change the job's result.
  after_script:
    - proofmark report proofmark-report/verdict.json --format gitlab > proofmark-report/code-quality.json
    - proofmark report proofmark-report/verdict.json --format html > proofmark-report/report.html
  artifacts:
    when: always
    expose_as: Proofmark
    paths: [proofmark-report/]
    reports:
      codequality: proofmark-report/code-quality.json
