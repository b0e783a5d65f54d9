// What a command such as `pnpm -r test` or `turbo run test` comes to: which script of which package, in which order.

import { posix as path } from "node:path";
import { parse as parseJson } from "jsonc-parser";
import picomatch from "picomatch";
import { anyOf } from "../core/patterns.ts";
import { isWithin } from "../platform/folders.ts";
import type { Tree } from "../platform/git/tree.ts";
import { optionValues } from "./ci-commands.ts";
import type { NpmPackage } from "./npm-packages.ts";
import { listUnder } from "./sections.ts";

/** For a script's name, or `package#script`, what runs before it. `^build` is the build of each dependency. */
type TaskGraph = Record<string, string[]>;

export interface Monorepo {
  dir: string;
  members: NpmPackage[];
  /** Each is absent if the tool's settings say more than is read here. */
  turbo?: TaskGraph;
  nx?: TaskGraph;
}

export interface WorkspaceTask {
  member: NpmPackage;
  script: string;
}

interface TaskRequest {
  scripts: string[];
  /** Names and folders, which may be globs. None means every member. */
  filters: string[];
  graph: TaskGraph | undefined;
}

/** Undefined for a package that has no workspaces. */
export async function readMonorepo(
  { dir }: NpmPackage,
  packages: readonly NpmPackage[],
  tree: Tree,
): Promise<Monorepo | undefined> {
  const below = packages.filter((other) => other.dir !== dir && isWithin(dir, other.dir));
  if (below.length === 0) return undefined;
  const read = async (name: string): Promise<string> => (await tree.read(path.join(dir, name))) ?? "";
  const json = async (name: string) => parseJson(await read(name), [], { allowTrailingComma: true }) ?? {};
  const { workspaces } = await json("package.json");
  const listed = [workspaces?.packages ?? workspaces ?? (await json("lerna.json")).packages ?? []].flat();
  const globs = [...listUnder("packages", await read("pnpm-workspace.yaml")), ...listed.map(String)];
  const members = chosenBy(globs, below, (glob, member) =>
    matchesFolder(glob, path.relative(dir, member.dir)),
  );
  if (members.length === 0) return undefined;

  const paths = await tree.paths();
  const hasOwn = (name: string): boolean => members.some((member) => paths.has(path.join(member.dir, name)));
  const manifests = await tree.readAll(members.map((member) => path.join(member.dir, "package.json")));
  const [turbo, nx] = [await json("turbo.json"), await json("nx.json")];
  const isNxPlain =
    !nx.plugins &&
    !nx.extends?.startsWith(".") &&
    !hasOwn("project.json") &&
    ![...manifests.values()].some((text) => /"nx"\s*:\s*\{/.test(text));
  return {
    dir,
    members,
    turbo:
      hasOwn("turbo.json") || !(turbo.tasks ?? turbo.pipeline)
        ? undefined
        : graphOf(turbo.tasks ?? turbo.pipeline),
    nx: isNxPlain ? graphOf(nx.targetDefaults ?? {}) : undefined,
  };
}

function graphOf(tasks: Record<string, { dependsOn?: unknown[] } | null>): TaskGraph | undefined {
  const entries = Object.entries(tasks).map(
    ([name, task]) => [name, [task?.dependsOn ?? []].flat()] as const,
  );
  const isPlain = entries.every(
    ([name, needs]) =>
      !name.startsWith("//#") && needs.every((need) => typeof need === "string" && !need.includes("*")),
  );
  return isPlain ? Object.fromEntries(entries.map(([name, needs]) => [name, needs.map(String)])) : undefined;
}

/** The scripts that a command runs, each after those that it needs. Undefined if that is not sure. */
export function workspaceTasksOf(words: readonly string[], monorepo: Monorepo): WorkspaceTask[] | undefined {
  const request = words.some((word) => word.includes("$")) ? undefined : requestIn(words, monorepo);
  if (!request?.graph || request.filters.some((filter) => /\.\.\.|[[{^]/.test(filter))) return undefined;
  const { scripts, filters, graph } = request;
  const { members } = monorepo;
  const matches = (filter: string, { name = "", dir }: NpmPackage): boolean =>
    picomatch.isMatch(name, filter, { bash: true }) ||
    matchesFolder(filter, path.relative(monorepo.dir, dir));
  const chosen = chosenBy(
    filters.every((one) => one.startsWith("!")) ? ["**", ...filters] : filters,
    members,
    matches,
  );
  const needsOf = (member: NpmPackage): NpmPackage[] =>
    members.filter(({ name = "" }) => member.dependencies.includes(name));

  const tasks: WorkspaceTask[] = [];
  const seen = new Set<string>();
  const visit = (member: NpmPackage, script: string): void => {
    if (seen.has(`${member.dir}#${script}`)) return;
    seen.add(`${member.dir}#${script}`);
    if (scripts.includes(script))
      for (const other of needsOf(member)) if (chosen.includes(other)) visit(other, script);
    for (const need of graph[`${member.name}#${script}`] ?? graph[script] ?? []) {
      const [, owner, name = ""] = /^(\^|.*#)?(.*)/.exec(need) ?? [];
      const named = owner ? members.filter((other) => `${other.name}#` === owner) : [member];
      for (const other of owner === "^" ? needsOf(member) : named) visit(other, name);
    }
    if (Object.hasOwn(member.scripts, script)) tasks.push({ member, script });
  };
  for (const script of scripts) for (const member of chosen) visit(member, script);
  return tasks.length > 0 ? tasks : undefined;
}

const FILTERS = ["--filter", "-F", "--workspace", "-w", "--scope", "--include", "--projects", "-p"];
const EXCLUSIONS = ["--exclude", "--ignore"];
const TARGETS = ["-t", "--target", "--targets"];
/** These change only how the scripts are scheduled, cached or shown. */
const SCHEDULING =
  /^--(workspace-concurrency|concurrency|jobs|parallel|output-(logs|style)|log-order|ui|reporter)$/;
const SWITCHES = anyOf(
  /^-(r|s|ws|[Apvit]+)$/,
  /^--(recursive|workspaces|all|if-present|silent|stream|color|verbose|interlaced|aggregate-output)$/,
  /^--(parallel|sequential|topological(-dev)?|no-bail|continue|force)$/,
  /^--(no-(cache|daemon|prefix)|skip-nx-cache)$/,
);

function requestIn(command: readonly string[], { turbo, nx }: Monorepo): TaskRequest | undefined {
  const start = /^(npx|pnpm|yarn) (exec )?(?=(turbo|nx|lerna) )/.exec(command.join(" "))?.[0] ?? "";
  const [program, ...args] = command.slice(start.split(" ").length - 1);
  // To Yarn, -p and -t are switches, and to pnpm, -w means the root.
  const valued = [...FILTERS, ...EXCLUSIONS, ...TARGETS].filter(
    (name) => !{ yarn: ["-p", "-t"], pnpm: ["-w"] }[program ?? ""]?.includes(name),
  );
  const plain: string[] = [];
  for (const [index, arg] of args.entries()) {
    const [name = "", previous = ""] = [arg.split("=")[0], args[index - 1]];
    const isValue = valued.includes(previous) || (SCHEDULING.test(previous) && /^\d/.test(arg));
    if (isValue || valued.includes(name) || SCHEDULING.test(name) || SWITCHES.test(arg)) continue;
    if (arg.startsWith("-")) return undefined;
    plain.push(arg);
  }
  const valuesOf = (names: string[]): string[] =>
    optionValues(args, ...names.filter((name) => valued.includes(name))).flatMap((list) => list.split(","));
  const filters = [...valuesOf(FILTERS), ...valuesOf(EXCLUSIONS).map((filter) => `!${filter}`)];
  const isRecursive =
    filters.length > 0 || args.some((arg) => /^(-r|--recursive|-ws|--workspaces)$/.test(arg));

  const line = [program, ...plain].join(" ");
  const byManager = /^p?npm (?:run(?:-script)? )?(\S+)$/.exec(line)?.[1];
  const byYarn = /^yarn workspaces (?:foreach )?(?:run )?(\S+)$/.exec(line)?.[1];
  const [, member, ofMember] = /^yarn workspace (\S+) (?:run )?(\S+)$/.exec(line) ?? [];
  const byTurbo = /^turbo (?:run )?(.+)/.exec(line)?.[1];
  const byLerna = /^lerna run (\S+)$/.exec(line)?.[1];
  const byNx = /^nx run-many\b ?(.*)/.exec(line)?.[1];
  if (byManager && isRecursive) return { scripts: [byManager], filters, graph: {} };
  if (byYarn) return { scripts: [byYarn], filters, graph: {} };
  if (member && ofMember) return { scripts: [ofMember], filters: [member], graph: {} };
  if (byTurbo)
    return byTurbo.includes("#") ? undefined : { scripts: byTurbo.split(" "), filters, graph: turbo };
  if (byLerna) return { scripts: byLerna.split(","), filters, graph: nx };
  // A further word is a target only if no list of projects could own it.
  if (byNx === undefined || (byNx && filters.length > 0)) return undefined;
  return { scripts: [...valuesOf(TARGETS), ...byNx.split(" ").filter(Boolean)], filters, graph: nx };
}

/** Those that some pattern matches, and none that starts with `!`. */
function chosenBy(
  patterns: readonly string[],
  packages: readonly NpmPackage[],
  matches: (pattern: string, member: NpmPackage) => boolean,
): NpmPackage[] {
  const hits = (member: NpmPackage, isExclusion: boolean): boolean =>
    patterns.some(
      (one) =>
        /^!?./.test(one) &&
        one.startsWith("!") === isExclusion &&
        matches(one.replace(/^!(?=.)/, ""), member),
    );
  return packages.filter((member) => hits(member, false) && !hits(member, true));
}

function matchesFolder(glob: string, dir: string): boolean {
  return picomatch.isMatch(dir, path.join(glob, ".").replace(/\/$/, ""));
}
