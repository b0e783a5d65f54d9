// Quick tests on a command's text, so that most commands need no parsing. When in doubt, they answer yes.

/** No guard checks these subcommands. Any other may be an alias for one that is checked. */
const EVERYDAY_GIT =
  "status|diff|log|show|add|branch|switch|checkout|fetch|grep|blame|stash|rev-parse|ls-files";
const GUARDED_NAMES = String.raw`\.(git|proofmark|husky|claude|codex|gemini|cursor|opencode|copilot|github/(hooks|copilot))\b`;
const HOOK_WORDS = "husky|lefthook|githooks|pre-commit|commit-msg|pre-push|git_config|--git-";
const OF_CONCERN = new RegExp(
  String.raw`\bgit\b(?! (${EVERYDAY_GIT})(?![\w-]))|proofmark|${HOOK_WORDS}|${GUARDED_NAMES}`,
  "i",
);
const IN_GUARDED_FOLDER = new RegExp(GUARDED_NAMES);
const REDIRECTION = String.raw`>(?!&|\s*/dev/null)`;
const FILE_TOOLS = "rm|rmdir|unlink|shred|mv|cp|ln|install|rsync|tee|touch|truncate|chmod|dd|find";
const EDITORS = String.raw`sed|yq|perl|ruby|python[\d.]*|node|patch|apply_patch|sqlite3`;
/** It must name every program that writes.ts knows. */
const WRITING = new RegExp(String.raw`${REDIRECTION}|\b(${FILE_TOOLS}|${EDITORS})\b`);

export function mayNeedGuard(command: string, cwd: string): boolean {
  return OF_CONCERN.test(unquoted(command)) || IN_GUARDED_FOLDER.test(cwd);
}

export function mayWrite(command: string): boolean {
  return WRITING.test(unquoted(command));
}

export function mayCommit(text: string): boolean {
  return /\bgit\b/.test(text) && /\b(commit|push)\b/.test(text);
}

function unquoted(command: string): string {
  return command.replace(/["'\\]/g, "");
}
