# shellcheck shell=bash
# Builds Proofmark in the action's own checkout, where npm reads nothing of the judged project's.
# shellcheck source=action/lib.sh
source "$GITHUB_ACTION_PATH/action/lib.sh"
cd "$GITHUB_ACTION_PATH" || exit

# A restore that broke off may have left a part.
rm -rf dist
npm ci --include=dev --include=optional --ignore-scripts --no-audit --no-fund
node scripts/build.mjs
# All but the native packages are bundled now, and would only swell the cache. A project's own checkout needs them.
[[ . -ef ${GITHUB_WORKSPACE:?} ]] || npm prune --omit=dev --include=optional --ignore-scripts --no-audit --no-fund
