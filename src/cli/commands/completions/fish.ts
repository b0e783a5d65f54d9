import { type CommandCompletions, type CompletionValues, LIST_REFS, operandValues } from "./tree.ts";

export function fish(places: readonly CommandCompletions[]): string {
  return `# Completions for fish. Made by "proofmark completions fish".
function __proofmark_at --argument-names place
    set -l at proofmark
    for word in (commandline -opc)[2..]
        contains -- "$at $word" ${places.map(({ path }) => quote(path)).join(" ")}; or break
        set at "$at $word"
    end
    test $at = $place
end

function __proofmark_just_after --argument-names place
    set -l words (commandline -opc)
    set words[1] proofmark
    test "$words" = $place
end

function __proofmark_list
    set -l kept (commandline -ct | string replace -r -- '^--[^=]*=' '' | string match -r '.*,')
    printf '%s\\n' "$kept"$argv
end

function __proofmark_refs
    ${LIST_REFS} 2>/dev/null
end

complete -c proofmark -e
complete -c proofmark -f
${places.flatMap(rulesOf).join("\n")}
`;
}

function rulesOf(place: CommandCompletions): string[] {
  const { path, commands, flags } = place;
  const when = (condition: string): string => `complete -c proofmark -n '__proofmark_${condition} "${path}"'`;
  const operands = operandValues(place);
  return [
    ...commands.map(({ name, summary }) => `${when("just_after")} -a ${name} -d ${quote(summary)}`),
    ...flags.map(({ name, summary, values }) => {
      const flag = `${when("at")} -l ${name.slice(2)} -d ${quote(summary)}`;
      return values ? `${flag} -r ${offer(values)}` : flag;
    }),
    ...(operands.kind === "text" ? [] : [`${when("at")} ${offer(operands)}`]),
  ];
}

function offer(values: CompletionValues): string {
  if (!("words" in values))
    return { files: "-F", refs: "-f -a '(__proofmark_refs)'", text: "-f" }[values.kind];
  const words = values.words.join(" ");
  return `-f -a ${quote(values.kind === "list" ? `(__proofmark_list ${words})` : words)}`;
}

function quote(text: string): string {
  return `'${text.replace(/[\\']/g, "\\$&")}'`;
}
