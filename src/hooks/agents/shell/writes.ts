// Which files a call would change. It knows the usual tools; no list could know every program.
import fs from "node:fs";
import path from "node:path";
import picomatch from "picomatch";
import { editsInPatch } from "../event.ts";
import { type ProgramCall, pathIn } from "./calls.ts";
import { gitCallOf } from "./git.ts";

const WRITING_CODE = /write|append|unlink|remove|\brm|rename|chmod|truncate|dump|["'][wa]\+?b?["']/i;
const WRITING_SQL = /\b(insert|update|delete|drop|alter|replace|create)\b|\.(read|import|restore)\b/i;

/** Each row names some programs, and picks from a call of one the files that it writes. */
const WRITERS: [programs: RegExp, written: (call: ProgramCall) => string[]][] = [
  [/^(rm|rmdir|unlink|shred|tee|touch|truncate|patch)$/, operandsOf],
  [/^chmod$/, (call) => (/^[ugoa]*\+[rwx]+$/.test(call.args[0] ?? "") ? [] : operandsOf(call))],
  [/^mv$/, (call) => [...operandsOf(call).slice(0, -1), ...destinationsOf(call)]],
  [/^(cp|ln|install|rsync)$/, destinationsOf],
  [/^dd$/, ({ args }) => args.flatMap((arg) => (arg.startsWith("of=") ? [arg.slice(3)] : []))],
  [/^(sed|perl|ruby|yq)$/, (call) => (isInPlace(call) ? operandsOf(call).filter(existsFor(call)) : [])],
  [/^find$/, (call) => (/-delete|-exec(dir)? (rm|mv|chmod)/.test(textOf(call)) ? call.args.slice(0, 1) : [])],
  [/^sqlite3$/, (call) => (WRITING_SQL.test(textOf(call)) ? operandsOf(call).slice(0, 1) : [])],
  [/^(node|python[\d.]*|ruby|perl)$/, pathsInCode],
  [/^apply_patch$/, (call) => editsInPatch(textOf(call), call.cwd).map((edit) => edit.file)],
];

/** The absolute paths of the files that a call would write or remove. */
export function findWrittenFiles(call: ProgramCall): string[] {
  const git = gitCallOf(call);
  const byGit =
    git && /^(rm|mv)$/.test(git.subcommand) ? git.operands.map((name) => pathIn(git.cwd, name)) : [];
  const named = WRITERS.flatMap(([programs, written]) => (programs.test(call.program) ? written(call) : []));
  return [...call.outputs, ...byGit, ...named]
    .map(withGitFolders)
    .filter((name) => name !== "" && !name.startsWith("$"))
    .flatMap((name) => matchesOf(pathIn(call.cwd, name)));
}

function operandsOf({ args }: ProgramCall): string[] {
  return args.filter((arg) => !arg.startsWith("-"));
}

function destinationsOf(call: ProgramCall): string[] {
  const operands = operandsOf(call);
  const target = operands.pop() ?? "";
  const isFolder = existsFor(call)(`${target}/.`) && fs.statSync(pathIn(call.cwd, target)).isDirectory();
  return isFolder ? operands.map((source) => path.join(target, path.basename(source))) : [target];
}

function isInPlace({ args }: ProgramCall): boolean {
  return args.some((arg) => /^(-[nprsE0]*i|--in-?place)/.test(arg));
}

function existsFor({ cwd }: ProgramCall): (name: string) => boolean {
  return (name) => matchesOf(pathIn(cwd, withGitFolders(name))).some((file) => fs.existsSync(file));
}

function textOf({ args, input }: ProgramCall): string {
  return `${args.join(" ")}\n${input}`;
}

/** The paths that an inline script hands to a function, if it writes anything at all. */
function pathsInCode(call: ProgramCall): string[] {
  const code = textOf(call);
  if (!WRITING_CODE.test(code)) return [];
  return [...code.matchAll(/\(["']([\w~./-]*[./][\w./-]+)["']/g)].map(([, name = ""]) => name);
}

function withGitFolders(name: string): string {
  return name
    .replace(/^\$\(git rev-parse --show-toplevel\)/, ".")
    .replace(/^\$\(git rev-parse --(absolute-)?git-(common-)?dir\)/, ".git")
    .replace(/^\$\(git rev-parse --git-path (\S+)\)/, ".git/$1");
}

/** The path itself and, if its last part is a pattern, what that matches. */
function matchesOf(file: string): string[] {
  const { dir, base } = path.parse(file);
  if (!/[*?[{]/.test(base) || !fs.existsSync(dir) || !fs.statSync(dir).isDirectory()) return [file];
  const matches = fs.readdirSync(dir).filter((name) => picomatch.isMatch(name, base));
  return [file, ...matches.map((name) => path.join(dir, name))];
}
