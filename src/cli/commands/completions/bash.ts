import { type CommandCompletions, type CompletionValues, LIST_REFS, operandValues } from "./tree.ts";

/** Needs neither the bash-completion package nor a bash newer than the 3.2 of macOS. */
export function bash(places: readonly CommandCompletions[]): string {
  return `# Completions for bash. Made by "proofmark completions bash".
_proofmark_words() {
  local word
  for word; do [[ $word == "$typed"* ]] && COMPREPLY+=("$kept$word"); done
}

_proofmark_list() {
  [[ $typed == *,* ]] && kept=\${typed%,*}, typed=\${typed##*,}
  _proofmark_words "$@"
}

_proofmark_refs() {
  local ref
  for ref in $(${LIST_REFS} 2>/dev/null); do
    [[ $ref == "$typed"* ]] && COMPREPLY+=("$(printf %q "$ref")")
  done
}

_proofmark() {
  local typed=\${COMP_WORDS[COMP_CWORD]} previous=\${COMP_WORDS[COMP_CWORD-1]} kept= files= at=proofmark next=1
  COMPREPLY=()
  # Bash makes three words of --option=value.
  if [[ $typed == = ]]; then typed=; elif [[ $previous == = ]]; then previous=\${COMP_WORDS[COMP_CWORD-2]}; fi
  while ((next < COMP_CWORD)); do
    case "$at \${COMP_WORDS[next]}" in
      ${places.map(({ path }) => `"${path}"`).join(" | ")}) at="$at \${COMP_WORDS[next]}" next=$((next + 1)) ;;
      *) break ;;
    esac
  done
  case $at in
${places.map(branchOf).join("\n")}
  esac
  [[ $files ]] || compopt +o default 2>/dev/null
  return 0
}

complete -o default -F _proofmark proofmark
`;
}

function branchOf(place: CommandCompletions): string {
  const { path, commands, flags } = place;
  const names = (named: readonly { name: string }[]): string =>
    offer({ kind: "words", words: named.map(({ name }) => name) });
  const subcommands = commands.length > 0 ? `((next == COMP_CWORD)) && ${names(commands)}; ` : "";
  return [
    `    "${path}")`,
    '      case "$previous $typed" in',
    ...flags.flatMap(({ name, values }) => (values ? `        "${name} "*) ${offer(values)} ;;` : [])),
    `        *" -"*) ${names(flags)} ;;`,
    `        *) ${subcommands}${offer(operandValues(place))} ;;`,
    "      esac ;;",
  ].join("\n");
}

function offer(values: CompletionValues): string {
  if ("words" in values) return `_proofmark_${values.kind} ${values.words.join(" ")}`;
  return { files: "files=yes", refs: "_proofmark_refs", text: ":" }[values.kind];
}
