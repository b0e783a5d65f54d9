# shellcheck shell=bash
# Renders the verdict: two files beside it, the job summary, and annotations.
# shellcheck source=action/lib.sh
source "$GITHUB_ACTION_PATH/action/lib.sh"

# The log has the report as text already.
proofmark report "${VERDICT:?}" --format github | sed -n '/^::/p'
proofmark report "$VERDICT" --output "$(dirname "$VERDICT")/report.html"
proofmark report "$VERDICT" --output "$(dirname "$VERDICT")/report.sarif"
