# shellcheck shell=bash
# Writes the verdict, or joins the shards' verdicts. The exit code is kept for the last step.
# shellcheck source=action/lib.sh
source "$GITHUB_ACTION_PATH/action/lib.sh"

verdict=${PROOFMARK_VERDICT:?}
shards=$(dirname "$verdict")/shards
times=${PROOFMARK_TIMES?}
[[ $PROOFMARK_JOB != judge ]] || times=
if [[ ${PROOFMARK_JOB:?} == merge ]]; then
  call=(merge "$shards"/*.json)
  [[ -f ${call[1]} ]] || refuse "No shard left a verdict. See the jobs of the matrix."
  # This job restores no cache, so the earlier times come with the shards' verdicts.
  earlier=("$shards"/*.times)
  [[ -z $times || ! -f ${earlier[0]} ]] || cp "${earlier[0]}" "$times"
else
  separators=$' \t'
  [[ ${PROOFMARK_ARGS?} != *$'\n'?* ]] || separators=
  IFS=$separators$'\n' read -r -d '' -a args <<<"$PROOFMARK_ARGS" || true
  call=(run "${PROOFMARK_CHANGE:?}" ${PROOFMARK_SHARD:+"--shard=$PROOFMARK_SHARD"} ${args[@]+"${args[@]}"})
  [[ -z $times ]] || cp "$times" "${verdict%.json}.times"
  # A whole body could be too long for a variable, and a variable cannot hold a null.
  PROOFMARK_INTENT=${PROOFMARK_INTENT:-$(node -p '
    const { title, body } = JSON.parse(fs.readFileSync(process.env.GITHUB_EVENT_PATH)).pull_request ?? {};
    [title, body].filter(Boolean).join("\n\n").replaceAll("\0", "").slice(0, 16000)')}
  export PROOFMARK_INTENT
fi

# The log quotes the project's code and output, which the runner must not take for commands.
resume=$(node -p 'crypto.randomUUID()')
echo "::stop-commands::$resume"
code=0
(
  # Nor does that code get a token that the workflow set for the whole job, or the files that steer later steps.
  unset GITHUB_TOKEN GH_TOKEN ACTIONS_ID_TOKEN_REQUEST_TOKEN ACTIONS_RUNTIME_TOKEN
  unset GITHUB_ENV GITHUB_PATH GITHUB_OUTPUT GITHUB_STATE GITHUB_STEP_SUMMARY
  unset PROOFMARK_JOB PROOFMARK_VERDICT PROOFMARK_CHANGE PROOFMARK_SHARD PROOFMARK_TIMES PROOFMARK_ARGS
  proofmark "${call[@]}" ${times:+"--times=$times"} --format json --output "$verdict" 2>&1
) || code=$?
echo "::$resume::"

if [[ -s $verdict ]]; then
  node "$GITHUB_ACTION_PATH/action/outputs.mjs" "$verdict" >>"$GITHUB_OUTPUT"
elif [[ $code == 0 ]]; then
  # As after --help: nothing was judged.
  code=2
fi
output exit-code "$code"
