# shellcheck shell=bash
# Says which reports did not get out, and ends with the verdict's exit code regardless.
# shellcheck source=action/lib.sh
source "$GITHUB_ACTION_PATH/action/lib.sh"

[[ ${REPORTS?} != failure ]] || warn "Some reports could not be written. The log says why."
[[ ${ARTIFACT?} != failure ]] || warn "The artifact could not be uploaded. The log says why."
[[ ${SARIF?} != failure ]] ||
  warn 'Nothing went to code scanning. It must be enabled, and needs "security-events: write"; or set "sarif: false".'
[[ ${REVIEW?} != failure ]] || warn "The review could not be posted in full. The log says why."

# A relay has no verdict of its own: posting is all that it does.
if [[ ${JOB:?} == relay ]]; then
  [[ $REVIEW != failure ]] || exit 3
  exit 0
fi
exit "${EXIT_CODE:-3}"
