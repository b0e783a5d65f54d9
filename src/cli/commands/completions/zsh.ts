import { singleQuoted } from "../../../core/shell.ts";
import { type CommandCompletions, type CompletionFlag, type CompletionValues, LIST_REFS } from "./tree.ts";

/** Works both when sourced and as a file named _proofmark on $fpath. */
export function zsh(places: readonly CommandCompletions[]): string {
  return `#compdef proofmark
# Completions for zsh. Made by "proofmark completions zsh".
_proofmark_refs() {
  compadd "$@" -- \${(f)"$(${LIST_REFS} 2>/dev/null)"}
}

_proofmark() {
  local at=proofmark
  local -a subcommands
  while ((CURRENT > 2)); do
    case "$at $words[2]" in
      ${places.map(({ path }) => `"${path}"`).join(" | ")}) at="$at $words[2]"; shift words; ((CURRENT--)) ;;
      *) break ;;
    esac
  done
  case $at in
${places.map(branchOf).join("\n")}
  esac
}

if [[ $funcstack[1] == _proofmark ]]; then _proofmark "$@"; else compdef _proofmark proofmark; fi
`;
}

function branchOf({ path, commands, flags, operands }: CommandCompletions): string {
  const specs = [
    ...flags.map(specOf),
    ...operands.map(({ values, variadic }) => `${variadic ? "*" : ""}: :${action(values)}`),
  ];
  const subcommands = [
    `      subcommands=(${commands.map(({ name, summary }) => singleQuoted(`${name}:${summary}`)).join(" ")})`,
    "      ((CURRENT == 2)) && [[ $PREFIX != -* ]] && _describe command subcommands && return",
  ];
  return [
    `    "${path}")`,
    ...(commands.length > 0 ? subcommands : []),
    `      _arguments -S ${specs.map((spec) => `\\\n        ${singleQuoted(spec)}`).join(" ")} ;;`,
  ].join("\n");
}

function specOf({ name, summary, values }: CompletionFlag): string {
  const explanation = `[${summary.replace(/[\\[\]:]/g, "\\$&")}]`;
  return values ? `*${name}=${explanation}: :${action(values)}` : name + explanation;
}

function action(values: CompletionValues): string {
  if (!("words" in values)) return { files: "_files", refs: "_proofmark_refs", text: " " }[values.kind];
  const words = values.words.join(" ");
  return values.kind === "list" ? `_sequence compadd - ${words}` : `(${words})`;
}
