# shellcheck shell=bash
# What the action's scripts share. They keep to Bash 3.2, which is what macOS has.
set -euo pipefail

proofmark() { node "$GITHUB_ACTION_PATH/dist/proofmark.js" "$@"; }

output() { printf '%s=%s\n' "$1" "$2" >>"$GITHUB_OUTPUT"; }

# The runner reads these lines as commands, so no text from the event may be in them.
notice() { echo "::notice title=Proofmark::$*"; }
warn() { echo "::warning title=Proofmark::$*"; }
refuse() {
  echo "::error title=Proofmark::$*"
  exit 2
}
