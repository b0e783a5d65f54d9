#!/bin/sh
# Written by "proofmark init", which keeps it up to date for as long as this line is here.
#
# Coding agents start Proofmark's hook and MCP server through this script, which finds the copy to run.
# It runs before every tool call, so it starts no other program on the way.

case $1 in
  hook | mcp) ;;
  *) echo 'proofmark: this script starts only "hook HOST" and "mcp".' >&2 && exit 1 ;;
esac

root=${0%/*}/..
package=node_modules/proofmark/dist/proofmark.js
[ -f "$root/$package" ] && exec node "$root/$package" "$@"

# A fresh worktree has no node_modules, so it borrows from the main worktree.
git_dir=$root/.git
if [ -f "$git_dir" ]; then
  read -r _ git_dir <"$root/.git"
  case $git_dir in /*) ;; *) git_dir=$root/$git_dir ;; esac
  [ -f "$git_dir/commondir" ] && git_dir=$git_dir/../..
  [ -f "$git_dir/../$package" ] && exec node "$git_dir/../$package" "$@"
fi

command -v proofmark >/dev/null && exec proofmark "$@"

# Where Proofmark is not installed, "proofmark init" notes which copy ran it.
if [ -f "$git_dir/proofmark/program" ]; then
  { read -r node && read -r program; } <"$git_dir/proofmark/program"
  [ -x "$node" ] || node=node
  [ -f "$program" ] && exec "$node" "$program" "$@"
fi

echo "proofmark: not found in node_modules or on the PATH, so this step was not checked. Install it." >&2
exit 1
