// Lists the programs that a command line would run, wherever in it they stand.
import os from "node:os";
import path from "node:path";
import { type Command, parse, type Redirection } from "unbash";
import { isWrapper, wrapperNamed } from "../../../projects/wrappers.ts";

export interface ProgramCall {
  /** Without its folder. Empty for a bare assignment or redirection. */
  program: string;
  args: string[];
  /** The variables that the command line has set by then. */
  variables: Record<string, string>;
  cwd: string;
  /** The files that its output is redirected to, as written. */
  outputs: string[];
  /** Its here-document or here-string, or what `echo` pipes to it. */
  input: string;
}

type ShellState = Pick<ProgramCall, "cwd" | "variables">;
type Node = { type?: string } & Record<string, unknown>;

interface Unwrapped {
  words: string[];
  assigned: Record<string, string>;
  /** Where `env -C` has it run. */
  folder: string;
}

const SHELLS = /^(ba|z|da|k|a|fi)?sh$/;
const DECLARATIONS = ["", "export", "declare", "typeset", "local", "readonly"];
const OWN_SHELL = ["Subshell", "CommandExpansion", "ProcessSubstitution"];
/** The parser works these out on demand, so they are not among a node's own keys. */
const LAZY_KEYS = ["parts", "script", "value", "target", "body", "expression", "operation"];

/** A wrapper's own words: `npm exec`, `uv run`, and the seconds of `timeout`. */
const FILLER = /^(-.*|exec|dlx|x|run|[\d.]+[smhd]?)$/s;
/** Any other word after a package manager is taken for one of its own subcommands, as in `npm install`. */
const RUN_BY_MANAGERS = /^(git|proofmark|husky|lefthook|pre-commit|(ba)?sh)(@.*)?$/;

export function programCallsIn(
  script: string,
  cwd: string,
  variables: ProgramCall["variables"] = {},
): ProgramCall[] {
  return walk(parse(script), { cwd, variables });
}

/** A path as a call would understand it. */
export function pathIn(cwd: string, name: string): string {
  return path.resolve(cwd, name.replace(/^~(?=\/|$)/, os.homedir));
}

function walk(value: unknown, outer: ShellState, piped = ""): ProgramCall[] {
  if (typeof value !== "object" || value === null) return [];
  if (Array.isArray(value)) return value.flatMap((item) => walk(item, outer));
  const node = value as Node;
  if (node.type === "Pipeline") return walkPipeline(node.commands as unknown[], outer);
  const shell = OWN_SHELL.includes(node.type ?? "") ? { ...outer } : outer;
  const inner = [...new Set([...Object.keys(node), ...LAZY_KEYS])].flatMap((key) => walk(node[key], shell));
  if (node.type === "Command") return [...inner, ...run(value as Command, shell, piped)];
  if (node.type !== "Redirected") return inner;
  return [
    ...inner,
    { ...shell, program: "", args: [], ...streamsOf(node.redirects as Redirection[], shell) },
  ];
}

function walkPipeline(stages: unknown[], shell: ShellState): ProgramCall[] {
  let piped = "";
  return stages.flatMap((stage) => {
    const calls = walk(stage, stages.length > 1 ? { ...shell } : shell, piped);
    const last = calls.at(-1);
    piped = /^(echo|printf)$/.test(last?.program ?? "") ? (last?.args.join(" ") ?? "") : (last?.input ?? "");
    return calls;
  });
}

function run(command: Command, shell: ShellState, piped: string): ProgramCall[] {
  const written = [...command.prefix, command.name, ...command.args].flatMap((part) => {
    if (part?.type === "Word") return [part.value];
    if (part?.type !== "Assignment") return [];
    return [`${part.name}=${part.value.type === "Word" ? part.value.value : ""}`];
  });
  const { words, assigned, folder } = unwrap(written.map((word) => expand(word, shell)));
  const [name = "", ...args] = words;
  const { outputs, input } = streamsOf(command.redirects, shell);
  const program = path.basename(name).replace(/\.(exe|cmd)$/, "");
  const variables = { ...shell.variables, ...assigned };
  const call = { program, args, variables, cwd: pathIn(shell.cwd, folder), outputs, input: input || piped };

  if (DECLARATIONS.includes(program)) {
    shell.variables = { ...variables, ...unwrap(args.filter((arg) => arg.includes("="))).assigned };
    return [{ ...call, variables: shell.variables }];
  }
  if (program === "cd" || program === "pushd") {
    const target = args.find((arg) => !arg.startsWith("-")) ?? ".";
    // Where only running the command would tell, the folder that it started from is the best guess.
    if (!/[$`]/.test(target)) shell.cwd = pathIn(shell.cwd, target);
  }
  return [call, ...programCallsIn(scriptGivenTo(call), call.cwd, variables)];
}

function scriptGivenTo({ program, args, input }: ProgramCall): string {
  if (program === "eval") return args.join(" ");
  if (!SHELLS.test(program)) return "";
  const flag = args.findIndex((arg) => /^-[a-z]*c[a-z]*$/.test(arg));
  return flag < 0 ? input : (args.slice(flag + 1).find((arg) => !arg.startsWith("-")) ?? "");
}

function streamsOf(
  redirects: readonly Redirection[],
  shell: ShellState,
): Pick<ProgramCall, "outputs" | "input"> {
  const outputs = redirects.flatMap((redirect) => {
    if (redirect.type !== "Redirect" || !redirect.operator.includes(">") || !redirect.target) return [];
    const isDescriptor = redirect.operator === ">&" && /^(\d+|-)$/.test(redirect.target.value);
    return isDescriptor ? [] : [expand(redirect.target.value, shell)];
  });
  const inputs = redirects.map((redirect) => {
    if (redirect.type === "HereDoc") return redirect.body.text;
    return redirect.type === "HereString" ? (redirect.target?.value ?? "") : "";
  });
  return { outputs, input: inputs.join("") };
}

/** Fills in what can be known without running anything. */
function expand(word: string, { cwd, variables }: ShellState): string {
  const known = new Map(Object.entries({ HOME: os.homedir(), PWD: cwd, ...variables }));
  return word.replace(/\$(?:(\w+)|\{(\w+)\})/g, (text, bare, braced) => known.get(bare ?? braced) ?? text);
}

/** Finds the command behind leading assignments, and behind the wrappers whose options are known. */
function unwrap(written: string[]): Unwrapped {
  const found: Unwrapped = { words: [], assigned: {}, folder: "." };
  let wrapper = "";
  for (let at = 0; at < written.length; at++) {
    const word = written[at] ?? "";
    const [, name, value = ""] = /^(\w+)=(.*)$/s.exec(word) ?? [];
    if (name) {
      found.assigned[name] = value;
    } else if (wrapperNamed(path.basename(word))?.valueOptions) {
      wrapper = path.basename(word);
    } else if (wrapperNamed(wrapper)?.valueOptions?.includes(word)) {
      at++;
      if (word === "-C" || word === "--chdir") found.folder = written[at] ?? ".";
    } else if (!wrapper || !FILLER.test(word)) {
      const isSubcommand = isWrapper(wrapper, ["package-manager"]) && !RUN_BY_MANAGERS.test(word);
      return { ...found, words: [...(isSubcommand ? [wrapper] : []), ...written.slice(at)] };
    }
  }
  return found;
}
