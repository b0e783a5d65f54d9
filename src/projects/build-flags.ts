// The Go tags, Cargo features and pytest arguments with which a project's CI tests the code in a folder.
import { posix as path } from "node:path";
import { distinctBy } from "../core/lists.ts";
import { isWithin } from "../platform/folders.ts";
import { type CiCommand, optionValues } from "./ci-commands.ts";

/** One way to build or collect the tests. */
export interface BuildFlags {
  args: string[];
  /** Its tests most likely need a database, a network or much time. */
  needsServices: boolean;
}

const SERVICE_WORDS =
  `integ e2e endtoend end_to_end acceptance functional system smoke live online network remote
  external slow stress soak bench fuzz docker container k8s kube cloud aws gcp azure database postgres mysql mariadb
  mssql oracle mongo redis kafka rabbit elastic`.split(/\s+/);
const SERVICES = new RegExp(`(?<![a-z])(${SERVICE_WORDS.join("|")}|db(?![a-z]))`, "i");
/** A call after `cd tests` is the project's too. One in another folder may be that of a project below. */
const TEST_FOLDER = /^test(s|ing)?$/;
const NEEDS_NIGHTLY = /nightly|unstable/;

/** The arguments of each call of a program that can concern `dir`. `name` matches the words that call it. */
function callsOf(name: RegExp, commands: readonly CiCommand[], dir: string): CiCommand[] {
  return commands.flatMap((command) => {
    const names = command.words.map((word) => path.basename(word));
    const at = names.findIndex((_, index) => name.test(names.slice(index).join(" ")));
    const isMention = names.slice(0, at).some((word) => ["echo", "install", "add"].includes(word));
    if (at < 0 || isMention || !isWithin(command.dir, dir)) return [];
    return { ...command, words: command.words.slice(at + 1) };
  });
}

export function goTestCalls(commands: readonly CiCommand[], dir: string): CiCommand[] {
  return callsOf(/^(go test|gotestsum)( |$)/, commands, dir);
}

/** Each set of tags, as one `-tags=` argument. */
export function goTagFlags(commands: readonly CiCommand[], dir: string): BuildFlags[] {
  const flags = goTestCalls(commands, dir).flatMap(({ words, hasServices }) => {
    const tags = namesIn(optionValues(words, "-tags", "--tags")).join(",");
    return tags ? { args: [`-tags=${tags}`], needsServices: hasServices || SERVICES.test(tags) } : [];
  });
  return distinct(flags);
}

/** Each choice of features other than the default one, with the packages that it is made for. */
export function cargoFeatureFlags(commands: readonly CiCommand[], dir: string): BuildFlags[] {
  const calls = callsOf(/^cargo( \+(?!nightly)\S+)? (test|nextest run|llvm-cov)( |$)/, commands, dir);
  const flags = calls.flatMap(({ dir: cwd, words, hasServices }) => {
    const own = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
    const [manifest = "Cargo.toml"] = optionValues(own, "--manifest-path");
    const features = namesIn(optionValues(own, "--features", "-F")).join(",");
    const choice = [
      ...["--all-features", "--no-default-features"].filter((flag) => own.includes(flag)),
      ...(features ? [`--features=${features}`] : []),
    ];
    const isHere = path.dirname(path.join(cwd, manifest)) === dir && !own.includes("--target");
    if (choice.length === 0 || !isHere || NEEDS_NIGHTLY.test(features)) return [];
    const targets = [
      ...own.filter((word) => /^--(workspace|all|lib|bins|tests|doc)$/.test(word)),
      ...namesIn(optionValues(own, "-p", "--package")).map((name) => `--package=${name}`),
      ...namesIn(optionValues(own, "--exclude")).map((name) => `--exclude=${name}`),
    ];
    return { args: [...targets, ...choice], needsServices: hasServices || SERVICES.test(features) };
  });
  return distinct(flags);
}

/** For each call, the flags that collect doctests and the paths. `exists` is given a path from `dir`. */
export function pytestFlags(
  commands: readonly CiCommand[],
  dir: string,
  exists: (target: string) => boolean,
): BuildFlags[] {
  const calls = commands
    .filter((command) => isWithin(dir, command.dir))
    .flatMap((command) => callsOf(/^py\.?test( |$)/, [command], command.dir));
  const flags = calls.flatMap(({ dir: cwd, words, hasServices }) => {
    const folder = path.relative(dir, cwd);
    if (folder && !TEST_FOLDER.test(folder)) return [];
    const named = words
      .filter(
        (_, index) => !/^(-[ckmopW]|--(cov|ignore.*|deselect|rootdir|.*-glob))$/.test(words[index - 1] ?? ""),
      )
      .filter((word) => !word.startsWith("-"))
      .map((word) => path.join(folder, word, ".").replace(/\/$/, ""))
      .filter((word) => word !== "." && exists(word));
    const targets = folder && named.length === 0 ? [folder] : named;
    const options = ["--doctest-glob", "--ignore", "--import-mode"].flatMap((name) =>
      optionValues(words, name).map(
        (value) => `${name}=${folder && name === "--ignore" ? path.join(folder, value) : value}`,
      ),
    );
    // Without the paths that it was given, a search for doctests would import every script of the project.
    const lacksTargets = named.length === 0 && words.some((word) => /^(\$|--pyargs)/.test(word));
    if (lacksTargets) return { args: [], needsServices: hasServices };
    const args = [...words.filter((word) => word === "--doctest-modules"), ...options, ...targets];
    const needsServices = hasServices || targets.some((target) => SERVICES.test(target));
    return { args: args.filter((arg) => !arg.includes("$")), needsServices };
  });
  return distinct(flags);
}

/** The names in lists that are divided by commas or spaces, less those that are not known. */
function namesIn(lists: readonly string[]): string[] {
  const names = lists.flatMap((list) => list.split(/[\s,]+/)).filter((name) => /^\w[\w./+-]*$/.test(name));
  return [...new Set(names)].sort();
}

function distinct(flags: BuildFlags[]): BuildFlags[] {
  const plainFirst = flags.sort((a, b) => Number(a.needsServices) - Number(b.needsServices));
  return distinctBy(plainFirst, ({ args }) => args.join(" "));
}

export const isRaceFlag = (word: string): boolean => /^--?race$/.test(word);
