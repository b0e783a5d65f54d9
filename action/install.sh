# shellcheck shell=bash
# Builds Proofmark in the action's own checkout, where npm reads nothing of the judged project's.
# shellcheck source=action/lib.sh
source "$GITHUB_ACTION_PATH/action/lib.sh"
cd "$GITHUB_ACTION_PATH" || exit

node -e 'const [major, minor] = process.versions.node.split("."); process.exit(major * 1000 + +minor < 20020 ? 1 : 0)' ||
  refuse "Proofmark needs Node 20.20 or later. Run actions/setup-node before it."

# An earlier step of this job may have built it.
[[ ! -f dist/proofmark.js ]] || exit 0
npm ci --include=dev --include=optional --ignore-scripts --no-audit --no-fund
node scripts/build.mjs
