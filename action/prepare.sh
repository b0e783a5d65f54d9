# shellcheck shell=bash
# Decides which job this is: judge, shard, merge, or relay (post the verdict of another run).
# shellcheck source=action/lib.sh
source "$GITHUB_ACTION_PATH/action/lib.sh"

[[ $GITHUB_EVENT_NAME != pull_request_target ]] ||
  refuse "Proofmark runs a change's code, which pull_request_target would hand your secrets. Use pull_request."
[[ ${NAME?} =~ ^[A-Za-z0-9_.-]{1,64}$ ]] ||
  refuse 'The input "name" may hold 64 letters, digits, dots, dashes and underscores.'
[[ ${SHARD?} =~ ^([0-9]+/[0-9]+)?$ ]] || refuse 'The input "shard" must be I/N, such as 2/4.'
for switch in MERGE REVIEW SARIF CACHE; do
  [[ ${!switch} =~ ^(true|false)$ ]] || refuse 'The inputs "merge", "review", "sarif" and "cache" must be true or false.'
done
[[ -z $SHARD || $MERGE == false ]] || refuse 'Give "shard" to the jobs of the matrix, and "merge" to one after them.'
node -e 'const [major, minor] = process.versions.node.split("."); process.exit(major * 1000 + +minor < 20020 ? 1 : 0)' ||
  refuse "Proofmark needs Node 20.20 or later. Run actions/setup-node before it."

job=judge artifact=$NAME file=verdict.json
if [[ $GITHUB_EVENT_NAME == workflow_run ]]; then
  job=relay
elif [[ $MERGE == true ]]; then
  job=merge
elif [[ -n $SHARD ]]; then
  job=shard artifact=$NAME-shard-${SHARD%/*} file=shard-${SHARD%/*}.json
fi

[[ $job != shard && $GITHUB_EVENT_NAME =~ ^(pull_request|workflow_run)$ ]] || REVIEW=false
# A merge queue's branch may be gone before code scanning has read the upload.
[[ $GITHUB_EVENT_NAME != merge_group ]] || SARIF=false

folder=$(mktemp -d "$RUNNER_TEMP/proofmark.XXXXXX")
output job "$job"
output folder "$folder"
output verdict "$folder/$file"
output artifact "$artifact"
output review "$REVIEW"
output sarif "$SARIF"
# An earlier step of this job may have built it.
[[ ! -f $GITHUB_ACTION_PATH/dist/proofmark.js ]] || output built true
