# shellcheck shell=bash
# Finds the commit that the change is judged against, and fetches the history that this needs.
# shellcheck source=action/lib.sh
source "$GITHUB_ACTION_PATH/action/lib.sh"

head=$(git rev-parse --verify --quiet HEAD) || refuse "There is no checkout here. Run actions/checkout first."
output root "$(git rev-parse --show-toplevel)"

# The token is in this step's environment only: not on a command line, nor in .git/config.
# The empty value drops a header that actions/checkout kept, since GitHub rejects two.
if [[ -n ${TOKEN?} ]]; then
  header=http.$GITHUB_SERVER_URL/.extraheader
  credentials=$(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')
  export GIT_CONFIG_COUNT=2 GIT_CONFIG_KEY_0=$header GIT_CONFIG_VALUE_0='' GIT_CONFIG_KEY_1=$header
  export GIT_CONFIG_VALUE_1="Authorization: Basic $credentials"
fi
export GIT_TERMINAL_PROMPT=0

is_shallow() { [[ $(git rev-parse --is-shallow-repository) == true ]]; }
commit_of() { git rev-parse --verify --quiet --end-of-options "$1^{commit}"; }
fetch() { git fetch --quiet --no-tags --no-recurse-submodules "$@"; }

# Prints the id of the remote's commit or ref.
fetched() {
  if is_shallow; then fetch --depth=1 -- origin "$1"; else fetch -- origin "$1"; fi && commit_of FETCH_HEAD
}

# A shallow clone can show an older merge base than the true one, unless nothing since that one is cut off.
has_merge_base() {
  local shared
  shared=$(git merge-base "$head" "$1") || return
  is_shallow || return 0
  ! grep -qxFf "$(git rev-parse --git-path shallow)" <(git rev-list "$head" "$1" --not "$shared")
}

judge_everything() {
  notice "$1, so every file is judged."
  output change --full
}

judge_against() {
  local depth
  for depth in --depth=50 --depth=1000 --unshallow; do
    if has_merge_base "$1" || ! is_shallow; then break; fi
    fetch "$depth" origin "$head" "$1" || refuse "Cannot fetch more history. Give actions/checkout fetch-depth: 0."
  done
  if has_merge_base "$1"; then
    # The report then calls the base by this name.
    git update-ref refs/ci/base "$1"
    output change --base=ci/base
  else
    judge_everything "The change shares no history with its base"
  fi
}

judge_against_remote() {
  local base
  base=$(fetched "$1") || refuse 'Cannot fetch the base. Check the input "base", and that the token may read contents.'
  judge_against "$base"
}

judge_against_any() {
  local base
  if base=$(commit_of "$1"); then judge_against "$base"; else judge_against_remote "${1#origin/}"; fi
}

# Judging some other commit would pass a change that nobody looked at.
wrong_checkout() {
  refuse 'The checkout is not the commit of this event. Leave out "ref" in actions/checkout, or set the input "base".'
}

judge_pull_request() {
  local parents
  # In a shallow clone, only the commit's own text names its parents.
  parents=$(git cat-file commit "$head" | sed -n '/^$/,$d; s/^parent //p' | tr '\n' ' ')
  if [[ $head == "${PULL_HEAD:?}" ]]; then
    judge_against_remote "refs/heads/$GITHUB_BASE_REF"
  elif [[ $parents == *" $PULL_HEAD " ]]; then
    # GitHub's trial merge. Its first parent is the base as it stands, which the event's own field may lag behind.
    judge_against_any "${parents%% *}"
  else
    wrong_checkout
  fi
}

judge_push() {
  local before
  if [[ $GITHUB_REF != "refs/heads/${DEFAULT_BRANCH:?}" ]]; then
    # Against its own last push, a branch could loosen its rules in one push and use that in the next.
    judge_against_remote "refs/heads/$DEFAULT_BRANCH"
  elif [[ ${PUSH_BEFORE?} =~ ^0*$ ]]; then
    judge_everything "This branch is new"
  elif before=$(commit_of "$PUSH_BEFORE" || fetched "$PUSH_BEFORE"); then
    judge_against "$before"
  elif git ls-remote origin HEAD >/dev/null; then
    judge_everything "The commit that this branch was at is gone"
  else
    refuse "Cannot reach the repository. Check that the token may read contents."
  fi
}

if [[ -n ${BASE?} ]]; then
  judge_against_any "$BASE"
elif [[ $GITHUB_EVENT_NAME == pull_request ]]; then
  judge_pull_request
elif [[ ! $GITHUB_EVENT_NAME =~ ^(push|merge_group)$ ]]; then
  refuse 'Only pull_request, push and merge_group say what changed. For any other event, set the input "base".'
elif [[ $head != "$(commit_of "$GITHUB_SHA")" ]]; then
  wrong_checkout
elif [[ $GITHUB_EVENT_NAME == push ]]; then
  judge_push
else
  judge_against_any "${QUEUE_BASE:?}"
fi
