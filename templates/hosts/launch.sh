#!/bin/sh
# Written by "proofmark init", which keeps it up to date for as long as this line is here.
#
# Coding agents start Proofmark's hook and MCP server through this script, which finds the copy to run.
# It runs before every tool call, so it does without git and npx.

case $1 in
  hook | mcp) ;;
  *) echo 'proofmark: this script starts only "hook HOST" and "mcp".' >&2 && exit 1 ;;
esac

node=node

# Becomes the Proofmark whose command is the file $1, or returns if there is none. A hook has a quicker way in.
start() {
  script=$1 && shift
  case $script in */dist/proofmark.js) ;; *) return ;; esac
  [ "$1" = hook ] && [ -f "${script%/*}/hook.cjs" ] && script=${script%/*}/hook.cjs
  [ -f "$script" ] && exec "$node" "$script" "$@"
}

root=${0%/*}/..
package=node_modules/proofmark/dist/proofmark.js
start "$root/$package" "$@"

# A fresh worktree has no node_modules, so it borrows from the main worktree.
git_dir=$root/.git
if [ -f "$git_dir" ]; then
  read -r _ git_dir <"$root/.git"
  case $git_dir in /*) ;; *) git_dir=$root/$git_dir ;; esac
  [ -f "$git_dir/commondir" ] && git_dir=$git_dir/../..
  start "$git_dir/../$package" "$@"
fi

if on_path=$(command -v proofmark); then
  start "$(readlink -f "$on_path")" "$@"
  exec proofmark "$@"
fi

# Where Proofmark is not installed, "proofmark init" notes which copy ran it.
if [ -f "$git_dir/proofmark/program" ]; then
  { read -r node && read -r program; } <"$git_dir/proofmark/program"
  [ -x "$node" ] || node=node
  start "$program" "$@"
fi

echo "proofmark: not found in node_modules or on the PATH, so this step was not checked. Install it." >&2
exit 1
